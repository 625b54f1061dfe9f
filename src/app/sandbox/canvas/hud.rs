//! What floats over the canvas: the legend, and small read-outs.

use egui::{Align2, Area, Id, Rect, RichText, Sense, Stroke, Ui, Vec2, vec2};
use glam::DVec2;

use super::Tool;
use super::bodies::look;
use super::camera::flipped;
use super::pen::arrow;
use crate::app::platform::paint_sprites;
use crate::app::sandbox::panels::impact_card;
use crate::app::sandbox::{Sandbox, aid_menu};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::geometry::Relation;
use crate::lesson::Aid;
use crate::sim::Kind;
use crate::text::{brief, grouped, round_length};

const MARGIN: f32 = 8.0;
/// Widths of the canvas. Below the first the legend has small words, and below the second none.
const NARROW: f32 = 600.0;
const ROOM_FOR_WORDS: f32 = 510.0;
const DIAGRAM: Vec2 = vec2(190.0, 130.0);
/// With more bodies than this, the momentum diagram's arrows are a plain line.
const MOST_ARROWS: usize = 40;

const MEANINGS: [&str; 4] = [
    "The gap to every other shape is more than ε.",
    "An outline meets another to within ε, from the outside or the inside.",
    "Partly inside another shape, and partly outside it.",
    "Wholly inside another shape, or holding one.",
];

/// Draws everything, and returns the places that it covers.
pub fn show(ui: &Ui, sandbox: &mut Sandbox, theme: &Theme) -> Vec<Rect> {
    let rect = sandbox.canvas.camera.rect.shrink(MARGIN);
    let mut covered = Vec::new();
    let mut float = |name: &str, corner: Align2, offset: f32, contents: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(Id::unique(name))
            .order(egui::Order::Middle)
            .fade_in(false)
            .constrain_to(rect)
            .pivot(corner);
        let place = corner.pos_in_rect(&rect) + vec2(0.0, offset);
        covered.push(area.fixed_pos(place).show(ui.ctx(), contents).response.rect);
    };
    let strip = theme
        .card()
        .fill(theme.panel.gamma_multiply(0.92))
        .inner_margin(egui::Margin::symmetric(10, 2));

    float("legend", Align2::LEFT_TOP, 0.0, &mut |ui| {
        strip.show(ui, |ui| legend(ui, sandbox, theme, rect.width()));
    });
    float("view buttons", Align2::RIGHT_TOP, 0.0, &mut |ui| {
        strip.inner_margin(1).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let show = ui
                    .add(egui::Button::selectable(false, "Show"))
                    .on_hover_text("Arrows, trails and other overlays");
                egui::Popup::menu(&show)
                    .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
                    .show(|ui| aid_menu(ui, sandbox));
                if ui
                    .add(egui::Button::selectable(false, icons::CORNERS_OUT))
                    .on_hover_text("Fit everything in view (F)")
                    .clicked()
                {
                    sandbox.fit_view();
                }
            });
        });
    });
    let notes = notes(sandbox);
    if !notes.is_empty() || sandbox.canvas.tool == Tool::Scatter {
        float("notes", Align2::LEFT_TOP, 36.0, &mut |ui| {
            strip.inner_margin(egui::Margin::symmetric(10, 6)).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                if sandbox.canvas.tool == Tool::Scatter {
                    scatter_options(ui, sandbox);
                }
                notes.iter().for_each(|note| drop(ui.label(note)));
            });
        });
    }
    let card = !sandbox.impacts_on_show().is_empty();
    if card {
        // It stands in the corner that is furthest from the impact.
        let point = sandbox.canvas.camera.to_screen(sandbox.impacts_on_show()[0].point);
        let side =
            if point.x > rect.center().x + 40.0 { egui::Align::Min } else { egui::Align::Max };
        let (corner, offset) = if point.y > rect.center().y + 40.0 {
            (egui::Align::Min, 36.0)
        } else {
            (egui::Align::Max, -20.0)
        };
        float("impact card", Align2([side, corner]), offset, &mut |ui| {
            theme.card().show(ui, |ui| impact_card(ui, sandbox, theme));
        });
    }
    if sandbox.aids.contains(&Aid::MomentumDiagram) && !card {
        float("momentum diagram", Align2::RIGHT_BOTTOM, 0.0, &mut |ui| {
            theme.card().show(ui, |ui| momentum_diagram(ui, sandbox, theme));
        });
    }
    covered
}

fn legend(ui: &mut Ui, sandbox: &Sandbox, theme: &Theme, width: f32) {
    // A count has room for the most that it could be, so that the legend keeps still.
    let digits = 8.5 * grouped(sandbox.world().count() as u64).len() as f32;
    // The limits are for counts of two digits.
    let width = width - 4.0 * (digits - 17.0).max(0.0);
    let (narrow, has_words) = (width < NARROW, width >= ROOM_FOR_WORDS);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (relation, count) in Relation::ALL.into_iter().zip(sandbox.sight.counts) {
            let (place, response) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
            response.on_hover_text(relation.name());
            let mut swatch = look(theme, Kind::Dynamic, relation);
            (swatch.centre, swatch.radius) = (place.center(), 8.0);
            paint_sprites(ui.painter(), vec![swatch]);
            if has_words {
                ui.label(RichText::new(relation.name()).size(if narrow { 11.0 } else { 13.0 }))
                    .on_hover_text(MEANINGS[relation as usize]);
            }
            let room = digits + if narrow { 0.0 } else { 4.0 };
            let (place, _) = ui.allocate_exact_size(vec2(room, 16.0), Sense::hover());
            ui.painter().text(
                place.left_center(),
                Align2::LEFT_CENTER,
                grouped(count as u64),
                fonts::bold(13.0),
                theme.relation(relation),
            );
        }
    });
}

fn notes(sandbox: &Sandbox) -> Vec<String> {
    let (mut notes, count) = (Vec::new(), sandbox.world().count() as u64);
    if let Some((solver, _)) = sandbox.ghost() {
        notes.push(format!("Outlines: the same scene under {solver}"));
    }
    if sandbox.aids.contains(&Aid::CentreOfMassFrame) {
        notes.push("Seen from the centre of mass".into());
    }
    if sandbox.aids.contains(&Aid::BroadPhase) {
        notes.push(format!(
            "Tested {} of {} pairs",
            grouped(sandbox.tested()),
            grouped(count * count.saturating_sub(1) / 2)
        ));
    }
    if sandbox.aids.contains(&Aid::Timings) {
        let (playback, ms) =
            (&sandbox.playback, |seconds: f64| format!("{:.1} ms", seconds.max(0.0) * 1e3));
        let known = playback.cost + sandbox.sight.cost + sandbox.canvas.cost;
        notes.push(format!("Frame {}", ms(playback.frame)));
        notes.push(format!(
            "  simulate {}\n  classify {}\n  fill the draw buffer {}",
            ms(playback.cost),
            ms(sandbox.sight.cost),
            ms(sandbox.canvas.cost)
        ));
        notes.push(format!("  panels, drawing, waiting {}", ms(playback.frame - known)));
        notes.push(format!(
            "{} impacts a second",
            grouped((playback.impacts / playback.frame) as u64)
        ));
    }
    notes
}

fn scatter_options(ui: &mut Ui, sandbox: &mut Sandbox) {
    let options = &mut sandbox.canvas.scatter;
    ui.horizontal(|ui| {
        ui.label("Scatter");
        ui.add(egui::Slider::new(&mut options.count, 1..=100_000).logarithmic(true));
    });
    ui.horizontal(|ui| {
        options.round =
            widgets::choice(ui, options.round, &[(true, "circles"), (false, "squares")])
                .unwrap_or(options.round);
        ui.separator();
        let speeds = [(0.0, "still"), (100.0, "moving"), (400.0, "fast")];
        options.briskness =
            widgets::choice(ui, options.briskness, &speeds).unwrap_or(options.briskness);
    });
}

/// Each body's momentum, tip to tail, and their sum.
fn momentum_diagram(ui: &mut Ui, sandbox: &Sandbox, theme: &Theme) {
    let world = sandbox.world();
    let moving =
        world.cast().iter().zip(world.motions()).filter(|(body, _)| body.kind == Kind::Dynamic);
    let mut tips = vec![DVec2::ZERO];
    moving.for_each(|(body, motion)| {
        tips.push(
            tips[tips.len() - 1] + (motion.velocity - sandbox.canvas.frame_velocity) * body.mass(),
        )
    });
    let total = tips[tips.len() - 1];
    let (low, high) = tips
        .iter()
        .fold((DVec2::ZERO, DVec2::ZERO), |(low, high), &tip| (low.min(tip), high.max(tip)));

    ui.label(RichText::new("Momentum, tip to tail").weak());
    let (rect, _) = ui.allocate_exact_size(DIAGRAM, Sense::hover());
    let room = DVec2::new(f64::from(DIAGRAM.x - 16.0), f64::from(DIAGRAM.y - 30.0));
    // The scale moves in jumps, so that the arrows keep their lengths from frame to frame.
    let scale = round_length((room / (high - low)).min_element().min(1e100));
    let place = |tip: DVec2| rect.center() + flipped((tip - (low + high) / 2.0) * scale);
    if tips.len() > MOST_ARROWS {
        let points =
            tips.iter().step_by(tips.len() / 1000 + 1).chain([&total]).map(|&tip| place(tip));
        ui.painter().line(points.collect(), Stroke::new(1.0, theme.momentum));
    } else {
        for (k, ends) in tips.windows(2).enumerate() {
            // Arrows along one line are stepped apart, or they would hide each other.
            let step =
                if low.y == high.y { vec2(0.0, -9.0 * (1 + k % 4) as f32) } else { Vec2::ZERO };
            arrow(
                ui.painter(),
                place(ends[0]) + step,
                place(ends[1]) + step,
                Stroke::new(2.0, theme.momentum),
            );
        }
    }
    arrow(ui.painter(), place(DVec2::ZERO), place(total), Stroke::new(3.0, theme.text));
    ui.label(format!("Total {} kg·m/s", brief(total.length(), 4)));
}
