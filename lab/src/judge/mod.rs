//! The verdict on a change: old and new code meet the same fresh inputs, and the tests run.

mod altered;
mod compare;
mod edit;
mod pair;
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

pub use altered::Altered;
use altered::copy_with;
use compare::Evidence;
use edit::Edit;
use pair::Pair;
use refactor_languages::{Language, language_of};
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::{JudgeJob, Judgement, Verdict};
use refactor_schemas::{Exit, Failure};

use crate::bench::Subject;
use crate::{Lab, Scratch, neighbours};

const MOST_USERS: usize = 12;

/// Both versions of the project, and the source files in which they differ.
struct Versions<'v> {
    old: Arc<Scratch>,
    new: Arc<Scratch>,
    sources: Vec<String>,
    renamed: &'v [Renamed],
    /// The paths of counterexamples that the person ruled out.
    impossible: &'v [String],
    deadline: Instant,
}

impl Lab {
    pub fn judge(&self, job: &JudgeJob) -> Result<Judgement, Failure> {
        let files = job.changes.iter().map(|change| Altered::by(&self.root, change));
        self.verdict(&files.collect::<Result<Vec<_>, _>>()?, job)
    }

    /// The verdict on a change that was made outside a session.
    pub fn check(&self, files: &[Altered], renamed: &[Renamed]) -> Result<Judgement, Failure> {
        let job =
            JudgeJob { changes: Vec::new(), renamed: renamed.to_vec(), pinned: Vec::new(), impossible: Vec::new() };
        self.verdict(files, &job)
    }

    fn verdict(&self, files: &[Altered], job: &JudgeJob) -> Result<Judgement, Failure> {
        let old = copy_with(&self.root, files, |file| file.before.as_deref())?;
        let new = copy_with(&self.root, files, |file| file.after.as_deref())?;
        let mut doubts = Vec::new();
        let mut sources = Vec::new();
        for path in files.iter().map(|file| &file.path) {
            match language_of(path) {
                Some(language) if language.is_test(path) || job.pinned.contains(path) => {}
                Some(_) => sources.push(path.clone()),
                None => doubts.push(format!("{path} changed, and it is not code that can be run.")),
            }
        }
        let versions = Versions {
            old: Arc::new(old),
            new: Arc::new(new),
            sources,
            renamed: &job.renamed,
            impossible: &job.impossible,
            deadline: Instant::now() + self.budget,
        };
        let (tests, judgement) = thread::scope(|scope| {
            let tests = scope.spawn(|| self.test_outcome(job));
            let judgement = self.compare_versions(&versions);
            (tests.join().expect("running tests does not panic"), judgement)
        });
        let (tests, mut judgement) = (tests?, judgement?);
        judgement.doubts.extend(doubts.into_iter().chain(tests.doubt));
        judgement.tests = tests.run;
        let is_proven = judgement.doubts.is_empty() && judgement.unreached.is_empty();
        judgement.verdict = match judgement.counterexample.is_some() || tests.are_newly_red {
            true => Verdict::Differs,
            false if is_proven => Verdict::Same,
            false => Verdict::Unproven,
        };
        Ok(judgement)
    }

    /// Drives each changed file, then the files that use it where they can add anything.
    fn compare_versions(&self, versions: &Versions) -> Result<Judgement, Failure> {
        let mut evidence = Evidence::default();
        evidence.impossible = versions.impossible.to_vec();
        let (mut traced, mut edit) = (versions.sources.clone(), None::<Edit>);
        let mut waiting: Vec<_> = traced.iter().rev().filter(|path| versions.has_both(path)).cloned().collect();
        let mut has_met_users = false;
        for gone in traced.iter().filter(|path| !versions.new.project().join(path).exists()) {
            evidence
                .doubts
                .push(format!("{gone} is gone, and whatever imports it from outside the project would break."));
        }
        while evidence.counterexample.is_none() {
            if waiting.is_empty() && !std::mem::replace(&mut has_met_users, true) {
                waiting = versions.users(edit.as_ref(), &mut evidence);
                traced.extend(waiting.iter().cloned());
            }
            let Some(path) = waiting.pop() else { break };
            if let Some(pair) = self.pair(versions, &path, &traced, &mut evidence)? {
                let edit = edit.insert(Edit::between(&pair.old.description, &pair.new.description));
                pair.compare(edit, &mut evidence, self.seed)?;
            }
        }
        if edit.is_none() && evidence.doubts.is_empty() && evidence.counterexample.is_none() {
            evidence
                .doubts
                .extend(versions.sources.first().map(|path| format!("{path} is new, and no existing code runs it.")));
        }
        Ok(evidence.into_judgement(edit.as_ref()))
    }

    /// Nothing if either version cannot be imported, which is evidence of its own.
    fn pair<'v>(
        &self,
        versions: &Versions<'v>,
        path: &str,
        traced: &[String],
        evidence: &mut Evidence,
    ) -> Result<Option<Pair<'v>>, Failure> {
        let language: &'static dyn Language = neighbours::language(path)?;
        let examples = neighbours::tests_of(versions.old.project(), path);
        let bench = |scratch: &Arc<Scratch>, jobs: usize| {
            let traced: Vec<_> = traced.iter().filter(|path| scratch.project().join(path).exists()).cloned().collect();
            self.bench(
                scratch,
                &Subject { language, path, traced: &traced, examples: &examples, deadline: versions.deadline },
                jobs,
            )
        };
        let (old, new) = thread::scope(|scope| {
            let old = scope.spawn(|| bench(&versions.old, self.jobs.div_ceil(2)));
            let new = bench(&versions.new, self.jobs.div_ceil(2));
            (old.join().expect("opening a bench does not panic"), new)
        });
        match (old, new) {
            (Ok(old), Ok(new)) => return Ok(Some(Pair::new(old, new, versions.renamed))),
            (Err(failure), _) | (_, Err(failure)) if failure.exit != Exit::Unproven => return Err(failure),
            (Err(failure), _) => evidence.doubts.push(format!("Before the change, {}", failure.cause)),
            (_, Err(failure)) => evidence.differ(format!("importing {path}"), "succeeds".to_owned(), failure.cause),
        }
        Ok(None)
    }
}

impl Versions<'_> {
    fn has_both(&self, path: &str) -> bool {
        [&self.old, &self.new].iter().all(|scratch| scratch.project().join(path).exists())
    }

    /// Unchanged files that use a name whose meaning no comparison so far has settled.
    fn users(&self, edit: Option<&Edit>, evidence: &mut Evidence) -> Vec<String> {
        let names = edit.map(|edit| edit.unsettled_names(evidence)).unwrap_or_default();
        let is_user = |(path, text): &(String, String)| {
            let is_code = language_of(path).is_some_and(|language| !language.is_test(path));
            is_code && !self.sources.contains(path) && names.iter().any(|name| neighbours::has_word(text, name))
        };
        let mentions = self
            .sources
            .iter()
            .filter(|_| !names.is_empty())
            .flat_map(|path| neighbours::mentioning(self.new.project(), path));
        let users: BTreeSet<_> = mentions.filter(is_user).map(|(path, _)| path).collect();
        if users.len() > MOST_USERS {
            evidence
                .doubts
                .push(format!("{} other files use what changed, and only {MOST_USERS} were run.", users.len()));
        }
        users.into_iter().take(MOST_USERS).collect()
    }
}
