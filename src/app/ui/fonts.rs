//! The embedded fonts, and text that is marked up for them.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{FontData, FontFamily, FontId};

use crate::app::platform;

const REGULAR: &[u8] = include_bytes!("../../../assets/fonts/Inter-Regular.otf");
const BOLD: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");
const ICONS: &[u8] = include_bytes!("../../../assets/fonts/Phosphor.ttf");

/// The face for headings and emphasis.
pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// The icon font alone, so that a glyph's box is its own square.
pub fn icon(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn install(context: &egui::Context) {
    let mut fonts = platform::fonts(context);
    for (name, bytes) in [("regular", REGULAR), ("bold", BOLD), ("icons", ICONS)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    // Among letters, an icon is lowered to their middle.
    let tweak = egui::FontTweak { y_offset_factor: 0.12, ..Default::default() };
    fonts
        .font_data
        .insert("inline icons".into(), Arc::new(FontData::from_static(ICONS).tweak(tweak)));
    // Hack has the mathematical signs that Inter lacks.
    for (family, chain) in [
        (FontFamily::Proportional, ["regular", "inline icons", "Hack"]),
        (bold(0.0).family, ["bold", "inline icons", "Hack"]),
        (icon(0.0).family, ["icons", "regular", "Hack"]),
        (FontFamily::Monospace, ["Hack", "inline icons", "regular"]),
    ] {
        fonts.families.insert(family, chain.map(String::from).into());
    }
    context.set_fonts(fonts);
}

/// Text in which `*stars*` mark emphasis and `` `backticks` `` mark code.
pub fn marked_up(text: &str, size: f32, colour: egui::Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut add = |piece: &str, font_id| {
        let line_height = Some(size * 1.42);
        job.append(
            piece,
            0.0,
            egui::TextFormat { font_id, color: colour, line_height, ..Default::default() },
        );
    };
    let mut rest = text;
    while let Some(start) = rest.find(['*', '`']) {
        let (before, mark, after) = (&rest[..start], &rest[start..=start], &rest[start + 1..]);
        add(before, FontId::proportional(size));
        match after.split_once(mark).filter(|_| !after.starts_with(' ')) {
            Some((inside, following)) => {
                add(inside, if mark == "*" { bold(size) } else { FontId::monospace(size * 0.95) });
                rest = following;
            }
            None => {
                add(mark, FontId::proportional(size));
                rest = after;
            }
        }
    }
    add(rest, FontId::proportional(size));
    job
}

#[cfg(test)]
mod tests {
    use skrifa::{FontRef, MetadataProvider};

    use super::*;

    #[test]
    fn greek_and_mathematical_signs_are_built_in() {
        let fonts = egui::FontDefinitions::default();
        let hack = fonts.font_data["Hack"].bytes();
        for sign in "εΔπΣμθω√≤≥≠≈−×·²₁₂→∞°±∑∫".chars() {
            let has_outline = |bytes| {
                let font = FontRef::new(bytes).unwrap();
                font.charmap()
                    .map(sign)
                    .is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
            };
            assert!(has_outline(REGULAR) || has_outline(hack), "{sign}");
        }
    }

    #[test]
    fn a_lone_star_is_text() {
        let text = |source| marked_up(source, 14.0, egui::Color32::WHITE).text;
        assert_eq!(text("a *b* `c*d` 2 * 3 * 4"), "a b c*d 2 * 3 * 4");
    }
}
