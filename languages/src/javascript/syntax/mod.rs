//! JavaScript and TypeScript as the engine sees them.

mod dialect;
mod kinds;
mod lower;
mod modules;
mod phrases;
mod tables;
mod titles;

use std::collections::BTreeSet;

use heck::{ToLowerCamelCase, ToShoutySnakeCase};
use refactor_schemas::advice::Subject;
use refactor_schemas::code::BlockerKind::{Clock, GlobalState, HiddenCollaborator, ImportEffect, Randomness};

use super::JavaScript;
use crate::lexical::Lexical;
use crate::phrase::{Operator, Phrase};
use crate::seam::Obstacle;
use crate::syntax::{Charset, Companion, Found, Syntax, SyntaxError, Table, is_listed, parse_with, without_faults};
use crate::tree::{Kind, Tree};

impl Syntax for JavaScript {
    fn charset(&self, bytes: &[u8]) -> Result<Charset, String> {
        crate::encoding::undeclared(bytes)
    }

    fn parse(&self, text: &str) -> Result<Tree, SyntaxError> {
        self.parse_file("", text)
    }

    fn parse_file(&self, path: &str, text: &str) -> Result<Tree, SyntaxError> {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let grammar = match extension {
            "ts" | "cts" | "mts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
            _ => tree_sitter_javascript::LANGUAGE,
        };
        let parsed = parse_with(&grammar.into(), text)?;
        let root = parsed.root_node();
        without_faults(root).map(|()| lower::lower(root, text, dialect::of(root, text, extension)))
    }

    fn lexical(&self) -> Option<&'static dyn Lexical> {
        Some(&JavaScript)
    }

    fn has_braces(&self) -> bool {
        true
    }

    fn is_all_in_classes(&self) -> bool {
        false
    }

    fn find_module(&self, importer: &str, module: &str, paths: &BTreeSet<String>) -> Found {
        modules::find(importer, module, paths)
    }

    fn submodule(&self, _: &str, _: &str, _: &BTreeSet<String>) -> Option<String> {
        None
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        super::import_word(path)
    }

    fn table(&self, table: Table) -> &'static str {
        tables::table(table)
    }

    fn lists(&self, table: Table, name: &str) -> bool {
        is_listed(self.table(table), name.strip_prefix("node:").unwrap_or(name))
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        let is_letter = |c: char| matches!(c, '_' | '$') || c.is_alphabetic();
        if !name.starts_with(is_letter) || !name.chars().all(|c| is_letter(c) || c.is_ascii_digit()) {
            Some("is not a usable identifier")
        } else if is_listed(tables::RESERVED, name) {
            Some("is a reserved word")
        } else {
            is_listed(tables::SPECIAL, name).then_some("has a meaning of its own in some places")
        }
    }

    fn is_private(&self, name: &str) -> bool {
        name.starts_with(['_', '#'])
    }

    fn mangled(&self, class: &str, member: &str) -> Option<String> {
        member.starts_with('#').then(|| format!("{class}{member}"))
    }

    fn follows_convention(&self, subject: Subject, name: &str) -> bool {
        let shouts = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        shouts || subject != Subject::Constant && !name.trim_matches('_').contains('_')
    }

    fn spell(&self, subject: Subject, words: &str, like: &str) -> String {
        let mark = if like.starts_with(['_', '#']) { &like[..1] } else { "" };
        mark.to_owned()
            + &if subject == Subject::Constant { words.to_shouty_snake_case() } else { words.to_lower_camel_case() }
    }

    fn define_constant(&self, name: &str, literal: &str, _like: &str) -> String {
        format!("const {name} = {literal};")
    }

    fn type_of(&self, literal: &str) -> Option<&'static str> {
        let is_number = literal.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit());
        match literal {
            "true" | "false" => Some("boolean"),
            _ if is_number => Some(if literal.ends_with('n') { "bigint" } else { "number" }),
            _ => literal.starts_with(['"', '\'', '`']).then_some("string"),
        }
    }

    fn write(&self, phrase: Phrase<'_>) -> String {
        phrases::write(phrase)
    }

    /// The engine lays out a switch from pieces.
    fn wrap(&self, _wrap: &crate::wrap::Wrap<'_>) -> String {
        String::new()
    }

    fn seam(&self, at: Obstacle) -> &'static str {
        match at.kind {
            ImportEffect => "Load it afresh in each test, behind stand-ins (no edit); else move it into a function",
            GlobalState => "Load the file afresh in each test (no edit)",
            _ if at.is_passed => "Object seam (no edit): pass a stub",
            HiddenCollaborator if at.in_constructor => "Replace its methods (no edit); else Parameterize Constructor",
            HiddenCollaborator => "Replace its methods (no edit); else Parameterize Method",
            Clock | Randomness => "Replace the global (no edit); else Parameterize Method",
            _ => "Replace the global or the module with a stand-in that records its calls (no edit)",
        }
    }

    fn negates_bare(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Name(_) | Kind::Member | Kind::Call | Kind::Index | Kind::Flag | Kind::Not)
    }

    fn operator(&self, spelt: &str) -> Option<Operator> {
        phrases::operator(spelt)
    }

    fn is_bound_to_class(&self, name: &str) -> bool {
        name == "super" || name.starts_with('#')
    }

    fn content<'a>(&self, literal: &'a str) -> &'a str {
        if let Some(comment) = literal.strip_prefix("/*") {
            return comment.split("*/").next().unwrap_or(comment).trim_start_matches('*').trim();
        }
        let inside = |quote| literal.strip_prefix(quote)?.strip_suffix(quote);
        literal.strip_prefix("//").map(str::trim).or(['"', '\''].into_iter().find_map(inside)).unwrap_or(literal)
    }

    /// As a key, a path, or code for `setTimeout` or an attribute such as `onclick`.
    fn string_reaches(&self, content: &str, name: &str) -> bool {
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
        let is_path = !content.contains(char::is_whitespace) && content.split('.').any(|part| part == name);
        let is_called =
            |(at, _)| !content[..at].ends_with(is_word) && content[at + name.len()..].starts_with(['(', '.']);
        is_path || content.match_indices(name).any(is_called)
    }

    fn is_example(&self, _: &str) -> bool {
        false
    }

    fn documents_parameter(&self, before: &str, _after: &str) -> bool {
        let before = before.trim_end_matches([' ', '[']);
        before.ends_with("@param") || before.contains("@param") && before.ends_with('}')
    }

    fn companion(&self, path: &str) -> Option<Companion> {
        let extension = path.rsplit_once('.')?.1.to_lowercase();
        is_listed(tables::PAGES, &extension).then_some(Companion::Code)
    }
}
