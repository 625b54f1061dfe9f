//! When two shapes that turn will hit: the axes that [advancement](super::advancement) is given.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::DVec2;

use super::RelativeMotion;
use super::advancement::{Forecast, Height, Jerk, Leeway, Stride, advance};
use crate::geometry::extrema::largest;
use crate::geometry::{Arena, Boundary, Figure, MAX_VERTICES, Points, unit};

/// A figure that turns about its position at a steady rate.
#[derive(Clone, Debug)]
pub(crate) struct Turning {
    /// Side `k` begins at corner `k`.
    corners: Points,
    normals: Points,
    radius: f64,
    /// The distance to the furthest corner of the core.
    reach: f64,
    /// Radians a second.
    spin: f64,
}

impl Turning {
    pub fn new(figure: &Figure, spin: f64) -> Self {
        let corners = figure.offsets();
        let reach = corners.iter().map(|at| at.length_squared()).fold(0.0, f64::max).sqrt();
        let spin = if reach > 0.0 { spin } else { 0.0 };
        Self { corners, normals: figure.normals(), radius: figure.radius(), reach, spin }
    }

    fn rim_speed(&self) -> f64 {
        self.spin.abs() * self.reach
    }

    /// Sets `turned`, which is a copy of this figure, to how it will be after some time.
    #[inline]
    fn turn(&self, turned: &mut Self, time: f64) {
        if self.spin * time != 0.0 {
            let (sin, cos) = libm::sincos(self.spin * time);
            for (from, to) in
                [(&self.corners, &mut turned.corners), (&self.normals, &mut turned.normals)]
            {
                for (from, to) in from.iter().zip(to) {
                    *to = DVec2::new(cos, sin).rotate(*from);
                }
            }
        }
    }

    /// How far the core reaches along a direction.
    fn extent(&self, direction: DVec2) -> f64 {
        let along = self.corners.iter().map(|corner| corner.dot(direction));
        along.fold(f64::NEG_INFINITY, |most, along| if along > most { along } else { most })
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
    /// When two turning figures hit, if they do before `limit`.
    pub fn forecast(&self, pair: [&Turning; 2], limit: f64, leeway: &Leeway) -> Forecast {
        let [first, second] = pair;
        let span = first.reach + first.radius + second.reach + second.radius;
        let [mut first_now, mut second_now] = [first.clone(), second.clone()];
        advance(self, first.rim_speed() + second.rim_speed(), limit, leeway, |stride| {
            let motion = stride.motion;
            if motion.offset.length_squared() > (span + 4.0 * motion.slop).powi(2) {
                stride.allow(motion.time_to_circle(span + 2.0 * motion.slop));
            }
            if !stride.is_whole() {
                first.turn(&mut first_now, stride.time);
                second.turn(&mut second_now, stride.time);
                offer_axes(&first_now, &second_now, stride);
            }
        })
    }

    /// When a turning figure at `position` hits a boundary, which is the second of the pair.
    pub fn forecast_boundary(
        &self,
        (figure, position): (&Turning, DVec2),
        boundary: &Boundary,
        limit: f64,
        leeway: &Leeway,
    ) -> Forecast {
        let origin = match boundary {
            Boundary::Wall(wall) => wall.normal * wall.offset,
            Boundary::Arena(arena) => arena.centre,
        };
        let own = Self { offset: position - origin, ..self.reversed() };
        let mut now = figure.clone();
        advance(&own, figure.rim_speed(), limit, leeway, |stride| {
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
    fn separation(&self, other: &Turning, offset: DVec2) -> f64 {
        self.normal.dot(offset) - other.extent(-self.normal) - self.distance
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
    fn offer(&self, other: &Turning, motion: RelativeMotion, separation: f64, stride: &mut Stride) {
        let jerk = Jerk::of_turning_axis(&motion, self.spin);
        if other.rim_speed() > largest(motion.velocity) {
            let centre = self.height(&motion);
            stride.offer_circle(Height { value: centre.value - other.reach, ..centre }, jerk);
        }
        let corner = |&corner: &DVec2| (self.height(&other.carry(corner, &motion)), self.normal);
        let jerk = jerk.with_corner(other.spin - self.spin, other.reach);
        stride.offer(other.corners.iter().map(corner), separation, jerk);
    }
}

/// The sides of both figures and, if either is round, the line through their nearest corners.
fn offer_axes(first: &Turning, second: &Turning, stride: &mut Stride) {
    let (motion, radius) = (stride.motion, first.radius + second.radius);
    let views = [(first, second, motion), (second, first, motion.reversed())];
    let line = |own: &Turning, side: usize| {
        let normal = own.normals[side];
        Line { normal, distance: normal.dot(own.corners[side]) + radius, spin: own.spin }
    };
    let (mut separations, mut widest) = ([[0.0; MAX_VERTICES]; 2], f64::NEG_INFINITY);
    for ((own, other, motion), separations) in views.iter().zip(&mut separations) {
        for (side, separation) in separations.iter_mut().enumerate().take(own.normals.len()) {
            *separation = line(own, side).separation(other, motion.offset);
            widest = if *separation > widest { *separation } else { widest };
        }
    }

    if radius > 0.0 {
        let mut nearest = (f64::INFINITY, DVec2::ZERO);
        for (&a, &b) in
            first.corners.iter().flat_map(|a| second.corners.iter().map(move |b| (a, b)))
        {
            let step = motion.offset + b - a;
            let found = (step.length_squared(), step);
            nearest = select_unpredictable(found.0 < nearest.0, found, nearest);
        }
        let normal = nearest.1.try_normalize().unwrap_or_else(|| unit(nearest.1));
        let line = Line { normal, distance: radius, spin: 0.0 };
        let separation = line.separation(second, motion.offset) - first.extent(normal);
        widest = widest.max(separation);
        if stride.parts(separation, widest) {
            let jerk = Jerk::NONE
                .with_corner(first.spin, first.reach)
                .with_corner(second.spin, second.reach);
            let between = |(a, b): (DVec2, DVec2)| first.carry(-a, &second.carry(b, &motion));
            let pairs =
                first.corners.iter().flat_map(|&a| second.corners.iter().map(move |&b| (a, b)));
            stride.offer(pairs.map(|pair| (line.height(&between(pair)), normal)), separation, jerk);
        }
    }
    for ((own, other, motion), separations) in views.iter().zip(&separations) {
        let parts = |bits: u32, (side, &separation): (usize, &f64)| {
            bits | u32::from(stride.parts(separation, widest)) << side
        };
        let mut sides = separations[..own.normals.len()].iter().enumerate().fold(0, parts);
        while sides != 0 && !stride.is_whole() {
            let side = sides.trailing_zeros() as usize;
            line(own, side).offer(other, *motion, separations[side], stride);
            sides &= sides - 1;
        }
    }
}

/// A corner at p from the arena's centre, which may go as far as ρ, has the height (ρ² − p²)/2ρ.
/// That is its gap where it matters, and has no root in it.
fn offer_arena(figure: &Turning, arena: &Arena, stride: &mut Stride) {
    let (motion, room) = (stride.motion, (arena.radius - figure.radius).max(stride.motion.slop));
    if motion.offset.length() < room - figure.reach - 4.0 * motion.slop {
        stride.allow(motion.time_out_of_circle(room - figure.reach - 2.0 * motion.slop));
    }
    let height = |&corner: &DVec2| {
        let RelativeMotion { offset, velocity, acceleration, .. } = figure.carry(corner, &motion);
        let distance = offset.length();
        let height = Height {
            value: (room - distance) * (room + distance) / (2.0 * room),
            speed: -offset.dot(velocity) / room,
            acceleration: -(velocity.length_squared() + offset.dot(acceleration)) / room,
        };
        (height, offset / room)
    };
    let (turning, pull) =
        (Jerk::of_turning_axis(&motion, figure.spin), motion.acceleration.length());
    let lasts = turning.lasts.min((room / pull).sqrt());
    let falling =
        if pull > 0.0 { 3.0 * pull * (motion.velocity.length() + pull * lasts) } else { 0.0 };
    let jerk = Jerk { most: (turning.most * figure.reach + falling) / room, lasts };
    let heights: ArrayVec<_, MAX_VERTICES> = figure.corners.iter().map(height).collect();
    let separation = heights.iter().map(|(height, _)| height.value).fold(f64::INFINITY, f64::min);
    stride.offer(heights.into_iter(), separation, jerk);
}
