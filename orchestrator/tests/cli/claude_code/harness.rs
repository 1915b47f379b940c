use std::fs::File;

use serde_json::json;

use super::{Server, installed};
use crate::support::{Project, SHOP};

#[test]
fn an_agent_starts_a_session_is_denied_an_edit_and_resumes_after_clear() {
    let Some(folder) = installed() else { return };
    let project = Project::shop();
    project.run("harness install", 0);
    let bash = |line: &str| json!({"name": "Bash", "input": {"command": line}});
    let file = project.path("shop.py");
    let server = Server::start(vec![
        bash("refactor start shop.py --json"),
        json!({"name": "Read", "input": {"file_path": file}}),
        json!({"name": "Edit", "input": {"file_path": file, "old_string": "17", "new_string": "18"}}),
        json!({"text": "It is safe to clear."}),
        bash("refactor resume --json"),
        json!({"text": "The plan waits for you."}),
    ]);
    let prompts = ["/refactor shop.py", "/clear", "Go on."]
        .map(|text| format!("{}\n", json!({"type": "user", "message": {"role": "user", "content": text}})));
    project.write("../prompts", &prompts.concat());
    let mut claude = project.program(
        "timeout",
        "120 claude -p --input-format stream-json --output-format stream-json --verbose \
         --permission-mode manual --allowedTools Bash Read Edit",
    );
    server.connect(&mut claude, &folder);
    server.connect(&mut claude, std::path::Path::new(env!("CARGO_BIN_EXE_refactor")).parent().unwrap());
    let output = claude.stdin(File::open(project.path("../prompts")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let (sent, waiting) = (server.requests(), project.run("resume", 4));
    assert_eq!(sent.len(), 6, "{output:?}");
    let has = |request: usize, words: &str| sent[request]["messages"].to_string().contains(words);
    assert!(has(0, "No refactor session is open") && has(0, "refactor start shop.py --json"), "{}", sent[0]);
    assert!(has(0, "Changing legacy code") && has(1, waiting.digest()), "{}", sent[1]);
    assert!(has(3, "A refactor session is open, and only it writes"), "{}", sent[3]);
    assert_eq!(project.read("shop.py"), SHOP);
    assert!(has(4, &format!("session {} is open", waiting.at("/session"))), "{}", sent[4]);
    assert!(!has(4, "It is safe to clear.") && has(5, waiting.digest()), "{}", sent[5]);

    let retro = project.run("harness retro", 0);
    assert_eq!(retro.json["tool_calls"], json!({"Bash": 2, "Edit": 1, "Read": 1}));
    let counts = ["transcripts", "prompts", "input_tokens", "output_tokens", "false_blocks"].map(|it| &retro.json[it]);
    assert_eq!(counts, [2, 3, 600, 120, 0], "{:#}", retro.json);
    assert_eq!((retro.at("/blocks/0/tool"), retro.at("/blocks/0/expect")), ("Edit", "deny"));
}
