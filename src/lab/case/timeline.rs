//! A whole log under one test: the gap and the verdict of each frame.

use std::collections::BTreeMap;

use super::{Case, Change};
use crate::lab::input::log::Log;
use crate::lab::{Precision, TestOutcome};
use crate::text::{brief, counted};

/// Shapes within this many floats of touching may have been put there to touch.
const FLICKER_FLOATS: f64 = 4.0;
/// Frames are of one pair when their shapes' sizes agree in this many digits.
const SIZE_DIGITS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    /// The game's count of frames, or else the line.
    pub label: u64,
    /// The gap or, near a contact from the inside, the reach. For a swept test it is the least gap.
    pub clearance: f64,
    /// `None` when the test cannot be run on this frame.
    pub outcome: Option<TestOutcome>,
    pub verdict: Option<bool>,
    /// For a flawed outcome, what is wrong: `time`, `depth`, `normal`, `push` or `response`.
    pub flaw: Option<&'static str>,
    pub logged: Option<bool>,
}

impl Moment {
    pub fn is_wrong(&self) -> bool {
        self.outcome.is_some_and(TestOutcome::is_wrong)
    }
}

pub(crate) struct Timeline {
    pub moments: Vec<Moment>,
    /// Whether the labels are the game's frames, and not lines.
    pub is_counted: bool,
    /// What the clearances are, as a title.
    pub measure: &'static str,
    /// The moments whose verdict differs from the one before of the same pair.
    pub flips: Vec<usize>,
    /// The flips that happen within rounding of a contact, if there are several and nobody has said
    /// what the shapes were meant to do.
    pub flickers: Vec<usize>,
    pub wrong: Vec<usize>,
    /// Reasons not to trust what the log seems to show.
    pub warnings: Vec<String>,
    /// A setting with which the test gives every verdict that the game logged, as it now does not.
    pub remedy: Option<Change>,
}

fn differ(a: Option<bool>, b: Option<bool>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

fn too_few_digits(case: &Case, log: &Log, moments: &[Moment]) -> Option<String> {
    let epsilon = if case.is_tolerant() { case.epsilon().value() } else { 0.0 };
    let margins = moments.iter().map(|moment| (moment.clearance.abs() - epsilon).abs());
    log.digits.warning(case.precision(), epsilon, margins.reduce(f64::min)?)
}

/// Tries the other precision, and the other rule for multiply-adds.
fn remedy(test: &Case, log: &Log, cancel: &dyn Fn() -> bool) -> Option<Change> {
    let others = Precision::ALL.into_iter().filter(|&other| other != test.precision());
    let mut changes = others.map(Change::Precision).chain([Change::Fused(!test.choices().fused)]);
    changes.find(|change| {
        let mut case = test.clone();
        case.apply(change.clone()).is_ok()
            && log.frames.iter().filter(|frame| frame.verdict.is_some()).all(|frame| {
                let shown =
                    test.pair_of(frame).and_then(|pair| case.apply(Change::Pair(pair.into())));
                shown.is_ok() && case.verdict() == frame.verdict && !cancel()
            })
    })
}

impl Timeline {
    pub fn new(test: &Case, log: &Log, cancel: &dyn Fn() -> bool) -> Option<Self> {
        let is_counted = log.frames.iter().all(|frame| frame.number.is_some());
        let (mut moments, mut flips, mut inner, mut case) =
            (Vec::new(), Vec::new(), 0, test.clone());
        // A log may follow several pairs. They are told apart by their sizes.
        let (mut verdicts, mut flickers) = (BTreeMap::new(), Vec::new());
        for (at, frame) in log.frames.iter().enumerate() {
            if cancel() {
                return None;
            }
            let shown = test.pair_of(frame).and_then(|pair| case.apply(Change::Pair(pair.into())));
            let (truth, approach) = (case.truth(case.reading()), case.closest_approach());
            let outcome = shown.ok().and_then(|()| case.outcome());
            let flaw = outcome.filter(|&it| it == TestOutcome::Flawed).and_then(|_| case.flaw());
            let moment = Moment {
                label: frame.number.filter(|_| is_counted).unwrap_or(frame.line as u64),
                clearance: approach.map_or(truth.clearance(), |(_, gap)| gap),
                outcome,
                verdict: outcome.and(case.verdict()),
                flaw: flaw.map(|effect| effect.noun()),
                logged: frame.verdict,
            };
            let sizes = case.pair().sizes().map(|size| brief(size, SIZE_DIGITS));
            let floats =
                case.precision().spacing(case.pair().extent().max(case.pair().largest_radius()));
            let is_near = moment.clearance.abs() <= FLICKER_FLOATS * floats;
            if let Some((verdict, was_near)) = verdicts.insert(sizes, (moment.verdict, is_near))
                && differ(verdict, moment.verdict)
            {
                flips.push(at);
                flickers.extend((is_near && was_near).then_some(at));
            }
            inner += usize::from(truth.is_inner());
            moments.push(moment);
        }
        if flickers.len() < 2 || test.meant_to_touch() || !test.is_about_contact() {
            flickers.clear();
        }
        let mut warnings = Vec::from_iter(too_few_digits(test, log, &moments));
        let count = |is: &dyn Fn(&Moment) -> bool| {
            Some(moments.iter().filter(|it| is(it)).count()).filter(|&count| count > 0)
        };
        // Once ε has been moved, the test is not meant to agree with the game.
        let disputed = count(&|it| differ(it.verdict, it.logged));
        let disputed = disputed.filter(|_| test.mended_text().is_none());
        let remedy = disputed.and_then(|_| remedy(test, log, cancel));
        warnings.extend(disputed.map(|count| {
            let frames = counted(count, "frame");
            format!("In {frames} the game logged the other verdict: it ran other code, or on other digits.")
        }));
        warnings.extend(count(&|it| it.outcome.is_none()).filter(|_| test.judge().is_ok()).map(
            |count| {
                format!("The test has no verdict for the shapes of {}.", counted(count, "frame"))
            },
        ));
        (!cancel()).then(|| Self {
            is_counted,
            measure: match test.judge().is_ok_and(|judge| judge.code.is_swept()) {
                true => "Least gap on the path",
                false if 2 * inner > moments.len() => "Reach out of the outer shape",
                false => "Gap",
            },
            remedy,
            wrong: (0..moments.len()).filter(|&at| moments[at].is_wrong()).collect(),
            flips,
            flickers,
            warnings,
            moments,
        })
    }

    /// The first flicker, or else a wrong verdict, or else the first flip. `present` is the moment
    /// on show, which stays if it is wrong.
    pub fn most_telling(&self, present: usize) -> Option<usize> {
        let flicker = self.flickers.iter().find(|&&at| !self.moments[at].is_wrong());
        let stays = self.wrong.iter().find(|&&at| at == present);
        flicker.or(stays).or(self.wrong.first()).or(self.flips.first()).copied()
    }

    /// A moment by name: `frame 812` or `line 40`.
    pub fn called(&self, at: usize) -> String {
        format!("{} {}", if self.is_counted { "frame" } else { "line" }, self.moments[at].label)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::lab::BUGS;
    use crate::text::mangled;

    /// Under the `distance` recipe, in `f32`, with ε = 1e-4.
    fn timeline(text: &str) -> Option<Timeline> {
        let (log, mut case) = (Log::read(text).ok()?, Case::default());
        case.apply(Change::Pair(case.pair_of(&log.frames[0]).unwrap().into())).ok()?;
        case.apply(Change::Log(Some(text.into()))).unwrap();
        Timeline::new(&case, &log, &|| false)
    }

    #[test]
    fn a_change_of_pair_is_no_flip() {
        let both = |x| format!("a=(0,0) r=1 b=({x},0) r=1\na=(0,0) r=1 c=(7,0) r=3\n");
        assert_eq!(timeline(&[2, 2, 3].map(both).concat()).unwrap().flips, [4]);
    }

    #[test]
    fn digits_are_too_few_only_when_bits_were_lost_and_a_verdict_hangs_on_them() {
        for (log, is_warned) in [
            ("a=(3000, 5) r=1 b=(3001.41, 6.41421) r=1", true),
            ("a=(1.000, 2.000) r=1 b=(3.000, 2.000) r=1", true),
            ("a=(1.00, 2.00) r=1 b=(9.00, 2.00) r=1", false),
            ("a=(1, 2) r=1 b=(3, 2) r=1", false),
            ("a=(1.000000, 2.000000) r=1 b=(3.000000, 2.000000) r=1", false),
            ("a=(3000, 5) r=1 b=(3001.4143, 6.4142137) r=1", false),
            ("a=(0x1p0, 2.5) r=1 b=(0x1.8p1, 2.5) r=1", false),
        ] {
            assert_eq!(timeline(log).unwrap().warnings.len(), usize::from(is_warned), "{log}");
        }
    }

    #[test]
    fn a_damaged_log_has_a_finite_timeline_or_is_refused() {
        let (mut rng, mut read) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
        for log in BUGS.iter().filter_map(|bug| bug.log).cycle().take(1500) {
            let log = mangled(&log.split_inclusive('\n').take(3).collect::<String>(), &mut rng);
            let Some(timeline) = timeline(&log) else { continue };
            assert!(timeline.moments.iter().all(|moment| moment.clearance.is_finite()), "{log}");
            read += 1;
        }
        assert!(read > 300, "{read}");
    }
}
