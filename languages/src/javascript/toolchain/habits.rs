//! How a project is tested, going by its files alone.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{JEST, MOCHA, NODE_TEST};
use crate::toolchain::TestHabits;

pub fn of(root: &Path, tests: &[String]) -> TestHabits {
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
    let package: Value = serde_json::from_str(read("package.json").trim_start_matches('\u{feff}')).unwrap_or_default();
    let script = package["scripts"]["test"].as_str().unwrap_or_default();
    let is_run = |name: &&str| script.contains(name) || *name == NODE_TEST && script.contains("node --test");
    let is_used = |name: &&str| {
        ["dependencies", "devDependencies"].iter().any(|list| package[list].get(name).is_some())
            || *name == NODE_TEST && tests.iter().any(|path| read(path).contains(NODE_TEST))
    };
    let all = [JEST, MOCHA, NODE_TEST].into_iter();
    let frameworks: Vec<_> =
        if all.clone().any(|it| is_run(&it)) { all.filter(is_run).collect() } else { all.filter(is_used).collect() };
    let command = match script {
        _ if tests.is_empty() || script.contains("no test specified") => "",
        "" if frameworks == [NODE_TEST] => "node --test",
        "" => "",
        _ => "npm test",
    };
    TestHabits { frameworks: frameworks.into_iter().map(String::from).collect(), command: command.into() }
}
