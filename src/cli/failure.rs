//! How a command ends when it cannot do its work.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::scene::SceneError;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The input is at fault. Nothing may have been printed on standard output.
    Refused(String),
    /// Something else is: the display, the disk.
    Failed(String),
    /// `check` has printed that a test is wrong, or that it could not be held to any truth.
    Wrong,
    Unchecked,
    /// Whoever was reading standard output has all that they want.
    PipeClosed,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Refused(message) => (2, message),
            Self::Failed(message) => (1, message),
            Self::Wrong => return ExitCode::from(3),
            Self::Unchecked => return ExitCode::from(4),
            Self::PipeClosed => return ExitCode::SUCCESS,
        };
        // If standard error is closed too, the status is all that is left to say.
        let _ = writeln!(io::stderr(), "tangency: {message}");
        ExitCode::from(status)
    }
}

/// For faults in writing to standard output.
impl From<io::Error> for Failure {
    fn from(fault: io::Error) -> Self {
        match fault.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Failed(format!("cannot write the output: {fault}")),
        }
    }
}

impl From<SceneError> for Failure {
    fn from(fault: SceneError) -> Self {
        Self::Refused(fault.to_string())
    }
}
