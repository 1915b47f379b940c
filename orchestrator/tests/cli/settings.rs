use crate::support::{Project, SETTINGS, SHOP};

#[test]
fn run_has_no_default() {
    let project = Project::shop();
    project.write("refactor.toml", "");
    let asked = project.run("start shop.py", 4);
    assert_eq!(asked.at("/pending/kind"), "question");
    project.run(&format!("answer {} --skip", asked.digest()), 2);
    project.run(&format!("answer {} run=sandbax", asked.digest()), 2).says("nearest is `sandbox`");
    assert_eq!(project.run(&format!("answer {} run=ask", asked.digest()), 4).summary(), "Plan: pin shop.py");
}

#[test]
fn without_a_sandbox_setting_each_run_waits_for_consent() {
    for mode in ["ask", "manual"] {
        let project = Project::shop();
        let run = project.approve(&project.run(&format!("start shop.py --set run={mode} --set stages=1"), 4), 4);
        assert_eq!(project.run("resume", 4).at("/pending/kind"), "run");
        if mode == "ask" {
            project.run(&format!("reject {}", run.digest()), 0).says("shop.py: skipped");
        } else {
            let gate = project.approve(&project.run("run", 4), 4);
            assert_eq!(gate.summary(), "Run the tests before leaving the stage");
            project.run("run", 0);
        }
    }
}

#[test]
fn verified_decides_by_rule_and_lists_the_questions() {
    let project = Project::shop();
    let done = project.run("start shop.py --set approval=verified", 0);
    assert!(project.path(done.at("/summary/nets/0/tests/0")).exists());
    done.says("literal `17`: the code does not show a name for it");
    project.run("log", 0).says("approved by rule: Result: tests for shop.py");
}

#[test]
fn a_projects_file_switches_on_verified_only_while_it_is_trusted() {
    let (project, settings) = (Project::shop(), format!("{SETTINGS}approval = 'verified'\nstages = [2]\n"));
    project.write("refactor.toml", &settings);
    assert!(project.text("start shop.py").contains("refactor trust"));
    project.run("resume", 4);
    project.run("trust", 0);
    project.run("start shop.py --new", 0);
    project.write("refactor.toml", &format!("{settings}seed = 1\n"));
    project.run("start shop.py --new", 4);
}

#[test]
fn granularity_splits_a_file() {
    let project = Project::shop();
    project.write("shop.py", &format!("class Till:\n    def open(self):\n        return 1\n\n\n{SHOP}"));
    let start = |granularity: &str| project.run(&format!("start shop.py --new --set granularity={granularity}"), 4);
    assert_eq!(start("module").summary(), "Plan: pin shop.py");
    assert_eq!(start("class").summary(), "Plan: pin shop.py::Till");
    let answered = project.run(&format!("answer {} granularity=function", start("ask").digest()), 4);
    assert_eq!(answered.summary(), "Plan: pin shop.py::Till.open");
}

#[test]
fn drift_in_either_file_stops_the_session_until_it_is_restored() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    for file in ["refactor.toml".into(), format!("{}/config.toml", plan.at("/session_dir"))] {
        let frozen = project.read(&file);
        project.write(&file, &frozen.replace("sandbox", "manual"));
        project.run("resume", 5).says("+run = ");
        project.run("status", 5);
        project.approve(&plan, 5);
        assert_eq!(project.run("resume --restore-config", 4).digest(), plan.digest());
        assert_eq!(project.read(&file), frozen);
    }
}

#[test]
fn reconfiguring_adopts_the_change_and_voids_what_was_pending() {
    let project = Project::shop();
    let plan = project.run("start shop.py", 4);
    project.write("refactor.toml", &format!("{SETTINGS}granularity = 'function'\napproval = 'verified'\n"));
    assert_eq!(project.run("resume --reconfigure", 4).summary(), "Plan: pin shop.py::f");
    project.approve(&plan, 6);
}

#[test]
fn a_wrong_setting_is_named_before_anything_is_stored() {
    let project = Project::shop();
    project.run("start shop.py --set advisor=hots", 2).says("The nearest is `host`");
    project.write("refactor.toml", "\ngranulrity = 'auto'\n");
    project
        .run("start shop.py", 2)
        .says("refactor.toml:2: `granulrity` is not a setting. The nearest is `granularity`");
    assert!(!project.path(".refactor").exists());
}

#[test]
fn only_tests_that_the_stage_turned_red_hold_the_exit_gate() {
    let start = "start shop.py --set approval=verified --set stages=1 --set";
    assert!(Project::shop().text(&format!("{start} test_command=false")).contains("red already"));
    let project = Project::shop();
    project.run(&format!("{start} 'test_command=! ls tests/test_*'"), 1).says("cannot end");
    project.run("resume --reconfigure --set test_command=", 0);
}

#[test]
fn a_suite_that_was_red_makes_a_change_unproven_and_lets_stage_two_end() {
    let project = Project::shop();
    let plan = project.run("start shop.py --set steps=naming --set test_command=false", 4);
    let asked = project.approve(&project.approve(&plan, 4), 4);
    let plan = project.run(&format!("answer {} {}=gross", asked.digest(), asked.id_of("`f`")), 4);
    let result = project.approve(&plan, 4);
    result.says("Verdict: unproven. Tests fail.");
    assert_eq!(project.approve(&result, 0).at("/summary/changes/0/verdict"), "unproven");
}

#[test]
fn status_under_drift_still_says_where_the_session_stands() {
    let project = Project::shop();
    project.run("start shop.py", 4);
    project.write("refactor.toml", "run = 'ask'\n");
    let text = project.text("status");
    assert!(text.contains("waiting for an approval") && text.contains("--restore-config"), "{text}");
    assert!(!text.contains("refactor approve"), "{text}");
}

#[test]
fn settings_as_people_save_and_type_them_are_read_like_clean_ones() {
    let frozen = |text: &str| {
        let project = Project::shop();
        project.write("refactor.toml", text);
        project.read(&format!("{}/config.toml", project.run("start shop.py", 4).at("/session_dir")))
    };
    assert_eq!(
        frozen(
            "\u{feff} run='sandbox ' \r\n\r\n\ttest_framework = \" unittest\"\r\nsteps = [ ' naming' , ]\r\ntest_dir = 'é é '"
        ),
        frozen("run = 'sandbox'\ntest_framework = 'unittest'\nsteps = ['naming']\ntest_dir = 'é é'\n")
    );
}
