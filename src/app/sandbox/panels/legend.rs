//! What the colours mean, and how many bodies have each.

use egui::{Align2, RichText, Sense, Ui, Vec2, vec2};

use crate::app::platform::{Sprite, paint_sprites};
use crate::app::sandbox::canvas::paint_for;
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, widgets};
use crate::geometry::Relation;
use crate::scene::Shading;
use crate::sim::Kind;
use crate::text::grouped;

/// With less width than this, the legend has small words.
const NARROW: f32 = 490.0;
/// With less width than this, the legend takes two rows.
const ROOM_FOR_A_ROW: f32 = 430.0;
const ROOM_FOR_COUNTS: f32 = 245.0;
/// Points: the longest word.
const WORD: f32 = 74.0;
const RAMP: Vec2 = vec2(96.0, 9.0);

const MEANINGS: [&str; 4] = [
    "The gap to every other shape is more than ε.",
    "An outline meets another to within ε. A hit lasts no time, so it glows in this colour and is not counted.",
    "Partly inside another shape, and partly outside it.",
    "Wholly inside another shape, or holding one.",
];

pub fn relations(ui: &mut Ui, stage: Stage, width: f32) {
    // A count has room for the most that it could be, so that the legend keeps still.
    let digits = 8.5 * grouped(stage.world().count() as u64).len() as f32;
    // The limits are for counts of two digits.
    let width = width - 4.0 * (digits - 17.0).max(0.0);
    // On a phone the counts give way to the words.
    let digits = if width < ROOM_FOR_COUNTS { 0.0 } else { digits };
    let in_a_row = if width < ROOM_FOR_A_ROW { 2 } else { 4 };
    ui.spacing_mut().item_spacing = vec2(5.0, 0.0);
    ui.spacing_mut().interact_size.y = if in_a_row == 2 {
        widgets::row_height(ui, 36.0) / 2.0 - 1.0
    } else {
        widgets::row_height(ui, 26.0)
    };
    for relations in Relation::ALL.chunks(in_a_row) {
        row(ui, stage, relations, digits, width < NARROW);
    }
}

fn row(ui: &mut Ui, stage: Stage, relations: &[Relation], digits: f32, narrow: bool) {
    ui.horizontal(|ui| {
        for &relation in relations {
            let count = stage.sight.counts[relation as usize];
            let (place, response) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
            response.on_hover_text(relation.name());
            let mut paint = paint_for(stage.theme, Kind::Dynamic, relation);
            if stage.view.shown_shading() != Shading::Relation {
                paint.fill = egui::Color32::TRANSPARENT;
            }
            paint_sprites(ui.painter(), vec![Sprite::disc(place.center(), 8.0, paint)]);
            ui.label(RichText::new(relation.name()).size(if narrow { 11.5 } else { 13.0 }))
                .on_hover_text(MEANINGS[relation as usize]);
            if digits == 0.0 {
                // So that the second column lines up.
                let rest = place.right() + WORD - ui.cursor().left();
                ui.add_space(if relation == relations[0] { rest.max(0.0) } else { 0.0 });
                continue;
            }
            let room = digits + if narrow { 0.0 } else { 4.0 };
            let (place, _) = ui.allocate_exact_size(vec2(room, 16.0), Sense::hover());
            let count = if stage.sight.is_overdue() { "…".into() } else { grouped(count as u64) };
            let colour = stage.theme.ink(stage.theme.relation(relation));
            ui.painter().text(
                place.left_center(),
                Align2::LEFT_CENTER,
                count,
                fonts::bold(13.0),
                colour,
            );
        }
    });
}

/// The two ends of the range of fills, if they show a speed or a mass.
pub fn ramp_ends(stage: Stage) -> Option<[String; 2]> {
    let scales = stage.view.scales;
    match stage.view.shown_shading() {
        Shading::Speed => Some(["0".into(), format!("{} m/s", short(scales.top_speed, 2))]),
        Shading::Mass => {
            Some([short(scales.masses[0], 3), format!("{} kg", short(scales.masses[1], 3))])
        }
        Shading::Relation | Shading::Colour => None,
    }
}

pub fn ramp(ui: &mut Ui, stage: Stage, [low, high]: &[String; 2]) {
    const STEPS: u8 = 24;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.label(RichText::new(low).small());
        let (rect, _) = ui.allocate_exact_size(RAMP, Sense::hover());
        for step in 0..STEPS {
            let left = rect.left() + RAMP.x * f32::from(step) / f32::from(STEPS);
            let colour = stage.theme.ramp(f32::from(step) / f32::from(STEPS - 1));
            ui.painter().rect_filled(rect.with_min_x(left), 0, colour);
        }
        ui.label(RichText::new(high).small());
    });
}
