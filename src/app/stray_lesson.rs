//! A strip above a scene whose file holds a lesson too: one with a mistake in it, or one that was
//! written or mended after the scene was opened. A save keeps the lesson until it is removed here.

use egui::Ui;

use super::sandbox::{Build, State};
use super::ui::{Theme, icons, strip};
use crate::lesson::Lesson;
use crate::scene::Scene;

/// A lesson as the scene would be saved now, or its mistake.
type Found = Result<Lesson, String>;

#[derive(Default)]
pub struct StrayLesson {
    /// The text that the scene was opened from, its revision, and its lesson if it has one.
    known: Option<(Scene, u64, Option<Found>)>,
}

fn lesson_of(state: &State) -> Option<Found> {
    let read = || Lesson::parse(&state.document.draft()()?).map_err(|fault| fault.to_string());
    state.document.start.scene.has_lesson().then(read)
}

impl StrayLesson {
    /// Returns the scene with its lesson, if that is to be opened.
    pub fn show(&mut self, ui: &mut Ui, theme: &Theme, state: &mut State) -> Option<Scene> {
        let (scene, revision) = (&state.document.start.scene, state.document.revision());
        // An edit can mend a lesson, or break it. The strip keeps its height during a drag.
        let is_dragging = ui.input(|input| input.pointer.any_down());
        self.known.take_if(|(known, known_revision, lesson)| {
            let is_edited = *known_revision != revision && lesson.is_some() && !is_dragging;
            is_edited || !std::ptr::eq(known.text(), scene.text())
        });
        let (.., lesson) =
            self.known.get_or_insert_with(|| (scene.clone(), revision, lesson_of(state)));
        let (open, remove) = ((true, "Open the lesson"), (false, "Remove the lesson"));
        let answer = match lesson {
            None => None,
            Some(Ok(Lesson { title, .. })) => {
                let text = format!("{}  This file holds the lesson “{title}” too.", icons::INFO);
                strip(ui, theme, ("lesson", theme.accent), &text, &[open, remove])
            }
            Some(Err(mistake)) => {
                let text = format!(
                    "{}  The lesson in this file has a mistake, so only its scene is shown: {mistake}",
                    icons::WARNING
                );
                strip(ui, theme, ("lesson", theme.warning), &text, &[remove])
            }
        };
        if answer == Some(false) {
            state.run(Build::DropLesson);
        }
        let lesson = lesson.as_ref().filter(|_| answer == Some(true))?;
        lesson.as_ref().ok().map(|lesson| lesson.scene.clone())
    }
}
