//! Moves and scales a pair in exact decimals, so that what is tangent as typed stays so.

use std::cmp::Ordering;

use glam::DVec2;

use super::{CaseError, Field, Pair, Precision, Reading, Typed};
use crate::geometry::number::{Exact, Number, Rational, dot};
use crate::geometry::{Figure, Outline, nearest};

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
        let (from_a, from_b) = (corner(a, normal), corner(b, normal));
        let [x, y] = [0, 1].map(|k| match self.side {
            Side::Outside => a.radius.add(&b.radius).mul(&unit[k]).add(&from_a[k]).add(&from_b[k]),
            Side::Inside => {
                a.radius.sub(&b.radius).abs().mul(&unit[k]).sub(&from_a[k]).sub(&from_b[k])
            }
        });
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
    fn centre(&self, shape: usize) -> Point {
        [Field::X, Field::Y].map(|field| self.number(field.of(shape)).exact().clone())
    }

    fn offset(&self) -> Point {
        [0, 1].map(|k| self.centre(1)[k].sub(&self.centre(0)[k]))
    }

    fn place(&mut self, first: &Point, offset: &Point) -> Result<(), CaseError> {
        for (k, field) in [Field::X, Field::Y].into_iter().enumerate() {
            if first[k].compare(&self.centre(0)[k]).is_ne() {
                self.set_exactly(field.of(0), &first[k])?;
            }
            self.set_exactly(field.of(1), &first[k].add(&offset[k]))?;
        }
        Ok(())
    }

    pub(super) fn scale(&mut self, factor: &Exact) -> Result<(), CaseError> {
        if factor.compare(&Exact::zero()).is_le() {
            return Err(CaseError::Scale);
        }
        for input in self.used().filter(|&input| Field::at(input).is_some_and(|(_, f)| f.is_size()))
        {
            self.set_exactly(input, &self.number(input).exact().mul(factor))?;
        }
        self.place(&self.centre(0), &self.offset().map(|part| part.mul(factor)))
    }

    pub(super) fn carry(&mut self, distance: &Exact) -> Result<(), CaseError> {
        self.place(&[distance.clone(), distance.clone()], &self.offset())
    }

    pub(super) fn make_tangent(&mut self, side: Side) -> Result<(), CaseError> {
        let origin = [Exact::zero(), Exact::zero()];
        let outlines =
            self.outlines(Reading::Typed).map(|own| own.at(origin.clone().map(Rational::from)));
        let search = Search { outlines, side, size: self.size().max(1e-300) };
        let (offset, [a, b]) = (self.offset(), self.figures(Precision::F64));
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
                let near = nearest(&a.at(DVec2::ZERO), &b.at(now));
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
    fn shapes_that_cross_cannot_touch_inside() {
        let [wide, tall] = [0.0, 90.0]
            .map(|angle| Figure::rect(DVec2::ZERO, DVec2::new(4.0, 1.0), angle).unwrap());
        assert!(Pair::from_figures([&wide, &tall]).unwrap().make_tangent(Side::Inside).is_err());
    }
}
