use super::{commit_all, git, try_git, with_refactor};
use crate::support::Project;

const OTHERS: [(&str, &str); 3] = [
    ("CLAUDE.md", "# Ours\r\nBe kind."),
    (
        ".claude/settings.json",
        "{\n    \"permissions\": {\n        \"allow\": [\n            \"Bash(ls)\"\n        ]\n    }\n}\n",
    ),
    (".claude/agents/tester.md", "Our own tester.\n"),
];

#[test]
fn it_only_adds_is_idempotent_and_takes_back_only_its_own() {
    let project = Project::of(&OTHERS);
    project.write("refactor.toml", "test_command = 'make test'\n");
    assert_eq!(project.run("harness install --check", 1).json["present"], 0);
    assert_eq!(project.run("harness install", 0).at("/missing/0"), ".claude/agents/tester.md");
    let installed = OTHERS.map(|(name, _)| project.read(name));
    assert!(installed[0].contains("tests: `make test`") && installed[1].contains("Bash(ls)"), "{installed:?}");
    assert!(!project.text("harness install").contains("wrote"));
    project.run("harness install --uninstall", 0);
    OTHERS.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
    assert!(!project.path(".githooks").exists() && !project.path(".claude/skills").exists());
}

#[test]
fn it_goes_into_the_home_folder_and_without_rules_when_asked() {
    let project = Project::empty();
    project.run("harness install --user --no-permissions", 0);
    assert!(!project.read("../.claude/settings.json").contains("permissions"));
    assert_eq!(project.path("").read_dir().unwrap().count(), 0);
    project.run("harness install --user --no-permissions --check", 0);
    project.run("harness install --user --uninstall", 0);
    assert!(!project.path("../.claude").exists());
}

#[test]
fn settings_that_cannot_be_read_leave_everything_as_it_is() {
    for text in ["{\"hooks\": ", "[]", "{\"hooks\": 1}"] {
        let project = Project::of(&[(".claude/settings.json", text)]);
        project.run("harness install", 2).says("Nothing was changed");
        assert!(!project.path("CLAUDE.md").exists());
    }
}

#[test]
fn the_pre_push_hook_refuses_only_a_protected_branch() {
    let project = Project::shop();
    project.run("harness install", 0);
    commit_all(&project, ".");
    git(&project, "init -q --bare ../server");
    git(&project, "config core.hooksPath .githooks");
    git(&project, "push ../server main:task");
    let refused = try_git(&project, "push ../server main");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("protected"), "{refused:?}");
}

#[test]
fn the_doctor_misses_a_test_framework_that_is_not_installed() {
    let project = Project::of(&[("a.py", ""), ("refactor.toml", "test_command = 'python -m pytest'\n")]);
    assert!(project.program("python", "-m venv --without-pip .venv").status().unwrap().success());
    project.run("harness doctor", 1).says("has no pytest");
}

#[test]
fn the_doctor_names_each_lack_with_its_remedy() {
    let project = Project::of(&[("api/a.py", ""), ("web/CLAUDE.md", &"A rule.\n".repeat(201))]);
    ["api", "web"].iter().for_each(|folder| commit_all(&project, folder));
    let before = project.text("harness doctor");
    assert!(before.contains("MISS  hooks are installed") && before.contains("MISS  the guard"), "{before}");
    project.run("harness install", 0);
    project.write(".claude/settings.local.json", r#"{"permissions": {"allow": ["Bash(git *)", "Bash(git log *)"]}}"#);
    let name =
        project.path("").to_str().unwrap().trim_end_matches('/').replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    project.write(&format!("../.claude/projects/{name}/memory/MEMORY.md"), "Quote paths.\nTask #12: done\n");
    let output = with_refactor(project.command("harness doctor")).output().unwrap();
    let after = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !after.contains("git log") && !after.contains("MEMORY.md:1"), "{after}");
    for words in ["`Bash(git *)`", "has 201 lines", "MEMORY.md:2", "WARN  pre-push hook", "ok    sandbox"] {
        assert!(after.contains(words), "{words}: {after}");
    }
}
