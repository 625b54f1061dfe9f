//! The command line: one file a command.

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
enum Command {}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        #[cfg(feature = "window")]
        None => crate::app::open().map_err(Failure::Failed),
        #[cfg(not(feature = "window"))]
        None => Ok(()),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
