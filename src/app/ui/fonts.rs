//! The embedded fonts, and system fonts for the scripts that they lack.

use std::sync::{Arc, Mutex, OnceLock};

use egui::text::LayoutJob;
use egui::{
    FallbackRequest, FontData, FontDefinitions, FontFamily, FontId, FontInsert, FontProvider,
};
use skrifa::MetadataProvider;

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
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in [("regular", REGULAR), ("bold", BOLD), ("icons", ICONS)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    // Among letters, an icon is lowered to their middle.
    let tweak = egui::FontTweak { y_offset_factor: 0.12, ..Default::default() };
    fonts
        .font_data
        .insert("inline icons".into(), Arc::new(FontData::from_static(ICONS).tweak(tweak)));
    // Hack comes with egui, and has the mathematical signs that Inter lacks.
    for (family, chain) in [
        (FontFamily::Proportional, ["regular", "inline icons", "Hack"]),
        (bold(0.0).family, ["bold", "inline icons", "Hack"]),
        (icon(0.0).family, ["icons", "regular", "Hack"]),
        (FontFamily::Monospace, ["Hack", "inline icons", "regular"]),
    ] {
        fonts.families.insert(family, chain.map(String::from).into());
    }
    context.set_fonts(fonts);
    context.add_font_provider(Arc::new(SystemFonts::default()));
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

/// Nothing is read from the system until a character is missing.
#[derive(Default)]
struct SystemFonts {
    installed: OnceLock<fontdb::Database>,
    /// Each font is held once, however many families fall back to it.
    loaded: Mutex<Vec<FontInsert>>,
}

fn has_outline(bytes: &[u8], index: u32, character: char) -> bool {
    skrifa::FontRef::from_index(bytes, index).is_ok_and(|font| {
        font.charmap()
            .map(character)
            .is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
    })
}

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let character = request.cluster.chars().next().filter(|c| !c.is_control())?;
        let mut loaded = self.loaded.lock().ok()?;
        if let Some(font) =
            loaded.iter().find(|f| has_outline(f.data.bytes(), f.data.index, character))
        {
            return Some(font.clone());
        }
        let installed = self.installed.get_or_init(|| {
            let mut database = fontdb::Database::new();
            database.load_system_fonts();
            database
        });
        let mut faces: Vec<_> = installed.faces().collect();
        faces.sort_by_key(|face| {
            let plain =
                face.style == fontdb::Style::Normal && !face.post_script_name.contains("Serif");
            (!plain, face.weight.0.abs_diff(400), &face.post_script_name)
        });
        let font = faces.into_iter().find_map(|face| {
            let data = installed.with_face_data(face.id, |bytes, index| {
                has_outline(bytes, index, character)
                    .then(|| FontData::from_blob(Arc::new(bytes.to_vec()), index))
            })??;
            Some(FontInsert::new(&face.post_script_name, data, Vec::new()))
        })?;
        loaded.push(font.clone());
        Some(font)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn greek_and_mathematical_signs_are_built_in() {
        let fonts = FontDefinitions::default();
        let hack = fonts.font_data["Hack"].bytes();
        for sign in "εΔπΣμθω√≤≥≠≈−×·²₁₂→∞°±∑∫".chars() {
            assert!(has_outline(REGULAR, 0, sign) || has_outline(hack, 0, sign), "{sign}");
        }
    }

    #[test]
    fn a_lone_star_is_text() {
        let text = |source| marked_up(source, 14.0, egui::Color32::WHITE).text;
        assert_eq!(text("a *b* `c*d` 2 * 3 * 4"), "a b c*d 2 * 3 * 4");
    }
}
