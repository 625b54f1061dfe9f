//! A window procedure that stands before miniquad's, and turns input into signals.
//!
//! Miniquad's does not follow a drag out of the window, names keys by their US places, forces
//! the input method open, and ends the program when a folder is dropped.
#![allow(
    clippy::missing_const_for_thread_local,
    reason = "they are const; Clippy misreads this target"
)]

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::ptr::null_mut;

use egui::{MouseWheelUnit, PointerButton, Vec2, pos2};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Input::Ime::ISC_SHOWUICOMPOSITIONWINDOW;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    ReleaseCapture, SetCapture, TME_LEAVE, TRACKMOUSEEVENT, TrackMouseEvent,
};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{Signal, input_method, keyboard};
use crate::app::platform::Arrival;

const WM_MOUSELEAVE: u32 = 0x02a3;
/// The bits of a mouse message's `wparam` that stand for the left, right and middle buttons.
const ANY_BUTTON: WPARAM = 0x13;

thread_local! {
    static SIGNALS: RefCell<Vec<Signal>> = const { RefCell::new(Vec::new()) };
    /// The first half of a character that takes two UTF-16 units.
    static SURROGATE: Cell<Option<u16>> = const { Cell::new(None) };
    /// Whether the mouse is captured for a drag that has not ended.
    static IS_DRAGGING: Cell<bool> = const { Cell::new(false) };
    static HOOK: Cell<HHOOK> = const { Cell::new(null_mut()) };
}

/// The window first takes the focus as it is shown, before any of our code would otherwise run.
pub fn intercept_at_first_focus() {
    unsafe extern "system" fn hook(code: i32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
        if code == HCBT_SETFOCUS as i32 && wparam != 0 {
            intercept(wparam as HWND);
        }
        // SAFETY: the call is passed on as it came.
        unsafe { CallNextHookEx(null_mut(), code, wparam, lparam) }
    }
    // SAFETY: the hook is for this thread alone, and its code lasts as long as the program.
    HOOK.set(unsafe { SetWindowsHookExW(WH_CBT, Some(hook), null_mut(), GetCurrentThreadId()) });
}

/// Doing it again changes nothing.
pub fn intercept(window: HWND) {
    let hook = HOOK.replace(null_mut());
    if !hook.is_null() {
        // SAFETY: the hook is this thread's, and is removed only once.
        unsafe { UnhookWindowsHookEx(hook) };
    }
    // SAFETY: the window is open, and is this thread's.
    unsafe { SetWindowSubclass(window, Some(procedure), 0, 0) };
}

pub fn take_signals() -> Vec<Signal> {
    SIGNALS.take()
}

fn send(signal: Signal) {
    SIGNALS.with_borrow_mut(|signals| signals.extend([Signal::Held(keyboard::held()), signal]));
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _id: usize,
    _data: usize,
) -> LRESULT {
    let at = pos2((lparam as i16).into(), ((lparam >> 16) as i16).into());
    let notches = f32::from((wparam >> 16) as i16) / WHEEL_DELTA as f32;
    // SAFETY: the message is one that came for this window.
    let by_default = |lparam| unsafe { DefWindowProcW(window, message, wparam, lparam) };
    let button = |button, pressed| {
        if pressed {
            input_method::complete(window);
        }
        send(Signal::Button(button, at, pressed));
        capture(window, wparam & ANY_BUTTON != 0);
    };
    match message {
        WM_LBUTTONDOWN | WM_LBUTTONUP => button(PointerButton::Primary, message == WM_LBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => {
            button(PointerButton::Secondary, message == WM_RBUTTONDOWN)
        }
        WM_MBUTTONDOWN | WM_MBUTTONUP => button(PointerButton::Middle, message == WM_MBUTTONDOWN),
        WM_MOUSEMOVE => {
            send(Signal::Moved(at));
            watch_for_leaving(window);
        }
        WM_MOUSELEAVE => send(Signal::Left),
        WM_MOUSEWHEEL => send(Signal::Wheel(MouseWheelUnit::Line, Vec2::Y * notches)),
        WM_MOUSEHWHEEL => send(Signal::Wheel(MouseWheelUnit::Line, Vec2::X * -notches)),
        WM_CAPTURECHANGED if IS_DRAGGING.replace(false) => send(Signal::Interrupted),
        WM_KILLFOCUS => send(Signal::Interrupted),
        WM_KEYDOWN | WM_SYSKEYDOWN => send(Signal::Key(keyboard::stroke(window, wparam, lparam))),
        WM_KEYUP | WM_SYSKEYUP => send(Signal::Held(keyboard::held())),
        WM_CHAR => send(Signal::Text(text_of(wparam as u16))),
        WM_IME_COMPOSITION => {
            input_method::changes(window, lparam).for_each(send);
            return 0;
        }
        WM_IME_STARTCOMPOSITION => return 0,
        WM_IME_ENDCOMPOSITION => send(Signal::Composing(String::new())),
        WM_IME_SETCONTEXT => return by_default(lparam & !(ISC_SHOWUICOMPOSITIONWINDOW as LPARAM)),
        // At each of these, miniquad would switch on an input method that the user has switched off.
        WM_SETFOCUS | WM_IME_NOTIFY => return by_default(lparam),
        WM_DROPFILES => {
            send(Signal::Arrival(dropped(wparam as HDROP)));
            return 0;
        }
        _ => {}
    }
    // SAFETY: the message is passed on as it came.
    unsafe { DefSubclassProc(window, message, wparam, lparam) }
}

fn capture(window: HWND, is_dragging: bool) {
    if IS_DRAGGING.replace(is_dragging) == is_dragging {
        return;
    }
    // SAFETY: the window is open.
    unsafe {
        if is_dragging {
            SetCapture(window);
        } else {
            ReleaseCapture();
            watch_for_leaving(window);
        }
    }
}

fn watch_for_leaving(window: HWND) {
    let mut wish = TRACKMOUSEEVENT {
        cbSize: size_of::<TRACKMOUSEEVENT>() as u32,
        dwFlags: TME_LEAVE,
        hwndTrack: window,
        dwHoverTime: 0,
    };
    // SAFETY: the struct is whole, and says how large it is.
    unsafe { TrackMouseEvent(&mut wish) };
}

fn text_of(unit: u16) -> String {
    let units = SURROGATE.take().into_iter().chain([unit]);
    SURROGATE.set(Some(unit).filter(|unit| (0xd800..0xdc00).contains(unit)));
    char::decode_utf16(units).flatten().collect()
}

/// The first of the files.
fn dropped(files: HDROP) -> Arrival {
    // SAFETY: the first call gives the length, and the second writes that and a zero after it.
    unsafe {
        let length = DragQueryFileW(files, 0, null_mut(), 0);
        let mut units = vec![0; length as usize + 1];
        DragQueryFileW(files, 0, units.as_mut_ptr(), length + 1);
        DragFinish(files);
        Arrival::File(OsString::from_wide(&units[..length as usize]).into())
    }
}
