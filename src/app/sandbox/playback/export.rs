//! Writing the run so far as CSV, by playing it again.

use std::path::Path;

use crate::app::platform::give_way;
use crate::export::{Dialect, Sheet, excess, sample_times};
use crate::sim::{Impact, Timeline};

#[derive(Clone, Copy)]
pub enum Export {
    Impacts,
    /// With the seconds between samples.
    States(f64),
}

impl Export {
    /// Whether it is plain, without playing the run again, that there would be no rows.
    pub fn is_empty(self, timeline: &Timeline) -> bool {
        match self {
            Self::Impacts => timeline.marks().is_empty() && timeline.world().collisions() == 0,
            Self::States(_) => timeline.world().count() == 0 && timeline.end() == timeline.start(),
        }
    }

    /// Why there are no rows.
    pub fn lack(self) -> &'static str {
        match self {
            Self::Impacts => "There are no impacts to save yet. Play the scene first.",
            Self::States(_) => "There are no bodies, and so no states to save.",
        }
    }
}

/// Writes the timeline from end to end.
pub fn export(
    timeline: &Timeline,
    export: Export,
    dialect: Dialect,
    path: &Path,
) -> Result<(), String> {
    let (mut replay, start, end) = (timeline.replica(), timeline.start(), timeline.end());
    let sheet = match export {
        Export::Impacts => {
            let mut sheet = Sheet::of_impacts(path, dialect)?;
            // Names and masses can change at each edit.
            let stops: Vec<f64> = replay.edit_times().chain([end]).collect();
            for stop in stops {
                let names = replay.world().restarted();
                replay.play_to(stop, &mut |impact: &Impact| {
                    sheet.impact(impact, &names);
                    give_way();
                });
            }
            sheet
        }
        Export::States(interval) => {
            if let Some(excess) = excess((end - start) / interval, timeline.world().count()) {
                return Err(format!("The interval {excess}."));
            }
            let mut sheet = Sheet::of_states(path, dialect)?;
            for time in sample_times(start, end, interval) {
                replay.play_to(time, &mut |_: &Impact| {});
                sheet.states(replay.world());
                give_way();
                if sheet.has_failed() {
                    break;
                }
            }
            sheet
        }
    };
    if sheet.is_empty() {
        return Err(export.lack().into());
    }
    sheet.finish()
}
