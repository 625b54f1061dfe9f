//! What floats over the canvas: the legend, and small read-outs.

use std::time::Duration;

use egui::{Align2, Area, Id, Margin, Ui, vec2};

use super::menus::show_menu;
use super::{impact, legend, stuck};
use crate::app::sandbox::canvas::Covered;
use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::LEGEND_HEIGHT;
use crate::app::ui::icons;
use crate::lesson::Aid;
use crate::text::grouped;

const MARGIN: f32 = 8.0;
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
    let legend = float("legend", Align2::LEFT_TOP, 0.0, strip, &mut |ui| {
        legend::relations(ui, stage, rect.width())
    });
    float("view buttons", Align2::RIGHT_TOP, 0.0, strip.inner_margin(1), &mut |ui| {
        view_buttons(ui, stage, out)
    });

    let mut clear = rect.with_min_y(rect.top() + LEGEND_HEIGHT.max(legend.height()));
    if let Some(hit) = stage.impact() {
        let frame = theme.card().inner_margin(Margin::symmetric(12, 7));
        let card = float("impact card", Align2::CENTER_BOTTOM, 0.0, frame, &mut |ui| {
            impact::card(ui, stage, hit, rect.width() - frame.total_margin().sum().x, out);
        });
        // From its height, as an area takes a frame to find its place.
        clear.max.y -= card.height() + MARGIN;
        return Covered { all, clear };
    }
    let (notes, stuck) = (notes(stage), stuck::stuck_ball(stage));
    if !notes.is_empty() || stuck.is_some() {
        let frame = strip.inner_margin(Margin::symmetric(10, 6));
        float("notes", Align2::LEFT_TOP, clear.top() - rect.top() + 2.0, frame, &mut |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            stuck.into_iter().for_each(|index| stuck::hint(ui, stage, index, out));
            notes.iter().for_each(|note| drop(ui.label(note)));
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
        let show = ui.add(egui::Button::selectable(false, "Show"));
        egui::Popup::menu(&show.on_hover_text("Fills, arrows, trails and other overlays"))
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| show_menu(ui, stage.view, out));
        let fit = ui.add(egui::Button::selectable(false, icons::CORNERS_OUT));
        out.offer(fit.on_hover_text("Fit everything in view (F)").clicked().then_some(Look::Fit));
    });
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
        let known = playback.cost + stage.sight.cost + stage.sight.draw_cost;
        notes.push(format!("Frame {}", ms(playback.frame)));
        notes.push(format!(
            "  simulate {}\n  classify {}\n  fill the draw buffer {}",
            ms(playback.cost),
            ms(stage.sight.cost),
            ms(stage.sight.draw_cost)
        ));
        notes.push(format!("  panels, drawing, waiting {}", ms(playback.frame - known)));
        notes.push(format!(
            "{} impacts a second",
            grouped((playback.impacts / playback.frame) as u64)
        ));
    }
    notes
}
