//! What `apply` has written. It has a journal like a session's, with each write's renames in place of a phase.

use chrono::{DateTime, Utc};
use refactor_engine::Batch;
use refactor_schemas::Failure;
use refactor_schemas::code::Renamed;
use refactor_schemas::message::{Body, Message, Party};
use refactor_schemas::session::{Undone, Write};
use refactor_sessions::{Entry, Session};
use serde_json::json;

use crate::cli::{Context, Output};
use crate::ledger::Ledger;
use crate::screens::Page;
use crate::survey;

/// Without a number, it is not listed among the sessions.
const ID: &str = "applied";

type Renames = Vec<Renamed>;
type History = Session<Renames>;

pub fn write(context: &Context, batch: &Batch) -> Result<(), Failure> {
    let _lock = context.store.lock()?;
    let mut history = History::open(&context.store, ID)?;
    let write = history.prepare(&batch.changes)?;
    record(context, &mut history, &write, Body::Written(write.clone()), None, batch.renamed.clone())
}

/// Nothing if the last write that still stands is a session's, or there is none.
pub fn undo(context: &Context) -> Result<Option<Output>, Failure> {
    if standing(&History::open(&context.store, ID)?).is_empty() {
        return Ok(None);
    }
    let _lock = context.store.lock()?;
    let mut history = History::open(&context.store, ID)?;
    let Some((last, write)) = standing(&history).pop().map(|(entry, write)| (entry.message.clone(), write.reversed()))
    else {
        return Ok(None);
    };
    let is_later = |ledger: Ledger<'_>| {
        ledger.last_write().and_then(|(id, ..)| ledger.message(id)).is_some_and(|written| written.at > last.at)
    };
    if survey::newest_that(&context.store, is_later)?.is_some() {
        return Ok(None);
    }
    let body = Body::Undone(Undone { write: write.clone(), was_net: false });
    record(context, &mut history, &write, body, Some(last.id), Vec::new())?;
    let page = Page::of(&format!("Took back the write to {}.", write.paths().join(", ")));
    Ok(Some(Output::done(json!({"files": write.paths()}), page)))
}

/// Those of each write that still stands, with its time.
pub fn renames(context: &Context) -> Result<Vec<(DateTime<Utc>, Renames)>, Failure> {
    let history = History::open(&context.store, ID)?;
    Ok(standing(&history).into_iter().map(|(entry, _)| (entry.message.at, entry.phase.clone())).collect())
}

fn standing(history: &History) -> Vec<(&Entry<Renames>, &Write)> {
    let mut writes = Vec::new();
    for entry in history.entries() {
        match &entry.message.body {
            Body::Written(write) => writes.push((entry, write)),
            _ => drop(writes.pop()),
        }
    }
    writes
}

fn record(
    context: &Context,
    history: &mut History,
    write: &Write,
    body: Body,
    answers: Option<u64>,
    renamed: Renames,
) -> Result<(), Failure> {
    let (id, from, to) = (history.entries().len() as u64 + 1, Party::Person, Party::Orchestrator);
    let message = Message { id, answers, from, to, at: context.now(), ticket: None, body };
    history.write(write, Entry { message, phase: renamed })
}
