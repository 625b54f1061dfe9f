//! What would mend a test's rounding. Nothing is advised that was not tried, and a change to the
//! test itself is only ever an offer.

mod bound;
mod slop;
#[cfg(test)]
mod tests;
mod tolerance;
mod trial;

use super::case::{Case, Change};
use super::code::{Code, Others};
use super::draw::WorldScale;
use super::effect::Conventions;
use super::pair::{PairLayout, Row};
use super::question::{Measure, Question};
use super::recipe::Recipe;
use super::search::{Finding, Plan, search};
use super::subject::{Halt, Subject, Test};
use super::truth::Gauge;
use crate::formula::{Formula, Precision, Typed};
use crate::text::{brief, grouped};
pub(crate) use bound::{Bound, bound};
use slop::{PushAdvice, Slop};
use trial::{PAIRS, Setting};

/// The share of a whole search that shows how wide a test's rounding is.
const GLANCE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cure {
    /// The present ε will not do, and this one will.
    Epsilon(f64),
    /// The present ε will do.
    Enough,
    None,
}

/// A change to the test that was tried, and that only the user can choose to make.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Offer {
    pub label: String,
    pub why: String,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    pub headline: String,
    pub reasons: Vec<String>,
    pub cure: Cure,
    /// An ε that will do, whether or not the present one does.
    pub epsilon: Option<f64>,
    pub slop: Option<Slop>,
    /// That a function's own push-out was tried, and needs no more slop.
    pub parted: Option<String>,
    pub offers: Vec<Offer>,
}

impl Advice {
    fn new(
        headline: impl Into<String>,
        cure: Cure,
        reasons: impl IntoIterator<Item = String>,
    ) -> Self {
        let (headline, reasons) = (headline.into(), reasons.into_iter().collect());
        Self {
            headline,
            reasons,
            cure,
            epsilon: None,
            slop: None,
            parted: None,
            offers: Vec::new(),
        }
    }
}

fn percent(share: f64) -> String {
    format!("{}%", brief(100.0 * share, 2))
}

/// The advice for a test in a world, about every way of touching that its question has.
pub(crate) fn advise(subject: &Subject, asks: Question, world: WorldScale) -> Result<Advice, Halt> {
    let draw = subject.draw(0);
    let boundaries: Vec<_> =
        asks.boundaries().iter().copied().filter(|&it| draw.can_meet(it)).collect();
    advise_about(&Setting { subject: *subject, asks, boundaries: &boundaries, world }, None)
}

fn advise_about(setting: &Setting, proven: Option<f64>) -> Result<Advice, Halt> {
    let subject = &setting.subject;
    if let Some(effect) = Conventions::of(subject, setting.asks)?.plain_flaw {
        let why = format!("Even for shapes that are plainly in contact, {}.", effect.describe());
        return Ok(Advice::new("No tolerance would mend this test", Cure::None, [why]));
    }
    if setting.asks == Question::Responds {
        let why = "A response is judged by its velocities, which no tolerance changes.";
        return Ok(Advice::new("No ε is called for", Cure::None, [why.into()]));
    }
    // Where a push-out acts is a question of its own.
    let asks =
        if setting.asks == Question::PushesOut { Question::Penetrating } else { setting.asks };
    let setting = &Setting { asks, ..*setting };
    if !asks.is_of_places() {
        let outside = Setting { boundaries: &[Measure::Gap], ..*setting };
        let advice =
            subject.is_about_contact().then(|| tolerance::advise(&outside, None)).transpose()?;
        return advice
            .filter(|advice| advice.cure != Cure::None)
            .map_or_else(|| of_rounding_alone(setting), Ok);
    }
    if subject.takes_integers() || setting.boundaries.is_empty() {
        let why = match subject.takes_integers() {
            true => "The function takes integers, so storing them rounds nothing.",
            false => "The question has the same answer for all pairs of these shapes.",
        };
        return Ok(Advice::new("No ε is called for", Cure::None, [why.into()]));
    }
    let mut advice = if subject.is_tolerant {
        tolerance::advise(setting, proven)?
    } else {
        intolerant(setting)?
    };
    match slop::slop(setting)? {
        Some(PushAdvice::Needs(slop)) if advice.cure == Cure::None && !subject.is_tolerant => {
            advice.headline = format!("Add a slop of {} to the push-out", brief(slop.length, 2));
            advice.slop = Some(slop);
        }
        Some(PushAdvice::Needs(slop)) => advice.slop = Some(slop),
        Some(PushAdvice::Sticks(why)) => advice.reasons.push(why),
        Some(PushAdvice::Parts(how)) if subject.is_tolerant => advice.parted = Some(how),
        Some(PushAdvice::Parts(how)) => {
            let advice = Advice::new("The push-out needs no more slop", Cure::None, [how.clone()]);
            return Ok(Advice { parted: Some(how), ..advice });
        }
        None => {}
    }
    if advice.cure == Cure::None {
        advice.offers = offers(setting)?;
    }
    Ok(advice)
}

fn intolerant(setting: &Setting) -> Result<Advice, Halt> {
    let subject = &setting.subject;
    let (tangent, clear) = (setting.at_gap(0.0, PAIRS, 2), setting.clear(3).error(subject, None)?);
    if clear > 0.0 {
        let why = format!(
            "It is wrong about {} of the pairs that are plainly not touching.",
            percent(clear)
        );
        return Ok(Advice::new("No tolerance would mend this test", Cure::None, [why]));
    }
    let why = format!(
        "Of pairs that were tangent before rounding, it is wrong about {}: storing them decides the verdict.",
        percent(tangent.error(subject, None)?)
    );
    let reasons = [why].into_iter().chain(slop::skin(setting)?);
    Ok(Advice::new("This test has no tolerance to set", Cure::None, reasons))
}

/// The first recipe for the same question that an ε mends: in this precision, or else in `f64`.
fn offers(setting: &Setting) -> Result<Vec<Offer>, Halt> {
    let Setting { subject: own, asks, boundaries, .. } = *setting;
    let layout = own.layout;
    let asks = match asks {
        Question::Touching if boundaries == [Measure::Gap] => Question::TouchingOutside,
        Question::Touching if !boundaries.contains(&Measure::Gap) => Question::TouchingInside,
        Question::FirstTouchingInside | Question::SecondTouchingInside => Question::TouchingInside,
        asks => asks,
    };
    for precision in Precision::ALL.into_iter().skip_while(|&precision| precision != own.precision)
    {
        for recipe in Recipe::fitting(layout.kinds).filter(|recipe| recipe.asks == asks) {
            let text = recipe.text(layout.kinds, layout.origin);
            let code = Code::of_formula(&text, |_| true, &[], Others::None)
                .expect("every recipe is read by a test");
            let subject = Subject::of_code(&code, layout, precision, &Typed::default());
            let advice = subject
                .is_tolerant
                .then(|| tolerance::advise(&Setting { subject, asks, ..*setting }, None));
            let Some(Advice { cure: Cure::Epsilon(epsilon), reasons, .. }) = advice.transpose()?
            else {
                continue;
            };
            let Ok(typed) = Typed::of(epsilon, Precision::F64) else { continue };
            let wider = if precision == own.precision { "" } else { " in f64" };
            return Ok(vec![Offer {
                label: format!("Try {}{wider}", recipe.name),
                why: format!(
                    "The recipe `{}`{wider} would take the place of this test. {} {}",
                    recipe.name, recipe.about, reasons[0]
                ),
                changes: vec![
                    Change::Recipe(recipe),
                    Change::Precision(precision),
                    Change::Epsilon(typed),
                ],
            }]);
        }
    }
    Ok(Vec::new())
}

/// A test with all of its steps in `f64`, on the same stored numbers.
struct Widened<'a>(&'a Code, Formula);

impl Test for Widened<'_> {
    fn verdicts(&self, _: &PairLayout, _: Precision, rows: &[Row]) -> Result<Vec<bool>, Halt> {
        let mut values = Vec::new();
        Ok(rows.iter().map(|row| self.1.run(row, Precision::F64, &mut values)).collect())
    }

    fn code(&self) -> Option<&Code> {
        Some(self.0)
    }
}

/// For a swept test, or one that is held to itself.
fn of_rounding_alone(setting: &Setting) -> Result<Advice, Halt> {
    let Setting { subject, world, asks, .. } = *setting;
    // What it says of shapes that overlap from the start has nothing to do with rounding.
    let asks = match asks {
        Question::SweepHits => Question::SweepEnters,
        Question::RayHits => Question::RayEnters,
        asks => asks,
    };
    let plan = Plan { asks: Some(asks), world, unit: 1.0, seed: 1, effort: GLANCE };
    let report = search(&subject, &plan)?;
    if report.verdict == Finding::Logic {
        return Ok(Advice::new("No tolerance would mend this test", Cure::None, [report.headline]));
    }
    let why = "An ε would move the line at which the verdict turns, and rounding would blur that line just the same.";
    let mut advice = Advice::new(
        if asks.is_swept() {
            "No ε mends a swept test"
        } else {
            "No ε mends a test that is held to itself"
        },
        Cure::None,
        [why.into(), report.headline],
    );
    let is_single = |formula: &Formula| {
        formula
            .steps
            .iter()
            .any(|step| step.precision.unwrap_or(subject.precision) == Precision::F32)
    };
    let Some(code) = subject.code().filter(|code| is_single(code.formula())) else {
        return Ok(advice);
    };
    let mut formula = code.formula().clone();
    formula.steps.iter_mut().for_each(|step| step.precision = None);
    let widened = search(&Subject { test: &Widened(code, formula), ..subject }, &plan)?;
    if report.verdict != Finding::Right && widened.wrong * 100 < report.wrong {
        let [tried, before, after] =
            [widened.tried, report.wrong, widened.wrong].map(|it| grouped(it as u64));
        let tried = format!(
            "With its steps in f64, on the same stored numbers, it was wrong about {after} of {tried} grazing pairs, where it is now wrong about {before}."
        );
        advice.headline = "Work this test out in f64".into();
        // A function that declares its floats has to be edited.
        if code.formula().steps.iter().all(|step| step.precision != Some(Precision::F32)) {
            let changes = vec![Change::Precision(Precision::F64)];
            advice.offers.push(Offer { label: "Use f64".into(), why: tried, changes });
        } else {
            advice.reasons.insert(0, tried);
        }
    }
    Ok(advice)
}

impl Case {
    /// The proven ε of the `distance` recipe, for a world that just holds this pair.
    pub fn bound(&self) -> Result<Bound, String> {
        bound(self.pair().extent(), self.pair().largest_radius(), self.precision())
    }

    /// The advice for pairs like this one: as large, as far out, and touching in the same way.
    #[cfg(test)]
    pub fn advice(&self) -> Advice {
        self.advice_unless(&|| false)
    }

    /// Once `cancel` has said so, the advice is only that the work was cancelled.
    pub fn advice_unless(&self, cancel: &dyn Fn() -> bool) -> Advice {
        let Some(subject) = self.subject().map(|it| Subject { cancel: Some(cancel), ..it }) else {
            return Advice::new("There is advice once the test can be run", Cure::None, []);
        };
        let (asks, world) = (self.asks(), self.world());
        let (nearest, _) = Gauge::new(&subject.layout, &self.row()).nearest(asks);
        let boundaries = Some(nearest).filter(|&it| subject.draw(0).can_meet(it));
        let is_bounded = self.recipe().is_some_and(|recipe| recipe.name == "distance");
        let proven = self.bound().ok().filter(|_| is_bounded).map(|bound| bound.epsilon);
        let advice = advise_about(
            &Setting { subject, asks, boundaries: boundaries.as_slice(), world },
            proven,
        );
        advice.unwrap_or_else(|halt| Advice::new(halt.to_string(), Cure::None, []))
    }
}
