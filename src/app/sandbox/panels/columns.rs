//! Live numbers in columns of a fixed width, so that a table keeps still as they change.

use egui::{Align2, Color32, FontId, Label, RichText, Sense, Ui, pos2, vec2};

use crate::app::sandbox::numbers::short;
use crate::app::ui::{Theme, fonts};

const TEXT: f32 = 12.0;
const LINE: f32 = 15.0;

pub struct Columns<'a> {
    pub theme: &'a Theme,
    /// The share of the width that the first column has. The others share the rest.
    pub first: f32,
}

pub fn heading(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(8.0);
    ui.add(Label::new(RichText::new(title).font(fonts::bold(12.5))).truncate())
        .on_hover_text(about);
}

/// A number for a cell.
pub fn cell(value: f64) -> String {
    short(
        value,
        if value.abs() < 1e-3 {
            2
        } else if value.abs() < 1.0 {
            3
        } else {
            4
        },
    )
}

impl Columns<'_> {
    /// Each title is a quantity over its unit.
    pub fn titles(&self, ui: &mut Ui, titles: &[&str]) {
        self.paint(ui, "", titles, FontId::proportional(11.5), [self.theme.muted; 2]);
        self.rule(ui);
    }

    /// A cell may have several lines.
    pub fn row(&self, ui: &mut Ui, name: &str, colour: Color32, cells: &[String]) {
        self.paint(ui, name, cells, FontId::proportional(TEXT), [colour, self.theme.text]);
    }

    pub fn total(&self, ui: &mut Ui, name: &str, cells: &[String]) {
        self.rule(ui);
        self.paint(ui, name, cells, fonts::bold(TEXT), [self.theme.text; 2]);
    }

    fn rule(&self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 1.0), Sense::hover());
        ui.painter().hline(rect.x_range(), rect.center().y, (1.0, self.theme.border));
    }

    fn paint(
        &self,
        ui: &mut Ui,
        name: &str,
        cells: &[impl AsRef<str>],
        font: FontId,
        colours: [Color32; 2],
    ) {
        let lines = cells.iter().map(|cell| cell.as_ref().lines().count()).fold(1, usize::max);
        let size = vec2(ui.available_width(), LINE * lines as f32);
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let (painter, first) = (ui.painter(), rect.width() * self.first);
        let mut job = egui::text::LayoutJob::simple(name.into(), font.clone(), colours[0], first);
        (job.wrap.max_rows, job.wrap.break_anywhere) = (lines, true);
        painter.galley(rect.min, painter.layout_job(job), colours[0]);
        let width = (rect.width() - first) / cells.len() as f32;
        for (column, cell) in cells.iter().enumerate() {
            for (line, text) in cell.as_ref().lines().enumerate() {
                // A number that is too long for its column is set smaller, and never cut.
                let needed = painter.layout_no_wrap(text.into(), font.clone(), colours[1]).size().x;
                let size = (font.size * (width - 3.0) / needed).min(font.size);
                let font = FontId::new((size * 2.0).floor().max(8.0) / 2.0, font.family.clone());
                let x = rect.left() + first + width * (column + 1) as f32;
                let at = pos2(x, rect.top() + LINE * line as f32);
                painter.text(at, Align2::RIGHT_TOP, text, font, colours[1]);
            }
        }
    }
}
