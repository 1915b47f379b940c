//! Commands and flags. The comments are the help text.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, Parser, Subcommand};
use refactor_examples::DEMOS;

/// Puts a net of tests around legacy code, then changes it in approved steps
#[derive(Parser)]
#[command(name = "refactor", version, max_term_width = 100)]
#[command(after_help = examples(&["start --demo", "scan", "start billing.py", "check", "report"]))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print exactly one JSON object, and ask nothing
    #[arg(long, global = true)]
    pub json: bool,
    /// Work as if started in this folder
    #[arg(short = 'C', global = true, value_name = "FOLDER")]
    pub folder: Option<PathBuf>,
    /// Let the project's own tests, and a recorded command, use the network
    #[arg(long, global = true)]
    pub allow_network: bool,
    /// Run code without a sandbox, on a system that has none
    #[arg(long, global = true)]
    pub unconfined: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Rank the functions by where to start. Runs nothing
    #[command(after_help = examples(&["scan", "scan src/billing --top 50", "scan --json"]))]
    Scan(super::scan::Scan),
    /// Start a session: pin the targets with tests, then refactor them
    #[command(after_help = examples(&[
        "start --demo", "start billing.py::Invoice.total", "start src --set run=sandbox --set approval=verified",
    ]))]
    Start(Start),
    /// Continue the session where it stopped
    #[command(after_help = examples(&["resume", "resume --reconfigure --set steps=naming"]))]
    Resume(Resume),
    /// Show where the session stands, and what to type next
    Status,
    /// Show the decisions so far
    Log,
    /// Approve the pending plan or result, then go on
    #[command(after_help = examples(&["approve 3f9a", "approve 3f9a --drop 2 --name 1=net_price"]))]
    Approve(Approve),
    /// Send the pending plan or result back, or skip it, then go on
    #[command(after_help = examples(&["reject 3f9a --note 'Keep the public names'", "reject 3f9a --skip"]))]
    Reject(Reject),
    /// Answer the pending questions or give the pending patch, then go on
    #[command(after_help = examples(&["answer 3f9a 1=VAT_RATE", "answer 3f9a --file change.diff"]))]
    Answer(Answer),
    /// Perform the pending run of your code, then go on
    Run,
    /// Take back the last written change, byte for byte
    Undo,
    /// End the session; what was written stays
    Abort,
    /// Say what the session pinned, changed and left open, as Markdown or as a page
    #[command(after_help = examples(&["report > pull-request.md", "report --html report.html"]))]
    Report(super::report::Report),
    /// Write tests of what the code does today. No session is needed
    #[command(after_help = examples(&[
        "pin billing.py", "pin billing.py --record 'python nightly.py'", "pin --command ./report",
    ]))]
    Pin(super::pin::Pin),
    /// Say whether a change keeps what the code does. No session is needed
    #[command(after_help = examples(&["check", "check --against main", "check --patch fix.diff"]))]
    Check(super::check::Check),
    /// Make one refactoring, or refuse it. No session is needed
    #[command(after_help = examples(&[
        "apply rename billing.py:12:5 net_price", "apply extract billing.py:20-31 discount --check",
        "apply flatten billing.py:20 --dry-run",
    ]))]
    Apply(super::apply::Apply),
    /// Hold a coding agent to the process
    #[command(subcommand, after_help = examples(&["harness install", "harness doctor"]))]
    Harness(super::harness::Harness),
    /// Play scenarios with scripted replies, and score them. No code runs
    #[command(after_help = examples(&["mock", "mock straight my-scenario.toml"]))]
    Mock {
        /// The name of a bundled scenario, or a file. With none, all that are bundled
        #[arg(value_name = "SCENARIO")]
        scenarios: Vec<String>,
    },
    /// Let refactor.toml, as it is now, approve by rule, name an outside advisor and run the harness's commands
    Trust,
    /// Print the completions for a shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/refactor"]))]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = examples(&["man | man -l -", "man --out ~/.local/share/man/man1"]))]
    Man {
        /// Write a page for each command into this folder instead
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".into(), |all, line| format!("{all}\n  refactor {line}"))
}

#[derive(Args, Default)]
pub struct Start {
    /// A file, a folder or FILE::Symbol. With none, the top of `scan` is offered
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Work on a copy of a bundled legacy program, in a new folder
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "targets", require_equals = true, num_args = 0..=1)]
    #[arg(default_missing_value = DEMOS[0].name, value_parser = PossibleValuesParser::new(DEMOS.iter().map(|it| it.name)))]
    pub demo: Option<String>,
    /// Walk through a scenario, such as `straight`. No code runs, and yours is not touched
    #[arg(long, value_name = "SCENARIO", conflicts_with_all = ["targets", "demo"])]
    pub mock: Option<String>,
    /// Do not offer to continue an open session
    #[arg(long)]
    pub new: bool,
    /// Give a setting, overriding refactor.toml
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Resume {
    /// Continue even past the resume window
    #[arg(long)]
    pub stale: bool,
    /// After drift, put the configuration back
    #[arg(long, conflicts_with = "reconfigure")]
    pub restore_config: bool,
    /// Adopt a changed configuration, and void what was pending
    #[arg(long)]
    pub reconfigure: bool,
    /// With --reconfigure, change a setting
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, requires = "reconfigure")]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Approve {
    /// The digest of the pending request, or the start of it
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub digest: String,
    /// Leave out an item. An amended result is judged and offered again
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub drop: Vec<String>,
    /// Give an item another name
    #[arg(long, value_name = "ID=NAME", value_parser = pair)]
    pub name: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Reject {
    #[command(flatten)]
    pub request: Approve,
    /// Say why
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// Leave this piece of work undone, and go on to the next
    #[arg(long, conflicts_with_all = ["drop", "name"])]
    pub skip: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("how").required(true)), override_usage = "refactor answer DIGEST <ID=VALUE... | --file FILE | --edited | --skip>")]
pub struct Answer {
    /// The digest of the pending request, or the start of it
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub digest: String,
    /// Questions that get no answer are left open
    #[arg(value_name = "ID=VALUE", value_parser = pair, group = "how")]
    pub answers: Vec<(String, String)>,
    /// Read a unified diff, advice in JSON that fits the request's schema, or a JSON object of ids and values
    #[arg(long, group = "how")]
    pub file: Option<PathBuf>,
    /// Take the patch from the copies that you have edited
    #[arg(long, group = "how")]
    pub edited: bool,
    /// Leave all the questions open, or give no patch or advice
    #[arg(long, group = "how")]
    pub skip: bool,
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().into(), value.trim().into())).ok_or("it has no `=`")
}
