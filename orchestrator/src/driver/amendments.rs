//! The drops and names that a person gave at reviews outlive the void of those reviews.

use std::collections::BTreeMap;

use refactor_schemas::advice::NameQuestion;
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Decision, Review, Ruling};

use crate::ledger::Ledger;

/// The amendments that an interruption took from this iteration, as a rejection of the new plan. That has the plan
/// shown again with them in it, and approves nothing.
pub(super) fn lost(ledger: Ledger<'_>, review: &Review) -> Option<Decision> {
    let (mut asked, mut given, mut interrupted) = (None, Vec::new(), false);
    for message in ledger.messages().skip(usize::try_from(ledger.request()?).ok()?) {
        match &message.body {
            Body::Advise(request) => asked = Some(request.names.as_slice()),
            Body::Voided(_) | Body::Halted(_) | Body::Undone(_) => interrupted = true,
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
            names.extend(id.filter(|id| review.items.iter().any(|item| item.id == **id)).map(|id| (id, name)));
        }
    }
    let decision = Decision {
        drop: names.iter().filter(|(_, name)| name.is_none()).map(|(id, _)| (*id).clone()).collect(),
        names: names.into_iter().filter_map(|(id, name)| Some((id.clone(), name?.clone()))).collect(),
        note: Some("as amended before the analysis was done again".into()),
        ..Decision::plain(Ruling::Reject)
    };
    decision.amends().then_some(decision)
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
