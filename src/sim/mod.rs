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

mod body;
pub(crate) mod broad;
mod edit;
mod events;
mod exact;
mod flight;
mod impulse;
pub(crate) mod limits;
mod measures;
mod parting;
mod roots;
mod settings;
mod state;
mod stepped;
mod survey;
#[cfg(test)]
mod tests;
mod textbook;
mod timeline;
mod tolerances;
mod world;

pub use body::{Body, Kind};
pub use events::{Impact, Party, Warning};
pub use limits::Invalid;
pub use settings::{Settings, Solver};
pub use world::World;

pub(crate) use body::Motion;
pub(crate) use edit::{Edit, remove_each};
pub(crate) use events::{Cause, Watch};
pub(crate) use measures::{Account, Totals};
pub(crate) use state::Hold;
pub(crate) use survey::Survey;
pub(crate) use timeline::{DEFAULT_BOUND, Timeline, thin_out};
