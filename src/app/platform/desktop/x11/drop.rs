//! Files that are dropped on the window, by the XDND protocol.
//!
//! File managers offer a list of URIs, which miniquad does not take. So the window names our cover
//! as its proxy, and the messages come here.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SelectionNotifyEvent,
    Window,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Server, Signal, X11Result, property};
use crate::app::platform::Arrival;

const PROTOCOL_VERSION: u32 = 5;

pub fn invite(server: &Server) -> X11Result<()> {
    let Server { connection, atoms, window, cover } = server;
    for &owner in [cover, window] {
        let set = |name, kind: AtomEnum, value| {
            connection.change_property32(PropMode::REPLACE, owner, name, kind, &[value])
        };
        set(atoms.XdndAware, AtomEnum::ATOM, PROTOCOL_VERSION)?;
        set(atoms.XdndProxy, AtomEnum::WINDOW, *cover)?;
    }
    Ok(())
}

#[derive(Default)]
pub struct Drops {
    /// The window that the drag came from.
    source: Window,
}

impl Drops {
    /// Welcomes a drag, and asks for its files when it is dropped.
    pub fn answer(&mut self, server: &Server, message: &ClientMessageEvent) -> X11Result<()> {
        let (atoms, [source, _, time, ..]) = (&server.atoms, message.data.as_data32());
        self.source = source;
        if message.type_ == atoms.XdndPosition {
            self.tell(server, atoms.XdndStatus, [server.window, 1, 0, 0, atoms.XdndActionCopy])?;
        } else if message.type_ == atoms.XdndDrop {
            let name = atoms.XdndSelection;
            server.connection.convert_selection(server.cover, name, atoms.URI_LIST, name, time)?;
            server.connection.flush()?;
        }
        Ok(())
    }

    pub fn receive(&self, server: &Server, notice: &SelectionNotifyEvent) -> X11Result<Signal> {
        let list = property(&server.connection, server.cover, notice.property).ok();
        let path = list.and_then(|list| first_file(&list.value));
        let outcome = [server.window, path.is_some().into(), server.atoms.XdndActionCopy, 0, 0];
        self.tell(server, server.atoms.XdndFinished, outcome)?;
        let refusal = || Arrival::Fault("Only a file on this computer can be dropped here.".into());
        Ok(Signal::Arrival(path.map_or_else(refusal, Arrival::File)))
    }

    fn tell(&self, server: &Server, kind: Atom, data: [u32; 5]) -> X11Result<()> {
        let message = ClientMessageEvent::new(32, self.source, kind, data);
        server.connection.send_event(false, self.source, EventMask::NO_EVENT, message)?;
        Ok(server.connection.flush()?)
    }
}

/// A URI may have the computer's name between `file://` and the path.
fn first_file(list: &[u8]) -> Option<PathBuf> {
    let mut lines = list.split(|byte| b"\r\n\0".contains(byte));
    let place = lines.find_map(|line| line.strip_prefix(b"file://"))?;
    let path = &place[place.iter().position(|&byte| byte == b'/')?..];
    Some(OsString::from_vec(percent_encoding::percent_decode(path).collect()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_file_of_a_list_is_decoded() {
        let list = b"# two files\r\nfile://desk/home/Gr%C3%B6%C3%9Fe%201.toml\r\nfile:///other\r\n";
        assert_eq!(first_file(list), Some("/home/Größe 1.toml".into()));
        assert_eq!(first_file(b"https://example.org/scene.toml\r\n"), None);
    }
}
