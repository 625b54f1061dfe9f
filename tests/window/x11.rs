//! What a window manager asks of a window.

use x11rb::protocol::xproto::ClientMessageEvent;

use crate::desktop::{Desktop, wait_for};
use crate::neighbour::Neighbour;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_has_a_class_and_an_icon_and_closes_when_it_is_asked_to() {
    let desktop = Desktop::new();
    let mut window = desktop.open("");
    let manager = Neighbour::of(&desktop, &window);
    assert_eq!(manager.property("WM_CLASS"), b"tangency\0tangency\0");
    // Three sizes, each with its width and height first.
    assert_eq!(manager.property("_NET_WM_ICON").len(), 4 * (3 * 2 + 16 * 16 + 32 * 32 + 64 * 64));

    let (protocols, close) = (manager.atom("WM_PROTOCOLS"), manager.atom("WM_DELETE_WINDOW"));
    manager.send(
        manager.target,
        ClientMessageEvent::new(32, manager.target, protocols, [close, 0, 0, 0, 0]),
    );
    wait_for("the window close", || window.process.0.try_wait().unwrap().is_some());
}
