//! Force against time, with the impulse as its area: of one soft hit, and of the pushes.

use crate::app::sandbox::chart::{Chart, Clock, Look, Series, TIME_AXIS};
use crate::app::sandbox::numbers::{prefix_for, prefixed};
use crate::app::sandbox::playback::Hit;
use crate::app::sandbox::stage::Stage;
use crate::sim::Push;

const NO_FORCE: &str = "A rigid hit takes no time, so it has no force to plot. Give a body a stiffness, or add a push.";
const NO_HIT_YET: &str = "The force shows once a soft body has been hit.";
/// The pushes on no more bodies than this have lines.
const MOST_PUSHED: usize = 6;

pub fn all(stage: Stage) -> Vec<Chart> {
    let hit = chosen_hit(stage).map(|hit| of_hit(stage, hit));
    let charts: Vec<Chart> = hit.into_iter().chain(of_pushes(stage)).collect();
    if !charts.is_empty() {
        return charts;
    }
    let is_any_soft = stage.world().initial_bodies().iter().any(|body| body.stiffness().is_some());
    vec![Chart::lacking("Force", if is_any_soft { NO_HIT_YET } else { NO_FORCE })]
}

/// The hit on the card, or else the latest that has begun: of the selected body, if it has had one.
fn chosen_hit(stage: Stage<'_>) -> Option<&Hit> {
    let (now, count) = (stage.world().time(), stage.world().count());
    let exists = |hit: &&Hit| hit.first < count && hit.second.index().is_none_or(|it| it < count);
    let hits = || stage.playback.recording().hits.iter().filter(exists);
    let begun = || hits().rev().filter(|hit| hit.began <= now);
    let on_card = stage.impact().and_then(|impact| hits().find(|hit| hit.is_of(impact)));
    let selected = || begun().find(|hit| stage.sight.single().is_some_and(|it| hit.involves(it)));
    on_card.or_else(selected).or_else(|| begun().next()).or_else(|| hits().next())
}

/// Its own time runs along the bottom, so that the briefest hit fills the plot.
fn of_hit(stage: Stage, hit: &Hit) -> Chart {
    let other = hit.second.index().map_or("the wall".into(), |index| stage.name(index));
    let (unit, axis) = match prefix_for(hit.length()) {
        (_, "µ" | "n") => (1e-6, "time in the hit, µs"),
        (_, "m") => (1e-3, "time in the hit, ms"),
        _ => (1.0, "time in the hit, s"),
    };
    let points = hit.points.iter().map(|&[time, force]| [time / unit, force]).collect();
    let force =
        Series { name: "force".into(), colour: stage.theme.impulse, look: Look::Area, points };
    let (end, peak) =
        (hit.length() / unit, hit.points.iter().fold(0.0, |most, it| it[1].max(most)));
    let mean = if end > 0.0 { force.area_until(end) / end } else { 0.0 };
    let points = vec![[0.0, mean], [end, mean]];
    let mean = Series { name: "mean".into(), colour: stage.theme.muted, look: Look::Level, points };
    let title = format!("Force between {} and {other}", stage.name(hit.first));
    Chart {
        clock: Some(Clock { zero: hit.began, unit }),
        note: Some(format!("peak {}", prefixed(peak, "N"))),
        ..Chart::new(title, [axis, "force, N"], vec![force, mean])
    }
}

/// The sum of each body's pushes over the run so far, along each axis that has any.
fn of_pushes(stage: Stage) -> Vec<Chart> {
    let (pushes, timeline) = (&stage.world().mechanism().pushes, stage.playback.timeline());
    let (start, end) = (timeline.start(), timeline.end());
    let mut bodies: Vec<usize> = pushes.iter().map(|push| push.body).collect();
    bodies.sort_unstable_by_key(|body| (stage.sight.selected.binary_search(body).is_err(), *body));
    bodies.dedup();
    bodies.truncate(MOST_PUSHED);
    let series = |body: usize, axis: usize| {
        let own: Vec<&Push> = pushes.iter().filter(|push| push.body == body).collect();
        let cues = own.iter().flat_map(|push| [push.from, push.until]);
        let steps =
            cues.filter(|&time| start < time && time < end).flat_map(|it| [it.next_down(), it]);
        let mut times: Vec<f64> = steps.chain([start, end]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let force = |time| own.iter().filter(|it| it.acts_at(time)).map(|it| it.force[axis]).sum();
        let points = times.into_iter().map(|time| [time, force(time)]).collect();
        let colour = stage.tint(body);
        Series { name: stage.name(body), colour, look: Look::Area, points }
    };
    let chart = |axis: usize| {
        let title = format!("Pushes along {}", ["x", "y"][axis]);
        let lines = bodies.iter().map(|&body| series(body, axis)).collect();
        Chart::new(title, [TIME_AXIS, ["Fx, N", "Fy, N"][axis]], lines)
    };
    (0..2).filter(|&axis| pushes.iter().any(|push| push.force[axis] != 0.0)).map(chart).collect()
}
