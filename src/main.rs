//! The `tangency` program.

fn main() -> std::process::ExitCode {
    tangency::main()
}
