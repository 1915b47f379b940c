//! The completion gate: the project's checks, run whole, with evidence that is tied to the files.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use refactor_schemas::{Digest, Exit, Failure};
use refactor_sessions::{FORMAT, Store};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Host, Report, git, run_in_place, settings_for, untrusted};

const EVIDENCE: &str = "gate.json";
pub const CHECKS: [&str; 3] = ["types", "tests", "build"];

#[derive(Serialize, Deserialize)]
struct Evidence {
    format: u32,
    verdict: Verdict,
    /// Of the project's files, as they were run.
    files: Digest,
    checks: Vec<Check>,
    open_problems: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Pass,
    Fail,
    /// Nothing failed, but not everything ran.
    Partial,
    /// The files have changed since.
    Old,
}

#[derive(Serialize, Deserialize)]
struct Check {
    name: String,
    command: String,
    passed: bool,
    output: String,
}

/// Each check that the project has, with its command.
pub(crate) fn commands(host: &dyn Host, root: &Path) -> Result<Vec<(&'static str, String)>, Failure> {
    let settings = settings_for(root).1;
    let all = CHECKS.into_iter().zip([settings.types, host.test_command(root)?, settings.build]);
    Ok(all.filter(|(_, command)| !command.trim().is_empty()).collect())
}

/// With `only`, just those checks run.
pub fn run(host: &dyn Host, root: &Path, only: &[String]) -> Result<Report, Failure> {
    let (files, commands) = (digest(root), commands(host, root)?);
    let (mut checks, mut open_problems) = (Vec::new(), unmet_preconditions(host, root)?);
    let may_run = open_problems.is_empty();
    let mut has_failed = !may_run;
    for (name, command) in &commands {
        if !may_run || !only.is_empty() && !only.iter().any(|it| it == name) {
            open_problems.push(format!("`{name}` was not run."));
            continue;
        }
        let run = host.run(root, command)?;
        has_failed |= !run.green;
        open_problems.extend((!run.green).then(|| format!("`{name}` failed.")));
        open_problems.extend(run.failed.iter().map(|test| format!("Failed: {test}")));
        if *name == "tests" && run.green && run.passed == 0 && (run.skipped > 0 || is_empty_run(&run.output)) {
            open_problems.push("No test ran.".into());
        }
        checks.push(Check { name: (*name).into(), command: command.clone(), passed: run.green, output: run.output });
    }
    if commands.iter().all(|(name, _)| *name != "tests") {
        open_problems.push("The project has no tests. Set `test_command`, or write some with `refactor pin`.".into());
    }
    let verdict = match (has_failed, open_problems.is_empty()) {
        (true, _) => Verdict::Fail,
        (false, true) => Verdict::Pass,
        (false, false) => Verdict::Partial,
    };
    let evidence = Evidence { format: FORMAT, verdict, files, checks, open_problems };
    Store { root: root.into() }.remember(EVIDENCE, format!("{:#}\n", json!(evidence)).as_bytes())?;
    Ok(evidence.checked_against(root).report())
}

/// The last run, without running anything.
pub fn status(root: &Path) -> Result<Report, Failure> {
    let none = || Failure::new(Exit::Unproven, "The gate has not been run here.", "Run `refactor harness gate`.");
    Ok(stored(root).ok_or_else(none)?.report())
}

/// What an agent that stops now leaves unproven.
pub(crate) fn warning(root: &Path) -> Option<String> {
    let problem = match stored(root).map(|evidence| evidence.verdict) {
        Some(Verdict::Pass) => return None,
        Some(Verdict::Old) => "The gate's evidence is older than the files",
        Some(_) => "The gate's last run was no pass",
        None => git::run(root, &["status", "--porcelain"])
            .ok()
            .filter(|it| !it.is_empty())
            .map(|_| "Files have changed, and the gate has not been run")?,
    };
    Some(format!("{problem}: `refactor harness gate` runs it."))
}

fn is_empty_run(output: &str) -> bool {
    ["ran 0 tests", "no tests", "no test files", "0 passing"].iter().any(|words| output.to_lowercase().contains(words))
}

fn unmet_preconditions(host: &dyn Host, root: &Path) -> Result<Vec<String>, Failure> {
    let (home, settings) = settings_for(root);
    let taken = settings.free_ports.iter().filter(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, **port)).is_err());
    let mut unmet: Vec<String> = taken.map(|port| format!("Port {port} is in use. Stop what listens on it.")).collect();
    // From inside the sandbox, every service would look as if it were down.
    for command in &settings.requires {
        if !host.is_trusted(home) {
            return Err(untrusted("requires"));
        }
        let complaint = run_in_place(root, command, root).err();
        unmet.extend(complaint.map(|it| format!("The precondition `{command}` does not hold. {it}").trim().into()));
    }
    Ok(unmet)
}

fn stored(root: &Path) -> Option<Evidence> {
    let evidence: Evidence = serde_json::from_slice(&Store { root: root.into() }.recall(EVIDENCE).ok()??).ok()?;
    Some(evidence.checked_against(root))
}

/// Of the names and contents of the files that git does not ignore.
fn digest(root: &Path) -> Digest {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).require_git(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        ![".git", ".refactor"].iter().any(|name| entry.file_name() == *name)
            && !git::is_cache(entry.file_name().as_ref())
    });
    let files = walk.build().flatten().filter(|entry| entry.path().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy().into_owned();
        (name, std::fs::read(entry.path()).ok().map(Digest::of))
    });
    Digest::of_json(&files.collect::<Vec<_>>())
}

impl Evidence {
    fn checked_against(mut self, root: &Path) -> Self {
        if self.files != digest(root) {
            self.verdict = Verdict::Old;
            self.open_problems.push("Files have changed since this run began.".into());
        }
        self
    }

    fn report(self) -> Report {
        let json = json!(self);
        let mut lines = vec![format!(
            "Verdict: {}, for the files {}.",
            json["verdict"].as_str().unwrap_or_default(),
            &self.files.as_str()[..12]
        )];
        for check in &self.checks {
            lines.push(format!(
                "{}: {} by `{}`",
                check.name,
                if check.passed { "passed" } else { "FAILED" },
                check.command
            ));
            lines.extend(check.output.lines().map(|line| format!("  {line}")));
        }
        lines.push(format!("Open problems:{}", if self.open_problems.is_empty() { " none" } else { "" }));
        lines.extend(self.open_problems.iter().map(|problem| format!("  {problem}")));
        let exit = match self.verdict {
            Verdict::Pass => Exit::Done,
            Verdict::Fail => Exit::Failed,
            Verdict::Partial | Verdict::Old => Exit::Unproven,
        };
        Report { exit, json, lines }
    }
}
