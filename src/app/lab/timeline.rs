//! The log as a plot: the gap against ε by frame, and under it each verdict.

use egui::{
    Align2, Button, Color32, FontId, Painter, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::microscope::{mark, outcome_colour};
use super::panel::{LabRequest, Requests, View, beside_buttons, capitalised};
use crate::app::ui::fonts::bold;
use crate::app::ui::{Theme, icons};
use crate::lab::{Moment, TestOutcome, Timeline};
use crate::text::brief;
use crate::text::counted;

/// In points: the room for the scale, and the height of a strip of verdicts.
const GUTTER: f32 = 56.0;
const STRIP: f32 = 9.0;
/// Wrong frames have a ring or a cross when they are this many points apart, and else a dot.
const MARKED_PITCH: f32 = 7.0;

/// Linear near zero and logarithmic beyond, so that a contact and an approach both show.
struct Scale {
    area: Rect,
    unit: f64,
    /// The least and the greatest value on show.
    ends: [f64; 2],
    count: usize,
}

impl Scale {
    fn new(area: Rect, moments: &[Moment], epsilon: f64, spacing: f64) -> Self {
        let gaps = || moments.iter().map(|moment| moment.clearance);
        // Gaps that never come near ε are drawn to their own scale.
        let mut sizes: Vec<_> = gaps().map(f64::abs).collect();
        let usual = *sizes.select_nth_unstable_by(moments.len() / 4, f64::total_cmp).1;
        let is_near = gaps().any(|gap| gap.abs() <= 2.0 * epsilon.max(spacing));
        let unit = if is_near { (1.5 * epsilon).max(spacing / 2.0) } else { 4.0 * usual };
        let unit = unit.max(f64::MIN_POSITIVE);
        let ends = [gaps().fold(-unit, f64::min), gaps().fold(unit, f64::max)];
        Self { area, unit, ends, count: moments.len() }
    }

    fn pitch(&self) -> f32 {
        self.area.width() / self.count as f32
    }

    fn x(&self, at: usize) -> f32 {
        self.area.left() + (at as f32 + 0.5) * self.pitch()
    }

    fn y(&self, value: f64) -> f32 {
        // However far the shapes go, that takes no more room than the linear part has.
        let level = |value: f64| {
            let beyond = |value: f64| (value.abs().ln() - self.unit.ln()).max(0.0);
            let furthest = beyond(self.ends[0]).max(beyond(self.ends[1])).max(1.5);
            (value / self.unit).clamp(-1.0, 1.0) + 1.5 * beyond(value).copysign(value) / furthest
        };
        let share =
            (level(value) - level(self.ends[0])) / (level(self.ends[1]) - level(self.ends[0]));
        self.area.bottom() - 6.0 - (self.area.height() - 12.0) * share as f32
    }

    fn at(&self, x: f32) -> usize {
        (((x - self.area.left()) / self.pitch()).max(0.0) as usize).min(self.count - 1)
    }
}

fn label(painter: &Painter, scale: &Scale, y: f32, text: &str, colour: Color32) {
    let at = pos2(scale.area.left() - 6.0, y);
    painter.text(at, Align2::RIGHT_CENTER, text, FontId::proportional(10.5), colour);
}

fn plot(painter: &Painter, scale: &Scale, timeline: &Timeline, epsilon: f64, theme: &Theme) {
    let (area, moments) = (scale.area, &timeline.moments);
    painter.rect_filled(area, 0.0, theme.canvas);
    let mut levels = vec![(0.0, "0".to_owned())];
    if epsilon > 0.0 {
        let band = Rect::from_x_y_ranges(area.x_range(), scale.y(epsilon)..=scale.y(-epsilon));
        painter.rect_filled(band, 0.0, theme.good.gamma_multiply(0.12));
        for ends in [[band.left_top(), band.right_top()], [band.left_bottom(), band.right_bottom()]]
        {
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme.muted), 5.0, 3.0));
        }
        levels.extend([(epsilon, "ε".into()), (-epsilon, "−ε".into())]);
    }
    let gaps = || moments.iter().map(|moment| moment.clearance);
    let extremes = [gaps().fold(0.0, f64::max), gaps().fold(0.0, f64::min)];
    levels.extend(extremes.map(|end| (end, brief(end, 2))));
    let mut taken: Vec<f32> = Vec::new();
    for (y, text) in levels.iter().map(|(level, text)| (scale.y(*level), text)) {
        if taken.iter().all(|other| (other - y).abs() > 10.0) {
            label(painter, scale, y, text, theme.muted);
            taken.push(y);
        }
    }
    painter.hline(area.x_range(), scale.y(0.0), (1.0, theme.wall));
    // Where several frames share a pixel, their least and greatest gaps stand for them all.
    let (point, stride) = (
        |at: usize| pos2(scale.x(at), scale.y(moments[at].clearance)),
        scale.pitch().recip().ceil() as usize,
    );
    let mut line = Vec::new();
    for start in (0..moments.len()).step_by(stride) {
        let (span, gap) =
            (start..(start + stride).min(moments.len()), |at: &usize| moments[*at].clearance);
        let least = span.clone().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(start);
        let most = span.max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(start);
        line.extend([least.min(most), least.max(most)].map(point));
    }
    line.dedup();
    for ends in line.windows(2) {
        painter.line_segment([ends[0], ends[1]], (1.2, theme.accent.gamma_multiply(0.75)));
    }
    let mut wrong: Vec<_> =
        timeline.wrong.iter().map(|&at| (point(at), moments[at].outcome)).collect();
    wrong.dedup_by(|a, b| a.0.distance(b.0) < 1.0);
    for (at, outcome) in wrong.into_iter().filter_map(|(at, outcome)| Some((at, outcome?))) {
        let colour = if outcome == TestOutcome::Miss { theme.warning } else { theme.error };
        let side = if scale.pitch() >= MARKED_PITCH { 13.0 } else { 9.0 };
        painter.circle_filled(at, 0.26 * side, theme.canvas);
        for ends in mark(outcome, Rect::from_center_size(at, vec2(side, side))) {
            painter.line_segment(ends, (1.4, colour));
        }
    }
}

/// A colour for each frame, with like neighbours joined.
fn strip(
    painter: &Painter,
    scale: &Scale,
    top: f32,
    name: &str,
    colours: &[Color32],
    theme: &Theme,
) {
    let rows = top..=top + STRIP;
    painter.rect_filled(
        Rect::from_x_y_ranges(scale.area.x_range(), rows.clone()),
        0.0,
        theme.canvas,
    );
    label(painter, scale, top + STRIP / 2.0, name, theme.muted);
    let mut left = scale.area.left();
    for run in colours.chunk_by(|a, b| a == b) {
        let right = left + run.len() as f32 * scale.pitch();
        painter.rect_filled(
            Rect::from_x_y_ranges(left..=right.max(left + 1.0), rows.clone()),
            0.0,
            run[0],
        );
        left = right;
    }
}

fn summary(ui: &mut Ui, view: View, timeline: &Timeline, requests: &mut Requests) {
    let (here, theme) = (view.frame, view.theme);
    let flaws = || timeline.wrong.iter().map(|&at| timeline.moments[at].flaw);
    let wrong = match flaws().next().flatten() {
        Some(noun) if flaws().all(|other| other == Some(noun)) => format!("wrong {noun}"),
        _ if flaws().any(|flaw| flaw.is_some()) => "wrong answer".into(),
        _ => "wrong verdict".into(),
    };
    // The arrows go by wrong verdicts, or by flips when those are the story.
    let (stops, what) = match timeline.wrong.is_empty() || !timeline.flickers.is_empty() {
        true => (&timeline.flips, "flip"),
        false => (&timeline.wrong, &*wrong),
    };
    let before = stops.iter().rev().find(|&&at| here.is_none_or(|here| at < here));
    let after = stops.iter().find(|&&at| here.is_none_or(|here| at > here));
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (stop, icon, way) in
            [(after, icons::CARET_RIGHT, "next"), (before, icons::CARET_LEFT, "previous")]
        {
            let button = ui.add_enabled(stop.is_some(), Button::new(icon));
            let is_pressed = button.on_hover_text(format!("The {way} {what}")).clicked();
            requests.others.extend(stop.filter(|_| is_pressed).map(|&at| LabRequest::Frame(at)));
        }
        ui.label(here.map(|at| capitalised(&timeline.called(at))).unwrap_or_default());
    };
    beside_buttons(ui, buttons, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.spacing_mut().item_spacing.x = 14.0;

        ui.label(RichText::new(timeline.measure).font(bold(13.0)));
        ui.weak(counted(timeline.moments.len(), "frame"));
        if view.case.judge().is_err() {
            return;
        }
        ui.weak(counted(timeline.flips.len(), "flip"));
        let colour = if timeline.wrong.is_empty() { theme.muted } else { theme.warning };
        let count = counted(timeline.wrong.len(), &wrong);
        ui.colored_label(colour, count.replace("pushs", "pushes"));
    });
}

pub(super) fn show(ui: &mut Ui, view: View, timeline: &Timeline, requests: &mut Requests) {
    let (View { case, theme, .. }, moments) = (view, &timeline.moments);
    let view = View { frame: view.frame.filter(|&at| at < moments.len()), ..view };
    ui.spacing_mut().item_spacing.y = 4.0;
    summary(ui, view, timeline, requests);
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let has_logged = moments.iter().any(|moment| moment.logged.is_some());
    let foot = (STRIP + 3.0) * (1.0 + f32::from(has_logged)) + 4.0;
    let area = Rect::from_min_max(whole.min + vec2(GUTTER, 0.0), whole.max - vec2(0.0, foot));
    let epsilon = if case.is_tolerant() { case.epsilon().value() } else { 0.0 };
    let (painter, scale) = (ui.painter(), Scale::new(area, moments, epsilon, case.spacing()));
    plot(painter, &scale, timeline, epsilon, theme);

    let mut flips: Vec<_> =
        timeline.flips.iter().map(|&at| (scale.x(at) - scale.pitch() / 2.0).round()).collect();
    flips.dedup();
    for x in flips {
        painter.vline(x, area.bottom()..=area.bottom() + 6.0, (1.0, theme.text));
    }
    let colours = |of: fn(&Moment) -> Option<TestOutcome>| -> Vec<_> {
        moments
            .iter()
            .map(|it| outcome_colour(theme, case.asks(), of(it).unwrap_or(TestOutcome::Rejected)))
            .collect()
    };
    strip(painter, &scale, area.bottom() + 6.0, "verdict", &colours(|it| it.outcome), theme);
    if has_logged {
        let logged = colours(|it| it.logged.map(|said| TestOutcome::of(said, said)));
        strip(painter, &scale, area.bottom() + 9.0 + STRIP, "logged", &logged, theme);
    }
    if let Some(at) = view.frame {
        painter.vline(scale.x(at), whole.y_range(), (1.5, theme.text));
    }
    let Some(at) =
        response.hover_pos().or(response.interact_pointer_pos()).map(|it| scale.at(it.x))
    else {
        return;
    };
    painter.vline(scale.x(at), area.y_range(), (1.0, theme.muted));
    if (response.clicked() || response.dragged()) && view.frame != Some(at) {
        requests.gesture = Some(response.id);
        requests.push(LabRequest::Frame(at));
    }
    let said = match moments[at].outcome {
        None => "no verdict",
        Some(TestOutcome::Accepted) => "true",
        Some(TestOutcome::Rejected) => "false",
        Some(TestOutcome::Miss) => "false, a miss",
        Some(TestOutcome::FalseHit) => "true, a false hit",
        Some(TestOutcome::Flawed) => &format!("a wrong {}", moments[at].flaw.unwrap_or_default()),
    };
    let (name, gap) = (capitalised(&timeline.called(at)), brief(moments[at].clearance, 3));
    response.on_hover_text_at_pointer(format!("{name}: {gap} from touching; {said}"));
}
