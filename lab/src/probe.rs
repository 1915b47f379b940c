//! One live probe. If it hangs or dies, that costs the request in hand, and the next one starts it again.

use std::io::{BufRead, BufReader, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use refactor_languages::probing::{Case, End, Fault, Patch, Ran, Request, View};
use refactor_languages::toolchain::Launch;
use refactor_schemas::{Exit, Failure};
use serde::de::DeserializeOwned;

use crate::sandbox::{self, Confined};
use crate::{Permits, Scratch};

/// A probe interrupts its own cases long before. These are for one that cannot.
const PATIENCE: Duration = Duration::from_secs(8);
const PATIENCE_AT_START: Duration = Duration::from_secs(40);
const OVERDUE: &str = "does not end";
const BEYOND_THE_PROBE: &str = "Move the code that matters into a file that needs less, and try again.";

/// All that it takes to start a probe, and to start it again.
#[derive(Clone)]
pub struct Recipe {
    pub scratch: Arc<Scratch>,
    pub launch: Launch,
    pub permits: Permits,
    pub path: String,
    pub traced: Vec<String>,
    /// Files that any import must find in the copy, traced or not.
    pub own: Vec<String>,
    /// The outside answers with which the subject imports.
    pub patches: Vec<Patch>,
    /// Counts the runs with a mutant, on all probes of this recipe.
    pub mutant_runs: Arc<AtomicUsize>,
}

pub struct Probe {
    pub recipe: Recipe,
    process: Option<Process>,
}

struct Process {
    confined: Confined,
    requests: Sender<Vec<u8>>,
    replies: Receiver<String>,
}

/// How to run a case.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    pub case: &'a Case,
    pub fuel: u32,
    pub view: Option<View>,
    pub mutant: Option<usize>,
    pub operands: bool,
}

impl<'a> Trial<'a> {
    pub fn of(case: &'a Case, fuel: u32, view: Option<View>) -> Self {
        Self { case, fuel, view, mutant: None, operands: false }
    }
}

impl Probe {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, process: None }
    }

    /// Imports the subject, and describes it if `examples` are given.
    pub fn open<T: DeserializeOwned>(&mut self, examples: Option<&[String]>) -> Result<T, Failure> {
        if self.process.is_none() {
            self.process = Some(Process::start(&self.recipe)?);
        }
        let Recipe { path, traced, own, patches, .. } = self.recipe.clone();
        self.send(&[Request::Open { path: &path, traced: &traced, own: &own, patches: &patches, examples }]);
        self.receive(PATIENCE_AT_START).map_err(|why| {
            let fault = if why == OVERDUE { Fault::Probe } else { Fault::Importing };
            not_importable(&path, &format!("importing it {why}"), fault, false)
        })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Failure> {
        self.ensure_started()?;
        self.send(std::slice::from_ref(request));
        self.receive(PATIENCE_AT_START).map_err(|why| {
            Failure::new(Exit::Unproven, format!("The probe for {} {why}.", self.recipe.path), "Try another `seed`.")
        })
    }

    pub fn run(&mut self, trial: Trial) -> Ran {
        self.run_all(&[trial]).remove(0)
    }

    /// The requests go out together, so that the probe never waits for the next one.
    pub fn run_all(&mut self, trials: &[Trial]) -> Vec<Ran> {
        self.recipe
            .mutant_runs
            .fetch_add(trials.iter().filter(|trial| trial.mutant.is_some()).count(), Ordering::Relaxed);
        let mut results = Vec::with_capacity(trials.len());
        while results.len() < trials.len() {
            if let Err(failure) = self.ensure_started() {
                results.resize(trials.len(), lost(failure.cause));
                break;
            }
            let request =
                |&Trial { case, fuel, view, mutant, operands }| Request::Run { case, fuel, view, mutant, operands };
            self.send(&trials[results.len()..].iter().map(request).collect::<Vec<_>>());
            while results.len() < trials.len() && self.process.is_some() {
                results.push(self.receive(PATIENCE).unwrap_or_else(|why| lost(format!("it {why}"))));
            }
        }
        results
    }

    fn ensure_started(&mut self) -> Result<(), Failure> {
        if self.process.is_none() {
            self.open::<serde::de::IgnoredAny>(None)?;
        }
        Ok(())
    }

    fn send(&self, requests: &[Request]) {
        let mut lines = Vec::new();
        for request in requests {
            serde_json::to_writer(&mut lines, request).expect("requests have only string keys");
            lines.push(b'\n');
        }
        // A probe that has died shows when its reply is due.
        let _ = self.process.as_ref().map(|process| process.requests.send(lines));
    }

    /// An error completes the sentence "It …".
    fn receive<T: DeserializeOwned>(&mut self, patience: Duration) -> Result<T, String> {
        let mut process = self.process.take().ok_or("was not started")?;
        let line = process.replies.recv_timeout(patience).map_err(|error| {
            process.confined.kill();
            match (error, process.confined.stderr_tail().trim()) {
                (mpsc::RecvTimeoutError::Timeout, _) => OVERDUE.to_owned(),
                (_, "") => "ends the process".to_owned(),
                (_, said) => format!("ends the process, saying: {said}"),
            }
        })?;
        let reply = serde_json::from_str(&line).map_err(|error| format!("gives a garbled reply ({error})"))?;
        self.process = Some(process);
        Ok(reply)
    }
}

impl Process {
    fn start(recipe: &Recipe) -> Result<Self, Failure> {
        let mut confined = sandbox::spawn(&recipe.scratch, &recipe.launch, recipe.permits.offline())?;
        let (mut stdin, stdout) = confined.take_pipes();
        let (requests, outbox) = mpsc::channel::<Vec<u8>>();
        let (inbox, replies) = mpsc::channel();
        thread::spawn(move || outbox.iter().try_for_each(|line| stdin.write_all(&line)));
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| inbox.send(line))
        });
        Ok(Self { confined, requests, replies })
    }
}

pub fn not_importable(path: &str, why: &str, fault: Fault, lacks_a_package: bool) -> Failure {
    let next = match fault {
        _ if lacks_a_package => "Install what is missing, or set `interpreter` to an environment that has it.",
        Fault::Compiling => "Mend the error, or restore the project's packages, and try again.",
        Fault::Probe => BEYOND_THE_PROBE,
        Fault::Importing => "Move what runs at import into a function, or behind the file's main guard, and try again.",
    };
    Failure::new(Exit::Unproven, format!("{path} cannot be run: {why}."), next)
}

/// Whether a failure to import says nothing about the code.
pub fn is_beyond_the_probe(failure: &Failure) -> bool {
    failure.next == BEYOND_THE_PROBE
}

fn lost(why: String) -> Ran {
    let end = End::Unusable(why);
    Ran {
        end,
        steps: 0,
        ticks: 0,
        imports: 0,
        hits: Vec::new(),
        asked: Vec::new(),
        facts: Vec::new(),
        operands: Vec::new(),
    }
}
