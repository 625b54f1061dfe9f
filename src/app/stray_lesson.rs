//! A strip above a scene whose file holds a lesson too: one with a mistake in it, or one that was
//! written or mended after the scene was opened. A save keeps the lesson until it is removed here.

use egui::Ui;

use super::sandbox::{Build, State};
use super::ui::{Theme, icons, strip};
use crate::lesson::Lesson;
use crate::scene::Scene;

#[derive(Default)]
pub struct StrayLesson {
    /// The scene that was last looked at, and its lesson's title or mistake, if it has a lesson.
    known: Option<(Scene, Option<Result<String, String>>)>,
}

impl StrayLesson {
    /// Returns whether the lesson is to be opened.
    pub fn show(&mut self, ui: &mut Ui, theme: &Theme, state: &mut State) -> bool {
        let scene = &state.document.start.scene;
        self.known.take_if(|(known, _)| !std::ptr::eq(known.text(), scene.text()));
        let (_, lesson) = self.known.get_or_insert_with(|| {
            let read = || Lesson::of(scene.clone()).map(|it| it.title).map_err(|it| it.to_string());
            (scene.clone(), scene.has_lesson().then(read))
        });
        let (open, remove) = ((true, "Open the lesson"), (false, "Remove the lesson"));
        let answer = match lesson {
            None => None,
            Some(Ok(title)) => {
                let text = format!("{}  This file holds the lesson “{title}” too.", icons::INFO);
                strip(ui, theme, ("lesson", theme.accent), &text, &[open, remove])
            }
            Some(Err(mistake)) => {
                let text = format!(
                    "{}  This opened as a scene, because its lesson has a mistake: {mistake}",
                    icons::WARNING
                );
                strip(ui, theme, ("lesson", theme.warning), &text, &[remove])
            }
        };
        if answer == Some(false) {
            state.run(Build::DropLesson);
        }
        answer == Some(true)
    }
}
