//! Carrying out what a menu or a key asked for.

use super::actions::Action;
use super::files::{Intent, Purpose};
use super::sandbox::{Command, Export, Sandbox, Tool};
use super::{App, Mode};
use crate::scene::catalogue::SCENES;
use crate::sim::Edit;

/// A file in the data folder whose presence means that the light theme was last chosen.
pub const LIGHT_THEME_FILE: &str = "light-theme";

impl App {
    /// Whether an action would do anything just now.
    pub(super) fn can(&mut self, action: Action) -> bool {
        match (action, self.lab()) {
            (Action::Undo, Some(lab)) => return lab.can_undo(),
            (Action::Redo, Some(lab)) => return lab.can_redo(),
            _ => {}
        }
        let has_document = self.document().is_some();
        match (action, self.sandbox()) {
            (Action::Save | Action::SaveAs, _) => has_document,
            (Action::Undo, sandbox) => sandbox.is_some_and(|sandbox| sandbox.can_undo()),
            (Action::Redo, sandbox) => sandbox.is_some_and(|sandbox| sandbox.can_redo()),
            (Action::Duplicate | Action::Delete, Some(sandbox)) => sandbox.selection().is_some(),
            (Action::SendToLab, Some(sandbox)) => sandbox.pair().is_some(),
            (_, sandbox) => sandbox.is_some() || !action.needs_a_canvas(),
        }
    }

    pub(super) fn perform(&mut self, action: Action) {
        let picker = &mut self.files.picker;
        let classroom = self.classroom.as_mut().filter(|_| self.mode == Mode::Lessons);
        match (action, classroom) {
            (Action::New, _) => self.intend(Intent::OpenBuiltIn(&SCENES[SCENES.len() - 1])),
            (Action::Open, _) => {
                picker.ask_open(Purpose::Open, "Open a scene, a lesson or a case", "toml")
            }
            (Action::Save | Action::SaveAs, _) => self
                .document()
                .into_iter()
                .for_each(|document| self.save(document, action == Action::SaveAs)),
            (Action::ExportImpacts, _) => picker.ask_save(
                Purpose::Export(Export::Impacts),
                "Export every impact so far",
                "impacts",
                "csv",
            ),
            (Action::ExportStates, _) => {
                picker.ask_save(
                    Purpose::Export(Export::States(self.files.interval)),
                    "Export the states so far",
                    "states",
                    "csv",
                );
            }
            (Action::ExportPicture, _) => {
                picker.ask_save(Purpose::Picture, "Save a picture", "picture", "png")
            }
            (Action::Quit, _) => self.intend(Intent::Quit),
            (Action::Theme, _) => self.switch_theme(),
            (Action::Present, _) => self.presenting ^= true,
            (Action::Mode(Mode::Lessons), Some(_)) => self.classroom = None,
            (Action::Mode(mode), _) => self.mode = mode,
            (Action::Keys, _) => self.showing_keys = true,
            (Action::SendToLab, _) => self.send_to_lab(),
            (Action::Turn(forward), Some(classroom)) => {
                let departure = classroom.turn(forward);
                self.leave_classroom(departure);
            }
            (Action::Help, Some(classroom)) => classroom.help(),
            (Action::Predict(choice), Some(classroom)) => classroom.predict(choice),
            (Action::Cancel, _) if self.notices.dismiss() => {}
            _ => match (action, self.lab()) {
                (Action::Undo, Some(lab)) => lab.undo(),
                (Action::Redo, Some(lab)) => lab.redo(),
                _ => self
                    .sandbox()
                    .into_iter()
                    .for_each(|sandbox| perform_on_canvas(sandbox, action)),
            },
        }
    }

    fn switch_theme(&mut self) {
        self.light ^= true;
        if let Some(folder) = &self.data_folder {
            let file = folder.join(LIGHT_THEME_FILE);
            // A theme that is not remembered is not worth a message.
            let _ = if self.light {
                std::fs::create_dir_all(folder).and_then(|()| std::fs::write(file, ""))
            } else {
                std::fs::remove_file(file)
            };
        }
    }

    fn send_to_lab(&mut self) {
        let Some((sandbox, pair)) =
            self.sandbox().and_then(|sandbox| Some((&*sandbox, sandbox.pair()?)))
        else {
            return self
                .notices
                .info("Select a body first. It goes to the lab with its nearest neighbour.");
        };
        let (world, epsilon) = (sandbox.world(), sandbox.world().settings().epsilon);
        let figures = pair.map(|index| world.figure(index));
        match self.lab.take_pair(figures, epsilon) {
            Ok(()) => self.mode = Mode::Lab,
            Err(fault) => self.notices.error(fault),
        }
    }
}

fn perform_on_canvas(sandbox: &mut Sandbox, action: Action) {
    let command = match action {
        Action::Undo => Command::Undo,
        Action::Redo => Command::Redo,
        Action::Duplicate => Command::Duplicate,
        Action::Delete => Command::Delete,
        Action::Clear => Command::Edit(Edit::RemoveEach((0..sandbox.world().count()).collect())),
        Action::StartHere => Command::StartHere,
        Action::Cycle(by) => Command::Cycle(by),
        Action::Cancel if sandbox.canvas.tool == Tool::Select => Command::Select(None),
        Action::Play => Command::Play(!sandbox.is_playing()),
        Action::Reset => Command::Reset,
        Action::Step(frames) => Command::Step(frames),
        Action::NextImpact => Command::NextImpact,
        Action::PreviousImpact => Command::PreviousImpact,
        Action::Cancel => return sandbox.canvas.tool = Tool::Select,
        Action::Tool(tool) => return sandbox.canvas.tool = tool,
        Action::Nudge(direction) => return sandbox.nudge(direction),
        Action::Faster(faster) => return sandbox.scale_speed(faster),
        Action::Fit => return sandbox.fit_view(),
        Action::Zoom(factor) => {
            return sandbox.canvas.camera.zoom(factor, sandbox.canvas.camera.rect.center());
        }
        _ => return,
    };
    sandbox.run(command);
}
