//! What a key types under the layout that is in force, by X11's keyboard extension.

use egui::Key;
use unicode_normalization::char::compose;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, ConnectionExt, GetMapRequest, MapPart};
use x11rb::protocol::xproto::{KeyButMask, KeyPressEvent};
use xkeysym::Keysym;

use super::{Server, Signal, X11Result};
use crate::app::platform::keys::{Held, Keystroke, at_scan_code};

/// X11's key codes are the PC's scan codes plus this.
const FIRST_KEY_CODE: u8 = 8;
/// An event's state has the number of the layout from this bit on.
const LAYOUT_BIT: u16 = 13;

/// A dead key, the accent that it puts on the next letter, and what it types by itself.
const DEAD_KEYS: [(Keysym, char, char); 11] = [
    (Keysym::dead_grave, '\u{300}', '`'),
    (Keysym::dead_acute, '\u{301}', '\''),
    (Keysym::dead_circumflex, '\u{302}', '^'),
    (Keysym::dead_tilde, '\u{303}', '~'),
    (Keysym::dead_macron, '\u{304}', '¯'),
    (Keysym::dead_breve, '\u{306}', '˘'),
    (Keysym::dead_diaeresis, '\u{308}', '"'),
    (Keysym::dead_abovering, '\u{30a}', '°'),
    (Keysym::dead_caron, '\u{30c}', 'ˇ'),
    (Keysym::dead_cedilla, '\u{327}', '¸'),
    (Keysym::dead_ogonek, '\u{328}', '˛'),
];

pub fn prepare(server: &Server) -> X11Result<()> {
    server.connection.xkb_use_extension(1, 0)?.reply()?;
    Ok(())
}

pub fn held(state: KeyButMask) -> Held {
    Held {
        shift: state.contains(KeyButMask::SHIFT),
        ctrl: state.contains(KeyButMask::CONTROL),
        alt: state.contains(KeyButMask::MOD1),
        logo: state.contains(KeyButMask::MOD4),
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// The accent of a dead key that waits for its letter, and that key's own character.
    dead: Option<(char, char)>,
}

impl Keyboard {
    pub fn key(
        &mut self,
        server: &Server,
        event: &KeyPressEvent,
        pressed: bool,
    ) -> X11Result<Vec<Signal>> {
        let symbol = symbol(server, event)?.unwrap_or(Keysym::NoSymbol);
        // The event has the modifiers as they were before this key.
        let mut held = held(event.state);
        match symbol {
            Keysym::Shift_L | Keysym::Shift_R => held.shift = pressed,
            Keysym::Control_L | Keysym::Control_R => held.ctrl = pressed,
            Keysym::Alt_L | Keysym::Alt_R | Keysym::Meta_L | Keysym::Meta_R => held.alt = pressed,
            Keysym::Super_L | Keysym::Super_R => held.logo = pressed,
            _ => {}
        }
        let mut signals = vec![Signal::Held(held)];
        if pressed && !symbol.is_modifier_key() {
            let scan_code = event.detail.saturating_sub(FIRST_KEY_CODE).into();
            let place = named(symbol).or_else(|| at_scan_code(scan_code));
            signals.push(Signal::Key(Keystroke { typed: symbol.key_char(), place }));
            signals.push(Signal::Text(self.text(symbol)));
        }
        Ok(signals)
    }

    fn text(&mut self, symbol: Keysym) -> String {
        let dead =
            DEAD_KEYS.iter().find(|dead| dead.0 == symbol).map(|&(_, mark, own)| (mark, own));
        match (self.dead.take(), symbol.key_char().filter(|typed| !typed.is_control())) {
            (Some((_, own)), typed) if dead.is_some() || typed == Some(' ') => own.into(),
            (Some((accent, own)), Some(typed)) => {
                compose(typed, accent).map_or_else(|| format!("{own}{typed}"), String::from)
            }
            (_, typed) => {
                self.dead = dead;
                typed.into_iter().collect()
            }
        }
    }
}

/// A key has a row of symbols for each layout, and its type says which of them the modifiers pick.
/// The server is asked at each key, so a change of layout needs no watching for.
fn symbol(server: &Server, event: &KeyPressEvent) -> X11Result<Option<Keysym>> {
    let request = GetMapRequest {
        device_spec: xkb::ID::USE_CORE_KBD.into(),
        full: MapPart::KEY_TYPES,
        partial: MapPart::KEY_SYMS,
        first_key_sym: event.detail,
        n_key_syms: 1,
        ..Default::default()
    };
    let map = server.connection.send_trait_request_with_reply(request)?.reply()?.map;
    let (types, keys) = (map.types_rtrn.unwrap_or_default(), map.syms_rtrn.unwrap_or_default());
    let state = u16::from(event.state);
    Ok(keys.first().and_then(|key| {
        let layouts = usize::from(key.group_info & 0x0f);
        let layout = usize::from((state >> LAYOUT_BIT) & 3).checked_rem(layouts)?;
        let kind = types.get(usize::from(key.kt_index[layout]))?;
        let modifiers = state & u16::from(kind.mods_mask);
        let entry = kind.map.iter().find(|it| it.active && u16::from(it.mods_mask) == modifiers);
        let level = entry.map_or(0, |entry| usize::from(entry.level));
        key.syms.get(layout * usize::from(key.width) + level).map(|&raw| Keysym::new(raw))
    }))
}

/// The keys that type nothing.
fn named(symbol: Keysym) -> Option<Key> {
    Some(match symbol {
        Keysym::Return | Keysym::KP_Enter => Key::Enter,
        Keysym::Tab | Keysym::ISO_Left_Tab => Key::Tab,
        Keysym::Escape => Key::Escape,
        Keysym::BackSpace => Key::Backspace,
        Keysym::Delete | Keysym::KP_Delete => Key::Delete,
        Keysym::Home | Keysym::KP_Home => Key::Home,
        Keysym::End | Keysym::KP_End => Key::End,
        Keysym::Page_Up | Keysym::KP_Page_Up => Key::PageUp,
        Keysym::Page_Down | Keysym::KP_Page_Down => Key::PageDown,
        Keysym::Left | Keysym::KP_Left => Key::ArrowLeft,
        Keysym::Right | Keysym::KP_Right => Key::ArrowRight,
        Keysym::Up | Keysym::KP_Up => Key::ArrowUp,
        Keysym::Down | Keysym::KP_Down => Key::ArrowDown,
        _ if symbol.is_function_key() => {
            return Key::from_name(&format!("F{}", symbol.raw() - Keysym::F1.raw() + 1));
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_key_puts_its_accent_on_the_next_letter() {
        let (mut keyboard, hat) = (Keyboard::default(), Keysym::dead_circumflex);
        let keys = [hat, Keysym::i, Keysym::x, hat, Keysym::_2, hat, Keysym::space, hat, hat];
        assert_eq!(keys.map(|key| keyboard.text(key)).concat(), "îx^2^^");
        assert_eq!([hat, Keysym::BackSpace, Keysym::e].map(|key| keyboard.text(key)).concat(), "e");
    }
}
