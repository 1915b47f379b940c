//! Copies in the session's folder that the person edits, since only the driver writes the project's files.

use std::fs;
use std::path::Path;

use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::change::FileChange;
use refactor_schemas::{Digest, Failure};
use refactor_sessions::{digest_of, read};

use super::contents;
use crate::Session;
use crate::ledger::Ledger;

/// A patch that is sent back finds its copies as they were left. Once the originals change, there are new ones.
pub fn folder(session: &Session, question: &PatchQuestion) -> String {
    let digest = |path: &String| digest_of(&session.store.root.join(path)).ok();
    let originals = Digest::of_json(&(&question.title, question.files.iter().map(digest).collect::<Vec<_>>()));
    format!("drafts/{:04}-{}", Ledger(session.entries()).request().unwrap_or_default(), &originals.as_str()[..6])
}

pub fn lay_out(session: &Session, question: &PatchQuestion) -> Result<(), Failure> {
    let folder = folder(session, question);
    for path in &question.files {
        let name = format!("{folder}/{path}");
        if let Some(bytes) = read(&session.store.root.join(path))?.filter(|_| !session.dir.join(&name).exists()) {
            session.save(&name, &bytes)?;
        }
    }
    Ok(())
}

/// Each file in the folder that is not as the project has it. The person may add files.
pub fn changes(session: &Session, question: &PatchQuestion) -> Result<Vec<FileChange>, String> {
    let (folder, mut changes) = (session.dir.join(folder(session, question)), Vec::new());
    let mut paths = files_under(&folder, "");
    paths.extend(question.files.iter().cloned());
    paths.sort();
    paths.dedup();
    for path in paths {
        let new = contents(&folder, &path)?.ok_or_else(|| format!("the copy of {path} is gone"))?;
        let old = contents(&session.store.root, &path)?;
        changes.extend((old.as_ref() != Some(&new)).then(|| FileChange::between(path, old.as_deref(), &new)));
    }
    Ok(changes)
}

fn files_under(folder: &Path, prefix: &str) -> Vec<String> {
    // What editors and interpreters leave behind.
    let is_litter = |name: &str| {
        name.starts_with(['.', '#']) || ["~", ".bak", ".orig", "cache__"].iter().any(|end| name.ends_with(end))
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_name().to_str().filter(|name| !is_litter(name)) {
            Some(name) if entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                paths.extend(files_under(&entry.path(), &format!("{prefix}{name}/")));
            }
            name => paths.extend(name.map(|name| format!("{prefix}{name}"))),
        }
    }
    paths
}
