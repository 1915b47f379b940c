//! Single refactorings from `cases/`. A `$` in a case's files marks the name or literal to start from.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use refactor_engine::{Project, apply_all};
use refactor_schemas::code::{Place, Refactoring};
use toml::{Table, Value};

#[test]
fn renames_are_right_or_refused() {
    check_all(include_str!("cases/rename.toml"), rename);
}

#[test]
fn renames_of_fields_are_right_or_refused() {
    check_all(include_str!("cases/rename_fields.toml"), rename);
}

#[test]
fn renames_of_classes_are_right_or_refused() {
    check_all(include_str!("cases/rename_classes.toml"), rename);
}

fn rename(mut at: Vec<Place>, name: String) -> Refactoring {
    Refactoring::Rename { at: at.remove(0), name }
}

#[test]
fn constants_are_right_or_refused() {
    check_all(include_str!("cases/constant.toml"), |at, name| Refactoring::Constant { at, name });
}

#[test]
fn extractions_are_right_or_refused() {
    check_all(include_str!("cases/extract.toml"), |at, name| {
        let (first_line, last_line) = (at[0].line, at[at.len() - 1].line);
        Refactoring::Extract { path: at[0].path.clone(), first_line, last_line, name }
    });
    check_all(include_str!("cases/override.toml"), |mut at, name| Refactoring::Override { at: at.remove(0), name });
}

#[test]
fn injections_are_right_or_refused() {
    check_all(include_str!("cases/inject.toml"), |mut at, name| Refactoring::Inject { at: at.remove(0), name });
}

#[test]
fn flattenings_are_right_or_refused() {
    check_all(include_str!("cases/flatten.toml"), |at, _| Refactoring::Flatten {
        path: at[0].path.clone(),
        line: at[0].line,
    });
}

fn check_all(cases: &str, refactoring: fn(Vec<Place>, String) -> Refactoring) {
    let cases: Table = cases.parse().expect("the cases are TOML");
    let fault = |(title, case)| Some(format!("{title}: {}", check(case, refactoring).err()?));
    let faults: Vec<String> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A case is `refused` for a given reason, or else gives the files under `after`, and `main.py` prints as before.
fn check(case: &Value, refactoring: fn(Vec<Place>, String) -> Refactoring) -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut marks) = (tempfile::tempdir()?, Vec::new());
    let (root, setting) = (folder.path(), |key| case.get(key).and_then(Value::as_str));
    let encode = |text: &str| {
        let encoding = setting("encoding").and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
        encoding.unwrap_or(encoding_rs::UTF_8).encode(&text.replace('$', "")).0.into_owned()
    };
    for (path, text) in files(case, "files") {
        marks.extend(places(path, text));
        fs::create_dir_all(root.join(path).parent().unwrap_or(root))?;
        fs::write(root.join(path), encode(text))?;
    }
    let batch = apply_all(&Project::open(root), &[refactoring(marks, setting("name").unwrap_or("renamed").into())]);
    match (&batch.outcomes[0], setting("refused")) {
        (Err(remark), Some(reason)) if remark.to_string().contains(reason) && batch.changes.is_empty() => return Ok(()),
        (Err(remark), _) => return Err(remark.to_string().into()),
        (Ok(_), Some(_)) => return Err("was not refused".into()),
        (Ok(_), None) => {}
    }
    let before = output(root)?;
    for change in &batch.changes {
        fs::write(root.join(&change.path), change.apply(Some(&fs::read(root.join(&change.path))?))?)?;
    }
    for (path, text) in files(case, "after") {
        let bytes = fs::read(root.join(path))?;
        if bytes != encode(text) {
            return Err(format!("{path} became\n{}", String::from_utf8_lossy(&bytes)).into());
        }
    }
    if !batch.changes.is_empty() && output(root)? == before { Ok(()) } else { Err("behaves differently".into()) }
}

fn files<'a>(case: &'a Value, key: &str) -> BTreeMap<&'a str, &'a str> {
    let entries = case.get(key).and_then(Value::as_table).into_iter().flatten();
    entries.filter_map(|(path, text)| Some((path.as_str(), text.as_str()?))).collect()
}

fn places(path: &str, text: &str) -> Vec<Place> {
    let place = |(at, _)| {
        let before = text[..at].replace(['$', '\u{feff}'], "").replace("\r\n", "\n");
        let lines: Vec<&str> = before.split(['\n', '\r']).collect();
        Place { path: path.into(), line: lines.len() as u32, column: lines[lines.len() - 1].chars().count() as u32 + 1 }
    };
    text.match_indices('$').map(place).collect()
}

fn output(root: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let run = Command::new("python3").args(["-B", "-S", "-Xutf8", "main.py"]).current_dir(root).output()?;
    if run.status.success() { Ok(run.stdout) } else { Err(String::from_utf8_lossy(&run.stderr).into()) }
}
