//! What a probe tells of the code before any case is made.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Kind, Pass, SeamKind, Style, Value};

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Description {
    pub entries: Vec<Entry>,
    pub classes: Vec<Class>,
    /// The subject's other public names.
    pub names: BTreeMap<String, Name>,
    /// The names that importing everything from the subject gives.
    pub exports: Vec<String>,
    /// Words by which another file can use the traced ones without naming them.
    #[serde(default)]
    pub words: Vec<String>,
    /// What the code does with each value.
    pub nodes: Vec<Vec<Use>>,
    pub seams: Vec<Seam>,
    /// Classes of error that the code catches.
    pub errors: Vec<String>,
    pub literals: Vec<Value>,
    pub sites: Vec<Site>,
    pub mutants: Vec<Mutant>,
}

/// Something that a case can call.
#[derive(Debug, Clone, Deserialize)]
pub struct Entry {
    /// `module:Dotted.name`, and `=` after it for a setter. Where there are overloads, brackets follow.
    pub id: String,
    pub style: Style,
    /// The class that it is called on.
    pub owner: Option<String>,
    pub params: Vec<Parameter>,
    pub public: bool,
    /// The others only serve to build arguments.
    pub in_subject: bool,
    /// The file and dotted name of its code.
    pub defined: Option<(String, String)>,
    /// As declared: how it is dispatched and what it gives, then the type of each parameter. It may be empty.
    #[serde(default)]
    pub types: Vec<String>,
    /// Whether only the project itself can call it.
    #[serde(default)]
    pub is_internal: bool,
    /// Whether it hands a new object a collaborator, as a container would before any other call.
    #[serde(default)]
    pub injects: bool,
    /// Whether a call may pass any number of arguments, so that only a run can show a change to its parameters.
    #[serde(default)]
    pub takes_any: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub nodes: Vec<Node>,
    pub optional: bool,
    pub pass: Pass,
    /// Whether no caller can spell its name.
    #[serde(default)]
    pub nameless: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Class {
    pub id: String,
    /// Itself and its bases in the project.
    pub bases: Vec<String>,
    pub members: Vec<String>,
    /// An enumeration's members.
    pub constants: Vec<Value>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Name {
    pub value: String,
    pub imported: bool,
    /// Whether it is only there for the file's own use.
    pub incidental: bool,
    /// Whether the picture of an object may show it.
    #[serde(default)]
    pub is_member: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Seam {
    pub name: String,
    pub kind: SeamKind,
    /// Its answer at each place that asks.
    pub nodes: Vec<Node>,
    /// What it is one of several ways to get at, such as files. Each way has answers of its own. It may be empty.
    #[serde(default)]
    pub subject: String,
}

pub type Node = usize;

/// Evidence at this weight or above is a declared type, and rules out the rest.
pub const DECLARED: u32 = 100;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    Name(String),
    /// With the weight of the evidence: 1 is a hint, 6 is strong.
    Is(Kind, u32),
    /// The compiler allows no kinds but those named so. With how often to try it, in a hundred.
    Only(Kind, u32),
    /// The least and the most that its type holds.
    Range(i64, i64),
    /// It is worth setting up with this entry.
    Sets(String),
    /// This value may be of use.
    Hint(Value),
    Class(String),
    /// Its truth is tested.
    Tested,
    /// It is compared with this value, or has it.
    Literal(Value),
    /// This text is looked for in it.
    Piece(String),
    Flows(Node),
    /// It is compared with that node, or that node is computed from it.
    Like(Node),
    AddedTo(Node),
    StoredIn(Node),
    StoredAt(i64, Node),
    Element(Node),
    Length(Node),
    /// It is indexed by the first node, which gives the second.
    Item(Node, Node),
    /// It is indexed by a constant, which may be optional.
    Field(Value, bool, Node),
    Member(String, Node),
    /// That member is one that a built-in kind has.
    MemberOf(String, Kind),
    /// It is called, with this result.
    Call(Node),
    Decoded(Format, Node),
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// The text stays much the same: stripped, say, or read from a stream.
    Same,
    Number,
    Json,
    Split(String),
    /// Comma-separated lines, and the same below a line of headings.
    Rows,
    Table,
    Awaited,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Site {
    pub kind: SiteKind,
    pub path: String,
    pub line: u32,
    /// The dotted name of the function or class around it.
    pub function: String,
    /// The site of the statement that it belongs to.
    pub statement: usize,
    /// For a report.
    pub text: String,
    /// For the name of a test. It may be empty.
    pub phrase: String,
    pub at_import: bool,
    /// Whether it runs only when the file is started as a program.
    pub in_main: bool,
    /// For a statement: its kind of place, a space, and what it does.
    #[serde(default)]
    pub key: String,
    /// For a statement: names, with a dot before those of members.
    #[serde(default)]
    pub binds: Vec<String>,
    #[serde(default)]
    pub reads: Vec<String>,
    /// For a condition: the optional parameter that a call has to pass to get here.
    #[serde(default)]
    pub needs_argument: Option<String>,
    /// For a statement: what it does that no run would show, in words.
    #[serde(default)]
    pub blind_spots: Vec<String>,
    /// For a statement: its numbers and short texts.
    #[serde(default)]
    pub literals: Vec<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    Statement,
    /// A function's heading. It is hit by each call.
    Function,
    Branch,
    /// A handler, or an arm of a match.
    Clause,
    /// One outcome of a condition.
    Condition,
    /// Two compared numbers were far apart, or at most one apart. These only guide the search.
    Distance,
    Near,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Mutant {
    pub statement: usize,
    pub line: u32,
    pub change: String,
    /// For a change to a literal or an operator: equal for the same change to the same expression, moved or renamed.
    pub token: Option<String>,
    pub at_import: bool,
}

impl Description {
    /// Whether a run with these sites took a comparison in the mutant's statement to its boundary.
    pub fn is_close_call(&self, mutant: &Mutant, sites: &BTreeSet<usize>) -> bool {
        let own = sites.range(mutant.statement..).map_while(|site| self.sites.get(*site));
        own.take_while(|site| site.statement == mutant.statement).any(|site| site.kind == SiteKind::Near)
    }
}

impl Entry {
    /// The id without what tells overloads apart.
    pub fn name(&self) -> &str {
        self.id.split('(').next().unwrap_or(&self.id)
    }

    /// Whether the subject offers it, with code or at least parameters of its own.
    pub fn is_offered(&self) -> bool {
        let is_generated = self.style == Style::Constructor && !self.params.is_empty();
        self.public && self.in_subject && (self.defined.is_some() || is_generated)
    }
}

impl Mutant {
    pub fn is_reached_by(&self, sites: &BTreeSet<usize>) -> bool {
        self.at_import || sites.contains(&self.statement)
    }
}

impl Use {
    /// The other nodes that it names.
    pub fn nodes_mut(&mut self) -> Vec<&mut Node> {
        match self {
            Self::Item(key, node) => vec![key, node],
            Self::Flows(node) | Self::Like(node) | Self::AddedTo(node) | Self::StoredIn(node) => vec![node],
            Self::StoredAt(_, node) | Self::Element(node) | Self::Length(node) | Self::Field(_, _, node) => vec![node],
            Self::Member(_, node) | Self::Call(node) | Self::Decoded(_, node) => vec![node],
            _ => Vec::new(),
        }
    }
}
