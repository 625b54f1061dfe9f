//! What a key types under the layout that is in force.

use egui::Key;
use windows_sys::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::{MSG, PM_NOREMOVE, PeekMessageW, WM_CHAR};

use crate::app::platform::keys::{Held, Keystroke, at_scan_code, is_printable};

/// As they were at the message that is being handled.
pub fn held() -> Held {
    // SAFETY: any number may be asked about.
    let is_down = |key: VIRTUAL_KEY| unsafe { GetKeyState(key.into()) } < 0;
    // AltGr comes as the left Ctrl with the right Alt.
    let is_alt_gr = is_down(VK_RMENU) && is_down(VK_LCONTROL);
    Held {
        shift: is_down(VK_SHIFT),
        ctrl: is_down(VK_CONTROL) && !is_alt_gr,
        alt: is_down(VK_MENU) && !is_alt_gr,
        logo: is_down(VK_LWIN) || is_down(VK_RWIN),
    }
}

/// For a message that a key has gone down.
pub fn stroke(window: HWND, wparam: WPARAM, lparam: LPARAM) -> Keystroke {
    let key = wparam as VIRTUAL_KEY;
    // The scan code, with the bit that sets the arrows, the keypad's slash and so on apart.
    let place = at_scan_code((lparam >> 16) as usize & 0x1ff);
    match named(key) {
        Some(name) => Keystroke { typed: None, place: Some(name) },
        // The input method has taken it.
        None if key == VK_PROCESSKEY => Keystroke { typed: None, place: None },
        None if held().modifiers(false).command => Keystroke { typed: cap(key), place },
        None => Keystroke { typed: next_character(window), place },
    }
}

/// By now the key has been translated, and what it types waits as the next message.
fn next_character(window: HWND) -> Option<char> {
    let mut message = MSG::default();
    // SAFETY: it writes only to the message, and leaves the queue as it is.
    let is_there =
        unsafe { PeekMessageW(&mut message, window, WM_CHAR, WM_CHAR, PM_NOREMOVE) != 0 };
    char::from_u32(message.wParam as u32).filter(|&typed| is_there && is_printable(typed))
}

/// With Ctrl, a key types nothing of use, so this is what it is marked with. Each layout gives the
/// Latin letters' codes to some keys, even a layout that has no such letters.
fn cap(key: VIRTUAL_KEY) -> Option<char> {
    // SAFETY: any number may be asked about. A dead key gives a number that is no character.
    let unshifted = || unsafe { MapVirtualKeyW(key.into(), MAPVK_VK_TO_CHAR) };
    char::from_u32(if (VK_A..=VK_Z).contains(&key) { key.into() } else { unshifted() })
}

/// The keys that type nothing.
fn named(key: VIRTUAL_KEY) -> Option<Key> {
    Some(match key {
        VK_RETURN => Key::Enter,
        VK_TAB => Key::Tab,
        VK_ESCAPE => Key::Escape,
        VK_BACK => Key::Backspace,
        VK_DELETE => Key::Delete,
        VK_HOME => Key::Home,
        VK_END => Key::End,
        VK_PRIOR => Key::PageUp,
        VK_NEXT => Key::PageDown,
        VK_LEFT => Key::ArrowLeft,
        VK_RIGHT => Key::ArrowRight,
        VK_UP => Key::ArrowUp,
        VK_DOWN => Key::ArrowDown,
        VK_F1..=VK_F24 => return Key::from_name(&format!("F{}", key - VK_F1 + 1)),
        _ => return None,
    })
}
