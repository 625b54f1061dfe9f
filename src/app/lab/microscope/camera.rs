//! One zoom from the whole pair to single floats, always about the contact.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use glam::DVec2;

use crate::lab::{Case, Lens, Reading};

/// How large one float is on screen at a depth of 1, and at the deepest, in points.
const FLOAT_POINTS: f64 = 20.0;
const DEEPEST_POINTS: f64 = 120.0;
/// The map fades in between these magnifications of the whole pair, as powers of two.
const MAP_FADE: [f64; 2] = [2.0, 4.0];

pub(super) struct Camera {
    pub lens: Lens,
    /// The middle and the size of the pair's bounding box, in the lens's frame.
    middle: DVec2,
    span: DVec2,
}

/// How the lens's frame lies on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Projection {
    pub rect: Rect,
    pub origin: Pos2,
    /// Units to a point.
    pub scale: f64,
    /// How visible the map is, from 0 to 1.
    pub map_opacity: f32,
}

impl Projection {
    pub fn to_screen(self, place: DVec2) -> Pos2 {
        let points = (place / self.scale).clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        pos2(self.origin.x + points.x as f32, self.origin.y - points.y as f32)
    }

    pub fn to_lens(self, point: Pos2) -> DVec2 {
        DVec2::new((point.x - self.origin.x).into(), (self.origin.y - point.y).into()) * self.scale
    }

    /// The least and the greatest place in view.
    pub fn corners(self) -> [DVec2; 2] {
        [self.rect.left_bottom(), self.rect.right_top()].map(|corner| self.to_lens(corner))
    }

    /// A radius about the lens's origin that holds everything in view.
    pub fn radius(self) -> f64 {
        let [low, high] = self.corners();
        1.5 * low.abs().max(high.abs()).max_element() + 4.0 * self.scale
    }
}

impl Camera {
    pub fn new(case: &Case) -> Self {
        let lens = Lens::at_contact(case);
        let [a, b] = case.pair().figures(case.precision()).map(|figure| {
            let centre = lens.locate(figure.position());
            [centre + figure.extents().min, centre + figure.extents().max]
        });
        let (low, high) = (a[0].min(b[0]), a[1].max(b[1]));
        Self { lens, middle: (low + high) / 2.0, span: high - low }
    }

    /// Moves the lens to the present contact, and leaves the whole view as it is.
    pub fn follow(&mut self, case: &Case) {
        let lens = Lens::at_contact(case);
        self.middle += lens.locate(DVec2::ZERO) - self.lens.locate(DVec2::ZERO);
        self.lens = lens;
    }

    /// The scales at a depth of 0 and of 1.
    fn scales(&self, size: Vec2) -> [f64; 2] {
        let floats = self.lens.finest / FLOAT_POINTS;
        let room = DVec2::new(size.x.into(), size.y.into()).max(DVec2::ONE);
        [((self.span / room).max_element() * 1.3).max(2.0 * floats), floats]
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
        let clearance = case.truth(Reading::Stored(case.precision())).clearance().abs();
        let needed = clearance / (0.3 * f64::from(size.min_elem().max(1.0)));
        let octaves = self.scales(size)[0].log2() - needed.log2();
        if octaves < MAP_FADE[1] { 0.0 } else { octaves / self.octaves(size) }
    }

    pub fn projection(&self, rect: Rect, depth: f64, pan: Vec2) -> Projection {
        let (whole, octaves) = (self.scales(rect.size())[0], depth * self.octaves(rect.size()));
        let scale = (whole.log2() - octaves).exp2();
        // The contact drifts to the middle as the view closes in on it.
        let home = self.middle / whole.max(scale) * (1.0 - octaves / MAP_FADE[1]).clamp(0.0, 1.0);
        let faded = (octaves - MAP_FADE[0]) / (MAP_FADE[1] - MAP_FADE[0]);
        let floats_show = self.lens.finest / scale >= 0.75 * FLOAT_POINTS;
        Projection {
            rect,
            origin: rect.center() + pan + vec2(-home.x as f32, home.y as f32),
            scale,
            map_opacity: if floats_show { 1.0 } else { faded.clamp(0.0, 1.0) as f32 },
        }
    }
}
