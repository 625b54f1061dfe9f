//! What floats over the canvas: the legend, and small read-outs.

use std::time::Duration;

use egui::{Align2, Area, Button, Id, Margin, RichText, Ui, vec2};

use super::menus::show_menu;
use super::{impact, legend, stuck, world};
use crate::app::sandbox::canvas::Covered;
use crate::app::sandbox::command::{Build, Commands, Look};
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tool;
use crate::app::ui::{icons, widgets};
use crate::lesson::Aid;
use crate::text::grouped;

const MARGIN: f32 = 8.0;
/// The most of the canvas's height that the impact card takes.
const CARD_SHARE: f32 = 0.58;
/// When time has stood still for this long, a note says why.
const LONG_STALL: Duration = Duration::from_millis(700);

pub fn show(ui: &Ui, stage: Stage, out: &mut Commands) -> Covered {
    let (rect, theme) = (stage.camera().rect.shrink(MARGIN), stage.theme);
    let mut all = Vec::new();
    let mut float = |name: &str,
                     corner: Align2,
                     down: f32,
                     frame: egui::Frame,
                     contents: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(Id::unique(name)).order(egui::Order::Middle).fade_in(false);
        let area = area
            .constrain_to(rect)
            .pivot(corner)
            .fixed_pos(corner.pos_in_rect(&rect) + vec2(0.0, down));
        let covered = area.show(ui.ctx(), |ui| frame.show(ui, contents)).response.rect;
        all.push(covered);
        covered
    };
    let strip =
        theme.card().fill(theme.panel.gamma_multiply(0.92)).inner_margin(Margin::symmetric(10, 2));
    let buttons = float("view buttons", Align2::RIGHT_TOP, 0.0, strip.inner_margin(1), &mut |ui| {
        view_buttons(ui, stage, out)
    });
    // On a small screen, an impact's card and its bodies need all the room.
    let mut clear = rect;
    if !(stage.is_small() && stage.impact().is_some()) {
        if stage.view.shows(Aid::Legend) {
            float("legend", Align2::LEFT_TOP, 0.0, strip, &mut |ui| {
                legend::relations(ui, stage, rect.width() - buttons.width())
            });
        }
        clear.min.y += buttons.height() + 2.0;
    }
    if let Some(hit) = stage.impact() {
        let frame = theme.card().inner_margin(Margin::symmetric(12, 5));
        let room = vec2(rect.width(), clear.height() * CARD_SHARE) - frame.total_margin().sum();
        let card = float("impact card", Align2::CENTER_BOTTOM, 0.0, frame, &mut |ui| {
            impact::card(ui, stage, hit, room, out);
        });
        // From its height, as an area takes a frame to find its place.
        clear.max.y -= card.height() + MARGIN;
        return Covered { all, clear };
    }
    let (notes, offers) = (notes(stage), offers(stage));
    if !notes.is_empty() || !offers.is_empty() {
        let frame = strip.inner_margin(Margin::symmetric(10, 6));
        float("notes", Align2::LEFT_TOP, clear.top() - rect.top() + 4.0, frame, &mut |ui| {
            let room = rect.width() - frame.total_margin().sum().x;
            let say = |ui: &mut Ui, text: &str, room: f32| {
                let font = egui::FontId::proportional(13.0);
                ui.label(ui.painter().layout(text.into(), font, theme.text, room));
            };
            for (text, label, command) in &offers {
                ui.horizontal(|ui| {
                    say(ui, text, room - 100.0);
                    out.offer(ui.button(*label).clicked().then(|| command.clone()));
                });
            }
            notes.iter().for_each(|note| say(ui, note, room));
        });
    }
    if let Some(ends) = legend::ramp_ends(stage) {
        float(
            "fills",
            Align2::CENTER_BOTTOM,
            MARGIN - 2.0,
            strip.inner_margin(Margin::symmetric(10, 0)),
            &mut |ui| legend::ramp(ui, stage, &ends),
        );
    }
    Covered { all, clear }
}

fn view_buttons(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let size = widgets::icon_size(ui);
        let show = ui.add(Button::selectable(false, "Show").min_size(size));
        let show = show.on_hover_text("Fills, arrows, trails and the ruler");
        widgets::lasting_menu(&show, 280.0, |ui| show_menu(ui, stage.view, out));
        if stage.view.shows(Aid::Legend) || stage.view.rig.is_close_up() {
            let about = "Zoom in to a contact until ε can be seen, and back (E)";
            let zoom =
                Button::selectable(stage.view.rig.is_close_up(), RichText::new("ε").size(15.0));
            let zoom = ui.add(zoom.min_size(size)).on_hover_text(about);
            out.offer(zoom.clicked().then_some(Look::CloseUp));
        }
        let fit = widgets::icon_button(ui, icons::CORNERS_OUT, false, "Fit everything in view (F)");
        out.offer(fit.clicked().then_some(Look::Fit));
    });
}

/// Notes that come with a button, each with its label and its command.
fn offers(stage: Stage) -> Vec<(String, &'static str, Build)> {
    let (mut offers, settings) = (Vec::new(), stage.document.start.settings);
    if let Some(index) = stuck::stuck_ball(stage) {
        let name = stage.name(index);
        let text =
            format!("Friction holds {name} on the slope. It cannot roll while rotation is off.");
        offers.push((text, "Turn it on", Build::Configure(settings.with_rotation(true), None)));
    }
    let is_a_line = |&index: &usize| Tool::of(stage.sight.figure(index).shape()) == Tool::Segment;
    let has_an_idle_track = || {
        stage.can_edit()
            && stage.sight.scenery.iter().any(is_a_line)
            && stage.totals().kinetic == 0.0
    };
    if settings.gravity == glam::DVec2::ZERO
        && (stage.view.tools.active == Tool::Track || has_an_idle_track())
    {
        let text = "Gravity is off, so nothing will roll down.".into();
        offers.push((text, "Turn it on", world::set_gravity(settings, true)));
    }
    if let Some(epsilon) = stage.view.trial_epsilon.filter(|_| !stage.view.rig.is_close_up()) {
        let text = format!("ε is {} m until you go back to the start.", short(epsilon.get(), 3));
        offers.push((text, "Keep it", Build::Configure(settings.with_epsilon(epsilon), None)));
    }
    offers
}

fn notes(stage: Stage) -> Vec<String> {
    let (mut notes, count) = (Vec::new(), stage.world().count() as u64);
    if stage.is_adding {
        notes.push("Finding room for the new bodies… Undo cancels it.".into());
    } else if stage.playback.stall() > LONG_STALL {
        notes.push("Working out the next moment… You can still pause, edit or undo.".into());
    }
    if stage.sight.is_overdue() {
        notes.push("Working out the relations… The colours are out of date.".into());
    }
    if stage.is_before_set_up() {
        notes.push("This is the run before your last change. Home runs it again with that.".into());
    }
    if let Some((solver, _)) = stage.playback.ghost() {
        notes.push(format!("Outlines: the same scene under {solver}"));
    }
    if stage.view.shows(Aid::CentreOfMassFrame) {
        notes.push("Seen from the centre of mass".into());
    }
    if stage.shows_broad_phase() {
        notes.push(format!(
            "Tested {} of {} pairs",
            grouped(stage.sight.survey.tested),
            grouped(count * count.saturating_sub(1) / 2)
        ));
    }
    if stage.view.shows(Aid::Timings) {
        let (playback, ms) =
            (stage.playback.timings, |seconds: f64| format!("{:.1} ms", seconds.max(0.0) * 1e3));
        // A large scene is simulated and classified beside the frames, and takes none of their time.
        let waited =
            if stage.playback.runs_ahead() { 0.0 } else { playback.cost + stage.sight.cost };
        let known = waited + stage.sight.draw_cost;
        notes.push(format!("Frame {}", ms(playback.frame)));
        notes.push(format!(
            "  simulate {}\n  classify {}\n  fill the draw buffer {}",
            ms(playback.cost),
            ms(stage.sight.cost),
            ms(stage.sight.draw_cost)
        ));
        notes.push(format!("  panels, drawing, waiting {}", ms(playback.frame - known)));
        notes.push(format!("{} impacts a second", grouped(playback.impacts as u64)));
    }
    notes
}
