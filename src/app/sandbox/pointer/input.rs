//! The events of a frame that are meant for the canvas.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Response, Ui, Vec2};

const ZOOM_PER_POINT: f64 = 0.004;

/// One thing that the pointer did.
pub struct Input {
    pub kind: InputKind,
    pub at: Pos2,
    pub modifiers: Modifiers,
    pub now: f64,
}

pub enum InputKind {
    Press(PointerButton),
    Move,
    Release,
    Zoom(f64),
    /// Two fingers moved so far.
    Pan(Vec2),
    /// Enter was pressed.
    Finish,
}

#[derive(Default)]
pub struct Events {
    /// Where the pointer was last seen.
    pub position: Option<Pos2>,
    /// The click that closes a menu is not for the canvas.
    pub menu_was_open: bool,
}

impl Events {
    /// They come in order.
    pub fn take(&mut self, ui: &Ui, canvas: &Response) -> Vec<Input> {
        let (events, now, modifiers) =
            ui.input(|input| (input.events.clone(), input.time, input.modifiers));
        let is_blocked =
            self.menu_was_open || ui.memory(|memory| memory.top_modal_layer()).is_some();
        let is_free = |at: Pos2| {
            let is_covered = ui.ctx().layer_id_at(at).is_some_and(|layer| layer != ui.layer_id());
            canvas.rect.contains(at) && !is_covered && !is_blocked
        };
        let mut inputs = Vec::new();
        let mut push = |kind, at, modifiers| inputs.push(Input { kind, at, modifiers, now });
        for event in events {
            match event {
                Event::PointerMoved(at) => self.position = Some(at),
                Event::PointerButton { pos, button, pressed: true, modifiers } if is_free(pos) => {
                    self.position = Some(pos);
                    push(InputKind::Press(button), pos, modifiers);
                }
                Event::PointerButton { pos, pressed: false, modifiers, .. } => {
                    push(InputKind::Move, pos, modifiers);
                    push(InputKind::Release, pos, modifiers);
                }
                Event::Key { key: Key::Enter, pressed: true, .. } if !is_blocked => {
                    push(InputKind::Finish, Pos2::ZERO, modifiers)
                }
                _ => {}
            }
        }
        if let Some(at) = self.position {
            push(InputKind::Move, at, modifiers);
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (f64::from(scroll) * ZOOM_PER_POINT).exp() * f64::from(pinch);
            if let Some(fingers) = ui.ctx().multi_touch().filter(|_| canvas.contains_pointer()) {
                push(InputKind::Pan(fingers.translation_delta), at, modifiers);
            }
            if factor != 1.0 && canvas.contains_pointer() {
                push(InputKind::Zoom(factor), at, modifiers);
            }
        }
        self.menu_was_open = ui.ctx().any_popup_open();
        inputs
    }
}
