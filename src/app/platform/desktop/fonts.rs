//! The system's fonts, for the scripts that the embedded ones lack.

use std::sync::{Arc, Mutex, OnceLock};

use egui::{FallbackRequest, FontData, FontDefinitions, FontInsert, FontProvider};
use skrifa::MetadataProvider;

/// Has the system fill in for missing characters, and gives the fonts to add to: Hack, for code.
pub fn fonts(context: &egui::Context) -> FontDefinitions {
    context.add_font_provider(Arc::new(SystemFonts::default()));
    FontDefinitions::default()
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
