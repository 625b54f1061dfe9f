//! The tools, and what each remembers.

use glam::DVec2;

use super::camera::Camera;
use crate::app::sandbox::change::{Change, Field, Refusal};
use crate::app::sandbox::numbers::rounded_to;
use crate::app::sandbox::selection::{BodyId, index_of};
use crate::geometry::{Shape, ShapeKind};
use crate::sim::{Body, JointKind, Kind, limits};

/// Points: the radius of a tool's first body.
const USUAL_RADIUS: f32 = 26.0;
/// The most of a narrow canvas's width that this radius takes.
const USUAL_SHARE: f32 = 0.036;
/// Points a second: the speed of the first scatter.
const USUAL_SPEED: f32 = 120.0;
/// Points. A remembered size below this would make a body that cannot be seen.
const SMALLEST: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Circle,
    Rect,
    /// For a chain of fixed segments, drawn in one stroke.
    Track,
    Segment,
    Capsule,
    Polygon,
    Scatter,
    Join,
    /// For a push or a burst.
    Push,
}

impl Tool {
    pub const ALL: [Self; 10] = [
        Self::Select,
        Self::Circle,
        Self::Rect,
        Self::Track,
        Self::Segment,
        Self::Capsule,
        Self::Polygon,
        Self::Scatter,
        Self::Join,
        Self::Push,
    ];

    /// The tool that draws a shape.
    pub fn of(shape: Shape) -> Self {
        match shape.kind() {
            ShapeKind::Circle { .. } => Self::Circle,
            ShapeKind::Rect { .. } => Self::Rect,
            ShapeKind::Segment { .. } => Self::Segment,
            ShapeKind::Capsule { .. } => Self::Capsule,
            ShapeKind::Polygon(_) => Self::Polygon,
        }
    }

    /// What it makes.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Select | Self::Scatter => "body",
            Self::Circle => "circle",
            Self::Rect => "rectangle",
            Self::Track => "track",
            Self::Segment => "segment",
            Self::Capsule => "capsule",
            Self::Polygon => "polygon",
            Self::Join => "joint",
            Self::Push => "push or burst",
        }
    }

    /// Whether it makes a joint, a push or a burst.
    pub fn makes_a_part(self) -> bool {
        matches!(self, Self::Join | Self::Push)
    }

    /// A shape of its kind, a few times `size` across.
    fn usual_shape(self, size: f64) -> Option<Shape> {
        let along = DVec2::X * size;
        match self {
            Self::Select | Self::Join | Self::Push => return None,
            Self::Circle | Self::Scatter => Shape::circle(size),
            Self::Rect => Shape::rect(size * 2.5, size * 1.5),
            Self::Track | Self::Segment => Shape::segment(along * -2.0, along * 2.0),
            Self::Capsule => Shape::capsule(-along, along, size / 2.0),
            Self::Polygon => Shape::polygon(
                &[(-1.25, -0.75), (1.25, -0.75), (0.0, 1.5)]
                    .map(|vertex| DVec2::from(vertex) * size),
            ),
        }
        .ok()
    }
}

#[derive(Clone, Debug)]
pub enum ToolChange {
    /// To the bodies that the tool makes.
    Body(Change),
    Count(usize),
    Speed(f64),
    /// Whether a scatter is of circles, or of squares.
    Round(bool),
    /// A scattered body's radius or side. `None` fits it to the area.
    Size(Option<f64>),
    Joint(JointKind),
}

#[derive(Clone)]
pub struct Scatter {
    pub count: usize,
    pub speed: f64,
    pub round: bool,
    pub size: Option<f64>,
}

#[derive(Clone)]
pub struct Tools {
    pub active: Tool,
    /// What each tool makes, once it has been used.
    models: [Option<Body>; Tool::ALL.len()],
    pub scatter: Scatter,
    pub joint: JointKind,
    /// The body that was drawn last. Its tool learns from changes to it.
    last_drawn: Option<BodyId>,
}

impl Tools {
    pub fn new(camera: &Camera) -> Self {
        let speed = camera.length(USUAL_SPEED);
        let scatter =
            Scatter { count: 100, speed: rounded_to(speed, speed), round: true, size: None };
        let (models, joint) = (Default::default(), JointKind::Rope);
        Self { active: Tool::Select, models, scatter, joint, last_drawn: None }
    }

    /// What the active tool makes. A size that is far off the scale of the view is not kept to.
    pub fn model(&self, camera: &Camera) -> Option<Body> {
        let size = camera.length(USUAL_RADIUS.min(camera.rect.width() * USUAL_SHARE));
        let usual = self.active.usual_shape(crate::text::round_length(size * 1.5))?;
        let first = || match (self.active, Body::new(usual, DVec2::ZERO)) {
            // A marble is to run along a track, and not to bounce down it.
            (Tool::Track, body) => body.with_kind(Kind::Fixed).with_restitution(0.0),
            (Tool::Segment, body) => body.with_kind(Kind::Fixed),
            (_, body) => body,
        };
        let model = self.models[self.active as usize].clone().unwrap_or_else(first);
        let sizes = camera.length(SMALLEST)..camera.length(camera.rect.size().length());
        Some(if sizes.contains(&model.shape().outer_radius()) {
            model
        } else {
            model.with_shape(usual)
        })
    }

    pub fn change(&mut self, change: ToolChange, camera: &Camera) -> Result<(), Refusal> {
        match change {
            ToolChange::Body(change) => {
                let Some(model) = self.model(camera) else { return Ok(()) };
                let model = change.applied_to(model)?;
                limits::check_body(&model)?;
                (self.models[self.active as usize], self.last_drawn) = (Some(model), None);
            }
            ToolChange::Count(count) => {
                limits::check_count(count)?;
                self.scatter.count = count.max(1);
            }
            ToolChange::Speed(speed) => {
                let ball = Body::new(Shape::circle(1.0)?, DVec2::ZERO);
                limits::check_body(&Change::Number(Field::Speed, Some(speed)).applied_to(ball)?)?;
                self.scatter.speed = speed;
            }
            ToolChange::Joint(kind) => self.joint = kind,
            ToolChange::Round(round) => self.scatter.round = round,
            ToolChange::Size(size) => {
                let ball = Body::new(Shape::circle(size.unwrap_or(1.0))?, DVec2::ZERO);
                limits::check_body(&ball)?;
                self.scatter.size = size;
            }
        }
        Ok(())
    }

    pub fn drew(&mut self, id: BodyId) {
        self.last_drawn = Some(id);
    }

    /// Makes the next body like the last one that was drawn, as it is among `bodies` by now.
    pub fn learn(&mut self, bodies: &[Body]) {
        if let Some(index) = self.last_drawn.and_then(|id| index_of(bodies, id)) {
            let body = &bodies[index];
            let model =
                Body { motion: Default::default(), origin: None, ..body.clone().with_name("") };
            self.models[Tool::of(body.shape()) as usize] = Some(model);
        }
    }
}
