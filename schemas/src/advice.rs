//! Typed questions for an advisor, and its answers, which are untrusted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::change::FileChange;
use crate::code::{Place, Target};
use crate::jobs::Difference;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NameQuestion {
    /// Short and free of `=` and spaces, since a person may type it.
    pub id: String,
    pub subject: Subject,
    /// Today's name, or the literal or callee as it is spelt. For statements, their first line.
    pub current: String,
    pub at: Place,
    /// The lines that it stands on.
    pub code: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Local,
    Parameter,
    Function,
    Constant,
    /// A call that is to come from a parameter.
    Dependency,
    /// Lines that are to become a function.
    Lines,
    /// One that is to become guard clauses. It takes no name.
    Conditional,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suggestion {
    pub id: String,
    pub name: String,
    /// What in the code shows that this name fits.
    pub evidence: String,
}

/// Asks the advisor for a patch, and the person if the advisor has none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PatchQuestion {
    pub title: String,
    /// What the patch is to do.
    pub brief: Vec<String>,
    /// Where it applies. It may touch other files too.
    pub files: Vec<String>,
    pub out_of_bounds: Vec<Target>,
    /// With any, the patch is to these failing tests and to nothing else. With none, it is to no test.
    pub tests: Vec<Difference>,
    /// Why the last patch was sent back.
    pub objections: Vec<String>,
}

/// A patch that has been read, and held to its question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    pub changes: Vec<FileChange>,
}
