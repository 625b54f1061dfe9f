//! Calls to the page's script, `assets/web/host.js`.
#![allow(unsafe_code)]

use std::io;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since the page was opened.
    pub safe fn now() -> f64;
    /// Runs the page's function of this name, and gives the length of its reply.
    fn request(
        name: *const u8,
        name_length: usize,
        text: *const u8,
        text_length: usize,
        bytes: *const u8,
        length: usize,
    ) -> usize;
    /// Copies that reply, whose last byte is one of the two below or else stands for a fault.
    fn take_reply(into: *mut u8);
}

const VALUE: u8 = 0;
const NOTHING: u8 = 1;

/// A function that has nothing to give is an error of the kind `NotFound`.
pub fn call(name: &str, text: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
    // SAFETY: the page reads only these three slices, and writes only the length that it has given.
    let mut reply = unsafe {
        let length = request(
            name.as_ptr(),
            name.len(),
            text.as_ptr(),
            text.len(),
            bytes.as_ptr(),
            bytes.len(),
        );
        let mut reply = vec![0; length];
        take_reply(reply.as_mut_ptr());
        reply
    };
    match reply.pop() {
        Some(VALUE) => Ok(reply),
        Some(NOTHING) => Err(io::ErrorKind::NotFound.into()),
        _ => Err(io::Error::other(String::from_utf8_lossy(&reply))),
    }
}

/// The reply as text, which is empty if the function failed.
pub fn ask(name: &str, text: &str) -> String {
    String::from_utf8_lossy(&call(name, text, &[]).unwrap_or_default()).into()
}

/// For what the user need not hear of if it fails.
pub fn tell(name: &str, text: &str) {
    call(name, text, &[]).ok();
}
