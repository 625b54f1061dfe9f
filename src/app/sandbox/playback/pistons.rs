//! The hits that a gas makes on each face of a piston, or of a dividing wall.

use glam::DVec2;

use crate::geometry::{Aabb, Figure, ShapeKind};
use crate::measure::{Gas, Pressure};
use crate::sim::{Impact, Kind, WallTally, World};

/// Fewer particles than this are no gas.
const LEAST_PARTICLES: usize = 20;
/// A piston reaches more than so many particles' radii from its middle, so it is no particle.
const LEAST_SIZE: f64 = 4.0;
const MOST_PISTONS: usize = 8;
/// The cosine of the widest angle between a face's normal and that of a hit on the face.
const ON_THE_FACE: f64 = 0.999;

/// A long body with two flat faces.
#[derive(Clone, Copy)]
pub struct Piston {
    pub index: usize,
    /// It points out of the second face.
    normal: DVec2,
    /// How much of a face the particles' centres can come up to.
    length: f64,
    pub faces: [WallTally; 2],
}

/// The ends of the line between a figure's two long faces, from its position.
fn spine(figure: &Figure) -> Option<[DVec2; 2]> {
    let ends = match figure.shape().kind() {
        ShapeKind::Rect { size } => {
            let half = size / 2.0 * if size.x >= size.y { DVec2::X } else { DVec2::Y };
            [-half, half]
        }
        ShapeKind::Segment { ends } | ShapeKind::Capsule { ends, .. } => ends,
        ShapeKind::Circle { .. } | ShapeKind::Polygon(_) => return None,
    };
    Some(ends.map(|end| figure.position() + figure.to_world(end)))
}

/// The length of the part of a line that lies in a box.
fn length_within([from, to]: [DVec2; 2], room: Aabb) -> f64 {
    let (along, mut shares) = (to - from, [0.0_f64, 1.0]);
    for axis in (0..2).filter(|&axis| along[axis] != 0.0) {
        let [a, b] = [room.min, room.max].map(|side| (side[axis] - from[axis]) / along[axis]);
        shares = [shares[0].max(a.min(b)), shares[1].min(a.max(b))];
    }
    (shares[1] - shares[0]).max(0.0) * along.length()
}

impl Piston {
    /// Where each face's gas is, in words.
    pub fn sides(&self) -> [&'static str; 2] {
        let axis = usize::from(self.normal.y.abs() > self.normal.x.abs());
        let [first, second] =
            [["from the left", "from the right"], ["from below", "from above"]][axis];
        if self.normal[axis] > 0.0 { [first, second] } else { [second, first] }
    }

    /// The mean pressure on one face in the `seconds` since it was as it is in `before`.
    pub fn pressure(&self, face: usize, before: &Self, seconds: f64) -> Option<Pressure> {
        let (now, then) = (self.faces[face], before.faces[face]);
        let hits = now.hits.checked_sub(then.hits).filter(|_| seconds > 0.0)?;
        Some(Pressure { value: (now.impulse - then.impulse) / seconds / self.length, hits })
    }
}

/// Those that can move come first.
#[derive(Clone, Default)]
pub struct Pistons(Vec<Piston>);

impl Pistons {
    pub fn all(&self) -> &[Piston] {
        &self.0
    }

    pub fn of(&self, index: usize) -> Option<&Piston> {
        self.0.iter().find(|piston| piston.index == index)
    }

    /// The pistons as they stand now, with the hits that they have had.
    pub fn found_in(&self, world: &World, gas: &Gas) -> Self {
        if gas.whole().count < LEAST_PARTICLES {
            return Self::default();
        }
        let (bodies, margin) = (world.initial_bodies(), DVec2::splat(-gas.mean_radius));
        let piston = |index: usize| {
            let (ends, old) = (spine(&world.figure(index))?, self.of(index));
            let room = world.settings().walls.map(|walls| walls.grown(margin));
            let length = room.map_or(ends[0].distance(ends[1]), |room| length_within(ends, room));
            let normal = (ends[1] - ends[0]).try_normalize()?.perp();
            let normal = normal * normal.dot(old.map_or(DVec2::ONE, |old| old.normal)).signum();
            let faces = old.map(|old| old.faces).unwrap_or_default();
            (length > 0.0).then_some(Piston { index, normal, length, faces })
        };
        let is_large = |&index: &usize| {
            let body = &bodies[index];
            body.shape.outer_radius() > LEAST_SIZE * gas.mean_radius && body.kind != Kind::Sensor
        };
        let mut large: Vec<usize> = (0..bodies.len()).filter(is_large).collect();
        large.sort_by_key(|&index| bodies[index].kind != Kind::Dynamic);
        Self(large.into_iter().filter_map(piston).take(MOST_PISTONS).collect())
    }

    /// Counts an impact, if a moving body has hit a face.
    #[inline]
    pub fn take(&mut self, impact: &Impact) {
        for piston in &mut self.0 {
            let (outward, other) = match impact.second.index() {
                _ if impact.first == piston.index => (impact.normal, 1),
                Some(second) if second == piston.index => (-impact.normal, 0),
                _ => continue,
            };
            let cosine = outward.dot(piston.normal);
            if cosine.abs() > ON_THE_FACE && impact.inverse_masses()[other] > 0.0 {
                let face = &mut piston.faces[usize::from(cosine > 0.0)];
                face.impulse += impact.impulse;
                face.hits += 1;
            }
        }
    }
}
