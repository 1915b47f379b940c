//! Runs the user's code: scratch copy, sandbox, search, mutants and verdicts.

mod bench;
mod detect;
mod inputs;
mod judge;
mod mutants;
mod neighbours;
mod pin;
mod probe;
mod program;
pub mod progress;
mod record;
pub mod sandbox;
mod scratch;
mod search;
mod suite;

use std::path::PathBuf;
use std::time::Duration;

pub use detect::{Detected, detect};
pub use judge::{Altered, Change};
pub use pin::MutantRuns;
pub use record::Recording;
pub use scratch::Scratch;

/// Where and how code is run.
#[derive(Debug, Clone)]
pub struct Lab {
    pub root: PathBuf,
    pub interpreter: String,
    pub test_framework: String,
    pub test_dir: String,
    pub test_command: String,
    pub seed: u64,
    /// Probes that run at once. Results do not depend on it.
    pub jobs: usize,
    /// A cap on each search. Searches end by counting, normally well before it.
    pub budget: Duration,
    pub permits: Permits,
}

/// What widens the sandbox. Only flags give these.
#[derive(Debug, Clone, Copy, Default)]
pub struct Permits {
    pub allow_network: bool,
    pub unconfined: bool,
}
