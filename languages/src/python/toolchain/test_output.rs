//! Counts and failed names from the output of pytest and unittest.

use refactor_schemas::jobs::TestRun;
use refactor_schemas::{Exit, Failure};

pub fn read(output: &str) -> Result<TestRun, Failure> {
    if let Some(python) = output.lines().find_map(|line| line.strip_suffix(": No module named pytest")) {
        let next = format!("Run `{python} -m pip install pytest`, or use unittest in test_framework and test_command.");
        return Err(Failure::new(Exit::Unavailable, format!("{python} has no pytest."), next));
    }
    Ok(pytest(output).or_else(|| unittest(output)).unwrap_or_default())
}

/// Reads `FAILED tests/test_a.py::test_b - why` and `=== 1 failed, 2 passed in 0.12s ===`.
fn pytest(output: &str) -> Option<TestRun> {
    let counts = output.lines().rev().find_map(|line| {
        let counts = line.trim_matches(['=', ' ']).rsplit_once(" in ")?.0.split(", ").map(|count| {
            let (number, outcome) = count.split_once(' ')?;
            Some((outcome, number.parse().ok()?))
        });
        let counts = counts.collect::<Option<Vec<_>>>()?;
        let outcomes = ["passed", "failed", "skipped", "error", "errors", "xfailed", "deselected"];
        counts.iter().any(|(outcome, _)| outcomes.contains(outcome)).then_some(counts)
    })?;
    let summary = output.rsplit_once(" short test summary info ").unwrap_or_default().1;
    let failed = summary.lines().filter_map(|line| line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")));
    Some(TestRun {
        passed: sum(&counts, &["passed", "xpassed"]),
        skipped: sum(&counts, &["skipped", "xfailed", "deselected"]),
        failed: distinct(failed.map(without_reason)),
        ..TestRun::default()
    })
}

/// A parameter's label, in brackets, may hold the dash that otherwise starts the reason.
fn without_reason(line: &str) -> &str {
    let mut names = line.match_indices(" - ").map(|(end, _)| &line[..end]);
    names.find(|name| !name.contains('[') || name.ends_with(']')).unwrap_or(line)
}

/// Reads `FAIL: test_b (module.Class)` under a rule, `Ran 3 tests in 0.1s` and `FAILED (failures=1, skipped=1)`.
fn unittest(output: &str) -> Option<TestRun> {
    let lines: Vec<_> = output.lines().collect();
    let (at, ran) =
        lines.iter().enumerate().rev().find_map(|(at, line)| {
            Some((at, line.strip_prefix("Ran ")?.split_once(" test")?.0.parse::<u32>().ok()?))
        })?;
    let details = lines.get(at + 2).and_then(|line| line.strip_suffix(')')?.split_once('(')).unwrap_or_default().1;
    let counts = details.split(", ").filter_map(|count| count.split_once('='));
    let counts: Vec<_> = counts.filter_map(|(outcome, number)| Some((outcome, number.parse().ok()?))).collect();
    let headings = lines.windows(2).filter(|pair| pair[0].starts_with("=====")).map(|pair| pair[1]);
    let failed = headings.filter_map(|line| line.strip_prefix("FAIL: ").or(line.strip_prefix("ERROR: ")));
    // What follows the first parenthesis names a subtest.
    let failed = distinct(failed.filter_map(|line| line.split_inclusive(')').next()));
    let skipped = sum(&counts, &["skipped", "expected failures"]);
    Some(TestRun { passed: ran.saturating_sub(skipped + failed.len() as u32), skipped, failed, ..TestRun::default() })
}

fn sum(counts: &[(&str, u32)], outcomes: &[&str]) -> u32 {
    counts.iter().filter(|(outcome, _)| outcomes.contains(outcome)).map(|(_, number)| number).sum()
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<_> = names.map(String::from).collect();
    names.dedup();
    names
}
