//! Says what is missing or unwise in the set-up, and what to do about it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use refactor_schemas::{Exit, Failure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::install::settings::{ARGUMENTS, PROGRAM};
use crate::install::{ACTIVATION, Place, items};
use crate::{Host, Report, git, settings_for};

/// An allow rule that matches one of these takes a decision away from the person.
const DECISIONS: [&str; 4] = ["refactor approve 0", "git merge task", "git push origin main", "gh pr merge 1"];
const CLOSED_WORDS: [&str; 7] = ["[x]", "done", "closed", "merged", "completed", "shipped", "finished"];

#[derive(Serialize)]
struct Finding {
    /// `ok`, `WARN` or `MISS`.
    state: &'static str,
    what: String,
    remedy: Option<String>,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    /// Without a remedy, all is well.
    fn note(&mut self, state: &'static str, what: impl Into<String>, remedy: Option<String>) {
        self.0.push(Finding { state: if remedy.is_some() { state } else { "ok" }, what: what.into(), remedy });
    }
}

pub fn run(host: &dyn Host, root: &Path, home: Option<PathBuf>) -> Result<Report, Failure> {
    let (mut findings, repositories) = (Findings::default(), git::repositories(root));
    for (language, program) in host.toolchains(root) {
        let what = program.as_ref().map_or(language.clone(), |program| format!("{language}: {}", program.display()));
        findings.note("MISS", what, program.err().map(|failure| failure.to_string()));
    }
    findings.note("MISS", "git", git::run(root, &["--version"]).err().map(|failure| failure.to_string()));
    let empty = tempfile::tempdir().map_err(|error| Failure::io("make", &std::env::temp_dir(), &error))?;
    findings.note("MISS", "sandbox", host.run(empty.path(), "exit 0").err().map(|failure| failure.to_string()));

    let places = [Some((root.to_owned(), false)), home.clone().map(|home| (home, true))].into_iter().flatten();
    let missing = places.map(|(folder, is_user)| {
        let parts =
            items(host, &Place { folder, is_user, has_permissions: false }).map_err(|failure| failure.to_string())?;
        let mut parts = parts.into_iter().flat_map(|item| item.parts);
        parts
            .find(|(name, is_there)| !is_there && name.ends_with(" hook"))
            .map_or(Ok(()), |(name, _)| Err(format!("Run `refactor harness install`: {name} is missing.")))
    });
    findings.note("MISS", "hooks are installed", missing.reduce(Result::or).and_then(Result::err));
    let remedy = format!("Put `{PROGRAM}` on PATH. Claude Code goes on without a hook that it cannot start.");
    findings.note(
        "MISS",
        "the guard denies a write to a protected branch",
        (!guard_works(empty.path())).then_some(remedy),
    );
    for repository in &repositories {
        let hook = git::run(repository, &["rev-parse", "--git-path", "hooks/pre-push"]).map(|it| repository.join(it));
        let is_active =
            hook.ok().and_then(|hook| fs::read_to_string(hook).ok()).is_some_and(|it| it.contains("harness pre-push"));
        let remedy = format!("In it, run `refactor harness install`, then `{ACTIVATION}`.");
        findings.note("WARN", format!("pre-push hook of {}", repository.display()), (!is_active).then_some(remedy));
    }

    let mut folders: Vec<PathBuf> = [root.to_owned()].into_iter().chain(repositories).collect();
    folders.dedup();
    let wide: Vec<String> = folders.iter().chain(&home).flat_map(|folder| wide_rules(folder)).collect();
    let remedy = format!("Narrow or remove {}.", wide.join(", "));
    findings.note("WARN", "no allow rule covers approving, merging or pushing", (!wide.is_empty()).then_some(remedy));
    let limit = settings_for(root).1.instruction_lines as usize;
    for file in folders.iter().flat_map(|folder| ["CLAUDE.md", "AGENTS.md"].map(|name| folder.join(name))) {
        let Ok(lines) = fs::read(&file).map(|bytes| bytes.split_inclusive(|byte| *byte == b'\n').count()) else {
            continue;
        };
        let remedy = format!("The limit is {limit}. Move procedures to skills, and history to git.");
        findings.note("WARN", format!("{} has {lines} lines", file.display()), (lines > limit).then_some(remedy));
    }
    let tasks = home.map(|home| closed_tasks(&home, root)).unwrap_or_default();
    let remedy = format!("Keep the lesson of each, and delete the rest: {}.", tasks.join(", "));
    findings.note(
        "WARN",
        "the agent's memory holds lessons, and no closed tasks",
        (!tasks.is_empty()).then_some(remedy),
    );

    let show = |it: &Finding| {
        format!("{:4}  {}{}", it.state, it.what, it.remedy.as_ref().map_or(String::new(), |it| format!("\n      {it}")))
    };
    let exit = if findings.0.iter().any(|it| it.state == "MISS") { Exit::Failed } else { Exit::Done };
    Ok(Report { exit, lines: findings.0.iter().map(show).collect(), json: json!({"findings": findings.0}) })
}

/// Starts the hook as Claude Code would, on a repository that is only a name and a head.
fn guard_works(folder: &Path) -> bool {
    let event = json!({"hook_event_name": "PreToolUse", "cwd": folder, "tool_name": "Bash", "tool_input": {"command": "echo >a"}});
    let attempt = || {
        fs::create_dir_all(folder.join(".git"))?;
        fs::write(folder.join(".git/HEAD"), "ref: refs/heads/main\n")?;
        fs::write(folder.join(crate::PROJECT_FILE), "[harness]\n")?;
        let mut hook = Command::new(PROGRAM).args(ARGUMENTS).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        hook.stdin.take().map(|mut input| input.write_all(event.to_string().as_bytes())).transpose()?;
        hook.wait_with_output()
    };
    attempt().is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("\"deny\""))
}

fn wide_rules(folder: &Path) -> Vec<String> {
    let covers = |rule: &&str| {
        let pattern =
            if *rule == "Bash" { Some("*") } else { rule.strip_prefix("Bash(").and_then(|it| it.strip_suffix(')')) };
        pattern.is_some_and(|pattern| match pattern.split_once('*') {
            Some((start, _)) => DECISIONS.iter().any(|it| it.starts_with(start.trim_end_matches(':'))),
            None => DECISIONS.contains(&pattern) || pattern == "git push",
        })
    };
    let of_file = |name| {
        let file = folder.join(".claude").join(name);
        let settings: Value =
            serde_json::from_str(fs::read_to_string(&file).ok()?.trim_start_matches('\u{feff}')).ok()?;
        let rules = settings["permissions"]["allow"].as_array()?.iter().filter_map(Value::as_str).filter(covers);
        Some(rules.map(|rule| format!("`{rule}` in {}", file.display())).collect::<Vec<_>>())
    };
    ["settings.json", "settings.local.json"].into_iter().filter_map(of_file).flatten().collect()
}

/// The places of the first few lines that report some work as over.
fn closed_tasks(home: &Path, root: &Path) -> Vec<String> {
    let is_closed = |line: &str| {
        let line = line.to_lowercase();
        let words: Vec<&str> = line.split([' ', ':', ',', '.', '(', ')', '*']).filter(|it| !it.is_empty()).collect();
        let names_a_task = words
            .iter()
            .any(|it| *it == "[x]" || *it == "status" || it.contains(char::is_numeric) && it.contains(['#', '-']));
        names_a_task && words.iter().any(|word| CLOSED_WORDS.contains(word))
    };
    let files = crate::retro::folder_of(home, root).join("memory").read_dir().into_iter().flatten().flatten();
    let places = files.flat_map(|file| {
        let text = fs::read_to_string(file.path()).unwrap_or_default();
        let closed = text.lines().enumerate().filter(|(_, line)| is_closed(line));
        closed.map(|(index, _)| format!("{}:{}", file.path().display(), index + 1)).collect::<Vec<_>>()
    });
    places.take(5).collect()
}
