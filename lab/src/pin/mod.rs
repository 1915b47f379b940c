//! Builds the net for one file: search, choose, write, and run what was written.

mod choose;
mod examples;
mod report;
mod write;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use choose::Choice;
use refactor_languages::probing::{Description, Entry, Site, SiteKind};
use refactor_schemas::jobs::{Net, PinJob};
use refactor_schemas::{Exit, Failure};
use serde::Serialize;

use crate::bench::Subject;
use crate::inputs::Inputs;
use crate::search::{Effort, Search};
use crate::{Lab, Recording, Scratch, neighbours, progress};

const EFFORT: Effort = Effort {
    patience_when_done: 1_000_000,
    patience: 2_000_000,
    patience_a_goal: 50_000,
    most: 70_000_000,
    most_when_done: 10_000_000,
};

/// How fast mutants ran. The time includes choosing and shrinking the cases that kill them.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct MutantRuns {
    pub count: usize,
    pub seconds: f64,
}

impl Lab {
    pub fn pin(&self, job: &PinJob) -> Result<Net, Failure> {
        match &job.command {
            Some(command) => self.pin_program(".", command),
            None => self.pin_from(job, &Recording::default()).map(|(net, _)| net),
        }
    }

    /// The search starts from the recorded calls.
    pub fn pin_from(&self, job: &PinJob, recording: &Recording) -> Result<(Net, MutantRuns), Failure> {
        let language = neighbours::language(&job.path)?;
        let frameworks = language.toolchain().test_frameworks();
        if !frameworks.contains(&self.test_framework.as_str()) {
            let cause = format!("{:?} is no test framework for {}.", self.test_framework, language.name());
            return Err(Failure::new(
                Exit::BadInput,
                cause,
                format!("Set test_framework to {}.", frameworks.join(" or ")),
            ));
        }
        progress::show("Loading the code", 0, 0);
        let scratch = Arc::new(Scratch::copy_of(&self.root, &[])?);
        let examples = neighbours::tests_of(scratch.project(), &job.path);
        let subject = Subject {
            language,
            path: &job.path,
            traced: std::slice::from_ref(&job.path),
            examples: &examples,
            deadline: Instant::now(),
        };
        let mut bench = self.bench(&scratch, &subject, self.jobs)?;
        // Compiling or importing the code is no part of the search.
        bench.deadline = Instant::now() + self.budget;
        let (description, inputs) = (&bench.description, Inputs::new(&bench.description));

        let is_goal = |site: &Site| {
            !matches!(site.kind, SiteKind::Distance | SiteKind::Near) && !site.at_import && is_wanted(job, site)
        };
        let goals: BTreeSet<_> =
            (0..description.sites.len()).filter(|site| is_goal(&description.sites[*site])).collect();
        let seed = self.seed.wrapping_add(job.attempt.into());
        let mut search = Search::new(&inputs, entries(description, job), goals.clone(), &bench.recipe.patches, seed);
        search.start_from(recording.cases.iter().filter_map(|case| inputs.adopted(case)));
        let advised: Vec<_> = job.examples.iter().filter_map(|example| examples::case(&inputs, example)).collect();
        let (usable, given) = (advised.len(), job.examples.len());
        search.start_from(advised.into_iter());
        let halfway = Instant::now() + self.budget / 2;
        while !search.is_over(EFFORT) {
            search.show_progress("Places reached");
            let proposals = search.propose();
            let runs = bench.run_all(&proposals.iter().map(|proposal| proposal.trial()).collect::<Vec<_>>());
            for (proposal, ran) in proposals.iter().zip(&runs) {
                search.learn(proposal, ran);
            }
            if Instant::now() >= halfway {
                break;
            }
        }
        let was_cut_short = !search.is_over(EFFORT);

        let is_mutant = |index: &usize| is_wanted(job, &description.sites[description.mutants[*index].statement]);
        let mutants: Vec<_> = (0..description.mutants.len()).filter(is_mutant).collect();
        let start = Instant::now();
        let (mut kept, has_tried_all) = Choice { bench: &bench, inputs: &inputs }.choose(&mut search, &goals, &mutants);
        let runs = MutantRuns {
            count: bench.recipe.mutant_runs.load(Ordering::Relaxed),
            seconds: start.elapsed().as_secs_f64(),
        };
        let mut net = Net::default();
        if !bench.substituted.is_empty() {
            net.notes.push(format!("Substitutes stood in for {}.", bench.substituted.join(", ")));
        }
        if given > 0 {
            net.notes.push(format!("The search began from the advisor's examples: {usable} of {given} fit the code."));
        }
        if was_cut_short || bench.is_overdue() {
            let seconds = self.budget.as_secs();
            net.notes.push(format!(
                "The time cap of {seconds} s cut the search short, so another run may give other tests."
            ));
        }
        progress::show("Running the written tests", 0, 0);
        self.write_tests(job, language, &bench, &mut kept, &mut net)?;
        report::fill(&mut net, description, &search, &kept, &goals, &mutants);
        if !has_tried_all {
            net.survivors.clear();
            net.notes.push("Not every mutant was tried, so the tests may catch more than are counted.".into());
        }
        if kept.is_empty() {
            return Err(nothing_to_pin(job, &net));
        }
        net.unprotected.extend_from_slice(&bench.left_out);
        Ok((net, runs))
    }
}

fn is_within(name: &str, symbols: &[String]) -> bool {
    symbols.iter().any(|symbol| name.strip_prefix(symbol).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
}

fn is_wanted(job: &PinJob, site: &Site) -> bool {
    !site.in_main && (job.symbols.is_empty() || is_within(&site.function, &job.symbols))
}

/// The public ways into the symbols. A private one is reached through whatever calls it.
fn entries<'d>(description: &'d Description, job: &PinJob) -> Vec<&'d Entry> {
    let public = crate::search::entries_of(description);
    let is_direct = |entry: &&Entry| {
        entry.defined.as_ref().is_some_and(|(path, name)| *path == job.path && is_within(name, &job.symbols))
    };
    let direct: Vec<_> = public.iter().copied().filter(is_direct).collect();
    if direct.is_empty() { public } else { direct }
}

fn nothing_to_pin(job: &PinJob, net: &Net) -> Failure {
    let mut reasons: Vec<_> =
        net.unprotected.iter().take(5).map(ToString::to_string).chain(net.notes.iter().cloned()).collect();
    if reasons.is_empty() {
        reasons.push("it has no function or class to call".to_owned());
    }
    let cause = format!(
        "Nothing in {} could be pinned: {}.",
        if job.symbols.is_empty() { job.path.clone() } else { format!("{}::{}", job.path, job.symbols.join(", ")) },
        reasons.join("; ").trim_end_matches('.').replace(".; ", "; ")
    );
    let next = match net.notes.iter().any(|note| note.starts_with(write::DO_NOT_RUN)) {
        true => {
            "Check that the project's test framework works and is recent enough, or choose another `test_framework`."
        }
        false if net.unprotected.iter().any(|remark| remark.reason.ends_with(report::NOT_REACHED)) => {
            "Let a real run lead to it, with `refactor pin TARGET --record COMMAND`. Where the project's own tests are \
             the net, start with `--set stages=2`."
        }
        false => "Give the code a public function that returns or prints something, and try again.",
    };
    Failure::new(Exit::Unproven, cause, next)
}
