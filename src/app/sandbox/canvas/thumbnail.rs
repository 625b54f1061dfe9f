//! A small picture of a scene, drawn as the canvas would draw it.

use egui::{Painter, Rect};
use glam::DVec2;

use super::bodies::Cast;
use super::pen::Pen;
use super::{backdrop, parts, trails};
use crate::app::sandbox::document::Document;
use crate::app::sandbox::symbols::Symbols;
use crate::app::sandbox::view::{Camera, Scales, opening_region, opening_shading};
use crate::app::ui::Theme;
use crate::geometry::{Aabb, CompactFigure, Relation};
use crate::scene::{Scene, Shading};
use crate::sim::{Kind, Survey, World};

/// Of a scene with more bodies than this, the picture shows a part that has about so many.
const MOST_BODIES: usize = 3000;
/// A scene with trails and so few bodies is played through, to draw them. One that bursts may have more.
const MOST_TRAILS: usize = 8;
const MOST_BURSTING: usize = 64;
/// Seconds: how long the trails go on after the last burst, at least.
const BLOOM: f64 = 0.9;
/// Joints are drawn at this share of their usual size.
const JOINT_SIZE: f32 = 0.45;
const TRAIL_POINTS: u32 = 600;

pub struct Thumbnail {
    world: World,
    figures: Vec<CompactFigure>,
    relations: Vec<Relation>,
    scenery: Vec<usize>,
    trails: Vec<Vec<DVec2>>,
    region: Aabb,
    shading: Shading,
    scales: Scales,
}

impl Thumbnail {
    pub fn of(scene: Scene) -> Self {
        let start = Document::new(scene, None).start;
        let whole = opening_region(&start);
        let share = (MOST_BODIES as f64 / start.bodies.len() as f64).sqrt().min(1.0);
        let region = Aabb::around(whole.centre(), whole.size() / 2.0 * share);
        let is_shown = |&index: &usize| {
            share == 1.0 || start.bodies[index].figure().bounds(0.0).meets(&region)
        };
        let shown: Vec<usize> = (0..start.bodies.len()).filter(is_shown).collect();
        let bodies: Vec<_> = shown.iter().map(|&index| start.bodies[index].clone()).collect();
        let mechanism = start.mechanism.renumbered(|index| shown.binary_search(&index).ok());
        let mut world = World::starting(start.settings, bodies.into()).rigged(&mechanism);

        let most = if mechanism.bursts.is_empty() { MOST_TRAILS } else { MOST_BURSTING };
        let mut trails = Vec::new();
        if let Some(seconds) = start.scene.about().trails.filter(|_| world.count() <= most) {
            let seconds = mechanism.bursts.iter().map(|it| it.time + BLOOM).fold(seconds, f64::max);
            trails.resize(world.count(), Vec::new());
            for step in 0..=TRAIL_POINTS {
                world.advance_to(seconds * f64::from(step) / f64::from(TRAIL_POINTS)).ok();
                trails
                    .iter_mut()
                    .zip(world.figures())
                    .for_each(|(trail, figure)| trail.push(figure.centroid()));
            }
        }
        let (figures, mut survey) =
            (world.compact_figures().collect::<Vec<_>>(), Survey::default());
        survey.take(&figures, world.settings());
        Self {
            figures,
            scenery: survey.scenery(|index| world.initial_bodies()[index].kind == Kind::Fixed),
            relations: survey.relations,
            world,
            trails,
            region,
            shading: opening_shading(&start),
            scales: Scales::of(&start, whole),
        }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect, theme: &Theme) {
        let (painter, mut camera) = (&painter.with_clip_rect(rect), Camera::fitting(self.region));
        camera.resize(rect);
        let room = DVec2::new(rect.width().into(), rect.height().into()) - 14.0;
        let camera = camera.showing(
            self.region.centre(),
            rect.center(),
            (room / self.region.size()).min_element(),
        );
        let pen = Pen { painter, camera, theme, taken: Default::default(), kept_clear: Vec::new() };
        backdrop::draw(&pen, self.world.settings(), 0.0);
        for (trail, body) in self.trails.iter().zip(self.world.initial_bodies().iter()) {
            let colour = body.colour.map_or(theme.accent, Theme::own);
            trails::fading(&pen, trail.iter().copied(), colour);
        }
        let Self { world, figures, relations, scenery, shading, scales, .. } = self;
        let cast = Cast {
            world,
            figures,
            relations,
            scenery,
            shading: *shading,
            scales: *scales,
            line_share: 0.4,
            fill_share: 1.0,
        };
        cast.painting(&camera, theme, |_| 0.0).paint(painter, egui::Vec2::ZERO);
        parts::joints(&pen, Symbols { world, camera: &camera, scales: *scales, size: JOINT_SIZE });
    }
}
