//! One plot, with its heading and its key.

use egui::{Align, Button, Color32, FontId, Label, Layout, RichText, Ui};
use egui_plot::{
    AxisHints, Bar, BarChart, GridMark, Line, LineStyle, Plot, PlotUi, Points, Span, VLine,
};

use crate::app::sandbox::chart::{Chart, Look, Series};
use crate::app::sandbox::command::{Commands, Request, Time};
use crate::app::sandbox::numbers::{prefixed, short};
use crate::app::sandbox::stage::{self, Stage};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::geometry::Relation;
use crate::text::brief;

/// Points: the room that a tick's label needs along each axis, and the least height of a graph.
const TICK_ROOM: [f32; 2] = [60.0, 26.0];
const LOWEST: f32 = 88.0;

/// A plot that is `height` points high, with its heading and its key.
pub fn show(ui: &mut Ui, stage: Stage, chart: Chart, height: f32, out: &mut Commands) {
    let top = ui.cursor().top();
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // The strip of a lesson on a phone has no room for the button.
            if chart.lack.is_none() && !(stage.is_small() && stage.layout == stage::Layout::Lesson)
            {
                save_menu(ui, &chart, out);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&chart.title).font(fonts::bold(13.0))).truncate());
            });
        });
    });
    ui.spacing_mut().interact_size.y = 16.0;
    if let Some(lack) = chart.lack {
        ui.label(RichText::new(lack).weak());
        return;
    }
    let chart = chart.with_steps();
    let (now, clock) = (chart.place_of(stage.playback.playhead()), chart.clock);
    key(ui, &chart, stage.theme, now);
    let height = (height - (ui.cursor().top() - top)).max(LOWEST);
    let clicked = graph(ui, chart, stage.theme, height, now);
    let clicked = clicked.zip(clock).map(|(place, clock)| clock.zero + place * clock.unit);
    out.offer(clicked.map(|time| Time::Seek(time.min(stage.playback.timeline().end()))));
}

/// A plot that fills `ui`, with nothing that belongs to the window.
pub fn picture(ui: &mut Ui, chart: &Chart, theme: &Theme) {
    ui.painter().rect_filled(ui.max_rect(), 0, theme.canvas);
    egui::Frame::new().inner_margin(14).show(ui, |ui| {
        ui.heading(&chart.title);
        key(ui, chart, theme, None);
        graph(ui, chart.clone().with_steps(), theme, ui.available_height(), None);
    });
}

fn save_menu(ui: &mut Ui, chart: &Chart, out: &mut Commands) {
    ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
    let button = Button::selectable(false, icons::DOWNLOAD);
    let size = egui::Vec2::splat(widgets::row_height(ui, 0.0));
    let button = ui.add(button.min_size(size)).on_hover_text("Save this plot");
    egui::Popup::menu(&button).show(|ui| {
        ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
        if ui.button("Save as a picture…").clicked() {
            out.push(Request::SavePlotPicture(chart.clone()));
        }
        if ui.button("Save as CSV…").clicked() {
            out.push(Request::SavePlotNumbers(chart.clone()));
        }
    });
}

/// Each series' name in its colour, with its value at `now`, and a force with its area up to then.
fn key(ui: &mut Ui, chart: &Chart, theme: &Theme, now: Option<f64>) {
    let entry = |series: &Series| {
        let (name, force) = (&series.name, |value| prefixed(value, "N"));
        let value = now.map_or(String::new(), |now| {
            format!(": {}", series.point_at(now).map_or("–".into(), |point| short(point[1], 4)))
        });
        let text = match series.look {
            Look::Dashed => format!("- - {name}{value}"),
            Look::Level => format!("- - {name} {}", force(series.points[0][1])),
            Look::Area => {
                let lead = match now.and_then(|now| series.value_at(now)) {
                    Some(value) => format!("{name}: {}, ", force(value)),
                    None if chart.is_against_time() => format!("{name}: "),
                    None => String::new(),
                };
                let unit = chart.clock.map_or(1.0, |clock| clock.unit);
                let impulse = series.area_until(now.unwrap_or(f64::INFINITY)) * unit;
                format!("{lead}shaded impulse {} N·s", short(impulse, 3))
            }
            Look::Line | Look::Total | Look::Bars(_) => format!("{name}{value}"),
        };
        (text, series.colour)
    };
    let touching = theme.ink(theme.relation(Relation::Touching));
    let band = chart.band.map(|epsilon| (format!("band ±{}", brief(epsilon, 3)), touching));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(9.0, 0.0);
        let note = chart.note.clone().map(|note| (note, theme.text));
        for (text, colour) in chart.series.iter().map(entry).chain(band).chain(note) {
            ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).extend());
        }
    });
    // The top tick's label stands half above the plot.
    ui.add_space(4.0);
}

/// Round numbers that cut a range into no more than `parts`. The plot's own are powers of ten apart,
/// which often leaves a small plot with only its zero.
fn ticks((low, high): (f64, f64), parts: f64) -> Vec<GridMark> {
    let least = (high - low) / parts;
    let power = 10_f64.powf(least.log10().floor());
    let step_size =
        power * [1.0, 2.0, 5.0].into_iter().find(|k| k * power >= least).unwrap_or(10.0);
    let values = (0..=parts as u8).map(|k| ((low / step_size).ceil() + f64::from(k)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn axis<'a>(hints: AxisHints<'a>, label: &str, colour: Color32) -> Vec<AxisHints<'a>> {
    let hints = hints.label(RichText::new(label).size(11.5).color(colour));
    let hints = hints.tick_label_color(colour).tick_label_font(FontId::proportional(11.5));
    vec![hints.label_spacing(1.0..=2.0).formatter(|mark, _| short(mark.value, 6))]
}

/// Returns the place along the bottom that was clicked, if that is a time.
fn graph(ui: &mut Ui, chart: Chart, theme: &Theme, height: f32, now: Option<f64>) -> Option<f64> {
    let room = [ui.available_width() - 50.0, height - 36.0];
    let parts = [0, 1].map(|axis| f64::from((room[axis] / TICK_ROOM[axis]).clamp(2.5, 10.0)));
    let points = || chart.series.iter().flat_map(|series| &series.points);
    let first = points().map(|point| point[0]).reduce(f64::min).unwrap_or(0.0);
    let plot = Plot::new(&chart.title)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_color(theme.border)
        .grid_spacing(8.0..=120.0)
        .set_margin_fraction(egui::vec2(0.02, 0.08))
        .x_grid_spacer(move |input| ticks(input.bounds, parts[0]))
        .y_grid_spacer(move |input| ticks(input.bounds, parts[1]))
        .custom_x_axes(axis(AxisHints::new_x(), chart.axes[0], theme.muted))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(26.0), chart.axes[1], theme.muted))
        .include_x(first)
        .include_x(if now.is_some() && chart.is_against_time() { first + 1.0 } else { first })
        .include_y(0.0)
        // Values that are all zero get a range that shows them as flat.
        .include_y(if points().all(|point| point[1] == 0.0) { 1.0 } else { 0.0 });
    let has_clock = chart.clock.is_some();
    let shown = plot.show(ui, |plot: &mut PlotUi| {
        if let Some(epsilon) = chart.band {
            let touching = theme.relation(Relation::Touching);
            let band = Span::new("", -epsilon..=epsilon).axis(egui_plot::Axis::Y);
            plot.span(
                band.fill(touching.gamma_multiply(0.2)).border_color(touching).border_width(1.0),
            );
        }
        now.into_iter()
            .for_each(|now| plot.vline(VLine::new("", now).color(theme.muted).width(1.0)));
        let mut series = chart.series;
        series.sort_by_key(|series| matches!(series.look, Look::Line | Look::Dashed));
        // At an impact the step is the end of its line, and a dot says where that ends.
        let dot = |series: &Series| {
            let point = series.point_at(now.filter(|_| series.look == Look::Line)?)?;
            Some(Points::new("", point).radius(2.8).color(series.colour).allow_hover(false))
        };
        let dots: Vec<_> = series.iter().filter_map(dot).collect();
        series.iter().for_each(|series| draw(plot, series, now));
        dots.into_iter().for_each(|dot| plot.points(dot));
        plot.pointer_coordinate().map(|point| point.x)
    });
    if !has_clock {
        return None;
    }
    let response = shown.response.on_hover_text("Click to go to that moment.");
    shown.inner.filter(|_| response.clicked())
}

fn draw(plot: &mut PlotUi, series: &Series, now: Option<f64>) {
    let (colour, look, points) = (series.colour, series.look, series.points.clone());
    // A level stretch needs only its ends. Points closer than the line is wide would twist its corners.
    let line = |points: Vec<[f64; 2]>| {
        let levels = points.chunk_by(|a, b| a[1] == b[1]);
        let ends = levels
            .flat_map(|level| [level[0], level[level.len() - 1]].into_iter().take(level.len()));
        // As a band, a step would be merged with the level stretch before it into a solid wedge.
        Line::new("", ends.collect::<Vec<_>>()).color(colour).allow_hover(false).allow_band(false)
    };
    match look {
        Look::Line => plot.line(line(points).width(1.8)),
        Look::Total => plot.line(line(points).width(4.0).color(colour.gamma_multiply(0.55))),
        Look::Area => {
            let until = now.unwrap_or(f64::INFINITY);
            let mut past: Vec<_> = points.iter().copied().filter(|it| it[0] <= until).collect();
            past.extend(now.and_then(|now| Some([now, series.value_at(now)?])));
            plot.line(line(past).width(0.0).fill(0.0).fill_alpha(0.3));
            plot.line(line(points).width(1.8));
        }
        Look::Dashed | Look::Level => {
            plot.line(line(points).width(1.6).style(LineStyle::dashed_dense()))
        }
        Look::Bars([width, shift]) => {
            let bars = points.iter().filter(|point| point[1] > 0.0).map(|&[x, count]| {
                Bar::new(x + shift, count).width(width).fill(colour.gamma_multiply(0.7))
            });
            plot.bar_chart(BarChart::new("", bars.collect()).allow_hover(false));
        }
    }
}
