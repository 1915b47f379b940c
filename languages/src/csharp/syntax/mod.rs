//! C# as the engine sees it.
#![allow(unused_variables)]

use std::collections::BTreeSet;

use refactor_schemas::advice::Subject;

use super::CSharp;
use crate::phrase::{Operator, Phrase};
use crate::syntax::{Charset, Companion, Found, Syntax, SyntaxError, Table};
use crate::tree::Tree;

impl Syntax for CSharp {
    fn charset(&self, bytes: &[u8]) -> Result<Charset, String> {
        todo!()
    }

    fn parse(&self, text: &str) -> Result<Tree, SyntaxError> {
        todo!()
    }

    fn find_module(&self, importer: &str, module: &str, paths: &BTreeSet<String>) -> Found {
        todo!()
    }

    fn submodule(&self, package: &str, name: &str, paths: &BTreeSet<String>) -> Option<String> {
        todo!()
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        todo!()
    }

    fn table(&self, table: Table) -> &'static str {
        todo!()
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        todo!()
    }

    fn is_private(&self, name: &str) -> bool {
        todo!()
    }

    fn mangled(&self, class: &str, member: &str) -> Option<String> {
        todo!()
    }

    fn follows_convention(&self, subject: Subject, name: &str) -> bool {
        todo!()
    }

    fn spell(&self, subject: Subject, words: &str, like: &str) -> String {
        todo!()
    }

    fn define_constant(&self, name: &str, literal: &str, like: &str) -> String {
        todo!()
    }

    fn write(&self, phrase: Phrase<'_>) -> String {
        todo!()
    }

    fn wrap(&self, wrap: &crate::wrap::Wrap<'_>) -> String {
        todo!()
    }

    fn operator(&self, spelt: &str) -> Option<Operator> {
        todo!()
    }

    fn is_bound_to_class(&self, name: &str) -> bool {
        todo!()
    }

    fn content<'a>(&self, literal: &'a str) -> &'a str {
        todo!()
    }

    fn string_reaches(&self, content: &str, name: &str) -> bool {
        todo!()
    }

    fn is_example(&self, line: &str) -> bool {
        todo!()
    }

    fn documents_parameter(&self, before: &str, after: &str) -> bool {
        todo!()
    }

    fn companion(&self, path: &str) -> Option<Companion> {
        todo!()
    }
}
