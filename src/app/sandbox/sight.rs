//! The figures that are on show, and their relations. Colours, counts and labels all read this.

use std::mem::take;
use std::time::{Duration, Instant};

use glam::DVec2;

use super::Sandbox;
use super::playback::smooth;
use crate::geometry::Figure;
use crate::sim::{Survey, Totals};

pub struct Sight {
    pub figures: Vec<Figure>,
    pub survey: Survey,
    pub counts: [usize; 4],
    pub pair: Option<[usize; 2]>,
    /// Summed only when something asks.
    totals: Option<Totals>,
    pub is_stale: bool,
    /// The seconds that a refresh takes, smoothed.
    pub cost: f64,
}

impl Default for Sight {
    fn default() -> Self {
        Self {
            figures: Vec::new(),
            survey: Survey::default(),
            counts: [0; 4],
            pair: None,
            totals: None,
            is_stale: true,
            cost: 0.0,
        }
    }
}

impl Sight {
    fn finish(&mut self, cost: Duration) {
        (self.counts, self.totals) = (self.survey.counts(), None);
        smooth(&mut self.cost, cost.as_secs_f64());
    }
}

impl Sandbox {
    /// Brings what is on show up to date with the world.
    pub fn look(&mut self) {
        if !take(&mut self.sight.is_stale) {
            return;
        }
        let started = Instant::now();
        self.gather_figures();
        let figures: Vec<_> = self.sight.figures.iter().map(|&figure| figure.into()).collect();
        self.sight.survey.take(&figures, self.timeline.world().settings());
        self.sight.finish(started.elapsed());
    }

    /// Classifies the world as it is on another core, while `play` moves it on. The picture is
    /// then a frame behind the world, until the next command or pause.
    pub(super) fn look_while(&mut self, play: impl FnOnce(&mut Self)) {
        let started = Instant::now();
        self.gather_figures();
        let (figures, mut survey, settings) =
            (take(&mut self.sight.figures), take(&mut self.sight.survey), *self.world().settings());
        let mut cost = Duration::ZERO;
        std::thread::scope(|scope| {
            scope.spawn(|| {
                survey.take_on(
                    1,
                    &figures.iter().map(|&f| f.into()).collect::<Vec<_>>(),
                    &settings,
                );
                cost = started.elapsed();
            });
            play(self);
        });
        self.sight.is_stale = !self.is_playing() || figures.len() != self.world().count();
        (self.sight.figures, self.sight.survey) = (figures, survey);
        self.sight.finish(cost);
    }

    fn gather_figures(&mut self) {
        self.sight.pair = self.pair();
        let (world, sight) = (self.timeline.world(), &mut self.sight);
        sight.figures.clear();
        let before = world
            .stepped()
            .map(|stepped| stepped.previous())
            .filter(|(_, motions)| motions.len() == world.count());
        match before.filter(|_| self.playback.playing) {
            Some((then, motions)) => {
                let share =
                    ((self.playback.playhead - then) / (world.time() - then)).clamp(0.0, 1.0);
                let bodies = world.cast().iter().zip(motions).zip(world.motions()).enumerate();
                sight.figures.extend(bodies.map(|(index, ((body, then), now))| {
                    let share = if world.held().is_some_and(|hold| hold.index == index) {
                        1.0
                    } else {
                        share
                    };
                    Figure::placed(
                        body.shape(),
                        then.position.lerp(now.position, share),
                        then.angle + (now.angle - then.angle) * share,
                    )
                }));
            }
            None => sight.figures.extend(world.figures()),
        }
        for (index, offset) in self.recording.offsets() {
            if let Some(figure) = sight.figures.get_mut(index) {
                figure.centre += offset;
            }
        }
    }

    pub fn totals(&mut self) -> Totals {
        self.look();
        *self.sight.totals.get_or_insert_with(|| self.timeline.world().totals())
    }

    /// The pairs that the broad phase passed on at the last look.
    pub fn tested(&self) -> u64 {
        self.sight.survey.tested
    }

    /// The smallest body under a point, or within `slack` of it.
    pub(super) fn pick(&self, point: DVec2, slack: f64) -> Option<usize> {
        let near = self
            .sight
            .figures
            .iter()
            .enumerate()
            .map(|(index, figure)| (index, figure.distance_to(point), figure));
        let rank = |&(_, distance, figure): &(usize, f64, &Figure)| {
            (
                distance > 0.0 && figure.inner_radius() > slack,
                figure.inner_radius() * figure.outer_radius(),
            )
        };
        let best = near
            .filter(|&(_, distance, _)| distance <= slack)
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        best.map(|(index, ..)| index)
    }
}
