//! C# as the engine sees it.

mod kinds;
mod literals;
mod lower;
mod phrases;
mod seams;
mod tables;
mod wrap;

use std::collections::BTreeSet;

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use refactor_schemas::advice::Subject;

use super::CSharp;
use crate::phrase::{Operator, Phrase};
use crate::seam::Obstacle;
use crate::syntax::{Charset, Companion, Found, Syntax, SyntaxError, Table, is_listed, parse_with, without_faults};
use crate::tree::{Kind, Tree};

impl Syntax for CSharp {
    fn charset(&self, bytes: &[u8]) -> Result<Charset, String> {
        crate::encoding::undeclared(bytes)
    }

    fn parse(&self, text: &str) -> Result<Tree, SyntaxError> {
        let parsed = parse_with(&tree_sitter_c_sharp::LANGUAGE.into(), text)?;
        without_faults(parsed.root_node()).map(|()| lower::lower(parsed.root_node(), text))
    }

    fn has_braces(&self) -> bool {
        true
    }

    fn is_all_in_classes(&self) -> bool {
        true
    }

    fn find_module(&self, _: &str, _: &str, _: &BTreeSet<String>) -> Found {
        Found::Outside
    }

    fn submodule(&self, _: &str, _: &str, _: &BTreeSet<String>) -> Option<String> {
        None
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
    }

    fn table(&self, table: Table) -> &'static str {
        tables::table(table)
    }

    fn lists(&self, table: Table, name: &str) -> bool {
        is_listed(self.table(table), tables::unqualified(name))
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        let is_letter = |c: char| c == '_' || c.is_alphabetic();
        if !name.starts_with(is_letter) || !name.chars().all(|c| is_letter(c) || c.is_ascii_digit()) {
            Some("is not a usable identifier")
        } else if is_listed(tables::KEYWORDS, name) {
            Some("is a reserved word")
        } else {
            is_listed(tables::CONTEXTUAL, name).then_some("has a meaning of its own in some places")
        }
    }

    fn is_private(&self, _: &str) -> bool {
        false
    }

    fn mangled(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn follows_convention(&self, subject: Subject, name: &str) -> bool {
        match subject {
            // Designers name a handler after its control, as in `okButton_Click`.
            Subject::Function | Subject::Lines => !name.starts_with(char::is_lowercase) || name.contains('_'),
            Subject::Constant => name.starts_with(char::is_uppercase),
            _ => !name.starts_with(char::is_uppercase) && !name.contains('_'),
        }
    }

    fn spell(&self, subject: Subject, words: &str, like: &str) -> String {
        let shouts = like.len() > 2 && !like.contains(char::is_lowercase);
        match subject {
            Subject::Constant if shouts => words.to_shouty_snake_case(),
            Subject::Constant | Subject::Function | Subject::Lines => words.to_upper_camel_case(),
            _ => words.to_lower_camel_case(),
        }
    }

    fn define_constant(&self, name: &str, literal: &str, like: &str) -> String {
        let access = if like.starts_with("const ") { "" } else { "private " };
        // The compiler would warn of the path that a constant switch leaves unused.
        let kind = if matches!(literal, "true" | "false") { "static readonly" } else { "const" };
        format!("{access}{kind} {} {name} = {literal};", literals::type_of(literal).unwrap_or("object"))
    }

    fn type_of(&self, literal: &str) -> Option<&'static str> {
        literals::type_of(literal)
    }

    fn write(&self, phrase: Phrase<'_>) -> String {
        phrases::write(phrase)
    }

    fn wrap(&self, wrap: &crate::wrap::Wrap<'_>) -> String {
        wrap::write(wrap)
    }

    fn seam(&self, obstacle: Obstacle) -> &'static str {
        seams::smallest(obstacle)
    }

    fn negates_bare(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Name(_) | Kind::Member | Kind::Call | Kind::Index | Kind::Flag | Kind::Not | Kind::Await)
    }

    fn operator(&self, spelt: &str) -> Option<Operator> {
        phrases::operator(spelt)
    }

    fn is_bound_to_class(&self, name: &str) -> bool {
        matches!(name, "this" | "base")
    }

    fn content<'a>(&self, literal: &'a str) -> &'a str {
        literals::content(literal)
    }

    fn string_reaches(&self, content: &str, name: &str) -> bool {
        !content.contains(char::is_whitespace) && content.split(['.', ',', '+', '/']).any(|part| part == name)
    }

    fn is_example(&self, _: &str) -> bool {
        false
    }

    fn documents_parameter(&self, before: &str, after: &str) -> bool {
        ["<param name=\"", "<paramref name=\""].iter().any(|tag| before.ends_with(tag)) && after.starts_with('"')
    }

    fn companion(&self, path: &str) -> Option<Companion> {
        match path.rsplit_once('.')?.1.to_lowercase().as_str() {
            "cshtml" | "vbhtml" | "razor" | "aspx" | "ascx" | "master" | "xaml" | "tt" => Some(Companion::Template),
            "asax" | "ashx" | "asmx" | "svc" | "vb" | "fs" | "csx" => Some(Companion::Code),
            "config" | "edmx" | "dbml" | "settings" => Some(Companion::Settings),
            _ => None,
        }
    }
}
