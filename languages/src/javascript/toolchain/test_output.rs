//! Counts and failed names from the output of node:test, Jest, Mocha and whatever speaks TAP.

use refactor_schemas::jobs::TestRun;

pub fn read(output: &str) -> Option<TestRun> {
    let lines: Vec<&str> = output.lines().map(str::trim).collect();
    let mut run = tap(&lines).or_else(|| jest(&lines)).or_else(|| mocha(&lines))?;
    run.failed.sort();
    run.failed.dedup();
    Some(run)
}

/// Reads `not ok 3 - name` and `# pass 2`, or the same in the words of node:test's own reporter.
fn tap(lines: &[&str]) -> Option<TestRun> {
    let count = |word: &str| {
        let numbers = lines
            .iter()
            .filter_map(|line| line.strip_prefix(['#', 'ℹ'])?.trim().strip_prefix(word)?.trim().parse::<u32>().ok());
        numbers.reduce(|sum, more| sum + more)
    };
    let failed = |line: &&str| match line.strip_prefix("not ok ") {
        Some(rest) => Some(
            rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([' ', '-']).replace("\\#", "#"),
        ),
        None => Some(line.strip_prefix("✖ ")?.rsplit_once(" (")?.0.to_owned()),
    };
    let (passed, skipped) = (count("pass")?, count("skipped").unwrap_or(0));
    // A group fails with its tests, and is no test itself. The reporter's last list has none.
    let listed = &lines[lines.iter().position(|line| *line == "✖ failing tests:").unwrap_or(0)..];
    let results = listed.chunk_by(|_, next| failed(next).is_none());
    let tests = results.filter(|result| !result.contains(&"failureType: 'subtestsFailed'"));
    Some(TestRun { passed, skipped, failed: tests.filter_map(|it| failed(&it[0])).collect(), ..TestRun::default() })
}

/// Reads `● suite › name` and `Tests: 1 failed, 2 passed, 3 total`.
fn jest(lines: &[&str]) -> Option<TestRun> {
    let counts = lines.iter().rev().find_map(|line| line.strip_prefix("Tests:").filter(|it| it.ends_with(" total")))?;
    let count = |word| counts.split(',').find_map(|it| it.strip_suffix(word)?.trim().parse().ok()).unwrap_or(0);
    let failed = lines.iter().filter_map(|line| line.strip_prefix("● ")).filter(|name| *name != "Console");
    let failed = failed.filter_map(|name| name.rsplit(" › ").next()).map(String::from).collect();
    Some(TestRun { passed: count("passed"), skipped: count("skipped"), failed, ..TestRun::default() })
}

/// Reads `1) name` above `2 passing (5ms)`.
fn mocha(lines: &[&str]) -> Option<TestRun> {
    let counted = |word: &str| {
        let number =
            |line: &str| line.split_once(' ').filter(|(_, rest)| rest.starts_with(word))?.0.parse::<u32>().ok();
        lines.iter().enumerate().rev().find_map(|(at, line)| Some((at, number(line)?)))
    };
    let (summary, passed) = counted("passing")?;
    let failed = lines[..summary]
        .iter()
        .filter_map(|line| line.split_once(") ").filter(|(number, _)| number.parse::<u32>().is_ok()));
    let failed = failed.filter(|_| counted("failing").is_some()).map(|(_, name)| name.to_owned()).collect();
    Some(TestRun { passed, skipped: counted("pending").map_or(0, |it| it.1), failed, ..TestRun::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_gives_its_counts_and_failures() {
        for output in [
            "ok 1 - a\nnot ok 2 - b is wrong\nnot ok 1 - Cart\nfailureType: 'subtestsFailed'\n# pass 3\n# fail 1\n# skipped 2",
            "✖ b is wrong (1.2ms)\n✖ Cart (2ms)\nℹ pass 3\nℹ fail 1\nℹ skipped 2\n✖ failing tests:\n✖ b is wrong (1.2ms)",
            "  ● Cart › b is wrong\nTests:       1 failed, 2 skipped, 3 passed, 6 total",
            "    ✔ a\n    1) b is wrong\n\n  3 passing (4ms)\n  2 pending\n  1 failing\n\n  1) Cart\n  b is wrong:",
        ] {
            let run = read(output).unwrap();
            assert_eq!((run.passed, run.skipped, run.failed), (3, 2, vec!["b is wrong".to_owned()]), "{output}");
        }
    }
}
