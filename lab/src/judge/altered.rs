//! The files in which two versions differ, and scratch copies of either version.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;

use crate::Scratch;
use crate::detect::own_walk;

/// A file on both sides of a change. A side on which it is absent has no contents.
#[derive(Debug, Clone)]
pub struct Altered {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Altered {
    /// Whatever differs between two folders, but for what they ignore, install or cache.
    pub fn between(before: &Path, after: &Path) -> Result<Vec<Self>, Failure> {
        let files = |root: &Path, other: &Path| -> Vec<String> {
            let walk = own_walk(root).hidden(false).build().flatten();
            // One folder may lie inside the other.
            let own = walk.filter(|entry| root.starts_with(other) || !entry.path().starts_with(other));
            own.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))).collect()
        };
        let paths: BTreeSet<_> = [files(before, after), files(after, before)].into_iter().flatten().collect();
        let mut altered = Vec::new();
        for path in paths {
            let file = Self { before: contents(before, &path)?, after: contents(after, &path)?, path };
            altered.extend(Some(file).filter(|file| file.before != file.after));
        }
        Ok(altered)
    }

    pub(super) fn by(root: &Path, change: &FileChange) -> Result<Self, Failure> {
        let before = contents(root, &change.path)?;
        Ok(Self { path: change.path.clone(), after: Some(change.apply(before.as_deref())?), before })
    }
}

fn contents(root: &Path, path: &str) -> Result<Option<Vec<u8>>, Failure> {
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
