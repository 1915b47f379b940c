//! Finding the interpreter and running test suites.

mod habits;
mod interpreter;
mod test_output;

use std::env;
use std::path::{Path, PathBuf};

use refactor_schemas::jobs::TestRun;
use refactor_schemas::{Exit, Failure};

use super::Python;
use crate::toolchain::{Launch, Runtime, TestHabits, Toolchain};

const PYTEST: &str = "pytest";
const UNITTEST: &str = "unittest";

impl Toolchain for Python {
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure> {
        interpreter::find(root, setting)
    }

    fn inquiry(&self, interpreter: &Path) -> Launch {
        interpreter::inquiry(interpreter)
    }

    fn runtime(&self, interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure> {
        interpreter::runtime(interpreter, stdout, stderr)
    }

    fn environment(&self, copy: &Path) -> Vec<(String, String)> {
        let search_path = env::join_paths([copy, &copy.join("src")]).unwrap_or_default();
        // HOME is another in the sandbox, but packages installed with `pip --user` must still be found.
        let user_base = env::var_os("PYTHONUSERBASE").or_else(|| Some(env::home_dir()?.join(".local").into()));
        variables(&[
            ("PYTHONPATH", &search_path.to_string_lossy()),
            ("PYTHONUSERBASE", &user_base.unwrap_or_default().to_string_lossy()),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTEST_ADDOPTS", "--color=no"),
        ])
    }

    fn is_environment(&self, folder: &Path) -> bool {
        folder.ends_with("site-packages") || folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists()
    }

    fn caches(&self) -> &'static [&'static str] {
        &["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", "*.pyc"]
    }

    fn test_frameworks(&self) -> &'static [&'static str] {
        &[PYTEST, UNITTEST]
    }

    fn test_habits(&self, root: &Path, tests: &[String]) -> TestHabits {
        habits::of(root, tests)
    }

    fn test_launch(&self, interpreter: &Path, framework: &str, paths: &[String]) -> Result<Launch, Failure> {
        let no_settings = refactor_system::NULL_DEVICE;
        let runner: &[&str] = match framework {
            PYTEST => &[
                "-m",
                PYTEST,
                "-q",
                "-rfE",
                "--tb=short",
                "-c",
                no_settings,
                "--rootdir=.",
                "--confcutdir=.",
                "--noconftest",
                "-pno:cacheprovider",
            ],
            UNITTEST => &["-c", include_str!("run_unittest.py")],
            _ => {
                let cause = format!("{framework:?} is no test framework for Python.");
                return Err(Failure::new(Exit::BadInput, cause, "Set test_framework to \"pytest\" or \"unittest\"."));
            }
        };
        // The dot keeps a path that starts with a dash from being read as an option.
        let paths = paths.iter().map(|path| Path::new(".").join(path).display().to_string());
        Ok(Launch {
            program: interpreter.into(),
            args: runner.iter().map(ToString::to_string).chain(paths).collect(),
            env: variables(&[("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")]),
        })
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("python", &[]), ("python3", &[]), (PYTEST, &["-m", PYTEST]), ("py.test", &["-m", PYTEST])]
    }

    fn read_test_output(&self, output: &str) -> Result<TestRun, Failure> {
        test_output::read(output)
    }
}

fn variables(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}
