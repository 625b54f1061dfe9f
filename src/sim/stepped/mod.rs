//! Moving one island of bodies in lasting contact, a step at a time.
//!
//! An island knows nothing of the rest of the world, and chooses its own steps. Contacts are rigid,
//! and are solved until their error is within a share of the [slop](super::tolerances::contact_slop),
//! however long that takes. Every other tolerance here is in [`tolerances`].

mod attempt;
mod body;
mod bounce;
mod bundle;
mod bursts;
mod compounds;
mod contacts;
mod drag;
mod factor;
mod forces;
mod hits;
mod interior;
mod joints;
mod newton;
mod outcome;
mod pace;
mod places;
mod rattle;
mod rigging;
mod soft;
mod soft_pair;
mod solve;
mod stage;
mod sticking;
mod sweeps;
mod swing;
mod tolerances;
mod velocities;

use glam::DVec2;

use super::impact::ImpactCluster;
use super::model::{Burst, Observer, Settings, Squash, State};
pub(super) use body::IslandBody;
use contacts::Contact;
pub(super) use contacts::{Load, Pair};
use hits::Hit;
pub(super) use outcome::{StepOutcome, Tension};
use rigging::Rigging;

/// Bodies at the start of a step, with all that they may touch in it.
#[derive(Clone, Debug)]
pub(super) struct Island {
    /// The first stands for the walls and the arena. Fixed bodies are among the rest.
    pub bodies: Vec<IslandBody>,
    /// In order of their keys.
    pub pairs: Vec<Pair>,
    /// What the contacts bore in the last step, in the same order. A solve starts from these.
    pub loads: Vec<Load>,
    /// What the joints bore in the last step, in order of their numbers.
    pub tensions: Vec<Tension>,
    pub squashes: Vec<Squash>,
    rigging: Rigging,
    /// The length of the step, had no impact cut it short.
    pace: f64,
    /// The fastest lossy hit that is foreseen in the step.
    kick: f64,
    /// The greatest acceleration with which a contact would close but for its load.
    pressing: f64,
    /// A bound on the acceleration that gravity, the table and the pushes give.
    gravity: f64,
    /// See [`State::level`].
    level: fearless_simd::Level,
}

/// The present instant, and where its impacts go.
pub(super) struct ImpactInstant<'a> {
    pub time: f64,
    pub moment: f64,
    pub state: &'a mut State,
    pub observer: &'a mut dyn Observer,
    pub cluster: &'a mut ImpactCluster,
    /// The bursts that go off now, in any island.
    pub bursts: &'a [Burst],
}

impl Island {
    /// An island that has no body yet but the ground.
    pub fn new(state: &State) -> Self {
        Self {
            bodies: vec![IslandBody::ground()],
            pairs: Vec::new(),
            loads: Vec::new(),
            tensions: Vec::new(),
            squashes: Vec::new(),
            rigging: Rigging::default(),
            pace: 0.0,
            kick: 0.0,
            pressing: 0.0,
            gravity: state.settings.pull(),
            level: state.level,
        }
    }

    /// Takes the impacts that are due, and returns the length of the step to try, up to `longest`.
    pub fn prepare(&mut self, longest: f64, instant: &mut ImpactInstant) -> f64 {
        self.rig_up(instant.state);
        if self.review_soft_hits(instant) {
            self.rig_up(instant.state);
        }
        if !instant.bursts.is_empty() {
            self.let_pass();
            self.rig_up(instant.state);
            let contacts = self.survey(&instant.state.settings);
            self.burst(&contacts, instant);
        }
        // Each pair that sticks or begins a soft hit changes what the others' impacts pass through.
        let (length, contacts) = loop {
            let mut contacts = self.survey(&instant.state.settings);
            match self.take_impacts(&mut contacts, longest, instant) {
                Ok(length) => break (length, contacts),
                Err(due) if self.pairs[contacts[due].pair].squashes() => {
                    self.begin_soft_hit(&contacts[due], instant)
                }
                Err(due) => self.stick(&contacts[due], instant),
            }
            self.loads = contacts.iter().filter_map(|contact| contact.load(&self.pairs)).collect();
            self.rig_up(instant.state);
        };
        let motions = self.motions();
        let pressing = |it: &Contact| {
            it.force.x
                * self.pairs[it.pair]
                    .ends(&motions)
                    .iter()
                    .map(|body| body.inverse_mass)
                    .sum::<f64>()
        };
        self.pressing = contacts.iter().map(pressing).fold(0.0, f64::max);
        self.loads = contacts.iter().filter_map(|contact| contact.load(&self.pairs)).collect();
        length
    }

    /// Bounces the hits that are due, and returns the length of the step. It leaves off with the number of a contact
    /// whose hit is due and is more than a bounce.
    fn take_impacts(
        &mut self,
        contacts: &mut [Contact],
        longest: f64,
        instant: &mut ImpactInstant,
    ) -> Result<f64, usize> {
        let settings = instant.state.settings;
        if self.is_rigged() {
            self.tighten(contacts, instant);
        }
        let (mut length, mut hits) = self.look_ahead(contacts, longest, &settings)?;
        if hits.iter().any(|hit| hit.is_due()) {
            self.bounce(contacts, &hits, None, instant);
            (length, hits) = self.look_ahead(contacts, longest, &settings)?;
        }
        length = self.cut_at_first_event(contacts, &hits, length, &settings);
        if hits.iter().any(|hit| hit.bounces_early(length)) {
            self.bounce(contacts, &hits, Some(length), instant);
            self.pace = self.longest_step(contacts, &settings);
            length = length.min(pace::evenly(self.pace, longest));
            if !self.pairs.iter().all(Pair::bounces) {
                self.look_ahead(contacts, longest, &settings)?;
            }
        }
        Ok(length)
    }

    /// Sets the pace, and gives the length of a step with the hits in it.
    fn look_ahead(
        &mut self,
        contacts: &[Contact],
        longest: f64,
        settings: &Settings,
    ) -> Result<(f64, Vec<Hit>), usize> {
        self.pace = self.longest_step(contacts, settings);
        let length = pace::evenly(self.pace, longest);
        let hits = self.foresee(contacts, length, settings);
        let Some(hit) = hits.iter().find(|hit| hit.is_due() && !self.pairs[hit.pair].bounces())
        else {
            return Ok((length, hits));
        };
        let (pair, motions) = (&self.pairs[hit.pair], self.motions());
        let own = (0..contacts.len()).filter(|&number| contacts[number].pair == hit.pair);
        let ahead = |number: usize| {
            let start = &contacts[number].start;
            start.gap.max(pair.slop)
                / (-pair.row(start).jacobian.speed(&motions)).max(f64::MIN_POSITIVE)
        };
        Err(own.min_by(|&a, &b| ahead(a).total_cmp(&ahead(b))).expect("it has a hit"))
    }

    pub fn moving(&self) -> impl Iterator<Item = &IslandBody> + Clone {
        self.bodies.iter().filter(|body| body.motion.moves())
    }

    pub fn weight(&self, gravity: DVec2) -> DVec2 {
        gravity * self.moving().map(|body| body.motion.inverse_mass.recip()).sum::<f64>()
    }

    pub fn kinetic_energy(&self) -> f64 {
        self.moving().map(|body| body.motion.energy()).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.bodies[..])
            + size_of_val(&self.pairs[..])
            + size_of_val(&self.loads[..])
            + size_of_val(&self.rigging.joints[..])
            + size_of_val(&self.rigging.figures[..])
    }
}

/// Says whether the world is going to be thrown away, so that a long solve may be left.
pub(super) type Halt<'a> = dyn Fn() -> bool + 'a;
