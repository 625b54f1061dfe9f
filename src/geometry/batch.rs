//! Many pairs at once, in vector registers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::query::{CLEAR_FACTOR, CLEAR_FLOOR, relate_near};
use super::{Classification, CompactFigure, Epsilon, Figure, Relation};

const LANES: usize = 8;

/// The positions and outer radii of eight figures, one array a field.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Block {
    x: [f64; LANES],
    y: [f64; LANES],
    radius: [f64; LANES],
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
    blocks: Vec<Block>,
    figures: Vec<CompactFigure>,
}

impl Batch {
    /// Adds a figure at the next index.
    #[inline]
    pub fn push(&mut self, figure: Figure) {
        self.store(figure.into());
    }

    #[inline]
    pub(crate) fn push_compact(&mut self, figure: &CompactFigure) {
        self.store(figure.clone());
    }

    #[inline]
    fn store(&mut self, figure: CompactFigure) {
        let (block, lane) = (self.figures.len() / LANES, self.figures.len() % LANES);
        if lane == 0 {
            self.blocks.push(Block::default());
        }
        let block = &mut self.blocks[block];
        (block.x[lane], block.y[lane]) = figure.position.into();
        block.radius[lane] = figure.outer_radius();
        self.figures.push(figure);
    }

    /// Removes every figure, and keeps the memory.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.figures.clear();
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
        self.sift(std::iter::repeat(&repeated), |_| Some(*figure), epsilon, found);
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
        let first_at = |index| self.figures.get(index).map(CompactFigure::expand);
        seconds.sift(self.blocks.iter(), first_at, epsilon, found);
    }

    fn sift<'a>(
        &self,
        firsts: impl Iterator<Item = &'a Block>,
        first_at: impl Fn(usize) -> Option<Figure>,
        epsilon: Epsilon,
        mut found: impl FnMut(usize, Classification),
    ) {
        let settle = |index| {
            if let (Some(first), Some(second)) = (first_at(index), self.figures.get(index)) {
                let answer = relate_near(&first, &second.expand(), epsilon);
                if answer.relation != Relation::Separate {
                    found(index, answer);
                }
            }
        };
        let blocks = firsts.zip(&self.blocks);
        dispatch!(Level::new(), simd => for_each_near(simd, blocks, epsilon.get(), settle));
    }
}

/// Calls `settle` with the index of each pair that its outer circles do not prove separate.
#[inline(always)]
fn for_each_near<'a, 'b, S: Simd>(
    simd: S,
    blocks: impl Iterator<Item = (&'a Block, &'b Block)>,
    epsilon: f64,
    mut settle: impl FnMut(usize),
) {
    for (block, (a, b)) in blocks.enumerate() {
        let dx = f64x8::from_slice(simd, &a.x) - f64x8::from_slice(simd, &b.x);
        let dy = f64x8::from_slice(simd, &a.y) - f64x8::from_slice(simd, &b.y);
        let sum = f64x8::from_slice(simd, &a.radius) + f64x8::from_slice(simd, &b.radius) + epsilon;
        let clear = (dx * dx + dy * dy).simd_gt(sum * sum * CLEAR_FACTOR + CLEAR_FLOOR);
        let mut near = !(clear.to_bitmask() as u8);
        while near != 0 {
            settle(block * LANES + near.trailing_zeros() as usize);
            near &= near - 1;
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
