//! Changes that git describes. The other version of each file is laid out in a temporary folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use refactor_lab::Change;
use refactor_schemas::{Exit, Failure};
use refactor_sessions::inside;
use tempfile::TempDir;

/// From a revision to the working tree, with its untracked files.
pub fn since(root: &Path, revision: &str) -> Result<Change, Failure> {
    let next = "Name a commit with --against REV, or a copy of the old version with --before DIR.";
    let ask = |args: &[&str]| answer(git(root).args(args), &format!("compare with {revision}"), next);
    let tree = ask(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])?;
    // Unlike `git diff`, this never refreshes the index.
    let tracked = |filter| ask(&["diff-index", "-z", "--name-only", "--relative", filter, tree.trim(), "--"]);
    let (old, added) = (tracked("--diff-filter=a")?, tracked("--diff-filter=A")?);
    let untracked = ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;

    let temporary = temporary()?;
    let [index, list, before] = ["index", "list", "before/"].map(|name| temporary.path().join(name));
    let list =
        fs::write(&list, &old).and_then(|()| File::open(&list)).map_err(|error| Failure::io("write", &list, &error))?;
    let with_own_index =
        |command: &mut Command| answer(command.env("GIT_INDEX_FILE", &index), &format!("read {revision}"), next);
    with_own_index(git(root).args(["-c", "core.splitIndex=false", "read-tree", tree.trim()]))?;
    with_own_index(git(root).args(["checkout-index", "-z", "--stdin", "--prefix"]).arg(&before).stdin(list))?;
    let paths = [&old, &added, &untracked].into_iter().flat_map(|list| list.split_terminator('\0')).map(String::from);
    Change::among(paths.collect(), &before.join(way_from_top(root)), root)
}

/// From the working tree to what the patch makes of it.
pub fn patched(root: &Path, patch: &Path) -> Result<Change, Failure> {
    if patch.metadata().map_err(|error| Failure::io("read", patch, &error))?.len() == 0 {
        return Ok(Change::default());
    }
    let temporary = temporary()?;
    let after = temporary.path();
    let apply = |flags: &[&str]| {
        let mut command = git(after);
        command.env("GIT_CEILING_DIRECTORIES", after.parent().unwrap_or(after)).arg("apply").args(flags).arg(patch);
        answer(&mut command, &format!("apply {}", patch.display()), "Give a patch that fits the project as it is now.")
    };
    // Of a file that moves, each direction names one end.
    let lists = [apply(&["--numstat", "-z"])?, apply(&["--numstat", "-z", "--reverse"])?];
    let paths =
        lists.iter().flat_map(|list| list.split_terminator('\0')).filter_map(|line| line.splitn(3, '\t').nth(2));
    let paths: BTreeSet<_> = paths.collect();
    // Git writes paths from the top of the repository, and other tools from the project.
    let way = Some(way_from_top(root)).filter(|way| paths.iter().any(|path| path.starts_with(way))).unwrap_or_default();
    let top = root.ancestors().nth(way.matches('/').count()).unwrap_or(root);
    for path in &paths {
        let (from, to) = (inside(top, path)?, after.join(path));
        if from.is_file() {
            let copied = fs::create_dir_all(to.parent().unwrap_or(after)).and_then(|()| fs::copy(&from, &to));
            copied.map_err(|error| Failure::io("copy", &from, &error))?;
        }
    }
    apply(&["--whitespace=nowarn"])?;
    Change::among(
        paths.iter().filter_map(|path| path.strip_prefix(&way)).map(String::from).collect(),
        root,
        &after.join(&way),
    )
}

/// Ends in a slash, unless it is empty: at the top of a repository, or outside any.
fn way_from_top(root: &Path) -> String {
    let output = git(root).args(["rev-parse", "--show-prefix"]).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into()).unwrap_or_default()
}

pub fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook is given these, and they hold only at the top of the repository.
    command.current_dir(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}

fn answer(command: &mut Command, aim: &str, next: &str) -> Result<String, Failure> {
    let output = command.output().map_err(|error| {
        Failure::new(Exit::Unavailable, format!("Cannot start git: {error}."), "Install it, or use --before DIR.")
    })?;
    let failure = |why: &str| Failure::new(Exit::BadInput, format!("Git cannot {aim}: {}", why.trim()), next);
    if !output.status.success() {
        return Err(failure(&String::from_utf8_lossy(&output.stderr)));
    }
    String::from_utf8(output.stdout).map_err(|_| failure("the name of a changed file is not UTF-8."))
}

fn temporary() -> Result<TempDir, Failure> {
    TempDir::new().map_err(|error| Failure::io("write to", &std::env::temp_dir(), &error))
}
