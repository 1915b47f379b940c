//! The `.refactor` folder of a project: its sessions and its lock.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use refactor_schemas::{Digest, Exit, Failure};

use crate::{FORMAT, disk, write};

/// Written once, so it also dates the folder.
const IGNORE: &str = ".gitignore";

#[derive(Debug, Clone)]
pub struct Store {
    pub root: PathBuf,
}

/// The right to write. The system takes it back when the process ends, however it ends.
pub struct Lock {
    _file: File,
}

impl Store {
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf, Failure> {
        disk::inside(&self.root, &format!(".refactor/{name}"))
    }

    /// The ids of the sessions, newest first. They are numbered, since a clock may jump back.
    pub fn ids(&self) -> Result<Vec<String>, Failure> {
        let folder = self.path("sessions")?;
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&folder).map_err(|error| Failure::io("read", &folder, &error))?;
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut ids: Vec<String> = names.filter(|name| number_of(name).is_some()).collect();
        ids.sort_by_key(|id| std::cmp::Reverse(number_of(id)));
        Ok(ids)
    }

    pub fn new_id(&self, now: DateTime<Utc>) -> Result<String, Failure> {
        let last = self.ids()?.first().and_then(|id| number_of(id)).unwrap_or(0);
        Ok(format!("{:03}-{}", u64::from(last) + 1, now.format("%Y%m%d-%H%M")))
    }

    /// Takes the lock, and takes back a write that was cut off.
    pub fn lock(&self) -> Result<Lock, Failure> {
        let (folder, path) = (self.path("")?, self.path("lock")?);
        let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        let file = file.map_err(|error| Failure::io("write", &path, &error))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::new(
                Exit::Unavailable,
                "Another `refactor` process is working in this project.",
                "Let it finish or pause it, then try again. `refactor status` works meanwhile.",
            ),
            TryLockError::Error(error) => Failure::io("lock", &path, &error),
        })?;
        self.ignore_in_git()?;
        write::recover(self)?;
        Ok(Lock { _file: file })
    }

    fn ignore_in_git(&self) -> Result<(), Failure> {
        let ignore = self.path(IGNORE)?;
        if ignore.exists() {
            return Ok(());
        }
        // Another process may be just as quick.
        disk::save(&ignore, b"*\n").or_else(|failure| if ignore.exists() { Ok(()) } else { Err(failure) })
    }

    /// What was stored under this name, outside any session.
    pub fn recall(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        disk::read(&self.path(name)?)
    }

    /// Takes no lock, so processes that work side by side must use names of their own.
    pub fn remember(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        disk::save(&self.path(name)?, bytes).and_then(|()| self.ignore_in_git())
    }

    /// Whether a write is under way, or was cut off and awaits the next holder of the lock.
    pub fn is_mid_write(&self) -> bool {
        self.path(write::INTENT).is_ok_and(|path| path.exists())
    }

    /// Tells this folder from every copy of it, and survives a move.
    pub(crate) fn identity(&self) -> Option<String> {
        let stamp = refactor_system::stamp(&self.path(IGNORE).ok()?.metadata().ok()?)?;
        Some(format!("format {FORMAT}: {}\n", Digest::of(stamp)))
    }

    /// Saves the few lines that tell a reader which session there is and where it stands. They are only a view of
    /// the journal, so they are not synced, and a failure to save them fails nothing.
    pub fn save_signpost(&self, text: &str) {
        if let Ok(path) = self.path("refactor-session.md")
            && !fs::read(&path).is_ok_and(|now| now == text.as_bytes())
        {
            fs::remove_file(&path).ok();
            fs::write(path, text).ok();
        }
    }
}

fn number_of(id: &str) -> Option<u32> {
    id.split_once('-')?.0.parse().ok()
}
