//! Finding a scenario, and the checks that its schema cannot make.

use std::fs;
use std::path::{Component, Path};

use refactor_scenarios::bundled;
use refactor_schemas::message::KINDS;
use refactor_schemas::scenario::{self, Fault, Files, Scenario, Step};
use refactor_schemas::{Exit, Failure};

use super::edges::response_to;
use crate::cli;
use crate::config::{self, PROJECT_FILE};

/// A bundled scenario, or else a file in `folder`, with all that it extends.
pub fn load(folder: &Path, name: &str) -> Result<Scenario, Failure> {
    let path = folder.join(name);
    let bytes = match bundled().find(|(known, _)| *known == name) {
        Some((_, bytes)) => bytes.to_vec(),
        None if path.is_file() => fs::read(&path).map_err(|error| Failure::io("read", &path, &error))?,
        None => return Err(Failure::new(Exit::BadInput, format!("There is no scenario `{name}`."), choices())),
    };
    let own = scenario::read(name, &bytes, check)?;
    let Some(base) = &own.extends else { return Ok(own) };
    let mut base = load(folder, base)?;
    base.settings.extend(own.settings);
    base.files.extend(own.files);
    base.names.extend(own.names);
    base.patches.extend(own.patches);
    let (lab, stage) = ([own.lab, base.lab].concat(), [base.stage, own.stage].concat());
    Ok(Scenario { about: own.about, step: own.step, lab, stage, ..base })
}

/// The project as it begins.
pub fn project_files(scenario: &Scenario) -> Files {
    let settings = toml::to_string(&scenario.settings).expect("the settings were read from TOML");
    [(PROJECT_FILE.into(), settings)].into_iter().chain(scenario.files.clone()).collect()
}

fn choices() -> String {
    format!("Name a file, or one of: {}.", bundled().map(|(name, _)| name).collect::<Vec<_>>().join(", "))
}

fn check(scenario: &Scenario) -> Result<(), Fault> {
    if scenario.extends.as_ref().is_some_and(|base| bundled().all(|(name, _)| name != base)) {
        return Err(Fault::under("", "extends", "there is no such bundled scenario".into()));
    }
    let own_steps = scenario.settings.get("own_steps").and_then(|table| table.as_object());
    let own_steps: Vec<_> = own_steps.into_iter().flatten().map(|(name, _)| format!("own_steps.{name}")).collect();
    for (key, value) in &scenario.settings {
        config::vocabulary()
            .knowing(own_steps.iter().filter(|_| key == "steps"))
            .check_entry(key, value)
            .map_err(|problem| Fault::under("/settings", key, problem))?;
    }
    check_paths("/files", scenario.files.keys())?;
    for (index, reply) in scenario.lab.iter().enumerate() {
        check_paths(&format!("/lab/{index}/tests"), reply.tests.keys())?;
    }
    for (index, reply) in scenario.stage.iter().enumerate() {
        check_kind(&format!("/stage/{index}"), "instead_of", &reply.instead_of)?;
        check_paths(&format!("/stage/{index}/edits"), reply.edits.keys())?;
    }
    scenario.step.iter().enumerate().try_for_each(|(index, step)| check_step(&format!("/step/{index}"), step))
}

fn check_step(table: &str, step: &Step) -> Result<(), Fault> {
    cli::scripted_command(&step.command).map_err(|failure| Fault::under(table, "command", failure.cause))?;
    if let Some(word) = step.prompts.iter().find(|word| response_to(word, None).is_none()) {
        return Err(Fault::under(table, "prompts", format!("`{word}` is not approve, skip, pause, abort or ID=VALUE")));
    }
    step.messages.iter().try_for_each(|message| check_kind(table, "messages", message))?;
    step.never.iter().try_for_each(|message| check_kind(table, "never", message))?;
    check_paths(&format!("{table}/edit"), step.edit.keys())?;
    check_paths(&format!("{table}/files"), step.files.keys())?;
    check_paths(&format!("{table}/unchanged"), step.unchanged.iter())
}

fn check_kind(table: &str, key: &str, message: &str) -> Result<(), Fault> {
    let kind = message.split_once(" from ").map_or(message, |(kind, _)| kind);
    if KINDS.iter().any(|known| known.name == kind) {
        return Ok(());
    }
    Err(Fault::under(table, key, format!("`{kind}` is not a kind of message")))
}

fn check_paths<'a>(table: &str, mut paths: impl Iterator<Item = &'a String>) -> Result<(), Fault> {
    match paths.find(|path| path.is_empty() || !is_plain(Path::new(path))) {
        Some(path) => Err(Fault::under(table, path, "this is not a plain path inside the project".into())),
        None => Ok(()),
    }
}

pub fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(name) if name != ".git" && name != ".refactor"))
}
