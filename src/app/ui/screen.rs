//! How much room there is, and whether a finger or a mouse is at work.

use egui::{Context, Panel, Ui, vec2};

/// Points. A window that is narrower or lower than this has no room for panels beside the canvas.
const LEAST_LARGE: egui::Vec2 = vec2(840.0, 500.0);
/// Points: the least side of a control on a small screen, which a finger can hit.
pub const FINGER: f32 = 40.0;
/// Points: the width of a sheet that stands at the side.
const SIDE_SHEET: f32 = 304.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Large,
    /// A phone or a small tablet, held either way.
    Upright,
    Sideways,
}

impl Screen {
    pub fn of(context: &Context) -> Self {
        match context.content_rect().size() {
            size if size.x >= LEAST_LARGE.x && size.y >= LEAST_LARGE.y => Self::Large,
            size if size.x < size.y => Self::Upright,
            _ => Self::Sideways,
        }
    }

    pub fn is_small(self) -> bool {
        self != Self::Large
    }

    /// A panel at the foot of an upright screen, which takes this `share` of the height that is
    /// left, or at the right of a wide one.
    pub fn sheet(self, ui: &Ui, name: &str, share: f32) -> Panel {
        let panel = match self {
            Self::Upright => {
                Panel::bottom(name).exact_size((ui.available_height() * share).round())
            }
            _ => Panel::right(name).exact_size(SIDE_SHEET),
        };
        panel.resizable(false)
    }
}

/// Whether to expect a finger: the screen has been touched, or it is as small as a phone's.
pub fn is_touched(context: &Context) -> bool {
    context.input(|input| input.has_touch_screen()) || Screen::of(context).is_small()
}
