//! Lessons in the window: the list of them, and one in progress.

mod lesson;
mod list;
mod panel;

pub use lesson::{Classroom, Departure};
pub use list::{Choice, LessonList};

use super::sandbox::Layout;
use super::ui::{Notices, Theme};
use lesson::Progress;
use panel::Wish;

/// One frame of a lesson. Returns where the student wants to go, if away.
pub fn show(
    ui: &mut egui::Ui,
    classroom: &mut Classroom,
    theme: &Theme,
    notices: &mut Notices,
) -> Option<Departure> {
    let shown = |classroom: &Classroom| {
        let (state, is_met) = (&classroom.sandbox.state, classroom.progress[classroom.step].met);
        (
            state.document.revision(),
            state.world().timestamp(),
            classroom.step,
            is_met,
            classroom.lab.case().clone(),
        )
    };
    classroom.sandbox.state.look();
    let (before, wishes) = (shown(classroom), panel::show(ui, classroom, theme));
    classroom.holds_tab = false;
    let departure = wishes.into_iter().filter_map(|wish| grant(classroom, wish)).last();
    if classroom.is_in_the_lab() {
        classroom.lab.ui(ui, theme, notices);
    } else {
        classroom.sandbox.ui(ui, theme, Layout::Watching);
    }
    classroom.update();
    // The panel was drawn first, so it needs another frame to catch up.
    if classroom.sandbox.state.playback.is_busy() || shown(classroom) != before {
        ui.ctx().request_repaint();
    }
    departure
}

fn grant(classroom: &mut Classroom, wish: Wish) -> Option<Departure> {
    match wish {
        Wish::Leave => return Some(Departure::ToTheList),
        Wish::Turn(forward) => return classroom.turn(forward),
        Wish::Begin(step) => classroom.begin(step),
        Wish::StartAgain => {
            classroom.progress[classroom.step] = Progress::default();
            classroom.begin(classroom.step);
        }
        Wish::Predict(choice) => classroom.predict(choice),
        Wish::Help => classroom.help(),
        Wish::Set(quantity, value, gesture) => classroom.set(quantity, value, gesture),
        Wish::Sandbox(command) => classroom.sandbox.state.run(command),
    }
    None
}
