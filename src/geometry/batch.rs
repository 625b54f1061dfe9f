//! Many pairs at once, in vector registers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::DVec2;

use super::query::{CLEAR_FACTOR, CLEAR_FLOOR, relate_near};
use super::{Classification, CompactFigure, Core, Epsilon, Figure, Inner, Relation};

const LANES: usize = 8;
/// The pairs that are sifted before any is reported, one for each bit of a mask. The end of a loop over
/// the bits cannot be predicted, so it pays to have few such loops.
const GROUP: usize = 64;

/// The distance d of two circles' centres is certainly on one side of a bound, such as
/// r₁ + r₂ − ε, when it is computed to be past that by `MARGIN` times r₁ + r₂ + ε, plus
/// `MARGIN_FLOOR`. With u = 2⁻⁵³, the bound is off by at most 3u of that sum, and comparing the
/// squares adds 3u. The floor covers squares that underflow. After an overflow nothing is certain,
/// since a d² that is infinite is below no bound.
const MARGIN: f64 = 8.0 * f64::EPSILON;
const MARGIN_FLOOR: f64 = 1e-150;

/// The positions and outer radii of eight figures, one array a field.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Block {
    x: [f64; LANES],
    y: [f64; LANES],
    radius: [f64; LANES],
}

/// Which members of a group are not circles, one bit each, and how many such come before it.
#[derive(Clone, Copy, Debug, Default)]
struct Others {
    mask: u64,
    before: usize,
}

/// A list of figures, laid out so that eight pairs are tested at a time.
///
/// The answers are those of [`relate`](super::relate), on every processor. The widest vector
/// instructions present are chosen at run time.
///
/// ```
/// use tangency::DVec2;
/// use tangency::geometry::{Batch, Epsilon, Figure, Relation};
///
/// let targets: Batch = (0..100)
///     .map(|i| Figure::circle(DVec2::new(f64::from(i) * 10.0, 0.0), 1.0))
///     .collect::<Result<_, _>>()?;
/// let bullet = Figure::circle(DVec2::new(421.5, 0.0), 0.5)?;
///
/// let mut hits = Vec::new();
/// targets.against(&bullet, Epsilon::ZERO, |index, found| hits.push((index, found.relation)));
/// assert_eq!(hits, [(42, Relation::Touching)]);
/// # Ok::<(), tangency::geometry::GeometryError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The lanes past the last member hold what they held before, and their answers are dropped.
    blocks: Vec<Block>,
    others: Vec<Others>,
    /// The members that are not circles. A circle is wholly in its block.
    figures: Vec<CompactFigure>,
    len: usize,
}

impl Batch {
    /// Adds a figure at the next index.
    #[inline(always)]
    pub fn push(&mut self, figure: Figure) {
        match figure.core() {
            Core::Point => self.place(figure.position(), figure.radius()),
            _ => self.push_other(figure.into()),
        }
    }

    #[inline]
    pub(crate) fn push_compact(&mut self, figure: &CompactFigure) {
        match figure.circle_radius() {
            Some(radius) => self.place(figure.position, radius),
            None => self.push_other(figure.clone()),
        }
    }

    fn push_other(&mut self, figure: CompactFigure) {
        let index = self.len;
        self.place(figure.position, figure.outer_radius());
        self.others[index / GROUP].mask |= 1 << (index % GROUP);
        self.figures.push(figure);
    }

    #[inline(always)]
    fn place(&mut self, position: DVec2, outer_radius: f64) {
        let index = self.len;
        if index.is_multiple_of(GROUP) {
            self.begin_group();
        }
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        (block.x[lane], block.y[lane], block.radius[lane]) = (position.x, position.y, outer_radius);
        self.len = index + 1;
    }

    #[cold]
    fn begin_group(&mut self) {
        self.others.push(Others { mask: 0, before: self.figures.len() });
        self.blocks.resize(self.blocks.len().max((self.len + GROUP) / LANES), Block::default());
    }

    fn get(&self, index: usize) -> Figure {
        let (block, lane) = (&self.blocks[index / LANES], index % LANES);
        let (Others { mask, before }, bit) = (self.others[index / GROUP], 1 << (index % GROUP));
        if mask & bit == 0 {
            return Figure::point(DVec2::new(block.x[lane], block.y[lane]))
                .grown(block.radius[lane]);
        }
        self.figures[before + (mask & (bit - 1)).count_ones() as usize].expand()
    }

    /// Removes every figure, and keeps the memory.
    pub fn clear(&mut self) {
        self.others.clear();
        self.figures.clear();
        self.len = 0;
    }

    /// Relates `figure`, as the first of each pair, to every member. Calls `found`, in order of
    /// index, for those that are not separate from it.
    pub fn against(
        &self,
        figure: &Figure,
        epsilon: Epsilon,
        found: impl FnMut(usize, Classification),
    ) {
        let repeated = Block {
            x: [figure.position().x; LANES],
            y: [figure.position().y; LANES],
            radius: [figure.outer_radius(); LANES],
        };
        let others = if figure.shape().radius().is_some() { 0 } else { u64::MAX };
        let firsts = Firsts { len: self.len, others: |_| others, figure: |_| *figure };
        self.sift(std::iter::repeat(&repeated), firsts, epsilon, found);
    }

    /// Relates each member, as the first of a pair, to the member of `seconds` at the same index,
    /// as far as the shorter batch goes. Calls `found`, in order of index, for the pairs that are
    /// not separate.
    pub fn pairwise(
        &self,
        seconds: &Self,
        epsilon: Epsilon,
        found: impl FnMut(usize, Classification),
    ) {
        let others = |group: usize| self.others[group].mask;
        let firsts = Firsts { len: self.len, others, figure: |index| self.get(index) };
        seconds.sift(self.blocks.iter(), firsts, epsilon, found);
    }

    fn sift<'a>(
        &self,
        blocks: impl Iterator<Item = &'a Block>,
        firsts: Firsts<impl Fn(usize) -> u64, impl Fn(usize) -> Figure>,
        epsilon: Epsilon,
        mut found: impl FnMut(usize, Classification),
    ) {
        let len = self.len.min(firsts.len);
        let settle = |group: usize, verdicts: Verdicts| {
            let circles = !((firsts.others)(group) | self.others[group].mask);
            let in_use = u64::MAX >> (GROUP - (len - group * GROUP).min(GROUP));
            let (mut near, certain) = (verdicts.near & in_use, verdicts.certain & circles);
            while near != 0 {
                let lane = near.trailing_zeros() as usize;
                let index = group * GROUP + lane;
                near &= near - 1;
                if certain >> lane & 1 == 1 {
                    found(index, verdicts.of(lane));
                    continue;
                }
                let answer = relate_near(&(firsts.figure)(index), &self.get(index), epsilon);
                if answer.relation != Relation::Separate {
                    found(index, answer);
                }
            }
        };
        let blocks = blocks.zip(&self.blocks[..len.div_ceil(LANES)]);
        dispatch!(Level::new(), simd => for_each_near(simd, blocks, (len.div_ceil(GROUP), epsilon.get()), settle));
    }
}

/// The first figure of each pair: how many there are, which of a group are not circles, and each whole.
struct Firsts<O, F> {
    len: usize,
    others: O,
    figure: F,
}

/// What floats tell about the outer circles of a group of pairs, one bit each.
#[derive(Clone, Copy, Default)]
struct Verdicts {
    /// Not proved separate.
    near: u64,
    /// Proved to touch from outside, to overlap, or to lie one in the other.
    certain: u64,
    /// Which of those three it is, and which circle is inside.
    overlapping: u64,
    contained: u64,
    first_is_smaller: u64,
}

impl Verdicts {
    /// Adds the pairs of two blocks, from the bit at `place` on.
    ///
    /// ```text
    /// 0   contained   |r₁−r₂|∓ε   overlapping   r₁+r₂−ε   touching   r₁+r₂+ε   separate   → d
    /// ```
    #[inline(always)]
    fn judge<S: Simd>(&mut self, simd: S, (a, b): (&Block, &Block), epsilon: f64, place: usize) {
        let dx = f64x8::from_slice(simd, &a.x) - f64x8::from_slice(simd, &b.x);
        let dy = f64x8::from_slice(simd, &a.y) - f64x8::from_slice(simd, &b.y);
        let (r1, r2) = (f64x8::from_slice(simd, &a.radius), f64x8::from_slice(simd, &b.radius));
        let (d2, sum) = (dx * dx + dy * dy, r1 + r2 + epsilon);
        let near = !(d2.simd_gt(sum * sum * CLEAR_FACTOR + CLEAR_FLOOR).to_bitmask() as u8);
        if near == 0 {
            return;
        }
        // Each bound is squared with its sign, as d is above any that is negative.
        let (margin, inner) = (sum * MARGIN + MARGIN_FLOOR, (r1 - r2).abs());
        let [contained, apart, deep, shallow, close] = [
            inner - epsilon - margin,
            inner + epsilon + margin,
            r1 + r2 - epsilon - margin,
            r1 + r2 - epsilon + margin,
            sum - margin,
        ];
        let contained = d2.simd_lt(contained * contained.abs());
        let overlapping = d2.simd_gt(apart * apart) & d2.simd_lt(deep * deep.abs());
        let touching = d2.simd_gt(shallow * shallow.abs()) & d2.simd_lt(close * close.abs());
        self.near |= u64::from(near) << place;
        self.certain |= (contained | overlapping | touching).to_bitmask() << place;
        self.overlapping |= overlapping.to_bitmask() << place;
        self.contained |= contained.to_bitmask() << place;
        self.first_is_smaller |= r1.simd_lt(r2).to_bitmask() << place;
    }

    /// The answer for a pair that is certain. A table takes no branch, which could not be predicted.
    #[inline(always)]
    fn of(self, lane: usize) -> Classification {
        const ANSWERS: [Classification; 4] = [
            Classification { relation: Relation::Touching, inner: None },
            Classification { relation: Relation::Overlapping, inner: None },
            Classification { relation: Relation::Contained, inner: Some(Inner::Second) },
            Classification { relation: Relation::Contained, inner: Some(Inner::First) },
        ];
        let odd = self.overlapping | (self.contained & self.first_is_smaller);
        ANSWERS[((self.contained >> lane & 1) << 1 | (odd >> lane & 1)) as usize]
    }
}

/// Calls `settle` for each group with a pair that its outer circles do not prove separate.
#[inline(always)]
fn for_each_near<'a, 'b, S: Simd>(
    simd: S,
    mut blocks: impl Iterator<Item = (&'a Block, &'b Block)>,
    (groups, epsilon): (usize, f64),
    mut settle: impl FnMut(usize, Verdicts),
) {
    for group in 0..groups {
        let mut verdicts = Verdicts::default();
        for (place, pair) in (0..GROUP).step_by(LANES).zip(&mut blocks) {
            verdicts.judge(simd, pair, epsilon, place);
        }
        if verdicts.near != 0 {
            settle(group, verdicts);
        }
    }
}

impl FromIterator<Figure> for Batch {
    fn from_iter<I: IntoIterator<Item = Figure>>(figures: I) -> Self {
        let mut batch = Self::default();
        figures.into_iter().for_each(|figure| batch.push(figure));
        batch
    }
}
