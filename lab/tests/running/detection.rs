use std::fs;

use refactor_examples::python_with_pytest;
use refactor_lab::{Detected, Lab, Permits, detect};
use refactor_schemas::Exit;
use tempfile::TempDir;

use crate::{add_environment, lab, project, python};

const PLAIN: &str = "def test_it(): pass\n";
const CLASSIC: &str = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self): pass\n";
const GATHERER: &str = "import unittest\ndef test_suite(): return unittest.TestSuite()\n";

fn detected(root: &TempDir) -> Detected {
    detect(root.path(), python(), python_with_pytest().to_str().unwrap(), Permits::default()).unwrap()
}

#[test]
fn the_detected_command_runs_the_projects_tests() {
    let layouts: [(&[_], _, _); 7] = [
        (&[("tests/test_a.py", PLAIN)], "pytest", "tests"),
        (&[("my app/tests.py", PLAIN)], "pytest", "tests"),
        (&[("test/test_a.py", CLASSIC)], "unittest", "test"),
        (&[("app/__init__.py", ""), ("app/test.py", CLASSIC)], "unittest", "tests"),
        (&[("src/app/tests/__init__.py", GATHERER), ("src/app/tests/test_a.py", CLASSIC)], "unittest", "src/app/tests"),
        (&[("app/tests/a_test.py", CLASSIC)], "unittest", "app/tests"),
        (&[("test_a.py", CLASSIC), ("setup.cfg", "exclude = .pytest_cache")], "unittest", "tests"),
    ];
    for (files, framework, folder) in layouts {
        let root = project(files);
        let found = detected(&root);
        assert_eq!((&*found.frameworks[0], found.framework_is_clear, &*found.test_dir), (framework, true, folder));
        let run = Lab { test_command: found.test_command, ..lab(&root) }.run_tests(&[], &[]).unwrap();
        assert_eq!((run.green, run.passed), (true, 1), "{files:?}: {run:?}");
    }
}

#[test]
fn signs_of_both_frameworks_are_not_clear() {
    let found = detected(&project(&[("test_a.py", CLASSIC), ("requirements-dev.txt", "pytest\n")]));
    assert_eq!((&*found.frameworks[0], found.framework_is_clear), ("pytest", false));
}

#[test]
fn with_no_signs_the_interpreter_decides_and_no_code_of_the_project_runs() {
    let exit = "raise SystemExit(1)";
    let root = project(&[("os.py", exit), ("site.py", exit), ("sitecustomize.py", exit)]);
    let packages = add_environment(&root, "my env");
    fs::write(packages.join("hook.pth"), "import os; os._exit(1)").unwrap();
    fs::write(packages.join("test_installed.py"), PLAIN).unwrap();
    assert_eq!(detected(&root).frameworks, ["pytest", "unittest"]);
    let expected = Detected {
        interpreter: root.path().join("my env/bin/python"),
        frameworks: vec!["unittest".into(), "pytest".into()],
        missing: vec!["pytest".into()],
        framework_is_clear: false,
        test_dir: "tests".into(),
        test_command: String::new(),
    };
    assert_eq!(detect(root.path(), python(), "", Permits::default()).unwrap(), expected);
}

#[test]
fn the_interpreter_on_path_is_found_behind_any_wrapper() {
    let found = detect(project(&[]).path(), python(), "python3", Permits::default()).unwrap();
    assert!(!fs::read(found.interpreter).unwrap().starts_with(b"#!"));
}

#[test]
fn an_interpreter_that_is_missing_or_no_python_is_unavailable() {
    for setting in ["no-such-python", "env/bin/python", "./notes.txt", "true"] {
        let failure = detect(project(&[("notes.txt", "")]).path(), python(), setting, Permits::default()).unwrap_err();
        assert_eq!(failure.exit, Exit::Unavailable, "{setting}");
    }
}
