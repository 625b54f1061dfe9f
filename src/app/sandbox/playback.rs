//! Moving through time, within a budget of work for each frame.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::recording::Recording;
use super::{Request, Sandbox};
use crate::sim::{Impact, Observer, Solver, limits};

/// The time that one frame may spend simulating. Where drawing is slow it may take as long as the
/// rest of the frame did, up to the second figure.
const BUDGET: (Duration, Duration) = (Duration::from_millis(11), Duration::from_millis(30));
/// Seconds. A longer pause between frames is not made up for.
const LONGEST_FRAME: f64 = 0.1;
/// One step of the step button under `exact`, and the usual interval between samples for plots.
pub const FRAME: f64 = 1.0 / 60.0;
/// With so many bodies, classifying takes long enough to be done beside the simulation.
const WORTH_TWO_CORES: usize = 20_000;
/// Work between looks at the clock.
const CLOCK_WORK: u64 = 256;
/// How far ahead to look for the next impact: in seconds under `exact`, and in fixed steps.
const SEARCH: (f64, f64) = (1e6, 3600.0);

/// A journey that may take several frames.
#[derive(Clone, Copy)]
enum Goal {
    Reach(f64),
    /// Stop at the first impact. If there is none by `until`, go back to `from`.
    NextImpact {
        from: f64,
        until: f64,
    },
    /// Go to the marked impact at `mark`, then on toward `before`, as old marks are thinned out.
    PreviousImpact {
        mark: Option<f64>,
        last: f64,
        before: f64,
    },
}

pub struct Playback {
    pub playing: bool,
    pub speed: f64,
    pub pause_on_impact: bool,
    /// The time on show. It lies between two steps of a fixed-step solver.
    pub playhead: f64,
    /// The share of the wanted speed that the budget allows, smoothed.
    pub pace: f64,
    /// Whether time stopped because of an impact.
    pub at_impact: bool,
    /// Smoothed over a few frames: the seconds spent simulating, the seconds from frame to frame,
    /// and the impacts in one.
    pub cost: f64,
    pub frame: f64,
    pub impacts: f64,
    /// Without one, a frame takes as long as it must, and so does not depend on the machine.
    has_budget: bool,
    goal: Option<Goal>,
    last_tick: Option<f64>,
    ghost_is_behind: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            playing: false,
            speed: 1.0,
            pause_on_impact: false,
            playhead: 0.0,
            pace: 1.0,
            at_impact: false,
            cost: 0.0,
            frame: FRAME,
            impacts: 0.0,
            has_budget: true,
            goal: None,
            last_tick: None,
            ghost_is_behind: false,
        }
    }
}

pub fn smooth(average: &mut f64, latest: f64) {
    *average += (latest - *average) * 0.1;
}

/// Ends a run at a deadline, or at an impact.
struct Timer<'a> {
    recording: Option<&'a mut Recording>,
    deadline: Option<Instant>,
    work: u64,
    stop_at_impact: bool,
    /// The moment of the latest impact.
    latest: Option<f64>,
}

impl Observer for Timer<'_> {
    #[inline]
    fn impact(&mut self, impact: &Impact) {
        self.latest = Some(impact.moment);
        if let Some(recording) = &mut self.recording {
            recording.impact(impact);
        }
    }

    #[inline]
    fn should_stop(&mut self, work: u64) -> bool {
        self.work += work;
        let look = self.work >= CLOCK_WORK;
        if look {
            self.work = 0;
        }
        (self.stop_at_impact && self.latest.is_some()) || (look && is_past(self.deadline))
    }

    fn depenetrated(&mut self, index: usize, shift: DVec2) {
        if let Some(recording) = &mut self.recording {
            recording.depenetrated(index, shift);
        }
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl Sandbox {
    #[cfg(test)]
    pub fn lift_the_budget(&mut self) {
        self.playback.has_budget = false;
    }

    pub fn is_playing(&self) -> bool {
        self.playback.playing
    }

    /// Whether time is moving, or has somewhere to get to.
    pub fn is_busy(&self) -> bool {
        self.playback.playing || self.playback.goal.is_some() || self.playback.ghost_is_behind
    }

    pub fn scale_speed(&mut self, faster: bool) {
        let place =
            SPEEDS.iter().position(|&speed| speed == self.playback.speed).unwrap_or_default();
        self.playback.speed = SPEEDS
            [if faster { (place + 1).min(SPEEDS.len() - 1) } else { place.saturating_sub(1) }];
    }

    pub(super) fn set_playing(&mut self, playing: bool) {
        self.playback.playing = playing;
        self.stand_at_world_time();
    }

    pub(super) fn stand_at_world_time(&mut self) {
        self.playback.playhead = self.world().timestamp();
        self.abandon_goal();
    }

    pub(super) fn abandon_goal(&mut self) {
        (self.playback.goal, self.playback.at_impact) = (None, false);
    }

    fn set_goal(&mut self, goal: Goal) {
        self.set_playing(false);
        self.playback.goal = Some(goal);
    }

    pub(super) fn seek(&mut self, time: f64) {
        self.set_goal(Goal::Reach(time.max(self.timeline.start()).min(*limits::TIME.end())));
    }

    pub(super) fn step(&mut self, frames: i8) {
        let world = self.world();
        let from =
            if let Some(Goal::Reach(time)) = self.playback.goal { time } else { world.timestamp() };
        let frame = if world.solver() == Solver::Exact {
            FRAME * self.playback.speed.min(1.0)
        } else {
            world.settings().dt
        };
        self.seek(from + frame * f64::from(frames));
    }

    pub(super) fn seek_next_impact(&mut self) {
        let from = self.world().timestamp();
        self.set_goal(Goal::NextImpact { from, until: from + SEARCH.0 });
    }

    pub(super) fn seek_previous_impact(&mut self) {
        let (now, marks) = (self.world().timestamp(), self.timeline.marks());
        match marks[..marks.partition_point(|&mark| mark < now)].last() {
            Some(&mark) => {
                self.set_goal(Goal::PreviousImpact { mark: Some(mark), last: mark, before: now })
            }
            None => self.requests.push(Request::News("There is no earlier impact.".into())),
        }
    }

    /// Moves time on for the frame at wall-clock time `now`.
    pub(super) fn tick(&mut self, now: f64) {
        let started = Instant::now();
        // The first frame after a rest has no length.
        let elapsed =
            self.playback.last_tick.map_or(0.0, |last| (now - last).clamp(0.0, LONGEST_FRAME));
        let rest_of_frame =
            Duration::from_secs_f64((self.playback.frame - self.playback.cost).clamp(0.0, 1.0));
        let deadline = started + rest_of_frame.clamp(BUDGET.0, BUDGET.1);
        self.advance(elapsed, self.playback.has_budget.then_some(deadline));
        self.playback.last_tick = (self.is_busy() || self.recording.is_animating()).then_some(now);
        if elapsed > 0.0 {
            smooth(&mut self.playback.frame, elapsed);
            smooth(&mut self.playback.cost, started.elapsed().as_secs_f64());
        }
    }

    /// Plays for `elapsed` seconds of the wall clock, or goes on with a journey.
    pub fn advance(&mut self, elapsed: f64, deadline: Option<Instant>) {
        let (time, collisions) = (self.world().timestamp(), self.world().collisions());
        let moves = elapsed > 0.0 && (self.playback.playing || self.recording.is_animating());
        self.sight.is_stale |= moves || self.playback.goal.is_some();
        self.recording.age(elapsed, self.playback.playing);
        if self.playback.playing && elapsed > 0.0 {
            let span = elapsed * self.playback.speed;
            if self.world().count() >= WORTH_TWO_CORES && self.world().held().is_none() {
                self.look_while(|sandbox| sandbox.play(span, deadline));
            } else {
                self.play(span, deadline);
            }
            let impacts = self.world().collisions().saturating_sub(collisions);
            smooth(&mut self.playback.impacts, impacts as f64);
        }
        while let Some(goal) = self.playback.goal {
            self.playback.goal = self.pursue(goal, deadline);
            self.playback.playhead = self.world().timestamp();
            if is_past(deadline) {
                break;
            }
        }
        if self.world().timestamp() < time {
            self.recording.end_animations();
        }
        self.catch_ghost_up(deadline.map(|deadline| deadline.max(Instant::now() + BUDGET.0 / 2)));
    }

    fn play(&mut self, span: f64, deadline: Option<Instant>) {
        let (from, world) = (self.playback.playhead, self.world());
        let wanted = (from + span).min(*limits::TIME.end());
        // Under `stepped` the world keeps a step ahead, and the picture is drawn between the two.
        let lead = if world.solver() == Solver::Stepped { world.settings().dt / 2.0 } else { 0.0 };
        let (arrived, latest) =
            self.run_forward(wanted + lead, self.playback.pause_on_impact, deadline);
        self.playback.playhead =
            if arrived { wanted } else { self.world().timestamp().clamp(from, wanted) };
        if self.playback.pause_on_impact && latest.is_some() {
            self.set_playing(false);
            self.playback.at_impact = true;
        } else if span > 0.0 {
            smooth(&mut self.playback.pace, (self.playback.playhead - from) / span);
        }
    }

    /// Returns whether it arrived, and the moment of the latest impact on the way.
    fn run_forward(
        &mut self,
        target: f64,
        stop_at_impact: bool,
        deadline: Option<Instant>,
    ) -> (bool, Option<f64>) {
        let (from, mut latest) = (self.world().timestamp(), None);
        let mut reached = from;
        loop {
            // A long jump into new time is taken in strides, so that the plots have samples of it.
            let stride =
                (FRAME * self.recording.sparseness(self.world())).max((reached - from) / 50.0);
            reached =
                target.min((reached + stride).max(self.recording.end()).max(reached.next_up()));
            let mut timer = Timer {
                recording: Some(&mut self.recording),
                deadline,
                work: 0,
                stop_at_impact,
                latest,
            };
            let arrived = self.timeline.play_to(reached, &mut timer);
            latest = timer.latest;
            self.take_sample();
            if !arrived
                || reached >= target
                || (stop_at_impact && latest.is_some())
                || is_past(deadline)
            {
                return (arrived && reached >= target, latest);
            }
        }
    }

    /// Returns whether it arrived.
    fn travel(&mut self, target: f64, deadline: Option<Instant>) -> bool {
        if target > self.timeline.end() && self.world().timestamp() >= self.timeline.end() {
            return self.run_forward(target, false, deadline).0;
        }
        let within = target.min(self.timeline.end());
        let mut timer = Timer {
            recording: Some(&mut self.recording),
            deadline,
            work: 0,
            stop_at_impact: false,
            latest: None,
        };
        let arrived = self.timeline.go_to(within, &mut timer);
        self.recording.end_animations();
        arrived && (within == target || self.run_forward(target, false, deadline).0)
    }

    /// Works on a goal, and returns what is left to do.
    fn pursue(&mut self, goal: Goal, deadline: Option<Instant>) -> Option<Goal> {
        match goal {
            Goal::Reach(time) => (!self.travel(time, deadline)).then_some(goal),
            Goal::NextImpact { from, until } => {
                let world = self.world();
                let until = if world.solver() == Solver::Exact {
                    until
                } else {
                    until.min(
                        from.max(world.handover_time().unwrap_or_default())
                            + SEARCH.1 * world.settings().dt,
                    )
                };
                // Short legs let the limit follow a handover.
                let leg = until.min(world.timestamp() + (world.timestamp() - from).max(1.0));
                match self.run_forward(leg, true, deadline) {
                    (_, Some(_)) => {
                        self.playback.at_impact = true;
                        None
                    }
                    (true, None) if leg >= until => {
                        self.requests.push(Request::News("No impact lies ahead.".into()));
                        self.timeline.forget_after(from);
                        self.recording.forget_from(from.next_up());
                        Some(Goal::Reach(from))
                    }
                    _ => Some(Goal::NextImpact { from, until }),
                }
            }
            Goal::PreviousImpact { mark: Some(mark), last, before } => Some(Goal::PreviousImpact {
                mark: (!self.travel(mark, deadline)).then_some(mark),
                last,
                before,
            }),
            Goal::PreviousImpact { mark: None, last, before } => {
                let (arrived, latest) = self.run_forward(before, true, deadline);
                match latest {
                    Some(moment) if moment < before => {
                        Some(Goal::PreviousImpact { mark: None, last: moment, before })
                    }
                    None if !arrived => Some(goal),
                    _ => {
                        self.playback.at_impact = true;
                        Some(Goal::Reach(last))
                    }
                }
            }
        }
    }

    fn catch_ghost_up(&mut self, deadline: Option<Instant>) {
        let time = self.world().timestamp();
        let Some((_, ghost)) = &mut self.ghost else {
            return self.playback.ghost_is_behind = false;
        };
        let mut timer =
            Timer { recording: None, deadline, work: 0, stop_at_impact: false, latest: None };
        // A fixed-step ghost may stand up to half a step ahead, which is no reason to go back.
        let ahead = ghost.world().timestamp() - time;
        let is_near =
            ghost.world().solver() != Solver::Exact && ahead <= ghost.world().settings().dt / 2.0;
        let arrived =
            if is_near { ghost.play_to(time, &mut timer) } else { ghost.go_to(time, &mut timer) };
        self.playback.ghost_is_behind = !arrived;
        if arrived {
            self.recording.compare(self.timeline.world(), ghost.world());
        }
    }

    pub(super) fn take_sample(&mut self) {
        self.recording
            .sample(self.timeline.world(), [self.selection, self.sight.pair.map(|pair| pair[1])]);
    }
}

pub const SPEEDS: [f64; 10] = [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
