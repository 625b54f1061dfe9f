//! The microscope: the pair at any zoom, and under it the map of the formula's verdicts.

mod camera;
mod drawing;
mod marks;
mod overlay;
mod plate;
mod shapes;

use std::ops::RangeInclusive;

use egui::{
    Align2, ColorImage, CursorIcon, EventFilter, Id, Key, Modifiers, Pos2, Rect, Response, Sense,
    Slider, StrokeKind, Ui, Vec2, vec2,
};
use glam::DVec2;

use super::panel::{Requests, View};
use crate::app::ui::{Theme, icons};
use crate::lab::{Case, Change, MarkSource, round_number};
use camera::Camera;
use drawing::{Drawing, caption, plate, point_at};
pub(super) use plate::{mark, outcome_colour};

/// The height of the legend under the picture.
const FOOT: f32 = 22.0;
/// Points. In less room than this the legend takes two lines.
const LEGEND_WIDTH: f32 = 500.0;
/// Points. A lower picture would be hidden by its caption.
const LEAST_HEIGHT_FOR_A_CAPTION: f32 = 220.0;
const WHEEL_POINTS_AN_OCTAVE: f64 = 45.0;
/// A glide covers this many octaves a second, and slows as it arrives.
const GLIDE_SPEED: f64 = 26.0;
const PICTURE_SIZE: Vec2 = vec2(1024.0, 768.0);

pub fn canvas_id() -> Id {
    Id::unique("lab microscope")
}

/// What is being dragged.
#[derive(Clone, Copy)]
enum Held {
    /// With its position when it was picked up.
    Shape(usize, DVec2),
    /// A shape's velocity: the arrow that was picked up, and its scale.
    Velocity(usize, DVec2, f64),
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
    held: Option<Held>,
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
                    case.asks(),
                    case.pair().extras().to_vec(),
                    case.has_a_flaw(),
                    case.frame(),
                )
            };
            let is_moved = case.position(1) != seen.position(1);
            let is_same_shape = b.shape() == old_b.shape() && b.angle() == old_b.angle();
            let stepped = a == old_a
                && in_view
                && (is_same_shape || is_moved && case.pair().kinds()[1].has_vertices());
            if self.held.is_some() {
                return camera;
            } else if frame(case) == frame(&seen) {
                if (a, b) == (old_a, old_b) || stepped && projection.is_close {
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
        let foot = if ui.available_width() < LEGEND_WIDTH { 2.0 * FOOT } else { FOOT };
        let (_, rect) =
            ui.allocate_space((ui.available_size() - vec2(0.0, foot)).max(vec2(80.0, 80.0)));
        let response = ui.interact(rect, canvas_id(), Sense::click_and_drag());
        let mut camera = self.aim(case, rect);
        self.zoom(ui, &response, &camera);
        self.drag(ui, &response, &mut camera, case, requests);
        let projection = camera.projection(rect, self.depth, self.pan);

        let from = (case.clone(), projection, theme.dark);
        let scale = match self.held {
            Some(Held::Velocity(_, _, scale)) => Some(scale),
            _ => None,
        };
        let drawing = self.drawing.take().filter(|drawing| drawing.from == from);
        let drawing =
            drawing.unwrap_or_else(|| Drawing::new(case, &camera, projection, scale, theme));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, theme.canvas);
        painter.extend(drawing.shapes.iter().cloned());
        let border = if response.has_focus() { theme.accent } else { theme.border };
        drawing.marks.label(&painter, rect.shrink2(vec2(4.0, 38.0)), theme);
        let is_on_a_tip =
            response.hover_pos().and_then(|at| drawing.marks.velocity_at(at)).is_some();
        if let Some(plate) = drawing.plate.as_ref().filter(|_| !is_on_a_tip) {
            point_at(ui, &response, plate, view, requests);
        }
        if projection.is_close {
            overlay::inset(&painter, rect, case, &camera, theme);
        }
        if rect.height() >= LEAST_HEIGHT_FOR_A_CAPTION {
            let (at, text) = (rect.min + vec2(10.0, 10.0), caption(&drawing, &camera));
            overlay::caption(&painter, at, Align2::LEFT_TOP, text, rect.width() - 140.0, theme);
        }
        overlay::scale_bar(&painter, projection, theme);
        painter.rect_stroke(rect, 0.0, (1.0, border), StrokeKind::Inside);

        let has_own_band = drawing.plate.as_ref().map(|plate| plate.has_own_band);
        self.depths = camera.depths(rect.size());
        (self.drawing, self.camera) = (Some(drawing), Some((camera, case.clone())));
        ui.spacing_mut().interact_size.y = 16.0;
        if let Some(has_own_band) = has_own_band {
            ui.horizontal_wrapped(|ui| overlay::legend(ui, case, has_own_band, theme));
        }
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
        let under = |point: Pos2| {
            let tip = self.drawing.as_ref().and_then(|drawing| drawing.marks.velocity_at(point));
            match tip.map(|mark| (mark.source, mark.vector)) {
                Some((MarkSource::Input { shape, scale }, arrow)) => {
                    Some(Held::Velocity(shape, arrow, scale))
                }
                _ => shape_at(point).map(|shape| Held::Shape(shape, case.position(shape))),
            }
        };
        if response.hover_pos().and_then(under).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        if response.drag_started_by(egui::PointerButton::Primary) {
            self.held = pressed_at.and_then(under);
        }
        if response.clicked() || response.drag_started() {
            response.request_focus();
        }
        let arrows =
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        match (self.held, pressed_at.zip(response.interact_pointer_pos())) {
            (Some(Held::Velocity(shape, arrow, scale)), Some((from, to))) if response.dragged() => {
                let arrow = arrow + projection.to_lens(to) - projection.to_lens(from);
                let changes = case.steer(shape, arrow / scale).into_iter();
                changes.for_each(|change| requests.continue_with(response.id, change));
            }
            (Some(Held::Shape(shape, start)), Some((from, to))) if response.dragged() => {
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
        Ok(plate.ok_or("There is no map of this pair at this zoom.")?.picture(theme))
    }
}
