//! The pairs that may touch soon.

use std::ops::Range;

use glam::DVec2;

use super::bodies::{Bodies, Size};
use super::constraints::{Constraints, Slot};
use crate::geometry::extrema::{greater, lesser};
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::model::{BOUNDARIES, SolverBody, State, WarningKind};
use crate::sim::tolerances::{
    AABB_MARGIN, AABB_STEPS, GRAZE, LOOK_AROUND, PROJECTED_BODIES, most_pairs,
};

/// The second index of a pair with boundary 0. The other boundaries follow.
const FIRST_BOUNDARY: u32 = u32::MAX - BOUNDARIES as u32;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    key: (u32, u32),
    /// The numbers of its constraints in the last slice.
    pub constraints: Range<u32>,
    /// How far its outlines have moved against each other since those were worked out.
    pub drift: f64,
}

impl Pair {
    #[inline]
    pub fn slots_in<'a>(&self, constraints: &'a Constraints) -> &'a [Slot] {
        &constraints.slots[self.constraints.start as usize..self.constraints.end as usize]
    }

    #[inline]
    pub fn parties(&self) -> (usize, Other) {
        let (a, b) = self.key;
        (
            a as usize,
            b.checked_sub(FIRST_BOUNDARY)
                .map_or(Other::Body(b as usize), |number| Other::Boundary(number as u8)),
        )
    }
}

/// The second party of a pair.
#[derive(Clone, Copy)]
pub(super) enum Other {
    Body(usize),
    /// The wall or the arena with this number.
    Boundary(u8),
}

impl Other {
    pub fn body(self) -> Option<usize> {
        match self {
            Self::Body(index) => Some(index),
            Self::Boundary(_) => None,
        }
    }
}

/// The list is good for as long as every body stays within its fat AABB: a bounding box with room
/// to spare.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    /// In order of their keys.
    pub list: Vec<Pair>,
    fat_aabbs: Vec<Aabb>,
    /// How far a body that is struck in this slice might go.
    speculative_distance: f64,
    /// How far gravity alone might take it.
    fall: f64,
    /// Whether there were too many pairs of bodies to list.
    pub is_heaped: bool,
}

impl Pairs {
    /// How near a body must be to another to need a contact, although they are not approaching.
    #[inline]
    pub fn margin(&self, size: f64) -> f64 {
        lesser(self.speculative_distance, size * LOOK_AROUND) + size * GRAZE + self.fall
    }

    pub fn search_again(&mut self) {
        self.fat_aabbs.clear();
    }

    /// Makes sure that the list has every pair that can meet within `horizon`.
    pub fn refresh(&mut self, bodies: &Bodies, horizon: f64, state: &mut State) {
        let moving = || bodies.figures.iter().zip(&bodies.sizes).zip(&bodies.dynamics);
        let fastest = moving()
            .map(|((_, size), body)| size.travel(body.velocity, body.spin))
            .fold(0.0, greater);
        self.speculative_distance = fastest * horizon;
        self.fall = state.settings.gravity.length() * horizon * horizon;
        // What a body meets beyond its own size, it meets as an impact, which needs no pair.
        let swept = |((figure, size), body): ((&CompactFigure, &Size), &SolverBody), time: f64| {
            let Size { inner_radius: size, corner_radius } = *size;
            let turning = lesser(body.spin.abs() * corner_radius * time, size);
            let travel =
                (body.velocity * time).to_array().map(|it| greater(lesser(it, size), -size));
            figure.bounds(self.margin(size) + turning).swept(travel.into())
        };
        let still_holds = |(fat_aabb, body): (&Aabb, _)| fat_aabb.holds(&swept(body, horizon));
        if self.fat_aabbs.len() == bodies.figures.len()
            && self.fat_aabbs.iter().zip(moving()).all(still_holds)
        {
            return;
        }
        let spare = |size: &Size| DVec2::splat(size.inner_radius * AABB_MARGIN);
        self.fat_aabbs = moving()
            .map(|body| swept(body, state.settings.dt * AABB_STEPS).grown(spare(body.0.1)))
            .collect();

        let solids = state.solids();
        let boxes: Vec<Aabb> = solids.iter().map(|&index| self.fat_aabbs[index as usize]).collect();
        let found = find_pairs(&boxes, state);
        self.is_heaped = found.is_none();
        if self.is_heaped {
            state.warn(state.time, WarningKind::Heaped);
        }
        let mut keys = found.unwrap_or_default();
        let moves = |index: u32| bodies.dynamics[index as usize].moves();
        keys.retain_mut(|key| {
            *key = (solids[key.0 as usize], solids[key.1 as usize]);
            moves(key.0) || moves(key.1)
        });
        for (index, bounds) in (0..).zip(&self.fat_aabbs) {
            if moves(index) && !state.settings.encloses(bounds) {
                let near = state.settings.boundaries_meeting(bounds);
                keys.extend(near.map(|(number, _)| (index, FIRST_BOUNDARY + u32::from(number))));
            }
        }
        let keys = sorted(&keys, bodies.figures.len());

        let mut old = std::mem::take(&mut self.list).into_iter().peekable();
        self.list.extend(keys.into_iter().map(|key| {
            while old.next_if(|pair| pair.key < key).is_some() {}
            old.next_if(|pair| pair.key == key).unwrap_or(Pair {
                key,
                constraints: 0..0,
                drift: 0.0,
            })
        }));
    }

    /// The pairs that bore a load in the last slice.
    pub fn loaded<'a>(
        &'a self,
        constraints: &'a Constraints,
    ) -> impl Iterator<Item = (usize, Other)> + 'a {
        let bears = |pair: &&Pair| {
            pair.slots_in(constraints).iter().any(|&slot| constraints.is_loaded(slot))
        };
        self.list.iter().filter(bears).map(Pair::parties)
    }

    pub fn remove(&mut self, index: u32) {
        self.list.retain(|pair| pair.key.0 != index && pair.key.1 != index);
        let renumbered =
            |other: u32| if (index..FIRST_BOUNDARY).contains(&other) { other - 1 } else { other };
        self.list
            .iter_mut()
            .for_each(|pair| pair.key = (renumbered(pair.key.0), renumbered(pair.key.1)));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.list[..]) + size_of_val(&self.fat_aabbs[..])
    }
}

/// A counting sort by the first body, each of which has only a few pairs.
fn sorted(keys: &[(u32, u32)], bodies: usize) -> Vec<(u32, u32)> {
    let mut starts = vec![0_u32; bodies + 1];
    keys.iter().for_each(|key| starts[key.0 as usize + 1] += 1);
    (1..=bodies).for_each(|body| starts[body] += starts[body - 1]);
    let mut sorted = vec![(0, 0); keys.len()];
    for &key in keys {
        let next = &mut starts[key.0 as usize];
        (sorted[*next as usize], *next) = (key, *next + 1);
    }
    sorted.chunk_by_mut(|a, b| a.0 == b.0).for_each(|run| run.sort_unstable_by_key(|key| key.1));
    sorted
}

/// The boxes that meet, or `None` if the bodies are heaped. A large crowd that found no room is
/// given up on sooner, and at once if it has more area than its walls.
fn find_pairs(boxes: &[Aabb], state: &State) -> Option<Vec<(u32, u32)>> {
    if boxes.len() <= PROJECTED_BODIES || !state.has_warned(WarningKind::NoRoom) {
        return HierarchicalGrid::new(boxes).pairs_up_to(most_pairs(boxes.len()));
    }
    if state.is_overfull() { None } else { HierarchicalGrid::new(boxes).sparse_pairs() }
}
