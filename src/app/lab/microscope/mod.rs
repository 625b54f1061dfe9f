//! The microscope: the pair at any zoom, and under it the map of the formula's verdicts.

mod camera;
mod overlay;
mod plate;

use std::ops::RangeInclusive;

use egui::{
    Align2, ColorImage, CursorIcon, EventFilter, Id, Key, Modifiers, Pos2, Rect, Response, Sense,
    Shape, Slider, StrokeKind, Ui, Vec2, vec2,
};
use glam::DVec2;

use super::panel::{Requests, View, shape_colour};
use crate::app::ui::{Theme, icons};
use crate::lab::{Case, Change, INPUTS, Outcome, Reading, round_number};
use crate::text::brief;
use camera::{Camera, Projection};
use plate::Plate;
pub(super) use plate::{mark, outcome_colour};

/// The height of the legend under the picture.
const FOOT: f32 = 22.0;
const WHEEL_POINTS_AN_OCTAVE: f64 = 45.0;
/// A glide covers this many octaves a second, and slows as it arrives.
const GLIDE_SPEED: f64 = 26.0;
const PICTURE_SIZE: Vec2 = vec2(1024.0, 768.0);

pub fn canvas_id() -> Id {
    Id::unique("lab microscope")
}

/// What is drawn, and what it was drawn from.
struct Drawing {
    from: (Case, Projection, bool),
    plate: Option<Plate>,
    shapes: Vec<Shape>,
}

pub(super) struct Microscope {
    /// With the case that it was last aimed for.
    camera: Option<(Camera, Case)>,
    /// 0 shows the whole pair, and 1 single floats.
    depth: f64,
    /// The depth that the view is gliding to.
    goal: f64,
    /// The depth last asked for, to which the view returns whenever the contact allows.
    preferred: f64,
    pan: Vec2,
    /// The shape in hand, and where it was when it was picked up.
    held: Option<(usize, DVec2)>,
    /// The depths that the last frame allowed.
    depths: RangeInclusive<f64>,
    /// Octaves of zoom that keys have asked for.
    keyed: f64,
    drawing: Option<Drawing>,
}

impl Default for Microscope {
    fn default() -> Self {
        Self {
            camera: None,
            depth: 1.0,
            goal: 1.0,
            preferred: 1.0,
            pan: Vec2::ZERO,
            held: None,
            depths: 0.0..=1.0,
            keyed: 0.0,
            drawing: None,
        }
    }
}

impl Microscope {
    pub fn on_the_whole_pair() -> Self {
        Self { depth: 0.0, goal: 0.0, preferred: 0.0, ..Self::default() }
    }

    pub fn keys(&mut self, ui: &Ui) {
        let presses = |key| {
            ui.input_mut(|input| {
                if input.modifiers.command {
                    0.0
                } else {
                    input.count_and_consume_key(Modifiers::NONE, key) as f64
                }
            })
        };
        self.keyed += presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus);
        for (key, depth) in [(Key::Home, 0.0), (Key::End, 1.0)] {
            if presses(key) > 0.0 {
                self.glide_to(depth);
            }
        }
    }

    fn glide_to(&mut self, depth: f64) {
        (self.goal, self.preferred, self.pan) = (depth, depth, Vec2::ZERO);
        if let Some((camera, case)) = &mut self.camera {
            *camera = Camera::new(case);
        }
        self.drawing = None;
    }

    fn jump_to(&mut self, depth: f64) {
        (self.depth, self.goal, self.preferred) = (depth, depth, depth);
    }

    /// Keeps the view still while the second shape moves within it, and else finds the contact.
    fn aim(&mut self, case: &Case, rect: Rect) -> Camera {
        let first_look = self.camera.is_none();
        if let Some((mut camera, seen)) = self.camera.take() {
            let ([a, b], [old_a, old_b]) =
                (case.pair().figures(case.precision()), seen.pair().figures(seen.precision()));
            let projection = camera.projection(rect, self.depth, self.pan);
            let in_view = rect
                .shrink(12.0)
                .contains(projection.to_screen(case.position(1) - camera.lens.anchor));
            let frame = |case: &Case| {
                (
                    case.precision(),
                    case.pair().layout(),
                    case.y_down(),
                    case.is_whole(),
                    case.paths(),
                    case.frame(),
                )
            };
            let is_moved = case.position(1) != seen.position(1);
            let is_same_shape = b.shape() == old_b.shape() && b.angle() == old_b.angle();
            let stepped = a == old_a
                && in_view
                && (is_same_shape || is_moved && case.pair().kinds()[1].has_vertices());
            if frame(case) == frame(&seen) {
                if (a, b) == (old_a, old_b) || self.held.is_some() || stepped && projection.is_close
                {
                    return camera;
                } else if stepped {
                    camera.follow(case);
                    return camera;
                }
            }
        }
        let camera = Camera::new(case);
        (self.goal, self.pan) =
            (self.preferred.min(camera.depth_for_both(case, rect.size())), Vec2::ZERO);
        if first_look {
            self.depth = self.goal;
        }
        camera
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        let View { case, theme, .. } = view;
        let (_, rect) =
            ui.allocate_space((ui.available_size() - vec2(0.0, FOOT)).max(vec2(80.0, 80.0)));
        let response = ui.interact(rect, canvas_id(), Sense::click_and_drag());
        let mut camera = self.aim(case, rect);
        self.zoom(ui, &response, &camera);
        self.drag(ui, &response, &mut camera, case, requests);
        let projection = camera.projection(rect, self.depth, self.pan);

        let from = (case.clone(), projection, theme.dark);
        let drawing = self.drawing.take().filter(|drawing| drawing.from == from);
        let drawing = drawing.unwrap_or_else(|| Drawing::new(from, view, &camera));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, theme.canvas);
        painter.extend(drawing.shapes.iter().cloned());
        let border = if response.has_focus() { theme.accent } else { theme.border };
        if let Some(plate) = &drawing.plate {
            point_at(ui, &response, plate, view, requests);
        }
        if projection.is_close {
            overlay::inset(&painter, rect, case, &camera, theme);
        }
        let caption = caption(case, &camera, drawing.plate.as_ref(), projection);
        overlay::caption(
            &painter,
            rect.min + vec2(10.0, 10.0),
            Align2::LEFT_TOP,
            caption,
            rect.width() - 140.0,
            theme,
        );
        overlay::scale_bar(&painter, projection, theme);
        painter.rect_stroke(rect, 0.0, (1.0, border), StrokeKind::Inside);

        let has_own_band = drawing.plate.as_ref().is_some_and(|plate| plate.has_own_band);
        self.depths = camera.depths(rect.size());
        (self.drawing, self.camera) = (Some(drawing), Some((camera, case.clone())));
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| overlay::legend(ui, case, has_own_band, theme));
    }

    fn zoom(&mut self, ui: &Ui, response: &Response, camera: &Camera) {
        let size = response.rect.size();
        let (octaves, depths) = (camera.octaves(size), camera.depths(size));
        let wheel = ui.input(|input| {
            f64::from(input.smooth_scroll_delta.y) / WHEEL_POINTS_AN_OCTAVE
                + f64::from(input.zoom_delta()).log2()
        });
        let asked = std::mem::take(&mut self.keyed) + if response.hovered() { wheel } else { 0.0 };
        if asked != 0.0 {
            self.jump_to((self.depth + asked / octaves).clamp(*depths.start(), *depths.end()));
        }
        [self.depth, self.goal] =
            [self.depth, self.goal].map(|depth| depth.clamp(*depths.start(), *depths.end()));
        let left = (self.goal - self.depth) * octaves;
        if left.abs() < 0.02 {
            self.depth = self.goal;
            return;
        }
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(0.08));
        self.depth += (10.0 * left).clamp(-GLIDE_SPEED, GLIDE_SPEED) * seconds / octaves;
        ui.ctx().request_repaint();
    }

    /// A drag moves a shape while the shapes are the picture, and otherwise moves the view.
    fn drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        camera: &mut Camera,
        case: &Case,
        requests: &mut Requests,
    ) {
        let (projection, figures) = (
            camera.projection(response.rect, self.depth, self.pan),
            case.pair().figures(case.precision()),
        );
        let shape_at = |point: Pos2| {
            let under = |&shape: &usize| {
                let figure = figures[shape].at(camera.lens.locate(figures[shape].position()));
                !projection.is_close
                    && figure.distance_to(projection.to_lens(point)) < 5.0 * projection.scale
            };
            [1, 0]
                .into_iter()
                .filter(under)
                .min_by(|&a, &b| figures[a].outer_radius().total_cmp(&figures[b].outer_radius()))
        };
        if response.hover_pos().and_then(shape_at).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        if response.drag_started_by(egui::PointerButton::Primary) {
            self.held = pressed_at.and_then(shape_at).map(|shape| (shape, case.position(shape)));
        }
        if response.clicked() || response.drag_started() {
            response.request_focus();
        }
        let arrows =
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        match (self.held, pressed_at.zip(response.interact_pointer_pos())) {
            (Some((shape, start)), Some((from, to))) if response.dragged() => {
                let centre = start + projection.to_lens(to) - projection.to_lens(from);
                if let [Some(x), Some(y)] = centre
                    .to_array()
                    .map(|part| round_number(part, projection.scale.max(camera.lens.finest)))
                {
                    requests.continue_with(response.id, Change::Place(shape, x, y));
                }
            }
            (Some(_), _) => {
                (self.held, self.drawing) = (None, None);
                camera.follow(case);
            }
            (None, _) => {
                let most = response.rect.size() * 0.75;
                let fingers = ui.ctx().multi_touch().filter(|_| response.hovered());
                let shift = fingers.map_or(response.drag_delta(), |it| it.translation_delta);
                self.pan = (self.pan + shift).clamp(-most, most);
            }
        }
    }

    /// From right to left.
    pub fn controls(&mut self, ui: &mut Ui) {
        let floats = ui.button(format!("{} Single floats", icons::DOTS_NINE));
        if floats.on_hover_text("Zoom in until each float is a cell (End)").clicked() {
            self.glide_to(1.0);
        }
        let (mut depth, room) = (
            self.depth.clamp(*self.depths.start(), *self.depths.end()),
            ui.available_width() - 130.0,
        );
        if room > 60.0 {
            ui.spacing_mut().slider_width = room.min(180.0);
            let slider =
                Slider::new(&mut depth, self.depths.clone()).show_value(false).smart_aim(false);
            let slider = ui.add(slider.clamping(egui::SliderClamping::Edits));
            if slider.on_hover_text("Zoom about the contact (the wheel, + and −)").changed() {
                self.jump_to(depth);
            }
        }
        let whole = ui.button(format!("{} Whole pair", icons::CORNERS_OUT));
        if whole.on_hover_text("Zoom out to both shapes (Home)").clicked() {
            self.glide_to(0.0);
        }
    }

    /// The map at the present zoom.
    pub fn picture(&self, case: &Case, theme: &Theme) -> Result<ColorImage, String> {
        let (camera, rect) = (Camera::new(case), Rect::from_min_size(Pos2::ZERO, PICTURE_SIZE));
        let plate = plate(case, &camera, camera.projection(rect, self.depth, Vec2::ZERO));
        Ok(plate.ok_or("There is no map at this zoom.")?.picture(theme))
    }
}

/// Close up, a cell is where the second shape's point of contact would be. Over the whole pair it is
/// where its middle would be, so that the true verdicts lie evenly around the first shape.
fn plate(case: &Case, camera: &Camera, projection: Projection) -> Option<Plate> {
    let origin =
        if projection.is_close { projection.origin } else { projection.to_screen(camera.centroid) };
    Plate::new(case, &camera.lens, Projection { origin, ..projection })
}

impl Drawing {
    fn new(
        from: (Case, Projection, bool),
        View { case, theme, .. }: View,
        camera: &Camera,
    ) -> Self {
        let (projection, lens) = (from.1, &camera.lens);
        let plate = plate(case, camera, projection);
        let figures = overlay::shapes(case, lens, projection, theme).concat();
        let map = plate.as_ref().map(|plate| plate.shapes(theme)).unwrap_or_default();
        let mut shapes = if projection.is_close { [figures, map] } else { [map, figures] }.concat();
        // The second shape's own cell, or at least the point of it that the cells are about.
        let about = if projection.is_close { DVec2::ZERO } else { camera.centroid };
        let own = projection.to_screen(case.position(1) - lens.anchor + about);
        let cell = plate.as_ref().and_then(|plate| plate.cell_at(own)).map(|(cell, ..)| cell);
        let colour = shape_colour(theme, 1);
        if let Some(cell) = cell.filter(|cell| cell.size().min_elem() > 7.0) {
            shapes.push(Shape::rect_stroke(
                cell.expand(1.0),
                3.0,
                (4.0, theme.canvas),
                StrokeKind::Middle,
            ));
            shapes.push(Shape::rect_stroke(cell, 2.0, (2.0, colour), StrokeKind::Outside));
        }
        shapes.push(Shape::circle_filled(own, 4.7, theme.canvas));
        shapes.push(Shape::circle_filled(own, 3.2, colour));
        Self { from, plate, shapes }
    }
}

/// Shows the numbers of the cell under the pointer, and moves the second shape there on a click.
fn point_at(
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
    let text = format!(
        "{x} = {}\n{y} = {}\n{} in {precision}, {} {}\n{}",
        precision.shortest(position.x),
        precision.shortest(position.y),
        moved.judged_relation(Reading::Stored(precision)),
        if truth.is_inner() { "reach" } else { "gap" },
        brief(truth.clearance(), 3),
        match outcome {
            Outcome::Rejected => "The test says false.",
            Outcome::Accepted => "The test says true.",
            Outcome::Miss => "The test says false: a miss.",
            Outcome::FalseHit => "The test says true: a false hit.",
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

fn caption(case: &Case, camera: &Camera, plate: Option<&Plate>, projection: Projection) -> String {
    let (precision, spacing) = (case.precision(), brief(camera.lens.finest, 2));
    match plate.map(|plate| plate.single) {
        None => "There is a map once the test can be run.".into(),
        Some(_) if !projection.is_close => {
            "The verdict with the middle of shape 2 at each place. Drag a shape, or click.".into()
        }
        Some(_)
            if plate.is_some_and(Plate::is_far_from_boundary)
                && case.asks() != crate::lab::Question::AsExact =>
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
