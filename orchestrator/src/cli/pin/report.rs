//! What a run of `pin` came to, file by file and in all.

use refactor_lab::MutantRuns;
use refactor_schemas::code::{Remark, Target};
use refactor_schemas::jobs::Net;
use refactor_schemas::{Exit, Failure};
use refactor_stages::count;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cli::Output;
use crate::evidence;
use crate::screens::Page;

#[derive(Clone, Serialize, Deserialize)]
pub struct Pinned {
    /// The test file, then any helpers that were written with it.
    pub tests: Vec<String>,
    pub net: Net,
}

#[derive(Default)]
pub struct Report {
    /// About the run as a whole.
    pub notes: Vec<String>,
    pub mutant_runs: MutantRuns,
    page: Page,
    tests: Vec<String>,
    total: Net,
    skipped: Vec<String>,
    failed: Vec<(Target, Failure)>,
}

impl Report {
    pub fn add(&mut self, target: &Target, pinned: Pinned) {
        self.page.heading(&format!("{target}: wrote {}", pinned.tests.join(" and ")));
        evidence::of_net(&pinned.net, usize::MAX).iter().for_each(|line| self.page.line(line));
        self.sum(target, pinned);
    }

    pub fn skip(&mut self, target: &Target, pinned: Pinned) {
        self.skipped.push(target.to_string());
        self.sum(target, pinned);
    }

    pub fn fail(&mut self, target: &Target, failure: Failure) {
        self.page.heading(&format!("{target}: not pinned"));
        self.page.line(&failure.to_string());
        self.total.unprotected.push(Remark { path: target.path.clone(), line: 1, reason: failure.cause.clone() });
        self.failed.push((target.clone(), failure));
    }

    fn sum(&mut self, target: &Target, Pinned { tests, net }: Pinned) {
        self.tests.extend(tests.into_iter().take(1));
        let total = &mut self.total;
        total.cases += net.cases;
        for (sum, part) in [(&mut total.branches, net.branches), (&mut total.mutants, net.mutants)] {
            sum.hit += part.hit;
            sum.total += part.total;
        }
        total.unreached.extend(net.unreached);
        total.survivors.extend(net.survivors);
        total.unprotected.extend(net.unprotected);
        total.suspected_bugs.extend(net.suspected_bugs);
        total.notes.extend(net.notes.iter().map(|note| format!("{target}: {note}")));
    }

    pub fn output(self) -> Output {
        let Self { notes, mutant_runs, mut page, tests, total, skipped, failed } = self;
        let failure = |(target, failure): &(Target, Failure)| json!({"target": target.to_string(), "cause": failure.cause, "next": failure.next});
        let json = json!({
            "tests": tests, "cases": total.cases, "branches": total.branches, "mutants": total.mutants,
            "unreached": total.unreached, "survivors": total.survivors, "unprotected": total.unprotected,
            "suspected_bugs": total.suspected_bugs, "notes": ([&total.notes[..], &notes].concat()),
            "mutant_runs": mutant_runs, "skipped": skipped, "failed": failed.iter().map(failure).collect::<Vec<_>>(),
        });
        if let Some(failure) = failure_of_all(&failed).filter(|_| tests.is_empty()) {
            return Output::done(json, page).failing(failure);
        }
        if !skipped.is_empty() {
            page.heading(&format!("Skipped, as pinned already and unchanged since: {}", skipped.join(", ")));
            page.line("To pin a file again, delete its test file.");
        }
        if tests.is_empty() {
            page.line("This shard has none of the files.");
        } else if tests.len() + failed.len() > 1 {
            page.heading(&format!("{} of {} pinned", tests.len(), count(tests.len() + failed.len(), "file")));
            page.line(&format!("{}.", evidence::figures(total.cases, total.branches, total.mutants)));
        }
        notes.iter().for_each(|note| page.line(note));
        Output::done(json, page)
    }
}

/// A cause that all have, such as a missing sandbox, keeps its own exit code.
fn failure_of_all(failed: &[(Target, Failure)]) -> Option<Failure> {
    let (_, first) = failed.first()?;
    if failed.iter().all(|(_, other)| other == first) {
        return Some(first.clone());
    }
    let causes: String = failed.iter().map(|(target, failure)| format!("\n  {target}: {failure}")).collect();
    Some(Failure::new(Exit::Unproven, format!("Nothing could be pinned.{causes}"), "Mend one of these and try again."))
}
