//! The steps of a refactoring. Each finds what it would change, and asks for the names.

mod dependencies;
mod extract;
mod flatten;
mod magic_numbers;
mod naming;

use refactor_engine::{Node, Project, check};
use refactor_schemas::Failure;
use refactor_schemas::advice::{NameQuestion, Subject};
use refactor_schemas::code::{Refactoring, Remark, Target};

pub const STEPS: &[&dyn Step] =
    &[&naming::Naming, &magic_numbers::MagicNumbers, &dependencies::Dependencies, &flatten::Flatten, &extract::Extract];

/// Stands in for the answer when preconditions are checked beforehand.
const TRIAL_NAME: &str = "a_name_that_nothing_uses";

pub trait Step: Sync {
    /// As the `steps` setting spells it.
    fn name(&self) -> &'static str;
    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure>;

    /// How many candidates one plan takes. With a limit, the step looks again after each write.
    fn most_at_once(&self) -> Option<usize> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub question: NameQuestion,
    pub why: String,
    /// Still without its name.
    unnamed: Refactoring,
    /// Why it would be refused under any name.
    pub refusal: Option<Remark>,
}

impl Candidate {
    fn new(subject: Subject, node: Node, unnamed: Refactoring, why: String) -> Self {
        let (at, current) = (node.place(), node.text().lines().next().unwrap_or_default().to_owned());
        let code = node.file.line(at.line).trim().to_owned();
        Self { question: NameQuestion { id: String::new(), subject, current, at, code }, why, unnamed, refusal: None }
    }

    pub fn takes_name(&self) -> bool {
        self.question.subject != Subject::Conditional
    }

    pub fn refactoring(&self, name: impl Into<String>) -> Refactoring {
        self.unnamed.clone().named(name)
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
        let show = |it: &Candidate| match (&it.refusal, &it.unnamed) {
            (Some(refusal), _) => refusal.to_string(),
            (_, Refactoring::Constant { at, .. }) => vec![it.question.current.as_str(); at.len()].join(" "),
            (_, Refactoring::Extract { first_line, last_line, .. }) => format!("{first_line}-{last_line}"),
            _ => it.question.current.clone(),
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

    #[test]
    fn dependencies_are_clocks_dice_and_collaborators_but_not_data() {
        let code = "import random, time
class Point:
    pass
class Log:
    def note(self): print(time.time())
class Game:
    def __init__(self, **options):
        self.log, self.at = Log(), Point()
    def roll(self):
        return random.randint(1, 6), len(open('f').read())
";
        let refusal = "a.py:7: `__init__` takes any keyword, so callers may already pass `a_name_that_nothing_uses`";
        assert_eq!(found(&dependencies::Dependencies, code), ["time.time", "random.randint", refusal]);
    }

    #[test]
    fn only_conditionals_that_come_out_less_deep_are_flattened() {
        let code = "def a(x):
    if x:
        x += 1
        if x > 2:
            x += 2
    print(x)
    if x.ok:
        x.run()
        if x.done:
            x.close()
";
        assert_eq!(found(&flatten::Flatten, code), ["if x.ok:"]);
    }

    #[test]
    fn extraction_takes_a_paragraph_with_its_start_and_leaves_plain_functions_alone() {
        let code = "def bill(order):
    total = order.net

    rate = 0
    if order.years > 5:
        rate = 10
    elif order.years > 2 and order.paid:
        rate = 5

    if order.late or order.lost:
        total += 7
    return total - rate
def plain(order):
    if order:
        for line in order:
            print(line)
";
        assert_eq!(found(&extract::Extract, code), ["4-8"]);
    }
}
