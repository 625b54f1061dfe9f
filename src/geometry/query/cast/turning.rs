//! When two shapes that turn will hit: the axes that [advancement](super::advancement) is given.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::RelativeMotion;
use super::advancement::{Forecast, Height, Jerk, Stride, advance};
use super::turning_core::{BoxCore, PointCore, SegmentCore, TurningCore};
use crate::geometry::extrema::{greater, largest};
use crate::geometry::query::axes::between_corners;
use crate::geometry::{Arena, Boundary, Convex, Core, Figure, MAX_VERTICES};

/// A figure that turns about its position at a steady rate.
#[derive(Clone)]
struct Turning<C> {
    core: C,
    radius: f64,
    /// The distance to the furthest corner of the core.
    reach: f64,
    /// Radians a second.
    spin: f64,
}

impl<C: TurningCore> Turning<C> {
    #[inline(always)]
    fn new(core: C, radius: f64, spin: f64) -> Self {
        let further = |most: f64, at: &DVec2| greater(at.length_squared(), most);
        let reach = core.corners().as_ref().iter().fold(0.0, further).sqrt();
        Self { core, radius, reach, spin: if reach > 0.0 { spin } else { 0.0 } }
    }

    fn rim_speed(&self) -> f64 {
        self.spin.abs() * self.reach
    }

    /// Sets `turned`, which is a copy of this figure, to how it will be after some time.
    #[inline]
    fn turn(&self, turned: &mut Self, time: f64) {
        if self.spin * time != 0.0 {
            let (sin, cos) = libm::sincos(self.spin * time);
            turned.core.turn_from(&self.core, DVec2::new(cos, sin));
        }
    }

    /// The motion of one of its corners, given that of its position.
    #[inline]
    fn carry(&self, corner: DVec2, motion: &RelativeMotion) -> RelativeMotion {
        RelativeMotion {
            offset: motion.offset + corner,
            velocity: motion.velocity + corner.perp() * self.spin,
            acceleration: motion.acceleration - corner * (self.spin * self.spin),
            ..*motion
        }
    }
}

impl RelativeMotion {
    /// When two figures hit, if they do before `limit`. Each turns at so many radians a second.
    /// If the search measures a gap that they start with at least, it sets `clearance` to that.
    pub fn forecast(
        &self,
        [a, b]: [(&Figure, f64); 2],
        limit: f64,
        clearance: &mut f64,
    ) -> Forecast {
        let point = |of: (&Figure, f64)| Turning::new(PointCore, of.0.radius(), of.1);
        let boxed = |of: (&Figure, f64)| Turning::new(BoxCore::of(of.0), of.0.radius(), of.1);
        match (a.0.core(), b.0.core()) {
            (Core::Box(_), Core::Box(_)) => self.search(&boxed(a), &boxed(b), limit, clearance),
            (Core::Box(_), Core::Point) => self.search(&boxed(a), &point(b), limit, clearance),
            (Core::Point, Core::Box(_)) => {
                self.reversed().search(&boxed(b), &point(a), limit, clearance)
            }
            _ => {
                let (first, second) = (Convex::of(a.0), Convex::of(b.0));
                self.forecast_convex([(&first, a.1), (&second, b.1)], limit, clearance)
            }
        }
    }

    /// The same for shapes of any kind.
    pub fn forecast_convex(
        &self,
        [a, b]: [(&Convex, f64); 2],
        limit: f64,
        clearance: &mut f64,
    ) -> Forecast {
        let segment = |of: (&Convex, f64)| Turning::new(SegmentCore::of(of.0), of.0.radius, of.1);
        let any = |of: (&Convex, f64)| Turning::new(of.0.clone(), of.0.radius, of.1);
        match (a.0.corners.len(), b.0.corners.len()) {
            (2, 2) => self.search(&segment(a), &segment(b), limit, clearance),
            _ => self.search(&any(a), &any(b), limit, clearance),
        }
    }

    fn search(
        &self,
        first: &Turning<impl TurningCore>,
        second: &Turning<impl TurningCore>,
        limit: f64,
        clearance: &mut f64,
    ) -> Forecast {
        let span = first.reach + first.radius + second.reach + second.radius;
        let (mut first_now, mut second_now) = (first.clone(), second.clone());
        advance(self, first.rim_speed() + second.rim_speed(), limit, |stride| {
            let motion = stride.motion;
            if motion.offset.length_squared() > (span + 4.0 * motion.slop).powi(2) {
                stride.allow(motion.time_to_circle(span + 2.0 * motion.slop));
            }
            if !stride.is_whole() {
                first.turn(&mut first_now, stride.time);
                second.turn(&mut second_now, stride.time);
                let widest = offer_axes(&first_now, &second_now, stride);
                *clearance = if stride.time == 0.0 { widest } else { *clearance };
            }
        })
    }

    /// When a turning figure hits a boundary, which is the second of the pair.
    pub fn forecast_boundary(
        &self,
        turning: (&Figure, f64),
        boundary: &Boundary,
        limit: f64,
    ) -> Forecast {
        let origin = match boundary {
            Boundary::Wall(wall) => wall.normal * wall.offset,
            Boundary::Arena(arena) => arena.centre,
        };
        let own = Self { offset: turning.0.position() - origin, ..self.reversed() };
        let figure = Turning::new(Convex::of(turning.0), turning.0.radius(), turning.1);
        let mut now = figure.clone();
        advance(&own, figure.rim_speed(), limit, |stride| {
            figure.turn(&mut now, stride.time);
            let figure = &now;
            match boundary {
                Boundary::Wall(wall) => {
                    let line = Line { normal: -wall.normal, distance: figure.radius, spin: 0.0 };
                    let separation = line.separation(figure, stride.motion.offset);
                    line.offer(figure, stride.motion, separation, stride);
                }
                Boundary::Arena(arena) => offer_arena(figure, arena, stride),
            }
        })
    }

    /// The motion of the first shape, as seen from the second.
    fn reversed(&self) -> Self {
        self.mapped(|vector| -vector)
    }
}

/// The line of a side, moved out by both radii. It turns with its figure, about that figure's position.
#[derive(Clone, Copy)]
struct Line {
    normal: DVec2,
    distance: f64,
    spin: f64,
}

impl Line {
    #[inline(always)]
    fn separation(&self, other: &Turning<impl TurningCore>, offset: DVec2) -> f64 {
        self.normal.dot(offset) - other.core.extent(-self.normal) - self.distance
    }

    #[inline]
    fn height(&self, point: &RelativeMotion) -> Height {
        let Self { normal, distance, spin } = *self;
        let RelativeMotion { offset, velocity, acceleration, .. } = *point;
        Height {
            value: normal.dot(offset) - distance,
            speed: normal.dot(velocity) + spin * normal.perp_dot(offset),
            acceleration: normal.dot(acceleration)
                + spin * (2.0 * normal.perp_dot(velocity) - spin * normal.dot(offset)),
        }
    }

    /// `motion` is that of the other figure, as this line's figure sees it.
    fn offer(
        &self,
        other: &Turning<impl TurningCore>,
        motion: RelativeMotion,
        separation: f64,
        stride: &mut Stride,
    ) {
        let jerk = Jerk::of_turning_axis(&motion, self.spin);
        if other.rim_speed() > largest(motion.velocity) {
            let centre = self.height(&motion);
            stride.offer_circle(Height { value: centre.value - other.reach, ..centre }, jerk);
        }
        let corner = |&corner: &DVec2| self.height(&other.carry(corner, &motion));
        let jerk = jerk.with_corner(other.spin - self.spin, other.reach);
        let mut heights = ArrayVec::<_, MAX_VERTICES>::new();
        other.core.corners().as_ref().iter().for_each(|at| heights.push(corner(at)));
        stride.offer(&heights, separation, jerk);
    }
}

/// One figure's sides, and how far the other figure is beyond each.
struct Sides<'a, Own, Other> {
    own: &'a Turning<Own>,
    other: &'a Turning<Other>,
    /// Of the other.
    motion: RelativeMotion,
    separations: [f64; MAX_VERTICES],
    widest: f64,
}

impl<'a, Own: TurningCore, Other: TurningCore> Sides<'a, Own, Other> {
    #[inline(always)]
    fn new(own: &'a Turning<Own>, other: &'a Turning<Other>, motion: RelativeMotion) -> Self {
        let (separations, widest) = ([0.0; MAX_VERTICES], f64::NEG_INFINITY);
        let mut sides = Self { own, other, motion, separations, widest };
        for side in 0..own.core.normals().as_ref().len() {
            sides.separations[side] = sides.line(side).separation(other, motion.offset);
            sides.widest = greater(sides.separations[side], sides.widest);
        }
        sides
    }

    #[inline(always)]
    fn line(&self, side: usize) -> Line {
        let Turning { core, radius, spin, .. } = self.own;
        let (normal, corner) = (core.normals().as_ref()[side], core.corners().as_ref()[side]);
        Line { normal, distance: normal.dot(corner) + (radius + self.other.radius), spin: *spin }
    }

    /// Offers those that are worth it, given the `widest` separation on any axis.
    #[inline(always)]
    fn offer(&self, widest: f64, stride: &mut Stride) {
        let parts = |bits: u32, side: usize| {
            bits | u32::from(stride.parts(self.separations[side], widest)) << side
        };
        let mut sides = (0..self.own.core.normals().as_ref().len()).fold(0, parts);
        while sides != 0 && !stride.is_whole() {
            let side = sides.trailing_zeros() as usize;
            self.line(side).offer(self.other, self.motion, self.separations[side], stride);
            sides &= sides - 1;
        }
    }
}

/// The sides of both figures and, if either is round, the line through their nearest corners.
/// Returns the widest separation on any of them.
#[inline(always)]
fn offer_axes(
    first: &Turning<impl TurningCore>,
    second: &Turning<impl TurningCore>,
    stride: &mut Stride,
) -> f64 {
    let (motion, radius) = (stride.motion, first.radius + second.radius);
    let sides = (Sides::new(first, second, motion), Sides::new(second, first, motion.reversed()));
    let mut widest = greater(sides.0.widest, sides.1.widest);
    if radius > 0.0 {
        let corners = (first.core.corners(), second.core.corners());
        let pairs = || {
            corners.0.as_ref().iter().flat_map(|&a| corners.1.as_ref().iter().map(move |&b| (a, b)))
        };
        let normal = between_corners(corners.0.as_ref(), corners.1.as_ref(), motion.offset);
        let line = Line { normal, distance: radius, spin: 0.0 };
        let separation = line.separation(second, motion.offset) - first.core.extent(normal);
        widest = widest.max(separation);
        if stride.parts(separation, widest) {
            let jerk = Jerk::NONE
                .with_corner(first.spin, first.reach)
                .with_corner(second.spin, second.reach);
            let between = |(a, b): (DVec2, DVec2)| first.carry(-a, &second.carry(b, &motion));
            let mut heights = ArrayVec::<_, { MAX_VERTICES * MAX_VERTICES }>::new();
            pairs().for_each(|pair| heights.push(line.height(&between(pair))));
            stride.offer(&heights, separation, jerk);
        }
    }
    sides.0.offer(widest, stride);
    sides.1.offer(widest, stride);
    widest
}

/// A corner at p from the arena's centre, which may go as far as ρ, has the height (ρ² − p²)/2ρ.
/// That is its gap where it matters, and has no root in it.
fn offer_arena(figure: &Turning<Convex>, arena: &Arena, stride: &mut Stride) {
    let (motion, room) = (stride.motion, (arena.radius - figure.radius).max(stride.motion.slop));
    if motion.offset.length() < room - figure.reach - 4.0 * motion.slop {
        stride.allow(motion.time_out_of_circle(room - figure.reach - 2.0 * motion.slop));
    }
    let height = |&corner: &DVec2| {
        let RelativeMotion { offset, velocity, acceleration, .. } = figure.carry(corner, &motion);
        let distance = offset.length();
        Height {
            value: (room - distance) * (room + distance) / (2.0 * room),
            speed: -offset.dot(velocity) / room,
            acceleration: -(velocity.length_squared() + offset.dot(acceleration)) / room,
        }
    };
    let (turning, pull) =
        (Jerk::of_turning_axis(&motion, figure.spin), motion.acceleration.length());
    let lasts = turning.lasts.min((room / pull).sqrt());
    let falling =
        if pull > 0.0 { 3.0 * pull * (motion.velocity.length() + pull * lasts) } else { 0.0 };
    let jerk = Jerk { most: (turning.most * figure.reach + falling) / room, lasts };
    let heights: ArrayVec<_, MAX_VERTICES> =
        figure.core.corners().as_ref().iter().map(height).collect();
    let separation = heights.iter().map(|height| height.value).fold(f64::INFINITY, f64::min);
    stride.offer(&heights, separation, jerk);
}
