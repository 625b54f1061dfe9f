//! What the two stages of a step work on: the island at the step's end, and its lists of rows.

use super::bundle::ConstraintRow;
use super::compounds::Compounds;
use super::contacts::Contact;
use super::soft_pair::SoftPair;
use crate::geometry::CompactFigure;
use crate::sim::model::{ContactEntry, SolverBody};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drag {
    /// A row for each soft hit.
    Soft,
    Table,
    Rolling,
}

/// Where each kind of [`Drag`] begins in a list of rows, which ends with them.
#[derive(Clone, Copy, Default)]
pub(super) struct DragRows(pub [usize; 3]);

impl DragRows {
    pub fn start(&self) -> usize {
        self.0[0]
    }

    pub fn of<'r>(&self, kind: Drag, rows: &'r [ConstraintRow]) -> &'r [ConstraintRow] {
        &rows[self.0[kind as usize]..self.0.get(kind as usize + 1).copied().unwrap_or(rows.len())]
    }
}

/// The island at the end of the step that a stage is solved for.
pub(super) struct SolveStage<'a> {
    pub is_first: bool,
    pub figures: &'a [CompactFigure],
    pub compounds: &'a Compounds,
    pub soft: &'a [SoftPair],
}

/// The first stage, as far as it has been solved.
#[derive(Default)]
pub(super) struct TrialStep {
    /// v½, and x₁.
    pub paths: Vec<SolverBody>,
    pub figures: Vec<CompactFigure>,
    /// Each contact has a row, with J₀ and λ₁.
    pub contacts: Vec<Contact>,
    /// The rows of the contacts, of the joints, and of drag.
    pub rows: Vec<ConstraintRow>,
    pub drag: DragRows,
    /// The soft hits, and the books of the forces of this stage.
    pub soft: Vec<SoftPair>,
    pub entry: ContactEntry,
}

impl TrialStep {
    pub fn joint_rows(&self) -> &[ConstraintRow] {
        &self.rows[self.contacts.len()..self.drag.start()]
    }
}
