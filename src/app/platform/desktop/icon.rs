//! The window's icon, at the three sizes that miniquad takes.

use macroquad::miniquad::conf::Icon;

/// The web page shows the same file.
const PICTURE: &[u8] = include_bytes!("../../../../assets/icon.png");
/// Its side in pixels, each of four bytes.
const SIDE: usize = 192;

pub fn icon() -> Option<Icon> {
    let mut pixels = vec![0; SIDE * SIDE * 4];
    png::Decoder::new(PICTURE).read_info().ok()?.next_frame(&mut pixels).ok()?;
    Some(Icon { small: shrunk(&pixels), medium: shrunk(&pixels), big: shrunk(&pixels) })
}

/// Each pixel is the mean of those that it covers.
fn shrunk<const BYTES: usize>(pixels: &[u8]) -> [u8; BYTES] {
    let side = (BYTES / 4).isqrt();
    let step = SIDE / side;
    std::array::from_fn(|byte| {
        let (left, top) = (byte / 4 % side * step, byte / 4 / side * step);
        let covered = (0..step * step).map(|k| (top + k / step) * SIDE + left + k % step);
        let sum: usize = covered.map(|pixel| usize::from(pixels[pixel * 4 + byte % 4])).sum();
        (sum / (step * step)) as u8
    })
}
