//! How a stage gets what it needs. A stage is straight-line code that is replayed from the start of its iteration:
//! a need that has been met returns its journalled reply, and the first one that has not suspends the stage.

use refactor_engine::Project;
use refactor_schemas::advice::{NameQuestion, PatchQuestion, Suggestion};
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::{JudgeJob, Judgement, Net, PinJob};
use refactor_schemas::message::Body;
use refactor_schemas::needs::{AdviceRequest, Answers, Decision, Questions, Review, Task};
use refactor_schemas::{Digest, Exit, Failure};

use crate::{Call, Reads};

/// A need of the current iteration, and its reply.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub id: u64,
    pub need: Body,
    pub reads: Digest,
    pub reply: Body,
}

pub(crate) enum Stop {
    Needs(Box<Body>),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

pub(crate) enum Ran<T> {
    /// With the job's id, by which a review refers to it.
    Finished(u64, T),
    Failed(Failure),
    Declined,
}

pub(crate) struct Desk<'a> {
    pub call: &'a Call<'a>,
    pub project: &'a Project,
    unused: Vec<&'a Exchange>,
    /// Files that the engine has not read.
    relied_on: Reads,
}

impl<'a> Desk<'a> {
    pub fn new(call: &'a Call<'a>, project: &'a Project) -> Self {
        Self { call, project, unused: call.exchanges.iter().collect(), relied_on: Reads::new() }
    }

    /// From here on, a change to these files voids what is asked.
    pub fn rely_on<'p>(&mut self, paths: impl IntoIterator<Item = &'p String>) {
        let read = |path: &String| Some((path.clone(), Digest::of(std::fs::read(self.call.root.join(path)).ok()?)));
        self.relied_on.extend(paths.into_iter().filter_map(read));
    }

    pub fn reads(&self) -> Reads {
        self.relied_on.clone().into_iter().chain(self.project.files_read()).collect()
    }

    /// Nothing if neither the advisor nor the person gives one.
    pub fn patch(&mut self, question: PatchQuestion) -> Result<Option<&'a [FileChange]>, Stop> {
        self.rely_on(&question.files);
        match &self.need(Body::WantPatch(question))?.reply {
            Body::Patch(patch) => Ok(Some(&patch.changes)),
            Body::Declined(_) => Ok(None),
            other => Err(misfit(other)),
        }
    }

    pub fn ask(&mut self, questions: Questions) -> Result<&'a Answers, Stop> {
        match &self.need(Body::Ask(questions))?.reply {
            Body::Answers(answers) => Ok(answers),
            other => Err(misfit(other)),
        }
    }

    pub fn advise(&mut self, names: Vec<NameQuestion>) -> Result<&'a [Suggestion], Stop> {
        match &self.need(Body::Advise(AdviceRequest { names }))?.reply {
            Body::Advice(advice) => Ok(&advice.suggestions),
            other => Err(misfit(other)),
        }
    }

    /// An accepted result never comes back: the orchestrator writes it, and that ends the iteration.
    pub fn review(&mut self, review: Review) -> Result<&'a Decision, Stop> {
        match &self.need(Body::Review(review))?.reply {
            Body::Decision(decision) => Ok(decision),
            other => Err(misfit(other)),
        }
    }

    pub fn delegate(&mut self, task: Task) -> Result<&'a [FileChange], Stop> {
        match &self.need(Body::Task(task))?.reply {
            Body::TestEdits(edits) => Ok(&edits.changes),
            other => Err(misfit(other)),
        }
    }

    pub fn pin(&mut self, job: PinJob) -> Result<Ran<&'a Net>, Stop> {
        let exchange = self.need(Body::Pin(job))?;
        match &exchange.reply {
            Body::Net(net) => Ok(Ran::Finished(exchange.id, net)),
            other => unfinished(other),
        }
    }

    pub fn judge(&mut self, job: JudgeJob) -> Result<Ran<&'a Judgement>, Stop> {
        let exchange = self.need(Body::Judge(job))?;
        match &exchange.reply {
            Body::Judgement(judgement) => Ok(Ran::Finished(exchange.id, judgement)),
            other => unfinished(other),
        }
    }

    /// Each reply is used once, so the same plan after a rejection is put to the person again. It holds only for
    /// the files as they were read, except that a question carries its own context and is never asked twice.
    fn need(&mut self, need: Body) -> Result<&'a Exchange, Stop> {
        let reads = Digest::of_json(&self.reads());
        let fits = |met: &&Exchange| met.need == need && (met.reads == reads || matches!(need, Body::Ask(_)));
        match self.unused.iter().position(fits) {
            Some(index) => Ok(self.unused.remove(index)),
            None => Err(Stop::Needs(Box::new(need))),
        }
    }
}

fn unfinished<T>(reply: &Body) -> Result<Ran<T>, Stop> {
    match reply {
        Body::Failed(failure) => Ok(Ran::Failed(failure.clone())),
        Body::Declined(_) => Ok(Ran::Declined),
        other => Err(misfit(other)),
    }
}

fn misfit(reply: &Body) -> Stop {
    let cause = format!("A message of kind `{}` does not answer what was asked.", reply.kind());
    Failure::new(Exit::Integrity, cause, "Report this, with the session's journal.").into()
}
