//! A net around a whole program in any language: a shell script, and the output and files that it expects.

mod script;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use heck::ToSnakeCase;
use ignore::WalkBuilder;
use refactor_languages::LANGUAGES;
use refactor_languages::toolchain::Launch;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::{Net, TestRun};
use refactor_schemas::{Exit, Failure};
use script::{SHELL_NAME, SUFFIX, UNSTABLE, Unstable};

use crate::detect::own_files;
use crate::sandbox::{self, Finished, last_lines};
use crate::suite::{PINNED_DEADLINE, outcome};
use crate::{Lab, Scratch};

/// Over a day apart, so that no part of the local time is the same.
const ZONES: [&str; 2] = ["EAST-13:47", "WEST+12"];
const LONGEST_NAME: usize = 40;
const MOST_BYTES: u64 = 16 << 20;
/// How a shell ends when it cannot find or run a command.
const NOT_STARTED: [&str; 2] = ["126", "127"];

/// The contents of a net's folder, by path.
type Seen = BTreeMap<String, Vec<u8>>;

impl Lab {
    /// Pins what `command` does in `folder` of the project. The script is the first of the files.
    pub fn pin_program(&self, folder: &str, command: &str) -> Result<Net, Failure> {
        self.check_command(command)?;
        let plain = script::text(self, folder, command, &Unstable::default());
        let first = self.observe(&plain, command, 0)?;
        // A time that is printed in whole seconds must have moved on.
        thread::sleep(Duration::from_secs(1));
        let (expected, unstable) = agreed(first, &self.observe(&plain, command, 1)?);
        let text = script::text(self, folder, command, &unstable);

        let (_, proof) = self.try_script(&text, &expected, &[], &environment(0))?;
        let proof = outcome(&proof, &[], self.budget)?;
        if !proof.green {
            let cause = format!("`{command}` does something else on each run.\n{}", proof.output);
            return Err(Failure::new(Exit::Unproven, cause, "Give it a fixed seed or input, or filter its output."));
        }
        let name = self.free_name(command);
        let files = expected.iter().map(|(path, bytes)| FileChange::between(format!("{name}/{path}"), None, bytes));
        let tests = [FileChange::between(format!("{name}.sh"), None, text.as_bytes())].into_iter().chain(files);
        let notes = notes(&expected, &unstable);
        Ok(Net { tests: tests.collect(), cases: 1, green_twice: true, notes, ..Net::default() })
    }

    /// The scripts of the project's program nets, which can be run as pinned files.
    pub fn program_nets(root: &Path) -> Vec<String> {
        own_files(root).filter(|path| is_program_net(path)).collect()
    }

    /// One test for each script. That of a failed one is its path.
    pub(crate) fn run_program_nets(
        &self,
        scratch: &Scratch,
        paths: &[String],
        env: &[(String, String)],
    ) -> Result<TestRun, Failure> {
        let mut all = TestRun { green: true, ..TestRun::default() };
        for path in paths {
            let launch = launch(&scratch.project().join(path), &[], [&environment(0), env].concat());
            let finished = sandbox::run(scratch, &launch, self.permits.offline(), PINNED_DEADLINE)?;
            let run = outcome(&finished, &[], PINNED_DEADLINE)?;
            let failed = if run.green { Vec::new() } else { vec![path.clone()] };
            all = all.and(TestRun { passed: run.green.into(), failed, ..run });
        }
        Ok(all)
    }

    /// What a net in the copy expects, and what it would expect if it were pinned now.
    pub(crate) fn update_program_net(&self, scratch: &Scratch, path: &str) -> Result<(Seen, Seen), Failure> {
        let script = scratch.project().join(path);
        let expected = read_folder(&script.with_extension(""))?;
        sandbox::run(
            scratch,
            &launch(&script, &["--update"], environment(0)),
            self.permits.offline(),
            PINNED_DEADLINE,
        )?;
        Ok((expected, read_folder(&script.with_extension(""))?))
    }

    fn check_command(&self, command: &str) -> Result<(), Failure> {
        if command.trim().is_empty() {
            return Err(Failure::new(Exit::BadInput, "The command is empty.", "Give a line that runs the program."));
        }
        if command.contains(&format!("{}/", self.root.display())) {
            let cause = "The command has the project's full path, so it would use the project and not a copy.";
            return Err(Failure::new(Exit::BadInput, cause, "Use relative paths."));
        }
        Ok(())
    }

    fn observe(&self, script: &str, command: &str, turn: usize) -> Result<Seen, Failure> {
        let (scratch, finished) = self.try_script(script, &Seen::new(), &["--update"], &environment(turn))?;
        if finished.code != Some(0) {
            let why = outcome(&finished, &[], self.budget)?.output;
            let cause = format!("`{command}` could not be watched to its end. {why}");
            return Err(Failure::new(Exit::Unproven, cause, "Give it less to do, or more time with --budget."));
        }
        let seen = read_folder(&scratch.tools().join("net"))?;
        let [status, stderr] = ["status", "stderr"].map(|name| text_of(&seen, name));
        let is_complaint = |line: &str| line.starts_with(SHELL_NAME) && line.ends_with("not found");
        if NOT_STARTED.contains(&&*status) || stderr.lines().any(is_complaint) {
            let cause = format!("`{command}` did not start. {}", last_lines(&stderr));
            let next = "Check the command. It runs in a copy of the project that has no caches or build output.";
            return Err(Failure::new(Exit::BadInput, cause, next));
        }
        Ok(seen)
    }

    /// Runs a net that is not in the project yet.
    fn try_script(
        &self,
        script: &str,
        expected: &Seen,
        args: &[&str],
        env: &[(String, String)],
    ) -> Result<(Scratch, Finished), Failure> {
        let scratch = Scratch::copy_of(&self.root, &[])?;
        let path = scratch.tools().join("net.sh");
        let files = expected.iter().map(|(name, bytes)| (scratch.tools().join("net").join(name), &bytes[..]));
        for (path, bytes) in files.chain([(path.clone(), script.as_bytes())]) {
            let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
            written.map_err(|error| Failure::io("write", &path, &error))?;
        }
        let project = [("PINNED_PROJECT".into(), scratch.project().to_string_lossy().into())];
        let launch = launch(&path, args, [env, &project].concat());
        let finished = sandbox::run(&scratch, &launch, self.permits.offline(), self.budget)?;
        Ok((scratch, finished))
    }

    fn free_name(&self, command: &str) -> String {
        let words: String = command.to_snake_case().chars().take(LONGEST_NAME).collect();
        let words = Some(words.trim_end_matches('_')).filter(|words| !words.is_empty()).unwrap_or("command");
        let number = |copy| if copy > 1 { format!("_{copy}") } else { String::new() };
        let is_free = |path: &str| self.root.join(path).symlink_metadata().is_err();
        let mut names = (1..).map(|copy| self.in_test_dir(&format!("{words}{}{SUFFIX}", number(copy))));
        names.find(|name| is_free(name) && is_free(&format!("{name}.sh"))).unwrap_or_default()
    }
}

pub(crate) fn is_program_net(path: &str) -> bool {
    path.strip_suffix(".sh").is_some_and(|name| name.ends_with(SUFFIX))
}

fn launch(script: &Path, args: &[&str], env: Vec<(String, String)>) -> Launch {
    let args = [&*script.to_string_lossy()].iter().chain(args).map(ToString::to_string).collect();
    Launch { program: "sh".into(), args, env }
}

fn environment(turn: usize) -> Vec<(String, String)> {
    let of_languages = LANGUAGES.iter().flat_map(|language| language.probing().disturbances()[turn].clone());
    of_languages.chain([("TZ".into(), ZONES[turn].into())]).collect()
}

fn read_folder(folder: &Path) -> Result<Seen, Failure> {
    let entries = WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).collect();
    if files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>() > MOST_BYTES {
        let cause = format!("The command writes over {} MiB, which is too much to keep.", MOST_BYTES >> 20);
        return Err(Failure::new(Exit::Unproven, cause, "Give it less input, or end it by deleting what is large."));
    }
    let read = |path: &Path| {
        let bytes = fs::read(path).map_err(|error| Failure::io("read", path, &error))?;
        Ok((path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into(), bytes))
    };
    files.iter().map(|file| read(file.path())).collect()
}

fn text_of(seen: &Seen, name: &str) -> String {
    String::from_utf8_lossy(seen.get(name).map_or(&[], Vec::as_slice)).trim().into()
}

/// What two runs have in common, as the script will see it.
fn agreed(mut one: Seen, other: &Seen) -> (Seen, Unstable) {
    let mut unstable = Unstable { names_vary: one.keys().ne(other.keys()), ..Unstable::default() };
    one.retain(|name, _| other.contains_key(name));
    for (name, bytes) in one.iter_mut().filter(|(name, bytes)| other[*name] != **bytes) {
        let [mut ours, theirs] =
            [&*bytes, &other[name]].map(|bytes| bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>());
        // Lines can be told apart only in text that keeps its shape.
        let is_comparable = ours.len() == theirs.len()
            && ours.last().map(|end| end.is_empty()) == theirs.last().map(|end| end.is_empty())
            && !bytes.contains(&0);
        if !is_comparable {
            ours.clear();
        }
        let lines: Vec<_> = (1..=ours.len()).filter(|line| ours[line - 1] != theirs[line - 1]).collect();
        lines.iter().for_each(|line| ours[line - 1] = UNSTABLE.as_bytes());
        *bytes = ours.join(&b'\n');
        unstable.lines.insert(name.clone(), lines);
    }
    (one, unstable)
}

fn notes(expected: &Seen, unstable: &Unstable) -> Vec<String> {
    let varies = |(name, lines): (&String, &Vec<usize>)| {
        let numbers: Vec<_> = lines.iter().map(ToString::to_string).collect();
        let place = if lines.is_empty() { String::new() } else { format!(" at line {}", numbers.join(", ")) };
        format!("`{name}` changes from run to run{place}, so that is not compared.")
    };
    let mut notes: Vec<_> = unstable.lines.iter().map(varies).collect();
    if unstable.names_vary {
        notes.push("It touches other files on each run, so only those that both runs touched are compared.".into());
    }
    let status = text_of(expected, "status");
    if status != "0" && status != UNSTABLE {
        let said = last_lines(&text_of(expected, "stderr"));
        notes.push(format!("The command fails with status {status}, and that is what is pinned.\n{said}"));
    }
    notes
}
