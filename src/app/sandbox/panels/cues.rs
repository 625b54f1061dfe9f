//! The marks of the pushes and the bursts under the timeline. A drag moves one to another time.

use egui::{CursorIcon, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::part::title;
use crate::app::sandbox::command::{Build, Commands, Look};
use crate::app::sandbox::numbers::rounded_to;
use crate::app::sandbox::parts::{self, Part, PartChange, later};
use crate::app::sandbox::stage::Stage;

const MOST_MARKS: usize = 200;
/// Points: half the height of a mark, and the least width by which it can be taken.
const HALF_HEIGHT: f32 = 4.5;
const GRIP: f32 = 12.0;

/// The marks are centred on the height `y`. `x_of` places a time, and a point is `step` seconds.
pub fn show(
    ui: &mut Ui,
    stage: Stage,
    y: f32,
    (x_of, step): (impl Fn(f64) -> f32, f64),
    out: &mut Commands,
) {
    let can_edit = stage.can_edit();
    for part in parts::timed(stage.world().mechanism()).take(MOST_MARKS) {
        let Some((id, times)) = part.id().zip(part.times()) else { continue };
        let [left, right] = times.map(&x_of);
        let is_selected = stage.sight.part == Some(part);
        let edge = Stroke::new(1.0, if is_selected { stage.theme.text } else { stage.theme.panel });
        ui.painter().add(mark(&part, [left, right], y, stage.theme.impulse, edge));
        if !can_edit {
            continue;
        }
        let area =
            Rect::from_x_y_ranges(left..=right, y..=y).expand2(vec2(GRIP / 2.0, HALF_HEIGHT));
        let gesture = ui.scope_id().with(id);
        let response = ui.interact(area, gesture, Sense::CLICK | Sense::DRAG);
        if response.clicked() || response.drag_started() {
            out.push(Look::SelectPart(id));
            ui.data_mut(|data| data.insert_temp(gesture, (times, step)));
        }
        let pressed = ui.data(|data| data.get_temp::<([f64; 2], f64)>(gesture));
        let shift =
            ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
        let is_moving = response.dragged() && response.drag_delta() != Vec2::ZERO;
        if let Some((([from, until], step), shift)) = pressed.zip(shift).filter(|_| is_moving) {
            let new = rounded_to(from + f64::from(shift.x) * step, 10.0 * step).max(0.0);
            let change = PartChange::Times([new, later(new, later(until, -from))]);
            out.push(Build::Adjust(id, change, Some(gesture)));
        }
        let about = format!("{}. Drag it to another time.", title(stage, &part));
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(about);
    }
}

/// A bar for a push, and a diamond for a burst.
fn mark(part: &Part, [left, right]: [f32; 2], y: f32, fill: egui::Color32, edge: Stroke) -> Shape {
    let corners = match part {
        Part::Burst(_) => [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT]
            .map(|out| pos2(left, y) + out * (HALF_HEIGHT + 1.0)),
        _ => {
            let bar = Rect::from_x_y_ranges(left..=right.max(left + 4.0), y - 3.0..=y + 3.0);
            [bar.left_top(), bar.right_top(), bar.right_bottom(), bar.left_bottom()]
        }
    };
    Shape::convex_polygon(corners.into(), fill, edge)
}
