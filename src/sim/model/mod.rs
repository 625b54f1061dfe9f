//! The plain data of a world. Nothing here imports a solver.

mod body;
mod boundaries;
mod events;
mod invalid;
mod joint;
mod key;
mod ledger;
pub(crate) mod limits;
mod mechanism;
mod property;
mod rig;
mod settings;
mod solver_body;
mod squash;
mod state;
mod totals;
mod warnings;

pub use body::{Body, Kind};
pub use events::{Impact, Party};
pub use invalid::Invalid;
pub use joint::{Anchor, Joint, JointKind};
pub use mechanism::{Burst, Mechanism, Push};
pub use settings::{Settings, Solver};
pub use warnings::{Warning, WarningKind};

pub(crate) use body::Motion;
pub(crate) use events::{Observer, SoftForce};
pub(crate) use invalid::{Field, Problem};
pub(crate) use joint::Poses;
pub(crate) use ledger::{Account, WallTally};
pub(crate) use property::{BodyProperty, WorldProperty};
pub(crate) use state::Hold;
pub(crate) use totals::Totals;

pub(super) use boundaries::{BOUNDARIES, boundary_scale};
pub(super) use events::{Encounter, Losses, Response};
pub(super) use key::Key;
pub(super) use ledger::{ContactEntry, Source, Sources};
pub(super) use rig::{Rig, Tie};
pub(super) use solver_body::SolverBody;
pub(super) use squash::{Phase, SoftHit, Squash};
pub(super) use state::{FixedStep, Material, Scratch, State};
