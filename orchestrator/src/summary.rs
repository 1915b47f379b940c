//! What a session pinned, changed and left open.

use refactor_schemas::code::Remark;
use refactor_schemas::jobs::{JudgeJob, Tally, Verdict};
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Item, Unit};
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

impl Summary {
    pub fn of(ledger: Ledger<'_>) -> Self {
        let mut summary = Self::default();
        ledger.iterations().into_iter().for_each(|iteration| summary.add(iteration, ledger));
        summary.leave_open(ruled_out(ledger));
        summary
    }

    fn add(&mut self, Iteration { unit, end, .. }: Iteration<'_>, ledger: Ledger<'_>) {
        match end {
            End::Undone { .. } => self.leave_open([format!("{unit}: written, then undone")]),
            End::Done(done) => {
                self.leave_open(done.failure.iter().map(|failure| format!("{unit}: could not be pinned. {failure}")));
                self.leave_open(done.open.iter().cloned());
            }
            End::Written { write, review, proposal, .. } => {
                match proposal {
                    Proposal::Net(net) => {
                        let (cases, branches, mutants) = (net.cases, net.branches, net.mutants);
                        self.nets.push(Pinned {
                            target: unit.to_string(),
                            tests: write.paths(),
                            cases,
                            branches,
                            mutants,
                        });
                        self.suspected_bugs.extend(net.suspected_bugs.iter().cloned());
                        self.leave_open(net.unprotected.iter().map(|remark| format!("{remark} (unprotected)")));
                    }
                    Proposal::Change(job, judgement) => {
                        let made = review.items.iter().filter(|item| item.left_out.is_none());
                        let items = made.map(|item| item.what.clone()).collect();
                        self.changes.push(Changed {
                            unit: unit.clone(),
                            items,
                            files: write.paths(),
                            verdict: judgement.verdict,
                            intended: intended(ledger, job),
                        });
                    }
                }
                self.leave_open(review.items.iter().filter_map(Item::as_open));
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
fn ruled_out(ledger: Ledger<'_>) -> Vec<String> {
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
