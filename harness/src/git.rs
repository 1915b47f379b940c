//! Repositories. The guard reads their files, since starting git would take longer than it has.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use ignore::gitignore::Gitignore;
use refactor_schemas::{Exit, Failure};

/// The path without links and dots, whether or not it exists.
pub fn real(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut real, part| {
        if part == Component::ParentDir {
            real.pop();
            return real;
        }
        real.push(part);
        if real.is_symlink() { refactor_system::real_path(&real).unwrap_or(real) } else { real }
    })
}

/// The top of the working tree that a real path is in.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// None where the head is detached.
pub fn branch_of(top: &Path) -> Option<String> {
    let marker = top.join(".git");
    let link = fs::read_to_string(&marker).ok();
    let folder = link.as_deref().and_then(|it| it.strip_prefix("gitdir:")).map_or(marker, |it| top.join(it.trim()));
    Some(fs::read_to_string(folder.join("HEAD")).ok()?.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}

/// Tools leave these behind, whether or not the project has told git of them.
pub fn is_cache(path: &Path) -> bool {
    let names = ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "index.lock"];
    path.iter().any(|part| names.iter().any(|name| part == *name)) || path.extension().is_some_and(|it| it == "pyc")
}

pub fn is_ignored(top: &Path, path: &Path) -> bool {
    if is_cache(path) {
        return true;
    }
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let files = folders.map(|folder| folder.join(".gitignore")).filter(|file| file.is_file());
    // What is not there yet may be meant as a folder.
    let mut rulings =
        files.map(|file| Gitignore::new(file).0.matched_path_or_any_parents(path, !path.is_file()).map(drop));
    rulings.find(|ruling| !ruling.is_none()).is_some_and(|ruling| ruling.is_ignore())
}

/// The folder's own repository, or else those directly inside it.
pub fn repositories(folder: &Path) -> Vec<PathBuf> {
    if let Some(top) = top_of(folder) {
        return vec![top.to_owned()];
    }
    let inside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<PathBuf> = inside.filter(|path| path.join(".git").exists()).collect();
    found.sort();
    found
}

pub fn run(folder: &Path, words: &[&str]) -> Result<String, Failure> {
    let output = Command::new("git").args(words).current_dir(folder).output();
    let output =
        output.map_err(|error| Failure::new(Exit::Unavailable, format!("Cannot run git: {error}."), "Install it."))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned());
    }
    let (complaint, place) = (String::from_utf8_lossy(&output.stderr), folder.display());
    Err(Failure::new(
        Exit::Refused,
        format!("`git {}` failed in {place}: {}", words.join(" "), complaint.trim()),
        "Mend that, and try again.",
    ))
}
