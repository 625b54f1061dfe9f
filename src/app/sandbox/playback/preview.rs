//! What a player that runs ahead brings back, so that the window has nothing left to copy.

use std::sync::Arc;

use super::run::Run;
use crate::app::platform::Instant;
use crate::geometry::CompactFigure;
use crate::sim::Timeline;

pub type Figures = Arc<Vec<CompactFigure>>;

/// What is no longer on show, and whose memory the next preview can use.
#[derive(Default)]
pub struct Spare {
    pub stand_in: Option<Timeline>,
    pub figures: Option<Figures>,
}

pub struct Preview {
    /// For the window to hold while the player is away again.
    pub stand_in: Option<Timeline>,
    pub figures: Figures,
    pub spare: Spare,
    /// The seconds that the whole job took.
    pub cost: f64,
}

impl Preview {
    pub fn of(run: &Run, spare: Spare, job_started: Instant) -> Self {
        Self {
            stand_in: Some(run.timeline.stand_in_over(spare.stand_in)),
            figures: run.figures(spare.figures.and_then(Arc::into_inner)).into(),
            spare: Spare::default(),
            cost: job_started.elapsed().as_secs_f64(),
        }
    }
}
