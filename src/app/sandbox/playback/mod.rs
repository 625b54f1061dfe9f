//! Moving through time, within a budget of work for each frame.

mod export;
mod journey;
mod recording;
mod run;

use std::time::{Duration, Instant};

pub use export::{Export, export};
pub use recording::{FRAME, Recording, Sample};

use crate::sim::{Edit, Impact, Invalid, Solver, Timeline, World, limits};
use journey::{Finding, Journey};
use run::{Run, is_past};

pub const SPEEDS: [f64; 10] = [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
/// The time that one frame may spend simulating. Where drawing is slow it may take as long as the
/// rest of the frame did, up to the longest.
const BUDGET: Duration = Duration::from_millis(11);
const LONGEST_BUDGET: Duration = Duration::from_millis(30);
/// Seconds. A longer pause between frames is not made up for.
const LONGEST_FRAME: f64 = 0.1;

/// Each is smoothed over a few frames.
#[derive(Clone, Copy)]
pub struct Timings {
    /// The share of the wanted speed that the budget allows.
    pub pace: f64,
    /// Seconds spent simulating, and from frame to frame.
    pub cost: f64,
    pub frame: f64,
    /// The impacts in a frame.
    pub impacts: f64,
}

pub struct Playback {
    run: Run,
    playing: bool,
    pub speed: f64,
    pub pause_on_impact: bool,
    /// The time on show. It lies between two steps of a fixed-step solver.
    playhead: f64,
    /// Whether time stopped because of an impact.
    pub at_impact: bool,
    pub timings: Timings,
    /// Without one, a frame takes as long as it must, and so does not depend on the machine.
    pub has_budget: bool,
    journey: Option<Journey>,
    last_tick: Option<f64>,
    ghost_is_behind: bool,
    /// Something to tell the user.
    pub news: Option<&'static str>,
}

pub fn smooth(average: &mut f64, latest: f64) {
    *average += (latest - *average) * 0.1;
}

impl Playback {
    pub fn new(world: World) -> Self {
        Self {
            run: Run::new(world),
            playing: false,
            speed: 1.0,
            pause_on_impact: false,
            playhead: 0.0,
            at_impact: false,
            timings: Timings { pace: 1.0, cost: 0.0, frame: FRAME, impacts: 0.0 },
            has_budget: true,
            journey: None,
            last_tick: None,
            ghost_is_behind: false,
            news: None,
        }
    }

    pub fn world(&self) -> &World {
        self.run.timeline.world()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.run.timeline
    }

    pub fn recording(&self) -> &Recording {
        &self.run.recording
    }

    pub fn ghost(&self) -> Option<(Solver, &World)> {
        self.run.ghost.as_ref().map(|(solver, timeline)| (*solver, timeline.world()))
    }

    pub fn playhead(&self) -> f64 {
        self.playhead
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Whether time is moving, or has somewhere to get to.
    pub fn is_busy(&self) -> bool {
        self.playing || self.journey.is_some() || self.ghost_is_behind
    }

    /// The impacts that time has stopped at.
    pub fn impacts_on_show(&self) -> &[Impact] {
        let impacts = &self.run.recording.impacts;
        let is_now = impacts.last().is_some_and(|impact| impact.moment == self.run.now());
        if self.at_impact && is_now && !self.is_busy() { impacts } else { &[] }
    }

    /// One of those, counting round and round.
    pub fn impact_on_show(&self, place: usize) -> Option<&Impact> {
        let impacts = self.impacts_on_show();
        impacts.get(place % impacts.len().max(1))
    }

    /// Has the plots and trails follow these bodies too.
    pub fn watch(&mut self, bodies: [Option<usize>; 2]) {
        self.run.recording.watched = bodies;
    }

    /// Makes an edit now, which starts a new future.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Invalid> {
        self.run.edit(edit)?;
        (self.journey, self.at_impact) = (None, false);
        Ok(())
    }

    pub fn restore(&mut self, world: World) {
        self.run.restore(world);
        self.set_playing(self.playing);
    }

    pub fn compare(&mut self, solver: Option<Solver>) {
        self.run.compare(solver);
    }

    pub fn change_speed(&mut self, faster: bool) {
        let place = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        let place = if faster { place + 1 } else { place.saturating_sub(1) };
        self.speed = SPEEDS[place.min(SPEEDS.len() - 1)];
    }

    pub fn set_playing(&mut self, playing: bool) {
        (self.playing, self.playhead) = (playing, self.run.now());
        (self.journey, self.at_impact) = (None, false);
    }

    fn set_out(&mut self, journey: Journey) {
        self.set_playing(false);
        self.journey = Some(journey);
    }

    pub fn seek(&mut self, time: f64) {
        self.set_out(Journey::To(time.max(self.timeline().start()).min(*limits::TIME.end())));
    }

    pub fn step(&mut self, frames: i8) {
        let from = if let Some(Journey::To(time)) = self.journey { time } else { self.run.now() };
        let frame = match self.world().solver() {
            Solver::Exact => FRAME * self.speed.min(1.0),
            _ => self.world().settings().dt,
        };
        self.seek(from + frame * f64::from(frames));
    }

    pub fn seek_next_impact(&mut self) {
        self.set_out(Journey::NextImpact { from: self.run.now() });
    }

    pub fn seek_previous_impact(&mut self) {
        let (before, marks) = (self.run.now(), self.timeline().marks());
        match marks[..marks.partition_point(|&mark| mark < before)].last() {
            Some(&last) => self.set_out(Journey::PreviousImpact { mark: Some(last), last, before }),
            None => self.news = Some("There is no earlier impact."),
        }
    }

    /// For the frame at wall-clock time `now`: the seconds since the last, and when to stop work.
    pub fn begin_frame(&self, now: f64) -> (f64, Option<Instant>) {
        // The first frame after a rest has no length.
        let elapsed = self.last_tick.map_or(0.0, |last| (now - last).clamp(0.0, LONGEST_FRAME));
        let rest =
            Duration::from_secs_f64((self.timings.frame - self.timings.cost).clamp(0.0, 1.0));
        (elapsed, self.has_budget.then(|| Instant::now() + rest.clamp(BUDGET, LONGEST_BUDGET)))
    }

    pub fn end_frame(&mut self, now: f64, elapsed: f64, cost: Duration) {
        self.last_tick = self.wants_frames().then_some(now);
        if elapsed > 0.0 {
            smooth(&mut self.timings.frame, elapsed);
            smooth(&mut self.timings.cost, cost.as_secs_f64());
        }
    }

    pub fn wants_frames(&self) -> bool {
        self.is_busy() || self.run.recording.is_animating()
    }

    /// Whether [`Playback::advance`] by `elapsed` would change the picture.
    pub fn would_move(&self, elapsed: f64) -> bool {
        self.journey.is_some() || (elapsed > 0.0 && self.wants_frames())
    }

    /// Plays for `elapsed` seconds of the wall clock, or goes on with a journey.
    pub fn advance(&mut self, elapsed: f64, deadline: Option<Instant>) {
        let (time, collisions) = (self.run.now(), self.world().collisions());
        self.run.recording.age(elapsed, self.playing);
        if self.playing && elapsed > 0.0 {
            self.play(elapsed * self.speed, deadline);
            let impacts = self.world().collisions().saturating_sub(collisions);
            smooth(&mut self.timings.impacts, impacts as f64);
            let bodies = self.world().count();
            self.run.recording.suit_glow_to(impacts, bodies, elapsed);
        }
        while let Some(journey) = self.journey {
            let (rest, finding) = journey.pursue(&mut self.run, deadline);
            match finding {
                Some(Finding::Impact) => self.at_impact = true,
                Some(Finding::NoImpact) => self.news = Some("No impact lies ahead."),
                None => {}
            }
            (self.journey, self.playhead) = (rest, self.run.now());
            // What was passed on the way is not for show.
            self.run.recording.end_animations();
            if is_past(deadline) {
                break;
            }
        }
        if self.run.now() < time {
            self.run.recording.end_animations();
        }
        let deadline = deadline.map(|deadline| deadline.max(Instant::now() + BUDGET / 2));
        self.ghost_is_behind = !self.run.catch_ghost_up(deadline);
    }

    fn play(&mut self, span: f64, deadline: Option<Instant>) {
        let (from, world) = (self.playhead, self.world());
        let wanted = (from + span).min(*limits::TIME.end());
        // Under `stepped` the world keeps a step ahead, and the picture is drawn between the two.
        let lead = if world.solver() == Solver::Stepped { world.settings().dt / 2.0 } else { 0.0 };
        let progress = self.run.forward(wanted + lead, self.pause_on_impact, deadline);
        self.playhead = if progress.arrived { wanted } else { self.run.now().clamp(from, wanted) };
        if self.pause_on_impact && progress.impact.is_some() {
            self.set_playing(false);
            self.at_impact = true;
        } else if span > 0.0 {
            smooth(&mut self.timings.pace, (self.playhead - from) / span);
        }
    }
}
