//! The gates around a stage, and the requests that begin its iterations. A stage cannot declare itself finished.

use refactor_schemas::jobs::TestRun;
use refactor_schemas::message::{Body, Party};
use refactor_schemas::needs::{Done, Request, TestJob};
use refactor_schemas::session::Gate;
use refactor_schemas::settings::Goal;
use refactor_schemas::{Exit, Failure};
use refactor_stages::{CHANGE, CHARACTERISE, Exchange, LAST_STAGE};

use super::{Draft, Driver};
use crate::config;
use crate::ledger::{End, Iteration, Ledger, Proposal};
use crate::machine::{Phase, Spot};

impl Driver {
    /// The machine gets here only with frozen settings, and through the exit gate of the stage before.
    pub(super) fn enter(&mut self, at: Spot) -> Result<(), Failure> {
        let skipped = !config::as_frozen(&self.session)?.stages.contains(&at.stage.min(CHANGE));
        self.pass_gate(at, skipped)
    }

    fn pass_gate(&mut self, at: Spot, skipped: bool) -> Result<(), Failure> {
        let last = if config::as_frozen(&self.session)?.goal == Goal::Both { LAST_STAGE } else { CHANGE };
        self.post(Draft::new(Party::Orchestrator, &Body::Gate(Gate { skipped, is_last: at.stage >= last })))
    }

    pub(super) fn brief(&mut self, at: Spot) -> Result<(), Failure> {
        let unit = self.ledger().unit(at.iteration).cloned();
        self.post(Draft::new(Party::Orchestrator, &Body::Request(Request { unit })))
    }

    /// The machine gets here only with every request answered. What remains is that there is a net, and it is green.
    pub(super) fn leave(&mut self, at: Spot) -> Result<(), Failure> {
        let ledger = Ledger(self.session.entries());
        let (pinned, mut iterations) = (ledger.earlier().pinned, ledger.iterations());
        iterations.retain(|iteration| iteration.stage == at.stage);
        let wrote = iterations.iter().any(|iteration| matches!(iteration.end, End::Written { .. }));
        if let Some(Failure { cause, next, .. }) = why_nothing_is_pinned(ledger) {
            let next = format!("{next} Then `refactor resume` tries again.");
            return Err(Failure::new(
                Exit::Unproven,
                format!("Nothing could be pinned, so nothing is changed. {cause}"),
                next,
            ));
        }
        if wrote && !(pinned.is_empty() && config::as_frozen(&self.session)?.test_command.is_empty()) {
            match ledger.exchanges().pop() {
                Some(Exchange { reply: Body::TestRun(run), .. }) if !run.green && was_red(&run, &iterations) => {
                    self.edges.person.tell("The project's own tests were red already, so no verdict can be `same`.");
                }
                Some(exchange) => require_green(at, &exchange.reply)?,
                None => return self.post(Draft::new(Party::Orchestrator, &Body::Test(TestJob { pinned }))),
            }
        }
        self.pass_gate(at, false)
    }
}

/// At the exit gate of stage 1: the last failure that the person has not taken on, if no net or wrap was written.
pub(super) fn why_nothing_is_pinned(ledger: Ledger<'_>) -> Option<&Failure> {
    let is_due = matches!(ledger.phase(), Phase::Leaving { at } if at.stage == CHARACTERISE);
    let earlier = is_due.then(|| ledger.earlier())?;
    if !earlier.pinned.is_empty() || !earlier.wrapped.is_empty() {
        return None;
    }
    ledger.iterations().iter().rev().find_map(|iteration| match iteration.end {
        End::Done(Done { failure, .. }) => failure.as_ref().filter(|failure| failure.exit != Exit::Waiting),
        _ => None,
    })
}

/// Whether only the project's own tests fail, and did so before the stage's writes.
/// A change is judged `differs` if it made them.
fn was_red(run: &TestRun, iterations: &[Iteration<'_>]) -> bool {
    let last = iterations.iter().rev().find_map(|iteration| match iteration.end {
        End::Written { proposal, .. } => Some(proposal),
        _ => None,
    });
    match last {
        Some(Proposal::Change(job, judgement)) => {
            (job.pinned.is_empty() || run.red_without_pinned) && run.is_no_redder_than(&judgement.tests)
        }
        _ => run.red_without_pinned,
    }
}

fn require_green(at: Spot, reply: &Body) -> Result<(), Failure> {
    let problem = match reply {
        Body::TestRun(run) if run.green => return Ok(()),
        Body::TestRun(run) => format!("its tests fail.\n{}", run.output.trim_end()),
        Body::Failed(failure) => format!("its tests could not be run. {failure}"),
        _ => "its tests were not allowed to run.".into(),
    };
    Err(Failure::new(
        Exit::Failed,
        format!("Stage {} cannot end: {problem}", at.stage),
        "`refactor resume` tries again, and `refactor undo` takes back the last write. \
         To go on without the project's own tests: `refactor resume --reconfigure --set test_command=`.",
    ))
}
