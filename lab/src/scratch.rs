//! A temporary copy of the project, which is all that the user's code may write to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Once;

use refactor_languages::{LANGUAGES, language_of};
use refactor_schemas::change::FileChange;
use refactor_schemas::{Exit, Failure};

use refactor_system::{link, open_to_owner, real_path};

const PREFIX: &str = "refactor-scratch-";
const LOCK: &str = "lock";
const WRITABLE: &str = "work";

/// A folder with more entries than this, none of them source, is linked instead of copied.
const BULK_ENTRIES: usize = 1000;
/// Data files over `SMALL_FILE` are copied up to this many bytes in all, and linked from there on.
const DATA_ALLOWANCE: u64 = 64 << 20;
const SMALL_FILE: u64 = 64 << 10;

#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
    project: PathBuf,
    tools: PathBuf,
    /// Tells other runs that the folder is in use. The system releases it however this process ends.
    _lock: File,
}

impl Scratch {
    pub fn copy_of(root: &Path, changes: &[FileChange]) -> Result<Self, Failure> {
        let root = real_path(root).map_err(|error| Failure::io("read", root, &error))?;
        // Code may import or find itself by its folder's name. Search paths cannot hold their separators.
        let scratch = Self::empty(&root.file_name().unwrap_or_default().to_string_lossy().replace([':', ';'], "_"))?;
        let changed = changes.iter().map(|change| root.join(&change.path)).collect();
        Copier { root: &root, copy: &scratch.project, changed, allowance: DATA_ALLOWANCE }
            .contents(&root, &scratch.project)
            .map_err(|error| Failure::io("make a scratch copy of", &root, &error))?;
        changes.iter().try_for_each(|change| scratch.apply(change))?;
        Ok(scratch)
    }

    /// With no files in the project folder, which is called `name`.
    pub(crate) fn empty(name: &str) -> Result<Self, Failure> {
        static SWEPT: Once = Once::new();
        let temporary = std::env::temp_dir();
        SWEPT.call_once(Self::remove_abandoned);
        Self::create(&temporary, name).map_err(|error| {
            let cause = format!("Cannot make a scratch folder in {}: {error}.", temporary.display());
            Failure::new(Exit::Unavailable, cause, "Set TMPDIR to a writable folder with free space.")
        })
    }

    pub fn remove_abandoned() {
        sweep(&std::env::temp_dir());
    }

    fn create(parent: &Path, name: &str) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(real_path(parent)?)?;
        open_to_owner(folder.path(), true)?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        let writable = folder.path().join(WRITABLE);
        let (project, tools) = (writable.join("copy").join(name), writable.join("tools"));
        let scratch = Self { folder: folder.keep(), project, tools, _lock: lock };
        for folder in [&scratch.project, &scratch.tools, &scratch.home(), &scratch.temporary()] {
            fs::create_dir_all(folder)?;
        }
        Ok(scratch)
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    /// A folder outside the copy, for files of this tool's own.
    pub fn tools(&self) -> &Path {
        &self.tools
    }

    /// Holds the copy, the tools, the home and the temporary folder.
    pub(crate) fn writable(&self) -> PathBuf {
        self.folder.join(WRITABLE)
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.writable().join("home")
    }

    pub(crate) fn temporary(&self) -> PathBuf {
        self.writable().join("tmp")
    }

    fn apply(&self, change: &FileChange) -> Result<(), Failure> {
        let path = self.project.join(&change.path);
        let plain = Path::new(&change.path).components().all(|part| matches!(part, Component::Normal(_)));
        let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
        let resolved = existing.and_then(|path| real_path(path).ok());
        if !plain || !resolved.is_some_and(|path| path.starts_with(&self.project)) {
            let cause = format!("{} leads out of the project.", change.path);
            return Err(Failure::new(Exit::Refused, cause, "Use a path inside the project, with no link out of it."));
        }
        let contents = change.apply(fs::read(&path).ok().as_deref())?;
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, contents))
            .map_err(|error| Failure::io("write", &path, &error))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.folder);
    }
}

/// Removes the scratch folders of runs that were killed.
fn sweep(temporary: &Path) {
    for entry in entries(temporary).filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let folder = entry.path();
        // The writable part is made after the lock is taken, so a folder that is just being made is left alone.
        if is_folder(&entry)
            && folder.join(WRITABLE).exists()
            && File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            remove(&folder);
        }
    }
}

/// The lock goes last, so that a later sweep can finish what fails or is interrupted here.
fn remove(folder: &Path) {
    fn unlock(folder: &Path) {
        if open_to_owner(folder, true).is_ok() {
            entries(folder).filter(is_folder).for_each(|entry| unlock(&entry.path()));
        }
    }
    let writable = folder.join(WRITABLE);
    if fs::remove_dir_all(&writable).is_err() {
        // The user's code can make folders that their owner may not list.
        entries(folder).filter(is_folder).for_each(|entry| unlock(&entry.path()));
        let _ = fs::remove_dir_all(&writable);
    }
    if !writable.exists() {
        let _ = fs::remove_dir_all(folder);
    }
}

struct Copier<'a> {
    root: &'a Path,
    copy: &'a Path,
    /// These are about to be written, so neither they nor their folders may be links to the original.
    changed: Vec<PathBuf>,
    allowance: u64,
}

impl Copier<'_> {
    fn contents(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let mut entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            match self.entry(&entry, &to.join(entry.file_name())) {
                // The user's code could not have read it either.
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound) => {}
                result => result?,
            }
        }
        Ok(())
    }

    fn entry(&mut self, entry: &fs::DirEntry, to: &Path) -> io::Result<()> {
        let (from, kind) = (entry.path(), entry.file_type()?);
        let linkable = kind.is_dir() && !self.is_changed(&from);
        if linkable && is_environment(&from) {
            link(&from, to)
        } else if is_left_out(&from, kind.is_dir()) {
            Ok(())
        } else if linkable && data_entries(&from).is_some_and(|count| count > BULK_ENTRIES) {
            link(&from, to)
        } else if kind.is_dir() {
            fs::create_dir(to)?;
            self.contents(&from, to)
        } else if kind.is_symlink() {
            self.symlink(&from, to)
        } else if kind.is_file() {
            self.file(&from, to)
        } else {
            Ok(())
        }
    }

    fn file(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let size = from.metadata()?.len();
        if size > SMALL_FILE && !is_source(from) && !self.is_changed(from) {
            let Some(left) = self.allowance.checked_sub(size) else { return link(from, to) };
            self.allowance = left;
        }
        fs::copy(from, to)?;
        open_to_owner(to, false)
    }

    fn symlink(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let target = real_path(from).or_else(|_| from.read_link())?;
        match target.strip_prefix(self.root) {
            Ok(inside) => link(&self.copy.join(inside), to),
            Err(_) if from.is_file() && !self.is_changed(from) => self.file(from, to),
            Err(_) => link(&target, to),
        }
    }

    fn is_changed(&self, path: &Path) -> bool {
        self.changed.iter().any(|changed| changed.starts_with(path))
    }
}

/// Whether the folder holds installed packages.
pub(crate) fn is_environment(folder: &Path) -> bool {
    folder.ends_with("node_modules") || LANGUAGES.iter().any(|language| language.toolchain().is_environment(folder))
}

/// Version control, this tool's own files, caches and build output.
pub(crate) fn is_left_out(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named = |cache: &&str| cache.strip_prefix('*').map_or(name == *cache, |end| name.ends_with(end));
    matches!(&*name, ".git" | ".hg" | ".svn" | ".refactor")
        || name.starts_with(PREFIX)
        || LANGUAGES.iter().flat_map(|language| language.toolchain().caches()).any(is_named)
        || is_folder && path.join("CACHEDIR.TAG").exists()
        || is_folder && name == "target" && path.with_file_name("Cargo.toml").exists()
}

/// How many entries lie under the folder, unless some are source.
fn data_entries(folder: &Path) -> Option<usize> {
    let (mut count, mut folders) = (0, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in entries(&folder) {
            count += 1;
            if is_folder(&entry) {
                folders.push(entry.path());
            } else if is_source(entry.file_name().as_ref()) {
                return None;
            }
        }
    }
    Some(count)
}

fn is_source(path: &Path) -> bool {
    language_of(&path.to_string_lossy()).is_some()
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// A link to a folder is none.
fn is_folder(entry: &fs::DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_removes_abandoned_folders_and_no_others() {
        let temporary = tempfile::tempdir().unwrap();
        let [in_use, abandoned] = [(); 2].map(|()| Scratch::create(temporary.path(), "project").unwrap());
        abandoned._lock.unlock().unwrap();
        sweep(temporary.path());
        assert!(in_use.project().exists());
        assert!(!abandoned.folder.exists());
    }
}
