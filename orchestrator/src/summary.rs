//! What a session pinned, changed and left open.

use refactor_schemas::code::Remark;
use refactor_schemas::consulting::Tokens;
use refactor_schemas::jobs::{JudgeJob, Judgement, Tally, Verdict};
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Item, Review, Unit};
use refactor_schemas::session::Write;
use refactor_stages::count;
use serde::Serialize;

use crate::ledger::{End, Iteration, Ledger, Proposal};

#[derive(Default, Serialize)]
pub struct Summary {
    pub nets: Vec<Pinned>,
    pub changes: Vec<Changed>,
    pub suspected_bugs: Vec<Remark>,
    pub open: Vec<String>,
}

#[derive(Serialize)]
pub struct Pinned {
    pub target: String,
    pub tests: Vec<String>,
    pub cases: u32,
    pub branches: Tally,
    pub mutants: Tally,
}

#[derive(Serialize)]
pub struct Changed {
    pub unit: Unit,
    pub items: Vec<String>,
    pub files: Vec<String>,
    pub verdict: Verdict,
    /// For a change of behaviour, the calls and names that were ruled to differ as intended.
    pub intended: Vec<String>,
}

/// What the calls to a model have cost, the failed ones included.
#[derive(Default, Serialize)]
pub struct Spent {
    pub calls: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
}

impl Spent {
    pub fn of(ledger: Ledger<'_>) -> Option<Self> {
        let mut spent = Self::default();
        for call in ledger.consultations() {
            spent.calls += 1;
            spent.tokens.input = spent.tokens.input.saturating_add(call.tokens.input);
            spent.tokens.output = spent.tokens.output.saturating_add(call.tokens.output);
        }
        (spent.calls > 0).then_some(spent)
    }
}

impl Summary {
    pub fn of(ledger: Ledger<'_>) -> Self {
        let mut summary = Self::default();
        ledger.iterations().into_iter().for_each(|iteration| summary.add(iteration, ledger));
        summary.leave_open(ruled_out(ledger));
        summary
    }

    pub fn totals(&self) -> String {
        let cases = count(self.nets.iter().map(|net| net.cases as usize).sum(), "case");
        let changes = count(self.changes.iter().map(|change| change.items.len()).sum(), "change");
        let bugs = count(self.suspected_bugs.len(), "suspected bug");
        format!("In all: {cases} pinned, {changes} made, {bugs}, {} left open.", self.open.len())
    }

    fn add(&mut self, iteration: Iteration<'_>, ledger: Ledger<'_>) {
        self.leave_open(iteration.left_open());
        let Iteration { unit, end: End::Written { write, review, proposal, .. }, .. } = iteration else { return };
        match proposal {
            Proposal::Net(net) => {
                let (cases, branches, mutants) = (net.cases, net.branches, net.mutants);
                self.nets.push(Pinned { target: unit.to_string(), tests: write.paths(), cases, branches, mutants });
                self.suspected_bugs.extend(net.suspected_bugs.iter().cloned());
            }
            Proposal::Change(job, judgement) => {
                self.changes.push(Changed::of(ledger, unit, write, review, (job, judgement)))
            }
        }
    }

    fn leave_open(&mut self, things: impl IntoIterator<Item = String>) {
        for thing in things {
            if !self.open.contains(&thing) {
                self.open.push(thing);
            }
        }
    }
}

impl Changed {
    pub fn of(
        ledger: Ledger<'_>,
        unit: &Unit,
        write: &Write,
        review: &Review,
        judged: (&JudgeJob, &Judgement),
    ) -> Self {
        let made = review.items.iter().filter(|item| item.left_out.is_none());
        Self {
            unit: unit.clone(),
            items: made.map(|item| item.what.clone()).collect(),
            files: write.paths(),
            verdict: judged.1.verdict,
            intended: intended(ledger, judged.0),
        }
    }
}

impl Iteration<'_> {
    pub fn left_open(&self) -> Vec<String> {
        let unit = self.unit;
        match self.end {
            End::Undone { .. } => vec![format!("{unit}: written, then undone")],
            End::Done(done) => {
                let failure = done.failure.iter().map(|failure| format!("{unit}: could not be pinned. {failure}"));
                failure.chain(done.open.iter().cloned()).collect()
            }
            End::Written { review, proposal, .. } => {
                let unprotected = if let Proposal::Net(net) = proposal { net.unprotected.as_slice() } else { &[] };
                let unprotected = unprotected.iter().map(|remark| format!("{remark} (unprotected)"));
                unprotected.chain(review.items.iter().filter_map(Item::as_open)).collect()
            }
        }
    }
}

fn intended(ledger: Ledger<'_>, job: &JudgeJob) -> Vec<String> {
    let reported = || {
        ledger.messages().rev().flat_map(|message| match &message.body {
            Body::Judgement(judgement) => judgement.differences.as_slice(),
            _ => &[],
        })
    };
    let difference = |key| reported().find(|difference| difference.key.as_ref() == Some(key));
    job.intended.iter().flatten().filter_map(difference).map(ToString::to_string).collect()
}

/// Each counterexample that the job after it was told to pass over.
pub fn ruled_out(ledger: Ledger<'_>) -> Vec<String> {
    let (mut lines, mut last) = (Vec::new(), None);
    for message in ledger.messages() {
        match &message.body {
            Body::Judgement(judgement) => last = judgement.counterexample.as_ref(),
            Body::Judge(job) => lines.extend(last.filter(|it| job.impossible.contains(&it.path)).map(|it| {
                format!("Ruled out as impossible: {} (before: {}; after: {})", it.code.trim(), it.before, it.after)
            })),
            _ => {}
        }
    }
    lines
}
