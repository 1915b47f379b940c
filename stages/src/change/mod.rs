//! Stages 2 and 3: for each file and step, plan a batch of refactorings, have it judged, and put it to the person.

mod behaviour;
mod description;
mod patch;
mod plan;
mod rounds;

pub use behaviour::ruled_intended;
use plan::Plan;
use refactor_engine::Batch;
use refactor_languages::language_of;
use refactor_schemas::advice::LineRange;
use refactor_schemas::code::Refactoring;
use refactor_schemas::jobs::{JudgeJob, Judgement, TestRun, Verdict};
use refactor_schemas::needs::{
    AdviceRequest, Choice, Done, Item, Question, Questions, Review, Ruling, Scope, Task, Unit, parts,
};
use refactor_schemas::settings::{self, Goal};
use rounds::{MOST_ROUNDS, Round};

use crate::desk::{Desk, Ran, Stop};
use crate::objections::Objections;
use crate::steps::extract::{Extract, advised};
use crate::steps::{STEPS, Step};
use crate::{CHANGE, Call, count, left_open};

/// How much of a red run's output is shown.
const OUTPUT_LINES: usize = 15;
/// The answer that rules a counterexample out.
const IMPOSSIBLE: &str = "impossible";

pub(crate) fn agenda(call: &Call<'_>) -> Vec<Unit> {
    if call.stage == CHANGE && call.settings.goal != Goal::Refactor {
        let first = call.earlier.targets.first().cloned();
        return Vec::from_iter(first.map(|target| Unit { target, step: Some(settings::CHANGE.into()) }));
    }
    let units_of = |step: &String| -> Vec<Unit> {
        call.earlier.targets.iter().map(|target| Unit { target: target.clone(), step: Some(step.clone()) }).collect()
    };
    call.settings.steps.iter().flat_map(units_of).collect()
}

pub(crate) fn refactor(desk: &mut Desk<'_>, unit: &Unit) -> Result<Done, Stop> {
    let earlier = &desk.call.earlier;
    if unit.step.as_deref() == Some(settings::CHANGE) {
        return description::change(desk, unit);
    }
    if earlier.wrapped.contains(&unit.target.path) {
        return Ok(left_open(format!(
            "{}: it has no net, so its old path stays untouched, and the new one is yours to write",
            unit.target.path
        )));
    }
    if earlier.unpinnable.contains(&unit.target.path) {
        return Ok(left_open(format!("{}: left unchanged, because it could not be pinned", unit.target.path)));
    }
    let step = STEPS.iter().find(|step| Some(step.name()) == unit.step.as_deref());
    let Some(step) = step.filter(|_| language_of(&unit.target.path).is_some()) else { return patch::step(desk, unit) };
    if earlier.called_off.contains(unit) {
        return Ok(Done::default());
    }
    if earlier.rounds_of(unit).count() >= MOST_ROUNDS {
        return Ok(left_open(format!("{unit}: stopped after {MOST_ROUNDS} rounds")));
    }
    let (mut round, mut open) = (Round::of(earlier, unit), Vec::new());
    let (target, mut objections, mut rejected) = (earlier.follow(&unit.target), Objections::default(), None);
    let mut ranges = advised_ranges(desk, unit, &objections)?;
    loop {
        desk.project.prepare_to_edit(&target.path)?;
        let mut found = step.candidates(desk.project, &target)?;
        if !ranges.is_empty() {
            found = advised::merged(desk.project, &target.path, &ranges, found);
        }
        let candidates = round.fresh(desk.project, found);
        if candidates.is_empty() {
            break;
        }
        let mut plan = Plan::draft(desk, unit, candidates, &objections, rejected.take().as_ref())?;
        let why_not = match carry_out(desk, unit, &mut plan, &round, &mut objections)? {
            Unwritten::RanEmpty => None,
            Unwritten::Because(reason) => Some(reason),
            Unwritten::SentBack => {
                (ranges, rejected) = (advised_ranges(desk, unit, &objections)?, Some(plan));
                continue;
            }
        };
        open.extend(why_not.iter().map(|reason| format!("{unit}: {reason}")));
        open.extend(plan.items().iter().filter_map(Item::as_open));
        // A plan that has run empty makes room for the next few.
        if why_not.is_some() || !plan.goes_on() || !round.pass_over(&plan.items()) {
            break;
        }
    }
    Ok(Done { open, failure: None })
}

/// Only the first round asks, since an advisor could find something to extract for ever.
fn advised_ranges(desk: &mut Desk<'_>, unit: &Unit, objections: &Objections) -> Result<Vec<LineRange>, Stop> {
    let earlier = &desk.call.earlier;
    let is_due = unit.step.as_deref() == Some(Extract.name()) && earlier.rounds_of(unit).next().is_none();
    if !is_due || !objections.are_heard(desk) {
        return Ok(Vec::new());
    }
    let fragments = advised::worth_asking_about(desk.project, &earlier.follow(&unit.target))?;
    let request = AdviceRequest { fragments, objections: objections.lines(), ..AdviceRequest::default() };
    Ok(if request.fragments.is_empty() { Vec::new() } else { desk.advise(request)?.ranges })
}

enum Unwritten {
    RanEmpty,
    /// With a note, for the advisor to try again.
    SentBack,
    Because(String),
}

/// Returns only if nothing is to be written.
fn carry_out(
    desk: &mut Desk<'_>,
    unit: &Unit,
    plan: &mut Plan,
    round: &Round,
    objections: &mut Objections,
) -> Result<Unwritten, Stop> {
    let (mut note, mut approved, mut impossible) = (None, false, Vec::new());
    loop {
        let batch = plan.settle(desk)?;
        if batch.changes.is_empty() {
            return Ok(Unwritten::RanEmpty);
        }
        let size = format!("{} in {}.", count(plan.refactorings().len(), "change"), count(batch.changes.len(), "file"));
        let gains = batch.complexities.join(", ");
        let size = if gains.is_empty() { size } else { format!("{size} Complexity: {gains}.") };
        let (review, doubt) = if approved {
            let (job, judgement) = match judge(desk, plan, batch, &impossible)? {
                Ran::Finished(job, judgement) => (job, judgement),
                Ran::Failed(failure) => return Ok(Unwritten::Because(format!("it could not be judged. {failure}"))),
                Ran::Declined => return Ok(Unwritten::Because("skipped, since it was not allowed to run".into())),
            };
            if let Some(reason) = stops(judgement) {
                let path = judgement.counterexample.as_ref().map(|example| &example.path);
                let path = path.filter(|path| !path.is_empty() && !impossible.contains(path));
                let answers = desk.ask(what_to_drop(unit, plan, judgement, reason, path.is_some()))?;
                let chosen = answers.get("drop").unwrap_or_default();
                let ruled_out = path.filter(|_| parts(chosen).any(|part| part == IMPOSSIBLE));
                impossible.extend(ruled_out.cloned());
                if !plan.drop(parts(chosen)) && ruled_out.is_none() {
                    return Ok(Unwritten::Because(format!("stopped, because {reason}")));
                }
                continue;
            }
            let items = plan.items().into_iter().map(|item| Item { why: Vec::new(), ..item }).collect();
            let review = Review {
                title: format!("Result: {unit}"),
                details: vec![size],
                items,
                result_of: Some(job),
                goes_on: plan.goes_on(),
                carried_over: round.passed_over_after(&plan.items()),
            };
            (review, doubt(judgement))
        } else {
            let next = "Next, they are made and judged in a scratch copy. Nothing is written yet.".into();
            let details = [size, next].into_iter().chain(objections.on(desk, note)).collect();
            (Review { title: format!("Plan: {unit}"), details, items: plan.items(), ..Review::default() }, None)
        };
        let decision = desk.review(review)?;
        plan.drop(decision.drop.iter().map(String::as_str));
        decision.names.iter().for_each(|(id, name)| plan.name(id, name));
        note = decision.note.as_ref();
        match decision.ruling {
            Ruling::Skip => {
                return Ok(Unwritten::Because(
                    doubt.map_or("skipped".into(), |why| format!("skipped; unproven: {why}")),
                ));
            }
            Ruling::Approve => approved = true,
            Ruling::Reject if objections.raise(desk, decision, &plan.items()) => return Ok(Unwritten::SentBack),
            Ruling::Reject => approved &= decision.amends(),
        }
    }
}

/// The engine edits tests too, but only stage 1 may: those edits are left out, and asked for.
fn judge<'a>(
    desk: &mut Desk<'a>,
    plan: &Plan,
    batch: Batch,
    impossible: &[String],
) -> Result<Ran<&'a Judgement>, Stop> {
    let earlier = &desk.call.earlier;
    let (tests, mut changes): (Vec<_>, Vec<_>) =
        batch.changes.into_iter().partition(|file| earlier.is_test(&file.path));
    if !tests.is_empty() {
        let task = Task {
            scope: Scope::NamesOnly,
            refactorings: plan.refactorings(),
            renamed: batch.renamed.clone(),
            ..Task::default()
        };
        changes.extend_from_slice(desk.delegate(task)?);
    }
    let (renamed, pinned, impossible) = (batch.renamed, earlier.pinned.clone(), impossible.to_vec());
    let job = JudgeJob { changes, renamed, pinned, impossible, ..JudgeJob::default() };
    let refactorings = plan.refactorings();
    if !job.pinned.is_empty() && refactorings.iter().any(|it| matches!(it, Refactoring::Inject { .. })) {
        let edits = desk.delegate(Task { scope: Scope::ConstructorCalls, refactorings, ..Task::default() })?;
        match desk.judge(JudgeJob { changes: [&job.changes, edits].concat(), ..job.clone() })? {
            // The stand-ins may be to blame, so the tests get another try as they are.
            Ran::Finished(_, judgement) if !judgement.tests.green && !edits.is_empty() => {}
            ran => return Ok(ran),
        }
    }
    desk.judge(job)
}

/// The first reason why a verdict is `unproven`.
pub(crate) fn doubt(judgement: &Judgement) -> Option<String> {
    let remarks = judgement.unreached.iter().chain(&judgement.unnoticed).map(ToString::to_string);
    judgement.doubts.iter().cloned().chain(remarks).next()
}

/// Why a judged batch may not be offered for approval.
pub fn stops(judgement: &Judgement) -> Option<&'static str> {
    match judgement.verdict {
        Verdict::Differs => Some("behaviour differs"),
        Verdict::Same if !judgement.tests.green => Some("tests fail"),
        // Tests that were red before the change only make it unproven.
        Verdict::Same | Verdict::Unproven => None,
    }
}

/// The counterexample, the doubts and the failed tests.
pub fn what_went_wrong(judgement: &Judgement) -> Vec<String> {
    let mut details = Vec::new();
    if let Some(example) = &judgement.counterexample {
        details.extend(example.code.lines().map(|line| format!("  {line}")));
        details.extend([format!("Before: {}", example.before), format!("After:  {}", example.after)]);
    }
    details.extend(judgement.doubts.iter().cloned());
    details.extend(failures(&judgement.tests));
    details
}

fn failures(run: &TestRun) -> Vec<String> {
    let output: Vec<&str> = run.output.lines().collect();
    let end = output[output.len().saturating_sub(OUTPUT_LINES)..].iter().map(|line| format!("  {line}"));
    run.failed.iter().map(|test| format!("Failed: {test}")).chain(end).collect()
}

fn what_to_drop(unit: &Unit, plan: &Plan, judgement: &Judgement, reason: &str, may_rule_out: bool) -> Questions {
    let mut details = vec!["This batch cannot be approved, and nothing was written.".to_owned()];
    details.extend(what_went_wrong(judgement));
    let meaning = "Nothing: this input cannot occur. That is recorded, and the verdict is at best unproven".into();
    let rule_out = may_rule_out.then(|| Choice { value: IMPOSSIBLE.into(), meaning });
    let included = plan.items().into_iter().filter(|item| item.left_out.is_none());
    let question = Question {
        id: "drop".into(),
        prompt: "Drop which items, and judge the rest? With none, the batch is skipped".into(),
        choices: included.map(|item| Choice { value: item.id, meaning: item.what }).chain(rule_out).collect(),
        several: true,
        ..Question::default()
    };
    Questions { title: format!("Stopped: {unit}, because {reason}"), details, list: vec![question] }
}
