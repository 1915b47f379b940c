//! One session's folder: its journal, and contents stored by their digest.

use std::path::PathBuf;

use refactor_schemas::change::FileChange;
use refactor_schemas::session::{Replacement, Write};
use refactor_schemas::{Digest, Exit, Failure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::journal::{Entry, Journal, damaged};
use crate::write::{self, Intent};
use crate::{FORMAT, Store, disk};

const ORIGIN: &str = "origin";
/// All that a session's folder can hold before its first entry, but for files being staged.
const BEFORE_OPENING: [&str; 3] = [ORIGIN, "contents", "journal.jsonl"];

/// `P` is the machine's phase. Reading needs no lock; whoever writes holds the store's.
pub struct Session<P> {
    pub id: String,
    pub dir: PathBuf,
    pub store: Store,
    journal: Journal<P>,
}

impl<P: Serialize + DeserializeOwned> Session<P> {
    /// A session that does not exist yet opens empty, and is made by its first entry.
    pub fn open(store: &Store, id: &str) -> Result<Self, Failure> {
        let (path, dir) = (journal_path(store, id)?, store.path(&format!("sessions/{id}"))?);
        // Listed first, since another process may be opening this very session.
        let mut names = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let was_opened = names
            .any(|name| !name.to_string_lossy().starts_with('.') && BEFORE_OPENING.iter().all(|early| name != *early));
        let journal = Journal::read(path.clone())?;
        if was_opened && journal.entries.is_empty() {
            return Err(damaged(&path, 1, "it is missing or empty."));
        }
        Ok(Self { id: id.into(), dir, store: store.clone(), journal })
    }

    /// Whether the session was begun or taken over in this very folder, and did not come with a copy of the project.
    pub fn is_local(&self) -> bool {
        let origin = disk::read(&self.dir.join(ORIGIN)).ok().flatten();
        origin.is_some() && origin == self.store.identity().map(String::into_bytes)
    }

    pub fn mark_local(&self) -> Result<(), Failure> {
        self.save(ORIGIN, self.store.identity().unwrap_or_default().as_bytes())
    }

    pub fn entries(&self) -> &[Entry<P>] {
        &self.journal.entries
    }

    pub fn append(&mut self, entry: Entry<P>) -> Result<(), Failure> {
        self.journal.append(entry)
    }

    /// Saves a file in the session's folder, such as a plan.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        disk::save(&self.store.path(&format!("sessions/{}/{name}", self.id))?, bytes)
    }

    /// Saves a file in the session's folder and appends `entry`, both or neither.
    pub fn save_with(&mut self, name: &str, bytes: &[u8], entry: Entry<P>) -> Result<(), Failure> {
        let path = format!(".refactor/sessions/{}/{name}", self.id);
        let old = disk::read(&disk::inside(&self.store.root, &path)?)?;
        self.write(&self.prepare(&[FileChange::between(path, old.as_deref(), bytes)])?, entry)
    }

    pub fn keep(&self, bytes: &[u8]) -> Result<Digest, Failure> {
        let digest = Digest::of(bytes);
        if self.kept(&digest).is_err() {
            disk::save(&contents_path(&self.store, &self.id, &digest)?, bytes)?;
        }
        Ok(digest)
    }

    pub fn kept(&self, digest: &Digest) -> Result<Vec<u8>, Failure> {
        kept(&self.store, &self.id, digest)
    }

    /// Stores both sides of each change, and touches none of the project's files.
    pub fn prepare(&self, changes: &[FileChange]) -> Result<Write, Failure> {
        let (root, mut files, mut folders) = (&self.store.root, Vec::new(), Vec::new());
        for change in changes {
            let old = disk::read(&disk::inside(root, &change.path)?)?;
            let new = Some(self.keep(&change.apply(old.as_deref())?)?);
            let old = old.map(|bytes| self.keep(&bytes)).transpose()?;
            files.push(Replacement { path: change.path.clone(), old, new });
            let above = change.path.match_indices('/').map(|(end, _)| change.path[..end].to_owned());
            folders.extend(above.filter(|folder| !root.join(folder).exists()));
        }
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();
        Ok(Write { files, folders })
    }

    /// Changes the project's files and appends `entry`, both or neither.
    pub fn write(&mut self, write: &Write, entry: Entry<P>) -> Result<(), Failure> {
        // Both sides are needed: one to write, and one to take that back.
        for digest in write.files.iter().flat_map(|file| [&file.old, &file.new]).flatten() {
            self.kept(digest)?;
        }
        let intent =
            Intent { format: FORMAT, session: self.id.clone(), journal: self.journal.length, write: write.clone() };
        write::perform(&self.store, &intent, || self.journal.append(entry))
    }
}

pub(crate) fn journal_path(store: &Store, id: &str) -> Result<PathBuf, Failure> {
    store.path(&format!("sessions/{id}/journal.jsonl"))
}

fn contents_path(store: &Store, id: &str, digest: &Digest) -> Result<PathBuf, Failure> {
    store.path(&format!("sessions/{id}/contents/{digest}"))
}

pub(crate) fn kept(store: &Store, id: &str, digest: &Digest) -> Result<Vec<u8>, Failure> {
    let path = contents_path(store, id, digest)?;
    disk::read(&path)?.filter(|bytes| Digest::of(bytes) == *digest).ok_or_else(|| {
        let cause = format!("The stored file {} is missing or damaged.", path.display());
        Failure::new(Exit::Integrity, cause, "Restore it, or leave the session behind with `refactor start --new`.")
    })
}
