//! The lab's findings, in words.

use refactor_schemas::code::Remark;
use refactor_schemas::jobs::{Judgement, Net, Tally, Verdict};
use refactor_stages::count;

use crate::ledger::Proposal;

/// How many remarks of one kind a review lists. The journal has them all.
const LISTED: usize = 5;

pub fn lines(proposal: Proposal<'_>) -> Vec<String> {
    match proposal {
        Proposal::Net(net) => of_net(net, LISTED),
        Proposal::Change(_, judgement) => of_judgement(judgement),
    }
}

pub fn figures(cases: u32, branches: Tally, mutants: Tally) -> String {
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

fn of_judgement(judgement: &Judgement) -> Vec<String> {
    let tests = match judgement.tests.passed {
        0 => "No test fails".into(),
        passed => format!("{} passed", count(passed as usize, "test")),
    };
    let reached = count(judgement.reached.len(), "changed statement");
    let inputs = match judgement.inputs as usize {
        0 => "No fresh input could be compared".into(),
        inputs => format!("{} ran {reached} and saw no difference", count(inputs, "fresh input")),
    };
    let mut lines = vec![
        format!("Verdict: {}. {tests}. {inputs}.", word(judgement.verdict)),
        "The engine's own preconditions held for every edit, whether an input reached it or not.".into(),
    ];
    lines.extend(list("Not reached", &judgement.unreached, LISTED));
    lines.extend(list("A slip here would go unnoticed", &judgement.unnoticed, LISTED));
    lines.extend(judgement.doubts.iter().cloned());
    lines
}

fn list(heading: &str, remarks: &[Remark], most: usize) -> Vec<String> {
    if remarks.is_empty() {
        return Vec::new();
    }
    let shown = remarks.iter().take(most).map(|remark| format!("  {remark}"));
    let rest = (remarks.len() > most).then(|| format!("  and {} more", remarks.len() - most));
    [format!("{heading}:")].into_iter().chain(shown).chain(rest).collect()
}
