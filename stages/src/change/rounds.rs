//! What keeps the rounds of a unit from offering the same candidates again.

use refactor_engine::Project;
use refactor_schemas::advice::Subject;
use refactor_schemas::needs::{Item, Unit};

use crate::Earlier;
use crate::steps::Candidate;

/// A step that still finds work after so many writes is going in circles.
pub(super) const MOST_ROUNDS: usize = 100;

pub(super) struct Round {
    /// What was dropped, refused or left open so far.
    passed_over: Vec<String>,
    /// The id and the mark of each candidate of this round.
    offered: Vec<(String, String)>,
}

impl Round {
    pub fn of(earlier: &Earlier, unit: &Unit) -> Self {
        Self { passed_over: earlier.rounds_of(unit).last().cloned().unwrap_or_default(), offered: Vec::new() }
    }

    pub fn fresh(&mut self, project: &Project, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        candidates.retain(|candidate| !self.passed_over.contains(&mark(project, candidate)));
        self.offered = candidates.iter().map(|it| (it.question.id.clone(), mark(project, it))).collect();
        candidates
    }

    pub fn passed_over_after(&self, items: &[Item]) -> Vec<String> {
        let is_left_out = |id: &String| items.iter().any(|item| item.id == *id && item.left_out.is_some());
        let now = self.offered.iter().filter(|(id, _)| is_left_out(id)).map(|(_, mark)| mark);
        self.passed_over.iter().chain(now).cloned().collect()
    }

    /// Says whether any of the items was new to it.
    pub fn pass_over(&mut self, items: &[Item]) -> bool {
        let (known, all) = (self.passed_over.len(), self.passed_over_after(items));
        self.passed_over = all;
        self.passed_over.len() > known
    }
}

/// Ids, line numbers and the rest of the line change with each write.
fn mark(project: &Project, candidate: &Candidate) -> String {
    let question = &candidate.question;
    let around = project.file(&question.at.path).into_iter().flat_map(|file| file.definitions());
    let owner = around.filter(|it| (it.line()..=it.last_line()).contains(&question.at.line)).last();
    let what = if question.subject == Subject::Lines { &question.code } else { &question.current };
    format!("`{what}` in {}", owner.map(|it| it.dotted_name()).unwrap_or_default())
}
