//! A sandbox's document, playback and view, and the one place where commands change them.

mod close_up;
mod looking;

use std::path::PathBuf;
use std::time::Duration;

use super::change::{Change, Refusal};
use super::command::{Build, Command, Hand, Look, Request, Time};
use super::document::Document;
use super::editing::{self, Additions, Editor};
use super::parts::{self, PartChange};
use super::playback::Playback;
use super::rules::{Moment, Rules};
use super::selection::BodyId;
use super::selection::id_of;
use super::sight::Sight;
use super::stage::{Layout, Stage};
use super::view::{Scales, Tab, Tool, View};
use crate::app::platform::Instant;
use crate::app::ui::Theme;
use crate::app::worker::Worker;
use crate::lesson::Aid;
use crate::scene::{Scene, Shading, bodies_as_text};
use crate::sim::World;

/// How long a command waits for its worker, so that all but a huge one takes effect at once.
const PATIENCE: Duration = Duration::from_millis(30);

pub struct State {
    pub document: Document,
    pub playback: Playback,
    pub view: View,
    pub rules: Rules,
    sight: Sight,
    /// Whether to fly in to the selected pair once time has got to where it is going.
    awaits_close_up: bool,
    /// The body of a close-up at a wall. It stays with the wall, whatever ε makes of them.
    at_wall: Option<BodyId>,
    additions: Additions,
    /// Writes the text for the clipboard.
    copier: Worker<String>,
    pub requests: Vec<Request>,
}

/// Whether the welcome scene's tips invite this: dragging bodies about, and dropping new ones in.
fn is_invited(command: &Command) -> bool {
    match command {
        Command::Hand(_) => true,
        Command::Build(Build::Draw(body)) => {
            matches!(Tool::of(body.shape()), Tool::Circle | Tool::Rect)
        }
        _ => false,
    }
}

impl State {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        let document = Document::new(scene, path);
        let (playback, view) = (Playback::new(document.start.world()), View::new(&document.start));
        Self::of(document, playback, view)
    }

    /// The same run, seen in the same way, with no file and nothing to undo.
    pub fn replica(&self) -> Self {
        let document = Document::of(self.document.start.clone(), None);
        Self::of(document, self.playback.replica(), self.view.clone())
    }

    fn of(document: Document, playback: Playback, view: View) -> Self {
        Self {
            document,
            playback,
            view,
            rules: Rules::Free,
            sight: Sight::default(),
            awaits_close_up: false,
            at_wall: None,
            additions: Additions::default(),
            copier: Worker::default(),
            requests: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        self.playback.world()
    }

    /// What was on show at the last [`State::look`].
    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    pub fn stage<'a>(&'a mut self, theme: &'a Theme, layout: Layout) -> Stage<'a> {
        self.look();
        self.last_stage(theme, layout)
    }

    /// The stage, for a caller that has looked since the last command.
    pub fn last_stage<'a>(&'a self, theme: &'a Theme, layout: Layout) -> Stage<'a> {
        let Self { document, playback, view, sight, rules, .. } = self;
        let is_adding = self.additions.are_pending();
        Stage { document, playback, view, sight, rules, is_adding, theme, layout }
    }

    /// Brings what is on show up to date with the world.
    pub fn look(&mut self) {
        if !self.sight.is_fresh {
            self.gather();
        }
        self.sight.classify(&self.playback);
    }

    /// Whether something is under way that the next frame will show more of.
    pub fn wants_frames(&self) -> bool {
        self.playback.wants_frames() || self.awaits_work()
    }

    /// How long that frame can wait.
    pub fn frame_delay(&self) -> Duration {
        let is_urgent = self.awaits_work() && !self.playback.runs_ahead();
        if is_urgent { Duration::ZERO } else { self.playback.delay() }
    }

    fn awaits_work(&self) -> bool {
        self.sight.is_classifying() || self.additions.are_pending() || self.copier.is_occupied()
    }

    pub fn can_undo(&self) -> bool {
        self.document.undo.can_undo() || self.additions.are_pending()
    }

    fn gather(&mut self) {
        let epsilon = self.view.trial_epsilon.unwrap_or(self.document.start.settings.epsilon);
        let (selection, is_close) = (&self.view.selection, self.view.rig.is_close_up());
        let is_at_wall = self.at_wall.is_some_and(|id| selection.contains(id));
        let keeps_wall = is_at_wall && (is_close || self.awaits_close_up);
        self.sight.gather(&self.playback, selection, epsilon, keeps_wall);
        let mut watched = self.sight.measured.clone();
        watched.extend(
            self.sight.selected.first().into_iter().chain(self.sight.pair.iter().flatten()),
        );
        watched.sort_unstable();
        watched.dedup();
        self.playback.watch(watched);
    }

    /// Keeps the frame of reference on the centre of mass, while that is asked for.
    pub fn follow_the_centre_of_mass(&mut self, moves_camera: bool) {
        self.look();
        let totals = || self.sight.totals(self.world());
        let frame = self.view.shows(Aid::CentreOfMassFrame).then(|| totals().centre_of_mass());
        self.view.set_frame(frame.flatten(), moves_camera);
    }

    pub fn note_draw_cost(&mut self, seconds: f64) {
        super::playback::smooth(&mut self.sight.draw_cost, seconds);
    }

    /// Plays for `elapsed` seconds of the wall clock, or goes on with a journey.
    pub fn advance(&mut self, elapsed: f64, deadline: Option<Instant>) {
        self.take_finished_work(Duration::ZERO);
        // The room that is being found for new bodies has to stay clear.
        let elapsed = if self.additions.are_pending() { 0.0 } else { elapsed };
        self.sight.is_fresh &= !self.playback.advance(elapsed, deadline);
        self.requests.extend(self.playback.take_news().map(|news| Request::News(news.into())));
        if self.awaits_close_up && !self.playback.is_busy() {
            self.fly_in();
        }
    }

    /// Adds the bodies that have found room, and hands over text that has been copied.
    fn take_finished_work(&mut self, patience: Duration) {
        let deadline = self.playback.has_budget.then(|| Instant::now() + patience);
        self.requests.extend(self.copier.wait(deadline).map(Request::Copy));
        let (world, start) = (self.playback.world(), &self.document.start);
        if let Some(addition) = self.additions.next(world, start, deadline) {
            self.sight.is_fresh = false;
            let outcome = addition.and_then(|addition| {
                editing::let_go(&mut self.editor())?;
                editing::add(&mut self.editor(), addition)
            });
            self.view.scales = Scales::of(&self.document.start, self.view.region);
            self.report(outcome);
        }
    }

    /// Takes a newer text of the scene's file.
    pub fn reload(&mut self, scene: Scene) {
        let outcome = editing::hand(&mut self.editor(), Hand::Release(glam::DVec2::ZERO));
        self.report(outcome);
        self.additions = Additions::default();
        let old = self.document.start.clone();
        self.editor().reload(scene);
        self.view.reload(&old, &self.document.start);
        self.sight.is_fresh = false;
    }

    fn editor(&mut self) -> Editor<'_> {
        let Self { document, playback, view, .. } = self;
        Editor { document, playback, selection: &mut view.selection }
    }

    /// Carries out a command, if the rules allow. A refusal changes nothing, and becomes a message.
    pub fn run(&mut self, command: impl Into<Command>) {
        let (command, selection) = (command.into(), self.view.selection.ids());
        let (is_playing, is_holding) = (self.playback.is_playing(), self.world().held().is_some());
        match self.rules.objection(&command, Moment { selection, is_playing, is_holding }) {
            Some(objection) => self.requests.push(Request::News(objection.into())),
            None => self.run_regardless(command),
        }
    }

    /// The same for whoever makes the rules.
    pub fn run_regardless(&mut self, command: impl Into<Command>) {
        let command = command.into();
        if matches!(command, Command::Build(_) | Command::Hand(_) | Command::Time(_)) {
            self.sight.is_fresh &= !self.playback.catch_up();
        }
        let may_start_work = matches!(command, Command::Build(_) | Command::Look(Look::Copy));
        let tip_action = command.tip_action(self.playback.is_playing());
        let is_only_play = self.document.start.is_only_played_with && is_invited(&command);
        self.awaits_close_up &= matches!(command, Command::Look(_));
        let outcome = match command {
            Command::Build(build) => self.build(build),
            Command::Hand(hand) => {
                self.sight.is_fresh = false;
                editing::hand(&mut self.editor(), hand)
            }
            Command::Time(time) => self.move_in_time(time).map(|()| None),
            Command::Look(look) => self.change_view(look),
            Command::Ask(request) => Ok(Some(request)),
            Command::Refuse(refusal) => Err(refusal),
        };
        self.view.tips.done.extend(tip_action.filter(|_| outcome.is_ok()));
        self.document.start.is_only_played_with |= is_only_play;
        self.report(outcome);
        if may_start_work {
            self.take_finished_work(PATIENCE);
        }
    }

    fn report(&mut self, outcome: Result<Option<Request>, Refusal>) {
        let refuse = |refusal| Some(Request::Fault(format!("Nothing was changed: {refusal}.")));
        self.requests.extend(outcome.unwrap_or_else(refuse));
    }

    fn build(&mut self, build: Build) -> Result<Option<Request>, Refusal> {
        self.sight.is_fresh = false;
        editing::let_go(&mut self.editor())?;
        let (draws, resets) = (matches!(build, Build::Draw(_)), matches!(build, Build::Reset));
        let epsilon = self.document.start.settings.epsilon;
        let attaches = matches!(build, Build::Attach(_));
        // An arrow that is being dragged must keep its scale, or it would run from the pointer.
        let keeps_scales = matches!(
            build,
            Build::Change(_, Some(_)) | Build::Adjust(.., Some(_)) | Build::Place(..)
        );
        match &build {
            Build::Cut => self.copy(),
            Build::Change(change, _) => self.reveal_colour(change),
            Build::Adjust(_, PartChange::Kind(kind), _) => self.view.tools.joint = *kind,
            _ => {}
        }
        let (view, paste_at) = (self.view.camera().visible(), self.view.paste_at.take());
        let (document, playback) = (&mut self.document, &mut self.playback);
        let mut editor = Editor { document, playback, selection: &mut self.view.selection };
        let request = editing::build(&mut editor, &mut self.additions, build, view, paste_at)?;

        let start = &self.document.start;
        if let Some(body) = start.bodies.last().filter(|_| draws) {
            self.view.tools.drew(id_of(body));
        }
        self.view.tools.learn(&start.bodies);
        self.view.tab = if attaches { Tab::Selection } else { self.view.tab };
        if !keeps_scales {
            self.view.scales = Scales::of(start, self.view.region);
        }
        if resets || start.settings.epsilon != epsilon {
            self.view.trial_epsilon = None;
        }
        if resets {
            self.bring_the_start_into_view();
        } else if start.settings.epsilon != epsilon {
            self.follow_band();
        }
        Ok(request)
    }

    /// Someone who picks a colour wants to see it.
    fn reveal_colour(&mut self, change: &Change) {
        if let Change::Colour(Some(_)) = change {
            self.view.shading = Shading::Colour;
        }
    }

    fn move_in_time(&mut self, time: Time) -> Result<(), Refusal> {
        self.sight.is_fresh = false;
        if !matches!(time, Time::Play(_) | Time::Speed(_) | Time::Faster(_)) {
            editing::let_go(&mut self.editor())?;
        }
        let playback = &mut self.playback;
        playback.trace(self.view.shows(Aid::LastingTrails));
        match time {
            Time::Play(playing) => playback.set_playing(playing),
            Time::Seek(time) => playback.seek(time),
            Time::Step(frames) => playback.step(frames),
            Time::NextImpact => playback.seek_next_impact(),
            Time::PreviousImpact => playback.seek_previous_impact(),
            Time::Speed(speed) => playback.speed = speed,
            Time::Faster(faster) => playback.change_speed(faster),
            Time::PauseOnImpact(pauses) => playback.pause_on_impact = pauses,
            Time::LeaveImpact => playback.leave_impact(),
            Time::Compare(solver) => {
                playback.compare(solver);
                self.view.is_dock_open |= solver.is_some();
            }
        }
        Ok(())
    }

    fn copy(&mut self) {
        let selected = self.view.selection.indices(self.world());
        let bodies: Vec<_> = selected.iter().map(|&index| self.world().body(index)).collect();
        if !bodies.is_empty() {
            let mechanism = parts::among(self.world(), &selected);
            self.copier.start(move |_| bodies_as_text(&bodies, &mechanism));
        }
    }
}
