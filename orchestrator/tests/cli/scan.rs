use serde_json::{Value, json};

use crate::support::Project;

fn branching(name: &str, branches: usize) -> String {
    format!("def {name}(n):\n{}    return n\n", "    if n:\n        n -= 1\n".repeat(branches))
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn commits_raise_a_function_and_tests_lower_it() {
    let project = Project::of(&[
        ("busy café.py", &branching("busy", 2)),
        ("quiet.py", &[branching("tested", 7), branching("untested", 5)].concat()),
        ("tests/test_quiet.py", "from quiet import tested\n\ndef test_it():\n    assert tested(0) == 0\n"),
    ]);
    assert_eq!(column(&project.run("scan", 0).json["functions"], "name"), json!(["untested", "tested", "busy"]));

    let git = |line: &str| assert!(project.program("git", line).output().unwrap().status.success(), "{line}");
    git("init");
    for round in 0..4 {
        project.write("busy café.py", &format!("{}# {round}\n", branching("busy", 2)));
        git("add .");
        git("-c user.name=test -c user.email=test@example.invalid commit -m change");
    }
    let scan = project.run("scan", 0).json;
    assert_eq!(column(&scan["functions"], "name"), json!(["busy", "untested", "tested"]));
    assert_eq!(column(&scan["functions"], "score"), json!([9.0, 6.0, 4.0]));
    assert_eq!((&scan["files"], column(&scan["functions"], "churn")), (&json!(2), json!([4, 1, 1])));
    assert_eq!(scan["functions"][0]["pin"], "as_it_is");
    assert!(project.text("scan --top 1").contains("refactor start 'busy café.py::busy'"));
    project.run("start", 2).says("refactor start quiet.py::untested");
    assert!(!project.path(".refactor").exists());
}

#[test]
fn blockers_are_followed_into_files_outside_the_scanned_folder_and_nothing_runs() {
    let store =
        "class Store { public int Count() { var c = new System.Data.SqlClient.SqlConnection(\"\"); return 1; } }";
    let project = Project::of(&[
        ("clock.py", "import time\n\ndef now():\n    return time.time()\n"),
        ("app/a.py", "from clock import now\n\ndef late(due):\n    return now() > due\n\ndef _one():\n    return 1\n"),
        ("app/b.py", "open('ran', 'w')\n\ndef two():\n    return 2\n"),
        ("app/c.cs", store),
        ("app/d.ts", "export const roll = (): number => Math.random();\n"),
    ]);
    let functions = project.run("scan app", 0).json["functions"].clone();
    assert_eq!(column(&functions, "name"), json!(["late", "_one", "two", "Store.Count", "roll"]));
    let kinds: Vec<_> = functions.as_array().unwrap().iter().map(|it| column(&it["blockers"], "kind")).collect();
    assert_eq!(json!(kinds), json!([["clock"], [], ["import_effect"], ["database"], ["randomness"]]));
    assert_eq!(column(&functions, "pin").as_array().unwrap()[..2], ["with_stand_ins", "through_callers"]);
    assert_eq!(
        (&functions[3]["pin"], &functions[0]["blockers"][0]["path"]),
        (&json!("after_a_seam"), &json!("clock.py"))
    );
    assert!(!project.path("ran").exists());
}

#[test]
fn what_is_ignored_vendored_or_minified_is_left_out_and_what_cannot_be_read_is_named() {
    let code = branching("f", 1);
    let project = Project::of(&[
        (".gitignore", "build/\n"),
        ("build/made.py", &code),
        ("vendor/theirs.py", &code),
        ("ours.py", &code),
        ("packed.js", &"function a(b){return b?1:2}".repeat(80)),
        ("old.py", "x = 1\nprint 'x'\n"),
        ("deep.py", &format!("x = {}1{}\n", "[".repeat(5100), "]".repeat(5100))),
        ("../elsewhere/far.py", &code),
    ]);
    std::fs::File::create(project.path("huge.py")).unwrap().set_len(17 << 20).unwrap();
    let scan = project.run("scan", 0);
    assert_eq!(column(&scan.json["functions"], "path"), json!(["ours.py"]));
    assert_eq!(scan.json["skipped"], json!(["packed.js", "vendor/theirs.py"]));
    assert_eq!(column(&scan.json["unread"], "path"), json!(["deep.py", "huge.py", "old.py"]));
    assert!(project.text("scan").contains("old.py:2: the file does not parse: this is Python 2"));
    project.run("start deep.py", 2).says("limit of 5000 levels");
    project.run("pin huge.py", 2).says("limit of 16 MiB");
    for named in ["vendor", "build", "ours.py", "../elsewhere"] {
        assert_eq!(project.run(&format!("scan {named}"), 0).json["files"], 1, "{named}");
    }
    assert!(!project.text("scan build").contains("refactor"));
    project.write("tests/helpers.py", &code);
    project.run("scan tests", 2).says("tests aside");
    project.run("scan gone", 2).says("gone");
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let text = Project::of(&[("a\x1b[2J.py", &branching("f", 1))]).text("scan");
    assert!(text.contains("a\\u{1b}[2J.py::f") && !text.contains('\x1b'), "{text}");
}
