//! A function that is to go behind a switch, for a language to spell what comes in front of it.

use refactor_schemas::code::NewPath;

use crate::tree::Passing;

pub struct Wrap<'a> {
    /// The old function's head, on either side of its name.
    pub head: [&'a str; 2],
    pub parameters: Vec<(Passing, &'a str)>,
    /// Each parameter as it is written.
    pub declarations: Vec<&'a str>,
    pub is_async: bool,
    /// Whole lines, without the last one's ending.
    pub documentation: Option<&'a str>,
    pub body: &'a str,
    pub name: &'a str,
    pub old: &'a str,
    pub new: &'a str,
    pub switch: &'a str,
    pub new_path: NewPath,
    /// That of the body, and one level more.
    pub indentation: [&'a str; 2],
    pub ending: &'a str,
    /// Whether an opening brace has a line of its own.
    pub opening: bool,
}
