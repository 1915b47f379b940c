//! Anthropic's Messages API.

use refactor_schemas::consulting::{AdviceSettings, Tokens};
use serde_json::{Value, json};

use super::http::{Api, foreign_reply};
use super::{Reply, Retry, Trouble, counted, json_in};
use crate::prompt::{Prompt, SYSTEM};

pub const API: Api = Api {
    hosted: "https://api.anthropic.com",
    url_variable: "ANTHROPIC_BASE_URL",
    key_variable: "ANTHROPIC_API_KEY",
    path: "/v1/messages",
    headers: |key| {
        key.map(|key| ("x-api-key", key)).into_iter().chain([("anthropic-version", VERSION.into())]).collect()
    },
};
const VERSION: &str = "2023-06-01";

pub fn call(settings: &AdviceSettings, prompt: &Prompt) -> Result<Reply, Trouble> {
    let request = json!({
        "model": settings.model_for(prompt.topic),
        "max_tokens": settings.max_tokens,
        // Some compatible servers ignore `output_config`.
        "system": format!("{SYSTEM}\n{}", prompt.schema()),
        "messages": [{"role": "user", "content": prompt.text}],
        "output_config": {"format": {"type": "json_schema", "schema": prompt.schema()}},
    });
    let reply = API.post(settings, prompt.topic, &request)?;
    let blocks = reply["content"].as_array().ok_or_else(foreign_reply)?;
    let text: String = blocks.iter().filter(|it| it["type"] == "text").filter_map(|it| it["text"].as_str()).collect();
    let answer = match reply["stop_reason"].as_str().unwrap_or_default() {
        "refusal" => Err(Trouble::refused(reply["stop_details"]["explanation"].as_str().unwrap_or(&text))),
        "max_tokens" => Err(Trouble::cut_off()),
        "model_context_window_exceeded" => {
            Err(Trouble { retry: Retry::Never, remedy: "Name a smaller target.", ..Trouble::cut_off() })
        }
        "schema_enforcement_failed" => Err(Trouble::unusable("it does not fit the schema".into())),
        _ => json_in(&text),
    };
    Ok(Reply { answer, tokens: tokens(&reply["usage"]) })
}

pub fn tokens(usage: &Value) -> Tokens {
    Tokens {
        input: counted(usage, &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]),
        output: counted(usage, &["output_tokens"]),
    }
}
