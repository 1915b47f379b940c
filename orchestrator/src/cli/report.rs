//! `refactor report`. It changes nothing in the session.

use std::path::{Path, PathBuf};

use clap::Args;
use refactor_schemas::{Exit, Failure};
use serde_json::json;

use super::{Context, Output, session};
use crate::screens::Page;
use crate::{report, survey};

#[derive(Args)]
pub struct Report {
    /// Write one self-contained page, with diffs, protected lines and a chart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn report(context: &Context, args: &Report) -> Result<Output, Failure> {
    let Some(session) = survey::latest(&context.store, context.is_mock())? else {
        return Ok(session::missing(context));
    };
    let report = report::Report::of(&session)?;
    let (markdown, mut json) = (report::markdown(&report), json!(report));
    json["markdown"] = json!(markdown);
    let Some(typed) = &args.html else { return Ok(Output::done(json, Page::verbatim(&markdown).paged())) };
    let file = context.folder.join(typed);
    refuse_to_replace(&file, typed)?;
    refactor_sessions::save(&file, report::html(&report).as_bytes())?;
    json["html"] = json!(file.to_string_lossy());
    Ok(Output::done(json, Page::of(&format!("Wrote {}.", typed.display()))))
}

/// A slip of the tab key must not cost a file.
fn refuse_to_replace(file: &Path, typed: &Path) -> Result<(), Failure> {
    match refactor_sessions::read(file)? {
        Some(old) if !old.is_empty() && !String::from_utf8_lossy(&old).contains(report::GENERATOR) => {
            let cause = format!("{} exists, and is no earlier report.", typed.display());
            Err(Failure::new(Exit::Refused, cause, "Name another file, or remove that one."))
        }
        _ => Ok(()),
    }
}
