//! Live numbers in columns of a fixed width, so that a table keeps still as they change.

use egui::{Align2, Color32, FontId, Label, Rect, RichText, Sense, Ui, vec2};

use crate::app::sandbox::numbers::short;
use crate::app::ui::{Theme, fonts};

const TEXT: f32 = 13.0;
/// Points: the height of a line, and how far a cell's text stands in, as a field's does.
pub const LINE: f32 = 17.0;
const INSET: f32 = 6.0;

pub struct Columns<'a> {
    pub theme: &'a Theme,
    /// The points that the first column has. The others share the rest.
    pub first: f32,
}

pub fn heading(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(2.0);
    ui.add(Label::new(RichText::new(title).font(fonts::bold(TEXT))).truncate())
        .on_hover_text(about);
}

/// A number for a cell.
pub fn cell(value: f64) -> String {
    let digits = match value.abs() {
        ..1e-3 => 2,
        ..1.0 => 3,
        _ => 4,
    };
    short(value, digits)
}

impl Columns<'_> {
    /// Each title is a quantity over its unit.
    pub fn titles(&self, ui: &mut Ui, titles: &[&str]) {
        let lines = titles.iter().map(|title| title.lines().count()).fold(1, usize::max);
        let (font, colours) = (FontId::proportional(11.5), [self.theme.muted; 2]);
        self.paint(ui, ("", titles), 14.0 * lines as f32, font, colours);
        self.rule(ui);
    }

    pub fn row(&self, ui: &mut Ui, name: &str, colour: Color32, cells: &[String]) {
        self.row_of_height(ui, LINE, name, colour, cells);
    }

    /// Returns where each cell is, so that a field can stand in an empty one.
    pub fn row_of_height(
        &self,
        ui: &mut Ui,
        height: f32,
        name: &str,
        colour: Color32,
        cells: &[String],
    ) -> Vec<Rect> {
        self.paint(ui, (name, cells), height, FontId::proportional(TEXT), [colour, self.theme.text])
    }

    pub fn total(&self, ui: &mut Ui, name: &str, cells: &[String]) {
        self.rule(ui);
        self.paint(ui, (name, cells), LINE, fonts::bold(TEXT), [self.theme.text; 2]);
    }

    fn rule(&self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 1.0), Sense::hover());
        ui.painter().hline(rect.x_range(), rect.center().y, (1.0, self.theme.border));
    }

    fn paint(
        &self,
        ui: &mut Ui,
        (name, cells): (&str, &[impl AsRef<str>]),
        height: f32,
        font: FontId,
        colours: [Color32; 2],
    ) -> Vec<Rect> {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let painter = ui.painter();
        let mut job =
            egui::text::LayoutJob::simple(name.into(), font.clone(), colours[0], self.first);
        (job.wrap.max_rows, job.wrap.break_anywhere) = (1, true);
        let name = painter.layout_job(job);
        painter.galley(rect.left_center() - vec2(0.0, name.size().y / 2.0), name, colours[0]);
        let size = vec2((rect.width() - self.first) / cells.len() as f32, height);
        let paint_cell = |(column, cell): (usize, &str)| {
            let corner = rect.min + vec2(self.first + size.x * column as f32, 0.0);
            let place = Rect::from_min_size(corner, size);
            if !cell.is_empty() {
                // A number that is too long for its column is set smaller, and never cut.
                let needed = painter.layout_no_wrap(cell.into(), font.clone(), colours[1]).size().x;
                let fitting = (font.size * (size.x - INSET) / needed).min(font.size);
                let font = FontId::new((fitting * 2.0).floor().max(8.0) / 2.0, font.family.clone());
                let at = place.left_center() + vec2(INSET, 0.0);
                painter.text(at, Align2::LEFT_CENTER, cell, font, colours[1]);
            }
            place
        };
        cells.iter().map(AsRef::as_ref).enumerate().map(paint_cell).collect()
    }
}
