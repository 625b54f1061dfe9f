//! The paths of the followed bodies since the start, kept as the points where each one turned.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

/// A path gets a point when the velocity has changed by this share, which is a turn of 2°.
const TURN: f64 = 0.035;
/// Points are kept in blocks, which copies of a run share. The oldest block goes first.
const BLOCK: usize = 500;
const MOST_BLOCKS: usize = 120;

/// A body's centroid and velocity at one time.
#[derive(Clone, Copy)]
pub struct Fix {
    pub time: f64,
    pub place: DVec2,
    pub velocity: DVec2,
}

/// When and where a body bounced between two samples: where its path on from the one meets its
/// path back from the other. Without it, a trail would cut each corner.
pub fn corner(before: Fix, after: Fix) -> Option<(f64, DVec2)> {
    let (span, change) = (after.time - before.time, before.velocity - after.velocity);
    let wait =
        change.dot(after.place - before.place - after.velocity * span) / change.length_squared();
    let place = before.place + before.velocity * wait;
    // After two bounces the lines need not meet at all.
    let miss = place.distance(after.place - after.velocity * (span - wait));
    let meets = (0.0..=span).contains(&wait) && miss <= 0.1 * change.length() * span;
    meets.then_some((before.time + wait, place))
}

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub time: f64,
    pub index: usize,
    pub place: DVec2,
    /// Where the centre of mass was then.
    pub centre: DVec2,
}

#[derive(Clone, Default)]
pub struct Paths {
    full: Vec<Arc<[Waypoint]>>,
    open: Vec<Waypoint>,
    /// Each body's velocity as it left its last point.
    headings: BTreeMap<usize, DVec2>,
}

impl Paths {
    /// Follows a body to `now`, from where the last sample had it. `centre_at` gives the centre of
    /// mass at a time between the two.
    pub fn follow(
        &mut self,
        index: usize,
        before: Option<Fix>,
        now: Fix,
        centre_at: impl Fn(f64) -> DVec2,
    ) {
        let end = |fix: Fix| Some((fix.time, fix.place));
        let points = match before {
            None => [None, end(now)],
            Some(before) => {
                let heading = self.headings.get(&index).unwrap_or(&before.velocity);
                let fastest = before.velocity.length().max(now.velocity.length());
                let has_turned = heading.distance(now.velocity) > TURN * fastest;
                // Only a hand moves a body further than its velocity would.
                let reach = 2.0 * fastest * (now.time - before.time);
                let has_jumped = before.place.distance(now.place) > reach;
                match corner(before, now) {
                    _ if !has_turned && !has_jumped => return,
                    Some(corner) if !has_jumped => [None, Some(corner)],
                    _ => [end(before), end(now)],
                }
            }
        };
        self.headings.insert(index, now.velocity);
        for (time, place) in points.into_iter().flatten() {
            self.open.push(Waypoint { time, index, place, centre: centre_at(time) });
        }
        if self.open.len() >= BLOCK {
            self.full.push(std::mem::take(&mut self.open).into());
            self.full.drain(..self.full.len().saturating_sub(MOST_BLOCKS));
        }
    }

    /// Each body's points are in the order of time.
    pub fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        self.full.iter().flat_map(|block| block.iter()).chain(&self.open)
    }

    /// Drops what a new future makes untrue.
    pub fn forget_from(&mut self, time: f64) {
        let is_untrue = |block: &[Waypoint]| block.iter().any(|point| point.time >= time);
        while let Some(block) = self.full.pop_if(|block| is_untrue(block)) {
            self.open.splice(..0, block.iter().copied());
        }
        if is_untrue(&self.open) {
            self.open.retain(|point| point.time < time);
            self.headings.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_goes_into_the_corner_of_a_bounce() {
        let fix = |time, place: [f64; 2], velocity: [f64; 2]| Fix {
            time,
            place: place.into(),
            velocity: velocity.into(),
        };
        let (before, floor) = (fix(0.0, [0.0, 1.0], [2.0, -4.0]), DVec2::new(0.5, 0.0));
        assert_eq!(corner(before, fix(1.0, [2.0, 3.0], [2.0, 4.0])), Some((0.25, floor)));
        assert_eq!(corner(before, fix(1.0, [2.0, -3.0], [2.0, -4.0])), None);
    }
}
