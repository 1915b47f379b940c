//! What a command comes to: an exit code, and the same facts as text and as JSON.

use std::io::{self, Write};
use std::process::ExitCode;

use console::Style;
use refactor_schemas::message::Body;
use refactor_schemas::session::State;
use refactor_schemas::{Exit, Failure};
use refactor_stages::count;
use serde::Serialize;
use serde_json::{Value, json};

use super::Context;
use crate::ledger::Ledger;
use crate::mock::FOLDER;
use crate::pending::Pending;
use crate::screens::{self, Extent, Page};
use crate::summary::{Spent, Summary};
use crate::{Session, survey};

pub struct Output {
    pub exit: Exit,
    /// Null if the command has printed its own.
    pub json: Value,
    pub page: Page,
    failure: Option<Failure>,
}

impl From<Failure> for Output {
    fn from(failure: Failure) -> Self {
        Self::done(json!({}), Page::default()).failing(failure)
    }
}

impl Output {
    pub fn done(json: Value, page: Page) -> Self {
        Self { exit: Exit::Done, json, page, failure: None }
    }

    pub fn no_session(context: &Context) -> Self {
        let json = json!({"session": null, "session_dir": null, "state": State::None, "stage": null, "pending": null});
        Self::done(json, Page::of(&format!("There is no session in this project. {}", how_to_begin(context))))
    }

    /// Where a session stands, and what to type next. `just_ran` means that this process has been working on it.
    pub fn standing(context: &Context, session: &Session, just_ran: bool) -> Result<Self, Failure> {
        let ledger = Ledger(session.entries());
        let state = survey::state(session, if just_ran { ledger.last_activity() } else { context.now() })?;
        let (id, phase, program) = (&session.id, ledger.phase(), &context.program);
        let pending = if state == State::Waiting { Pending::of(session)? } else { None };
        let mut json = json!({
            "session": id, "session_dir": session.dir.to_string_lossy(), "state": state, "stage": ledger.stage(),
            "phase": phase.to_string(), "pending": pending, "earlier": ledger.survey(),
            "tokens": Spent::of(ledger),
        });
        let mut page = standing_heading(session);
        if session.store.is_mid_write() {
            json["mid_write"] = json!(true);
            page.line(&format!("A write is under way or was cut off. `{program} resume` leaves it whole or absent."));
        }
        match (state, pending, ledger.messages().next_back().map(|last| &last.body)) {
            (State::Expired, ..) => page.line(&format!("It has expired. `{program} resume --stale` continues it.")),
            (State::Waiting, _, Some(Body::Paused(_))) if just_ran && context.interactive => {
                page.line(&format!("`{program} resume` continues here."))
            }
            (State::Waiting, Some(pending), _) => {
                page.append(screens::request(&pending, Extent::Brief));
                page.append(screens::commands_for(&pending, program));
            }
            (State::Waiting, None, Some(Body::Halted(failure))) => {
                json["halted"] = json!(failure);
                page.line(&format!("{}\n{}", failure.cause, failure.next));
            }
            (State::Waiting, None, _) => page.line(&format!("`{program} resume` goes on from here.")),
            _ => {
                let summary = Summary::of(ledger);
                page.append(screens::summary(&summary));
                page.line(&format!("`{program} report` words it for a pull request."));
                json["summary"] = json!(summary);
            }
        }
        if let Some(Spent { calls, tokens }) = Spent::of(ledger) {
            page.line(&format!("The advisor has had {}: {tokens}.", count(calls, "call")));
        }
        Ok(Self::done(json, page))
    }

    /// The JSON keeps what it had. The text is only the failure.
    pub fn failing(mut self, failure: Failure) -> Self {
        self.json["error"] = json!({"exit": failure.exit as u8, "cause": failure.cause, "next": failure.next});
        Self { exit: failure.exit, json: self.json, page: Page::default(), failure: Some(failure) }
    }

    pub fn deliver(self, as_json: bool) -> ExitCode {
        let (printed, failure) = match (as_json, self.json.is_null()) {
            (true, true) => (Ok(()), None),
            (true, false) => (print_json(&self.json), None),
            (false, _) => (unless_unread(self.page.print()), self.failure),
        };
        let exit = printed.as_ref().map_or_else(|failure| failure.exit, |()| self.exit);
        if let Some(Failure { cause, next, .. }) = printed.err().or(failure) {
            let mut page = Page::default();
            page.styled(&Style::new().red().for_stderr(), &format!("error: {cause}"));
            page.line(&next);
            page.say();
        }
        ExitCode::from(exit as u8)
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    screens::bar::clear();
    let mut out = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    unless_unread(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// A reader that has gone away, such as `head`, is no error.
fn unless_unread(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::io("write", "the output".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

pub fn standing_heading(session: &Session) -> Page {
    let mut page = Page::default();
    page.heading(&format!("Session {}, {}", session.id, Ledger(session.entries()).phase()));
    page
}

pub fn how_to_begin(context: &Context) -> String {
    let walk = format!(" `refactor -C {FOLDER} resume` continues the mock one.");
    let has_walk = context.store.root.join(FOLDER).is_dir();
    format!("`refactor start TARGET` begins one.{}", if has_walk { &walk } else { "" })
}
