//! The `tangency` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    tangency::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    tangency::open_page().expect("the page can open a window");
}
