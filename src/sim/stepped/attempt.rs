//! One try at a step: its length, and the accuracy that its solves aim for.

use glam::DVec2;

use super::tolerances::{LEAST_SPEED, SPEED_ERROR};
use super::{Halt, Island, Pair};
use crate::sim::model::Settings;

/// One try at a step.
pub(super) struct Attempt<'a> {
    pub island: &'a Island,
    pub settings: &'a Settings,
    pub halt: &'a Halt<'a>,
    pub h: f64,
    /// The length that the step would have, had no event cut it short.
    pub pace: f64,
    /// The greatest speed at the start, or the most that a contact is likely to change one, if that is less.
    pub scale: f64,
    /// Whether overlaps are to be taken out. That does work, and may find no room.
    pub pushes_out: bool,
    /// How briskly the bounds on friction follow the normal impulses. It lasts through the passes of a
    /// stage, or each would find another of Coulomb's answers, and the gaps would never settle.
    pub follow: f64,
    pub work: u64,
}

impl<'a> Attempt<'a> {
    pub fn new(
        island: &'a Island,
        h: f64,
        pace: f64,
        settings: &'a Settings,
        halt: &'a Halt,
    ) -> Self {
        let change = (island.pressing + settings.gravity.length()) * pace + island.kick;
        Self {
            island,
            settings,
            halt,
            h,
            pace,
            scale: island.fastest().min(change),
            pushes_out: true,
            follow: 1.0,
            work: 0,
        }
    }

    /// The errors of speed that will do at a contact, along its normal and along its tangent. None
    /// moves it further than a slop in a step.
    #[inline(always)]
    pub fn tolerance(&self, pair: &Pair) -> DVec2 {
        let speed = pair.slop / self.pace;
        DVec2::new(speed, speed.max(SPEED_ERROR * self.scale))
    }

    /// The share of those errors that the sweeps aim for, so that slow motion is accurate too. The
    /// errors of a pile add up to a sway, which must stay small enough for it to come to rest.
    pub fn goal_share(&self) -> f64 {
        let of_joints = self.island.rigging.joints.iter().map(|joint| joint.slop);
        let slop =
            self.island.pairs.iter().map(|pair| pair.slop).chain(of_joints).fold(0.0, f64::max);
        let speed = (SPEED_ERROR * self.scale).max(LEAST_SPEED / 4.0 * slop / self.settings.dt);
        (speed * self.pace / slop).min(1.0)
    }
}
