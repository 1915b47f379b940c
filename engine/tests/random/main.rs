//! Seeded random functions, edited everywhere that the engine allows. Each edit must run as the function did.
#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod programs;

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

use refactor_engine::{Kind, Node, Project, apply_all};
use refactor_schemas::code::Refactoring;

/// Returns how many edits were made, and how many were refused. `TIMES=50` takes fifty times the programs.
fn compare(programs: u64, edits_of: impl Fn(Node) -> Vec<Refactoring>) -> (usize, usize) {
    let (folder, mut input, mut counts) = (tempfile::tempdir().unwrap(), Vec::new(), (0, 0));
    for seed in 0..programs * env::var("TIMES").map_or(1, |times| times.parse().unwrap()) {
        let old = programs::random(seed);
        fs::write(folder.path().join("a.py"), &old).unwrap();
        let project = Project::open(folder.path());
        let mut versions = vec![old.clone().into_bytes()];
        for edit in project.file("a.py").unwrap().root().descendants().flat_map(&edits_of) {
            let batch = apply_all(&project, &[edit]);
            if let Err(refusal) = &batch.outcomes[0] {
                assert!(!refusal.reason.contains("does not parse"), "{refusal}\n{old}");
                counts.1 += 1;
            }
            versions.extend(batch.changes.iter().map(|change| change.apply(Some(old.as_bytes())).unwrap()));
        }
        counts.0 += versions.len() - 1;
        input.extend(versions.join(&b'\x01').into_iter().chain([0]));
    }
    let mut python = Command::new("python3");
    let mut python = python.args(["-c", include_str!("compare.py")]).stdin(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(&input).unwrap();
    assert!(python.wait().unwrap().success(), "an edit changed what a function does");
    counts
}

#[test]
fn every_extraction_that_is_made_is_right() {
    let (made, refused) = compare(25, |first| {
        let run = std::iter::successors(Some(first), |it| it.next_sibling()).take(3);
        let extract = |last: Node| Refactoring::Extract {
            path: "a.py".into(),
            first_line: first.line(),
            last_line: last.last_line(),
            name: "piece".into(),
        };
        run.filter(|it| it.is_statement() && it.function().is_some()).map(extract).collect()
    });
    assert!(made > refused, "{made} made, {refused} refused");
}

#[test]
fn every_flattening_that_is_made_is_right() {
    let (made, _) = compare(120, |node| {
        let flatten = Refactoring::Flatten { path: "a.py".into(), line: node.line() };
        (node.kind() == Kind::If).then_some(flatten).into_iter().collect()
    });
    assert!(made > 20, "{made} made");
}

#[test]
fn every_injection_that_is_made_is_right() {
    let (made, _) = compare(12, |node| {
        let inject = |name: &str| Refactoring::Inject { at: node.place(), name: name.into() };
        if node.call().is_some() && node.is_identifier() { vec![inject("given"), inject("d")] } else { Vec::new() }
    });
    assert!(made > 100, "{made} made");
}
