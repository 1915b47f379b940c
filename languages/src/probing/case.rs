//! A case: answers from outside, objects to build and calls to make.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub patches: Vec<Patch>,
    /// A constructor's result is the receiver of the steps after it.
    pub steps: Vec<Call>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub seam: String,
    pub kind: SeamKind,
    /// Given in turn. The last one repeats.
    pub answers: Vec<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeamKind {
    /// An outside function whose answer is used, so a case that calls it must script it.
    Answers,
    /// An outside function that only succeeds or fails.
    Effect,
    Clock,
    /// A seed, a variable of the environment, the command line.
    Value,
    /// A function of the project that is replaced.
    Function,
    Global,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub entry: String,
    pub style: Style,
    pub args: Vec<Argument>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Also a static method.
    Function,
    Constructor,
    Method,
    Get,
    Set,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    pub pass: Pass,
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
    Position,
    Keyword,
    /// A list of further positional arguments.
    Spread,
    /// A map of further keyword arguments.
    SpreadKeywords,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// An object from its constructor, and calls that set it up.
    New {
        make: Call,
        then: Vec<Call>,
    },
    /// A stand-in that records the calls on it. Iterating over it gives `rows`.
    Stub {
        name: String,
        rows: Vec<Value>,
        members: Vec<(String, Value)>,
    },
    /// A function with scripted answers.
    Returns(Vec<Value>),
    /// An answer that is raised: an error of this class.
    Raise(String),
    /// A class or an enumeration's member.
    Named(String),
    /// The very object that the case built as its n-th, counting round.
    Same(usize),
    /// A value of that kind made from a plain one: a date from its ISO text, a duration from seconds.
    Special(Kind, Box<Value>),
    #[serde(untagged)]
    Null,
    #[serde(untagged)]
    Bool(bool),
    #[serde(untagged)]
    Int(i64),
    #[serde(untagged)]
    Float(f64),
    #[serde(untagged)]
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Int,
    Text,
    Float,
    Bool,
    List,
    Tuple,
    Set,
    Map,
    Object,
    Stub,
    Function,
    Named,
    Bytes,
    Decimal,
    Date,
    DateTime,
    Duration,
    Stream,
    Path,
    Awaitable,
    Null,
    /// The code tells kinds apart, so one that it does not expect matters too.
    Any,
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Self::List(_) => Kind::List,
            Self::Tuple(_) => Kind::Tuple,
            Self::Set(_) => Kind::Set,
            Self::Map(_) => Kind::Map,
            Self::New { .. } | Self::Same(_) => Kind::Object,
            Self::Stub { .. } => Kind::Stub,
            Self::Returns(_) => Kind::Function,
            Self::Raise(_) => Kind::Any,
            Self::Named(_) => Kind::Named,
            Self::Special(kind, _) => *kind,
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) => Kind::Int,
            Self::Float(_) => Kind::Float,
            Self::Text(_) => Kind::Text,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
