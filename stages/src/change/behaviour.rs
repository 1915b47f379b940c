//! Judging a change of behaviour: each difference is ruled on, and stage 1 has the tests follow the intended ones.

use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::{Difference, JudgeJob, Judgement};
use refactor_schemas::message::Body;
use refactor_schemas::needs::{Answers, Choice, Question, Questions, Scope, Task, parts};

use super::failures;
use super::patch::{Judged, weigh};
use crate::desk::{Desk, Ran, Stop};
use crate::{Exchange, count};

const INTENDED: &str = "intended";
const ALL: &str = "all";
/// A revised test may get further, and fail again. One that still does after so many is unsteady.
const MOST_REVISIONS: usize = 5;

/// What the person has ruled intended, in its words. That holds for the next patch too.
#[derive(Default)]
pub(super) struct Rulings(Vec<String>);

impl Rulings {
    pub fn judge<'a>(&mut self, desk: &mut Desk<'a>, patch: &[FileChange]) -> Result<Judged<'a>, Stop> {
        let (mut intended, mut edits, mut revisions) = (Vec::<Difference>::new(), Vec::new(), 0);
        loop {
            let ran = judge(desk, patch, &intended, &edits)?;
            let judgement = match ran {
                Ran::Finished(_, judgement) if !judgement.differences.is_empty() => judgement,
                ran => return Ok(with_details(weigh(ran), &intended)),
            };
            let unintended = self.unintended(desk, judgement)?;
            if !unintended.is_empty() {
                let lead = "The last patch has differences that are not intended.".to_owned();
                return Ok(Judged::SendBack([vec![lead], unintended].concat()));
            }
            let new: Vec<_> = judgement.differences.iter().filter(|it| !intended.contains(it)).cloned().collect();
            intended.extend(new.iter().cloned());
            if !judgement.revised.is_empty() && judgement.revised != edits && revisions < MOST_REVISIONS {
                (edits, revisions) = (judgement.revised.clone(), revisions + 1);
            } else if new.iter().all(|difference| difference.key.is_none()) {
                let Some(own) = desk.patch(for_tests(judgement))? else { return Ok(weigh(ran)) };
                edits.retain(|edit| own.iter().all(|change| change.path != edit.path));
                edits.extend_from_slice(own);
            }
        }
    }

    fn unintended(&mut self, desk: &mut Desk<'_>, judgement: &Judgement) -> Result<Vec<String>, Stop> {
        let differences = &judgement.differences;
        let mut open: Vec<_> = differences.iter().map(ToString::to_string).filter(|it| !self.0.contains(it)).collect();
        if !open.is_empty() {
            let mut questions = which_are_intended(&open);
            // Of a test that could not be revised, only the runner's own words tell why it fails.
            if differences.iter().any(|difference| difference.after == Difference::FAILS) {
                questions.details.extend(failures(&judgement.tests));
            }
            self.0.extend(chosen(&questions, desk.ask(questions.clone())?).cloned());
            open.retain(|difference| !self.0.contains(difference));
        }
        Ok(open.iter().map(|difference| format!("  {difference}")).collect())
    }
}

fn judge<'a>(
    desk: &mut Desk<'a>,
    patch: &[FileChange],
    intended: &[Difference],
    edits: &[FileChange],
) -> Result<Ran<&'a Judgement>, Stop> {
    let mut changes = patch.to_vec();
    if !edits.is_empty() {
        desk.rely_on(edits.iter().map(|edit| &edit.path));
        let intended = intended.iter().filter(|it| it.key.is_none()).cloned().collect();
        let task = Task { scope: Scope::Expectations, intended, proposed: edits.to_vec(), ..Task::default() };
        changes.extend_from_slice(desk.delegate(task)?);
    }
    let (pinned, intended) = (desk.call.earlier.pinned.clone(), intended.iter().filter_map(|it| it.key.clone()));
    desk.judge(JudgeJob { changes, pinned, by_patch: true, intended: Some(intended.collect()), ..JudgeJob::default() })
}

fn with_details<'a>(mut judged: Judged<'a>, intended: &[Difference]) -> Judged<'a> {
    if let Judged::Offer { details, .. } = &mut judged {
        let lead = if intended.is_empty() { "No input or test shows any change of behaviour." } else { "Intended:" };
        *details = [lead.into()].into_iter().chain(intended.iter().map(|it| format!("  {it}"))).collect();
    }
    judged
}

fn which_are_intended(differences: &[String]) -> Questions {
    let each =
        differences.iter().zip(1..).map(|(it, number)| Choice { value: format!("d{number}"), meaning: it.clone() });
    let question = Question {
        id: INTENDED.into(),
        prompt: "Which are intended?".into(),
        choices: each.chain(Choice::list(&[(ALL, "every one of these")])).collect(),
        several: true,
        ..Question::default()
    };
    Questions {
        title: format!("Rule on {}", count(differences.len(), "difference")),
        details: vec![
            "Each call stands for all inputs that take its way through the change.".into(),
            "Tests are updated for what is intended. If anything is not, the patch is sent back.".into(),
        ],
        list: vec![question],
    }
}

fn chosen<'q>(questions: &'q Questions, answers: &'q Answers) -> impl Iterator<Item = &'q String> {
    let is_chosen = |choice: &&Choice| {
        parts(answers.get(INTENDED).unwrap_or_default()).any(|part| part == ALL || part == choice.value)
    };
    let choices = questions.list.iter().filter(|question| question.id == INTENDED).flat_map(|it| &it.choices);
    choices.filter(is_chosen).map(|choice| &choice.meaning)
}

/// The differences that the lab reported in an iteration, and that the person then ruled intended.
pub fn ruled_intended(exchanges: &[Exchange]) -> Vec<&Difference> {
    let (mut reported, mut ruled) = (Vec::new(), Vec::new());
    for exchange in exchanges {
        match (&exchange.need, &exchange.reply) {
            (_, Body::Judgement(judgement)) => reported.extend(&judgement.differences),
            (Body::Ask(questions), Body::Answers(answers)) => ruled.extend(chosen(questions, answers)),
            _ => {}
        }
    }
    reported.retain(|difference| ruled.contains(&&difference.to_string()));
    reported
}

fn for_tests(judgement: &Judgement) -> PatchQuestion {
    let tests: Vec<_> = judgement.differences.iter().filter(|it| it.key.is_none()).cloned().collect();
    let mut files: Vec<_> = tests.iter().filter_map(|it| Some(it.test.as_ref()?.path.clone())).collect();
    files.dedup();
    let lead = "These tests fail as intended, and are not plain enough to be updated for you. Edit only them.";
    PatchQuestion {
        title: "Patch: the tests that must follow the change".into(),
        brief: [vec![lead.into()], failures(&judgement.tests)].concat(),
        files,
        tests,
        ..PatchQuestion::default()
    }
}
