use std::process::Stdio;

use crate::support::{Project, SHOP};

#[test]
fn a_session_pins_renames_and_names_constants_and_can_be_undone() {
    let project = Project::shop();
    let net = project.approve(&project.run("start shop.py", 4), 4);
    assert!(std::fs::read_to_string(net.at("/pending/plan")).unwrap().contains("# Result: tests for shop.py"));
    assert!(!project.path("tests").exists());
    let mut asked = project.approve(&net, 4);
    for (old, new, exit) in [("`f`", "gross", 4), ("`17`", "MARKUP", 0)] {
        let plan = project.run(&format!("answer {} {}={new}", asked.digest(), asked.id_of(old)), 4);
        let result = project.approve(&plan, 4);
        assert_eq!(result.at("/pending/verdict"), "same");
        result.says("preconditions held");
        asked = project.approve(&result, exit);
    }
    assert_eq!(asked.at("/state"), "done");
    assert!(project.read("shop.py").contains("price * MARKUP"));
    assert!(project.read(asked.at("/summary/nets/0/tests/0")).contains("gross("));
    (0..3).for_each(|_| drop(project.run("undo", 0)));
    project.run("undo", 6);
    assert_eq!(project.read("shop.py"), SHOP);
    assert!(!project.path("tests").exists());
}

#[test]
fn status_and_resume_come_back_to_the_same_request_and_change_nothing() {
    let project = Project::shop();
    assert_eq!(project.run("status", 0).at("/state"), "none");
    assert!(!project.path(".refactor").exists());
    let first = project.run("start shop.py", 4);
    let journal = format!("{}/journal.jsonl", first.at("/session_dir"));
    let before = project.read(&journal);
    for (line, exit) in [("status", 0), ("resume", 4), ("start shop.py", 4)] {
        assert_eq!(project.run(line, exit).json, first.json);
    }
    assert_eq!(project.read(&journal), before);
    assert!(project.text("status").contains(&format!("refactor approve {}", first.digest())));
}

#[test]
fn a_new_session_reports_on_the_one_before() {
    let project = Project::shop();
    project.run("start shop.py", 4);
    project.run("start shop.py::f", 6).says("--new");
    project.write("shop.py", &format!("{SHOP}# edited\n"));
    let second = project.run("start shop.py --new", 4);
    let report: serde_json::Value =
        serde_json::from_str(&project.read(&format!("{}/stage-0.json", second.at("/session_dir")))).unwrap();
    assert_eq!(report["sessions"][0]["open_request"], "Plan: pin shop.py");
    assert_eq!(report["sessions"][0]["changed_since"][0], "shop.py");
}

#[test]
fn another_digest_and_a_stale_one_are_refused() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    project.run("approve xyz", 6);
    project.run("run", 6);
    project.write("shop.py", &format!("{SHOP}# edited\n"));
    project.approve(&plan, 6).says("void");
    assert_ne!(project.run("resume", 4).digest(), plan.digest());
}

#[test]
fn a_rejection_goes_round_again_with_its_note_and_a_skip_is_listed() {
    let project = Project::shop();
    let plan = project.run("start shop.py --set stages=1", 4);
    let again = project.run(&format!("reject {} --note 'look again'", plan.digest()), 4);
    assert_ne!(again.digest(), plan.digest());
    again.says("look again");
    project.run(&format!("reject {} --skip", again.digest()), 0).says("shop.py: skipped");
    project.run("log", 0).says("rejected: Plan: pin shop.py; note: look again");
}

#[test]
fn a_refused_name_is_asked_again_with_the_reason() {
    let project = Project::shop();
    let plan = project.plan_rename();
    let id = plan.id_of("`t`");
    let asked = project.run(&format!("reject {} --name {id}=price", plan.digest()), 4);
    asked.says("`price` was refused at shop.py:");
    project.write("answers.json", &format!("{{\"{id}\": \"markup\"}}"));
    project.run(&format!("answer {} --file answers.json", asked.digest()), 4).says("`t` -> `markup`");
}

#[test]
fn an_amended_result_is_offered_again_before_it_is_written() {
    let project = Project::shop();
    let plan = project.plan_rename();
    project.run(&format!("approve {} --drop nothing", plan.digest()), 2);
    let result = project.run(&format!("approve {} --name {}=markup", plan.digest(), plan.id_of("`t`")), 4);
    let amended = project.run(&format!("approve {} --drop {}", result.digest(), result.id_of("`f`")), 4);
    assert_eq!(project.read("shop.py"), SHOP);
    project.approve(&amended, 0);
    assert_eq!(project.read("shop.py"), SHOP.replace(" t ", " markup "));
}

#[test]
fn undo_refuses_to_lose_a_later_edit() {
    let project = Project::shop();
    project.approve(&project.approve(&project.plan_rename(), 4), 0);
    project.write("shop.py", "mine = 1\n");
    project.run("undo", 6).says("would be lost");
    assert_eq!(project.read("shop.py"), "mine = 1\n");
}

#[test]
fn an_aborted_session_takes_no_more_decisions() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    assert_eq!(project.run("abort", 0).at("/state"), "aborted");
    project.approve(&plan, 6);
}

#[test]
fn an_expired_session_goes_on_only_with_stale() {
    let project = Project::shop();
    let plan = project.run("start shop.py --set resume_window=1ns", 4);
    assert_eq!(project.run("resume", 6).at("/state"), "expired");
    project.approve(&plan, 6);
    assert_eq!(project.run("resume --stale", 4).digest(), plan.digest());
    assert_ne!(project.run("start shop.py", 4).at("/session"), plan.at("/session"));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let project = Project::shop();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = project.command("start shop.py").stdout(writer).stderr(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(4));
}

#[test]
fn why_a_file_cannot_be_pinned_is_said_once() {
    let project = Project::shop();
    for name in ["a.py", "b.py"] {
        project.write(name, &format!("{SHOP}raise SystemExit\n"));
    }
    let text = project.text("start a.py b.py --set approval=verified");
    assert_eq!(["a.py cannot be run", "b.py cannot be run"].map(|said| text.matches(said).count()), [1, 1], "{text}");
}
