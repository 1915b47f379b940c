//! A scenario of the mock mode. The comments are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::jobs::{Counterexample, Difference, Verdict};
use crate::session::State;
use crate::{Exit, Failure};

/// Texts, by their path in the project.
pub type Files = BTreeMap<String, String>;

/// A small project, scripted replies, and steps with what must follow from each.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub about: String,
    /// A bundled scenario, whose settings, files, names and replies hold unless this one has its own.
    pub extends: Option<String>,
    /// The project's `refactor.toml`.
    pub settings: BTreeMap<String, Value>,
    pub files: Files,
    /// The advisor's suggestions, by today's name or literal.
    pub names: BTreeMap<String, String>,
    /// The advisor's patches, as unified diffs, by a text in the title of the request.
    pub patches: BTreeMap<String, String>,
    /// The lab's replies. The first that fits a job is given.
    pub lab: Vec<LabReply>,
    /// Changes to the replies of the real stages. Each that fits is made.
    pub stage: Vec<StageReply>,
    pub step: Vec<Step>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LabReply {
    pub to: Job,
    /// It fits only a job whose JSON has this text.
    #[serde(default)]
    pub when: String,
    /// For `pin`, the files of the net. For `judge`, tests as they are revised for a change of behaviour.
    #[serde(default)]
    pub tests: Files,
    /// For `pin`, the lines that no test reaches.
    #[serde(default)]
    pub unreached: Vec<u32>,
    /// For `judge`. By default `same`.
    pub verdict: Option<Verdict>,
    pub counterexample: Option<Counterexample>,
    /// For `judge`, what a change of behaviour alters.
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// The names of the tests that fail.
    #[serde(default)]
    pub red: Vec<String>,
    /// Why the job cannot be done at all.
    pub fails: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Pin,
    Judge,
    Test,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StageReply {
    /// The kind of the reply to change.
    pub instead_of: String,
    /// It fits only a reply whose JSON has this text.
    #[serde(default)]
    pub when: String,
    /// Another kind of message, which then has only `data`.
    pub kind: Option<String>,
    /// Fields to set, valid or not.
    #[serde(default)]
    pub data: BTreeMap<String, Value>,
    /// New texts of files, put among the reply's `changes`.
    #[serde(default)]
    pub edits: Files,
}

/// First the events, then the command, then what must follow.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// Time that passes.
    pub minutes: i32,
    /// Files that the person saves.
    pub edit: Files,
    /// What follows `refactor`. `DIGEST` is the digest shown last, and `EARLIER` the one before.
    pub command: String,
    /// What the person does at the command's prompts: `approve`, `skip`, `pause`, `abort`, an answer as `ID=VALUE`,
    /// or `patch=FILE`.
    pub prompts: Vec<String>,
    /// The process dies in this phase, before what comes of it is journalled.
    pub dies_while: Option<String>,
    /// In this order, with any others between them: `reviewing -> writing`.
    pub transitions: Vec<String>,
    /// In this order, with any others between them: `decision`, or `decision from rule`.
    pub messages: Vec<String>,
    /// Messages that the command must not cause.
    pub never: Vec<String>,
    pub exit: Option<u8>,
    pub state: Option<State>,
    /// The start of the title of the request that is left waiting.
    pub pending: Option<String>,
    /// Words in the command's JSON or its progress.
    pub says: Vec<String>,
    /// The whole text of files.
    pub files: Files,
    /// Files that are as the project began, or still absent.
    pub unchanged: Vec<String>,
}

/// A mistake in a scenario. The field is a JSON pointer.
pub struct Fault {
    pub field: String,
    pub problem: String,
}

static VALIDATOR: LazyLock<Validator> = LazyLock::new(|| {
    jsonschema::validator_for(schemars::schema_for!(Scenario).as_value()).expect("a test compiles every schema")
});

/// Holds a file to the schema, and then to `check`. `name` is what errors call it.
pub fn read(name: &str, bytes: &[u8], check: impl Fn(&Scenario) -> Result<(), Fault>) -> Result<Scenario, Failure> {
    let bad = |before: &[u8], problem: &str| {
        let line = before.split(|byte| *byte == b'\n').count();
        let cause = format!("{name}:{line}: {}.", problem.trim_end_matches('.'));
        Failure::new(Exit::BadInput, cause, "Correct that line and try again.")
    };
    let text = str::from_utf8(bytes).map_err(|error| bad(&bytes[..error.valid_up_to()], "this is not UTF-8"))?;
    let text = text.replace("\r\n", "\n");
    let at = |offset: usize, problem: &str| bad(text.as_bytes().get(..offset).unwrap_or_default(), problem);
    let syntax = |error: toml::de::Error| at(error.span().map_or(0, |span| span.start), error.message());
    let spans = DeValue::Table(DeTable::parse(&text).map_err(syntax)?.into_inner());
    let locate = |Fault { field, problem }| {
        let parts: Vec<_> = field.split('/').skip(1).map(|part| part.replace("~1", "/").replace("~0", "~")).collect();
        at(offset_of(&spans, &parts).unwrap_or(0), &format!("`{}`: {problem}", parts.join(".")))
    };
    conform(&toml::from_str(&text).map_err(syntax)?).map_err(locate)?;
    let scenario = toml::from_str(&text).map_err(syntax)?;
    check(&scenario).map_err(locate)?;
    Ok(scenario)
}

fn conform(json: &Value) -> Result<(), Fault> {
    VALIDATOR.validate(json).map_err(|error| {
        let field = error.instance_path().to_string();
        match error.kind() {
            ValidationErrorKind::AdditionalProperties { unexpected } => {
                Fault::under(&field, &unexpected[0], "there is no such field".into())
            }
            ValidationErrorKind::AnyOf { context } if let Some(first) = context.iter().flatten().next() => {
                Fault { field: first.instance_path().to_string(), problem: first.to_string() }
            }
            _ => Fault { field, problem: error.to_string() },
        }
    })
}

/// Where the innermost of `parts` that exists begins.
fn offset_of(value: &DeValue<'_>, parts: &[String]) -> Option<usize> {
    let (first, rest) = parts.split_first()?;
    let inner = match value {
        DeValue::Table(table) => table.iter().find(|(key, _)| key.get_ref() == first)?.1,
        _ => value.as_array()?.get(first.parse::<usize>().ok()?)?,
    };
    offset_of(inner.get_ref(), rest).or(Some(inner.span().start))
}

impl Fault {
    pub fn under(table: &str, key: &str, problem: String) -> Self {
        Self { field: format!("{table}/{}", key.replace('~', "~0").replace('/', "~1")), problem }
    }
}
