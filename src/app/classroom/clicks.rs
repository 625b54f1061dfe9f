//! Telling a click from the second half of a double click.
//!
//! In a lesson a click usually puts something else under the pointer: *Skip* where *Next* was, *Show me*
//! where *Hint* was, or a choice where a lesson's card was. None of those can be taken back.

use egui::{Id, Pos2, Response};

/// Seconds. Systems take two clicks for a double one if they are up to so far apart.
const DOUBLE_CLICK: f64 = 0.5;
/// Points: how far a finger strays between two taps.
const SAME_PLACE: f32 = 24.0;

/// Whether something was clicked, and not by the repeat of a click that has been acted on.
pub fn clicked_once(response: &Response) -> bool {
    if !response.clicked_by(egui::PointerButton::Primary) {
        return response.clicked();
    }
    let (context, id) = (&response.ctx, Id::unique("last click in a lesson"));
    let (now, at) = context.input(|input| (input.time, input.pointer.interact_pos()));
    let (at, last) =
        (at.unwrap_or_default(), context.data(|data| data.get_temp::<(f64, Pos2)>(id)));
    let is_a_repeat = last
        .is_some_and(|(then, there)| now - then < DOUBLE_CLICK && at.distance(there) < SAME_PLACE);
    if !is_a_repeat {
        context.data_mut(|data| data.insert_temp(id, (now, at)));
    }
    !is_a_repeat
}
