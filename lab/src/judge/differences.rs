//! The judgement on a change that is meant to alter behaviour: in which distinct ways it does.

use std::time::Instant;

use refactor_schemas::Failure;
use refactor_schemas::jobs::{Counterexample, Difference, JudgeJob, Judgement};

use super::role::Role;
use super::tests::Tests;
use super::{Versions, concluded};
use crate::Lab;

/// So many are put to the person at a time. The next job looks for more.
const MOST_AT_ONCE: usize = 6;

impl Lab {
    pub(super) fn differences(&self, tests: &Tests, job: &JudgeJob, intended: &[String]) -> Result<Judgement, Failure> {
        let mut versions = Versions { are_intended: true, ..self.versions(tests, &[], intended)? };
        let (outcome, first) = self.try_both_ways(tests, &versions)?;
        let (mut found, mut next) = (Vec::new(), first.counterexample.clone());
        while let Some(example) = next.take() {
            // What comes back after it was set aside, such as a failing import, is nothing that can be intended.
            if versions.impossible.contains(key(&example)) {
                return Ok(concluded(Judgement { counterexample: Some(example), ..first }, tests, &outcome, None));
            }
            versions.impossible.push(key(&example).clone());
            let key = Some(key(&example).clone());
            found.push(Difference {
                what: example.code,
                before: example.before,
                after: example.after,
                key,
                test: None,
            });
            if found.len() < MOST_AT_ONCE {
                versions.deadline = Instant::now() + self.budget;
                next = self.compare_versions(&versions)?.counterexample;
            }
        }
        let is_meant = !intended.is_empty() || tests.with_role(Role::Test).next().is_some();
        let doubt = is_meant.then_some("Behaviour differs in the ways that were ruled intended.");
        let mut judgement = concluded(first, tests, &outcome, doubt);
        if outcome.are_newly_red {
            let revision = self.revise(tests, job, &outcome)?;
            found.extend(revision.differences);
            judgement.revised = revision.changes;
        }
        Ok(Judgement { differences: found, ..judgement })
    }
}

fn key(example: &Counterexample) -> &String {
    if example.path.is_empty() { &example.code } else { &example.path }
}
