//! A page cannot read the system's fonts, so the browser draws what the embedded ones lack.

use egui::epaint::text::{
    GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph, has_emoji_presentation,
};
use egui::{ColorImage, FontData, FontDefinitions, vec2};

use super::host;

/// A sixth of the download that egui's whole Hack would be.
const HACK: &[u8] = include_bytes!("../../../../assets/fonts/Hack-Subset.ttf");

/// Has the system fill in for missing characters, and gives the fonts to add to: Hack, for code.
pub fn fonts(context: &egui::Context) -> FontDefinitions {
    context.add_glyph_rasterizer(GlyphRasterizer::new("browser", rasterize));
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("Hack".into(), FontData::from_static(HACK).into());
    fonts
}

/// The reply is five floats and then the pixels.
fn rasterize(request: &GlyphRasterizerRequest<'_>) -> Option<RasterizedGlyph> {
    let reply = host::call("glyph", request.cluster, &request.font_size_px.to_le_bytes()).ok()?;
    let (numbers, pixels) = reply.as_chunks().0.split_first_chunk()?;
    let [advance_px, left, top, width, height] = numbers.map(f32::from_le_bytes);
    let image = ColorImage::from_rgba_unmultiplied(
        [width as usize, height as usize],
        pixels.as_flattened(),
    );
    let is_color = has_emoji_presentation(request.cluster);
    Some(RasterizedGlyph {
        bitmap: GlyphBitmap { image, offset_px: vec2(left, top), is_color },
        advance_px,
    })
}
