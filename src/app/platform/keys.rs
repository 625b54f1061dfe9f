//! Which shortcut a key stands for, on any keyboard layout.
//!
//! A key is what it types, so Ctrl+Z is the key marked Z in France and in Germany too. Where that
//! names no shortcut, it is what a US keyboard has in its place: Russian has no Z at all, and the
//! French top row types `&é"` for 1, 2 and 3.

use egui::{Key, Modifiers};

/// The signs that shortcuts use. They keep their meaning on the row of digits.
const SIGNS: &str = ".,=+-[]";
/// The letters from here on are Greek, Cyrillic and other scripts that are not Latin.
const FIRST_OTHER_SCRIPT: char = '\u{370}';
/// The keys that type something have scan codes below this.
const SCAN_CODES: usize = 54;

/// The modifier keys that are down. AltGr is none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
pub struct Held {
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
    /// Cmd, or the Windows key.
    pub logo: bool,
}

impl Held {
    pub fn modifiers(self, is_mac: bool) -> Modifiers {
        // On Windows, Ctrl with Alt types what AltGr does.
        let ctrl = self.ctrl && (is_mac || !self.alt);
        let (mac_cmd, command) = if is_mac { (self.logo, self.logo) } else { (false, ctrl) };
        Modifiers { alt: self.alt, ctrl, shift: self.shift, mac_cmd, command }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keystroke {
    /// What it would type without Ctrl or Cmd.
    pub typed: Option<char>,
    /// The key in its place on a US keyboard; or, for such keys as Enter and F1, its name.
    pub place: Option<Key>,
}

impl Keystroke {
    /// The key that it stands for, and the modifiers that were not used up in typing it.
    pub fn resolve(self, modifiers: Modifiers) -> Option<(Key, Modifiers)> {
        let Some(typed) = self.typed.filter(|&typed| is_printable(typed)) else {
            // A dead key types nothing yet, and is not the US key in its place.
            let is_named = |&key: &Key| {
                is_digit(key) || !(0..SCAN_CODES).any(|code| at_scan_code(code) == Some(key))
            };
            return Some((self.place.filter(is_named)?, modifiers));
        };
        let as_typed = || Key::from_name(typed.encode_utf8(&mut [0; 4]));
        let is_in_use =
            typed.is_ascii_alphanumeric() || (SIGNS.contains(typed) && !modifiers.command);
        let key = match self.place {
            _ if is_in_use => as_typed(),
            Some(place) if is_digit(place) => Some(place),
            place if typed >= FIRST_OTHER_SCRIPT && typed.is_alphabetic() => place,
            _ => as_typed(),
        };
        Some((key?, Modifiers { shift: modifiers.shift && !typed.is_ascii_digit(), ..modifiers }))
    }
}

fn is_digit(key: Key) -> bool {
    key.name().parse::<u8>().is_ok()
}

/// macOS has the arrow and function keys type characters of Unicode's private area.
pub fn is_printable(character: char) -> bool {
    !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character)
}

/// The key of a US keyboard that sends a PC scan code, if it types something.
pub fn at_scan_code(code: usize) -> Option<Key> {
    let rows =
        [(2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'`"), (44, "zxcvbnm,./")];
    let (first, row) = rows.into_iter().rfind(|&(first, _)| first <= code)?;
    Key::from_name(row.get(code - first..=code - first)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the four rows of keys type, unshifted, in the order of their scan codes.
    const US: [&str; 4] = ["1234567890-=", "qwertyuiop[]", "asdfghjkl;'`", "zxcvbnm,./"];
    const GERMAN: [&str; 4] = ["1234567890ß´", "qwertzuiopü+", "asdfghjklöä^", "yxcvbnm,.-"];
    const FRENCH: [&str; 4] = ["&é\"'(-è_çà)=", "azertyuiop^$", "qsdfghjklmù²", "wxcvbn,;:!"];
    const RUSSIAN: [&str; 4] = ["1234567890-=", "йцукенгшщзхъ", "фывапролджэё", "ячсмитьбю."];

    const NONE: Modifiers = Modifiers::NONE;
    const CTRL: Modifiers = Modifiers::COMMAND;

    /// Presses the key that is marked `cap`.
    fn press(layout: [&str; 4], cap: char, modifiers: Modifiers) -> Option<Key> {
        let mut rows = layout.into_iter().zip([2, 16, 30, 44]);
        let code = rows.find_map(|(row, first)| Some(first + row.chars().position(|c| c == cap)?));
        let stroke = Keystroke { typed: Some(cap), place: at_scan_code(code.unwrap()) };
        stroke.resolve(modifiers).map(|(key, _)| key)
    }

    #[test]
    fn a_latin_letter_is_the_key_that_is_marked_with_it() {
        for (layout, letter) in
            [US, GERMAN, FRENCH].into_iter().flat_map(|it| ('a'..='z').map(move |c| (it, c)))
        {
            for modifiers in [NONE, CTRL] {
                assert_eq!(press(layout, letter, modifiers), Key::from_name(&letter.to_string()));
            }
        }
    }

    #[test]
    fn a_russian_letter_is_the_us_key_in_its_place() {
        let keys = "ясмфыхю".chars().map(|cap| press(RUSSIAN, cap, CTRL).unwrap());
        let wanted = [Key::Z, Key::C, Key::V, Key::A, Key::S, Key::OpenBracket, Key::Period];
        assert_eq!(keys.collect::<Vec<_>>(), wanted);
        assert_eq!(press(RUSSIAN, '.', NONE), Some(Key::Period));
    }

    #[test]
    fn the_french_top_row_gives_digits_with_or_without_shift() {
        assert_eq!(press(FRENCH, 'é', CTRL), Some(Key::Num2));
        assert_eq!(press(FRENCH, '"', NONE), Some(Key::Num3));
        assert_eq!(press(FRENCH, '-', NONE), Some(Key::Minus));
        let shifted = Keystroke { typed: Some('1'), place: Some(Key::Num1) };
        assert_eq!(shifted.resolve(Modifiers::SHIFT), Some((Key::Num1, NONE)));
    }

    #[test]
    fn signs_are_what_they_type_and_a_dead_key_is_nothing() {
        assert_eq!(press(GERMAN, '+', NONE), Some(Key::Plus));
        assert_eq!(press(GERMAN, '-', NONE), Some(Key::Minus));
        assert_eq!(press(GERMAN, 'ß', NONE), None);
        assert_eq!(press(FRENCH, ',', NONE), Some(Key::Comma));
        assert_eq!(press(FRENCH, ';', NONE), Some(Key::Semicolon));
        let with_alt_gr = |typed, place| Keystroke { typed, place: Some(place) }.resolve(NONE);
        assert_eq!(with_alt_gr(Some('['), Key::Num8), Some((Key::OpenBracket, NONE)));
        assert_eq!(with_alt_gr(Some('@'), Key::Q), None);
        assert_eq!(with_alt_gr(Some('€'), Key::E), None);
        for place in [Key::Equals, Key::Minus, Key::Comma, Key::OpenBracket, Key::Q] {
            assert_eq!(with_alt_gr(None, place), None);
        }
        assert_eq!(with_alt_gr(None, Key::Home), Some((Key::Home, NONE)));
    }

    #[test]
    fn the_command_key_is_cmd_on_a_mac_and_never_ctrl_with_alt() {
        let [ctrl, logo] = [true, false].map(|ctrl| Held { ctrl, logo: !ctrl, ..Held::default() });
        let is_command = |held: Held, is_mac| held.modifiers(is_mac).command;
        assert!(is_command(ctrl, false) && !is_command(logo, false));
        assert!(is_command(logo, true) && !is_command(ctrl, true));
        assert!(!is_command(Held { alt: true, ..ctrl }, false));
    }
}
