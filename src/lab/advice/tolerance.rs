//! Says that an ε will do only after it has been run on pairs that it was not chosen on.

use super::bound::two_digits_above;
use super::trial::Setting;
use super::{Advice, Cure, percent};
use crate::formula::row::EPS;
use crate::lab::subject::Halt;
use crate::text::{brief, grouped};

/// The worst error among the pairs that are drawn is less than the worst there is. The advised ε
/// is this many times what they need, and a present ε must be the second many times that.
const MARGIN: f64 = 2.0;
const LEAST_MARGIN: f64 = 1.4;

/// `proven` is an ε that is known to be enough for this test.
pub(super) fn advise(setting: &Setting, proven: Option<f64>) -> Result<Advice, Halt> {
    let Setting { subject, world, .. } = setting;
    let (precision, present) = (subject.precision, subject.base[EPS]);
    let (fresh, clear) = (setting.tangent(2)?, setting.clear(3));
    let [gap, spacing] =
        [world.clear_gap(), precision.spacing(world.extent)].map(|it| brief(it, 2));
    let floats =
        format!("Up to {}, {precision} values are {spacing} apart.", brief(world.extent, 6));
    let none = |why: String| Ok(Advice::new("No ε will do", Cure::None, [why, floats.clone()]));
    if fresh.0.is_empty() || clear.0.is_empty() {
        return none("Shapes of this size cannot be stored this far out.".into());
    }
    let Some(needed) = setting.tangent(1)?.least_epsilon(subject)? else {
        if subject.code().is_none()
            && fresh.error(subject, Some(0.0))? == fresh.error(subject, Some(world.sizes[0]))?
        {
            return none(
                "The program does not seem to use the ε that it is sent, so no other can be tried."
                    .into(),
            );
        }
        let now = percent(fresh.error(subject, None)?);
        return none(format!(
            "However large or small ε is, the test is wrong about some pairs that were tangent before rounding: now about {now} of them."
        ));
    };
    let wanted = if needed > 0.0 {
        MARGIN * needed
    } else {
        precision.spacing(world.extent.max(world.sizes[0]))
    };
    let epsilon = proven.unwrap_or_else(|| two_digits_above(wanted));
    let errors =
        |epsilon| Ok::<_, Halt>([fresh.error(subject, epsilon)?, clear.error(subject, epsilon)?]);
    let tried = |epsilon: f64| {
        let [tangent, clear] = [&fresh, &clear].map(|trial| grouped(trial.0.len() as u64));
        format!(
            "With ε = {}, this test was right about all {tangent} fresh pairs that were tangent before rounding, and all {clear} that were about {gap} or more from touching.",
            brief(epsilon, 6)
        )
    };
    let (now, then) = (errors(None)?, errors(Some(epsilon))?);
    let advised = (then == [0.0; 2]).then_some(epsilon);
    if now == [0.0; 2] && present >= precision.round(proven.unwrap_or(LEAST_MARGIN * needed)) {
        let headline = format!("ε = {} holds at this size and distance", brief(present, 6));
        return Ok(Advice {
            epsilon: advised.or(Some(present)),
            ..Advice::new(headline, Cure::Enough, [tried(present), floats])
        });
    }
    let shown = brief(epsilon, 2);
    match then {
        [0.0, 0.0] => {
            let at_present = match now {
                [0.0, 0.0] => "leaves no margin".into(),
                [0.0, clear] => format!("is wrong about {} of the clear pairs", percent(clear)),
                [tangent, _] => format!("is wrong about {} of the tangent pairs", percent(tangent)),
            };
            let reasons = [
                tried(epsilon),
                floats,
                format!("The present ε, {}, {at_present}.", brief(present, 6)),
            ];
            Ok(Advice {
                epsilon: advised,
                ..Advice::new(format!("ε = {shown} would do"), Cure::Epsilon(epsilon), reasons)
            })
        }
        [tangent, 0.0] => none(format!(
            "Its error has no steady bound: ε = {shown} covered one set of tangent pairs, but missed {} of the next.",
            percent(tangent)
        )),
        [_, wide] => none(match clear.error(subject, Some(0.0))? {
            narrow if narrow > wide / 2.0 => format!(
                "Even with no tolerance the test is wrong about {} of the pairs that are plainly not touching.",
                percent(narrow)
            ),
            _ => format!(
                "Tangent pairs need ε = {shown}, and with that the test is wrong about {} of the pairs that are {gap} or more from touching. Keep coordinates nearer to the origin, or use more bits.",
                percent(wide)
            ),
        }),
    }
}
