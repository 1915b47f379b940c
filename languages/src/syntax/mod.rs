//! What the engine asks of a language: its tree, its modules, its well-known names and its spelling.

mod parsing;
mod table;

use std::collections::BTreeSet;

use encoding_rs::Encoding;
pub(crate) use parsing::{parse_with, without_faults};
use refactor_schemas::advice::Subject;
pub use table::Table;
pub(crate) use table::is_listed;

use crate::phrase::{Operator, Phrase};
use crate::seam::Obstacle;
use crate::tree::{Kind, Tree};

pub trait Syntax: Sync {
    /// The encoding that the file declares, else the language's default. The error says what is wrong.
    fn charset(&self, bytes: &[u8]) -> Result<Charset, String>;
    fn parse(&self, text: &str) -> Result<Tree, SyntaxError>;
    /// Where the file's name decides the grammar.
    fn parse_file(&self, _path: &str, text: &str) -> Result<Tree, SyntaxError> {
        self.parse(text)
    }
    /// For a language whose functions are values that close over declared variables.
    fn lexical(&self) -> Option<&'static dyn crate::lexical::Lexical> {
        None
    }
    /// Whether blocks have braces and variables of their own, rather than being marked by indentation.
    fn has_braces(&self) -> bool;
    /// Whether code and data belong to classes, which declare their members' types and see each other without imports.
    /// Nothing then runs for being loaded.
    fn is_all_in_classes(&self) -> bool;

    /// Where the import of `module` in the file `importer` leads, among the project's `paths`.
    fn find_module(&self, importer: &str, module: &str, paths: &BTreeSet<String>) -> Found;
    fn submodule(&self, package: &str, name: &str, paths: &BTreeSet<String>) -> Option<String>;
    /// The word that an import of this file has to mention.
    fn module_name<'a>(&self, path: &'a str) -> &'a str;

    /// Names apart by white space. Those from outside the project are qualified; a last `*` matches any ending.
    /// A blocker that depends on the number of arguments ends in `()` for none, or `(_)` for one.
    /// Where making an object is no plain call, it counts as a call of the class's member `new`.
    fn table(&self, table: Table) -> &'static str;
    fn lists(&self, table: Table, name: &str) -> bool {
        is_listed(self.table(table), name)
    }

    /// Why a rename may neither give nor take this name, to follow "`name` ".
    fn objection_to(&self, name: &str) -> Option<&'static str>;
    /// Whether the name alone makes it private. Modifiers show in the tree.
    fn is_private(&self, name: &str) -> bool;
    /// What a member is really called, if its name is one that only the text of its own class can use.
    fn mangled(&self, class: &str, member: &str) -> Option<String>;
    fn follows_convention(&self, subject: Subject, name: &str) -> bool;
    /// Spells `words` by the convention, and as private as the name `like`.
    fn spell(&self, subject: Subject, words: &str, like: &str) -> String;
    /// One line that defines a constant, in the style of the definition `like`, which may be empty.
    fn define_constant(&self, name: &str, literal: &str, like: &str) -> String;
    /// What a constant for this literal is declared as. Empty where none is declared, and none if it cannot be.
    fn type_of(&self, literal: &str) -> Option<&'static str>;
    fn write(&self, phrase: Phrase<'_>) -> String;
    fn wrap(&self, wrap: &crate::wrap::Wrap<'_>) -> String;
    fn seam(&self, obstacle: Obstacle) -> &'static str;
    /// Whether an expression of this kind can be negated without parentheses.
    fn negates_bare(&self, kind: Kind) -> bool;
    fn operator(&self, spelt: &str) -> Option<Operator>;
    /// Whether the name means something else outside the class that it stands in.
    fn is_bound_to_class(&self, name: &str) -> bool;
    /// A literal or comment without its delimiters, or the suffix that gives its type.
    fn content<'a>(&self, literal: &'a str) -> &'a str;

    /// Whether the content of a string could be used to reach something of this name.
    fn string_reaches(&self, content: &str, name: &str) -> bool;
    /// Whether this line of documentation is an example that tools run.
    fn is_example(&self, line: &str) -> bool;
    /// Whether a word with this text around it, on a line of a function's documentation, stands for a parameter.
    fn documents_parameter(&self, before: &str, after: &str) -> bool;
    /// How a file that is not source may still refer to the project's names.
    fn companion(&self, path: &str) -> Option<Companion>;
}

#[derive(Debug, Clone, Copy)]
pub struct Charset {
    pub encoding: &'static Encoding,
    /// Lower than the encoding's own limit where that stands in for a narrower one.
    pub highest: char,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub reason: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    /// A file of the project, or a folder that serves as a package.
    Path(String),
    Outside,
    /// Several files fit, or a file that should be there is not.
    Unclear,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Companion {
    /// Code that the engine does not edit.
    Code,
    /// A script, if it starts with this interpreter's line.
    Script(&'static str),
    /// Settings, which may give a name along with its module.
    Settings,
    Documentation,
    /// Text that may read members of the objects that it is filled from.
    Template,
}
