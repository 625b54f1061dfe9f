//! Which question a test answers, told from its verdicts on round numbers.

mod motion;
mod names;

use glam::DVec2;

use super::code::Code;
use super::draw::WorldScale;
use super::pair::Row;
use super::question::{Measure, Question};
use super::reader::{Anchor, Meaning};
use super::subject::{Halt, Subject};
use super::truth::{Gauge, band};
use crate::formula::Origin;
use crate::formula::row::EPS;
use crate::geometry::query::Band;
use motion::{fit_of_motion, is_a_sweep};
use names::{family, is_loosely_named, named, should_enclose};

const PAIRS: usize = 900;
/// The ε that the test is given, and the least length that is surely outside its band.
const EPSILON: f64 = 1e-3;
const CLEAR: f64 = 0.05;
/// A length of a round pair that is below this is a tie.
const TIE: f64 = 1e-9;
/// Fewer contacts than this could all be on one side by chance.
const LEAST_CONTACTS: usize = 12;
/// Up to this error a question fits, as rounding can turn a few ties.
const FITS: f64 = 0.02;
/// Above this error, a question says little about the test.
const MISFITS: f64 = 0.5;
/// Among questions that do not fit, a likely one is forgiven this much error.
const LIKELIHOOD: f64 = 0.15;

#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub asks: Question,
    /// Each question's share of misses plus its share of false hits.
    errors: Vec<(Question, f64)>,
    /// Whether it accepts contacts on one side only, as a test for standing on the ground does.
    pub is_one_sided: bool,
}

/// Whether every pair that was accepted touches from the outside, and all on the same side.
fn is_one_sided(subject: &Subject, accepted: &[(&Row, Band)]) -> bool {
    let layout = &subject.layout;
    let offsets = || accepted.iter().map(|&(row, _)| layout.centre(row, 1) - layout.centre(row, 0));
    let sides = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
    layout.has_boxes()
        && accepted.len() >= LEAST_CONTACTS
        && accepted.iter().all(|(_, gap)| *gap == Band::Within)
        && sides.into_iter().any(|side| offsets().all(|offset| offset.dot(side) > 0.0))
}

/// Tries every question, and leaves the choice among them open.
fn tried(subject: &Subject) -> Result<Fit, Halt> {
    let mut draw = subject.draw(0);
    let unit = if subject.takes_integers() { 2.0 } else { 1.0 };
    let measured = |mut row: Row| {
        if subject.is_tolerant {
            row[EPS] = subject.precision.round(EPSILON);
        }
        let gauge = Gauge::new(&subject.layout, &row);
        let lengths = Measure::ALL.map(|measure| gauge.length(measure));
        let is_plain = lengths.iter().all(|length| !(TIE..CLEAR).contains(&length.abs()));
        is_plain.then(|| (row, lengths.map(|length| band(length, TIE))))
    };
    let (rows, bands): (Vec<_>, Vec<_>) =
        (0..PAIRS).filter_map(|_| draw.round(unit)).filter_map(measured).unzip();
    let verdicts = subject.verdicts(&rows)?;
    let error = |question: Question| {
        // For each right verdict, how often the test said no and how often yes.
        let mut counts = [[0.0; 2]; 2];
        for (&[gap, first, second], &verdict) in bands.iter().zip(&verdicts) {
            let wanted = question.answer(&mut |measure| match measure {
                Measure::Gap => gap,
                Measure::Reach(shape) => [first, second][shape],
            })?;
            counts[usize::from(wanted)][usize::from(verdict)] += 1.0;
        }
        let error = error_of(counts);
        // A question that has only one answer for these shapes is none to ask.
        error.is_finite().then_some((question, error))
    };
    let accepted = (0..rows.len()).filter(|&at| verdicts[at]).map(|at| (&rows[at], bands[at][0]));
    Ok(Fit {
        asks: Question::NotSeparate,
        errors: Question::ALL
            .into_iter()
            .filter(|&it| it != Question::PushesOut)
            .filter_map(error)
            .collect(),
        is_one_sided: is_one_sided(subject, &accepted.collect::<Vec<_>>()),
    })
}

/// The question that fits a test best.
pub(crate) fn fit(subject: &Subject) -> Result<Fit, Halt> {
    let code = subject.code();
    if code.and_then(Code::function).is_some_and(|function| function.is_for_one_side) {
        return Ok(Fit { asks: Question::AsExact, errors: Vec::new(), is_one_sided: true });
    }
    let bounces =
        subject.test.outputs().iter().any(|it| matches!(it.meaning, Meaning::Velocity(_)));
    if bounces && !is_a_sweep(subject)? {
        return Ok(Fit { asks: Question::Responds, errors: Vec::new(), is_one_sided: false });
    }
    if code.is_some_and(Code::is_swept) {
        return fit_of_motion(subject);
    }
    // A program is sent velocities only when it has been told its question.
    if code.is_none() && !subject.test.extras().is_empty() {
        return Ok(Fit { asks: Question::SweepHits, errors: Vec::new(), is_one_sided: false });
    }
    let mut fit = tried(subject)?;
    if fit.is_one_sided && code.is_some() {
        return Ok(Fit { asks: Question::AsExact, ..fit });
    }
    // One that keeps a shape in an arena acts on pairs that are apart too, but a question fits it.
    let asks = if subject.pushes() { Question::PushesOut } else { Question::Penetrating };
    if subject.presumes_overlap(asks) && fit.errors.iter().all(|(_, error)| *error > MISFITS) {
        return Ok(Fit { asks, errors: Vec::new(), is_one_sided: false });
    }
    let named = named(subject);
    let (sides, named) = (named.map(Question::boundaries), named.map(family));
    let likely = named.unwrap_or(family(Question::NotSeparate));
    let best = |allowed: &dyn Fn(Question) -> bool| {
        let score = |&(question, error): &(Question, f64)| match error <= FITS {
            true => error - LIKELIHOOD,
            false
                if family(question) == likely
                    && sides.is_none_or(|it| it == question.boundaries()) =>
            {
                error
            }
            false => error + LIKELIHOOD,
        };
        let allowed = fit.errors.iter().filter(|(question, _)| allowed(*question));
        allowed.min_by(|a, b| score(a).total_cmp(&score(b))).copied()
    };
    let found = match (best(&|_| true), named) {
        // Some usual slips fit a question of their own: a hit test that misses containment or has
        // lost its `not`, and a containment test that does not care which shape is the larger. The
        // name tells.
        (
            Some((
                Question::OutlinesMeet
                | Question::Not(Question::NotSeparate | Question::Penetrating),
                _,
            )),
            Some(0),
        )
        | (Some((Question::Contained, _)), Some(1)) => best(&|question| family(question) == likely),
        (Some((Question::Inside | Question::StrictlyInside, _)), _) if should_enclose(subject) => {
            best(&|question| matches!(question, Question::Encloses | Question::StrictlyEncloses))
        }
        (found, _) => found,
    };
    let pushes = subject.pushes();
    // A slip can also turn a test of containment into a hit test, or into its own opposite.
    let belies = |asks: Question| {
        let is_opposite = matches!(asks, Question::Not(inner) if Some(family(*inner)) == named);
        (is_opposite && !pushes) || Fit { asks, ..fit.clone() }.belied(subject).is_some()
    };
    let found = match found {
        Some((asks, _)) if belies(asks) && !is_loosely_named(subject) => {
            best(&|question| family(question) == likely).or(found)
        }
        found => found,
    };
    let Some((asks, error)) = found else { return Ok(fit) };
    let reads_more = code.is_some_and(|code| code.deciding_extras().next().is_some());
    let keeps_inside = asks.has_a_true_push() && error <= MISFITS;
    fit.asks = match asks {
        _ if error > MISFITS && reads_more => Question::AsExact,
        _ if pushes && !keeps_inside && !(asks.is_tangency() && error <= FITS) => {
            Question::PushesOut
        }
        _ => asks,
    };
    Ok(fit)
}

/// Each right verdict's counts of no and yes, as the share of misses plus the share of false hits.
fn error_of([[rejected, false_hits], [misses, accepted]]: [[f64; 2]; 2]) -> f64 {
    misses / (misses + accepted) + false_hits / (false_hits + rejected)
}

/// The other origin for rectangles, if the test fits clearly better with that.
pub(crate) fn better_origin(subject: &Subject, fitted: &Fit) -> Result<Option<Origin>, Halt> {
    let layout = subject.layout.by_other_origin();
    let other = Subject { layout, ..*subject };
    // A function whose types or names say what its rectangles are would be wrong with either.
    let is_open = subject.code().and_then(Code::function).is_none_or(|function| {
        let own = Anchor::of(subject.layout.origin);
        function.suggested_anchor.is_some_and(|it| it != own)
            && function.anchors.contains(&Some(own))
    });
    Ok((layout.has_boxes() && is_open && fit(&other)?.beats(fitted)).then_some(layout.origin))
}

/// A test's verdicts on pairs of any numbers near the origin.
pub(super) struct Sample<'a> {
    subject: &'a Subject<'a>,
    asks: Question,
    verdicts: Vec<(Row, bool)>,
}

impl<'a> Sample<'a> {
    pub fn new(subject: &'a Subject<'a>, asks: Question) -> Result<Self, Halt> {
        let (mut draw, world) =
            (subject.draw(0), WorldScale { least_size: 0.1, ..WorldScale::new(50.0, [20.0; 2]) });
        let drawn = (0..PAIRS).filter_map(|_| subject.admit(draw.anywhere(&world, 0.5)?));
        let rows: Vec<_> = drawn.collect();
        let verdicts = subject.verdicts(&rows)?;
        Ok(Self { subject, asks, verdicts: rows.into_iter().zip(verdicts).collect() })
    }

    /// Whether the test is right about pairs that are far from any tie only if each row is `meant`
    /// to stand for another.
    pub fn is_right_if(&self, meant: impl Fn(&mut Row)) -> bool {
        let layout = &self.subject.layout;
        let is_right = |meant: &dyn Fn(&mut Row)| {
            let mut judged = self.verdicts.iter().filter_map(|&(mut row, verdict)| {
                meant(&mut row);
                let row = Some(row).filter(|row| layout.is_sound(row))?;
                let (wanted, margin) =
                    self.asks.of_row(layout, &row, self.subject.held_to(&row))?;
                (margin > CLEAR).then_some(wanted == verdict)
            });
            judged.try_fold(0, |count, is_right| is_right.then_some(count + 1)) > Some(PAIRS / 10)
        };
        is_right(&meant) && !is_right(&|_| {})
    }
}

impl Fit {
    /// What a function's name suggests, if it behaves as a test of something else.
    pub fn belied(&self, subject: &Subject) -> Option<Question> {
        let (named, own) =
            (named(subject).filter(|_| self.asks.is_of_places())?, family(self.asks));
        let fits = |&(question, error): &(Question, f64)| {
            family(question) == family(named) && error <= FITS
        };
        // Many a test of touching is named for a hit, so that says nothing against it.
        let is_plain = own <= 1 || self.asks == Question::Contained;
        (is_plain && own != family(named) && !self.errors.iter().any(fits)).then_some(named)
    }

    /// The share of misses plus the share of false hits, if a question was tried.
    pub fn error(&self, asks: Question) -> Option<f64> {
        let asks = if asks == Question::PushesOut { Question::Penetrating } else { asks };
        self.errors.iter().find(|(question, _)| *question == asks).map(|&(_, error)| error)
    }

    /// A question to which every verdict was right.
    pub fn perfect(&self) -> Option<Question> {
        self.errors.iter().find(|(_, error)| *error == 0.0).map(|&(question, _)| question)
    }

    /// Whether even the best question says little about the test.
    pub fn is_poor(&self) -> bool {
        self.error(self.asks).is_some_and(|error| error > MISFITS)
    }

    /// Whether it fits clearly better than another reading of the same test.
    pub fn beats(&self, other: &Self) -> bool {
        let error = |fit: &Self| if fit.is_one_sided { Some(0.0) } else { fit.error(fit.asks) };
        let errors = error(self).zip(error(other));
        errors.is_some_and(|(own, other)| other > FITS && own < other / 2.0)
    }
}
