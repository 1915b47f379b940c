//! The verdict on a change: old and new code meet the same fresh inputs, and the tests run.

mod altered;
mod carried;
mod compare;
mod differences;
mod edit;
mod evidence;
mod moves;
mod overloads;
mod pair;
mod renames;
mod revise;
mod role;
mod scope;
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

pub use altered::{Altered, Change};
use altered::{copy_with, text_in};
use edit::Edit;
use evidence::Evidence;
use pair::Pair;
use refactor_engine::Project;
use refactor_languages::{LANGUAGES, Language, is_test, language_of};
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::{JudgeJob, Judgement, Verdict};
use refactor_schemas::{Exit, Failure};

use role::Role;
use tests::{Outcome, Tests};

use crate::bench::Subject;
use crate::probe::is_beyond_the_probe;
use crate::suite::nothing_to_run;
use crate::{Lab, Scratch, neighbours, progress};

const MOST_USERS: usize = 12;

/// Both versions of the project, and the source files in which they differ.
#[derive(Clone)]
struct Versions<'v> {
    old: Arc<Scratch>,
    new: Arc<Scratch>,
    sources: Vec<String>,
    /// The new path of each source that got another name.
    moved: BTreeMap<String, String>,
    renamed: &'v [Renamed],
    /// The paths of counterexamples that the person ruled out.
    impossible: Vec<String>,
    /// Whether they stand for differences that are meant.
    are_intended: bool,
    deadline: Instant,
}

impl Lab {
    pub fn judge(&self, job: &JudgeJob) -> Result<Judgement, Failure> {
        let files: Vec<_> =
            job.changes.iter().map(|change| Altered::by(&self.root, change)).collect::<Result<_, _>>()?;
        let tests = files.iter().map(|file| file.path.clone()).filter(|path| is_test(path));
        let roles = role::of_each(&self.root, &files, &job.pinned.iter().cloned().chain(tests).collect::<Vec<_>>());
        let tests = Tests::of_session(self, &files, &roles, &job.pinned);
        let mut judgement = match &job.intended {
            Some(intended) => self.differences(&tests, job, intended)?,
            None => self.verdict(&tests, &job.renamed, &job.impossible)?,
        };
        let has_net = !job.pinned.is_empty() || !self.test_command.trim().is_empty();
        if has_net && judgement.tests.green && roles.contains(&Role::Data) && tests.miss_data()? {
            judgement.doubts.push("The tests pass even with that broken, so they say nothing about it.".into());
        }
        Ok(judgement)
    }

    /// The verdict on a change that was made outside a session. If `detects_suite`, `test_command` is not set.
    pub fn check(&self, change: &Change, renamed: &[Renamed], detects_suite: bool) -> Result<Judgement, Failure> {
        let roles = role::of_each(&self.root, &change.files, &[]);
        let mut judgement = if roles.iter().all(|role| *role == Role::Document) {
            Judgement { tests: nothing_to_run(), ..Evidence::default().into_judgement(None) }
        } else {
            self.verdict(&Tests::outside_session(self, &change.files, &roles, renamed, detects_suite), renamed, &[])?
        };
        let opaque = |path| format!("{path} changed as a link, a folder, an installed file or in its permissions.");
        judgement.doubts.extend(change.opaque.iter().map(opaque));
        if judgement.verdict != Verdict::Differs {
            judgement.verdict = same_if_proven(&judgement);
        }
        Ok(judgement)
    }

    fn versions<'v>(
        &self,
        tests: &Tests,
        renamed: &'v [Renamed],
        impossible: &[String],
    ) -> Result<Versions<'v>, Failure> {
        let old = copy_with(&self.root, tests.files, |file| file.before.as_deref())?;
        let new = copy_with(&self.root, tests.files, |file| file.after.as_deref())?;
        let sources: Vec<_> = tests.with_role(Role::Source).collect();
        let moved = moves::among(&sources);
        let sources = sources.iter().map(|file| file.path.clone()).filter(|path| moved.values().all(|it| it != path));
        Ok(Versions {
            old: Arc::new(old),
            new: Arc::new(new),
            sources: sources.collect(),
            moved,
            renamed,
            impossible: impossible.to_vec(),
            are_intended: false,
            deadline: Instant::now() + self.budget,
        })
    }

    fn verdict(&self, tests: &Tests, renamed: &[Renamed], impossible: &[String]) -> Result<Judgement, Failure> {
        let (outcome, judgement) = self.try_both_ways(tests, &self.versions(tests, renamed, impossible)?)?;
        let doubt =
            (!impossible.is_empty()).then_some("Behaviour differs on inputs that were ruled out as impossible.");
        Ok(concluded(judgement, tests, &outcome, doubt))
    }

    fn try_both_ways(&self, tests: &Tests, versions: &Versions) -> Result<(Outcome, Judgement), Failure> {
        thread::scope(|scope| {
            let outcome = scope.spawn(|| tests.outcome());
            progress::show("Loading both versions", 0, 0);
            let judgement = self.compare_versions(versions);
            progress::show("Running the tests", 0, 0);
            Ok((outcome.join().expect("running tests does not panic")?, judgement?))
        })
    }

    /// Each language has its own probe, and so its own evidence.
    fn compare_versions(&self, versions: &Versions) -> Result<Judgement, Failure> {
        let mut all = Evidence::default().into_judgement(None);
        for language in LANGUAGES {
            let mut sources = versions.sources.clone();
            sources.retain(|path| language_of(path).is_some_and(|it| it.name() == language.name()));
            if sources.is_empty() || all.counterexample.is_some() {
                continue;
            }
            let part = self.compare_sources(&Versions { sources, ..versions.clone() })?;
            all.inputs += part.inputs;
            all.reached.extend(part.reached);
            all.unreached.extend(part.unreached);
            all.unnoticed.extend(part.unnoticed);
            all.doubts.extend(part.doubts);
            all.counterexample = part.counterexample;
        }
        Ok(all)
    }

    /// Drives each changed file, then the files that use it where they can add anything.
    fn compare_sources(&self, versions: &Versions) -> Result<Judgement, Failure> {
        let mut evidence = Evidence::default();
        (evidence.impossible, evidence.are_intended) = (versions.impossible.clone(), versions.are_intended);
        let unparsed = versions.weigh_added_and_deleted(&mut evidence);
        let (mut traced, mut edit) = (versions.sources.clone(), None::<Edit>);
        traced.retain(|path| !unparsed.contains(path));
        let mut waiting: Vec<_> = traced.iter().rev().filter(|path| versions.has_both(path)).cloned().collect();
        let mut has_met_users = false;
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
            let traced: Vec<_> =
                traced.iter().filter_map(|path| versions.path_in(scratch, path)).map(String::from).collect();
            let path = versions.path_in(scratch, path).unwrap_or(path);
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
            (Ok(mut old), Ok(new)) => {
                moves::follow(&versions.moved, &mut old.description);
                return Ok(Some(Pair::new(old, new, versions.renamed)));
            }
            (Err(failure), _) | (_, Err(failure)) if failure.exit != Exit::Unproven => return Err(failure),
            (Err(failure), _) => evidence.doubts.push(format!("Before the change, {}", failure.cause)),
            (_, Err(failure)) if is_beyond_the_probe(&failure) => {
                evidence.doubts.push(format!("After the change, {}", failure.cause))
            }
            (_, Err(failure)) => evidence.differ(format!("importing {path}"), "succeeds".to_owned(), failure.cause),
        }
        Ok(None)
    }
}

fn concluded(mut judgement: Judgement, tests: &Tests, outcome: &Outcome, doubt: Option<&str>) -> Judgement {
    let unrunnable = |file: &Altered| format!("{} changed, and it is not code that inputs can be tried on.", file.path);
    judgement.doubts.extend(tests.with_role(Role::Data).map(unrunnable).chain(outcome.doubts.clone()));
    judgement.doubts.extend(doubt.map(Into::into));
    judgement.tests = outcome.run.clone();
    let differs = judgement.counterexample.is_some() || outcome.are_newly_red;
    judgement.verdict = if differs { Verdict::Differs } else { same_if_proven(&judgement) };
    judgement
}

fn same_if_proven(judgement: &Judgement) -> Verdict {
    if judgement.doubts.is_empty() && judgement.unreached.is_empty() { Verdict::Same } else { Verdict::Unproven }
}

impl Versions<'_> {
    /// Returns the added files that do not parse.
    fn weigh_added_and_deleted(&self, evidence: &mut Evidence) -> Vec<String> {
        let (added, deleted): (Vec<_>, Vec<_>) = self
            .sources
            .iter()
            .filter(|path| !self.has_both(path))
            .partition(|path| self.new.project().join(path).exists());
        let new = Project::open(self.new.project());
        let unparsed: Vec<_> = added.iter().filter_map(|path| new.file(path).err()).collect();
        evidence.doubts.extend(unparsed.iter().map(ToString::to_string));
        for (path, language) in added.iter().filter_map(|path| Some((path, language_of(path)?))) {
            // Even an empty file can take the place of an installed module.
            let word = language.probing().import_word(path);
            let uses_it =
                |other: &String| other != *path && neighbours::has_word(&text_in(self.new.project(), other), word);
            if !self.sources.iter().chain(self.moved.values()).any(uses_it) {
                evidence.doubts.push(format!("{path} is new, and no changed code uses it."));
            }
        }
        for (path, language) in deleted.into_iter().filter_map(|path| Some((path, language_of(path)?))) {
            let word = language.probing().import_word(path);
            // Where nothing is imported, a file's classes may have moved to any other.
            let may_live_on = language.syntax().is_all_in_classes()
                || added.iter().any(|other| language.probing().import_word(other) == word)
                || self.renamed.iter().any(|renamed| renamed.old == word);
            if may_live_on || path.split('/').rev().skip(1).chain([word]).any(|name| language.syntax().is_private(name))
            {
                evidence.doubts.push(format!("{path} is gone, and whatever still imports it may break."));
            } else {
                evidence.differ(format!("importing {path}"), "it exists".into(), "it is gone".into());
            }
        }
        unparsed.into_iter().map(|remark| remark.path).collect()
    }

    fn has_both(&self, path: &str) -> bool {
        [&self.old, &self.new].iter().all(|scratch| self.path_in(scratch, path).is_some())
    }

    fn path_in<'p>(&'p self, version: &Scratch, path: &'p str) -> Option<&'p str> {
        let paths = [Some(path), self.moved.get(path).map(String::as_str)];
        paths.into_iter().flatten().find(|path| version.project().join(path).exists())
    }

    /// Unchanged files that use a name whose meaning no comparison so far has settled.
    fn users(&self, edit: Option<&Edit>, evidence: &mut Evidence) -> Vec<String> {
        let names = edit.map(|edit| edit.unsettled_names(evidence)).unwrap_or_default();
        let is_user = |(path, text): &(String, String)| {
            let is_code = language_of(path).is_some_and(|language| !language.is_test(path));
            let is_changed = self.sources.contains(path) || self.moved.values().any(|it| it == path);
            is_code && !is_changed && names.iter().any(|name| neighbours::has_word(text, name))
        };
        let mentions =
            self.sources.iter().filter(|_| !names.is_empty()).flat_map(|path| {
                neighbours::mentioning_or(self.new.project(), path, edit.map_or(&[], |edit| &edit.words))
            });
        let users: BTreeSet<_> = mentions.filter(is_user).map(|(path, _)| path).collect();
        if users.len() > MOST_USERS {
            evidence
                .doubts
                .push(format!("{} other files use what changed, and only {MOST_USERS} were run.", users.len()));
        }
        users.into_iter().take(MOST_USERS).collect()
    }
}
