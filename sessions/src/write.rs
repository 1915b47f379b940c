//! Writes over several files, whole or absent: record the intent, act, journal it, drop the intent.

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use refactor_schemas::session::{Replacement, Write};
use refactor_schemas::{Exit, Failure};
use serde::{Deserialize, Serialize};

use crate::session::{journal_path, kept};
use crate::{Store, disk};

pub(crate) const INTENT: &str = "intent.json";

/// Waits for the write that this process is making, and lets it begin no other while the guard lives.
pub fn hold_writes() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intent {
    pub format: u32,
    pub session: String,
    /// The journal's length before the write. One more whole line means that the write counts.
    pub journal: u64,
    pub write: Write,
}

pub(crate) fn perform(
    store: &Store,
    intent: &Intent,
    record: impl FnOnce() -> Result<(), Failure>,
) -> Result<(), Failure> {
    let _whole = hold_writes();
    intent.write.files.iter().try_for_each(|file| check(store, file))?;
    disk::save(&store.path(INTENT)?, serde_json::json!(intent).to_string().as_bytes())?;
    let result = replace(store, &intent.session, &intent.write).and_then(|()| record());
    match (result, recover(store)) {
        (Err(failure), Err(_)) => {
            let next = format!("{} The write is half done, and `refactor resume` first takes it back.", failure.next);
            Err(Failure { next, ..failure })
        }
        // A journalled write stands, even if its intent is left for the next holder of the lock to drop.
        (result, _) => result,
    }
}

/// Settles the write that is under way, if any: what the journal does not have is taken back.
pub(crate) fn recover(store: &Store) -> Result<(), Failure> {
    let path = store.path(INTENT)?;
    let Some(bytes) = disk::read(&path)? else { return Ok(()) };
    let unsettled = |problem: String| {
        let next = format!("A write may be half done. Check the project's files, then delete {}.", path.display());
        Failure::new(Exit::Integrity, problem, next)
    };
    let intent: Intent = serde_json::from_slice(&bytes)
        .map_err(|error| unsettled(format!("{} is damaged: {error}.", path.display())))?;
    let journal_path = journal_path(store, &intent.session)?;
    let journal = disk::read(&journal_path)?.unwrap_or_default();
    if intent.journal.checked_sub(1).is_some_and(|last| journal.get(last as usize) != Some(&b'\n')) {
        return Err(unsettled(format!("{} is not as it was when a write began.", journal_path.display())));
    }
    if !journal.iter().skip(intent.journal as usize).any(|byte| *byte == b'\n') {
        replace(store, &intent.session, &intent.write.reversed())
            .map_err(|failure| if failure.exit == Exit::Integrity { unsettled(failure.cause) } else { failure })?;
    }
    disk::remove(&path)
}

fn check(store: &Store, file: &Replacement) -> Result<(), Failure> {
    let path = disk::inside(&store.root, &file.path)?;
    if disk::digest_of(&path)? != file.old {
        let cause = format!("{} was edited after `refactor` last saw it, and that edit would be lost.", file.path);
        return Err(Failure::new(Exit::Refused, cause, "Nothing was changed. Take that edit back first."));
    }
    // Replacing a file needs only the folder's permission, so the file's own is honoured here.
    if path.metadata().is_ok_and(|about| about.permissions().readonly()) {
        let next = "Nothing was changed. Make it writable and try again.";
        return Err(Failure::new(Exit::BadInput, format!("{} is read-only.", file.path), next));
    }
    Ok(())
}

/// Replaces each file that has its old contents. Any other is done already, or holds somebody's edit.
fn replace(store: &Store, session: &str, write: &Write) -> Result<(), Failure> {
    for file in &write.files {
        let path = disk::inside(&store.root, &file.path)?;
        disk::discard_staged(&path);
        if disk::digest_of(&path)? == file.old {
            match &file.new {
                Some(digest) => disk::save(&path, &kept(store, session, digest)?)?,
                None => disk::remove(&path)?,
            }
        }
    }
    for folder in &write.folders {
        // This fails for a folder that has anything in it, and that one should stay.
        fs::remove_dir(disk::inside(&store.root, folder)?).ok();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use refactor_schemas::change::FileChange;
    use refactor_schemas::message::{Body, Message, Party};
    use refactor_schemas::session::Nothing;
    use tempfile::TempDir;

    use super::*;
    use crate::{Entry, FORMAT, Session};

    fn project() -> (TempDir, Session<u8>, Write) {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("a"), "old\n").unwrap();
        let session = Session::open(&Store { root: folder.path().into() }, "1-x").unwrap();
        let changes = [FileChange::between("a", Some(b"old\n"), b"new\n"), FileChange::between("t/u/b", None, b"b\n")];
        let write = session.prepare(&changes).unwrap();
        (folder, session, write)
    }

    fn entry(id: u64) -> Entry<u8> {
        let (from, to, at) = (Party::Person, Party::Orchestrator, chrono::DateTime::UNIX_EPOCH);
        Entry {
            message: Message { id, answers: None, from, to, at, ticket: None, body: Body::Paused(Nothing {}) },
            phase: 0,
        }
    }

    fn is_untouched(folder: &TempDir) -> bool {
        fs::read(folder.path().join("a")).unwrap() == b"old\n" && !folder.path().join("t").exists()
    }

    #[test]
    fn a_reversed_write_leaves_no_trace() {
        let (folder, mut session, write) = project();
        session.write(&write, entry(1)).unwrap();
        assert_eq!(fs::read(folder.path().join("t/u/b")).unwrap(), b"b\n");
        session.write(&write.reversed(), entry(2)).unwrap();
        assert!(is_untouched(&folder));
    }

    #[test]
    fn a_write_that_was_cut_off_counts_only_if_it_was_journalled() {
        for journalled in [false, true] {
            let (folder, mut session, write) = project();
            let intent = Intent { format: FORMAT, session: session.id.clone(), journal: 0, write };
            disk::save(&session.store.path(INTENT).unwrap(), &serde_json::to_vec(&intent).unwrap()).unwrap();
            replace(&session.store, &session.id, &intent.write).unwrap();
            if journalled {
                session.append(entry(1)).unwrap();
            }
            session.store.lock().unwrap();
            assert_eq!(is_untouched(&folder), !journalled);
        }
    }

    #[test]
    fn an_edit_by_somebody_else_stops_the_whole_write() {
        let (folder, mut session, write) = project();
        disk::save(&folder.path().join("t/u/b"), b"mine").unwrap();
        assert_eq!(session.write(&write, entry(1)).unwrap_err().exit, Exit::Refused);
        assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"old\n");
    }

    #[cfg(unix)]
    #[test]
    fn paths_that_leave_the_project_are_refused() {
        let ((folder, session, _), elsewhere) = (project(), TempDir::new().unwrap());
        std::os::unix::fs::symlink(elsewhere.path(), folder.path().join("link")).unwrap();
        for path in ["../x", "link/x", ".git/config", elsewhere.path().join("x").to_str().unwrap()] {
            assert_eq!(session.prepare(&[FileChange::between(path, None, b"x")]).unwrap_err().exit, Exit::Refused);
        }
    }

    #[test]
    fn a_torn_last_line_is_dropped_and_other_damage_is_placed() {
        let (_folder, mut session, _) = project();
        (1..=3).for_each(|id| session.append(entry(id)).unwrap());
        let path = session.dir.join("journal.jsonl");
        let text = fs::read_to_string(&path).unwrap();
        let reopen = || Session::<u8>::open(&session.store, &session.id);
        fs::write(&path, &text[..text.len() - 9]).unwrap();
        reopen().unwrap().append(entry(3)).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        fs::write(&path, text.replace("\"id\":2", "\"id\":7")).unwrap();
        assert!(reopen().err().unwrap().cause.contains("journal.jsonl:2"));
    }

    #[test]
    fn only_one_holder_has_the_lock() {
        let (_folder, session, _) = project();
        let _held = session.store.lock().unwrap();
        assert_eq!(session.store.lock().err().unwrap().exit, Exit::Unavailable);
    }
}
