//! What the engine asks of a language's own compiler, where the tree cannot tell what a name means or what type it has.
//!
//! The compiler is a program that stays alive. It answers each line of JSON with one, and gives facts alone.

mod code;
mod facts;
mod hazard;

use std::collections::BTreeMap;
use std::ops::Range;

pub use code::{Access, Code, Mode};
pub use facts::*;
pub use hazard::{Finding, Hazard};
use refactor_schemas::Failure;
use serde::{Deserialize, Serialize};

use crate::toolchain::Launch;

pub trait Compiler: Sync {
    /// It runs none of the user's code, and so needs no sandbox.
    fn launch(&self) -> Result<Launch, Failure>;
    fn write(&self, code: Code<'_>) -> String;
}

#[derive(Debug, Serialize)]
pub struct Request<'a> {
    pub root: &'a str,
    /// Whether to forget the texts of earlier requests.
    pub afresh: bool,
    /// The source files whose text it has not been told yet.
    pub texts: BTreeMap<&'a str, &'a str>,
    /// The name of the file of helpers beside written tests, which knows no name of the project.
    pub support: &'a str,
    pub question: &'a Question<'a>,
}

/// Offsets count the bytes of a text in UTF-8. `name` is the one that the refactoring would bring in.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question<'a> {
    /// The `Finding`s for what these edits, in order and apart, would break or bind otherwise.
    Compare { edits: &'a BTreeMap<String, Vec<(Range<usize>, String)>> },
    /// The `Symbol` that the name there stands for.
    Symbol { path: &'a str, at: usize, name: &'a str },
    /// The `Statements` that fill the span.
    Statements { path: &'a str, span: Range<usize>, name: &'a str },
    /// The `Conditions` of the conditionals in the span.
    Conditions { path: &'a str, span: Range<usize> },
    /// The `Collaborator` that is built there.
    Collaborator { path: &'a str, at: usize, name: &'a str },
    /// The `Dependency` that starts there.
    Dependency { path: &'a str, at: usize, name: &'a str },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer<T> {
    Facts(T),
    /// Why there are none.
    Obstacle(Finding),
    /// A fault of the compiler's own.
    Fault(String),
}
