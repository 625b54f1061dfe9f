//! The ruler and the protractor, which lie on the scene until they are put away.

use egui::vec2;
use glam::DVec2;

use super::camera::Camera;
use crate::lesson::Aid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instrument {
    /// Its points are its two ends.
    Ruler,
    /// Its points are its vertex, and the tip of each arm.
    Protractor,
}

impl Instrument {
    pub const ALL: [Self; 2] = [Self::Ruler, Self::Protractor];

    pub fn aid(self) -> Aid {
        [Aid::Ruler, Aid::Protractor][self as usize]
    }

    /// Where its points are when it is taken out: clear of the middle, where the bodies tend to be.
    pub fn laid_out(self, camera: &Camera) -> Vec<DVec2> {
        let shares: &[(f32, f32)] = match self {
            Self::Ruler => &[(-0.36, -0.3), (-0.1, -0.3)],
            Self::Protractor => &[(-0.36, 0.33), (-0.14, 0.33), (-0.2, 0.17)],
        };
        let size = camera.rect.size();
        let place = |&(x, y): &(f32, f32)| camera.rect.center() + vec2(x * size.x, y * size.y);
        shares.iter().map(place).map(|at| camera.to_world(at)).collect()
    }
}
