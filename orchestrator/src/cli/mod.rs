//! The command line.

mod args;
mod demo;
mod interrupt;
mod output;
mod session;
mod start;
mod trust;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use output::Output;
use refactor_lab::Permits;
use refactor_schemas::settings::Given;
use refactor_schemas::{Exit, Failure};
use refactor_sessions::Store;

use crate::config::{self, PROJECT_FILE};
use crate::edges::{Edges, Response};
use crate::screens::prompts::Terminal;

/// Where a command runs, and with which global flags.
#[derive(Clone)]
struct Context {
    folder: PathBuf,
    store: Store,
    /// How to call this program for the same project.
    program: String,
    permits: Permits,
    interactive: bool,
}

pub fn main() -> ExitCode {
    interrupt::finish_if_interrupted();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let failure = Failure::new(Exit::BadInput, error.to_string().trim_end(), "See `refactor --help`.");
            return Output::from(failure).deliver(true);
        }
        Err(error) => error.exit(),
    };
    interrupt::watch(cli.json);
    let json = cli.json;
    dispatch(cli).unwrap_or_else(Output::from).deliver(json)
}

fn dispatch(cli: Cli) -> Result<Output, Failure> {
    let permits = Permits { allow_network: cli.allow_network, unconfined: cli.unconfined };
    let interactive = !cli.json && io::stdin().is_terminal() && io::stderr().is_terminal();
    let context = &Context::new(cli.folder.as_deref(), permits, interactive)?;
    match cli.command {
        Command::Start(args) if args.demo => demo::start(context, args),
        Command::Start(args) => start::start(context, &args),
        Command::Resume(args) => session::resume(context, &args),
        Command::Status => session::status(context),
        Command::Log => session::log(context),
        Command::Approve(args) => session::approve(context, args),
        Command::Reject(args) => session::reject(context, args),
        Command::Answer(args) => session::answer(context, args),
        Command::Run => session::respond(context, "", |_| Response::Allow),
        Command::Undo => session::undo(context),
        Command::Abort => session::abort(context),
        Command::Trust => trust::trust(&context.store.root),
    }
}

impl Context {
    fn new(elsewhere: Option<&Path>, permits: Permits, interactive: bool) -> Result<Self, Failure> {
        let given = elsewhere.unwrap_or(Path::new("."));
        let folder = given.canonicalize().map_err(|error| Failure::io("enter", given, &error))?;
        let is_root = |above: &&Path| above.join(PROJECT_FILE).is_file() || above.join(".git").exists();
        let root = folder.ancestors().find(is_root).unwrap_or(&folder).to_owned();
        let program = elsewhere.map_or("refactor".into(), |path| {
            format!("refactor -C {}", shlex::try_quote(&path.to_string_lossy()).unwrap_or_default())
        });
        Ok(Self { folder, store: Store { root }, program, permits, interactive })
    }

    fn edges(&self) -> Edges {
        Edges::real(&self.store.root, self.permits, Box::new(Terminal { is_present: self.interactive }))
    }
}

/// The settings of `--set` flags.
fn overrides(pairs: &[(String, String)]) -> Result<Given, Failure> {
    let vocabulary = config::vocabulary();
    pairs.iter().map(|(key, text)| Ok((key.clone(), vocabulary.read_value(key, text)?))).collect()
}
