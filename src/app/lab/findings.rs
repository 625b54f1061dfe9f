//! What the lab works out about a case at once, within the frame that changed it.

use std::cell::OnceCell;

use crate::lab::reader::is_function;
use crate::lab::{Case, Diagnosis, Kind, Reading, Recipe, TraceLine, Truth, diagnose, trace};

pub(super) struct Findings {
    pub case: Case,
    /// Whether the text is a function, be it one that can be run or not.
    pub is_function: bool,
    pub trace: Vec<TraceLine>,
    pub diagnosis: Option<Diagnosis>,
    /// In the order of [`Reading::ALL`].
    pub truths: [Truth; 3],
    pub truths_in_words: String,
    /// Each recipe for these shapes, the right verdict, and its verdicts in f32 and in f64.
    /// It is worked out when it is first shown.
    pub recipes: OnceCell<Vec<(&'static Recipe, bool, [bool; 2])>>,
    /// The function's call on this pair.
    pub call: Option<String>,
    pub doubts: Vec<String>,
    pub other_shapes: Option<[Kind; 2]>,
    pub warning: Option<String>,
}

impl Findings {
    pub fn of(case: &Case) -> Self {
        Self {
            case: case.clone(),
            is_function: is_function(case.formula_text()),
            trace: trace(case),
            diagnosis: diagnose(case),
            truths: Reading::ALL.map(|reading| case.truth(reading)),
            truths_in_words: case.truths_in_words(),
            recipes: OnceCell::new(),
            call: case.call(case.pair().layout(), &case.row()),
            doubts: case.doubts(),
            other_shapes: case.other_shapes(),
            warning: case.warning(),
        }
    }
}
