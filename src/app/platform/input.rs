//! Turns the window's signals into egui's events, in the order they came.

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};

use super::keys::{Keystroke, is_printable};
use super::signal::Signal;
use super::touch::Fingers;
use super::{Arrival, Instant};

pub struct Input {
    is_mac: bool,
    opened: Instant,
    events: Vec<Event>,
    modifiers: Modifiers,
    /// The buttons that are down, and where the pointer last was.
    buttons: Vec<PointerButton>,
    pointer: Pos2,
    fingers: Fingers,
    pub arrivals: Vec<Arrival>,
}

impl Input {
    pub fn new(is_mac: bool) -> Self {
        Self {
            is_mac,
            opened: Instant::now(),
            events: Vec::new(),
            modifiers: Modifiers::NONE,
            buttons: Vec::new(),
            pointer: Pos2::ZERO,
            fingers: Fingers::default(),
            arrivals: Vec::new(),
        }
    }

    /// `paste` asks the system for the clipboard's text, which may come at once or as a later signal.
    pub fn take(
        &mut self,
        signal: Signal,
        pixels_per_point: f32,
        paste: &mut dyn FnMut() -> Option<Signal>,
    ) {
        match signal {
            Signal::Held(held) => self.set_modifiers(held.modifiers(self.is_mac)),
            Signal::Key(stroke) => {
                if let Some(pasted) = self.key(stroke, paste) {
                    self.take(pasted, pixels_per_point, paste);
                }
            }
            Signal::Text(mut text) => {
                text.retain(is_printable);
                if !self.modifiers.command && !text.is_empty() {
                    self.events.push(Event::Text(text));
                }
            }
            // The field holds it like any other text, so it is seen, and a save has it.
            Signal::Composing(text) => {
                self.events.push(Event::Ime(ImeEvent::Preedit { text, active_range_chars: None }))
            }
            Signal::Composed(text) => self.events.push(Event::Ime(ImeEvent::Commit(text))),
            Signal::Paste(text) => self.events.push(Event::Paste(text.replace("\r\n", "\n"))),
            Signal::Moved(at) => {
                self.pointer = at / pixels_per_point;
                self.events.push(Event::PointerMoved(self.pointer));
            }
            Signal::Button(button, at, pressed) => {
                self.pointer = at / pixels_per_point;
                self.button(button, pressed);
            }
            // A drag goes on outside the window.
            Signal::Left => {
                self.events.extend(self.buttons.is_empty().then_some(Event::PointerGone))
            }
            Signal::Wheel(unit, delta) => self.events.push(Event::MouseWheel {
                unit,
                delta,
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers,
            }),
            Signal::Zoom(factor) => self.events.push(Event::Zoom(factor)),
            Signal::Touch(id, phase, at) => {
                self.fingers.touch(id, phase, at / pixels_per_point, self.now(), &mut self.events)
            }
            Signal::Interrupted => {
                self.buttons.clone().into_iter().for_each(|button| self.button(button, false));
                self.set_modifiers(Modifiers::NONE);
            }
            Signal::Arrival(arrival) => self.arrivals.push(arrival),
        }
    }

    /// Whether a frame is needed to go on.
    pub fn is_pending(&self) -> bool {
        !self.events.is_empty() || !self.arrivals.is_empty() || self.fingers.is_waiting()
    }

    /// The input of the next frame, in a window of so many pixels.
    pub fn next_frame(&mut self, [width, height]: [u32; 2], scale: f32, zoom: f32) -> RawInput {
        self.fingers.tick(self.now(), &mut self.events);
        let size = vec2(width as f32, height as f32) / (scale * zoom);
        let mut raw = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            time: Some(self.now()),
            events: self.events.drain(..one_frame(&self.events)).collect(),
            ..Default::default()
        };
        raw.viewports.entry(raw.viewport_id).or_default().native_pixels_per_point = Some(scale);
        raw
    }

    fn now(&self) -> f64 {
        self.opened.elapsed().as_secs_f64()
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) {
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    /// Returns the clipboard's answer, if the key pastes.
    fn key(
        &mut self,
        stroke: Keystroke,
        paste: &mut dyn FnMut() -> Option<Signal>,
    ) -> Option<Signal> {
        let (key, modifiers) = stroke.resolve(self.modifiers)?;
        match key {
            Key::C if modifiers.command => self.events.push(Event::Copy),
            Key::X if modifiers.command => self.events.push(Event::Cut),
            Key::V if modifiers.command => return paste(),
            // Nothing depends on a key being held, so no system need report its release.
            _ => self.events.extend([true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            })),
        }
        None
    }

    fn button(&mut self, button: PointerButton, pressed: bool) {
        // The release of a press that began in another window is none of ours.
        if pressed || self.buttons.contains(&button) {
            self.buttons.retain(|&down| down != button);
            self.buttons.extend(pressed.then_some(button));
            let (pos, modifiers) = (self.pointer, self.modifiers);
            self.events.push(Event::PointerButton { pos, button, pressed, modifiers });
        }
    }
}

/// How many of the events make one frame. Three kinds wait for the next: the release of a press, as
/// a slider would miss a tap that was over within one frame; the pointer's leaving after a release,
/// which would hide the click; and a shortcut or a press after typing, as either ends the typing
/// before a field has seen it.
fn one_frame(events: &[Event]) -> usize {
    let (mut has_pressed, mut has_released, mut has_typed) = (false, false, false);
    let must_wait = |event: &Event| {
        has_pressed |= matches!(event, Event::PointerButton { pressed: true, .. });
        has_released |= matches!(event, Event::PointerButton { pressed: false, .. });
        has_typed |= matches!(event, Event::Text(_) | Event::Ime(_));
        match event {
            Event::PointerButton { pressed: false, .. } => has_pressed,
            Event::PointerButton { pressed: true, .. } => has_typed,
            Event::PointerGone => has_released,
            Event::Key { pressed: true, modifiers, .. } => has_typed && modifiers.command,
            _ => false,
        }
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::super::keys::Held;
    use super::*;

    fn events_of(signals: impl IntoIterator<Item = Signal>) -> Vec<Event> {
        let mut input = Input::new(false);
        for signal in signals {
            input.take(signal, 2.0, &mut || Some(Signal::Paste("a\r\nb".into())));
        }
        input.events
    }

    #[test]
    fn a_tap_and_a_shortcut_after_typing_take_two_frames() {
        let (pos, button, modifiers) = (Pos2::ZERO, PointerButton::Primary, Modifiers::COMMAND);
        let [down, up] =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        let save =
            Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers };
        assert_eq!(one_frame(&[up.clone(), down, up.clone()]), 2);
        assert_eq!(one_frame(&[up.clone(), Event::PointerGone]), 1);
        assert_eq!(one_frame(&[Event::Text("5".into()), save.clone()]), 1);
        assert_eq!(one_frame(&[save, Event::Text("5".into()), up]), 3);
    }

    #[test]
    fn a_drag_outlasts_leaving_and_ends_once_when_it_is_interrupted() {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let [down, up] = [true, false].map(|down| Signal::Button(button, pos2(20.0, 20.0), down));
        let outside = Signal::Moved(pos2(-40.0, 20.0));
        let events =
            events_of([down, Signal::Left, outside, Signal::Interrupted, up, Signal::Left]);
        let wanted = [
            Event::PointerButton { pos: pos2(10.0, 10.0), button, pressed: true, modifiers },
            Event::PointerMoved(pos2(-20.0, 10.0)),
            Event::PointerButton { pos: pos2(-20.0, 10.0), button, pressed: false, modifiers },
            Event::PointerGone,
        ];
        assert_eq!(events, wanted);
    }

    #[test]
    fn ctrl_v_pastes_and_types_nothing_but_with_alt_it_types() {
        let press = |alt, typed: char| {
            let key = Signal::Key(Keystroke { typed: Some(typed), place: Some(Key::V) });
            let held = Signal::Held(Held { ctrl: true, alt, ..Held::default() });
            events_of([held, key, Signal::Text(typed.into())]).split_off(1)
        };
        assert_eq!(press(false, 'м'), [Event::Paste("a\nb".into())]);
        assert_eq!(press(true, '@'), [Event::Text("@".into())]);
    }
}
