//! What the tests that a change turned red would have to expect instead.

use std::fs;

use refactor_languages::probing::{FailedTest, Revised, Revising};
use refactor_languages::{LANGUAGES, Language};
use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Target;
use refactor_schemas::jobs::{Difference, JudgeJob};
use serde_json::json;
use similar::{ChangeTag, TextDiff};

use super::altered::{contents, text};
use super::role::Role;
use super::tests::{Outcome, Tests};
use crate::bench::write_probe;
use crate::detect::test_files;
use crate::program::is_program_net;
use crate::suite::PINNED_DEADLINE;
use crate::{Lab, Scratch, sandbox};

/// Of a program's output that changed. The diff that is approved has it all.
const LINES_SHOWN: usize = 5;

pub struct Revision {
    pub differences: Vec<Difference>,
    /// To the tests as they are on disk.
    pub changes: Vec<FileChange>,
}

impl Lab {
    pub(super) fn revise(&self, tests: &Tests, job: &JudgeJob, outcome: &Outcome) -> Result<Revision, Failure> {
        let is_test = |change: &&FileChange| tests.with_role(Role::Test).any(|file| file.path == change.path);
        let changes = job.changes.iter().filter(is_test).cloned().collect();
        let mut revision = Revision { differences: Vec::new(), changes };
        let (scripts, mut failed): (Vec<_>, Vec<_>) =
            outcome.newly_failed.iter().cloned().partition(|name| is_program_net(name));
        for script in &scripts {
            self.revise_program(job, script, &mut revision)?;
        }
        for language in LANGUAGES {
            for file in self.watch(*language, job, outcome, &failed)? {
                failed.retain(|name| file.tests.iter().all(|test| !test.failed.contains(name)));
                revision.differences.extend(file.tests.iter().flat_map(|test| differences_of(&file.path, test)));
                file.text.iter().try_for_each(|text| self.put(&mut revision, &file.path, text.as_bytes()))?;
            }
        }
        failed.extend(outcome.newly_failed.is_empty().then(|| format!("`{}`", self.test_command)));
        revision.differences.extend(failed.into_iter().map(|name| failing(name, None)));
        Ok(revision)
    }

    fn put(&self, revision: &mut Revision, path: &str, new: &[u8]) -> Result<(), Failure> {
        revision.changes.retain(|change| change.path != path);
        revision.changes.push(FileChange::between(path, contents(&self.root, path)?.as_deref(), new));
        revision.changes.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(())
    }

    /// Runs the failed tests as they ran before. Where that cannot be followed, they are just reported as failing.
    fn watch(
        &self,
        language: &dyn Language,
        job: &JudgeJob,
        outcome: &Outcome,
        failed: &[String],
    ) -> Result<Vec<Revised>, Failure> {
        let paths = test_files(&self.root, language);
        if paths.is_empty() || failed.is_empty() {
            return Ok(Vec::new());
        }
        let copy = Scratch::copy_of(&self.root, &job.changes)?;
        write_probe(&copy, language)?;
        let list = copy.tools().join("failed.json");
        fs::write(&list, json!({"paths": paths, "failed": failed}).to_string())
            .map_err(|error| Failure::io("write", &list, &error))?;
        let take = |step| {
            let launch = language.probing().reviser(&self.interpreter(&copy, language)?, copy.tools(), step);
            sandbox::run(&copy, &launch, self.permits.offline(), PINNED_DEADLINE)
        };
        take(Revising::Watch)?;
        if outcome.pinned_are_red {
            self.run_test_files(&copy, &job.pinned, &[])?;
        } else {
            self.run_test_command(&copy)?;
        }
        Ok(serde_json::from_slice(&take(Revising::Revise)?.stdout).unwrap_or_default())
    }

    fn revise_program(&self, job: &JudgeJob, script: &str, revision: &mut Revision) -> Result<(), Failure> {
        let test = Some(Target { path: script.into(), symbol: None });
        let (expected, seen) = self.update_program_net(&Scratch::copy_of(&self.root, &job.changes)?, script)?;
        let known = revision.differences.len();
        for (name, new) in seen.iter().filter(|(name, new)| expected.get(*name) != Some(new)) {
            let path = format!("{}/{name}", script.trim_end_matches(".sh"));
            self.put(revision, &path, new)?;
            let (old, new) = (text(&expected.get(name).cloned()), String::from_utf8_lossy(new).into_owned());
            let [before, after] = [ChangeTag::Delete, ChangeTag::Insert].map(|tag| changed_lines(&old, &new, tag));
            revision.differences.push(Difference { what: path, before, after, key: None, test: test.clone() });
        }
        if revision.differences.len() == known {
            revision.differences.push(failing(script.into(), test));
        }
        Ok(())
    }
}

fn failing(what: String, test: Option<Target>) -> Difference {
    Difference { what, before: "passes".into(), after: Difference::FAILS.into(), key: None, test }
}

fn differences_of(path: &str, failed: &FailedTest) -> Vec<Difference> {
    let test = Target { path: path.into(), symbol: failed.name.clone() };
    if failed.changes.is_empty() {
        return vec![failing(test.to_string(), Some(test))];
    }
    let difference = |(code, before, after): &(String, String, String)| Difference {
        what: format!("{}: {code}", failed.name.as_deref().unwrap_or(path)),
        before: before.clone(),
        after: after.clone(),
        key: None,
        test: Some(test.clone()),
    };
    failed.changes.iter().map(difference).collect()
}

fn changed_lines(old: &str, new: &str, tag: ChangeTag) -> String {
    let diff = TextDiff::from_lines(old, new);
    let lines: Vec<_> = diff.iter_all_changes().filter(|line| line.tag() == tag).map(|line| line.value()).collect();
    match lines.len() {
        0 => "no such line".into(),
        1..=LINES_SHOWN => lines.concat(),
        all => format!("{}and {} more lines", lines[..LINES_SHOWN].concat(), all - LINES_SHOWN),
    }
}
