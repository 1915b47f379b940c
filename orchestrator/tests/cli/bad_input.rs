use std::fs;

use crate::support::{Project, SHOP};

#[test]
fn an_unusable_target_or_toolchain_is_explained_and_leaves_nothing_behind() {
    let project = Project::shop();
    project.write("broken.py", "def f(:\n");
    project.write("main.go", "package main\n");
    project.write("test_shop.py", "def test_it():\n    pass\n");
    for (line, exit, words) in [
        ("start gone.py", 2, "gone.py"),
        ("start broken.py", 2, "broken.py:1"),
        ("start main.go::main", 2, "Python"),
        ("start shop.py::nothing", 2, "nothing"),
        ("start test_shop.py", 2, "test suite"),
        ("start ..", 2, "outside this project"),
        ("start shop.py --set interpreter=no-such-python", 7, "no-such-python"),
        ("start", 2, "TARGET"),
        ("resume", 2, "no session"),
    ] {
        let reply = project.run(line, exit);
        reply.says(words);
        assert!(!reply.at("/error/next").is_empty());
    }
    assert!(!project.path(".refactor").exists());
}

#[test]
fn code_that_hangs_or_exits_at_import_is_reported_and_tried_again_on_resume() {
    for fault in ["raise SystemExit(3)\n", "while True:\n    pass\n"] {
        let project = Project::shop();
        project.write("shop.py", &format!("{SHOP}{fault}"));
        project.answer(&project.approve(&project.run("start shop.py", 4), 4), "way=stop", 3).says("import");
        project.write("shop.py", SHOP);
        assert_eq!(project.run("resume", 4).summary(), "Plan: pin shop.py");
    }
}

#[test]
fn a_missing_test_framework_is_named_before_any_work() {
    let project = Project::shop();
    let mut python = std::process::Command::new(refactor_examples::python_with_pytest());
    assert!(python.args(["-m", "venv", "--without-pip"]).arg(project.path(".venv")).status().unwrap().success());
    assert!(project.text("start shop.py --set test_command=pytest").contains("does not have pytest"));
}

#[test]
fn a_file_that_cannot_be_pinned_is_left_unchanged() {
    let project = Project::shop();
    project.write("exits.py", &format!("{SHOP}raise SystemExit\n"));
    project.run("start . --set approval=verified", 0).says("exits.py: left unchanged, because it could not be pinned");
}

#[test]
fn a_read_only_file_keeps_its_approval_until_it_can_be_written() {
    let project = Project::shop();
    let result = project.approve(&project.plan_rename(), 4);
    let writable = fs::metadata(project.path("shop.py")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(project.path("shop.py"), read_only).unwrap();
    project.approve(&result, 2).says("shop.py is read-only");
    fs::set_permissions(project.path("shop.py"), writable).unwrap();
    project.run("resume", 0);
    assert!(project.read("shop.py").starts_with("def gross"));
}

/// Permissions do not bind an administrator, so the folder is blocked in a way that binds everybody.
#[test]
fn a_folder_that_cannot_hold_a_session_is_explained() {
    let project = Project::shop();
    project.write(".refactor", "");
    project.run("start shop.py", 2).says("Cannot write");
}

#[test]
fn a_damaged_journal_is_placed_and_a_new_session_can_start() {
    let project = Project::shop();
    let journal = format!("{}/journal.jsonl", project.run("start shop.py", 4).at("/session_dir"));
    project.write(&journal, &project.read(&journal).replacen("shop.py", "shoe.py", 1));
    project.run("resume", 5).says("journal.jsonl:1");
    project.run("start shop.py --new", 4);
}
