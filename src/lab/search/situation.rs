//! How the shapes of a failing pair lie or move, and that in words.

use glam::DVec2;

use super::cause::{Cause, TIE};
use super::{Failure, Search};
use crate::geometry::query::Band;
use crate::lab::pair::{Kind, PairLayout, Row};
use crate::lab::question::{Measure, Question};
use crate::lab::truth::{Gauge, band, exact_length};
use crate::text::brief;

/// The sine of an angle that only rounding tells from none.
const PARALLEL: f64 = 1e-5;

/// A shape is 0 or 1. Of two failures, the one whose situation comes first here tells more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Situation {
    /// On their way the shapes never meet, would have met earlier, or will meet later.
    Wide,
    Behind,
    Beyond,
    EndsInside,
    PassesThrough,
    Apart,
    /// Apart, though the boxes around them overlap.
    OffACorner,
    /// Two segments on one line, which do not meet or do.
    InLineApart,
    InLine,
    Touching,
    Overlapping,
    Inside(usize),
    TouchingInside(usize),
    Coinciding,
    StartsInside,
    NearATie,
}

fn along(layout: &PairLayout, row: &Row, shape: usize) -> Option<DVec2> {
    let points = layout.points(row, shape);
    (layout.kinds[shape] == Kind::Segment).then(|| (points[1] - points[0]).normalize())
}

fn are_in_line(layout: &PairLayout, row: &Row) -> bool {
    let between = (layout.centre(row, 1) - layout.centre(row, 0)).normalize_or_zero();
    let both = along(layout, row, 0).zip(along(layout, row, 1));
    both.is_some_and(|(a, b)| a.perp_dot(b).abs().max(a.perp_dot(between).abs()) < PARALLEL)
}

impl Search<'_> {
    pub(super) fn situation(&self, row: &Row) -> Situation {
        use Situation::*;
        let layout = &self.subject.layout;
        let (gauge, [a, b]) = (Gauge::new(layout, row), layout.sizes(row));
        let bands = Measure::ALL.map(|measure| band(gauge.length(measure), TIE * (a + b)));
        match bands {
            [Band::Above, ..] if self.asks.is_swept() => self.situation_on_the_way(row),
            _ if self.asks.is_swept() => StartsInside,
            [Band::Above, ..] if are_in_line(layout, row) => InLineApart,
            [Band::Above, ..] => {
                let offset = layout.centre(row, 1) - layout.centre(row, 0);
                let span = layout.half_size(row, 0) + layout.half_size(row, 1);
                let has_corners = layout.has_boxes() && !layout.is_turned(row);
                if has_corners && offset.abs().cmple(span).all() { OffACorner } else { Apart }
            }
            [Band::Within, ..] if are_in_line(layout, row) => InLine,
            [Band::Within, ..] => Touching,
            [_, Band::Below, _] => Inside(0),
            [_, _, Band::Below] => Inside(1),
            [_, Band::Within, Band::Within] => Coinciding,
            [_, Band::Within, _] => TouchingInside(0),
            [_, _, Band::Within] => TouchingInside(1),
            _ => Overlapping,
        }
    }

    fn situation_on_the_way(&self, row: &Row) -> Situation {
        use crate::geometry::{gap, time_of_impact};
        let [first, second] = [0, 1].map(|shape| self.subject.layout.figure(row, shape));
        let path = self.subject.path(self.asks, row).vector();
        let meets =
            |path| matches!(time_of_impact(&first, path, &second, DVec2::ZERO), Ok(Some(_)));
        match self.subject.swept_gap(self.asks, row) < 0.0 {
            true if gap(&first.moved(path), &second) < 0.0 => Situation::EndsInside,
            true => Situation::PassesThrough,
            false if meets(path) => Situation::Beyond,
            false if meets(-path) => Situation::Behind,
            false => Situation::Wide,
        }
    }

    /// How the shapes of a failure lie, as a clause.
    pub(super) fn shows(&self, failure: &Failure) -> String {
        let (layout, Failure { row, situation, .. }) = (&self.subject.layout, failure);
        let numbered = |inner: usize| (inner + 1, 2 - inner);
        let velocities = self.subject.path(self.asks, row).vector();
        let mut shows = match *situation {
            Situation::Wide if velocities == DVec2::ZERO => {
                "the shapes are apart, and stand still".into()
            }
            Situation::Wide => "the shapes pass wide of each other".into(),
            Situation::Behind => "the shapes are moving apart".into(),
            Situation::Beyond => "the shapes would meet only after the end".into(),
            Situation::EndsInside => "the shapes meet on the way".into(),
            Situation::PassesThrough => "one shape passes through the other".into(),
            Situation::StartsInside => "the shapes overlap from the start".into(),
            // A response that reads no sizes has been told that its pair is in contact.
            Situation::Apart
                if self.asks == Question::Responds && layout.kinds == [Kind::Point; 2] =>
            {
                "the shapes are in contact".into()
            }
            Situation::Apart => "the shapes are apart".into(),
            Situation::OffACorner => "the shapes are apart, off a corner".into(),
            Situation::Touching => "the shapes touch exactly".into(),
            Situation::InLineApart => "the segments are apart, and lie along one line".into(),
            Situation::InLine => "the segments meet and lie along one line".into(),
            Situation::Overlapping if layout.kinds == [Kind::Segment; 2] => {
                "the segments cross".into()
            }
            Situation::Overlapping => "the shapes overlap".into(),
            Situation::Coinciding => "the shapes coincide".into(),
            Situation::Inside(inner) => {
                let (inner, outer) = numbered(inner);
                format!("shape {inner} lies inside shape {outer}")
            }
            Situation::TouchingInside(inner) => {
                let (inner, outer) = numbered(inner);
                format!("shape {inner} touches shape {outer} from the inside")
            }
            Situation::NearATie => return self.near_a_tie(failure) + self.throwing(row),
        };
        let is_plain = !matches!(situation, Situation::Coinciding | Situation::InLine);
        if is_plain && layout.centre(row, 0) == layout.centre(row, 1) {
            shows += ", with the same centre";
        }
        if layout.is_turned(row) {
            shows += ", and a rectangle is turned";
        }
        let lies_along = |axis: usize| {
            (0..2).any(|k| along(layout, row, k).is_some_and(|it| it[1 - axis] == 0.0))
        };
        if failure.cause == Cause::Unstable && (lies_along(0) || lies_along(1)) {
            shows += if lies_along(1) {
                ", and a segment is upright"
            } else {
                ", and a segment is level"
            };
        }
        if self.asks.is_swept() && (velocities.x == 0.0) != (velocities.y == 0.0) {
            shows += ", along an axis";
        }
        shows + self.throwing(row)
    }

    fn throwing(&self, row: &Row) -> &'static str {
        let throws =
            self.subject.code().is_some_and(|code| code.throws(row, self.subject.precision));
        if throws { ": the function throws there" } else { "" }
    }

    fn near_a_tie(&self, Failure { row, wanted, .. }: &Failure) -> String {
        if self.asks == Question::AsExact {
            return format!("with no rounding the test says {wanted}");
        }
        if self.asks.is_swept() {
            let gap = self.subject.swept_gap(self.asks, row);
            let verb = if gap > 0.0 { "miss each other" } else { "graze each other" };
            return format!("the shapes {verb} by {}", brief(gap.abs(), 2));
        }
        let outlines = [0, 1].map(|shape| self.subject.layout.outline(row, shape));
        let lengths = self.asks.boundaries().iter().map(|&it| (it, exact_length(&outlines, it)));
        match lengths.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
            Some((Measure::Reach(inner), reach)) if reach != 0.0 => {
                let lies = if reach > 0.0 { "sticks out" } else { "is clear of the outline" };
                format!("shape {} {lies} by {}", inner + 1, brief(reach.abs(), 2))
            }
            Some((_, gap)) if gap > 0.0 => format!("the shapes are {} apart", brief(gap, 2)),
            Some((_, gap)) if gap < 0.0 => format!("the shapes overlap by {}", brief(-gap, 2)),
            _ => "the shapes touch exactly".into(),
        }
    }
}
