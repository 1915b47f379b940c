//! The append-only journal: a line for each message, whose hash covers it and all before it.

use std::path::{Path, PathBuf};

use refactor_schemas::message::Message;
use refactor_schemas::{Digest, Exit, Failure, validate};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{FORMAT, disk};

/// A message, and the phase of the machine after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry<P, M = Message> {
    pub message: M,
    pub phase: P,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line<'a> {
    format: u32,
    hash: Digest,
    #[serde(borrow)]
    entry: &'a RawValue,
}

pub(crate) struct Journal<P> {
    path: PathBuf,
    pub entries: Vec<Entry<P>>,
    hash: Digest,
    /// The bytes in whole lines. Anything after them is a torn line, which never counted.
    pub length: u64,
}

impl<P: Serialize + DeserializeOwned> Journal<P> {
    pub fn read(path: PathBuf) -> Result<Self, Failure> {
        let bytes = disk::read(&path)?.unwrap_or_default();
        let mut journal = Self { path, entries: Vec::new(), hash: Digest::of(""), length: 0 };
        for line in bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            journal.take(line).map_err(|problem| damaged(&journal.path, journal.entries.len() + 1, &problem))?;
        }
        Ok(journal)
    }

    fn take(&mut self, bytes: &[u8]) -> Result<(), String> {
        let line: Line<'_> = serde_json::from_slice(bytes).map_err(|error| format!("{error}."))?;
        if line.format != FORMAT {
            return Err(format!("it has format {}, and this version reads format {FORMAT}.", line.format));
        }
        if line.hash != self.hash_with(line.entry) {
            return Err("its hash does not fit.".into());
        }
        let entry: Entry<P, Value> = serde_json::from_str(line.entry.get()).map_err(|error| format!("{error}."))?;
        let message = validate::message(&entry.message).map_err(|failure| failure.cause)?;
        self.advance(Entry { message, phase: entry.phase }, line.hash, bytes.len());
        Ok(())
    }

    pub fn append(&mut self, entry: Entry<P>) -> Result<(), Failure> {
        let raw = serde_json::value::to_raw_value(&entry).expect("our types have only string keys");
        let line = Line { format: FORMAT, hash: self.hash_with(&raw), entry: &raw };
        let text = serde_json::to_string(&line).expect("a line is plain data") + "\n";
        disk::append(&self.path, self.length, text.as_bytes())?;
        self.advance(entry, line.hash, text.len());
        Ok(())
    }

    fn hash_with(&self, entry: &RawValue) -> Digest {
        Digest::of([self.hash.as_str(), entry.get()].concat())
    }

    fn advance(&mut self, entry: Entry<P>, hash: Digest, bytes: usize) {
        self.entries.push(entry);
        self.hash = hash;
        self.length += bytes as u64;
    }
}

pub(crate) fn damaged(path: &Path, line: usize, problem: &str) -> Failure {
    let next = "Nothing was changed. Restore that file, or leave it behind with `refactor start --new`.";
    Failure::new(Exit::Integrity, format!("The journal is damaged at {}:{line}: {problem}", path.display()), next)
}
