//! `refactor pin --command`, and the script that it leaves.

use refactor_lab::{Lab, Permits};

use crate::support::{Project, Reply};

const REPORT: &str = r#"echo "total for $1 in $PWD"
echo careful >&2
mkdir -p out && printf '1,2' >'out/a b.csv'
echo same >same.txt
echo more >>"$HOME/history"
rm old.txt
exit 3
"#;

#[track_caller]
fn pin(project: &Project, command: &str, exit: i32) -> Reply {
    project.run(&format!("pin --command {}", shlex::try_quote(command).unwrap()), exit)
}

/// The diff of a script that fails.
fn failure(project: &Project, reply: &Reply) -> Option<String> {
    let output = project.program("sh", "").arg(reply.at("/tests/0")).output().unwrap();
    (!output.status.success()).then(|| String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_script_works_in_a_copy_and_shows_each_kind_of_difference() {
    let project = Project::of(&[("report.sh", REPORT), ("old.txt", "old"), ("same.txt", "same\n")]);
    let reply = pin(&project, "ls\nsh report.sh \"it's @FOLDER@ \\$HOME\" # end", 0);
    assert!(project.read(reply.at("/expected/5")).ends_with("total for it's @FOLDER@ $HOME in <project>\n"));
    assert_eq!(failure(&project, &reply), None);
    assert!(project.path("old.txt").exists() && !project.path("out").exists() && !project.path("../history").exists());
    for (old, new, shown) in [
        ("total", "sum", "+sum for"),
        ("careful", "oops", "+oops"),
        ("exit 3", "exit 0", "-3\n+0"),
        ("1,2", "1,3", "+1,3"),
        ("rm old.txt", "", "old.txt.deleted"),
        ("echo same >same.txt", "", "same.txt.written"),
        ("rm old.txt", "mv old.txt new.txt", "new.txt.written"),
    ] {
        project.write("report.sh", &REPORT.replace(old, new));
        let diff = failure(&project, &reply).unwrap_or_default();
        assert!(diff.contains(shown), "{shown}: {diff}");
    }
}

#[test]
fn what_changes_from_run_to_run_is_reported_and_the_rest_is_compared() {
    let program = "echo first; date +%s; echo last; date +%F >day; echo x >log.$$";
    let project = Project::of(&[("app.sh", program)]);
    let reply = pin(&project, "sh app.sh", 0);
    for words in
        ["`stdout` changes from run to run at line 2", "`files/day.written` changes", "other files on each run"]
    {
        reply.says(words);
    }
    assert_eq!(failure(&project, &reply), None);
    project.write("app.sh", &program.replace("last", "end"));
    assert!(failure(&project, &reply).unwrap().contains("-last\n+end"));
}

#[test]
fn a_command_that_is_not_found_or_does_not_end_is_no_net() {
    let project = Project::of(&[("plain.txt", "")]);
    for command in ["no-such-program", "no-such-program | sort", "./plain.txt", " "] {
        pin(&project, command, 2);
    }
    pin(&project, &format!("cat '{}'", project.path("plain.txt").display()), 2).says("relative paths");
    project.run("pin --command 'sleep 30' --budget 1", 3).says("stopped");
    assert!(!project.path("tests").exists());
}

#[test]
fn the_lab_finds_program_nets_and_runs_them_as_pinned_files() {
    let project = Project::of(&[("bin/app.sh", "echo one"), ("refactor.toml", "")]);
    let reply = project.run("-C bin pin --command 'sh app.sh'", 0);
    let lab = Lab {
        root: project.path(""),
        interpreter: String::new(),
        test_framework: String::new(),
        test_dir: String::new(),
        test_command: String::new(),
        seed: 0,
        jobs: 1,
        budget: std::time::Duration::ZERO,
        permits: Permits::default(),
    };
    let nets = Lab::program_nets(&lab.root);
    assert_eq!(nets, [reply.at("/tests/0")]);
    let run = lab.run_tests(&[], &nets).unwrap();
    assert_eq!((run.green, run.passed), (true, 1), "{}", run.output);
    project.write("bin/app.sh", "echo two");
    let run = lab.run_tests(&[], &nets).unwrap();
    assert!(!run.green && run.failed == nets && run.output.contains("+two"), "{run:?}");
}
