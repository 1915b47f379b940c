use crate::support::{Project, SETTINGS};

const POST: &str = "def postage(weight):
    if weight > 100:
        raise ValueError('too heavy')
    if weight > 20:
        return 15
    return 9 if weight > 5 else 4


def mean(prices):
    return sum(prices) / len(prices)


def label(name):
    return name.upper()
";

fn passes(project: &Project, command: &str) -> bool {
    project.program("python", command).output().unwrap().status.success()
}

#[test]
fn an_own_step_takes_the_persons_edit_once_it_keeps_the_behaviour() {
    let settings = format!("{SETTINGS}[own_steps]\nquotes = 'Use double quotes.'\n");
    let project = Project::of(&[("post.py", POST), ("refactor.toml", &settings)]);
    let asked = project.start_pinned("post.py --set steps=quotes");
    assert_eq!(asked.at("/pending/kind"), "advice");
    project.answer(&asked, "--edited", 2).says("it changes nothing");
    project.answer(&asked, "--file absent.diff", 2).says("absent.diff");
    project
        .write("own.diff", "--- a/refactor.toml\n+++ b/refactor.toml\n@@ -1 +1 @@\n-run = 'sandbox'\n+run = 'ask'\n");
    project.answer(&asked, "--file own.diff", 2).says("this tool's own files");

    asked.edit_draft("post.py", "'too heavy'", "\"too hevy\"");
    let again = project.answer(&asked, "--edited", 4);
    again.says("because behaviour differs");
    again.edit_draft("post.py", "hevy", "heavy");
    let result = project.answer(&again, "--edited", 4);
    assert_eq!((result.at("/pending/verdict"), project.read("post.py").as_str()), ("same", POST));
    project.approve(&result, 0);
    assert_eq!(project.read("post.py"), POST.replace('\'', "\""));
}

#[test]
fn by_rule_a_step_that_needs_a_patch_is_skipped_and_listed() {
    let project = Project::of(&[("post.py", POST), ("refactor.toml", SETTINGS)]);
    let line = "start post.py --set approval=verified --set stages=2 --set own_steps.quotes=Double. --set steps=quotes";
    project.run(line, 0).says("quotes in post.py: skipped");
}

#[test]
fn a_change_of_behaviour_updates_the_intended_expectations_in_one_write() {
    for (framework, runner) in [("pytest", "-m pytest -q"), ("unittest", "-m unittest discover -s tests")] {
        let project = Project::of(&[("post.py", POST), ("refactor.toml", SETTINGS)]);
        let described = project.start_pinned(&format!("post.py --set goal=change --set test_framework={framework}"));
        let tests = project.read("tests/test_post_characterisation.py");
        let asked = project.answer(&described, "what=Dearer out=post.py::label", 4);
        asked.edit_draft("post.py", "upper", "lower");
        project.answer(&asked, "--edited", 2).says("post.py::label is out of bounds");
        for (old, new) in
            [("lower", "upper"), ("return 9", "return 10"), ("> 100", "> 99"), ("len(prices)", "max(len(prices), 1)")]
        {
            asked.edit_draft("post.py", old, new);
        }
        let ruling = project.answer(&asked, "--edited", 4);
        for difference in ["returns 9; after: returns 10", "postage(100)", "mean([])"] {
            ruling.says(difference);
        }
        let mut reply = project.answer(&ruling, "intended=all", 4);
        while reply.summary().starts_with("Rule on") {
            reply = project.answer(&reply, "intended=all", 4);
        }
        project.approve(&reply, 0).says("returns 9; after: returns 10");
        let revised = project.read("tests/test_post_characterisation.py");
        assert!(passes(&project, runner) && !revised.contains("Suspected bug"), "{revised}");
        assert_eq!(revised.matches("too heavy").count(), tests.matches("too heavy").count() + 1, "{revised}");

        project.run("undo", 0);
        assert_eq!(
            (project.read("post.py").as_str(), project.read("tests/test_post_characterisation.py")),
            (POST, tests)
        );
    }
}

#[test]
fn a_test_that_is_not_plain_is_the_persons_to_update_and_no_other() {
    let own = "import pytest\nfrom post import *\n\n\ndef test_near():\n    assert postage(30) == pytest.approx(15)\n\n\n\
               def test_label():\n    assert label('a') == 'A'\n";
    let project = Project::of(&[("post.py", POST), ("tests/test_own.py", own), ("refactor.toml", "run = 'sandbox'\n")]);
    let asked =
        project.answer(&project.run("start post.py --set goal=both --set stages=2 --set steps=", 4), "what=Dearer", 4);
    asked.edit_draft("post.py", "15", "16");
    let for_tests = project.answer(&project.answer(&asked, "--edited", 4), "intended=all", 4);
    for_tests.edit_draft("tests/test_own.py", "approx(15)", "approx(16)");
    for_tests.edit_draft("tests/test_own.py", "== 'A'", "!= ''");
    project.answer(&for_tests, "--edited", 2).says("changes outside the tests");
    for_tests.edit_draft("tests/test_own.py", "!= ''", "== 'A'");
    let done = project.approve(&project.answer(&for_tests, "--edited", 4), 0);
    assert_eq!((&done.json["stage"], project.read("tests/test_own.py")), (&3.into(), own.replace("15", "16")));
}

#[test]
fn a_shell_script_is_pinned_by_a_command_and_changed_by_patches() {
    let project = Project::of(&[("price.sh", "echo $(($1 * 17))\n"), ("refactor.toml", "run = 'sandbox'\n")]);
    let how = project.run("start price.sh --set steps=magic-numbers", 4);
    let asked = project.approve(&project.answer(&how, "'command=sh price.sh 2'", 4), 4);
    asked.edit_draft("price.sh", "echo $(($1 * 17))", "unit=18\necho $(($1 * unit))");
    let again = project.answer(&asked, "--edited", 4);
    again.says("+36");
    again.edit_draft("price.sh", "18", "17");
    let result = project.answer(&again, "--edited", 4);
    assert_eq!(result.at("/pending/verdict"), "unproven");
    project.approve(&result, 0);

    let asked = project.answer(&project.run("start price.sh --set goal=change", 4), "what=Dearer", 4);
    asked.edit_draft("price.sh", "unit=17", "unit=20");
    let ruling = project.answer(&asked, "--edited", 4);
    ruling.says("before: 34; after: 40");
    project.approve(&project.answer(&ruling, "intended=d1", 4), 0);
    assert_eq!(project.read("tests/sh_price_sh_2.pinned/stdout"), "40\n");
}

#[test]
fn after_an_injection_the_tests_pass_their_clock_in() {
    let code = "from datetime import datetime\n\n\ndef is_morning():\n    return datetime.now().hour < 12\n";
    let project = Project::of(&[("day.py", code), ("refactor.toml", SETTINGS)]);
    let plan = project.start_pinned("day.py --set steps=dependencies");
    project.approve(&project.approve(&plan, 4), 0);
    let tests = project.read("tests/test_day_characterisation.py");
    assert!(tests.contains("is_morning(now=now)") && !tests.contains("script("), "{tests}");
}
