//! How a project is tested, going by its files alone.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::{PYTEST, UNITTEST};
use crate::toolchain::TestHabits;

const SETTINGS_FILES: &[&str] = &["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile"];

pub fn of(root: &Path, tests: &[String]) -> TestHabits {
    let texts: Vec<_> = tests.iter().map(|path| (Path::new(path), text(&root.join(path)))).collect();
    let uses_pytest = names_pytest(root) || texts.iter().any(|(path, text)| is_for_pytest(path, text));
    let uses_unittest = texts.iter().any(|(_, text)| text.contains("TestCase"));
    let suite: Vec<_> = texts.iter().filter(|(path, text)| holds_tests(path, text)).map(|(path, _)| *path).collect();
    let command = if suite.is_empty() {
        Vec::new()
    } else if uses_pytest {
        pytest_command(&suite)
    } else if uses_unittest {
        unittest_command(root, &suite)
    } else {
        Vec::new()
    };
    let frameworks = [uses_pytest.then_some(PYTEST), uses_unittest.then_some(UNITTEST)];
    TestHabits {
        frameworks: frameworks.into_iter().flatten().map(String::from).collect(),
        command: shlex::try_join(command).unwrap_or_default(),
    }
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn names_pytest(root: &Path) -> bool {
    fs::read_dir(root).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let lists_tools = SETTINGS_FILES.contains(&&*name) || name.contains("requirements");
        // Lists of folders to leave out often hold the cache's name, whatever the project uses.
        name == "pytest.ini" || lists_tools && text(&entry.path()).replace(".pytest_cache", "").contains(PYTEST)
    })
}

fn holds_tests(path: &Path, text: &str) -> bool {
    let is_helper = matches!(name(path), "conftest.py" | "__init__.py") && !text.contains("TestCase");
    text.contains("def test") && !is_helper
}

fn is_for_pytest(path: &Path, text: &str) -> bool {
    let has_line = |start: &str| text.trim_start_matches('\u{feff}').lines().any(|line| line.starts_with(start));
    let has_function = has_line("def test_") || has_line("async def test_");
    // A function named `test_suite` gathers unittest cases, of which pytest would run none.
    let has_plain_function = has_function && !has_line("def test_suite(");
    let has_plain_class = has_line("class Test") && text.contains("assert ") && !text.contains("TestCase");
    let imports_pytest = has_line("import pytest") || has_line("from pytest ");
    path.ends_with("conftest.py") || imports_pytest || has_plain_function || has_plain_class
}

fn pytest_command<'a>(suite: &[&'a Path]) -> Vec<&'a str> {
    let found_by_itself = suite.iter().any(|path| name(path).starts_with("test_") || name(path).ends_with("_test.py"));
    let paths = suite.iter().filter(|_| !found_by_itself).filter_map(|path| path.to_str());
    ["python", "-m", PYTEST].into_iter().chain(paths).collect()
}

fn unittest_command<'a>(root: &Path, suite: &[&'a Path]) -> Vec<&'a str> {
    if root.join("manage.py").exists() {
        return vec!["python", "manage.py", "test"];
    }
    // Discovery takes only files named test*.py, and enters only packages.
    let well_named = suite.iter().all(|path| name(path).starts_with("test"));
    let is_package = |folder: &Path| folder.as_os_str().is_empty() || root.join(folder).join("__init__.py").exists();
    let folders: BTreeSet<_> = suite.iter().filter_map(|path| path.parent()).collect();
    let mut command = vec!["python", "-m", UNITTEST];
    if well_named && folders.iter().all(|folder| folder.ancestors().all(is_package)) {
        command.push("discover");
    } else if well_named && folders.len() == 1 {
        command.extend(["discover", "-s"].into_iter().chain(folders.iter().filter_map(|folder| folder.to_str())));
    } else {
        command.extend(suite.iter().filter_map(|path| path.to_str()));
    }
    command
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
