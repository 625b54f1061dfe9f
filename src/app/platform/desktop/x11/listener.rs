//! The thread that reads X11's events, and passes them on as signals.

use std::sync::mpsc::Sender;

use egui::{MouseWheelUnit, PointerButton, Vec2, pos2};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ButtonPressEvent, NotifyDetail};

use super::drop::Drops;
use super::keyboard::{Keyboard, held};
use super::{Server, Signal};

/// Returns when the connection or the window has closed.
pub fn listen(server: &Server, sender: &Sender<Signal>) {
    let (mut keyboard, mut drops) = (Keyboard::default(), Drops::default());
    while let Ok(event) = server.connection.wait_for_event() {
        let signals = match event {
            Event::KeyPress(key) => keyboard.key(server, &key, true),
            Event::KeyRelease(key) => keyboard.key(server, &key, false),
            Event::ButtonPress(button) => Ok(of_button(&button, true)),
            Event::ButtonRelease(button) => Ok(of_button(&button, false)),
            Event::MotionNotify(motion) => {
                Ok(vec![Signal::Held(held(motion.state)), moved(motion.event_x, motion.event_y)])
            }
            Event::EnterNotify(crossing) => Ok(vec![moved(crossing.event_x, crossing.event_y)]),
            Event::LeaveNotify(_) => Ok(vec![Signal::Left]),
            // Where the keys simply follow the pointer, the focus leaves with it in mid-drag.
            Event::FocusOut(focus) if focus.detail != NotifyDetail::POINTER => {
                Ok(vec![Signal::Interrupted])
            }
            Event::ClientMessage(message) => drops.answer(server, &message).map(|()| Vec::new()),
            Event::SelectionNotify(notice) => {
                drops.receive(server, &notice).map(|signal| vec![signal])
            }
            _ => continue,
        };
        // A request fails when the window that it names has just closed. Nothing is left to do then.
        if signals.unwrap_or_default().into_iter().any(|signal| sender.send(signal).is_err()) {
            return;
        }
    }
}

fn moved(x: i16, y: i16) -> Signal {
    Signal::Moved(pos2(x.into(), y.into()))
}

fn of_button(event: &ButtonPressEvent, pressed: bool) -> Vec<Signal> {
    let at = pos2(event.event_x.into(), event.event_y.into());
    let button = |button| Signal::Button(button, at, pressed);
    let notch = |toward| Signal::Wheel(MouseWheelUnit::Line, toward);
    let signal = match event.detail {
        1 => button(PointerButton::Primary),
        2 => button(PointerButton::Middle),
        3 => button(PointerButton::Secondary),
        4 if pressed => notch(Vec2::Y),
        5 if pressed => notch(-Vec2::Y),
        6 if pressed => notch(Vec2::X),
        7 if pressed => notch(-Vec2::X),
        _ => return Vec::new(),
    };
    vec![Signal::Held(held(event.state)), signal]
}
