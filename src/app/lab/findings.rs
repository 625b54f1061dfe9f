//! What the lab works out about a case at once, within the frame that changed it.

use std::cell::OnceCell;

use crate::lab::reader::{Function, is_function};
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
    pub doubts: Vec<String>,
    pub other_shapes: Option<[Kind; 2]>,
    pub warning: Option<String>,
}

/// The shapes that a function is about, if its log has others. Given those, it could be read as if
/// it were about them, and would then be blamed for a mistake that it does not make.
pub(super) fn other_shapes(case: &Case) -> Option<[Kind; 2]> {
    let text = case.log().map(|_| case.formula_text()).filter(|text| is_function(text))?;
    let (forms, kinds) = (Function::read(text, case.choices()).ok()?.forms, case.pair().kinds());
    let fits = |k: usize| forms[k] == kinds[k] || forms[k].is_rect() && kinds[k].is_rect();
    (!fits(0) || !fits(1)).then_some(forms)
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
            doubts: case.doubts(),
            other_shapes: other_shapes(case),
            warning: case.warning(),
        }
    }
}
