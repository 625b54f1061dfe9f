//! The window.

mod lab;
mod platform;
mod ui;

use ui::{Notices, Theme};

#[derive(Default)]
struct App {
    lab: lab::Lab,
    notices: Notices,
    light: bool,
    finished: bool,
}

impl platform::Program for App {
    fn ui(&mut self, ui: &mut egui::Ui) {
        let theme = if self.light { &Theme::LIGHT } else { &Theme::DARK };
        theme.apply(ui.ctx());
        egui::Panel::top("menu").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.light, "Light");
                if ui.button("Undo").clicked() {
                    self.lab.undo();
                }
                if ui.button("Redo").clicked() {
                    self.lab.redo();
                }
            });
        });
        self.lab.ui(ui, theme, &mut self.notices);
        self.notices.show(ui.ctx(), theme, ui.max_rect());
    }

    fn close_requested(&mut self) {
        self.finished = true;
    }

    fn is_finished(&self) -> bool {
        self.finished
    }

    fn wants_picture(&self) -> bool {
        false
    }

    fn take_picture(&mut self, _: &egui::ColorImage) {}
}

pub(crate) fn open(_: crate::launch::Launch) -> Result<(), String> {
    platform::run(App::default(), [1280, 800], false).map(drop)
}
