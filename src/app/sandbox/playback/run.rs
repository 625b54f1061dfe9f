//! One run of the scene: its timeline, a second solver's beside it, and what is kept for show.

use std::time::Instant;

use glam::DVec2;

use super::recording::{FRAME, Recording};
use crate::sim::{DEFAULT_BOUND, Edit, Impact, Invalid, Observer, Solver, Timeline, World};

/// Work between looks at the clock.
const CLOCK_WORK: u64 = 256;
/// A long jump into new time is taken in strides that grow by one part in this many.
const STRIDES: f64 = 50.0;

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

/// Ends a run at a deadline, or at an impact.
#[derive(Default)]
struct Timer<'a> {
    recording: Option<&'a mut Recording>,
    deadline: Option<Instant>,
    work: u64,
    stop_at_impact: bool,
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

pub fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl Run {
    pub fn new(world: World) -> Self {
        let mut recording = Recording::default();
        recording.sample(&world);
        Self { timeline: Timeline::new(world, DEFAULT_BOUND), ghost: None, recording }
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
        self.recording.sample(self.timeline.world());
    }

    pub fn compare(&mut self, solver: Option<Solver>) {
        self.ghost = solver.map(|solver| (solver, self.timeline.twin(solver)));
        self.recording.comparison.clear();
    }

    pub fn forward(
        &mut self,
        target: f64,
        stop_at_impact: bool,
        deadline: Option<Instant>,
    ) -> Progress {
        let (from, mut latest) = (self.now(), None);
        let mut reached = from;
        loop {
            // Strides let the plots have samples of a long jump.
            let stride = (FRAME * Recording::sparseness(self.timeline.world()))
                .max((reached - from) / STRIDES);
            reached =
                target.min((reached + stride).max(self.recording.end()).max(reached.next_up()));
            let recording = Some(&mut self.recording);
            let mut timer = Timer { recording, deadline, work: 0, stop_at_impact, latest };
            let arrived = self.timeline.play_to(reached, &mut timer);
            latest = timer.latest;
            self.recording.sample(self.timeline.world());
            let stops = (stop_at_impact && latest.is_some()) || is_past(deadline);
            if !arrived || reached >= target || stops {
                return Progress { arrived: arrived && reached >= target, impact: latest };
            }
        }
    }

    /// Goes forward or back, and says whether it arrived.
    pub fn travel(&mut self, target: f64, deadline: Option<Instant>) -> bool {
        if target > self.timeline.end() && self.now() >= self.timeline.end() {
            return self.forward(target, false, deadline).arrived;
        }
        let within = target.min(self.timeline.end());
        let mut timer =
            Timer { recording: Some(&mut self.recording), deadline, ..Timer::default() };
        let arrived = self.timeline.go_to(within, &mut timer);
        self.recording.end_animations();
        arrived && (within == target || self.forward(target, false, deadline).arrived)
    }

    /// Says whether the second solver, if there is one, has reached the present.
    pub fn catch_ghost_up(&mut self, deadline: Option<Instant>) -> bool {
        let time = self.now();
        let Some((_, ghost)) = &mut self.ghost else { return true };
        let mut timer = Timer { deadline, ..Timer::default() };
        // A fixed-step ghost may stand up to half a step ahead, which is no reason to go back.
        let ahead = ghost.world().timestamp() - time;
        let is_near =
            ghost.world().solver() != Solver::Exact && ahead <= ghost.world().settings().dt / 2.0;
        let arrived =
            if is_near { ghost.play_to(time, &mut timer) } else { ghost.go_to(time, &mut timer) };
        if arrived {
            self.recording.compare(self.timeline.world(), ghost.world());
        }
        arrived
    }
}
