//! Everything that can be done to a sandbox, as values.

use glam::DVec2;

use super::{Request, Sandbox, Tab};
use crate::scene::fill::Fill;
use crate::sim::{Body, Edit, Hold, Invalid, Solver, World};

#[derive(Clone, Debug)]
pub enum Command {
    /// An edit that is one step of undo.
    Edit(Edit),
    /// One of a run of edits by a slider or a handle, which are undone together.
    Adjust(egui::Id, Edit),
    /// Adds a body and selects it.
    Spawn(Body),
    /// Adds bodies at random. They are made smaller if they do not fit.
    Scatter(Fill),
    /// Takes a body in the hand, until [`Command::Release`].
    Lift(Hold),
    Carry {
        to: DVec2,
        velocity: DVec2,
    },
    Release(Option<DVec2>),
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// Puts every body back where it started, and keeps all other edits.
    Reset,
    /// Makes this moment the one that a reset returns to.
    StartHere,
    Select(Option<usize>),
    Partner(Option<usize>),
    /// Selects the next body, or the one before.
    Cycle(isize),
    Compare(Option<Solver>),
    Play(bool),
    Seek(f64),
    /// Steps a frame, forward or back.
    Step(i8),
    NextImpact,
    PreviousImpact,
}

fn hand() -> Option<egui::Id> {
    Some(egui::Id::unique("hand"))
}

impl Sandbox {
    /// Carries out a command. A refusal changes nothing, and becomes a message.
    pub fn run(&mut self, command: Command) {
        if let Err(invalid) = self.try_run(command) {
            self.requests.push(Request::Fault(format!("Nothing was changed: {invalid}.")));
        }
        self.sight.is_stale = true;
    }

    fn try_run(&mut self, command: Command) -> Result<(), Invalid> {
        let count = self.world().count();
        let is_holding = self.undo.continues(hand()) && self.world().held().is_some();
        // Whatever else is asked for, the hand lets go first.
        if is_holding
            && !matches!(
                command,
                Command::Carry { .. } | Command::Release(_) | Command::Play(_) | Command::Select(_)
            )
        {
            self.try_run(Command::Release(None))?;
        }
        match command {
            Command::Edit(edit) => self.edit(edit, None)?,
            Command::Adjust(gesture, edit) => self.edit(edit, Some(gesture))?,
            Command::Spawn(body) => {
                self.edit(Edit::Add(vec![body]), None)?;
                self.select(Some(count));
            }
            Command::Scatter(fill) => self.scatter(fill)?,
            Command::Lift(hold) => {
                self.undo.end_gesture();
                self.edit(Edit::Lift(hold), hand())?;
            }
            Command::Carry { to, velocity } if is_holding => {
                self.edit(Edit::Carry { to, velocity }, hand())?
            }
            Command::Release(velocity) if is_holding => {
                self.edit(Edit::Release(velocity), hand())
                    .or_else(|_| self.edit(Edit::Release(None), hand()))?;
                self.undo.end_gesture();
            }
            Command::Carry { .. } | Command::Release(_) => {}
            Command::Duplicate => {
                let Some(body) = self.selection().map(|index| self.world().body(index)) else {
                    return Ok(());
                };
                let beside = body.position() + DVec2::X * body.figure().extent().x * 2.25;
                self.try_run(Command::Spawn(Body { origin: None, ..body.at(beside) }))?;
            }
            Command::Delete => {
                self.selection().map_or(Ok(()), |index| self.edit(Edit::Remove(index), None))?
            }
            Command::Undo | Command::Redo => {
                if let Some(world) =
                    self.undo.step(self.timeline.world(), matches!(command, Command::Redo))
                {
                    self.put_in_place(world);
                }
            }
            Command::Reset => self.reset(),
            Command::StartHere => {
                let world = World::new(*self.world().settings(), self.world().bodies())?;
                self.undo.edited(Some(self.world().snapshot()), None);
                self.put_in_place(world);
            }
            Command::Select(selection) => self.select(selection),
            Command::Partner(partner) => self.partner = partner,
            Command::Cycle(by) => {
                let next = self.selection().map_or(by.min(0), |index| index as isize + by);
                self.select(next.checked_rem_euclid(count as isize).map(|index| index as usize));
            }
            Command::Compare(solver) => {
                self.ghost = solver.map(|solver| (solver, self.timeline.twin(solver)));
                self.recording.comparison.clear();
            }
            Command::Play(playing) => self.set_playing(playing),
            Command::Seek(time) => self.seek(time),
            Command::Step(frames) => self.step(frames),
            Command::NextImpact => self.seek_next_impact(),
            Command::PreviousImpact => self.seek_previous_impact(),
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        self.undo.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.undo.can_redo()
    }

    /// The next [`Command::Adjust`] is a new step of undo.
    pub fn end_adjustment(&mut self) {
        if !self.undo.continues(hand()) {
            self.undo.end_gesture();
        }
    }

    fn select(&mut self, selection: Option<usize>) {
        if self.selection != selection {
            (self.selection, self.partner) = (selection, None);
        }
        if selection.is_some() && self.tab == Tab::World {
            self.tab = Tab::Selection;
        }
    }

    fn edit(&mut self, edit: Edit, gesture: Option<egui::Id>) -> Result<(), Invalid> {
        self.world().check(&edit)?;
        let before = (!self.undo.continues(gesture)).then(|| self.world().snapshot());
        // A rewind can stop in the middle of an old drag, which a new future must not go on with.
        if before.is_some() && self.world().held().is_some() {
            self.timeline.edit(Edit::Release(None))?;
        }
        if edit.renumbers() {
            (self.selection, self.partner) = (None, None);
            self.recording.forget_bodies();
        }
        self.timeline.edit(edit)?;
        self.undo.edited(before, gesture);
        self.begin_new_future();
        Ok(())
    }

    fn put_in_place(&mut self, world: World) {
        if world.count() != self.world().count() {
            (self.selection, self.partner) = (None, None);
            self.recording.forget_bodies();
        }
        self.timeline.restore(world);
        if self.world().held().is_some() {
            self.timeline.edit(Edit::Release(None)).ok();
        }
        self.begin_new_future();
        self.stand_at_world_time();
    }

    fn reset(&mut self) {
        let world = self.world();
        if world.time() > 0.0 || self.timeline.end() > 0.0 {
            let start = world.restarted();
            self.undo.remember(world.snapshot());
            self.put_in_place(start);
        }
    }

    fn begin_new_future(&mut self) {
        let now = self.world().time();
        if let Some((solver, ghost)) = &mut self.ghost {
            if now <= self.timeline.start().max(ghost.start()) {
                *ghost = self.timeline.twin(*solver);
            } else {
                ghost.follow(&self.timeline, now, *solver);
            }
        }
        self.recording.forget_from(now);
        self.abandon_goal();
        self.take_sample();
    }

    fn scatter(&mut self, mut fill: Fill) -> Result<(), Invalid> {
        const TRIES: usize = 4;
        let existing: Vec<Body> = self.world().bodies().collect();
        crate::sim::limits::check_count(existing.len() + fill.count)?;
        let mut made = fill.make(&existing, self.world().settings());
        for _ in 1..TRIES {
            if made.is_err() {
                fill.model.shape = fill.model.shape().scaled(0.7).into();
                made = fill.make(&existing, self.world().settings());
            }
        }
        self.edit(Edit::Add(made?), None)
    }
}
