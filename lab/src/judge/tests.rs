//! What the pinned tests and the project's own say of a change, and whether they can be believed.

use std::collections::BTreeSet;
use std::path::Path;

use refactor_engine::only_names_changed;
use refactor_languages::LANGUAGES;
use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::TestRun;

use super::altered::{Altered, copy_with, files_in, text};
use super::role::{Role, is_pinned};
use crate::detect::test_files;
use crate::neighbours::has_word;
use crate::suite::nothing_to_run;
use crate::{Lab, Scratch};

/// No language can load this.
const BROKEN: &[u8] = b")(\n";

#[derive(Default)]
pub struct Outcome {
    /// After the change.
    pub run: TestRun,
    pub are_newly_red: bool,
    /// The names of those that passed before, and whether they are pinned ones.
    pub newly_failed: Vec<String>,
    pub pinned_are_red: bool,
    pub doubts: Vec<String>,
}

/// A change, and the tests that it must meet.
pub struct Tests<'t> {
    pub files: &'t [Altered],
    roles: &'t [Role],
    lab: &'t Lab,
    pinned: Vec<String>,
    /// Tests that were edited or deleted, and run as they were.
    restored: Vec<&'t Altered>,
    /// Whether one of those uses a name that was changed on purpose, and so may fail for that alone.
    has_old_names: bool,
    detects_suite: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Code {
    Old,
    New,
    Broken,
}

impl Lab {
    /// The tests that `pin` has written in a project.
    pub fn pinned_files(root: &Path) -> Vec<String> {
        files_in(root).filter(|path| is_pinned(path)).collect()
    }
}

impl<'t> Tests<'t> {
    /// A session has already held its edits to tests to the renames.
    pub fn of_session(lab: &'t Lab, files: &'t [Altered], roles: &'t [Role], pinned: &[String]) -> Self {
        let pinned = pinned.to_vec();
        Self { files, roles, lab, pinned, restored: Vec::new(), has_old_names: false, detects_suite: false }
    }

    pub fn outside_session(
        lab: &'t Lab,
        files: &'t [Altered],
        roles: &'t [Role],
        renamed: &[Renamed],
        detects_suite: bool,
    ) -> Self {
        let in_change = files.iter().map(|file| file.path.clone()).filter(|path| is_pinned(path));
        let pinned: BTreeSet<_> = Lab::pinned_files(&lab.root).into_iter().chain(in_change).collect();
        let tests = Self::of_session(lab, files, roles, &Vec::from_iter(pinned));
        let is_edited = |file: &&Altered| match (&file.before, &file.after) {
            (Some(old), Some(new)) => only_names_changed(&file.path, old, new, renamed).is_err(),
            (old, _) => old.is_some(),
        };
        let restored: Vec<_> = tests.with_role(Role::Test).filter(is_edited).collect();
        let mut old_names = renamed.iter().filter_map(|renamed| renamed.old.rsplit('.').next());
        let has_old_names = old_names.any(|name| restored.iter().any(|file| has_word(&text(&file.before), name)));
        Self { restored, has_old_names, detects_suite, ..tests }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'t Altered> + use<'t> {
        self.files.iter().zip(self.roles).filter(move |(_, own)| **own == role).map(|(file, _)| file)
    }

    pub fn outcome(&self) -> Result<Outcome, Failure> {
        let edited = |file: &&Altered| {
            let how = if file.after.is_some() { "changed by more than the known renames" } else { "deleted" };
            format!("{} was {how}. The tests ran with it as it was.", file.path)
        };
        let doubts = self.restored.iter().map(edited).collect();
        let mut outcome = Outcome { run: nothing_to_run(), doubts, ..Outcome::default() };
        if !self.pinned.is_empty() {
            let run = |code| self.lab.run_test_files(&self.copy(code, true)?, &self.pinned, &[]);
            outcome.run = run(Code::New)?;
            if !outcome.run.green {
                outcome.pinned_are_red = true;
                self.blame(&run(Code::Old)?, &run, &mut outcome)?;
                return Ok(outcome);
            }
        }
        match self.try_suite(&mut outcome) {
            // Nobody asked for this suite, so it must not cost them the rest of the evidence.
            Err(failure) if self.detects_suite => outcome.doubts.push(format!("The tests did not start. {failure}")),
            result => result?,
        }
        Ok(outcome)
    }

    fn try_suite(&self, outcome: &mut Outcome) -> Result<(), Failure> {
        let lab = Lab { test_command: self.command()?, ..self.lab.clone() };
        if lab.test_command.trim().is_empty() {
            return Ok(());
        }
        let has_added = self.with_role(Role::Test).any(|file| file.before.is_none());
        let mut before = lab.run_test_command(&self.copy(Code::Old, false)?)?;
        // A runner fails where it finds nothing, as when the only tests are pinned ones that are not yet committed.
        let needs_added = has_added && !before.green && before.failed.is_empty();
        let run = |code| lab.run_test_command(&self.copy(code, needs_added)?);
        if needs_added {
            before = run(Code::Old)?;
        }
        let after = run(Code::New)?;
        let pinned = std::mem::replace(&mut outcome.run, after.clone());
        if !after.green || !before.green {
            return self.blame(&before, &run, outcome);
        }
        outcome.doubts.extend(has_shrunk(&before, &after));
        if has_added && !needs_added {
            let all = lab.run_test_command(&self.copy(Code::New, true)?)?;
            let red = (!all.green).then(|| "The tests fail once the added ones are among them.".to_owned());
            outcome.doubts.extend(red.or(has_shrunk(&after, &all)));
        }
        let can_break = self.with_role(Role::Source).any(|file| file.after.is_some());
        let command = &lab.test_command;
        // A suite may reach the changed code through added tests alone, such as pinned ones.
        let cannot_fail = can_break && lab.run_test_command(&self.copy(Code::Broken, true)?)?.green;
        let doubt = match after {
            _ if cannot_fail => format!(
                "`{command}` passes even with the changed files broken. It runs no test of them, cannot fail, or imports an installed copy."
            ),
            TestRun { passed: 0, skipped: 1.., .. } => format!("`{command}` skips every test."),
            _ => {
                outcome.run = pinned.and(after);
                return Ok(());
            }
        };
        outcome.doubts.extend((!self.detects_suite).then_some(doubt));
        outcome.run = pinned;
        Ok(())
    }

    /// Whether the tests pass even with the changed files broken that no probe can run.
    pub fn miss_data(&self) -> Result<bool, Failure> {
        let broken = |file: &Altered| {
            let is_data = self.with_role(Role::Data).any(|other| other.path == file.path);
            let after = if is_data { BROKEN } else { file.after.as_deref().unwrap_or_default() };
            FileChange::between(&file.path, file.before.as_deref(), after)
        };
        Ok(self.lab.run_tests(&self.files.iter().map(broken).collect::<Vec<_>>(), &self.pinned)?.green)
    }

    /// A detected suite is that of the old version, so that deleting it does not hide it.
    fn command(&self) -> Result<String, Failure> {
        if !self.detects_suite {
            return Ok(self.lab.test_command.clone());
        }
        let has_old_tests = self.with_role(Role::Test).next().is_some();
        let old = has_old_tests.then(|| self.copy(Code::Old, false)).transpose()?;
        let root = old.as_ref().map_or(&*self.lab.root, Scratch::project);
        let mut commands = LANGUAGES.iter().map(|language| {
            let mut tests = test_files(root, *language);
            tests.retain(|path| !is_pinned(path));
            language.toolchain().test_habits(root, &tests).command
        });
        Ok(commands.find(|command| !command.is_empty()).unwrap_or_default())
    }

    /// Finds whether the change is at fault, when `before` or the outcome's run is red.
    fn blame(
        &self,
        before: &TestRun,
        run: &dyn Fn(Code) -> Result<TestRun, Failure>,
        outcome: &mut Outcome,
    ) -> Result<(), Failure> {
        let is_redder = |run: &TestRun| (before.green || !before.failed.is_empty()) && !run.is_no_redder_than(before);
        if !before.green {
            outcome.doubts.push("The tests were red before the change.".into());
        }
        if !is_redder(&outcome.run) {
            return Ok(());
        }
        if self.has_old_names {
            outcome.doubts.push("The old tests fail, perhaps only because they use the old names.".into());
        } else if is_redder(&run(Code::New)?) {
            outcome.are_newly_red = true;
            outcome.newly_failed =
                outcome.run.failed.iter().filter(|name| !before.failed.contains(name)).cloned().collect();
        } else {
            outcome.doubts.push("The tests failed once after the change, and not a second time.".into());
        }
        Ok(())
    }

    /// The project with this version of the code and the old tests, and with the added tests if `has_added`.
    fn copy(&self, code: Code, has_added: bool) -> Result<Scratch, Failure> {
        let is = |file: &Altered, role| self.with_role(role).any(|other| other.path == file.path);
        copy_with(&self.lab.root, self.files, |file| match code {
            _ if file.before.is_none() && is(file, Role::Test) => file.after.as_deref().filter(|_| has_added),
            Code::Old => file.before.as_deref(),
            _ if self.restored.iter().any(|other| other.path == file.path) => file.before.as_deref(),
            Code::Broken if is(file, Role::Source) => file.after.as_ref().map(|_| BROKEN),
            _ => file.after.as_deref(),
        })
    }
}

fn has_shrunk(before: &TestRun, after: &TestRun) -> Option<String> {
    let counts = |run: &TestRun| format!("{} passed and {} skipped", run.passed, run.skipped);
    (after.passed < before.passed || after.skipped > before.skipped)
        .then(|| format!("Tests are left out: they went from {} to {}.", counts(before), counts(after)))
}
