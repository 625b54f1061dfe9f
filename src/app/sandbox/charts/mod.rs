//! What each plot holds, apart from how it is drawn. The panel, a picture and a CSV all read this.

mod gas;
mod motion;

use egui::Color32;

pub use gas::{WallReading, species_name};

use super::stage::Stage;
use crate::export::Cell;
use crate::lesson::Aid;

pub const TIME_AXIS: &str = "time, s";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Line,
    /// Drawn wide and first, so that a part which equals it shows on top of it.
    Total,
    Dashed,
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
    /// The last point that is not after `x`.
    pub fn point_at(&self, x: f64) -> Option<[f64; 2]> {
        self.points[..self.points.partition_point(|point| point[0] <= x)].last().copied()
    }
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    /// What runs along the bottom and up the side, each with its unit.
    pub axes: [&'static str; 2],
    pub series: Vec<Series>,
    /// The ε that is shaded on each side of zero.
    pub band: Option<f64>,
    /// Why there is nothing to plot, if there is not.
    pub lack: Option<&'static str>,
}

impl Chart {
    fn new(title: impl Into<String>, axes: [&'static str; 2], series: Vec<Series>) -> Self {
        Self { title: title.into(), axes, series, band: None, lack: None }
    }

    fn lacking(title: &str, why: &'static str) -> Self {
        Self { lack: Some(why), ..Self::new(title, [""; 2], Vec::new()) }
    }

    pub fn is_against_time(&self) -> bool {
        self.axes[0] == TIME_AXIS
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
            Aid::GapPlot => charts.push(motion::gap(stage)),
            Aid::SpeedsPlot => charts.push(gas::speeds(stage)),
            Aid::TemperaturePlot => charts.push(gas::temperature(stage)),
            Aid::PressurePlot => charts.push(gas::pressure(stage)),
            _ => {}
        }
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
