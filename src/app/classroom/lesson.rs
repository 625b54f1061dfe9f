//! A lesson in progress. It has a sandbox and a lab of its own, so the user's work is untouched.

use super::attempt::{Attempt, LastTry};
use super::logbook::Logbook;
use super::record::{LessonRecord, Round, StepRecord};
use super::shelf;
use crate::app::lab::Lab;
use crate::app::sandbox::{Build, Command, Look, Request, Rules, Sandbox, State, Time, id_at};
use crate::app::ui::fonts;
use crate::lab::Case;
use crate::lesson::{
    Action, Effect, Lesson, LessonStep, LiveText, Quantity, Situation, SoftHit, SoftHits,
};
use crate::sim::{Edit, World};

/// A step's words, with their numbers as they were when it began.
#[derive(Default)]
pub struct Wording {
    pub text: String,
    pub task: String,
    pub hint: String,
    pub write: String,
    pub choices: Vec<String>,
}

impl SoftHits for State {
    fn latest_on(&self, body: usize) -> Option<SoftHit> {
        let (now, mut hits) = (self.world().time(), self.playback.recording().hits.iter());
        let hit = hits.rfind(|hit| hit.began <= now && hit.involves(body))?;
        let duration = hit.length().min(now - hit.began);
        let so_far = hit.points.iter().take_while(|[time, _]| *time <= duration);
        Some(SoftHit { duration, peak_force: so_far.fold(0.0, |most, it| it[1].max(most)) })
    }
}

pub struct Classroom {
    lesson: Lesson,
    pub step: usize,
    pub record: LessonRecord,
    /// The record as it was when it last agreed with the logbook.
    kept: LessonRecord,
    /// The student's [turn](super::pages::Pages::turn).
    pub turn: u64,
    pub wording: Wording,
    pub attempt: Attempt,
    pub(super) last_try: LastTry,
    /// The scene's start, and the revision that it is of.
    start: (World, u64),
    /// What the step allows until it is done.
    pub(super) rules: Rules,
    /// The lab's case as the step and its controls have made it, and how often they changed it.
    pub(super) case: (Case, u64),
    /// What is left of a solution that is being shown, last action first.
    script: Vec<Action>,
    /// The time at which the script's `play` ends.
    playing_until: Option<f64>,
    /// Whether the step's tables and plots are being kept shut, to leave room for its choices.
    pub(super) dock_waits: bool,
    /// A press of Tab that is being kept for the step's first field.
    pub holds_tab: bool,
    pub sandbox: Sandbox,
    pub lab: Lab,
}

impl Classroom {
    /// Opens at the first step that is not done.
    pub fn new(mut lesson: Lesson, logbook: &mut Logbook) -> Self {
        logbook.catch_up();
        let record = shelf::enrol(&mut lesson, logbook);
        let mut classroom = Self {
            step: 0,
            // Opening a lesson lists it, which is a change to be kept.
            kept: LessonRecord { is_listed: false, ..record.clone() },
            record,
            turn: logbook.pages().turn,
            wording: Wording::default(),
            attempt: Attempt::default(),
            last_try: LastTry::default(),
            start: (lesson.scene.world(), 0),
            rules: Rules::Free,
            case: Default::default(),
            script: Vec::new(),
            playing_until: None,
            dock_waits: false,
            holds_tab: false,
            sandbox: Sandbox::new(lesson.scene.clone(), None),
            lab: Lab::default(),
            lesson,
        };
        let is_undone = |(step, record): (&LessonStep, &StepRecord)| {
            record.first_mark.is_none() || (step.write.is_some() && record.sentence.is_none())
        };
        let first = classroom.lesson.steps.iter().zip(&classroom.record.steps).position(is_undone);
        classroom.begin(first.unwrap_or(0));
        classroom
    }

    /// Merges what was done here with what other windows have done. Returns whether it is still
    /// this student's turn; if not, nothing is kept.
    pub fn keep_progress(&mut self, logbook: &mut Logbook) -> bool {
        let Self { record, kept, turn, lesson: Lesson { name, path, .. }, .. } = self;
        if record != kept {
            logbook.change(|pages| match (pages.turn > *turn, pages.record_mut(name, path)) {
                (true, _) => {}
                (_, Some(stored)) => *stored = record.merged(kept, stored),
                (_, None) => pages.lessons.push(record.clone()),
            });
            kept.clone_from(record);
        }
        if let Some(stored) = logbook.record(name, path).filter(|stored| *stored != record) {
            *record = record.merged(kept, stored);
            kept.clone_from(record);
        }
        std::mem::replace(turn, logbook.pages().turn) >= logbook.pages().turn
    }

    pub fn lesson(&self) -> &Lesson {
        &self.lesson
    }

    pub fn is_in_the_lab(&self) -> bool {
        self.lesson.case.is_some()
    }

    pub fn current(&self) -> &LessonStep {
        &self.lesson.steps[self.step]
    }

    /// Tells this student's work on this step from any other, for what a field remembers.
    pub(super) fn place(&self) -> egui::Id {
        egui::Id::unique((self.turn, &self.record.name, &self.record.path, self.step))
    }

    pub fn round(&self) -> &Round {
        &self.record.steps[self.step].round
    }

    pub(super) fn step_record(&mut self) -> &mut StepRecord {
        &mut self.record.steps[self.step]
    }

    pub fn awaits_prediction(&self) -> bool {
        self.current().has_prediction() && self.round().prediction.is_none()
    }

    /// Starts a step from the lesson's own scene.
    pub fn begin(&mut self, index: usize) {
        (self.step, self.script, self.playing_until) = (index, Vec::new(), None);
        let (step, old) = (self.current().clone(), &self.sandbox.state);
        let (has_budget, mut camera) = (old.playback.has_budget, *old.view.camera());
        let screen = old.view.screen;
        (self.sandbox, self.lab) = (Sandbox::new(self.lesson.scene.clone(), None), Lab::default());
        if let Some(case) = step.case.as_ref().or(self.lesson.case.as_ref()) {
            self.lab.start_over(case.clone());
            self.lab.is_a_question = true;
        }
        let (state, whole) = (&mut self.sandbox.state, self.lesson.scene.world());
        let ids = |indices: &[usize]| indices.iter().map(|&k| id_at(&whole, k)).collect::<Vec<_>>();
        (state.playback.has_budget, state.view.screen, self.dock_waits) =
            (has_budget, screen, false);
        state.run(Look::Select(ids(&step.without)));
        state.run(Build::Delete);
        state.run(Time::Compare(self.lesson.compare));
        state.run(Time::PauseOnImpact(step.pauses_at_impacts));
        while state.playback.speed > step.speed {
            state.run(Time::Faster(false));
        }
        for action in &step.setup {
            self.perform(action, None);
            let deadline = crate::app::platform::Instant::now() + std::time::Duration::from_secs(1);
            self.sandbox.state.advance(0.0, Some(deadline));
        }
        let (state, selected) = (&mut self.sandbox.state, ids(&step.select));
        state.run(Look::Select(selected.first().copied().into_iter().collect()));
        state.run(Look::Partner(selected.get(1).copied()));
        // The instruments are laid out on the canvas as it stands.
        std::mem::swap(&mut state.view.rig.camera, &mut camera);
        state.view.open_on(step.view.unwrap_or(state.view.region), &state.document.start);
        state.view.aids.clear();
        step.show.iter().for_each(|&aid| state.view.show(aid, true));
        state.document.forget_edits();
        state.look();
        self.start = (state.document.start.world(), state.document.revision());
        self.rules = if step.is_free { Rules::Free } else { Rules::OnlyMove(ids(&step.drag)) };
        self.attempt = Attempt::from(self.experiment());
        self.case.0 = self.lab.case().clone();
        self.last_try = self.no_try_yet();

        let fill = |text: &LiveText| text.fill(&self.situation());
        let [task, hint, write] = [&step.task, &step.hint, &step.write]
            .map(|it| it.as_ref().map(fill).unwrap_or_default());
        let (text, choices) = (fill(&step.text), step.choices.iter().map(fill).collect());
        self.step_record().question = fonts::unmarked(&format!("{text} {write}"));
        self.wording = Wording { text, task, hint, write, choices };
        self.enforce();
    }

    /// Clears the step's screen for another go. Its mark, and what was first answered, stay.
    pub fn start_again(&mut self) {
        self.step_record().round = Round::default();
        self.begin(self.step);
    }

    /// Goes to the next step or the one before, and says whether there was one.
    pub fn turn(&mut self, forward: bool) -> bool {
        let step = if forward { self.step + 1 } else { self.step.saturating_sub(1) };
        let exists = step < self.lesson.steps.len();
        if exists {
            self.begin(step);
        }
        exists
    }

    /// Whether [`Classroom::help`] would give the hint.
    pub fn has_a_hint_left(&self) -> bool {
        self.current().hint.is_some() && !self.round().has_hint && self.round().outcome.is_none()
    }

    pub fn can_show_solution(&self) -> bool {
        !self.current().solution.is_empty() || self.awaits_reading()
    }

    /// Offers the hint, and the next time shows the solution.
    pub fn help(&mut self) {
        let is_open = self.round().outcome.is_none();
        if self.awaits_prediction() {
            self.sandbox.state.requests.push(Request::News("Make your prediction first.".into()));
        } else if self.has_a_hint_left() {
            let record = self.step_record();
            (record.round.has_hint, record.had_hint) = (true, true);
        } else if self.can_show_solution() {
            let record = self.step_record();
            (record.round.was_shown, record.saw_solution) =
                (is_open, record.saw_solution || is_open);
            if !self.awaits_reading() {
                self.begin(self.step);
                self.script = self.current().solution.iter().rev().cloned().collect();
            }
        }
    }

    /// Makes the first Tab go to the step's fields, and not to the menus. Call it before they are drawn.
    pub fn catch_tab(&mut self, context: &egui::Context) {
        let has_fields = !self.current().controls.is_empty()
            || self.current().number.is_some()
            || self.awaits_sentence();
        self.holds_tab = has_fields
            && context.memory(|memory| memory.focused().is_none())
            && context
                .input(|input| input.key_pressed(egui::Key::Tab) && input.modifiers.is_none());
        if self.holds_tab {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
    }

    pub fn situation(&self) -> Situation<'_> {
        let state = &self.sandbox.state;
        Situation {
            world: state.world(),
            start: &self.start.0,
            ghost: state.playback.ghost().map(|(_, ghost)| ghost),
            case: self.is_in_the_lab().then(|| self.lab.case()),
            hits: Some(state),
            tested: state.sight().survey.tested,
            answer: None,
        }
    }

    /// A control sets a starting value, so that is what it shows while time runs.
    pub fn starting_value(&self, control: &Quantity) -> f64 {
        control.value(&Situation { world: &self.start.0, ..self.situation() })
    }

    /// Changes whenever the student sets up something new.
    pub fn experiment(&self) -> [u64; 2] {
        [self.sandbox.state.document.revision(), self.case.1]
    }

    pub(super) fn is_showing_solution(&self) -> bool {
        !self.script.is_empty() || self.playing_until.is_some()
    }

    /// Carries out an action at once. Edits with the same `gesture` are undone together.
    fn perform(&mut self, action: &Action, gesture: Option<egui::Id>) {
        let effect = action.effect(&self.situation()).map_err(|fault| fault.to_string());
        let outcome = effect.and_then(|effect| {
            let command: Command = match effect {
                Effect::Lab(change) => {
                    self.lab.apply(change)?;
                    self.accept_the_case();
                    return Ok(());
                }
                Effect::World(Edit::Configure(settings)) => {
                    Build::Configure(settings, gesture).into()
                }
                Effect::World(Edit::Set(_, body)) => Build::Replace(vec![body], gesture).into(),
                Effect::World(Edit::SetEach(bodies)) => {
                    Build::Replace(bodies.into_iter().map(|(_, body)| body).collect(), gesture)
                        .into()
                }
                Effect::World(edit) => {
                    unreachable!("a lesson only sets values, and cannot {edit:?}")
                }
                Effect::Play(seconds) => {
                    Time::Seek(self.sandbox.state.world().time() + seconds).into()
                }
                Effect::NextImpact => Time::NextImpact.into(),
                Effect::Reset => Build::Reset.into(),
            };
            self.sandbox.state.run_regardless(command);
            Ok(())
        });
        let refusal = outcome.err().map(|fault| format!("Nothing was changed: {fault}."));
        self.sandbox.state.requests.extend(refusal.map(Request::Fault));
    }

    /// Sets a control's value. That is a new experiment, so it goes back to the start.
    pub fn set(&mut self, quantity: Quantity, value: f64, gesture: Option<egui::Id>) {
        (self.script, self.playing_until) = (Vec::new(), None);
        self.sandbox.state.run(Build::Reset);
        self.perform(&Action::Set(quantity, value), gesture);
    }

    fn follow_script(&mut self) {
        let state = &mut self.sandbox.state;
        let (now, is_playing) = (state.world().time(), state.playback.is_playing());
        if let Some(until) = self.playing_until.take_if(|until| now >= *until || !is_playing) {
            state.run(if is_playing { Time::Seek(until) } else { Time::Play(false) });
        }
        while !self.sandbox.state.playback.is_busy()
            && let Some(action) = self.script.pop()
        {
            if let Action::Play(seconds) = action {
                self.playing_until = Some(self.sandbox.state.world().time() + seconds);
                self.sandbox.state.run(Time::PauseOnImpact(false));
                self.sandbox.state.run(Time::Play(true));
            } else {
                self.perform(&action, None);
            }
        }
    }

    /// Call it once a frame. While `is_pressing`, a slider or a body is still on its way.
    pub fn update(&mut self, is_pressing: bool) {
        self.enforce();
        self.follow_script();
        let state = &mut self.sandbox.state;
        state.look();
        if self.start.1 != state.document.revision() {
            self.start = (state.document.start.world(), state.document.revision());
        }
        self.mark(is_pressing);
        self.enforce();
    }
}
