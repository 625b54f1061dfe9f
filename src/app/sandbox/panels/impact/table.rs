//! A small table of values before and after, which can be measured before it is shown.

use egui::{Color32, FontId, Grid, Response, RichText, Ui};

/// Points: the size of the text, and the space between two columns.
pub const TEXT: f32 = 12.5;
const BETWEEN: f32 = 11.0;

pub struct Table {
    name: &'static str,
    /// All have the same number of cells.
    rows: Vec<Vec<(String, Color32)>>,
}

impl Table {
    pub fn new(name: &'static str) -> Self {
        Self { name, rows: Vec::new() }
    }

    /// Adds the labels in the first colour, and then the values in the second.
    pub fn row(&mut self, labels: &[&str], values: [String; 2], colours: [Color32; 2]) {
        let labels = labels.iter().map(|&label| (label.into(), colours[0]));
        self.rows.push(labels.chain(values.map(|value| (value, colours[1]))).collect());
    }

    pub fn width(&self, ui: &Ui) -> f32 {
        let width = |(text, colour): &(String, Color32)| {
            ui.painter().layout_no_wrap(text.clone(), FontId::proportional(TEXT), *colour).size().x
        };
        let widest = |column| self.rows.iter().map(|row| width(&row[column])).fold(0.0, f32::max);
        let columns = 0..self.rows.first().map_or(0, Vec::len);
        columns.map(|column: usize| widest(column).ceil() + BETWEEN).sum::<f32>() - BETWEEN
    }

    pub fn show(&self, ui: &mut Ui) -> Response {
        let grid = Grid::new(self.name).spacing([BETWEEN, 0.0]).min_row_height(17.0);
        let rows = |ui: &mut Ui| {
            for row in &self.rows {
                for (text, colour) in row {
                    ui.label(RichText::new(text).color(*colour).size(TEXT));
                }
                ui.end_row();
            }
        };
        grid.min_col_width(0.0).show(ui, rows).response
    }
}
