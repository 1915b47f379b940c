//! Which Python runs a project.

use std::path::{Path, PathBuf};
use std::{env, fs};

use refactor_schemas::{Exit, Failure};

use super::{PYTEST, UNITTEST};
use crate::toolchain::{Launch, Runtime, on_path, variables_starting_with};

const OLDEST: (u32, u32) = (3, 8);
/// How the variables start by which a version manager's wrapper chooses the real interpreter.
const WRAPPER_VARIABLES: &[&str] = &["HOME", "XDG_", "PYENV_", "ASDF_", "MISE_", "PYTHONUSERBASE"];

pub fn find(root: &Path, setting: &str) -> Result<PathBuf, Failure> {
    let root = std::path::absolute(root).map_err(|error| Failure::io("find", root, &error))?;
    if !setting.is_empty() {
        return named(&root, setting).ok_or_else(|| unusable(&format!("The interpreter {setting} was not found.")));
    }
    let mut others: Vec<_> = fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    others.sort();
    let own = [root.join(".venv"), root.join("venv")].into_iter().chain(others).chain([root]);
    own.filter(|folder| folder.join("pyvenv.cfg").exists())
        .chain(env::var_os("VIRTUAL_ENV").map(PathBuf::from))
        .find_map(|folder| in_environment(&folder))
        .or_else(|| ["python3", "python"].into_iter().find_map(on_path))
        .ok_or_else(|| unusable("No Python interpreter was found in the project or on PATH."))
}

/// A command, a path, or an environment's folder. Links are not followed: that would leave a virtual environment.
fn named(root: &Path, setting: &str) -> Option<PathBuf> {
    let path = match setting.strip_prefix("~/") {
        Some(in_home) => env::home_dir()?.join(in_home),
        None => root.join(setting),
    };
    let command = if setting.contains(std::path::is_separator) { None } else { on_path(setting) };
    command.or_else(|| in_environment(&path)).or_else(|| path.is_file().then_some(path))
}

fn in_environment(folder: &Path) -> Option<PathBuf> {
    ["bin/python", "Scripts/python.exe"].into_iter().map(|program| folder.join(program)).find(|path| path.is_file())
}

pub fn inquiry(interpreter: &Path) -> Launch {
    Launch {
        program: interpreter.into(),
        args: ["-S", "-B", "-c", include_str!("inquire.py")].map(String::from).into(),
        env: variables_starting_with(WRAPPER_VARIABLES),
    }
}

pub fn runtime(interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure> {
    let interpreter = interpreter.display();
    let broken = || unusable(format!("{interpreter} does not start as Python. {stderr}").trim_end());
    let [.., major, minor, has_pytest, executable] = stdout.lines().collect::<Vec<_>>()[..] else {
        return Err(broken());
    };
    if major.parse().ok().zip(minor.parse().ok()).ok_or_else(broken)? < OLDEST {
        return Err(unusable(&format!("{interpreter} is Python {major}.{minor}, which is too old.")));
    }
    let frameworks = (has_pytest == "True").then_some(PYTEST).into_iter().chain([UNITTEST]);
    Ok(Runtime { executable: executable.into(), frameworks: frameworks.map(String::from).collect() })
}

fn unusable(cause: &str) -> Failure {
    let (major, minor) = OLDEST;
    let next = format!("Install Python {major}.{minor} or later, or name one with --set interpreter=PATH.");
    Failure::new(Exit::Unavailable, cause, next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        let answer = |minor| runtime(Path::new("python"), &format!("3\n{minor}\nFalse\n/bin/python\n"), "");
        assert_eq!(answer(10).unwrap().frameworks, [UNITTEST]);
        let failure = answer(7).unwrap_err();
        assert_eq!((failure.exit, &*failure.cause), (Exit::Unavailable, "python is Python 3.7, which is too old."));
    }
}
