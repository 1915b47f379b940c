//! Refactorings that rest on what the language's own compiler knows, and the check that every edit passes there.

pub mod extract;
mod hazards;
pub mod inject;
pub mod interface;
mod member;
mod passing;
mod process;
pub mod rename;

use std::collections::BTreeMap;

use refactor_languages::compiler::{Answer, Compiler, Finding, Question};
use refactor_languages::{Language, language_of};
use refactor_schemas::Failure;
use refactor_schemas::code::Remark;
use serde::de::DeserializeOwned;

use crate::batch::Edit;
use crate::project::Project;

/// A project as the compiler of one of its files sees it.
#[derive(Clone, Copy)]
pub struct Compiled<'p> {
    project: &'p Project,
    path: &'p str,
    language: &'static dyn Language,
    compiler: &'static dyn Compiler,
}

impl Project {
    /// None where the tree says all that can be known.
    pub(crate) fn compiled<'p>(&'p self, path: &'p str) -> Option<Compiled<'p>> {
        let language = language_of(path)?;
        Some(Compiled { project: self, path, language, compiler: language.compiler()? })
    }

    /// Starts what editing this file needs, so that a missing toolchain is not taken for a refusal.
    pub fn prepare_to_edit(&self, path: &str) -> Result<(), Failure> {
        self.compiled(path).map_or(Ok(()), |it| process::with(it.language, it.compiler, |_| Ok(())))
    }
}

impl Compiled<'_> {
    /// After the edits there is no new error, and every name that stays means what it did.
    pub fn accepts(self, edits: &BTreeMap<String, Vec<Edit>>) -> Result<(), Remark> {
        hazards::none(&self.ask::<Vec<Finding>>(&Question::Compare { edits })?)
    }

    pub fn ask<T: DeserializeOwned>(self, question: &Question) -> Result<T, Remark> {
        let refusal = |reason| Remark { path: self.path.into(), line: 1, reason };
        let (root, sources) = (self.project.root().to_string_lossy(), self.project.sources_in(self.language));
        let line = process::with(self.language, self.compiler, |process| process.ask(&root, &sources, question))
            .map_err(|failure| refusal(failure.cause.trim_end_matches('.').into()))?;
        match serde_json::from_str(&line).unwrap_or_else(|error| Answer::Fault(error.to_string())) {
            Answer::Facts(facts) => Ok(facts),
            Answer::Obstacle(finding) => Err(hazards::refusal(&finding)),
            Answer::Fault(fault) => Err(refusal(format!("the compiler could not follow this code: {fault}"))),
        }
    }
}
