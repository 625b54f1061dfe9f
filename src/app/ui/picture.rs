//! Saving pictures.

use std::io;
use std::path::Path;

use crate::text::AtomicFile;

/// Writes an opaque image as a PNG, or leaves an existing file as it was.
pub fn save_png(path: &Path, image: &egui::ColorImage) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    let mut encoder = png::Encoder::new(&mut file, image.width() as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let bytes: Vec<u8> = image.pixels().iter().flat_map(|c| [c.r(), c.g(), c.b()]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()?;
    file.commit()
}
