//! The `.refactor` folder of a project: its sessions and its lock.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use refactor_schemas::{Exit, Failure};

use crate::{disk, write};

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
        let ignore = self.path(".gitignore")?;
        if !ignore.exists() {
            disk::save(&ignore, b"*\n")?;
        }
        let path = self.path("lock")?;
        let file = File::create(&path).map_err(|error| Failure::io("write", &path, &error))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::new(
                Exit::Unavailable,
                "Another `refactor` process is working in this project.",
                "Let it finish or pause it, then try again. `refactor status` works meanwhile.",
            ),
            TryLockError::Error(error) => Failure::io("lock", &path, &error),
        })?;
        write::recover(self)?;
        Ok(Lock { _file: file })
    }

    /// Saves the few lines that tell a reader which session there is and where it stands.
    pub fn save_signpost(&self, text: &str) -> Result<(), Failure> {
        disk::save(&self.path("refactor-session.md")?, text.as_bytes())
    }
}

fn number_of(id: &str) -> Option<u32> {
    id.split_once('-')?.0.parse().ok()
}
