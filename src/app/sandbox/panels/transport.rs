//! The bar under the canvas: the controls of time, the timeline, and the status line.

use egui::{Align, Layout, Margin, Panel, Rangef, RichText, Sense, Stroke, Ui, pos2, vec2};

use crate::app::sandbox::playback::SPEEDS;
use crate::app::sandbox::{Command, Sandbox, Tab};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::text::brief;

/// Seconds. The timeline shows at least this much, so that it does not race at first.
const SHORTEST_TIMELINE: f64 = 10.0;
/// Points. With less room than this the timeline is left out.
const NARROWEST_TIMELINE: f32 = 40.0;
/// Below this share of the wanted speed, the status line says that time has slowed.
const SLOWED: f64 = 0.93;

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let frame = theme.side_panel().inner_margin(Margin { left: 8, right: 12, top: 6, bottom: 2 });
    Panel::bottom("transport").resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| controls(ui, sandbox, theme));
        ui.horizontal(|ui| status(ui, sandbox, theme));
    });
    sandbox.look();
}

fn speed_name(speed: f64) -> String {
    if speed < 1.0 { format!("1/{}×", (1.0 / speed).round()) } else { format!("{speed}×") }
}

fn controls(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let playing = sandbox.is_playing();
    ui.spacing_mut().item_spacing.x = 1.0;
    for (icon, tooltip, command) in [
        (
            icons::ARROW_COUNTER_CLOCKWISE,
            "Reset: every body back to its start (Home)",
            Command::Reset,
        ),
        (icons::SKIP_BACK, "Previous impact (B)", Command::PreviousImpact),
        (icons::CARET_LEFT, "Back a frame (,)", Command::Step(-1)),
        (
            if playing { icons::PAUSE } else { icons::PLAY },
            "Play or pause (Space)",
            Command::Play(!playing),
        ),
        (icons::CARET_RIGHT, "Forward a frame (.)", Command::Step(1)),
        (icons::SKIP_FORWARD, "Next impact (N)", Command::NextImpact),
    ] {
        let button = if let Command::Play(_) = command {
            let button =
                ui.add(egui::Button::new("").fill(theme.accent).min_size(vec2(44.0, 28.0)));
            widgets::centre_icon(ui, &button, icon, theme.on_accent);
            button.on_hover_text(tooltip)
        } else {
            widgets::icon_button(ui, icon, false, tooltip)
        };
        if button.clicked() {
            sandbox.run(command);
        }
    }
    let playback = &mut sandbox.playback;
    if widgets::icon_button(ui, icons::CROSSHAIR, playback.pause_on_impact, "Pause at each impact")
        .clicked()
    {
        playback.pause_on_impact ^= true;
    }
    ui.add_space(6.0);
    let speeds = egui::ComboBox::from_id_salt("speed")
        .width(54.0)
        .height(400.0)
        .selected_text(speed_name(playback.speed))
        .show_ui(ui, |ui| {
            for speed in SPEEDS {
                ui.selectable_value(&mut playback.speed, speed, speed_name(speed));
            }
        });
    speeds.response.on_hover_text("Playback speed (− and +)");
    let decimals = if playback.speed < 0.05 { 5 } else { 3 };
    let clock = RichText::new(format!("{:8.decimals$} s", playback.playhead)).monospace();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.label(clock).on_hover_text("Simulated time");
        if ui.available_width() >= NARROWEST_TIMELINE {
            timeline(ui, sandbox, theme);
        }
    });
}

fn timeline(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let (outer, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::CLICK | Sense::DRAG);
    let (rect, history) = (outer.shrink2(vec2(14.0, 0.0)), &sandbox.timeline);
    let (start, end) = (history.start(), history.end());
    let span = (end - start).max(SHORTEST_TIMELINE * sandbox.playback.speed.min(1.0));
    let x_of =
        |time: f64| rect.left() + rect.width() * ((time - start) / span).clamp(0.0, 1.0) as f32;
    let time_at = |x: f32| start + span * f64::from((x - rect.left()) / rect.width());
    let (painter, y) = (ui.painter(), rect.center().y + 2.0);
    painter.hline(rect.x_range(), y, Stroke::new(4.0, theme.button));
    painter.hline(rect.left()..=x_of(end), y, Stroke::new(4.0, theme.accent.gamma_multiply(0.3)));
    painter.hline(rect.left()..=x_of(sandbox.playback.playhead), y, Stroke::new(4.0, theme.accent));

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
    painter.circle(pos2(x_of(sandbox.playback.playhead), y), 6.0, theme.text, (2.0, theme.panel));

    let target =
        response.interact_pointer_pos().map(|pointer| time_at(pointer.x).clamp(start, end));
    let moved =
        ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != egui::Vec2::ZERO);
    response.on_hover_text("Drag to any moment. Ticks are impacts, and dots are your edits. An edit in the past starts a new future.");
    if let Some(time) = target.filter(|_| moved) {
        sandbox.run(Command::Seek(time));
    }
}

fn status(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let world = sandbox.world();
    let (handover, solver) = (world.handover(), world.solver());
    // That overlaps were parted is plain to see, and not worth a warning here.
    let warnings: Vec<String> = world
        .warnings()
        .iter()
        .filter(|warning| warning.kind().is_alarming())
        .map(ToString::to_string)
        .collect();
    let small = |text: String| RichText::new(text).size(12.0);
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.x = 10.0;
    let mut wants_details = ui
        .add(
            egui::Label::new(RichText::new(solver.name()).font(fonts::bold(12.0)))
                .sense(Sense::CLICK),
        )
        .on_hover_text("The solver in charge")
        .clicked();
    if let Some(cause) = handover {
        let since =
            world.handover_time().map(|time| format!(" at {time:.2} s")).unwrap_or_default();
        ui.add(
            egui::Label::new(
                small(format!("took over from exact{since}: {}", cause.explanation()))
                    .color(theme.accent),
            )
            .truncate(),
        );
    }
    if let Some(last) = warnings.last() {
        let text = format!(
            "{} {}",
            icons::WARNING,
            if warnings.len() == 1 {
                "1 warning".into()
            } else {
                format!("{} warnings", warnings.len())
            }
        );
        wants_details |= ui
            .add(egui::Label::new(small(text).color(theme.warning)).sense(Sense::CLICK))
            .on_hover_text(last)
            .clicked();
    }
    let playback = &sandbox.playback;
    if playback.playing && playback.pace < SLOWED {
        let text = format!("time slowed to {}%", brief(playback.pace * 100.0, 2));
        ui.label(small(text).color(theme.warning)).on_hover_text("There is more to compute than fits in a frame. The results are the same; they take longer.");
    }
    if ui.available_width() > 60.0 {
        ui.add(egui::Label::new(small(sandbox.canvas.hint().into()).weak()).truncate());
    }
    if wants_details {
        sandbox.tab = Tab::World;
    }
}
