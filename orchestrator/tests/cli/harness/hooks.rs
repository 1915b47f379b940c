use serde_json::{Value, json};

use super::{commit_all, git, hook};
use crate::support::{Project, SETTINGS, SHOP};

#[test]
fn the_guard_rules_on_each_case_as_expected() {
    let project = Project::of(&[
        ("app/src/a.py", SHOP),
        ("app/docs/a.md", "a\n"),
        ("app/.gitignore", "build/\n*.log\n"),
        ("app/refactor.toml", SETTINGS),
        ("notes/todo.md", "a\n"),
    ]);
    commit_all(&project, "app");
    git(&project, "-C app worktree add -qb task ../.wt/task");
    git(&project, "-C app worktree add -qb open ../.wt/open");
    project.run("-C .wt/open start src/a.py", 4);
    // The cases do not quote their paths, and the project's own has a space.
    let root = project.path("").with_file_name("root");
    std::os::unix::fs::symlink(project.path(""), &root).unwrap();
    let mut wrong = Vec::new();
    for file in [include_str!("calls.toml"), include_str!("lines.toml")] {
        let cases: Value = toml::from_str(&file.replace("$ROOT", root.to_str().unwrap())).unwrap();
        for case in cases["guard"].as_array().unwrap() {
            let lines = case["lines"].as_array().into_iter().flatten().map(|line| json!({"command": line}));
            for input in lines.chain(case.get("input").cloned()) {
                let tool = case["tool"].as_str().unwrap_or("Bash");
                let event = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input});
                let answer = hook(&project, case["cwd"].as_str().unwrap(), event);
                if case["expect"] != answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("allow") {
                    wrong.push(format!("{input} in {} is not {}: {answer}", case["cwd"], case["expect"]));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_session_is_reported_and_guarded_until_it_is_over() {
    let project = Project::shop();
    let start = || hook(&project, "", json!({"hook_event_name": "SessionStart", "source": "compact"})).to_string();
    let edit = json!({"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "shop.py"}});
    for ends_early in [true, false] {
        let mut reply = project.run("start shop.py --set stages=2 --set steps=naming", 4);
        assert!(start().contains("refactor resume --json"), "{}", start());
        assert_eq!(hook(&project, "", edit.clone())["hookSpecificOutput"]["permissionDecision"], "deny");
        reply = if ends_early { project.run("abort", 0) } else { project.answer(&reply, "--skip", 0) };
        assert_eq!(hook(&project, "", edit.clone()), Value::Null, "{reply:?}");
        assert!(start().contains("No refactor session is open"));
    }
}

#[test]
fn an_event_that_cannot_be_read_gets_no_answer() {
    for event in
        [json!({}), json!({"hook_event_name": "PreToolUse", "tool_name": 1}), json!({"hook_event_name": "New"})]
    {
        assert_eq!(hook(&Project::empty(), "", event), Value::Null);
    }
}

#[test]
fn the_quick_check_speaks_only_of_a_fault_and_runs_a_command_only_if_trusted() {
    let settings = "[harness]\nquick_check = '! grep TODO \"$FILE\"'\n";
    let project =
        Project::of(&[("refactor.toml", settings), ("a.py", SHOP), ("b.py", "def (:\n"), ("c.py", "# TODO\n")]);
    let after = |file| hook(&project, "", json!({"hook_event_name": "PostToolUse", "tool_input": {"file_path": file}}));
    assert!(after("b.py").to_string().contains("b.py:1"), "{}", after("b.py"));
    assert_eq!(after("c.py"), Value::Null);
    project.run("trust", 0);
    assert!(after("c.py").to_string().contains("# TODO"));
    assert_eq!(after("a.py"), Value::Null);
}

#[test]
fn stopping_warns_of_old_evidence_and_of_commits_without_a_log_entry() {
    let project = Project::of(&[("refactor.toml", "test_command = 'true'\n"), ("CHANGELOG.md", ""), ("a.txt", "")]);
    commit_all(&project, ".");
    let stop = || hook(&project, "", json!({"hook_event_name": "Stop"}));
    assert_eq!(stop(), Value::Null);
    project.run("harness gate", 0);
    git(&project, "switch -qc task");
    project.write("a.txt", "a");
    git(&project, "commit -qam Second");
    let warning = stop()["systemMessage"].to_string();
    assert!(warning.contains("older than the files") && warning.contains("CHANGELOG.md has no entry"), "{warning}");
    project.write("CHANGELOG.md", "Second\n");
    project.run("harness gate", 0);
    assert_eq!(stop(), Value::Null);
}
