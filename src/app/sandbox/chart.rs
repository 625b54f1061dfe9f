//! What a plot holds, apart from how it is drawn. The panel, a picture and a CSV all read this.

use egui::Color32;

use crate::export::Cell;

pub const TIME_AXIS: &str = "time, s";
/// With more impacts than this, a plot is too crowded for the time of each to show.
pub(super) const MOST_IMPACTS: usize = 1000;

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
    pub(super) fn new(
        title: impl Into<String>,
        axes: [&'static str; 2],
        series: Vec<Series>,
    ) -> Self {
        let clock = (axes[0] == TIME_AXIS).then_some(Clock { zero: 0.0, unit: 1.0 });
        let (note, band, impacts, lack) = Default::default();
        Self { title: title.into(), axes, series, clock, note, band, impacts, lack }
    }

    pub(super) fn lacking(title: &str, why: &'static str) -> Self {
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
