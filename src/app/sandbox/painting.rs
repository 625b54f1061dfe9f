//! The bodies as sprites. A large scene's are kept from frame to frame, so that to pan is only to
//! shift them: they are neither made nor sent to the graphics card again.

use std::cell::RefCell;
use std::sync::Arc;

use egui::{Painter, Vec2};

use super::view::{Camera, Scales};
use crate::app::platform::{PolygonSprite, Sprite, paint_shifted};
use crate::app::ui::Theme;
use crate::scene::Shading;

/// With so many bodies, making the sprites is most of a frame's work.
const MANY: usize = 20_000;
/// Points: how far past each edge of the view a kept painting reaches.
const MARGIN: f32 = 128.0;

/// Some bodies' sprites. The polygons lie under the rest.
#[derive(Clone)]
pub struct Layer {
    pub polygons: Arc<Vec<PolygonSprite>>,
    pub sprites: Arc<Vec<Sprite>>,
}

impl Layer {
    pub fn paint(&self, painter: &Painter, shift: Vec2) {
        paint_shifted(painter, &self.polygons, shift);
        paint_shifted(painter, &self.sprites, shift);
    }
}

#[derive(Clone, Default)]
pub struct Painting {
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// The bodies in it that are more than dots, in rising order.
    pub detailed: Vec<usize>,
    /// Whether some were left out, as they lie too many deep.
    pub is_partial: bool,
}

impl Painting {
    pub fn paint(&self, painter: &Painter, shift: Vec2) {
        self.layers.iter().for_each(|layer| layer.paint(painter, shift));
    }
}

/// All that a painting depends on, besides the bodies and the camera.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub theme: Theme,
    pub shading: Shading,
    pub scales: Scales,
    pub is_close_up: bool,
}

/// The last painting. Whoever changes the bodies or their relations must drop it.
#[derive(Default)]
pub struct KeptPainting(RefCell<Option<(Style, Camera, Painting)>>);

impl KeptPainting {
    /// A painting of `count` bodies that covers the camera's view, and the shift that puts it there.
    pub fn get(
        &self,
        count: usize,
        style: Style,
        camera: &Camera,
        make: impl FnOnce(&Camera) -> Painting,
    ) -> (Painting, Vec2) {
        if count < MANY {
            return (make(camera), Vec2::ZERO);
        }
        let shift = |wide: &Camera| camera.to_screen(wide.centre) - wide.rect.center();
        let mut kept = self.0.borrow_mut();
        kept.take_if(|(old, wide, _)| {
            let covers = wide.rect.translate(shift(wide)).contains_rect(camera.rect);
            !(*old == style && wide.scale == camera.scale && covers)
        });
        let (_, wide, painting) = kept.get_or_insert_with(|| {
            let mut wide = *camera;
            wide.rect = camera.rect.expand(MARGIN);
            (style, wide, make(&wide))
        });
        (painting.clone(), shift(wide))
    }
}

#[cfg(test)]
mod tests {
    use egui::vec2;

    use super::*;
    use crate::geometry::Aabb;

    #[test]
    fn sprites_are_made_again_only_once_the_view_passes_their_margin() {
        let mut camera = Camera::fitting(Aabb::from_array([0.0, 0.0, 9.0, 7.0]));
        let scales = Scales {
            arrow: 1.0,
            force: 1.0,
            impulse: 1.0,
            usual_mass: 1.0,
            top_speed: 1.0,
            masses: [1.0; 2],
        };
        let style =
            Style { theme: Theme::DARK, shading: Shading::Speed, scales, is_close_up: false };
        let (kept, mut made) = (KeptPainting::default(), 0);
        let seen = [0.0, 60.0, 60.0, 60.0].map(|by| {
            camera.pan(vec2(by, 0.0));
            let (_, shift) = kept.get(MANY, style.clone(), &camera, |_| {
                made += 1;
                Painting::default()
            });
            (made, shift.x.round())
        });
        assert_eq!(seen, [(1, 0.0), (1, 60.0), (1, 120.0), (2, 0.0)]);
    }
}
