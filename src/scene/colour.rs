//! A body's own colour as a file spells it: a name, or `#rrggbb`.

use crate::document::{Fields, Refusal, same_word};
use crate::text::excerpt;

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

/// Each shows on a dark canvas and on a light one.
pub(crate) const NAMED: [(Colour, &str); 9] = [
    ([0xe5, 0x48, 0x4d], "red"),
    ([0xf5, 0x8a, 0x2e], "orange"),
    ([0xf2, 0xc9, 0x3c], "yellow"),
    ([0x4c, 0xb8, 0x5c], "green"),
    ([0x22, 0xb8, 0xb0], "teal"),
    ([0x3e, 0x7b, 0xf0], "blue"),
    ([0x9b, 0x6b, 0xe8], "purple"),
    ([0xec, 0x6f, 0xb5], "pink"),
    ([0xee, 0xec, 0xe4], "white"),
];

fn parse(text: &str) -> Option<Colour> {
    let Some(digits) = text.trim().strip_prefix('#') else {
        return NAMED.iter().find(|(_, name)| same_word(text, name)).map(|&(colour, _)| colour);
    };
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(colour)
}

pub(super) fn read(fields: &Fields) -> Result<Option<Colour>, Refusal> {
    let refuse = |typed: &str| {
        let names = NAMED.map(|(_, name)| name).join(", ");
        let problem = format!(
            "must be six hex digits such as \"#ff8800\", or one of {names}, not \"{}\"",
            excerpt(typed)
        );
        fields.fault("colour", problem)
    };
    fields.text("colour")?.map(|typed| parse(typed).ok_or_else(|| refuse(typed))).transpose()
}

pub(crate) fn spelt(colour @ [red, green, blue]: Colour) -> String {
    let named = NAMED.iter().find(|&&(known, _)| known == colour);
    named.map_or_else(|| format!("#{red:02x}{green:02x}{blue:02x}"), |&(_, name)| name.into())
}
