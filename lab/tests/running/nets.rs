//! Nets on small programs. Each written file is run again here, as a user would run it.

use std::fs;
use std::process::Command;
use std::time::Duration;

use refactor_examples::python_with_pytest;
use refactor_lab::Lab;
use refactor_schemas::jobs::{Net, PinJob};
use refactor_schemas::{Exit, Failure};
use tempfile::TempDir;

use crate::{lab, project};

fn try_pin(lab: &Lab, path: &str) -> Result<Net, Failure> {
    lab.pin(&PinJob { path: path.into(), symbols: Vec::new(), ..PinJob::default() })
}

fn text(net: &Net) -> String {
    String::from_utf8(net.tests[0].apply(None).unwrap()).unwrap()
}

fn passes(root: &TempDir, net: &Net) -> bool {
    for file in &net.tests {
        let path = root.path().join(&file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.apply(None).unwrap()).unwrap();
    }
    let mut pytest = Command::new(python_with_pytest());
    // Twice in one process, as tools that repeat tests do.
    let twice = "import pytest, sys; sys.exit(any(pytest.main(['-q', '-p', 'no:cacheprovider']) for _ in range(2)))";
    pytest.args(["-B", "-c", twice]).current_dir(root.path().join("tests"));
    pytest.env("TZ", "NZST-12").output().unwrap().status.success()
}

/// Pins `app.py`, which must be covered whole by tests that pass.
fn pin_whole(source: &str) -> (Net, String) {
    let root = project(&[("app.py", source)]);
    let net = try_pin(&lab(&root), "app.py").unwrap();
    assert_eq!((&net.unreached, &net.unprotected, &net.notes), (&vec![], &vec![], &vec![]), "{}", text(&net));
    assert!(net.green_twice && passes(&root, &net), "{}", text(&net));
    let text = text(&net);
    (net, text)
}

const PARCELS: &str = r#"
class Parcel:
    def __init__(self, zone, weight):
        self.zone = zone
        self.weight = weight
        self.fee = 0


def charge(parcels):
    for parcel in parcels:
        if parcel.zone == "far islands":
            parcel.fee = 40
        elif parcel.weight > 731:
            parcel.fee = 9
"#;

#[test]
fn a_mutant_that_there_was_no_time_for_is_no_survivor() {
    let root = project(&[("app.py", PARCELS)]);
    let net = try_pin(&Lab { budget: Duration::ZERO, ..lab(&root) }, "app.py").unwrap();
    assert!(net.cases > 0 && net.mutants.hit < net.mutants.total && net.survivors.is_empty(), "{net:?}");
    assert!(net.notes.iter().any(|note| note.starts_with("Not every mutant was tried")), "{net:?}");
}

#[test]
fn a_net_sees_arguments_change_and_fails_when_a_boundary_moves() {
    let (net, _) = pin_whole(PARCELS);
    assert_eq!(net.survivors, []);
    assert!(!passes(&project(&[("app.py", &PARCELS.replace("> 731", ">= 731"))]), &net));
}

#[test]
fn a_seed_gives_the_same_tests_with_any_number_of_jobs() {
    let root = project(&[("app.py", PARCELS)]);
    let [one, three] = [1, 3].map(|jobs| try_pin(&Lab { jobs, ..lab(&root) }, "app.py").unwrap());
    assert_eq!(one, three);
}

#[test]
fn unittest_tests_pass_and_notice_a_change_of_output() {
    let source =
        "def greet(name, formal):\n    if formal:\n        print('Dear', name)\n    else:\n        print('Hi', name)\n";
    let root = project(&[("app.py", source)]);
    let net = try_pin(&Lab { test_framework: "unittest".into(), ..lab(&root) }, "app.py").unwrap();
    assert!(text(&net).contains("class AppTest(unittest.TestCase):") && passes(&root, &net));
    assert!(!passes(&project(&[("app.py", &source.replace("Hi", "Yo"))]), &net));
}

#[test]
fn a_crash_on_plausible_input_is_pinned_as_a_suspected_bug_and_a_wrong_type_is_not() {
    let (net, text) = pin_whole("def mean(prices):\n    return sum(prices) / len(prices)\n");
    assert_eq!(net.suspected_bugs.len(), 1);
    assert_eq!(net.suspected_bugs[0].to_string(), "app.py:2: raises ZeroDivisionError on plausible input");
    assert!(text.contains("mean([])") && !text.contains("TypeError"), "{text}");
}

#[test]
fn module_state_does_not_leak_from_one_test_to_the_next() {
    let (_, text) =
        pin_whole("_issued = []\n\n\ndef ticket(name):\n    _issued.append(name)\n    return len(_issued)\n");
    assert!(!text.contains("_issued"), "{text}");
}

#[test]
fn a_value_that_changes_from_run_to_run_is_reported() {
    let source =
        "def letters(name):\n    return list({name, 'a', 'bb', 'c', 'dd', 'e', 'ff'})\n\n\ndef one():\n    return 1\n";
    let root = project(&[("app.py", source)]);
    let net = try_pin(&lab(&root), "app.py").unwrap();
    assert!(net.notes[0].contains("letters") && net.notes[0].contains("changes from run to run"), "{:?}", net.notes);
    assert!(passes(&root, &net));
}

#[test]
fn a_function_that_hangs_or_kills_its_process_costs_only_itself() {
    let source = "import os\n\n\ndef spin():\n    while True:\n        pass\n\n\ndef stop(code):\n    if code == 7341:\n        os._exit(1)\n    return code\n";
    let net = try_pin(&lab(&project(&[("app.py", source)])), "app.py").unwrap();
    assert_eq!(net.unprotected.len(), 1);
    assert_eq!(net.unprotected[0].reason, "spin: no call to it gave a usable result (it does not end)");
    assert!(text(&net).contains("stop("));
}

#[test]
fn an_import_that_fails_says_why_and_where() {
    for (source, why) in [
        ("import sys\nsys.exit(3)\n", "importing it exits the program, at app.py:2"),
        ("while True:\n    pass\n", "importing it does not end"),
        ("import no_such_package\n", "No module named 'no_such_package', at app.py:1"),
        ("import os\nos._exit(0)\n", "importing it ends the process"),
    ] {
        let failure = try_pin(&lab(&project(&[("app.py", source)])), "app.py").unwrap_err();
        assert!(failure.exit == Exit::Unproven && failure.cause.contains(why), "{failure}");
    }
}

#[test]
fn an_existing_test_file_is_never_overwritten() {
    let root = project(&[("app.py", "def one():\n    return 1\n"), ("tests/test_app_characterisation.py", "")]);
    assert_eq!(try_pin(&lab(&root), "app.py").unwrap().tests[0].path, "tests/test_app_characterisation_2.py");
}

#[test]
fn an_application_with_a_database_mail_and_work_at_import_is_pinned_without_an_edit() {
    let root = project(&[
        ("renewals.py", include_str!("../../../examples/application/renewals.py")),
        ("settings.py", include_str!("../../../examples/application/settings.py")),
    ]);
    let net = try_pin(&Lab { jobs: 2, budget: Duration::from_secs(600), ..lab(&root) }, "renewals.py").unwrap();
    assert!(net.branches.hit * 10 >= net.branches.total * 9, "{:?}", net.unreached);
    assert_eq!(net.unprotected, []);
    for call in
        ["SELECT plan, joined", "\"timeout\": 5", ".sendmail\"", "\".dump\"", "\"os.rename\"", "settle(open_door("]
    {
        assert!(text(&net).contains(call), "{call} is not in\n{}", text(&net));
    }
    assert!(passes(&root, &net));
}
