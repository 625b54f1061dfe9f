//! The command line: one file a command.

mod advise;
mod classify;
mod failure;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub(crate) use failure::Failure;

/// A collision sandbox: circles and rectangles, related and bounced exactly.
#[derive(Parser)]
#[command(name = "tangency", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge each pair of shapes in a table, and a formula's verdict on it
    Classify(classify::Arguments),
    /// Give the ε that a distance test needs for a world of a given size
    Advise(advise::Arguments),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        #[cfg(feature = "window")]
        None => crate::app::open().map_err(Failure::Failed),
        #[cfg(not(feature = "window"))]
        None => Ok(()),
        Some(Command::Classify(arguments)) => classify::run(arguments),
        Some(Command::Advise(arguments)) => advise::run(arguments),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
