//! Lessons in the window: the list of them, one in progress, and the student's logbook.

mod attempt;
mod cards;
mod clicks;
mod lesson;
mod list;
mod logbook;
mod marking;
mod pages;
mod panel;
mod record;
mod request;
mod rules;
mod shelf;
mod step;
mod style;
mod tries;
mod upgrade;

pub use lesson::Classroom;
pub use list::{Choice, LessonList};
pub use logbook::Logbook;
pub use pages::Pages;
#[cfg(test)]
pub use record::Mark;

use super::sandbox::Layout;
use super::ui::{Notices, Theme};
use request::LessonRequest;

/// One frame of a lesson. Returns whether the student wants to go back to the list.
pub fn show(
    ui: &mut egui::Ui,
    classroom: &mut Classroom,
    theme: &Theme,
    notices: &mut Notices,
) -> bool {
    let shown = |classroom: &Classroom| {
        let moment = (classroom.experiment(), classroom.sandbox.state.world().timestamp());
        let words = (classroom.attempt.feedback.clone(), classroom.awaits_reading());
        (moment, words, classroom.step, classroom.round().clone())
    };
    classroom.sandbox.state.look();
    let (before, requests) = (shown(classroom), panel::show(ui, classroom, theme));
    classroom.holds_tab = false;
    let stays = requests.into_iter().all(|request| grant(classroom, request));
    if !classroom.is_in_the_lab() {
        classroom.sandbox.ui(ui, theme, Layout::Lesson);
    } else if classroom.awaits_prediction() {
        panel::closed_lab(ui, theme);
    } else {
        classroom.lab.ui(ui, theme, notices);
        if let Some(example) = classroom.lab.chosen_example.take() {
            classroom.lab.reload(example);
        }
    }
    classroom.update(ui.input(|input| input.pointer.any_down()));
    // The panel was drawn first, so it needs another frame to catch up.
    if classroom.sandbox.state.playback.is_busy() || shown(classroom) != before {
        ui.ctx().request_repaint();
    }
    !stays
}

/// Returns whether the student stays in the lesson.
fn grant(classroom: &mut Classroom, request: LessonRequest) -> bool {
    match request {
        LessonRequest::Leave => return false,
        LessonRequest::Turn(forward) => return classroom.turn(forward),
        LessonRequest::Begin(step) => classroom.begin(step),
        LessonRequest::StartAgain => classroom.start_again(),
        LessonRequest::Predict(choice) => classroom.predict(choice),
        LessonRequest::Answer(typed) => classroom.answer(&typed),
        LessonRequest::Help => classroom.help(),
        LessonRequest::Set(quantity, value, gesture) => classroom.set(quantity, value, gesture),
        LessonRequest::Sandbox(command) => classroom.sandbox.state.run(command),
    }
    true
}
