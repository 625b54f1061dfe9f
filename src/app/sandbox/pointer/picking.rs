//! What a press at some place would take.

use egui::Pos2;

use super::measuring::Grip;
use super::parts::part_at;
use crate::app::sandbox::parts::PartId;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tool;
use crate::sim::Kind;

/// Points: the reach of a click, and the longer one of a finger or of a snatch at a moving body.
const PICK: f32 = 4.0;
const SNATCH: f32 = 16.0;

fn within(stage: Stage, pointer: Pos2, reach: f32) -> Option<usize> {
    stage.sight.pick(stage.camera().to_world(pointer), stage.camera().length(reach))
}

fn kind(stage: Stage, index: usize) -> Kind {
    stage.world().initial_bodies()[index].kind
}

/// The body that a pointer is on. Failing a solid one, the longer reach is tried if it `is_clumsy`.
fn reached(stage: Stage, pointer: Pos2, is_clumsy: bool) -> Option<usize> {
    let near = within(stage, pointer, PICK);
    let solid = near.filter(|&index| kind(stage, index) != Kind::Sensor);
    solid.or_else(|| is_clumsy.then(|| within(stage, pointer, SNATCH))?).or(near)
}

pub fn body_under(stage: Stage, pointer: Pos2) -> Option<usize> {
    reached(stage, pointer, stage.view.is_touched)
}

/// The body that a drag takes while a drawing tool is in hand. A line is drawn from a fixed body,
/// so that ramps and tracks join up.
pub fn grabbed_by_a_tool(stage: Stage, pointer: Pos2) -> Option<usize> {
    let draws_lines = matches!(stage.view.tools.active, Tool::Track | Tool::Segment);
    let snatched = reached(stage, pointer, true)
        .filter(|&index| stage.playback.is_playing() && kind(stage, index) == Kind::Dynamic);
    let body = snatched.or_else(|| within(stage, pointer, 0.0));
    body.filter(|&index| !(draws_lines && kind(stage, index) == Kind::Fixed))
}

pub fn is_on_a_solid(stage: Stage, pointer: Pos2) -> bool {
    within(stage, pointer, 0.0).is_some_and(|index| kind(stage, index) != Kind::Sensor)
}

pub fn part_under(stage: Stage, pointer: Pos2) -> Option<PartId> {
    part_at(stage, pointer, body_under(stage, pointer))
}

pub fn grip_at(stage: Stage, pointer: Pos2) -> Option<Grip> {
    let is_out =
        stage.view.instruments().next().is_some() && stage.view.tools.active == Tool::Select;
    is_out.then(|| Grip::at(stage, pointer, body_under(stage, pointer).is_some()))?
}
