//! `refactor pin`: nets without a session. Typing it is the consent to run the code and to add test files.

mod program;
mod progress;
mod report;
mod targets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use progress::Progress;
use refactor_engine::Project;
use refactor_lab::{Lab, MutantRuns, Recording};
use refactor_languages::language_of;
use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Target;
use refactor_schemas::jobs::{Net, PinJob};
use refactor_sessions::{create, hold_writes, inside, read, save};
use refactor_stages::count;
use report::{Pinned, Report};
use targets::Shard;

use super::setup::{LabFlags, real_path};
use super::{Context, Output};

#[derive(Args)]
pub struct Pin {
    /// A file, a folder or FILE::Symbol
    #[arg(value_name = "TARGET", required_unless_present = "command")]
    targets: Vec<String>,
    /// Pin a whole program in any language: its output, its status and the files that it writes
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["targets", "record", "shard", "seed", "jobs"])]
    command: Option<String>,
    /// Put the tests in this folder, not in the project's test folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Pin only the K-th of N parts of the files
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Also learn from the calls that this command makes. The tests may then hold private data
    #[arg(long, value_name = "COMMAND")]
    record: Option<String>,
    #[command(flatten)]
    lab: LabFlags,
}

const PRIVATE_DATA: &str = "Recorded calls may hold private data. Read the tests before you commit them.";

pub fn pin(context: &Context, args: &Pin) -> Result<Output, Failure> {
    if let Some(command) = &args.command {
        return program::pin(context, &lab(context, args, None)?, command);
    }
    args.lab.adopt_encoding(context)?;
    let project = Project::open(&context.store.root);
    let mut targets = targets::named(context, &project, &args.targets)?;
    let lab = lab(context, args, targets.first())?;
    let paths: Vec<_> = targets.iter().map(|target| target.path.clone()).collect();
    targets.retain(|target| args.shard.is_none_or(|shard| shard.has(target)));
    // Each language has its own test framework. One whose toolchain is missing fails file by file.
    let mut labs = BTreeMap::new();
    let language = |target: &Target| language_of(&target.path).map(|it| it.name());
    for target in &targets {
        labs.entry(language(target)).or_insert_with(|| self::lab(context, args, Some(target)));
    }
    let progress = |target: &Target| {
        let lab = labs[&language(target)].as_ref().map_err(Failure::clone)?;
        Ok(Progress { store: &context.store, lab, record: args.record.as_deref() })
    };
    let earlier: Vec<_> = targets.iter().map(|target| progress(target).ok()?.done(target)).collect();
    let recording = match args.record.as_ref().filter(|_| earlier.iter().any(Option::is_none)) {
        Some(command) => record(context, &lab, &paths, command)?,
        None => Recording::default(),
    };

    let mut report = Report::default();
    report.notes.extend(args.record.as_ref().map(|_| PRIVATE_DATA.into()));
    for (index, (target, earlier)) in targets.iter().zip(earlier).enumerate() {
        if let Some(pinned) = earlier {
            report.skip(target, pinned);
            continue;
        }
        context.tell(&format!("Pinning {target} ({} of {})...", index + 1, targets.len()));
        let pinned = progress(target).and_then(|progress| {
            let (net, runs) = net_for(&project, progress.lab, target, &recording)?;
            report.mutant_runs.count += runs.count;
            report.mutant_runs.seconds += runs.seconds;
            keep(progress.lab, &progress, target, net)
        });
        match pinned {
            Ok(pinned) => report.add(target, pinned),
            Err(failure) => report.fail(target, failure),
        }
    }
    Ok(report.output())
}

fn record(context: &Context, lab: &Lab, paths: &[String], command: &str) -> Result<Recording, Failure> {
    context.tell(&format!("Recording `{command}` in a scratch copy..."));
    let recording = lab.record(paths, &way_from_root(context), command)?;
    recording.trouble.iter().for_each(|trouble| context.tell(trouble));
    context.tell(&format!("{} recorded.", count(recording.calls(), "call")));
    Ok(recording)
}

/// A command runs where it was typed.
fn way_from_root(context: &Context) -> String {
    real_path(context, Path::new("."))
}

fn net_for(project: &Project, lab: &Lab, target: &Target, recording: &Recording) -> Result<(Net, MutantRuns), Failure> {
    // A syntax error is named with its line.
    project.files_of(target)?;
    let job =
        PinJob { path: target.path.clone(), symbols: target.symbol.iter().cloned().collect(), ..PinJob::default() };
    lab.pin_from(&job, recording)
}

fn keep(lab: &Lab, progress: &Progress<'_>, target: &Target, mut net: Net) -> Result<Pinned, Failure> {
    let _whole = hold_writes();
    let tests = write(lab, &std::mem::take(&mut net.tests))?;
    for file in std::mem::take(&mut net.project_files) {
        let path = inside(&lab.root, &file.path)?;
        save(&path, &file.apply(read(&path)?.as_deref())?)?;
    }
    let mut pinned = Pinned { tests, net };
    if let Err(failure) = progress.note(target, &pinned) {
        pinned.net.notes.push(format!("Another run will pin this file again. {}", failure.cause));
    }
    Ok(pinned)
}

/// Adds the files, and returns their paths. The first needs the others, so it is written last.
fn write(lab: &Lab, files: &[FileChange]) -> Result<Vec<String>, Failure> {
    for file in files.iter().rev() {
        let (path, bytes) = (place(lab, &file.path)?, file.apply(None)?);
        // Another shard may just have written the same helpers.
        create(&path, &bytes).or_else(|failure| if read(&path) == Ok(Some(bytes)) { Ok(()) } else { Err(failure) })?;
    }
    Ok(files.iter().map(|file| file.path.clone()).collect())
}

/// Where a path of the lab's is, unless a link leads it out of the project, or of the folder that was asked for.
fn place(lab: &Lab, path: &str) -> Result<PathBuf, Failure> {
    let folder = Path::new(&lab.test_dir);
    match Path::new(path).strip_prefix(folder) {
        Ok(name) if folder.is_absolute() => inside(folder, &name.to_string_lossy()),
        _ => inside(&lab.root, path),
    }
}

fn lab(context: &Context, args: &Pin, target: Option<&Target>) -> Result<Lab, Failure> {
    let usual = args.lab.lab(context, target.map(|target| &*target.path))?;
    let lab = Lab { test_dir: args.out.as_ref().map_or(usual.test_dir, |out| real_path(context, out)), ..usual };
    let folder = place(&lab, &lab.test_dir)?;
    match folder.read_dir() {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Failure::io("put tests in", &folder, &error)),
        _ => Ok(lab),
    }
}
