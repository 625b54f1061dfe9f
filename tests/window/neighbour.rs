//! Another program on the same display: a window manager, a file manager, or an onlooker.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, Window, wait_for};

pub struct Neighbour {
    connection: RustConnection,
    /// The window under test.
    pub target: u32,
}

impl Neighbour {
    pub fn of(desktop: &Desktop, window: &Window) -> Self {
        let (connection, _) = x11rb::connect(Some(&desktop.display)).unwrap();
        Self { connection, target: window.id.parse().unwrap() }
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn property(&self, name: &str) -> Vec<u8> {
        let request = self.connection.get_property(
            false,
            self.target,
            self.atom(name),
            AtomEnum::ANY,
            0,
            1 << 20,
        );
        request.unwrap().reply().unwrap().value
    }

    pub fn send(&self, to: u32, event: impl Into<[u8; 32]>) {
        self.connection.send_event(false, to, EventMask::NO_EVENT, event).unwrap();
        self.connection.flush().unwrap();
    }

    /// The part of the window that has the ball in it.
    pub fn ball(&self) -> Vec<u8> {
        let request =
            self.connection.get_image(ImageFormat::Z_PIXMAP, self.target, 360, 235, 300, 300, !0);
        request.unwrap().reply().unwrap().data
    }

    /// Drops a file as a file manager does, and returns when the window says that it is done.
    pub fn drop_file(&self, uri: &str) {
        let connection = &self.connection;
        let (own, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        connection
            .create_window(
                0,
                own,
                root,
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &Default::default(),
            )
            .unwrap();
        connection.set_selection_owner(own, self.atom("XdndSelection"), 0_u32).unwrap();
        let (list, copy) = (self.atom("text/uri-list"), self.atom("XdndActionCopy"));
        let proxy = self.property("XdndProxy").try_into().map_or(self.target, u32::from_ne_bytes);
        let tell = |kind, data: [u32; 5]| {
            self.send(proxy, ClientMessageEvent::new(32, self.target, self.atom(kind), data))
        };
        tell("XdndEnter", [own, 5 << 24, list, 0, 0]);
        tell("XdndPosition", [own, 0, 500 << 16 | 200, 0, copy]);
        wait_for("the drop taken", || match connection.poll_for_event().unwrap() {
            Some(Event::ClientMessage(status)) if status.type_ == self.atom("XdndStatus") => {
                assert_eq!(status.data.as_data32()[1] & 1, 1, "the drop is welcome");
                tell("XdndDrop", [own, 0, 0, 0, 0]);
                false
            }
            Some(Event::SelectionRequest(ask)) => {
                let (requestor, property, text) =
                    (ask.requestor, ask.property, format!("{uri}\r\n"));
                connection
                    .change_property8(PropMode::REPLACE, requestor, property, list, text.as_bytes())
                    .unwrap();
                let (time, selection, target) = (ask.time, ask.selection, ask.target);
                let response_type = SELECTION_NOTIFY_EVENT;
                self.send(
                    requestor,
                    SelectionNotifyEvent {
                        response_type,
                        sequence: 0,
                        time,
                        requestor,
                        selection,
                        target,
                        property,
                    },
                );
                false
            }
            event => {
                matches!(event, Some(Event::ClientMessage(it)) if it.type_ == self.atom("XdndFinished"))
            }
        });
    }
}
