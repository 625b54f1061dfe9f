//! Where each part of the lab stands: the inputs at the left, and the answer beside them.

use egui::{Align, CentralPanel, Frame, Layout, Margin, Panel, ScrollArea, Ui};

use super::editor::Editor;
use super::microscope::Microscope;
use super::pair_panel::PairPanel;
use super::panel::{LabRequest, Requests, Tab, View};
use super::{advice, details, failures, headline, log_panel, next_step, test_panel, timeline};
use crate::app::ui::widgets;

/// The inputs take this share of the width, within these bounds in points.
const INPUTS_SHARE: f32 = 0.34;
const INPUTS_WIDTH: [f32; 2] = [346.0, 560.0];
/// With less than this left for the answer, the inputs become a tab.
const LEAST_ANSWER_WIDTH: f32 = 520.0;
/// With less than this, the picture's zoom goes under the tabs.
const LEAST_WIDTH_FOR_ONE_ROW: f32 = 560.0;
/// With less than this, the headline's explanation goes under *Search*, and leaves the picture room.
const LEAST_HEIGHT_TO_EXPLAIN: f32 = 360.0;

pub(super) const TABS: [(Tab, &str); 5] = [
    (Tab::Case, "Case"),
    (Tab::Picture, "Picture"),
    (Tab::Search, "Search"),
    (Tab::Trace, "Trace"),
    (Tab::Advice, "Advice"),
];

/// The panels that remember something from frame to frame.
pub(super) struct Panels<'a> {
    pub editor: &'a mut Editor,
    pub pair: &'a mut PairPanel,
    pub microscope: &'a mut Microscope,
}

fn scrolled(ui: &mut Ui, tab: Tab, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, contents);
}

impl Panels<'_> {
    pub fn show(&mut self, ui: &mut Ui, tab: Tab, view: View, requests: &mut Requests) {
        let width = (INPUTS_SHARE * ui.available_width()).clamp(INPUTS_WIDTH[0], INPUTS_WIDTH[1]);
        let has_panel = ui.available_width() - width >= LEAST_ANSWER_WIDTH;
        let tabs = &TABS[usize::from(has_panel)..];
        let tab = if has_panel && tab == Tab::Case { Tab::Picture } else { tab };
        if has_panel {
            let panel = Panel::left("lab inputs").resizable(false).exact_size(width.round());
            panel.frame(view.theme.side_panel()).show(ui, |ui| {
                scrolled(ui, Tab::Case, |ui| self.inputs(ui, view, requests));
            });
        }
        let frame = Frame::new().fill(view.theme.panel).inner_margin(Margin::symmetric(14, 10));
        if let Some((timeline, _)) = view.studies.timeline().filter(|it| it.0.moments.len() > 1) {
            let height = (0.21 * ui.available_height()).clamp(120.0, 220.0).round();
            let panel = Panel::bottom("lab timeline").resizable(false).exact_size(height);
            panel.frame(frame).show(ui, |ui| timeline::show(ui, view, timeline, requests));
        }
        CentralPanel::default().frame(frame).show(ui, |ui| {
            let is_low = ui.available_height() < LEAST_HEIGHT_TO_EXPLAIN;
            headline::show(ui, view, !is_low, requests);
            if !view.is_a_question {
                next_step::show(ui, view, requests);
            }
            ui.add_space(2.0);
            let is_narrow = !has_panel && ui.available_width() < LEAST_WIDTH_FOR_ONE_ROW;
            let mut zoom = |ui: &mut Ui| {
                let from_the_right = Layout::right_to_left(Align::Center);
                ui.with_layout(from_the_right, |ui| self.microscope.controls(ui));
            };
            ui.horizontal(|ui| {
                requests.others.extend(widgets::choice(ui, tab, tabs).map(LabRequest::Tab));
                if tab == Tab::Picture && !is_narrow {
                    zoom(ui);
                }
            });
            if tab == Tab::Picture && is_narrow {
                ui.horizontal(zoom);
            }
            match tab {
                Tab::Picture => self.microscope.show(ui, view, requests),
                Tab::Case => scrolled(ui, tab, |ui| self.inputs(ui, view, requests)),
                Tab::Search => scrolled(ui, tab, |ui| {
                    if is_low {
                        headline::explanation(ui, view, requests);
                    }
                    failures::show(ui, view, requests)
                }),
                Tab::Trace => scrolled(ui, tab, |ui| details::trace(ui, view)),
                Tab::Advice => scrolled(ui, tab, |ui| advice::show(ui, view, requests)),
            }
        });
    }

    fn inputs(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        test_panel::show(ui, self.editor, view, requests);
        widgets::section(ui, if view.log.is_some() { "Logged pair" } else { "Pair" });
        log_panel::show(ui, view, requests);
        self.pair.show(ui, view, requests);
    }
}
