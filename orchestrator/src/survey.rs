//! Stage 0: which sessions there were, where each stopped, and what has changed since.

use chrono::{DateTime, Utc};
use refactor_schemas::Failure;
use refactor_schemas::message::Body;
use refactor_schemas::session::{EarlierSession, State, Survey, Undone};
use refactor_sessions::Store;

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
