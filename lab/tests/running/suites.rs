use std::fs;
use std::net::TcpListener;

use refactor_lab::{Lab, Permits, Scratch};
use refactor_schemas::Exit;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::TestRun;

use crate::{add_environment, lab, project};

const SHOP: (&str, &str) = ("shop.py", "PRICE = 1\n");
/// In a folder that shares its name with a package of the standard library.
const PINNED: &str = "test/test_shop.py";
const TESTS: &str = "\
import unittest, shop
class TestShop(unittest.TestCase):
    def test_price(self): self.assertEqual(shop.PRICE, 1)
    def test_type(self): self.assertIsInstance(shop.PRICE, int)
    @unittest.skip('later')
    def test_tax(self): pass
";

fn dearer(path: &str) -> [FileChange; 1] {
    [FileChange::between(path, Some(SHOP.1.as_bytes()), b"PRICE = 2\n")]
}

fn counts(run: &TestRun) -> (bool, u32, u32, usize) {
    (run.green, run.passed, run.skipped, run.failed.len())
}

#[test]
fn both_frameworks_give_counts_and_failed_names() {
    let root = project(&[SHOP, (PINNED, TESTS)]);
    for (framework, name) in [("pytest", "test/test_shop.py::TestShop::test_price"), ("unittest", "test_price (")] {
        let lab = Lab { test_framework: framework.into(), ..lab(&root) };
        let run = lab.run_tests(&[], &[PINNED.into()]).unwrap();
        assert_eq!(counts(&run), (true, 2, 1, 0), "{run:?}");
        let run = lab.run_tests(&dearer(SHOP.0), &[PINNED.into()]).unwrap();
        assert_eq!(counts(&run), (false, 1, 1, 1), "{run:?}");
        assert!(run.failed[0].starts_with(name) && run.output.contains("2 != 1"), "{run:?}");
    }
}

#[test]
fn a_pinned_run_in_which_no_test_ran_is_not_green() {
    for text in ["", "import os; os._exit(0)", "import missing_module"] {
        let root = project(&[(PINNED, text)]);
        for framework in ["pytest", "unittest"] {
            let run = Lab { test_framework: framework.into(), ..lab(&root) }.run_tests(&[], &[PINNED.into()]).unwrap();
            assert!(!run.green && !run.output.is_empty(), "{framework}: {text}");
        }
    }
}

#[test]
fn the_projects_pytest_settings_do_not_touch_pinned_runs() {
    let settings = ("pytest.ini", "[pytest]\naddopts = --cov=shop\nrequired_plugins = absent\npython_classes = No\n");
    let root = project(&[SHOP, (PINNED, TESTS), settings, ("conftest.py", "pytest_plugins = ['absent']")]);
    assert_eq!(counts(&lab(&root).run_tests(&[], &[PINNED.into()]).unwrap()), (true, 2, 1, 0));
}

#[test]
fn a_callers_variables_win() {
    let test = "import os\ndef test_it(): assert (os.environ['TZ'], os.environ['PYTHONHASHSEED']) == ('EST5', '7')";
    let root = project(&[(PINNED, test)]);
    let env = [("TZ", "EST5"), ("PYTHONHASHSEED", "7")].map(|(name, value)| (name.into(), value.into()));
    let scratch = Scratch::copy_of(root.path(), &[]).unwrap();
    assert!(lab(&root).run_test_files(&scratch, &[PINNED.into()], &env).unwrap().green);
}

#[test]
fn an_editable_install_does_not_hide_a_change() {
    let root = project(&[("src/shop.py", SHOP.1), (PINNED, TESTS)]);
    let source = root.path().join("src").display().to_string();
    fs::write(add_environment(&root, ".venv").join("shop.pth"), source).unwrap();
    let lab = Lab { interpreter: String::new(), test_framework: "unittest".into(), ..lab(&root) };
    assert_eq!(counts(&lab.run_tests(&dearer("src/shop.py"), &[PINNED.into()]).unwrap()), (false, 1, 1, 1));
}

#[test]
fn a_missing_runner_is_unavailable() {
    let root = project(&[SHOP, (PINNED, TESTS)]);
    add_environment(&root, "venv");
    let bare = |command: &str| Lab { interpreter: String::new(), test_command: command.into(), ..lab(&root) };
    for failure in
        [bare("").run_tests(&[], &[PINNED.into()]), bare("pytest").run_tests(&[], &[])].map(Result::unwrap_err)
    {
        assert_eq!(failure.exit, Exit::Unavailable);
        assert!(failure.next.contains("venv/bin/python -m pip install pytest"), "{failure}");
    }
    assert_eq!(bare("no-such-runner").run_tests(&[], &[]).unwrap_err().exit, Exit::Unavailable);
}

#[test]
fn the_test_command_is_a_shell_line_on_the_chosen_interpreter() {
    let test = "import pytest, shop\n@pytest.mark.parametrize('x', ['a - b'])\ndef test_it(x): assert shop.PRICE == 1";
    let root = project(&[SHOP, (PINNED, TESTS), ("own/test_own.py", test)]);
    let lab = Lab { test_command: "cd own && python3 -c 'import pytest' && pytest || true".into(), ..lab(&root) };
    assert_eq!(counts(&lab.run_tests(&[], &[PINNED.into()]).unwrap()), (true, 3, 1, 0));
    let run = lab.run_tests(&dearer(SHOP.0), &[]).unwrap();
    assert_eq!((run.green, run.failed), (false, vec!["test_own.py::test_it[a - b]".to_owned()]));
}

#[test]
fn only_the_test_command_gets_the_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let root =
        project(&[(PINNED, &format!("import socket\ndef test_it(): socket.socket().connect(('127.0.0.1', {port}))"))]);
    let permits = Permits { allow_network: true, unconfined: false };
    let lab = Lab { test_command: "pytest".into(), permits, ..lab(&root) };
    assert!(lab.run_tests(&[], &[]).unwrap().green);
    assert!(lab.run_tests(&[], &[PINNED.into()]).unwrap().output.contains("PermissionError"));
}
