//! The pairs that may touch soon.

use std::ops::Range;

use glam::DVec2;

use super::Bodies;
use super::contacts::Contact;
use crate::geometry::{Aabb, Figure};
use crate::sim::Cause;
use crate::sim::broad::Sweep;
use crate::sim::impulse::Mover;
use crate::sim::state::State;
use crate::sim::tolerances::{GRAZE, SLICE_TRAVEL};

/// The second index of a pair with the first wall. The other three follow.
const WALLS: u32 = u32::MAX - 3;
/// A share of the inner radius, by which a body's cage is larger than it needs to be.
const CAGE_SLACK: f64 = 0.15;
/// Pairs for each body, past which a heap that could not be parted is left to pass through itself.
const MOST_PAIRS: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    key: (u32, u32),
    /// Its contacts in the last slice.
    pub contacts: Range<u32>,
    /// How far its outlines have moved against each other since those were worked out.
    pub wear: f64,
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

/// The list is good for as long as every body stays within its cage.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    /// In order of their keys.
    pub list: Vec<Pair>,
    cages: Vec<Aabb>,
    /// How far a body that is struck in this slice might go.
    pub surprise: f64,
}

/// The speed of a figure's corners due to its spin. A circle's outline does not move.
#[inline]
pub(super) fn corner_speed(figure: &Figure, mover: &Mover) -> f64 {
    mover.spin.abs() * (figure.size.x + figure.size.y) * 0.5
}

impl Pairs {
    /// How near a body must be to another to need a contact, although they are not approaching.
    #[inline]
    pub fn margin(&self, figure: &Figure) -> f64 {
        let size = figure.inner_radius();
        self.surprise.min(size * SLICE_TRAVEL / 2.0) + size * GRAZE
    }

    pub fn search_again(&mut self) {
        self.cages.clear();
    }

    /// Makes sure that the list has every pair that can meet within `horizon`.
    pub fn refresh(&mut self, bodies: &Bodies, horizon: f64, state: &mut State) {
        let moving = || bodies.figures.iter().zip(&bodies.movers);
        let fastest = moving()
            .map(|(figure, mover)| mover.velocity.abs().max_element() + corner_speed(figure, mover))
            .fold(0.0, f64::max);
        self.surprise = (fastest + state.settings.gravity.length() * horizon) * horizon;
        let needed = |(figure, mover): (&Figure, &Mover)| {
            let turning = (corner_speed(figure, mover) * horizon).min(figure.outer_radius());
            figure.bounds(self.margin(figure) + turning).swept(mover.velocity * horizon)
        };
        if self.cages.len() == bodies.figures.len()
            && self.cages.iter().zip(moving()).all(|(cage, body)| cage.holds(&needed(body)))
        {
            return;
        }
        self.cages = moving()
            .map(|body| needed(body).grown(DVec2::splat(body.0.inner_radius() * CAGE_SLACK)))
            .collect();

        let solids = state.solids();
        let sweep =
            Sweep::new(&solids.iter().map(|&index| self.cages[index as usize]).collect::<Vec<_>>());
        let mut keys =
            sweep.pairs_up_to(1_000_000 + MOST_PAIRS * solids.len()).unwrap_or_else(|| {
                state.warn(state.time, Cause::Heaped);
                Vec::new()
            });
        let moves = |index: u32| bodies.movers[index as usize].moves();
        keys.retain_mut(|key| {
            *key = (solids[key.0 as usize], solids[key.1 as usize]);
            moves(key.0) || moves(key.1)
        });
        if let Some(walls) = state.settings.walls {
            for (index, cage) in
                (0..).zip(&self.cages).filter(|&(index, cage)| moves(index) && !walls.holds(cage))
            {
                let reached =
                    walls.sides().into_iter().zip(cage.sides()).map(|(wall, side)| side.1 > wall.1);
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
            old.next_if(|pair| pair.key == key).unwrap_or(Pair { key, contacts: 0..0, wear: 0.0 })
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
        size_of_val(&self.list[..]) + size_of_val(&self.cages[..])
    }
}
