//! One parsed source file.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use refactor_languages::syntax::Syntax;
use refactor_languages::tree::{Kind, NodeId, Role, Tree};
use refactor_languages::{Language, language_of};
use refactor_schemas::code::{Place, Remark};

use crate::bindings::Bindings;
use crate::node::Node;
use crate::source::{Source, line_at, line_starts};

pub struct File {
    pub path: String,
    pub syntax: &'static dyn Syntax,
    pub is_test: bool,
    pub(crate) source: Arc<Source>,
    pub(crate) tree: Tree,
    pub(crate) bindings: Bindings,
    identifiers: HashMap<String, Vec<NodeId>>,
    lines: Vec<usize>,
}

/// Why these contents of a source file do not parse.
pub fn syntax_error(path: &str, bytes: Vec<u8>) -> Option<Remark> {
    File::parse(path, language_of(path)?, Arc::new(Source::decode(path, bytes))).err()
}

impl File {
    pub(crate) fn parse(path: &str, language: &dyn Language, source: Arc<Source>) -> Result<Self, Remark> {
        let (syntax, text) = (language.syntax(), source.text.as_str());
        let broken = |offset, reason: &str| Remark {
            path: path.into(),
            line: line_at(text, offset),
            reason: format!("the file does not parse: {reason}"),
        };
        if let Some((offset, reason)) = &source.fault {
            return Err(broken(*offset, reason));
        }
        let tree = syntax.parse_file(path, text).map_err(|error| broken(error.offset, error.reason))?;
        let mut identifiers: HashMap<String, Vec<NodeId>> = HashMap::default();
        for (id, node) in tree.nodes.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Name(_) | Kind::Label))
        {
            match identifiers.get_mut(&text[node.span.clone()]) {
                Some(nodes) => nodes.push(id),
                None => drop(identifiers.insert(text[node.span.clone()].into(), vec![id])),
            }
        }
        let (bindings, lines) = (Bindings::of(&tree, text), line_starts(text));
        Ok(Self {
            path: path.into(),
            syntax,
            is_test: language.is_test(path),
            source,
            tree,
            bindings,
            identifiers,
            lines,
        })
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        Node { file: self, id }
    }

    pub(crate) fn main_export(&self) -> Option<Node<'_>> {
        self.tree.main_export.map(|id| self.node(id))
    }

    /// Every name and label that is spelt so.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Node<'_>> + use<'_> {
        self.identifiers.get(name).into_iter().flatten().map(|id| self.node(*id))
    }

    /// The classes and functions that the file or its classes define, in order.
    pub fn definitions(&self) -> impl Iterator<Item = Node<'_>> {
        let scopes = &self.tree.scopes;
        let own = scopes.iter().filter(|scope| scope.parent.is_none_or(|parent| scopes[parent].node != scope.node));
        let all = own.map(|scope| self.node(scope.node));
        all.filter(|node| node.is_definition() && node.runs_at_import())
    }

    /// The identifier or literal there.
    pub fn leaf_at(&self, place: &Place) -> Option<Node<'_>> {
        let offset = self.offset_of(place)?;
        self.root().descendants().find(|node| node.is_leaf() && node.span().contains(&offset))
    }

    /// The innermost node at that offset.
    pub(crate) fn node_at(&self, offset: usize) -> Node<'_> {
        self.root().descendants().filter(|it| it.span().contains(&offset)).last().unwrap_or(self.root())
    }

    pub(crate) fn offset_of(&self, place: &Place) -> Option<usize> {
        let start = *self.lines.get((place.line as usize).checked_sub(1)?)?;
        let (within, _) = self.line(place.line).char_indices().nth((place.column as usize).checked_sub(1)?)?;
        Some(start + within)
    }

    pub(crate) fn place_of(&self, offset: usize) -> Place {
        let line = self.line_of(offset);
        let column = self.text()[self.line_span(line).start..offset].chars().count() as u32 + 1;
        Place { path: self.path.clone(), line, column }
    }

    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        self.lines.partition_point(|start| *start <= offset) as u32
    }

    /// With its ending. Empty past the end of the file.
    pub(crate) fn line_span(&self, line: u32) -> Range<usize> {
        let start_of = |index: u32| self.lines.get(index as usize).copied().unwrap_or(self.text().len());
        start_of(line.saturating_sub(1))..start_of(line)
    }

    pub fn has_line(&self, line: u32) -> bool {
        !self.line_span(line).is_empty()
    }

    /// Without its ending.
    pub fn line(&self, line: u32) -> &str {
        self.text()[self.line_span(line)].trim_end_matches(['\r', '\n'])
    }

    /// What the comment on that line says.
    pub fn comment_on(&self, line: u32) -> Option<&str> {
        self.comment_span(line).map(|comment| self.syntax.content(&self.text()[comment]))
    }

    /// Strings and their parts, but neither documentation nor the list of public names.
    pub(crate) fn strings(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter(|node| node.kind() == Kind::Text && node.role() != Role::Export)
    }
}
