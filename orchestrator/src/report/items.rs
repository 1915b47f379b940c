//! What became of each thing that a session took up.

use refactor_schemas::message::Party;
use serde::Serialize;

use crate::ledger::{End, Iteration, Ledger, Proposal};
use crate::summary::ruled_out;

#[derive(Serialize, PartialEq)]
pub struct Item {
    /// None for stage 1.
    pub step: Option<String>,
    pub what: String,
    pub status: Status,
}

#[derive(Clone, Copy, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Nobody has turned it down, and it is still to do.
    Deferred,
    /// The person dropped, skipped or undid it.
    Rejected,
    Fixed,
}

impl Item {
    pub fn in_words(&self) -> String {
        let step = self.step.as_ref().filter(|step| !self.what.starts_with(&format!("{step} in ")));
        step.map_or(self.what.clone(), |step| format!("{step}: {}", self.what))
    }
}

pub fn of(ledger: Ledger<'_>) -> Vec<Item> {
    let ruled_out = ruled_out(ledger).into_iter().map(|what| Item { step: None, what, status: Status::Rejected });
    let mut items = Vec::new();
    for item in ledger.iterations().iter().flat_map(of_iteration).chain(ruled_out) {
        if !items.contains(&item) {
            items.push(item);
        }
    }
    items.sort_by_key(|item| item.status);
    items
}

fn of_iteration(iteration: &Iteration<'_>) -> Vec<Item> {
    let step = || iteration.unit.step.clone();
    let is_whole_unit = |what: &str| what.starts_with(&format!("{}: skipped", iteration.unit));
    let open = iteration.left_open().into_iter().map(|what| {
        let is_turned_down = matches!(iteration.end, End::Undone { .. })
            || refactor_stages::was_dropped(&what)
            || is_whole_unit(&what) && iteration.decided_by == Some(Party::Person);
        Item { step: step(), what, status: if is_turned_down { Status::Rejected } else { Status::Deferred } }
    });
    let made = match iteration.end {
        End::Written { review, proposal: Proposal::Change(..), .. } => review.items.as_slice(),
        _ => &[],
    };
    let made = made.iter().filter(|item| item.left_out.is_none());
    open.chain(made.map(|item| Item { step: step(), what: item.what.clone(), status: Status::Fixed })).collect()
}
