//! `refactor pin` on files and folders.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{Project, SHOP};

const SHOP_TESTS: &str = "tests/test_shop_characterisation.py";

#[track_caller]
fn assert_pytest_passes(project: &Project, folder: &str) {
    let output = project.program("python", "-B -m pytest -q -p no:cacheprovider").arg(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn a_bare_file_is_pinned_and_what_is_missed_is_said_by_line() {
    let project = Project::of(&[("shop.py", &format!("{SHOP}\n\ndef _unused(a):\n    if a:\n        return 1\n"))]);
    project.write(SHOP_TESTS, "# mine\n");
    let text = project.text("pin shop.py");
    for words in ["wrote tests/test_shop_characterisation_2.py", "shop.py:6: _unused: it is not public", "shop.py:7:"] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert_eq!(project.read(SHOP_TESTS), "# mine\n");
    assert_pytest_passes(&project, "tests");
}

#[test]
fn flags_come_before_the_settings_file_and_tests_may_go_outside_the_project() {
    let project = Project::shop();
    let reply = project.run("pin shop.py --set test_dir=checks", 0);
    assert!(project.read(reply.at("/tests/0")).contains("unittest") && reply.at("/tests/0").starts_with("checks/"));
    assert!(reply.json["mutants"]["hit"].as_u64() > Some(0));
    let reply = project.run("pin shop.py::f --out ../else/where --set test_framework=pytest --seed 3 --jobs 1", 0);
    assert!(!project.read(reply.at("/tests/0")).contains("unittest"));
    assert_pytest_passes(&project, "../else/where");
}

#[test]
fn a_folder_goes_on_past_a_bad_file_and_later_skips_what_is_pinned() {
    let project = Project::of(&[("bad.py", "def (\n"), ("data.py", "RATE = 2\n"), ("shop.py", SHOP)]);
    let first = project.run("pin .", 0);
    assert_eq!((&first.json["tests"], first.at("/failed/0/target")), (&json!([SHOP_TESTS]), "bad.py"));

    project.write("bad.py", SHOP);
    let second = project.run("pin .", 0);
    assert_eq!((&second.json["skipped"], &second.json["failed"]), (&json!(["shop.py"]), &json!([])));

    project.write("bad.py", &SHOP.replace("17", "18"));
    fs::remove_file(project.path(SHOP_TESTS)).unwrap();
    assert_eq!(project.run("pin .", 0).json["tests"], json!(["tests/test_bad_characterisation_2.py", SHOP_TESTS]));
}

#[test]
fn shards_in_separate_checkouts_take_each_file_once_and_share_no_name() {
    let files = ["a/util.py", "b/util.py", "a_util.py"].map(|name| (name, SHOP));
    let tests_of = |shard| Project::of(&files).run(&format!("pin . --shard {shard}/3"), 0).json["tests"].take();
    let mut names: Vec<String> =
        (1..=3).flat_map(|it| serde_json::from_value::<Vec<_>>(tests_of(it)).unwrap()).collect();
    names.sort();
    let wanted = ["a_util_characterisation", "a_util_characterisation_2", "b_util_characterisation"];
    assert_eq!(names, wanted.map(|name| format!("tests/test_{name}.py")));
}

#[test]
fn bad_input_and_code_with_nothing_to_pin_write_nothing() {
    let project = Project::of(&[("shop.py", SHOP), ("data.py", "RATE = 2\n"), ("../outside/kept", "")]);
    assert_eq!(project.run("pin data.py", 3).json["tests"], json!([]));
    for words in ["", "gone.py", "shop.py::g", "shop.py --shard 3/2", "shop.py --jobs 0", "shop.py --out data.py"] {
        project.run(&format!("pin {words}"), 2);
    }
    project.run("pin shop.py --record true", 2).says("made no call");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
    symlink(project.path("../outside"), project.path("tests")).unwrap();
    project.run("pin shop.py", 6).says("symbolic link");
    assert_eq!(fs::read_dir(project.path("../outside")).unwrap().count(), 1);
}

const VAULT: &str = r#"
import enum
import zlib
from dataclasses import dataclass


def _fits(text):
    return zlib.crc32(str(text).encode()) == 0x414FA339


class Side(enum.Enum):
    FRONT = 1
    BACK = 2


@dataclass
class Key:
    side: Side
    word: str = ""


class Lock:
    def __init__(self):
        self._said = []

    def say(self, words):
        self._said.append(words)

    def state(self):
        if _fits(" ".join(self._said)):
            return "open"
        return "shut"


def enter(*words, gap=" "):
    if _fits(gap.join(words)):
        return "welcome"
    return "no"


def turn(key):
    if _fits(key.word):
        yield "click"
    yield "end"


if __name__ == "__main__":
    import sys

    RUN
"#;

const VISIT: &str = "words = sys.argv[-1].split(); lock = Lock(); key = Key(Side.BACK); key.word = sys.argv[-1]; \
    [enter(str(number)) for number in range(100)]; enter(*words); list(turn(key)); \
    [lock.say(' '.join(part)) for part in (words[:4], words[4:])]; lock.state()";
const PASSWORD: &str = "The quick brown fox jumps over the lazy dog";

#[test]
fn a_recorded_script_or_suite_reaches_branches_behind_a_hash() {
    let suite = format!(
        "from vault import *\n\ndef test_it():\n    {}\n",
        VISIT.replace("sys.argv[-1]", "open('word').read()")
    );
    let vault = VAULT.replace("RUN", VISIT);
    let project = Project::of(&[("vault.py", &vault), ("test_visit.py", &suite), ("word", PASSWORD)]);
    assert_eq!(project.run("pin vault.py --out plain", 0).json["branches"], json!({"hit": 3, "total": 6}));
    for (out, command) in [("script", "python vault.py \"$(cat word)\""), ("suite", "pytest test_visit.py")] {
        let reply = project.run(&format!("pin vault.py --out {out} --record '{command}'"), 0);
        assert_eq!(reply.json["branches"], json!({"hit": 6, "total": 6}), "{command}: {:#}", reply.json);
        reply.says("private data");
        assert_pytest_passes(&project, out);
    }
}

const RECKLESS: &str = r#"
import os
import pathlib
import shutil
import socket
import subprocess


def delete():
    os.remove("OUTSIDE/precious/one")
    return "deleted"


def wipe():
    shutil.rmtree("OUTSIDE/precious", ignore_errors=True)
    return "wiped"


def shell():
    return subprocess.call(["rm", "-f", "OUTSIDE/precious/one"])


def settle():
    (pathlib.Path.home() / "mark").write_text("x")
    with open("OUTSIDE/mark", "w") as mark:
        mark.write("x")
    return "settled"


def phone():
    try:
        socket.create_connection(("127.0.0.1", PORT), 1).close()
    except OSError:
        return "nobody"
    return "phoned"


def fork():
    if os.fork() == 0:
        os.mkdir("OUTSIDE/mark")
        os._exit(0)
    return os.wait()[1]


def eat():
    return len(bytearray(3 << 30))


def harmless(count):
    return count + 1
"#;

#[test]
fn neither_pinning_reckless_code_nor_running_its_tests_harms_anything() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let project = Project::of(&[("../precious/one", "kept")]);
    let source = RECKLESS.replace("OUTSIDE", &project.path("").parent().unwrap().to_string_lossy());
    project.write("app.py", &source.replace("PORT", &listener.local_addr().unwrap().port().to_string()));
    let assert_unharmed = || {
        assert_eq!(project.read("../precious/one"), "kept");
        assert!(!project.path("../mark").exists());
        assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    };
    let reply = project.run("pin app.py --allow-network", 0);
    assert_unharmed();
    let tests = project.read(reply.at("/tests/0"));
    assert!(tests.contains("harmless(") && !tests.contains("eat(") && !tests.contains("fork("), "{tests}");
    reply.says("eat: no call to it gave a usable result");
    assert_pytest_passes(&project, "tests");
    assert_unharmed();
}

#[test]
fn the_net_of_one_function_has_no_crash_of_another() {
    let code = "def fee(hires):\n    return len(hires) * 3\n\n\ndef mean(hires):\n    return 12 / len(hires)\n";
    let project = Project::of(&[("desk.py", code)]);
    assert_eq!(project.run("pin desk.py::fee", 0).json["suspected_bugs"], serde_json::json!([]));
    project.run("pin desk.py", 0).says("ZeroDivisionError");
}
