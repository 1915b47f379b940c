//! `refactor apply`: one refactoring, or a refusal.

mod history;
mod places;

use clap::{Args, Subcommand};
pub use history::{renames, undo};
use refactor_engine::{Batch, Project, apply_all, equal_literals};
use refactor_lab::{Altered, Change};
use refactor_languages::language_of;
use refactor_schemas::code::{Place, Refactoring, Remark};
use refactor_schemas::jobs::{Judgement, Verdict};
use refactor_schemas::{Exit, Failure};
use refactor_stages::count;
use serde_json::json;

use super::setup::LabFlags;
use super::{Context, Output};
use crate::screens::{Page, coloured};
use crate::{diff, evidence};

/// How many remarks of one kind a verdict lists.
const LISTED: usize = 10;

#[derive(Args)]
pub struct Apply {
    #[command(subcommand)]
    edit: Edit,
}

#[derive(Subcommand)]
enum Edit {
    /// Rename the variable, parameter, function, field or class there, across the project
    Rename(Named),
    /// Name the literal there
    Constant {
        #[command(flatten)]
        literal: Named,
        /// Take the equal literals in the file too
        #[arg(long)]
        all: bool,
    },
    /// Move those lines into a function
    Extract {
        #[arg(value_name = "FILE:FIRST-LAST")]
        lines: String,
        name: String,
        #[command(flatten)]
        how: How,
    },
    /// Make the dependency that starts there an optional, last parameter
    Inject {
        #[command(flatten)]
        dependency: Named,
        /// First give the collaborator's class an interface of this name, for the parameter to have (C#)
        #[arg(long, value_name = "NAME")]
        interface: Option<String>,
    },
    /// Turn the nested conditional there into guard clauses
    Flatten {
        #[arg(value_name = "FILE:LINE")]
        line: String,
        #[command(flatten)]
        how: How,
    },
}

#[derive(Args)]
struct Named {
    #[arg(value_name = "FILE:LINE:COL")]
    place: String,
    name: String,
    #[command(flatten)]
    how: How,
}

#[derive(Args)]
struct How {
    /// Only show the diff
    #[arg(long)]
    dry_run: bool,
    /// Run the old and the new code, and write only if the verdict is `same`
    #[arg(long)]
    check: bool,
    #[command(flatten, next_help_heading = "With --check")]
    lab: LabFlags,
}

pub fn apply(context: &Context, args: &Apply) -> Result<Output, Failure> {
    let (Edit::Rename(Named { how, .. })
    | Edit::Inject { dependency: Named { how, .. }, .. }
    | Edit::Constant { literal: Named { how, .. }, .. }
    | Edit::Extract { how, .. }
    | Edit::Flatten { how, .. }) = &args.edit;
    how.lab.adopt_encoding(context)?;
    let (root, project) = (&context.store.root, Project::open(&context.store.root));
    let refactoring = wanted(context, &project, &args.edit)?;
    let preparation = match (&args.edit, &refactoring) {
        (Edit::Inject { interface: Some(name), .. }, Refactoring::Inject { at, .. }) => {
            Some(Refactoring::Interface { at: at.clone(), name: name.clone() })
        }
        _ => None,
    };
    let batch = apply_all(&project, &Vec::from_iter(preparation.into_iter().chain([refactoring])));
    let places = &match batch.outcomes.iter().cloned().collect::<Result<Vec<_>, _>>() {
        Ok(places) => places.concat(),
        Err(refusal) => return Ok(refused(&refusal)),
    };
    let (diff, files) =
        (diff::of_changes(root, &batch.changes)?, Vec::from_iter(batch.changes.iter().map(|it| &*it.path)));
    let mut page = coloured(&diff, usize::MAX);
    describe(&mut page, places, &batch);
    let judgement = how.check.then(|| judge(context, &how.lab, &batch)).transpose()?;
    judgement.iter().flat_map(|it| evidence::of_judgement(it, false, LISTED)).for_each(|line| page.line(&line));
    let exit = match judgement.as_ref().map(|it| it.verdict) {
        Some(Verdict::Differs) => Exit::Failed,
        Some(Verdict::Unproven) => Exit::Unproven,
        Some(Verdict::Same) | None => Exit::Done,
    };
    let is_written = exit == Exit::Done && !how.dry_run;
    if is_written {
        history::write(context, &batch)?;
        page.line(&format!("Wrote {}. `{} undo` takes it back.", files.join(", "), context.program));
    } else if exit == Exit::Unproven {
        page.line("Nothing was written. Its preconditions hold, so without --check it would be.");
    } else {
        page.line("Nothing was written.");
    }
    let json = json!({
        "files": files, "places": places, "renamed": batch.renamed, "diff": diff, "written": is_written, "check": judgement,
    });
    let mut output = Output::done(json, page);
    output.exit = exit;
    Ok(output)
}

fn wanted(context: &Context, project: &Project, edit: &Edit) -> Result<Refactoring, Failure> {
    let place = |named: &Named| places::place(context, project, &named.place);
    Ok(match edit {
        Edit::Rename(named) => Refactoring::Rename { at: place(named)?, name: named.name.clone() },
        Edit::Inject { dependency: named, .. } => Refactoring::Inject { at: place(named)?, name: named.name.clone() },
        Edit::Constant { literal, all } => {
            let (first, name) = (place(literal)?, literal.name.clone());
            let found = project.file(&first.path).ok().and_then(|file| file.leaf_at(&first)).filter(|_| *all);
            let at = found.map_or(vec![first], |it| equal_literals(it, &name).iter().map(|it| it.place()).collect());
            Refactoring::Constant { at, name }
        }
        Edit::Extract { lines, name, .. } => {
            let (path, first_line, last_line) = places::lines(context, project, lines)?;
            Refactoring::Extract { path, first_line, last_line, name: name.clone() }
        }
        Edit::Flatten { line, .. } => {
            let (path, line) = places::line(context, project, line)?;
            Refactoring::Flatten { path, line }
        }
    })
}

fn refused(refusal: &Remark) -> Output {
    let failure = Failure::new(Exit::Refused, format!("Refused at {refusal}."), "Nothing was changed.");
    Output::done(json!({"refusal": refusal}), Page::default()).failing(failure)
}

fn describe(page: &mut Page, places: &[Place], batch: &Batch) {
    if places.len() > 1 {
        page.line(&format!("{} reached:", count(places.len(), "place")));
        for file in places.chunk_by(|one, other| one.path == other.path) {
            let spots: Vec<String> = file.iter().map(|it| format!("{}:{}", it.line, it.column)).collect();
            page.line(&format!("  {}: {}", file[0].path, spots.join(", ")));
        }
    }
    if !batch.complexities.is_empty() {
        page.line(&format!("Complexity: {}.", batch.complexities.join(", ")));
    }
}

fn judge(context: &Context, flags: &LabFlags, batch: &Batch) -> Result<Judgement, Failure> {
    let files =
        batch.changes.iter().map(|change| Altered::by(&context.store.root, change)).collect::<Result<_, _>>()?;
    let change = Change { files, ..Change::default() };
    let detects_suite = !flags.given(context)?.contains_key("test_command");
    flags.lab(context, change.paths().map(String::as_str).find(|path| language_of(path).is_some()))?.check(
        &change,
        &batch.renamed,
        detects_suite,
    )
}
