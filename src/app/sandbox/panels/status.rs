//! The status line: every warning, how far time has slowed, and a hint.

use egui::{Color32, Label, RichText, Sense, Ui};

use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tab;
use crate::app::ui::{Screen, icons};
use crate::sim::{Solver, Warning, WarningKind};
use crate::text::brief;

const TEXT: f32 = 12.0;
/// Below this share of the wanted speed, the status line says that time has slowed.
const SLOWED: f64 = 0.93;
/// Points. With less room than this left, a text is left out.
const LEAST_ROOM: f32 = 60.0;

/// A few words, so that several warnings fit on the line.
fn headline(kind: WarningKind) -> &'static str {
    match kind {
        WarningKind::Depenetrated => "overlaps were moved apart",
        WarningKind::NoRoom => "no room to part",
        WarningKind::Wedged => "a wedged body was stopped",
        WarningKind::Unconverged => "contacts are approximate",
        WarningKind::TooFast => "contacts were too fast to follow",
        WarningKind::Heaped => "a heap passes through itself",
        WarningKind::Overflow => "numbers overflowed",
        WarningKind::TooSmall => "a body is too small to place",
        WarningKind::IdleSpin => "spin needs rotation on",
        WarningKind::TextbookIgnores => "friction and rotation are ignored",
        WarningKind::SpinTooFast => "a spin is too fast to time",
        WarningKind::SolverError => "the energy is off by over 1%",
        WarningKind::JointStrained => "a joint could not hold",
        WarningKind::SquashedFlat => "a soft body was squashed flat",
        WarningKind::BurstHeld => "a burst could not part its bodies",
        WarningKind::TextbookIgnoresMechanism => "joints, forces and softness are ignored",
        other => other.explanation(),
    }
}

/// Adds a text, cut to the room that is left.
fn add(ui: &mut Ui, text: String, colour: Color32, about: &str) {
    if ui.available_width() > LEAST_ROOM && !text.is_empty() {
        ui.add(Label::new(RichText::new(text).size(TEXT).color(colour)).truncate())
            .on_hover_text(about);
    }
}

/// Adds the headlines of some warnings, and says whether they were clicked.
fn add_warnings(ui: &mut Ui, icon: &str, warnings: &[&Warning], colour: Color32) -> bool {
    if warnings.is_empty() || ui.available_width() <= LEAST_ROOM {
        return false;
    }
    let headlines: Vec<_> = warnings.iter().map(|warning| headline(warning.kind())).collect();
    let in_full: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    let text =
        RichText::new(format!("{icon} {}", headlines.join("  ·  "))).size(TEXT).color(colour);
    let label = ui.add(Label::new(text).sense(Sense::CLICK).truncate());
    label.on_hover_text(in_full.join("\n\n")).clicked()
}

/// A screen that is short of height has the line only while there is something to say.
pub fn show(ui: &mut Ui, stage: Stage, hint: &str, out: &mut Commands) {
    let (world, theme, playback) = (stage.world(), stage.theme, stage.playback);
    let warnings = world.warnings().iter().filter(|warning| !warning.kind().hands_over());
    let (alarming, mild): (Vec<_>, Vec<_>) =
        warnings.partition(|warning| warning.kind().is_alarming());
    let is_textbook = world.solver() == Solver::Textbook;
    let has_room = !stage.is_small() || (stage.view.screen == Screen::Upright && stage.can_edit());
    if !has_room && hint.is_empty() && alarming.is_empty() && !is_textbook {
        return;
    }
    ui.spacing_mut().interact_size.y = if stage.is_small() { 18.0 } else { 24.0 };
    ui.horizontal(|ui| {
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 10.0;
        // What makes a result wrong goes first, as the end of the line may be cut off.
        if is_textbook {
            add(ui, "textbook solver".into(), theme.text, "It hits late, and it tunnels.");
        }
        let mut wants_details = add_warnings(ui, icons::WARNING, &alarming, theme.warning);
        if playback.is_playing() && playback.timings.pace < SLOWED {
            let share = brief((playback.timings.pace * 100.0).max(0.1), 2);
            let about = "There is more to compute than fits in a frame. The results are the same; they take longer.";
            add(ui, format!("time slowed to {share}%"), theme.warning, about);
        }
        if world.is_asleep() {
            let about = "Every body rests on something, so there is nothing to compute until you change the scene.";
            add(ui, "at rest".into(), theme.accent, about);
        }
        if !stage.is_small() || hint.is_empty() {
            wants_details |= add_warnings(ui, icons::INFO, &mild, theme.accent);
        }
        add(ui, hint.into(), ui.visuals().weak_text_color(), hint);
        out.offer(wants_details.then_some(Look::Tab(Tab::World)));
    });
}
