//! The first stage of a step: velocities that leave no gap negative at its end.
//!
//! The solver takes each gap for a straight line in the velocities. The true gaps are then measured
//! where the bodies would end, and if they are off, it is solved again about that end.

use std::borrow::Cow;

use glam::DVec2;

use super::attempt::Attempt;
use super::bundle::ConstraintRow;
use super::contacts::{Contact, SAME_DIRECTION, heading, inherit};
use super::stage::{SolveStage, TrialStep};
use super::tolerances::{BALANCE, DEEPEST, GAP_ERROR, JAMMED, SEAM, SPEED_ERROR};
use super::{IslandBody, Pair};
use crate::geometry::query::Manifold;
use crate::geometry::{CompactFigure, MAX_VERTICES};
use crate::sim::model::{SolverBody, WarningKind};
use crate::sim::tolerances::slop;

/// The times that a step may be solved.
const MOST_PASSES: usize = 6;

/// The contacts at the end of a trial, with rows that would bring their gaps to their aims.
#[derive(Default)]
struct Linearised {
    contacts: Vec<Contact>,
    rows: Vec<ConstraintRow>,
    /// Whether the trial has them there already.
    holds: bool,
}

impl Attempt<'_> {
    /// Also says why the result cannot be trusted, if it cannot.
    pub fn solve_places(&mut self) -> (TrialStep, Option<WarningKind>) {
        let Self { island, settings, halt, h, .. } = *self;
        let (paths, rigging) = (island.motions(), &island.rigging);
        let mut trial = TrialStep {
            figures: self.ends_of(&paths),
            soft: rigging.soft.clone(),
            ..TrialStep::default()
        };
        let mut free = paths.clone();
        self.damp(&mut free, &rigging.figures, &mut trial.entry);
        self.accelerate(&mut free, &rigging.figures, &trial.soft, &mut trial.entry);
        trial.paths = paths;
        let asks_for_balance =
            island.loads.is_empty() && island.fastest() == 0.0 && settings.gravity != DVec2::ZERO;
        for pass in 0..=MOST_PASSES {
            let Linearised { contacts, mut rows, mut holds } = self.linearise(&trial, pass);
            holds &= self.linearise_joints(&trial, pass, &mut rows);
            self.work += 8 * island.pairs.len() as u64;
            if pass > 0 && holds && self.drag_holds(&trial, pass) {
                return (trial, None);
            }
            if pass == MOST_PASSES || halt() {
                break;
            }
            let mut paths = free.clone();
            rows.iter().for_each(|row| row.apply(&mut paths, row.impulse));
            let stage = SolveStage {
                is_first: true,
                figures: &rigging.figures,
                compounds: &rigging.compounds,
                soft: &rigging.soft,
            };
            let drag = self.add_drag(&stage, contacts.iter(), &mut rows, &mut paths);
            let solve =
                |attempt: &mut Self, rows: &mut [ConstraintRow], paths: &mut [SolverBody]| {
                    let is_solved = attempt.solve(rows, paths);
                    if is_solved && asks_for_balance && pass == 0 {
                        attempt.refine(
                            rows,
                            paths,
                            BALANCE * SPEED_ERROR * settings.gravity.length() * h,
                        );
                    }
                    is_solved
                };
            if !self.with_wholes(&rigging.compounds, &mut rows, &mut paths, solve) {
                break;
            }
            trial =
                TrialStep { figures: self.ends_of(&paths), paths, contacts, rows, drag, ..trial };
            if !trial.paths.iter().all(|path| path.energy().is_finite()) {
                return (trial, Some(WarningKind::Overflow));
            }
            if self.goes_too_far(&trial) {
                return (trial, Some(WarningKind::TooFast));
            }
        }
        (trial, Some(WarningKind::Unconverged))
    }

    fn ends_of(&self, paths: &[SolverBody]) -> Vec<CompactFigure> {
        let end =
            |(body, path): (&IslandBody, &SolverBody)| body.moved(path.velocity, path.spin, self.h);
        self.island.bodies.iter().zip(&*self.chords(paths)).map(end).collect()
    }

    /// The steady motions that take the bodies to the end of the step.
    pub(super) fn chords<'p>(&self, paths: &'p [SolverBody]) -> Cow<'p, [SolverBody]> {
        let (compounds, mut chords) = (&self.island.rigging.compounds, Cow::from(paths));
        if !compounds.is_empty() {
            compounds.follow_chords(chords.to_mut(), self.h);
        }
        chords
    }

    fn linearise(&self, trial: &TrialStep, pass: usize) -> Linearised {
        let Self { island, h, .. } = *self;
        let capacity = island.loads.len().max(trial.rows.len()) * 3 / 2;
        let (mut contacts, mut rows) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let (mut found, mut holds) = (Manifold::new(), true);
        let mut loads = island.loads.iter().filter(|_| pass == 0).peekable();
        let mut earlier = trial.contacts.iter().zip(&trial.rows).peekable();
        let shove = |row: &ConstraintRow| {
            row.impulse.x * row.jacobian.inverse_effective_mass(&trial.paths) * h
        };
        for (number, pair) in island.pairs.iter().enumerate() {
            let (first, travel) = (contacts.len(), self.travel(pair, trial));
            let gaps = self.find_contacts(number, trial, travel, &mut found, &mut contacts);
            let own = &mut contacts[first..];
            while let Some(load) = loads.next_if(|load| load.key <= pair.key) {
                if load.key == pair.key {
                    inherit(own, load.arm, load.force);
                }
            }
            let mut solved = [(DVec2::ZERO, 0.0); MAX_VERTICES];
            while let Some((old, row)) = earlier.next_if(|(old, _)| old.pair == number) {
                let faces = |k: &usize| own[*k].start.normal.dot(old.start.normal) > SAME_DIRECTION;
                let distance = |k: usize| own[k].start.arms[0].distance_squared(old.start.arms[0]);
                if let Some(heir) = (0..own.len())
                    .filter(faces)
                    .reduce(|i, k| if distance(k) < distance(i) { k } else { i })
                {
                    own[heir].force += old.force;
                    solved[heir] = (solved[heir].0 + row.impulse, solved[heir].1 + row.lag);
                } else {
                    // Corners that meet can be pushed from either side to the other for ever.
                    let is_corner =
                        pass > 2 && gaps[..own.len()].iter().any(|&gap| gap < pair.slop);
                    holds &= is_corner || shove(row) <= pair.slop;
                }
            }
            for ((contact, gap), (impulse, lag)) in own.iter().zip(gaps).zip(solved) {
                let aim = self.aim(pair, contact, travel);
                let impulse = if pass == 0 { contact.force * (h / 2.0) } else { impulse };
                let row =
                    ConstraintRow { impulse, lag, ..self.row(pair, contact, trial, gap, aim) };
                let (limit, begun) =
                    (-DEEPEST * pair.slop, contact.start.gap.max(pair.gap.min(0.0)).min(aim));
                let deepest = if begun >= limit { limit } else { begun - pair.slop / 16.0 };
                let error = (aim - gap).max((gap - aim).min(shove(&row)));
                holds &= gap >= deepest && error <= GAP_ERROR * pair.slop;
                rows.push(row);
            }
        }
        Linearised { contacts, rows, holds }
    }

    /// A bound on how far a pair's outlines move against each other in a trial.
    #[inline(always)]
    fn travel(&self, pair: &Pair, trial: &TrialStep) -> f64 {
        let ([a, b], [first, second]) = (pair.ends(&self.island.bodies), pair.ends(&trial.paths));
        let rims = first.spin.abs() * a.figure.corner_radius()
            + second.spin.abs() * b.figure.corner_radius();
        ((second.velocity - first.velocity).abs().element_sum() + rims) * self.h
    }

    /// Adds the contacts that a pair has at the end of a trial, and returns their gaps there. One that
    /// the next solve is unlikely to close is left out, as it would only slow the sweeps.
    #[inline(always)]
    fn find_contacts(
        &self,
        number: usize,
        trial: &TrialStep,
        travel: f64,
        found: &mut Manifold,
        contacts: &mut Vec<Contact>,
    ) -> [f64; MAX_VERTICES] {
        let Self { island, settings, h, .. } = *self;
        let (pair, first, mut gaps) = (&island.pairs[number], contacts.len(), [0.0; MAX_VERTICES]);
        let margin =
            4.0 * pair.slop + island.gravity * h * h + (island.kick * h).min(pair.size) / 4.0;
        if pair.gap - travel > margin {
            return gaps;
        }
        let ([a, b], figures) = (pair.ends(&island.bodies), pair.ends(&trial.figures));
        let heading = heading(pair, [&a.motion, &b.motion], settings.dt)
            .or_else(|| heading(pair, pair.ends(&trial.paths), settings.dt));
        pair.face(figures, heading, margin, settings, found);
        for &feature in &*found {
            let gap = pair.measure(&feature, figures).gap;
            if gap <= margin + travel / 4.0 {
                gaps[contacts.len() - first] = gap;
                let start = pair.measure(&feature, [&a.figure, &b.figure]);
                contacts.push(Contact { pair: number, feature, start, force: DVec2::ZERO });
            }
        }
        gaps
    }

    /// The least gap that a contact may have at the end of the step. An overlap of up to the slop is
    /// left alone, as pushing every contact back to zero would keep a pile shaking.
    #[inline(always)]
    fn aim(&self, pair: &Pair, contact: &Contact, travel: f64) -> f64 {
        // A corner that has yet to reach a side may be behind its line, with no overlap.
        let (slop, start) = (pair.slop, contact.start.gap);
        let gap = start.max(pair.gap.min(-slop) - (2.0 * slop - travel).max(0.0));
        // A pair that hardly moves is left there, or ever shorter steps would ask for ever more speed.
        let gap = if travel < slop / 4.0 { start } else { gap };
        // A ball that rolls over a seam must be borne by the sides, as the normal of the corner
        // between them would push it along. So a corner lies lower than any side.
        let is_ball = |body: &IslandBody| body.figure.circle_radius().is_some();
        let is_corner = contact.feature.is_between_corners()
            && !pair.ends(&self.island.bodies).into_iter().all(is_ball);
        let floor = if is_corner { -SEAM * slop } else { -slop };
        if gap < floor {
            let goal = match self.pushes_out {
                true if gap > -JAMMED * pair.size => floor,
                // Errors must not ratchet a pair past the limit, even while the rest are left alone.
                false if gap >= -DEEPEST * slop => gap.max((0.5 - DEEPEST) * slop),
                _ => gap,
            };
            gap + (goal - gap) * (4.0 * self.h / self.settings.dt).min(1.0)
        } else if (is_corner && travel > slop && !pair.key.both_move)
            || (pair.is_timed && contact.force.x == 0.0)
        {
            // The impact that ends this step, too, must find the pair still coming together.
            floor
        } else {
            gap.min(0.0)
        }
    }

    /// The row that keeps a contact from ending below its `aim`, given its `gap` at the end of a trial.
    #[inline(always)]
    fn row(
        &self,
        pair: &Pair,
        contact: &Contact,
        trial: &TrialStep,
        gap: f64,
        aim: f64,
    ) -> ConstraintRow {
        let (row, [first, second]) = (pair.row(&contact.start), pair.ends(&trial.figures));
        // What the gap has gained beyond the straight line of the row, unless that is rounding.
        let bend = gap - contact.start.gap - row.jacobian.speed(&trial.paths) * self.h;
        let scale =
            first.position.abs().max_element() + first.outer_radius() + second.outer_radius();
        let bend = if bend.abs() > slop(scale, pair.size) { bend } else { 0.0 };
        // A contact that has sunk already has less room for error.
        let room = ((aim / pair.slop + DEEPEST) / 2.0).clamp(1.0 / 16.0, 1.0);
        let tolerance = self.tolerance(pair) * DVec2::new(room, 1.0);
        ConstraintRow { bias: (contact.start.gap - aim + bend) / self.h, tolerance, ..row }
    }
}
