//! The pairs that may touch soon.

use std::ops::Range;

use glam::DVec2;

use super::Bodies;
use super::contacts::Contact;
use crate::geometry::{Aabb, Figure};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::tolerances::{AABB_MARGIN, GRAZE, MOST_PAIRS_PER_BODY, SLICE_TRAVEL};

/// The second index of a pair with the first wall. The other three follow.
const WALLS: u32 = u32::MAX - 3;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    key: (u32, u32),
    /// Its contacts in the last slice.
    pub contacts: Range<u32>,
    /// How far its outlines have moved against each other since those were worked out.
    pub drift: f64,
}

impl Pair {
    #[inline]
    pub fn parties(&self) -> (usize, Other) {
        let (a, b) = self.key;
        (
            a as usize,
            b.checked_sub(WALLS).map_or(Other::Body(b as usize), |side| Other::Wall(side as usize)),
        )
    }
}

/// The second party of a pair.
#[derive(Clone, Copy)]
pub(super) enum Other {
    Body(usize),
    /// An index into [`Aabb::sides`].
    Wall(usize),
}

/// The list is good for as long as every body stays within its fat AABB: a bounding box with room
/// to spare.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    /// In order of their keys.
    pub list: Vec<Pair>,
    fat_aabbs: Vec<Aabb>,
    /// How far a body that is struck in this slice might go.
    pub speculative_distance: f64,
}

/// The speed of a figure's corners due to its spin. A circle's outline does not move.
#[inline]
pub(super) fn corner_speed(figure: &Figure, body: &SolverBody) -> f64 {
    body.spin.abs() * (figure.size.x + figure.size.y) * 0.5
}

impl Pairs {
    /// How near a body must be to another to need a contact, although they are not approaching.
    #[inline]
    pub fn margin(&self, figure: &Figure) -> f64 {
        let size = figure.inner_radius();
        self.speculative_distance.min(size * SLICE_TRAVEL / 2.0) + size * GRAZE
    }

    pub fn search_again(&mut self) {
        self.fat_aabbs.clear();
    }

    /// Makes sure that the list has every pair that can meet within `horizon`.
    pub fn refresh(&mut self, bodies: &Bodies, horizon: f64, state: &mut State) {
        let moving = || bodies.figures.iter().zip(&bodies.dynamics);
        let fastest = moving()
            .map(|(figure, body)| body.velocity.abs().max_element() + corner_speed(figure, body))
            .fold(0.0, f64::max);
        self.speculative_distance = (fastest + state.settings.gravity.length() * horizon) * horizon;
        let needed = |(figure, body): (&Figure, &SolverBody)| {
            let turning = (corner_speed(figure, body) * horizon).min(figure.outer_radius());
            figure.bounds(self.margin(figure) + turning).swept(body.velocity * horizon)
        };
        if self.fat_aabbs.len() == bodies.figures.len()
            && self
                .fat_aabbs
                .iter()
                .zip(moving())
                .all(|(fat_aabb, body)| fat_aabb.holds(&needed(body)))
        {
            return;
        }
        self.fat_aabbs = moving()
            .map(|body| needed(body).grown(DVec2::splat(body.0.inner_radius() * AABB_MARGIN)))
            .collect();

        let solids = state.solids();
        let grid = HierarchicalGrid::new(
            &solids.iter().map(|&index| self.fat_aabbs[index as usize]).collect::<Vec<_>>(),
        );
        let mut keys =
            grid.pairs_up_to(1_000_000 + MOST_PAIRS_PER_BODY * solids.len()).unwrap_or_else(|| {
                state.warn(state.time, WarningKind::Heaped);
                Vec::new()
            });
        let moves = |index: u32| bodies.dynamics[index as usize].moves();
        keys.retain_mut(|key| {
            *key = (solids[key.0 as usize], solids[key.1 as usize]);
            moves(key.0) || moves(key.1)
        });
        if let Some(walls) = state.settings.walls {
            for (index, fat_aabb) in (0..)
                .zip(&self.fat_aabbs)
                .filter(|&(index, fat_aabb)| moves(index) && !walls.holds(fat_aabb))
            {
                let reached = walls
                    .sides()
                    .into_iter()
                    .zip(fat_aabb.sides())
                    .map(|(wall, side)| side.1 > wall.1);
                keys.extend(
                    (WALLS..=u32::MAX)
                        .zip(reached)
                        .filter(|&(_, reached)| reached)
                        .map(|(wall, _)| (index, wall)),
                );
            }
        }
        keys.sort_unstable_by_key(|&(a, b)| u64::from(a) << 32 | u64::from(b));

        let mut old = std::mem::take(&mut self.list).into_iter().peekable();
        self.list.extend(keys.into_iter().map(|key| {
            while old.next_if(|pair| pair.key < key).is_some() {}
            old.next_if(|pair| pair.key == key).unwrap_or(Pair { key, contacts: 0..0, drift: 0.0 })
        }));
    }

    /// The pairs that bore a load in the last slice.
    pub fn loaded<'a>(
        &'a self,
        contacts: &'a [Contact],
    ) -> impl Iterator<Item = (usize, Other)> + 'a {
        let bears =
            |pair: &&Pair| pair.contacts.clone().any(|k| contacts[k as usize].impulse > 0.0);
        self.list.iter().filter(bears).map(Pair::parties)
    }

    pub fn remove(&mut self, index: u32) {
        self.list.retain(|pair| pair.key.0 != index && pair.key.1 != index);
        let renumbered =
            |other: u32| if (index..WALLS).contains(&other) { other - 1 } else { other };
        self.list
            .iter_mut()
            .for_each(|pair| pair.key = (renumbered(pair.key.0), renumbered(pair.key.1)));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.list[..]) + size_of_val(&self.fat_aabbs[..])
    }
}
