//! Stage 0: which sessions there were, where each stopped, and what has changed since.

use std::fs;
use std::io::{Read, Seek, SeekFrom};

use chrono::{DateTime, Utc};
use refactor_schemas::Failure;
use refactor_schemas::message::Body;
use refactor_schemas::session::{EarlierSession, State, Survey, Undone};
use refactor_schemas::settings::Settings;
use refactor_sessions::Store;
use serde_json::json;

use crate::ledger::Ledger;
use crate::machine::Phase;
use crate::pending::{changed, describe, reads_of};
use crate::{Session, config, mock};

/// The newest session that is real, or the newest that is mock. The two never stand in for each other.
pub fn latest(store: &Store, mock: bool) -> Result<Option<Session>, Failure> {
    newest_that(store, |ledger| ledger.opening().is_some_and(|opening| opening.mock == mock))
}

pub fn newest_that(store: &Store, fits: impl Fn(Ledger<'_>) -> bool) -> Result<Option<Session>, Failure> {
    for id in store.ids()? {
        let session = Session::open(store, &id)?;
        if fits(Ledger(session.entries())) {
            return Ok(Some(session));
        }
    }
    Ok(None)
}

pub fn state(session: &Session, now: DateTime<Utc>) -> Result<State, Failure> {
    let ledger = Ledger(session.entries());
    // A clock that jumped back says as little about what happened meanwhile as one that ran on.
    let idle = (now - ledger.last_activity()).abs().to_std().unwrap_or_default();
    Ok(match ledger.phase() {
        Phase::Done {} => State::Done,
        Phase::Aborted {} => State::Aborted,
        _ if idle > config::as_frozen(session)?.window() => State::Expired,
        _ => State::Waiting,
    })
}

/// From the end and the age of the newest journal alone, since reading all of it takes longer than a hook has.
pub fn looks_open(store: &Store) -> bool {
    let look = || {
        let folder = store.root.join(".refactor/sessions").join(store.ids().ok()?.first()?);
        let (mut journal, mut end) = (fs::File::open(folder.join("journal.jsonl")).ok()?, Vec::new());
        journal.seek(SeekFrom::End(-64)).and_then(|_| journal.read_to_end(&mut end)).ok()?;
        let is_over = [Phase::Done {}, Phase::Aborted {}]
            .iter()
            .any(|it| String::from_utf8_lossy(&end).contains(&json!(it).to_string()));
        let frozen =
            fs::read_to_string(folder.join(config::FROZEN_FILE)).ok().and_then(|text| toml::from_str(&text).ok());
        let idle = journal.metadata().and_then(|it| it.modified()).ok()?.elapsed().unwrap_or_default();
        Some(!is_over && idle <= Settings::window(&frozen.unwrap_or_default()))
    };
    look().unwrap_or(false)
}

/// The newest session and the next move, for an agent that has lost its place.
pub fn in_brief(store: &Store, now: DateTime<Utc>) -> Result<Vec<String>, Failure> {
    let report = latest(store, false)?.map(|session| report_on(&session, now)).transpose()?.flatten();
    let Some(report) = report.filter(|report| matches!(report.state, State::Waiting | State::Expired)) else {
        return Ok(vec!["No refactor session is open in this project. `/refactor TARGET` starts one.".into()]);
    };
    let (state, next) = match report.state {
        State::Expired => (
            "has expired",
            "`refactor start TARGET` begins a new one, and the person may choose `refactor resume --stale`.",
        ),
        _ => (
            "is open",
            "The next move is `refactor resume --json`. Edits, test runs and commits are the session's and the person's.",
        ),
    };
    let mut lines = vec![format!("The refactor session {} {state}, at {}.", report.id, report.stopped_at)];
    lines.extend(report.open_request.map(|request| format!("It waits on: {request}")));
    lines.extend(
        (!report.changed_since.is_empty())
            .then(|| format!("Changed since it last saw them: {}.", report.changed_since.join(", "))),
    );
    lines.push(next.into());
    Ok(lines)
}

/// The report on every session but `own`.
pub fn survey(store: &Store, own: &str, now: DateTime<Utc>) -> Result<Survey, Failure> {
    let mut survey = Survey { sessions: Vec::new(), damaged: Vec::new() };
    let walk = Store { root: store.root.join(mock::FOLDER) };
    let others = store.ids()?.into_iter().filter(|id| id != own).map(|id| (store, id));
    for (store, id) in others.chain(walk.ids()?.into_iter().map(|id| (&walk, id))) {
        match Session::open(store, &id).and_then(|session| report_on(&session, now)) {
            Ok(report) => survey.sessions.extend(report),
            Err(failure) => survey.damaged.push(failure.cause),
        }
    }
    Ok(survey)
}

fn report_on(session: &Session, now: DateTime<Utc>) -> Result<Option<EarlierSession>, Failure> {
    let ledger = Ledger(session.entries());
    let Some(opening) = ledger.opening() else { return Ok(None) };
    let (mut seen, mut last_reads) = (Vec::new(), None);
    for message in ledger.messages() {
        match (&message.body, &message.ticket) {
            (Body::Written(write) | Body::Undone(Undone { write, .. }), _) => {
                seen.extend(write.files.iter().map(|file| (file.path.clone(), file.new.clone())));
            }
            (_, Some(ticket)) if last_reads.replace(&ticket.reads) != Some(&ticket.reads) => {
                seen.extend(reads_of(session, message)?.into_iter().map(|(path, digest)| (path, Some(digest))));
            }
            _ => {}
        }
    }
    Ok(Some(EarlierSession {
        id: session.id.clone(),
        mock: opening.mock,
        state: state(session, now)?,
        stopped_at: ledger.phase().to_string(),
        last_activity: ledger.last_activity(),
        open_request: ledger.open_need().map(|need| describe(&need.body)),
        changed_since: changed(session, seen.into_iter()),
    }))
}
