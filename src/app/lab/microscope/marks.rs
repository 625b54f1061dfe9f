//! Paths, pushes and velocities over the whole pair, each with a label that keeps clear of the others.

use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::DVec2;

use super::camera::Projection;
use super::shapes::{filled, on_screen, outline};
use crate::app::lab::panel::shape_colour;
use crate::app::ui::{Theme, icons};
use crate::lab::{Case, Lens, Line, MarkSource, VectorMark};

/// In points: the radius of the knob by which a velocity is dragged, and how near it is caught.
const KNOB: f32 = 5.0;
const CATCH: f32 = 12.0;
/// How far from its mark a label may stand, nearest first.
const LABEL_GAPS: [f32; 4] = [10.0, 30.0, 56.0, 90.0];

/// The marks as they lie on the screen.
#[derive(Default)]
pub(super) struct Marks {
    pub shapes: Vec<Shape>,
    /// Each mark with its two ends.
    placed: Vec<(VectorMark, [Pos2; 2])>,
}

fn colour(theme: &Theme, source: MarkSource) -> Color32 {
    match source {
        MarkSource::Input { shape, .. } => shape_colour(theme, shape),
        MarkSource::Truth => theme.good,
        MarkSource::Test => theme.text,
        MarkSource::Flaw => theme.error,
    }
}

fn line(kind: Line, [from, to]: [Pos2; 2], stroke: Stroke) -> Vec<Shape> {
    let (along, length) = ((to - from).normalized(), from.distance(to));
    match kind {
        Line::None => Vec::new(),
        _ if length < 1.5 => vec![Shape::circle_filled(to, 2.5, stroke.color)],
        Line::Arrow => {
            let head = (4.0 + 2.5 * stroke.width).min(0.7 * length);
            let (neck, across) = (to - along * head, along.rot90() * head * 0.45);
            let head = Shape::convex_polygon(
                vec![to, neck - across, neck + across],
                stroke.color,
                Stroke::NONE,
            );
            vec![Shape::line_segment([from, neck + along], stroke), head]
        }
        Line::Measure => {
            let tick = |end: Pos2| [end - along.rot90() * 5.0, end + along.rot90() * 5.0];
            [[from, to], tick(from), tick(to)].map(|ends| Shape::line_segment(ends, stroke)).into()
        }
    }
}

impl Marks {
    pub fn new(
        marks: Vec<VectorMark>,
        case: &Case,
        lens: &Lens,
        projection: Projection,
        theme: &Theme,
    ) -> Self {
        let (mut under, mut over, mut placed) = (Vec::new(), Vec::new(), Vec::new());
        for mark in marks {
            let (tail, colour) = (lens.locate(mark.from), colour(theme, mark.source));
            let ends = [tail, tail + mark.vector].map(|at| projection.to_screen(at));
            let is_input = matches!(mark.source, MarkSource::Input { .. });
            if let Some(shape) = mark.ghost {
                let mut points = on_screen(case, lens, projection, shape, DVec2::ZERO);
                points.iter_mut().for_each(|point| *point += ends[1] - ends[0]);
                if is_input {
                    let swept = on_screen(case, lens, projection, shape, mark.vector);
                    under.push(filled(&swept, colour.gamma_multiply(0.09)));
                    under.extend(outline(&points, Stroke::new(1.0, colour.gamma_multiply(0.5))));
                } else if mark.source == MarkSource::Truth || points.len() == 1 {
                    under.push(filled(&points, colour.gamma_multiply(0.08)));
                    under.extend(outline(&points, Stroke::new(1.5, colour)));
                } else {
                    points.extend(points.first().copied());
                    under.extend(Shape::dashed_line(&points, Stroke::new(1.5, colour), 6.0, 4.0));
                }
            }
            // The truth is the widest, so that it shows from under a mark along the same line.
            let width = match mark.source {
                MarkSource::Input { .. } => 1.5,
                MarkSource::Truth => 3.0,
                MarkSource::Test | MarkSource::Flaw => 2.0,
            };
            over.extend(line(mark.line, ends, Stroke::new(width, colour)));
            if is_input {
                over.push(Shape::circle_filled(ends[1], KNOB + 3.0, colour.gamma_multiply(0.25)));
            } else if mark.line == Line::None {
                over.push(Shape::circle_filled(ends[1], 3.0, colour));
            }
            placed.push((mark, ends));
        }
        Self { shapes: [under, over].concat(), placed }
    }

    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// The velocity whose tip is under a point.
    pub fn velocity_at(&self, point: Pos2) -> Option<&VectorMark> {
        let is_caught = |(mark, [_, tip]): &&(VectorMark, [Pos2; 2])| {
            matches!(mark.source, MarkSource::Input { .. }) && tip.distance(point) < CATCH
        };
        self.placed.iter().find(is_caught).map(|(mark, _)| mark)
    }

    /// Each label goes beyond the end of its mark, or as near to that as there is room in `area`.
    pub fn label(&self, painter: &Painter, area: Rect, theme: &Theme) {
        let dots =
            |[from, to]: [Pos2; 2]| (0..=24_u8).map(move |k| from.lerp(to, f32::from(k) / 24.0));
        let drawn = self.placed.iter().filter(|(mark, _)| mark.line != Line::None);
        let tips = self.placed.iter().map(|(_, ends)| ends[1]);
        let lines: Vec<Pos2> = drawn.flat_map(|(_, ends)| dots(*ends)).chain(tips).collect();
        let mut taken: Vec<Rect> = Vec::new();
        for (mark, [from, to]) in self.placed.iter().rev().filter(|it| !it.0.label.is_empty()) {
            let colour = colour(theme, mark.source);
            let text = match mark.source {
                MarkSource::Flaw => format!("{} {}", icons::X, mark.label),
                _ => mark.label.clone(),
            };
            let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), colour);
            let size = galley.size() + vec2(12.0, 6.0);
            let places = LABEL_GAPS.into_iter().flat_map(|gap| {
                [0.0_f32, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].map(|eighths| {
                    let way =
                        Vec2::angled((*to - *from).angle() + eighths * std::f32::consts::FRAC_PI_4);
                    let to_edge = (size / 2.0 / way.abs()).min_elem();
                    Rect::from_center_size(*to + way * (gap + to_edge), size)
                })
            });
            let crowding = |place: &Rect| {
                let covered = lines.iter().filter(|&&dot| place.expand(4.0).contains(dot)).count();
                let overlaps = taken.iter().filter(|other| other.intersects(place.expand(2.0)));
                covered + 100 * (overlaps.count() + usize::from(!area.contains_rect(*place)))
            };
            let Some(place) = places.min_by_key(crowding) else { continue };
            if place.distance_to_pos(*to) > 1.5 * LABEL_GAPS[0] {
                painter.line_segment([*to, place.clamp(*to)], (1.0, colour.gamma_multiply(0.5)));
            }
            let (fill, border) = (theme.canvas.gamma_multiply(0.88), colour.gamma_multiply(0.45));
            painter.rect(place, 5.0, fill, (1.0, border), StrokeKind::Inside);
            painter.galley(place.center() - galley.size() / 2.0, galley, colour);
            taken.push(place);
        }
    }
}
