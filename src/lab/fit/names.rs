//! What a function's name says of its question.

use crate::lab::code::Code;
use crate::lab::question::Question;
use crate::lab::reader::{Meaning, Output};
use crate::lab::subject::Subject;

/// Questions that one word, such as "hits" or "contains", can mean.
pub(super) fn family(question: Question) -> u8 {
    use Question::*;
    match question {
        NotSeparate | Penetrating | PushesOut => 0,
        Encloses | Inside | StrictlyEncloses | StrictlyInside => 1,
        _ if question.is_tangency() => 2,
        _ => 3,
    }
}

/// The question that a function's name suggests. One that gives a depth or a normal is a hit test.
pub(super) fn named(subject: &Subject) -> Option<Question> {
    let by_name = subject.code()?.function()?.hint.and_then(|hint| Question::named(hint).ok());
    let is_of_a_hit = |output: &Output| matches!(output.meaning, Meaning::Depth | Meaning::Normal);
    by_name.or(subject.test.outputs().iter().any(is_of_a_hit).then_some(Question::NotSeparate))
}

/// Whether a name is often given to tests that ask something else, as `touching` is to hit tests.
pub(super) fn is_loosely_named(subject: &Subject) -> bool {
    let name = subject.code().and_then(Code::function).map(|it| it.name.to_lowercase());
    name.is_some_and(|name| ["touch", "graz", "within"].iter().any(|word| name.contains(word)))
        || (named(subject) == Some(Question::Touching) && subject.is_tolerant)
}

/// Whether a test is a method such as `contains`, and its argument is of its own kind.
pub(super) fn should_enclose(subject: &Subject) -> bool {
    let [first, second] = subject.layout.kinds;
    let signature = subject.code().and_then(|code| code.function()).map(|it| &it.signature);
    first == second
        && named(subject) == Some(Question::Encloses)
        && signature.is_some_and(|it| it.receiver.is_some() && it.arguments.len() == 1)
}
