//! The drops and names that a person gave at reviews outlive the void of those reviews.

use std::collections::BTreeMap;

use refactor_schemas::advice::NameQuestion;
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Answers, Decision, Question, Review, Ruling};

use crate::ledger::Ledger;

/// A rejection of the new plan, which has it shown again with the amendments in it, and approves nothing.
pub(super) fn for_plan(ledger: Ledger<'_>, review: &Review) -> Option<Decision> {
    let mut names = lost(ledger)?;
    names.retain(|id, _| review.items.iter().any(|item| item.id == *id));
    let decision = Decision {
        drop: names.iter().filter(|(_, name)| name.is_none()).map(|(id, _)| id.clone()).collect(),
        names: names.into_iter().filter_map(|(id, name)| Some((id, name?))).collect(),
        note: Some(Decision::AS_AMENDED.into()),
        ..Decision::plain(Ruling::Reject)
    };
    decision.amends().then_some(decision)
}

/// The person's own names, for the first questions after the interruption. Later ones are about refused names.
pub(super) fn for_questions(ledger: Ledger<'_>, questions: &[Question]) -> Option<Answers> {
    let mut since = ledger.messages().rev().take_while(|message| !interrupts(&message.body));
    let mut values = lost(ledger).filter(|_| !since.any(|message| matches!(message.body, Body::Answers(_))))?;
    values.retain(|id, _| questions.iter().any(|question| question.id == *id));
    (!values.is_empty()).then_some(Answers { more: values.len() < questions.len(), values })
}

fn interrupts(body: &Body) -> bool {
    matches!(body, Body::Voided(_) | Body::Halted(_) | Body::Undone(_))
}

/// What an interruption took from this iteration, by today's ids: a name, or none for a dropped item.
fn lost(ledger: Ledger<'_>) -> Option<BTreeMap<String, Option<String>>> {
    let (mut asked, mut given, mut interrupted) = (None, Vec::new(), false);
    for message in ledger.messages().skip(usize::try_from(ledger.request()?).ok()?) {
        match &message.body {
            Body::Advise(request) if !request.names.is_empty() && request.objections.is_empty() => {
                asked = Some(request.names.as_slice());
            }
            body if interrupts(body) => interrupted = true,
            Body::Decision(decision) => {
                interrupted = false;
                given.push((asked, decision));
            }
            _ => {}
        }
    }
    if !interrupted {
        return None;
    }
    let mut names = BTreeMap::new();
    for (then, decision) in given {
        let named = decision.names.iter().map(|(id, name)| (id, Some(name)));
        for (id, name) in decision.drop.iter().map(|id| (id, None)).chain(named) {
            let id = then.zip(asked).map_or(Some(id), |(then, now)| renumbered(id, then, now));
            names.extend(id.map(|id| (id.clone(), name.cloned())));
        }
    }
    Some(names)
}

/// Items are numbered by position, which an edit shifts. One is known again by its line of code, and by its rank
/// among those that look the same, as long as there are as many of them.
fn renumbered<'a>(id: &str, then: &'a [NameQuestion], now: &'a [NameQuestion]) -> Option<&'a String> {
    let item = then.iter().find(|item| item.id == id)?;
    let looks = |one: &'a NameQuestion| (&one.subject, &one.current, &one.code);
    let alike = |list: &'a [NameQuestion]| list.iter().filter(|one| looks(one) == looks(item)).collect::<Vec<_>>();
    let (then, now) = (alike(then), alike(now));
    (then.len() == now.len()).then(|| then.iter().zip(now).find(|(old, _)| old.id == id))?.map(|(_, new)| &new.id)
}
