//! The passes over the bundles: sequential impulses, in vector lanes.
//!
//! A lane with nothing to do gets an impulse of exactly zero. So it makes no difference to the result
//! whether a register is passed over, or how many lanes it has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::bodies::Delta;
use super::bundle::{Bundle, Masks, Point, Seconds};
use super::constraints::Constraints;
use super::lanes::{Lanes, Register, WideDelta};
use crate::sim::prefetch::fetch;
use crate::sim::tolerances::{CORRECTION, MOST_GIVE};

/// How many bundles ahead a sweep asks for memory.
const AHEAD: usize = 3;

/// One visit to each register of a bundle. `seconds` is `None` if no lane has two contacts.
trait Visit {
    /// Whether a bundle can be passed over.
    fn skips(&self, masks: &Masks) -> bool;

    /// Asks for the parts of a coming bundle that a visit will read.
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>);

    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

fn sweep(level: Level, constraints: &mut Constraints, direction: Direction, pass: &mut impl Visit) {
    dispatch!(level, simd => sweep_with(simd, constraints, direction, pass));
}

#[inline(always)]
fn sweep_with<S: Simd>(
    simd: S,
    constraints: &mut Constraints,
    direction: Direction,
    pass: &mut impl Visit,
) {
    let count = constraints.bundles.len();
    for place in 0..count {
        let number = if direction == Direction::Forward { place } else { count - 1 - place };
        let coming = if direction == Direction::Forward {
            number + AHEAD
        } else {
            number.wrapping_sub(AHEAD)
        };
        if constraints.masks.get(coming).is_some_and(|masks| !pass.skips(masks)) {
            pass.fetch(&constraints.bundles[coming], constraints.seconds.get(coming));
        }
        let (bundle, masks) = (&mut constraints.bundles[number], &mut constraints.masks[number]);
        if pass.skips(masks) {
            continue;
        }
        for register in 0..Register::<S>::COUNT {
            let seconds = (masks.has_second != 0).then(|| &mut constraints.seconds[number]);
            pass.visit(Register::new(simd, register), bundle, seconds, masks);
        }
    }
}

/// The velocities of each lane's two bodies, or their moves.
#[derive(Clone, Copy)]
struct Ends<S: Simd> {
    a: WideDelta<S>,
    b: WideDelta<S>,
}

impl<S: Simd> Ends<S> {
    #[inline(always)]
    fn gather(register: Register<S>, bundle: &Bundle, bodies: &[Delta]) -> Self {
        Self {
            a: register.gather(bodies, &bundle.bodies[0]),
            b: register.gather(bodies, &bundle.bodies[1]),
        }
    }

    #[inline(always)]
    fn scatter(self, register: Register<S>, bundle: &Bundle, bodies: &mut [Delta]) {
        register.scatter(bodies, &bundle.bodies[0], self.a);
        register.scatter(bodies, &bundle.bodies[1], self.b);
    }
}

/// A [`Jacobian`](crate::sim::impact::Jacobian) in each lane, with its bodies' inverse inertias.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    x: S::f64s,
    y: S::f64s,
    r_cross_n: [S::f64s; 2],
    inverse_inertias: [S::f64s; 2],
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn normal(register: Register<S>, bundle: &Bundle, point: &Point) -> Self {
        let [x, y] = load_both(register, &bundle.normal);
        let inverse_inertias = load_both(register, &bundle.inverse_inertias);
        Self { x, y, r_cross_n: load_both(register, &point.r_cross_n), inverse_inertias }
    }

    #[inline(always)]
    fn tangent(register: Register<S>, bundle: &Bundle) -> Self {
        let normal = Self::normal(register, bundle, &bundle.first);
        Self {
            x: -normal.y,
            y: normal.x,
            r_cross_n: load_both(register, &bundle.r_cross_t),
            ..normal
        }
    }

    #[inline(always)]
    fn speed(&self, Ends { a, b }: &Ends<S>) -> S::f64s {
        (self.x * (b.x - a.x) + self.y * (b.y - a.y))
            + (self.r_cross_n[1] * b.angular - self.r_cross_n[0] * a.angular)
    }

    #[inline(always)]
    fn apply_impulse(&self, Ends { a, b }: &mut Ends<S>, impulse: S::f64s) {
        let (on_a, on_b) = (impulse * a.fourth, impulse * b.fourth);
        (a.x, a.y) = (a.x - self.x * on_a, a.y - self.y * on_a);
        (b.x, b.y) = (b.x + self.x * on_b, b.y + self.y * on_b);
        a.angular -= self.r_cross_n[0] * (impulse * self.inverse_inertias[0]);
        b.angular += self.r_cross_n[1] * (impulse * self.inverse_inertias[1]);
    }
}

#[inline(always)]
fn load_both<S: Simd>(register: Register<S>, lanes: &[Lanes; 2]) -> [S::f64s; 2] {
    [register.load(&lanes[0]), register.load(&lanes[1])]
}

/// Processors disagree on `max` of zeros and of NaN, but not on a comparison.
#[inline(always)]
fn positive<S: Simd>(register: Register<S>, value: S::f64s) -> S::f64s {
    value.simd_gt(0.0).select(value, register.splat(0.0))
}

#[inline(always)]
fn lesser<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    a.simd_lt(b).select(a, b)
}

/// The impulses, none negative, that take away each contact's `excess` of speed, starting from
/// `held`. The two ends of a side are solved together, or the first would tip the body.
#[inline(always)]
fn impulses<S: Simd>(
    register: Register<S>,
    (bundle, seconds): (&Bundle, Option<&Seconds>),
    held: [S::f64s; 2],
    excess: [S::f64s; 2],
) -> [S::f64s; 2] {
    let (zero, first_mass) = (register.splat(0.0), register.load(&bundle.first.mass));
    let Some(seconds) = seconds else {
        return [positive(register, held[0] - excess[0] * first_mass), zero];
    };
    let (coupling, gain) = (register.load(&seconds.coupling), register.load(&seconds.gain));
    let second_mass = register.load(&seconds.point.mass);
    let alone = [excess[0] * first_mass, excess[1] * second_mass];
    let shares = [coupling * first_mass, coupling * second_mass];
    let both = [
        held[0] - (alone[0] - shares[0] * alone[1]) * gain,
        held[1] - (alone[1] - shares[1] * alone[0]) * gain,
    ];
    let both_push = both[0].simd_ge(0.0) & both[1].simd_ge(0.0);
    // Otherwise one end lifts off, and the other takes its load.
    let only_first = held[0] - alone[0] + shares[0] * held[1];
    let only_second = positive(register, held[1] - alone[1] + shares[1] * held[0]);
    let first_pushes = both[1].simd_lt(0.0) & only_first.simd_gt(0.0);
    [
        both_push.select(both[0], first_pushes.select(only_first, zero)),
        both_push.select(both[1], first_pushes.select(zero, only_second)),
    ]
}

/// Corrects the impulses of one register's constraints, and returns by how much.
#[inline(always)]
fn solve<S: Simd>(
    register: Register<S>,
    (bundle, seconds, masks): (&mut Bundle, Option<&mut Seconds>, &mut Masks),
    ends: &mut Ends<S>,
) -> Option<S::f64s> {
    let (zero, normal) = (register.splat(0.0), Row::normal(register, bundle, &bundle.first));
    let mut held = [register.load(&bundle.first.impulse), zero];
    let mut excess = [normal.speed(ends) + register.load(&bundle.first.closing), zero];
    if let Some(Seconds { point, .. }) = seconds.as_deref() {
        held[1] = register.load(&point.impulse);
        excess[1] =
            Row::normal(register, bundle, point).speed(ends) + register.load(&point.closing);
    }
    let rubbing = register.load(&bundle.tangent_impulse);
    let is_idle = (held[0] + held[1] + rubbing.abs()).simd_eq(0.0);
    if (is_idle & excess[0].simd_ge(0.0) & excess[1].simd_ge(0.0)).all_true() {
        return None;
    }
    let new = impulses(register, (bundle, seconds.as_deref()), held, excess);
    normal.apply_impulse(ends, new[0] - held[0]);
    register.store(&mut bundle.first.impulse, new[0]);
    if let Some(Seconds { point, .. }) = seconds {
        Row::normal(register, bundle, point).apply_impulse(ends, new[1] - held[1]);
        register.store(&mut point.impulse, new[1]);
    }
    let load = new[0] + new[1];
    masks.loaded = masks.loaded & !register.every_bit() | register.bits(load.simd_gt(0.0));

    // Both ends of a side slide along one line, so the first carries the friction of the two.
    let (tangent, most) = (Row::tangent(register, bundle), register.load(&bundle.friction) * load);
    let wanted = rubbing - tangent.speed(ends) * register.load(&bundle.tangent_mass);
    let (capped, least) = (lesser::<S>(wanted, most), zero - most);
    let sliding = capped.simd_gt(least).select(capped, least);
    tangent.apply_impulse(ends, sliding - rubbing);
    register.store(&mut bundle.tangent_impulse, sliding);
    Some((new[0] - held[0]).abs() + (new[1] - held[1]).abs())
}

/// The length of a sub-step, and the shares of [`HOVER`] and [`SAG`] that a scene gets.
///
/// [`HOVER`]: crate::sim::tolerances::HOVER
/// [`SAG`]: crate::sim::tolerances::SAG
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub h: f64,
    pub hover: f64,
    pub sag: f64,
}

/// The first sweep of a sub-step. It also sets how fast each contact may close, and removes overlap.
struct FirstSweep<'a> {
    velocities: &'a mut [Delta],
    moved: &'a mut [Delta],
    terms: Terms,
    /// The sum of mass times shift.
    lift: [Lanes; 2],
}

impl FirstSweep<'_> {
    /// A contact that is still open may close, but no further. Returns the depth to be removed.
    #[inline(always)]
    fn closing_and_depth<S: Simd>(
        &self,
        register: Register<S>,
        (bundle, point): (&Bundle, &Point),
        moves: &Ends<S>,
        impacts: u8,
    ) -> (S::f64s, S::f64s) {
        let gap = register.load(&point.gap) + Row::normal(register, bundle, point).speed(moves);
        let (Terms { h, hover, sag }, allowance) = (self.terms, register.load(&bundle.allowance));
        let give = register.load(&point.impulse) * (moves.a.fourth + moves.b.fourth) * h;
        let opening = positive(register, gap - lesser::<S>(give * hover, allowance));
        let closing = opening * h.recip() - register.load(&bundle.curving);
        let depth = -gap - allowance - lesser::<S>(give, allowance * MOST_GIVE) * sag;
        let (is_impact, never) = (register.mask(impacts), register.splat(f64::INFINITY));
        (is_impact.select(never, closing), is_impact.select(-never, depth))
    }

    /// Removes, by position alone, the overlap that the coming drift will not.
    #[inline(always)]
    fn correct<S: Simd>(
        &mut self,
        register: Register<S>,
        (bundle, seconds): (&Bundle, Option<&Seconds>),
        (ends, mut moves): (&Ends<S>, Ends<S>),
        depths: [S::f64s; 2],
    ) {
        let zero = register.splat(0.0);
        let first = Row::normal(register, bundle, &bundle.first);
        let mut excess =
            [(positive(register, first.speed(ends)) * self.terms.h - depths[0]) * CORRECTION, zero];
        if let Some(Seconds { point, .. }) = seconds {
            let opening = positive(register, Row::normal(register, bundle, point).speed(ends));
            excess[1] = (opening * self.terms.h - depths[1]) * CORRECTION;
        }
        let shifts = impulses(register, (bundle, seconds), [zero; 2], excess);
        first.apply_impulse(&mut moves, shifts[0]);
        if let Some(Seconds { point, .. }) = seconds {
            Row::normal(register, bundle, point).apply_impulse(&mut moves, shifts[1]);
        }
        moves.scatter(register, bundle, self.moved);
        // The shifts of two moving bodies cancel in the sum.
        let shift = shifts[0] + shifts[1];
        let net = ends.b.fourth.simd_gt(0.0).select(shift, zero)
            - ends.a.fourth.simd_gt(0.0).select(shift, zero);
        register.add(&mut self.lift[0], first.x * net);
        register.add(&mut self.lift[1], first.y * net);
    }
}

impl Visit for FirstSweep<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_for_solving(bundle, seconds);
        fetch_points(bundle, seconds, |point| fetch(&point.gap));
        fetch(&bundle.allowance);
        fetch(&bundle.curving);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        masks.used == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        mut seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let moves = Ends::gather(register, bundle, self.moved);
        let (closing, depth) =
            self.closing_and_depth(register, (bundle, &bundle.first), &moves, masks.impacts[0]);
        register.store(&mut bundle.first.closing, closing);
        let mut depths = [depth, register.splat(0.0)];
        if let Some(Seconds { point, .. }) = seconds.as_deref_mut() {
            let (closing, depth) =
                self.closing_and_depth(register, (bundle, point), &moves, masks.impacts[1]);
            register.store(&mut point.closing, closing);
            depths[1] = depth;
        }
        let mut ends = Ends::gather(register, bundle, self.velocities);
        if solve(register, (bundle, seconds.as_deref_mut(), masks), &mut ends).is_some() {
            ends.scatter(register, bundle, self.velocities);
        }
        if (depths[0].simd_gt(0.0) | depths[1].simd_gt(0.0)).any_true() {
            self.correct(register, (bundle, seconds.as_deref()), (&ends, moves), depths);
        }
    }
}

struct LaterSweep<'a> {
    velocities: &'a mut [Delta],
    /// A sweep back takes only the bundles with a load, and notes which bodies bear it. Bodies that
    /// fall side by side press on each other by rounding alone, so a load that changes a speed by less
    /// than this is none.
    loaded: Option<(&'a mut [bool], f64)>,
    change: Lanes,
}

impl Visit for LaterSweep<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_for_solving(bundle, seconds);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        self.loaded.is_some() && masks.loaded == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        mut seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let mut ends = Ends::gather(register, bundle, self.velocities);
        let Some(change) = solve(register, (bundle, seconds.as_deref_mut(), masks), &mut ends)
        else {
            return;
        };
        ends.scatter(register, bundle, self.velocities);
        register.add(&mut self.change, change);
        let Some((loaded, least)) = &mut self.loaded else { return };
        let point = &bundle.first;
        let mut bears = register.load(&point.impulse).simd_gt(register.load(&point.mass) * *least);
        if let Some(Seconds { point, .. }) = seconds {
            bears |= register.load(&point.impulse).simd_gt(register.load(&point.mass) * *least);
        }
        let bears = register.bits(bears);
        for lane in register.lanes() {
            let ((a, b), bears) = (bundle.indices(lane), bears >> lane & 1 != 0);
            loaded[a] |= bears;
            loaded[b] |= bears;
        }
    }
}

/// Draws each impulse toward its mean, scales it, and adds what it does to its bodies' `support`.
struct WarmStart<'a> {
    support: &'a mut [Delta],
    damping: Damping,
}

/// The factor for a new length of sub-step, the share of the way that an impulse goes to its mean,
/// and the share that the mean follows it.
#[derive(Clone, Copy)]
pub(super) struct Damping {
    pub scale: f64,
    pub drawn: f64,
    pub following: f64,
}

impl Damping {
    /// Returns the new impulse. A contact that is not `active` is left as it is.
    #[inline(always)]
    fn apply<S: Simd>(
        self,
        register: Register<S>,
        (impulses, means): (&mut Lanes, &mut Lanes),
        active: S::mask64s,
    ) -> S::f64s {
        let (impulse, mean) = (register.load(impulses), register.load(means));
        let surplus = impulse - mean;
        let new = active.select((impulse - surplus * self.drawn) * self.scale, impulse);
        register.store(impulses, new);
        register.store(means, active.select((mean + surplus * self.following) * self.scale, mean));
        new
    }
}

impl Visit for WarmStart<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_rows(bundle, seconds);
        fetch_points(bundle, seconds, |point| fetch(&point.mean_impulse));
        fetch(&bundle.mean_tangent_impulse);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        masks.loaded == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        _: &mut Masks,
    ) {
        let mut ends = Ends::gather(register, bundle, self.support);
        let active = register.load(&bundle.first.impulse).simd_gt(0.0)
            | register.load(&bundle.tangent_impulse).simd_ne(0.0);
        let first = (&mut bundle.first.impulse, &mut bundle.first.mean_impulse);
        let impulse = self.damping.apply(register, first, active);
        Row::normal(register, bundle, &bundle.first).apply_impulse(&mut ends, impulse);
        let friction = (&mut bundle.tangent_impulse, &mut bundle.mean_tangent_impulse);
        let impulse = self.damping.apply(register, friction, active);
        Row::tangent(register, bundle).apply_impulse(&mut ends, impulse);
        if let Some(Seconds { point, .. }) = seconds {
            let active = register.load(&point.impulse).simd_gt(0.0);
            let second = (&mut point.impulse, &mut point.mean_impulse);
            let impulse = self.damping.apply(register, second, active);
            Row::normal(register, bundle, point).apply_impulse(&mut ends, impulse);
        }
        ends.scatter(register, bundle, self.support);
    }
}

#[inline(always)]
fn fetch_points(bundle: &Bundle, seconds: Option<&Seconds>, fetch_part: impl Fn(&Point)) {
    fetch_part(&bundle.first);
    if let Some(seconds) = seconds {
        fetch_part(&seconds.point);
    }
}

#[inline(always)]
fn fetch_gaps(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch(&bundle.bodies);
    fetch(&bundle.normal);
    fetch_points(bundle, seconds, |point| fetch(&point.r_cross_n));
    fetch_points(bundle, seconds, |point| fetch(&point.gap));
}

#[inline(always)]
fn fetch_rows(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch(&bundle.bodies);
    fetch(&bundle.normal);
    fetch(&bundle.inverse_inertias);
    fetch(&bundle.r_cross_t);
    fetch(&bundle.tangent_impulse);
    fetch_points(bundle, seconds, |point| fetch(&point.r_cross_n));
    fetch_points(bundle, seconds, |point| fetch(&point.impulse));
}

#[inline(always)]
fn fetch_for_solving(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch_rows(bundle, seconds);
    fetch(&bundle.tangent_mass);
    fetch(&bundle.friction);
    fetch_points(bundle, seconds, |point| fetch(&point.mass));
    fetch_points(bundle, seconds, |point| fetch(&point.closing));
    if let Some(seconds) = seconds {
        fetch(&seconds.coupling);
        fetch(&seconds.gain);
    }
}

/// Marks as impacts the contacts that may be. The fourth number of each of the `velocities` is the
/// approach up to which that body's contacts are sure to be lasting ones.
struct Sift<'a> {
    velocities: &'a [Delta],
    moved: &'a [Delta],
    h: f64,
    /// The length of the gravity vector.
    weight: f64,
}

impl Sift<'_> {
    #[inline(always)]
    fn suspects<S: Simd>(
        &self,
        register: Register<S>,
        (bundle, point): (&Bundle, &Point),
        [ends, moves]: [&Ends<S>; 2],
    ) -> u8 {
        let row = Row::normal(register, bundle, point);
        let (speed, gap) = (row.speed(ends), register.load(&point.gap) + row.speed(moves));
        let is_fast = (-speed).simd_gt(lesser::<S>(ends.a.fourth, ends.b.fourth));
        // Squares of speeds: what would close the gap in two sub-steps, and the most that it can have.
        let needed =
            positive(register, gap * (0.5 / self.h) - register.load(&bundle.curving).abs());
        let landing = speed * speed + positive(register, gap) * (2.0 * self.weight);
        register.bits(is_fast & (needed * needed).simd_le(landing))
    }
}

impl Visit for Sift<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_gaps(bundle, seconds);
        fetch(&bundle.curving);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        masks.used == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let ends = Ends::gather(register, bundle, self.velocities);
        let both = [&ends, &Ends::gather(register, bundle, self.moved)];
        masks.impacts[0] |= masks.used & self.suspects(register, (bundle, &bundle.first), both);
        if let Some(Seconds { point, .. }) = seconds {
            masks.impacts[1] |= masks.has_second & self.suspects(register, (bundle, point), both);
        }
    }
}

/// Adds to each gap what these moves have done to it.
struct Widen<'a>(&'a [Delta]);

impl Visit for Widen<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_gaps(bundle, seconds);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        masks.used == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        _: &mut Masks,
    ) {
        let moves = Ends::gather(register, bundle, self.0);
        let opened = Row::normal(register, bundle, &bundle.first).speed(&moves);
        register.add(&mut bundle.first.gap, opened);
        if let Some(Seconds { point, .. }) = seconds {
            let opened = Row::normal(register, bundle, point).speed(&moves);
            register.add(&mut point.gap, opened);
        }
    }
}

/// Sums each friction impulse times the speed at which its contact slides.
struct FrictionWork<'a> {
    velocities: &'a [Delta],
    work: Lanes,
}

impl Visit for FrictionWork<'_> {
    #[inline(always)]
    fn fetch(&self, bundle: &Bundle, _: Option<&Seconds>) {
        fetch(&bundle.bodies);
        fetch(&bundle.normal);
        fetch(&bundle.r_cross_t);
        fetch(&bundle.tangent_impulse);
    }

    #[inline(always)]
    fn skips(&self, masks: &Masks) -> bool {
        masks.loaded == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        register: Register<S>,
        bundle: &mut Bundle,
        _: Option<&mut Seconds>,
        _: &mut Masks,
    ) {
        let ends = Ends::gather(register, bundle, self.velocities);
        let slide = Row::tangent(register, bundle).speed(&ends);
        register.add(&mut self.work, register.load(&bundle.tangent_impulse) * slide);
    }
}

impl Constraints {
    /// Returns the sum of mass times the shifts that removed overlap.
    pub fn sweep_first(
        &mut self,
        level: Level,
        velocities: &mut [Delta],
        moved: &mut [Delta],
        terms: Terms,
    ) -> DVec2 {
        let mut pass = FirstSweep { velocities, moved, terms, lift: Default::default() };
        sweep(level, self, Direction::Forward, &mut pass);
        DVec2::from(pass.lift.map(|lanes| lanes.iter().sum()))
    }

    /// Returns by how much the impulses changed.
    pub fn sweep_again(&mut self, level: Level, velocities: &mut [Delta]) -> f64 {
        let mut pass = LaterSweep { velocities, loaded: None, change: Lanes::default() };
        sweep(level, self, Direction::Forward, &mut pass);
        pass.change.iter().sum()
    }

    /// The same. See [`LaterSweep::loaded`].
    pub fn sweep_back(
        &mut self,
        level: Level,
        velocities: &mut [Delta],
        loaded: (&mut [bool], f64),
    ) -> f64 {
        loaded.0.fill(false);
        let mut pass = LaterSweep { velocities, loaded: Some(loaded), change: Lanes::default() };
        sweep(level, self, Direction::Backward, &mut pass);
        pass.change.iter().sum()
    }

    /// See [`Sift`].
    pub fn sift(&mut self, level: Level, [velocities, moved]: [&[Delta]; 2], h: f64, weight: f64) {
        sweep(level, self, Direction::Backward, &mut Sift { velocities, moved, h, weight });
    }

    pub fn warm_start(&mut self, level: Level, support: &mut [Delta], damping: Damping) {
        sweep(level, self, Direction::Backward, &mut WarmStart { support, damping });
    }

    /// Brings the gaps up to date with how the bodies have moved.
    pub fn follow(&mut self, level: Level, moved: &[Delta]) {
        sweep(level, self, Direction::Forward, &mut Widen(moved));
    }

    pub fn friction_work(&mut self, level: Level, velocities: &[Delta]) -> f64 {
        let mut pass = FrictionWork { velocities, work: Lanes::default() };
        sweep(level, self, Direction::Forward, &mut pass);
        pass.work.iter().sum()
    }
}
