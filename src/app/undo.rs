//! Undo and redo, for the sandbox and the lab alike. Each step is a whole earlier state.

use std::collections::VecDeque;

use egui::Id;

/// The oldest steps are dropped beyond this many bytes, though never the last few.
const BOUND: usize = 256 << 20;
const ALWAYS_KEPT: usize = 3;

/// A state that can be gone back to.
pub trait UndoStep {
    /// The memory that keeping it takes, apart from what it shares with the step before.
    fn bytes(&self, before: Option<&Self>) -> usize;
}

pub struct UndoStack<T> {
    past: VecDeque<(T, usize)>,
    future: VecDeque<(T, usize)>,
    /// The drag or slider that made the last step. Its further edits share that step.
    gesture: Option<Id>,
}

impl<T> Default for UndoStack<T> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: VecDeque::new(), gesture: None }
    }
}

impl<T: UndoStep> UndoStack<T> {
    pub fn continues(&self, gesture: Option<Id>) -> bool {
        gesture.is_some() && gesture == self.gesture
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Notes an edit. `before` gives the state before it, and is not called within a gesture.
    pub fn record(&mut self, gesture: Option<Id>, before: impl FnOnce() -> T) {
        if !self.continues(gesture) {
            push(&mut self.past, before());
        }
        self.future.clear();
        self.gesture = gesture;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Swaps the present for the state before it.
    pub fn undo(&mut self, present: T) -> Option<T> {
        self.gesture = None;
        swap(&mut self.past, &mut self.future, present)
    }

    pub fn redo(&mut self, present: T) -> Option<T> {
        self.gesture = None;
        swap(&mut self.future, &mut self.past, present)
    }
}

fn swap<T: UndoStep>(
    from: &mut VecDeque<(T, usize)>,
    to: &mut VecDeque<(T, usize)>,
    present: T,
) -> Option<T> {
    let (state, _) = from.pop_back()?;
    push(to, present);
    Some(state)
}

fn push<T: UndoStep>(steps: &mut VecDeque<(T, usize)>, state: T) {
    let bytes = state.bytes(steps.back().map(|(before, _)| before));
    steps.push_back((state, bytes));
    while steps.len() > ALWAYS_KEPT && steps.iter().map(|(_, bytes)| bytes).sum::<usize>() > BOUND {
        steps.pop_front();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl UndoStep for usize {
        fn bytes(&self, _: Option<&Self>) -> usize {
            *self
        }
    }

    #[test]
    fn a_gesture_is_one_step_and_an_edit_ends_the_future() {
        let (mut stack, slider) = (UndoStack::default(), Some(Id::unique("slider")));
        [(None, 0), (slider, 1), (slider, 2)]
            .into_iter()
            .for_each(|(id, n)| stack.record(id, || n));
        assert_eq!([stack.undo(3), stack.undo(1), stack.undo(0)], [Some(1), Some(0), None]);
        assert_eq!(stack.redo(0), Some(1));
        stack.record(None, || 1);
        assert!(!stack.can_redo());
    }

    #[test]
    fn huge_steps_push_old_ones_out_but_never_the_last_few() {
        let mut stack = UndoStack::default();
        (0..9).for_each(|k| stack.record(None, || BOUND + k));
        assert_eq!(std::iter::from_fn(|| stack.undo(0)).count(), ALWAYS_KEPT);
    }
}
