//! The steps of a refactoring. Each finds what it would change, and asks for the names.

mod magic_numbers;
mod naming;

use refactor_engine::{Node, Project, check};
use refactor_schemas::Failure;
use refactor_schemas::advice::{NameQuestion, Subject};
use refactor_schemas::code::{Place, Refactoring, Target};

pub const STEPS: &[&dyn Step] = &[&naming::Naming, &magic_numbers::MagicNumbers];

/// Stands in for the answer when preconditions are checked beforehand.
const TRIAL_NAME: &str = "a_name_that_nothing_uses";

pub trait Step: Sync {
    /// As the `steps` setting spells it.
    fn name(&self) -> &'static str;
    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub question: NameQuestion,
    pub why: String,
    /// For a constant, every literal that it would replace.
    pub places: Vec<Place>,
}

impl Candidate {
    fn new(subject: Subject, nodes: &[Node], why: String) -> Self {
        let (at, current) = (nodes[0].place(), nodes[0].text().to_owned());
        let code = nodes[0].file.line(at.line).trim().to_owned();
        let question = NameQuestion { id: String::new(), subject, current, at, code };
        Self { question, why, places: nodes.iter().map(|node| node.place()).collect() }
    }

    pub fn refactoring(&self, name: impl Into<String>) -> Refactoring {
        match self.question.subject {
            Subject::Constant => Refactoring::Constant { at: self.places.clone(), name: name.into() },
            _ => Refactoring::Rename { at: self.question.at.clone(), name: name.into() },
        }
    }
}

/// Leaves out what would be refused under any name, and numbers the rest in source order.
fn worth_asking(project: &Project, mut candidates: Vec<Candidate>, prefix: char) -> Vec<Candidate> {
    candidates.retain(|candidate| check(project, &candidate.refactoring(TRIAL_NAME)).is_ok());
    candidates.sort_by(|a, b| a.question.at.cmp(&b.question.at));
    for (index, candidate) in candidates.iter_mut().enumerate() {
        candidate.question.id = format!("{prefix}{}", index + 1);
    }
    candidates
}
