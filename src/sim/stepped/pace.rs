//! How a step is cut into sub-steps and slices.

use super::bodies::{Bodies, Size};
use super::impacts::Impacts;
use crate::geometry::Aabb;
use crate::geometry::extrema::lesser;
use crate::sim::model::{State, Step, WarningKind};
use crate::sim::tolerances::{
    COARSEST_SAG, COARSEST_TURN, LEAST_ROOM, PROJECTED_BODIES, SUBSTEP_SAG, SUBSTEP_TURN,
    SUBSTEP_VISITS,
};

/// What a scene can afford.
struct Grade {
    most_contacts: usize,
    /// In a whole step. More of them make light work of heavy loads on light bodies.
    substeps: f64,
    /// A share of a body's inner radius: how far it may move before contacts are found again.
    staleness: f64,
}

const GRADES: [Grade; 3] = [
    Grade { most_contacts: 2_000, substeps: 12.0, staleness: 0.02 },
    Grade { most_contacts: 8_000, substeps: 6.0, staleness: 0.1 },
    Grade { most_contacts: usize::MAX, substeps: 4.0, staleness: 0.5 },
];

pub(super) struct Pace {
    pub step: Step,
    /// The length of a sub-step.
    pub h: f64,
    /// Whether the contact solver takes part.
    pub has_contacts: bool,
    /// Whether a slow body in flight is left to its contacts to warn of its impacts. That saves a large
    /// scene from searching every path.
    pub trusts_contacts: bool,
    /// See [`Grade::staleness`].
    pub staleness: f64,
    substeps: usize,
    taken: usize,
}

impl Pace {
    /// Where nothing presses on anything, there are only impacts, and they need no sub-steps.
    pub fn in_free_flight(step: Step) -> Self {
        Self {
            step,
            h: step.length,
            has_contacts: false,
            trusts_contacts: false,
            staleness: f64::INFINITY,
            substeps: 1,
            taken: 0,
        }
    }

    /// `contacts` is how many the last step had. A `strained` scene gets the finest grade anyway.
    pub fn with_contacts(
        step: Step,
        bodies: &Bodies,
        impacts: &Impacts,
        contacts: usize,
        strained: bool,
        state: &mut State,
    ) -> Self {
        let (count, jumbled) = (bodies.figures.len(), impacts.is_jumbled());
        let fits = |grade: &&Grade| {
            (strained || contacts.max(count / 2) <= grade.most_contacts) && !jumbled
        };
        let grade = GRADES.iter().find(fits).unwrap_or(&GRADES[GRADES.len() - 1]);
        let usual = (grade.substeps * step.length / state.settings.dt).round().max(1.0);

        let (sag, turn) = demands(bodies, impacts, state);
        let count_for = |most_sag: f64, most_turn: f64| {
            (step.length * (sag / most_sag).sqrt().max(turn / most_turn)).ceil()
        };
        let affordable = usual.max((SUBSTEP_VISITS / (16 + count + contacts)) as f64);
        let substeps = if count_for(COARSEST_SAG, COARSEST_TURN) > affordable {
            state.warn(state.time, WarningKind::TooFast);
            usual
        } else {
            count_for(SUBSTEP_SAG, SUBSTEP_TURN).clamp(usual, affordable)
        };
        let h = step.length / substeps;
        Self {
            step,
            h,
            has_contacts: true,
            trusts_contacts: count > PROJECTED_BODIES,
            staleness: if jumbled { f64::INFINITY } else { grade.staleness },
            substeps: substeps as usize,
            taken: 0,
        }
    }

    /// The time at which the present sub-step starts.
    pub fn now(&self) -> f64 {
        self.step.end - self.left() as f64 * self.h
    }

    pub fn substeps(&self) -> usize {
        self.substeps
    }

    pub fn left(&self) -> usize {
        self.substeps - self.taken
    }

    pub fn is_at_start(&self) -> bool {
        self.taken == 0
    }

    pub fn advance(&mut self) {
        self.taken += 1;
    }

    /// The sub-steps for which contacts that are found now should stay true.
    pub fn slice(&self, bodies: &Bodies, state: &State) -> usize {
        let fall = state.settings.gravity.length() * self.h;
        let moving = bodies.sizes.iter().zip(&bodies.dynamics).filter(|(_, body)| body.moves());
        let times = moving
            .map(|(size, body)| size.inner_radius / (size.travel(body.velocity, body.spin) + fall));
        let most = self.staleness * times.fold(f64::INFINITY, lesser) / self.h;
        // What is left is shared out evenly, so that no sliver of a slice remains.
        self.left().div_ceil(self.left().div_ceil((most as usize).max(1)))
    }
}

/// Gravity over the least inner radius, and the fastest rate at which a lasting contact turns.
fn demands(bodies: &Bodies, impacts: &Impacts, state: &State) -> (f64, f64) {
    let (mut smallest, mut turn) = (f64::INFINITY, 0.0_f64);
    let all = bodies.sizes.iter().zip(&bodies.dynamics).enumerate();
    for (index, (&Size { inner_radius: size, corner_radius }, body)) in
        all.filter(|(_, it)| it.1.moves())
    {
        smallest = lesser(smallest, size);
        if !impacts.is_pressed(index) {
            continue;
        }
        if corner_radius > 0.0 {
            turn = turn.max(body.spin.abs());
        }
        let figure = &bodies.figures[index];
        let near =
            || Aabb::around(figure.position, glam::DVec2::splat(figure.outer_radius() + size));
        if let Some(arena) = state.settings.arena.filter(|_| !state.settings.encloses(&near())) {
            turn = turn.max(body.velocity.length() / (arena.radius - size).max(size * LEAST_ROOM));
        }
    }
    (state.settings.gravity.length() / smallest, turn)
}
