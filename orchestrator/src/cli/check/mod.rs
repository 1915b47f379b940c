//! `refactor check`: the verdict on any change. It runs code in scratch copies, and writes nothing.

pub mod git;
mod renames;

use std::path::{Path, PathBuf};

use clap::Args;
use refactor_lab::{Change, Lab};
use refactor_languages::language_of;
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::{Judgement, Verdict};
use refactor_schemas::{Exit, Failure};
use refactor_stages::count;
use serde_json::json;

use super::setup::{LabFlags, real_path};
use super::{Context, Output};
use crate::evidence;
use crate::screens::Page;

/// How many remarks of one kind the page lists. The JSON has them all.
const LISTED: usize = 20;

#[derive(Args)]
pub struct Check {
    /// Judge only the changes that bear on this file or folder
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Compare the working tree with this git revision
    #[arg(long, value_name = "REV", default_value = "HEAD", group = "base")]
    against: String,
    /// Compare the project with this folder, which holds it as it was
    #[arg(long, value_name = "DIR", group = "base")]
    before: Option<PathBuf>,
    /// Judge what this patch would do to the project
    #[arg(long, value_name = "FILE", group = "base")]
    patch: Option<PathBuf>,
    /// A public name that was changed on purpose, such as total=sum or Cart.add=put
    #[arg(long, value_name = "OLD=NEW", value_parser = renames::given)]
    renamed: Vec<Renamed>,
    #[command(flatten)]
    lab: LabFlags,
}

pub fn check(context: &Context, args: &Check) -> Result<Output, Failure> {
    let root = &context.store.root;
    let mut change = match (&args.before, &args.patch) {
        (Some(folder), _) => Change::between(&earlier_folder(context, folder)?, root)?,
        (_, Some(patch)) => git::patched(root, &context.folder.join(patch))?,
        _ => git::since(root, &args.against)?,
    };
    let left_out = narrow(context, &mut change, &args.targets)?;
    let renamed = [args.renamed.clone(), renames::journalled(context, &change)].concat();
    let is_source = |path: &String| language_of(path).is_some();
    let source = change.paths().find(|path| is_source(path)).cloned();
    let source = source.or_else(|| Lab::pinned_files(root).into_iter().find(is_source));
    let detects_suite = !args.lab.given(context)?.contains_key("test_command");
    let judgement = args.lab.lab(context, source.as_deref())?.check(&change, &renamed, detects_suite)?;

    let mut page = page(root, &change, &judgement);
    if !left_out.is_empty() {
        page.line(&format!("Not judged, as no target uses them: {}.", left_out.join(", ")));
    }
    let mut output = Output::done(json!(judgement), page);
    output.json["files"] = json!(change.paths().collect::<Vec<_>>());
    output.json["left_out"] = json!(left_out);
    output.json["renamed"] = json!(renamed);
    output.exit = match judgement.verdict {
        Verdict::Same => Exit::Done,
        Verdict::Differs => Exit::Failed,
        Verdict::Unproven => Exit::Unproven,
    };
    Ok(output)
}

fn earlier_folder(context: &Context, typed: &Path) -> Result<PathBuf, Failure> {
    let folder =
        refactor_system::real_path(context.folder.join(typed)).and_then(|folder| folder.read_dir().map(|_| folder));
    let folder = folder.map_err(|error| Failure::io("read the folder", typed, &error))?;
    if folder == context.store.root {
        let cause = format!("{} is the project itself.", typed.display());
        return Err(Failure::new(Exit::BadInput, cause, "Name a copy from before the change."));
    }
    Ok(folder)
}

/// Returns the changed paths that have no bearing on the targets.
fn narrow(context: &Context, change: &mut Change, targets: &[String]) -> Result<Vec<String>, Failure> {
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let (root, mut all): (_, Vec<_>) = (&context.store.root, change.paths().cloned().collect());
    let mut places = Vec::new();
    for target in targets {
        let file = target.split_once("::").map_or(&**target, |(file, _)| file);
        let place = root.join(real_path(context, file.as_ref()));
        if !place.starts_with(root) || !place.exists() && !all.iter().any(|path| root.join(path).starts_with(&place)) {
            let cause = format!("{file} is in neither version of this project, whose root is {}.", root.display());
            return Err(Failure::new(Exit::BadInput, cause, "Name a file or a folder in it."));
        }
        places.push(place);
    }
    change.narrow(root, |path| places.iter().any(|place| root.join(path).starts_with(place)));
    all.retain(|path| change.paths().all(|kept| kept != path));
    Ok(all)
}

fn page(root: &Path, change: &Change, judgement: &Judgement) -> Page {
    let files = count(change.paths().count(), "file");
    if change.paths().next().is_none() {
        return Page::of("Verdict: same. Nothing changed.");
    }
    if change.is_only_documentation(root) {
        return Page::of(&format!("Verdict: same. Only documentation changed, in {files}."));
    }
    let mut page = Page::default();
    evidence::of_judgement(judgement, false, LISTED).iter().for_each(|line| page.line(line));
    evidence::list("Reached", &judgement.reached, LISTED).iter().for_each(|line| page.line(line));
    page
}
