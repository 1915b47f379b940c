//! Ranges that an advisor chooses. They meet the same preconditions as the engine's own.

use std::ops::RangeInclusive;

use refactor_engine::{Project, check};
use refactor_schemas::Failure;
use refactor_schemas::advice::LineRange;
use refactor_schemas::code::{Refactoring, Target};

use super::of_lines;
use crate::steps::{Candidate, TRIAL_NAME};

/// A function below both is not worth a question.
const COMPLEX: u32 = 5;
const LONG: u32 = 20;

pub(crate) fn worth_asking_about(project: &Project, target: &Target) -> Result<Vec<Target>, Failure> {
    let mut functions = refactor_engine::functions(project, target)?;
    functions.retain(|it| it.complexity >= COMPLEX || it.last_line - it.first_line >= LONG);
    Ok(functions.into_iter().map(|function| function.target).collect())
}

/// The advisor's ranges, then those of the engine that overlap none of them.
pub(crate) fn merged(project: &Project, path: &str, ranges: &[LineRange], own: Vec<Candidate>) -> Vec<Candidate> {
    let advised = ranges.iter().zip(1..).filter_map(|(range, number)| candidate(project, path, range, number));
    let mut all = Vec::<Candidate>::new();
    for candidate in advised.chain(own) {
        let (first, last) = span(&candidate).into_inner();
        let mut taken = all.iter().filter(|earlier| earlier.refusal.is_none()).map(span);
        if taken.all(|lines| last < *lines.start() || *lines.end() < first) {
            all.push(candidate);
        }
    }
    all.sort_by_key(|candidate| candidate.refusal.is_some());
    all
}

fn candidate(project: &Project, path: &str, range: &LineRange, number: u32) -> Option<Candidate> {
    let (root, lines) = (project.file(path).ok()?.root(), range.first_line..=range.last_line);
    let first = root.descendants().find(|it| it.is_statement() && lines.contains(&it.line()));
    let why = format!("the advisor chose these lines: {}", range.why);
    let mut candidate = of_lines(first?, range.last_line, why);
    candidate.question.id = format!("a{number}");
    candidate.refusal = check(project, &candidate.refactoring(TRIAL_NAME)).err();
    Some(candidate)
}

fn span(candidate: &Candidate) -> RangeInclusive<u32> {
    match candidate.unnamed {
        Refactoring::Extract { first_line, last_line, .. } => first_line..=last_line,
        _ => candidate.question.at.line..=candidate.question.at.line,
    }
}
