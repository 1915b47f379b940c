//! One call to a model. The caller counts the tries, and journals each.

mod anthropic;
mod claude;
mod http;
mod openai;

use std::env;
use std::time::Duration;

use refactor_schemas::Failure;
use refactor_schemas::consulting::{Advisor, Tokens, Topic};
use refactor_schemas::settings::Settings;
use serde_json::Value;

use crate::answer::one_line;
use crate::prompt::Prompt;

const KEYS: [&str; 4] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_API_KEY"];
/// Anything shorter is a placeholder for a local server, such as `ollama`, and may well occur in an answer.
const SHORTEST_KEY: usize = 8;

#[derive(Debug)]
pub struct Reply {
    pub answer: Result<Value, Trouble>,
    pub tokens: Tokens,
}

#[derive(Debug)]
pub struct Trouble {
    /// A clause, without a full stop.
    pub problem: String,
    pub retry: Retry,
    /// What the person can do, once the tries are over.
    pub remedy: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    /// At once, with the problem in the prompt.
    Corrected,
    /// After a wait, which the server may have named.
    Later(Option<Duration>),
    Never,
}

/// Where a question would go, in words, or what is missing for it to go anywhere.
pub fn destination(settings: &Settings, topic: Topic) -> Result<String, Failure> {
    match settings.advisor {
        Advisor::Anthropic => anthropic::API.url(&settings.advice, topic),
        Advisor::Openai => openai::API.url(&settings.advice, topic),
        _ => Ok("the `claude` program on PATH, and the service that it is set up for".into()),
    }
}

pub fn call(settings: &Settings, prompt: &Prompt) -> Reply {
    let reply = match settings.advisor {
        Advisor::Anthropic => anthropic::call(&settings.advice, prompt),
        Advisor::Openai => openai::call(&settings.advice, prompt),
        _ => claude::call(&settings.advice, prompt),
    };
    reply.unwrap_or_else(|trouble| Reply { answer: Err(trouble), tokens: Tokens::default() })
}

/// Servers that do not enforce a schema often put the object in a code fence.
pub fn json_in(text: &str) -> Result<Value, Trouble> {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let bare = fenced.map_or(text, |inside| inside.trim_start_matches("json"));
    serde_json::from_str(bare).map_err(|_| Trouble::prose(text))
}

/// All that comes from outside passes through here first, since an error may quote the key.
fn without_keys(bytes: &[u8]) -> String {
    let keys = KEYS.iter().filter_map(|name| env::var(name).ok()).filter(|key| key.trim().len() >= SHORTEST_KEY);
    keys.fold(String::from_utf8_lossy(bytes).into_owned(), |text, key| text.replace(key.trim(), "[key]"))
}

/// The sum of those counts that the server gave.
fn counted(usage: &Value, fields: &[&str]) -> u64 {
    fields.iter().filter_map(|field| usage[field].as_u64()).fold(0, u64::saturating_add)
}

impl Trouble {
    pub fn unusable(problem: String) -> Self {
        Self { problem, retry: Retry::Corrected, remedy: "Another `advice.model` may do better." }
    }

    fn prose(text: &str) -> Self {
        Self::unusable(format!("it is prose, and not a JSON object: \"{}\"", one_line(text)))
    }

    fn cut_off() -> Self {
        let problem = "it was cut off for its length, and has to be shorter".into();
        Self { problem, retry: Retry::Corrected, remedy: "Raise `advice.max_tokens`, or name a smaller target." }
    }

    fn refused(words: &str) -> Self {
        let problem = format!("the model refused. {}", one_line(words)).trim_end_matches([' ', '.']).into();
        Self { problem, retry: Retry::Never, remedy: "Another `advice.model` may answer." }
    }

    fn timed_out(settings_timeout: &str) -> Self {
        let problem = format!("no reply came within {settings_timeout}");
        Self { problem, retry: Retry::Later(None), remedy: "Raise `advice.timeout`, if the model is just slow." }
    }

    fn of_status(status: u64, words: &str, wait: Option<Duration>) -> Self {
        let (retry, remedy) = match status {
            408 | 409 | 429 | 500.. => (Retry::Later(wait), "The service is limiting calls or is in trouble, so wait."),
            401..=403 => (Retry::Never, "Check the key in the environment, and its account."),
            300..=399 | 404 => (Retry::Never, "Check `advice.url` and `advice.model`."),
            _ => (Retry::Never, "Check `advice.model` and `advice.max_tokens`, or name a smaller target."),
        };
        let problem = format!("HTTP {status}: {}", one_line(words)).trim_end_matches([' ', '.', ':']).into();
        Self { problem, retry, remedy }
    }
}
