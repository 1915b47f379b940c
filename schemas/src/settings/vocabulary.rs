//! Reading and checking settings, as they stand in a file or are typed.

use serde_json::{Value, json};
use std::path::{Component, Path};
use toml::de::DeTable;

use super::{CHANGE, Given, OWN_STEP, Settings};
use crate::needs::{Choice, parts};
use crate::{Exit, Failure};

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
    let likeness =
        |other: &str| strsim::jaro_winkler(word, other) + strsim::normalized_damerau_levenshtein(word, other);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map_or("", String::as_str)
}

fn trim(value: &mut Value) {
    match value {
        Value::String(text) if !text.contains('\n') => *text = text.trim().into(),
        Value::Array(values) => values.iter_mut().for_each(trim),
        _ => {}
    }
}

pub(super) fn flatten(table: Value) -> Given {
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
    use crate::settings::Run;

    fn vocabulary() -> Vocabulary {
        Vocabulary { steps: vec!["naming".into()], frameworks: vec!["pytest".into()] }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_the_nearest_word() {
        for (text, wanted) in [
            ("\naproval = 'each'", "f:2: `aproval` is not a setting. The nearest is `approval`"),
            ("# é\r\n\r\nrun = 'sandbx'", "f:3: `sandbx` is not a value of `run`. The nearest is `sandbox`"),
            ("[harness]\n\nprotct = []", "f:3: `harness.protct` is not a setting. The nearest is `harness.protect`"),
            ("rnu = 'ask'", "f:1: `rnu` is not a setting. The nearest is `run`"),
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
