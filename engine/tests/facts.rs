//! Targets, fragments, blockers and batches, on small projects.

use std::fs;

use refactor_engine::{Project, apply_all, fragments, functions, only_names_changed};
use refactor_schemas::code::{Place, Refactoring, Renamed, Target};
use tempfile::TempDir;

fn project(files: &[(&str, &str)]) -> (Project, TempDir) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a parent")).and_then(|()| fs::write(&path, text)).expect("a file");
    }
    (Project::open(folder.path()), folder)
}

fn target(text: &str) -> Target {
    let (path, symbol) = text.split_once("::").map_or((text, None), |(path, symbol)| (path, Some(symbol.into())));
    Target { path: path.into(), symbol }
}

fn at(line: u32, column: u32) -> Place {
    Place { path: "a.py".into(), line, column }
}

/// Each function of `a.py`, with the kinds of its blockers.
fn blockers(files: &[(&str, &str)]) -> Vec<String> {
    let all = functions(&project(files).0, &target("a.py")).expect("functions");
    all.iter()
        .map(|it| format!("{} {:?}", it.target, it.blockers.iter().map(|it| it.kind).collect::<Vec<_>>()))
        .collect()
}

#[test]
fn a_folder_gives_its_own_source_files_without_tests() {
    let paths = ["a.py", "pkg/b.py", "tests/c.py", ".hidden/d.py", "env/pyvenv.cfg", "env/e.py", "build/f.py"];
    let (project, _folder) = project(&[&paths.map(|path| (path, ""))[..], &[(".gitignore", "build/")]].concat());
    assert_eq!(project.files_of(&target(".")).unwrap(), ["a.py", "pkg/b.py"]);
    assert_eq!(project.files_read().into_keys().collect::<Vec<_>>(), ["a.py", "pkg/b.py"]);
}

#[test]
fn a_bad_target_gets_its_cause() {
    let (project, _folder) = project(&[("a.py", "class Cart:\n    def total(self): pass\n"), ("b.rb", "")]);
    let error = |text| project.files_of(&target(text)).unwrap_err().to_string();
    assert!(error("c.py").starts_with("Cannot read c.py"));
    assert!(error("b.rb").contains("not in a supported language"));
    assert!(error("a.py::totl").ends_with("Did you mean a.py::Cart.total?"));
}

#[test]
fn invalid_python_is_reported_with_its_line() {
    for text in [
        "x = 1\ndef f(:\n    pass\n",
        "x = 1\nprint 'hello'\n",
        "x = 1\ndef f():\nreturn 1\n",
        "x = 1\n  y = 2\n",
        "x = 1\ny = 0777\n",
        "x = 1\ny = (1,\n",
        "try: pass\nexcept OSError, error: pass\n",
    ] {
        let cause = project(&[("a.py", text)]).0.files_of(&target("a.py")).expect_err(text).cause;
        assert!(cause.starts_with("a.py:2: the file does not parse"), "{text}: {cause}");
    }
}

#[test]
fn a_fragment_has_its_lines_its_worst_complexity_and_its_tests() {
    let code = "class Cart:\n    def total(self, rows):\n        return [r for r in rows if r and r.paid]\n    # end\n\n\
        def spare(): pass\n";
    let (project, _folder) = project(&[("a.py", code), ("test_a.py", "from a import Cart\n")]);
    let all = fragments(&project, &target("a.py")).unwrap();
    let facts: Vec<_> = all.iter().map(|it| (it.first_line, it.last_line, it.complexity, it.tested_by.len())).collect();
    assert_eq!(facts, [(1, 3, 4, 1), (6, 6, 1, 0)]);
}

#[test]
fn blockers_are_found_through_aliases_and_calls() {
    let code = "import os, random, sqlite3, time, subprocess as sp
from datetime import datetime as dt
from urllib.request import urlopen
from b import Store
seen, RATES = [], {}
def clock(): return dt.now()
def dice(): return random.random()
def home(): return os.environ['HOME']
def load(): return open('f')
def fetch(): return urlopen('u')
def connect(): return sqlite3.connect('d')
def run(): return sp.run([])
def remember(x): seen.append(x)
def keep(): return Store().save()
def indirect(): return clock() and indirect()
def pure(time, open): return time.time(), open(), RATES[1], random.Random(1), os.path.join('a')
";
    let found = blockers(&[("a.py", code), ("b.py", "class Store:\n    def save(self): open('f', 'w')\n")]);
    let kinds: Vec<&str> = found.iter().filter_map(|it| it.split_once(' ')).map(|it| it.1).collect();
    let expected = "[Clock] [Randomness] [Environment] [Files] [Network] [Database] [Process] [GlobalState] \
        [HiddenCollaborator, Files] [Clock] []";
    assert_eq!(kinds.join(" "), expected);
}

#[test]
fn effects_at_import_count_unless_only_the_main_program_has_them() {
    let guarded = "def f(): pass\nif __name__ == '__main__':\n    print(input())\n";
    assert_eq!(blockers(&[("a.py", guarded)]), ["a.py::f []"]);
    let noisy = "def start(): open('log')\nstart()\n";
    assert_eq!(blockers(&[("a.py", "import b\ndef f(): pass\n"), ("b.py", noisy)]), ["a.py::f [ImportEffect]"]);
}

#[test]
fn a_batch_speaks_of_the_files_on_disk() {
    let code = "import os\n\n\ndef f(a, b):\n    return a * 60 + b * 24\n";
    let rename = |at, name: &str| Refactoring::Rename { at, name: name.into() };
    let constant = |at, name: &str| Refactoring::Constant { at: vec![at], name: name.into() };
    let batch = apply_all(
        &project(&[("a.py", code)]).0,
        &[
            constant(at(5, 16), "LONG"),
            rename(at(4, 7), "first"),
            rename(at(4, 5), "mix"),
            rename(at(4, 10), "first"),
            constant(at(5, 25), "SHORT"),
            rename(at(5, 21), "second"),
        ],
    );
    let after =
        "import os\n\nLONG = 60\nSHORT = 24\n\n\ndef mix(first, second):\n    return first * LONG + second * SHORT\n";
    assert_eq!(batch.changes[0].apply(Some(code.as_bytes())).unwrap(), after.as_bytes());
    assert_eq!(batch.outcomes[3].as_ref().unwrap_err().line, 4);
    assert_eq!(batch.outcomes[5], Ok(vec![at(4, 10), at(5, 21)]));
    let renamed: Vec<String> = batch.renamed.iter().map(|it| format!("{}={}", it.old, it.new)).collect();
    assert_eq!(renamed, ["f.a=mix.first", "f=mix", "f.b=mix.second"]);
}

#[test]
fn a_test_edit_may_change_renamed_names_and_nothing_else() {
    let renamed = [Renamed { path: None, old: "np".into(), new: "net".into() }];
    let old = b"import a\nassert a.np(1) == 'np'\n";
    let line = |new: &str| only_names_changed("test_a.py", old, new.as_bytes(), &renamed).err().map(|it| it.line);
    assert_eq!(line("import a\nassert a.net(1) == 'np'\n"), None);
    assert_eq!(line("import a\nassert a.net(1) == 'net'\n"), Some(2));
    assert_eq!(line("import a\nassert a.gross(1) == 'np'\n"), Some(2));
    assert_eq!(line("import a\n"), Some(2));
}

#[test]
fn a_test_edit_may_follow_a_rename_in_strings_that_are_names() {
    let renamed = [("Box", "Crate"), ("Box.w", "Crate.width")].map(|(old, new)| Renamed {
        path: None,
        old: old.into(),
        new: new.into(),
    });
    let old = b"def f(box: 'list[Box]'):\n    assert getattr(box, 'w') == 'w'\n";
    let passes = |new: &str| only_names_changed("test_a.py", old, new.as_bytes(), &renamed).is_ok();
    assert!(passes("def f(box: 'list[Crate]'):\n    assert getattr(box, 'width') == 'w'\n"));
    assert!(!passes("def f(box: 'set[Crate]'):\n    assert getattr(box, 'width') == 'w'\n"));
    assert!(!passes("def f(box: 'list[Crate]'):\n    assert getattr(box, 'width') == 'width'\n"));
}

#[test]
fn deep_nesting_and_cycles_end() {
    let deep = format!("{}a{}, a{}", "[".repeat(3000), "]".repeat(3000), ".b()".repeat(300));
    let code = format!(
        "def f(a):\n    return {deep}\nfrom a import x\n\
        class A(B, A.C): pass\nclass B(A): y = B.y\ndef g(): return x, A().y\n"
    );
    let (project, _folder) = project(&[("a.py", &code)]);
    assert_eq!(fragments(&project, &target("a.py")).unwrap().len(), 4);
    let batch = apply_all(&project, &[Refactoring::Rename { at: at(1, 7), name: "z".into() }]);
    assert_eq!(batch.outcomes[0].as_ref().unwrap().len(), 3);
}

#[test]
fn a_blocker_is_quoted_as_written() {
    let (project, _folder) = project(&[("a.py", "import os\ndef f(): os.system('ls  -l x')\n")]);
    assert_eq!(functions(&project, &target("a.py")).unwrap()[0].blockers[0].what, "os.system('ls  -l x')");
}

#[test]
fn the_helpers_of_written_tests_stop_no_rename() {
    let code = "class Cart:\n    def addUp(self): pass\ndef byPrice(row): pass\nKEYS = [byPrice]\n";
    let (name, bytes) = refactor_languages::language_of("a.py").unwrap().probing().support_file();
    let (project, _folder) = project(&[("a.py", code), (&format!("tests/{name}"), str::from_utf8(bytes).unwrap())]);
    let rename = |at, name: &str| Refactoring::Rename { at, name: name.into() };
    let batch = apply_all(&project, &[rename(at(2, 9), "add_up"), rename(at(3, 5), "by_price")]);
    assert_eq!(batch.outcomes, [Ok(vec![at(2, 9)]), Ok(vec![at(3, 5), at(4, 9)])]);
}

#[test]
fn a_chain_of_calls_on_a_parameter_has_an_object_seam() {
    let (project, _folder) = project(&[("a.py", "def f(db): return db.cursor().execute('q').fetchone()\n")]);
    assert!(functions(&project, &target("a.py")).unwrap()[0].blockers[0].seam.starts_with("Object seam"));
}
