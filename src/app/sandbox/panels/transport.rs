//! The bar under the canvas: the controls of time, the timeline, and the status line.

use egui::{Align, Button, Layout, Margin, Panel, Rangef, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::{cues, status};
use crate::app::sandbox::command::{Build, Commands, Look, Time};
use crate::app::sandbox::playback::SPEEDS;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{Screen, icons, widgets};

/// Seconds. The timeline shows at least this much, so that it does not race at first.
const SHORTEST_TIMELINE: f64 = 10.0;
/// Points. With less room than this the timeline is left out.
const NARROWEST_TIMELINE: f32 = 40.0;

pub fn show(ui: &mut Ui, stage: Stage, hint: &str, out: &mut Commands) {
    let margin = match stage.is_small() {
        true => Margin::symmetric(8, 2),
        false => Margin { left: 8, right: 12, top: 6, bottom: 2 },
    };
    let frame = stage.theme.side_panel().inner_margin(margin);
    Panel::bottom("transport").resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| controls(ui, stage, out));
        status::show(ui, stage, hint, out);
    });
}

fn speed_name(speed: f64) -> String {
    if speed < 1.0 { format!("1/{}×", (1.0 / speed).round()) } else { format!("{speed}×") }
}

fn controls(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (playback, theme) = (stage.playback, stage.theme);
    let button =
        |ui: &mut Ui, icon, tooltip| widgets::icon_button(ui, icon, false, tooltip).clicked();
    ui.spacing_mut().item_spacing.x = 2.0;
    let home = button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Back to the start (Home)");
    out.offer(home.then_some(Build::Reset));
    let play =
        ui.add(Button::new("").fill(theme.accent).min_size(vec2(46.0, widgets::icon_size(ui).y)));
    let icon = if playback.is_playing() { icons::PAUSE } else { icons::PLAY };
    widgets::centre_icon(ui, &play, icon, theme.on_accent);
    let play = play.on_hover_text("Play or pause (Space)");
    out.offer(play.clicked().then_some(Time::Play(!playback.is_playing())));
    out.offer(button(ui, icons::SKIP_FORWARD, "Next impact (N)").then_some(Time::NextImpact));
    let is_unusual = playback.speed != 1.0 || playback.pause_on_impact;
    let speed = Button::selectable(is_unusual, speed_name(playback.speed));
    let speed = ui.add(speed.min_size(widgets::icon_size(ui)));
    let speed = speed.on_hover_text("Slow motion, and single steps");
    widgets::lasting_menu(&speed, 250.0, |ui| slow_motion(ui, stage, out));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        measure_button(ui, stage, out);
        // An upright screen has its clock on the canvas.
        if stage.view.screen != Screen::Upright {
            ui.add_space(10.0);
            widgets::counter(ui, &stage.clock()).on_hover_text("Simulated time");
        }
        if ui.available_width() >= NARROWEST_TIMELINE {
            timeline(ui, stage, out);
        }
    });
}

/// The speeds, and the ways to go through a run a little at a time.
fn slow_motion(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let playback = stage.playback;
    for speeds in SPEEDS.chunks(SPEEDS.len() / 2) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 0.0;
            for &speed in speeds {
                let choice = Button::selectable(
                    speed == playback.speed,
                    RichText::new(speed_name(speed)).size(12.0),
                );
                if ui.add_sized([48.0, ui.spacing().interact_size.y], choice).clicked() {
                    out.push(Time::Speed(speed));
                    ui.close();
                }
            }
        });
    }
    ui.separator();
    for (label, key, command) in [
        ("Forward a frame", ".", Time::Step(1)),
        ("Back a frame", ",", Time::Step(-1)),
        ("Previous impact", "B", Time::PreviousImpact),
    ] {
        let item = Button::new(label).shortcut_text(widgets::by_hand(ui.ctx(), key, ""));
        out.offer(ui.add(item).clicked().then_some(command));
    }
    let about = "Time stops at each one, and its card shows.";
    let pauses = widgets::tick(ui, playback.pause_on_impact, "Pause at each impact", about);
    out.offer(pauses.map(Time::PauseOnImpact));
}

fn measure_button(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (is_open, about) = (stage.view.shows_dock(), "Tables and plots (I)");
    let button = match stage.is_small() {
        true => widgets::icon_button(ui, icons::CHART_LINE, is_open, about),
        false => {
            let label = format!("{} Measure", icons::CHART_LINE);
            ui.add(Button::new(label).selected(is_open)).on_hover_text(about)
        }
    };
    out.offer(button.clicked().then_some(Look::Dock(!is_open)));
}

fn timeline(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let theme = stage.theme;
    let (outer, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), widgets::icon_size(ui).y),
        Sense::CLICK | Sense::DRAG,
    );
    let (rect, history) = (outer.shrink2(vec2(14.0, 0.0)), stage.playback.timeline());
    let (start, end) = (history.start(), history.end());
    let span = (end - start).max(SHORTEST_TIMELINE * stage.playback.speed.min(1.0));
    let x_of =
        |time: f64| rect.left() + rect.width() * ((time - start) / span).clamp(0.0, 1.0) as f32;
    let time_at = |x: f32| start + span * f64::from((x - rect.left()) / rect.width());
    let (painter, y) = (ui.painter(), rect.center().y + 2.0);
    painter.hline(rect.x_range(), y, Stroke::new(4.0, theme.button));
    painter.hline(rect.left()..=x_of(end), y, Stroke::new(4.0, theme.accent.gamma_multiply(0.3)));
    painter.hline(rect.left()..=x_of(stage.playback.playhead()), y, Stroke::new(4.0, theme.accent));

    // One tick for each two points of the bar that hold an impact, taller where there are many.
    let (mut marks, mut x) = (history.marks(), rect.left());
    while !marks.is_empty() && x <= rect.right() {
        x += 2.0;
        let here = marks.partition_point(|&mark| mark <= time_at(x));
        if here > 0 {
            let height = (4.0 + (here as f32).log2()).min(9.0);
            painter.vline(
                x - 1.0,
                Rangef::new(y - 4.0 - height, y - 4.0),
                Stroke::new(1.0, theme.impulse.gamma_multiply(0.75)),
            );
        }
        marks = &marks[here..];
    }
    let mut last = f32::NEG_INFINITY;
    for x in history.edit_times().map(x_of) {
        if x > last + 3.0 {
            painter.circle_filled(pos2(x, y + 7.0), 1.5, theme.muted);
            last = x;
        }
    }
    painter.circle(pos2(x_of(stage.playback.playhead()), y), 6.0, theme.text, (2.0, theme.panel));

    let target =
        response.interact_pointer_pos().map(|pointer| time_at(pointer.x).clamp(start, end));
    let moved =
        ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != egui::Vec2::ZERO);
    response.on_hover_text("Drag to any moment. Ticks are impacts, and dots are your edits. An edit in the past starts a new future.");
    out.offer(target.filter(|_| moved).map(Time::Seek));
    cues::show(ui, stage, y + 11.0, (x_of, span / f64::from(rect.width())), out);
}
