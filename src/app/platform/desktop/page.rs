//! The address of the page that the program runs in. On a desktop there is none.

/// What comes before the `#`, and what comes after it.
pub fn address() -> Option<(String, String)> {
    None
}

pub fn enter(_fragment: &str, _visit: &str) -> bool {
    false
}

pub fn add_entry() {}

pub fn visit() -> Option<String> {
    None
}

pub fn ask_before_leaving(_asks: bool) {}

pub fn is_in_a_frame() -> bool {
    false
}
