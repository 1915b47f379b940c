//! `refactor check`: the verdict on any change. It runs code in scratch copies, and writes nothing.

use std::path::PathBuf;

use clap::Args;
use refactor_lab::Altered;
use refactor_languages::language_of;
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::Verdict;
use refactor_schemas::{Exit, Failure};
use serde_json::json;

use super::args::pair;
use super::setup::LabFlags;
use super::{Context, Output};
use crate::evidence;
use crate::screens::Page;

#[derive(Args)]
pub struct Check {
    /// Compare the project with this folder, which holds it as it was
    #[arg(long, value_name = "DIR")]
    before: PathBuf,
    /// A public name that was changed on purpose, such as total=sum or Cart.add=put
    #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
    renamed: Vec<(String, String)>,
    #[command(flatten)]
    lab: LabFlags,
}

pub fn check(context: &Context, args: &Check) -> Result<Output, Failure> {
    let before = context.folder.join(&args.before);
    let before = before.canonicalize().map_err(|error| Failure::io("read", &args.before, &error))?;
    let files = Altered::between(&before, &context.store.root)?;
    let lab = args.lab.lab(context, files.iter().find_map(|file| language_of(&file.path)))?;
    let renamed: Vec<_> = args.renamed.iter().cloned().map(|(old, new)| Renamed { path: None, old, new }).collect();
    let judgement = lab.check(&files, &renamed)?;
    let exit = match judgement.verdict {
        Verdict::Same => Exit::Done,
        Verdict::Differs => Exit::Failed,
        Verdict::Unproven => Exit::Unproven,
    };
    let mut output = Output::done(json!(judgement), Page::of(evidence::word(judgement.verdict)));
    output.exit = exit;
    Ok(output)
}
