//! The files in which two versions differ, and scratch copies of either version.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;

use crate::Scratch;
use crate::detect::own_walk;
use crate::scratch::{is_environment, is_left_out};

#[derive(Debug, Default)]
pub struct Change {
    pub files: Vec<Altered>,
    /// Paths that changed in a way that contents do not show: links, submodules, permissions and installed packages.
    pub opaque: Vec<String>,
}

/// A file on both sides of a change. A side on which it is absent has no contents.
#[derive(Debug, Clone)]
pub struct Altered {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(PartialEq)]
enum Entry {
    Absent,
    File { is_program: bool },
    Link(PathBuf),
    Folder,
}

impl Change {
    /// Whatever differs between two folders, but for what they ignore, install or cache.
    pub fn between(before: &Path, after: &Path) -> Result<Self, Failure> {
        // One folder may lie inside the other.
        let own = |root, other| {
            files_in(root).filter(move |path| root.starts_with(other) || !root.join(path).starts_with(other))
        };
        Self::among(own(before, after).chain(own(after, before)).collect(), before, after)
    }

    /// Those of `paths` that differ between two folders.
    pub fn among(paths: BTreeSet<String>, before: &Path, after: &Path) -> Result<Self, Failure> {
        let mut change = Self::default();
        for path in paths {
            let mut above =
                Path::new(&path).ancestors().filter(|part| !part.as_os_str().is_empty()).map(|part| after.join(part));
            if above.clone().any(|part| is_left_out(&part, part.is_dir())) {
                continue;
            }
            let is_installed = above.any(|part| is_environment(&part));
            match (entry(&before.join(&path)), entry(&after.join(&path))) {
                (Entry::Absent, _) if is_installed => {}
                (Entry::Link(old), Entry::Link(new)) if old == new => {}
                (Entry::Link(_) | Entry::Folder, _) | (_, Entry::Link(_) | Entry::Folder) => change.opaque.push(path),
                (old, new) => {
                    let file = Altered { before: contents(before, &path)?, after: contents(after, &path)?, path };
                    if file.before != file.after && !is_installed {
                        change.files.push(file);
                    } else if file.before != file.after || old != new {
                        change.opaque.push(file.path);
                    }
                }
            }
        }
        Ok(change)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.iter().map(|file| &file.path).chain(&self.opaque)
    }
}

/// Hidden files too, which often hold settings.
pub(super) fn files_in(root: &Path) -> impl Iterator<Item = String> {
    let walk = own_walk(root).hidden(false).build().flatten();
    let files = walk.filter(|entry| !entry.file_type().is_some_and(|kind| kind.is_dir()));
    files.map(move |entry| refactor_system::relative(root, entry.path()))
}

/// Empty for a file that cannot be read.
pub(super) fn text_in(root: &Path, path: &str) -> String {
    text(&fs::read(root.join(path)).ok())
}

pub(super) fn text(side: &Option<Vec<u8>>) -> String {
    String::from_utf8_lossy(side.as_deref().unwrap_or_default()).into_owned()
}

fn entry(path: &Path) -> Entry {
    match (path.read_link(), path.metadata()) {
        (Ok(target), _) => Entry::Link(target),
        (_, Ok(about)) if about.is_dir() => Entry::Folder,
        (_, Ok(about)) if about.is_file() => Entry::File { is_program: refactor_system::is_program(&about) },
        _ => Entry::Absent,
    }
}

impl Altered {
    pub fn by(root: &Path, change: &FileChange) -> Result<Self, Failure> {
        let before = contents(root, &change.path)?;
        Ok(Self { path: change.path.clone(), after: Some(change.apply(before.as_deref())?), before })
    }
}

pub(super) fn contents(root: &Path, path: &str) -> Result<Option<Vec<u8>>, Failure> {
    let path = root.join(path);
    match fs::read(&path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) || path.is_dir() => {
            Ok(None)
        }
        Err(error) => Err(Failure::io("read", &path, &error)),
    }
}

/// A copy of the project in which each of `files` is as `side` says.
pub(super) fn copy_with<'f>(
    root: &Path,
    files: &'f [Altered],
    side: impl Fn(&'f Altered) -> Option<&'f [u8]>,
) -> Result<Scratch, Failure> {
    let (mut changes, mut absent) = (Vec::new(), Vec::new());
    for file in files {
        let (now, wanted) = (contents(root, &file.path)?, side(file));
        if now.as_deref() != wanted {
            // Emptying a file first makes sure that the copy has its own, and no link to the user's.
            changes.push(FileChange::between(&file.path, now.as_deref(), wanted.unwrap_or_default()));
            absent.extend(wanted.is_none().then_some(&file.path));
        }
    }
    let copy = Scratch::copy_of(root, &changes)?;
    for path in absent.into_iter().map(|path| copy.project().join(path)) {
        fs::remove_file(&path).map_err(|error| Failure::io("remove", &path, &error))?;
        // Even an empty folder can be imported.
        let _ = path.ancestors().skip(1).take_while(|folder| *folder != copy.project()).try_for_each(fs::remove_dir);
    }
    Ok(copy)
}
