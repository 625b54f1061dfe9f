//! Moves and scales a pair in exact decimals, so that what is tangent as typed stays so.

use std::cmp::Ordering;

use glam::DVec2;

use super::error::CaseError;
use super::{Field, Pair, Reading};
use crate::formula::{Origin, Precision, Typed};
use crate::geometry::number::{Exact, Number, Rational, dot};
use crate::geometry::{Angle, Figure, Outline, nearest};

/// A turned rectangle has no tangent position in decimals. It gets this many places more than
/// an `f64` of the pair's size could tell apart.
const SPARE_PLACES: i64 = 22;
/// A side within this many radians of facing the normal counts as facing it.
const SQUARELY: f64 = 1e-9;
/// The most places that are tried for a position that is exactly tangent.
const MOST_PLACES: i64 = 40;
/// The places that a coordinate keeps when it has to move but is not solved for.
const COARSE_PLACES: i64 = 6;
/// Enough halvings to narrow a search to one float.
const BISECTIONS: usize = 60;
/// Each Newton step gains about seven digits, as its slope is a finite difference.
const NEWTON_STEPS: usize = 8;
/// The step of that difference, as a share of the pair's size.
const SLOPE_STEP: f64 = 1e-9;
/// Beyond this many sizes apart, subtracting the gap would round the shapes themselves away.
const FAR_APART: f64 = 1e6;
/// A search along one axis that starts exactly at a corner could pass the shape by, so it starts at
/// this share of the offset.
const SHORT_OF_CORNER: f64 = 0.999;
/// A search that ends further than this share of the pair's size from tangent has failed.
const TANGENT_ENOUGH: f64 = 1e-15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Outside,
    Inside,
}

type Point = [Exact; 2];

/// The nearest direction whose cosine and sine are short decimals: the powers of 0.8 + 0.6i,
/// and their quarter turns.
fn decimal_direction(wanted: DVec2) -> Point {
    let powers = [(10_000, 0), (8000, 6000), (9600, 2800), (9360, 3520), (8432, 5376)];
    let mirrored = powers.into_iter().flat_map(|(c, s)| [[c, s], [s, c]]);
    let best = mirrored.max_by(|a, b| {
        let [a, b] = [a, b].map(|d| DVec2::from(d.map(f64::from)).dot(wanted.abs()));
        a.total_cmp(&b)
    });
    let best = best.unwrap_or_default();
    [0, 1].map(|k| Exact::new((if wanted[k] < 0.0 { -best[k] } else { best[k] }).into(), -4, -4))
}

/// From its centre, the corner of an outline that lies furthest in a direction.
fn corner(outline: &Outline<Rational>, toward: DVec2) -> [Rational; 2] {
    let toward = toward.to_array().map(Rational::of);
    let further = |best: [Rational; 2], next: [Rational; 2]| {
        let gain = dot(&next, &toward).sub(&dot(&best, &toward));
        if gain.sign().is_some_and(Ordering::is_gt) { next } else { best }
    };
    outline.offsets().into_iter().reduce(further).expect("a core has a corner")
}

/// `value` to the nearest multiple of 10^`tens`.
fn rounded(value: &Exact, tens: i64) -> Exact {
    let (digits, own) = value.abs().decimal();
    let unit = dashu_int::IBig::from(10).pow((tens - own).max(0) as usize);
    let size = Exact::new((digits + &unit / 2) / unit, tens.max(own), tens.max(own));
    if value.compare(&Exact::zero()).is_lt() { size.neg() } else { size }
}

/// The search for an offset of the second centre from the first at which a pair is tangent.
struct Search {
    /// Both at the origin.
    outlines: [Outline<Rational>; 2],
    side: Side,
    size: f64,
}

impl Search {
    /// How far from tangent the pair is at this offset.
    fn miss(&self, offset: &Point) -> f64 {
        let (a, b) = (&self.outlines[0], self.outlines[1].at(offset.clone().map(Rational::from)));
        match self.side {
            Side::Outside => a.gap(&b).to_f64(),
            Side::Inside => a.reach(&b).to_f64().min(b.reach(a).to_f64()),
        }
    }

    /// The tangent offset along a ray from the first centre, in floats.
    fn along(&self, direction: DVec2) -> DVec2 {
        let (mut near, mut far) = (0.0, 4.0 * self.size);
        for _ in 0..BISECTIONS {
            let middle = (near + far) / 2.0;
            let inside = self.miss(&(direction * middle).to_array().map(Exact::of)) <= 0.0;
            *(if inside { &mut near } else { &mut far }) = middle;
        }
        direction * near
    }

    /// The offset at which a circle meets a circle or a corner, in a direction near `normal`. A
    /// turned corner has none in decimals.
    fn curved(&self, normal: DVec2) -> Option<Point> {
        let ([a, b], unit) = (&self.outlines, decimal_direction(normal).map(Rational::from));
        // From the inside, the shapes meet along the normal if the second is the inner one.
        let way = if a.radius.sub(&b.radius).sign() == Some(Ordering::Less) { -1.0 } else { 1.0 };
        let (span, from_a, from_b) = match self.side {
            Side::Outside => (a.radius.add(&b.radius), corner(a, normal), corner(b, -normal)),
            Side::Inside => {
                (a.radius.sub(&b.radius).abs(), corner(a, normal * way), corner(b, normal * way))
            }
        };
        let [x, y] = [0, 1].map(|k| span.mul(&unit[k]).add(&from_a[k]).sub(&from_b[k]));
        Some([x.undivided()?, y.undivided()?])
    }

    /// The tangent offset with the fewest digits near `rough`. One coordinate is solved for, by
    /// Newton's method on the exact miss; the other is left as it is.
    fn flat(&self, mut offset: Point) -> Point {
        let step = self.size * SLOPE_STEP;
        let slope = |offset: &Point, k: usize| {
            let mut moved = offset.clone();
            let step = step.copysign(offset[k].to_f64());
            moved[k] = moved[k].add(&Exact::of(step));
            (self.miss(&moved) - self.miss(offset)) / step
        };
        let k = usize::from(slope(&offset, 1).abs() > slope(&offset, 0).abs());
        for _ in 0..NEWTON_STEPS {
            let correction = self.miss(&offset) / slope(&offset, k);
            if correction.is_finite() {
                offset[k] = offset[k].sub(&Exact::of(correction));
            }
        }
        let coarsest = self.size.log10().ceil() as i64;
        let to_place = |places: i64| {
            let mut short = offset.clone();
            short[k] = rounded(&offset[k], coarsest - places);
            short
        };
        let exact = (0..MOST_PLACES).map(to_place).find(|short| self.miss(short) == 0.0);
        exact.unwrap_or_else(|| to_place(SPARE_PLACES))
    }
}

impl Pair {
    fn vertex(&self, shape: usize, k: usize) -> Point {
        [0, 1].map(|axis| self.exact_of(Field::Vertex(k, axis), shape).clone())
    }

    /// The middle of a shape. A polygon's is a point inside it that has a short decimal.
    pub(super) fn centre(&self, shape: usize) -> Point {
        let between = |a: Point, b: Point| [0, 1].map(|k| a[k].add(&b[k]).halved());
        let position = [Field::X, Field::Y].map(|field| self.exact_of(field, shape).clone());
        let vertex = |k| self.vertex(shape, k);
        match self.layout.vertices[shape] {
            0 if self.layout.origin == Origin::Centre => position,
            0 => {
                let size = [Field::Width, Field::Height].map(|side| self.exact_of(side, shape));
                [0, 1].map(|k| position[k].add(&size[k].halved()))
            }
            2 => between(vertex(0), vertex(1)),
            count => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|quarter| vertex(quarter * count / 4));
                between(between(a, b), between(c, d))
            }
        }
    }

    fn offset(&self) -> Point {
        [0, 1].map(|k| self.centre(1)[k].sub(&self.centre(0)[k]))
    }

    pub(in crate::lab) fn translate(&mut self, shape: usize, by: &Point) -> Result<(), CaseError> {
        self.layout.coordinates(shape).try_for_each(|(input, axis)| {
            self.set_exactly(input, &self.number(input).exact().add(&by[axis]))
        })
    }

    pub(super) fn move_centre(&mut self, shape: usize, to: &Point) -> Result<(), CaseError> {
        let from = self.centre(shape);
        self.translate(shape, &[0, 1].map(|k| to[k].sub(&from[k])))
    }

    /// Moves a shape until one coordinate of its handle is `to`.
    pub(in crate::lab) fn move_handle(
        &mut self,
        shape: usize,
        axis: usize,
        to: Typed,
    ) -> Result<(), CaseError> {
        let (input, mut by) = (self.layout.handle(shape)[axis], [Exact::zero(), Exact::zero()]);
        super::check(input, &to)?;
        by[axis] = to.exact().sub(self.number(input).exact());
        self.translate(shape, &by)?;
        self.set(input, to)
    }

    fn place(&mut self, first: &Point, offset: &Point) -> Result<(), CaseError> {
        self.move_centre(0, first)?;
        self.move_centre(1, &[0, 1].map(|k| first[k].add(&offset[k])))
    }

    pub(in crate::lab) fn scale(&mut self, factor: &Exact) -> Result<(), CaseError> {
        if factor.compare(&Exact::zero()).is_le() {
            return Err(CaseError::Scale);
        }
        let pivot = self.centre(0);
        for (shape, field) in self.used().filter_map(Field::at) {
            let old = self.exact_of(field, shape);
            let new = match field.axis() {
                Some(k) => old.sub(&pivot[k]).mul(factor).add(&pivot[k]),
                None if field.is_size() => old.mul(factor),
                None => continue,
            };
            self.set_exactly(field.of(shape), &new)?;
        }
        Ok(())
    }

    pub(in crate::lab) fn carry(&mut self, distance: &Exact) -> Result<(), CaseError> {
        self.place(&[distance.clone(), distance.clone()], &self.offset())
    }

    /// A shape with its centre at the origin: exactly, and in floats.
    fn centred(&self, shape: usize) -> (Outline<Rational>, Figure) {
        let origin = [Rational::zero(), Rational::zero()];
        if !self.layout.kinds[shape].has_vertices() {
            let outline = self.outlines(Reading::Typed)[shape].at(origin);
            return (outline, self.figures(Precision::F64)[shape].at(DVec2::ZERO));
        }
        let (centre, radius) = (self.centre(shape), self.exact_of(Field::Radius, shape));
        let from_centre = |k| [0, 1].map(|axis| self.vertex(shape, k)[axis].sub(&centre[axis]));
        let vertices: Vec<Point> = (0..self.layout.vertices[shape]).map(from_centre).collect();
        let outline = Outline::of_vertices(&vertices, radius.clone().into(), origin, Angle::ZERO);
        let points = vertices.iter().map(|at| DVec2::from(at.each_ref().map(Exact::to_f64)));
        let rough = super::layout::hull(points.collect(), radius.to_f64());
        (outline.expect("a polygon is convex"), Figure::placed(rough, DVec2::ZERO, 0.0))
    }

    pub(in crate::lab) fn make_tangent(&mut self, side: Side) -> Result<(), CaseError> {
        let origin = [Exact::zero(), Exact::zero()];
        let [(first, a), (second, b)] = [0, 1].map(|shape| self.centred(shape));
        let outlines = [first, second];
        let search = Search { outlines, side, size: self.size().max(1e-300) };
        let offset = self.offset();
        if search.miss(&offset) == 0.0 {
            return Ok(());
        }
        let concentric = search.miss(&origin);
        if concentric > 0.0 {
            return Err(CaseError::NeitherFits);
        }
        let now = DVec2::from(offset.each_ref().map(Exact::to_f64));
        let heading = (now / now.abs().max_element()).try_normalize().unwrap_or(DVec2::X);
        let (rough, normal) = match side {
            Side::Outside => {
                let near = nearest(&a, &b.at(now));
                let moved = now - near.normal * near.gap;
                let near_by = near.gap.abs() < FAR_APART * search.size;
                (if near_by { moved } else { search.along(heading) }, near.normal)
            }
            Side::Inside => {
                let rough = search.along(heading);
                let furthest = |f: &Figure| {
                    DVec2::from(corner(&Outline::of(f), heading).map(|c| c.approximate().to_f64()))
                };
                (
                    rough,
                    (rough / search.size + (furthest(&a) + furthest(&b)) / search.size)
                        .normalize_or_zero(),
                )
            }
        };
        let squarely =
            |f: &Figure| f.normals().iter().any(|own| own.perp_dot(normal).abs() < SQUARELY);
        let (curved, at_corner) = (search.curved(normal), !squarely(&a) && !squarely(&b));
        let found = if concentric == 0.0 && search.miss(&rough.to_array().map(Exact::of)) > 0.0 {
            origin
        } else if let Some(curved) = curved.filter(|at| at_corner && search.miss(at) == 0.0) {
            curved
        } else {
            let rough = if at_corner { rough * SHORT_OF_CORNER } else { rough };
            // A coordinate that need not move keeps its digits.
            let coarse = search.size.log10().ceil() as i64 - COARSE_PLACES;
            search.flat([0, 1].map(|k| match rough[k] == now[k] {
                true => offset[k].clone(),
                false => rounded(&Exact::of(rough[k]), coarse),
            }))
        };
        let miss = search.miss(&found).abs();
        if miss.is_nan() || miss > search.size * TANGENT_ENOUGH {
            return Err(CaseError::NoTangent);
        }
        self.place(&self.centre(0), &found)
    }
}

/// The shortest decimal within `tolerance` of `value`: what a drag or a slider means.
pub(crate) fn round_number(value: f64, tolerance: f64) -> Option<Typed> {
    let tens = tolerance.log10().floor();
    (value.is_finite() && tens.is_finite())
        .then(|| Typed::exactly(&rounded(&Exact::of(value), tens as i64)).ok())?
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::Relation;

    #[test]
    fn every_pairing_is_made_tangent_and_stays_so_when_scaled_and_carried() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let number = |text: &str| text.parse::<Typed>().unwrap();
        for trial in 0..600 {
            let turned = trial % 3 == 0;
            let mut shape = |size: f64| {
                let [x, y] = [(); 2].map(|()| f64::from(rng.random_range(-900..900)) / 100.0);
                let sides =
                    DVec2::new(rng.random_range(1.0..1.5), rng.random_range(1.0..1.5)) * size;
                let angle = if turned { rng.random_range(0.0..90.0) } else { 90.0 };
                match rng.random() {
                    true => Figure::circle(DVec2::new(x, y), sides.x / 2.0).unwrap(),
                    false => Figure::rect(DVec2::new(x, y), sides, angle).unwrap(),
                }
            };
            let sizes = if trial % 2 == 0 { [6.0, 1.0] } else { [1.0, 6.0] };
            let start = Pair::from_figures(sizes.map(&mut shape).each_ref()).unwrap();
            for side in [Side::Outside, Side::Inside] {
                let mut pair = start.clone();
                pair.make_tangent(side).unwrap();
                pair.scale(number("2.5").exact()).unwrap();
                pair.carry(number("50000").exact()).unwrap();
                let truth = pair.truth(Reading::Typed, &number(if turned { "1e-19" } else { "0" }));
                let found = truth.within_epsilon;
                assert_eq!(found.relation, Relation::Touching, "{side:?} {truth:?} {start:?}");
                assert_eq!(found.inner.is_some(), side == Side::Inside);
            }
        }
    }

    #[test]
    fn every_kind_of_shape_is_made_tangent_from_outside() {
        use crate::lab::Kind;
        for (first, second) in Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| (a, b))) {
            for place in [[7.3, 0.4], [5.0, 6.1], [-0.7, -9.0], [0.5, 0.2]] {
                let circles = [Figure::circle(DVec2::ZERO, 2.0), Figure::circle(place.into(), 1.5)];
                let mut pair = Pair::from_figures(circles.map(Result::unwrap).each_ref()).unwrap();
                pair.set_origin(Origin::Corner).unwrap();
                pair.set_kind(0, first, 5).unwrap();
                pair.set_kind(1, second, 3).unwrap();
                let made = pair.make_tangent(Side::Outside);
                let gap = pair.truth(Reading::Typed, &Typed::default()).gap;
                assert!(made.is_ok() && gap.abs() < 1e-19, "{first:?} {second:?} {place:?}: {gap}");
            }
        }
    }

    #[test]
    fn shapes_that_cross_cannot_touch_inside() {
        let [wide, tall] = [0.0, 90.0]
            .map(|angle| Figure::rect(DVec2::ZERO, DVec2::new(4.0, 1.0), angle).unwrap());
        assert!(Pair::from_figures([&wide, &tall]).unwrap().make_tangent(Side::Inside).is_err());
    }
}
