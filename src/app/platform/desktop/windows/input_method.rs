//! Text that an input method composes. The field shows it, and the system only the candidates.

use std::ptr::null_mut;

use egui::Pos2;
use windows_sys::Win32::Foundation::{HWND, LPARAM};
use windows_sys::Win32::UI::Input::Ime::{
    CPS_COMPLETE, GCS_COMPSTR, GCS_RESULTSTR, HIMC, ImmGetCompositionStringW, ImmGetContext,
    ImmNotifyIME, ImmReleaseContext, NI_COMPOSITIONSTR,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateCaret, DestroyCaret, SetCaretPos};

use super::Signal;

/// The window has no context while no field is being typed in.
fn with_context<T>(window: HWND, work: impl FnOnce(HIMC) -> T) -> Option<T> {
    // SAFETY: the window is open, and a context that was got is given back.
    unsafe {
        let context = Some(ImmGetContext(window)).filter(|context| !context.is_null())?;
        let result = work(context);
        ImmReleaseContext(window, context);
        Some(result)
    }
}

fn text(window: HWND, which: u32) -> String {
    // SAFETY: the first call gives the length in bytes, and the second writes no more than that.
    let read = |context| unsafe {
        let bytes = ImmGetCompositionStringW(context, which, null_mut(), 0).max(0) as u32;
        let mut units = vec![0_u16; bytes.div_ceil(2) as usize];
        ImmGetCompositionStringW(context, which, units.as_mut_ptr().cast(), bytes);
        String::from_utf16_lossy(&units)
    };
    with_context(window, read).unwrap_or_default()
}

/// For `WM_IME_COMPOSITION`. One message can end a composition and begin the next, as in Korean.
/// With no flags at all, the composition has been cancelled.
pub fn changes(window: HWND, flags: LPARAM) -> impl Iterator<Item = Signal> {
    let has = |which: u32| flags as u32 & which != 0;
    let result = has(GCS_RESULTSTR).then(|| Signal::Composed(text(window, GCS_RESULTSTR)));
    let so_far =
        (has(GCS_COMPSTR) || flags == 0).then(|| Signal::Composing(text(window, GCS_COMPSTR)));
    result.into_iter().chain(so_far)
}

/// Has the input method hand over what it has so far, as it does in any edit control at a click.
pub fn complete(window: HWND) {
    // SAFETY: the context is the window's.
    with_context(window, |context| unsafe {
        ImmNotifyIME(context, NI_COMPOSITIONSTR, CPS_COMPLETE, 0)
    });
}

/// Some input methods put their candidates at the system's caret, which is never shown.
pub fn place_caret(window: HWND, at: Option<Pos2>) {
    // SAFETY: the window is open, and a new caret takes the old one's place.
    unsafe {
        match at {
            Some(at) => {
                CreateCaret(window, null_mut(), 1, 1);
                SetCaretPos(at.x as i32, at.y as i32)
            }
            None => DestroyCaret(),
        }
    };
}
