//! The contacts, kept in bundles from one slice to the next.
//!
//! A constraint keeps its lane for as long as it can, so that a pile at rest is never laid out again.
//! A new one goes at the end, and one that is over leaves a hole. When too many are out of place, the
//! graph is coloured afresh.
//!
//! In a large scene, those that keep within one half of the bodies have a section of their own, so
//! that two cores can take one each:
//!
//! ```text
//! │ across the halves, loaded │ first half │ second half │ across, open; and the new │
//! ```

use arrayvec::ArrayVec;
use glam::DVec2;

use super::bundle::{Bundle, Masks, Point, Seconds};
use super::colouring::{Colouring, Edge};
use super::contact::Contact;
use super::lanes::{LANES, lanes_of};
use crate::sim::model::{Scratch, SolverBody};
use crate::sim::tolerances::SAME_CONTACT;

/// The graph is coloured afresh when one constraint in so many is out of place.
const OUT_OF_PLACE: usize = 8;
/// With fewer constraints than this, that costs so little that it is done in every slice.
const FEW: usize = 256;
/// The bundles at the end in which a new constraint looks for a lane.
const LAST_BUNDLES: usize = 4;

/// A bundle's number times [`LANES`], plus a lane.
pub(super) type Slot = u32;

#[inline(always)]
fn split(slot: Slot) -> (usize, usize) {
    (slot as usize / LANES, slot as usize % LANES)
}

/// The constraints that are coloured together, in the order of their bundles.
#[derive(Clone, Copy)]
enum Group {
    AcrossLoaded,
    FirstLoaded,
    FirstOpen,
    SecondLoaded,
    SecondOpen,
    AcrossOpen,
}

impl Group {
    /// A scene that is not cut in two has them all in the first and the last.
    fn of(bodies: [u32; 2], is_loaded: bool, middle: u32) -> Self {
        let (loaded, open) = match bodies.map(|body| body >= middle) {
            [false, false] => (Self::FirstLoaded, Self::FirstOpen),
            [true, true] if middle > 0 => (Self::SecondLoaded, Self::SecondOpen),
            _ => (Self::AcrossLoaded, Self::AcrossOpen),
        };
        if is_loaded { loaded } else { open }
    }
}

/// Where a constraint of the coming slice is to be had.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Kept(Slot),
    /// It begins at this index of the fresh contacts, and may take the place of an old one.
    Fresh(u32, Option<Slot>),
}

/// A new normal and gap for the one contact in a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub slot: Slot,
    pub normal: DVec2,
    pub gap: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    pub bundles: Vec<Bundle>,
    /// One for each bundle, as far as the last that needs it.
    pub seconds: Vec<Seconds>,
    pub masks: Vec<Masks>,
    /// In the order of their pairs.
    pub slots: Vec<Slot>,
    /// The bundles at which the first half's section begins, the second's, and the last.
    pub sections: [usize; 3],
    /// The constraints that have come or gone since the graph was coloured.
    changes: usize,
    spare: Scratch<(Vec<Bundle>, Vec<Seconds>)>,
}

impl Constraints {
    /// The number of contacts.
    pub fn count(&self) -> usize {
        let seconds = self.masks.iter().map(|masks| masks.has_second.count_ones() as usize);
        self.slots.len() + seconds.sum::<usize>()
    }

    /// A bundle's first points, and its second ones, each with the lanes that have one.
    #[inline(always)]
    pub fn points(&self, number: usize) -> [(&Point, u8); 2] {
        let (first, masks) = (&self.bundles[number].first, self.masks[number]);
        let second = self.seconds.get(number).map_or(first, |seconds| &seconds.point);
        [(first, masks.used), (second, masks.has_second)]
    }

    #[inline(always)]
    pub fn for_each_at(&self, slot: Slot, mut take: impl FnMut(Contact)) {
        let (number, lane) = split(slot);
        let bundle = &self.bundles[number];
        let has_second = self.masks[number].has_second & 1 << lane != 0;
        let seconds = has_second.then(|| &self.seconds[number]);
        let block = seconds.map(|seconds| seconds.block(lane));
        take(Contact { block, ..bundle.contact(&bundle.first, lane) });
        if let Some(seconds) = seconds {
            take(bundle.contact(&seconds.point, lane));
        }
    }

    #[inline(always)]
    pub fn at(&self, slot: Slot) -> ArrayVec<Contact, 2> {
        let mut contacts = ArrayVec::new();
        self.for_each_at(slot, |contact| contacts.push(contact));
        contacts
    }

    /// In the order of their pairs.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + '_ {
        self.slots.iter().flat_map(|&slot| self.at(slot))
    }

    #[inline]
    pub fn is_loaded(&self, slot: Slot) -> bool {
        let (number, lane) = split(slot);
        self.masks[number].loaded & 1 << lane != 0
    }

    /// The two bodies of each constraint that bears a load.
    pub fn loaded_ends(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let bundles = self.bundles.iter().zip(&self.masks);
        bundles.flat_map(|(bundle, masks)| lanes_of(masks.loaded).map(|lane| bundle.indices(lane)))
    }

    /// Puts one or two contacts in a slot, or empties it.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, contacts: &[Contact], dynamics: &[SolverBody]) {
        let ((number, lane), mut empty) = (split(slot), Contact::default());
        empty.jacobian.bodies = self.bundles[number].bodies(lane);
        let first = contacts.first().unwrap_or(&empty);
        self.bundles[number].set(lane, first, dynamics);
        if contacts.len() > 1 || self.masks[number].has_second & 1 << lane != 0 {
            if self.seconds.len() <= number {
                self.seconds.resize_with(number + 1, Seconds::default);
            }
            self.seconds[number].set(lane, first.block.zip(contacts.get(1)));
        }
        self.masks[number].note(lane, contacts);
    }

    /// A contact keeps its impulses if it bears a load, and faces much as it did.
    pub fn turn(&mut self, aims: &[Aim]) {
        for &Aim { slot, normal, gap } in aims {
            let (number, lane) = split(slot);
            let (bundle, masks) = (&mut self.bundles[number], &mut self.masks[number]);
            let old = DVec2::new(bundle.normal[0][lane], bundle.normal[1][lane]);
            (bundle.normal[0][lane], bundle.normal[1][lane]) = (normal.x, normal.y);
            bundle.first.gap[lane] = gap;
            if masks.loaded & 1 << lane == 0 || old.dot(normal) <= SAME_CONTACT {
                bundle.unload(lane);
                masks.loaded &= !(1 << lane);
            }
        }
    }

    /// Takes in the constraints of a slice, in the order of their pairs. After an edit, the old slots
    /// are of no use. The second half of the bodies begins at `middle`.
    pub fn renew(
        &mut self,
        sources: &[Source],
        fresh: &[Contact],
        dynamics: &[SolverBody],
        middle: usize,
        is_edited: bool,
    ) {
        let added = sources.iter().filter(|it| matches!(it, Source::Fresh(_, None))).count();
        self.changes += added + (self.slots.len() + added - sources.len());
        let strays = self.masks.iter().map(|masks| match masks.is_for_loads {
            true => (masks.used & !masks.loaded).count_ones(),
            false => masks.loaded.count_ones(),
        });
        let out_of_place = self.changes + strays.sum::<u32>() as usize;
        if is_edited || sources.len() < FEW || out_of_place * OUT_OF_PLACE > sources.len() {
            self.colour(sources, fresh, dynamics, middle as u32);
        } else {
            self.patch(sources, fresh, dynamics);
        }
    }

    fn colour(
        &mut self,
        sources: &[Source],
        fresh: &[Contact],
        dynamics: &[SolverBody],
        middle: u32,
    ) {
        let (mut bundles, mut seconds) = std::mem::take(&mut self.spare.0);
        bundles.clear();
        seconds.clear();
        let old = std::mem::replace(self, Self { bundles, seconds, ..Self::default() });

        let mut groups: [Vec<Edge>; Group::AcrossOpen as usize + 1] = Default::default();
        for (number, &source) in (0..).zip(sources) {
            let (bodies, is_loaded) = match source {
                Source::Kept(slot) => {
                    let (bundle, lane) = split(slot);
                    (old.bundles[bundle].bodies(lane), old.is_loaded(slot))
                }
                Source::Fresh(first, _) => {
                    let contacts = constraint_at(fresh, first);
                    (contacts[0].jacobian.bodies, contacts.iter().any(|it| it.impulse > 0.0))
                }
            };
            groups[Group::of(bodies, is_loaded, middle) as usize].push((number, bodies));
        }
        let mut colouring = Colouring::new(dynamics);
        let ends = groups.map(|edges| {
            colouring.add(&edges);
            colouring.bundles.len()
        });
        let end_of = |group: Group| ends[group as usize];
        self.sections = [Group::AcrossLoaded, Group::FirstOpen, Group::SecondOpen].map(end_of);
        let first_half = self.sections[0]..self.sections[1];
        let second_half = self.sections[1]..self.sections[2];
        let second_loaded = self.sections[1]..end_of(Group::SecondLoaded);

        self.slots.resize(sources.len(), 0);
        for (place, edges) in colouring.bundles.into_iter().enumerate() {
            // The walls' body is in the second half.
            let is_idle = |body: &u32| edges.iter().all(|edge| !edge.1.contains(body));
            let idle = if first_half.contains(&place) { (0..middle).find(is_idle) } else { None };
            let first_body = if second_half.contains(&place) { middle } else { 0 };
            let first_slot =
                self.push_bundle(first_body, idle.unwrap_or(dynamics.len() as u32 - 1));
            self.masks[place].is_for_loads =
                place < end_of(Group::FirstLoaded) || second_loaded.contains(&place);
            for (slot, (number, _)) in (first_slot..).zip(edges) {
                self.slots[number as usize] = slot;
                match sources[number as usize] {
                    Source::Kept(was) => self.set(slot, &old.at(was), dynamics),
                    Source::Fresh(first, _) => {
                        self.set(slot, constraint_at(fresh, first), dynamics)
                    }
                }
            }
        }
        self.spare.0 = (old.bundles, old.seconds);
    }

    fn patch(&mut self, sources: &[Source], fresh: &[Contact], dynamics: &[SolverBody]) {
        let mut over: Vec<u8> = self.masks.iter().map(|masks| masks.used).collect();
        self.slots.clear();
        for &source in sources {
            let slot = match source {
                Source::Kept(slot) => slot,
                Source::Fresh(first, slot) => {
                    let contacts = constraint_at(fresh, first);
                    let slot = slot.unwrap_or_else(|| self.free_slot(&contacts[0], dynamics));
                    self.set(slot, contacts, dynamics);
                    slot
                }
            };
            let (number, lane) = split(slot);
            over.get_mut(number).into_iter().for_each(|mask| *mask &= !(1 << lane));
            self.slots.push(slot);
        }
        for (number, mask) in over.into_iter().enumerate() {
            lanes_of(mask)
                .for_each(|lane| self.set((number * LANES + lane) as Slot, &[], dynamics));
        }
    }

    fn free_slot(&mut self, contact: &Contact, dynamics: &[SolverBody]) -> Slot {
        // The last section has all the bodies, so their places are their numbers.
        let has_room = |&number: &usize| {
            let is_there = |body: u32| {
                dynamics[body as usize].moves()
                    && self.bundles[number].places.as_flattened().contains(&body)
            };
            self.masks[number].used != u8::MAX && !contact.jacobian.bodies.into_iter().any(is_there)
        };
        let count = self.bundles.len();
        match (count.saturating_sub(LAST_BUNDLES).max(self.sections[2])..count).find(has_room) {
            Some(number) => (number * LANES) as Slot + self.masks[number].used.trailing_ones(),
            None => self.push_bundle(0, dynamics.len() as u32 - 1),
        }
    }

    /// Returns the first slot of a new bundle.
    fn push_bundle(&mut self, first_body: u32, idle_body: u32) -> Slot {
        self.bundles.push(Bundle::empty(first_body, idle_body));
        self.masks.push(Masks::default());
        ((self.bundles.len() - 1) * LANES) as Slot
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.bundles[..])
            + size_of_val(&self.seconds[..])
            + size_of_val(&self.masks[..])
            + size_of_val(&self.slots[..])
    }
}

/// The one or two contacts that begin at an index.
#[inline(always)]
pub(super) fn constraint_at(contacts: &[Contact], first: u32) -> &[Contact] {
    let count = 1 + usize::from(contacts[first as usize].block.is_some());
    &contacts[first as usize..][..count]
}
