//! A world with its past, so that any moment can be reached again, bit for bit.
//!
//! The past is a few keyframes and the list of edits. As a run is deterministic, the moments
//! between are had by playing forward from a keyframe. The moment `t` is the world after
//! everything that happened, and every edit that was made, at `t`.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;

use super::Edit;
use crate::sim::model::{Impact, Invalid, Observer, SoftForce, Solver};
use crate::sim::world::World;

pub(crate) const DEFAULT_BOUND: usize = 256 << 20;
/// Work between keyframes: a base, and so much for each body. A unit is about one event.
const KEYFRAME_WORK: u64 = 20_000;
const KEYFRAME_WORK_PER_BODY: u64 = 8;
/// Thinning never leaves more work than this, about ten seconds' worth, between two keyframes.
/// The oldest past is forgotten instead.
const LONGEST_REPLAY: u64 = 50_000_000;
const MOST_KEYFRAMES: usize = 2_000;
/// The shares of the bound, as divisors, for the marks of impacts and for the edits.
const MARK_SHARE: usize = 256;
const EDIT_SHARE: usize = 4;

#[derive(Clone)]
enum Change {
    Edit(Arc<Edit>),
    /// An undo or a reset put this world in place.
    Restore(Arc<World>),
}

#[derive(Clone)]
struct Entry {
    time: f64,
    change: Change,
    bytes: usize,
}

#[derive(Clone)]
struct Keyframe {
    world: Arc<World>,
    /// How many entries, counted from the very first, lie behind it.
    entries: usize,
    /// The work done since the start.
    work: u64,
}

/// Copies share their worlds and their edits, so one is cheap to make.
#[derive(Clone)]
pub(crate) struct Timeline {
    /// The present, which is a keyframe like any other.
    now: Keyframe,
    /// Whether the present lacks the solver's working state, which a replay then has to restore.
    is_hollow: bool,
    /// Never empty.
    keyframes: VecDeque<Keyframe>,
    entries: VecDeque<Entry>,
    forgotten_entries: usize,
    entry_bytes: usize,
    /// The moments of impacts, in order. The older ones are thinned when there are too many.
    marks: Vec<f64>,
    end: f64,
    bound: usize,
}

/// Passes a run on to the caller's observer, and stops it when a keyframe is due. Every run of a
/// timeline goes through it.
struct Recorder<'a> {
    observer: &'a mut dyn Observer,
    marks: &'a mut Vec<f64>,
    work: &'a mut u64,
    keyframe_due: u64,
    stopped: bool,
}

impl Observer for Recorder<'_> {
    fn impact(&mut self, impact: &Impact) {
        if self.marks.last().is_none_or(|&last| impact.moment > last) {
            self.marks.push(impact.moment);
        }
        self.observer.impact(impact);
    }

    fn should_stop(&mut self, work: u64) -> bool {
        *self.work += work;
        self.stopped |= self.observer.should_stop(work);
        self.stopped || *self.work >= self.keyframe_due
    }

    fn is_abandoned(&self) -> bool {
        self.observer.is_abandoned()
    }

    fn soft_force(&mut self, force: &SoftForce) {
        self.observer.soft_force(force);
    }

    fn depenetrated(&mut self, index: usize, shift: DVec2) {
        self.observer.depenetrated(index, shift);
    }
}

/// Keeps a replay from the caller's observer, which can end it only by abandoning it.
struct Unseen<'a>(&'a dyn Observer);

impl Observer for Unseen<'_> {
    fn impact(&mut self, _: &Impact) {}

    fn should_stop(&mut self, _: u64) -> bool {
        self.is_abandoned()
    }

    fn is_abandoned(&self) -> bool {
        self.0.is_abandoned()
    }
}

/// Drops every other one of the first `older` items.
fn thin_out<T>(items: &mut Vec<T>, older: usize) {
    let mut place = 0;
    items.retain(|_| {
        place += 1;
        place > older || place % 2 == 1
    });
}

impl Timeline {
    /// The history of `world` from now on, in at most about `bound` bytes. One keyframe is kept
    /// however large it is.
    pub fn new(world: World, bound: usize) -> Self {
        let now = Keyframe { world: Arc::new(world), entries: 0, work: 0 };
        Self {
            end: now.world.timestamp(),
            keyframes: [now.clone()].into(),
            now,
            is_hollow: false,
            entries: VecDeque::new(),
            forgotten_entries: 0,
            entry_bytes: 0,
            marks: Vec::new(),
            bound,
        }
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    /// A copy to show and to edit while this timeline is being played elsewhere. It has the same
    /// future, bit for bit.
    pub fn stand_in(&self) -> Self {
        self.stand_in_over(None)
    }

    /// The same in the memory of an `old` stand-in, as fresh memory is slow to come by.
    pub fn stand_in_over(&self, old: Option<Self>) -> Self {
        let mut copy = self.clone();
        // Whichever plays a shared world has to copy it first, which would take as long as a frame
        // of `exact`. The bodies alone are a small part of that, but lack the lasting contacts.
        if !self.world().is_stepping() && self.world().loads().next().is_none() {
            let old = old.and_then(|old| Arc::into_inner(old.now.world));
            (copy.now.world, copy.is_hollow) = (Arc::new(self.world().snapshot_over(old)), true);
        }
        copy
    }

    /// Makes a keyframe the present.
    fn stand_at(&mut self, keyframe: usize) {
        (self.now, self.is_hollow) = (self.keyframes[keyframe].clone(), false);
    }

    /// Makes the present a keyframe. If it is hollow, the solver starts afresh from it for good.
    fn keep_the_present(&mut self) {
        self.keyframes.push_back(self.now.clone());
        self.is_hollow = false;
    }

    /// The earliest moment that is remembered.
    pub fn start(&self) -> f64 {
        self.keyframes[0].world.timestamp()
    }

    /// The latest moment that has been reached.
    pub fn end(&self) -> f64 {
        self.end
    }

    pub fn marks(&self) -> &[f64] {
        &self.marks
    }

    /// The moments of the edits.
    pub fn edit_times(&self) -> impl Iterator<Item = f64> + '_ {
        self.entries.iter().map(|entry| entry.time)
    }

    /// Goes toward `target`, forward or back, and says whether it got there before `observer` had had
    /// enough. Going back ends with a replay, so the observer sees the impacts that lead up to it.
    pub fn go_to(&mut self, target: f64, observer: &mut dyn Observer) -> bool {
        let before = self.keyframes.partition_point(|keyframe| keyframe.world.timestamp() < target);
        let (keyframe, now) = (before.saturating_sub(1), self.now.world.timestamp());
        if target < now || self.keyframes[keyframe].world.timestamp() > now {
            self.stand_at(keyframe);
        }
        self.play_to(target, observer)
    }

    /// Plays forward, through any edits on the way. A target in the past changes nothing.
    pub fn play_to(&mut self, target: f64, observer: &mut dyn Observer) -> bool {
        if self.is_hollow {
            let now = self.now.world.timestamp();
            let until =
                self.keyframes.partition_point(|keyframe| keyframe.world.timestamp() <= now);
            self.stand_at(until - 1);
            self.play_to(now, &mut Unseen(observer));
        }
        while !observer.is_abandoned() {
            let entry = self.next_entry().map(|entry| entry.time).filter(|&time| time <= target);
            let spacing = KEYFRAME_WORK + KEYFRAME_WORK_PER_BODY * self.now.world.count() as u64;
            let last = &self.keyframes[self.keyframes.len() - 1];
            let is_new = |now: &Keyframe| now.world.timestamp() > last.world.timestamp();
            let keyframe_due =
                if is_new(&self.now) { last.work } else { last.work.max(self.now.work) } + spacing;
            let mut recorder = Recorder {
                observer,
                marks: &mut self.marks,
                work: &mut self.now.work,
                keyframe_due,
                stopped: false,
            };
            let world = Arc::make_mut(&mut self.now.world);
            let arrived = world.run_until(entry.unwrap_or(target), &mut recorder);
            let stopped = recorder.stopped;
            self.end = self.end.max(self.now.world.timestamp());
            if self.now.work >= keyframe_due && is_new(&self.now) {
                self.keep_the_present();
                self.keep_within_bound();
            }
            // A moment includes its edits, so the run never stops short of them.
            while self.next_entry().is_some_and(|next| {
                next.time <= self.now.world.timestamp() || (arrived && Some(next.time) == entry)
            }) && !observer.is_abandoned()
            {
                self.replay_entry();
            }
            if arrived && entry.is_none() {
                return true;
            }
            if stopped {
                break;
            }
        }
        false
    }

    fn next_entry(&self) -> Option<&Entry> {
        self.entries.get(self.now.entries - self.forgotten_entries)
    }

    fn replay_entry(&mut self) {
        match &self.entries[self.now.entries - self.forgotten_entries].change {
            // It passed its check when it was made, on a world with the same bodies.
            Change::Edit(edit) => drop(Arc::make_mut(&mut self.now.world).apply(edit)),
            Change::Restore(world) => self.now.world = Arc::clone(world),
        }
        self.now.entries += 1;
        self.now.work += 1 + self.now.world.count() as u64 / 4;
    }

    /// Makes an edit now, which starts a new future.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Invalid> {
        Arc::make_mut(&mut self.now.world).apply(&edit)?;
        let (time, bytes) = (self.now.world.timestamp(), size_of::<Edit>() + edit.bytes());
        self.record(time, self.now.entries, bytes, Change::Edit(Arc::new(edit)));
        Ok(())
    }

    /// Puts `world` in place at its own time. What came before that time is kept.
    pub fn restore(&mut self, world: World) {
        let time = world.timestamp();
        if time <= self.start() {
            *self = Self::new(world, self.bound);
            return;
        }
        self.keyframes.retain(|keyframe| keyframe.world.timestamp() < time);
        let entries =
            self.forgotten_entries + self.entries.partition_point(|entry| entry.time < time);
        let work = self.now.work.max(self.keyframes[self.keyframes.len() - 1].work);
        let (bytes, world) = (world.bytes() + world.initial_bodies_bytes(), Arc::new(world));
        (self.now, self.is_hollow) = (Keyframe { world: Arc::clone(&world), entries, work }, false);
        self.record(time, entries, bytes, Change::Restore(world));
    }

    /// Ends the past at `time`, after `entries` entries, with a change that `now` has had already.
    fn record(&mut self, time: f64, entries: usize, bytes: usize, change: Change) {
        let dropped = self.entries.drain(entries - self.forgotten_entries..);
        self.entry_bytes -= dropped.map(|entry| entry.bytes).sum::<usize>();
        self.keyframes
            .retain(|keyframe| keyframe.world.timestamp() <= time && keyframe.entries <= entries);
        self.marks.truncate(self.marks.partition_point(|&mark| mark <= time));
        self.end = time;

        let bytes = bytes + size_of::<Entry>();
        self.entries.push_back(Entry { time, change, bytes });
        self.entry_bytes += bytes;
        self.now.entries = entries + 1;
        self.now.work += 1 + self.now.world.count() as u64 / 4;
        if time <= self.start() {
            // Edits at the first moment need no replay: they are how it begins.
            self.keyframes.clear();
            self.keep_the_present();
            self.forget_before_first_keyframe();
        } else if self.entry_bytes > self.bound / EDIT_SHARE {
            self.keep_the_present();
            self.keep_within_bound();
        }
    }

    /// Forgets what was only looked ahead at: the time after both `time` and the last edit.
    pub fn forget_after(&mut self, time: f64) {
        let end = self.entries.back().map_or(time, |last| last.time.max(time)).max(self.start());
        self.keyframes.retain(|keyframe| keyframe.world.timestamp() <= end);
        self.end = end;
    }

    fn forget_before_first_keyframe(&mut self) {
        let (first, start) = (self.keyframes[0].entries, self.start());
        self.entry_bytes -= self
            .entries
            .drain(..first - self.forgotten_entries)
            .map(|entry| entry.bytes)
            .sum::<usize>();
        self.forgotten_entries = first;
        self.marks.drain(..self.marks.partition_point(|&mark| mark <= start));
    }

    /// The memory that the past takes.
    pub fn bytes(&self) -> usize {
        let mut previous = None;
        let keyframes = self.keyframes.iter().map(|keyframe| {
            let bodies = keyframe.world.initial_bodies();
            let shared =
                previous.replace(bodies).is_some_and(|previous| Arc::ptr_eq(previous, bodies));
            keyframe.world.bytes() + if shared { 0 } else { keyframe.world.initial_bodies_bytes() }
        });
        keyframes.sum::<usize>() + self.entry_bytes + self.marks.capacity() * size_of::<f64>()
    }

    fn keep_within_bound(&mut self) {
        while size_of_val(&self.marks[..]) > self.bound / MARK_SHARE && self.marks.len() > 8 {
            let older = self.marks.len() * 3 / 4;
            thin_out(&mut self.marks, older);
        }
        let too_many_edits = |timeline: &Self| timeline.entry_bytes > timeline.bound / EDIT_SHARE;
        while self.keyframes.len() > 1
            && (too_many_edits(self)
                || self.keyframes.len() > MOST_KEYFRAMES
                || self.bytes() > self.bound)
        {
            // Keyframes thin out with age, so the recent past stays quick to reach.
            let latest = self.keyframes[self.keyframes.len() - 1].work;
            let gap =
                |k: usize| self.keyframes[k + 1].work.saturating_sub(self.keyframes[k - 1].work);
            let cost = |k: usize| {
                gap(k) as f64 / (1.0 + latest.saturating_sub(self.keyframes[k].work) as f64).sqrt()
            };
            let thinnable = (1..self.keyframes.len() - 1)
                .filter(|&k| gap(k) <= LONGEST_REPLAY && !too_many_edits(self));
            self.keyframes
                .remove(thinnable.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0));
            self.forget_before_first_keyframe();
        }
    }

    /// The same past, standing at its start.
    pub fn replica(&self) -> Self {
        let first = self.keyframes[0].clone();
        Self {
            now: first.clone(),
            is_hollow: false,
            keyframes: [first].into(),
            entries: self.entries.clone(),
            marks: Vec::new(),
            ..*self
        }
    }

    /// The same past under another solver, standing at its start.
    pub fn twin(&self, solver: Solver) -> Self {
        let mut twin = Self::new(self.keyframes[0].world.under(solver), self.bound / EDIT_SHARE);
        twin.follow(self, self.start(), solver);
        twin
    }

    /// Makes a twin's past from `since` on match the edits of `leader` again.
    pub fn follow(&mut self, leader: &Self, since: f64, solver: Solver) {
        let kept = self.entries.partition_point(|entry| entry.time < since);
        self.entries.truncate(kept);
        let entries = self.forgotten_entries + kept;
        let stands = |keyframe: &Keyframe| {
            keyframe.entries <= entries && keyframe.world.timestamp() <= since
        };
        let first = self.keyframes[0].clone();
        self.keyframes.retain(stands);
        if self.keyframes.is_empty() {
            self.keyframes.push_back(first);
        }
        if !stands(&self.now) {
            self.stand_at(self.keyframes.len() - 1);
        }
        self.entries.extend(leader.entries.iter().filter(|entry| entry.time >= since).map(
            |entry| {
                let change = match &entry.change {
                    Change::Edit(edit) if let Edit::Configure(settings) = **edit => {
                        Change::Edit(Arc::new(Edit::Configure(settings.with_solver(solver))))
                    }
                    Change::Restore(world) => Change::Restore(Arc::new(world.under(solver))),
                    other => other.clone(),
                };
                Entry { change, ..*entry }
            },
        ));
        self.entry_bytes = self.entries.iter().map(|entry| entry.bytes).sum();
        self.marks.truncate(self.marks.partition_point(|&mark| mark <= since));
    }
}
