//! What a project is run and tested with. None of the user's code runs here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ignore::WalkBuilder;
use refactor_languages::toolchain::Runtime;
use refactor_languages::{Language, language_of};
use refactor_schemas::Failure;

use crate::scratch::{is_environment, is_left_out};
use crate::{Lab, Permits, Scratch, sandbox};

const INQUIRY_DEADLINE: Duration = Duration::from_secs(30);
const BUILD_DEADLINE: Duration = Duration::from_secs(5 * 60);
/// The first is the default.
pub(crate) const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Detected {
    pub interpreter: PathBuf,
    /// Every framework of the language, best first.
    pub frameworks: Vec<String>,
    /// Those of them that the interpreter does not have.
    pub missing: Vec<String>,
    /// Whether the project shows signs of exactly one.
    pub framework_is_clear: bool,
    pub test_dir: String,
    /// Empty where the project has no tests.
    pub test_command: String,
}

pub fn detect(
    root: &Path,
    language: &dyn Language,
    interpreter_setting: &str,
    permits: Permits,
) -> Result<Detected, Failure> {
    let runtime = runtime(root, language, interpreter_setting, &Scratch::empty("project")?, permits)?;
    let tests = test_files(root, language);
    let habits = language.toolchain().test_habits(root, &tests);
    let mut frameworks: Vec<_> = language.toolchain().test_frameworks().iter().map(ToString::to_string).collect();
    frameworks.sort_by_key(|name| (!habits.frameworks.contains(name), !runtime.frameworks.contains(name)));
    Ok(Detected {
        interpreter: runtime.executable,
        missing: frameworks.iter().filter(|name| !runtime.frameworks.contains(name)).cloned().collect(),
        frameworks,
        framework_is_clear: habits.frameworks.len() == 1,
        test_dir: test_dir(root, &tests),
        test_command: habits.command,
    })
}

impl Detected {
    /// The best that the interpreter has.
    pub fn usable_framework(&self) -> String {
        self.frameworks.iter().find(|name| !self.missing.contains(name)).cloned().unwrap_or_default()
    }

    /// With the folder and the framework that the project's layout calls for, if it does, for the tests of one source.
    pub fn for_subject(mut self, root: &Path, subject: &str) -> Self {
        if let Some(home) = language_of(subject).and_then(|language| language.toolchain().test_home(root, subject)) {
            self.frameworks.sort_by_key(|name| Some(name.as_str()) != home.framework);
            self.framework_is_clear |= home.framework.is_some();
            self.test_dir = home.folder;
        }
        self
    }
}

impl Lab {
    /// The program that runs the language's probe and tests, with all that those need built.
    pub fn interpreter(&self, scratch: &Scratch, language: &dyn Language) -> Result<PathBuf, Failure> {
        let interpreter = self.executable(scratch, language)?;
        language.toolchain().prepare(&interpreter, scratch.tools(), &|launch| {
            let finished = sandbox::run(scratch, launch, self.permits.offline(), BUILD_DEADLINE)?;
            Ok(sandbox::last_lines(&String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat())))
        })?;
        Ok(interpreter)
    }

    /// The real program, behind any version manager's wrapper.
    pub(crate) fn executable(&self, scratch: &Scratch, language: &dyn Language) -> Result<PathBuf, Failure> {
        Ok(runtime(&self.root, language, &self.interpreter, scratch, self.permits)?.executable)
    }
}

/// Each interpreter is asked once for each project, since wrappers are slow to start.
fn runtime(
    root: &Path,
    language: &dyn Language,
    setting: &str,
    scratch: &Scratch,
    permits: Permits,
) -> Result<Runtime, Failure> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, PathBuf), Runtime>> = Mutex::new(BTreeMap::new());
    let toolchain = language.toolchain();
    let interpreter = toolchain.interpreter(root, setting)?;
    let key = (root.to_owned(), interpreter.clone());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(runtime) = known.get(&key) {
        return Ok(runtime.clone());
    }
    // A wrapper chooses by the folder that it starts in, and by those above it.
    let asked = sandbox::spawn_in(root, scratch, &toolchain.inquiry(&interpreter), permits.offline())?;
    let answer = asked.finish(INQUIRY_DEADLINE)?;
    let complaint = sandbox::last_lines(&String::from_utf8_lossy(&answer.stderr));
    let runtime = toolchain.runtime(&interpreter, &String::from_utf8_lossy(&answer.stdout), &complaint)?;
    known.insert(key, runtime.clone());
    Ok(runtime)
}

pub(crate) fn test_files(root: &Path, language: &dyn Language) -> Vec<String> {
    own_files(root)
        .filter(|path| language_of(path).is_some_and(|its| its.name() == language.name()) && language.is_test(path))
        .collect()
}

/// The project's paths, without what is ignored, installed or cached.
pub(crate) fn own_files(root: &Path) -> impl Iterator<Item = String> {
    let walk = own_walk(root).build();
    walk.flatten().filter_map(move |entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
}

pub(crate) fn own_walk(root: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false).parents(false).sort_by_file_name(Ord::cmp).filter_entry(|entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !(is_left_out(entry.path(), is_folder) || is_folder && is_environment(entry.path()))
    });
    walk
}

/// The test folder nearest to the root.
fn test_dir(root: &Path, tests: &[String]) -> String {
    let with_tests = tests.iter().flat_map(|path| Path::new(path).ancestors());
    let at_root = TEST_FOLDERS.iter().map(Path::new);
    with_tests
        .chain(at_root)
        .filter(|folder| TEST_FOLDERS.iter().any(|name| folder.ends_with(name)) && root.join(folder).is_dir())
        .min_by_key(|folder| folder.components().count())
        .map_or(TEST_FOLDERS[0].into(), |folder| folder.display().to_string())
}
