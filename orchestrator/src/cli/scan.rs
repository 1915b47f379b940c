//! `refactor scan`, and the offer that `start` makes of its top.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread;

use clap::Args;
use refactor_languages::is_test;
use refactor_schemas::code::{Remark, Target};
use refactor_schemas::settings::project_root;
use refactor_schemas::{Exit, Failure};
use refactor_stages::count;
use refactor_system::{real_path, relative};
use serde::Serialize;
use serde_json::Value;

use super::output::print_json;
use super::{Context, Output, check};
use crate::evidence;
use crate::ranking::{Ranked, rank};
use crate::screens::prompts::{menu, settled};
use crate::screens::{self, Page, bar, ranking};

const SHOWN: usize = 20;
const OFFERED: usize = 10;
/// Older commits say little about today, and take long to read.
const COMMITS: &str = "--max-count=5000";

#[derive(Args)]
pub struct Scan {
    /// A folder or a file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How many functions to show. By default 20 in the table, and all in JSON
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

#[derive(Serialize)]
struct Ranking {
    /// What the paths start from.
    root: String,
    files: usize,
    functions: Vec<Ranked>,
    unread: Vec<Remark>,
    skipped: Vec<String>,
    /// Whether git told how often files change.
    history: bool,
    /// Whether its project ignores the place, so that no session can start there.
    #[serde(skip)]
    is_ignored: bool,
}

pub fn scan(context: &Context, args: &Scan) -> Result<Output, Failure> {
    let mut ranking = Ranking::of(context, &args.path)?;
    if !context.as_json {
        return Ok(Output::done(Value::Null, ranking.page(context, args.top.unwrap_or(SHOWN))));
    }
    ranking.functions.truncate(args.top.unwrap_or(usize::MAX));
    // As one value, a large project's list would take several times the memory.
    print_json(&ranking)?;
    Ok(Output::done(Value::Null, Page::default()))
}

/// Without a terminal, the offer is part of the error.
pub fn offer(context: &Context) -> Result<Target, Failure> {
    let no_target = |next: String| Failure::new(Exit::BadInput, "`start` needs a TARGET.", next);
    let ranking = Ranking::within(&context.store.root, &context.folder);
    let ranking = ranking.map_err(|failure| no_target(format!("{} Try `refactor start --demo`.", failure.cause)))?;
    let top = &ranking.functions[..ranking.functions.len().min(OFFERED)];
    if top.is_empty() {
        return Err(no_target("No function was found here. `refactor scan` names the files that it left out.".into()));
    }
    if !context.interactive {
        let line = |it| format!("\n  {}  # {}", ranking.command(context, it), ranking::in_words(it));
        return Err(no_target(format!("These rank highest:{}", top.iter().map(line).collect::<String>())));
    }
    ranking::table(top, |it| ranking.place(context, it), screens::width(&console::Term::stderr())).say();
    let options = top.iter().map(|it| (it.function.name.as_str(), it.target())).collect();
    settled(menu("Where do you want to start?", options))?
        .ok_or_else(|| Failure::new(Exit::BadInput, "Nothing was chosen.", "`refactor start TARGET` takes any other."))
}

impl Ranking {
    /// A place outside this project is scanned as part of its own, and one that its project ignores by itself.
    fn of(context: &Context, typed: &Path) -> Result<Self, Failure> {
        let place = real_path(context.folder.join(typed));
        let place = place.map_err(|error| Failure::io("find", typed, &error))?;
        let folder = if place.is_dir() { &place } else { place.parent().unwrap_or(&place) };
        let this_project = Some(context.store.root.as_path()).filter(|root| place.starts_with(root));
        let root = project_root(folder).or(this_project).unwrap_or(folder);
        let is_of_tests = [place.clone(), folder.join("any")].iter().any(|path| is_test(&relative(root, path)));
        Self::within(root, &place).or_else(|failure| match is_of_tests {
            true => Err(failure),
            false => Ok(Self { is_ignored: true, ..Self::within(folder, &place).map_err(|_| failure)? }),
        })
    }

    fn within(root: &Path, place: &Path) -> Result<Self, Failure> {
        let named = relative(root, place);
        let (scan, churn) = thread::scope(|scope| {
            let churn = scope.spawn(|| churn(root));
            let scan = refactor_engine::scan(root, &named, &|done, total| bar::show("Files read", done, total));
            (scan, churn.join().expect("counting commits does not panic"))
        });
        let refactor_engine::Scan { files, functions, unread, skipped } = scan?;
        let (root, history) = (root.to_string_lossy().into(), !churn.is_empty());
        Ok(Self { root, files, functions: rank(functions, &churn), unread, skipped, history, is_ignored: false })
    }

    /// The function's file, from the folder in which the command was typed.
    fn place(&self, context: &Context, ranked: &Ranked) -> String {
        let whole = Path::new(&self.root).join(&ranked.function.path);
        whole.strip_prefix(&context.folder).map_or(ranked.function.path.clone(), |path| path.to_string_lossy().into())
    }

    fn command(&self, context: &Context, ranked: &Ranked) -> String {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let (root, function) = (Path::new(&self.root), &ranked.function);
        let (program, path) = match root == context.store.root && root.join(&function.path).starts_with(&context.folder)
        {
            true => (context.program.clone(), self.place(context, ranked)),
            false => (format!("refactor -C {}", quoted(&self.root)), function.path.clone()),
        };
        let guard = if path.starts_with('-') { "./" } else { "" };
        format!("{program} start {}", quoted(&format!("{guard}{path}::{}", function.name)))
    }

    fn page(&self, context: &Context, most: usize) -> Page {
        let (top, width) =
            (&self.functions[..self.functions.len().min(most)], screens::width(&console::Term::stdout()));
        let mut page = Page::default().paged();
        if !top.is_empty() {
            page.append(ranking::table(top, |ranked| self.place(context, ranked), width));
            page.line("");
        }
        let (functions, files) = (count(self.functions.len(), "function"), count(self.files, "file"));
        page.line(&format!("{} of {functions} in {files}.", top.len()));
        if !self.history {
            page.line("Git gives no history here, so commits do not count.");
        }
        if !self.skipped.is_empty() {
            page.line(&format!("Skipped as vendored or minified: {}.", count(self.skipped.len(), "file")));
        }
        evidence::list("Could not be read", &self.unread, most.max(SHOWN)).iter().for_each(|line| page.line(line));
        if let Some(first) = top.first().filter(|_| !self.is_ignored) {
            page.heading("Next");
            page.line(&format!("  {}", self.command(context, first)));
        }
        page
    }
}

/// By path from the root, the commits that changed it. Nothing where git or a history is lacking.
fn churn(root: &Path) -> HashMap<String, u32> {
    let mut log = check::git::git(root);
    log.args(["log", COMMITS, "--format=", "--name-only", "-z", "--relative", "--no-renames", "--no-show-signature"]);
    let listed = log.args(["--", "."]).output().map(|output| output.stdout).unwrap_or_default();
    let mut commits = HashMap::new();
    for path in String::from_utf8_lossy(&listed).split_terminator('\0') {
        *commits.entry(path.to_owned()).or_default() += 1;
    }
    commits
}
