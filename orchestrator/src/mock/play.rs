//! Playing the steps of a scenario, in a project of its own that is thrown away afterwards.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::rc::Rc;

use chrono::TimeDelta;
use refactor_schemas::message::Message;
use refactor_schemas::scenario::{Scenario, Step};
use refactor_schemas::{Exit, Failure};
use refactor_sessions::Store;
use serde_json::Value;
use tempfile::TempDir;

use super::edges::{Cues, Death};
use super::{project_files, save_files};
use crate::machine::Phase;
use crate::{Session, cli};

pub struct Player {
    folder: TempDir,
    scenario: Rc<Scenario>,
    cues: Rc<Cues>,
    /// The digests that were shown, oldest first.
    digests: Vec<String>,
    /// How many entries of each session earlier steps made.
    seen: BTreeMap<String, usize>,
}

/// What came of one step.
pub struct Played {
    /// There is none if the process died.
    pub exit: Option<Exit>,
    pub json: Value,
    pub told: Vec<String>,
    pub moves: Vec<Move>,
}

pub struct Move {
    pub from: Phase,
    pub message: Message,
    pub to: Phase,
}

impl Player {
    pub fn new(scenario: &Scenario) -> Result<Self, Failure> {
        let folder = TempDir::new().map_err(|error| Failure::io("write", &std::env::temp_dir(), &error))?;
        save_files(folder.path(), &project_files(scenario))?;
        let (scenario, cues) = (Rc::new(scenario.clone()), Rc::default());
        Ok(Self { folder, scenario, cues, digests: Vec::new(), seen: BTreeMap::new() })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn play(&mut self, step: &Step) -> Result<Played, Failure> {
        let cues = &self.cues;
        cues.now.set(cues.now.get().checked_add_signed(TimeDelta::minutes(step.minutes.into())).unwrap_or_default());
        save_files(self.root(), &step.edit)?;
        cues.prompts.replace(step.prompts.iter().cloned().collect());
        cues.dies_while.replace(step.dies_while.clone());
        let shown = |back: usize| self.digests.iter().rev().nth(back).map_or("none", String::as_str);
        let line = step.command.replace("DIGEST", shown(0)).replace("EARLIER", shown(1));
        let command = AssertUnwindSafe(|| cli::run_scripted(self.root(), &self.scenario, cues, &line));
        let (exit, json) = match panic::catch_unwind(command) {
            Ok((exit, json)) => (Some(exit), json),
            Err(cause) if cause.is::<Death>() => (None, Value::Null),
            Err(cause) => panic::resume_unwind(cause),
        };
        self.digests.extend(json["pending"]["digest"].as_str().map(Into::into));
        self.digests.dedup();
        Ok(Played { exit, json, told: cues.told.take(), moves: self.new_moves()? })
    }

    fn new_moves(&mut self) -> Result<Vec<Move>, Failure> {
        let (store, mut moves) = (Store { root: self.root().into() }, Vec::new());
        for id in store.ids()?.into_iter().rev() {
            let session = Session::open(&store, &id)?;
            let seen = self.seen.insert(id, session.entries().len()).unwrap_or(0);
            let before = [Phase::Opening {}].into_iter().chain(session.entries().iter().map(|entry| entry.phase));
            let new = before.zip(session.entries()).skip(seen);
            moves.extend(new.map(|(from, entry)| Move { from, message: entry.message.clone(), to: entry.phase }));
        }
        Ok(moves)
    }
}
