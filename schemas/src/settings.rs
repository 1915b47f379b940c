//! The settings of a session, and how they are read from `refactor.toml`, `--set` and answers.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toml::de::DeTable;

use crate::consulting::{AdviceSettings, Advisor};
use crate::needs::{Choice, parts};
use crate::{Exit, Failure};

pub const PROJECT_FILE: &str = "refactor.toml";

/// The nearest folder upwards that has the project's file, or is a repository.
pub fn project_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(PROJECT_FILE).is_file() || above.join(".git").exists())
}

/// Some settings, each already checked. A key inside a table is dotted.
pub type Given = BTreeMap<String, Value>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub goal: Goal,
    pub run: Run,
    pub approval: Approval,
    pub granularity: Granularity,
    pub stages: Vec<u8>,
    pub steps: Vec<String>,
    pub test_framework: String,
    pub test_dir: String,
    pub interpreter: String,
    pub test_command: String,
    /// The code page of source files that are not in UTF-8 and cannot declare their own.
    pub encoding: String,
    pub advisor: Advisor,
    pub resume_window: String,
    pub seed: u32,
    pub advice: AdviceSettings,
    pub harness: Harness,
    /// The guidelines of each of the project's own steps, by its name.
    pub own_steps: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Refactor,
    Change,
    Both,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Run {
    Sandbox,
    Ask,
    Manual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    Each,
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    Auto,
    Function,
    Class,
    Module,
    Ask,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Harness {
    pub protect: Vec<String>,
    /// The gate's commands, besides `test_command`.
    pub types: String,
    pub build: String,
    /// The gate's preconditions: ports that nothing may listen on, and commands that must succeed.
    pub free_ports: Vec<u16>,
    pub requires: Vec<String>,
    /// Runs after each edit, with its path in `$FILE`.
    pub quick_check: String,
    /// The file in which commits are to have an entry.
    pub log: String,
    pub instruction_lines: u32,
    /// For a new worktree: paths that are linked to the main checkout's, and commands.
    pub links: Vec<String>,
    pub setup: Vec<String>,
}

impl Default for Harness {
    fn default() -> Self {
        Self {
            protect: vec!["main".into()],
            types: String::new(),
            build: String::new(),
            free_ports: Vec::new(),
            requires: Vec::new(),
            quick_check: String::new(),
            log: String::new(),
            instruction_lines: 200,
            links: Vec::new(),
            setup: Vec::new(),
        }
    }
}

impl Default for Settings {
    /// A session always asks for `run`, and fills in `steps` and `test_framework` from what there is.
    fn default() -> Self {
        Self {
            goal: Goal::Refactor,
            run: Run::Manual,
            approval: Approval::Each,
            granularity: Granularity::Auto,
            stages: vec![1, 2],
            steps: Vec::new(),
            test_framework: String::new(),
            test_dir: "tests".into(),
            interpreter: String::new(),
            test_command: String::new(),
            encoding: String::new(),
            advisor: Advisor::Builtin,
            resume_window: "1h".into(),
            seed: 0,
            advice: AdviceSettings::default(),
            harness: Harness::default(),
            own_steps: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The defaults, with `given` laid over them.
    pub fn with(given: &Given) -> Result<Self, String> {
        let mut all = json!(Self::default());
        for (key, value) in given {
            if let Some(name) = key.strip_prefix(OWN_STEP) {
                all["own_steps"][name] = value.clone();
                continue;
            }
            let slot = all.pointer_mut(&format!("/{}", key.replace('.', "/")));
            *slot.ok_or_else(|| format!("`{key}` is not a setting"))? = value.clone();
        }
        serde_json::from_value(all).map_err(|error| error.to_string())
    }

    pub fn given(&self) -> Given {
        flatten(json!(self))
    }

    pub fn window(&self) -> Duration {
        humantime::parse_duration(&self.resume_window).unwrap_or_default()
    }
}

/// How the key of one of the project's own steps begins.
const OWN_STEP: &str = "own_steps.";
/// The step that a change of behaviour goes by.
pub const CHANGE: &str = "change";

/// The values that depend on what is registered.
#[derive(Clone)]
pub struct Vocabulary {
    pub steps: Vec<String>,
    pub frameworks: Vec<String>,
}

impl Vocabulary {
    /// With the own steps that `keys` define.
    pub fn knowing<'a>(&self, keys: impl IntoIterator<Item = &'a String>) -> Self {
        let own = keys.into_iter().filter_map(|key| key.strip_prefix(OWN_STEP)).map(String::from);
        let own = own.filter(|name| !self.steps.contains(name));
        Self { steps: self.steps.iter().cloned().chain(own).collect(), ..self.clone() }
    }

    /// The values of a key. With none, any value of the right type will do.
    pub fn choices(&self, key: &str) -> Vec<Choice> {
        let bare = |names: &[String]| Choice::list(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>());
        Choice::list(match key {
            "steps" => return bare(&self.steps),
            "test_framework" => return bare(&self.frameworks),
            "goal" => &[
                ("refactor", "change the structure and keep the behaviour"),
                ("change", "make one change of behaviour, which I describe"),
                ("both", "make that change, then refactor the result"),
            ],
            "advisor" => &[
                ("builtin", "names from evidence in the code"),
                ("claude", "Claude Code, headless"),
                ("anthropic", "Anthropic's API"),
                ("openai", "OpenAI's API, or a compatible server"),
                ("host", "the agent that drives the session"),
            ],
            "run" => &[
                ("sandbox", "freely, confined to a scratch copy"),
                ("ask", "confined, and ask me before each run"),
                ("manual", "confined, and only when I type `refactor run`"),
            ],
            "approval" => &[
                ("each", "I approve each plan and each result"),
                ("verified", "by rule: write only what the evidence supports, and list the rest"),
            ],
            "granularity" => &[
                ("auto", "one file at a time"),
                ("function", "each function or method by itself"),
                ("class", "each class or top-level function by itself"),
                ("module", "each file as a whole"),
                ("ask", "ask me for each file"),
            ],
            "stages" => &[("1", "pin today's behaviour with tests"), ("2", "change the code")],
            _ => &[],
        })
    }

    /// Reads a settings file. `name` is what errors call it.
    pub fn read_file(&self, name: &str, bytes: &[u8]) -> Result<Given, Failure> {
        let bad = |line: usize, problem: &str| {
            Failure::new(Exit::BadInput, format!("{name}:{line}: {problem}"), "Correct that line and try again.")
        };
        let line_at = |offset: usize| 1 + bytes.iter().take(offset).filter(|byte| **byte == b'\n').count();
        let text = str::from_utf8(bytes).map_err(|error| bad(line_at(error.valid_up_to()), "this is not UTF-8."))?;
        let syntax = |error: toml::de::Error| {
            bad(line_at(error.span().map_or(0, |span| span.start)), &format!("{}.", error.message()))
        };
        let spans = DeTable::parse(text).map_err(syntax)?;
        let mut given = flatten(toml::from_str(text).map_err(syntax)?);
        given.values_mut().for_each(trim);
        let with_own = self.knowing(given.keys());
        for (key, value) in &given {
            (if key == "steps" { &with_own } else { self })
                .check(key, value)
                .map_err(|problem| bad(line_at(offset_of(spans.get_ref(), key)), &problem))?;
        }
        Ok(given)
    }

    /// Reads a value as it is typed after `--set KEY=` or at a prompt.
    pub fn read_value(&self, key: &str, text: &str) -> Result<Value, Failure> {
        let scalar = |text: &str| text.parse::<u64>().map_or_else(|_| json!(text), |number| json!(number));
        let value = match Settings::default().given().get(key) {
            Some(Value::Array(_)) => {
                parts(text.trim_matches(['[', ']'])).map(|part| scalar(part.trim_matches(['"', '\'']))).collect()
            }
            Some(Value::Number(_)) => scalar(text),
            _ => json!(text),
        };
        let next = "Correct it and try again.";
        self.check(key, &value).map_err(|problem| Failure::new(Exit::BadInput, problem, next))?;
        Ok(value)
    }

    /// Checks a top-level entry of a settings file, which may be a table.
    pub fn check_entry(&self, key: &str, value: &Value) -> Result<(), String> {
        flatten(json!({key: value})).iter().try_for_each(|(key, value)| self.check(key, value))
    }

    fn check(&self, key: &str, value: &Value) -> Result<(), String> {
        if let Some(name) = key.strip_prefix(OWN_STEP) {
            return self.check_own_step(name, value);
        }
        if key == "own_steps" {
            return Err("`own_steps` is a table, with a line NAME = \"guidelines\" for each step.".into());
        }
        let keys = Settings::default().given();
        if !keys.contains_key(key) {
            return Err(format!("`{key}` is not a setting. The nearest is `{}`.", nearest(key, keys.keys())));
        }
        let choices: Vec<String> = self.choices(key).into_iter().map(|choice| choice.value).collect();
        let words = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(typed);
        if let Some(word) = words.into_iter().find(|word| !choices.is_empty() && !choices.contains(word)) {
            let all = choices.join(", ");
            let nearest = nearest(&word, &choices);
            return Err(format!("`{word}` is not a value of `{key}`. The nearest is `{nearest}` (of {all})."));
        }
        let settings = Settings::with(&Given::from([(key.into(), value.clone())]))
            .map_err(|problem| format!("`{key}` cannot be {value}: {problem}."))?;
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if settings.test_dir.is_empty() || !Path::new(&settings.test_dir).components().all(stays_inside) {
            return Err("`test_dir` must be a folder inside the project, such as `tests`.".into());
        }
        let code_page = encoding_rs::Encoding::for_label(settings.encoding.as_bytes());
        if !settings.encoding.is_empty() && code_page.is_none_or(|it| it.output_encoding() != it) {
            return Err(format!("`encoding` must be a code page, such as `windows-1252`, and is {value}."));
        }
        if settings.stages.is_empty() {
            return Err("`stages` must have at least one stage.".into());
        }
        if settings.window().is_zero() {
            return Err(format!("`resume_window` must be a length of time, such as `90m`, and is {value}."));
        }
        settings.advice.check()
    }

    fn check_own_step(&self, name: &str, guidelines: &Value) -> Result<(), String> {
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            Err(format!("`{name}` cannot be the name of a step. Write one word, as in logging = \"guidelines\"."))
        } else if name == CHANGE || self.steps.iter().any(|step| step == name) {
            Err(format!("`{name}` is a built-in step, so give yours another name."))
        } else if guidelines.as_str().is_none_or(|text| text.trim().is_empty()) {
            Err(format!("The step `{name}` needs its guidelines, as text."))
        } else {
            Ok(())
        }
    }
}

/// A value as a person would type it.
pub fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a String>) -> &'a str {
    let likeness = |other: &str| strsim::jaro_winkler(word, other);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map_or("", String::as_str)
}

fn trim(value: &mut Value) {
    match value {
        Value::String(text) if !text.contains('\n') => *text = text.trim().into(),
        Value::Array(values) => values.iter_mut().for_each(trim),
        _ => {}
    }
}

fn flatten(table: Value) -> Given {
    let Value::Object(table) = table else { return Given::new() };
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        Value::Object(_) => {
            flatten(value).into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)).collect()
        }
        _ => vec![(key, value)],
    });
    entries.collect()
}

fn offset_of(table: &DeTable<'_>, dotted: &str) -> usize {
    let (first, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    let Some((key, value)) = table.iter().find(|(key, _)| key.get_ref() == first) else { return 0 };
    value.get_ref().as_table().map_or(0, |inner| offset_of(inner, rest)).max(key.span().start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vocabulary() -> Vocabulary {
        Vocabulary { steps: vec!["naming".into()], frameworks: vec!["pytest".into()] }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_the_nearest_word() {
        for (text, wanted) in [
            ("\naproval = 'each'", "f:2: `aproval` is not a setting. The nearest is `approval`"),
            ("# é\r\n\r\nrun = 'sandbx'", "f:3: `sandbx` is not a value of `run`. The nearest is `sandbox`"),
            ("[harness]\n\nprotct = []", "f:3: `harness.protct` is not a setting. The nearest is `harness.protect`"),
            ("advisor = 'hots'", "f:1: `hots` is not a value of `advisor`. The nearest is `host`"),
            ("[advice]\nurl = 'http://me:secret@127.0.0.1'", "f:2: `advice.url` must be"),
            ("[advice]\nrules = '.env'", "f:2: `advice.rules` must be"),
            ("[advice]\nrules = '../notes.md'", "f:2: `advice.rules` must be"),
            ("[advice]\ntries = 0", "f:2: `advice.tries` must be"),
            ("[advice]\ntimeout = 'long'", "f:2: `advice.timeout` must be"),
            ("seed = 'x'", "f:1: `seed` cannot be \"x\""),
            ("test_dir = '../t'", "f:1: `test_dir` must be a folder inside"),
            ("resume_window = 'soon'", "f:1: `resume_window` must be"),
            ("seed = 1\nrun = ", "f:2: "),
            ("[own_steps]\nnaming = 'Ours.'", "f:2: `naming` is a built-in step"),
            ("[own_steps]\nlogs = ' '", "f:2: The step `logs` needs its guidelines"),
            ("[own_steps]\n'a,b' = 'Ours.'", "f:2: `a,b` cannot be the name"),
            (
                "steps = ['log']\n[own_steps]\nlogs = 'Ours.'",
                "f:1: `log` is not a value of `steps`. The nearest is `logs`",
            ),
        ] {
            let cause = vocabulary().read_file("f", text.as_bytes()).unwrap_err().cause;
            assert!(cause.starts_with(wanted), "{cause}");
        }
    }

    #[test]
    fn a_byte_order_mark_changes_nothing() {
        let given = vocabulary().read_file("f", "\u{feff}run = 'ask'\r\n".as_bytes()).unwrap();
        assert_eq!(Settings::with(&given).unwrap().run, Run::Ask);
    }

    #[test]
    fn a_list_can_be_typed_with_or_without_brackets() {
        assert_eq!(vocabulary().read_value("stages", "[1, 2]").unwrap(), json!([1, 2]));
        assert_eq!(vocabulary().read_value("stages", "2").unwrap(), json!([2]));
        assert_eq!(vocabulary().read_value("steps", "[\"naming\"]").unwrap(), json!(["naming"]));
    }
}
