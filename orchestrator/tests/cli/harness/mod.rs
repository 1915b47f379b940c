//! `refactor harness`, on real repositories.

mod gate;
mod hooks;
mod install;
mod retro;
mod worktree;

use std::fs::File;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::support::Project;

/// As hooks find it: with `refactor` on PATH.
fn with_refactor(mut command: Command) -> Command {
    let folder = Path::new(env!("CARGO_BIN_EXE_refactor")).parent().unwrap();
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
    command
}

fn try_git(project: &Project, line: &str) -> Output {
    with_refactor(project.program("git", &format!("-c user.name=a -c user.email=a@example.com {line}")))
        .output()
        .unwrap()
}

#[track_caller]
fn git(project: &Project, line: &str) {
    let output = try_git(project, line);
    assert!(output.status.success(), "{line}: {output:?}");
}

/// Makes the folder a repository, with all that it holds on `main`.
fn commit_all(project: &Project, folder: &str) {
    ["init -qb main", "add .", "commit -qm First"].iter().for_each(|line| git(project, &format!("-C {folder} {line}")));
}

/// The answer to an event that comes from the folder. Null where there is none.
fn hook(project: &Project, folder: &str, mut event: Value) -> Value {
    event["cwd"] = project.path(folder).to_str().into();
    project.write("../event", &event.to_string());
    let output = project.command("harness hook").stdin(File::open(project.path("../event")).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{event}: {output:?}");
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}
