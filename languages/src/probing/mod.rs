//! The protocol between the lab and a probe: one JSON request a line, one reply a line.

mod case;
mod description;

use std::path::Path;

pub use case::*;
pub use description::*;
use refactor_schemas::code::Remark;
use serde::{Deserialize, Serialize};

use crate::toolchain::Launch;

/// What a language supplies so that its code can be searched and pinned.
pub trait Probing: Sync {
    /// The probe's files, by their path in the tools folder.
    fn files(&self) -> Vec<(String, &'static [u8])>;
    fn launch(&self, interpreter: &Path, tools: &Path) -> Launch;
    /// Variables under which a program appends a line to `log` for each call into `paths`: the call, as a `Case`.
    /// Nothing if calls cannot be recorded.
    fn recorder(&self, copy: &Path, tools: &Path, paths: &[String], log: &Path) -> Option<Vec<(String, String)>>;
    /// Takes one step in revising the tests that `failed.json` in the tools folder names, as `paths` and `failed`.
    fn reviser(&self, interpreter: &Path, tools: &Path, step: Revising) -> Launch;
    /// Environments that shake out what a test must not depend on, such as the time zone and hash order.
    fn disturbances(&self) -> [Vec<(String, String)>; 2];
    /// The file name for the tests of `path`. `copy` counts from 1, for when a name is taken.
    fn test_file_name(&self, path: &str, symbol: Option<&str>, copy: u32) -> String;
    /// The name and contents of the helpers that written tests may need beside them.
    fn support_file(&self) -> (&'static str, &'static [u8]);
    /// A written test file, in which stand-ins that were patched in go through these parameters where that is plain.
    fn pass_stand_ins(&self, tests: &str, injected: &[Injected]) -> Option<String>;
    /// A test file without all that says how stand-ins get to the code. What it expects is still there.
    fn without_stand_ins(&self, tests: &str, parameters: &[&str]) -> Option<String>;
    /// A word that any file which uses `path` contains.
    fn import_word<'a>(&self, path: &'a str) -> &'a str;
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Request<'a> {
    /// Imports `path` with the `traced` files instrumented. It is described if `examples`, test files to read, are
    /// given. Imports find the `own` files in the copy, whatever is installed. The reply is `Opened`.
    Open {
        path: &'a str,
        traced: &'a [String],
        own: &'a [String],
        patches: &'a [Patch],
        examples: Option<&'a [String]>,
    },
    /// The reply is `Ran`. `fuel` counts loop turns and calls.
    Run { case: &'a Case, fuel: u32, view: Option<View>, mutant: Option<usize>, operands: bool },
    /// The reply is the case as code.
    Spell { case: &'a Case },
    /// `root` is the way from the test file's folder to the project, and `file` its name. The reply is `Written`.
    Write { subject: &'a str, file: &'a str, root: &'a str, framework: &'a str, fuel: u32, tests: &'a [Chosen<'a>] },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// What a written test asserts.
    Tested,
    /// All that a caller could see.
    Strict,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Opened {
    /// Why it cannot be imported.
    pub failure: Option<String>,
    pub lacks_a_package: bool,
    pub fault: Fault,
    /// The libraries and types that something stands in for.
    pub substituted: Vec<String>,
    /// Code that was taken out, since it cannot be compiled here.
    pub left_out: Vec<Remark>,
    pub hits: Hits,
    pub asked: Vec<String>,
    pub description: Description,
}

/// Where the cause of a failure to open lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    #[default]
    Importing,
    Compiling,
    /// It says nothing about the code.
    Probe,
}

/// Each site that ran, and how often.
pub type Hits = Vec<(usize, u32)>;

#[derive(Debug, Clone, Deserialize)]
pub struct Ran {
    pub end: End,
    /// Steps begun.
    pub steps: usize,
    pub ticks: u32,
    /// The modules that had to be imported for its sake, which is part of its cost.
    pub imports: u32,
    pub hits: Hits,
    /// The seams that were called, and the members of stubs that were used without a script.
    pub asked: Vec<String>,
    pub facts: Vec<Fact>,
    /// Pairs of values that were compared.
    pub operands: Vec<(Value, Value)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// Errors raised on purpose are results like any other.
    Finished,
    /// A stub's scripted error came back out.
    PassedOn,
    Crash {
        path: String,
        line: u32,
        function: String,
        error: String,
    },
    /// A crash that only an input of the wrong type causes.
    Misuse(String),
    /// Out of fuel.
    Endless,
    Unusable(String),
}

/// One part of an observation. Values are compared as text.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// A test leaves out the others unless a mutant needs them. In the strict view, no caller can see them.
    pub notable: bool,
}

impl Fact {
    /// How a label starts if the fact is not notable, is worded for a person, and counts only where both versions have it.
    pub const HIDDEN: &str = "hidden ";
}

#[derive(Debug, Serialize)]
pub struct Chosen<'a> {
    pub case: &'a Case,
    /// The step that the test is named for, and what it shows, in a few words.
    pub main_step: usize,
    pub behaviour: String,
    pub bug: Option<String>,
    /// Labels of facts to assert besides the notable ones, and of those never to assert.
    pub also: Vec<&'a str>,
    pub unstable: &'a [String],
}

#[derive(Debug, Deserialize)]
pub struct Written {
    pub text: String,
    pub needs_support: bool,
    /// The test that each case went into. A case with nothing to assert has none.
    pub functions: Vec<Option<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Revising {
    /// Has the failed tests in the copy log what they see when they next run.
    Watch,
    /// Prints a list of `Revised`.
    Revise,
}

#[derive(Debug, Deserialize)]
pub struct Revised {
    pub path: String,
    /// None if no test in it could be revised.
    pub text: Option<String>,
    pub tests: Vec<FailedTest>,
}

#[derive(Debug, Deserialize)]
pub struct FailedTest {
    /// Dotted. None where the file as a whole fails.
    pub name: Option<String>,
    /// As the runner calls it and its rows.
    pub failed: Vec<String>,
    /// The code, the old expectation and the new one.
    pub changes: Vec<(String, String, String)>,
}

/// A parameter that takes the place of something outside.
#[derive(Debug)]
pub struct Injected {
    /// The function, or for a constructor the class, by the name that a test calls.
    pub callee: String,
    pub parameter: String,
    /// The qualified name of what was called.
    pub dependency: String,
    /// Whether it takes the result of that call, and not something to call.
    pub is_value: bool,
}
