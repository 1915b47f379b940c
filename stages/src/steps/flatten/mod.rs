//! Conditionals inside each other that guard clauses would lay side by side.

use refactor_engine::{Flattening, Project, flattenings};
use refactor_schemas::Failure;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{Refactoring, Target};

use super::{Candidate, Step, screened};

pub struct Flatten;

impl Step for Flatten {
    fn name(&self) -> &'static str {
        "flatten"
    }

    fn most_at_once(&self) -> Option<usize> {
        Some(10)
    }

    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure> {
        let found = project.nodes_of(target)?.into_iter().flat_map(|whole| flattenings(project, whole));
        let candidate = |Flattening { conditional, depths: [before, after], .. }| {
            let flatten = Refactoring::Flatten { path: conditional.file.path.clone(), line: conditional.line() };
            let then = if after < before {
                format!("{after} deep afterwards")
            } else {
                "fewer lines are deep afterwards".into()
            };
            let why = format!("conditionals nest {before} deep here, and {then}");
            Candidate::new(Subject::Conditional, conditional, flatten, why)
        };
        Ok(screened(project, found.map(candidate).collect(), 'f'))
    }
}
