//! How a language's programs and tests are started. Nothing here starts them: the lab does, confined.

use std::env;
use std::path::{Path, PathBuf};

use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::TestRun;

/// A program to start in the scratch copy.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

/// What an interpreter says of itself.
#[derive(Debug, Clone)]
pub struct Runtime {
    /// The real program, behind any version manager's wrapper.
    pub executable: PathBuf,
    /// The test frameworks that it has, best first.
    pub frameworks: Vec<String>,
}

/// How a project is tested, going by its files.
#[derive(Debug, Clone)]
pub struct TestHabits {
    /// The frameworks that it shows signs of, best first.
    pub frameworks: Vec<String>,
    /// Empty where it has no tests.
    pub command: String,
}

/// Where the tests of one source belong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestHome {
    pub folder: String,
    /// The framework that tests there have to use.
    pub framework: Option<&'static str>,
}

/// Files that are about to be written. The first holds the tests.
#[derive(Debug, Clone, Copy)]
pub struct NewTests<'a> {
    pub subject: &'a str,
    pub framework: &'a str,
    pub files: &'a [FileChange],
}

pub trait Toolchain: Sync {
    /// The `interpreter` setting, else the project's own environment, else the one on PATH.
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure>;
    /// Asks an interpreter about itself, and runs none of the user's code.
    fn inquiry(&self, interpreter: &Path) -> Launch;
    /// Reads the answer to `inquiry`. An interpreter that is too old is a failure.
    fn runtime(&self, interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure>;
    /// Builds what the probe and the test runner need, unless it is there. `run` starts a program that may write in
    /// `folder`, and returns what it said.
    fn prepare(
        &self,
        _interpreter: &Path,
        _folder: &Path,
        _run: &dyn Fn(&Launch) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        Ok(())
    }
    /// Variables that make programs repeatable, and load the copy's code rather than the original.
    fn environment(&self, copy: &Path) -> Vec<(String, String)>;

    /// Whether the folder holds installed packages.
    fn is_environment(&self, folder: &Path) -> bool;
    /// The names of files and folders that are derived from source, and so could be stale. One may start with `*`.
    fn caches(&self) -> &'static [&'static str];

    /// The frameworks that tests can be written for, best first.
    fn test_frameworks(&self) -> &'static [&'static str];
    /// `tests` are the project's test files, relative to the root.
    fn test_habits(&self, root: &Path, tests: &[String]) -> TestHabits;
    /// None where any folder of tests will do.
    fn test_home(&self, _root: &Path, _subject: &str) -> Option<TestHome> {
        None
    }
    /// The project files to make or to add to, so that the project's own build takes in new tests.
    fn enlist(&self, _root: &Path, _tests: &NewTests) -> Vec<FileChange> {
        Vec::new()
    }
    /// Whether a file that is no source says only how tests are built.
    fn is_test_project(&self, _path: &str) -> bool {
        false
    }
    /// The source that a line of a project file puts in the build, if that is all it does. Paths are from the root.
    fn listed_source(&self, _project: &str, _line: &str) -> Option<String> {
        None
    }
    /// Runs these files alone, whatever the project has configured for its own suite.
    fn test_launch(&self, interpreter: &Path, framework: &str, paths: &[String]) -> Result<Launch, Failure>;
    /// Commands that stand for the chosen interpreter in `test_command`, each with the arguments that it implies.
    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])];
    /// The counts and failed names in a runner's output. A runner that is not installed is a failure.
    fn read_test_output(&self, output: &str) -> Result<TestRun, Failure>;
}

pub(crate) fn on_path(command: &str) -> Option<PathBuf> {
    let file = format!("{command}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(&file)).find(|path| path.is_absolute() && path.is_file())
}

pub(crate) fn variables_starting_with(starts: &[&str]) -> Vec<(String, String)> {
    let variables = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    variables.filter(|(name, _)| starts.iter().any(|start| name.starts_with(start))).collect()
}
