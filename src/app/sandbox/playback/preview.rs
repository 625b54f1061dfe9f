//! What a player that runs ahead brings back, so that the window has nothing left to copy.

use std::sync::Arc;

use super::run::Run;
use crate::app::platform::Instant;
use crate::geometry::CompactFigure;
use crate::sim::Timeline;

pub type Figures = Arc<Vec<CompactFigure>>;

pub struct Preview {
    /// For the window to hold while the player is away again.
    pub stand_in: Option<Timeline>,
    pub figures: Figures,
    /// The figures of the preview before, whose memory the next one can use.
    pub spare: Option<Figures>,
    /// The seconds that the whole job took.
    pub cost: f64,
}

impl Preview {
    pub fn of(run: &Run, spare: Option<Figures>, job_started: Instant) -> Self {
        Self {
            stand_in: Some(run.timeline.stand_in()),
            figures: run.figures(spare.and_then(Arc::into_inner)).into(),
            spare: None,
            cost: job_started.elapsed().as_secs_f64(),
        }
    }
}
