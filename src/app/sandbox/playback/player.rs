//! A run, and where in it time is going. One frame's work on it is [`Player::advance`].

use std::time::Duration;

use super::journey::{Finding, Journey};
use super::run::{Budget, Run};
use crate::app::platform::Instant;
use crate::sim::{Timeline, World, limits};

/// The time that a second solver gets in a frame, however long the first one took.
const GHOST_BUDGET: Duration = Duration::from_millis(5);
/// With so many lasting contacts, it is costly to show a moment between two steps.
const MANY_CONTACTS: usize = 100;
/// In steps: the shortest frame that ends with a step, and how far from the playhead that may be.
const LEAST_SPAN: f64 = 0.9;
const LEEWAY: f64 = 0.75;

pub struct Player {
    pub run: Run,
    pub playing: bool,
    /// The time on show. The world may stand at the end of a step near it.
    pub playhead: f64,
    /// Whether time stopped because of an impact.
    pub at_impact: bool,
    pub journey: Option<Journey>,
    pub ghost_is_behind: bool,
    /// Something to tell the user.
    pub news: Option<&'static str>,
}

/// What a frame asks of a player that is playing.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Seconds of the wall clock, and of the scene's.
    pub elapsed: f64,
    pub span: f64,
    /// What the span usually is.
    pub usual_span: f64,
    pub pause_on_impact: bool,
}

impl Player {
    pub fn new(world: World) -> Self {
        Self {
            run: Run::new(world),
            playing: false,
            playhead: 0.0,
            at_impact: false,
            journey: None,
            ghost_is_behind: false,
            news: None,
        }
    }

    /// A copy that can be shown, and edited, in place of this one, given its timeline's.
    pub fn stand_in(&self, timeline: Timeline) -> Self {
        Self { run: self.run.stand_in(timeline), journey: self.journey.clone(), ..*self }
    }

    pub fn world(&self) -> &World {
        self.run.timeline.world()
    }

    pub fn set_playing(&mut self, playing: bool) {
        (self.playing, self.playhead) = (playing, self.run.now());
        (self.journey, self.at_impact) = (None, false);
    }

    /// Plays for a frame, or goes on with a journey.
    pub fn advance(&mut self, frame: Frame, budget: Budget) {
        let (time, collisions) = (self.run.now(), self.world().collisions());
        if self.playing && frame.elapsed > 0.0 {
            self.play(frame, budget);
            let impacts = self.world().collisions().saturating_sub(collisions);
            let bodies = self.world().count();
            self.run.recording.suit_glow_to(impacts, bodies, frame.elapsed);
        }
        while let Some(journey) = self.journey.take() {
            let (rest, finding) = journey.pursue(&mut self.run, budget);
            match finding {
                Some(Finding::Impact) => self.at_impact = true,
                Some(Finding::NoImpact) => self.news = Some("No impact lies ahead."),
                None => {}
            }
            (self.journey, self.playhead) = (rest, self.run.now());
            // What was passed on the way is not for show.
            self.run.recording.end_animations();
            if budget.is_spent() {
                break;
            }
        }
        if self.run.now() < time {
            self.run.recording.end_animations();
        }
        let deadline = budget.deadline.map(|deadline| deadline.max(Instant::now() + GHOST_BUDGET));
        self.ghost_is_behind = !self.run.catch_ghost_up(Budget { deadline, ..budget });
    }

    fn play(&mut self, frame: Frame, budget: Budget) {
        let from = self.playhead;
        let wanted = (from + frame.span).min(*limits::TIME.end());
        let progress =
            self.run.forward(self.moment_for(wanted, frame), frame.pause_on_impact, budget);
        self.playhead = if progress.arrived { wanted } else { self.run.now().clamp(from, wanted) };
        if frame.pause_on_impact && progress.impact.is_some() {
            self.set_playing(false);
            self.at_impact = true;
        }
    }

    /// The moment to show for a time of the playhead.
    ///
    /// To show a pile between two steps is to solve a step again, so a frame ends with a step if it is
    /// about as long as one. Within the leeway it takes its usual number of steps. Otherwise frames that
    /// end near the middle of a step would take none and two in turn.
    fn moment_for(&self, playhead: f64, frame: Frame) -> f64 {
        let (world, dt) = (self.world(), self.world().settings().dt);
        let is_pile = world.is_stepping() && world.loads().nth(MANY_CONTACTS).is_some();
        if !is_pile || frame.usual_span < LEAST_SPAN * dt {
            return playhead;
        }
        let (usual, wanted) = (((self.run.now() + frame.usual_span) / dt).round(), playhead / dt);
        usual.max((wanted - LEEWAY).ceil()).min((wanted + LEEWAY).floor()) * dt
    }
}
