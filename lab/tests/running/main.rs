//! The lab, tried with real programs.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod detection;
mod nets;
mod sandbox;
mod scratch;
mod suites;
mod verdicts;

use std::fs;
use std::path::Path;
use std::time::Duration;

use refactor_examples::python_with_pytest;
use refactor_lab::{Lab, Permits};
use refactor_languages::{Language, language_of};
use tempfile::TempDir;

fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::Builder::new().prefix("café project ").tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn read(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap()
}

fn python() -> &'static dyn Language {
    language_of("any.py").unwrap()
}

fn lab(root: &TempDir) -> Lab {
    Lab {
        root: root.path().into(),
        interpreter: python_with_pytest().display().to_string(),
        test_framework: "pytest".into(),
        test_dir: "tests".into(),
        test_command: String::new(),
        seed: 0,
        jobs: 1,
        budget: Duration::from_secs(60),
        permits: Permits::default(),
    }
}

/// Gives the project a virtual environment with nothing installed, and returns its folder of packages.
fn add_environment(root: &TempDir, name: &str) -> std::path::PathBuf {
    let folder = root.path().join(name);
    let mut make = std::process::Command::new(python_with_pytest());
    assert!(make.args(["-m", "venv", "--without-pip"]).arg(&folder).status().unwrap().success());
    fs::read_dir(folder.join("lib")).unwrap().next().unwrap().unwrap().path().join("site-packages")
}
