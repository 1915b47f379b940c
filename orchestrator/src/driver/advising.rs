//! Getting advice: from the built-in advisor, from a model, or from whoever drives the session.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use refactor_advisors::answer;
use refactor_advisors::model::{Retry, Trouble};
use refactor_advisors::prompt::Prompt;
use refactor_schemas::advice::Patch;
use refactor_schemas::consulting::{Advisor, Consultation};
use refactor_schemas::message::{Body, Message, Party};
use refactor_schemas::session::Nothing;
use refactor_schemas::settings::Settings;
use refactor_schemas::{Digest, Exit, Failure};
use serde_json::{Value, json};

use super::{Draft, Driver, breach};
use crate::edges::Offer;
use crate::{asking, config, patch};

const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more patience than this pauses the session.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

impl Driver {
    pub(super) fn advise(&mut self) -> Result<(), Failure> {
        let (need, settings) = (self.need_for_advice()?.clone(), config::as_frozen(&self.session)?);
        let body = match (settings.advisor, &need.body) {
            (Advisor::Builtin, Body::WantPatch(question)) => self.advisors_patch(question)?,
            (Advisor::Builtin, Body::Advise(request)) => {
                Body::Advice(self.edges.advisor.advise(&self.session.store.root, request)?)
            }
            (advisor, body) => match asking::prompt(&self.session, &settings, body).map_err(paused)? {
                Some(prompt) if advisor.is_outside() => self.consult(&settings, &need, &prompt).map_err(paused)?,
                _ => Body::Declined(Nothing {}),
            },
        };
        self.post(Draft::new(Party::Advisor, &body).answering(need.id))
    }

    fn need_for_advice(&self) -> Result<&Message, Failure> {
        self.ledger().open_need().ok_or_else(|| breach("No advice was asked for.".into()))
    }

    /// Each reply is journalled before anything is made of it, so that none is paid for twice.
    fn consult(&mut self, settings: &Settings, need: &Message, prompt: &Prompt) -> Result<Body, Failure> {
        let (topic, model) = (prompt.topic, settings.advice.model_for(prompt.topic));
        let question = Digest::of_json(&(settings.advisor, &settings.advice.url, model, &prompt.text));
        let known = self.ledger().consultations().filter(|earlier| earlier.question == question);
        if let Some(body) = known.filter_map(|it| self.read(&need.body, it.answer.as_ref()?).ok()).last() {
            return Ok(body);
        }
        let destination = self.edges.model.destination(settings, topic)?;
        if self.ledger().consultations().all(|earlier| earlier.destination != destination) {
            self.edges.person.tell(&asking::disclosure(&self.session, settings, &destination)?);
        }
        let (mut sent, mut tries) = (prompt.clone(), 0);
        loop {
            tries += 1;
            self.edges.person.tell(&format!("Asking the advisor for {topic}..."));
            let reply = self.edges.model.call(settings, &sent);
            let answer = reply.answer.as_ref().ok().cloned();
            let outcome = reply.answer.and_then(|answer| self.read(&need.body, &answer).map_err(Trouble::unusable));
            let record = Consultation {
                question: question.clone(),
                topic,
                destination: destination.clone(),
                model: model.into(),
                // Only a usable one is kept, since another may be nested too deeply to be read back.
                answer: answer.clone().filter(|_| outcome.is_ok()),
                problem: outcome.as_ref().err().map(|trouble| trouble.problem.clone()),
                tokens: reply.tokens,
            };
            self.post(Draft::new(Party::Advisor, &Body::Consulted(record.clone())).answering(need.id))?;
            self.edges.person.tell(&asking::outcome(&record));
            let trouble = match outcome {
                Ok(body) => return Ok(body),
                Err(trouble) => trouble,
            };
            match trouble.retry {
                Retry::Corrected if tries < settings.advice.tries => sent = prompt.corrected(&trouble.problem),
                Retry::Later(wait) if tries < settings.advice.tries && wait.is_none_or(|it| it <= LONGEST_WAIT) => {
                    sleep(wait.unwrap_or(FIRST_WAIT * (1 << (tries - 1).min(4))));
                }
                // The person can still give the patch that the model could not.
                _ if answer.is_some() && matches!(need.body, Body::WantPatch(_)) => {
                    return Ok(Body::Failed(patch::unusable(&trouble.problem)));
                }
                _ => return Err(given_up(&trouble, tries)),
            }
        }
    }

    /// A model's answer and the host's are read in the same way.
    fn read(&self, need: &Body, answer: &Value) -> Result<Body, String> {
        let root = &self.session.store.root;
        match need {
            Body::Advise(request) => answer::advice(root, request, answer).map(Body::Advice),
            Body::WantPatch(question) => match answer::patch(root, question, answer)? {
                changes if changes.is_empty() => Ok(Body::Declined(Nothing {})),
                changes => patch::check(root, &self.ledger().earlier(), question, &changes)
                    .map(|()| Body::Patch(Patch { changes })),
            },
            other => Err(format!("a need of kind `{}` takes no advice", other.kind())),
        }
    }

    /// What is given at `refactor answer`: JSON that fits the request's schema, or a patch as a diff or as copies.
    pub(super) fn persons_advice(&self, offer: &Offer) -> Result<Body, Failure> {
        let need = &self.need_for_advice()?.body;
        let unusable = |problem: String| {
            let next =
                "The request still stands. Answer with `--file FILE`, in JSON that fits its schema, or `--skip`.";
            Failure::new(Exit::BadInput, format!("The answer cannot be used: {problem}."), next)
        };
        let bytes = match offer {
            Offer::File(file) => {
                fs::read(self.session.store.root.join(file)).map_err(|error| Failure::io("read", file, &error))?
            }
            Offer::Names(names) => {
                let name = |(id, name)| json!({"id": id, "name": name, "evidence": "no reason given"});
                json!({"names": names.iter().map(name).collect::<Vec<_>>()}).to_string().into_bytes()
            }
            Offer::Drafts => Vec::new(),
        };
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        match need {
            Body::WantPatch(question) if !text.starts_with('{') => {
                let diff = matches!(offer, Offer::File(_)).then_some(bytes.as_slice());
                self.persons_patch(question, diff).map(Body::Patch)
            }
            _ => {
                let answer =
                    serde_json::from_str(text).map_err(|error| unusable(format!("it is not JSON: {error}")))?;
                self.read(need, &answer).map_err(unusable)
            }
        }
    }
}

fn given_up(trouble: &Trouble, tries: u32) -> Failure {
    let tries = if tries == 1 { String::new() } else { format!(" in {tries} tries") };
    let wait = match trouble.retry {
        Retry::Later(Some(wait)) => format!(" It asks for a wait of {} s.", wait.as_secs()),
        _ => String::new(),
    };
    let cause = format!("The advisor gave no usable reply{tries}: {}.{wait}", trouble.problem);
    Failure::new(Exit::Unavailable, cause, trouble.remedy)
}

/// The request stays open, so nothing is lost.
fn paused(failure: Failure) -> Failure {
    let then = "The session is paused, and `refactor resume` asks again. With `--reconfigure --set KEY=VALUE` it \
                changes a setting first; `advisor=builtin` goes on without a model.";
    Failure { next: format!("{}\n{then}", failure.next), ..failure }
}
