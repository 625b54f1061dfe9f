//! Energy and momentum, and the books that say where they went.

use glam::DVec2;

use super::Kind;
use super::state::State;

/// Sums over the dynamic bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub mass: f64,
    /// Spin is included when rotation is on.
    pub kinetic: f64,
    /// Zero at the origin.
    pub potential: f64,
    pub momentum: DVec2,
    /// The sum of mass times position.
    moment: DVec2,
}

/// A sum that keeps what each addition rounds off, so that a drift of 1e-15 can be measured.
#[derive(Clone, Copy, Default)]
struct CarefulSum {
    sum: f64,
    lost: f64,
}

impl CarefulSum {
    fn add(&mut self, term: f64) {
        let sum = self.sum + term;
        let taken = sum - self.sum;
        self.lost += (self.sum - (sum - taken)) + (term - taken);
        self.sum = sum;
    }
}

impl Totals {
    pub(super) fn of(state: &State) -> Self {
        let mut sums = [CarefulSum::default(); 6];
        for (body, motion) in state.bodies.iter().zip(&state.motions) {
            if body.kind == Kind::Dynamic {
                let spin = if state.settings.rotation { motion.spin.to_radians() } else { 0.0 };
                let speeds =
                    motion.velocity.length_squared() + body.shape.unit_inertia() * spin * spin;
                let (v, p, mass) = (motion.velocity, motion.position, body.mass());
                for (sum, term) in sums.iter_mut().zip([1.0, speeds / 2.0, v.x, v.y, p.x, p.y]) {
                    sum.add(mass * term);
                }
            }
        }
        let [mass, kinetic, px, py, mx, my] = sums.map(|sum| sum.sum + sum.lost);
        let moment = DVec2::new(mx, my);
        Self {
            mass,
            kinetic,
            potential: 0.0 - state.settings.gravity.dot(moment),
            momentum: DVec2::new(px, py),
            moment,
        }
    }

    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }

    /// The position and the velocity of the centre of mass, if there is any mass.
    pub fn centre_of_mass(&self) -> Option<(DVec2, DVec2)> {
        (self.mass > 0.0).then(|| (self.moment / self.mass, self.momentum / self.mass))
    }
}

/// Kinetic energy and momentum that came from one source. A loss is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Account {
    pub energy: f64,
    pub momentum: DVec2,
}

/// What each source has added since the start. Every entry is measured where it acts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ledger {
    start: Account,
    hand: Account,
    /// Gravity's share up to `closed`.
    gravity: Account,
    /// The time and the potential energy when gravity's share was last brought up to date.
    closed: (f64, f64),
    pub walls: DVec2,
    restitution: f64,
    pub friction: f64,
    /// What bodies lost by pressing on each other without bouncing.
    pub contact: f64,
}

impl Ledger {
    pub fn open(totals: &Totals) -> Self {
        let start = Account { energy: totals.kinetic, momentum: totals.momentum };
        Self { start, closed: (0.0, totals.potential), ..Self::default() }
    }

    /// Enters the energy lost by an impact with this impulse and this normal speed before it.
    #[inline]
    pub fn impact(&mut self, restitution: f64, impulse: f64, speed: f64) {
        self.restitution += (1.0 - restitution) * impulse * speed / 2.0;
    }

    /// Each source with its share, ending with whatever the others do not explain.
    pub fn accounts(state: &State, now: &Totals) -> [(&'static str, Account); 8] {
        let ledger = &state.ledger;
        let energy = |energy| Account { energy, ..Account::default() };
        let mut accounts = [
            ("At the start", ledger.start),
            ("Walls", Account { momentum: ledger.walls, ..Account::default() }),
            ("Gravity", Self::gravity(state, now)),
            ("Restitution", energy(ledger.restitution)),
            ("Friction", energy(ledger.friction)),
            ("Lasting contact", energy(ledger.contact)),
            ("Your hand", ledger.hand),
            ("Solver error", Account::default()),
        ];
        accounts[7].1 = accounts.iter().fold(
            Account { energy: now.kinetic, momentum: now.momentum },
            |rest, (_, known)| Account {
                energy: rest.energy - known.energy,
                momentum: rest.momentum - known.momentum,
            },
        );
        accounts
    }

    fn gravity(state: &State, now: &Totals) -> Account {
        let Self { gravity, closed: (since, potential), .. } = state.ledger;
        let held = state
            .held
            .map(|hold| &state.bodies[hold.index])
            .filter(|body| body.kind == Kind::Dynamic);
        let falling = now.mass - held.map_or(0.0, super::Body::mass);
        Account {
            energy: gravity.energy + (potential - now.potential),
            momentum: gravity.momentum + state.settings.gravity * (falling * (state.time - since)),
        }
    }

    /// Makes a change that is not motion, and books it to the hand.
    pub fn by_hand<T>(state: &mut State, change: impl FnOnce(&mut State) -> T) -> T {
        let before = Totals::of(state);
        state.ledger.gravity = Self::gravity(state, &before);
        let outcome = change(state);
        let after = Totals::of(state);
        state.ledger.hand.energy += after.kinetic - before.kinetic;
        state.ledger.hand.momentum += after.momentum - before.momentum;
        state.ledger.closed = (state.time, after.potential);
        if state.time == 0.0 {
            state.ledger = Self::open(&after);
        }
        outcome
    }
}
