//! A whole session, with each of its commands cut off in every way. Each try starts from a snapshot at the prompt.

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use refactor_schemas::Exit;
use rustix::process::{Pid, Signal, kill_process};

use crate::snapshot::Files;
use crate::support::{Project, SHOP};

const KILLED: i32 = 137;

/// What a command comes to.
#[derive(Debug, PartialEq)]
struct Outcome {
    files: Files,
    messages: Vec<String>,
}

/// One command of the session, as it went undisturbed.
struct Step<'a> {
    project: &'a Project,
    line: String,
    before: Files,
    journalled: usize,
    outcome: Outcome,
    took: Duration,
}

fn outcome(project: &Project) -> Outcome {
    Outcome { files: project.files().own(), messages: project.messages() }
}

/// Only a backstop against a hang.
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

impl Project {
    /// The kinds of the messages in the newest journal's whole lines.
    fn messages(&self) -> Vec<String> {
        let sessions = self.path(".refactor/sessions").read_dir().into_iter().flatten();
        let newest = sessions.map(|entry| entry.unwrap().path().join("journal.jsonl")).max();
        let journal = newest.and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let lines = journal.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let entries = lines.map(|line| serde_json::from_slice::<serde_json::Value>(line).unwrap());
        entries.map(|line| line["entry"]["message"]["body"]["kind"].as_str().unwrap().into()).collect()
    }

    /// The names of the processes that work in the project or in a scratch copy of it.
    fn running(&self) -> Vec<String> {
        let home = self.path("..").canonicalize().unwrap();
        let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let ours = processes.filter(|process| process.join("cwd").read_link().is_ok_and(|it| it.starts_with(&home)));
        ours.filter_map(|process| Some(fs::read_to_string(process.join("comm")).ok()?.trim().into())).collect()
    }

    fn has_scratch_folders(&self) -> bool {
        let mut entries = self.path("..").read_dir().unwrap().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with("refactor-scratch-"))
    }
}

/// Pins, reconfigures, renames in source and test at once, and undoes both writes. `disturb` gets every command.
fn walk(disturb: &mut dyn FnMut(Step<'_>)) {
    let project = &Project::shop();
    let mut play = |line: &str| {
        let (before, journalled, began) = (project.files(), project.messages().len(), Instant::now());
        project.text(line);
        let (took, after) = (began.elapsed(), project.files());
        disturb(Step { project, line: line.into(), before, journalled, outcome: outcome(project), took });
        // A start that was tried again has made the session anew, and every try of it ends at the same prompt.
        if journalled > 0 {
            project.restore(&after);
        }
        project.run("status", 0)
    };
    play("start shop.py --set run=manual --set steps=naming");
    let mut now = play("resume --reconfigure --set seed=1");
    while now.at("/state") == "waiting" {
        now = play(&match now.at("/pending/kind") {
            "run" => "run".into(),
            "question" => format!("answer {} {}=gross", now.digest(), now.id_of("`f`")),
            _ => format!("approve {}", now.digest()),
        });
    }
    assert!(project.read(now.at("/summary/nets/0/tests/0")).contains("gross("));
    play("undo");
    play("undo");
    assert_eq!(project.files().own(), Project::shop().files().own());
}

impl Step<'_> {
    fn with_fault(&self, kind: &str, point: u32) -> i32 {
        self.project.restore(&self.before);
        let mut command = self.project.command(&self.line);
        command.env("REFACTOR_FAULT", format!("{kind} {point}")).output().unwrap().status.code().unwrap()
    }

    /// Resumes, and types the command again only if it never reached the journal.
    fn recover(&self, after: &str) {
        let (project, why) = (self.project, format!("`{}` after {after}", self.line));
        let was_heard = project.messages().len() > self.journalled;
        let resumed = project.text("resume");
        if !was_heard {
            assert_eq!(project.files().own(), self.before.own(), "{why}: {resumed}");
            project.text(&self.line);
        }
        assert_eq!(outcome(project), self.outcome, "{why}: {resumed}");
        assert!(!project.path(".refactor/intent.json").exists(), "{why}");
    }

    /// Goes on from the present state once it has the lab's result, so that later tries need not run the lab.
    fn skip_lab(&mut self) -> bool {
        let messages = self.project.messages();
        let is_result = messages.last().is_some_and(|kind| ["net", "judgement", "test_run"].contains(&kind.as_str()));
        let skips = self.line == "run" && is_result;
        if skips {
            (self.line, self.before, self.journalled) = ("resume".into(), self.project.files(), messages.len() - 1);
        }
        skips
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build has no fault injection")]
fn a_kill_at_any_write_point_ends_as_an_undisturbed_session_does() {
    let mut kills = 0;
    walk(&mut |mut step| {
        let mut point = 1;
        while step.with_fault("kill", point) == KILLED {
            let next = if step.skip_lab() { 1 } else { point + 1 };
            step.recover(&format!("a kill at {point}"));
            (point, kills) = (next, kills + 1);
        }
    });
    assert!(kills > 100, "{kills} kills");
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build has no fault injection")]
fn a_full_disk_exits_7_and_loses_nothing() {
    let mut faults = 0;
    // A run writes nothing that the other commands do not.
    walk(&mut |step| {
        for kind in ["full", "blip"].into_iter().filter(|_| step.line != "run") {
            for point in (1..).take_while(|point| step.with_fault(kind, *point) == Exit::Unavailable as i32) {
                step.recover(&format!("{kind} at {point}"));
                faults += 1;
            }
            assert_eq!(outcome(step.project), step.outcome, "`{}` ended early", step.line);
        }
    });
    assert!(faults > 100, "{faults} faults");
}

#[test]
fn sigkill_at_random_times_changes_no_outcome_and_leaves_no_child() {
    let mut random = fastrand::Rng::with_seed(3);
    walk(&mut |step| {
        for _ in 0..2 {
            step.project.restore(&step.before);
            let mut child =
                step.project.command(&step.line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let delay = step.took.mul_f64(random.f64());
            thread::sleep(delay);
            child.kill().unwrap();
            child.wait().unwrap();
            wait_until("no child is left", || step.project.running().is_empty());
            step.recover(&format!("SIGKILL at {delay:?}"));
        }
    });
}

#[test]
fn a_running_job_keeps_others_out_and_ends_with_ctrl_c_or_sigkill() {
    let project = Project::shop();
    project
        .run("start shop.py --set stages=1 --set run=manual --set approval=verified --set 'test_command=sleep 600'", 4);
    project.run("run", 4);
    for (line, signal, exit) in [("run --json", Signal::KILL, None), ("resume --json", Signal::INT, Some(130))] {
        let child = project.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the suite runs", || project.running().contains(&"sleep".into()));
        let before = project.files();
        for other in ["resume", "undo", "abort", "start shop.py --new"] {
            project.run(other, 7).says("Another `refactor` process");
        }
        project.run("status", 0).says("running code");
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), exit);
        assert_eq!(String::from_utf8_lossy(&output.stdout).contains("refactor resume"), exit.is_some());
        wait_until("no child is left", || project.running().is_empty());
        assert_eq!(project.files(), before);
    }
    assert!(!project.has_scratch_folders());
    assert_eq!(project.read("shop.py"), SHOP);
}
