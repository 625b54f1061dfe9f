//! The bodies, with their ghosts, their glow and the rings of the selection.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use egui::{Align2, Color32, FontId, Stroke, vec2};

use super::drawing::Drawing;
use super::pen::Pen;
use crate::app::platform::{Paint, Pattern, in_parallel};
use crate::app::sandbox::painting::{Painting, Style};
use crate::app::sandbox::selection::index_of;
use crate::app::sandbox::stage::{Layout, Stage};
use crate::app::sandbox::view::{Camera, Scales};
use crate::app::ui::Theme;
use crate::geometry::{CompactFigure, Relation};
use crate::scene::Shading;
use crate::sim::{Body, Kind, World};

/// Points. A body with a smaller radius is a plain dot, as it has no room for more.
const DETAILED: f32 = 3.5;
/// Points: the widest halo of a hit, and the gap between a body and the ring that selects it.
const HALO: f32 = 14.0;
const RING: f32 = 4.0;
/// Points: the widest outline beside a fill that says something else.
const BESIDE_A_FILL: f32 = 2.2;
/// Points: the largest radius of the dot that tells one body from another.
const DOT: f32 = 9.0;
/// The steps of the range of colours for speed and mass.
const SHADES: usize = 64;
/// The bodies that one core makes ready to draw at a time.
const BATCH: usize = 16_384;

/// How a body of some kind looks in some relation: tinted if it moves, solid grey if it is fixed,
/// and hollow and dashed if it is a sensor.
pub fn paint_for(theme: &Theme, kind: Kind, relation: Relation) -> Paint {
    let (colour, (width, pattern)) = (theme.relation(relation), Theme::cue(relation));
    let fill = match kind {
        Kind::Dynamic => colour.gamma_multiply(if theme.dark { 0.4 } else { 0.28 }),
        Kind::Fixed => theme.canvas.lerp_to_gamma(theme.wall, 0.8),
        Kind::Sensor => colour.gamma_multiply(0.07),
    };
    let mut paint = Paint::new(fill, Stroke::new(width, colour), pattern);
    paint.dashed = kind == Kind::Sensor;
    paint
}

/// The bodies of a world, and how they are to be filled.
pub struct Cast<'a> {
    pub world: &'a World,
    pub figures: &'a [CompactFigure],
    pub relations: &'a [Relation],
    /// The fixed bodies that only join each other, in rising order. They have no colour.
    pub scenery: &'a [usize],
    pub shading: Shading,
    pub scales: Scales,
    /// Outlines are this much of their usual width, and fills this much of their usual strength.
    pub line_share: f32,
    pub fill_share: f32,
}

/// Says whether a figure, or a halo around it, may be in the camera's view.
fn in_view_of(camera: &Camera) -> impl Fn(&CompactFigure) -> bool {
    let view = camera.visible();
    let (middle, reach) = (view.centre(), view.size() / 2.0 + camera.length(HALO));
    move |figure| !((figure.position - middle).abs() - figure.outer_radius()).cmpgt(reach).any()
}

impl Cast<'_> {
    fn paint_of(&self, theme: &Theme, kind: Kind, relation: Relation) -> Paint {
        let mut paint = paint_for(theme, kind, relation);
        paint.line_width *= self.line_share;
        paint.fill = paint.fill.gamma_multiply(self.fill_share);
        paint
    }

    /// A body's fill, where that is not its relation's. `shades` is the range of colours.
    #[inline(always)]
    fn own_fill(&self, index: usize, theme: &Theme, shades: &[Color32]) -> Option<Color32> {
        let shade = |share: f64| shades[((share * SHADES as f64) as u32 as usize).min(SHADES - 1)];
        // Only a dynamic body has a speed, so a large gas is filled without fetching its bodies.
        let speed = || self.world.motions()[index].velocity.length();
        match self.shading {
            Shading::Relation => return None,
            Shading::Speed if speed() > 0.0 => return Some(shade(speed() / self.scales.top_speed)),
            _ => {}
        }
        let body: &Body = &self.world.initial_bodies()[index];
        let own = body.colour.map(Theme::own);
        let [lightest, heaviest] = self.scales.masses;
        match (self.shading, body.kind) {
            (Shading::Colour, Kind::Dynamic) => {
                Some(own.unwrap_or(theme.muted.gamma_multiply(0.25)))
            }
            (Shading::Colour, Kind::Fixed) => own.map(|own| theme.wall.lerp_to_gamma(own, 0.4)),
            (Shading::Colour, Kind::Sensor) => own.map(|own| own.gamma_multiply(0.18)),
            (Shading::Speed, Kind::Dynamic) => Some(shade(0.0)),
            (Shading::Mass, Kind::Dynamic) if lightest == heaviest => Some(shade(0.5)),
            (Shading::Mass, Kind::Dynamic) => {
                Some(shade((body.mass() / lightest).log(heaviest / lightest)))
            }
            _ => None,
        }
    }

    /// The bodies in view. `glow` gives how brightly each shines from its last hit.
    pub fn painting(
        &self,
        camera: &Camera,
        theme: &Theme,
        glow: impl Fn(usize) -> f32 + Sync,
    ) -> Painting {
        let count = self.figures.len();
        let draw = |k: usize, under: f32| {
            self.drawing(k * BATCH..count.min((k + 1) * BATCH), under, camera, theme, &glow)
        };
        let batches = in_parallel(count.div_ceil(BATCH), |k| draw(k, 0.0));
        let (mut painting, mut area) = (Painting::default(), 0.0);
        for (k, (mut drawing, detailed)) in batches.into_iter().enumerate() {
            // The limit on layers is the whole picture's, so a batch that passes it is drawn again.
            let under = area;
            area += drawing.painted;
            if under > 0.0 && drawing.is_full(area) {
                drawing = draw(k, under).0;
            }
            painting.detailed.extend(detailed);
            painting.is_partial |= drawing.is_partial;
            painting.layers.push(drawing.into_layer());
        }
        painting
    }

    /// Those of some bodies that are in view, and which of them are more than dots. `under` is the
    /// area that earlier bodies have painted.
    fn drawing<'a>(
        &self,
        bodies: Range<usize>,
        under: f32,
        camera: &'a Camera,
        theme: &Theme,
        glow: impl Fn(usize) -> f32,
    ) -> (Drawing<'a>, Vec<usize>) {
        let paints = [Kind::Dynamic, Kind::Fixed, Kind::Sensor]
            .map(|kind| Relation::ALL.map(|relation| self.paint_of(theme, kind, relation)));
        let dots = Relation::ALL
            .map(|relation| Paint::solid(theme.relation(relation).gamma_multiply(0.85)));
        let shades: Vec<Color32> =
            (0..SHADES).map(|k| theme.ramp(k as f32 / (SHADES - 1) as f32)).collect();
        let (is_in_view, touching) = (in_view_of(camera), theme.relation(Relation::Touching));
        let mut drawing = Drawing::new(camera, bodies.len());
        drawing.painted = under;
        let mut detailed = Vec::new();
        for index in bodies {
            let (figure, relation) = (&self.figures[index], self.relations[index]);
            if !is_in_view(figure) {
                continue;
            }
            let (size, own_fill) = (
                (figure.outer_radius() * camera.scale) as f32,
                self.own_fill(index, theme, &shades),
            );
            let is_plain_dot = size < DETAILED && relation == Relation::Separate;
            if let Some(fill) = own_fill.filter(|_| is_plain_dot) {
                // In a mere dot, even the thinnest outline would be half of the ink.
                drawing.body(figure, Paint::solid(fill));
                continue;
            }
            let mut paint = match size < DETAILED {
                true => dots[relation as usize],
                false => {
                    detailed.push(index);
                    paints[self.world.initial_bodies()[index].kind as usize][relation as usize]
                }
            };
            if relation == Relation::Touching && self.scenery.binary_search(&index).is_ok() {
                paint = paints[Kind::Fixed as usize][Relation::Separate as usize];
                paint.line = theme.muted;
            }
            if let Some(fill) = own_fill {
                // A small body's outline is kept thin, so that its fill shows.
                let share = if relation == Relation::Separate { 0.12 } else { 0.2 };
                let thickness = (figure.inner_radius() * camera.scale) as f32;
                let widest = Theme::cue(relation).0.min(BESIDE_A_FILL) * self.line_share;
                (paint.fill, paint.line_width) = (fill, widest.min(thickness * share));
            }
            let glow = glow(index);
            if glow > 0.0 {
                // A fill that says something else is left to say it.
                if own_fill.is_none() {
                    paint.fill = paint.fill.lerp_to_gamma(touching, 0.85 * glow.powi(3));
                }
                if size >= DETAILED {
                    let halo =
                        Stroke::new(HALO.min(size * 0.7), touching.gamma_multiply(0.8 * glow));
                    let paint = Paint::new(Color32::TRANSPARENT, halo, Pattern::Halo);
                    drawing.figure(&figure.expand(), halo.width, paint);
                }
            }
            drawing.body(figure, paint);
        }
        (drawing, detailed)
    }
}

/// Returns the bodies in view that are more than dots.
pub fn draw(pen: &Pen, stage: Stage, hovered: Option<usize>) -> Vec<usize> {
    let (world, sight, camera, theme) = (stage.world(), stage.sight, &pen.camera, pen.theme);
    // Close up, the bodies fill the view, and it is their outlines that matter.
    let fill_share = if stage.view.rig.is_close_up() { 0.4 } else { 1.0 };
    let (shading, scales) = (stage.view.shown_shading(), stage.view.scales);
    // Close up, the pair has the colour of its own relation, whatever else its bodies are in.
    let mut relations = Cow::from(&sight.survey.relations);
    if let Some(contact) = sight.contact.filter(|_| stage.view.rig.is_close_up()) {
        for index in contact.bodies().into_iter().flatten() {
            relations.to_mut()[index] = contact.relation;
        }
    }
    let cast = Cast {
        world,
        figures: &sight.figures,
        relations: &relations,
        scenery: &sight.scenery,
        shading,
        scales,
        line_share: 1.0,
        fill_share,
    };
    let recording = stage.playback.recording();
    let style =
        Style { theme: theme.clone(), shading, scales, is_close_up: stage.view.rig.is_close_up() };
    let (painting, shift) = sight.painting.get(sight.figures.len(), style, camera, |camera| {
        cast.painting(camera, theme, |index| recording.glow(index))
    });
    painting.paint(pen.painter, shift);
    let (Painting { mut detailed, is_partial, .. }, is_in_view) = (painting, in_view_of(camera));
    detailed.retain(|&index| is_in_view(&sight.figures[index]));

    let (view, mut marks) = (camera.visible(), Drawing::new(camera, 0));
    // A spoke shows how a circle turns. Without friction, one that is not spinning never will.
    let is_rough = LazyCell::new(|| {
        world.settings().friction > 0.0
            || world.initial_bodies().iter().any(|body| body.friction > Some(0.0))
    });
    for &index in &detailed {
        let (figure, body) = (&sight.figures[index], &world.initial_bodies()[index]);
        let moves = body.kind == Kind::Dynamic && body.turns_in(world.settings());
        let may_spin = || world.motions()[index].spin != 0.0 || *is_rough;
        if let Some(radius) = figure.circle_radius().filter(|_| moves && may_spin()) {
            let spoke = crate::geometry::axis_of(world.motions()[index].angle) * radius;
            let paint = Paint::solid(theme.relation(sight.survey.relations[index]));
            let ends = [0.2, 0.9].map(|share| figure.position + spoke * share);
            marks.line(ends[0], ends[1], camera.length(0.75), paint);
        }
    }
    // A dot in its own colour ties a body to its row, its line and its bars.
    let has_dots = stage.view.is_measuring() || stage.impact().is_some();
    for index in stage.tinted().filter(|_| has_dots && shading != Shading::Colour) {
        let figure = sight.figure(index);
        let radius = (figure.inner_radius() * 0.55).min(camera.length(DOT));
        let paint = Paint::new(stage.tint(index), Stroke::new(1.0, theme.canvas), Pattern::Plain);
        marks.disc(figure.centroid(), radius, paint);
    }
    if let Some((_, ghost)) = stage.playback.ghost() {
        let moving = ghost.figures().zip(ghost.initial_bodies().iter());
        for (figure, _) in moving
            .filter(|(figure, body)| body.kind == Kind::Dynamic && figure.bounds(0.0).meets(&view))
        {
            marks.figure(&figure, 0.0, Paint::outline(1.3, theme.text.gamma_multiply(0.75)));
        }
    }
    // Close up, a ring would be taken for an outline.
    if !stage.view.rig.is_close_up() && stage.layout != Layout::Picture {
        let partner =
            stage.view.selection.partner.and_then(|id| index_of(world.initial_bodies(), id));
        let is_few = sight.selected.len() == 1;
        let selected =
            sight.selected.iter().filter(|index| is_few || detailed.binary_search(index).is_ok());
        let others = [(hovered, 0.3), (partner, 0.5)]
            .into_iter()
            .filter_map(|(index, strength)| Some((index?, strength)));
        for (index, strength) in others.chain(selected.map(|&index| (index, 0.95))) {
            let (figure, colour) = (sight.figure(index), theme.text.gamma_multiply(strength));
            // Rings around the pieces of a track would make a chain of it.
            match sight.selected.len() > 1 && figure.shape().area() == 0.0 {
                true => marks.figure(&figure, RING / 2.0, Paint::solid(colour)),
                false => marks.figure(&figure, RING, Paint::outline(1.3, colour)),
            }
        }
    }
    marks.paint(pen.painter);
    if is_partial {
        let text = "The bodies lie too many deep, so only some are drawn.".into();
        let place = (camera.rect.center_bottom() - vec2(0.0, 40.0), Align2::CENTER_BOTTOM);
        pen.label(&[place], text, FontId::proportional(12.5), theme.warning);
    }
    detailed
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::geometry::Shape;
    use crate::sim::Settings;

    #[test]
    fn a_fill_follows_colour_speed_or_mass_and_a_fixed_body_stays_grey() {
        let ball = Body::new(Shape::circle(1.0).unwrap(), DVec2::ZERO).with_mass(1.0);
        let fast = Body { colour: Some([1, 2, 3]), ..ball.clone().with_velocity(DVec2::X * 9.0) };
        let bodies = [fast, ball.clone().with_mass(100.0), ball.with_kind(Kind::Fixed)];
        let (world, theme) = (World::new(Settings::default(), bodies).unwrap(), &Theme::DARK);
        let scales = Scales {
            arrow: 1.0,
            force: 1.0,
            impulse: 1.0,
            usual_mass: 1.0,
            top_speed: 9.0,
            masses: [1.0, 100.0],
        };
        let shades: Vec<Color32> = (0..SHADES as u8).map(Color32::from_gray).collect();
        let fills = |shading| {
            let (figures, relations) = (&[], &[]);
            let cast = Cast {
                world: &world,
                figures,
                relations,
                scenery: &[],
                shading,
                scales,
                line_share: 1.0,
                fill_share: 1.0,
            };
            [0, 1, 2].map(|index| cast.own_fill(index, theme, &shades))
        };
        let (low, high) = (shades.first().copied(), shades.last().copied());
        assert_eq!(fills(Shading::Relation), [None; 3]);
        assert_eq!(fills(Shading::Speed), [high, low, None]);
        assert_eq!(fills(Shading::Mass), [low, high, None]);
        assert_eq!(fills(Shading::Colour)[0], Some(Color32::from_rgb(1, 2, 3)));
    }
}
