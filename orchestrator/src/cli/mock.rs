//! `refactor mock` and `refactor start --mock`, and the commands inside a scenario.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use clap::Parser;
use console::Style;
use refactor_lab::Permits;
use refactor_schemas::jobs::Tally;
use refactor_schemas::scenario::Scenario;
use refactor_schemas::{Exit, Failure};
use refactor_sessions::{FORMAT, Store};
use refactor_stages::count;
use serde_json::{Value, json};

use super::args::{Cli, Command, Start};
use super::{Context, Output, overrides, perform, start};
use crate::ledger::Ledger;
use crate::mock::{self, Cues, Score};
use crate::screens::Page;
use crate::survey;

/// The scenario of a walk, inside the walk's own project.
const KEPT_SCENARIO: &str = ".refactor/scenario.json";

pub fn score(context: &Context, mut names: Vec<String>) -> Result<Output, Failure> {
    if names.is_empty() {
        names.extend(refactor_scenarios::bundled().map(|(name, _)| name.into()));
    }
    let load = |name: String| mock::load(&context.folder, &name).map(|scenario| (name, scenario));
    let scores = mock::score_all(&names.into_iter().map(load).collect::<Result<Vec<_>, _>>()?)?;
    let passed = scores.iter().filter(|score| score.divergence.is_none()).count();
    let mut page = table(&scores);
    page.line(&format!("\n{passed} of {} passed.", count(scores.len(), "scenario")));
    let mut output = Output::done(json!({"passed": passed, "total": scores.len(), "scenarios": scores}), page);
    if passed < scores.len() {
        output.exit = Exit::Failed;
    }
    Ok(output)
}

fn table(scores: &[Score]) -> Page {
    let width = scores.iter().map(|score| score.name.chars().count()).max().unwrap_or(0);
    let mut page = Page::of(&format!("      {:width$}  transitions     messages      outcome", ""));
    for score in scores {
        let share = |tally: Tally| format!("{:>13}", format!("{}/{}", tally.hit, tally.total));
        let row =
            format!("{:width$}{}", score.name, [score.transitions, score.messages, score.outcome].map(share).concat());
        let Some(miss) = &score.divergence else {
            page.line(&format!("ok    {row}"));
            continue;
        };
        page.styled(&Style::new().red(), &format!("MISS  {row}"));
        page.line(&format!("        at step {}: refactor {}", miss.step, miss.command));
        page.line(&format!("        expected {}\n        found    {}", miss.expected, miss.found));
    }
    page
}

/// Starts a session on the scenario's project, in which only the lab, the advisor and the stages are scripted.
pub fn walk(context: &Context, name: &str, args: &Start) -> Result<Output, Failure> {
    overrides(context, &args.set)?;
    let scenario = mock::load(&context.folder, name)?;
    let first = scenario.step.iter().find_map(|step| match scripted_command(&step.command) {
        Ok(Command::Start(start)) if start.mock.is_none() => Some(start),
        _ => None,
    });
    let first = first.ok_or_else(|| {
        Failure::new(Exit::BadInput, format!("{name} starts no session."), "Add a step with `start TARGET`.")
    })?;
    if context.is_mock() {
        return Err(Failure::new(Exit::BadInput, "This is the folder of a mock session.", "Start from the project."));
    }
    lay_out(&context.store.root, &scenario, args.new)?;
    let inside = context.inside(&context.store.root.join(mock::FOLDER))?;
    let (about, program) = (&scenario.about, &inside.program);
    context.tell(&format!(
        "Mock session: {about}\nNo code runs and yours is not touched. Commands reach it as `{program} ...`."
    ));
    start::start(&inside, &Start { set: [first.set, args.set.clone()].concat(), ..first })
}

/// Keeps an unfinished walk through the same scenario, and replaces any other.
fn lay_out(project: &Path, scenario: &Scenario, anew: bool) -> Result<(), Failure> {
    let store = Store { root: project.join(mock::FOLDER) };
    if store.root.ancestors().take_while(|folder| *folder != project).any(Path::is_symlink) {
        let cause = format!("{} is reached through a symbolic link.", mock::FOLDER);
        return Err(Failure::new(Exit::Refused, cause, "Remove the link, or start in another folder."));
    }
    let kept = json!({"format": FORMAT, "scenario": scenario}).to_string();
    if store.root.exists() {
        let _lock = store.lock()?;
        let latest = survey::latest(&store, true).ok().flatten();
        let is_open = latest.is_some_and(|session| !Ledger(session.entries()).phase().is_over());
        if is_open && !anew && fs::read_to_string(store.root.join(KEPT_SCENARIO)).is_ok_and(|text| text == kept) {
            return Ok(());
        }
        fs::remove_dir_all(&store.root).map_err(|error| Failure::io("remove", &store.root, &error))?;
    }
    let around = Store { root: project.into() };
    if around.ids()?.is_empty() {
        // The first lock makes a `.refactor` that git ignores.
        around.lock()?;
    }
    mock::save_files(&store.root, &mock::project_files(scenario))?;
    refactor_sessions::save(&store.root.join(KEPT_SCENARIO), kept.as_bytes())
}

pub fn kept_scenario(root: &Path) -> Result<Scenario, Failure> {
    let kept = refactor_sessions::read(&root.join(KEPT_SCENARIO))?.unwrap_or_default();
    let scenario = serde_json::from_slice(&kept).and_then(|mut kept: Value| {
        serde_json::from_value(kept.get_mut("scenario").map(Value::take).unwrap_or_default())
    });
    scenario.map_err(|error| {
        let cause = format!("The scenario of this mock session is missing or damaged: {error}.");
        Failure::new(Exit::Integrity, cause, "Begin again from the project, with `refactor start --mock NAME`.")
    })
}

/// The project's mock session if `digest` is pending only there, and else the project.
pub fn addressed(context: &Context, digest: &str) -> Result<Context, Failure> {
    let open_digest = |store: &Store, mock: bool| {
        let session = survey::latest(store, mock).ok()??;
        Some(Ledger(session.entries()).open_need()?.ticket.as_ref()?.digest.clone())
    };
    let is_meant = |store, mock| {
        open_digest(store, mock).is_some_and(|open| open.as_str().starts_with(&digest.to_ascii_lowercase()))
    };
    let walk = Store { root: context.store.root.join(mock::FOLDER) };
    if is_meant(&walk, true) && !is_meant(&context.store, false) {
        return Ok(Context { folder: context.folder.clone(), ..context.inside(&walk.root)? });
    }
    Ok(context.clone())
}

/// A step's command. It can reach nothing but the scenario's own project.
pub fn scripted_command(line: &str) -> Result<Command, Failure> {
    let refuse = |cause: &str| Failure::new(Exit::BadInput, cause, "Correct the scenario.");
    let words = shlex::split(line).ok_or_else(|| refuse("a quote is not closed"))?;
    if words.is_empty() {
        return Err(refuse("a step needs a command, such as `status`"));
    }
    let cli = Cli::try_parse_from(["refactor".into()].into_iter().chain(words)).map_err(|error| {
        refuse(error.to_string().split("\n\n").next().unwrap_or_default().trim_start_matches("error: "))
    })?;
    let is_confined = match &cli.command {
        Command::Start(start) => start.demo.is_none(),
        Command::Answer(answer) => answer.file.as_deref().is_none_or(mock::is_plain),
        Command::Resume(_) | Command::Approve(_) | Command::Reject(_) => true,
        Command::Status | Command::Log | Command::Run | Command::Undo | Command::Abort => true,
        _ => false,
    };
    if is_confined && cli.folder.is_none() {
        return Ok(cli.command);
    }
    Err(refuse("a scenario has only the commands of a session, with no -C, --demo or file from outside"))
}

/// The exit code and the JSON of a step's command.
pub fn run_scripted(root: &Path, scenario: &Rc<Scenario>, cues: &Rc<Cues>, line: &str) -> (Exit, Value) {
    let output = Context::new(Some(root), Permits::default(), false).and_then(|real| {
        let context = Context { scenario: Some(Rc::clone(scenario)), cues: Some(Rc::clone(cues)), ..real };
        perform(&context, scripted_command(line)?)
    });
    let output = output.unwrap_or_else(Output::from);
    (output.exit, output.json)
}
