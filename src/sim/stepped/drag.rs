//! A table's friction, rolling resistance, and friction in soft hits. Each is a row whose impulse has a bound on either side,
//! so it holds a body still until it is overcome.

use glam::DVec2;

use super::attempt::Attempt;
use super::bundle::ConstraintRow;
use super::contacts::Contact;
use super::soft_pair::SoftPair;
use super::stage::{Drag, DragRows, SolveStage, TrialStep};
use super::tolerances::{LEAST_SPEED, TIMED_SHARE};
use super::{Island, Pair};
use crate::sim::model::{ContactEntry, Settings, SolverBody, Source};

/// The share by which a bound may be off, and the passes that may be spent on getting it there.
const BOUND_ERROR: f64 = 1e-3;
const BOUND_PASSES: usize = 3;

impl Island {
    /// Ends a step where the table brings to a stop a body that holds a good share of the energy.
    pub(super) fn cut_at_stop(&self, length: f64, settings: &Settings) -> f64 {
        let least = TIMED_SHARE * self.kinetic_energy();
        let stops = self.moving().filter_map(|body| {
            let (velocity, (linear, _)) = (body.motion.velocity, body.acceleration);
            let time = -velocity.length_squared() / velocity.dot(linear);
            let is_resolved = velocity.length() * settings.dt > LEAST_SPEED * body.slop();
            (time > 0.0 && is_resolved && body.motion.energy() > least).then_some(time)
        });
        stops.fold(length, f64::min)
    }

    /// The radius by which a pair rolls: that of the round one, or the reduced radius of two.
    fn rolling_radius(&self, pair: &Pair) -> Option<f64> {
        let turns = |slot: &u32| self.rigging.compounds.turns(*slot, &self.bodies);
        let radii = pair.ends(&self.bodies).map(|body| body.figure.expand().radius());
        let curvature: f64 = radii.iter().filter(|&&it| it > 0.0).map(|it| it.recip()).sum();
        (curvature > 0.0 && pair.slots.iter().any(turns)).then(|| curvature.recip())
    }
}

impl Attempt<'_> {
    /// Adds a stage's rows of drag. The contacts have the first of the rows.
    pub(super) fn add_drag<'c>(
        &self,
        stage: &SolveStage,
        contacts: impl Iterator<Item = &'c Contact>,
        rows: &mut Vec<ConstraintRow>,
        motions: &mut [SolverBody],
    ) -> DragRows {
        let soft = rows.len();
        for SoftPair { pair, hit, point, normal, .. } in stage.soft {
            let arms = pair.ends(stage.figures).map(|figure| *point - figure.position);
            let (bound, tolerance) =
                (pair.material.friction * hit.force() * self.h / 2.0, self.tolerance(pair));
            let row = ConstraintRow {
                bounds: [-bound, bound],
                tolerance,
                ..ConstraintRow::between(pair.slots, arms, normal.perp())
            };
            rows.extend(Some(row).filter(|_| pair.material.friction > 0.0));
        }
        let table = rows.len();
        if self.settings.table_friction > 0.0 {
            stage.compounds.fuse(motions);
            self.add_table(motions, stage.is_first, rows);
        }
        let rolling = rows.len();
        if self.settings.rolling_resistance > 0.0 {
            for (number, contact) in contacts.enumerate() {
                rows.extend(self.rolling(contact, &rows[number]));
            }
        }
        DragRows([soft, table, rolling])
    }

    /// Adds the table's rows for one stage. `motions` are what the bodies would have without them.
    fn add_table(&self, motions: &[SolverBody], is_first: bool, rows: &mut Vec<ConstraintRow>) {
        let Self { island, h, .. } = *self;
        let change = self.settings.table_friction * h / 2.0;
        for (slot, body) in (0..).zip(&island.bodies).filter(|(_, body)| body.motion.moves()) {
            let (bound, tolerance) = (change * body.mass(), DVec2::splat(body.slop() / self.pace));
            let mut add = |row: ConstraintRow| {
                rows.push(ConstraintRow { bounds: [-bound, bound], tolerance, ..row })
            };
            // A body that slides is resisted against its velocity at that end of the step. One that
            // may be still is resisted against the way that it would go, and also across it.
            let (start, unresisted) = (body.motion.velocity, motions[slot as usize].velocity);
            let slides = start.length().min(unresisted.length()) > 2.0 * change;
            let way = if slides && is_first { start } else { unresisted };
            let way = way.try_normalize().unwrap_or(DVec2::X);
            add(ConstraintRow::between([slot, 0], [DVec2::ZERO; 2], way));
            if !slides {
                add(ConstraintRow::between([slot, 0], [DVec2::ZERO; 2], way.perp()));
            }
            if island.rigging.compounds.turns(slot, &island.bodies) {
                let gyration = (body.motion.inverse_mass / body.motion.inverse_inertia).sqrt();
                add(ConstraintRow::turning([slot, 0], gyration));
            }
        }
    }

    /// The row with which a contact that has a normal impulse resists rolling.
    fn rolling(&self, contact: &Contact, row: &ConstraintRow) -> Option<ConstraintRow> {
        let bound = self.settings.rolling_resistance * row.impulse.x;
        let pair = &self.island.pairs[contact.pair];
        let turning = ConstraintRow::turning(pair.slots, self.island.rolling_radius(pair)?);
        (bound > 0.0).then_some(ConstraintRow {
            bounds: [-bound, bound],
            tolerance: row.tolerance,
            ..turning
        })
    }

    /// Enters the work and the momentum of drag in both stages, given the second's rows and the motions
    /// that it has left. Friction in soft hits is noted in the trial's, and its work is returned.
    pub(super) fn enter_drag(
        &self,
        trial: &mut TrialStep,
        (second, drag): (&[ConstraintRow], DragRows),
        motions: &[SolverBody],
        entry: &mut ContactEntry,
    ) -> f64 {
        if trial.drag.start() == trial.rows.len() && drag.start() == second.len() {
            return 0.0;
        }
        let (starts, mut rubbed) = (self.island.motions(), 0.0);
        for (rows, drag, ends) in
            [(&trial.rows[..], trial.drag, &starts[..]), (second, drag, motions)]
        {
            let work = |row: &ConstraintRow| {
                row.impulse.x * (row.jacobian.speed(ends) + row.jacobian.speed(&trial.paths)) / 2.0
            };
            for (kind, source) in [(Drag::Table, Source::Table), (Drag::Rolling, Source::Rolling)] {
                for row in drag.of(kind, rows) {
                    entry.sources.enter(source, work(row), row.momentum(row.impulse, ends));
                }
            }
            let rough = trial.soft.iter_mut().filter(|soft| soft.pair.material.friction > 0.0);
            for (SoftPair { hit, .. }, row) in rough.zip(drag.of(Drag::Soft, rows)) {
                rubbed += work(row);
                entry.momentum += row.momentum(row.impulse, ends);
                hit.losses.friction += work(row);
                hit.friction_impulse += row.impulse.x;
            }
        }
        rubbed
    }

    /// Whether the bounds that a trial was solved with are those that its answer calls for.
    pub(super) fn drag_holds(&self, trial: &TrialStep, pass: usize) -> bool {
        if pass >= BOUND_PASSES {
            return true;
        }
        let is_linear = |row: &ConstraintRow| row.jacobian.normal != DVec2::ZERO;
        let is_pair = |a: &ConstraintRow, b: &ConstraintRow| {
            a.jacobian.bodies == b.jacobian.bodies && is_linear(b)
        };
        let is_within = |rows: &[ConstraintRow]| match rows {
            [along, across] => {
                DVec2::new(along.impulse.x, across.impulse.x).length()
                    <= along.bounds[1] * (1.0 + BOUND_ERROR)
            }
            _ => true,
        };
        trial.drag.of(Drag::Table, &trial.rows).chunk_by(is_pair).all(is_within)
            && (self.settings.rolling_resistance == 0.0 || {
                let contacts = trial.contacts.iter().zip(&trial.rows);
                let wanted: f64 =
                    contacts.filter_map(|(it, row)| Some(self.rolling(it, row)?.bounds[1])).sum();
                let used: f64 =
                    trial.drag.of(Drag::Rolling, &trial.rows).iter().map(|it| it.bounds[1]).sum();
                (wanted - used).abs() <= 10.0 * BOUND_ERROR * wanted
            })
    }
}
