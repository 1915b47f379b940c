//! Finds the machine's transitions by trying every message, from every sender, in every phase that it can reach.

use std::collections::BTreeSet;

use refactor_schemas::message::Party;
use statig::StateOrSuperstate;

use super::*;

const SENDERS: [Party; 9] = [Orchestrator, Stage(0), Stage(1), Stage(2), Stage(3), Lab, Advisor, Person, Rule];

impl Flow {
    pub(super) fn trace(&mut self, state: StateOrSuperstate<'_, Phase, Superstate<'_>>, _: &Message, (): &mut ()) {
        if let StateOrSuperstate::Superstate(superstate) = state {
            self.passed_to = format!("{superstate:?}").split(' ').next().map(Into::into);
        }
    }
}

/// Names the transition that `message` takes. One that a superstate has is the same for all the phases in it, and a
/// met need goes back to whichever phase had it. The phase that it leads to comes with the name.
pub fn transition(from: Phase, message: &Message) -> Option<(String, Phase)> {
    let machine = Some(handled(from, message)).filter(|machine| !machine.unexpected)?;
    let (to, kind) = (*machine.state(), message.body.kind());
    let sender = format!("{:?}", message.from).replace(char::is_numeric, "");
    let goes_back = from.need().and(from.spot()).is_some_and(|at| at.home() == to);
    let name = match &machine.passed_to {
        Some(superstate) => format!("{superstate}: {kind} from {sender}"),
        None if goes_back => format!("{} -> back: {kind} from {sender}", from.name()),
        None => format!("{} -> {}: {kind} from {sender}", from.name(), to.name()),
    };
    Some((name, to))
}

pub fn transitions(bodies: &[Body]) -> BTreeSet<String> {
    let (mut phases, mut found, mut next) = (vec![Phase::Opening {}], BTreeSet::new(), 0);
    let at = chrono::DateTime::UNIX_EPOCH;
    let message = |from, body| Message { id: 1, answers: Some(1), from, to: Orchestrator, at, ticket: None, body };
    let messages: Vec<_> = bodies.iter().flat_map(|body| SENDERS.map(|from| message(from, body.clone()))).collect();
    while let Some(&phase) = phases.get(next) {
        next += 1;
        for (name, after) in messages.iter().filter_map(|message| transition(phase, message)) {
            found.insert(name);
            if !phases.contains(&after) {
                phases.push(after);
            }
        }
    }
    found
}
