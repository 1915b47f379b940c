//! Work that the engine cannot do: a patch is asked for, judged, and offered or sent back.

use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::{JudgeJob, Judgement};
use refactor_schemas::needs::{Done, Item, Review, Ruling, Unit};
use refactor_schemas::{Exit, Failure};

use super::{doubt, stops, what_went_wrong};
use crate::desk::{Desk, Ran, Stop};
use crate::left_open;

/// What the built-in steps come to in a language that the engine cannot edit.
const GUIDELINES: [(&str, &str); 5] = [
    ("naming", "Rename variables and functions whose names do not say what they are."),
    ("magic-numbers", "Name each literal whose meaning the code shows. Leave the others."),
    ("dependencies", "Let callers pass in clocks, random sources and collaborators. Defaults keep today's callers."),
    ("flatten", "Turn nested conditionals into guard clauses."),
    ("extract", "Move cohesive parts of long functions into functions of their own, with few parameters."),
];

/// What comes of judging a patch.
pub(super) enum Judged<'a> {
    Offer { job: u64, judgement: &'a Judgement, details: Vec<String> },
    SendBack(Vec<String>),
    Declined,
}

/// One of the project's own steps, or any step in another language.
pub(super) fn step(desk: &mut Desk<'_>, unit: &Unit) -> Result<Done, Stop> {
    let (call, name) = (desk.call, unit.step.as_deref().unwrap_or_default());
    let built_in = GUIDELINES.iter().find(|(step, _)| *step == name).map(|(_, text)| *text);
    let guidelines = call.settings.own_steps.get(name).map(String::as_str).or(built_in).ok_or_else(|| {
        Failure::new(Exit::BadInput, format!("There is no step `{name}`."), "Begin again with `refactor start --new`.")
    })?;
    let brief = guidelines.trim().lines().chain(["Behaviour must stay the same."]).map(String::from).collect();
    let (files, fragments) = (vec![unit.target.path.clone()], vec![call.earlier.follow(&unit.target)]);
    let question = PatchQuestion { brief, files, fragments, ..PatchQuestion::default() };
    carry_out(desk, unit, question, |desk, changes| {
        let (changes, pinned) = (changes.to_vec(), call.earlier.pinned.clone());
        Ok(weigh(desk.judge(JudgeJob { changes, pinned, by_patch: true, ..JudgeJob::default() })?))
    })
}

/// Returns only if nothing is to be written.
pub(super) fn carry_out<'a>(
    desk: &mut Desk<'a>,
    unit: &Unit,
    mut question: PatchQuestion,
    mut judge: impl FnMut(&mut Desk<'a>, &[FileChange]) -> Result<Judged<'a>, Stop>,
) -> Result<Done, Stop> {
    question.title = format!("Patch: {unit}");
    let why_not = loop {
        let Some(changes) = desk.patch(question.clone())? else {
            let why = question.objections.first().map_or("No patch was given.", String::as_str);
            break format!("skipped. {why}");
        };
        desk.rely_on(changes.iter().map(|change| &change.path));
        question.objections = match judge(desk, changes)? {
            Judged::SendBack(objections) => objections,
            Judged::Declined => break "skipped, since it was not allowed to run".into(),
            Judged::Offer { job, judgement, details } => {
                let decision = desk.review(result(unit, &question, job, details))?;
                if decision.ruling == Ruling::Skip || decision.amends() {
                    break doubt(judgement).map_or("skipped".into(), |why| format!("skipped; unproven: {why}"));
                }
                ["The last patch was rejected.".into()].into_iter().chain(decision.note.clone()).collect()
            }
        };
    };
    Ok(left_open(format!("{unit}: {why_not}")))
}

pub(super) fn weigh(ran: Ran<&Judgement>) -> Judged<'_> {
    match ran {
        Ran::Finished(job, judgement) => match stops(judgement) {
            Some(reason) => {
                let lead = format!("The last patch was stopped, because {reason}.");
                // A doubt may quote fresh inputs, and an advisor is shown none but the counterexample.
                let proven = Judgement { doubts: Vec::new(), ..judgement.clone() };
                Judged::SendBack([vec![lead], what_went_wrong(&proven)].concat())
            }
            None => Judged::Offer { job, judgement, details: Vec::new() },
        },
        Ran::Failed(failure) => Judged::SendBack(vec![format!("The last patch could not be judged. {failure}")]),
        Ran::Declined => Judged::Declined,
    }
}

fn result(unit: &Unit, question: &PatchQuestion, job: u64, details: Vec<String>) -> Review {
    let what = question.brief.first().cloned().unwrap_or_default();
    let items = vec![Item { id: "patch".into(), what, why: Vec::new(), takes_name: false, left_out: None }];
    Review { title: format!("Result: {unit}"), details, items, result_of: Some(job), ..Review::default() }
}

#[cfg(test)]
mod tests {
    use refactor_schemas::jobs::{Counterexample, TestRun, Verdict};

    use super::*;

    #[test]
    fn a_patch_goes_back_with_no_input_but_the_counterexample() {
        let (code, before, after) = ("f(7)".into(), "1".into(), "2".into());
        let judgement = Judgement {
            verdict: Verdict::Differs,
            inputs: 2,
            reached: Vec::new(),
            unreached: Vec::new(),
            unnoticed: Vec::new(),
            doubts: vec!["Some inputs gave results that could not be repeated, such as:\nf(8)".into()],
            counterexample: Some(Counterexample { code, before, after, path: String::new() }),
            tests: TestRun::default(),
            differences: Vec::new(),
            revised: Vec::new(),
        };
        let Judged::SendBack(objections) = weigh(Ran::Finished(1, &judgement)) else { panic!("it differs") };
        assert!(objections.concat().contains("f(7)") && !objections.concat().contains("f(8)"), "{objections:?}");
    }
}
