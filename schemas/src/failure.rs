//! The one error type: an exit code, a cause and the next move.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The exit codes of the command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Unproven = 3,
    Waiting = 4,
    Integrity = 5,
    Refused = 6,
    Unavailable = 7,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Failure {
    pub exit: Exit,
    pub cause: String,
    /// What the person can do about it.
    pub next: String,
}

impl Failure {
    pub fn new(exit: Exit, cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self { exit, cause: cause.into(), next: next.into() }
    }

    /// `verb` completes "Cannot … PATH".
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let (exit, next) = match error.kind() {
            io::ErrorKind::NotFound => (Exit::BadInput, "Check the path."),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                (Exit::Unavailable, "Free some disk space and try again.")
            }
            _ => (Exit::BadInput, "Check the permissions of that path, or work on a copy that you own."),
        };
        Self::new(exit, format!("Cannot {verb} {}: {error}.", path.display()), next)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cause, self.next)
    }
}

impl std::error::Error for Failure {}
