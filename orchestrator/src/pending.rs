//! What a session is waiting for. It comes from the journal and the files that it names: no stage runs.

use std::path::PathBuf;

use refactor_advisors::prompt::SYSTEM;
use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::consulting::Advisor;
use refactor_schemas::jobs::{PinJob, Verdict};
use refactor_schemas::message::{Body, Message};
use refactor_schemas::needs::{Answers, Decision, Item, Question, parts};
use refactor_schemas::settings::Run;
use refactor_schemas::{Digest, Exit, Failure};
use refactor_sessions::digest_of;
use refactor_stages::{Reads, count};
use serde::Serialize;
use serde_json::Value;

use crate::edges::Response;
use crate::ledger::{Ledger, Proposal};
use crate::machine::{Phase, Spot};
use crate::patch::drafts;
use crate::{Session, asking, config, diff, evidence};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Approval,
    Question,
    Advice,
    Run,
}

#[derive(Debug, Clone, Serialize)]
pub struct Pending {
    pub kind: Kind,
    pub digest: Digest,
    pub summary: String,
    pub details: Vec<String>,
    pub items: Vec<Item>,
    /// Those that have no answer yet.
    pub questions: Vec<Question>,
    pub verdict: Option<Verdict>,
    /// What an approval writes. A plan writes nothing.
    pub diff: Option<String>,
    /// The same, saved as Markdown.
    pub plan: Option<PathBuf>,
    /// For advice: the patch that is wanted, and the folder with copies to edit.
    pub patch: Option<PatchQuestion>,
    pub drafts: Option<PathBuf>,
    /// For advice from the host: the question as a model would get it, and the schema of the answer.
    pub prompt: Option<String>,
    pub schema: Option<Value>,
    #[serde(skip)]
    pub at: Spot,
    /// Whether some of the questions have been answered.
    #[serde(skip)]
    pub begun: bool,
    /// Whether this is a run that only `refactor run` starts.
    #[serde(skip)]
    pub is_manual: bool,
}

impl Pending {
    /// There is none while the session has work of its own to do, which a changed file gives it.
    pub fn of(session: &Session) -> Result<Option<Self>, Failure> {
        let ledger = Ledger(session.entries());
        let (kind, at) = match ledger.phase() {
            Phase::Asking { at, .. } => (Kind::Question, at),
            Phase::Drafting { at, .. } => (Kind::Advice, at),
            Phase::Consenting { at, .. } => (Kind::Run, at),
            Phase::Reviewing { at, .. } => (Kind::Approval, at),
            _ => return Ok(None),
        };
        let Some(need @ Message { ticket: Some(ticket), .. }) = ledger.open_need() else { return Ok(None) };
        if !session.is_local() || !voided_by(session, need)?.is_empty() {
            return Ok(None);
        }
        let settings = config::as_frozen(session)?;
        let mut pending = Self {
            kind,
            digest: ticket.digest.clone(),
            summary: describe(&need.body),
            details: Vec::new(),
            items: Vec::new(),
            questions: Vec::new(),
            verdict: None,
            diff: None,
            plan: None,
            patch: None,
            drafts: None,
            prompt: None,
            schema: None,
            at,
            begun: false,
            is_manual: kind == Kind::Run && settings.run == Run::Manual,
        };
        match &need.body {
            Body::Ask(questions) => {
                let answered = ledger.answers(need.id).values;
                pending.details.clone_from(&questions.details);
                pending.questions.extend(questions.list.iter().filter(|one| !answered.contains_key(&one.id)).cloned());
                pending.begun = !answered.is_empty();
            }
            Body::Review(review) => {
                (pending.details, pending.items) = (review.details.clone(), review.items.clone());
                pending.plan = Some(session.dir.join(plan_file(need.id)));
                if let Some(proposal) = ledger.proposal(review) {
                    pending.details.extend(evidence::lines(proposal, &settings));
                    pending.diff = Some(diff::of_changes(&session.store.root, &proposal.changes())?);
                    if let Proposal::Change(_, judgement) = proposal {
                        pending.verdict = Some(judgement.verdict);
                    }
                }
            }
            Body::WantPatch(question) => {
                let bounds = evidence::list("Out of bounds", &question.out_of_bounds, usize::MAX);
                pending.details = [question.brief.clone(), bounds, question.objections.clone()].concat();
                pending.details.extend(ledger.messages().filter_map(|reply| match &reply.body {
                    Body::Failed(failure) if reply.answers == Some(need.id) => {
                        Some(format!("The advisor gave one. {}", failure.cause))
                    }
                    Body::Declined(_) if reply.answers == Some(need.id) && settings.advisor.is_outside() => {
                        Some("The advisor sees nothing to change, or has had all its tries.".into())
                    }
                    _ => None,
                }));
                pending.drafts = Some(session.dir.join(drafts::folder(session, question)));
                pending.patch = Some(question.clone());
            }
            Body::Advise(_) => {}
            _ => pending.details.push("It runs in a scratch copy of the project.".into()),
        }
        if kind == Kind::Advice
            && settings.advisor == Advisor::Host
            && let Some(prompt) = asking::prompt(session, &settings, &need.body)?
        {
            (pending.prompt, pending.schema) = (Some(format!("{SYSTEM}\n{}", prompt.text)), Some(prompt.schema()));
        }
        Ok(Some(pending))
    }

    /// Refuses a response that is not one to this request.
    pub fn check(&self, response: &Response) -> Result<(), Failure> {
        match (self.kind, response) {
            (Kind::Approval, Response::Decide(decision)) => self.check_decision(decision),
            (Kind::Question, Response::Answer(answers)) => self.check_answers(answers),
            (Kind::Advice, Response::Advise(_) | Response::Decline) => Ok(()),
            (Kind::Run, Response::Allow | Response::Decline) | (_, Response::Pause | Response::Abort) => Ok(()),
            _ if self.is_manual => Err(Failure::new(
                Exit::Refused,
                "With run = \"manual\", only `refactor run` starts a run.",
                "Nothing ran. Type that, or decline it with `refactor reject DIGEST`.",
            )),
            _ => Err(Failure::new(
                Exit::Refused,
                format!("That command does not settle what is pending: {}.", self.summary),
                "`refactor status` shows what to type.",
            )),
        }
    }

    fn check_decision(&self, decision: &Decision) -> Result<(), Failure> {
        for id in decision.drop.iter().chain(decision.names.keys()) {
            let item = self.items.iter().find(|item| item.id == *id);
            let item = item.ok_or_else(|| mistake(format!("There is no item `{id}`.")))?;
            if !item.takes_name && decision.names.contains_key(id) {
                return Err(mistake(format!("The item `{id}` takes no name.")));
            }
        }
        Ok(())
    }

    fn check_answers(&self, answers: &Answers) -> Result<(), Failure> {
        if let Some(id) = answers.values.keys().find(|id| self.questions.iter().all(|one| one.id != **id)) {
            return Err(mistake(format!("There is no open question `{id}`.")));
        }
        for question in &self.questions {
            let is_due = !answers.more || answers.values.contains_key(&question.id);
            match answers.get(&question.id) {
                Some(text) => self.check_answer(question, text)?,
                None if question.required && is_due => {
                    return Err(mistake(format!("`{}` has no default, so it needs an answer.", question.id)));
                }
                None => {}
            }
        }
        Ok(())
    }

    pub fn check_answer(&self, question: &Question, text: &str) -> Result<(), Failure> {
        if self.at.stage == 0 {
            let mut vocabulary = config::vocabulary();
            if question.id == "steps" {
                vocabulary.steps = question.choices.iter().map(|choice| choice.value.clone()).collect();
            }
            return vocabulary.read_value(&question.id, text).map(drop);
        }
        let choices: Vec<&str> = question.choices.iter().map(|choice| choice.value.as_str()).collect();
        let words = if question.several { parts(text).collect() } else { vec![text] };
        match words.iter().find(|word| !choices.is_empty() && !choices.contains(word)) {
            Some(word) => Err(mistake(format!("`{word}` is not one of: {}.", choices.join(", ")))),
            None => Ok(()),
        }
    }
}

fn mistake(cause: String) -> Failure {
    Failure::new(Exit::BadInput, cause, "Nothing was decided. `refactor status` shows what is asked.")
}

pub fn plan_file(need: u64) -> String {
    format!("plans/{need:04}.md")
}

/// A need in one line.
pub fn describe(need: &Body) -> String {
    match need {
        Body::Ask(questions) => questions.title.clone(),
        Body::Review(review) => review.title.clone(),
        Body::WantPatch(question) => question.title.clone(),
        Body::Advise(request) => format!("Advice: {}", request.topic()),
        Body::Pin(PinJob { command: Some(command), .. }) => format!("Run `{command}`, and watch what it does"),
        Body::Pin(job) if !job.examples.is_empty() => format!("Run {} again, from the advisor's inputs", job.path),
        Body::Pin(job) => format!("Run {} on generated inputs", job.path),
        Body::Judge(job) => {
            format!("Run the tests, and compare the old and new code of {}", count(job.changes.len(), "file"))
        }
        Body::Test(_) => "Run the tests before leaving the stage".into(),
        Body::Task(_) => "Have stage 1 edit the tests".into(),
        other => other.kind().into(),
    }
}

pub fn reads_of(session: &Session, need: &Message) -> Result<Reads, Failure> {
    let Some(ticket) = &need.ticket else { return Ok(Reads::new()) };
    serde_json::from_slice(&session.kept(&ticket.reads)?).map_err(|error| {
        let cause = format!("The stored list of files {} is damaged: {error}.", ticket.reads);
        Failure::new(Exit::Integrity, cause, "Leave the session behind with `refactor start --new`.")
    })
}

/// The files that a need rests on or would write, and that have changed since. Questions carry their own context.
pub fn voided_by(session: &Session, need: &Message) -> Result<Vec<String>, Failure> {
    let written = match &need.body {
        Body::Ask(_) => return Ok(Vec::new()),
        Body::Review(review) => Ledger(session.entries()).proposal(review).map(Proposal::changes).unwrap_or_default(),
        _ => Vec::new(),
    };
    let read = reads_of(session, need)?.into_iter().map(|(path, digest)| (path, Some(digest)));
    Ok(changed(session, read.chain(written.iter().map(|change| (change.path.clone(), change.base.clone())))))
}

/// Those of the files that do not have the digest given. For a path that comes twice, the last counts.
pub fn changed(session: &Session, files: impl Iterator<Item = (String, Option<Digest>)>) -> Vec<String> {
    let files: std::collections::BTreeMap<_, _> = files.collect();
    let differs = |path: &str, digest| digest_of(&session.store.root.join(path)).ok().as_ref() != Some(digest);
    files.iter().filter(|(path, digest)| differs(path, *digest)).map(|(path, _)| path.clone()).collect()
}
