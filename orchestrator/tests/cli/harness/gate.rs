use std::net::TcpListener;

use crate::support::{Project, SHOP};

const TEST: &str = "from shop import f\n\ndef test_f(tmp_path):\n    (tmp_path / 'a').touch()\n    assert f(1) == 18\n";

#[test]
fn only_a_whole_run_on_the_present_files_is_a_pass() {
    let settings = "[harness]\ntypes = 'python -m py_compile shop.py'\nbuild = 'mkdir dist && cp shop.py dist'\n";
    let project = Project::of(&[("shop.py", SHOP), ("tests/test_shop.py", TEST), ("refactor.toml", settings)]);
    project.run("harness gate --status", 3).says("has not been run");
    project.run("harness gate", 0).says("1 passed");
    assert!(!project.path("dist").exists());
    assert_eq!(project.run("harness gate --status", 0).at("/verdict"), "pass");
    assert_eq!(project.run("harness gate --only types", 3).at("/verdict"), "partial");
    project.write("shop.py", &SHOP.replace("17", "16"));
    assert_eq!(project.run("harness gate --status", 3).at("/verdict"), "old");
    project.run("harness gate", 1).says("Failed: tests/test_shop.py::test_f");
}

#[test]
fn a_project_without_tests_does_not_pass() {
    Project::shop().run("harness gate", 3).says("has no tests");
}

#[test]
fn nothing_runs_until_the_preconditions_hold() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let settings = format!("test_command = 'true'\n[harness]\nfree_ports = [{port}]\nrequires = ['test ! -e ../up']\n");
    let project = Project::of(&[("refactor.toml", &settings), ("../up", "")]);
    project.run("harness gate", 6).says("refactor trust");
    project.run("trust", 0);
    let reply = project.run("harness gate", 1);
    [&format!("Port {port} is in use"), "does not hold", "`tests` was not run"].iter().for_each(|it| reply.says(it));
}
