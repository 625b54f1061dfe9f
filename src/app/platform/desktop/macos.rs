//! macOS. Miniquad's events serve, and AppKit is asked for the rest.
//!
//! Nothing here runs AppKit's event loop or resizes the window, as either could start a frame within
//! the frame.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Key, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{NSApplication, NSEventType, NSScreen, NSView, NSWindow};
use objc2_core_graphics::{CGEventSource, CGEventSourceStateID, CGEventType};
use objc2_foundation::{NSLocale, NSString};

use super::{Arrival, NAME, Signal, fitted};
use crate::app::platform::keys::{Held, Keystroke};

pub const ADVICE: &str = "It needs OpenGL 3.2, and a user who is logged in at the screen.";

/// The time between two looks for input.
const BETWEEN_LOOKS: Duration = Duration::from_millis(4);
/// Seconds after any input in which frames are not held back.
const WAKEFUL: f64 = 0.25;
const ANY_INPUT: CGEventType = CGEventType(u32::MAX);
/// Points that the title bar takes.
const TITLE_BAR: f64 = 28.0;
/// What miniquad reports for one notch of a mouse wheel. For a trackpad it reports points.
const NOTCH: f32 = 10.0;

pub struct Native {
    application: Retained<NSApplication>,
    window: Retained<NSWindow>,
    subscriber: usize,
    signals: Vec<Signal>,
    is_trackpad: bool,
    was_hovered: bool,
}

/// Other disks are folders of this one.
pub fn drives() -> Vec<PathBuf> {
    vec!["/Volumes".into()]
}

/// The decimal mark of the user's region. It has no separator of lists.
pub fn marks_of_the_region() -> [Option<char>; 2] {
    [NSLocale::currentLocale().decimalSeparator().to_string().chars().next(), None]
}

impl Native {
    pub fn prepare() {}

    pub fn first_title_and_size(size: [u32; 2]) -> (String, [u32; 2]) {
        let screen = MainThreadMarker::new().and_then(NSScreen::mainScreen);
        let free = screen.map(|screen| screen.visibleFrame().size);
        let room =
            free.map_or(size, |free| [free.width, free.height - TITLE_BAR].map(|side| side as u32));
        (NAME.into(), fitted(size, 1.0, room))
    }

    #[allow(unsafe_code)]
    pub fn attach(_size: [u32; 2]) -> Result<Self, String> {
        let main_thread = MainThreadMarker::new().ok_or("this is not the main thread")?;
        // SAFETY: miniquad's view is an NSView, and lasts as long as its window.
        let view = unsafe { window::apple_view().cast::<NSView>().as_ref() };
        Ok(Self {
            application: NSApplication::sharedApplication(main_thread),
            window: view.and_then(NSView::window).ok_or("the window was not found")?,
            subscriber: register_input_subscriber(),
            signals: Vec::new(),
            is_trackpad: true,
            was_hovered: false,
        })
    }

    pub fn signals(&mut self) -> Vec<Signal> {
        let last = self.application.currentEvent();
        if let Some(scroll) = last.filter(|event| event.r#type() == NSEventType::ScrollWheel) {
            self.is_trackpad = scroll.hasPreciseScrollingDeltas();
        }
        repeat_all_miniquad_input(self, self.subscriber);
        let is_hovered = self.is_hovered();
        // AppKit goes on reporting moves outside the window.
        let has_moved = self.signals.iter().any(|signal| matches!(signal, Signal::Moved(_)));
        if (std::mem::replace(&mut self.was_hovered, is_hovered) || has_moved) && !is_hovered {
            self.signals.push(Signal::Left);
        }
        let dropped = macroquad::input::get_dropped_files().into_iter().find_map(|file| file.path);
        self.signals.extend(dropped.map(|path| Signal::Arrival(Arrival::File(path))));
        std::mem::take(&mut self.signals)
    }

    fn is_hovered(&self) -> bool {
        let (at, size) =
            (self.window.mouseLocationOutsideOfEventStream(), self.window.contentLayoutRect().size);
        (0.0..size.width).contains(&at.x) && (0.0..size.height).contains(&at.y)
    }

    /// What is not input, such as the Dock's request to quit, is seen only between two frames.
    pub fn longest_rest(&self) -> Duration {
        Duration::from_millis(100)
    }

    pub fn await_input(&mut self, patience: Duration) -> bool {
        let session = CGEventSourceStateID::CombinedSessionState;
        let is_recent = CGEventSource::seconds_since_last_event_type(session, ANY_INPUT) < WAKEFUL;
        let has_input = is_recent && (self.application.isActive() || self.is_hovered());
        if !has_input {
            std::thread::sleep(patience.min(BETWEEN_LOOKS));
        }
        has_input
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.setTitle(&NSString::from_str(title));
    }

    pub fn set_caret(&mut self, _caret: Option<Pos2>) {}

    fn hold(&mut self, KeyMods { shift, ctrl, alt, logo }: KeyMods) {
        self.signals.push(Signal::Held(Held { shift, ctrl, alt, logo }));
    }

    fn button(&mut self, button: MouseButton, at: Pos2, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        self.signals.push(Signal::Button(button, at, pressed));
    }
}

/// Miniquad names a key by its US place, and mostly as egui does.
fn place_of(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        _ => Key::from_name(&format!("{code:?}").replace("Key", "").replace("Kp", "Numpad")),
    }
}

impl EventHandler for Native {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.signals.push(Signal::Moved(pos2(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.signals.push(if self.is_trackpad {
            Signal::Wheel(MouseWheelUnit::Point, vec2(x, y))
        } else {
            Signal::Wheel(MouseWheelUnit::Line, vec2(x, y) / NOTCH)
        });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, pos2(x, y), true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, pos2(x, y), false);
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, _repeat: bool) {
        self.hold(mods);
        self.signals.push(Signal::Key(Keystroke { typed: None, place: place_of(code) }));
    }

    /// It comes straight after its key.
    fn char_event(&mut self, character: char, _mods: KeyMods, _repeat: bool) {
        if let Some(Signal::Key(stroke)) = self.signals.last_mut() {
            stroke.typed = Some(character);
        }
        self.signals.push(Signal::Text(character.into()));
    }

    fn key_up_event(&mut self, _code: KeyCode, mods: KeyMods) {
        self.hold(mods);
    }

    /// Also sent when the window loses the focus.
    fn window_minimized_event(&mut self) {
        self.signals.push(Signal::Interrupted);
    }
}
