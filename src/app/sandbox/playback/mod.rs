//! Moving through time, within a budget of work for each frame.
//!
//! A step of a large world, or parting a heap, cannot be cut short to fit a frame. So each frame
//! hands the player to a worker, and keeps a stand-in for it. Nearly always the player is back
//! within the frame. If not, the stand-in is shown until it is, and any command takes the stand-in
//! for the real one and abandons the work.
//!
//! A large world that is playing [runs ahead](Playback::runs_ahead) instead. No frame waits for the
//! player, so simulating, classifying and drawing go on side by side:
//!
//! ```text
//!   simulate   │ moment 2 │ moment 3 │ moment 4 │
//!   classify   │ 1 │      │ 2 │      │ 3 │
//!   draw       │ 1 │ 1 │ 1│ 2 │ 2 │ 2│ 3 │ 3 │ 3│
//! ```

mod export;
mod hits;
mod journey;
mod paths;
mod pistons;
mod player;
mod preview;
mod recording;
mod run;

use std::sync::Arc;
use std::time::Duration;

pub use export::{Export, export};
pub use hits::Hit;
pub use paths::{Fix, corner};
pub use pistons::Piston;
pub use recording::{Comparison, FRAME, Followed, Recording, Sample};

use crate::app::platform::{HAS_THREADS, Instant};
use crate::app::worker::Worker;
use crate::geometry::CompactFigure;
use crate::sim::{Edit, Impact, Invalid, Solver, Timeline, World, limits};
use journey::Journey;
use player::{Frame, Player};
use preview::{Figures, Preview, Spare};
use run::Budget;

pub const SPEEDS: [f64; 10] = [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
/// The time that one frame may spend simulating. Where drawing is slow it may take as long as the
/// rest of the frame did, up to the longest.
const BUDGET: Duration = Duration::from_millis(11);
const LONGEST_BUDGET: Duration = Duration::from_millis(30);
/// How long past its budget a frame waits for work that could not stop in time.
const GRACE: Duration = Duration::from_millis(30);
/// While time waits for longer than this, bodies are not left halfway out of an overlap.
const LONGEST_HELD_GLIDE: Duration = Duration::from_millis(400);
/// Seconds. A longer pause between frames is not made up for.
const LONGEST_FRAME: f64 = 0.1;
/// With so many bodies, a frame's work is worth spreading over the cores.
const LARGE: usize = 20_000;
/// The most time that a player which runs ahead spends between two pictures.
const SLICE: Duration = Duration::from_millis(100);
/// The time between frames while nothing moves but the clock.
const SLEEPING_FRAME: Duration = Duration::from_millis(500);

/// Each is smoothed over a few frames.
#[derive(Clone, Copy)]
pub struct Timings {
    /// The share of the wanted speed that the budget allows.
    pub pace: f64,
    /// Seconds spent simulating, and from frame to frame.
    pub cost: f64,
    pub frame: f64,
    /// The impacts in a second of the wall clock.
    pub impacts: f64,
}

pub struct Playback {
    /// The player, or its stand-in while the worker has it.
    player: Player,
    worker: Worker<(Player, Option<Preview>)>,
    /// Of the world on show.
    preview: Option<Preview>,
    /// Seconds of the wall clock: those that no job has been given yet, and those that had passed
    /// when the last job was given its share.
    owed: f64,
    asked: f64,
    pub speed: f64,
    pub pause_on_impact: bool,
    pub timings: Timings,
    /// Without one, a frame takes as long as it must, and so does not depend on the machine.
    pub has_budget: bool,
    last_tick: Option<f64>,
    /// When the worker was last given the player.
    sent_at: Option<Instant>,
    /// Since when the worker has kept time from moving.
    stalled_since: Option<Instant>,
}

pub fn smooth(average: &mut f64, latest: f64) {
    *average += (latest - *average) * 0.1;
}

impl Playback {
    pub fn new(world: World) -> Self {
        Self {
            player: Player::new(world),
            worker: Worker::default(),
            preview: None,
            owed: 0.0,
            asked: 0.0,
            speed: 1.0,
            pause_on_impact: false,
            timings: Timings { pace: 1.0, cost: 0.0, frame: FRAME, impacts: 0.0 },
            has_budget: true,
            last_tick: None,
            sent_at: None,
            stalled_since: None,
        }
    }

    /// The same past and the same moment, to be played elsewhere.
    pub fn replica(&self) -> Self {
        let (player, worker) =
            (self.player.stand_in(self.timeline().stand_in()), Worker::default());
        Self { player, worker, preview: None, last_tick: None, stalled_since: None, ..*self }
    }

    /// The player, for a change that any work in progress would not know of.
    fn take_over(&mut self) -> &mut Player {
        self.worker.abandon();
        (self.preview, self.owed) = (None, 0.0);
        &mut self.player
    }

    /// Whether the player goes on between frames, while the moment before is on show.
    pub fn runs_ahead(&self) -> bool {
        let world = self.world();
        let is_large = world.count() >= LARGE && world.held().is_none();
        HAS_THREADS && self.has_budget && self.is_playing() && is_large && !world.is_asleep()
    }

    /// Waits for a player that runs ahead, and says whether it came. To change the stand-in instead
    /// would cost a replay from the last keyframe.
    pub fn catch_up(&mut self) -> bool {
        self.runs_ahead() && self.receive(Some(Instant::now() + 3 * SLICE))
    }

    /// The figures as they are to be drawn. `spare` is a list whose memory can be used again.
    pub fn figures(&self, spare: Option<Vec<CompactFigure>>) -> Figures {
        let previewed = self.preview.as_ref().map(|preview| Arc::clone(&preview.figures));
        previewed.unwrap_or_else(|| self.player.run.figures(spare).into())
    }

    pub fn world(&self) -> &World {
        self.player.run.timeline.world()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.player.run.timeline
    }

    pub fn recording(&self) -> &Recording {
        &self.player.run.recording
    }

    pub fn ghost(&self) -> Option<(Solver, &World)> {
        self.player.run.ghost.as_ref().map(|(solver, timeline)| (*solver, timeline.world()))
    }

    pub fn playhead(&self) -> f64 {
        self.player.playhead
    }

    pub fn is_playing(&self) -> bool {
        self.player.playing
    }

    /// Whether time is moving, or has somewhere to get to.
    pub fn is_busy(&self) -> bool {
        self.player.playing || self.player.journey.is_some() || self.player.ghost_is_behind
    }

    /// The impacts that time has stopped at.
    pub fn impacts_on_show(&self) -> &[Impact] {
        let impacts = &self.player.run.recording.impacts;
        let is_now = impacts.last().is_some_and(|impact| impact.moment == self.player.run.now());
        if self.player.at_impact && is_now && !self.is_busy() { impacts } else { &[] }
    }

    /// One of those, counting round and round.
    pub fn impact_on_show(&self, place: usize) -> Option<&Impact> {
        let impacts = self.impacts_on_show();
        impacts.get(place % impacts.len().max(1))
    }

    /// Has the plots and trails follow these bodies too.
    pub fn watch(&mut self, bodies: Vec<usize>) {
        self.player.run.recording.watched = bodies;
    }

    pub fn trace(&mut self, is_tracing: bool) {
        self.player.run.recording.is_tracing = is_tracing;
    }

    /// Makes an edit now, which starts a new future.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Invalid> {
        let player = self.take_over();
        player.run.edit(edit)?;
        (player.journey, player.at_impact) = (None, false);
        player.ghost_is_behind = player.run.ghost.is_some();
        Ok(())
    }

    pub fn restore(&mut self, world: World) {
        let player = self.take_over();
        player.run.restore(world);
        player.set_playing(player.playing);
        player.ghost_is_behind = player.run.ghost.is_some();
    }

    pub fn compare(&mut self, solver: Option<Solver>) {
        let player = self.take_over();
        player.run.compare(solver);
        player.ghost_is_behind = solver.is_some();
    }

    pub fn leave_impact(&mut self) {
        self.take_over().at_impact = false;
    }

    /// Something to tell the user, once.
    pub fn take_news(&mut self) -> Option<&'static str> {
        self.player.news.take()
    }

    pub fn change_speed(&mut self, faster: bool) {
        let place = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        let place = if faster { place + 1 } else { place.saturating_sub(1) };
        self.speed = SPEEDS[place.min(SPEEDS.len() - 1)];
    }

    pub fn set_playing(&mut self, playing: bool) {
        self.take_over().set_playing(playing);
    }

    fn set_out(&mut self, journey: Journey) {
        self.set_playing(false);
        self.player.journey = Some(journey);
    }

    pub fn seek(&mut self, time: f64) {
        self.set_out(Journey::To(time.max(self.timeline().start()).min(*limits::TIME.end())));
    }

    pub fn step(&mut self, frames: i8) {
        let from = if let Some(Journey::To(time)) = self.player.journey {
            time
        } else {
            self.player.run.now()
        };
        let frame = match self.world().solver() {
            Solver::Textbook => self.world().settings().dt,
            _ => FRAME * self.speed.min(1.0),
        };
        self.seek(from + frame * f64::from(frames));
    }

    pub fn seek_next_impact(&mut self) {
        let recorded = self.recording().clone().into();
        self.set_out(Journey::NextImpact { from: self.player.run.now(), recorded });
    }

    pub fn seek_previous_impact(&mut self) {
        let (before, marks) = (self.player.run.now(), self.timeline().marks());
        match marks[..marks.partition_point(|&mark| mark < before)].last() {
            Some(&last) => self.set_out(Journey::PreviousImpact { mark: Some(last), last, before }),
            None => self.player.news = Some("There is no earlier impact."),
        }
    }

    /// For the frame at wall-clock time `now`: the seconds since the last, and when to stop work.
    pub fn begin_frame(&self, now: f64) -> (f64, Option<Instant>) {
        // The first frame after a rest has no length.
        let wait = if self.runs_ahead() { SLICE } else { self.delay() };
        let longest = LONGEST_FRAME + 2.0 * wait.as_secs_f64();
        let elapsed = self.last_tick.map_or(0.0, |last| (now - last).clamp(0.0, longest));
        let rest =
            Duration::from_secs_f64((self.timings.frame - self.timings.cost).clamp(0.0, 1.0));
        (elapsed, self.has_budget.then(|| Instant::now() + rest.clamp(BUDGET, LONGEST_BUDGET)))
    }

    pub fn end_frame(&mut self, now: f64, elapsed: f64, cost: Duration) {
        self.last_tick = self.wants_frames().then_some(now);
        if elapsed > 0.0 {
            smooth(&mut self.timings.frame, elapsed);
            if !self.runs_ahead() {
                smooth(&mut self.timings.cost, cost.as_secs_f64());
            }
        }
    }

    pub fn wants_frames(&self) -> bool {
        self.is_busy() || self.player.run.recording.is_animating()
    }

    /// Whether time is running, and moves nothing.
    fn is_asleep(&self) -> bool {
        let is_plain = self.ghost().is_none() && !self.recording().is_animating();
        self.is_playing() && self.world().is_asleep() && is_plain
    }

    /// How long the next frame can wait.
    pub fn delay(&self) -> Duration {
        if self.runs_ahead() {
            // The next is due just after the player is. To draw the same moment over and over would
            // only take the cores from it.
            let usual = Duration::from_secs_f64(self.timings.cost).min(2 * SLICE);
            let left = usual.saturating_sub(self.sent_at.map_or(usual, |sent| sent.elapsed()));
            return left + usual / 10;
        }
        if self.is_asleep() { SLEEPING_FRAME } else { Duration::ZERO }
    }

    /// How long time has been waiting for work that could not be cut short.
    pub fn stall(&self) -> Duration {
        self.stalled_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Plays for `elapsed` seconds of the wall clock, or goes on with a journey. Says whether the
    /// picture may have changed.
    pub fn advance(&mut self, elapsed: f64, deadline: Option<Instant>) -> bool {
        let (playhead, collisions) = (self.playhead(), self.world().collisions());
        let was_asleep = self.is_asleep();
        let mut has_moved = self.receive(deadline.map(|_| Instant::now()));
        let runs_ahead = self.runs_ahead();
        // The seconds of the wall clock that the playhead's move is the answer to.
        let asked = if runs_ahead {
            let asked = if self.playhead() == playhead { 0.0 } else { self.asked };
            // The player makes up for the frames that went by while it worked.
            self.owed += elapsed;
            has_moved |=
                self.hand_out(self.owed.min(2.0 * LONGEST_FRAME), deadline, deadline.is_none());
            asked
        } else {
            self.owed = elapsed;
            has_moved |= self.hand_out(elapsed, deadline, true);
            self.preview = None;
            elapsed
        };
        let has_landed = self.stall() > LONGEST_HELD_GLIDE && self.player.run.recording.end_glide();
        self.preview.take_if(|_| has_landed);
        if has_moved || !self.is_busy() {
            self.stalled_since = None;
        }
        if self.is_playing() && asked > 0.0 {
            let pace = (self.playhead() - playhead) / (asked * self.speed);
            let impacts = self.world().collisions().saturating_sub(collisions);
            smooth(&mut self.timings.pace, pace);
            smooth(&mut self.timings.impacts, impacts as f64 / asked);
        }
        // A recorded edit may have been passed, and the pile have settled again.
        let has_slept = was_asleep
            && self.is_asleep()
            && !self.timeline().edit_times().any(|time| time > playhead);
        (has_moved && !has_slept) || has_landed
    }

    /// Gives the worker the next `elapsed` seconds, if it is free and there is work. Says whether the
    /// picture may have changed.
    fn hand_out(&mut self, elapsed: f64, deadline: Option<Instant>, waits: bool) -> bool {
        let Player { playing, ref journey, ghost_is_behind, .. } = self.player;
        let has_work = (playing && elapsed > 0.0) || journey.is_some() || ghost_is_behind;
        let mut has_moved = false;
        if !(has_work && self.worker.is_occupied()) {
            has_moved = elapsed > 0.0 && self.recording().is_animating();
            self.player.run.recording.age(elapsed, playing);
        }
        if has_work && !self.worker.is_occupied() {
            let (span, usual_span) = (elapsed * self.speed, self.timings.frame * self.speed);
            let pause_on_impact = self.pause_on_impact;
            self.send(Frame { elapsed, span, usual_span, pause_on_impact }, deadline);
            has_moved |= waits && self.receive(deadline.map(|deadline| deadline + GRACE));
        }
        if has_work {
            self.stalled_since.get_or_insert_with(Instant::now);
        }
        has_moved
    }

    fn send(&mut self, frame: Frame, deadline: Option<Instant>) {
        let runs_ahead = self.runs_ahead();
        let ready =
            self.preview.as_mut().map(|it| (it.stand_in.take(), std::mem::take(&mut it.spare)));
        let (stand_in, spare) = ready.unwrap_or_default();
        let stand_in = self.player.stand_in(stand_in.unwrap_or_else(|| self.timeline().stand_in()));
        let mut player = std::mem::replace(&mut self.player, stand_in);
        player.news = None;
        self.asked = std::mem::take(&mut self.owed);
        // Getting ready takes a while in a large scene, and must not use the budget up.
        let (started, least) = (Instant::now(), if runs_ahead { SLICE } else { BUDGET });
        self.sent_at = Some(started);
        let deadline = deadline.map(|deadline| deadline.max(started + least));
        self.worker.start(move |is_abandoned| {
            player.advance(frame, Budget { deadline, is_abandoned });
            let is_wanted = runs_ahead && !is_abandoned();
            let preview = is_wanted.then(|| Preview::of(&player.run, spare, started));
            (player, preview)
        });
    }

    /// Takes the player back from the worker, and says whether it came.
    fn receive(&mut self, deadline: Option<Instant>) -> bool {
        let Some((mut player, mut preview)) = self.worker.wait(deadline) else { return false };
        player.run.recording.watched.clone_from(&self.recording().watched);
        player.run.recording.is_tracing = self.recording().is_tracing;
        player.news = player.news.or(self.player.news);
        let stand_in = Some(std::mem::replace(&mut self.player, player).run.timeline);
        if let Some(preview) = &mut preview {
            smooth(&mut self.timings.cost, preview.cost);
            let figures = self.preview.take().map(|earlier| earlier.figures);
            preview.spare = Spare { stand_in, figures };
        }
        self.preview = preview;
        true
    }
}
