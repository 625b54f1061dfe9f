//! The address of the page that the program runs in. On a desktop there is none.

/// What comes before the `#`, and what comes after it.
pub fn address() -> Option<(String, String)> {
    None
}

pub fn set_fragment(_fragment: &str) {}
