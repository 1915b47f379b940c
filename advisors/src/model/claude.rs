//! Claude Code, headless, with the person's own login and nothing of the project.

use std::fs::{self, File};
use std::io;
use std::process::Command;

use refactor_schemas::consulting::AdviceSettings;
use serde_json::Value;
use wait_timeout::ChildExt;

use super::{Reply, Retry, Trouble, anthropic, without_keys};
use crate::answer::one_line;
use crate::prompt::{Prompt, SYSTEM};

/// `--safe-mode` alone would still apply a project's `env`, which can redirect the request.
const ISOLATED: [&str; 7] =
    ["--safe-mode", "--setting-sources", "user", "--strict-mcp-config", "--tools", "", "--no-session-persistence"];
/// Without the first, `@file` in the code would have that file sent. The others keep its own retries few.
const ENVIRONMENT: [(&str, &str); 3] = [
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "1"),
    ("MAX_STRUCTURED_OUTPUT_RETRIES", "2"),
];

pub fn call(settings: &AdviceSettings, prompt: &Prompt) -> Result<Reply, Trouble> {
    let finished = run(settings, prompt).map_err(|error| broken(&format!("it cannot be run: {error}")))?;
    let [stdout, stderr] = finished.ok_or_else(|| Trouble::timed_out(&settings.timeout))?;
    // The person's settings may have it print every message, and not only the result.
    let result = match serde_json::from_str(&stdout) {
        Ok(Value::Array(messages)) => messages.into_iter().rfind(|message| message["type"] == "result"),
        printed => printed.ok().filter(Value::is_object),
    };
    let result = result.ok_or_else(|| broken(&format!("it gave no result: {stderr} {stdout}")))?;
    Ok(Reply { answer: answer(&result), tokens: anthropic::tokens(&result["usage"]) })
}

/// What it wrote to stdout and stderr, unless time ran out.
fn run(settings: &AdviceSettings, prompt: &Prompt) -> io::Result<Option<[String; 2]>> {
    let folder = tempfile::tempdir()?;
    let [stdin, stdout, stderr, empty] = ["in", "out", "err", "empty"].map(|name| folder.path().join(name));
    fs::write(&stdin, &prompt.text)?;
    fs::create_dir(&empty)?;
    let model = Some(settings.model_for(prompt.topic)).filter(|model| !model.is_empty());
    let mut child = Command::new("claude")
        .arg("-p")
        .args(ISOLATED)
        .args(["--output-format", "json", "--json-schema", &prompt.schema().to_string(), "--system-prompt", SYSTEM])
        .args(model.map(|model| format!("--model={model}")))
        .envs(ENVIRONMENT)
        .env("PWD", &empty)
        .current_dir(&empty)
        .stdin(File::open(&stdin)?)
        .stdout(File::create(&stdout)?)
        .stderr(File::create(&stderr)?)
        .spawn()?;
    if child.wait_timeout(settings.time_limit())?.is_none() {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    }
    Ok(Some([without_keys(&fs::read(stdout)?), without_keys(&fs::read(stderr)?)]))
}

/// Neither the exit code nor `subtype` tells success: prose has both, and API errors have the second.
fn answer(result: &Value) -> Result<Value, Trouble> {
    let text = result["result"].as_str().map_or_else(|| result["errors"].to_string(), String::from);
    match (&result["structured_output"], result["api_error_status"].as_u64()) {
        (answer @ Value::Object(_), _) if result["is_error"] != true => Ok(answer.clone()),
        _ if result["is_error"] != true => Err(Trouble::prose(&text)),
        _ if result["stop_reason"] == "refusal" => Err(Trouble::refused(&text)),
        (_, Some(status)) => Err(Trouble::of_status(status, &text, None)),
        _ if result["subtype"] == "error_max_structured_output_retries" => {
            Err(Trouble::unusable("it does not fit the schema".into()))
        }
        // It has asked for the rest several times already.
        _ if text.contains("token maximum") => {
            Err(Trouble { retry: Retry::Never, remedy: "Name a smaller target.", ..Trouble::cut_off() })
        }
        _ => Err(broken(&text)),
    }
}

fn broken(words: &str) -> Trouble {
    let problem = format!("`claude` failed: {}", one_line(words).trim_end_matches('.'));
    Trouble { problem, retry: Retry::Never, remedy: "Check that Claude Code is on PATH, up to date and logged in." }
}
