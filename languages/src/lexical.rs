//! What refactorings write in a language whose functions are values that close over declared variables.

pub trait Lexical: Sync {
    fn write(&self, piece: Piece<'_>, dialect: Dialect) -> String;
    /// Whether a line that starts so would go on with an unfinished statement above it.
    fn continues(&self, line: &str) -> bool;
}

/// How one file uses the language.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dialect {
    /// Whether the names at its top are seen by all such files.
    pub shares_globals: bool,
    pub is_strict: bool,
    /// Whether it uses syntax that old engines lack, so that new code may too.
    pub is_modern: bool,
    pub is_typed: bool,
    pub omits_semicolons: bool,
}

/// How long a variable lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lasting {
    /// For its block, with one value.
    Fixed,
    Block,
    Function,
}

/// Each is one line or part of one, without indentation or ending.
#[derive(Debug, Clone, Copy)]
pub enum Piece<'a> {
    /// What comes before the parameter list.
    Head {
        name: &'a str,
        is_method: bool,
        is_static: bool,
        is_async: bool,
        yields: bool,
    },
    /// The type is spelt only in a typed file, where none stands for any.
    Parameter {
        name: &'a str,
        r#type: Option<&'a str>,
    },
    /// What follows the parameter list in a typed file.
    Result {
        r#type: Option<&'a str>,
        is_async: bool,
    },
    /// The parameter that says that a function is given a current object. Empty where none is declared.
    Receiver,
    Optional(&'a str),
    /// The statement that makes a function strict.
    Strict,
    Statement(&'a str),
    /// The value may be empty.
    Declare {
        lasting: Lasting,
        target: &'a str,
        value: &'a str,
    },
    /// An object of these variables, or the pattern that takes it apart.
    Record(&'a [&'a str]),
    /// A variable under another key, in an object or a pattern.
    Keyed {
        key: &'a str,
        name: &'a str,
    },
    /// The same in a list of imports or exports.
    Listed {
        from: &'a str,
        to: &'a str,
    },
    /// What is called to give a plain function a current object, as its first argument.
    CallOn(&'a str),
    /// A call with the current object and all the arguments.
    HandOn(&'a str),
    /// The variable, or the fallback if nothing was passed for it.
    OrElse {
        name: &'a str,
        fallback: &'a str,
        is_object: bool,
    },
    Fail(&'a str),
    Comment(&'a str),
}
