//! Plots against the timeline, the speed histogram, and the books.

use egui::{Color32, Grid, RichText, Ui};
use egui_plot::{Bar, BarChart, GridMark, Line, Plot, PlotUi, Span, VLine};
use glam::DVec2;

use crate::app::sandbox::command::{Commands, Look, Time};
use crate::app::sandbox::numbers::{short, without_rounding};
use crate::app::sandbox::playback::Sample;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{Theme, fonts, widgets};
use crate::geometry::{Relation, nearest};
use crate::lesson::Aid;
use crate::sim::{Account, Kind, Totals};
use crate::text::brief;

const HEIGHT: f32 = 134.0;
const BINS: usize = 24;

const PLOTS: [(Aid, &str); 7] = [
    (Aid::EnergyPlot, "Energy"),
    (Aid::MomentumPlot, "Momentum"),
    (Aid::Books, "Books"),
    (Aid::PositionPlot, "Position"),
    (Aid::VelocityPlot, "Velocity"),
    (Aid::GapPlot, "Gap"),
    (Aid::SpeedsPlot, "Speeds"),
];

struct Series<'a> {
    name: &'a str,
    colour: Color32,
    points: Vec<[f64; 2]>,
}

pub fn any_on(stage: Stage) -> bool {
    stage.playback.ghost().is_some() || PLOTS.iter().any(|&(aid, _)| stage.view.shows(aid))
}

/// The plots that are on, under a switch for each.
pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for (aid, label) in PLOTS {
            let is_on = stage.view.shows(aid);
            let switch = ui.add(egui::Button::new(RichText::new(label).size(12.0)).selected(is_on));
            out.offer(switch.clicked().then_some(Look::Aid(aid, !is_on)));
        }
    });
    show_those_on(ui, stage, out);
}

pub fn show_those_on(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut seek = comparison(ui, stage);
    for (aid, _) in PLOTS {
        match aid {
            _ if !stage.view.shows(aid) => {}
            Aid::Books => books(ui, stage),
            Aid::SpeedsPlot => speeds(ui, stage),
            _ => seek = seek.or(history(ui, stage, aid)),
        }
    }
    out.offer(seek.map(|time| Time::Seek(time.min(stage.playback.timeline().end()))));
}

/// Returns the time that was clicked.
fn history(ui: &mut Ui, stage: Stage, aid: Aid) -> Option<f64> {
    let series = |name, colour: usize, value: &dyn Fn(&Sample) -> Option<f64>| {
        let points = stage
            .playback
            .recording()
            .samples
            .iter()
            .filter_map(|sample| Some([sample.time, value(sample)?]));
        Series { name, colour: stage.theme.series[colour], points: points.collect() }
    };
    let components = |value: &dyn Fn(&Sample) -> Option<DVec2>| {
        vec![series("x", 0, &|s| Some(value(s)?.x)), series("y", 1, &|s| Some(value(s)?.y))]
    };
    let name = |index| stage.name(index);
    let mut band = None;
    let (title, lines) = match (aid, stage.sight.selected.first().copied(), stage.sight.pair) {
        (Aid::EnergyPlot, ..) if stage.world().settings().gravity == DVec2::ZERO => {
            ("Energy, J".into(), vec![series("kinetic", 0, &|s| Some(s.totals.kinetic))])
        }
        (Aid::EnergyPlot, ..) => (
            "Energy, J".into(),
            vec![
                series("kinetic", 0, &|s| Some(s.totals.kinetic)),
                series("potential", 1, &|s| Some(s.totals.potential)),
                series("total", 2, &|s| Some(s.totals.energy())),
            ],
        ),
        (Aid::MomentumPlot, ..) => (
            "Total momentum, kg·m/s".into(),
            components(&|s| {
                let parts = s.totals.momentum.to_array();
                Some(parts.map(|part| without_rounding(part, momentum_scale(&s.totals))).into())
            }),
        ),
        (Aid::PositionPlot, Some(index), _) => (
            format!("Position of {}, m", name(index)),
            components(&|s| Some(s.body(index)?.figure.position)),
        ),
        (Aid::VelocityPlot, Some(index), _) => (
            format!("Velocity of {}, m/s", name(index)),
            components(&|s| Some(s.body(index)?.velocity)),
        ),
        (Aid::GapPlot, _, Some([a, b])) => {
            band = Some(stage.sight.epsilon().get());
            (
                format!("Gap to {}, m", name(b)),
                vec![series("gap", 0, &|s| {
                    Some(nearest(&s.body(a)?.figure.expand(), &s.body(b)?.figure.expand()).gap)
                })],
            )
        }
        _ => {
            widgets::section(ui, PLOTS.iter().find(|plot| plot.0 == aid).map_or("", |plot| plot.1));
            ui.label(RichText::new("Select a body to plot it.").weak());
            return None;
        }
    };
    against_time(ui, stage, &title, lines, band)
}

fn comparison(ui: &mut Ui, stage: Stage) -> Option<f64> {
    let (solver, _) = stage.playback.ghost()?;
    let series = |name, colour: usize, value: &dyn Fn(usize) -> f64| {
        let points = stage
            .playback
            .recording()
            .comparison
            .iter()
            .enumerate()
            .map(|(k, sample)| [sample.time, value(k)]);
        Series { name, colour: stage.theme.series[colour], points: points.collect() }
    };
    let samples = &stage.playback.recording().comparison;
    let energies = vec![
        series(stage.world().settings().solver.name(), 0, &|k| samples[k].energies[0]),
        series(solver.name(), 1, &|k| samples[k].energies[1]),
    ];
    let divergence = vec![series("furthest body", 3, &|k| samples[k].divergence)];
    let first = against_time(ui, stage, "Distance between the solvers, m", divergence, None);
    first.or(against_time(ui, stage, "Energy under each, J", energies, None))
}

fn heading(ui: &mut Ui, title: &str, keys: impl Iterator<Item = (String, Color32)>) {
    ui.add_space(10.0);
    ui.add(egui::Label::new(RichText::new(title).font(fonts::bold(12.5))).truncate());
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal_wrapped(|ui| {
        keys.for_each(|(text, colour)| drop(ui.label(RichText::new(text).small().color(colour))))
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

fn frame<'a>(id: &str, theme: &Theme) -> Plot<'a> {
    Plot::new(id)
        .height(HEIGHT)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_color(theme.border)
        .grid_spacing(22.0..=200.0)
        .x_grid_spacer(|input| ticks(input.bounds, 3.3))
        .y_grid_spacer(|input| ticks(input.bounds, 4.5))
        .y_axis_min_width(30.0)
        .x_axis_formatter(|mark, _| brief(mark.value, 6))
        .y_axis_formatter(|mark, _| brief(mark.value, 6))
        .include_y(0.0)
}

fn against_time(
    ui: &mut Ui,
    stage: Stage,
    title: &str,
    lines: Vec<Series>,
    band: Option<f64>,
) -> Option<f64> {
    let now = stage.playback.playhead();
    // Values that are all zero, or zero but for rounding, get a range that shows them as flat.
    let largest = lines
        .iter()
        .flat_map(|series| &series.points)
        .fold(0.0, |most, point| point[1].abs().max(most));
    let key = |series: &Series| {
        let scale = if band.is_some() { 0.0 } else { largest };
        let current =
            series.points[..series.points.partition_point(|point| point[0] <= now)].last();
        (
            format!(
                "{} {}",
                series.name,
                current.map_or("–".into(), |point| short(without_rounding(point[1], scale), 5))
            ),
            series.colour,
        )
    };
    let touching = stage.theme.relation(Relation::Touching);
    heading(
        ui,
        title,
        lines
            .iter()
            .map(key)
            .chain(band.map(|epsilon| (format!("band ±{}", brief(epsilon, 3)), touching))),
    );
    let start = stage.playback.timeline().start();
    let plot = frame(title, stage.theme)
        .include_x(start)
        .include_x(start + 1.0)
        .include_y(if largest < 1e-9 { 1.0 } else { 0.0 });
    let shown = plot.show(ui, |plot: &mut PlotUi| {
        if let Some(epsilon) = band {
            plot.span(
                Span::new("", -epsilon..=epsilon)
                    .axis(egui_plot::Axis::Y)
                    .fill(touching.gamma_multiply(0.2))
                    .border_color(touching)
                    .border_width(1.0),
            );
        }
        for series in lines {
            plot.line(Line::new("", series.points).color(series.colour).width(1.6));
        }
        plot.vline(VLine::new("", now).color(stage.theme.muted).width(1.0));
        plot.pointer_coordinate().map(|point| point.x)
    });
    let pressed = shown.response.clicked();
    shown.response.on_hover_text("Seconds run along the bottom. Click to go to that moment.");
    shown.inner.filter(|_| pressed)
}

/// In the plane, bodies of mass m with a mean energy E have speeds with the density
/// (m·v/E)·exp(−m·v²/2E). For a mixture the curve is the mean over the bodies.
fn speeds(ui: &mut Ui, stage: Stage) {
    let world = stage.world();
    let moving = world
        .initial_bodies()
        .iter()
        .zip(world.motions())
        .filter(|(body, _)| body.kind == Kind::Dynamic);
    let bodies: Vec<(f64, f64)> =
        moving.map(|(body, motion)| (body.mass(), motion.velocity.length())).collect();
    let mean =
        |value: fn(&(f64, f64)) -> f64| bodies.iter().map(value).sum::<f64>() / bodies.len() as f64;
    let (energy, top) = (
        mean(|(mass, speed)| mass * speed * speed / 2.0),
        2.7 * mean(|(_, speed)| speed * speed).sqrt(),
    );
    heading(
        ui,
        "Speeds, m/s",
        [
            ("bodies".into(), stage.theme.series[0]),
            ("Maxwell–Boltzmann".into(), stage.theme.series[1]),
        ]
        .into_iter(),
    );
    if !(energy > 0.0 && top > 0.0) {
        ui.label(RichText::new("Nothing is moving.").weak());
        return;
    }
    let (width, mut counts) = (top / BINS as f64, [0.0; BINS]);
    bodies.iter().for_each(|(_, speed)| counts[((speed / width) as usize).min(BINS - 1)] += 1.0);
    let masses: Vec<f64> =
        bodies.iter().step_by(bodies.len() / 200 + 1).map(|body| body.0 / energy).collect();
    let expected = |v: f64| {
        masses.iter().map(|k| k * v * (-k * v * v / 2.0).exp()).sum::<f64>()
            * width
            * bodies.len() as f64
            / masses.len() as f64
    };
    let curve: Vec<[f64; 2]> =
        (0..=80).map(|k| top * f64::from(k) / 80.0).map(|v| [v, expected(v)]).collect();
    let peak = curve.iter().fold(0.0, |peak, point| point[1].max(peak));
    let bars = (0..BINS).map(|k| Bar::new((k as f64 + 0.5) * width, counts[k]).width(width * 0.9));
    frame("speeds", stage.theme).height(HEIGHT * 1.4).include_y(peak * 1.5).show(ui, |plot| {
        plot.bar_chart(
            BarChart::new("", bars.collect()).color(stage.theme.series[0]).allow_hover(false),
        );
        plot.line(Line::new("", curve).color(stage.theme.series[1]).width(2.0));
    });
}

/// The size of the momenta that the total is a sum of. A total far below it is only rounding.
fn momentum_scale(totals: &Totals) -> f64 {
    (2.0 * totals.mass * totals.kinetic).sqrt()
}

fn books(ui: &mut Ui, stage: Stage) {
    let totals = stage.totals();
    let now = ("Now", Account { energy: totals.kinetic, momentum: totals.momentum });
    let accounts = stage.world().accounts(&totals);
    let largest = |size: fn(&Account) -> f64| {
        accounts.iter().map(|(_, account)| size(account)).fold(0.0, f64::max)
    };
    let most_energy = largest(|account| account.energy.abs());
    let most_momentum = largest(|account| account.momentum.length()).max(momentum_scale(&totals));
    heading(ui, "The books: what each added or took", std::iter::empty());
    Grid::new("books")
        .spacing([8.0, 1.0])
        .min_row_height(17.0)
        .min_col_width(52.0)
        .striped(true)
        .show(ui, |ui| {
            for title in ["", "kinetic, J", "px, N·s", "py, N·s"] {
                ui.label(RichText::new(title).small().weak());
            }
            ui.end_row();
            for (source, account) in accounts.into_iter().chain([now]) {
                let font = if source == now.0 {
                    fonts::bold(11.5)
                } else {
                    egui::FontId::proportional(11.5)
                };
                ui.label(RichText::new(source).font(font.clone()));
                let momentum =
                    account.momentum.to_array().map(|part| without_rounding(part, most_momentum));
                for value in
                    [without_rounding(account.energy, most_energy), momentum[0], momentum[1]]
                {
                    let text = RichText::new(short(value, if value.abs() < 1e-3 { 1 } else { 4 }))
                        .font(font.clone());
                    ui.label(if value == 0.0 { text.weak() } else { text });
                }
                ui.end_row();
            }
        });
}
