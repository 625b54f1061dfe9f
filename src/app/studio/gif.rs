//! An animated GIF, which every program for slides can play.
//!
//! A frame holds only the pixels that have changed, with a palette of its own. The canvas is mostly
//! flat colours, so the palette is picked from the colours that really occur. Those then come out
//! exact, and a body leaves no stain on the background that it has crossed.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use egui::{Color32, ColorImage};

use crate::text::AtomicFile;

/// The index of a pixel that stays as it was. The palette has the ones below it.
const UNCHANGED: u8 = 255;

pub struct Gif {
    encoder: gif::Encoder<AtomicFile>,
    /// Hundredths of a second for each frame.
    delay: u16,
    last: Option<ColorImage>,
}

impl Gif {
    /// `rate` is the frames in a second.
    pub fn create(path: &Path, size: [u32; 2], rate: u16) -> io::Result<Self> {
        let encoder =
            gif::Encoder::new(AtomicFile::create(path)?, size[0] as u16, size[1] as u16, &[]);
        let mut encoder = encoder.map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, delay: 100 / rate, last: None })
    }

    pub fn add(&mut self, picture: ColorImage) -> io::Result<()> {
        let (pixels, width) = (picture.pixels(), picture.width());
        let is_new =
            |&at: &usize| self.last.as_ref().is_none_or(|last| last.pixels()[at] != pixels[at]);
        // A frame cannot be empty, so the first pixel stands in when none has changed.
        let changed = Some((0..pixels.len()).filter(is_new).collect::<Vec<_>>());
        let changed = changed.filter(|changed| !changed.is_empty()).unwrap_or(vec![0]);
        let columns = || changed.iter().map(|at| at % width);
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let (top, bottom) = (changed[0] / width, changed[changed.len() - 1] / width);
        let size = [right + 1 - left, bottom + 1 - top];

        let runs = || changed.chunk_by(|&a, &b| pixels[a] == pixels[b]);
        let mut counts = HashMap::new();
        runs().for_each(|run| *counts.entry(pixels[run[0]]).or_default() += run.len());
        let (palette, indices) = palette(counts);
        let mut buffer = vec![UNCHANGED; size[0] * size[1]];
        for run in runs() {
            let index = indices[&pixels[run[0]]];
            run.iter()
                .for_each(|at| buffer[(at / width - top) * size[0] + at % width - left] = index);
        }
        let frame = gif::Frame {
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: size[0] as u16,
            height: size[1] as u16,
            palette: Some(palette),
            buffer: buffer.into(),
            ..Default::default()
        };
        self.last = Some(picture);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?.commit()
    }
}

/// Red, green and blue for each index, and the index that stands for each colour. Each entry in turn
/// is the colour that the ones so far serve worst, by how common it is and how far from them.
fn palette(counts: HashMap<Color32, usize>) -> (Vec<u8>, HashMap<Color32, u8>) {
    struct Colour {
        rgb: Color32,
        count: u64,
        /// The nearest entry so far, and the squared distance to it.
        index: u8,
        miss: u64,
    }
    let colours = counts.into_iter().map(|(rgb, count)| Colour {
        rgb,
        count: count as u64,
        index: 0,
        miss: 1 << 20,
    });
    let (mut colours, mut palette): (Vec<_>, _) = (colours.collect(), Vec::new());
    for index in 0..UNCHANGED {
        let worst = colours.iter().max_by_key(|it| (it.count * it.miss, it.rgb.to_array()));
        let Some(entry) = worst.filter(|it| it.miss > 0).map(|it| it.rgb.to_array()) else { break };
        palette.extend(&entry[..3]);
        for colour in &mut colours {
            let parts = colour.rgb.to_array().into_iter().zip(entry);
            let miss = parts.map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum();
            if miss < colour.miss {
                (colour.index, colour.miss) = (index, miss);
            }
        }
    }
    palette.resize(3 * 256, 0);
    (palette, colours.into_iter().map(|it| (it.rgb, it.index)).collect())
}
