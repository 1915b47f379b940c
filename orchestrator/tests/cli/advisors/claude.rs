//! The advisor `claude`, with a stand-in for the program.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{NAMING, finish, named};
use crate::support::{Project, Reply};

/// PATH has nothing but the stand-in, so no installed Claude Code can be reached.
fn start_with(script: Option<&str>, flags: &str, exit: i32) -> Reply {
    let project = Project::shop();
    if let Some(script) = script {
        project.write("../bin/claude", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(project.path("../bin/claude"), Permissions::from_mode(0o755)).unwrap();
    }
    let python = refactor_examples::python_with_pytest();
    let line = format!("{NAMING} --set advisor=claude --set advice.tries=2 {flags}");
    let mut command = project.command(&line);
    command.arg("--set").arg(format!("interpreter={}", python.display()));
    finish(command.env("PATH", project.path("../bin")), exit)
}

#[test]
fn each_way_that_claude_code_fails_ends_in_a_pause() {
    let failed = |text: &str| json!({"type": "result", "subtype": "success", "is_error": true, "result": text});
    let with = |field: &str, value| {
        let mut result = failed("It went wrong.");
        result[field] = value;
        result
    };
    for (result, calls, said) in [
        (with("is_error", json!(false)), 2, "it is prose"),
        (with("subtype", json!("error_max_structured_output_retries")), 2, "does not fit the schema"),
        (with("stop_reason", json!("refusal")), 1, "the model refused"),
        (with("api_error_status", json!(429)), 2, "HTTP 429"),
        (with("api_error_status", json!(401)), 1, "HTTP 401"),
        (failed("The response exceeded the 32000 output token maximum."), 1, "cut off"),
        (failed("Not logged in"), 1, "Not logged in"),
        (json!("unknown option"), 1, "it gave no result"),
    ] {
        let paused = start_with(Some(&format!("echo '{result}'")), "", 7);
        assert!(paused.at("/error/cause").contains(said), "{:#}", paused.json);
        assert_eq!(paused.json["tokens"]["calls"], calls, "{said}");
    }
    start_with(None, "", 7).says("Check that Claude Code is on PATH");
    start_with(Some("exec /bin/sleep 600"), "--set advice.timeout=100ms", 7).says("no reply came within 100ms");
}

#[test]
fn a_verbose_claude_code_is_understood() {
    let result = json!({"type": "result", "is_error": false, "structured_output": named("gross")});
    start_with(Some(&format!("echo '{}'", json!([{"type": "system"}, result]))), "", 4).says("and answered");
}
