//! One run of the scene: its timeline, a second solver's beside it, and what is kept for show.

use glam::DVec2;

use super::recording::{FRAME, Recording};
use crate::app::platform::Instant;
use crate::geometry::CompactFigure;
use crate::sim::{
    DEFAULT_BOUND, Edit, Impact, Invalid, Observer, SoftForce, Solver, Timeline, World,
};

/// Work between looks at the clock.
const CLOCK_WORK: u64 = 256;
/// A long jump into new time is taken in strides that grow by one part in this many. A step in a
/// plot is as wide as its stride.
const STRIDES: f64 = 500.0;

pub struct Run {
    pub timeline: Timeline,
    /// The same past under a second solver.
    pub ghost: Option<(Solver, Timeline)>,
    pub recording: Recording,
}

/// How far a run got.
pub struct Progress {
    pub arrived: bool,
    /// The moment of the latest impact on the way.
    pub impact: Option<f64>,
}

/// When a frame's work is to stop.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub deadline: Option<Instant>,
    pub is_abandoned: &'a dyn Fn() -> bool,
}

impl Budget<'_> {
    pub fn is_spent(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline) || (self.is_abandoned)()
    }
}

/// Ends a run when the budget is spent, or at an impact.
struct Timer<'a> {
    recording: Option<&'a mut Recording>,
    budget: Budget<'a>,
    work: u64,
    stop_at_impact: bool,
    latest: Option<f64>,
    /// Whether to stop when a soft hit wants a sample, and whether one does.
    stop_to_sample: bool,
    wants_sample: bool,
}

impl<'a> Timer<'a> {
    fn new(recording: Option<&'a mut Recording>, budget: Budget<'a>) -> Self {
        Self {
            recording,
            budget,
            work: 0,
            stop_at_impact: false,
            latest: None,
            stop_to_sample: false,
            wants_sample: false,
        }
    }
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
        self.wants_sample
            || (self.stop_at_impact && self.latest.is_some())
            || (look && self.budget.is_spent())
    }

    fn is_abandoned(&self) -> bool {
        (self.budget.is_abandoned)()
    }

    fn soft_force(&mut self, force: &SoftForce) {
        let is_due = self.recording.as_mut().is_some_and(|recording| recording.soft_force(force));
        self.wants_sample |= is_due && self.stop_to_sample;
    }

    fn depenetrated(&mut self, index: usize, shift: DVec2) {
        if let Some(recording) = &mut self.recording {
            recording.depenetrated(index, shift);
        }
    }
}

impl Run {
    pub fn new(world: World) -> Self {
        let mut recording = Recording::default();
        recording.sample(&world, false);
        Self { timeline: Timeline::new(world, DEFAULT_BOUND), ghost: None, recording }
    }

    /// A copy that can be shown, and edited, in place of this one, given its timeline's.
    pub fn stand_in(&self, timeline: Timeline) -> Self {
        Self {
            timeline,
            ghost: self.ghost.as_ref().map(|(solver, ghost)| (*solver, ghost.stand_in())),
            recording: self.recording.clone(),
        }
    }

    /// The figures as they are to be drawn. `spare` is a list whose memory can be used again.
    pub fn figures(&self, spare: Option<Vec<CompactFigure>>) -> Vec<CompactFigure> {
        let mut figures = spare.unwrap_or_default();
        figures.clear();
        figures.extend(self.timeline.world().compact_figures());
        for (figure, offset) in figures.iter_mut().zip(self.recording.offsets()) {
            figure.position += offset;
        }
        figures
    }

    pub fn now(&self) -> f64 {
        self.timeline.world().timestamp()
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), Invalid> {
        let renumbers = edit.renumbers();
        self.timeline.edit(edit)?;
        self.begin_new_future(renumbers);
        Ok(())
    }

    /// Puts a world in place at its own time.
    pub fn restore(&mut self, world: World) {
        let renumbers = world.count() != self.timeline.world().count();
        self.timeline.restore(world);
        if self.timeline.world().held().is_some() {
            self.timeline.edit(Edit::Release(None)).ok();
        }
        self.recording.end_animations();
        self.begin_new_future(renumbers);
    }

    fn begin_new_future(&mut self, renumbered: bool) {
        let now = self.now();
        if let Some((solver, ghost)) = &mut self.ghost {
            if now <= self.timeline.start().max(ghost.start()) {
                *ghost = self.timeline.twin(*solver);
            } else {
                ghost.follow(&self.timeline, now, *solver);
            }
        }
        if renumbered {
            self.recording.forget_bodies();
        }
        self.recording.forget_from(now);
        self.recording.sample(self.timeline.world(), false);
    }

    pub fn compare(&mut self, solver: Option<Solver>) {
        self.ghost = solver.map(|solver| (solver, self.timeline.twin(solver)));
        self.recording.comparison.clear();
    }

    pub fn forward(&mut self, target: f64, stop_at_impact: bool, budget: Budget) -> Progress {
        let (from, mut latest) = (self.now(), None);
        let mut reached = from;
        loop {
            // Strides let the plots have samples of a long jump.
            let may_skip = stop_at_impact || !self.recording.is_tracing;
            let long = if may_skip { (reached - from) / STRIDES } else { 0.0 };
            let stride = (FRAME * Recording::sparseness(self.timeline.world())).max(long);
            let next = (reached + stride).max(self.recording.end()).max(reached.next_up());
            // A frame that is a little longer than a stride is not cut in two.
            reached = if next + stride / 2.0 < target { next } else { target };
            let recording = Some(&mut self.recording);
            let mut timer = Timer {
                stop_at_impact,
                latest,
                stop_to_sample: true,
                ..Timer::new(recording, budget)
            };
            let arrived = self.timeline.play_to(reached, &mut timer);
            let wants_sample = timer.wants_sample;
            latest = timer.latest;
            self.recording.sample(self.timeline.world(), true);
            let stops = (stop_at_impact && latest.is_some()) || budget.is_spent();
            if wants_sample && !arrived && !stops {
                reached = self.now();
            } else if !arrived || reached >= target || stops {
                return Progress { arrived: arrived && reached >= target, impact: latest };
            }
        }
    }

    /// Goes forward or back, and says whether it arrived.
    pub fn travel(&mut self, target: f64, budget: Budget) -> bool {
        if target > self.timeline.end() && self.now() >= self.timeline.end() {
            return self.forward(target, false, budget).arrived;
        }
        let within = target.min(self.timeline.end());
        let mut timer = Timer::new(Some(&mut self.recording), budget);
        let arrived = self.timeline.go_to(within, &mut timer);
        self.recording.end_animations();
        arrived && (within == target || self.forward(target, false, budget).arrived)
    }

    /// Says whether the second solver, if there is one, has reached the present.
    pub fn catch_ghost_up(&mut self, budget: Budget) -> bool {
        let time = self.now();
        let Some((_, ghost)) = &mut self.ghost else { return true };
        let mut timer = Timer::new(None, budget);
        // A fixed-step ghost may stand up to half a step ahead, which is no reason to go back.
        let ahead = ghost.world().timestamp() - time;
        let is_near = ghost.world().solver() == Solver::Textbook
            && ahead <= ghost.world().settings().dt / 2.0;
        let arrived =
            if is_near { ghost.play_to(time, &mut timer) } else { ghost.go_to(time, &mut timer) };
        if arrived {
            self.recording.compare(self.timeline.world(), ghost.world());
        }
        arrived
    }
}
