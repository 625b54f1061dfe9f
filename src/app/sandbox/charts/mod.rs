//! What each plot holds, apart from how it is drawn. The panel, a picture and a CSV all read this.

mod force;
mod gas;
mod motion;

use egui::Color32;

pub use gas::{WallReading, on_a_face, past, piston, species_name};

use super::parts;
use super::stage::Stage;
use crate::export::Cell;
use crate::lesson::Aid;

pub const TIME_AXIS: &str = "time, s";
/// With more impacts than this, a plot is too crowded for the time of each to show.
const MOST_IMPACTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Line,
    /// Drawn wide and first, so that a part which equals it shows on top of it.
    Total,
    Dashed,
    /// A force, shaded down to zero. Its area is the impulse.
    Area,
    /// Dashed, at one value from end to end.
    Level,
    /// Of this width, shifted by this much so that several fit side by side.
    Bars([f64; 2]),
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub colour: Color32,
    pub look: Look,
    /// In the order of x.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    /// The corners of its line. Where an impact lies alone between two samples, the line goes on as
    /// it was up to that time, and only there steps to how it goes on afterwards.
    pub fn outline(&self, impacts: &[f64]) -> Vec<[f64; 2]> {
        let points = &self.points;
        let passed: Vec<usize> =
            points.iter().map(|point| impacts.partition_point(|&time| time <= point[0])).collect();
        // The slope from a point to the next, if there is a next and no impact on the way.
        let slope = |k: usize| {
            let ([x, y], [next_x, next_y]) = (points[k], *points.get(k + 1)?);
            (passed[k] == passed[k + 1]).then(|| (next_y - y) / (next_x - x))
        };
        let step = |k: usize| {
            let (from, to) = (points[k], *points.get(k + 1)?);
            let time = *impacts.get(passed[k]).filter(|_| passed[k + 1] == passed[k] + 1)?;
            let before = slope(k.checked_sub(1)?)?;
            let after = if k + 2 == points.len() { before } else { slope(k + 1)? };
            Some(
                [(from, before), (to, after)].map(|([x, y], slope)| [time, y + slope * (time - x)]),
            )
        };
        let corners = |k: usize| [points[k]].into_iter().chain(step(k).into_iter().flatten());
        let mut outline: Vec<_> = (0..points.len()).flat_map(corners).collect();
        outline.dedup();
        outline
    }

    /// The value at `x` on its straight pieces, or past their end the last.
    pub fn value_at(&self, x: f64) -> Option<f64> {
        let [from, low] = self.point_at(x)?;
        let next = self.points.get(self.points.partition_point(|point| point[0] <= x));
        Some(next.map_or(low, |&[to, high]| low + (high - low) * ((x - from) / (to - from))))
    }

    /// The area under its straight pieces, up to `x`.
    pub fn area_until(&self, x: f64) -> f64 {
        let pieces = self.points.windows(2).map(|two| (two[0], two[1]));
        let area = |([from, low], [to, high]): ([f64; 2], [f64; 2])| {
            let width = to.min(x) - from;
            width * (low + (high - low) * (width / (to - from)) / 2.0)
        };
        pieces.filter(|(from, to)| from[0] < to[0].min(x)).map(area).fold(0.0, |sum, it| sum + it)
    }

    /// The last point that is not after `x`.
    pub fn point_at(&self, x: f64) -> Option<[f64; 2]> {
        self.points[..self.points.partition_point(|point| point[0] <= x)].last().copied()
    }
}

/// What the bottom of a plot counts: the time since `zero`, in units of so many seconds.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub zero: f64,
    pub unit: f64,
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    /// What runs along the bottom and up the side, each with its unit.
    pub axes: [&'static str; 2],
    pub series: Vec<Series>,
    /// `None` unless time runs along the bottom.
    pub clock: Option<Clock>,
    /// Something more for its key.
    pub note: Option<String>,
    /// The ε that is shaded on each side of zero.
    pub band: Option<f64>,
    /// The times of the impacts, the pushes and the bursts, at which its lines may step or bend.
    pub impacts: Vec<f64>,
    /// Why there is nothing to plot, if there is not.
    pub lack: Option<&'static str>,
}

impl Chart {
    fn new(title: impl Into<String>, axes: [&'static str; 2], series: Vec<Series>) -> Self {
        let clock = (axes[0] == TIME_AXIS).then_some(Clock { zero: 0.0, unit: 1.0 });
        let (note, band, impacts, lack) = Default::default();
        Self { title: title.into(), axes, series, clock, note, band, impacts, lack }
    }

    fn lacking(title: &str, why: &'static str) -> Self {
        Self { lack: Some(why), ..Self::new(title, [""; 2], Vec::new()) }
    }

    /// With the corners that its impacts make among its points, as it is drawn and read.
    pub fn with_steps(mut self) -> Self {
        // A force has all its corners already.
        for series in self.series.iter_mut().filter(|series| series.look != Look::Area) {
            series.points = series.outline(&self.impacts);
        }
        self
    }

    pub fn is_against_time(&self) -> bool {
        self.axes[0] == TIME_AXIS
    }

    /// Where a time lies along the bottom. The plot of one hit has no place for a time outside it.
    pub fn place_of(&self, time: f64) -> Option<f64> {
        let place = self.clock.map(|clock| (time - clock.zero) / clock.unit)?;
        let end = self.series.first().and_then(|it| it.points.last()).map_or(0.0, |last| last[0]);
        (self.is_against_time() || (0.0..end).contains(&place)).then_some(place)
    }

    /// A heading, and then a row for each x. A series with no value there has an empty cell.
    pub fn rows(&self) -> Vec<Vec<Cell>> {
        let column = |axis: &str| match axis.split_once(", ") {
            Some((quantity, unit)) => format!("{quantity} ({unit})"),
            None => axis.into(),
        };
        let names = self.series.iter().map(|it| format!("{}: {}", it.name, column(self.axes[1])));
        let mut xs: Vec<f64> =
            self.series.iter().flat_map(|it| &it.points).map(|it| it[0]).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let row = |x: f64| {
            let value = move |series: &Series| {
                let found = series.points.binary_search_by(|point| point[0].total_cmp(&x));
                Cell::number(found.ok().map(|at| series.points[at][1] + 0.0))
            };
            [Cell::Number(x)].into_iter().chain(self.series.iter().map(value)).collect()
        };
        let heading = [column(self.axes[0])].into_iter().chain(names).map(Cell::Text).collect();
        [heading].into_iter().chain(xs.into_iter().map(row)).collect()
    }
}

/// The plots that are on.
pub fn all(stage: Stage) -> Vec<Chart> {
    let mut charts = motion::comparison(stage);
    for aid in &stage.view.aids {
        match aid {
            Aid::EnergyPlot => charts.push(motion::energy(stage)),
            Aid::MomentumPlot => charts.extend(motion::momentum(stage)),
            Aid::AngularMomentumPlot => charts.push(motion::angular_momentum(stage)),
            Aid::PositionPlot => charts.extend(motion::position(stage)),
            Aid::VelocityPlot => charts.extend(motion::velocity(stage)),
            Aid::AccelerationPlot => charts.extend(motion::acceleration(stage)),
            // It comes first, so that the impact card's link to it shows it.
            Aid::ForcePlot => drop(charts.splice(..0, force::all(stage))),
            Aid::GapPlot => charts.push(motion::gap(stage)),
            Aid::SpeedsPlot => charts.push(gas::speeds(stage)),
            Aid::TemperaturePlot => charts.push(gas::temperature(stage)),
            Aid::PressurePlot => charts.extend(gas::pressure(stage)),
            _ => {}
        }
    }
    let impacts = stage.playback.timeline().marks();
    if impacts.len() <= MOST_IMPACTS {
        let cues =
            parts::timed(stage.world().mechanism()).filter_map(|part| part.times()).flatten();
        let mut steps: Vec<f64> = impacts.iter().copied().chain(cues).collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup();
        let against_time = charts.iter_mut().filter(|chart| chart.is_against_time());
        against_time.for_each(|chart| chart.impacts.clone_from(&steps));
    }
    charts
}

/// A value of each sample that has one, against time.
fn history(
    stage: Stage,
    (name, colour, look): (impl Into<String>, Color32, Look),
    value: impl Fn(&super::playback::Sample) -> Option<f64>,
) -> Series {
    let samples = stage.playback.recording().samples.iter();
    // The moment just after the start stands a float later than it, and is not worth a row.
    let samples = samples.filter(|sample| !sample.time.is_subnormal());
    let points = samples.filter_map(|sample| Some([sample.time, value(sample)?])).collect();
    Series { name: name.into(), colour, look, points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_steps_or_bends_at_the_very_time_of_an_impact() {
        let outline = |values: [f64; 4]| {
            let points = (0..4).map(|k| [k as f64, values[k]]).collect();
            let series =
                Series { name: String::new(), colour: Color32::RED, look: Look::Line, points };
            series.outline(&[1.25])[1..].to_vec()
        };
        assert_eq!(
            outline([0.0, 0.0, 4.0, 4.0])[..4],
            [[1.0, 0.0], [1.25, 0.0], [1.25, 4.0], [2.0, 4.0]]
        );
        // A place that turns back has a corner, and a body that takes no part has none.
        assert_eq!(outline([0.0, 1.0, 0.5, -0.5])[..3], [[1.0, 1.0], [1.25, 1.25], [2.0, 0.5]]);
        assert_eq!(outline([0.0, 2.0, 4.0, 6.0])[..3], [[1.0, 2.0], [1.25, 2.5], [2.0, 4.0]]);
    }
}
