//! A question in words, with the schema of its answer. The wording is in `prompts/`.

use std::path::Path;

use refactor_engine::Project;
use refactor_schemas::Failure;
use refactor_schemas::advice::{NameQuestion, PatchQuestion, Subject};
use refactor_schemas::consulting::Topic;
use refactor_schemas::needs::AdviceRequest;
use refactor_schemas::settings::typed;
use serde_json::{Map, Value, json};

use crate::fragment::{self, Fragment};

pub const SYSTEM: &str = include_str!("../prompts/system.md");
/// Servers limit the values of an `enum`.
const MOST_LISTED: usize = 200;

#[derive(Debug, Clone)]
pub struct Prompt {
    pub topic: Topic,
    pub text: String,
    ids: Vec<String>,
}

impl Prompt {
    pub fn for_advice(root: &Path, request: &AdviceRequest, rules: &str) -> Result<Self, Failure> {
        let fragments = fragment::of_advice(&Project::open(root), request)?;
        let ids = request.names.iter().map(|question| question.id.clone()).collect();
        Ok(Self { ids, ..Self::begin(request.topic(), rules) }
            .with("Code", &shown(root, &fragments, true)?)
            .with("Items", &request.names.iter().map(item).collect::<Vec<_>>())
            .with("Not reached", &request.missed)
            .with("Earlier tries", &request.objections))
    }

    /// `history` is what came of the earlier patches.
    pub fn for_patch(root: &Path, question: &PatchQuestion, history: &[String], rules: &str) -> Result<Self, Failure> {
        let fragments = fragment::of_patch(&Project::open(root), question)?;
        Ok(Self::begin(Topic::Patch, rules)
            .with("Task", &question.brief)
            .with("Out of bounds", &question.out_of_bounds)
            .with("Code", &shown(root, &fragments, false)?)
            .with("Earlier tries", history))
    }

    /// The same question, after a reply that could not be used.
    pub fn corrected(&self, problem: &str) -> Self {
        self.clone().with("Your last reply could not be used", &[problem])
    }

    /// Keeps to what every server's strict mode takes: all fields required, no others, and no bounds or unions.
    pub fn schema(&self) -> Value {
        let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
        // Left free, a small model makes up items.
        let id = if self.ids.len() <= MOST_LISTED { json!({"type": "string", "enum": self.ids}) } else { text.clone() };
        let list = |fields: &[(&str, &Value)]| json!({"type": "array", "items": object(fields)});
        let (name, items) = match self.topic {
            Topic::Names => ("names", list(&[("id", &id), ("name", &text), ("evidence", &text)])),
            Topic::Ranges => ("ranges", list(&[("first_line", &number), ("last_line", &number), ("why", &text)])),
            Topic::Inputs => ("examples", list(&[("calls", &list(&[("function", &text), ("arguments", &text)]))])),
            Topic::Patch => ("edits", list(&[("path", &text), ("old", &text), ("new", &text)])),
        };
        object(&[(name, &items)])
    }

    /// It begins with our own words, since Claude Code would run a leading slash command.
    fn begin(topic: Topic, rules: &str) -> Self {
        let task = match topic {
            Topic::Names => include_str!("../prompts/names.md"),
            Topic::Ranges => include_str!("../prompts/ranges.md"),
            Topic::Inputs => include_str!("../prompts/inputs.md"),
            Topic::Patch => include_str!("../prompts/patch.md"),
        };
        Self { topic, text: task.into(), ids: Vec::new() }
            .with("The project's rules", &rules.trim().lines().collect::<Vec<_>>())
    }

    fn with(mut self, heading: &str, lines: &[impl ToString]) -> Self {
        if !lines.is_empty() {
            self.text += &format!("\n## {heading}\n\n");
            self.text.extend(lines.iter().map(|line| line.to_string() + "\n"));
        }
        self
    }
}

fn shown(root: &Path, fragments: &[Fragment], is_numbered: bool) -> Result<Vec<String>, Failure> {
    fragments.iter().map(|fragment| fragment.shown(root, is_numbered)).collect()
}

fn item(question: &NameQuestion) -> String {
    let NameQuestion { id, subject, current, at, code } = question;
    match subject {
        Subject::Lines => format!("{id}: lines {} to {}", at.line, at.line as usize + code.lines().count() - 1),
        _ => format!("{id}: the {} `{current}` on line {}", typed(&json!(subject)), at.line),
    }
}

fn object(fields: &[(&str, &Value)]) -> Value {
    let properties: Map<_, _> = fields.iter().map(|(name, schema)| ((*name).into(), (*schema).clone())).collect();
    let required: Vec<_> = fields.iter().map(|(name, _)| name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
