//! An ε that stands in for the tolerance that is written in the text, until that is typed anew.

use std::ops::Range;

use super::Case;
use crate::formula::Typed;
use crate::lab::reader::Tolerance;

#[derive(Clone, Debug)]
pub(super) struct Tuned {
    pub value: Typed,
    /// The tolerance that it stands in for. The text may be half typed, and so have none just now.
    written: Option<Typed>,
}

/// A file holds only the value.
impl PartialEq for Tuned {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// The bytes of `old` that an edit replaced to make `new`.
fn edited(old: &str, new: &str) -> Range<usize> {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let [old_rest, new_rest] = [old, new].map(|text| text.as_bytes()[start..].iter().rev());
    start..old.len() - old_rest.zip(new_rest).take_while(|(a, b)| a == b).count()
}

impl Case {
    pub(super) fn literal(&self) -> Option<&Tolerance> {
        self.judge().ok()?.code.literal()
    }

    pub(super) fn tune(&mut self, value: Typed) {
        self.tuned = Some(Tuned { value, written: self.literal().map(|it| it.value.clone()) });
    }

    /// Lets the text's own tolerance count again, if it was edited since `before` or is another.
    pub(super) fn heed_a_typed_tolerance(&mut self, before: &Self) {
        let Some(Tuned { written, .. }) = &self.tuned else { return };
        let edit = edited(&before.text, &self.text);
        let mut spans = before.literal().into_iter().flat_map(|literal| &literal.spans);
        if spans.any(|span| edit.start < span.end && span.start < edit.end)
            || self.literal().is_some_and(|literal| Some(&literal.value) != written.as_ref())
        {
            self.tuned = None;
        }
    }
}
