//! The pieces of code that only a language with declared types has, beyond its `Phrase`s.

/// Each is one line or part of one, without indentation or ending.
#[derive(Debug, Clone, Copy)]
pub enum Code<'a> {
    /// What comes before the parameter list of a new method. It gives the type `gives`, or nothing.
    Method {
        access: Access,
        is_static: bool,
        is_async: bool,
        gives: Option<&'a str>,
        name: &'a str,
    },
    /// The same for a constructor, and what comes after the list of one that hands over to another without a `name`.
    Constructor {
        modifiers: &'a str,
        class: &'a str,
    },
    HandingOver {
        name: &'a str,
    },
    /// A type or method with its type arguments, if it has any.
    Generic(&'a str, &'a [String]),
    /// A parameter, or with a type an argument that declares its variable.
    Passed {
        mode: Mode,
        r#type: Option<&'a str>,
        name: &'a str,
    },
    /// Without a type, that of the value.
    Declare {
        r#type: Option<&'a str>,
        name: &'a str,
        value: Option<&'a str>,
    },
    /// The value of a type that stands for none.
    Blank(&'a str),
    /// The type of true and false.
    Truth,
    Statement(&'a str),
    /// The head of a loop over a sequence.
    Each {
        name: &'a str,
        of: &'a str,
    },
    Yield(&'a str),
    /// What the function in a variable gives, or the fallback if that holds nothing.
    CallOrElse {
        name: &'a str,
        fallback: &'a str,
    },
    Interface {
        access: &'a str,
        name: &'a str,
    },
    /// One more base in the head of a class.
    Base {
        name: &'a str,
        is_first: bool,
    },
    Open,
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Private,
    /// Private, and not said to be.
    Implied,
    Overridable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Value,
    /// The variable itself: to read, to read and set, or to set.
    In,
    Ref,
    Out,
}
