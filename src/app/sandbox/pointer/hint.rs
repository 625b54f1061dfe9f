//! The line that says what the pointer can do.

use super::{Gesture, Pointer};
use crate::app::sandbox::stage::{Layout, Stage};
use crate::app::sandbox::view::Tool;

impl Pointer {
    /// What the tool in hand does, in words that are short enough for a phone.
    fn tool_hint(&self, stage: Stage) -> Option<String> {
        let click = if stage.view.is_touched { "Tap" } else { "Click" };
        Some(match stage.view.tools.active {
            Tool::Select => return None,
            Tool::Circle => format!("{click} to add a circle, or drag out its radius."),
            Tool::Rect => format!("{click} to add a rectangle, or drag it out."),
            Tool::Track => "Draw a track in one stroke.".into(),
            Tool::Segment => "Drag from end to end. An end joins any vertex near it.".into(),
            Tool::Capsule => format!("{click} to add a capsule, or drag from end to end."),
            Tool::Polygon if self.outline.corners.is_empty() => {
                format!("{click} each corner, or drag out a regular polygon.")
            }
            Tool::Polygon => format!("{click} the first corner to finish."),
            Tool::Scatter => "Drag an area to scatter bodies in.".into(),
            Tool::Join => "Drag from a body to another, or to empty space.".into(),
            Tool::Push => "Drag from a body to push it, or to another for a burst.".into(),
        })
    }

    pub fn hint(&self, stage: Stage) -> String {
        let is_grabbing = matches!(self.gesture, Gesture::Grab(_));
        match self.tool_hint(stage) {
            Some(hint) if stage.view.is_touched => hint,
            Some(hint) if !is_grabbing => hint + " Esc puts the tool down.",
            // A small screen gives the line's room to the canvas.
            _ if stage.is_small() => String::new(),
            _ => self.pointing_hint(stage, is_grabbing).into(),
        }
    }

    fn pointing_hint(&self, stage: Stage, is_grabbing: bool) -> &'static str {
        match self.hovered_handle {
            _ if stage.view.is_touched && !stage.rules.are_free() => "Two fingers pan and zoom.",
            _ if stage.view.is_touched => {
                "Drag a body to move it. Two fingers pan and zoom. Rest a finger for a menu."
            }
            _ if let Some(grip) = self.hovered_grip => grip.hint(),
            Some(handle) => handle.hint(),
            _ if !stage.rules.are_free() => "Drag the background to pan, and scroll to zoom.",
            _ if is_grabbing && stage.playback.is_playing() => {
                "Let go while moving to throw. This is play: Home undoes it. Shift pushes others."
            }
            _ if is_grabbing => {
                "It will start from where you put it. Shift pushes others. Alt turns snapping off."
            }
            _ if stage.view.rig.is_close_up() => {
                "Slide ε, or drag a body, and watch the colour. E flies back."
            }
            _ if self.hovered_part.is_some() => "Click to change it, or to delete it.",
            _ if self.hovered.is_some() => {
                "Drag to move it. Shift-click adds it to the selection. Right-click for more."
            }
            _ if stage.layout != Layout::Editing => {
                "Drag a body to move it. Drag the background to pan, and scroll to zoom."
            }
            _ => {
                "Drag a body to move it, or the background to select. Right-drag pans, and scrolling zooms."
            }
        }
    }
}
