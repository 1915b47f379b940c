//! Everything that the driver takes from outside, so that it can be scripted.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, Utc};
use refactor_engine::Project;
use refactor_lab::{Detected, Lab, Permits};
use refactor_languages::Language;
use refactor_schemas::Failure;
use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::jobs::{JudgeJob, Judgement, Net, PinJob, TestRun};
use refactor_schemas::needs::{Advice, AdviceRequest, Answers, Decision, TestJob};
use refactor_schemas::settings::Settings;
use refactor_stages::{Call, Reads};
use serde_json::Value;

use crate::pending::Pending;

/// Searches end by counting. This is only the backstop.
const SEARCH_BUDGET: Duration = Duration::from_secs(120);

pub struct Edges {
    pub clock: Box<dyn Fn() -> DateTime<Utc>>,
    pub stages: Box<dyn Stages>,
    pub lab: Box<dyn Runner>,
    pub advisor: Box<dyn Advisor>,
    pub person: Box<dyn Person>,
}

pub trait Stages {
    /// The body of a message, not yet validated, and the files that it rests on.
    fn reply_to(&self, call: &Call<'_>) -> Result<(Value, Reads), Failure>;

    /// The files that the reply would rest on now.
    fn reads(&self, call: &Call<'_>) -> Result<Reads, Failure> {
        Ok(self.reply_to(call)?.1)
    }
}

pub trait Runner {
    fn detect(&self, language: &dyn Language, interpreter: &str) -> Result<Detected, Failure>;
    fn pin(&self, settings: &Settings, job: &PinJob) -> Result<Net, Failure>;
    fn judge(&self, settings: &Settings, job: &JudgeJob) -> Result<Judgement, Failure>;
    fn test(&self, settings: &Settings, job: &TestJob) -> Result<TestRun, Failure>;
}

pub trait Advisor {
    fn advise(&self, root: &Path, request: &AdviceRequest) -> Result<Advice, Failure>;
    /// A unified diff, if it has one.
    fn patch(&self, root: &Path, question: &PatchQuestion) -> Result<Option<String>, Failure>;
}

pub trait Person {
    /// Whether there is anybody to ask.
    fn is_present(&self) -> bool;
    fn respond(&mut self, pending: &Pending) -> Result<Response, Failure>;
    fn tell(&mut self, news: &str);
}

#[derive(Debug, Clone)]
pub enum Response {
    Decide(Decision),
    Answer(Answers),
    Patch(Offer),
    Allow,
    Decline,
    Pause,
    Abort,
}

/// Where the person's patch is.
#[derive(Debug, Clone)]
pub enum Offer {
    /// A unified diff. A relative path starts at the project's root.
    File(PathBuf),
    Drafts,
}

impl Edges {
    pub fn real(root: &Path, permits: Permits, person: Box<dyn Person>) -> Self {
        let lab = Box::new(RealLab { root: root.into(), permits });
        Self { clock: Box::new(Utc::now), stages: Box::new(RealStages), lab, advisor: Box::new(Builtin), person }
    }
}

struct RealStages;

impl Stages for RealStages {
    fn reply_to(&self, call: &Call<'_>) -> Result<(Value, Reads), Failure> {
        refactor_stages::reply_to(call).map(|(body, reads)| (body.to_json(), reads))
    }
}

struct RealLab {
    root: Box<Path>,
    permits: Permits,
}

impl RealLab {
    fn with(&self, settings: &Settings) -> Lab {
        lab(&self.root, settings, self.permits)
    }
}

pub fn lab(root: &Path, settings: &Settings, permits: Permits) -> Lab {
    Lab {
        root: root.into(),
        interpreter: settings.interpreter.clone(),
        test_framework: settings.test_framework.clone(),
        test_dir: settings.test_dir.clone(),
        test_command: settings.test_command.clone(),
        seed: settings.seed.into(),
        jobs: std::thread::available_parallelism().map_or(1, NonZero::get),
        budget: SEARCH_BUDGET,
        permits,
    }
}

impl Runner for RealLab {
    fn detect(&self, language: &dyn Language, interpreter: &str) -> Result<Detected, Failure> {
        refactor_lab::detect(&self.root, language, interpreter, self.permits)
    }

    fn pin(&self, settings: &Settings, job: &PinJob) -> Result<Net, Failure> {
        self.with(settings).pin(job)
    }

    fn judge(&self, settings: &Settings, job: &JudgeJob) -> Result<Judgement, Failure> {
        self.with(settings).judge(job)
    }

    fn test(&self, settings: &Settings, job: &TestJob) -> Result<TestRun, Failure> {
        self.with(settings).try_net(&job.pinned)
    }
}

struct Builtin;

impl Advisor for Builtin {
    fn advise(&self, root: &Path, request: &AdviceRequest) -> Result<Advice, Failure> {
        Ok(Advice { suggestions: refactor_advisors::builtin::suggest_names(&Project::open(root), &request.names) })
    }

    fn patch(&self, _: &Path, _: &PatchQuestion) -> Result<Option<String>, Failure> {
        Ok(None)
    }
}
