//! The notes with which a person sent work back, for the advisor's next try.

use refactor_schemas::consulting::Advisor;
use refactor_schemas::needs::{Decision, Item};

use crate::desk::Desk;

#[derive(Default)]
pub(crate) struct Objections {
    lines: Vec<String>,
    count: u32,
}

impl Objections {
    /// Takes the note of a rejection, and says whether the advisor is to try again with it.
    pub fn raise(&mut self, desk: &Desk<'_>, decision: &Decision, items: &[Item]) -> bool {
        let Some(note) = decision.objection() else { return false };
        self.count += 1;
        if !self.are_heard(desk) {
            return false;
        }
        self.lines.extend(items.first().map(|_| "This was proposed:".into()));
        self.lines.extend(items.iter().map(|item| format!("  {}", item.as_open().unwrap_or(item.what.clone()))));
        self.lines.push(format!("The last try was rejected, with the note: {note}"));
        true
    }

    /// Whether there is an advisor that reads them, with a try left.
    pub fn are_heard(&self, desk: &Desk<'_>) -> bool {
        desk.call.settings.advisor != Advisor::Builtin && self.count < desk.call.settings.advice.tries
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.clone()
    }

    /// What a plan says about the note with which it was sent back.
    pub fn on(&self, desk: &Desk<'_>, note: Option<&String>) -> Option<String> {
        let fate = match desk.call.settings.advisor {
            Advisor::Builtin => " The built-in advisor cannot read notes, so amend the items.",
            _ if !self.are_heard(desk) => " The advisor has had all its tries, so amend the items.",
            _ => "",
        };
        note.map(|note| format!("You noted: \"{note}\".{fate}"))
    }
}
