//! The parts of complex functions that would stand well on their own.

pub(crate) mod advised;

use refactor_engine::{Kind, Lines, Node, Project, complexity, good_ranges};
use refactor_schemas::Failure;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{Refactoring, Target};

use super::{Candidate, Step, screened};
use crate::count;

pub struct Extract;

impl Step for Extract {
    fn name(&self) -> &'static str {
        "extract"
    }

    fn most_at_once(&self) -> Option<usize> {
        Some(10)
    }

    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure> {
        let mut candidates = Vec::new();
        for whole in project.nodes_of(target)? {
            for function in whole.file.definitions().filter(|it| it.kind() == Kind::Function && whole.contains(*it)) {
                candidates.extend(good_ranges(project, function).iter().map(|lines| candidate(function, lines)));
            }
        }
        Ok(screened(project, candidates, 'e'))
    }
}

fn candidate(function: Node, lines: &Lines) -> Candidate {
    let listed =
        |names: &[String]| if names.is_empty() { "nothing".into() } else { format!("`{}`", names.join("`, `")) };
    let why = format!(
        "takes {} out of `{}`, whose complexity is {}; needs {} and gives {}",
        count(lines.decisions as usize, "decision"),
        function.name(),
        complexity(function),
        listed(&lines.traffic.parameters),
        listed(&lines.traffic.results),
    );
    of_lines(lines.first, lines.last_line, why)
}

fn of_lines(first: Node, last_line: u32, why: String) -> Candidate {
    let (file, first_line) = (first.file, first.line());
    let extract = Refactoring::Extract { path: file.path.clone(), first_line, last_line, name: String::new() };
    let mut candidate = Candidate::new(Subject::Lines, first, extract, why);
    let indent: &String = &file.line(first_line).chars().take(candidate.question.at.column as usize - 1).collect();
    let code = (first_line..=last_line).map(|line| file.line(line).strip_prefix(indent).unwrap_or(file.line(line)));
    candidate.question.code = code.collect::<Vec<_>>().join("\n");
    candidate
}
