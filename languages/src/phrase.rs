//! The pieces of code that refactorings write, for a language to spell.

use crate::tree::{Access, Kind};

/// Each is one line or part of one, without indentation or ending.
#[derive(Debug, Clone, Copy)]
pub enum Phrase<'a> {
    /// Any class around these whole lines, so that they can be read by themselves.
    Class(&'a str),
    /// What comes before the parameter list of a function.
    Function {
        name: &'a str,
        is_async: bool,
    },
    /// What comes after it.
    Returning {
        annotation: Option<&'a str>,
    },
    Parameter {
        name: &'a str,
        annotation: Option<&'a str>,
    },
    /// A parameter that callers may leave out, with the class of what it takes.
    Optional {
        name: &'a str,
        class: Option<&'a str>,
    },
    /// The line above a method that is called on its class.
    OnClass,
    Declare(Access, &'a [&'a str]),
    Member {
        object: &'a str,
        name: &'a str,
    },
    /// What comes before a call that waits, or that hands on what the called function yields.
    Awaiting,
    Delegating,
    Assign {
        targets: &'a [&'a str],
        value: &'a str,
    },
    /// With no value, one, or several.
    Return(&'a [&'a str]),
    /// What ends a function that yields.
    EndOfSequence,
    Break,
    Continue,
    /// The head of a conditional, and of a further arm.
    If(&'a str),
    ElseIf(&'a str),
    Truth(bool),
    Nothing,
    IsNothing(&'a str),
    IsSomething(&'a str),
    /// The variable, or the fallback if that holds nothing.
    OrElse {
        name: &'a str,
        fallback: &'a str,
    },
    Not(&'a str),
    And(&'a str, &'a str),
    Or(&'a str, &'a str),
    /// The operator that is true of two values just when this one is false, if their types play along. Else empty.
    Opposite(&'a str),
}

/// How an operator of comparison or logic behaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    /// The language itself derives its opposite.
    Exact,
    /// A class may define it and its opposite apart.
    Equality,
    /// Some values are neither less, equal nor more.
    Order,
}

/// Whether an expression of this kind can stand beside an operator of logic without parentheses.
pub fn binds_tightly(kind: Kind) -> bool {
    !matches!(kind, Kind::Logic | Kind::If | Kind::Lambda | Kind::Assign | Kind::Update | Kind::Yield)
}

/// The other of the pair that an operator is in.
pub(crate) fn opposite(
    pairs: &[(&'static str, &'static str, Operator)],
    spelt: &str,
) -> Option<(&'static str, Operator)> {
    let mut both_ways = pairs.iter().flat_map(|&(one, other, kind)| [(one, other, kind), (other, one, kind)]);
    both_ways.find(|(one, ..)| *one == spelt).map(|(_, other, kind)| (other, kind))
}
