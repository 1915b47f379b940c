//! The only edits to source that are made without a net: seams, pieces of a large function, and wraps.

use refactor_engine::{Kind, Role, apply_all, check};
use refactor_schemas::advice::{NameQuestion, Subject};
use refactor_schemas::code::{NewPath, Refactoring, Target};
use refactor_schemas::jobs::JudgeJob;
use refactor_schemas::needs::{AdviceRequest, Item, Review, Ruling};

use crate::change::{doubt, stops};
use crate::count;
use crate::desk::{Desk, Ran, Stop};
use crate::objections::Objections;
use crate::steps::{Candidate, STEPS};

pub(super) struct Edit {
    item: Item,
    refactoring: Refactoring,
    name: String,
    /// While the name is the advisor's to give.
    question: Option<NameQuestion>,
}

fn candidates(desk: &Desk<'_>, step: &str, target: &Target) -> Result<Vec<Candidate>, Stop> {
    desk.project.prepare_to_edit(&target.path)?;
    let step = STEPS.iter().find(|it| it.name() == step);
    Ok(step.map(|step| step.candidates(desk.project, target)).transpose()?.unwrap_or_default())
}

/// A parameter where one can be added, and else Feathers' Extract and Override Call.
pub(super) fn seams(desk: &Desk<'_>, target: &Target) -> Result<Vec<Edit>, Stop> {
    let seam = |candidate: Candidate| {
        let (at, current) = (candidate.question.at.clone(), &candidate.question.current);
        if candidate.refusal.is_none() {
            return Some(Edit::of(&candidate, format!("a parameter for `{current}`")));
        }
        let words = format!("call {}", refactor_engine::words_of(current).join(" "));
        let name = desk.project.file(&at.path).ok()?.syntax.spell(Subject::Function, &words, "");
        let refactoring = Refactoring::Override { at, name: name.clone() };
        check(desk.project, &refactoring).ok()?;
        let edit = Edit::of(&candidate, format!("a method for `{current}`, which a test can override"));
        Some(Edit { refactoring, name, question: None, ..edit })
    };
    Ok(candidates(desk, "dependencies", target)?.into_iter().filter_map(seam).collect())
}

pub(super) fn pieces(desk: &Desk<'_>, target: &Target) -> Result<Vec<Edit>, Stop> {
    let piece =
        |it: &Candidate| Edit::of(it, format!("a function of {}", count(it.question.code.lines().count(), "line")));
    Ok(candidates(desk, "extract", target)?.iter().filter(|it| it.refusal.is_none()).map(piece).collect())
}

pub(super) fn wraps(desk: &Desk<'_>, target: &Target, new_path: NewPath) -> Result<Vec<Edit>, Stop> {
    let mut edits = Vec::new();
    for whole in desk.project.nodes_of(target)? {
        let functions = whole.file.definitions().filter(|it| it.kind() == Kind::Function && whole.contains(*it));
        // A private function is reached through those that call it, unless it is the target itself.
        let reached = functions.filter(|it| *it == whole || !it.is_private());
        for name in reached.filter_map(|function| function.child(Role::Name)) {
            let (at, id) = (name.place(), name.parent().dotted_name());
            let what = format!("{}:{} `{id}` behind a switch", at.path, at.line);
            let item = Item { id, what, why: Vec::new(), takes_name: false, left_out: None };
            edits.push(Edit {
                item,
                refactoring: Refactoring::Wrap { at, new_path },
                name: String::new(),
                question: None,
            });
        }
    }
    Ok(edits)
}

/// Takes the advisor's names, made public, since tests call nothing else.
fn name(desk: &mut Desk<'_>, edits: &mut [Edit], objections: &Objections) -> Result<(), Stop> {
    let names = edits.iter().filter_map(|edit| edit.question.clone()).collect();
    let request = AdviceRequest { names, objections: objections.lines(), ..AdviceRequest::default() };
    if !request.names.is_empty() {
        for suggestion in desk.advise(request)?.suggestions {
            let fitting = edits.iter_mut().filter(|edit| edit.item.id == suggestion.id && edit.question.is_some());
            fitting.for_each(|edit| edit.name = suggestion.name.trim_start_matches('_').into());
        }
    }
    Ok(())
}

impl Edit {
    fn of(candidate: &Candidate, what: String) -> Self {
        let NameQuestion { id, at, .. } = &candidate.question;
        let what = format!("{}:{} {what}", at.path, at.line);
        let item = Item { id: id.clone(), what, why: vec![candidate.why.clone()], takes_name: true, left_out: None };
        Self {
            item,
            refactoring: candidate.refactoring(""),
            name: String::new(),
            question: Some(candidate.question.clone()),
        }
    }

    fn shown(&self) -> Item {
        let mut item = self.item.clone();
        if !self.name.is_empty() {
            item.what += &format!(" -> `{}`", self.name);
        } else if item.takes_name {
            item.left_out.get_or_insert("it has no name until you give it one".into());
        }
        item
    }
}

/// Returns only if nothing is to be written, with the reason. After a write that `goes_on`, the unit is pinned.
pub(super) fn offer(desk: &mut Desk<'_>, subject: &str, mut edits: Vec<Edit>, goes_on: bool) -> Result<String, Stop> {
    let (mut note, mut approved, mut objections) = (None, false, Objections::default());
    name(desk, &mut edits, &objections)?;
    loop {
        let mut items: Vec<_> = edits.iter().map(Edit::shown).collect();
        let included = edits.iter().zip(&items).filter(|(_, item)| item.left_out.is_none());
        let refactorings: Vec<_> = included.map(|(edit, _)| edit.refactoring.clone().named(&edit.name)).collect();
        let batch = apply_all(desk.project, &refactorings);
        for (item, outcome) in items.iter_mut().filter(|item| item.left_out.is_none()).zip(&batch.outcomes) {
            item.left_out = outcome.as_ref().err().map(|refusal| format!("refused at {refusal}"));
        }
        let (mut review, mut why_not) = (Review { items, ..Review::default() }, "skipped".to_owned());
        if !approved {
            let warning = "No net covers these edits. Next, they are judged in a scratch copy, as far as that can be.";
            review.title = format!("Plan: {subject}");
            review.details = [warning.into()].into_iter().chain(objections.on(desk, note)).collect();
        } else if batch.changes.is_empty() {
            return Ok("no edit was left".into());
        } else {
            let pinned = desk.call.earlier.pinned.clone();
            let (job, judgement) =
                match desk.judge(JudgeJob { changes: batch.changes, pinned, ..JudgeJob::default() })? {
                    Ran::Finished(job, judgement) => (job, judgement),
                    Ran::Failed(failure) => return Ok(format!("it could not be judged. {failure}")),
                    Ran::Declined => return Ok("it was not allowed to run".into()),
                };
            if let Some(reason) = stops(judgement) {
                return Ok(format!("stopped, because {reason}. {}", crate::what_went_wrong(judgement).join("\n")));
            }
            why_not.extend(doubt(judgement).map(|why| format!("; unproven: {why}")));
            let pieces = edits.iter().filter(|edit| matches!(edit.refactoring, Refactoring::Extract { .. }));
            let carried_over = pieces.map(|edit| edit.name.clone()).filter(|name| !name.is_empty()).collect();
            review =
                Review { title: format!("Result: {subject}"), result_of: Some(job), goes_on, carried_over, ..review };
        }
        let decision = desk.review(review.clone())?;
        for edit in &mut edits {
            if let Some(name) = decision.names.get(&edit.item.id) {
                (edit.name, edit.item.left_out, edit.question) = (name.clone(), None, None);
            }
            if decision.drop.contains(&edit.item.id) {
                edit.item.left_out = Some(crate::DROPPED.into());
            }
        }
        note = decision.note.as_ref();
        match decision.ruling {
            Ruling::Skip => return Ok(why_not),
            Ruling::Approve => approved = true,
            Ruling::Reject if objections.raise(desk, decision, &review.items) => {
                approved = false;
                name(desk, &mut edits, &objections)?;
            }
            Ruling::Reject => approved &= decision.amends(),
        }
    }
}
