//! From tree-sitter's JavaScript and TypeScript trees to the common one, with their rules of scope.
//!
//! Every branch and body is a block, with or without braces. The arms of `else if` lie side by side. A statement that
//! only assigns, or declares one variable, is that assignment, with its `export` and its semicolon.

mod imports;

use tree_sitter::Node as Raw;

use super::kinds::{has, kind_of, manners_of, role_of};
use super::titles;
use crate::lexical::Dialect;
use crate::tree::{Access, FILE_SCOPE, Kind, Manner, Node, NodeId, Passing, Role, Scope, ScopeId, Tree};

const MODERN: [&str; 4] = ["lexical_declaration", "arrow_function", "class_declaration", "template_string"];

pub fn lower(root: Raw, text: &str, dialect: Dialect) -> Tree {
    let mut lowering = Lowering { text, tree: Tree { dialect, ..Tree::default() }, semicolons: 0 };
    lowering.tree.scopes.push(Scope { node: 0, parent: None, encloses: true, falls_through: false });
    let first =
        Item { raw: root, whole: None, parent: 0, role: Role::Part, scope: FILE_SCOPE, mode: Mode::Load, marks: &[] };
    let mut pending = vec![first];
    while let Some(item) = pending.pop() {
        pending.extend(lowering.visit(item).into_iter().rev());
    }
    let Lowering { mut tree, semicolons, .. } = lowering;
    tree.nodes[0].span = 0..text.len();
    tree.dialect.omits_semicolons = semicolons < 0;
    tree.comments.sort_by_key(|it| it.start);
    tree.comments.dedup();
    tree.close_subtrees();
    tree
}

struct Lowering<'a> {
    text: &'a str,
    tree: Tree,
    /// The statements that have one, less those that could.
    semicolons: i32,
}

/// A node that waits to be lowered, and where it goes.
#[derive(Clone, Copy)]
struct Item<'t> {
    raw: Raw<'t>,
    /// The statement that it stands for.
    whole: Option<Raw<'t>>,
    parent: NodeId,
    role: Role,
    scope: ScopeId,
    mode: Mode,
    /// For the names that it declares.
    marks: &'static [Manner],
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Load,
    /// A name here gets a value.
    Store,
    /// A name here makes a variable of that scope.
    Declare(ScopeId),
    Parameter,
    /// A branch or body, which becomes a block if it is none.
    Branch,
    /// An `else if`, without the arms that follow it.
    Arm,
    /// The statements of a case.
    Section,
}

type Child<'t> = (&'t str, Raw<'t>);

impl Lowering<'_> {
    /// Adds the node, and returns what is left to lower inside it.
    fn visit<'t>(&mut self, item: Item<'t>) -> Vec<Item<'t>> {
        let (raw, children) = (item.raw, self.children(item.raw));
        let unwrapped = |item: Item<'t>| children.iter().map(|&(_, raw)| Item { raw, ..item }).collect();
        self.tree.dialect.is_modern |= MODERN.contains(&raw.kind());
        match (raw.kind(), item.mode) {
            ("formal_parameters", _) => {
                self.tree.brackets.insert(item.parent, raw.byte_range());
                unwrapped(item)
            }
            (_, Mode::Parameter) => self.parameter(item, &children),
            (_, Mode::Section) => {
                self.bare_block(item, children.iter().filter(|it| it.0 == "body").map(|it| it.1).collect())
            }
            (kind, Mode::Branch) if kind != "statement_block" => self.bare_block(item, vec![raw]),
            (kind, _)
                if children.is_empty()
                    && (kind.contains("identifier") || matches!(kind, "this" | "super" | "meta_property")) =>
            {
                self.identifier(item);
                Vec::new()
            }
            ("import_statement" | "export_statement", _) => self.module_statement(item, children),
            ("parenthesized_expression", _) => {
                // Those of a condition belong to its statement.
                if !raw.parent().is_some_and(|it| {
                    item.role == Role::Condition
                        && it.kind() != "ternary_expression"
                        && it.kind().ends_with("_statement")
                }) {
                    self.tree.brackets.entry(self.tree.nodes.len()).or_insert(raw.byte_range());
                }
                unwrapped(item)
            }
            (
                "arguments"
                | "type_annotation"
                | "template_substitution"
                | "finally_clause"
                | "class_heritage"
                | "extends_clause",
                _,
            ) => unwrapped(item),
            ("optional_chain" | "escape_sequence" | "accessibility_modifier" | "override_modifier", _) => Vec::new(),
            ("expression_statement" | "lexical_declaration" | "variable_declaration" | "using_declaration", _) => {
                self.statement(item, &children)
            }
            _ => self.plain(item, children),
        }
    }

    /// The named children and the operators. Comments are set aside.
    fn children<'t>(&mut self, raw: Raw<'t>) -> Vec<Child<'t>> {
        let (mut cursor, mut children) = (raw.walk(), Vec::new());
        let mut more = cursor.goto_first_child();
        while more {
            let (field, child) = (cursor.field_name().unwrap_or_default(), cursor.node());
            if matches!(child.kind(), "comment" | "html_comment" | "hash_bang_line") {
                self.tree
                    .comments
                    .push(child.start_byte()..child.start_byte() + self.text[child.byte_range()].trim_end().len());
            } else if child.is_named() || field == "operator" && child.kind() != "!" && raw.kind() != "for_in_statement"
            {
                children.push((field, child));
            }
            more = cursor.goto_next_sibling();
        }
        children
    }

    fn add(&mut self, item: Item, kind: Kind) -> NodeId {
        let (id, Item { parent, role, scope, .. }) = (self.tree.nodes.len(), item);
        let span = item.whole.unwrap_or(item.raw).byte_range();
        self.tree.nodes.push(Node { kind, role, span, parent, after: id + 1, scope });
        id
    }

    /// The variables of a block belong to the function around it.
    fn open_scope(&mut self, owner: Option<NodeId>, parent: ScopeId) -> ScopeId {
        let encloses = owner.is_none_or(|it| self.tree.nodes[it].kind != Kind::Class);
        let node = owner.unwrap_or(self.tree.scopes[parent].node);
        self.tree.scopes.push(Scope { node, parent: Some(parent), encloses, falls_through: false });
        self.tree.scopes.len() - 1
    }

    fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |it| self.tree.scopes[*it].parent)
    }

    /// Where `var` puts its variables.
    fn function_scope(&self, scope: ScopeId) -> ScopeId {
        let owner = self.tree.scopes[scope].node;
        self.scopes_from(scope).take_while(|it| self.tree.scopes[*it].node == owner).last().unwrap_or(scope)
    }

    fn identifier(&mut self, item: Item) -> NodeId {
        let (kind, is_member) =
            (item.raw.kind(), matches!(item.mode, Mode::Declare(scope) if !self.tree.scopes[scope].encloses));
        let is_label = kind.ends_with("property_identifier") && !kind.starts_with("shorthand")
            || kind == "statement_identifier"
            || item.role == Role::Export && self.text[item.raw.byte_range()].starts_with(char::is_lowercase)
            || item.role == Role::Name && self.tree.nodes[item.parent].kind == Kind::Member;
        let id = match item.mode {
            _ if is_label && !is_member => self.add(item, Kind::Label),
            Mode::Declare(scope) if kind != "this" => {
                let id = self.add(item, Kind::Name(Access::Write));
                self.tree.declarations.push((scope, id));
                self.tree.manners.extend(item.marks.iter().map(|mark| (id, *mark)));
                id
            }
            Mode::Store => self.add(item, Kind::Name(Access::Write)),
            _ => self.add(item, Kind::Name(Access::Read)),
        };
        self.tree.manners.extend(kind.starts_with("shorthand").then_some((id, Manner::Shorthand)));
        let whole = &self.tree.nodes[item.parent];
        let exports =
            ["module.exports =", "export default "].iter().any(|it| self.text[whole.span.clone()].starts_with(it));
        if exports && (item.role == Role::Value || item.role == Role::Name && whole.kind != Kind::Member) {
            self.tree.main_export = Some(id);
        }
        id
    }

    fn bare_block<'t>(&mut self, item: Item<'t>, statements: Vec<Raw<'t>>) -> Vec<Item<'t>> {
        let Some((first, last)) = statements.first().zip(statements.last()) else { return Vec::new() };
        let parent = self.add(item, Kind::Block);
        self.tree.nodes[parent].span = first.start_byte()..last.end_byte();
        self.tree.manners.insert((parent, Manner::Bare));
        statements.into_iter().map(|raw| Item { raw, parent, role: Role::Part, mode: Mode::Load, ..item }).collect()
    }

    fn parameter<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let is_dressed = matches!(item.raw.kind(), "assignment_pattern" | "required_parameter" | "optional_parameter");
        let parts = if is_dressed { children } else { &[("pattern", item.raw)] };
        let is_rest = parts.iter().any(|it| it.1.kind() == "rest_pattern");
        let parent = self.add(item, Kind::Parameter(if is_rest { Passing::Rest } else { Passing::Position }));
        let is_field = has(item.raw, "accessibility_modifier") || has(item.raw, "readonly");
        let part = |&(field, raw): &Child<'t>| {
            let (role, mode) = match field {
                "pattern" | "left" | "name" => {
                    (if raw.child_count() == 0 { Role::Name } else { Role::Target }, Mode::Declare(item.scope))
                }
                "right" | "value" => (Role::Value, Mode::Load),
                "type" => (Role::Annotation, Mode::Load),
                _ => (Role::Decorator, Mode::Load),
            };
            Item { raw, parent, role, mode, marks: if is_field { &[Manner::Exported] } else { &[] }, ..item }
        };
        parts.iter().map(part).collect()
    }

    fn statement<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let (raw, whole) = (item.raw, item.whole.or(Some(item.raw)));
        self.semicolons += if self.text[raw.byte_range()].ends_with(';') { 1 } else { -1 };
        let (mode, marks): (_, &[Manner]) = match (raw.kind(), item.marks.is_empty()) {
            ("expression_statement", _) => (Mode::Load, &[]),
            ("variable_declaration", true) => (Mode::Declare(self.function_scope(item.scope)), &[Manner::Hoisted]),
            ("variable_declaration", _) => (Mode::Declare(item.scope), &[Manner::Hoisted, Manner::Exported]),
            _ => (Mode::Declare(item.scope), item.marks),
        };
        let manners = manners_of(raw, Kind::Statement, self.text);
        self.tree.manners.extend(manners.into_iter().map(|manner| (self.tree.nodes.len(), manner)));
        let parent = match *children {
            [(_, only)] if matches!(kind_of(only, self.text), Kind::Assign | Kind::Update) => {
                return vec![Item { raw: only, whole, mode, marks, ..item }];
            }
            [(_, only)] if only.kind() == "string" => {
                self.add(item, Kind::Doc);
                return Vec::new();
            }
            _ => self.add(item, Kind::Statement),
        };
        children
            .iter()
            .map(|&(_, raw)| Item { raw, whole: None, parent, role: Role::Part, mode, marks, ..item })
            .collect()
    }

    fn plain<'t>(&mut self, item: Item<'t>, mut children: Vec<Child<'t>>) -> Vec<Item<'t>> {
        let (raw, plain_kind) = (item.raw, kind_of(item.raw, self.text));
        if let Some(rest) = self.required(item) {
            return rest;
        }
        let kind = self.titled(item, plain_kind);
        let parent = self.add(item, kind);
        if matches!(kind, Kind::Number | Kind::Text | Kind::Operator | Kind::Flag) {
            return Vec::new();
        }
        self.tree.manners.extend(manners_of(raw, kind, self.text).into_iter().map(|manner| (parent, manner)));
        if raw.kind() == "if_statement" {
            children.retain(|(field, _)| *field != "alternative");
            if item.mode == Mode::Arm {
                self.tree.nodes[parent].span.end = children.last().map_or(raw, |it| it.1).end_byte();
            } else {
                let mut arm = raw;
                while let Some(&(_, next)) = arm
                    .child_by_field_name("alternative")
                    .map(|it| self.children(it))
                    .as_ref()
                    .and_then(|it| it.first())
                {
                    children.push(("alternative", next));
                    arm = next;
                }
            }
        }
        let is_body = item.role == Role::Body && self.tree.scopes[item.scope].node == item.parent;
        let scope = match kind {
            Kind::Class | Kind::Function | Kind::Lambda => self.open_scope(Some(parent), item.scope),
            Kind::Block if is_body => item.scope,
            Kind::Block | Kind::ForEach | Kind::Handler => self.open_scope(None, item.scope),
            Kind::Other if raw.kind().ends_with("_declaration") && raw.kind() != "ambient_declaration" => {
                self.open_scope(None, item.scope)
            }
            _ => item.scope,
        };
        let inner = Item { whole: None, parent, scope, ..item };
        children.retain(|it| kind != Kind::Case || it.0 != "body");
        let section = (kind == Kind::Case).then_some(Item { role: Role::Body, mode: Mode::Section, ..inner });
        children.into_iter().map(|child| self.part(item, plain_kind, inner, child)).chain(section).collect()
    }

    /// A function that is kept under a name counts as a definition.
    fn titled(&mut self, item: Item, kind: Kind) -> Kind {
        let (raw, id) = (item.raw, self.tree.nodes.len());
        let is_top = |this: &Self| {
            this.scopes_from(item.scope).all(|it| this.tree.nodes[this.tree.scopes[it].node].kind != Kind::Function)
        };
        let title = match raw.kind() {
            "internal_module" | "module" | "function_expression" | "arrow_function"
                if raw.kind().ends_with("module") || titles::is_immediate(raw, self.text) =>
            {
                self.tree.manners.extend(is_top(self).then_some((id, Manner::Immediate)));
                None
            }
            "function_expression" | "generator_function" | "arrow_function" | "class" => {
                titles::of(raw, self.text, is_top(self))
            }
            "method_definition" if self.tree.nodes[item.parent].kind == Kind::Map => raw
                .child_by_field_name("name")
                .and_then(|it| titles::member(raw, &self.text[it.byte_range()], self.text)),
            _ => None,
        };
        let kind = if kind == Kind::Lambda && title.is_some() { Kind::Function } else { kind };
        self.tree.titles.extend(title.map(|title| (id, title)));
        kind
    }

    /// `inner` is for the inside of the node that `outer` has become.
    fn part<'t>(&mut self, outer: Item<'t>, kind: Kind, inner: Item<'t>, (field, raw): Child<'t>) -> Item<'t> {
        let (whole, role) = (outer.raw.kind(), role_of(outer.raw, kind, field, raw, self.text));
        let plain = Item { raw, role, mode: Mode::Load, marks: &[], ..inner };
        let is_in_class = !self.tree.scopes[outer.scope].encloses;
        let declared_in = |scope| Item { mode: Mode::Declare(scope), marks: outer.marks, ..plain };
        match (kind, field) {
            (Kind::If, "alternative") if whole == "if_statement" && raw.kind() == "if_statement" => {
                Item { mode: Mode::Arm, ..plain }
            }
            (Kind::If | Kind::ForEach | Kind::While | Kind::With, "body" | "consequence" | "alternative")
                if whole.ends_with("_statement") =>
            {
                Item { mode: Mode::Branch, ..plain }
            }
            (Kind::Function | Kind::Lambda, "parameters" | "parameter") => Item { mode: Mode::Parameter, ..plain },
            (_, "name" | "property") if is_in_class && raw.kind().ends_with("identifier") => {
                Item { scope: outer.scope, ..declared_in(outer.scope) }
            }
            // A class's members are not in sight of its own code.
            (Kind::Class, _) if role != Role::Body && role != Role::Name => Item { scope: outer.scope, ..plain },
            (Kind::Assign | Kind::Other, _) if is_in_class => {
                Item { scope: self.open_scope(None, outer.scope), ..plain }
            }
            (Kind::Class, "name") if whole == "class" => {
                let own = self.open_scope(None, outer.scope);
                self.tree.scopes[inner.scope].parent = Some(own);
                Item { scope: own, ..declared_in(own) }
            }
            (Kind::Function, "name") if whole != "method_definition" => {
                let scope = if self.tree.dialect.is_strict { outer.scope } else { self.function_scope(outer.scope) };
                Item { scope: outer.scope, ..declared_in(scope) }
            }
            (Kind::Class | Kind::Other | Kind::Lambda, "name")
                if whole.ends_with("_declaration") || whole.ends_with("module") || whole == "type_parameter" =>
            {
                Item { scope: outer.scope, ..declared_in(outer.scope) }
            }
            (Kind::Lambda, "name") | (Kind::Handler, "parameter") => Item { marks: &[], ..declared_in(inner.scope) },
            (Kind::ForEach, "left") => match outer.raw.child_by_field_name("kind").map(|it| it.kind()) {
                Some("var") => Item { marks: &[Manner::Hoisted], ..declared_in(self.function_scope(inner.scope)) },
                Some(_) => declared_in(inner.scope),
                None => Item { mode: Mode::Store, ..plain },
            },
            (Kind::Assign, "name") => Item { mode: outer.mode, marks: outer.marks, ..plain },
            (Kind::Assign | Kind::Update | Kind::Delete, _) if role == Role::Target => {
                Item { mode: Mode::Store, ..plain }
            }
            // The parts of a pattern get values as the whole does.
            (Kind::List | Kind::Map | Kind::Pair | Kind::Spread | Kind::Other, _)
                if matches!(outer.mode, Mode::Store | Mode::Declare(_))
                    && !matches!(field, "key" | "right")
                    && role != Role::Annotation =>
            {
                Item { mode: outer.mode, marks: outer.marks, role: Role::Target, ..plain }
            }
            // The case of a tag's first letter decides whether it is a variable at all.
            (Kind::Other, "name") if whole.starts_with("jsx_") => Item { role: Role::Export, ..plain },
            _ => plain,
        }
    }
}
