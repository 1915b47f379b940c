use std::process::Command;

use rexpect::ReadUntil;
use rexpect::process::Signal;
use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::support::Project;

const MOST_APPROVALS: usize = 14;
/// Only a backstop against a hang.
const PATIENCE_MS: u64 = 600_000;

fn terminal(project: &Project, line: &str) -> PtySession {
    let mut command = project.command(line);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    spawn_with_options(command, Options::new().timeout_ms(Some(PATIENCE_MS)).strip_ansi_escape_codes(true)).unwrap()
}

fn press(terminal: &mut PtySession, keys: &str) {
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

/// Takes the answer that a question offers.
fn accept(terminal: &mut PtySession, question: &str) {
    terminal.exp_string(question).unwrap();
    press(terminal, "\r");
}

fn kill(mut terminal: PtySession) {
    terminal.process_mut().kill(Signal::SIGKILL).unwrap();
}

#[test]
fn the_demo_is_walked_to_its_summary_and_survives_kills_at_prompts() {
    let project = Project::empty();
    let mut screen = terminal(&project, "start --demo");
    accept(&mut screen, "What is the goal?");
    accept(&mut screen, "How may your code be run?");
    accept(&mut screen, "Who approves?");
    screen.exp_string("Which stages?").unwrap();
    kill(screen);

    let mut screen = terminal(&project, "-C refactor-demo resume");
    assert!(!screen.exp_string("Which stages?").unwrap().contains("Who approves?"));
    press(&mut screen, "\r");
    for question in ["In which parts", "Which refactoring steps?", "test framework?", "In which folder", "own tests"] {
        accept(&mut screen, question);
    }
    accept(&mut screen, "Abort the session");
    screen.exp_string("Approve and write").unwrap();
    kill(screen);

    let mut screen = terminal(&project, "-C refactor-demo resume");
    let shown = screen.exp_string("Abort the session").unwrap();
    assert!(shown.contains("Result: tests for rentals.py") && !shown.contains("on generated inputs"), "{shown}");
    press(&mut screen, "\r");
    let mut approvals = 2;
    loop {
        let prompts = ["Abort the session", "Leave them open", "A name for the", ", done"];
        let (_, prompt) = screen.exp_any(prompts.map(|text| ReadUntil::String(text.into())).into()).unwrap();
        match prompt.as_str() {
            "Abort the session" => {
                approvals += 1;
                press(&mut screen, "\r");
            }
            "Leave them open" => {
                press(&mut screen, "j\r");
                screen.exp_string("· Leave them open").unwrap();
            }
            "A name for the" => press(&mut screen, "\r"),
            _ => break,
        }
    }
    let summary = screen.exp_eof().unwrap();
    assert!(approvals <= MOST_APPROVALS, "{approvals} approvals");
    for words in ["branches reached", "naming in rentals.py", "magic-numbers in rentals.py", "Left open"] {
        assert!(summary.contains(words), "{words}: {summary}");
    }
    let mut pytest = Command::new(refactor_examples::python_with_pytest());
    let run = pytest.args(["-m", "pytest", "-q"]).current_dir(project.path("refactor-demo")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
}

#[test]
fn a_name_that_was_typed_is_not_asked_for_again_after_a_pause() {
    let project = Project::shop();
    project.run("start shop.py --set stages=2 --set steps=naming", 4);
    let mut screen = terminal(&project, "resume");
    accept(&mut screen, "Leave them open");
    screen.exp_string("A name for the function `f`").unwrap();
    press(&mut screen, "gross\r");
    screen.exp_string("A name for the local `t`").unwrap();
    kill(screen);
    assert_eq!(project.run("status", 0).json["pending"]["questions"].as_array().unwrap().len(), 1);
    project.run("log", 0).says("=gross");
}

#[test]
fn a_change_is_described_patched_and_ruled_on_at_the_prompts() {
    let project = Project::shop();
    project.run("start shop.py --set stages=2 --set goal=change", 4);
    let mut screen = terminal(&project, "resume");
    screen.exp_string("What is to behave differently?").unwrap();
    press(&mut screen, "Dearer\r");
    accept(&mut screen, "In which places?");
    accept(&mut screen, "out of bounds?");
    accept(&mut screen, "Pause");
    screen.exp_string("it changes nothing").unwrap();
    project.run("status", 0).edit_draft("shop.py", "17", "19");
    accept(&mut screen, "Pause");
    screen.exp_string("every one of these").unwrap();
    press(&mut screen, " \r");
    accept(&mut screen, "Abort the session");
    screen.exp_string(", done").unwrap();
    assert!(project.read("shop.py").contains("price * 19"));
}

#[test]
fn start_without_a_target_offers_the_top_of_the_scan() {
    let project = Project::shop();
    project.write("fee.py", "def fee(kilos):\n    return 1 if kilos else 0\n");
    let mut screen = terminal(&project, "start");
    screen.exp_string("fee.py::fee").unwrap();
    accept(&mut screen, "Where do you want to start?");
    screen.exp_string("What is the goal?").unwrap();
    kill(screen);
    project.run("log", 0).says("started on fee.py::fee");
}

/// All that a command shows on a terminal of 6 lines and 40 columns.
fn on_a_small_screen(project: &Project, variables: &str, line: &str) -> String {
    let mut command = project.program("sh", "-c");
    command
        .arg(format!("stty rows 6 cols 40; TERM=xterm {variables} \"$0\" {line}"))
        .arg(env!("CARGO_BIN_EXE_refactor"));
    rexpect::session::spawn_command(command, Some(PATIENCE_MS)).unwrap().exp_eof().unwrap()
}

#[test]
fn a_small_screen_gets_short_lines_a_pager_and_colour_unless_that_is_unwanted() {
    let project = Project::shop();
    let plain = on_a_small_screen(&project, "NO_COLOR=1 PAGER=", "scan 2>/dev/null");
    assert!(plain.contains("shop.py::f") && plain.lines().all(|it| it.len() <= 40 && !it.contains('\x1b')), "{plain}");
    assert!(on_a_small_screen(&project, "PAGER=", "scan 2>/dev/null").contains("\x1b[1mshop.py::f"));

    let rename = "apply rename shop.py:1:7 cost --dry-run";
    assert!(on_a_small_screen(&project, "NO_COLOR=1 PAGER='sed s/^/paged:/'", rename).contains("paged:+def f(cost):"));
    assert!(on_a_small_screen(&project, "NO_COLOR=1 PAGER=missing", rename).contains("+def f(cost):"));
}

#[test]
fn long_work_is_counted_on_a_terminal_alone() {
    let project = Project::shop();
    let shown = on_a_small_screen(&project, "NO_COLOR=1", "pin shop.py");
    assert!(shown.contains("Places reached 0/") && shown.contains("Mutants tried 1/"), "{shown}");
    assert!(!project.text("scan").contains("Files read"));
}
