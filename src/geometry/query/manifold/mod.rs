//! Where a pair touches, or is about to.
//!
//! [`contact`] is for the instant of an impact. [`manifold`] is for contact that lasts: it names the
//! [`Feature`]s that face each other, whose gaps can then be followed as the shapes move.

mod boundaries;
mod contact;
mod edge;
mod facing;
mod feature;

pub(crate) use boundaries::{boundary_contacts, boundary_manifold};
pub(crate) use contact::{Contact, Join, contact};
pub(crate) use facing::{Heading, manifold};
pub(crate) use feature::{Feature, Manifold, ManifoldPoint};
