//! The console that Windows opens for a program that is started by a double click.
//!
//! The program is built for a console, so that a shell waits for its commands and shows their output.
#![allow(unsafe_code)]

use std::io::{self, IsTerminal};
use std::ptr::null_mut;

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

use super::Failure;

/// Closes the console while `run` shows the window, if no shell is using it. A failure is then
/// shown in a message box, as there is nowhere to print it.
pub fn close_if_unshared(run: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as it is said to have. Nothing is being printed.
    let is_closed = io::stderr().is_terminal()
        && unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 };
    let outcome = run();
    if let (true, Err(Failure::Refused(why) | Failure::Failed(why))) = (is_closed, &outcome) {
        let [text, title] =
            [why, "Tangency"].map(|it| it.encode_utf16().chain([0]).collect::<Vec<_>>());
        // SAFETY: both texts end with a zero.
        unsafe { MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
    outcome
}
