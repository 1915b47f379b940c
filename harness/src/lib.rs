//! Holds a coding agent to the process. It is a guard rail, and no security boundary.

pub mod doctor;
pub mod gate;
mod git;
pub mod guard;
pub mod hook;
pub mod install;
pub mod retro;
pub mod worktree;

use std::path::{Path, PathBuf};

use refactor_schemas::jobs::TestRun;
use refactor_schemas::settings::{Harness, PROJECT_FILE};
use refactor_schemas::{Exit, Failure};
use serde::Deserialize;
use serde_json::Value;

/// What the harness asks of the rest of the program.
pub trait Host {
    /// It has to be quick, since each tool call of the agent waits for it.
    fn has_open_session(&self, root: &Path) -> bool;
    /// Stage 0's report and the next move, in a few lines.
    fn standing(&self, root: &Path) -> Result<Vec<String>, Failure>;
    fn is_trusted(&self, root: &Path) -> bool;
    /// Why a source file does not parse.
    fn syntax_error(&self, file: &Path) -> Option<String>;
    /// As it is set or detected. Empty where the project has no tests.
    fn test_command(&self, root: &Path) -> Result<String, Failure>;
    /// For each language of the project, its name and the program that runs it.
    fn toolchains(&self, root: &Path) -> Vec<(String, Result<PathBuf, Failure>)>;
    /// Runs a command line in a scratch copy. The run has its output even if it is green.
    fn run(&self, root: &Path, line: &str) -> Result<TestRun, Failure>;
}

/// What a command comes to.
pub struct Report {
    pub exit: Exit,
    pub json: Value,
    pub lines: Vec<String>,
}

/// The nearest folder upwards with a settings file, which may be a folder of several repositories, and its settings.
/// A file with a mistake in it still has to protect something, so it gives the defaults.
fn settings_for(folder: &Path) -> (&Path, Harness) {
    #[derive(Deserialize)]
    struct File {
        harness: Option<Harness>,
    }
    let read = |home| {
        let text = std::fs::read_to_string(Path::join(home, PROJECT_FILE)).ok()?;
        Some((home, toml::from_str::<File>(&text).map_or(Some(Harness::default()), |file| file.harness)?))
    };
    folder.ancestors().find_map(read).unwrap_or_else(|| (folder, Harness::default()))
}

/// The project's own file may not start anything outside the sandbox until it is trusted.
fn untrusted(key: &str) -> Failure {
    let cause = format!("`harness.{key}` runs outside the sandbox, and {PROJECT_FILE} is not trusted.");
    Failure::new(Exit::Refused, cause, "Read that file, then run `refactor trust` beside it.")
}

/// Runs a command line as the person would, and returns its output as the error if it fails.
fn run_in_place(folder: &Path, line: &str, file: &Path) -> Result<(), String> {
    let [shell, flag] = refactor_system::SHELL_LINE;
    let mut command = std::process::Command::new(shell);
    refactor_system::add_arguments(command.env("FILE", file).current_dir(folder), &[flag, line]);
    let output = command.output().map_err(|error| error.to_string())?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    if output.status.success() { Ok(()) } else { Err(said) }
}
