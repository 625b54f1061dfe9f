//! The physics: a [`World`] of bodies, and three solvers that move it.
//!
//! The simulation hands out data. It never draws, prints or reads a clock, and a run gives the
//! same bits however it is cut into calls.
//!
//! ```
//! use tangency::DVec2;
//! use tangency::geometry::Shape;
//! use tangency::sim::{Body, Settings, World};
//!
//! let ball = Shape::circle(1.0)?;
//! let cue = Body::new(ball, DVec2::ZERO).with_velocity(DVec2::X);
//! let target = Body::new(ball, DVec2::new(3.0, 0.0));
//! let mut world = World::new(Settings::default(), [cue, target])?;
//!
//! let mut times = Vec::new();
//! world.advance_with(2.0, |impact| times.push(impact.time))?;
//!
//! assert_eq!(times, [1.0]);
//! let velocities: Vec<_> = world.bodies().map(|body| body.velocity()).collect();
//! assert_eq!(velocities, [DVec2::ZERO, DVec2::X]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module imports only from those in earlier groups.
mod forest;
mod lanes;
mod prefetch;
mod tolerances;

pub(crate) mod broad;
mod model;

mod audit;
mod impact;
mod survey;

mod depenetration;

mod exact;
mod stepped;
mod textbook;

mod islands;

mod world;

mod history;

#[cfg(test)]
mod tests;

pub use model::{
    Anchor, Body, Burst, Impact, Invalid, Joint, JointKind, Kind, Mechanism, Party, Push, Settings,
    Solver, Warning, WarningKind,
};
pub use world::World;

pub(crate) use history::{DEFAULT_BOUND, Edit, Timeline, remove_each};
pub(crate) use model::{
    Account, BodyProperty, Field, Hold, Motion, Observer, Poses, Problem, SoftForce, Totals,
    WallTally, WorldProperty, limits,
};
pub(crate) use survey::Survey;
