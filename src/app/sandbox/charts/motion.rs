//! Plots of the bodies against time: a line for each in its colour, and the total.

use super::history;
use crate::app::sandbox::chart::{Chart, Look, Series, TIME_AXIS};
use crate::app::sandbox::playback::{Comparison, Followed, Sample};
use crate::app::sandbox::stage::Stage;
use crate::geometry::nearest;
use crate::measure::Readings;

const SELECT: &str = "Select a body that moves, to plot it.";

fn each_body(stage: Stage, value: impl Fn(&Readings, &Sample) -> f64) -> Vec<Series> {
    each_followed(stage, |body, sample| Some(value(&body.readings, sample)))
}

fn each_followed(stage: Stage, value: impl Fn(&Followed, &Sample) -> Option<f64>) -> Vec<Series> {
    let line = |&index: &usize| {
        let style = (stage.name(index), stage.tint(index), Look::Line);
        history(stage, style, |sample| value(sample.body(index)?, sample))
    };
    stage.sight.measured.iter().map(line).collect()
}

fn total(stage: Stage, value: impl Fn(&Sample) -> f64) -> Series {
    history(stage, ("total", stage.theme.text, Look::Total), |sample| Some(value(sample)))
}

/// A chart for each of x and y, but not for one along which no line ever `changes`.
fn components(
    title: &str,
    axes: [&'static str; 2],
    series: impl Fn(usize) -> Vec<Series>,
    changes: impl Fn(&Series) -> bool,
) -> Vec<Chart> {
    let chart = |axis: usize| {
        let title = format!("{title} along {}", ["x", "y"][axis]);
        Chart::new(title, [TIME_AXIS, axes[axis]], series(axis))
    };
    let [x, y] = [0, 1].map(chart);
    match [&x, &y].map(|chart| chart.series.iter().any(&changes)) {
        _ if x.series.is_empty() => vec![Chart::lacking(title, SELECT)],
        [_, false] => vec![x],
        [false, true] => vec![y],
        [true, true] => vec![x, y],
    }
}

fn is_ever_nonzero(series: &Series) -> bool {
    series.points.iter().any(|point| point[1] != 0.0)
}

pub fn energy(stage: Stage) -> Chart {
    let mut series = each_body(stage, |body, _| body.kinetic());
    let (axes, theme) = ([TIME_AXIS, "energy, J"], stage.theme);
    let stored = [
        history(stage, ("potential", theme.muted, Look::Dashed), |it| Some(it.potential())),
        history(stage, ("elastic", theme.rope, Look::Dashed), |it| Some(it.totals.elastic)),
    ];
    if !stored.iter().any(is_ever_nonzero) {
        series.push(total(stage, |sample| sample.totals.kinetic));
        return Chart::new("Kinetic energy", axes, series);
    }
    series.iter_mut().for_each(|series| series.name += " kinetic");
    if series.is_empty() {
        let style = ("kinetic", theme.series[0], Look::Line);
        series.push(history(stage, style, |sample| Some(sample.totals.kinetic)));
    }
    series.extend(stored.into_iter().filter(is_ever_nonzero));
    series.push(total(stage, |it| it.totals.kinetic + it.potential() + it.totals.elastic));
    Chart::new("Energy", axes, series)
}

pub fn momentum(stage: Stage) -> Vec<Chart> {
    let series = |axis: usize| {
        let mut series = each_body(stage, |body, _| body.momentum()[axis]);
        series.push(total(stage, |sample| sample.totals.momentum[axis]));
        series
    };
    components("Momentum", ["px, kg·m/s", "py, kg·m/s"], series, is_ever_nonzero)
}

pub fn angular_momentum(stage: Stage) -> Chart {
    let mut series = each_body(stage, |body, sample| sample.rounding.angular_momentum(body));
    series.push(total(stage, |sample| sample.totals.angular_momentum));
    Chart::new("Angular momentum about the origin", [TIME_AXIS, "L, kg·m²/s"], series)
}

pub fn position(stage: Stage) -> Vec<Chart> {
    let series = |axis: usize| each_body(stage, |body, _| body.centroid[axis]);
    let moves = |series: &Series| series.points.windows(2).any(|pair| pair[0][1] != pair[1][1]);
    components("Position", ["x, m", "y, m"], series, moves)
}

pub fn velocity(stage: Stage) -> Vec<Chart> {
    let series = |axis: usize| each_body(stage, |body, _| body.velocity[axis]);
    components("Velocity", ["vx, m/s", "vy, m/s"], series, is_ever_nonzero)
}

pub fn acceleration(stage: Stage) -> Vec<Chart> {
    let series = |axis: usize| each_followed(stage, |body, _| Some(body.acceleration?[axis]));
    components("Acceleration", ["ax, m/s²", "ay, m/s²"], series, is_ever_nonzero)
}

pub fn gap(stage: Stage) -> Chart {
    let Some([a, b]) = stage.sight.pair else {
        return Chart::lacking("Gap", "Select a body to plot its gap to a neighbour.");
    };
    let series = history(stage, ("gap", stage.theme.series[0], Look::Line), |sample| {
        Some(nearest(&sample.body(a)?.figure.expand(), &sample.body(b)?.figure.expand()).gap)
    });
    let title = format!("Gap from {} to {}", stage.name(a), stage.name(b));
    let band = Some(stage.sight.epsilon().get());
    Chart { band, ..Chart::new(title, [TIME_AXIS, "gap, m"], vec![series]) }
}

/// How far two solvers have parted, and the energy under each.
pub fn comparison(stage: Stage) -> Vec<Chart> {
    let Some((other, _)) = stage.playback.ghost() else { return Vec::new() };
    let series = |name: &str, colour: usize, value: fn(&Comparison) -> f64| {
        let samples = stage.playback.recording().comparison.iter();
        let points = samples.map(|sample| [sample.time, value(sample)]).collect();
        Series { name: name.into(), colour: stage.theme.series[colour], look: Look::Line, points }
    };
    let divergence = vec![series("furthest body", 3, |it| it.divergence)];
    let energies = vec![
        series(stage.world().settings().solver.name(), 0, |it| it.energies[0]),
        series(other.name(), 1, |it| it.energies[1]),
    ];
    vec![
        Chart::new("Distance between the solvers", [TIME_AXIS, "distance, m"], divergence),
        Chart::new("Energy under each", [TIME_AXIS, "energy, J"], energies),
    ]
}
