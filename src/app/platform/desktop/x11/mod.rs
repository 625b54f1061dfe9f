//! X11, through a connection of our own beside miniquad's.
//!
//! Macroquad ends the pointer's grab in every frame, which drops a drag at the window's edge, and
//! miniquad tells neither which key was pressed nor when the pointer left. So an unseen window of
//! ours covers macroquad's, and takes the input.

mod drop;
mod keyboard;
mod listener;

use std::error::Error;
use std::ffi::{c_int, c_void};
use std::path::PathBuf;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use egui::Pos2;
use macroquad::miniquad::native::module::linux::Module;
use macroquad::miniquad::window;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt, CreateWindowAux,
    EventMask, PropMode, Screen, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{NAME, Signal, fitted};

pub const ADVICE: &str = "It needs a running display and OpenGL; on Debian or Ubuntu, install \
                          libgl1, libgl1-mesa-dri, libx11-6, libxi6 and libxkbcommon0.";

/// Points that a window manager's title bar may take.
const TITLE_BAR: f32 = 40.0;
/// How deep a window manager may have put the window among its own.
const DEEPEST: usize = 4;

type X11Result<T> = Result<T, Box<dyn Error>>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_WM_NAME,
        _NET_WM_ICON_NAME,
        _NET_WORKAREA,
        UTF8_STRING,
        URI_LIST: b"text/uri-list",
        XdndActionCopy,
        XdndAware,
        XdndDrop,
        XdndFinished,
        XdndPosition,
        XdndProxy,
        XdndSelection,
        XdndStatus,
    }
}

/// Our connection, and the two windows.
struct Server {
    connection: RustConnection,
    atoms: Atoms,
    window: Window,
    cover: Window,
}

pub struct Native {
    server: Arc<Server>,
    signals: Receiver<Signal>,
    /// A signal that ended a wait.
    first: Option<Signal>,
    miniquad_has_events: Option<Box<dyn Fn() -> bool>>,
}

/// There is one tree of folders.
pub fn drives() -> Vec<PathBuf> {
    Vec::new()
}

/// Miniquad does not give its window's number, so the window is found by this name.
fn first_title() -> String {
    format!("{NAME} {}", std::process::id())
}

/// The decimal mark of the locale that the environment names. It has no separator of lists.
pub fn marks_of_the_region() -> [Option<char>; 2] {
    let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_NUMERIC", "LANG"].into_iter().find_map(set).unwrap_or_default();
    let name = locale.split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    let language = name.split('-').next().unwrap_or_default();
    let known = [&name, language].into_iter().find_map(|it| num_format::Locale::from_name(it).ok());
    [known.and_then(|locale| locale.decimal().chars().next()), None]
}

impl Native {
    pub fn prepare() {}

    pub fn first_title_and_size(size: [u32; 2]) -> (String, [u32; 2]) {
        (first_title(), size)
    }

    pub fn attach(size: [u32; 2]) -> Result<Self, String> {
        let server = Arc::new(Server::connect(size).map_err(|fault| fault.to_string())?);
        let (sender, signals) = mpsc::channel();
        let shared = Arc::clone(&server);
        std::thread::spawn(move || listener::listen(&shared, &sender));
        Ok(Self { server, signals, first: None, miniquad_has_events: watch_miniquad() })
    }

    pub fn signals(&mut self) -> Vec<Signal> {
        self.first.take().into_iter().chain(self.signals.try_iter()).collect()
    }

    /// Under EGL, miniquad's connection cannot be watched, so it has to be given frames.
    pub fn longest_rest(&self) -> Duration {
        Duration::from_millis(if self.miniquad_has_events.is_some() { 10_000 } else { 100 })
    }

    /// A request to close, to resize or to redraw still goes to miniquad.
    pub fn await_input(&mut self, patience: Duration) -> bool {
        self.first = self.first.take().or_else(|| self.signals.recv_timeout(patience).ok());
        self.first.is_some()
            || self.miniquad_has_events.as_ref().is_some_and(|has_events| has_events())
    }

    pub fn set_title(&mut self, title: &str) {
        let Server { connection, atoms, window, .. } = &*self.server;
        // A connection that has broken has taken the window with it.
        for name in [AtomEnum::WM_NAME.into(), atoms._NET_WM_NAME, atoms._NET_WM_ICON_NAME] {
            let (mode, kind) = (PropMode::REPLACE, atoms.UTF8_STRING);
            connection.change_property8(mode, *window, name, kind, title.as_bytes()).ok();
        }
        connection.flush().ok();
    }

    pub fn set_caret(&mut self, _caret: Option<Pos2>) {}
}

impl Server {
    fn connect(size: [u32; 2]) -> X11Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = connection.setup().roots[screen].clone();
        let atoms = Atoms::new(&connection)?.reply()?;
        let window = find(&connection, screen.root, first_title().as_bytes(), DEEPEST);
        let (window, cover) =
            (window.ok_or("the window was not found")?, connection.generate_id()?);
        let server = Self { connection, atoms, window, cover };
        keyboard::prepare(&server)?;
        server.cover_the_window()?;
        drop::invite(&server)?;
        server.fit(size, &screen)?;
        server.connection.sync()?;
        Ok(server)
    }

    fn cover_the_window(&self) -> X11Result<()> {
        let pointer = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::ENTER_WINDOW
            | EventMask::LEAVE_WINDOW;
        // It is cut off at its parent's edges, so it need never be resized.
        let (side, class) = (i16::MAX as u16, WindowClass::INPUT_ONLY);
        let values = CreateWindowAux::new().event_mask(pointer);
        self.connection.create_window(
            0,
            self.cover,
            self.window,
            0,
            0,
            side,
            side,
            0,
            class,
            0,
            &values,
        )?;
        self.connection.map_window(self.cover)?;
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        let values = ChangeWindowAttributesAux::new().event_mask(keys);
        self.connection.change_window_attributes(self.window, &values)?;
        Ok(())
    }

    /// The window was opened at so many pixels, whatever the screen's scale and size.
    fn fit(&self, size: [u32; 2], screen: &Screen) -> X11Result<()> {
        let scale = window::dpi_scale();
        let area = property(&self.connection, screen.root, self.atoms._NET_WORKAREA)?;
        let room = match area.value32().into_iter().flatten().collect::<Vec<_>>()[..] {
            [_, _, width, height, ..] => [width, height.saturating_sub((TITLE_BAR * scale) as u32)],
            _ => [screen.width_in_pixels, screen.height_in_pixels].map(u32::from),
        };
        let [width, height] = fitted(size, scale, room);
        if [width, height] != size {
            let values = ConfigureWindowAux::new().width(width).height(height);
            self.connection.configure_window(self.window, &values)?;
        }
        Ok(())
    }
}

fn property(
    connection: &RustConnection,
    window: Window,
    name: Atom,
) -> X11Result<x11rb::protocol::xproto::GetPropertyReply> {
    Ok(connection.get_property(false, window, name, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?)
}

/// The window of this title under `parent`. The newest is looked at first, and others may vanish
/// meanwhile.
fn find(connection: &RustConnection, parent: Window, title: &[u8], depth: usize) -> Option<Window> {
    let children = connection.query_tree(parent).ok()?.reply().ok()?.children;
    children.into_iter().rev().find_map(|child| {
        let name = property(connection, child, AtomEnum::WM_NAME.into()).ok()?;
        if name.value == title {
            return Some(child);
        }
        find(connection, child, title, depth.checked_sub(1)?)
    })
}

/// Asks whether miniquad's connection has events, and leaves them there.
#[allow(unsafe_code)]
fn watch_miniquad() -> Option<Box<dyn Fn() -> bool>> {
    let (gl, x11) = (Module::load("libGL.so.1").ok()?, Module::load("libX11.so.6").ok()?);
    let current: unsafe extern "C" fn() -> *mut c_void =
        gl.get_symbol("glXGetCurrentDisplay").ok()?;
    let pending: unsafe extern "C" fn(*mut c_void) -> c_int = x11.get_symbol("XPending").ok()?;
    // SAFETY: the type is the function's own. It gives null where there is no GLX context.
    let display = NonNull::new(unsafe { current() })?;
    Some(Box::new(move || {
        let _kept_loaded = &x11;
        // SAFETY: the type is the function's own, the connection lasts as long as the window, and
        // this closure cannot leave the window's thread.
        unsafe { pending(display.as_ptr()) > 0 }
    }))
}
