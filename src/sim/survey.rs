//! Every body's relation, from one pass of the broad phase and the batch kernel.

use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::thread;

use glam::DVec2;

use super::broad::HierarchicalGrid;
use super::model::{Settings, boundary_scale};
use super::tolerances::slop;
use crate::geometry::{Aabb, Batch, CompactFigure, Epsilon, Relation, relate_to_boundary};

/// Pairs gathered before the kernel runs: few enough to stay in the cache.
const BATCH: usize = 256;
/// Bodies for each thread. With fewer, starting the thread costs more than it saves.
const PER_THREAD: usize = 20_000;

#[derive(Default)]
pub(crate) struct Survey {
    /// Each body's strongest relation, the walls and the arena included.
    pub relations: Vec<Relation>,
    /// The pairs whose boxes met, and so were classified.
    pub tested: u64,
    /// The boxes of the figures, each grown by half of ε.
    pub boxes: Vec<Aabb>,
}

impl Survey {
    pub fn take(&mut self, figures: &[CompactFigure], settings: &Settings) {
        let threads = match figures.len() / PER_THREAD {
            0 | 1 => 1,
            wanted => thread::available_parallelism().map_or(1, NonZero::get).min(wanted),
        };
        self.take_on(threads, figures, settings);
    }

    /// The result is the same for any number of threads, as a maximum has no order.
    pub fn take_on(&mut self, threads: usize, figures: &[CompactFigure], settings: &Settings) {
        let epsilon = settings.epsilon;
        self.boxes.clear();
        self.boxes.extend(figures.iter().map(|figure| figure.bounds(epsilon.get() / 2.0)));
        let grid = &HierarchicalGrid::new(&self.boxes);
        let share = |k: usize| k * figures.len() / threads..(k + 1) * figures.len() / threads;
        (self.relations, self.tested) = thread::scope(|scope| {
            let others: Vec<_> = (1..threads)
                .map(|k| scope.spawn(move || relate_share(grid, share(k), figures, epsilon)))
                .collect();
            let (mut relations, mut tested) = relate_share(grid, share(0), figures, epsilon);
            for other in others {
                let (theirs, count) =
                    other.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause));
                relations
                    .iter_mut()
                    .zip(theirs)
                    .for_each(|(mine, theirs)| *mine = theirs.max(*mine));
                tested += count;
            }
            (relations, tested)
        });
        let scale =
            settings.boundaries().map(|boundary| boundary_scale(&boundary)).fold(0.0, f64::max);
        let margin = DVec2::splat(epsilon.get() + slop(scale, 0.0));
        for (index, bounds) in self.boxes.iter().enumerate() {
            let near = bounds.grown(margin);
            if !settings.encloses(&near) {
                let (figure, strongest) = (figures[index].expand(), &mut self.relations[index]);
                for (_, boundary) in settings.boundaries_meeting(&near) {
                    *strongest = relate_to_boundary(&figure, &boundary, epsilon).max(*strongest);
                }
            }
        }
    }

    /// How many bodies show each relation.
    pub fn counts(&self) -> [usize; 4] {
        Relation::ALL
            .map(|relation| self.relations.iter().filter(|&&found| found == relation).count())
    }
}

fn relate_share(
    grid: &HierarchicalGrid,
    share: Range<usize>,
    figures: &[CompactFigure],
    epsilon: Epsilon,
) -> (Vec<Relation>, u64) {
    let mut relations = vec![Relation::Separate; figures.len()];
    let (mut pairs, mut tested) = (Vec::with_capacity(BATCH), 0);
    let (mut firsts, mut seconds) = (Batch::default(), Batch::default());
    let mut flush = |pairs: &mut Vec<[usize; 2]>| {
        firsts.clear();
        seconds.clear();
        // Nothing can strengthen a pair of bodies that are both contained already.
        pairs.retain(|pair| pair.iter().any(|&index| relations[index] != Relation::Contained));
        for &[a, b] in &*pairs {
            firsts.push_compact(&figures[a]);
            seconds.push_compact(&figures[b]);
        }
        firsts.pairwise(&seconds, epsilon, |k, found| {
            pairs[k]
                .iter()
                .for_each(|&index| relations[index] = found.relation.max(relations[index]));
        });
        tested += pairs.len() as u64;
        pairs.clear();
    };
    let _ = grid.visit(share, |a, b| {
        pairs.push([a as usize, b as usize]);
        if pairs.len() == BATCH {
            flush(&mut pairs);
        }
        ControlFlow::Continue(())
    });
    flush(&mut pairs);
    (relations, tested)
}
