//! Damage, and a world that changes under a session.

use std::fs;
use std::os::unix::fs::symlink;

use chrono::{DateTime, TimeDelta, Utc};
use refactor_schemas::Digest;
use serde_json::{Value, json};

use crate::support::{Project, Reply, SETTINGS, SHOP};

fn in_session(reply: &Reply, name: &str) -> String {
    format!(".refactor/sessions/{}/{name}", reply.at("/session"))
}

fn stored(reply: &Reply, text: &str) -> String {
    in_session(reply, &format!("contents/{}", Digest::of(text)))
}

#[track_caller]
fn fails_and_changes_nothing(project: &Project, lines: &[&str], exit: i32, words: &str) {
    let before = project.files();
    lines.iter().for_each(|line| project.run(line, exit).says(words));
    assert_eq!(project.files(), before);
}

#[test]
fn a_last_line_that_is_torn_anywhere_is_done_again() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    let path = in_session(&plan, "journal.jsonl");
    let journal = project.read(&path);
    let last = journal.lines().last().unwrap().len();
    for (lost, zeros) in [(1, 0), (last / 2, 0), (last, 0), (last / 2, 4096)] {
        project.write(&path, &format!("{}{}", &journal[..journal.len() - lost], "\0".repeat(zeros)));
        assert_eq!(project.run("resume", 4).digest(), plan.digest());
        assert_eq!(project.read(&path).lines().count(), journal.lines().count());
    }
}

#[test]
fn any_other_damage_to_the_journal_is_placed_and_destroys_nothing() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    let (path, approve) = (in_session(&plan, "journal.jsonl"), format!("approve {}", plan.digest()));
    let journal = project.read(&path);
    let lines: Vec<&str> = journal.split_inclusive('\n').collect();
    for (damaged, line) in [
        (journal.replacen(lines[2], "", 1), 3),
        (journal.replacen(lines[2], &lines[2].repeat(2), 1), 4),
        (journal.replacen(lines[1], &lines[1][..40], 1), 2),
        (journal.replace("Plan: pin", "Plan: bin"), lines.len()),
        (String::new(), 1),
    ] {
        project.write(&path, &damaged);
        let commands = ["status", "log", "resume", &approve, "undo", "abort", "start shop.py"];
        fails_and_changes_nothing(&project, &commands, 5, &format!("journal.jsonl:{line}:"));
    }
    project.write(&path, &journal);
    assert_eq!(project.run("resume", 4).digest(), plan.digest());
}

#[test]
fn damaged_settings_contents_and_intents_are_named_and_destroy_nothing() {
    let project = Project::shop();
    let result = project.approve(&project.plan_rename(), 4);
    let config = in_session(&result, "config.toml");
    let damage = |path: &str, line: &str| {
        let sound = project.files();
        project.write(path, "\0\0");
        fails_and_changes_nothing(&project, &[line], 5, path);
        project.restore(&sound);
    };
    for path in [&stored(&result, &project.read(&config)), &config, ".refactor/intent.json"] {
        damage(path, &format!("approve {}", result.digest()));
    }
    project.approve(&result, 0);
    damage(&stored(&result, SHOP), "undo");
    damage(&stored(&result, &project.read("shop.py")), "undo");
    project.run("undo", 0);
}

/// Makes the journal as it would be had the clock been ahead by so much.
fn postdate(project: &Project, path: &str, by: TimeDelta) {
    let (mut hash, mut journal) = (Digest::of(""), String::new());
    for line in project.read(path).lines() {
        let mut line: Value = serde_json::from_str(line).unwrap();
        let at = &mut line["entry"]["message"]["at"];
        *at = json!(at.as_str().unwrap().parse::<DateTime<Utc>>().unwrap() + by);
        hash = Digest::of(format!("{hash}{}", line["entry"]));
        line["hash"] = json!(hash);
        journal += &format!("{line}\n");
    }
    project.write(path, &journal);
}

#[test]
fn a_clock_that_jumped_back_past_the_window_is_named_and_needs_stale() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    postdate(&project, &in_session(&plan, "journal.jsonl"), TimeDelta::minutes(30));
    assert_eq!(project.run("resume", 4).digest(), plan.digest());
    postdate(&project, &in_session(&plan, "journal.jsonl"), TimeDelta::days(400));
    project.run("resume", 6).says("set back");
    project.run("resume --stale", 4);
    assert_eq!(project.run("resume", 4).digest(), plan.digest());
}

#[test]
fn a_moved_project_keeps_its_pending_approval_and_its_undo() {
    let (project, moved) = (Project::shop(), Project::empty());
    let result = project.approve(&project.plan_rename(), 4);
    fs::rename(project.path(""), moved.path("")).unwrap();
    assert!(fs::exists(moved.run("status", 0).at("/pending/plan")).unwrap());
    moved.approve(&result, 0);
    assert!(moved.read("shop.py").starts_with("def gross"));
    moved.run("undo", 0);
    assert_eq!(moved.read("shop.py"), SHOP);
    assert!(!project.path("").exists());
}

#[test]
fn a_session_that_came_with_a_project_cannot_approve_by_rule_or_choose_the_interpreter() {
    let (maker, project) = (Project::shop(), Project::empty());
    let made = maker.run("start shop.py --set approval=verified --set run=manual --set interpreter=python3", 4);
    project.restore(&maker.files());
    project.run("run", 6);
    assert_eq!(project.run("resume", 4).summary(), "Plan: pin shop.py");
    let config = project.read(&in_session(&made, "config.toml"));
    assert!(config.contains("approval = \"each\"") && config.contains("interpreter = \"\""), "{config}");
    assert_eq!(project.run("resume --reconfigure --set approval=verified", 4).at("/pending/kind"), "run");
}

#[test]
fn an_approval_that_came_with_a_project_writes_nothing() {
    let (maker, project) = (Project::shop(), Project::empty());
    let done = maker.approve(&maker.approve(&maker.plan_rename(), 4), 0);
    project.restore(&maker.files());
    let path = in_session(&done, "journal.jsonl");
    let journal = project.read(&path);
    let approved: String = journal.split_inclusive('\n').take_while(|line| !line.contains("\"written\"")).collect();
    project.write(&path, &approved);
    project.write("shop.py", SHOP);
    project.run("status", 0).says("writing");
    project.run("resume", 4);
    assert_eq!(project.read("shop.py"), SHOP);
}

#[test]
fn an_edit_while_a_result_waits_voids_it_and_keeps_the_amendments() {
    let project = Project::shop();
    let plan = project.plan_rename();
    let amend = format!("approve {} --name {}=markup --drop {}", plan.digest(), plan.id_of("`t`"), plan.id_of("`f`"));
    let result = project.run(&amend, 4);
    let above = "def g(cost):\n    return cost\n\n\n";
    project.write("shop.py", &format!("{above}{SHOP}"));
    project.approve(&result, 6).says("void");
    let asked = project.run("resume", 4);
    let plan = project.run(&format!("answer {} --skip", asked.digest()), 4);
    assert_eq!(plan.summary(), "Plan: naming in shop.py");
    project.approve(&project.approve(&plan, 4), 0);
    assert_eq!(project.read("shop.py"), format!("{above}{}", SHOP.replace(" t ", " markup ")));
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    let outside = Project::shop();
    let before = outside.files();
    let linked = |name: &str, target: &str| {
        let project = Project::shop();
        fs::remove_file(project.path(name)).ok();
        symlink(outside.path(target), project.path(name)).unwrap();
        project
    };
    linked("shop.py", "shop.py").run("start shop.py", 2).says("outside this project");
    linked(".refactor", "").run("start shop.py", 6).says("symbolic link");
    Project::shop().run("start shop.py --set test_dir=../tests", 2);
    let project = linked("tests", "");
    assert!(project.text("start shop.py --set approval=verified").contains("link"));

    // The link comes after the result, and leads to the same bytes.
    let project = Project::shop();
    let result = project.approve(&project.plan_rename(), 4);
    for name in ["shop.py", "refactor.toml"] {
        fs::remove_file(project.path(name)).unwrap();
        symlink(outside.path(name), project.path(name)).unwrap();
    }
    project.approve(&result, 2).says("is a link");
    outside.write("refactor.toml", "");
    project.run("resume --restore-config", 6).says("symbolic link");
    outside.write("refactor.toml", SETTINGS);
    assert_eq!(outside.files(), before);
}
