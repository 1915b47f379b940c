//! Calling a stage, holding its reply to the rules, and meeting the needs that take no decision.

use refactor_languages::language_of;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Refactoring;
use refactor_schemas::jobs::Difference;
use refactor_schemas::message::{Body, Party};
use refactor_schemas::needs::{Review, Scope, Task};
use refactor_schemas::settings::Settings;
use refactor_schemas::{Exit, Failure};
use refactor_stages::{CHARACTERISE, Call, Work, ruled_intended};

use super::gates::why_nothing_is_pinned;
use super::{Draft, Driver, breach};
use crate::ledger::Ledger;
use crate::machine::Spot;
use crate::pending::describe;
use crate::{config, diff, patch};

impl Driver {
    pub(super) fn call<'a>(&'a self, at: Spot, settings: &'a Settings) -> Call<'a> {
        let ledger = self.ledger();
        Call {
            root: &self.session.store.root,
            stage: at.stage,
            work: ledger.unit(at.iteration).map_or(Work::Agenda, Work::Unit),
            settings,
            earlier: ledger.earlier(),
            exchanges: ledger.exchanges(),
        }
    }

    pub(super) fn call_stage(&mut self, at: Spot) -> Result<(), Failure> {
        let settings = config::as_frozen(&self.session)?;
        let call = self.call(at, &settings);
        let (body, reads) = self.edges.stages.reply_to(&call)?;
        let entry =
            self.admit(Draft { from: Party::Stage(at.stage), answers: self.ledger().request(), body, reads })?;
        let mut news = None;
        match &entry.message.body {
            Body::Judge(job) => {
                check_test_edits(&call, &job.changes)?;
                check_rulings(&call, job.intended.as_deref().unwrap_or_default(), &[])?;
            }
            Body::Task(task) => check_rulings(&call, &[], &task.intended)?,
            Body::Review(review) => self.check_result(&call, review)?,
            Body::Done(done) if !call.exchanges.is_empty() => {
                let failure = done.failure.as_ref().map(|failure| format!("{failure}\n")).unwrap_or_default();
                news = self.ledger().unit(at.iteration).map(|unit| format!("{failure}Nothing was written for {unit}."));
            }
            _ => {}
        }
        self.record(entry)?;
        // The exit gate is about to give that failure as its own.
        if let Some(news) = news.filter(|_| why_nothing_is_pinned(self.ledger()).is_none()) {
            self.tell_finished(&news);
        }
        Ok(())
    }

    pub(super) fn tell_finished(&mut self, news: &str) {
        self.edges.person.tell(&format!("{news} It is safe to stop here, or to /clear an agent's context."));
    }

    /// A result is offered only with evidence from this iteration that allows it, and for the files as they are.
    pub(super) fn check_result(&self, call: &Call<'_>, review: &Review) -> Result<(), Failure> {
        let Some(job) = review.result_of else { return Ok(()) };
        let is_current = call.exchanges.iter().any(|exchange| exchange.id == job);
        match self.ledger().proposal(review) {
            Some(proposal) if is_current && proposal.may_be_offered() => {
                diff::of_changes(call.root, &proposal.changes()).map(drop)
            }
            _ => Err(breach(format!("Stage {} offered a result that its evidence does not allow.", call.stage))),
        }
    }

    pub(super) fn serve(&mut self) -> Result<(), Failure> {
        let (ledger, settings) = (Ledger(self.session.entries()), config::as_frozen(&self.session)?);
        let (Some(need), Some(at)) = (ledger.open_need(), ledger.phase().spot()) else {
            return Err(breach("The session waits for a request that it does not have.".into()));
        };
        if need.body.is_job() {
            self.edges.person.tell(&format!("{}...", describe(&need.body)));
        }
        let lab = &self.edges.lab;
        let draft = match &need.body {
            Body::Task(task) => self.delegate(task, self.call(at, &settings))?,
            Body::Pin(job) => from_lab(lab.pin(&settings, job).map(Body::Net))?,
            Body::Judge(job) => from_lab(lab.judge(&settings, job).map(Body::Judgement))?,
            Body::Test(job) => from_lab(lab.test(&settings, job).map(Body::TestRun))?,
            other => return Err(breach(format!("Nothing can meet a need of kind `{}`.", other.kind()))),
        };
        self.post(draft.answering(need.id))
    }

    /// Has stage 1 edit tests for another stage, and holds it to the task's scope.
    fn delegate(&self, task: &Task, asker: Call<'_>) -> Result<Draft, Failure> {
        let call = Call { stage: CHARACTERISE, work: Work::Task(task), exchanges: Vec::new(), ..asker };
        let (body, reads) = self.edges.stages.reply_to(&call)?;
        let draft = Draft { from: Party::Stage(CHARACTERISE), answers: self.ledger().phase().need(), body, reads };
        if let Body::TestEdits(edits) = self.admit(draft.clone())?.message.body {
            edits.changes.iter().try_for_each(|change| check_scope(&call, task, change))?;
        }
        Ok(draft)
    }
}

/// A missing toolchain or sandbox says nothing about the code, so it is no result: the job stays open.
fn from_lab(result: Result<Body, Failure>) -> Result<Draft, Failure> {
    match result {
        Err(failure) if failure.exit == Exit::Unavailable => {
            let then = "Then `refactor resume` goes on; with `--reconfigure --set KEY=VALUE` it changes a setting.";
            Err(Failure { next: format!("{}\n{then}", failure.next), ..failure })
        }
        result => Ok(Draft::new(Party::Lab, &result.unwrap_or_else(Body::Failed))),
    }
}

fn check_scope(call: &Call<'_>, task: &Task, change: &FileChange) -> Result<(), Failure> {
    let exceeded = |how: String| breach(format!("Stage 1 exceeded the scope of its task: {how}."));
    let sides = || {
        let old =
            refactor_sessions::read(&call.root.join(&change.path))?.filter(|_| call.earlier.is_test(&change.path));
        let old = old.ok_or_else(|| exceeded(format!("{} is not an existing test", change.path)))?;
        change.apply(Some(&old)).map(|new| (old, new))
    };
    match task.scope {
        Scope::NamesOnly => {
            let (old, new) = sides()?;
            refactor_engine::only_names_changed(&change.path, &old, &new, &task.renamed).map_err(|it| it.to_string())
        }
        Scope::ConstructorCalls => {
            let (old, new) = sides()?;
            only_stand_ins_changed(&change.path, [&old, &new], &task.refactorings)
        }
        Scope::Expectations => patch::only_these_tests(call.root, &call.earlier, &task.intended, change),
    }
    .map_err(exceeded)
}

fn only_stand_ins_changed(path: &str, sides: [&[u8]; 2], refactorings: &[Refactoring]) -> Result<(), String> {
    let parameters = refactorings.iter().filter_map(|refactoring| match refactoring {
        Refactoring::Inject { name, .. } => Some(name.as_str()),
        _ => None,
    });
    let parameters: Vec<_> = parameters.collect();
    match sides.map(|side| language_of(path)?.probing().without_stand_ins(str::from_utf8(side).ok()?, &parameters)) {
        [Some(old), Some(new)] if old == new => Ok(()),
        _ => Err(format!("{path} changes in more than how its stand-ins are passed")),
    }
}

/// A stage may treat a difference as intended only on the person's word.
fn check_rulings(call: &Call<'_>, keys: &[String], tests: &[Difference]) -> Result<(), Failure> {
    let ruled = ruled_intended(&call.exchanges);
    if keys.iter().all(|key| ruled.iter().any(|it| it.key.as_ref() == Some(key)))
        && tests.iter().all(|it| ruled.contains(&it))
    {
        return Ok(());
    }
    Err(breach(format!("Stage {} took a difference for intended that nobody ruled so.", call.stage)))
}

/// Only stage 1 writes tests: those in another stage's batch must be exactly what its last task returned.
fn check_test_edits(call: &Call<'_>, changes: &[FileChange]) -> Result<(), Failure> {
    let allowed = match call.exchanges.last().map(|exchange| &exchange.reply) {
        Some(Body::TestEdits(edits)) => edits.changes.as_slice(),
        _ => &[],
    };
    if changes.iter().filter(|change| call.earlier.is_test(&change.path)).eq(allowed) {
        return Ok(());
    }
    Err(breach(format!("Stage {} proposed edits to tests that are not those of stage 1.", call.stage)))
}
