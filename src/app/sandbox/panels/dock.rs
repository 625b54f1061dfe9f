//! The dock under the canvas: a row of switches, and the tables and plots that are on.

use egui::{Align, Button, Layout, Rect, ScrollArea, Ui, UiBuilder, vec2};

use super::{books, gas, plot, readings};
use crate::app::sandbox::chart::Chart;
use crate::app::sandbox::charts;
use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{icons, widgets};
use crate::lesson::Aid;

/// The first few have buttons of their own, as many as there is room for.
const SWITCHES: [(Aid, &str); 14] = [
    (Aid::Table, "Table"),
    (Aid::EnergyPlot, "Energy"),
    (Aid::MomentumPlot, "Momentum"),
    (Aid::VelocityPlot, "Velocity"),
    (Aid::PositionPlot, "Position"),
    (Aid::AccelerationPlot, "Acceleration"),
    (Aid::ForcePlot, "Force"),
    (Aid::AngularMomentumPlot, "Angular momentum"),
    (Aid::Books, "Gains and losses"),
    (Aid::GapPlot, "Gap"),
    (Aid::Gas, "Gas"),
    (Aid::SpeedsPlot, "Speeds"),
    (Aid::TemperaturePlot, "Temperature"),
    (Aid::PressurePlot, "Pressure"),
];

/// Points: the least width and height of a plot, and the space between two panes.
const PLOT: egui::Vec2 = vec2(280.0, 150.0);
const GAP: f32 = 18.0;
/// Points of the next row of panes that show, so that one knows to scroll.
const PEEK: f32 = 22.0;

enum Pane {
    Bodies(readings::Table),
    Books,
    Gas,
    Plot(Chart),
}

impl Pane {
    fn all(stage: Stage) -> Vec<Self> {
        let tables = stage.view.aids.iter().filter_map(|aid| match aid {
            Aid::Table => Some(Self::Bodies(readings::Table::of(stage))),
            Aid::Books => Some(Self::Books),
            Aid::Gas => Some(Self::Gas),
            _ => None,
        });
        tables.chain(charts::all(stage).into_iter().map(Self::Plot)).collect()
    }

    fn least_width(&self) -> f32 {
        match self {
            Self::Bodies(table) => table.width(),
            Self::Books => 330.0,
            Self::Gas | Self::Plot(_) => PLOT.x,
        }
    }

    /// A plot is `height` points high, and a table as high as it needs to be.
    fn show(self, ui: &mut Ui, stage: Stage, height: f32, out: &mut Commands) {
        ui.spacing_mut().item_spacing.y = 2.0;
        match self {
            Self::Bodies(table) => {
                let width = table.width().max(ui.available_width());
                ScrollArea::horizontal().show(ui, |ui| {
                    ui.set_width(width);
                    table.show(ui, stage, out);
                });
            }
            Self::Books => books::show(ui, stage),
            Self::Gas => gas::show(ui, stage),
            Self::Plot(chart) => plot::show(ui, stage, chart, height, out),
        }
    }
}

pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    let id = ui.scope_id().with("panes below");
    let below: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    let mut scrolls = switches(ui, stage, below, out);
    let room = ui.available_size() - vec2(8.0, 0.0);
    let rows = in_rows(Pane::all(stage), room.x);
    let height = (room.y - if rows.len() > 1 { PEEK } else { 2.0 }).max(PLOT.y).floor();
    let mut now_below = 0;
    ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        for (place, row) in rows.into_iter().enumerate() {
            if place > 0 && ui.cursor().top() > ui.clip_rect().bottom() - 2.0 * PEEK {
                now_below += row.len();
                if std::mem::take(&mut scrolls) {
                    ui.scroll_to_cursor(Some(Align::TOP));
                }
            }
            ui.push_id(place, |ui| side_by_side(ui, stage, row, vec2(room.x, height), out));
        }
    });
    if now_below != below {
        ui.data_mut(|data| data.insert_temp(id, now_below));
        ui.ctx().request_repaint();
    }
}

/// The same in a low strip. The panes come first, since a lesson has chosen them.
pub fn strip(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let height = ui.available_height() - 2.0;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        for (place, pane) in Pane::all(stage).into_iter().enumerate() {
            ui.push_id(place, |ui| pane.show(ui, stage, height, out));
        }
        switches(ui, stage, 0, out);
    });
}

/// As many panes in each row as fit.
fn in_rows(panes: Vec<Pane>, width: f32) -> Vec<Vec<Pane>> {
    let (mut rows, mut left) = (Vec::<Vec<Pane>>::new(), 0.0);
    for pane in panes {
        let needed = pane.least_width();
        match rows.last_mut().filter(|_| needed <= left) {
            Some(row) => row.push(pane),
            None => {
                rows.push(vec![pane]);
                left = width;
            }
        }
        left -= needed + GAP;
    }
    rows
}

/// The plots share the width that is to spare. A table that is too high makes its row higher.
fn side_by_side(ui: &mut Ui, stage: Stage, row: Vec<Pane>, size: egui::Vec2, out: &mut Commands) {
    let plots = row.iter().filter(|pane| matches!(pane, Pane::Plot(_))).count();
    let spare = size.x + GAP - row.iter().map(|pane| pane.least_width() + GAP).sum::<f32>();
    let (mut corner, mut used, count) = (ui.cursor().min, Rect::NOTHING, row.len());
    for (place, pane) in row.into_iter().enumerate() {
        let extra = match pane {
            Pane::Plot(_) => spare / plots as f32,
            _ if plots == 0 => (spare / count as f32).min(pane.least_width() / 3.0),
            _ => 0.0,
        };
        let width = (pane.least_width() + extra).floor();
        let rect = Rect::from_min_size(corner, vec2(width, size.y));
        let mut child = ui.new_child(UiBuilder::new().id_salt(place).max_rect(rect));
        pane.show(&mut child, stage, size.y, out);
        used = used.union(child.min_rect());
        corner.x += width + GAP;
    }
    ui.advance_cursor_after_rect(used);
}

/// On a small screen the switches are tabs, since one pane fills the sheet. Returns whether to
/// scroll to the panes that are `below` those in view.
fn switches(ui: &mut Ui, stage: Stage, below: usize, out: &mut Commands) -> bool {
    let (view, in_front) = (stage.view, ((ui.available_width() - 110.0) / 75.0).clamp(1.0, 5.0));
    let (front, rest) = SWITCHES.split_at(in_front as usize);
    let switch = |ui: &mut Ui, &(aid, label): &(Aid, &str), out: &mut Commands| {
        let is_clicked = ui.add(Button::selectable(view.shows(aid), label)).clicked();
        out.offer(is_clicked.then_some(Look::Aid(aid, stage.is_small() || !view.shows(aid))));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        front.iter().for_each(|entry| switch(ui, entry, out));
        let count = rest.iter().filter(|&&(aid, _)| view.shows(aid)).count();
        let more = ui.add(Button::selectable(count > 0, format!("More {}", icons::CARET_DOWN)));
        egui::Popup::menu(&more).show(|ui| {
            widgets::menu_items(ui, 170.0, |ui| {
                rest.iter().for_each(|entry| switch(ui, entry, out))
            });
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = widgets::icon_button(ui, icons::X, false, "Close");
            out.offer(close.clicked().then_some(Look::Dock(false)));
            let label = format!("{below} more below");
            below > 0 && !stage.is_small() && ui.button(label).clicked()
        })
        .inner
    })
    .inner
}
