//! Writing the run so far as CSV, by playing it again.

use std::path::Path;

use crate::app::platform::give_way;
use crate::export::{Encoding, Sheet, excess, sample_times};
use crate::sim::{Impact, Timeline};

#[derive(Clone, Copy)]
pub enum Export {
    Impacts,
    /// With the seconds between samples.
    States(f64),
}

/// Writes the timeline from end to end.
pub fn export(timeline: &Timeline, export: Export, path: &Path) -> Result<(), String> {
    let (mut replay, start, end) = (timeline.replica(), timeline.start(), timeline.end());
    let sheet = match export {
        Export::Impacts => {
            let mut sheet = Sheet::of_impacts(path, Encoding::ForExcel)?;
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
            let mut sheet = Sheet::of_states(path, Encoding::ForExcel)?;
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
    sheet.finish()
}
