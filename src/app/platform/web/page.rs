//! The address of the page that the program runs in.

use super::host;

/// What comes before the `#`, and what comes after it.
pub fn address() -> Option<(String, String)> {
    let address = host::ask("address", "");
    let (base, fragment) = address.split_once('#').unwrap_or((&address, ""));
    Some((base.into(), fragment.into()))
}

/// It adds nothing to the browser's history.
pub fn set_fragment(fragment: &str) {
    host::tell("setFragment", fragment);
}
