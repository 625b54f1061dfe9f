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
mod rules;
mod shelf;
mod step;
mod style;
mod tries;
mod upgrade;
mod wish;

pub use lesson::Classroom;
pub use list::{Choice, LessonList};
pub use logbook::Logbook;
pub use pages::Pages;
#[cfg(test)]
pub use record::Mark;

use super::sandbox::Layout;
use super::ui::{Notices, Theme};
use wish::Wish;

/// One frame of a lesson. Returns whether the student wants to go back to the list.
pub fn show(
    ui: &mut egui::Ui,
    classroom: &mut Classroom,
    theme: &Theme,
    notices: &mut Notices,
) -> bool {
    let shown = |classroom: &Classroom| {
        let moment = (classroom.experiment(), classroom.sandbox.state.world().timestamp());
        let words = (classroom.attempt.word.clone(), classroom.awaits_reading());
        (moment, words, classroom.step, classroom.round().clone())
    };
    classroom.sandbox.state.look();
    let (before, wishes) = (shown(classroom), panel::show(ui, classroom, theme));
    classroom.holds_tab = false;
    let stays = wishes.into_iter().all(|wish| grant(classroom, wish));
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
fn grant(classroom: &mut Classroom, wish: Wish) -> bool {
    match wish {
        Wish::Leave => return false,
        Wish::Turn(forward) => return classroom.turn(forward),
        Wish::Begin(step) => classroom.begin(step),
        Wish::StartAgain => classroom.start_again(),
        Wish::Predict(choice) => classroom.predict(choice),
        Wish::Answer(typed) => classroom.answer(&typed),
        Wish::Help => classroom.help(),
        Wish::Set(quantity, value, gesture) => classroom.set(quantity, value, gesture),
        Wish::Sandbox(command) => classroom.sandbox.state.run(command),
    }
    true
}
