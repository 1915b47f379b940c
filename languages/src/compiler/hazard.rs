//! What a compiler may notice that stands in the way of an edit.

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
pub struct Finding {
    pub path: String,
    pub line: u32,
    pub hazard: Hazard,
    /// The code or the name that it is about.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hazard {
    /// Its text is the compiler's message.
    Error,
    Rebound,
    Taken,
    Inactive,
    Unresolved,
    Generated,

    Foreign,
    Twin,
    Unnameable,
    Spelt,
    NamesMember,
    Quoted,
    Reflected,
    Exposed,
    Inherited,
    Conventional,
    Marked,

    NoStatements,
    Unreachable,
    NoHome,
    Directive,
    Scoped,
    Context,
    Tied,
    Untyped,
    ReadOnly,

    NoDependency,
    Translated,
    FixedSignature,
    Delegated,
    Intricate,
    Reordered,
    Contained,
    NoCollaborator,
    Concrete,
}
