//! What the orchestrator asks of a stage, what a stage needs in turn, and the replies to both.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::advice::{NameQuestion, Suggestion};
use crate::change::FileChange;
use crate::code::{Refactoring, Renamed, Target};
use crate::jobs::Difference;

/// A piece of a stage's work. It takes one iteration or several rounds, each with at most one write.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// By the name that it had when the session began.
    pub target: Target,
    pub step: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Without one, the stage is asked for its agenda.
    pub unit: Option<Unit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Agenda {
    pub units: Vec<Unit>,
}

/// The end of an iteration that wrote nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Done {
    /// What was skipped, refused or left unexplained.
    pub open: Vec<String>,
    /// Why the work could not be done.
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Questions {
    pub title: String,
    pub details: Vec<String>,
    pub list: Vec<Question>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: String,
    pub prompt: String,
    /// Shown above the prompt, such as the code in question.
    pub context: Vec<String>,
    /// With none, any text will do.
    pub choices: Vec<Choice>,
    /// Whether the answer is a list of choices, with commas between them.
    pub several: bool,
    /// What holds if the question is left open.
    pub default: Option<String>,
    /// Whether it cannot be left open.
    pub required: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub value: String,
    pub meaning: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    /// By question. A null leaves that one open.
    pub values: BTreeMap<String, Option<String>>,
    /// Whether more answers follow. If not, the other questions are left open.
    pub more: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdviceRequest {
    pub names: Vec<NameQuestion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    pub suggestions: Vec<Suggestion>,
}

/// Run the pinned tests and the project's own, on the project as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestJob {
    pub pinned: Vec<String>,
}

/// A request for approval.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    pub title: String,
    pub details: Vec<String>,
    pub items: Vec<Item>,
    /// The id of the job whose files are to be written. A plan has none. The edits and the evidence are taken from
    /// that job, so a stage cannot show one thing and write another.
    pub result_of: Option<u64>,
    /// Whether the unit has another round after this write.
    #[serde(default)]
    pub goes_on: bool,
    /// What the unit's later rounds must know, in the stage's own words: such as what not to offer again.
    #[serde(default)]
    pub carried_over: Vec<String>,
}

/// A part of a plan that a person can drop, or name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub id: String,
    pub what: String,
    pub why: Vec<String>,
    pub takes_name: bool,
    /// Why it is not part of the work.
    pub left_out: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub ruling: Ruling,
    pub note: Option<String>,
    /// Ids of items to leave out.
    pub drop: Vec<String>,
    /// Other names, by item.
    pub names: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Approve,
    Reject,
    Skip,
}

/// Asks stage 1 for the edits to tests that another stage's work needs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub scope: Scope,
    pub refactorings: Vec<Refactoring>,
    pub renamed: Vec<Renamed>,
    /// For `expectations`: the failing tests that the person ruled intended, and the lab's or their own edits to those.
    #[serde(default)]
    pub intended: Vec<Difference>,
    #[serde(default)]
    pub proposed: Vec<FileChange>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    #[default]
    NamesOnly,
    Expectations,
    /// Stand-ins go through the parameters that were injected, and are no longer patched in.
    ConstructorCalls,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestEdits {
    pub changes: Vec<FileChange>,
}

impl Choice {
    pub fn list(choices: &[(&str, &str)]) -> Vec<Self> {
        choices.iter().map(|(value, meaning)| Self { value: (*value).into(), meaning: (*meaning).into() }).collect()
    }
}

impl Answers {
    pub fn get(&self, id: &str) -> Option<&str> {
        self.values.get(id)?.as_deref()
    }
}

/// The parts of an answer that is a list.
pub fn parts(answer: &str) -> impl Iterator<Item = &str> {
    answer.split(',').map(str::trim).filter(|part| !part.is_empty())
}

impl Item {
    /// How it is listed among the things that a session leaves open.
    pub fn as_open(&self) -> Option<String> {
        self.left_out.as_ref().map(|reason| format!("{}: {reason}", self.what))
    }
}

impl Decision {
    pub fn plain(ruling: Ruling) -> Self {
        Self { ruling, note: None, drop: Vec::new(), names: BTreeMap::new() }
    }

    pub fn amends(&self) -> bool {
        !self.drop.is_empty() || !self.names.is_empty()
    }

    /// Whether it approves exactly what was shown.
    pub fn accepts(&self) -> bool {
        self.ruling == Ruling::Approve && !self.amends()
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.value)?;
        if self.meaning.is_empty() { Ok(()) } else { write!(f, ": {}", self.meaning) }
    }
}

impl Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.step {
            Some(step) => write!(f, "{step} in {}", self.target),
            None => self.target.fmt(f),
        }
    }
}
