//! One picture: the shapes, the map under them, the marks over them, and what it all says.

use egui::{Align2, Response, Shape, StrokeKind, Ui, vec2};
use glam::DVec2;

use super::camera::{Camera, Projection};
use super::marks::Marks;
use super::overlay;
use super::plate::Plate;
use super::shapes::shapes;
use crate::app::lab::panel::{Requests, View, shape_colour};
use crate::app::ui::Theme;
use crate::lab::{Case, INPUTS, Question, Reading, TestOutcome};
use crate::text::brief;

/// Under marks, the map keeps this share of its colour.
const MAP_UNDER_MARKS: f32 = 0.35;

/// What is drawn, and what it was drawn from.
pub(super) struct Drawing {
    pub from: (Case, Projection, bool),
    pub plate: Option<Plate>,
    pub marks: Marks,
    pub shapes: Vec<Shape>,
}

/// Close up, a cell is where the second shape's point of contact would be. Over the whole pair it is
/// where its middle would be, so that the true verdicts lie evenly around the first shape.
pub(super) fn plate(case: &Case, camera: &Camera, projection: Projection) -> Option<Plate> {
    let origin =
        if projection.is_close { projection.origin } else { projection.to_screen(camera.centroid) };
    Plate::new(case, &camera.lens, Projection { origin, ..projection })
}

impl Drawing {
    /// Velocities are drawn to a `scale`, or else to one that suits.
    pub fn new(
        case: &Case,
        camera: &Camera,
        projection: Projection,
        scale: Option<f64>,
        theme: &Theme,
    ) -> Self {
        let lens = &camera.lens;
        let marks = if projection.is_close { Vec::new() } else { case.marks(scale) };
        let marks = Marks::new(marks, case, lens, projection, theme);
        let map_opacity =
            projection.map_opacity * if marks.is_empty() { 1.0 } else { MAP_UNDER_MARKS };
        let plate = plate(case, camera, Projection { map_opacity, ..projection });
        let figures = shapes(case, lens, projection, theme);
        let map = plate.as_ref().map(|plate| plate.shapes(theme)).unwrap_or_default();
        let mut shapes = if projection.is_close { [figures, map] } else { [map, figures] }.concat();
        shapes.extend(marks.shapes.iter().cloned());
        // The second shape's own cell, or at least the point of it that the cells are about.
        let about = if projection.is_close { DVec2::ZERO } else { camera.centroid };
        let own = projection.to_screen(case.position(1) - lens.anchor + about);
        let cell = plate.as_ref().and_then(|plate| plate.cell_at(own)).map(|(cell, ..)| cell);
        let colour = shape_colour(theme, 1);
        if let Some(cell) = cell.filter(|cell| cell.size().min_elem() > 7.0) {
            let halo = (4.0, theme.canvas);
            shapes.push(Shape::rect_stroke(cell.expand(1.0), 3.0, halo, StrokeKind::Middle));
            shapes.push(Shape::rect_stroke(cell, 2.0, (2.0, colour), StrokeKind::Outside));
        }
        if plate.is_some() {
            shapes.push(Shape::circle_filled(own, 4.7, theme.canvas));
            shapes.push(Shape::circle_filled(own, 3.2, colour));
        }
        Self { from: (case.clone(), projection, theme.dark), plate, marks, shapes }
    }
}

/// Shows the numbers of the cell under the pointer, and moves the second shape there on a click.
pub(super) fn point_at(
    ui: &Ui,
    response: &Response,
    plate: &Plate,
    View { case, theme, .. }: View,
    requests: &mut Requests,
) {
    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let Some((cell, position, outcome)) = pointer.and_then(|point| plate.cell_at(point)) else {
        return;
    };
    let Some(change) = case.move_to(position) else { return };
    let (mut moved, precision) = (case.clone(), case.precision());
    if moved.apply(change.clone()).is_err() {
        return;
    }
    if response.clicked() {
        requests.change(change);
    }
    let painter = ui.painter_at(response.rect);
    painter.rect_stroke(cell, 1.0, (1.5, theme.text), StrokeKind::Outside);
    let [x, y] = case.pair().layout().handle(1).map(|input| INPUTS[input]);
    let truth = moved.truth(Reading::Stored(precision));
    let flaw =
        moved.flaw().map_or("The test says true.".into(), |it| format!("Here {}.", it.describe()));
    let text = format!(
        "{x} = {}\n{y} = {}\n{} in {precision}, {} {}\n{}",
        precision.shortest(position.x),
        precision.shortest(position.y),
        moved.judged_relation(Reading::Stored(precision)),
        if truth.is_inner() { "reach" } else { "gap" },
        brief(truth.clearance(), 3),
        match outcome {
            TestOutcome::Rejected => "The test says false.",
            TestOutcome::Accepted => "The test says true.",
            TestOutcome::Miss => "The test says false: a miss.",
            TestOutcome::FalseHit => "The test says true: a false hit.",
            TestOutcome::Flawed => &flaw,
        },
    );
    overlay::caption(
        &painter,
        response.rect.max - vec2(10.0, 10.0),
        Align2::RIGHT_BOTTOM,
        text,
        300.0,
        theme,
    );
}

pub(super) fn caption(drawing: &Drawing, camera: &Camera) -> String {
    let ((case, projection, _), plate) = (&drawing.from, drawing.plate.as_ref());
    let asks = case.asks();
    let (precision, spacing) = (case.precision(), brief(camera.lens.finest, 2));
    match plate.map(|plate| plate.single) {
        _ if case.judge().is_err() => "There is a map once the test can be run.".into(),
        _ if !drawing.marks.is_empty() && asks.has_a_true_push() && asks != Question::Responds => {
            "Each outline is where a push leaves the shape. Drag a shape.".into()
        }
        _ if !drawing.marks.is_empty() && !asks.is_of_places() => {
            let tint = plate.map_or("", |_| " The tint is the verdict with shape 2's dot at each place.");
            format!("Drag a shape, or the tip of an arrow.{tint}")
        }
        _ if projection.is_close && case.has_a_flaw() => "Zoom out to see what the test gives back.".into(),
        None => "Drag a shape.".into(),
        Some(_) if !projection.is_close && asks == Question::PushesOut => {
            "Drag one shape into the other to see the push.".into()
        }
        Some(_) if !projection.is_close => {
            "The verdict with the middle of shape 2 at each place. Drag a shape, or click.".into()
        }
        Some(_)
            if plate.is_some_and(Plate::is_far_from_boundary)
                && asks.is_of_places() =>
        {
            let away = case.truth(Reading::Stored(precision)).clearance().abs();
            format!(
                "The true boundary is {} from shape 2, and out of view.\nZoom out, or make the pair tangent.",
                brief(away, 2)
            )
        }
        Some([false, false]) if case.relative_path() != DVec2::ZERO => {
            "The band is the track of shape 1. A cell is the verdict with shape 2's dot moved there.".into()
        }
        Some([false, false]) => "The verdict if shape 2's point of contact were moved here".into(),
        Some([true, true]) if case.is_whole() => {
            "Each cell is one whole position of shape 2.".into()
        }
        Some([true, true]) => format!(
            "Each cell is one {precision} position of shape 2; floats are {spacing} apart.\nClick one, or step with the arrow keys."
        ),
        Some([across, _]) => {
            let [single, finer] = if across { ["column", "y"] } else { ["row", "x"] };
            format!(
                "Each {single} is one {precision} position of shape 2, {spacing} from the next.\nAlong {finer}, floats are finer than the cells."
            )
        }
    }
}
