//! One zoom from the whole pair to single floats, always about the contact.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use glam::DVec2;

use crate::lab::{Case, Lens, Reading};

/// How large one float is on screen at a depth of 1, and at the deepest, in points.
const FLOAT_POINTS: f64 = 20.0;
const DEEPEST_POINTS: f64 = 120.0;
/// The height that the whole view leaves free, so that the caption covers no shape.
const CAPTION_POINTS: f32 = 40.0;
/// At these magnifications of the whole pair, as powers of two, the map about the second shape's
/// middle gives way to the map about its point of contact, and that point reaches the middle.
const HANDOVER: f64 = 2.5;
const CENTRED: f64 = 4.0;

pub(super) struct Camera {
    pub lens: Lens,
    /// The middle and the size of the whole view, in the lens's frame.
    middle: DVec2,
    span: DVec2,
    /// Where the second shape's middle was when the lens was made.
    pub centroid: DVec2,
    y_down: bool,
}

/// How the lens's frame lies on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Projection {
    pub rect: Rect,
    pub origin: Pos2,
    /// Units to a point.
    pub scale: f64,
    /// The way that y grows on screen: 1 for down and -1 for up.
    pub down: f32,
    /// Whether the view is of the contact, and not of the whole pair.
    pub is_close: bool,
    /// How visible the map is, from 0 to 1.
    pub map_opacity: f32,
}

impl Projection {
    pub fn to_screen(self, place: DVec2) -> Pos2 {
        let points = (place / self.scale).clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        pos2(self.origin.x + points.x as f32, self.origin.y + self.down * points.y as f32)
    }

    pub fn to_lens(self, point: Pos2) -> DVec2 {
        let offset = point - self.origin;
        DVec2::new(offset.x.into(), (self.down * offset.y).into()) * self.scale
    }

    /// The least and the greatest place in view.
    pub fn corners(self) -> [DVec2; 2] {
        let [a, b] = [self.rect.min, self.rect.max].map(|corner| self.to_lens(corner));
        [a.min(b), a.max(b)]
    }

    /// A radius about the lens's origin that holds everything in view.
    pub fn radius(self) -> f64 {
        let [low, high] = self.corners();
        1.5 * low.abs().max(high.abs()).max_element() + 4.0 * self.scale
    }
}

impl Camera {
    /// The whole view holds both shapes and their marks, or else every place at which they would meet.
    pub fn new(case: &Case) -> Self {
        let (lens, figures) = (Lens::at_contact(case), case.pair().figures(case.precision()));
        let [a, b] = figures.map(|figure| {
            let position = lens.locate(figure.position());
            [position + figure.extents().min, position + figure.extents().max]
        });
        let centroid = lens.locate(figures[1].centroid());
        let meeting = [a[0] - (b[1] - centroid), a[1] - (b[0] - centroid)];
        let marked = case.marks(None).into_iter().map(|mark| match mark.ghost {
            Some(shape) => [a, b][shape].map(|at| at + mark.vector),
            None => [DVec2::ZERO, mark.vector].map(|along| lens.locate(mark.from) + along),
        });
        let others = Some(marked.collect::<Vec<_>>()).filter(|marked| !marked.is_empty());
        let places = [a, b].into_iter().chain(others.unwrap_or(vec![meeting])).flatten();
        let (low, high) = places.fold((a[0], a[1]), |(low, high), at| (low.min(at), high.max(at)));
        Self { lens, middle: (low + high) / 2.0, span: high - low, centroid, y_down: case.y_down() }
    }

    /// Moves the lens to the present contact, and leaves the whole view as it is.
    pub fn follow(&mut self, case: &Case) {
        let new = Self::new(case);
        let middle =
            self.middle + new.lens.locate(self.lens.anchor) - self.lens.locate(self.lens.anchor);
        *self = Self { middle, span: self.span, ..new };
    }

    /// The scales at a depth of 0 and of 1.
    fn scales(&self, size: Vec2) -> [f64; 2] {
        let floats = self.lens.finest / FLOAT_POINTS;
        let room = DVec2::new(size.x.into(), (size.y - CAPTION_POINTS).into()).max(DVec2::ONE);
        [((self.span / room).max_element() * 1.25).max(2.0 * floats), floats]
    }

    /// How many times the scale halves between a depth of 0 and of 1.
    pub fn octaves(&self, size: Vec2) -> f64 {
        let [whole, floats] = self.scales(size);
        whole.log2() - floats.log2()
    }

    /// A little further out than the whole pair, and further in than single floats.
    pub fn depths(&self, size: Vec2) -> std::ops::RangeInclusive<f64> {
        -1.5 / self.octaves(size)
            ..=1.0 + (DEEPEST_POINTS / FLOAT_POINTS).log2() / self.octaves(size)
    }

    /// The greatest depth at which both outlines are in view.
    pub fn depth_for_both(&self, case: &Case, size: Vec2) -> f64 {
        let clearance = match case.closest_approach() {
            // A swept test's errors are of the size of its path's floats, and far above the pair's.
            Some((_, gap)) => gap.abs().max(case.pair().size() / 2.0),
            None => case.truth(Reading::Stored(case.precision())).clearance().abs(),
        };
        let needed = clearance / (0.3 * f64::from(size.min_elem().max(1.0)));
        let octaves = self.scales(size)[0].log2() - needed.log2();
        if octaves < CENTRED.min(self.octaves(size)) { 0.0 } else { octaves / self.octaves(size) }
    }

    pub fn projection(&self, rect: Rect, depth: f64, pan: Vec2) -> Projection {
        let (whole, all) = (self.scales(rect.size())[0], self.octaves(rect.size()));
        let (octaves, handover) = (depth * all, HANDOVER.min(all / 2.0));
        let scale = (whole.log2() - octaves).exp2();
        // The contact drifts to the middle as the view closes in on it.
        let home =
            self.middle / whole.max(scale) * (1.0 - octaves / CENTRED.min(all)).clamp(0.0, 1.0);
        let down = if self.y_down { 1.0 } else { -1.0 };
        Projection {
            rect,
            origin: rect.center() + pan - vec2(home.x as f32, down * home.y as f32),
            scale,
            down,
            is_close: octaves > handover,
            map_opacity: ((octaves - handover).abs() / handover.min(1.0)).min(1.0) as f32,
        }
    }
}
