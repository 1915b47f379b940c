//! A compiler's answers. Types are spelt as they would be written where the code stands.

use std::ops::Range;

use serde::Deserialize;

use super::Finding;

#[derive(Debug, Deserialize)]
pub struct Symbol {
    pub name: String,
    /// Each declaration and use of it, and of what has to keep the same name, by file.
    pub mentions: Vec<(String, Range<usize>)>,
    /// The file and the dotted name of the owner of each declaration that callers can see.
    pub owners: Vec<(String, String)>,
    pub reach: Reach,
    pub findings: Vec<Finding>,
}

/// From where a name can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// Its own function or class.
    Inside,
    /// Any caller of its function, as a keyword.
    Callers,
    Anywhere,
}

/// The member of a class that some code stands in, beside which a new one can go.
#[derive(Debug, Deserialize)]
pub struct Home {
    pub member: Range<usize>,
    /// Whether the file says so of what is private.
    pub says_private: bool,
    pub uses_object: bool,
    /// Those of the function's type parameters that the code needs, and what is required of them.
    pub generics: Vec<String>,
    pub constraints: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Statements {
    pub home: Home,
    /// Those that are mentioned in them and declared outside, or the other way round, in the order of declaration.
    pub variables: Vec<Variable>,
    pub jumps: Vec<Jump>,
    pub reaches_end: bool,
    /// The jump that their end amounts to, if they come last in a function or a loop.
    pub ends_like: Option<Way>,
    /// Whether they stand where only one statement can.
    pub is_embedded: bool,
    /// Whether the project declares variables among the arguments of calls, which older compilers do not allow.
    pub declares_in_calls: bool,
    pub waits: bool,
    pub yields: bool,
    /// What the function returns, or yields, once waited for. None if nothing, and empty if it has no name.
    pub returns: Option<String>,
    /// The types for what has to be waited for and for what is yielded, without their arguments.
    pub task: String,
    pub sequence: String,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
pub struct Variable {
    pub name: String,
    /// None if the type is unknown, or has no name.
    pub r#type: Option<String>,
    /// Where it is first mentioned in the statements.
    pub line: u32,
    pub is_inner: bool,
    /// Whether its declaration leaves the type to the compiler.
    pub is_inferred: bool,
    /// The edit that makes its declaration a plain assignment, or takes it away, if one can.
    pub undeclared: Option<(Range<usize>, String)>,
    /// Whether nothing but the statements mention it, and its declaration gives it no value.
    pub is_spare: bool,
    /// What the last statement stores in it, if that is all that the statements do with it.
    pub last_value: Option<Range<usize>>,
    pub is_set_before: bool,
    pub is_set_after: bool,
    pub is_always_set: bool,
    /// Whether the statements may set it, or change a value that it holds in itself.
    pub is_changed: bool,
    pub is_read_only: bool,
    pub flows_in: bool,
    pub flows_out: bool,
    /// Whether other code may read or set it while the statements run, or after an error in them.
    pub is_watched: bool,
    /// Whether a function inside the statements keeps it, and would miss what is stored in it elsewhere.
    pub is_kept: bool,
    /// Whether a function inside the statements mentions it at all.
    pub is_captured: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Return,
    Break,
    Continue,
}

#[derive(Debug, Deserialize)]
pub struct Jump {
    pub way: Way,
    pub span: Range<usize>,
    pub value: Option<Range<usize>>,
    /// Whether the value is never nothing, though its type can be.
    pub is_something: bool,
    pub is_embedded: bool,
}

#[derive(Debug, Deserialize)]
pub struct Dependency {
    pub home: Home,
    pub span: Range<usize>,
    /// For a call, the function, and the types that it takes.
    pub callee: Option<Range<usize>>,
    pub takes: Vec<String>,
    /// None if it gives nothing.
    pub gives: Option<String>,
    /// How a value of that type, or nothing, is declared. None if that is not known.
    pub optional: Option<String>,
    /// The type of a function that takes `takes` and gives `gives`.
    pub function: String,
    /// The variables that it reads, each with its type. None unless that is all that it does with them.
    pub variables: Option<Vec<(String, String)>>,
    pub is_repeated: bool,
    /// Whether any expression can take its place without parentheses.
    pub stands_apart: bool,
    /// The statement that does nothing but keep it in a new variable of the wanted name and of its type.
    pub own_local: Option<Range<usize>>,
    pub receiver: Receiver,
    pub findings: Vec<Finding>,
    /// Those that only stand in the way of a new parameter, and of a new method.
    pub against_parameter: Vec<Finding>,
    pub against_method: Vec<Finding>,
}

/// The method or constructor that would get a parameter.
#[derive(Debug, Deserialize)]
pub struct Receiver {
    pub name: String,
    /// What comes before the name, such as who may call it.
    pub modifiers: String,
    /// The last parameter, or the empty place for the first. None if the constructor is still to be written.
    pub last: Option<Range<usize>>,
    pub is_constructor: bool,
    /// Whether code out of sight may look for a constructor without parameters.
    pub is_sought: bool,
    pub is_private: bool,
    /// For the first value of a field, which moves into the constructor.
    pub field: Option<Field>,
}

#[derive(Debug, Deserialize)]
pub struct Field {
    pub name: String,
    /// What gives it the value, from the end of its name.
    pub initialiser: Range<usize>,
    /// After the opening of the constructor's body, or else after the class's last field.
    pub at: usize,
}

/// Conditions and their parts, as they are spelt.
#[derive(Debug, Default, Deserialize)]
pub struct Conditions {
    /// Comparisons that, by the types of their operands, the opposite operator negates.
    pub flipping: Vec<String>,
    /// Those that are no plain truth values, so that their own types say when they hold.
    pub odd: Vec<String>,
}

/// An object of one of the project's classes, which a variable keeps.
#[derive(Debug, Deserialize)]
pub struct Collaborator {
    /// The file of the class, and where the class is in it.
    pub path: String,
    pub class: Range<usize>,
    /// Who may use the class, as it says so.
    pub access: String,
    /// Where a further base would go.
    pub bases_end: usize,
    pub has_bases: bool,
    /// Those that are used through the variable, as an interface declares them.
    pub members: Vec<String>,
    /// The type in the variable's declaration.
    pub declared: Range<usize>,
    pub findings: Vec<Finding>,
}
