use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use refactor_lab::Scratch;
use refactor_schemas::Exit;
use refactor_schemas::change::FileChange;

use crate::{project, read};

#[test]
fn changes_reach_the_copy_alone_and_the_copy_goes_when_dropped() {
    let root = project(&[("a.py", "old\n")]);
    fs::set_permissions(root.path().join("a.py"), Permissions::from_mode(0o555)).unwrap();
    let changes = [FileChange::between("a.py", Some(b"old\n"), b"new\n"), FileChange::between("t/b.py", None, b"b")];
    let scratch = Scratch::copy_of(root.path(), &changes).unwrap();
    let copy = scratch.project().to_owned();
    assert_eq!([read(&copy, "a.py"), read(&copy, "t/b.py"), read(root.path(), "a.py")], ["new\n", "b", "old\n"]);
    assert_eq!(copy.join("a.py").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    drop(scratch);
    assert!(!copy.exists());
}

#[test]
fn history_caches_and_build_output_stay_behind_but_ignored_source_comes_along() {
    let left = [".git/HEAD", ".refactor/x", "p/__pycache__/a.pyc", "p/old.pyc", "target/x", "cache/CACHEDIR.TAG"];
    let kept = ["local_settings.py", "Cargo.toml", "p/target/a.py", ".env"];
    let files: Vec<_> = left.iter().chain(&kept).map(|path| (*path, "")).chain([(".gitignore", "local_*")]).collect();
    let scratch = Scratch::copy_of(project(&files).path(), &[]).unwrap();
    assert_eq!(left.map(|path| scratch.project().join(path).exists()), [false; 6]);
    assert_eq!(kept.map(|path| scratch.project().join(path).exists()), [true; 4]);
}

#[test]
fn environments_and_bulk_data_are_linked_unless_changed() {
    let names: Vec<_> = (0..1001).map(|number| format!("app/data/{number}.csv")).collect();
    let others = ["app/main.py", "env/pyvenv.cfg", "env/CACHEDIR.TAG", "web/node_modules/a.js", "dump.sql"];
    let root = project(&names.iter().map(String::as_str).chain(others).map(|path| (path, "")).collect::<Vec<_>>());
    fs::File::create(root.path().join("dump.sql")).unwrap().set_len(1 << 30).unwrap();
    let scratch = Scratch::copy_of(root.path(), &[]).unwrap();
    let linked = ["app", "app/data", "env", "web/node_modules", "dump.sql"].map(|path| scratch.project().join(path));
    assert_eq!(linked.map(|path| path.is_symlink()), [false, true, true, true, true]);

    let scratch = Scratch::copy_of(root.path(), &[FileChange::between(&names[7], Some(b""), b"new")]).unwrap();
    assert_eq!([read(scratch.project(), &names[7]), read(root.path(), &names[7])], ["new", ""]);
}

#[test]
fn links_inside_the_project_lead_into_the_copy() {
    let root = project(&[("real/a.py", "old")]);
    symlink(root.path().join("real"), root.path().join("absolute")).unwrap();
    symlink("real/a.py", root.path().join("relative.py")).unwrap();
    symlink("loop", root.path().join("loop")).unwrap();
    let scratch = Scratch::copy_of(root.path(), &[FileChange::between("real/a.py", Some(b"old"), b"new")]).unwrap();
    assert_eq!([read(scratch.project(), "absolute/a.py"), read(scratch.project(), "relative.py")], ["new", "new"]);
}

#[test]
fn a_change_that_leads_out_of_the_project_is_refused() {
    let (root, outside) = (project(&[]), project(&[]));
    symlink(outside.path(), root.path().join("out")).unwrap();
    symlink(outside.path().join("new.py"), root.path().join("dangling.py")).unwrap();
    for path in ["out/new.py", "dangling.py", "../new.py", outside.path().join("new.py").to_str().unwrap()] {
        let failure = Scratch::copy_of(root.path(), &[FileChange::between(path, None, b"x")]).unwrap_err();
        assert_eq!(failure.exit, Exit::Refused, "{path}");
    }
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}
