use serde_json::{Value, json};

use super::commit_all;
use crate::support::Project;

#[test]
fn blocks_are_replayed_and_exported_as_cases() {
    let project = Project::shop();
    commit_all(&project, ".");
    let blocked = |line: &str| {
        let call = json!({"type": "tool_use", "id": line, "name": "Bash", "input": {"command": line}});
        let result =
            json!({"type": "tool_result", "tool_use_id": line, "is_error": true, "content": "PreToolUse:Bash no"});
        let message =
            json!({"id": "one", "usage": {"input_tokens": 5, "cache_read_input_tokens": 4}, "content": [call]});
        let answer = json!({"type": "user", "cwd": project.path(""), "message": {"content": [result]}});
        format!("{}\n{answer}\n", json!({"type": "assistant", "message": message}))
    };
    let rest = "{\"type\": \"system\", \"subtype\": \"compact_boundary\"}\n{\"cut";
    project.write("a.jsonl", &[&blocked("ls 2>/dev/null"), &blocked("rm shop.py"), rest].concat());
    let reply = project.run("harness retro a.jsonl --export cases.toml", 0);
    let counts = ["false_blocks", "input_tokens", "compactions", "unreadable_lines"].map(|it| &reply.json[it]);
    assert_eq!(counts, [1, 9, 1, 1]);
    let cases: Value = toml::from_str(&project.read("cases.toml")).unwrap();
    assert_eq!([0, 1].map(|it| &cases["guard"][it]["expect"]), ["allow", "deny"]);
    project.run("harness retro", 2).says("no transcript");
}
