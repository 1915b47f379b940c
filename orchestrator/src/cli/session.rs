//! The commands that act on an existing session.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chrono::Local;
use refactor_schemas::needs::{Answers, Decision, Ruling};
use refactor_schemas::settings::typed;
use refactor_schemas::{Exit, Failure};
use serde_json::{Value, json};

use super::args::{Answer, Approve, Reject, Resume};
use super::output::{how_to_begin, standing_heading};
use super::{Context, Output, overrides, start, trust};
use crate::driver::Driver;
use crate::edges::{Offer, Response};
use crate::ledger::Ledger;
use crate::pending::{Kind, Pending};
use crate::screens::prompts::{menu, settled};
use crate::screens::{self, Page, log};
use crate::{Session, config, survey};

pub fn status(context: &Context) -> Result<Output, Failure> {
    let Some(session) = survey::latest(&context.store, context.is_mock())? else {
        return Ok(Output::no_session(context));
    };
    let output = Output::standing(context, &session, false)?;
    Ok(match config::refuse_drift(&session) {
        Err(drift) if !Ledger(session.entries()).phase().is_over() => {
            // Only the heading, since the commands that settle a request are refused meanwhile.
            let mut output = output.failing(drift);
            output.page = standing_heading(&session);
            output
        }
        _ => output,
    })
}

pub fn log(context: &Context) -> Result<Output, Failure> {
    let Some(session) = survey::latest(&context.store, context.is_mock())? else {
        return Ok(Output::no_session(context));
    };
    let (lines, mut page) = (log::lines(Ledger(session.entries())), Page::default().paged());
    for line in &lines {
        page.line(&format!(
            "{}  {}",
            line.at.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S"),
            screens::inert(&line.what)
        ));
    }
    Ok(Output::done(json!({"session": session.id, "entries": lines}), page))
}

pub fn resume(context: &Context, args: &Resume) -> Result<Output, Failure> {
    let overrides = overrides(context, &args.set)?;
    let Some(mut driver) = take_latest(context)? else { return Ok(missing(context)) };
    let revive = driver.has_expired()?;
    if revive && !args.stale {
        let options = vec![("Start a new session on the same targets", true), ("Continue it all the same", false)];
        let asked = context.interactive.then(|| menu("This session is past its resume window", options));
        match settled(asked.unwrap_or(Ok(None)))? {
            Some(true) => return start::again(context, driver),
            Some(false) => {}
            None => return expired(context, &driver.session),
        }
    }
    go_on(context, &mut driver, |driver| {
        if driver.ledger().phase().is_over() {
            return Ok(());
        }
        if args.restore_config {
            driver.restore_config()?;
        } else if args.reconfigure {
            driver.reconfigure(overrides, trust::is_trusted(&context.store.root)?)?;
        }
        if revive { driver.revive() } else { Ok(()) }
    })
}

pub fn approve(context: &Context, args: Approve) -> Result<Output, Failure> {
    decide(context, args, Ruling::Approve, None)
}

pub fn reject(context: &Context, args: Reject) -> Result<Output, Failure> {
    decide(context, args.request, if args.skip { Ruling::Skip } else { Ruling::Reject }, args.note)
}

fn decide(context: &Context, args: Approve, ruling: Ruling, note: Option<String>) -> Result<Output, Failure> {
    let decision = Decision { ruling, note, drop: args.drop, names: args.name.into_iter().collect() };
    respond(context, &args.digest, |pending| {
        Ok(match (pending.kind, ruling) {
            (Kind::Run, Ruling::Approve) if !pending.is_manual => Response::Allow,
            (Kind::Run | Kind::Advice, Ruling::Reject | Ruling::Skip) => Response::Decline,
            _ => Response::Decide(decision),
        })
    })
}

pub fn answer(context: &Context, args: Answer) -> Result<Output, Failure> {
    respond(context, &args.digest, |pending| {
        let values = match (pending.kind, args.file.map(|file| context.folder.join(file))) {
            _ if args.edited => return Ok(Response::Advise(Offer::Drafts)),
            (Kind::Advice, Some(file)) => return Ok(Response::Advise(Offer::File(file))),
            (Kind::Advice, None) if args.skip => return Ok(Response::Decline),
            (Kind::Advice, None) if pending.patch.is_none() => {
                return Ok(Response::Advise(Offer::Names(args.answers.into_iter().collect())));
            }
            (_, Some(file)) => answers_in(&file)?,
            (_, None) => args.answers.into_iter().map(|(id, value)| (id, Some(value))).collect(),
        };
        Ok(Response::Answer(Answers { values, more: false }))
    })
}

fn answers_in(file: &Path) -> Result<BTreeMap<String, Option<String>>, Failure> {
    let text = fs::read_to_string(file).map_err(|error| Failure::io("read", file, &error))?;
    let values: BTreeMap<String, Option<Value>> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let next = r#"Write one JSON object, such as {"ID": "VALUE"}."#;
            Failure::new(Exit::BadInput, format!("{}: {error}.", file.display()), next)
        })?;
    Ok(values.into_iter().map(|(id, value)| (id, value.as_ref().map(typed))).collect())
}

pub fn respond(
    context: &Context,
    digest: &str,
    response: impl FnOnce(&Pending) -> Result<Response, Failure>,
) -> Result<Output, Failure> {
    let Some(mut driver) = take_latest(context)? else { return Ok(missing(context)) };
    if driver.has_expired()? {
        return expired(context, &driver.session);
    }
    go_on(context, &mut driver, |driver| driver.respond(digest, response))
}

pub fn undo(context: &Context) -> Result<Output, Failure> {
    let has_write = |ledger: Ledger<'_>| {
        ledger.opening().is_some_and(|it| it.mock == context.is_mock()) && ledger.last_write().is_some()
    };
    let nothing = || Failure::new(Exit::Refused, "There is no written change to take back.", "See `refactor log`.");
    let mut driver = take(context, || survey::newest_that(&context.store, has_write))?.ok_or_else(nothing)?;
    let files = driver.undo()?;
    let mut output = Output::standing(context, &driver.session, false)?;
    (output.page, output.json["files"]) =
        (Page::of(&format!("Took back the write to {}.", files.join(", "))), json!(files));
    Ok(output)
}

pub fn abort(context: &Context) -> Result<Output, Failure> {
    let Some(mut driver) = take_latest(context)? else { return Ok(missing(context)) };
    if !driver.ledger().phase().is_over() {
        driver.abort()?;
    }
    Output::standing(context, &driver.session, false)
}

/// Does `first`, runs the session until it ends or waits, and says where it stands.
pub fn go_on(
    context: &Context,
    driver: &mut Driver,
    first: impl FnOnce(&mut Driver) -> Result<(), Failure>,
) -> Result<Output, Failure> {
    let result = first(driver).and_then(|()| driver.run());
    let mut output = Output::standing(context, &driver.session, true);
    if let Ok(output) = &mut output
        && !driver.ledger().phase().is_over()
    {
        output.exit = Exit::Waiting;
    }
    match result {
        Ok(()) => output,
        Err(failure) => Ok(output.unwrap_or_else(Output::from).failing(failure)),
    }
}

fn take_latest(context: &Context) -> Result<Option<Driver>, Failure> {
    take(context, || survey::latest(&context.store, context.is_mock()))
}

/// Reads the journal only under the lock, and leaves a project without sessions as it is.
fn take(context: &Context, find: impl FnOnce() -> Result<Option<Session>, Failure>) -> Result<Option<Driver>, Failure> {
    if context.store.ids()?.is_empty() {
        return Ok(None);
    }
    let lock = context.store.lock()?;
    Ok(find()?.map(|session| Driver::new(session, lock, context.edges())))
}

pub fn missing(context: &Context) -> Output {
    let next = how_to_begin(context);
    Output::no_session(context).failing(Failure::new(Exit::BadInput, "There is no session in this project.", next))
}

fn expired(context: &Context, session: &Session) -> Result<Output, Failure> {
    let window = config::as_frozen(session)?.resume_window;
    let is_ahead = Ledger(session.entries()).last_activity() > context.now();
    let when = if is_ahead { "ahead of the clock, which may have been set back" } else { "ago" };
    Ok(Output::standing(context, session, false)?.failing(Failure::new(
        Exit::Refused,
        format!("Session {} has expired: it was last active more than {window} {when}.", session.id),
        "`refactor start TARGET` begins a new one and keeps this. `refactor resume --stale` continues it all the same.",
    )))
}
