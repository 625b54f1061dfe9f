//! Eight constraints that share no moving body, laid out to be solved at once. A constraint is one
//! contact, or the two of a [`Block`].

use glam::DVec2;

use super::contact::{Block, Contact};
use super::lanes::{LANES, Lanes};
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;

/// What each contact of a constraint has of its own. The fields are those of [`Contact`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Point {
    pub r_cross_n: [Lanes; 2],
    pub mass: Lanes,
    pub impulse: Lanes,
    /// The speed at which it may close in this sub-step.
    pub closing: Lanes,
    pub gap: Lanes,
    pub mean_impulse: Lanes,
}

/// An empty lane has no mass. It still names two bodies, which it hands back as they were, so neither
/// may be a moving body of another lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Bundle {
    /// The two bodies of each lane, counted from `first_body`.
    pub places: [[u32; LANES]; 2],
    pub normal: [Lanes; 2],
    pub inverse_inertias: [Lanes; 2],
    pub r_cross_t: [Lanes; 2],
    pub tangent_mass: Lanes,
    pub friction: Lanes,
    pub tangent_impulse: Lanes,
    pub first: Point,
    pub allowance: Lanes,
    pub curving: Lanes,
    pub mean_tangent_impulse: Lanes,
    /// The body with which the lists begin when this bundle is swept.
    first_body: u32,
}

/// The second contacts of a bundle. They are kept apart, so that a pile of discs never fetches them.
/// A lane that has none has no mass, no coupling and a gain of 1, which leaves its first alone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Seconds {
    pub coupling: Lanes,
    pub gain: Lanes,
    pub point: Point,
}

impl Default for Seconds {
    fn default() -> Self {
        let mut gain = Lanes::default();
        gain.fill(1.0);
        Self { coupling: Lanes::default(), gain, point: Point::default() }
    }
}

/// A bit for each lane of a bundle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    pub used: u8,
    pub has_second: u8,
    /// Whether either contact has an impulse.
    pub loaded: u8,
    /// For each of the two contacts, whether it is left to bounce in this sub-step.
    pub impacts: [u8; 2],
    /// Whether the bundle was given constraints that bore a load. Most others can be passed over whole.
    pub is_for_loads: bool,
}

impl Masks {
    #[inline]
    pub fn note(&mut self, lane: usize, contacts: &[Contact]) {
        let loaded = contacts.iter().any(|contact| contact.impulse > 0.0);
        for (mask, is_set) in [
            (&mut self.used, !contacts.is_empty()),
            (&mut self.has_second, contacts.len() > 1),
            (&mut self.loaded, loaded),
        ] {
            *mask = *mask & !(1 << lane) | u8::from(is_set) << lane;
        }
    }
}

impl Point {
    #[inline(always)]
    fn set(&mut self, lane: usize, contact: &Contact) {
        [self.r_cross_n[0][lane], self.r_cross_n[1][lane]] = contact.jacobian.r_cross_n;
        (self.mass[lane], self.gap[lane]) = (contact.mass, contact.gap);
        (self.impulse[lane], self.mean_impulse[lane]) = (contact.impulse, contact.mean_impulses[0]);
    }
}

impl Bundle {
    pub fn empty(first_body: u32, idle_body: u32) -> Self {
        Self { places: [[idle_body - first_body; LANES]; 2], first_body, ..Self::default() }
    }

    #[inline(always)]
    pub fn bodies(&self, lane: usize) -> [u32; 2] {
        [self.first_body + self.places[0][lane], self.first_body + self.places[1][lane]]
    }

    #[inline(always)]
    pub fn indices(&self, lane: usize) -> (usize, usize) {
        let [a, b] = self.bodies(lane);
        (a as usize, b as usize)
    }

    /// The contact at a lane's first point, or at its second but with no friction.
    #[inline(always)]
    pub fn contact(&self, point: &Point, lane: usize) -> Contact {
        let of_lane = |pair: &[Lanes; 2]| [pair[0][lane], pair[1][lane]];
        let is_first = std::ptr::eq(point, &self.first);
        let if_first = |lanes: &Lanes| if is_first { lanes[lane] } else { 0.0 };
        Contact {
            jacobian: Jacobian {
                bodies: self.bodies(lane),
                normal: DVec2::from(of_lane(&self.normal)),
                r_cross_n: of_lane(&point.r_cross_n),
            },
            r_cross_t: of_lane(&self.r_cross_t),
            gap: point.gap[lane],
            curving: self.curving[lane],
            mass: point.mass[lane],
            tangent_mass: self.tangent_mass[lane],
            impulse: point.impulse[lane],
            tangent_impulse: if_first(&self.tangent_impulse),
            mean_impulses: [point.mean_impulse[lane], if_first(&self.mean_tangent_impulse)],
            friction: self.friction[lane],
            block: None,
            allowance: self.allowance[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, first: &Contact, dynamics: &[SolverBody]) {
        let (a, b) = first.jacobian.ends(dynamics);
        self.places[0][lane] = first.jacobian.bodies[0] - self.first_body;
        self.places[1][lane] = first.jacobian.bodies[1] - self.first_body;
        for (lanes, values) in [
            (&mut self.normal, first.jacobian.normal.to_array()),
            (&mut self.inverse_inertias, [a.inverse_inertia, b.inverse_inertia]),
            (&mut self.r_cross_t, first.r_cross_t),
        ] {
            [lanes[0][lane], lanes[1][lane]] = values;
        }
        (self.tangent_mass[lane], self.friction[lane]) = (first.tangent_mass, first.friction);
        (self.allowance[lane], self.curving[lane]) = (first.allowance, first.curving);
        self.tangent_impulse[lane] = first.tangent_impulse;
        self.mean_tangent_impulse[lane] = first.mean_impulses[1];
        self.first.set(lane, first);
    }

    /// Forgets the impulses of a lane's first contact.
    #[inline(always)]
    pub fn unload(&mut self, lane: usize) {
        (self.first.impulse[lane], self.first.mean_impulse[lane]) = (0.0, 0.0);
        (self.tangent_impulse[lane], self.mean_tangent_impulse[lane]) = (0.0, 0.0);
    }
}

impl Seconds {
    #[inline(always)]
    pub fn block(&self, lane: usize) -> Block {
        Block { coupling: self.coupling[lane], gain: self.gain[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, second: Option<(Block, &Contact)>) {
        let none = (Block { coupling: 0.0, gain: 1.0 }, &Contact::default());
        let (block, contact) = second.unwrap_or(none);
        (self.coupling[lane], self.gain[lane]) = (block.coupling, block.gain);
        self.point.set(lane, contact);
    }
}
