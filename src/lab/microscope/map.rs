//! The verdict with the second shape at each place of a grid.

use glam::DVec2;

use crate::lab::{Blame, Case, Change, Question, TestOutcome, Typed, diagnose};

/// So many of a map's wrong cells are looked at, to tell why they are wrong.
const SAMPLES: usize = 12;

pub(crate) struct Map {
    /// Row by row.
    pub cells: Vec<TestOutcome>,
    /// Whether the test's ε is no length, so that the cells are held to the test's own band.
    pub has_own_band: bool,
}

fn is_misjudged(cell: TestOutcome) -> bool {
    matches!(cell, TestOutcome::Miss | TestOutcome::FalseHit)
}

impl Case {
    /// The change that puts the second shape at a position. A number that stays keeps its digits.
    pub fn move_to(&self, position: DVec2) -> Option<Change> {
        let [x, y] = [0, 1].map(|k| {
            let now = self.pair().number(self.pair().layout().handle(1)[k]);
            let same = now.stored(self.precision()) == position[k];
            if same { Some(now.clone()) } else { Typed::of(position[k], self.precision()).ok() }
        });
        Some(Change::Place(1, x?, y?))
    }

    fn changed(&self, change: Change) -> Option<Self> {
        let mut case = self.clone();
        case.apply(change).is_ok().then_some(case)
    }

    /// Whether some of these cells are wrong only against a band that is ε wide, and none is wrong
    /// by a mistake of logic.
    fn differs_by_its_band(&self, [xs, ys]: &[Vec<f64>; 2], cells: &[TestOutcome]) -> bool {
        let wrong: Vec<_> = (0..cells.len()).filter(|&at| is_misjudged(cells[at])).collect();
        let blame = |&at: &usize| {
            let position = DVec2::new(xs[at % xs.len()], ys[at / xs.len()]);
            diagnose(&self.changed(self.move_to(position)?)?)?.blame
        };
        let samples = wrong.iter().step_by(wrong.len() / SAMPLES + 1);
        let blames: Vec<_> = samples.filter_map(blame).collect();
        blames.contains(&Blame::Tolerance) && !blames.contains(&Blame::Formula)
    }

    pub fn map(&self, axes: &[Vec<f64>; 2]) -> Option<Map> {
        let grid = |case: &Self| Some(case.judge().ok()?.grid(&case.row(), axes));
        let mut cells = grid(self)?;
        let has_own_band = self.is_tolerant()
            && self.changed(Change::MeantToTouch(false))?.differs_by_its_band(axes, &cells);
        if has_own_band {
            let unrounded = grid(&self.changed(Change::Asks(Some(Question::AsExact)))?)?;
            let both = cells.iter_mut().zip(unrounded);
            both.filter(|(cell, _)| is_misjudged(**cell)).for_each(|(cell, own)| *cell = own);
        }
        Some(Map { cells, has_own_band })
    }
}
