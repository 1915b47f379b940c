//! A task's working trees, one for each repository, side by side in `.wt/NAME`.

use std::fs;
use std::path::{Component, Path, PathBuf};

use refactor_schemas::{Exit, Failure};
use serde_json::json;

use crate::{Host, Report, git, run_in_place, settings_for, untrusted};

/// With no `wanted` names, every repository gets one.
pub fn new(host: &dyn Host, root: &Path, name: &str, wanted: &[String]) -> Result<Report, Failure> {
    let (mut pairs, mut lines) = (pairs(root, name)?, Vec::new());
    let is_called =
        |repository: &Path, name: &String| repository.file_name().is_some_and(|it| it == name.trim_end_matches('/'));
    if let Some(unknown) = wanted.iter().find(|name| !pairs.iter().any(|(repository, _)| is_called(repository, name))) {
        return Err(Failure::new(
            Exit::BadInput,
            format!("There is no repository `{unknown}` here."),
            "Name one by its folder.",
        ));
    }
    pairs.retain(|(repository, _)| wanted.is_empty() || wanted.iter().any(|name| is_called(repository, name)));
    for (repository, _) in &pairs {
        let (home, settings) = settings_for(repository);
        if !settings.setup.is_empty() && !host.is_trusted(home) {
            return Err(untrusted("setup"));
        }
        if crate::guard::is_protected(repository, name) {
            return Err(Failure::new(
                Exit::Refused,
                format!("`{name}` is a protected branch."),
                "Give the task another name.",
            ));
        }
    }
    for (repository, tree) in &pairs {
        if !tree.exists() {
            let has_branch = git::run(repository, &["rev-parse", "--verify", &format!("refs/heads/{name}")]).is_ok();
            let place = tree.to_string_lossy();
            let how: &[&str] = if has_branch { &[&place, name] } else { &["-b", name, &place] };
            git::run(repository, &[&["worktree", "add"], how].concat())?;
        }
        for link in links(repository).filter(|link| repository.join(link).exists() && !tree.join(link).exists()) {
            make_link(&repository.join(&link), &tree.join(&link))
                .map_err(|error| Failure::io("link", &tree.join(link), &error))?;
        }
        for line in settings_for(repository).1.setup {
            run_in_place(tree, &line, tree).map_err(|output| {
                Failure::new(
                    Exit::Failed,
                    format!("`{line}` failed in {}:\n{output}", tree.display()),
                    "Mend that, and run the same command again.",
                )
            })?;
        }
        lines.push(format!("{} is on the branch {name}.", tree.display()));
    }
    Ok(Report {
        exit: Exit::Done,
        json: json!({"worktrees": Vec::from_iter(pairs.iter().map(|(_, tree)| tree))}),
        lines,
    })
}

/// Removes all of them or none. The branches stay.
pub fn remove(root: &Path, name: &str) -> Result<Report, Failure> {
    let mut pairs = pairs(root, name)?;
    pairs.retain(|(_, tree)| tree.join(".git").exists());
    if pairs.is_empty() {
        return Err(Failure::new(
            Exit::BadInput,
            format!("The task `{name}` has no worktree here."),
            "`git worktree list` shows those that there are.",
        ));
    }
    for (repository, tree) in &pairs {
        let unsaved = unsaved(repository, tree)?;
        if !unsaved.is_empty() {
            let cause = format!("{} has work that is not committed: {}.", tree.display(), unsaved.join(", "));
            return Err(Failure::new(Exit::Refused, cause, "Nothing was removed. Commit it, or delete it yourself."));
        }
    }
    for (repository, tree) in &pairs {
        links(repository)
            .map(|link| tree.join(link))
            .filter(|link| link.is_symlink())
            .for_each(|link| drop(fs::remove_file(link)));
        git::run(repository, &["worktree", "remove", &tree.to_string_lossy()])?;
        tree.ancestors().skip(1).take(2).try_for_each(fs::remove_dir).ok();
    }
    let trees = Vec::from_iter(pairs.iter().map(|(_, tree)| tree));
    let lines = trees.iter().map(|tree| format!("Removed {}. Its branch stays.", tree.display())).collect();
    Ok(Report { exit: Exit::Done, json: json!({"removed": trees}), lines })
}

/// An ignored folder is taken for what a build leaves, but an ignored file may be all that there is of something.
fn unsaved(repository: &Path, tree: &Path) -> Result<Vec<String>, Failure> {
    let status = git::run(tree, &["status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all"])?;
    let is_ours = |path: &str| tree.join(path).is_symlink() && links(repository).any(|link| link == Path::new(path));
    let entries = status.split('\0').filter_map(|entry| entry.split_at_checked(3));
    let kept = entries.filter(|(state, path)| {
        !(is_ours(path)
            || *state == "!! "
                && (path.ends_with('/') || path.starts_with(".refactor/") || git::is_cache(path.as_ref())))
    });
    let mut unsaved: Vec<String> = kept.map(|(_, path)| path.to_owned()).collect();
    let strays =
        git::run(tree, &["rev-list", "--abbrev-commit", "HEAD", "--not", "--branches", "--remotes", "--tags"])?;
    unsaved.extend(strays.lines().map(|commit| format!("the commit {commit}, which is on no branch")));
    Ok(unsaved)
}

/// Each repository, with the place of its working tree for the task.
fn pairs(root: &Path, name: &str) -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        || name.contains("..")
    {
        return Err(Failure::new(
            Exit::BadInput,
            format!("`{name}` cannot be the name of a task."),
            "Use letters, digits and dashes.",
        ));
    }
    let pair = |repository: PathBuf| {
        let tree = repository.parent()?.join(".wt").join(name.replace('/', "-")).join(repository.file_name()?);
        Some((repository, tree)).filter(|(repository, _)| repository.join(".git").is_dir())
    };
    let none = || {
        Failure::new(
            Exit::BadInput,
            format!("{} is no main checkout of a repository, and holds none.", root.display()),
            "Run this in the main checkout, or in the folder above it.",
        )
    };
    Some(Vec::from_iter(git::repositories(root).into_iter().filter_map(pair)))
        .filter(|pairs| !pairs.is_empty())
        .ok_or_else(none)
}

/// Those that stay inside the repository.
fn links(repository: &Path) -> impl Iterator<Item = PathBuf> {
    let links =
        settings_for(repository).1.links.into_iter().map(|link| PathBuf::from_iter(Path::new(&link).components()));
    links.filter(|link| link.components().all(|part| matches!(part, Component::Normal(_))))
}

fn make_link(target: &Path, link: &Path) -> std::io::Result<()> {
    link.parent().map_or(Ok(()), fs::create_dir_all)?;
    refactor_system::link(target, link)
}
