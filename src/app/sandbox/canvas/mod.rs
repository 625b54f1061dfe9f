//! The canvas: what is drawn, in what order, and the pointer's part in it.

mod backdrop;
pub mod bodies;
pub mod camera;
mod gesture;
mod handles;
mod hud;
mod overlays;
mod pair;
mod pen;
mod snap;

use std::time::Instant;

use egui::{CentralPanel, Pos2, Rect, Sense, StrokeKind, Ui};
use glam::DVec2;

use super::playback::smooth;
use super::{Command, Sandbox};
use crate::app::platform::paint_sprites;
use crate::app::ui::Theme;
use crate::geometry::{Aabb, Relation};
use crate::lesson::Aid;
use crate::sim::{Edit, Impact, Kind, World};
use camera::Camera;
use gesture::Gesture;
use handles::Handle;
use pen::Pen;

/// Points that an arrow key moves a body. It is more than a snap reaches, so a body can get away.
const NUDGE: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Circle,
    Rect,
    Scatter,
}

struct ScatterOptions {
    count: usize,
    round: bool,
    /// The speed, in points a second.
    briskness: f32,
}

pub struct Canvas {
    pub camera: Camera,
    pub tool: Tool,
    gesture: Gesture,
    pointer: Option<Pos2>,
    last_dragged: Option<Pos2>,
    hovered: Option<usize>,
    hovered_handle: Option<Handle>,
    /// The click that closes a menu is not for the canvas.
    menu_was_open: bool,
    scatter: ScatterOptions,
    /// A velocity's arrow is the distance covered in this time.
    arrow_time: f64,
    /// The mass whose momentum arrow is as long as its velocity arrow.
    usual_mass: f64,
    /// The position and the velocity of the frame of reference, when it is the centre of mass.
    frame_origin: Option<DVec2>,
    frame_velocity: DVec2,
    /// Which of a moment's impacts the card is about.
    pub impact_shown: usize,
    /// The seconds that filling the draw buffer takes, smoothed.
    cost: f64,
}

/// The nearest multiple of the power of ten below `step`: a number that is pleasant to read.
fn rounded_to(value: f64, step: f64) -> f64 {
    let exponent = step.log10().floor() as i32;
    format!("{}e{exponent}", (value / 10_f64.powi(exponent)).round() + 0.0).parse().unwrap_or(value)
}

/// The walls and every body, or some room about the origin if there is nothing.
fn everything(world: &World) -> Aabb {
    let bodies = world.figures().map(|figure| figure.bounds(0.0)).reduce(Aabb::union);
    match (world.settings().walls, bodies) {
        (Some(walls), bodies) => bodies.map_or(walls, |bodies| bodies.union(walls)),
        (None, Some(bodies)) => bodies.grown(DVec2::splat(bodies.size().max_element() * 0.35)),
        (None, None) => Aabb::from_array([-16.0, -10.0, 16.0, 10.0]),
    }
}

impl Canvas {
    pub(super) fn new(world: &World, view: Option<Aabb>) -> Self {
        let view = view.unwrap_or_else(|| everything(world));
        let moving = || world.cast().iter().filter(|body| body.kind == Kind::Dynamic);
        let count = moving().count().max(1) as f64;
        let fastest = moving().map(|body| body.velocity().length()).fold(0.0, f64::max);
        // Arrows are shorter in a crowd, and long enough to read for a pair.
        let arrow = view.size().max_element() / (5.0 + count.sqrt());
        let mass = moving().map(|body| body.mass()).sum::<f64>() / count;
        let heaviest_moving = moving()
            .filter(|body| body.velocity() != DVec2::ZERO)
            .map(|body| body.mass())
            .fold(0.0, f64::max);
        Self {
            camera: Camera::fitting(view),
            tool: Tool::Select,
            gesture: Gesture::Idle,
            pointer: None,
            last_dragged: None,
            hovered: None,
            hovered_handle: None,
            menu_was_open: false,
            scatter: ScatterOptions { count: 50, round: true, briskness: 100.0 },
            arrow_time: if fastest > 0.0 { (arrow / fastest).min(1e30) } else { 0.4 },
            usual_mass: [heaviest_moving.min(mass), mass]
                .into_iter()
                .find(|&mass| mass > 0.0)
                .unwrap_or(1.0),
            frame_origin: None,
            frame_velocity: DVec2::ZERO,
            impact_shown: 0,
            cost: 0.0,
        }
    }

    pub fn is_in_a_gesture(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle)
    }

    /// A length or a coordinate from the pointer, without the digits that it cannot mean.
    fn tidy(&self, value: f64) -> f64 {
        rounded_to(value, self.camera.length(1.0))
    }

    /// A box with tidy corners, a little inside the view.
    pub fn inner_view(&self) -> Aabb {
        let view = self.camera.visible().grown(DVec2::splat(-self.camera.length(40.0)));
        Aabb::from_array(view.to_array().map(|edge| rounded_to(edge, self.camera.length(40.0))))
    }

    /// What the pointer can do just now.
    pub fn hint(&self) -> &'static str {
        match (self.tool, &self.gesture, self.hovered_handle) {
            (Tool::Circle, ..) => {
                "Click to add a circle, or drag out its radius. V goes back to selecting."
            }
            (Tool::Rect, ..) => {
                "Click to add a rectangle, or drag from corner to corner. V goes back to selecting."
            }
            (Tool::Scatter, ..) => "Drag an area to scatter bodies in, or click to fill the view.",
            (_, _, Some(handle)) => handle.hint(),
            (_, Gesture::Body(_), _) => {
                "Let go while moving to throw. Shift pushes others. Alt turns snapping off."
            }
            _ if self.hovered.is_some() => {
                "Drag to lift it. Shift-drag pushes. Ctrl-click pairs it with the selected body."
            }
            _ => "Drag a body to lift it. Drag the background to pan, and scroll to zoom.",
        }
    }
}

impl Sandbox {
    pub fn fit_view(&mut self) {
        self.canvas.camera.fit(everything(self.timeline.world()));
    }

    /// Moves the selected body by one press of an arrow key, or the view if there is none.
    pub fn nudge(&mut self, direction: egui::Vec2) {
        let Some(index) = self.selection() else {
            return self.canvas.camera.pan(direction * -4.0 * NUDGE);
        };
        let body = self.world().body(index);
        let to = self
            .snapped(index, body.position() + self.canvas.camera.world_vector(direction * NUDGE));
        self.run(Command::Adjust(
            egui::Id::unique(("nudge", index)),
            Edit::Set(index, body.at(to)),
        ));
    }

    /// The impacts that time has stopped at.
    pub(super) fn impacts_on_show(&self) -> &[Impact] {
        let impacts = &self.recording.impacts;
        let is_now = impacts.last().is_some_and(|impact| impact.moment == self.world().time());
        if self.playback.at_impact && is_now && !self.is_busy() { impacts } else { &[] }
    }
}

pub(super) fn show(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    CentralPanel::no_frame().show(ui, |ui| {
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        sandbox.canvas.camera.resize(response.rect);
        sandbox.look();
        sandbox.handle_pointer(ui, &response);

        let in_frame = sandbox.aids.contains(&Aid::CentreOfMassFrame);
        let totals =
            (in_frame || sandbox.aids.contains(&Aid::CentreOfMass)).then(|| sandbox.totals());
        let frame = totals.and_then(|totals| totals.centre_of_mass()).filter(|_| in_frame);
        let canvas = &mut sandbox.canvas;
        if let (Some((now, _)), false) = (frame, canvas.is_in_a_gesture()) {
            canvas
                .camera
                .follow(now - canvas.frame_origin.unwrap_or(canvas.camera.visible().centre()));
        }
        (canvas.frame_origin, canvas.frame_velocity) =
            (frame.map(|frame| frame.0), frame.map_or(DVec2::ZERO, |frame| frame.1));

        let covered = hud::show(ui, sandbox, theme);
        sandbox.look();
        let painter = ui.painter_at(response.rect);
        let pen =
            Pen { painter: &painter, camera: sandbox.canvas.camera, theme, taken: covered.into() };
        backdrop::draw(&pen, sandbox.world().settings().walls);
        overlays::under(&pen, sandbox, totals.as_ref());
        let started = Instant::now();
        bodies::draw(&pen, sandbox);
        smooth(&mut sandbox.canvas.cost, started.elapsed().as_secs_f64());
        backdrop::scale_bar(&pen);
        bodies::label(&pen, sandbox);
        overlays::over(&pen, sandbox, totals.as_ref());
        draw_focus(&pen, sandbox);
        draw_preview(&pen, &sandbox.canvas, response.contains_pointer());
    });
}

/// The impact that time stopped at, or else the selection and its pair.
fn draw_focus(pen: &Pen, sandbox: &Sandbox) {
    let (world, figures, canvas) = (sandbox.world(), &sandbox.sight.figures, &sandbox.canvas);
    let impacts = sandbox.impacts_on_show();
    if let Some(impact) = impacts.get(canvas.impact_shown % impacts.len().max(1)) {
        let centres = [Some(impact.first), impact.second.index()]
            .map(|index| Some(figures.get(index?)?.centre));
        return pair::impact(pen, impact, centres, canvas.arrow_time);
    }
    if let Some(pair) = sandbox.sight.pair.map(|pair| pair.map(|index| &figures[index])) {
        if sandbox.aids.contains(&Aid::Axes) && pair.iter().all(|figure| !figure.is_round()) {
            pair::separating_axis(pen, pair);
        }
        pair::draw(
            pen,
            pair,
            world.settings().epsilon,
            !sandbox.is_playing() || world.held().is_some(),
        );
    }
    if let Some(index) =
        sandbox.selection().filter(|_| canvas.tool == Tool::Select && world.held().is_none())
    {
        canvas.draw_handles(pen, &world.body(index), &figures[index]);
    }
}

/// What a click, or the end of this drag, would add.
fn draw_preview(pen: &Pen, canvas: &Canvas, hovering: bool) {
    let Some(pointer) = canvas.pointer else { return };
    let from = match canvas.gesture {
        Gesture::Draw(from) => from,
        Gesture::Idle if hovering => canvas.camera.to_world(pointer),
        _ => return,
    };
    if let Some(body) = canvas.drawn_body(from, pointer) {
        paint_sprites(
            pen.painter,
            vec![
                canvas.camera.sprite(
                    &body.figure(),
                    bodies::look(pen.theme, Kind::Sensor, Relation::Separate),
                ),
            ],
        );
    } else if canvas.is_in_a_gesture() {
        let area = Rect::from_two_pos(canvas.camera.to_screen(from), pointer);
        pen.painter.rect(
            area,
            0,
            pen.theme.accent.gamma_multiply(0.08),
            (1.0, pen.theme.accent),
            StrokeKind::Inside,
        );
    }
}
