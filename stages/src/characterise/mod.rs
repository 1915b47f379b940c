//! Stage 1: split the targets, analyse each part, and pin what it does today.

mod analysis;
mod edits;
mod examples;
mod program;
mod stand_ins;
mod ways;

use refactor_languages::language_of;
use refactor_schemas::code::{Fragment, Target};
use refactor_schemas::jobs::{Net, PinJob};
use refactor_schemas::needs::{Choice, Done, Item, Question, Questions, Review, Ruling, Scope, Task, TestEdits, Unit};
use refactor_schemas::settings::Granularity;
use refactor_schemas::{Exit, Failure};

use crate::desk::{Desk, Ran, Stop};
use crate::objections::Objections;
use crate::{Earlier, left_open};

pub(crate) fn agenda(desk: &mut Desk<'_>) -> Result<Vec<Unit>, Stop> {
    let (call, mut units) = (desk.call, Vec::new());
    for target in call.earlier.targets.iter().map(|target| call.earlier.follow(target)) {
        let granularity = match call.settings.granularity {
            _ if language_of(&target.path).is_none() => Granularity::Module,
            Granularity::Ask => ask_granularity(desk, &target)?,
            fixed => fixed,
        };
        let fragments = match granularity {
            Granularity::Function => refactor_engine::functions(desk.project, &target)?,
            Granularity::Class => refactor_engine::fragments(desk.project, &target)?,
            _ => Vec::new(),
        };
        let parts = if fragments.is_empty() { vec![target] } else { fragments.into_iter().map(|f| f.target).collect() };
        for unit in parts.into_iter().map(|target| Unit { target, step: None }) {
            if !units.contains(&unit) {
                units.push(unit);
            }
        }
    }
    Ok(units)
}

fn ask_granularity(desk: &mut Desk<'_>, target: &Target) -> Result<Granularity, Stop> {
    let question = Question {
        id: "granularity".into(),
        prompt: "In which parts?".into(),
        choices: Choice::list(&[
            ("module", "as a whole"),
            ("class", "each class or top-level function by itself"),
            ("function", "each function or method by itself"),
        ]),
        default: Some("module".into()),
        ..Question::default()
    };
    let questions = Questions { title: format!("How to pin {target}"), details: Vec::new(), list: vec![question] };
    Ok(match desk.ask(questions)?.get("granularity") {
        Some("class") => Granularity::Class,
        Some("function") => Granularity::Function,
        _ => Granularity::Module,
    })
}

pub(crate) fn pin(desk: &mut Desk<'_>, unit: &Unit) -> Result<Done, Stop> {
    let target = &unit.target;
    if language_of(&target.path).is_none() {
        return program::pin(desk, target);
    }
    let fragments = refactor_engine::fragments(desk.project, target)?;
    let (mut dropped, mut attempt, mut note, mut approved) = (Vec::new(), 0, None, false);
    let mut objections = Objections::default();
    loop {
        let (items, kept) = analysis::items(&fragments, &dropped);
        if kept.is_empty() && !dropped.is_empty() {
            return Ok(skipped(target));
        }
        let review = if approved {
            let symbols = with_pieces(symbols(target, &kept, !dropped.is_empty()), &desk.call.earlier, unit);
            let wanted = PinJob { path: target.path.clone(), symbols, attempt, ..PinJob::default() };
            match desk.pin(wanted.clone())? {
                Ran::Finished(job, net) if net.green_twice && !net.tests.is_empty() => {
                    let (job, net) =
                        examples::better_net(desk, &kept, &wanted, net, &objections)?.unwrap_or((job, net));
                    ways::offer_to_split(desk, target, net)?;
                    result(target, items, job)
                }
                Ran::Finished(_, net) => return ways::without_net(desk, target, unusable(target, net)),
                Ran::Failed(failure) => return ways::without_net(desk, target, failure),
                Ran::Declined => return Ok(skipped(target)),
            }
        } else {
            let details = analysis::summary(&kept).into_iter().chain(objections.on(desk, note)).collect();
            Review { title: format!("Plan: pin {target}"), details, items, ..Review::default() }
        };
        let decision = desk.review(review)?;
        objections.raise(desk, decision, &[]);
        dropped.extend(&decision.drop);
        note = decision.note.as_ref();
        match decision.ruling {
            Ruling::Skip => return Ok(skipped(target)),
            Ruling::Approve => approved = true,
            Ruling::Reject if decision.amends() => {}
            Ruling::Reject => (attempt, approved) = (attempt + u32::from(approved), false),
        }
    }
}

fn skipped(target: &Target) -> Done {
    left_open(format!("{target}: skipped, so it has no pinned tests"))
}

fn symbols(target: &Target, kept: &[&Fragment], some_dropped: bool) -> Vec<String> {
    if some_dropped {
        kept.iter().filter_map(|fragment| fragment.target.symbol.clone()).collect()
    } else {
        target.symbol.iter().cloned().collect()
    }
}

/// What earlier rounds extracted is pinned with its origin, whether it became a function or a method.
fn with_pieces(mut symbols: Vec<String>, earlier: &Earlier, unit: &Unit) -> Vec<String> {
    if let Some(first) = symbols.first().cloned() {
        let class = first.rsplit_once('.').map(|(class, _)| class);
        for name in earlier.rounds_of(unit).flatten() {
            symbols.extend([name.clone()].into_iter().chain(class.map(|class| format!("{class}.{name}"))));
        }
    }
    symbols
}

fn result(target: &Target, items: Vec<Item>, job: u64) -> Review {
    let items = items.into_iter().map(|item| Item { why: Vec::new(), ..item }).collect();
    Review { title: format!("Result: tests for {target}"), items, result_of: Some(job), ..Review::default() }
}

fn unusable(target: &Target, net: &Net) -> Failure {
    let problem = if net.tests.is_empty() { "No test could be written" } else { "The tests did not pass twice" };
    let cause = format!("{problem} for {target}. {}", net.notes.join(" "));
    Failure::new(Exit::Unproven, cause.trim_end(), "Pin a smaller part of it, as FILE::Symbol.")
}

/// Makes the edits to tests that another stage asked for. The orchestrator checks them against the scope.
pub(crate) fn edit_tests(desk: &Desk<'_>, task: &Task) -> TestEdits {
    let mut changes = match task.scope {
        Scope::NamesOnly => refactor_engine::apply_all(desk.project, &task.refactorings).changes,
        Scope::ConstructorCalls => stand_ins::pass(desk, &task.refactorings),
        Scope::Expectations => task.proposed.clone(),
    };
    changes.retain(|change| desk.call.earlier.is_test(&change.path));
    TestEdits { changes }
}
