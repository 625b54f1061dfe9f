//! What the pointer hands to the canvas to draw.

use egui::{Pos2, Rect};
use glam::DVec2;

use super::handles::{Handle, Placed};
use crate::app::sandbox::parts::{Part, PartId};
use crate::sim::Body;

/// What the canvas draws of the gesture in progress.
#[derive(Default)]
pub struct Marks {
    pub hovered: Option<usize>,
    pub hovered_part: Option<PartId>,
    pub handles: Vec<Placed>,
    pub hovered_handle: Option<Handle>,
    pub area: Option<Rect>,
    /// What a click, or the end of this drag, would add.
    pub preview: Option<Body>,
    pub part: Option<Part>,
    /// The corners of a polygon that is being drawn, and whether they can be closed.
    pub outline: Option<(Vec<DVec2>, bool)>,
    /// The joints of a track that is being drawn.
    pub track: Vec<DVec2>,
    /// From a body that is being put down to each that it is lined up with.
    pub guides: Vec<[DVec2; 2]>,
    pub readout: Option<(Pos2, String)>,
}
