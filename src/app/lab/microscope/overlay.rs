//! What explains the picture: an inset of the whole pair, a scale and a legend.

use egui::{
    Align2, FontId, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::camera::{Camera, Projection};
use super::marks::Marks;
use super::plate::{mark, outcome_colour};
use super::shapes::shapes;
use crate::app::ui::Theme;
use crate::lab::{Case, MarkSource, Question, TestOutcome};
use crate::text::brief;

/// The whole pair, small, with a ring where the microscope is looking.
pub(super) fn inset(painter: &Painter, over: Rect, case: &Case, camera: &Camera, theme: &Theme) {
    let side = (0.24 * over.size().min_elem()).clamp(56.0, 104.0);
    let rect = Rect::from_min_size(over.right_top() + vec2(-side - 10.0, 10.0), vec2(side, side));
    painter.rect(rect, 8.0, theme.raised, (1.0, theme.border), StrokeKind::Inside);
    let (painter, projection) =
        (painter.with_clip_rect(rect), camera.projection(rect, 0.0, egui::Vec2::ZERO));
    painter.extend(shapes(case, &camera.lens, projection, theme));
    let paths =
        case.marks(None).into_iter().filter(|it| matches!(it.source, MarkSource::Input { .. }));
    painter.extend(Marks::new(paths.collect(), case, &camera.lens, projection, theme).shapes);
    painter.circle_stroke(projection.origin, 4.5, (1.5, theme.text));
}

/// Text on a plate that keeps it legible over the map.
pub(super) fn caption(
    painter: &Painter,
    at: Pos2,
    align: Align2,
    text: String,
    width: f32,
    theme: &Theme,
) {
    let galley = painter.layout(text, FontId::proportional(12.0), theme.text, width - 16.0);
    let rect = align.anchor_size(at, galley.size() + vec2(16.0, 10.0));
    backing(painter, rect, theme);
    painter.galley(rect.min + vec2(8.0, 5.0), galley, theme.text);
}

/// The plate that keeps text legible over the map.
fn backing(painter: &Painter, rect: egui::Rect, theme: &Theme) {
    painter.rect(
        rect,
        6.0,
        theme.raised.gamma_multiply(0.94),
        (1.0, theme.border),
        StrokeKind::Inside,
    );
}

pub(super) fn scale_bar(painter: &Painter, projection: Projection, theme: &Theme) {
    let length = crate::text::round_length(110.0 * projection.scale);
    let galley = painter.layout_no_wrap(brief(length, 1), FontId::proportional(12.0), theme.text);
    let points = (length / projection.scale) as f32;
    let size = vec2(points + galley.size().x + 24.0, 24.0);
    let rect =
        Align2::LEFT_BOTTOM.anchor_size(projection.rect.left_bottom() + vec2(10.0, -10.0), size);
    backing(painter, rect, theme);
    let (left, y) = (rect.left() + 8.0, rect.center().y);
    let bar = [(0.0, -3.0), (0.0, 2.0), (points, 2.0), (points, -3.0)]
        .map(|(dx, dy)| pos2(left + dx, y + dy));
    painter.line(bar.into(), (1.2, theme.text));
    painter.galley(pos2(left + points + 8.0, y - galley.size().y / 2.0), galley, theme.text);
}

pub(super) fn legend(ui: &mut Ui, case: &Case, has_own_band: bool, theme: &Theme) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut entry = |text: &str, tip: &str, draw: &dyn Fn(&Painter, Rect)| {
        // A mark stays on one line with its word.
        if ui.available_size_before_wrap().x < 20.0 + 6.0 * text.len() as f32 {
            ui.end_row();
        }
        let (rect, _) = ui.allocate_exact_size(vec2(13.0, 13.0), Sense::hover());
        draw(ui.painter(), rect);
        ui.label(RichText::new(text).small().weak()).on_hover_text(tip);
        ui.add_space(5.0);
    };
    let outcomes = [
        (
            TestOutcome::Accepted,
            "true",
            "The test says true, and is right about the stored numbers",
        ),
        (
            TestOutcome::Rejected,
            "false",
            "The test says false, and is right about the stored numbers",
        ),
        (
            TestOutcome::Miss,
            "miss",
            "The test says false where exact arithmetic on the stored numbers says true",
        ),
        (
            TestOutcome::FalseHit,
            "false hit",
            "The test says true where exact arithmetic on the stored numbers says false",
        ),
        (
            TestOutcome::Flawed,
            "wrong result",
            "The test finds the hit, but its time, depth, normal, push or response is wrong",
        ),
    ];
    let gives_more = case.judge().is_ok_and(|judge| !judge.code.outputs.is_empty());
    for (outcome, text, tip) in outcomes {
        let is_a_verdict = matches!(outcome, TestOutcome::Miss | TestOutcome::FalseHit);
        if (outcome == TestOutcome::Flawed && !gives_more)
            || (is_a_verdict && case.asks() == Question::Responds)
        {
            continue;
        }
        entry(text, tip, &|painter, rect| {
            let fill = theme.canvas.blend(outcome_colour(theme, case.asks(), outcome));
            painter.rect(rect, 2.0, fill, (1.0, theme.border), StrokeKind::Outside);
            painter.extend(
                mark(outcome, rect)
                    .into_iter()
                    .map(|ends| Shape::line_segment(ends, (1.3, theme.canvas))),
            );
        });
    }
    if !case.asks().is_of_places() {
        return;
    }
    entry("true boundary", "Where the shapes are exactly tangent", &|painter, rect| {
        painter.hline(rect.x_range(), rect.center().y, (1.5, theme.text));
    });
    if has_own_band {
        let note = RichText::new("ε is no length here, so the band is the test's own");
        return drop(ui.add(egui::Label::new(note.small().weak()).truncate()));
    } else if !case.is_tolerant() {
        return;
    }
    entry(
        "ε band",
        "Between these lines the shapes are within ε of tangent",
        &|painter, rect| {
            let ends = [rect.left_center(), rect.right_center()];
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, theme.muted), 5.0, 3.0));
        },
    );
}
