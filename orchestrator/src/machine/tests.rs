//! The machine alone, with no driver.

use refactor_schemas::message::Party;
use serde_json::{Value, json};

use super::*;

const NEED: u64 = 7;
const PINNING: Spot = Spot { stage: 1, iteration: 1, of: 1 };
const CHANGING: Spot = Spot { stage: 2, iteration: 1, of: 2 };

fn after(phase: Phase, from: Party, kind: &str, data: Value) -> Option<Phase> {
    let body = serde_json::from_value(json!({"kind": kind, "data": data})).unwrap();
    let at = chrono::DateTime::UNIX_EPOCH;
    step(phase, &Message { id: 9, answers: Some(NEED), from, to: Orchestrator, at, ticket: None, body }).ok()
}

fn approval(drop: &[&str]) -> Value {
    json!({"ruling": "approve", "drop": drop, "names": {}})
}

#[test]
fn only_a_plain_approval_of_a_result_leads_to_a_write() {
    let reviewing = |writes| Phase::Reviewing { at: CHANGING, need: NEED, writes, goes_on: false };
    let working = Some(Phase::Working { at: CHANGING });
    assert_eq!(
        after(reviewing(true), Person, "decision", approval(&[])),
        Some(Phase::Writing { at: CHANGING, need: NEED, goes_on: false })
    );
    assert_eq!(after(reviewing(true), Person, "decision", approval(&["a"])), working);
    assert_eq!(after(reviewing(false), Person, "decision", approval(&[])), working);
}

#[test]
fn a_stage_cannot_approve_or_pass_its_own_gate() {
    for phase in
        [Phase::Working { at: CHANGING }, Phase::Reviewing { at: CHANGING, need: NEED, writes: true, goes_on: false }]
    {
        assert_eq!(after(phase, Stage(2), "decision", approval(&[])), None);
    }
    assert_eq!(after(Phase::Leaving { at: CHANGING }, Stage(2), "gate", json!({"skipped": false})), None);
}

#[test]
fn a_decision_on_another_request_is_an_error() {
    assert_eq!(
        after(
            Phase::Reviewing { at: CHANGING, need: 3, writes: true, goes_on: false },
            Person,
            "decision",
            approval(&[])
        ),
        None
    );
}

#[test]
fn only_stage_one_may_pin() {
    let job = json!({"path": "a.py", "symbols": [], "attempt": 0});
    let consenting = Phase::Consenting { at: PINNING, need: 9 };
    assert_eq!(after(Phase::Working { at: PINNING }, Stage(1), "pin", job.clone()), Some(consenting));
    assert_eq!(after(Phase::Working { at: CHANGING }, Stage(2), "pin", job), None);
}

#[test]
fn a_job_has_no_result_before_consent() {
    let failure = json!({"exit": "unproven", "cause": "", "next": ""});
    assert_eq!(after(Phase::Consenting { at: PINNING, need: NEED }, Lab, "failed", failure), None);
}

#[test]
fn only_stage_one_may_answer_a_task() {
    let delegating = Phase::Delegating { at: CHANGING, need: NEED };
    assert_eq!(
        after(delegating, Stage(1), "test_edits", json!({"changes": []})),
        Some(Phase::Working { at: CHANGING })
    );
    assert_eq!(after(delegating, Stage(2), "test_edits", json!({"changes": []})), None);
}

#[test]
fn a_finished_session_takes_an_undo_and_nothing_else() {
    assert_eq!(
        after(Phase::Done {}, Person, "undone", json!({"write": {"files": [], "folders": []}, "was_net": true})),
        Some(Phase::Done {})
    );
    assert_eq!(after(Phase::Done {}, Person, "aborted", json!({})), None);
}

#[test]
fn a_write_that_goes_on_leads_back_to_the_same_unit() {
    let written = |goes_on| {
        let writing = Phase::Writing { at: CHANGING, need: NEED, goes_on };
        after(writing, Orchestrator, "written", json!({"files": [], "folders": []}))
    };
    assert_eq!(written(true), Some(Phase::Briefing { at: CHANGING }));
    assert_eq!(written(false), Some(Phase::Briefing { at: Spot { iteration: 2, ..CHANGING } }));
}
