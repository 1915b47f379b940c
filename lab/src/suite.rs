//! Runs the pinned tests and the project's own suite.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use refactor_languages::toolchain::{Launch, Toolchain};
use refactor_languages::{LANGUAGES, Language, language_of};
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::TestRun;
use refactor_schemas::{Exit, Failure};
use refactor_system as system;

use crate::program::is_program_net;
use crate::sandbox::{self, Finished, last_lines};
use crate::{Lab, Scratch, detect};

pub(crate) const PINNED_DEADLINE: Duration = Duration::from_secs(2 * 60);
pub(crate) const COMMAND_DEADLINE: Duration = Duration::from_secs(15 * 60);

impl Lab {
    /// The pinned files, then `test_command`, each in a fresh copy. With neither, the run is green with no test passed.
    pub fn run_tests(&self, changes: &[FileChange], pinned: &[String]) -> Result<TestRun, Failure> {
        crate::progress::show("Running the tests", 0, 0);
        let copy = || Scratch::copy_of(&self.root, changes);
        let first = if pinned.is_empty() { nothing_to_run() } else { self.run_test_files(&copy()?, pinned, &[])? };
        if !first.green || self.test_command.trim().is_empty() {
            return Ok(first);
        }
        Ok(first.and(self.run_test_command(&copy()?)?))
    }

    /// As [`Self::run_tests`] on the project as it is. Of a red run it also finds whether the pinned files are to blame.
    pub fn try_net(&self, pinned: &[String]) -> Result<TestRun, Failure> {
        let run = self.run_tests(&[], pinned)?;
        let copy = || Scratch::copy_of(&self.root, &[]);
        if run.green || pinned.is_empty() || !self.run_test_files(&copy()?, pinned, &[])?.green {
            return Ok(run);
        }
        let without = copy()?;
        // Behind a link, a file of the copy is the user's own.
        let files = pinned.iter().filter_map(|path| system::real_path(without.project().join(path)).ok());
        for path in files.filter(|path| path.starts_with(without.project())) {
            fs::remove_file(&path).map_err(|error| Failure::io("remove", &path, &error))?;
        }
        Ok(TestRun { red_without_pinned: run.is_no_redder_than(&self.run_test_command(&without)?), ..run })
    }

    /// Runs these files with `test_framework`, and program nets with the shell.
    /// `env` overrides the sandbox's variables and the language's.
    pub fn run_test_files(
        &self,
        scratch: &Scratch,
        paths: &[String],
        env: &[(String, String)],
    ) -> Result<TestRun, Failure> {
        let (scripts, mut files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| is_program_net(path));
        // What a script expects is not run.
        files.retain(|path| scripts.iter().all(|script| !Path::new(path).starts_with(script.trim_end_matches(".sh"))));
        // The scripts go first, since they leave the copy as it is.
        let run = self.run_program_nets(scratch, &scripts, env)?;
        if files.is_empty() && !scripts.is_empty() {
            return Ok(run);
        }
        if files.iter().all(|path| language_of(path).is_none()) {
            return Ok(run.and(TestRun { output: "There is no test file to run.".into(), ..TestRun::default() }));
        }
        LANGUAGES.iter().try_fold(run, |run, language| {
            let mut own = files.clone();
            own.retain(|path| language_of(path).is_some_and(|its| its.name() == language.name()));
            Ok(if own.is_empty() { run } else { run.and(self.run_framework(scratch, *language, &own, env)?) })
        })
    }

    fn run_framework(
        &self,
        scratch: &Scratch,
        language: &dyn Language,
        paths: &[String],
        env: &[(String, String)],
    ) -> Result<TestRun, Failure> {
        let toolchain = language.toolchain();
        // In a project of several languages, the setting can only be for one of them.
        let has_it = |language: &dyn Language| language.toolchain().test_frameworks().contains(&&*self.test_framework);
        let framework = match !has_it(language) && LANGUAGES.iter().any(|other| has_it(*other)) {
            true => detect(&self.root, language, &self.interpreter, self.permits)?.usable_framework(),
            false => self.test_framework.clone(),
        };
        let mut launch = toolchain.test_launch(&self.interpreter(scratch, language)?, &framework, paths)?;
        launch.env = [&toolchain.environment(scratch.project()), &launch.env, env].concat();
        let finished = sandbox::run(scratch, &launch, self.permits.offline(), PINNED_DEADLINE)?;
        let run = outcome(&finished, &[toolchain], PINNED_DEADLINE)?;
        if run.green && run.passed == 0 {
            return Ok(TestRun { green: false, output: "No test ran.".into(), ..run });
        }
        Ok(run)
    }

    /// Runs `test_command` with the system's shell.
    pub fn run_test_command(&self, scratch: &Scratch) -> Result<TestRun, Failure> {
        let finished =
            sandbox::run(scratch, &self.shell(scratch, &self.test_command)?, self.permits, COMMAND_DEADLINE)?;
        if finished.code == Some(system::COMMAND_NOT_FOUND) {
            let complaint = last_lines(&String::from_utf8_lossy(&finished.stderr));
            let cause = format!("The test command `{}` did not start: {complaint}.", self.test_command);
            return Err(Failure::new(Exit::Unavailable, cause, "Install what is missing, or correct test_command."));
        }
        let toolchains: Vec<_> = LANGUAGES.iter().map(|language| language.toolchain()).collect();
        outcome(&finished, &toolchains, COMMAND_DEADLINE)
    }

    /// Runs any command line in a fresh copy. Even a green run has its output.
    pub fn run_check(&self, line: &str) -> Result<TestRun, Failure> {
        let scratch = Scratch::copy_of(&self.root, &[])?;
        let finished = sandbox::run(&scratch, &self.shell(&scratch, line)?, self.permits, COMMAND_DEADLINE)?;
        let toolchains: Vec<_> = LANGUAGES.iter().map(|language| language.toolchain()).collect();
        let run = outcome(&finished, &toolchains, COMMAND_DEADLINE)?;
        let said = String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).trim_end().to_owned();
        Ok(if finished.code.is_some() { TestRun { output: said, ..run } } else { run })
    }

    /// A command line in which each language's usual commands mean the chosen interpreter.
    pub(crate) fn shell(&self, scratch: &Scratch, line: &str) -> Result<Launch, Failure> {
        let ([shell, flag], aliases) = (system::SHELL_LINE, scratch.tools().join("aliases"));
        let mut launch = Launch { program: shell.into(), args: vec![flag.into(), line.into()], env: Vec::new() };
        let mut search_path = vec![aliases.clone()];
        for language in LANGUAGES {
            let toolchain = language.toolchain();
            launch.env.extend(toolchain.environment(scratch.project()));
            let is_named = line.split_whitespace().any(|word| toolchain.aliases().iter().any(|alias| alias.0 == word));
            match self.executable(scratch, *language) {
                Ok(interpreter) => {
                    write_aliases(&aliases, toolchain, &interpreter)?;
                    search_path.extend(interpreter.parent().map(Path::to_owned));
                }
                Err(failure) if is_named => return Err(failure),
                // The project may well be in another language.
                Err(_) => {}
            }
        }
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        launch.env.extend(env::join_paths(search_path).map(|path| ("PATH".into(), path.to_string_lossy().into())));
        Ok(launch)
    }
}

pub(crate) fn nothing_to_run() -> TestRun {
    TestRun { green: true, ..TestRun::default() }
}

fn write_aliases(folder: &Path, toolchain: &dyn Toolchain, interpreter: &Path) -> Result<(), Failure> {
    let interpreter = interpreter.to_string_lossy();
    toolchain.aliases().iter().try_for_each(|(name, arguments)| {
        fs::create_dir_all(folder)
            .and_then(|()| system::write_alias(&folder.join(name), &[&[&*interpreter], *arguments].concat()))
            .map_err(|error| Failure::io("write to", folder, &error))
    })
}

pub(crate) fn outcome(
    finished: &Finished,
    toolchains: &[&dyn Toolchain],
    deadline: Duration,
) -> Result<TestRun, Failure> {
    let output = [&finished.stdout, &finished.stderr].map(|bytes| String::from_utf8_lossy(bytes)).join("\n");
    let readings = toolchains.iter().map(|toolchain| toolchain.read_test_output(&output));
    let readings = readings.collect::<Result<Vec<_>, _>>()?;
    let run = readings.into_iter().find(|run| *run != TestRun::default()).unwrap_or_default();
    if finished.code == Some(0) && run.failed.is_empty() {
        return Ok(TestRun { green: true, ..run });
    }
    let ending = match finished.code {
        Some(_) => String::new(),
        None if finished.timed_out => format!("The tests were stopped after {} seconds.", deadline.as_secs()),
        None => "The tests were killed: they crashed, or took too much memory or too many processes.".into(),
    };
    Ok(TestRun { green: false, output: last_lines(&format!("{}\n{ending}", output.trim())), ..run })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_met_its_deadline_is_red_and_says_so() {
        let finished = Finished { code: None, stdout: b"..".into(), stderr: Vec::new(), timed_out: true };
        let run = outcome(&finished, &[], PINNED_DEADLINE).unwrap();
        assert_eq!((run.green, &*run.output), (false, "..\nThe tests were stopped after 120 seconds."));
    }
}
