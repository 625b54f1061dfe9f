//! Where a point, a body or an angle ends up: on another body, on the grid, or at a round number.

use glam::DVec2;

use super::tangency::touching;
use crate::app::sandbox::numbers::{rounded_to, tidy_sum};
use crate::app::sandbox::stage::Stage;
use crate::geometry::{Aabb, Figure, axis_of};

/// Points: how near a thing must be to attract.
const REACH: f32 = 6.0;
/// Points: how near to level with another body a finger must come.
const FINGER_REACH: f32 = 14.0;
/// Degrees: the step while angles snap. Otherwise an angle is drawn only to upright and level.
const ANGLE_STEP: f64 = 15.0;
const ANGLE_REACH: f64 = 2.0;
/// Among more bodies than this, some body is level with any place, so none is lined up with.
pub const MOST_TO_LINE_UP: usize = 24;
/// Of a heap, only so many bodies attract.
const MOST_ATTRACTING: usize = 1000;

#[derive(Clone, Copy)]
pub struct Snap<'a> {
    pub stage: Stage<'a>,
    /// Alt turns every attraction off.
    pub is_on: bool,
}

impl Snap<'_> {
    fn grid(self) -> Option<f64> {
        (self.is_on && self.stage.view.snapping.grid).then(|| self.stage.camera().grid_spacing())
    }

    /// A length or a coordinate without the digits that a pointer cannot mean.
    fn tidy(self, value: f64) -> f64 {
        rounded_to(value, self.stage.camera().length(1.0))
    }

    fn multiple(self, value: f64, step: Option<f64>) -> f64 {
        self.tidy(step.map_or(value, |step| (value / step).round() * step))
    }

    /// A size of at least a few points. On the grid it is a number of half cells.
    pub fn size(self, value: f64) -> f64 {
        let step = self.grid().map(|spacing| spacing / 2.0);
        self.multiple(value.max(step.unwrap_or(self.stage.camera().length(2.0))), step)
    }

    fn on_grid(self, point: DVec2) -> DVec2 {
        point.to_array().map(|x| self.multiple(x, self.grid())).into()
    }

    pub fn angle(self, degrees: f64) -> f64 {
        let nearest = |step: f64| (degrees / step).round() * step + 0.0;
        match self.is_on {
            true if self.stage.view.snapping.angles => nearest(ANGLE_STEP),
            true if (nearest(90.0) - degrees).abs() < ANGLE_REACH => nearest(90.0),
            _ => rounded_to(degrees, 0.1),
        }
    }

    /// A vector with a round length and a snapped direction, or else with round parts.
    pub fn vector(self, vector: DVec2, step: f64) -> DVec2 {
        let degrees = self.angle(vector.to_angle().to_degrees());
        if self.is_on && (self.stage.view.snapping.angles || degrees % 90.0 == 0.0) {
            axis_of(degrees) * rounded_to(vector.length(), step) + 0.0
        } else {
            vector.to_array().map(|x| rounded_to(x, step)).into()
        }
    }

    /// The bodies near a box that are not being moved. While time runs, only still ones attract.
    fn others(self, near: Aabb, moved: &[usize]) -> Vec<Figure> {
        let (stage, slow) = (self.stage, self.stage.camera().length(1.0));
        let attracts = |index: usize| {
            let is_still = stage.world().motions()[index].velocity.length() < slow;
            moved.binary_search(&index).is_err() && (is_still || !stage.playback.is_playing())
        };
        let figures = stage.sight.figures.iter().enumerate();
        let close =
            figures.filter(|(index, figure)| figure.bounds(0.0).meets(&near) && attracts(*index));
        close
            .take(if self.is_on { MOST_ATTRACTING } else { 0 })
            .map(|(_, figure)| figure.expand())
            .collect()
    }

    /// A vertex of another body that is near a point, so that outlines join up.
    pub fn vertex(self, point: DVec2, moved: &[usize]) -> Option<DVec2> {
        let reach = self.stage.camera().length(1.5 * REACH);
        let others = self.others(Aabb::around(point, DVec2::splat(reach)), moved);
        let sharp = others.iter().filter(|figure| figure.vertices().len() > 1);
        let vertices = sharp.flat_map(|figure| {
            let position = figure.position();
            figure.offsets().iter().map(|&offset| tidy_sum(position, offset)).collect::<Vec<_>>()
        });
        let nearest = vertices.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        nearest.filter(|vertex| vertex.distance(point) <= reach)
    }

    pub fn point(self, point: DVec2, moved: &[usize]) -> DVec2 {
        self.vertex(point, moved).unwrap_or_else(|| self.on_grid(point))
    }

    /// The far end of a line from `start`.
    pub fn end(self, start: DVec2, point: DVec2, moved: &[usize]) -> DVec2 {
        let is_on_grid = self.grid().is_some() && !self.stage.view.snapping.angles;
        self.vertex(point, moved).unwrap_or_else(|| match is_on_grid {
            true => self.on_grid(point),
            false => tidy_sum(start, self.vector(point - start, self.stage.camera().length(1.0))),
        })
    }

    /// A place, brought level with a body that it is nearly level with, so that they meet head on.
    pub fn lined_up(self, mut place: DVec2, moved: &[usize]) -> DVec2 {
        let (view, count) = (self.stage.view, self.stage.world().count());
        if self.grid().is_some() || count > MOST_TO_LINE_UP || view.rig.is_close_up() {
            return place;
        }
        let reach = view.camera().length(if view.is_touched { FINGER_REACH } else { REACH * 0.7 });
        let others = self.others(view.camera().visible(), moved);
        for axis in 0..2 {
            let off = |level: &f64| (level - place[axis]).abs();
            let levels = others.iter().map(|other| other.position()[axis]);
            let level = levels.min_by(|a, b| off(a).total_cmp(&off(b)));
            place[axis] = level.filter(|level| off(level) <= reach).unwrap_or(place[axis]);
        }
        place
    }

    /// The position of a figure that is being put down. `moved` is in rising order.
    pub fn body(self, figure: Figure, moved: &[usize]) -> DVec2 {
        let (world, reach) = (self.stage.world(), self.stage.camera().length(REACH));
        let place = self.lined_up(self.on_grid(figure.position()), moved);
        if !self.is_on {
            return place;
        }
        let within = reach.min(figure.outer_radius() / 2.0);
        let figure = if self.grid().is_some() { figure } else { figure.at(place) };
        let others = self.others(figure.bounds(within), moved);
        touching(&figure, &others, world.settings().boundaries(), within).unwrap_or(place)
    }
}
