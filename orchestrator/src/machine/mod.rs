//! The state machine: a phase and a message in, the next phase out.
//!
//! It has no entry actions and touches nothing. Each phase stands for one effect, which the driver performs, so a
//! phase that is restored from the journal simply has its effect performed again.

#[cfg(test)]
pub mod chart;
mod phase;
#[cfg(test)]
mod tests;

pub use phase::{Phase, Spot};
use refactor_schemas::message::Party::{Advisor, Lab, Orchestrator, Person, Rule, Stage};
use refactor_schemas::message::{Body, Message};
use refactor_schemas::{Exit, Failure};
use refactor_stages::CHARACTERISE;
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

/// The phase after `message`. A message that the phase does not expect is an error.
pub fn step(phase: Phase, message: &Message) -> Result<Phase, Failure> {
    let machine = handled(phase, message);
    if machine.unexpected {
        let (kind, from) = (message.body.kind(), message.from);
        let cause = format!("A message of kind `{kind}` from {from:?} is not expected in this phase: {phase}.");
        return Err(Failure::new(
            Exit::Integrity,
            cause,
            "It was not acted on. Report this, with the session's journal.",
        ));
    }
    Ok(*machine.state())
}

fn handled(phase: Phase, message: &Message) -> InitializedStateMachine<Flow> {
    let mut restored = Flow::default().uninitialized_state_machine();
    *restored.state_mut() = phase;
    let mut machine = restored.init();
    machine.handle(message);
    machine
}

#[derive(Default)]
struct Flow {
    unexpected: bool,
    /// The superstate that the message was last passed up to.
    #[cfg(test)]
    passed_to: Option<String>,
}

#[cfg_attr(not(test), state_machine(initial = "Phase::Opening {}", state(custom, name = "Phase")))]
#[cfg_attr(
    test,
    state_machine(
        initial = "Phase::Opening {}",
        state(custom, name = "Phase"),
        superstate(derive(Debug)),
        before_dispatch = "Self::trace"
    )
)]
impl Flow {
    #[state(superstate = "root")]
    fn opening(event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Person, Body::Opened(_)) => Transition(Phase::Surveying {}),
            _ => Super,
        }
    }

    #[state(superstate = "open")]
    fn surveying(event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Stage(0), Body::Survey(_)) => Transition(Phase::Configuring {}),
            _ => Super,
        }
    }

    #[state(superstate = "open")]
    fn configuring(event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Orchestrator, Body::Ask(_)) => Transition(Phase::Asking { at: Spot::start_of(0), need: event.id }),
            (Orchestrator, Body::Configured(_)) => Transition(Phase::after_stage(0)),
            _ => Super,
        }
    }

    #[state(superstate = "in_stage")]
    fn entering(at: &Spot, event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Orchestrator, Body::Gate(gate)) if gate.skipped => Transition(at.through(gate)),
            (Orchestrator, Body::Gate(_)) => Transition(Phase::Briefing { at: *at }),
            _ => Super,
        }
    }

    #[state(superstate = "in_stage")]
    fn briefing(at: &Spot, event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Orchestrator, Body::Request(_)) => Transition(Phase::Working { at: *at }),
            _ => Super,
        }
    }

    #[state(superstate = "in_stage")]
    fn working(at: &Spot, event: &Message) -> Outcome<Phase> {
        let (at, need, writes_tests) = (*at, event.id, at.stage == CHARACTERISE);
        if event.from != Stage(at.stage) {
            return Super;
        }
        Transition(match &event.body {
            Body::Ask(_) => Phase::Asking { at, need },
            Body::Agenda(agenda) if at.iteration == 0 => Spot { of: agenda.units.len(), ..at }.next(),
            _ if at.iteration == 0 => return Super,
            Body::Done(_) => at.next(),
            Body::Advise(_) | Body::WantPatch(_) => Phase::Advising { at, need },
            Body::Review(review) => {
                Phase::Reviewing { at, need, writes: review.result_of.is_some(), goes_on: review.goes_on }
            }
            Body::Pin(_) if writes_tests => Phase::Consenting { at, need },
            Body::Judge(_) => Phase::Consenting { at, need },
            Body::Task(_) if !writes_tests => Phase::Delegating { at, need },
            _ => return Super,
        })
    }

    #[state(superstate = "in_stage")]
    fn leaving(at: &Spot, event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Orchestrator, Body::Test(_)) => Transition(Phase::Consenting { at: *at, need: event.id }),
            (Orchestrator, Body::Gate(gate)) => Transition(at.through(gate)),
            // Nothing was pinned, so the whole stage is tried again.
            (Orchestrator, Body::Halted(failure)) if failure.exit == Exit::Unproven => Transition(at.entrance()),
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn asking(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Person, Some(Body::Answers(answers))) if answers.more => Handled,
            (Person | Rule, Some(Body::Answers(_))) => Transition(at.home()),
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn advising(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Advisor, Some(Body::Advice(_) | Body::Patch(_))) => Transition(at.home()),
            (Advisor, Some(Body::Consulted(_))) => Handled,
            // It is the host, or it has no patch that can be used.
            (Advisor, Some(Body::Declined(_) | Body::Failed(_))) => {
                Transition(Phase::Drafting { at: *at, need: *need })
            }
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn drafting(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Person, Some(Body::Patch(_) | Body::Advice(_))) | (Person | Rule, Some(Body::Declined(_))) => {
                Transition(at.home())
            }
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn delegating(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Stage(CHARACTERISE), Some(Body::TestEdits(_))) => Transition(at.home()),
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn consenting(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Person | Rule, Some(Body::Consent(_))) => Transition(Phase::Running { at: *at, need: *need }),
            (Person, Some(Body::Declined(_))) => Transition(at.home()),
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn running(at: &Spot, need: &u64, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Lab, Some(Body::Net(_) | Body::Judgement(_) | Body::TestRun(_) | Body::Failed(_))) => {
                Transition(at.home())
            }
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn reviewing(at: &Spot, need: &u64, writes: &bool, goes_on: &bool, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Person | Rule, Some(Body::Decision(decision))) if *writes && decision.accepts() => {
                Transition(Phase::Writing { at: *at, need: *need, goes_on: *goes_on })
            }
            (Person | Rule, Some(Body::Decision(_))) => Transition(at.home()),
            _ => Super,
        }
    }

    #[state(superstate = "suspended")]
    fn writing(at: &Spot, need: &u64, goes_on: &bool, event: &Message) -> Outcome<Phase> {
        match (event.from, reply(event, need)) {
            (Orchestrator, Some(Body::Written(_))) if *goes_on => Transition(Phase::Briefing { at: *at }),
            (Orchestrator, Some(Body::Written(_))) => Transition(at.next()),
            _ => Super,
        }
    }

    #[state(superstate = "root")]
    fn done() -> Outcome<Phase> {
        Super
    }

    #[state(superstate = "root")]
    fn aborted() -> Outcome<Phase> {
        Super
    }

    /// A need is open. Whatever changes the ground under it sends the work round again.
    #[superstate(superstate = "in_stage")]
    fn suspended(at: &Spot, event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Orchestrator, Body::Voided(_) | Body::Halted(_)) => Transition(at.home()),
            (Person, Body::Undone(undone)) if !undone.was_net => Transition(at.home()),
            _ => Super,
        }
    }

    #[superstate(superstate = "open")]
    fn in_stage(at: &Spot, event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Person, Body::Configured(_)) => Transition(at.entrance()),
            (Person, Body::Undone(undone)) if undone.was_net => Transition(Spot::start_of(CHARACTERISE).entrance()),
            (Orchestrator, Body::Halted(_)) => Handled,
            _ => Super,
        }
    }

    #[superstate(superstate = "root")]
    fn open(event: &Message) -> Outcome<Phase> {
        match (event.from, &event.body) {
            (Person, Body::Paused(_) | Body::Resumed(_)) => Handled,
            (Person, Body::Aborted(_)) => Transition(Phase::Aborted {}),
            _ => Super,
        }
    }

    #[superstate]
    fn root(&mut self, event: &Message) -> Outcome<Phase> {
        self.unexpected = !matches!((event.from, &event.body), (Person, Body::Undone(_)));
        Handled
    }
}

fn reply<'a>(event: &'a Message, need: &u64) -> Option<&'a Body> {
    (event.answers == Some(*need)).then_some(&event.body)
}
