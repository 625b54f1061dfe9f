//! One visit to a register's constraints: their normal impulses, and then their friction.

use fearless_simd::prelude::*;

use super::rows::{Ends, Row, greater, lesser, positive};
use crate::sim::stepped::bundle::{Bundle, Masks, Seconds};
use crate::sim::stepped::lanes::Register;

/// The impulses, none negative, that take away each contact's `excess` of speed, starting from
/// `held`. The two ends of a side are solved together, or the first would tip the body.
#[inline(always)]
pub(super) fn impulses<S: Simd>(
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
pub(super) fn solve<S: Simd>(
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
    let sliding = greater::<S>(capped, least);
    tangent.apply_impulse(ends, sliding - rubbing);
    register.store(&mut bundle.tangent_impulse, sliding);
    Some((new[0] - held[0]).abs() + (new[1] - held[1]).abs())
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// For a body of unit mass and inertia, with contacts 1 to one side and 4 to the other.
    fn of_block<S: Simd>(simd: S, excess: [f64; 2]) -> [f64; 2] {
        let (mut bundle, mut seconds) = (Bundle::default(), Seconds::default());
        (bundle.first.mass[0], seconds.point.mass[0]) = (1.0 / 2.0, 1.0 / 17.0);
        (seconds.coupling[0], seconds.gain[0]) = (-3.0, 34.0 / 25.0);
        let register = Register::new(simd, 0);
        let (held, excess) = ([register.splat(0.0); 2], excess.map(|it| register.splat(it)));
        impulses(register, (&bundle, Some(&seconds)), held, excess).map(|it| it.as_slice()[0])
    }

    #[test]
    fn the_closing_end_of_a_block_is_pushed_however_fast_the_other_opens() {
        assert_eq!(dispatch!(Level::new(), simd => of_block(simd, [-1.0, 100.0])), [0.5, 0.0]);
    }
}
