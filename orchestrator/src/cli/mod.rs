//! The command line.

mod apply;
mod args;
mod check;
mod demo;
mod harness;
mod interrupt;
mod manual;
mod mock;
mod output;
mod pin;
mod report;
mod scan;
mod session;
mod setup;
mod start;
mod trust;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use args::{Cli, Command, Start};
use chrono::{DateTime, Utc};
use clap::Parser;
pub(crate) use mock::{run_scripted, scripted_command};
use output::Output;
use refactor_lab::Permits;
use refactor_schemas::scenario::Scenario;
use refactor_schemas::settings::{Given, project_root};
use refactor_schemas::{Exit, Failure};
use refactor_sessions::Store;

use crate::config::{self, PROJECT_FILE};
use crate::edges::{Edges, Response};
use crate::mock::{Cues, FOLDER, script};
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
    as_json: bool,
    /// What scripts the edges, in mock mode.
    scenario: Option<Rc<Scenario>>,
    cues: Option<Rc<Cues>>,
}

pub fn main() -> ExitCode {
    interrupt::finish_if_interrupted();
    let cli = match Cli::try_parse() {
        Ok(Cli { command: Command::Harness(harness::Harness::Hook), .. }) => return harness::answer_hook(),
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let failure = Failure::new(Exit::BadInput, error.to_string().trim_end(), "See `refactor --help`.");
            return Output::from(failure).deliver(true);
        }
        Err(error) => error.exit(),
    };
    interrupt::watch(
        cli.json,
        match cli.command {
            Command::Pin(_) | Command::Check(_) | Command::Apply(_) | Command::Harness(_) | Command::Scan(_) => {
                "The same command"
            }
            _ => "`refactor resume`",
        },
    );
    refactor_lab::progress::watch(crate::screens::bar::show);
    let json = cli.json;
    dispatch(cli).unwrap_or_else(Output::from).deliver(json)
}

fn dispatch(cli: Cli) -> Result<Output, Failure> {
    let permits = Permits { allow_network: cli.allow_network, unconfined: cli.unconfined };
    let interactive = !cli.json && io::stdin().is_terminal() && io::stderr().is_terminal();
    perform(&Context { as_json: cli.json, ..Context::new(cli.folder.as_deref(), permits, interactive)? }, cli.command)
}

fn perform(context: &Context, command: Command) -> Result<Output, Failure> {
    match command {
        Command::Start(ref args @ Start { mock: Some(ref name), .. }) => mock::walk(context, name, args),
        Command::Start(args) if args.demo.is_some() => demo::start(context, args),
        Command::Start(args) => start::start(context, &args),
        Command::Resume(args) => session::resume(context, &args),
        Command::Status => session::status(context),
        Command::Log => session::log(context),
        Command::Approve(args) => session::approve(&mock::addressed(context, &args.digest)?, args),
        Command::Reject(args) => session::reject(&mock::addressed(context, &args.request.digest)?, args),
        Command::Answer(args) => session::answer(&mock::addressed(context, &args.digest)?, args),
        Command::Run => session::respond(context, "", |_| Ok(Response::Allow)),
        Command::Undo => apply::undo(context)?.map_or_else(|| session::undo(context), Ok),
        Command::Abort => session::abort(context),
        Command::Report(args) => report::report(context, &args),
        Command::Scan(args) => scan::scan(context, &args),
        Command::Completions { shell } => Ok(manual::completions(shell)),
        Command::Man { out } => manual::man(context, out),
        Command::Pin(args) => pin::pin(context, &args),
        Command::Check(args) => check::check(context, &args),
        Command::Apply(args) => apply::apply(context, &args),
        Command::Harness(command) => harness::perform(context, command),
        Command::Mock { scenarios } => mock::score(context, scenarios),
        Command::Trust => trust::trust(&context.store.root),
    }
}

impl Context {
    fn new(elsewhere: Option<&Path>, permits: Permits, interactive: bool) -> Result<Self, Failure> {
        let given = elsewhere.unwrap_or(Path::new("."));
        let folder = refactor_system::real_path(given).map_err(|error| Failure::io("enter", given, &error))?;
        let root = project_root(&folder).unwrap_or(&folder).to_owned();
        config::adopt_project_encoding(&root);
        let program = elsewhere.map_or("refactor".into(), |path| {
            format!("refactor -C {}", shlex::try_quote(&path.to_string_lossy()).unwrap_or_default())
        });
        let scenario = root.ends_with(FOLDER).then(|| mock::kept_scenario(&root).map(Rc::new)).transpose()?;
        Ok(Self { folder, store: Store { root }, program, permits, interactive, as_json: false, scenario, cues: None })
    }

    /// The same flags, for a project that this program has laid out.
    fn inside(&self, folder: &Path) -> Result<Self, Failure> {
        let here = refactor_system::real_path(".").unwrap_or_default();
        let inside = Self::new(Some(folder.strip_prefix(here).unwrap_or(folder)), self.permits, self.interactive)?;
        Ok(Self { cues: self.cues.clone(), ..inside })
    }

    fn is_mock(&self) -> bool {
        self.store.root.ends_with(FOLDER)
    }

    fn now(&self) -> DateTime<Utc> {
        (self.edges().clock)()
    }

    fn tell(&self, news: &str) {
        self.edges().person.tell(news);
    }

    fn edges(&self) -> Edges {
        let mut edges =
            Edges::real(&self.store.root, self.permits, Box::new(Terminal { is_present: self.interactive }));
        if let Some(scenario) = &self.scenario {
            script(&mut edges, scenario, self.cues.as_ref(), &self.store);
        }
        edges
    }
}

/// The settings of `--set` flags.
fn overrides(context: &Context, pairs: &[(String, String)]) -> Result<Given, Failure> {
    let read = |(key, text): &(String, String)| {
        let mut vocabulary = config::vocabulary();
        if key == "steps" {
            let file = refactor_sessions::read(&context.store.root.join(PROJECT_FILE))?.unwrap_or_default();
            let given = vocabulary.read_file(PROJECT_FILE, &file)?;
            vocabulary = vocabulary.knowing(given.keys().chain(pairs.iter().map(|(key, _)| key)));
        }
        Ok((key.clone(), vocabulary.read_value(key, text)?))
    };
    pairs.iter().map(read).collect::<Result<_, _>>().inspect(config::adopt_encoding)
}
