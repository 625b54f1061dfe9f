//! The verdict map as it lies on the screen, or in a picture.

use egui::{Color32, ColorImage, Mesh, Pos2, Rect, Shape, Stroke, pos2, vec2};
use glam::DVec2;

use super::camera::Projection;
use crate::app::ui::Theme;
use crate::lab::{Case, Contours, Lens, Question, TestOutcome};

/// In points: the least size of a cell, of one with a grid around it, and of one with a mark.
const LEAST_CELL: f64 = 2.5;
const RULED_CELL: f32 = 7.0;
const MARKED_CELL: f32 = 8.0;
/// A map has about this many cells at most, which keeps it within a frame.
const MOST_CELLS: f64 = 256.0 * 256.0;
/// A test of more steps than this gets fewer cells in proportion, up to so many times fewer.
const USUAL_STEPS: f64 = 100.0;
const MOST_THINNING: f64 = 8.0;
/// Judging what a test gives back takes as long as so many steps.
const JUDGING_STEPS: f64 = 150.0;
/// Over the whole pair, this share of its colour is enough for the right verdicts.
const WHOLE_TINT: f32 = 0.4;
/// How far apart the true gap is sampled, in points.
const CONTOUR_STEP: f64 = 9.0;

pub(super) struct Plate {
    /// The x of each column and the y of each row, rising, and the cells row by row.
    axes: [Vec<f64>; 2],
    cells: Vec<TestOutcome>,
    asks: Question,
    projection: Projection,
    /// On screen, the edges of the columns and of the rows: one more than there are of them.
    edges: [Vec<f32>; 2],
    boundary: Vec<[Pos2; 2]>,
    band: Vec<[Pos2; 2]>,
    /// For each axis, whether neighbouring cells are neighbouring floats.
    pub single: [bool; 2],
    pub has_own_band: bool,
}

/// A test that is held only to itself is not known to be right, so its hits are not green.
pub fn outcome_colour(theme: &Theme, asks: Question, outcome: TestOutcome) -> Color32 {
    match outcome {
        TestOutcome::Rejected => Color32::TRANSPARENT,
        TestOutcome::Accepted if asks == Question::AsExact => theme.muted.gamma_multiply(0.42),
        TestOutcome::Accepted => theme.good.gamma_multiply(0.42),
        TestOutcome::Miss => theme.warning.gamma_multiply(0.62),
        TestOutcome::FalseHit => theme.error.gamma_multiply(0.7),
        TestOutcome::Flawed => theme.error.gamma_multiply(0.42),
    }
}

/// The strokes that tell a wrong verdict without colour: a ring for a miss, a cross for a false hit,
/// and a slash for a flaw in what comes with a hit.
pub fn mark(outcome: TestOutcome, cell: Rect) -> Vec<[Pos2; 2]> {
    let (centre, radius) = (cell.center(), (0.26 * cell.size().min_elem()).min(8.0));
    let at =
        |eighth: f32| centre + egui::Vec2::angled(eighth * std::f32::consts::FRAC_PI_4) * radius;
    match outcome {
        TestOutcome::Miss => {
            (0..12_u8).map(|k| [k, k + 1].map(|k| at(f32::from(k) / 1.5))).collect()
        }
        TestOutcome::FalseHit => vec![[at(1.0), at(5.0)], [at(3.0), at(7.0)]],
        TestOutcome::Flawed => vec![[at(3.0), at(7.0)]],
        TestOutcome::Rejected | TestOutcome::Accepted => Vec::new(),
    }
}

impl Plate {
    /// The projection's origin is where the second shape is when its position is the lens's anchor.
    pub fn new(case: &Case, lens: &Lens, projection: Projection) -> Option<Self> {
        let ([low, high], precision, judge) =
            (projection.corners(), case.precision(), case.judge().ok()?);
        let judging = if judge.code.outputs.is_empty() { 0.0 } else { JUDGING_STEPS };
        let length = (judge.code.formula().steps.len() as f64 + judging) / USUAL_STEPS;
        let cells = MOST_CELLS / length.clamp(1.0, MOST_THINNING);
        let cell = LEAST_CELL.max((f64::from(projection.rect.area()) / cells).sqrt());
        let pitch = projection.scale * cell;
        let axes = [0, 1].map(|k| lens.positions(k, low[k]..high[k], pitch, precision));
        if axes.iter().any(|axis| axis.len() < 2) {
            return None;
        }
        let edges = [0, 1].map(|k| {
            let on_screen =
                |&position: &f64| projection.to_screen(DVec2::splat(position - lens.anchor[k]))[k];
            let centres: Vec<f32> = axes[k].iter().map(on_screen).collect();
            let beyond = |end: usize, next: usize| 1.5 * centres[end] - 0.5 * centres[next];
            let between = centres.windows(2).map(|two| two[0].midpoint(two[1]));
            [beyond(0, 1)]
                .into_iter()
                .chain(between)
                .chain([beyond(centres.len() - 1, centres.len() - 2)])
                .collect()
        });
        let step = CONTOUR_STEP * projection.scale;

        let contours = Contours::of_question(case, lens, [low, high], step);
        let segments = |level: f64| {
            let segments = contours.iter().flat_map(move |contours| contours.at(level));
            segments.map(|ends| ends.map(|end| projection.to_screen(end)))
        };
        let epsilon = case.epsilon().stored(precision);
        let map = case.map(&axes)?;
        let has_band = case.is_tolerant() && !map.has_own_band && epsilon > projection.scale;
        let next = |at: f64| if case.is_whole() { at + 1.0 } else { precision.step(at, 1) };
        Some(Self {
            edges,
            asks: case.asks(),
            projection,
            boundary: segments(0.0).collect(),
            band: [-epsilon, epsilon].into_iter().filter(|_| has_band).flat_map(segments).collect(),
            single: axes.each_ref().map(|axis| axis.windows(2).all(|two| two[1] == next(two[0]))),
            cells: map.cells,
            has_own_band: map.has_own_band,
            axes,
        })
    }

    pub fn is_far_from_boundary(&self) -> bool {
        self.boundary.is_empty() && self.band.is_empty()
    }

    fn rect(&self, columns: std::ops::Range<usize>, row: usize) -> Rect {
        let [xs, ys] = &self.edges;
        Rect::from_two_pos(pos2(xs[columns.start], ys[row]), pos2(xs[columns.end], ys[row + 1]))
    }

    /// The cell under a point: its place on screen, its position, and its outcome.
    pub fn cell_at(&self, point: Pos2) -> Option<(Rect, DVec2, TestOutcome)> {
        let column = self.edges[0].partition_point(|&edge| edge <= point.x).checked_sub(1)?;
        let row = self.edges[1]
            .partition_point(|&edge| (edge - point.y) * self.projection.down <= 0.0)
            .checked_sub(1)?;
        let [xs, ys] = &self.axes;
        let position = DVec2::new(*xs.get(column)?, *ys.get(row)?);
        Some((self.rect(column..column + 1, row), position, self.cells[row * xs.len() + column]))
    }

    /// The cells as coloured rectangles, with like neighbours in a row joined.
    fn fills(&self, theme: &Theme) -> Vec<(Rect, Color32)> {
        let mut fills = Vec::new();
        for (row, cells) in self.cells.chunks(self.axes[0].len()).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|a, b| a == b) {
                let is_faint = run[0] == TestOutcome::Accepted && !self.projection.is_close;
                if run[0] != TestOutcome::Rejected {
                    fills.push((
                        self.rect(column..column + run.len(), row),
                        outcome_colour(theme, self.asks, run[0]).gamma_multiply(if is_faint {
                            WHOLE_TINT
                        } else {
                            1.0
                        }),
                    ));
                }
                column += run.len();
            }
        }
        fills
    }

    /// The grid, the marks, the edges of the ε band and the true boundary, from the bottom up.
    fn strokes(&self, theme: &Theme) -> Vec<([Pos2; 2], Stroke)> {
        let (mut strokes, over) = (Vec::new(), self.projection.rect);
        let cell = self.rect(0..1, 0).size();
        for k in (0..2).filter(|&k| cell[k] >= RULED_CELL && self.single.contains(&true)) {
            let strength = ((cell[k] - RULED_CELL) / RULED_CELL).clamp(0.2, 1.0);
            let line = |&at: &f32| {
                let mut ends = [over.min, over.max];
                (ends[0][k], ends[1][k]) = (at, at);
                (ends, Stroke::new(1.0, theme.text.gamma_multiply(0.085 * strength)))
            };
            strokes.extend(self.edges[k].iter().map(line));
        }
        if cell.min_elem() >= MARKED_CELL {
            let width = self.axes[0].len();
            for (index, &outcome) in self.cells.iter().enumerate() {
                let marks =
                    mark(outcome, self.rect(index % width..index % width + 1, index / width));
                strokes
                    .extend(marks.into_iter().map(|ends| (ends, Stroke::new(1.4, theme.canvas))));
            }
        }
        let dash =
            |&[from, to]: &[Pos2; 2]| ([from, from.lerp(to, 0.55)], Stroke::new(1.2, theme.muted));
        strokes.extend(self.band.iter().map(dash));
        let boundary =
            if self.projection.is_close { (1.5, theme.text) } else { (1.2, theme.muted) };
        strokes.extend(self.boundary.iter().map(|&ends| (ends, boundary.into())));
        strokes
    }

    pub fn shapes(&self, theme: &Theme) -> Vec<Shape> {
        let (mut mesh, opacity) = (Mesh::default(), self.projection.map_opacity);
        for (rect, colour) in self.fills(theme) {
            mesh.add_colored_rect(rect, colour.gamma_multiply(opacity));
        }
        let lines = self.strokes(theme).into_iter();
        let lines = lines.map(|(ends, stroke)| {
            Shape::line_segment(ends, (stroke.width, stroke.color.gamma_multiply(opacity)))
        });
        [Shape::mesh(mesh)].into_iter().chain(lines).collect()
    }

    /// The plate alone, for a projection whose rectangle starts at zero.
    pub fn picture(&self, theme: &Theme) -> ColorImage {
        let size = [0, 1].map(|k| self.projection.rect.size()[k] as usize);
        let mut pixels = vec![theme.canvas; size[0] * size[1]];
        let mut cover = |rect: Rect, colour: &dyn Fn(Pos2) -> Color32| {
            let [xs, ys] = [0, 1]
                .map(|k| rect.min[k].round() as usize..(rect.max[k].round() as usize).min(size[k]));
            for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
                let pixel = &mut pixels[y * size[0] + x];
                *pixel = pixel.blend(colour(pos2(x as f32 + 0.5, y as f32 + 0.5)));
            }
        };
        for (rect, colour) in self.fills(theme) {
            cover(rect, &|_| colour);
        }
        for ([from, to], stroke) in self.strokes(theme) {
            cover(Rect::from_two_pos(from, to).expand2(vec2(2.0, 2.0)), &|pixel| {
                let along = (pixel - from).dot(to - from) / from.distance_sq(to).max(1e-6);
                let distance = pixel.distance(from.lerp(to, along.clamp(0.0, 1.0)));
                stroke.color.gamma_multiply((0.5 + stroke.width / 2.0 - distance).clamp(0.0, 1.0))
            });
        }
        ColorImage::new(size, pixels)
    }
}
