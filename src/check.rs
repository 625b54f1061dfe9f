//! Searches for pairs of shapes that a closure gets wrong, as `tangency check` does for a program.
//!
//! ```
//! use tangency::check::{Finding, Form, Precision, Question, Search};
//!
//! // It takes the circle for a square, and so forgets the corners.
//! fn hits(circle: &[f64], rect: &[f64], _epsilon: f64) -> bool {
//!     let (&[x, y, r], &[cx, cy, w, h]) = (circle, rect) else { unreachable!() };
//!     (x - cx).abs() <= w / 2.0 + r && (y - cy).abs() <= h / 2.0 + r
//! }
//!
//! let search = Search::new(Form::Circle, Form::Rect).precision(Precision::F32);
//! let report = search.asks(Question::NotSeparate).run(hits)?;
//! assert_eq!(report.verdict, Finding::Logic, "{}", report.headline);
//! assert!(report.examples[0].gap > 0.0);
//! # Ok::<(), tangency::check::SearchError>(())
//! ```

pub use crate::formula::{Form, Origin, Precision};
pub use crate::lab::Question;

use crate::formula::row::EPS;
use crate::lab::{Halt, PairLayout, Plan, Row, SCALES, Shapes, Subject, Test, search_all};

/// What to search. The same search of the same test gives the same report.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search {
    shapes: [Form; 2],
    asks: Option<Question>,
    precision: Precision,
    origin: Origin,
    epsilon: f64,
    extent: Option<f64>,
    radius: Option<f64>,
    seed: u64,
}

/// Why a search could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// An extent or a radius is out of range.
    #[error("an extent and a radius must be within the limits {:e} to {:e}", SCALES.start(), SCALES.end())]
    Scale,
    /// The tolerance is out of range.
    #[error("ε must be from zero to the limit of {:e}", SCALES.end())]
    Epsilon,
    /// The question was [`Question::AsExact`].
    #[error("a closure cannot be run in exact arithmetic")]
    AsExact,
    /// The question was one of motion, such as [`Question::SweepHits`] or [`Question::PushesOut`].
    #[error("a closure is given no velocities, and gives back only true or false")]
    Motion,
}

/// What is wrong with a test, from the least to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// No wrong pair was found.
    Right,
    /// It is wrong only next to a boundary.
    Rounding,
    /// It is wrong far from any boundary, or at a tie that has no reason to round.
    Logic,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The worst that is wrong with the test.
    pub verdict: Finding,
    /// The question that it was held to.
    pub asks: Question,
    /// The finding as a sentence.
    pub headline: String,
    /// What was assumed, and other readings under which the test would be right.
    pub notes: Vec<String>,
    /// How many pairs were tried.
    pub tried: usize,
    /// The simplest wrong pair of each sort, the most telling first.
    pub examples: Vec<Example>,
}

/// A pair that the test gets wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// Each shape's numbers, as the test was given them.
    pub shapes: [Vec<f64>; 2],
    /// The right verdict. The test gave the other.
    pub wanted: bool,
    /// The distance between the shapes, or minus the shortest move that parts them.
    pub gap: f64,
}

struct Closure<F>(F);

fn numbers(layout: &PairLayout, row: &Row) -> [Vec<f64>; 2] {
    [0, 1].map(|shape| layout.fields(shape).map(|field| row[field.of(shape)]).collect())
}

impl<F: Fn(&[f64], &[f64], f64) -> bool> Test for Closure<F> {
    fn verdicts(&self, layout: &PairLayout, _: Precision, rows: &[Row]) -> Result<Vec<bool>, Halt> {
        let verdict = |row: &Row| {
            let [first, second] = numbers(layout, row);
            self.0(&first, &second, row[EPS])
        };
        Ok(rows.iter().map(verdict).collect())
    }
}

impl Search {
    /// A search in `f64`, with rectangles by their centres and ε = 1e-4, for the question that fits
    /// the test best.
    pub fn new(first: Form, second: Form) -> Self {
        let (precision, origin) = (Precision::F64, Origin::Centre);
        Self {
            shapes: [first, second],
            asks: None,
            precision,
            origin,
            epsilon: 1e-4,
            extent: None,
            radius: None,
            seed: 0,
        }
    }

    /// The question that the test answers.
    pub fn asks(self, question: Question) -> Self {
        Self { asks: Some(question), ..self }
    }

    /// With [`Precision::F32`], every number converts to an `f32` exactly.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// The point of a rectangle that its x and y give.
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The tolerance that the test is given. One that makes no use of it is held to zero.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// Coordinates within ±`extent`, and radii and half sides up to `radius`. Otherwise they are
    /// 10,000 and 100.
    pub fn within(self, extent: f64, radius: f64) -> Self {
        Self { extent: Some(extent), radius: Some(radius), ..self }
    }

    /// Draws other pairs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tries a test, which takes each shape's numbers, as [`Form`] lists them, and ε.
    ///
    /// # Errors
    /// If a setting is out of range, or the question is one that needs the test's text.
    pub fn run(self, test: impl Fn(&[f64], &[f64], f64) -> bool) -> Result<Report, SearchError> {
        if self.extent.into_iter().chain(self.radius).any(|length| !SCALES.contains(&length)) {
            return Err(SearchError::Scale);
        }
        if !(0.0..=*SCALES.end()).contains(&self.epsilon) {
            return Err(SearchError::Epsilon);
        }
        match self.asks {
            Some(Question::AsExact | Question::Not(Question::AsExact)) => {
                return Err(SearchError::AsExact);
            }
            Some(asks) if asks == Question::PushesOut || !asks.is_of_places() => {
                return Err(SearchError::Motion);
            }
            _ => {}
        }
        let (test, plan) =
            (Closure(test), Plan::within(self.extent, self.radius, self.asks, self.seed));
        let layouts = Shapes::any(self.shapes).layouts(self.origin).into_iter();
        let subjects =
            layouts.map(|layout| Subject::of_closed(&test, layout, self.precision, self.epsilon));
        let found = subjects
            .collect::<Result<Vec<_>, _>>()
            .and_then(|subjects| search_all(&subjects, &plan));
        let crate::lab::SearchReport {
            verdict,
            asks,
            headline,
            assumed,
            notes,
            tried,
            examples,
            ..
        } = found.expect("a closure always answers");
        let example = |it: crate::lab::Example| Example {
            shapes: numbers(&it.layout, &it.row),
            wanted: it.wanted,
            gap: it.gap,
        };
        Ok(Report {
            // A closure cannot be run in exact arithmetic, so it is never found to be merely unstable.
            verdict: match verdict {
                crate::lab::Finding::Right => Finding::Right,
                crate::lab::Finding::Rounding => Finding::Rounding,
                _ => Finding::Logic,
            },
            asks,
            headline,
            notes: [assumed, notes].concat(),
            tried,
            examples: examples.into_iter().map(example).collect(),
        })
    }
}
