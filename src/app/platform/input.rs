//! Turns the window's events into egui's, in the order they came.

use std::time::Instant;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

/// What the system reports for one notch of a mouse wheel.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};

pub struct Input {
    subscriber: usize,
    opened: Instant,
    events: Vec<Event>,
    modifiers: Modifiers,
    pixels_per_point: f32,
}

impl Input {
    pub fn new() -> Self {
        Self {
            subscriber: register_input_subscriber(),
            opened: Instant::now(),
            events: Vec::new(),
            modifiers: Modifiers::NONE,
            pixels_per_point: 1.0,
        }
    }

    /// Everything that has happened since the last call.
    pub fn collect(&mut self, [width, height]: [u32; 2], scale: f32, zoom: f32) -> RawInput {
        self.pixels_per_point = scale * zoom;
        repeat_all_miniquad_input(self, self.subscriber);
        let size = vec2(width as f32, height as f32) / self.pixels_per_point;
        let mut raw = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events: self.events.drain(..one_frame(&self.events)).collect(),
            ..Default::default()
        };
        raw.viewports.entry(raw.viewport_id).or_default().native_pixels_per_point = Some(scale);
        raw
    }

    /// Makes the clipboard's text the next event.
    pub fn paste(&mut self) {
        let text = window::clipboard_get().map(|text| text.replace("\r\n", "\n"));
        self.events.extend(text.map(Event::Paste));
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) {
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    fn key(&mut self, code: KeyCode, mut mods: KeyMods, pressed: bool) {
        // X11 reports the modifiers as they were before this key.
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => mods.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => mods.ctrl = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => mods.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => mods.logo = pressed,
            _ => {}
        }
        let modifiers = modifiers_of(mods);
        self.set_modifiers(modifiers);
        let Some(key) = key_of(code) else { return };
        match key {
            Key::C if pressed && modifiers.command => self.events.push(Event::Copy),
            Key::X if pressed && modifiers.command => self.events.push(Event::Cut),
            Key::V if pressed && modifiers.command => self.paste(),
            _ => self.events.push(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }),
        }
    }

    fn button(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        let pos = pos2(x, y) / self.pixels_per_point;
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }
}

/// How many of the events make one frame. Two kinds wait for the next: the release of a press, as a
/// slider would miss a tap that was over within one frame; and a shortcut after typing, as Ctrl+S
/// ends the typing before a field has seen it.
fn one_frame(events: &[Event]) -> usize {
    let (mut has_pressed, mut has_typed) = (false, false);
    let must_wait = |event: &Event| {
        has_pressed |= matches!(event, Event::PointerButton { pressed: true, .. });
        has_typed |= matches!(event, Event::Text(_));
        match event {
            Event::PointerButton { pressed: false, .. } => has_pressed,
            Event::Key { pressed: true, modifiers, .. } => has_typed && modifiers.command,
            _ => false,
        }
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

fn modifiers_of(mods: KeyMods) -> Modifiers {
    let mac_cmd = cfg!(target_os = "macos") && mods.logo;
    let command = if cfg!(target_os = "macos") { mods.logo } else { mods.ctrl };
    Modifiers { alt: mods.alt, ctrl: mods.ctrl, shift: mods.shift, mac_cmd, command }
}

/// The two libraries name most keys alike.
fn key_of(code: KeyCode) -> Option<Key> {
    let name = format!("{code:?}");
    match code {
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        _ => Key::from_name(&name.replace("Key", "").replace("Kp", "Numpad")),
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::PointerMoved(pos2(x, y) / self.pixels_per_point));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: vec2(x, y) / NOTCH,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: self.modifiers,
        });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, x, y, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, x, y, false);
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _repeat: bool) {
        // Windows reports AltGr as Ctrl with Alt, and macOS sends arrow keys as private characters.
        let shortcut = modifiers_of(mods).command && !mods.alt;
        if !shortcut && !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character) {
            self.events.push(Event::Text(character.into()));
        }
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, _repeat: bool) {
        self.key(code, mods, true);
    }

    fn key_up_event(&mut self, code: KeyCode, mods: KeyMods) {
        self.key(code, mods, false);
    }

    /// Also sent when the window loses the focus, after which no key's release is seen.
    fn window_minimized_event(&mut self) {
        self.set_modifiers(Modifiers::NONE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_and_a_shortcut_after_typing_take_two_frames() {
        let (pos, button, modifiers) = (Pos2::ZERO, PointerButton::Primary, Modifiers::COMMAND);
        let [down, up] =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        let save =
            Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers };
        assert_eq!(one_frame(&[up.clone(), down, up.clone()]), 2);
        assert_eq!(one_frame(&[Event::Text("5".into()), save.clone()]), 1);
        assert_eq!(one_frame(&[save, Event::Text("5".into()), up]), 3);
    }
}
