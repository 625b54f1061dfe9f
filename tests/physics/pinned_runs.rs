//! The end states of a few scenes, pinned as hashes.
//!
//! A run gives the same bits on every system, so a hash changes only when the arithmetic does. A
//! commit that means to change it updates the hash, and says why.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{Rng as _, SeedableRng};
use tangency::DVec2;
use tangency::sim::{Body, Impact, Settings, Solver, World};

use super::bodies::*;

/// How some runs ended, and how they are pinned to end: the solver, and the hash.
pub type Endings = [Vec<(Solver, u64)>; 2];

/// The 64-bit FNV-1a hash of some floats.
struct Hash(u64);

impl Hash {
    fn add(&mut self, values: impl IntoIterator<Item = f64>) {
        // Adding zero makes −0 and 0 hash alike.
        for byte in values.into_iter().flat_map(|value| (value + 0.0).to_le_bytes()) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
}

/// Hashes every impact of a run, and then every body at its end.
fn hash_of(settings: Settings, bodies: Vec<Body>, time: f64) -> (Solver, u64) {
    let mut world = World::new(settings, bodies).unwrap();
    let mut hash = Hash(0xcbf2_9ce4_8422_2325);
    let record = |impact: &Impact| {
        hash.add([impact.time, impact.first as f64, impact.impulse]);
        let vectors = [impact.point, impact.normal].into_iter();
        hash.add(vectors.chain(impact.before).chain(impact.after).flat_map(|v| v.to_array()));
    };
    world.advance_with(time, record).unwrap();
    for body in world.bodies() {
        let (position, velocity) = (body.position(), body.velocity());
        hash.add([position.x, position.y, velocity.x, velocity.y, body.angle(), body.spin()]);
    }
    hash.add([world.collisions() as f64, world.energy()]);
    (world.solver(), hash.0)
}

/// A square lattice of bodies with mixed masses and velocities. `make` is given each one's number
/// and place.
fn lattice(side: u32, pitch: f64, make: impl Fn(u32, f64, f64) -> Body) -> Vec<Body> {
    let mut rng = Rng::seed_from_u64(1);
    let mut unit = || (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    let place = |k: u32| (f64::from(k) + 0.5) * pitch;
    (0..side * side)
        .map(|k| {
            make(k, place(k % side), place(k / side))
                .with_velocity(v(unit() - 0.5, unit() - 0.5) * 10.0)
                .with_mass(0.5 + unit())
        })
        .collect()
}

fn disc(_: u32, x: f64, y: f64) -> Body {
    circle(x, y, 0.5)
}

fn disc_or_box(k: u32, x: f64, y: f64) -> Body {
    match k % 3 {
        0 => circle(x, y, 0.45),
        1 => rect(x, y, 0.9, 0.6),
        _ => rect(x, y, 0.9, 0.6).with_angle(f64::from(17 * k)),
    }
}

fn some_fixed(k: u32, x: f64, y: f64) -> Body {
    if k.is_multiple_of(7) { fixed(disc_or_box(k, x, y)) } else { disc_or_box(k, x, y) }
}

/// Every kind of shape, with the vertices off the origin.
fn any_kind(k: u32, x: f64, y: f64) -> Body {
    match k % 7 {
        0 => segment([x - 0.5, y - 0.2], [x + 0.5, y + 0.2]),
        1 | 2 => capsule([x - 0.3, y + 0.1], [x + 0.3, y], 0.25),
        3 | 4 => polygon(&[[x + 0.6, y], [x - 0.3, y + 0.5], [x - 0.3, y - 0.4]]),
        _ => disc_or_box(k, x, y),
    }
}

fn boxed(side: f64) -> Settings {
    elastic().with_walls(DVec2::ZERO, DVec2::splat(side))
}

pub fn exact() -> Endings {
    let got = [
        hash_of(boxed(16.0), lattice(10, 1.6, disc), 5.0),
        hash_of(boxed(16.0), lattice(10, 1.6, some_fixed), 5.0),
        hash_of(boxed(16.0).with_gravity(DOWN), lattice(10, 1.6, some_fixed), 3.0),
        // These start overlapped, and are moved apart first.
        hash_of(boxed(16.0).with_restitution(0.9), lattice(10, 0.8, disc_or_box), 2.0),
    ];
    let pinned = [
        0x5449_058e_f7c6_bd3f,
        0xfb97_aff1_4d94_d69c,
        0x2967_8b1d_9fd2_52ed,
        0x9673_b852_641f_00b5,
    ];
    [got.into(), pinned.map(|hash| (Solver::Exact, hash)).into()]
}

pub fn stepped() -> Endings {
    let spinning = boxed(16.0).with_solver(Solver::Stepped).with_rotation(true);
    let pile = spinning.with_gravity(DOWN).with_friction(0.5).with_restitution(0.2);
    let large_pile = pile.with_restitution(0.0).with_walls(DVec2::ZERO, DVec2::splat(30.0));
    let handed_over = boxed(16.0).with_gravity(DOWN).with_restitution(0.5);
    let got = [
        hash_of(spinning, lattice(10, 1.6, some_fixed), 3.0),
        hash_of(pile, lattice(10, 1.6, some_fixed), 4.0),
        hash_of(large_pile, lattice(30, 1.0, disc), 0.5),
        hash_of(handed_over, lattice(10, 1.6, disc_or_box), 4.0),
    ];
    let pinned = [
        0xf7d9_b43e_c119_a134,
        0x0d50_edf9_f3f2_7803,
        0x90b9_579a_3797_f810,
        0x2199_cbc2_301b_a084,
    ];
    [got.into(), pinned.map(|hash| (Solver::Stepped, hash)).into()]
}

pub fn textbook() -> Endings {
    let settings = boxed(16.0).with_solver(Solver::Textbook);
    let got = [
        hash_of(settings, lattice(10, 1.6, disc), 3.0),
        hash_of(
            settings.with_gravity(DOWN).with_restitution(0.8),
            lattice(10, 1.6, some_fixed),
            3.0,
        ),
    ];
    let pinned = [0x7d55_ac67_128c_6759, 0x776f_b322_96c6_fb13];
    [got.into(), pinned.map(|hash| (Solver::Textbook, hash)).into()]
}

pub fn arena() -> Endings {
    let falling = elastic().with_arena(v(6.4, 6.4), 9.0).with_gravity(DOWN);
    let pile = falling.with_rotation(true).with_friction(0.5).with_restitution(0.2);
    let got = [falling, pile, falling.with_solver(Solver::Textbook)]
        .map(|settings| hash_of(settings, lattice(8, 1.6, any_kind), 3.0));
    let pinned = [
        (Solver::Exact, 0x541a_d40f_d2e4_852e),
        (Solver::Stepped, 0x45af_4ccb_1ad1_613e),
        (Solver::Textbook, 0x166f_53df_61f0_b00e),
    ];
    [got.into(), pinned.into()]
}
