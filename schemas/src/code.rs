//! Words for talking about code, in any language. Paths are relative to the project root, with forward slashes.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file, or one class or function of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub path: String,
    /// A dotted name, such as `Invoice.total`.
    pub symbol: Option<String>,
}

/// Lines and columns count from 1, columns in code points.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

/// Something said about a line: a refusal, an unreached branch, a suspected bug.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remark {
    pub path: String,
    pub line: u32,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Refactoring {
    Rename {
        at: Place,
        name: String,
    },
    Constant {
        at: Vec<Place>,
        name: String,
    },
    /// Moves whole lines into a function.
    Extract {
        path: String,
        first_line: u32,
        last_line: u32,
        name: String,
    },
    /// Makes the dependency that starts there an optional, last parameter.
    Inject {
        at: Place,
        name: String,
    },
    /// Moves the call that starts there into a method, which a test can override.
    Override {
        at: Place,
        name: String,
    },
    /// Gives the object that is built there an interface, and its variable that type.
    Interface {
        at: Place,
        name: String,
    },
    /// Turns the nested conditional on that line into guard clauses.
    Flatten {
        path: String,
        line: u32,
    },
    /// Puts the function of that name behind a switch, with a new path beside the old one.
    Wrap {
        at: Place,
        new_path: NewPath,
    },
}

/// What the new path of a wrapped function is for, which decides how it begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NewPath {
    Undecided,
    Rewrite,
    NewBehaviour,
}

/// A rename that callers can see, as dotted names within a file: `price` to `net_price`, `Cart.add` to `Cart.put`,
/// or for a parameter `Cart.add.q` to `Cart.add.quantity`. Both are whole: `new` has the new names of its owners.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Renamed {
    /// The defining file. Without it, the rename holds in every file.
    pub path: Option<String>,
    pub old: String,
    pub new: String,
}

/// A class or function that is analysed and pinned as one piece.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fragment {
    pub target: Target,
    pub first_line: u32,
    pub last_line: u32,
    /// The cyclomatic complexity of its worst function.
    pub complexity: u32,
    /// None means that it is testable as it is.
    pub blockers: Vec<Blocker>,
    /// Existing test files that mention it.
    pub tested_by: Vec<String>,
}

/// What stands between a fragment and a repeatable test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blocker {
    pub path: String,
    pub line: u32,
    pub kind: BlockerKind,
    /// The code at fault, such as `time.time()`.
    pub what: String,
    /// The smallest seam, by Feathers' name.
    pub seam: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockerKind {
    Clock,
    Randomness,
    Environment,
    Files,
    Network,
    Database,
    Process,
    GlobalState,
    HiddenCollaborator,
    ImportEffect,
}

impl Refactoring {
    /// The same with another name, where it takes one.
    pub fn named(mut self, new: impl Into<String>) -> Self {
        if let Self::Rename { name, .. }
        | Self::Constant { name, .. }
        | Self::Extract { name, .. }
        | Self::Inject { name, .. }
        | Self::Override { name, .. }
        | Self::Interface { name, .. } = &mut self
        {
            *name = new.into();
        }
        self
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.symbol {
            Some(symbol) => write!(f, "{}::{symbol}", self.path),
            None => f.write_str(&self.path),
        }
    }
}

impl Display for BlockerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Clock => "clock",
            Self::Randomness => "randomness",
            Self::Environment => "environment",
            Self::Files => "files",
            Self::Network => "network",
            Self::Database => "database",
            Self::Process => "process",
            Self::GlobalState => "global state",
            Self::HiddenCollaborator => "collaborator built inside",
            Self::ImportEffect => "effect at import",
        })
    }
}

impl Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} {}: `{}`", self.path, self.line, self.kind, self.what)
    }
}

impl Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.reason)
    }
}
