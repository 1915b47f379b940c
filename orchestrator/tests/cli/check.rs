//! `refactor check`: where the versions come from, and all that must keep a verdict from being `same`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{Project, SHOP};

const TIDIED: &str = "def f(price):\n    tax = price * 17\n    return tax + price\n";
const TEST: &str = "import unittest\nimport shop\n\n\nclass T(unittest.TestCase):\n    def test_f(self):\n        self.assertEqual(shop.f(1), 18)\n";
/// A change to source that needs no search.
const COMMENTED: &str = "# Prices.\ndef f(price):\n    t = price * 17\n    return t + price\n";
const CHECK: &str = "check --before ../old";

/// The project, and the same files in `../old`.
fn twice(files: &[(&str, &str)]) -> Project {
    let project = Project::of(files);
    files.iter().for_each(|(name, text)| project.write(&format!("../old/{name}"), text));
    project
}

#[track_caller]
fn shell(project: &Project, line: &str) {
    let output = project.program("sh", "-ec").arg(line).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

const COMMIT: &str = "git init -q; git add .; git -c user.name=a -c user.email=a@example.invalid commit -qm a";

#[test]
fn a_subfolder_is_compared_with_a_revision_or_a_patch_and_left_as_it_is() {
    let files = [("app/shop.py", SHOP), ("app/refactor.toml", ""), (".gitignore", "local.cfg\n"), ("other.py", "")];
    let project = Project::of(&files);
    project.run("-C app check", 2).says("--before");
    shell(&project, COMMIT);
    project.write("app/local.cfg", "mine");
    project.write("other.py", "A = 1\n");
    assert!(project.text("-C app check").contains("same. Nothing changed"));
    project.write("app/shop.py", &SHOP.replace("17", "18"));
    let index = fs::read(project.path(".git/index")).unwrap();
    project.run("-C app check", 1).says("from shop import f");
    assert_eq!(fs::read(project.path(".git/index")).unwrap(), index);
    project.run("-C app check --against nowhere", 2);

    project.write("app/shop.py", TIDIED);
    shell(&project, "git diff >../tidy.patch");
    project.run("-C app check --patch ../../tidy.patch", 2).says("does not apply");
    shell(&project, "git checkout -q .");
    assert!(project.run("-C app check --patch ../../tidy.patch", 0).json["inputs"].as_u64() > Some(0));
    assert_eq!((project.read("app/shop.py"), fs::read_dir(project.path("app")).unwrap().count()), (SHOP.into(), 3));

    project.write("app/rates.csv", "1\n");
    project.run("-C app check", 3).says("rates.csv changed");
    assert_eq!(project.run("-C app check shop.py", 0).json["left_out"], json!(["rates.csv"]));
    project.run("-C app check shoop.py", 2);
}

#[test]
fn text_is_documentation_unless_code_may_read_it() {
    let project = twice(&[("shop.py", "def motto():\n    return open('motto.txt').read()\n")]);
    project.write("README.md", "Hello");
    project.write("docs/notes.txt", "Hello");
    assert!(project.text(CHECK).contains("same. Only documentation changed"));
    for name in ["motto.txt", "requirements.txt", ".env", "run.sh"] {
        project.write(name, "Hello");
        project.run(CHECK, 3).says(name);
        fs::remove_file(project.path(name)).unwrap();
    }
    symlink("shop.py", project.path("link.py")).unwrap();
    project.run(CHECK, 3).says("link.py");
}

#[test]
fn files_that_come_go_or_do_not_parse_are_not_the_same() {
    let project = twice(&[("shop.py", SHOP)]);
    project.write("shop.py", COMMENTED);
    for (text, words) in [("", "is new"), ("def (\n", "extra.py:1")] {
        project.write("extra.py", text);
        project.run(CHECK, 3).says(words);
    }
    fs::rename(project.path("shop.py"), project.path("extra.py")).unwrap();
    project.run(CHECK, 1).says("importing shop.py");
    fs::remove_file(project.path("extra.py")).unwrap();
    project.write("shop.py", "def (\n");
    project.run(CHECK, 1).says("importing shop.py");
}

#[test]
fn a_target_is_judged_with_what_it_uses_and_stale_bytecode_hides_nothing() {
    let project = twice(&[("till.py", "import shop\n"), ("shop.py", SHOP), ("test_shop.py", TEST)]);
    shell(&project, "python -m compileall -q --invalidation-mode unchecked-hash shop.py");
    project.write("shop.py", &SHOP.replace("17", "18"));
    project.write("test_shop.py", &TEST.replace("18", "19"));
    let reply = project.run("check till.py --before ../old", 1);
    assert!(reply.at("/tests/failed/0").starts_with("test_f") && reply.at("/counterexample/code").contains("f("));
}

#[test]
fn tests_that_are_edited_deleted_or_left_out_are_a_doubt() {
    let project = twice(&[("shop.py", SHOP), ("test_shop.py", TEST)]);
    project.write("test_shop.py", &TEST.replace("    def", "    @unittest.skip('')\n    def"));
    project.run(CHECK, 3).says("test_shop.py was changed");
    fs::remove_file(project.path("test_shop.py")).unwrap();
    project.run(CHECK, 3).says("test_shop.py was deleted");
    project.write("test_shop.py", TEST);
    project.write("test_a.py", "import unittest\nunittest.TestCase.__unittest_skip__ = True\n");
    project.run(CHECK, 3).says("Tests are left out");
}

#[test]
fn a_suite_must_have_been_green_and_able_to_fail() {
    let project =
        twice(&[("shop.py", SHOP), ("test_other.py", &TEST.replace("import shop", "").replace("shop.f(1)", "18"))]);
    project.write("shop.py", COMMENTED);
    assert_eq!(project.run(CHECK, 0).json["tests"]["passed"], 0);
    let imports_the_original = format!("cd '{}' && python -B -c 'import shop'", project.path("").display());
    for (command, words) in
        [("true", "cannot fail"), (&imports_the_original, "installed copy"), ("false", "red before")]
    {
        let setting = shlex::try_quote(command).unwrap();
        project.run(&format!("{CHECK} --set test_command={setting}"), 3).says(words);
    }
}

#[test]
fn tests_may_follow_a_rename_that_is_given_or_journalled() {
    let project = twice(&[("shop.py", SHOP), ("test_shop.py", TEST), ("refactor.toml", "run = 'sandbox'\n")]);
    let asked = project.run("start shop.py --set stages=2 --set steps=naming --set test_command=", 4);
    let plan = project.run(&format!("answer {} {}=gross", asked.digest(), asked.id_of("`f`")), 4);
    project.approve(&project.approve(&plan, 4), 0);
    assert_eq!(project.run(CHECK, 0).json["tests"]["passed"], 1);
    fs::remove_dir_all(project.path(".refactor")).unwrap();
    project.run(CHECK, 1);
    project.run(&format!("{CHECK} --renamed f=gross"), 0);
}

#[test]
fn a_caller_meets_the_changed_code_though_an_editable_install_leads_to_the_original() {
    let rates = "def _rate(x):\n    return x * 2\n\n\ndef base():\n    return _rate(1)\n";
    let caller = "from rates import _rate\n\n\ndef due(x):\n    return _rate(x)\n";
    let project = twice(&[("lib/rates.py", rates), ("till.py", caller)]);
    shell(
        &project,
        "python -m venv --without-pip .venv; cd lib; pwd >\"$(echo ../.venv/lib/*/site-packages)/lib.pth\"",
    );
    project.write("lib/rates.py", &rates.replace("x * 2", "x * x + x"));
    project.run(CHECK, 1).says("due(");
}

#[test]
fn pinned_tests_count_though_the_old_version_lacks_them() {
    let project = twice(&[("shop.py", SHOP)]);
    project.write("tests/test_shop_characterisation.py", TEST);
    project.write("shop.py", COMMENTED);
    assert_eq!(project.run(CHECK, 0).json["tests"]["passed"], 1);
    project.run(&format!("{CHECK} --set test_command=pytest"), 0);
}

#[test]
fn a_program_net_can_show_a_difference_in_any_language_but_never_sameness() {
    let project = twice(&[("greet.sh", "echo hello\n")]);
    project.run("pin --command 'sh greet.sh'", 0);
    project.write("greet.sh", "echo 'hello'\n");
    assert_eq!(project.run(CHECK, 3).json["tests"]["passed"], 1);
    project.write("greet.sh", "echo bye\n");
    project.run(CHECK, 1).says(".pinned.sh");
}
