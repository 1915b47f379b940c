//! A handle on one node of a parsed file.

use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::ops::Range;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{self, Access, Kind, Manner, NodeId, Passing, Role, ScopeId};
use refactor_schemas::code::{Place, Remark};

use crate::file::File;

#[derive(Clone, Copy)]
pub struct Node<'p> {
    pub file: &'p File,
    pub(crate) id: NodeId,
}

impl<'p> Node<'p> {
    fn data(self) -> &'p tree::Node {
        &self.file.tree.nodes[self.id]
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn role(self) -> Role {
        self.data().role
    }

    pub fn span(self) -> Range<usize> {
        self.data().span.clone()
    }

    pub(crate) fn scope(self) -> ScopeId {
        self.data().scope
    }

    pub fn text(self) -> &'p str {
        &self.file.text()[self.span()]
    }

    /// A string without its quotes.
    pub fn content(self) -> &'p str {
        self.file.syntax.content(self.text())
    }

    pub fn place(self) -> Place {
        self.file.place_of(self.span().start)
    }

    pub fn line(self) -> u32 {
        self.file.line_of(self.span().start)
    }

    /// Comments that trail a block do not count.
    pub fn last_line(self) -> u32 {
        let mut code = self.file.text()[..self.span().end].trim_end();
        let comments = &self.file.tree.comments;
        for comment in comments[..comments.partition_point(|it| it.start < code.len())].iter().rev() {
            if code.len() > comment.end {
                break;
            }
            code = code[..comment.start].trim_end();
        }
        self.file.line_of(code.len().saturating_sub(1))
    }

    /// On one line, whatever code the reason quotes.
    pub fn remark(self, reason: impl AsRef<str>) -> Remark {
        let reason = reason.as_ref().split_whitespace().collect::<Vec<_>>().join(" ");
        Remark { path: self.file.path.clone(), line: self.line(), reason }
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.file.node(self.data().parent)
    }

    /// Nearest first, without itself.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| (node.id != 0).then(|| node.parent())).skip(1)
    }

    /// In source order, itself first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.data().after).map(move |id| self.file.node(id))
    }

    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && (self.id..self.data().after).contains(&other.id)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |id: NodeId| (id < self.data().after).then(|| self.file.node(id));
        successors(inside(self.id + 1), move |child| inside(child.data().after))
    }

    pub fn all(self, role: Role) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.role() == role)
    }

    pub fn child(self, role: Role) -> Option<Self> {
        self.all(role).next()
    }

    /// The name that a definition, parameter, member or keyword carries, or that an identifier is. Else empty.
    pub fn name(self) -> &'p str {
        let titled = || self.title().and_then(|title| title.rsplit('.').next()).unwrap_or_default();
        if self.is_identifier() { self.text() } else { self.child(Role::Name).map_or_else(titled, Self::text) }
    }

    fn title(self) -> Option<&'p str> {
        self.file.tree.titles.get(&self.id).map(String::as_str)
    }

    pub fn is_identifier(self) -> bool {
        matches!(self.kind(), Kind::Name(_) | Kind::Label)
    }

    pub fn is_write(self) -> bool {
        self.kind() == Kind::Name(Access::Write)
    }

    /// A whole number or string, and no part of one.
    pub fn is_literal(self) -> bool {
        self.kind() == Kind::Number || self.kind() == Kind::Text && self.parent().kind() != Kind::Template
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.is_identifier() || self.is_literal()
    }

    pub fn is_definition(self) -> bool {
        matches!(self.kind(), Kind::Class | Kind::Function)
    }

    /// Whether the language's table has this node's own name.
    pub fn is_in(self, table: Table) -> bool {
        self.file.syntax.lists(table, self.name())
    }

    /// For the label of a member, the whole access. Otherwise itself.
    pub fn expression(self) -> Self {
        if self.kind() == Kind::Label && self.parent().kind() == Kind::Member { self.parent() } else { self }
    }

    /// The call that calls this expression.
    pub fn call(self) -> Option<Self> {
        (self.role() == Role::Callee).then(|| self.parent())
    }

    /// The call that this expression is passed to, by position or by keyword.
    pub fn receiving_call(self) -> Option<Self> {
        let argument = if self.parent().kind() == Kind::Keyword { self.parent() } else { self };
        (argument.role() == Role::Argument).then(|| argument.parent())
    }

    /// What a plain assignment stores in this target.
    pub fn assigned(self) -> Option<Self> {
        let value_of = |node: &Self| node.child(Role::Value).filter(|_| node.kind() == Kind::Assign);
        successors(value_of(&self.parent()).filter(|_| self.role() == Role::Target), value_of).last()
    }

    /// The nodes whose scopes it lies in, innermost first.
    pub(crate) fn owners(self) -> impl Iterator<Item = Self> {
        let scopes = &self.file.tree.scopes;
        successors(Some(self.scope()), |scope| scopes[*scope].parent).map(move |id| self.file.node(scopes[id].node))
    }

    /// The function that has to be called for it to run.
    pub fn function(self) -> Option<Self> {
        self.owners().find(|owner| matches!(owner.kind(), Kind::Function | Kind::Lambda))
    }

    /// Whether no function has to be called for it to run, but those that loading its file calls at once.
    pub(crate) fn runs_at_import(self) -> bool {
        self.function().is_none_or(|function| function.is(Manner::Immediate))
    }

    /// The class in whose own body it stands.
    pub fn class(self) -> Option<Self> {
        self.owners().next().filter(|owner| owner.kind() == Kind::Class)
    }

    /// The statement of the file that it is part of.
    pub(crate) fn top_statement(self) -> Self {
        self.ancestors().find(|node| node.id != 0 && node.parent().id == 0).unwrap_or(self)
    }

    /// Whether it runs only when its file is the main program.
    pub fn is_in_main(self) -> bool {
        self.ancestors().any(|node| node.role() == Role::MainBody)
    }

    /// Such as `Cart.add`, or `Cart.add.quantity` for a parameter.
    pub fn dotted_name(self) -> String {
        let owners = self.ancestors().filter(|node| node.is_definition());
        let mut names: Vec<&str> =
            std::iter::once(self).chain(owners).map(|it| it.title().unwrap_or(it.name())).collect();
        names.reverse();
        names.join(".")
    }

    pub fn passing(self) -> Option<Passing> {
        if let Kind::Parameter(passing) = self.kind() { Some(passing) } else { None }
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.passing().is_some())
    }

    /// With the parentheses around it.
    pub(crate) fn outer_span(self) -> Range<usize> {
        self.file.tree.brackets.get(&self.id).cloned().unwrap_or(self.span())
    }

    pub fn is(self, manner: Manner) -> bool {
        self.file.tree.manners.contains(&(self.id, manner))
    }

    /// Of a definition, by its name or by its modifiers.
    pub fn is_private(self) -> bool {
        self.is(Manner::Private) || self.file.syntax.is_private(self.name())
    }

    pub fn is_constructor(self) -> bool {
        self.is(Manner::Constructor) || self.is_in(Table::Constructor)
    }

    pub fn is_statement(self) -> bool {
        self.id != 0 && matches!(self.parent().kind(), Kind::Block | Kind::File) && self.kind() != Kind::Case
    }

    /// The statement that it is, or is part of.
    pub(crate) fn statement(self) -> Self {
        std::iter::once(self).chain(self.ancestors()).find(|node| node.is_statement()).unwrap_or(self)
    }

    pub fn next_sibling(self) -> Option<Self> {
        (self.data().after < self.parent().data().after).then(|| self.file.node(self.data().after))
    }

    /// Whether it is skipped, or run again, on some runs of `code`, which is around it.
    pub(crate) fn is_conditional_in(self, code: Self) -> bool {
        let mut parts = std::iter::once(self).chain(self.ancestors()).take_while(|node| *node != code);
        parts.any(|part| {
            let (whole, index) = (part.parent(), part.parent().children().take_while(|it| *it != part).count());
            match whole.kind() {
                Kind::Logic => index > 0,
                Kind::Compare => index > 2,
                Kind::If => part.role() != Role::Condition,
                Kind::ForEach => part.role() != Role::Value,
                Kind::Block | Kind::While | Kind::Lambda | Kind::Comprehension | Kind::Handler | Kind::Case => true,
                // Such as an assertion, which may be switched off.
                Kind::Other => whole.is_statement(),
                _ => false,
            }
        })
    }

    /// Whether `code` always gets to it before doing anything that could be noticed.
    pub(crate) fn comes_first_in(self, code: Self) -> bool {
        let is_quiet = |node: Self| {
            let is_store = node.role() == Role::Target && node.parent().kind() == Kind::Assign;
            node.is_leaf() || is_store || matches!(node.kind(), Kind::Operator | Kind::Flag | Kind::Keyword)
        };
        let is_stored_into = |it: Self| it.role() == Role::Target && it.parent().kind() == Kind::Assign;
        let mut before = code.descendants().filter(|node| node.span().end <= self.span().start);
        let is_late = self.ancestors().take_while(|it| *it != code).any(is_stored_into);
        !self.is_conditional_in(code) && !is_late && !code.is_definition() && before.all(is_quiet)
    }

    /// The loop or function that this jump belongs to.
    pub(crate) fn jump_target(self) -> Option<Self> {
        let is_loop_body =
            |it: &Self| it.role() == Role::Body && matches!(it.parent().kind(), Kind::ForEach | Kind::While);
        match self.kind() {
            Kind::Return => self.function(),
            Kind::Break => {
                self.ancestors().find(|it| is_loop_body(it) || it.parent().is(Manner::Breakable)).map(Self::parent)
            }
            Kind::Continue => self.ancestors().find(is_loop_body).map(Self::parent),
            _ => None,
        }
    }

    /// The arguments of a call that are not passed by name.
    pub fn positional(self) -> impl Iterator<Item = Self> {
        self.all(Role::Argument).filter(|argument| !matches!(argument.kind(), Kind::Keyword | Kind::SpreadKeywords))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.file), self.id).hash(state);
    }
}
