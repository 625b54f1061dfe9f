//! Plots of a gas: its speeds, its temperature, and its pressure on the walls and on a piston.

use std::sync::Arc;

use egui::Color32;

use super::history;
use crate::app::sandbox::chart::{Chart, Look, Series, TIME_AXIS};
use crate::app::sandbox::playback::{Piston, Sample};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::Theme;
use crate::measure::{Container, Gas, Pressure, particles};
use crate::scene::colour::{self, Colour};
use crate::text::round_length;

/// A histogram has up to so many bins, and reaches so many times the root-mean-square speed.
const BINS: f64 = 30.0;
const SPEED_REACH: f64 = 2.7;
/// The expected curve of a mixture is the mean over about so many of its bodies.
const CURVE_BODIES: usize = 200;
/// Each point of the pressure is a mean over so many hits, or all so far if there are the least.
const SMOOTHING_HITS: u64 = 400;
const LEAST_HITS: u64 = 30;
/// A gas is steady while its temperature stays within this share of what it is now.
const STEADY: f64 = 0.02;

const NO_WALLS: &str = "Pressure needs walls, or an arena, that close the gas in.";

/// What the particles of one colour are called, and the colour to write that in.
pub fn species_name(gas: &Gas, own: Option<Colour>, theme: &Theme) -> (String, Color32) {
    match own {
        Some(own) if gas.species.len() > 1 => (colour::spelt(own), theme.ink(Theme::own(own))),
        Some(own) => ("gas".into(), theme.ink(Theme::own(own))),
        None if gas.species.len() > 1 => ("no colour".into(), theme.muted),
        None => ("gas".into(), theme.series[0]),
    }
}

/// In the plane, the share of bodies of mass m that are faster than v is exp(−m·v²/2kT).
pub fn speeds(stage: Stage) -> Chart {
    let (world, gas) = (stage.world(), stage.gas());
    let mut bodies = vec![Vec::new(); gas.species.len()];
    for index in particles(world) {
        let body = &world.initial_bodies()[index];
        let kind = gas.species.iter().position(|it| it.colour == body.colour).unwrap_or(0);
        bodies[kind].push((body.mass(), world.motions()[index].velocity.length()));
    }
    let reach = |bodies: &Vec<(f64, f64)>| {
        let mean_square = bodies.iter().map(|it| it.1 * it.1).sum::<f64>() / bodies.len() as f64;
        SPEED_REACH * mean_square.sqrt()
    };
    let usual = bodies.iter().map(reach).fold(0.0, f64::max);
    let fastest = bodies.iter().flatten().fold(0.0, |most, it| it.1.max(most));
    if usual == 0.0 {
        return Chart::lacking("Speeds", "Nothing is moving.");
    }
    // Bins are centred on round speeds, so that a gas which starts at one of them has one bar.
    let width = round_length(2.0 * usual.max(fastest / 2.0) / BINS);
    let bins = 5 * (usual.max(fastest) / width / 5.0).ceil() as usize + 1;
    let centre = |bin: usize| crate::app::sandbox::numbers::rounded_to(bin as f64 * width, width);
    let mut series = Vec::new();
    for (k, (species, bodies)) in gas.species.iter().zip(&bodies).enumerate() {
        let (name, colour) = species_name(gas, species.colour, stage.theme);
        let mut points: Vec<[f64; 2]> = (0..bins).map(|bin| [centre(bin), 0.0]).collect();
        bodies.iter().for_each(|(_, speed)| points[(speed / width).round() as usize][1] += 1.0);
        let (kinds, bar) = (gas.species.len() as f64, 0.9 * width / gas.species.len() as f64);
        let look = Look::Bars([bar, bar * (k as f64 - (kinds - 1.0) / 2.0)]);
        let some = || bodies.iter().step_by(bodies.len() / CURVE_BODIES + 1);
        let faster = |speed: f64| {
            let share =
                |it: &(f64, f64)| (-it.0 * speed * speed / 2.0 / species.temperature()).exp();
            some().map(share).sum::<f64>() * bodies.len() as f64 / some().count() as f64
        };
        let expected = |&[at, _]: &[f64; 2]| {
            [at, faster((at - width / 2.0).max(0.0)) - faster(at + width / 2.0)]
        };
        let curve = Series {
            name: if kinds > 1.0 {
                format!("{name} expected")
            } else {
                "Maxwell–Boltzmann".into()
            },
            colour: if kinds > 1.0 { colour } else { stage.theme.text },
            look: Look::Dashed,
            points: points.iter().map(expected).collect(),
        };
        series.push(Series { name, colour, look, points });
        series.extend((species.temperature() > 0.0).then_some(curve));
    }
    Chart::new("Speeds", ["speed, m/s", "bodies"], series)
}

pub fn temperature(stage: Stage) -> Chart {
    let gas = stage.gas();
    let line = |species: &crate::measure::Species| {
        let (name, colour) = species_name(gas, species.colour, stage.theme);
        history(stage, (name, colour, Look::Line), |sample| {
            Some(sample.gas.species.iter().find(|it| it.colour == species.colour)?.temperature())
        })
    };
    match gas.species.iter().map(line).collect::<Vec<_>>() {
        none if none.is_empty() => Chart::lacking("Temperature", "Nothing can move."),
        series => Chart::new("Temperature", [TIME_AXIS, "kT, J"], series),
    }
}

/// The pressure from one sample to a later one, if their container is the same.
fn pressure_between(from: &Sample, to: &Sample) -> Option<Pressure> {
    let container = to.container.filter(|_| from.container == to.container)?;
    Pressure::between((from.time, from.wall_tally), (to.time, to.wall_tally), container)
}

/// The last of some samples from which there are enough hits until the end, or else the first.
fn smoothing_start(past: &[Arc<Sample>]) -> usize {
    let hits = past.last().map_or(0, |sample| sample.wall_tally.hits);
    past.partition_point(|sample| sample.wall_tally.hits + SMOOTHING_HITS <= hits).saturating_sub(1)
}

/// The piston whose faces are read: the selected one, or else the first.
pub fn piston(stage: Stage<'_>) -> Option<&Piston> {
    let pistons = &past(stage).last()?.pistons;
    let selected = stage.sight.single().and_then(|index| pistons.of(index));
    selected.or(pistons.all().first()).filter(|piston| piston.index < stage.world().count())
}

/// The samples up to the moment on show.
pub fn past(stage: Stage<'_>) -> &[Arc<Sample>] {
    let (samples, now) = (&stage.playback.recording().samples, stage.world().timestamp());
    &samples[..samples.partition_point(|sample| sample.time <= now)]
}

/// The pressure on one face of a piston at the last of some samples, from that face's latest hits.
pub fn on_a_face(past: &[Arc<Sample>], index: usize, face: usize) -> Option<Pressure> {
    let last = past.last()?;
    let now = last.pistons.of(index)?;
    let known = &past[past.partition_point(|sample| sample.pistons.of(index).is_none())..];
    let hits = |sample: &Sample| sample.pistons.of(index).map_or(0, |it| it.faces[face].hits);
    let first = known.partition_point(|sample| hits(sample) + SMOOTHING_HITS <= hits(last));
    let first = known.get(first.saturating_sub(1))?;
    let pressure = now.pressure(face, first.pistons.of(index)?, last.time - first.time)?;
    // A face with a vacuum before it has no hits, however long one waits.
    (now.faces[0].hits + now.faces[1].hits >= LEAST_HITS).then_some(pressure)
}

fn pressure_on_a_piston(stage: Stage, piston: &Piston) -> Chart {
    let samples = &stage.playback.recording().samples;
    let line = |face: usize| {
        // No hue, which would be taken for that of a gas.
        let (colour, look) =
            [(stage.theme.text, Look::Line), (stage.theme.muted, Look::Dashed)][face];
        history(stage, (piston.sides()[face], colour, look), |sample| {
            let past = &samples[..samples.partition_point(|other| other.time <= sample.time)];
            Some(on_a_face(past, piston.index, face)?.value)
        })
    };
    let title = format!("Pressure on {}", stage.name(piston.index));
    Chart::new(title, [TIME_AXIS, "P, N/m"], vec![line(0), line(1)])
}

/// On each side of a piston if there is one, and on the walls.
pub fn pressure(stage: Stage) -> Vec<Chart> {
    let on_a_piston = piston(stage).map(|piston| pressure_on_a_piston(stage, piston));
    let on_the_walls = pressure_on_the_walls(stage);
    let is_wanted = on_a_piston.is_none() || on_the_walls.lack.is_none();
    on_a_piston.into_iter().chain(is_wanted.then_some(on_the_walls)).collect()
}

fn pressure_on_the_walls(stage: Stage) -> Chart {
    if Container::of(stage.world(), stage.gas()).is_none() {
        return Chart::lacking("Pressure", NO_WALLS);
    }
    let (samples, theme) = (&stage.playback.recording().samples, stage.theme);
    let measured = history(stage, ("measured", theme.series[0], Look::Line), |sample| {
        let past = &samples[..samples.partition_point(|other| other.time <= sample.time)];
        let pressure = pressure_between(&past[smoothing_start(past)], sample)?;
        (pressure.hits >= LEAST_HITS).then_some(pressure.value)
    });
    let ideal = history(stage, ("NkT/A", theme.muted, Look::Dashed), |sample| {
        Some(sample.gas.ideal_pressure(sample.container?))
    });
    Chart::new("Pressure on the walls", [TIME_AXIS, "P, N/m"], vec![measured, ideal])
}

/// The pressure now: the mean for as long as the gas has been steady, or else of the latest hits.
pub struct WallReading {
    pub pressure: Pressure,
    pub seconds: f64,
    pub is_steady: bool,
}

impl WallReading {
    /// Or else why there is none.
    pub fn of(stage: Stage) -> Result<Self, &'static str> {
        const TOO_FEW: &str = "The pressure shows once the walls have taken some hits.";
        Container::of(stage.world(), stage.gas()).ok_or(NO_WALLS)?;
        let past = past(stage);
        let last = past.last().ok_or(TOO_FEW)?;
        let ideal = |sample: &Sample| sample.container.map(|it| sample.gas.ideal_pressure(it));
        let has_changed = |sample: &Arc<Sample>| {
            let ratio = ideal(sample).zip(ideal(last)).map_or(0.0, |(then, now)| then / now);
            sample.container != last.container || (ratio - 1.0).abs() > STEADY
        };
        let steady = past.iter().rposition(has_changed).map_or(0, |changed| changed + 1);
        let since = |first: usize| {
            let pressure = pressure_between(past.get(first)?, last)?;
            let (seconds, is_steady) = (last.time - past[first].time, first >= steady);
            (pressure.hits >= LEAST_HITS).then_some(Self { pressure, seconds, is_steady })
        };
        since(steady.min(smoothing_start(past))).or_else(|| since(steady)).ok_or(TOO_FEW)
    }
}
