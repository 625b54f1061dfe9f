//! Windows: the window's size and title, and waiting for input. `messages` reads the input.
#![allow(unsafe_code)]

mod input_method;
mod keyboard;
mod messages;

use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::time::Duration;

use egui::Pos2;
use macroquad::miniquad::window;
use windows_sys::Win32::Foundation::{HWND, RECT, WAIT_TIMEOUT};
use windows_sys::Win32::Globalization::{GetLocaleInfoEx, LOCALE_SDECIMAL, LOCALE_SLIST};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, WindowFromDC,
};
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::Storage::FileSystem::GetLogicalDrives;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetClientRect, GetWindowRect, MWMO_INPUTAVAILABLE, MsgWaitForMultipleObjectsEx, QS_ALLINPUT,
    SWP_NOZORDER, SetWindowPos, SetWindowTextW,
};

use super::{NAME, Signal, fitted};

pub const ADVICE: &str = "It needs OpenGL 2.1 or newer, which comes with the graphics card's \
                          driver. Update that driver; in a virtual machine, turn on 3D acceleration.";

pub struct Native {
    window: HWND,
    caret: Option<Pos2>,
}

pub fn drives() -> Vec<PathBuf> {
    // SAFETY: it takes nothing, and gives a bit for each letter.
    let present = unsafe { GetLogicalDrives() };
    let letters = ('A'..='Z').zip(0..).filter(|&(_, bit)| present & (1 << bit) != 0);
    letters.map(|(letter, _)| format!("{letter}:\\").into()).collect()
}

/// The decimal mark and the separator of lists, as Excel takes them from the user's settings.
pub fn marks_of_the_region() -> [Option<char>; 2] {
    [LOCALE_SDECIMAL, LOCALE_SLIST].map(|setting| {
        let mut units = [0; 8];
        // SAFETY: it writes no more units than it is told of. A null name is the user's own locale.
        let written =
            unsafe { GetLocaleInfoEx(null(), setting, units.as_mut_ptr(), units.len() as i32) };
        char::from_u32(units[0].into()).filter(|_| written > 1)
    })
}

impl Native {
    /// Called before the window is made.
    pub fn prepare() {
        messages::intercept_at_first_focus();
    }

    pub fn first_title_and_size(size: [u32; 2]) -> (String, [u32; 2]) {
        (NAME.into(), size)
    }

    pub fn attach(size: [u32; 2]) -> Result<Self, String> {
        // SAFETY: both give null where there is no context or no window.
        let handle = unsafe { WindowFromDC(wglGetCurrentDC()) };
        if handle.is_null() {
            return Err("the window was not found".into());
        }
        messages::intercept(handle);
        window::set_ime_enabled(false);
        let native = Self { window: handle, caret: None };
        native.fit(size);
        Ok(native)
    }

    /// The window was opened at so many pixels, whatever the screen's scale and size. This centres it
    /// in what the task bar leaves free.
    fn fit(&self, size: [u32; 2]) {
        let (mut outer, mut inner) = (RECT::default(), RECT::default());
        let mut monitor =
            MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        // SAFETY: the window is open, and each call writes only to the struct that it is given.
        let is_measured = unsafe {
            GetWindowRect(self.window, &mut outer) != 0
                && GetClientRect(self.window, &mut inner) != 0
                && GetMonitorInfoW(
                    MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST),
                    &mut monitor,
                ) != 0
        };
        if !is_measured {
            return;
        }
        let sides = |rect: RECT| [rect.right - rect.left, rect.bottom - rect.top];
        let frame = [0, 1].map(|axis| sides(outer)[axis] - sides(inner)[axis]);
        let free = sides(monitor.rcWork);
        let room = [0, 1].map(|axis| (free[axis] - frame[axis]).max(1) as u32);
        let inside = fitted(size, window::dpi_scale(), room);
        let [width, height] = [0, 1].map(|axis| inside[axis] as i32 + frame[axis]);
        let left = monitor.rcWork.left + (free[0] - width) / 2;
        let top = monitor.rcWork.top + (free[1] - height) / 2;
        // SAFETY: the window is open.
        unsafe { SetWindowPos(self.window, null_mut(), left, top, width, height, SWP_NOZORDER) };
    }

    pub fn signals(&mut self) -> Vec<Signal> {
        messages::take_signals()
    }

    /// Windows calls a program hung if it takes no message for five seconds.
    pub fn longest_rest(&self) -> Duration {
        Duration::from_secs(2)
    }

    /// Miniquad hands out the messages once this frame has ended.
    pub fn await_input(&mut self, patience: Duration) -> bool {
        let milliseconds = patience.as_millis() as u32 + 1;
        // SAFETY: there are no handles to read.
        let woken_by = unsafe {
            MsgWaitForMultipleObjectsEx(0, null(), milliseconds, QS_ALLINPUT, MWMO_INPUTAVAILABLE)
        };
        woken_by != WAIT_TIMEOUT
    }

    pub fn set_title(&mut self, title: &str) {
        let title: Vec<u16> = title.encode_utf16().chain([0]).collect();
        // SAFETY: the window is open, and the text ends with a zero.
        unsafe { SetWindowTextW(self.window, title.as_ptr()) };
    }

    pub fn set_caret(&mut self, caret: Option<Pos2>) {
        let old = std::mem::replace(&mut self.caret, caret);
        if caret.is_some() != old.is_some() {
            window::set_ime_enabled(caret.is_some());
        }
        if caret != old {
            caret.into_iter().for_each(|at| window::set_ime_position(at.x as i32, at.y as i32));
            input_method::place_caret(self.window, caret);
        }
    }
}
