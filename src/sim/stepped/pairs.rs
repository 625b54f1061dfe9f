//! The pairs that may touch soon.

use std::ops::Range;

use glam::DVec2;

use super::bodies::{Bodies, Delta, corner_speed};
use super::contact::Contact;
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::model::{BOUNDARIES, SolverBody, State, WarningKind};
use crate::sim::tolerances::{AABB_MARGIN, GRAZE, LOOK_AROUND, PROJECTED_BODIES, most_pairs};

/// The second index of a pair with boundary 0. The other boundaries follow.
const FIRST_BOUNDARY: u32 = u32::MAX - BOUNDARIES as u32;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    key: (u32, u32),
    /// Its contacts in the last slice.
    pub contacts: Range<u32>,
    /// How far its outlines have moved against each other since those were worked out.
    pub drift: f64,
}

impl Pair {
    /// Its share of the last slice's contacts.
    #[inline]
    pub fn contacts_in<'a>(&self, contacts: &'a [Contact]) -> &'a [Contact] {
        &contacts[self.contacts.start as usize..self.contacts.end as usize]
    }

    /// Adds to its drift how its bodies have moved.
    #[inline(always)]
    pub fn age(&mut self, moves: &[Delta], bodies: &Bodies) {
        if let (a, Other::Body(b)) = self.parties() {
            let swing = |index: usize| {
                moves[index].angular.abs() * (2.0 * bodies.figures[index].corner_radius())
            };
            self.drift +=
                (moves[b].linear - moves[a].linear).abs().max_element() + swing(a) + swing(b);
        }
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
    pub fn margin(&self, figure: &CompactFigure) -> f64 {
        let size = figure.inner_radius();
        self.speculative_distance.min(size * LOOK_AROUND) + size * GRAZE + self.fall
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
        self.speculative_distance = fastest * horizon;
        self.fall = state.settings.gravity.length() * horizon * horizon;
        // What a body meets beyond its own size, it meets as an impact, which needs no pair.
        let swept = |(figure, body): (&CompactFigure, &SolverBody), time: f64| {
            let size = figure.inner_radius();
            let turning = (corner_speed(figure, body) * time).min(size);
            let travel = (body.velocity * time).clamp(DVec2::splat(-size), DVec2::splat(size));
            figure.bounds(self.margin(figure) + turning).swept(travel)
        };
        let still_holds = |(fat_aabb, body): (&Aabb, _)| fat_aabb.holds(&swept(body, horizon));
        if self.fat_aabbs.len() == bodies.figures.len()
            && self.fat_aabbs.iter().zip(moving()).all(still_holds)
        {
            return;
        }
        let spare = |figure: &CompactFigure| DVec2::splat(figure.inner_radius() * AABB_MARGIN);
        self.fat_aabbs =
            moving().map(|body| swept(body, state.settings.dt).grown(spare(body.0))).collect();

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
            |pair: &&Pair| pair.contacts_in(contacts).iter().any(|contact| contact.impulse > 0.0);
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

/// The boxes that meet, or `None` if the bodies are heaped. A large crowd that found no room is
/// given up on sooner, and at once if it has more area than its walls.
fn find_pairs(boxes: &[Aabb], state: &State) -> Option<Vec<(u32, u32)>> {
    if boxes.len() <= PROJECTED_BODIES || !state.has_warned(WarningKind::NoRoom) {
        return HierarchicalGrid::new(boxes).pairs_up_to(most_pairs(boxes.len()));
    }
    if state.is_overfull() { None } else { HierarchicalGrid::new(boxes).sparse_pairs() }
}
