//! The settings for a model, and the record of each call to one.

use std::fmt::{self, Display};
use std::path::{Component, Path};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Digest;

const MOST_TRIES: u32 = 10;
const LONGEST_CALL: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Advisor {
    Builtin,
    Claude,
    Anthropic,
    Openai,
    Host,
}

/// A kind of question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Names,
    Ranges,
    Inputs,
    Patch,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AdviceSettings {
    /// The server of `anthropic` or `openai`.
    pub url: String,
    pub model: String,
    pub models: Models,
    /// The project's own rules, which go with every question.
    pub rules: String,
    pub tries: u32,
    /// For one call.
    pub timeout: String,
    /// For one reply.
    pub max_tokens: u32,
}

/// The model for one kind of question, where that is not `model`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Models {
    pub names: String,
    pub ranges: String,
    pub inputs: String,
    pub patch: String,
}

/// One call to a model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consultation {
    /// Covers the advisor, the model and the prompt. A question that has a usable answer is not sent again.
    pub question: Digest,
    pub topic: Topic,
    pub destination: String,
    pub model: String,
    pub answer: Option<Value>,
    /// Why there is no answer, or why it cannot be used.
    pub problem: Option<String>,
    pub tokens: Tokens,
}

/// As the server counted them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

impl Advisor {
    /// Whether code leaves this process for it.
    pub fn is_outside(self) -> bool {
        !matches!(self, Self::Builtin | Self::Host)
    }
}

impl Default for AdviceSettings {
    fn default() -> Self {
        Self {
            url: String::new(),
            model: String::new(),
            models: Models::default(),
            rules: "refactor-rules.md".into(),
            tries: 3,
            timeout: "5m".into(),
            max_tokens: 8192,
        }
    }
}

impl AdviceSettings {
    pub fn model_for(&self, topic: Topic) -> &str {
        let own = match topic {
            Topic::Names => &self.models.names,
            Topic::Ranges => &self.models.ranges,
            Topic::Inputs => &self.models.inputs,
            Topic::Patch => &self.models.patch,
        };
        if own.is_empty() { &self.model } else { own }
    }

    pub fn time_limit(&self) -> Duration {
        humantime::parse_duration(&self.timeout).unwrap_or_default().min(LONGEST_CALL)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let rules = Path::new(&self.rules);
        // The project's file may choose it, so it must not be a way to have `.env` sent.
        let is_prose = rules.extension().is_some_and(|it| it == "md" || it == "txt");
        let is_inside = rules.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !self.url.is_empty() && !is_plain_url(&self.url) {
            Err("`advice.url` must be like http://127.0.0.1:8080/v1, with no key or query in it.".into())
        } else if !(self.rules.is_empty() || is_prose && is_inside) {
            Err("`advice.rules` must be a .md or .txt file inside the project.".into())
        } else if !(1..=MOST_TRIES).contains(&self.tries) {
            Err(format!("`advice.tries` must be from 1 to {MOST_TRIES}."))
        } else if self.time_limit().is_zero() {
            Err("`advice.timeout` must be a length of time, such as `90s`.".into())
        } else if self.max_tokens == 0 {
            Err("`advice.max_tokens` must be at least 1.".into())
        } else {
            Ok(())
        }
    }
}

/// An address is shown and journalled, so it may not carry a secret.
pub fn is_plain_url(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(['@', '?', '#', ' ']))
}

impl Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Names => "names",
            Self::Ranges => "ranges to extract",
            Self::Inputs => "example inputs",
            Self::Patch => "a patch",
        })
    }
}

impl Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tokens in, {} out", self.input, self.output)
    }
}
