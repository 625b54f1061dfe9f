//! Selecting with a box that is dragged out.

use crate::app::sandbox::selection::{BodyId, id_at};
use crate::app::sandbox::stage::Stage;
use crate::geometry::{Aabb, Figure, nearest};

/// The bodies that a band meets. One that holds the whole band is only its background.
pub fn banded(stage: Stage, area: Aabb) -> impl Iterator<Item = BodyId> {
    let band = Figure::rect(area.centre(), area.size(), 0.0).ok();
    let is_met = move |index: usize, bounds: Aabb| {
        let (Some(band), figure) = (band, stage.sight.figure(index)) else { return false };
        let is_background =
            || band.vertices().iter().all(|&corner| figure.distance_to(corner) < 0.0);
        area.holds(&bounds) || (nearest(&band, &figure).gap <= 0.0 && !is_background())
    };
    let boxes = stage.sight.figures.iter().map(|figure| figure.bounds(0.0)).enumerate();
    let met = boxes.filter(move |&(index, bounds)| bounds.meets(&area) && is_met(index, bounds));
    met.map(move |(index, _)| id_at(stage.world(), index))
}
