//! What is drawn over a pair: where it goes, what the test gives back, and the truth beside that.

use glam::DVec2;

use crate::geometry::{Figure, nearest, time_of_impact};
use crate::lab::effect::{Amount, Effect};
use crate::lab::reader::Meaning;
use crate::lab::{Case, Question};
use crate::text::brief;

/// In the pair's size: how long a normal is drawn, and the fastest velocity before a response.
const NORMAL_LENGTH: f64 = 0.8;
const VELOCITY_LENGTH: f64 = 1.6;
/// What the test gives is drawn no further off than this many times all else in the picture.
const FURTHEST: f64 = 1.5;
/// Two normals that are nearer than this are drawn as one.
const SAME_NORMAL: f64 = 0.02;

/// Whose word a mark is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MarkSource {
    /// A shape's velocity, drawn so many times as long as it is. It can be dragged.
    Input {
        shape: usize,
        scale: f64,
    },
    Truth,
    /// What the test gives, where that is neither the one truth nor a flaw.
    Test,
    Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Line {
    None,
    Arrow,
    /// A length, with a tick at each end.
    Measure,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VectorMark {
    pub source: MarkSource,
    pub from: DVec2,
    pub vector: DVec2,
    pub line: Line,
    /// The shape that is drawn again, moved by `vector`.
    pub ghost: Option<usize>,
    /// It stands at the end of `vector`.
    pub label: String,
}

impl VectorMark {
    fn new(source: MarkSource, from: DVec2, vector: DVec2, line: Line, label: String) -> Self {
        Self { source, from, vector, line, ghost: None, label }
    }
}

fn coordinates(vector: DVec2) -> String {
    // What rounding leaves of a zero is not worth a label's room.
    let part = |part: f64| if part.abs() < 1e-5 * vector.length() { 0.0 } else { part + 0.0 };
    format!("({}, {})", brief(part(vector.x), 3), brief(part(vector.y), 3))
}

struct Marks<'a> {
    case: &'a Case,
    figures: [Figure; 2],
    /// Where the shapes meet, or the middle of their overlap.
    contact: DVec2,
    all: Vec<VectorMark>,
}

impl Marks<'_> {
    fn moved(
        &self,
        source: MarkSource,
        shape: usize,
        by: DVec2,
        line: Line,
        label: String,
    ) -> VectorMark {
        let mark = VectorMark::new(source, self.figures[shape].centroid(), by, line, label);
        VectorMark { ghost: Some(shape), ..mark }
    }

    /// The truth and what the test gives, or one mark where they are the same.
    fn compare(&mut self, effect: &Effect, is_same: bool, [given, truth]: [VectorMark; 2]) {
        let noun = effect.noun();
        let called = |whose: &str, mark: VectorMark| VectorMark {
            label: format!("{whose} {noun} {}", mark.label),
            ..mark
        };
        if is_same && effect.flaw.is_none() {
            let label = format!("{noun} {}, which is true", given.label);
            return self.all.push(VectorMark { label, ..truth });
        }
        let source = if effect.flaw.is_some() { MarkSource::Flaw } else { MarkSource::Test };
        self.all.extend([called("true", truth), called("its", VectorMark { source, ..given })]);
    }

    /// Each shape's path, and where the shapes first meet or come nearest.
    fn sweep(&mut self, has_a_time: bool) {
        let (case, Some(path)) = (self.case, self.case.path()) else { return };
        let (is_ray, [a, b]) = (case.asks().is_ray(), self.figures);
        for (shape, way) in case.paths().into_iter().enumerate().filter(|it| it.1 != DVec2::ZERO) {
            let source =
                MarkSource::Input { shape, scale: way.length() / path.velocities[shape].length() };
            let label = if is_ray { "the ray" } else { "end of the step" };
            let mark = self.moved(source, shape, way, Line::Arrow, label.into());
            self.all.push(VectorMark { ghost: mark.ghost.filter(|_| !is_ray), ..mark });
        }
        let hit = time_of_impact(&a, path.vector(), &b, DVec2::ZERO).ok().flatten();
        if let Some(hit) = hit.filter(|hit| hit.time > 0.0 && hit.time <= 1.0) {
            self.contact = hit.point + path.velocities[1] * path.span * hit.time;
            let [mover, other] =
                self.at_time(MarkSource::Truth, hit.time, "they first meet".into());
            self.all.extend(mover.filter(|_| !has_a_time).into_iter().chain(other));
        } else if let Some((shift, gap)) = case.closest_approach().filter(|it| it.1 > 0.0) {
            let near = nearest(&a.moved(shift), &b);
            let drift = case.paths()[1] * shift.length() / case.relative_path().length();
            let (across, label) =
                (near.on_first - near.on_second, format!("they stay {} apart", brief(gap, 2)));
            self.all.push(VectorMark::new(
                MarkSource::Truth,
                near.on_second + drift,
                across,
                Line::Measure,
                label,
            ));
        }
    }

    /// The mover after a share of the path, and the other shape if that moves too.
    fn at_time(&self, source: MarkSource, share: f64, label: String) -> [Option<VectorMark>; 2] {
        let Some(path) = self.case.path() else { return [None, None] };
        let mover = usize::from(path.velocities[0] == DVec2::ZERO);
        [(mover, label), (1 - mover, String::new())].map(|(shape, label)| {
            let way = path.velocities[shape] * path.span;
            (way != DVec2::ZERO).then(|| self.moved(source, shape, way * share, Line::None, label))
        })
    }

    fn effect(&mut self, effect: &Effect) {
        let (case, contact, size) = (self.case, self.contact, self.case.pair().size());
        let number = |value: f64| brief(value * effect.scale + 0.0, 3);
        match effect.amount {
            Amount::Time { given, truth } => {
                let length = case.path().map_or(0.0, |path| path.vector().length());
                let [[Some(given_at), _], [Some(truth_at), _]] =
                    [given, truth].map(|time| self.at_time(MarkSource::Truth, time, number(time)))
                else {
                    return;
                };
                let is_same = (given - truth).abs() * length <= effect.tolerance;
                self.compare(effect, is_same, [given_at, truth_at]);
            }
            Amount::Depth { given, truth } => {
                let near = nearest(&self.figures[0], &self.figures[1]);
                let mark = |depth: f64| {
                    let from = contact + near.normal * truth / 2.0;
                    VectorMark::new(
                        MarkSource::Truth,
                        from,
                        near.normal * -depth,
                        Line::Measure,
                        number(depth),
                    )
                };
                self.compare(
                    effect,
                    (given - truth).abs() <= effect.tolerance,
                    [given, truth].map(mark),
                );
            }
            Amount::Normal { given, truth } => {
                let mark = |normal: DVec2| {
                    let own = normal * effect.scale;
                    VectorMark::new(
                        MarkSource::Truth,
                        contact,
                        own * NORMAL_LENGTH * size,
                        Line::Arrow,
                        coordinates(own),
                    )
                };
                self.compare(effect, given.distance(truth) < SAME_NORMAL, [given, truth].map(mark));
            }
            Amount::Push { given, truth } if given != DVec2::ZERO || truth != DVec2::ZERO => {
                let outputs = case.judge().map_or(&[][..], |judge| &judge.code.outputs);
                let is_of_second =
                    effect.scale < 0.0 || outputs[effect.output].meaning == Meaning::Place(1);
                let marks = [given, truth].map(|push| {
                    let own = if is_of_second { -push } else { push };
                    self.moved(
                        MarkSource::Truth,
                        is_of_second.into(),
                        own,
                        Line::Arrow,
                        coordinates(own),
                    )
                });
                self.compare(effect, given.distance(truth) <= effect.tolerance, marks);
            }
            Amount::Push { .. } | Amount::Velocities { .. } => {}
        }
    }

    /// The velocities before and after, and beside flawed ones those of an elastic hit.
    fn response(&mut self, effect: &Effect, scale: Option<f64>) {
        let Amount::Velocities { before, given, truth } = effect.amount else { return };
        let fastest = before[0].length().max(before[1].length());
        let scale = scale.unwrap_or(VELOCITY_LENGTH * self.case.pair().size() / fastest);
        let after = if effect.flaw.is_some() { MarkSource::Flaw } else { MarkSource::Test };
        for shape in (0..2).filter(|_| scale.is_normal()) {
            let mut arrow = |source, name: &str, velocity: DVec2| {
                let (from, label) =
                    (self.figures[shape].centroid(), format!("{name} {}", coordinates(velocity)));
                self.all.push(VectorMark::new(source, from, velocity * scale, Line::Arrow, label));
            };
            let differs = |to: [DVec2; 2], from: [DVec2; 2]| {
                !to[shape].abs_diff_eq(from[shape], effect.tolerance)
            };
            if before[shape] != DVec2::ZERO {
                let name = if differs(given, before) { "before" } else { "before and after" };
                arrow(MarkSource::Input { shape, scale }, name, before[shape]);
            }
            if effect.flaw.is_some() && differs(truth, before) && differs(truth, given) {
                arrow(MarkSource::Truth, "if elastic", truth[shape]);
            }
            if differs(given, before) {
                arrow(after, "after", given[shape]);
            }
        }
    }
}

impl Case {
    /// What the test gives back for the pair besides its verdict, each beside the truth.
    pub fn effects(&self) -> Vec<Effect> {
        self.judge().map_or(Vec::new(), |judge| judge.effects(&self.row()))
    }

    /// The marks, from the bottom up. Velocities are drawn to a `scale`, or else to one that suits.
    pub fn marks(&self, scale: Option<f64>) -> Vec<VectorMark> {
        let (figures, effects) = (self.pair().figures(self.precision()), self.effects());
        let near = nearest(&figures[0], &figures[1]);
        let contact = near.on_first.midpoint(near.on_second);
        let mut marks = Marks { case: self, figures, contact, all: Vec::new() };
        marks.sweep(effects.iter().any(|effect| matches!(effect.amount, Amount::Time { .. })));
        for effect in &effects {
            // A response may correct an overlap by any share, so a sound push has no truth.
            if self.asks() != Question::Responds || effect.flaw.is_some() {
                marks.effect(effect);
            }
            marks.response(effect, scale);
        }
        let apart = figures[0].centroid().distance(figures[1].centroid());
        let paths = self.paths().map(DVec2::length);
        let furthest = FURTHEST * (apart + 2.0 * self.pair().size() + paths[0].max(paths[1]));
        for mark in marks
            .all
            .iter_mut()
            .filter(|it| matches!(it.source, MarkSource::Test | MarkSource::Flaw))
        {
            if !mark.vector.length().is_finite() {
                (mark.vector, mark.line, mark.ghost) = (DVec2::ZERO, Line::None, None);
            } else if mark.vector.length() > furthest {
                let vector = mark.vector.clamp_length_max(furthest / 2.0);
                let label = format!("{}, out of view", mark.label);
                *mark = VectorMark::new(mark.source, mark.from, vector, Line::Arrow, label);
            }
        }
        marks.all.retain(|mark| mark.from.is_finite() && mark.vector.is_finite());
        marks.all
    }
}
