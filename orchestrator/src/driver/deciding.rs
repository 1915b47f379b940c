//! Decisions: by the person, or by the rule that a setting stands for.

use refactor_schemas::message::{Body, Party};
use refactor_schemas::needs::{Answers, Decision, Ruling};
use refactor_schemas::session::{Nothing, Voided};
use refactor_schemas::settings::{Approval, Run, Settings};
use refactor_schemas::{Exit, Failure};

use super::{Draft, Driver, amendments};
use crate::config;
use crate::edges::Response;
use crate::ledger::Proposal;
use crate::patch::drafts;
use crate::pending::{Kind, Pending, plan_file, voided_by};
use crate::screens::markdown;

impl Driver {
    /// Says whether to go on.
    pub(super) fn get_decision(&mut self) -> Result<bool, Failure> {
        let Some(pending) = Pending::of(&self.session)? else { return self.void_if_changed() };
        if let (Some(path), Some(need)) = (&pending.plan, self.ledger().phase().need())
            && !path.exists()
        {
            self.session.save(&plan_file(need), markdown::plan(&pending).as_bytes())?;
        }
        let settings = config::as_frozen(&self.session)?;
        if let Some(response) = self.by_rule(&settings) {
            return self.settle(Party::Rule, response);
        }
        if let Some(Body::WantPatch(question)) = self.ledger().open_need().map(|need| &need.body) {
            drafts::lay_out(&self.session, question)?;
        }
        if let Some(answers) = amendments::for_questions(self.ledger(), &pending.questions) {
            return self.settle(Party::Person, Response::Answer(answers));
        }
        if !self.edges.person.is_present() || pending.is_manual {
            return Ok(false);
        }
        let response = self.edges.person.respond(&pending)?;
        pending.check(&response)?;
        match self.settle(Party::Person, response) {
            // Somebody at a prompt can give a better patch at once.
            Err(failure) if pending.kind == Kind::Advice && failure.exit == Exit::BadInput => {
                self.edges.person.tell(&failure.to_string());
                Ok(true)
            }
            settled => settled,
        }
    }

    /// Settles the pending request whose digest starts with `prefix`, from a command.
    pub fn respond(
        &mut self,
        prefix: &str,
        respond: impl FnOnce(&Pending) -> Result<Response, Failure>,
    ) -> Result<(), Failure> {
        config::refuse_drift(&self.session)?;
        let refuse = |cause: String| Failure::new(Exit::Refused, cause, "`refactor resume` shows what is pending now.");
        let changed = self.changed_under_need()?;
        if !changed.is_empty() {
            return Err(refuse(format!("That request is void: {} changed since it was made.", changed.join(", "))));
        }
        let pending = Pending::of(&self.session)?.ok_or_else(|| refuse("No decision is pending.".into()))?;
        if !pending.digest.as_str().starts_with(&prefix.to_ascii_lowercase()) {
            return Err(refuse(format!("`{prefix}` is not the digest of the pending request.")));
        }
        let response = respond(&pending)?;
        pending.check(&response)?;
        self.settle(Party::Person, response).map(drop)
    }

    fn by_rule(&self, settings: &Settings) -> Option<Response> {
        let ledger = self.ledger();
        let verified = ledger.frozen().is_some() && settings.approval == Approval::Verified;
        match &ledger.open_need()?.body {
            Body::Ask(_) if verified => Some(Response::Answer(Answers::default())),
            Body::WantPatch(_) if verified => Some(Response::Decline),
            Body::Review(review) if verified => {
                let passes = ledger.proposal(review).is_none_or(Proposal::passes_by_rule);
                Some(Response::Decide(Decision::plain(if passes { Ruling::Approve } else { Ruling::Skip })))
            }
            Body::Review(review) => amendments::for_plan(ledger, review).map(Response::Decide),
            job if job.is_job() && settings.run == Run::Sandbox => Some(Response::Allow),
            _ => None,
        }
    }

    /// The next phase checks the configuration and the files again, since a prompt may have been open for long.
    fn settle(&mut self, by: Party, response: Response) -> Result<bool, Failure> {
        let (body, answers) = match response {
            Response::Decide(decision) => (Body::Decision(decision), self.ledger().phase().need()),
            Response::Answer(answers) => (Body::Answers(answers), self.ledger().phase().need()),
            Response::Patch(offer) => (Body::Patch(self.persons_patch(&offer)?), self.ledger().phase().need()),
            Response::Allow => (Body::Consent(Nothing {}), self.ledger().phase().need()),
            Response::Decline => (Body::Declined(Nothing {}), self.ledger().phase().need()),
            Response::Pause => (Body::Paused(Nothing {}), None),
            Response::Abort => (Body::Aborted(Nothing {}), None),
        };
        self.post(Draft { answers, ..Draft::new(by, &body) })?;
        Ok(answers.is_some())
    }

    fn changed_under_need(&self) -> Result<Vec<String>, Failure> {
        self.ledger().open_need().map_or(Ok(Vec::new()), |need| voided_by(&self.session, need))
    }

    pub(super) fn void_if_changed(&mut self) -> Result<bool, Failure> {
        let changed = self.changed_under_need()?;
        self.void(changed)
    }

    /// Sends the work round again if any file has changed, and says whether it did.
    pub(super) fn void(&mut self, changed: Vec<String>) -> Result<bool, Failure> {
        if changed.is_empty() {
            return Ok(false);
        }
        self.edges.person.tell(&format!("{} changed meanwhile, so the analysis is done again.", changed.join(", ")));
        self.post(Draft::new(Party::Orchestrator, &Body::Voided(Voided { changed })))?;
        Ok(true)
    }
}
