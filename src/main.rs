//! The `tangency` program.

fn main() -> impl std::process::Termination {
    tangency::main()
}
