//! The command line: one file a command.

mod advise;
mod check;
mod classify;
#[cfg(all(windows, feature = "window"))]
mod console;
mod export;
mod failure;
mod findings;
mod pictures;
mod run;
mod scenes;
mod test;
mod values;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub(crate) use failure::Failure;

/// The exit status that shells give to a program ended by Ctrl+C.
const INTERRUPTED: i32 = 130;

const EXAMPLES: &str = "Examples:
  tangency                          open the welcome scene
  tangency my-scene.toml --paused   open a file of your own
  tangency run billiards --time 2   simulate without a window
  tangency classify pairs.csv       judge a table of pairs
  tangency check --source hit.c     search for pairs that your function gets wrong

Exit status: 0 done; 2 the input was refused; 3 check found a mistake; 4 it could not check a test;
130 it was interrupted; 1 anything else, such as no display.";

/// A collision sandbox: convex shapes, related and bounced exactly.
///
/// With no command, it opens the window.
#[derive(Parser)]
#[command(name = "tangency", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Sandbox,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in scenes
    Scenes,
    /// Simulate a scene without a window, and print how it ends
    Run(run::RunArguments),
    /// Save a picture of the window
    Shot(window::Shot),
    /// Save a picture of the scene alone, without a window
    Picture(pictures::Picture),
    /// Save a stretch of time as an animated GIF, without a window
    Animate(pictures::Animate),
    /// Open the window at the epsilon lab
    Lab(window::Lab),
    /// Open the window at a lesson
    Lesson(window::Lesson),
    /// Judge each pair of shapes in a table or a log, and a test's verdict on it
    Classify(classify::ClassifyArguments),
    /// Search for pairs of shapes that a function, a formula or a program gets wrong
    Check(check::CheckArguments),
    /// Give the ε that a test needs for a world of a given size
    Advise(advise::AdviseArguments),
}

/// Runs a command that opens the window for a person, who may have started it with a double click.
fn in_a_window(run: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    #[cfg(all(windows, feature = "window"))]
    let run = || console::close_if_unshared(run);
    run()
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // This fails if a signal is to be ignored, as under nohup. It is then left so.
    ctrlc::try_set_handler(|| crate::text::exit_without_drafts(INTERRUPTED)).ok();
    let outcome = match arguments.command {
        None => in_a_window(|| arguments.window.run()),
        Some(Command::Scenes) => scenes::run(),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Shot(arguments)) => arguments.run(),
        Some(Command::Picture(arguments)) => arguments.run(),
        Some(Command::Animate(arguments)) => arguments.run(),
        Some(Command::Lab(arguments)) => in_a_window(|| arguments.run()),
        Some(Command::Lesson(arguments)) => in_a_window(|| arguments.run()),
        Some(Command::Classify(arguments)) => classify::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Advise(arguments)) => advise::run(arguments),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
