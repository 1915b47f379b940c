//! A subject, imported and described, with a probe for each job.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use refactor_languages::Language;
use refactor_languages::probing::{Description, Hits, Opened, Ran, SeamKind};
use refactor_languages::toolchain::Launch;
use refactor_schemas::Failure;
use refactor_schemas::code::Remark;

use crate::inputs::Inputs;
use crate::probe::{Probe, Recipe, Trial, not_importable};
use crate::{Lab, Scratch};

const TRIES_TO_IMPORT: usize = 40;
const TRIALS_A_BATCH: usize = 24;

pub struct Bench {
    pub description: Description,
    /// The sites that importing the subject runs.
    pub import_hits: Hits,
    /// The libraries and types that something stands in for.
    pub substituted: Vec<String>,
    pub left_out: Vec<Remark>,
    pub recipe: Recipe,
    pub deadline: Instant,
    probes: Vec<Mutex<Probe>>,
}

/// What to put on a bench.
pub struct Subject<'a> {
    pub language: &'static dyn Language,
    pub path: &'a str,
    pub traced: &'a [String],
    /// Test files whose arguments seed the search.
    pub examples: &'a [String],
    pub deadline: Instant,
}

impl Lab {
    pub(crate) fn bench(&self, scratch: &Arc<Scratch>, subject: &Subject, jobs: usize) -> Result<Bench, Failure> {
        let mut first = Probe::new(Recipe {
            scratch: scratch.clone(),
            launch: self.install_probe(scratch, subject.language)?,
            permits: self.permits,
            path: subject.path.to_owned(),
            traced: subject.traced.to_vec(),
            own: subject.traced.to_vec(),
            patches: Vec::new(),
            mutant_runs: Arc::default(),
        });
        let opened = import(&mut first, subject.examples, self.seed)?;
        let recipe = first.recipe.clone();
        let others = (1..jobs).map(|_| Probe::new(recipe.clone()));
        let probes = [first].into_iter().chain(others).map(Mutex::new).collect();
        Ok(Bench {
            description: opened.description,
            import_hits: opened.hits,
            substituted: opened.substituted,
            left_out: opened.left_out,
            recipe,
            deadline: subject.deadline,
            probes,
        })
    }

    fn install_probe(&self, scratch: &Scratch, language: &dyn Language) -> Result<Launch, Failure> {
        write_probe(scratch, language)?;
        let mut launch = language.probing().launch(&self.interpreter(scratch, language)?, scratch.tools());
        launch.env.splice(..0, language.toolchain().environment(scratch.project()));
        Ok(launch)
    }
}

pub fn write_probe(scratch: &Scratch, language: &dyn Language) -> Result<(), Failure> {
    for (name, contents) in language.probing().files() {
        let path = scratch.tools().join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents));
        written.map_err(|error| Failure::io("write", &path, &error))?;
    }
    Ok(())
}

/// Code that works at import may need its stubs to answer in a certain way, so this tries several.
fn import(probe: &mut Probe, examples: &[String], seed: u64) -> Result<Opened, Failure> {
    let mut chance = fastrand::Rng::with_seed(seed);
    let mut opened: Opened = probe.open(Some(examples))?;
    let mut asked = Vec::new();
    for attempt in 0..TRIES_TO_IMPORT {
        asked.append(&mut opened.asked);
        let failed = opened.failure.is_some();
        let inputs = Inputs::new(&opened.description);
        let seams = opened.description.seams.iter().filter(|seam| match seam.kind {
            SeamKind::Answers => asked.contains(&seam.name),
            kind => kind == SeamKind::Value && failed,
        });
        let patches: Vec<_> = seams.map(|seam| inputs.patch(seam, &mut chance, attempt == 0)).collect();
        if patches.is_empty()
            || (!failed
                && patches.iter().all(|patch| probe.recipe.patches.iter().any(|given| given.seam == patch.seam)))
        {
            break;
        }
        probe.recipe.patches = patches;
        opened = probe.open(Some(examples))?;
    }
    match opened.failure {
        None => Ok(opened),
        Some(why) => Err(not_importable(&probe.recipe.path, &why, opened.fault, opened.lacks_a_package)),
    }
}

impl Bench {
    /// Whether the time cap has cut in.
    pub fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Does `work` for each item, on all probes at once. The results are in the items' order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&mut Probe, &T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let share = |probe: &Mutex<Probe>| {
            let mut probe = probe.lock().expect("no worker has panicked");
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            taken.map_while(|index| Some((index, work(&mut probe, items.get(index)?)))).collect::<Vec<_>>()
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> =
                self.probes.iter().take(items.len()).map(|probe| scope.spawn(|| share(probe))).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("no worker has panicked")).collect()
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    pub fn run_all(&self, trials: &[Trial]) -> Vec<Ran> {
        let batches: Vec<_> = trials.chunks(TRIALS_A_BATCH).collect();
        self.map(&batches, |probe, batch| probe.run_all(batch)).into_iter().flatten().collect()
    }

    pub fn with_probe<R>(&self, work: impl FnOnce(&mut Probe) -> R) -> R {
        work(&mut self.probes[0].lock().expect("no worker has panicked"))
    }

    /// A probe that has run nothing yet, on the code without instruments, with these variables added.
    pub fn fresh_probe(&self, environment: &[(String, String)]) -> Probe {
        let mut recipe = Recipe { traced: Vec::new(), ..self.recipe.clone() };
        recipe.launch.env.extend_from_slice(environment);
        Probe::new(recipe)
    }
}
