//! The stages of a session and the steps of a refactoring.
//!
//! A stage is a function from a [`Call`] to a reply: it is done, or it needs something. It writes and runs nothing.

mod change;
mod characterise;
mod desk;
mod objections;
pub mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use change::{ruled_intended, stops, what_went_wrong};
pub use desk::Exchange;
use desk::{Desk, Stop};
use refactor_engine::Project;
use refactor_schemas::code::{Renamed, Target};
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Agenda, Done, Task, Unit};
use refactor_schemas::settings::Settings;
use refactor_schemas::{Digest, Failure};

/// The only stage that writes tests.
pub const CHARACTERISE: u8 = 1;
pub const CHANGE: u8 = 2;
/// Only the goal `both` gets this far.
pub const LAST_STAGE: u8 = 3;

pub struct Call<'a> {
    pub root: &'a Path,
    pub stage: u8,
    pub work: Work<'a>,
    pub settings: &'a Settings,
    pub earlier: Earlier,
    pub exchanges: Vec<Exchange>,
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    Agenda,
    Unit(&'a Unit),
    Task(&'a Task),
}

/// The results of earlier iterations. What was undone is not among them.
#[derive(Debug, Default)]
pub struct Earlier {
    pub targets: Vec<Target>,
    pub finished: Vec<Unit>,
    /// The test files that the session wrote, and the nets around whole programs that it found.
    pub pinned: Vec<String>,
    /// Source files for which every attempt at a net failed.
    pub unpinnable: BTreeSet<String>,
    /// Those of them that now have a switch to a new path.
    pub wrapped: Vec<String>,
    /// The renames of each write, oldest first.
    pub renamed: Vec<Vec<Renamed>>,
    /// Each write after which its unit went on, with what that round carried over.
    pub rounds: Vec<(Unit, Vec<String>)>,
    /// Units with a round that was undone. Another would only offer the same again.
    pub called_off: Vec<Unit>,
}

pub type Reads = BTreeMap<String, Digest>;

/// The stage's reply, and the files that it rests on.
pub fn reply_to(call: &Call<'_>) -> Result<(Body, Reads), Failure> {
    let project = Project::open(call.root);
    let desk = &mut Desk::new(call, &project);
    let agenda = |mut units: Vec<Unit>| {
        units.retain(|unit| !call.earlier.finished.contains(unit));
        Body::Agenda(Agenda { units })
    };
    let reply = match (call.stage, call.work) {
        (_, Work::Task(task)) => Ok(Body::TestEdits(characterise::edit_tests(desk, task))),
        (CHARACTERISE, Work::Agenda) => characterise::agenda(desk).map(agenda),
        (CHARACTERISE, Work::Unit(unit)) => characterise::pin(desk, unit).map(Body::Done),
        (_, Work::Agenda) => Ok(agenda(change::agenda(call))),
        (_, Work::Unit(unit)) => change::refactor(desk, unit).map(Body::Done),
    };
    match reply {
        Ok(body) => Ok((body, desk.reads())),
        Err(Stop::Needs(need)) => Ok((*need, desk.reads())),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

impl Earlier {
    pub fn is_test(&self, path: &str) -> bool {
        self.pinned.iter().any(|pinned| pinned == path) || refactor_languages::is_test(path)
    }

    fn rounds_of<'a>(&'a self, unit: &'a Unit) -> impl Iterator<Item = &'a Vec<String>> {
        self.rounds.iter().filter(move |(of, _)| of == unit).map(|(_, carried_over)| carried_over)
    }

    /// A target by today's name, since a step may have renamed it.
    pub fn follow(&self, target: &Target) -> Target {
        let mut symbol = target.symbol.clone();
        for write in &self.renamed {
            let in_file = |rename: &&Renamed| rename.path.as_ref().is_none_or(|path| *path == target.path);
            if let Some(rename) = write.iter().filter(in_file).find(|rename| symbol.as_ref() == Some(&rename.old)) {
                symbol = Some(rename.new.clone());
            }
        }
        Target { path: target.path.clone(), symbol }
    }
}

/// The end of an iteration that leaves one thing open.
/// Why an item that the person dropped is left out, in a plan of changes and in one of tests.
const DROPPED: &str = "dropped";
const DROPPED_FROM_NET: &str = "dropped, so it has no pinned tests";

/// Whether something that was left open is an item that the person dropped.
pub fn was_dropped(open: &str) -> bool {
    open.rsplit_once(": ").is_some_and(|(_, why)| [DROPPED, DROPPED_FROM_NET].contains(&why))
}

fn left_open(what: String) -> Done {
    Done { open: vec![what], failure: None }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
