//! The steps of a refactoring. Each finds what it would change, and asks for the names.

mod magic_numbers;
mod naming;

use refactor_engine::{Node, Project, check};
use refactor_schemas::Failure;
use refactor_schemas::advice::{NameQuestion, Subject};
use refactor_schemas::code::{Place, Refactoring, Remark, Target};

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
    /// Why it would be refused under any name.
    pub refusal: Option<Remark>,
}

impl Candidate {
    fn new(subject: Subject, nodes: &[Node], why: String) -> Self {
        let (at, current) = (nodes[0].place(), nodes[0].text().to_owned());
        let code = nodes[0].file.line(at.line).trim().to_owned();
        let question = NameQuestion { id: String::new(), subject, current, at, code };
        Self { question, why, places: nodes.iter().map(|node| node.place()).collect(), refusal: None }
    }

    pub fn refactoring(&self, name: impl Into<String>) -> Refactoring {
        match self.question.subject {
            Subject::Constant => Refactoring::Constant { at: self.places.clone(), name: name.into() },
            _ => Refactoring::Rename { at: self.question.at.clone(), name: name.into() },
        }
    }
}

/// Finds what would be refused under any name, and numbers all in source order, those last.
fn screened(project: &Project, mut candidates: Vec<Candidate>, prefix: char) -> Vec<Candidate> {
    for candidate in &mut candidates {
        candidate.refusal = check(project, &candidate.refactoring(TRIAL_NAME)).err();
    }
    candidates.sort_by_key(|it| (it.refusal.is_some(), it.question.at.clone()));
    for (index, candidate) in candidates.iter_mut().enumerate() {
        candidate.question.id = format!("{prefix}{}", index + 1);
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each candidate's current text, once for each of its places, or its refusal.
    fn found(step: &dyn Step, code: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.py"), code).unwrap();
        let candidates = step.candidates(&Project::open(folder.path()), &Target { path: "a.py".into(), symbol: None });
        let show = |it: &Candidate| match &it.refusal {
            Some(refusal) => refusal.to_string(),
            None => vec![it.question.current.as_str(); it.places.len()].join(" "),
        };
        candidates.unwrap().iter().map(show).collect()
    }

    #[test]
    fn naming_leaves_idioms_alone_and_reports_certain_refusals() {
        let code = "def addUp(rows, t, x, y):
    for i in range(3):
        tmp = [r for r in rows[i]]
        list = tmp
    with open('f') as f:
        return f, list, t
def _is_str(obj, array, func):
    return func(obj, array)
def shown(v):
    return f'{v=}'
def __eq__(): pass
";
        assert_eq!(
            found(&naming::Naming, code),
            ["addUp", "t", "tmp", "list", "a.py:10: `{v=}` prints its own spelling"]
        );
    }

    #[test]
    fn magic_numbers_leave_plain_values_alone() {
        let code = "LIMIT = 9
def plain(row):
    width = 40
    print('done', row[3], row['key'], {'size': 7}, row[:5], indent=4)
    return width / 2 + 1 - 0 if row != -1 else 'a message'
";
        assert_eq!(found(&magic_numbers::MagicNumbers, code), [""; 0]);
    }

    #[test]
    fn equal_literals_are_one_candidate_only_with_one_meaning() {
        let code = "def ship(order):
    if order.weight > 30 or order.days > 30:
        order.weight = 30
        order.state = 'held'
    return order.state == 'held'
";
        assert_eq!(found(&magic_numbers::MagicNumbers, code), ["30 30", "30", "'held' 'held'"]);
    }
}
