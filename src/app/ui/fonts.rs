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

/// Whether a letter is of a script that the bold face has: Latin, Greek or Cyrillic. Any other comes
/// from the system, in one weight.
fn can_be_bold(letter: char) -> bool {
    matches!(letter, 'A'..='\u{17f}' | '\u{218}'..='\u{21b}' | '\u{2b0}'..='\u{45f}' | '\u{1d62}'..='\u{214f}')
}

/// Text in which `*stars*` mark emphasis and `` `backticks` `` mark code. A star in a product, as in
/// `2 * 3` or `3*4*5`, is only a star.
pub fn marked_up(text: &str, size: f32, colour: egui::Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let plain = egui::TextFormat {
        line_height: Some(size * 1.42),
        ..egui::TextFormat::simple(FontId::proportional(size), colour)
    };
    let mut rest = text;
    while let Some(start) = rest.find(['*', '`']) {
        let (before, mark, after) = (&rest[..start], &rest[start..=start], &rest[start + 1..]);
        job.append(before, 0.0, plain.clone());
        let is_a_product =
            mark == "*" && before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
        let (mut format, mut piece) = (plain.clone(), (mark, after));
        if let Some(marked) = after.split_once(mark)
            && !after.starts_with(' ')
            && !is_a_product
        {
            piece = marked;
            format.font_id = if mark == "*" { bold(size) } else { FontId::monospace(size * 0.95) };
            if mark == "*" && marked.0.chars().any(|c| c.is_alphabetic() && !can_be_bold(c)) {
                format.underline = egui::Stroke::new(1.2, colour);
            }
        }
        job.append(piece.0, 0.0, format);
        rest = piece.1;
    }
    job.append(rest, 0.0, plain);
    job
}

/// Such a text without its marks, on one line.
pub fn unmarked(text: &str) -> String {
    let shown = marked_up(text, 1.0, egui::Color32::WHITE).text;
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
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
        assert_eq!(unmarked("a *b* `c*d` 2 * 3 * 4"), "a b c*d 2 * 3 * 4");
        assert_eq!(unmarked("3*4*5 and (a + b)*c*d, *p = m v*"), "3*4*5 and (a + b)*c*d, p = m v");
    }

    #[test]
    fn emphasis_is_underlined_where_it_cannot_be_bold() {
        let underlined = |source| {
            let job = marked_up(source, 14.0, egui::Color32::WHITE);
            job.sections.iter().filter(|it| it.format.underline.width > 0.0).count()
        };
        assert_eq!(["总动量*守恒*。", "*تكتل*", "*운동량* *ไทย*"].map(underlined), [1, 1, 2]);
        assert_eq!(["总动量守恒", "*Stoß, Δp, vₙ, импульс*", "`守恒`"].map(underlined), [0; 3]);
    }
}
