//! The decisions of a session, and what came of them.

use chrono::{DateTime, Utc};
use refactor_schemas::message::{Body, Message, Party};
use refactor_schemas::needs::{Answers, Decision, Ruling};
use refactor_stages::count;
use serde::Serialize;

use crate::ledger::Ledger;
use crate::pending::describe;

#[derive(Serialize)]
pub struct Line {
    pub id: u64,
    pub at: DateTime<Utc>,
    pub by: Party,
    pub what: String,
}

pub fn lines(ledger: Ledger<'_>) -> Vec<Line> {
    let line = |message: &Message| {
        Some(Line { id: message.id, at: message.at, by: message.from, what: words(ledger, message)? })
    };
    ledger.messages().filter_map(line).collect()
}

fn words(ledger: Ledger<'_>, message: &Message) -> Option<String> {
    let about =
        || message.answers.and_then(|id| ledger.message(id)).map(|need| describe(&need.body)).unwrap_or_default();
    let by = if message.from == Party::Rule { " by rule" } else { "" };
    Some(match &message.body {
        Body::Opened(opening) => {
            format!("started on {}", opening.targets.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
        Body::Configured(frozen) => format!("settings frozen, SHA-256 {}", frozen.config),
        Body::Decision(decision) => {
            let verb = match decision.ruling {
                Ruling::Approve => "approved",
                Ruling::Reject => "rejected",
                Ruling::Skip => "skipped",
            };
            format!("{verb}{by}: {}{}", about(), amendments(decision))
        }
        Body::Answers(answers) => match given(answers) {
            given if given.is_empty() => format!("left open{by}: {}", about()),
            given => format!("answered: {given}"),
        },
        Body::Consent(_) if message.from == Party::Person => format!("allowed: {}", about()),
        Body::Patch(patch) => {
            let giver = if message.from == Party::Advisor { "the advisor " } else { "" };
            format!("{giver}gave a patch to {}: {}", count(patch.changes.len(), "file"), about())
        }
        Body::Declined(_) if message.from != Party::Advisor => format!("declined{by}: {}", about()),
        Body::Failed(failure) | Body::Halted(failure) => format!("failed: {}", failure.cause),
        Body::Written(write) => format!("wrote {}", write.paths().join(", ")),
        Body::Undone(undone) => format!("undid the write to {}", undone.write.paths().join(", ")),
        Body::Voided(voided) => format!("request void, since {} changed", voided.changed.join(", ")),
        Body::Paused(_) | Body::Resumed(_) | Body::Aborted(_) => message.body.kind().into(),
        _ => return None,
    })
}

fn amendments(decision: &Decision) -> String {
    let dropped = decision.drop.iter().map(|id| format!("; dropped {id}"));
    let named = decision.names.iter().map(|(id, name)| format!("; {id}={name}"));
    dropped.chain(named).chain(decision.note.iter().map(|note| format!("; note: {note}"))).collect()
}

fn given(answers: &Answers) -> String {
    let pairs = answers.values.iter().filter_map(|(id, value)| Some(format!("{id}={}", value.as_ref()?)));
    pairs.collect::<Vec<_>>().join(", ")
}
