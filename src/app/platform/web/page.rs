//! The address of the page that the program runs in.

use super::host;

/// What comes before the `#`, and what comes after it.
pub fn address() -> Option<(String, String)> {
    let address = host::ask("address", "");
    let (base, fragment) = address.split_once('#').unwrap_or((&address, ""));
    Some((base.into(), fragment.into()))
}

/// Sets what follows the `#`, and keeps a text with the present entry of the browser's history. It
/// adds no entry. Says whether the text was kept.
pub fn enter(fragment: &str, visit: &str) -> bool {
    host::call("enter", fragment, visit.as_bytes()).is_ok()
}

/// Goes on to a new entry of the history, and leaves the present one as it is.
pub fn add_entry() {
    host::tell("addEntry", "");
}

/// The text that was kept with the present entry, before this page loaded.
pub fn visit() -> Option<String> {
    Some(host::ask("visit", "")).filter(|visit| !visit.is_empty())
}

/// Answers for the moment, as the page is about to be left.
pub fn ask_before_leaving(asks: bool) {
    host::tell("askBeforeLeaving", if asks { "yes" } else { "" });
}

/// Whether the page is shown inside another.
pub fn is_in_a_frame() -> bool {
    !host::ask("isInAFrame", "").is_empty()
}
