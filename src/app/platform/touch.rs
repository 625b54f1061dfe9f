//! Fingers as a pointer: one taps and drags, one that rests is a right click, and two pan and pinch.
//!
//! A finger is not pressed until it moves or lifts. So the first finger of a pinch grabs and draws
//! nothing, though it lands a moment before the second.

use egui::{Event, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase};

/// Points that a resting finger may wander.
const SLOP: f32 = 8.0;
/// Seconds of rest that ask for a menu.
const LONG_PRESS: f64 = 0.6;

#[derive(Clone, Copy, Default)]
enum Gesture {
    #[default]
    None,
    /// One finger has rested here since this time.
    Undecided(Pos2, f64),
    Drag,
    /// The fingers are no pointer until all have lifted.
    Spent,
}

#[derive(Default)]
pub struct Fingers {
    down: Vec<(u64, Pos2)>,
    gesture: Gesture,
}

fn button(button: PointerButton, pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

fn click(which: PointerButton, at: Pos2) -> [Event; 3] {
    [Event::PointerMoved(at), button(which, at, true), button(which, at, false)]
}

impl Fingers {
    pub fn touch(&mut self, id: u64, phase: TouchPhase, at: Pos2, now: f64, out: &mut Vec<Event>) {
        // From these, egui works out the pan and the zoom of two fingers.
        let device_id = TouchDeviceId(0);
        let touch = Event::Touch { device_id, id: TouchId(id), phase, pos: at, force: None };
        self.down.retain(|&(other, _)| other != id);
        let other = self.down.first().map(|&(_, at)| at);
        if matches!(phase, TouchPhase::Start | TouchPhase::Move) {
            self.down.push((id, at));
        }
        self.gesture = match (self.gesture, phase, other) {
            (Gesture::None, TouchPhase::Start, None) => Gesture::Undecided(at, now),
            (Gesture::Undecided(from, _), TouchPhase::Move, _) if from.distance(at) > SLOP => {
                let press = button(PointerButton::Primary, from, true);
                out.extend([Event::PointerMoved(from), press, Event::PointerMoved(at)]);
                Gesture::Drag
            }
            (Gesture::Undecided(from, _), TouchPhase::End, _) => {
                out.extend(click(PointerButton::Primary, from));
                Gesture::Spent
            }
            (Gesture::Drag, TouchPhase::Move, _) => {
                out.push(Event::PointerMoved(at));
                Gesture::Drag
            }
            (Gesture::Drag, _, first) => {
                out.push(button(PointerButton::Primary, first.unwrap_or(at), false));
                Gesture::Spent
            }
            (gesture, TouchPhase::Move, _) => gesture,
            _ => Gesture::Spent,
        };
        match self.down[..] {
            [(_, first), (_, second)] => out.push(Event::PointerMoved(first.lerp(second, 0.5))),
            [] => self.gesture = Gesture::None,
            _ => {}
        }
        out.push(touch);
        if self.down.is_empty() {
            out.push(Event::PointerGone);
        }
    }

    /// Whether time alone may bring an event.
    pub fn is_waiting(&self) -> bool {
        matches!(self.gesture, Gesture::Undecided(..))
    }

    pub fn tick(&mut self, now: f64, out: &mut Vec<Event>) {
        if let Gesture::Undecided(at, since) = self.gesture
            && now - since >= LONG_PRESS
        {
            out.extend(click(PointerButton::Secondary, at));
            self.gesture = Gesture::Spent;
        }
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{End, Move, Start};
    use egui::pos2;

    use super::*;

    /// Each press and release that these touches make, with its x. A touch takes `pace` seconds.
    fn buttons(touches: &[(u64, TouchPhase, f32)], pace: f64) -> Vec<(PointerButton, bool, f32)> {
        let (mut fingers, mut events) = (Fingers::default(), Vec::new());
        for (&(id, phase, x), step) in touches.iter().zip(0..) {
            let now = f64::from(step) * pace;
            fingers.tick(now, &mut events);
            fingers.touch(id, phase, pos2(x, 0.0), now, &mut events);
        }
        assert_eq!(events.last(), Some(&Event::PointerGone));
        let of_button = |event| match event {
            Event::PointerButton { button, pressed, pos, .. } => Some((button, pressed, pos.x)),
            _ => None,
        };
        events.into_iter().filter_map(of_button).collect()
    }

    #[test]
    fn one_finger_taps_drags_or_asks_for_a_menu() {
        let (left, right) = (PointerButton::Primary, PointerButton::Secondary);
        let shaky = [(1, Start, 10.0), (1, Move, 13.0), (1, End, 13.0)];
        assert_eq!(buttons(&shaky, 0.1), [(left, true, 10.0), (left, false, 10.0)]);
        assert_eq!(buttons(&shaky, 1.0), [(right, true, 10.0), (right, false, 10.0)]);
        let drag = [(1, Start, 10.0), (1, Move, 50.0), (1, End, 60.0)];
        assert_eq!(buttons(&drag, 0.1), [(left, true, 10.0), (left, false, 60.0)]);
    }

    #[test]
    fn a_second_finger_presses_nothing_and_ends_a_drag_where_it_is() {
        let lift = [(2, Move, 300.0), (2, End, 300.0), (1, Move, 90.0), (1, End, 90.0)];
        let pinch = [&[(1, Start, 10.0), (2, Start, 200.0)][..], &lift].concat();
        assert_eq!(buttons(&pinch, 0.3), []);
        let late = [&[(1, Start, 10.0), (1, Move, 50.0), (2, Start, 200.0)][..], &lift].concat();
        let left = PointerButton::Primary;
        assert_eq!(buttons(&late, 0.1), [(left, true, 10.0), (left, false, 50.0)]);
    }
}
