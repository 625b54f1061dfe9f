//! Writing the run so far as CSV, by playing it again.

use std::path::PathBuf;

use crate::export::{Sheet, excess, sample_times};
use crate::sim::{Impact, Timeline};

#[derive(Clone, Copy)]
pub enum Export {
    Impacts,
    /// With the seconds between samples.
    States(f64),
}

/// The work of an export, to be done on any thread. It covers the timeline from end to end.
pub fn export(
    timeline: &Timeline,
    export: Export,
    path: PathBuf,
) -> impl FnOnce() -> Result<String, String> + Send + use<> {
    let (mut replay, start, end) = (timeline.replica(), timeline.start(), timeline.end());
    let bodies = timeline.world().count();
    move || {
        let sheet = match export {
            Export::Impacts => {
                let mut sheet = Sheet::of_impacts(&path)?;
                // Names and masses can change at each edit.
                let stops: Vec<f64> = replay.edit_times().chain([end]).collect();
                for stop in stops {
                    let names = replay.world().restarted();
                    replay.play_to(stop, &mut |impact: &Impact| sheet.impact(impact, &names));
                }
                sheet
            }
            Export::States(interval) => {
                if let Some(excess) = excess((end - start) / interval, bodies) {
                    return Err(format!("The interval {excess}."));
                }
                let mut sheet = Sheet::of_states(&path)?;
                for time in sample_times(start, end, interval) {
                    replay.play_to(time, &mut |_: &Impact| {});
                    sheet.states(replay.world());
                    if sheet.has_failed() {
                        break;
                    }
                }
                sheet
            }
        };
        sheet.finish().map(|()| format!("Saved {}", path.display()))
    }
}
