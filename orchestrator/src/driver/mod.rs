//! The driver performs the effect of each phase, and feeds what comes of it to the machine and the journal.

mod amendments;
mod deciding;
mod gates;
mod needs;
mod patches;
mod settings;
mod writing;

use refactor_schemas::message::{Body, Message, Party, Ticket};
use refactor_schemas::session::{Nothing, Opening, State};
use refactor_schemas::{Digest, Exit, Failure, validate};
use refactor_sessions::{Entry, FORMAT, Lock, Store};
use refactor_stages::Reads;
use serde_json::{Value, json};

use crate::edges::Edges;
use crate::ledger::Ledger;
use crate::machine::{self, Phase};
use crate::{Session, config, survey};

pub struct Driver {
    pub session: Session,
    pub edges: Edges,
    _lock: Lock,
}

/// A message before it has an id and a time, and before it has been validated.
#[derive(Clone)]
struct Draft {
    from: Party,
    answers: Option<u64>,
    body: Value,
    reads: Reads,
}

impl Draft {
    fn new(from: Party, body: &Body) -> Self {
        Self { from, answers: None, body: body.to_json(), reads: Reads::new() }
    }

    fn answering(self, id: u64) -> Self {
        Self { answers: Some(id), ..self }
    }
}

impl Driver {
    pub fn new(session: Session, lock: Lock, edges: Edges) -> Self {
        Self { session, edges, _lock: lock }
    }

    /// Opens a new session. `project_file` is the text that `opening` names by its digest.
    pub fn begin(
        store: &Store,
        lock: Lock,
        edges: Edges,
        opening: Opening,
        project_file: Option<&[u8]>,
    ) -> Result<Self, Failure> {
        let session = Session::open(store, &store.new_id((edges.clock)())?)?;
        session.mark_local()?;
        project_file.map(|bytes| session.keep(bytes)).transpose()?;
        let mut driver = Self::new(session, lock, edges);
        driver.post(Draft::new(Party::Person, &Body::Opened(opening)))?;
        Ok(driver)
    }

    pub fn ledger(&self) -> Ledger<'_> {
        Ledger(self.session.entries())
    }

    /// Goes on until the session is over, or waits for a person who is not there.
    pub fn run(&mut self) -> Result<(), Failure> {
        self.signpost();
        self.take_over()?;
        while !self.ledger().phase().is_over() && self.perform()? {}
        Ok(())
    }

    /// Performs the effect of the current phase, and says whether to go on.
    fn perform(&mut self) -> Result<bool, Failure> {
        config::refuse_drift(&self.session)?;
        if self.void_if_changed()? {
            return Ok(true);
        }
        match self.ledger().phase() {
            Phase::Opening {} | Phase::Done {} | Phase::Aborted {} => return Ok(false),
            Phase::Asking { .. } | Phase::Drafting { .. } | Phase::Consenting { .. } | Phase::Reviewing { .. } => {
                return self.get_decision();
            }
            Phase::Surveying {} => self.survey()?,
            Phase::Configuring {} => self.configure()?,
            Phase::Entering { at } => self.enter(at)?,
            Phase::Briefing { at } => self.brief(at)?,
            Phase::Working { at } => self.halt_on_failure(|driver| driver.call_stage(at))?,
            Phase::Leaving { at } => self.halt_on_failure(|driver| driver.leave(at))?,
            Phase::Advising { .. } | Phase::Running { .. } => self.serve()?,
            Phase::Delegating { .. } => self.halt_on_failure(Self::serve)?,
            Phase::Writing { at, need, .. } => self.write(at, need)?,
        }
        Ok(true)
    }

    pub fn abort(&mut self) -> Result<(), Failure> {
        self.post(Draft::new(Party::Person, &Body::Aborted(Nothing {})))
    }

    pub fn has_expired(&self) -> Result<bool, Failure> {
        Ok(survey::state(&self.session, (self.edges.clock)())? == State::Expired)
    }

    /// Opens the resume window again.
    pub fn revive(&mut self) -> Result<(), Failure> {
        config::refuse_drift(&self.session)?;
        self.post(Draft::new(Party::Person, &Body::Resumed(Nothing {})))
    }

    fn survey(&mut self) -> Result<(), Failure> {
        let survey = survey::survey(&self.session.store, &self.session.id, (self.edges.clock)())?;
        let report = json!({"format": FORMAT, "sessions": survey.sessions, "damaged": survey.damaged});
        self.session.save("stage-0.json", format!("{report:#}\n").as_bytes())?;
        self.post(Draft::new(Party::Stage(0), &Body::Survey(survey)))
    }

    /// Journals a failure, so that `status` can show it and `resume` starts that piece of work afresh.
    fn halt_on_failure(&mut self, effect: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
        effect(self).or_else(|failure| {
            // A full disk says nothing about the work, so what has been approved for it stands.
            if failure.exit != Exit::Unavailable {
                self.post(Draft::new(Party::Orchestrator, &Body::Halted(failure.clone())))?;
            }
            Err(failure)
        })
    }

    fn post(&mut self, draft: Draft) -> Result<(), Failure> {
        let entry = self.admit(draft)?;
        self.record(entry)
    }

    /// Validates a message and puts it to the machine. Nothing has happened until the entry is recorded.
    fn admit(&self, draft: Draft) -> Result<Entry<Phase>, Failure> {
        let (ledger, Draft { from, answers, body, reads }) = (self.ledger(), draft);
        let to = match (from, ledger.phase()) {
            (Party::Orchestrator, Phase::Briefing { at }) => Party::Stage(at.stage),
            (Party::Orchestrator, Phase::Leaving { .. }) if body["kind"] == "test" => Party::Lab,
            (Party::Orchestrator, _) => Party::Person,
            _ => Party::Orchestrator,
        };
        let (id, at) = (self.session.entries().len() + 1, (self.edges.clock)());
        let json = json!({"id": id, "answers": answers, "from": from, "to": to, "at": at, "body": body});
        let mut message = validate::message(&json)?;
        if message.body.is_need() {
            message.ticket = Some(self.ticket(&message, &reads)?);
        }
        let phase = machine::step(ledger.phase(), &message)?;
        Ok(Entry { message, phase })
    }

    fn ticket(&self, need: &Message, reads: &Reads) -> Result<Ticket, Failure> {
        let reads = self.session.keep(json!(reads).to_string().as_bytes())?;
        let proposal = if let Body::Review(review) = &need.body { self.ledger().proposal(review) } else { None };
        let edits = proposal.map(|proposal| proposal.changes());
        let digest = Digest::of_json(&(need.id, &need.body, edits, self.ledger().frozen(), &reads));
        Ok(Ticket { digest, reads })
    }

    fn record(&mut self, entry: Entry<Phase>) -> Result<(), Failure> {
        self.session.append(entry).map(|()| self.signpost())
    }

    fn signpost(&self) {
        let (ledger, id) = (self.ledger(), &self.session.id);
        let started = ledger.message(1).map(|first| first.at).unwrap_or_default().format("%Y-%m-%d %H:%M UTC");
        self.session.store.save_signpost(&format!(
            "<!-- format {FORMAT} -->\n# Session {id}\n\n- Started: {started}\n- Stands at: {}\n\n\
             `refactor status` shows what to type next.\n",
            ledger.phase()
        ));
    }
}

/// A stage broke a rule that the orchestrator enforces.
fn breach(cause: String) -> Failure {
    Failure::new(Exit::Refused, cause, "Nothing was written. Report this, with the session's journal.")
}
