//! The scenes and the timing that the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::f64::consts::{FRAC_PI_4, TAU};
use std::process::Command;
use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tangency::DVec2;
use tangency::geometry::Shape;
use tangency::sim::{Body, Settings, Solver, World};

pub const DT: f64 = 1.0 / 60.0;

/// A scene in terms that every engine can build. Each body has a mass of 1.
pub struct Setup {
    pub bodies: Vec<Body>,
    /// The walls stand at zero and at this corner.
    pub corner: DVec2,
    /// Gravity 10, friction 0.6 and no restitution; or else an elastic gas.
    pub heavy: bool,
    pub rotation: bool,
}

pub fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

pub fn disc(position: DVec2, radius: f64) -> Body {
    Body::new(Shape::circle(radius).unwrap(), position).with_mass(1.0)
}

fn square(position: DVec2, side: f64) -> Body {
    Body::new(Shape::rect(side, side).unwrap(), position).with_mass(1.0)
}

impl Setup {
    /// Bodies of unit width on a lattice, at speed 5, of which a share are squares.
    pub fn gas(count: usize, area_fraction: f64, squares: f64) -> Self {
        let (across, pitch, mut rng) = (
            count.isqrt() + usize::from(count.isqrt().pow(2) < count),
            (FRAC_PI_4 / area_fraction).sqrt(),
            rng(),
        );
        let body = |k: usize| {
            let position = (DVec2::new((k % across) as f64, (k / across) as f64) + 0.5) * pitch;
            let body =
                if rng.random_bool(squares) { square(position, 0.9) } else { disc(position, 0.5) };
            body.with_velocity(DVec2::from_angle(rng.random_range(0.0..TAU)) * 5.0)
        };
        Self {
            bodies: (0..count).map(body).collect(),
            corner: DVec2::splat(across as f64 * pitch),
            heavy: false,
            rotation: false,
        }
    }

    /// The same scene with rotation on. Each square starts with a spin of up to a turn a second.
    pub fn spinning(self) -> Self {
        let mut rng = rng();
        let spun = |body: Body| match body.shape().size() {
            Some(_) => body.with_spin(rng.random_range(-360.0..360.0)),
            None => body,
        };
        Self { bodies: self.bodies.into_iter().map(spun).collect(), rotation: true, ..self }
    }

    /// Discs that fall into a pile 50 deep.
    pub fn pile(count: usize) -> Self {
        let (across, mut rng) = (count / 50, rng());
        let body = |k: usize| {
            disc(
                DVec2::new(
                    (k % across) as f64 * 1.1 + rng.random_range(0.56..0.64),
                    (k / across) as f64 * 1.1 + 0.6,
                ),
                0.5,
            )
        };
        Self {
            bodies: (0..count).map(body).collect(),
            corner: DVec2::new(across as f64 * 1.1 + 0.1, 100.0),
            heavy: true,
            rotation: true,
        }
    }

    pub fn pyramid(base: u32) -> Self {
        let row = |row: u32| {
            (0..base - row).map(move |k| {
                square(
                    DVec2::new(20.0 + f64::from(k) + f64::from(row) / 2.0, f64::from(row) + 0.5),
                    1.0,
                )
            })
        };
        Self {
            bodies: (0..base).flat_map(row).collect(),
            corner: DVec2::splat(f64::from(base) + 40.0),
            heavy: true,
            rotation: true,
        }
    }

    /// With one thread, as the peers have.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default().with_threads(1).with_walls(DVec2::ZERO, self.corner);
        if self.heavy {
            settings = settings.with_solver(Solver::Stepped).with_gravity(DVec2::new(0.0, -10.0));
            settings = settings.with_friction(0.6).with_restitution(0.0);
        }
        settings.with_rotation(self.rotation)
    }

    pub fn into_world(self) -> World {
        World::new(self.settings(), self.bodies).unwrap()
    }
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Whether the command line asks for this section, or for none in particular.
pub fn wanted(section: &str) -> bool {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    named.is_empty() || named.iter().any(|name| name == section)
}

/// The variable that tells this program that it is a child of [`peak_memory`], and what to run.
const CHILD: &str = "TANGENCY_BENCH_CHILD";

/// The peak resident MiB of a process of its own that runs `job`. Only Linux reports it.
pub fn peak_memory(job: &str) -> Option<f64> {
    let output = Command::new(std::env::current_exe().ok()?).env(CHILD, job).output().ok()?;
    String::from_utf8(output.stdout).ok()?.trim().parse().ok()
}

/// In a child of [`peak_memory`], runs its job, reports and exits.
pub fn serve_as_child(run: impl FnOnce(&str)) {
    let Ok(job) = std::env::var(CHILD) else { return };
    run(&job);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
    });
    kib.inspect(|kib| println!("{}", kib / 1024.0));
    std::process::exit(0);
}
