use crate::support::Project;

#[test]
fn completions_and_manual_pages_know_every_command() {
    let project = Project::empty();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(project.text(&format!("completions {shell}")).contains("restore-config"), "{shell}");
    }
    let page = project.text("man");
    assert!(page.contains(".TH refactor 1") && page.contains("refactor\\-scan"), "{page}");
    project.run("man --out man1", 0);
    assert!(project.read("man1/refactor-report.1").contains("\\-\\-html"));
}

#[test]
fn each_example_in_the_help_is_a_valid_command() {
    let project = Project::empty();
    let overview = project.text("--help");
    let listed = overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|it| !it.is_empty());
    let help: String = commands.map(|command| project.text(&format!("help {command}"))).collect();
    let examples: Vec<_> =
        help.lines().chain(overview.lines()).filter_map(|it| it.strip_prefix("  refactor ")).collect();
    assert!(examples.len() > 30, "{examples:?}");
    for example in examples {
        // The folder is missing, so the command ends as soon as its words are read.
        let words = example.split(['>', '|']).next().unwrap().replace("--json", "");
        project.run(&format!("-C missing {words}"), 2).says("Cannot enter");
    }
}
