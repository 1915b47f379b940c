//! Chat Completions, as OpenAI and local servers have it.

use refactor_schemas::consulting::{AdviceSettings, Tokens};
use serde_json::json;

use super::http::{Api, foreign_reply};
use super::{Reply, Trouble, counted, json_in};
use crate::prompt::{Prompt, SYSTEM};

pub const API: Api = Api {
    hosted: "https://api.openai.com/v1",
    url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
    path: "/chat/completions",
    headers: |key| Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}")))),
};

pub fn call(settings: &AdviceSettings, prompt: &Prompt) -> Result<Reply, Trouble> {
    // Some servers do not enforce the schema, and others do without showing it to the model.
    let system = format!("{SYSTEM}\n{}", prompt.schema());
    let request = json!({
        "model": settings.model_for(prompt.topic),
        "max_completion_tokens": settings.max_tokens,
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt.text}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "advice", "strict": true, "schema": prompt.schema()},
        },
    });
    let reply = API.post(settings, prompt.topic, &request)?;
    let (choice, usage) = (reply["choices"].get(0).ok_or_else(foreign_reply)?, &reply["usage"]);
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty());
    let answer = match (refusal, choice["finish_reason"].as_str()) {
        (Some(words), _) => Err(Trouble::refused(words)),
        (_, Some("content_filter")) => Err(Trouble::refused("A content filter stopped it")),
        (_, Some("length")) => Err(Trouble::cut_off()),
        _ => json_in(choice["message"]["content"].as_str().unwrap_or_default()),
    };
    let tokens = Tokens { input: counted(usage, &["prompt_tokens"]), output: counted(usage, &["completion_tokens"]) };
    Ok(Reply { answer, tokens })
}
