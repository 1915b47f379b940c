//! What the lab is asked to run, and what it reports.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::Example;
use crate::change::FileChange;
use crate::code::{Remark, Renamed, Target};

/// Build characterisation tests for one file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinJob {
    pub path: String,
    /// Dotted names of the classes and functions to pin. None means the whole file.
    pub symbols: Vec<String>,
    /// Nets rejected so far. Each attempt searches other inputs.
    pub attempt: u32,
    /// Pin what this command does, for a file in a language that cannot be probed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// An advisor's inputs, for the search to start from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Net {
    /// New files only.
    pub tests: Vec<FileChange>,
    /// Project files that are made or added to, so that the project's own build takes the tests in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub project_files: Vec<FileChange>,
    pub cases: u32,
    pub branches: Tally,
    pub mutants: Tally,
    /// Whether the written tests passed in two fresh runs.
    pub green_twice: bool,
    pub unreached: Vec<Remark>,
    pub survivors: Vec<Remark>,
    /// Functions that no test runs, and why.
    pub unprotected: Vec<Remark>,
    pub suspected_bugs: Vec<Remark>,
    /// Such as a value left out for being unstable, or a search cut short.
    pub notes: Vec<String>,
    /// The lines at which a statement starts that the tests run, and one that they do not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines_run: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines_missed: Vec<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    pub hit: u32,
    pub total: u32,
}

/// Compare the project as it is with the project after `changes`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JudgeJob {
    /// Source edits, and the test edits that stage 1 made for them.
    pub changes: Vec<FileChange>,
    pub renamed: Vec<Renamed>,
    /// The test files that this session wrote.
    pub pinned: Vec<String>,
    /// The `path` of each counterexample that the person ruled out.
    #[serde(default)]
    pub impossible: Vec<String>,
    /// Whether the edits come from a patch, which has met no preconditions.
    #[serde(default)]
    pub by_patch: bool,
    /// Only for a change of behaviour: the `key` of each difference that the person ruled intended.
    #[serde(default)]
    pub intended: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Same,
    Differs,
    Unproven,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Fresh inputs that ran on both the old and the new code.
    pub inputs: u32,
    /// Each changed statement that inputs ran, with how many did.
    pub reached: Vec<Remark>,
    /// Changed statements and conditions that no input ran.
    pub unreached: Vec<Remark>,
    /// Mutants of the change that nothing would notice.
    pub unnoticed: Vec<Remark>,
    /// Every other reason for `unproven`.
    pub doubts: Vec<String>,
    pub counterexample: Option<Counterexample>,
    /// The pinned tests and the project's own, after the change.
    pub tests: TestRun,
    /// Only for a change of behaviour: some that are not yet ruled on, and the tests that now fail.
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// The job's edits to tests, with failing tests made to expect what the code now does, where they can be.
    #[serde(default)]
    pub revised: Vec<FileChange>,
}

/// One behaviour that a change alters.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Difference {
    /// A call, a name or a test.
    pub what: String,
    pub before: String,
    pub after: String,
    /// Stands for the inputs that differ in this way. A failing test has none.
    pub key: Option<String>,
    /// The failing test, as far as it can be found.
    pub test: Option<Target>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Counterexample {
    /// Code to paste, in the user's language.
    pub code: String,
    pub before: String,
    pub after: String,
    /// Stands for every input that goes this way through the code. Empty where no input is to blame.
    #[serde(default)]
    pub path: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestRun {
    pub green: bool,
    /// Zero also where the runner's output gives no count.
    pub passed: u32,
    pub skipped: u32,
    /// Names of the tests that failed, where the runner's output gives them.
    pub failed: Vec<String>,
    /// The end of a red run's output.
    pub output: String,
    /// Only the project's own tests fail, and they do so without the pinned files too.
    #[serde(default)]
    pub red_without_pinned: bool,
}

impl Difference {
    /// All that is known of a test whose expectations cannot be followed.
    pub const FAILS: &str = "fails";
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |text: &str| text.trim().replace(";\n", "\n").replace('\n', "; ");
        let [before, after] = where_they_differ([&self.before, &self.after].map(|side| line(side).chars().collect()));
        write!(f, "{} (before: {before}; after: {after})", line(&self.what))
    }
}

/// Without most of a long start or end that both have.
fn where_they_differ(sides: [Vec<char>; 2]) -> [String; 2] {
    const CONTEXT: usize = 24;
    let [one, other] = &sides;
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [start, end] = [start, end].map(|alike| if alike > 2 * CONTEXT { alike - CONTEXT } else { 0 });
    let dots = |cut: usize| if cut > 0 { "..." } else { "" };
    sides.map(|side| format!("{}{}{}", dots(start), String::from_iter(&side[start..side.len() - end]), dots(end)))
}

impl TestRun {
    /// Both runs as one.
    pub fn and(self, other: Self) -> Self {
        Self {
            green: self.green && other.green,
            passed: self.passed + other.passed,
            skipped: self.skipped + other.skipped,
            failed: [self.failed, other.failed].concat(),
            output: format!("{}\n{}", self.output, other.output).trim().into(),
            red_without_pinned: false,
        }
    }

    pub fn is_no_redder_than(&self, other: &Self) -> bool {
        self.green || (!other.green && self.failed.iter().all(|name| other.failed.contains(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_value_is_shown_around_what_differs() {
        let side = |middle: &str, around: usize| format!("{0}{middle}{0}", "é".repeat(around));
        let difference =
            Difference { what: "f()".into(), before: side("1", 60), after: side("22", 60), ..Difference::default() };
        assert_eq!(
            difference.to_string(),
            format!("f() (before: ...{}...; after: ...{}...)", side("1", 24), side("22", 24))
        );
    }
}
