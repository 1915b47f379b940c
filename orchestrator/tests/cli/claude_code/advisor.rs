use serde_json::{Value, json};

use super::{Server, installed};
use crate::support::Project;

#[test]
fn as_an_advisor_it_gets_the_fragment_and_nothing_else_of_the_project() {
    let Some(folder) = installed() else { return };
    let project = Project::shop();
    let hooks = json!({"SessionStart": [{"hooks": [{"type": "command", "command": "touch \"$HOME/hook-ran\""}]}]});
    project.write(".claude/settings.json", &json!({"hooks": hooks, "model": "the-projects"}).to_string());
    project.write("CLAUDE.md", "A private instruction.");
    project.write("../notes.txt", "A private note.");
    let notes = project.path("").with_file_name("notes.txt");
    project.write("shop.py", &format!("def f(price):\n    # see @{}\n    return price * 17\n", notes.display()));
    let prose = json!({"text": "I would call it gross."});
    let names = json!({"names": [{"id": "n1", "name": "gross", "evidence": "it adds tax"}]});
    let server = Server::start(vec![prose.clone(), prose, json!({"name": "StructuredOutput", "input": names})]);

    let mut command = project.command(
        "start shop.py --json --set stages=2 --set steps=naming --set advisor=claude --set advice.models.names=small \
         --set advice.timeout=2m",
    );
    server.connect(&mut command, &folder);
    let output = command.output().unwrap();
    let plan: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(plan["pending"]["items"].to_string().contains("-> `gross`"), "{output:?}");
    // Claude Code sends one reminder of its own after prose.
    assert_eq!(plan["tokens"], json!({"calls": 2, "input": 300, "output": 60}), "{output:?}");

    for request in server.requests() {
        let tools: Vec<_> = request["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
        assert_eq!((tools, &request["model"]), (vec![&json!("StructuredOutput")], &json!("small")));
        let sent = request.to_string();
        assert!(sent.contains("price * 17") && !sent.contains("A private") && !sent.contains("my caf"), "{sent}");
    }
    assert!(!project.path("../hook-ran").exists());
}
