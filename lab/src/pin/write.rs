//! Turns the kept cases into a test file that has been seen to pass, twice, under conditions of its own.

use std::path::{Component, Path, PathBuf};
use std::thread;

use refactor_languages::Language;
use refactor_languages::probing::{Chosen, Description, End, Request, View, Written};
use refactor_languages::toolchain::NewTests;
use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::{Net, PinJob, TestRun};

use super::choose::Kept;
use crate::bench::Bench;
use crate::probe::Trial;
use crate::search::MOST_FUEL;
use crate::{Lab, Scratch};

pub(super) const DO_NOT_RUN: &str = "The written tests do not run";
const LONGEST_NAME: usize = 50;
const MOST_DRAFTS: usize = 4;

impl Lab {
    /// Cases that do not make a passing test are taken out of `kept`, with a note.
    pub(super) fn write_tests(
        &self,
        job: &PinJob,
        language: &dyn Language,
        bench: &Bench,
        kept: &mut Vec<Kept>,
        net: &mut Net,
    ) -> Result<(), Failure> {
        kept.sort_by_cached_key(|kept| place_in_file(kept, &bench.description));
        let mut unstable = unstable_facts(bench, language, kept, net);
        for _ in 0..MOST_DRAFTS {
            let tests: Vec<_> = kept
                .iter()
                .zip(&unstable)
                .map(|(one, unstable)| chosen(one, kept, unstable, &bench.description))
                .collect();
            let draft = |lab: &Lab| -> Result<_, Failure> {
                let path = lab.free_test_path(job, language);
                let request = Request::Write {
                    subject: &job.path,
                    file: path.rsplit('/').next().unwrap_or(&path),
                    root: &lab.way_to_root(),
                    framework: &lab.test_framework,
                    fuel: MOST_FUEL,
                    tests: &tests,
                };
                let written: Written = bench.with_probe(|probe| probe.ask(&request))?;
                Ok((lab.files(&path, &written, language), written))
            };
            let (files, written) = draft(self)?;
            // The scratch copy holds only the project, so tests for a folder outside it are tried from one inside.
            let inside = Some(self).filter(|lab| Path::new(&lab.test_dir).is_absolute());
            let inside = inside.map(|lab| draft(&Lab { test_dir: "tests".into(), ..lab.clone() })).transpose()?;
            let tried = inside.map_or_else(|| files.clone(), |(files, _)| files);
            net.tests = files;
            let is_empty = written.functions.iter().all(Option::is_none);
            let red = if is_empty { Vec::new() } else { self.red_runs(&tried, language)? };
            net.green_twice = red.is_empty() && !is_empty;
            let has_failed = |name: &String| {
                let is_it = |failed: &String| failed == name || crate::neighbours::has_word(failed, name);
                red.iter().flat_map(|run| &run.failed).any(is_it)
            };
            let stays: Vec<_> =
                written.functions.iter().map(|name| name.as_ref().is_some_and(|name| !has_failed(name))).collect();
            let mut failed: Vec<_> = written.functions.iter().flatten().filter(|name| has_failed(name)).collect();
            failed.dedup();
            net.notes.extend(failed.iter().map(|name| format!("{name} is left out: it does not pass on every run.")));
            retain_by(kept, &stays);
            retain_by(&mut unstable, &stays);
            if failed.is_empty() {
                net.notes.extend(red.first().map(|run| format!("{DO_NOT_RUN}: {}", run.output)));
                break;
            }
        }
        if !net.green_twice {
            kept.clear();
            return Ok(());
        }
        let tests = NewTests { subject: &job.path, framework: &self.test_framework, files: &net.tests };
        net.project_files = language.toolchain().enlist(&self.root, &tests);
        net.notes.extend(net.project_files.iter().map(|file| match file.base {
            Some(_) => format!("{} is edited to allow for the tests.", file.path),
            None => format!("{} is a new project for the tests.", file.path),
        }));
        Ok(())
    }

    pub(crate) fn in_test_dir(&self, name: &str) -> String {
        let path: PathBuf =
            Path::new(&self.test_dir).join(name).components().filter(|part| *part != Component::CurDir).collect();
        path.to_string_lossy().replace('\\', "/")
    }

    pub(crate) fn way_to_root(&self) -> String {
        let (folder, root) = (self.root.join(&self.test_dir), &self.root);
        let shared = folder.components().zip(root.components()).take_while(|(one, other)| one == other).count();
        let up = folder.components().skip(shared).map(|_| "..".into());
        up.chain(root.components().skip(shared).map(|part| part.as_os_str().to_string_lossy()))
            .collect::<Vec<_>>()
            .join("/")
    }

    fn free_test_path(&self, job: &PinJob, language: &dyn Language) -> String {
        let symbol = job.symbols.first().filter(|_| job.symbols.len() == 1).map(String::as_str);
        let mut paths = (1..).map(|copy| self.in_test_dir(&language.probing().test_file_name(&job.path, symbol, copy)));
        paths.find(|path| self.root.join(path).symlink_metadata().is_err()).unwrap_or_default()
    }

    fn files(&self, path: &str, written: &Written, language: &dyn Language) -> Vec<FileChange> {
        let (name, contents) = language.probing().support_file();
        let support =
            Some(self.in_test_dir(name)).filter(|path| written.needs_support && !self.root.join(path).exists());
        let support = support.map(|path| FileChange::between(path, None, contents));
        [FileChange::between(path, None, written.text.as_bytes())].into_iter().chain(support).collect()
    }

    fn red_runs(&self, files: &[FileChange], language: &dyn Language) -> Result<Vec<TestRun>, Failure> {
        let run = |environment: &[(String, String)]| {
            self.run_test_files(
                &Scratch::copy_of(&self.root, files)?,
                std::slice::from_ref(&files[0].path),
                environment,
            )
        };
        let [one, other] = language.probing().disturbances();
        let runs = thread::scope(|scope| {
            let first = scope.spawn(|| run(&one));
            [run(&other), first.join().expect("running tests does not panic")]
        });
        Ok(runs.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().filter(|run| !run.green).collect())
    }
}

fn retain_by<T>(items: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    items.retain(|_| stays.next() == Some(&true));
}

/// The labels of each case's facts that come out otherwise in a fresh process, in reverse order.
fn unstable_facts(bench: &Bench, language: &dyn Language, kept: &mut [Kept], net: &mut Net) -> Vec<Vec<String>> {
    let trials: Vec<_> =
        kept.iter().rev().map(|kept| Trial::of(&kept.observed.case, MOST_FUEL, Some(View::Tested))).collect();
    let again = bench.fresh_probe(&language.probing().disturbances()[0]).run_all(&trials);
    let sift = |(kept, ran): (&mut Kept, refactor_languages::probing::Ran)| {
        let unstable: Vec<_> = kept
            .observed
            .facts
            .iter()
            .filter(|fact| !ran.facts.contains(fact))
            .map(|fact| fact.label.clone())
            .collect();
        kept.kills.values_mut().for_each(|facts| facts.retain(|fact| !unstable.contains(&fact.label)));
        kept.kills.retain(|_, facts| !facts.is_empty());
        if let (Some(label), Some(call)) = (unstable.first(), kept.observed.case.steps.last()) {
            let note = format!("A value of {} ({label}) changes from run to run, so no test asserts it.", call.entry);
            net.notes.extend(Some(note).filter(|note| !net.notes.contains(note)));
        }
        unstable
    };
    kept.iter_mut().zip(again.into_iter().rev()).map(sift).collect()
}

/// The conditions that say most about a case: those that it is there for, and that the fewest other cases meet.
fn telling_sites(kept: &Kept, all: &[Kept], description: &Description) -> Vec<usize> {
    let sites = &description.sites;
    let purposes =
        kept.goals.iter().copied().chain(kept.kills.keys().map(|mutant| description.mutants[*mutant].statement));
    let functions: Vec<_> = purposes.map(|site| &sites[site].function).collect();
    let has_opposite = |site: usize| {
        let is_opposite =
            |other: &usize| sites[*other].kind == sites[site].kind && sites[*other].line == sites[site].line;
        [site.wrapping_sub(1), site + 1].iter().filter(|other| kept.observed.sites.contains(other)).any(is_opposite)
    };
    let is_telling = |site: &usize| {
        !sites[*site].phrase.is_empty()
            && functions.contains(&&sites[*site].function)
            && (kept.goals.contains(site) || !has_opposite(*site))
    };
    let mut telling: Vec<_> = kept.observed.sites.iter().copied().filter(is_telling).collect();
    let peers: Vec<_> = all
        .iter()
        .filter(|other| {
            functions.iter().any(|name| other.observed.sites.iter().any(|site| sites[*site].function == **name))
        })
        .collect();
    let meeting = |site: usize| {
        peers
            .iter()
            .filter(|other| other.observed.sites.iter().any(|met| sites[*met].phrase == sites[site].phrase))
            .count()
    };
    telling.retain(|site| meeting(*site) < peers.len());
    telling.sort_by_cached_key(|site| (meeting(*site), !kept.goals.contains(site), usize::MAX - site));
    let subject = |site: usize| sites[site].phrase.trim_start_matches("not ").split(' ').next();
    let first = telling.first().copied();
    let second = telling.iter().copied().find(|site| {
        first.is_some_and(|first| {
            subject(*site) != subject(first)
                && meeting(first) > 1
                && sites[*site].phrase.len() + sites[first].phrase.len() < LONGEST_NAME
        })
    });
    first.into_iter().chain(second).collect()
}

/// The step that calls the function where the case does its work, else the last one.
fn main_step(kept: &Kept, description: &Description) -> usize {
    let steps = &kept.observed.case.steps;
    let step_of = |site: &usize| {
        let defined = Some((description.sites[*site].path.clone(), description.sites[*site].function.clone()));
        steps.iter().rposition(|call| {
            description.entries.iter().any(|entry| entry.id == call.entry && entry.defined == defined)
        })
    };
    let found = kept.goals.last().and_then(step_of).filter(|step| *step > 0 && kept.observed.end == End::Finished);
    found.unwrap_or(steps.len().saturating_sub(1))
}

fn place_in_file(kept: &Kept, description: &Description) -> (Option<usize>, bool, Option<usize>) {
    let entry = kept.observed.case.steps.get(main_step(kept, description)).map(|call| &call.entry);
    let position = description.entries.iter().position(|other| Some(&other.id) == entry);
    (position, kept.observed.end != End::Finished, kept.goals.last().copied())
}

fn chosen<'k>(kept: &'k Kept, all: &[Kept], unstable: &'k [String], description: &Description) -> Chosen<'k> {
    let mut telling = telling_sites(kept, all, description);
    telling.sort_unstable();
    let phrases: Vec<_> = telling.iter().map(|site| description.sites[*site].phrase.as_str()).collect();
    let (behaviour, bug) = match &kept.observed.end {
        End::Crash { function, error, .. } => {
            (format!("crashes with {error}"), Some(format!("`{function}` does not raise this {error} on purpose.")))
        }
        End::PassedOn => ("passes a failure on".to_owned(), None),
        _ if phrases.is_empty() => (String::new(), None),
        _ => (format!("when {}", phrases.join(" and ")), None),
    };
    let needed = kept.kills.values().filter(|facts| facts.iter().all(|fact| !fact.notable));
    let also = needed.filter_map(|facts| facts.first()).map(|fact| fact.label.as_str()).collect();
    Chosen { case: &kept.observed.case, main_step: main_step(kept, description), behaviour, bug, also, unstable }
}
