use crate::support::{Project, SHOP};

#[test]
fn a_scenario_that_misses_exits_1_with_its_first_divergence() {
    let project = Project::empty();
    project.write("my own.toml", "extends = 'straight'\n[[step]]\ncommand = 'start shop.py'\nexit = 0\nstate = 'done'");
    let reply = project.run("mock crash 'my own.toml'", 1);
    assert_eq!(reply.json["passed"], 1);
    assert_eq!(reply.at("/scenarios/1/divergence/found"), "exit 4");
    project.run("mock nothing", 2).says("straight");
    assert!(!project.path(".refactor").exists());
}

#[test]
fn a_walk_needs_no_terminal_or_interpreter_and_leaves_the_project_alone() {
    let project = Project::shop();
    let mut reply = project.run("start --mock straight --set interpreter=/no/such/program", 4);
    assert_eq!(project.run("status", 0).at("/state"), "none");
    project.run("resume", 2).says("-C .refactor/mock resume");
    for exit in [4, 4, 4, 4, 4, 0] {
        reply = project.approve(&reply, exit);
    }
    assert!(project.read(".refactor/mock/shop.py").contains("MARKUP"));
    project.run("undo", 6);
    project.run("-C .refactor/mock undo", 0);
    assert_eq!((project.read("shop.py").as_str(), project.path("tests").exists()), (SHOP, false));
    assert_eq!(project.run("start shop.py", 4).json["earlier"]["sessions"][0]["mock"], true);
}

#[test]
fn a_scenario_as_windows_saves_it_scores_like_a_clean_one() {
    let clean = str::from_utf8(refactor_scenarios::bundled().find(|it| it.0 == "straight").unwrap().1).unwrap();
    let project = Project::of(&[("my café.toml", &format!("\u{feff}{}", clean.replace('\n', "\r\n")))]);
    project.run("mock 'my café.toml'", 0);
}
