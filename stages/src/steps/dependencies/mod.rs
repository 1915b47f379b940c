//! Clocks, sources of chance, services and collaborators that a function gets for itself.

use refactor_engine::{Project, Role, dependencies};
use refactor_schemas::Failure;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{BlockerKind, Refactoring, Target};

use super::{Candidate, Step, screened};

pub struct Dependencies;

impl Step for Dependencies {
    fn name(&self) -> &'static str {
        "dependencies"
    }

    fn most_at_once(&self) -> Option<usize> {
        Some(4)
    }

    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure> {
        let mut candidates = Vec::new();
        for whole in project.nodes_of(target)? {
            let parts =
                whole.file.definitions().filter(|it| whole.contains(*it) && it.class().is_none() || *it == whole);
            for (call, kind) in parts.filter(|it| !it.is_in_main()).flat_map(|part| dependencies(project, part)) {
                if call.is_default_of_parameter() {
                    continue;
                }
                // A property has no call.
                let callee = call.child(Role::Callee).unwrap_or(call);
                let what = match kind {
                    BlockerKind::Clock => "reads the clock, or waits on it",
                    BlockerKind::Randomness => "draws at random",
                    BlockerKind::HiddenCollaborator if project.value(callee).as_class().is_some() => {
                        "builds a collaborator"
                    }
                    _ => "reaches a service",
                };
                let why = format!("`{}` {what}, and no caller can give it another", callee.text());
                let inject = Refactoring::Inject { at: callee.place(), name: String::new() };
                candidates.push(Candidate::new(Subject::Dependency, callee, inject, why));
            }
        }
        Ok(screened(project, candidates, 'd'))
    }
}
