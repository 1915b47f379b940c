//! `refactor apply`, and taking it back.

use serde_json::json;

use crate::support::{Project, SHOP};

const USER: &str = "from shop import f\nprint(f(price=17), 17)\n";

#[test]
fn writes_are_listed_and_taken_back_in_turn() {
    let project = Project::of(&[("shop.py", SHOP), ("a:b/use.py", USER)]);
    let renamed = project.run("apply rename shop.py:1:7 net", 0);
    assert_eq!(renamed.json["files"], json!(["a:b/use.py", "shop.py"]));
    assert_eq!(renamed.json["places"].as_array().unwrap().len(), 4);
    project.run("apply constant a:b/use.py:2:13 NET --all", 0);
    assert!(project.read("a:b/use.py").ends_with("NET = 17\n\nprint(f(net=NET), NET)\n"));
    assert_eq!(project.run("undo", 0).json["files"], json!(["a:b/use.py"]));
    project.run("undo", 0);
    assert_eq!([project.read("shop.py"), project.read("a:b/use.py")], [SHOP, USER]);
    project.run("undo", 6);
    assert_eq!(project.run("status", 0).at("/state"), "none");
}

#[test]
fn undo_takes_the_later_of_a_session_and_an_apply() {
    let project = Project::shop();
    project.run("apply extract shop.py:2 tax_on", 0);
    let extracted = project.read("shop.py");
    let result = project.approve(&project.plan_rename(), 4);
    project.approve(&result, 0);
    project.run("undo", 0);
    assert_eq!(project.read("shop.py"), extracted);
    project.run("undo", 0);
    assert_eq!(project.read("shop.py"), SHOP);
}

#[test]
fn a_dry_run_a_refusal_and_bad_input_leave_no_trace() {
    let project = Project::of(&[("shop.py", SHOP), ("notes.txt", "a\n")]);
    project.run("apply extract shop.py:2-3 gross --dry-run", 0).says("+def gross(price):");
    assert_eq!(project.run("apply rename shop.py:2:5 class", 6).json["refusal"]["line"], 2);
    project.run("apply flatten shop.py:2", 6).says("no conditional");
    for place in ["shop.py", "shop.py:2", "shop.py:0:1", "shop.py:9:1", "gone.py:1:1", "notes.txt:1:1", ".:1:1"] {
        project.run(&format!("apply rename {place} x"), 2);
    }
    project.run("apply extract shop.py:3-2 x", 2).says("FILE:FIRST-LAST");
    assert_eq!((project.read("shop.py"), project.path(".refactor").exists()), (SHOP.into(), false));
}

#[test]
#[cfg(target_os = "linux")]
fn with_check_only_what_is_the_same_is_written_and_check_knows_the_rename() {
    let unreached = format!("{SHOP}def _g(a):\n    return a\n");
    let project = Project::of(&[("shop.py", &unreached), ("../old/shop.py", &unreached)]);
    assert_eq!(project.run("apply rename shop.py:4:8 b --check", 3).json["written"], false);
    assert_eq!(project.run("apply rename shop.py:1:5 gross --check", 0).at("/check/verdict"), "same");
    project.run("check --before ../old", 0);
}

#[test]
fn a_code_page_is_named_by_a_setting_and_survives_an_edit() {
    let Some(variables) = refactor_examples::dotnet_variables() else { return };
    // "żółć" in windows-1250.
    let code = |middle: &str, value: &str| {
        [b"class A {\r\n", middle.as_bytes(), b"  string F() => \"\xbf\xf3\xb3\xe6\" + ", value.as_bytes(), b";\r\n}"]
            .concat()
    };
    let project = Project::empty();
    std::fs::write(project.path("A.cs"), code("", "7")).unwrap();
    let apply = |more: &str| {
        let output = project.command(&format!("apply constant A.cs:2:26 Week {more}")).envs(variables.clone()).output();
        output.map(|it| (it.status.success(), String::from_utf8([it.stdout, it.stderr].concat()).unwrap())).unwrap()
    };
    assert!(matches!(apply(""), (false, said) if said.contains("A.cs:2") && said.contains("the `encoding` setting")));
    assert!(matches!(apply("--set encoding=utf-16"), (false, said) if said.contains("must be a code page")));
    assert!(matches!(apply("--dry-run --set encoding=cp1250"), (true, said) if said.contains("żółć")));
    project.write("refactor.toml", "encoding = 'windows-1250'\n");
    assert!(apply("").0);
    assert_eq!(std::fs::read(project.path("A.cs")).unwrap(), code("  private const int Week = 7;\r\n\r\n", "Week"));
}
