//! The lab's findings, in words.

use std::fmt::Display;

use refactor_schemas::jobs::{Judgement, Net, Tally, TestRun, Verdict};
use refactor_schemas::settings::Settings;
use refactor_stages::{count, what_went_wrong};

use crate::ledger::Proposal;

/// How many remarks of one kind a review lists. The journal has them all.
const LISTED: usize = 5;

pub fn lines(proposal: Proposal<'_>, settings: &Settings) -> Vec<String> {
    match proposal {
        Proposal::Net(net) => of_net(net, LISTED),
        Proposal::Change(job, judgement) => {
            let has_tests = !job.pinned.is_empty() || !settings.test_command.trim().is_empty();
            let mut lines = of_judgement(judgement, has_tests, LISTED);
            if job.intended.as_ref().is_some_and(|intended| !intended.is_empty()) {
                lines[0] = lines[0].replace("no difference", "no other difference");
            }
            let origin = if job.by_patch {
                "This is a patch, so no precondition vouches for what no input or test reached."
            } else {
                "The engine's own preconditions held for every edit, whether an input reached it or not."
            };
            lines.insert(1, origin.into());
            lines
        }
    }
}

pub fn figures(cases: u32, branches: Tally, mutants: Tally) -> String {
    // A net around a whole program measures neither.
    if branches.total + mutants.total == 0 {
        return count(cases as usize, "case");
    }
    let share = |tally: Tally| format!("{} of {}", tally.hit, tally.total);
    let (cases, branches, mutants) = (count(cases as usize, "case"), share(branches), share(mutants));
    format!("{cases}; {branches} branches reached; {mutants} mutants caught")
}

pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same => "same",
        Verdict::Differs => "differs",
        Verdict::Unproven => "unproven",
    }
}

/// Lists `most` remarks of each kind.
pub fn of_net(net: &Net, most: usize) -> Vec<String> {
    let mut lines = vec![format!("{}. Green in two fresh runs.", figures(net.cases, net.branches, net.mutants))];
    lines.extend(list("Suspected bugs, pinned as they are", &net.suspected_bugs, most));
    lines.extend(list("Unprotected", &net.unprotected, most));
    lines.extend(list("Not reached", &net.unreached, most));
    lines.extend(list("Changes that the tests would miss", &net.survivors, most));
    lines.extend(net.notes.iter().cloned());
    lines
}

/// Lists `most` remarks of each kind.
pub fn of_judgement(judgement: &Judgement, has_tests: bool, most: usize) -> Vec<String> {
    if judgement.verdict == Verdict::Differs {
        let why = if judgement.counterexample.is_some() {
            "This behaves differently:"
        } else {
            "Tests that passed now fail."
        };
        // Beside a proof, doubts only distract.
        let doubts = if judgement.counterexample.is_some() { Vec::new() } else { judgement.doubts.clone() };
        let details = what_went_wrong(&Judgement { doubts, ..judgement.clone() });
        return [vec![format!("Verdict: differs. {why}")], details].concat();
    }
    let tests = match judgement.tests {
        TestRun { green: false, .. } => "Tests fail".into(),
        TestRun { passed: 0, skipped, .. } if skipped > 0 || !has_tests => "No test ran".into(),
        TestRun { passed: 0, .. } => "No test fails".into(),
        TestRun { passed, .. } => format!("{} passed", count(passed as usize, "test")),
    };
    let reached = count(judgement.reached.len(), "changed statement");
    let inputs = match judgement.inputs as usize {
        0 if judgement.verdict == Verdict::Same => "No statement changed".into(),
        0 => "No fresh input could be compared".into(),
        inputs => format!("{} ran {reached} and saw no difference", count(inputs, "fresh input")),
    };
    let mut lines = vec![format!("Verdict: {}. {tests}. {inputs}.", word(judgement.verdict))];
    lines.extend(list("Failed", &judgement.tests.failed, most));
    lines.extend(list("Not reached", &judgement.unreached, most));
    lines.extend(list("A slip here would go unnoticed", &judgement.unnoticed, most));
    lines.extend(judgement.doubts.iter().cloned());
    lines
}

pub fn list(heading: &str, remarks: &[impl Display], most: usize) -> Vec<String> {
    if remarks.is_empty() {
        return Vec::new();
    }
    let shown = remarks.iter().take(most).map(|remark| format!("  {remark}"));
    let rest = (remarks.len() > most).then(|| format!("  and {} more", remarks.len() - most));
    [format!("{heading}:")].into_iter().chain(shown).chain(rest).collect()
}
