//! Every body's strongest relation.
//!
//! Where each body is near only a few others, the broad phase lists the pairs and the batch kernel
//! classifies them all. In a heap, or under a large ε, there are too many pairs to list. Each body
//! then [searches](search) for just those that could strengthen its relation. The answers are the same.

mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use glam::DVec2;

use super::broad::HierarchicalGrid;
use super::model::{Settings, boundary_scale};
use super::prefetch::fetch_at;
use super::tolerances::slop;
use crate::geometry::{Aabb, Batch, CompactFigure, Epsilon, Relation, relate_to_boundary};
use search::Tree;

/// Pairs gathered before the kernel runs: few enough to stay in the cache.
const BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct Survey {
    /// Each body's strongest relation, the walls and the arena included.
    pub relations: Vec<Relation>,
    /// The pairs that were classified.
    pub tested: u64,
    /// The boxes of the figures, each grown by half of ε, and their grid.
    pub boxes: Vec<Aabb>,
    pub grid: HierarchicalGrid,
    /// The pairs that touch, unless there were too many pairs to list.
    touching: Option<Vec<(u32, u32)>>,
}

impl Survey {
    pub fn take(&mut self, figures: &[CompactFigure], settings: &Settings) {
        self.take_unless(&|| false, figures, settings);
    }

    /// Leaves off, with the relations unfinished, once `is_abandoned` says that nobody will read them.
    pub fn take_unless(
        &mut self,
        is_abandoned: &dyn Fn() -> bool,
        figures: &[CompactFigure],
        settings: &Settings,
    ) {
        let epsilon = settings.epsilon;
        self.boxes.clear();
        self.boxes.extend(figures.iter().map(|figure| figure.bounds(epsilon.get() / 2.0)));
        self.grid.refill(&self.boxes);
        (self.relations, self.tested) = (vec![Relation::Separate; figures.len()], 0);
        let pairs = self.grid.sparse_pairs();
        self.touching = pairs.as_ref().map(|_| Vec::new());
        match pairs {
            Some(pairs) => {
                let mut batches = Default::default();
                for pairs in pairs.chunks(BATCH).take_while(|_| !is_abandoned()) {
                    self.relate_pairs(pairs, figures, epsilon, &mut batches);
                }
            }
            None => {
                let tree = Tree::new(figures, epsilon);
                self.tested = tree.strengthen(&mut self.relations, is_abandoned).pairs;
            }
        }
        self.relate_to_boundaries(figures, settings);
    }

    fn relate_pairs(
        &mut self,
        pairs: &[(u32, u32)],
        figures: &[CompactFigure],
        epsilon: Epsilon,
        [firsts, seconds]: &mut [Batch; 2],
    ) {
        firsts.clear();
        seconds.clear();
        for &(a, b) in pairs {
            fetch_at(figures, a as usize);
            fetch_at(figures, b as usize);
        }
        for &(a, b) in pairs {
            firsts.push_compact(&figures[a as usize]);
            seconds.push_compact(&figures[b as usize]);
        }
        firsts.pairwise(seconds, epsilon, |k, found| {
            if let (Relation::Touching, Some(touching)) = (found.relation, &mut self.touching) {
                touching.push(pairs[k]);
            }
            for index in <[u32; 2]>::from(pairs[k]) {
                let strongest = &mut self.relations[index as usize];
                *strongest = found.relation.max(*strongest);
            }
        });
        self.tested += pairs.len() as u64;
    }

    fn relate_to_boundaries(&mut self, figures: &[CompactFigure], settings: &Settings) {
        let epsilon = settings.epsilon;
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

    /// The fixed bodies that touch only each other and the walls, as the pieces of a track do, in
    /// rising order. In a heap none is found.
    pub fn scenery(&self, is_fixed: impl Fn(usize) -> bool) -> Vec<usize> {
        let Some(touching) = &self.touching else { return Vec::new() };
        let all = 0..self.relations.len();
        let mut scenery: BTreeSet<usize> =
            all.filter(|&k| self.relations[k] == Relation::Touching && is_fixed(k)).collect();
        if !scenery.is_empty() {
            for [a, b] in touching.iter().map(|&(a, b)| [a as usize, b as usize]) {
                if is_fixed(a) != is_fixed(b) {
                    scenery.remove(if is_fixed(a) { &a } else { &b });
                }
            }
        }
        scenery.into_iter().collect()
    }

    /// How many bodies show each relation.
    pub fn counts(&self) -> [usize; 4] {
        Relation::ALL
            .map(|relation| self.relations.iter().filter(|&&found| found == relation).count())
    }
}
