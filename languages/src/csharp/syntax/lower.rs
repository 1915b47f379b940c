//! From tree-sitter's C# tree to the common one, with C#'s rules of scope.
//!
//! Namespaces leave no node. Every branch and body is a block, with or without braces. The arms of `else if` lie side
//! by side. A statement that only assigns, or declares one variable, is that assignment, semicolon included.

use tree_sitter::Node as Raw;

use super::kinds::{has, kind_of, manners_of, role_of};
use crate::tree::{Access, FILE_SCOPE, Import, Kind, Manner, Node, NodeId, Passing, Role, Scope, ScopeId, Takes, Tree};

pub fn lower(root: Raw, text: &str) -> Tree {
    let mut lowering = Lowering { text, tree: Tree::default() };
    lowering.tree.scopes.push(Scope { node: 0, parent: None, encloses: true, falls_through: false });
    lowering.set_extras_aside(root);
    let mut pending = vec![Item { raw: root, parent: 0, role: Role::Part, scope: FILE_SCOPE, mode: Mode::Load }];
    while let Some(item) = pending.pop() {
        pending.extend(lowering.visit(item).into_iter().rev());
    }
    lowering.tree.close_subtrees();
    lowering.tree
}

struct Lowering<'a> {
    text: &'a str,
    tree: Tree,
}

/// A node that waits to be lowered, and where it goes.
#[derive(Clone, Copy)]
struct Item<'t> {
    raw: Raw<'t>,
    parent: NodeId,
    role: Role,
    scope: ScopeId,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Load,
    /// A name here gets a value.
    Store,
    /// A name here makes a variable.
    Declare,
    Label,
    /// A branch or body, which becomes a block if it is none.
    Branch,
    /// An `else if`, without the arms that follow it.
    Arm,
    /// The statements of a section of a switch.
    Section,
    /// In the braces after `new`, where an assignment names a member.
    Initialiser,
    /// In the head of a `for`.
    Counter,
    /// The type of a `params` parameter, which stands for the whole of it.
    Rest,
}

type Child<'t> = (&'t str, Raw<'t>);

impl Lowering<'_> {
    fn set_extras_aside(&mut self, root: Raw) {
        let mut cursor = root.walk();
        loop {
            let (raw, kind) = (cursor.node(), cursor.node().kind());
            let is_comment = matches!(kind, "comment" | "documentation_comment");
            let is_directive = kind.starts_with("preproc_") || kind.ends_with("_directive") && raw.is_extra();
            let span = raw.start_byte()..raw.start_byte() + self.text[raw.byte_range()].trim_end().len();
            if is_comment && self.text[span.clone()].starts_with("///") {
                // The grammar takes all the lines of documentation for one comment.
                let lines = self.text[span.clone()].split(['\r', '\n']).map(str::trim).filter(|it| !it.is_empty());
                let start = |line: &str| line.as_ptr().addr() - self.text.as_ptr().addr();
                self.tree.comments.extend(lines.map(|line| start(line)..start(line) + line.len()));
            } else if is_comment {
                self.tree.comments.push(span);
            } else if is_directive {
                let selects = matches!(kind, "preproc_if" | "preproc_else" | "preproc_endif");
                self.tree.directives.push(crate::tree::Directive { span, selects });
            } else if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    /// Adds the node, and returns what is left to lower inside it.
    fn visit<'t>(&mut self, item: Item<'t>) -> Vec<Item<'t>> {
        let (raw, children) = (item.raw, children(item.raw));
        let unwrapped = |item: Item<'t>| children.iter().map(|&(_, raw)| Item { raw, ..item }).collect();
        match (raw.kind(), item.mode) {
            (_, Mode::Rest) => self.rest_parameter(item),
            (_, Mode::Section) => {
                let statements: Vec<Raw> = children.iter().map(|it| it.1).filter(|it| is_statement(*it)).collect();
                self.bare_block(item, &statements)
            }
            ("arrow_expression_clause", _) => self.expression_body(item, &children),
            (_, Mode::Branch) if raw.kind() != "block" => self.bare_block(item, &[raw]),
            ("identifier" | "this" | "base" | "predefined_type", _) | (_, Mode::Label) if children.is_empty() => {
                self.identifier(item);
                Vec::new()
            }
            ("using_directive", _) => self.import(item, &children),
            ("namespace_declaration" | "file_scoped_namespace_declaration", _) => {
                let name = raw.child_by_field_name("name").map_or("", |it| &self.text[it.byte_range()]);
                self.tree.namespaces.push((raw.byte_range(), name.into()));
                let inside = raw.child_by_field_name("body").map_or(children, self::children);
                inside.into_iter().filter(|it| it.0 != "name").map(|(_, raw)| Item { raw, ..item }).collect()
            }
            ("alias_qualified_name", _) => children.last().map(|&(_, raw)| Item { raw, ..item }).into_iter().collect(),
            ("generic_name", _) => {
                let arguments = Item { role: Role::TypeParameters, mode: Mode::Load, ..item };
                let part =
                    |&(_, raw): &Child<'t>| Item { raw, ..if raw.kind() == "identifier" { item } else { arguments } };
                children.iter().map(part).collect()
            }
            ("parenthesized_expression", _) => {
                self.tree.brackets.entry(self.tree.nodes.len()).or_insert(raw.byte_range());
                unwrapped(item)
            }
            ("parameter_list" | "bracketed_parameter_list", _) => {
                let own = children.iter().filter(|(field, raw)| *field == "type" || raw.kind().ends_with("parameter"));
                let mode = |field| if field == "type" { Mode::Rest } else { Mode::Load };
                own.map(|&(field, raw)| Item { raw, mode: mode(field), ..item }).collect()
            }
            ("finally_clause", _) => unwrapped(Item { role: Role::Finally, ..item }),
            ("initializer_expression", _) if item.role == Role::Argument => {
                let members = children.iter().all(|(_, raw)| raw.kind() == "assignment_expression");
                if members { unwrapped(Item { mode: Mode::Initialiser, ..item }) } else { self.plain(item, children) }
            }
            ("argument" | "attribute_argument", _) if raw.child_by_field_name("name").is_none() => {
                unwrapped(if has(raw, "out") || has(raw, "ref") { Item { mode: Mode::Store, ..item } } else { item })
            }
            ("variable_declaration", _) => {
                let role = |field| if field == "type" { Role::Annotation } else { item.role };
                children.iter().map(|&(field, raw)| Item { raw, role: role(field), ..item }).collect()
            }
            ("accessor_declaration", _) => {
                let body = raw.child_by_field_name("body");
                body.map(|raw| Item { raw, ..item }).into_iter().collect()
            }
            (
                "global_statement"
                | "argument_list"
                | "bracketed_argument_list"
                | "attribute_list"
                | "base_list"
                | "attribute_argument_list"
                | "type_argument_list"
                | "nullable_type"
                | "constant_pattern"
                | "collection_element"
                | "expression_element"
                | "interpolation",
                _,
            ) => unwrapped(item),
            (
                "interpolation_start" | "interpolation_quote" | "interpolation_brace" | "attribute_target_specifier",
                _,
            ) => Vec::new(),
            _ => self.plain(item, children),
        }
    }

    fn add(&mut self, item: Item, kind: Kind) -> NodeId {
        let id = self.tree.nodes.len();
        let Item { parent, role, scope, .. } = item;
        self.tree.nodes.push(Node { kind, role, span: item.raw.byte_range(), parent, after: id + 1, scope });
        id
    }

    /// The variables of a block or statement belong to the function around it.
    fn open_scope(&mut self, owner: Option<NodeId>, parent: ScopeId) -> ScopeId {
        let node = owner.unwrap_or(self.tree.scopes[parent].node);
        self.tree.scopes.push(Scope { node, parent: Some(parent), encloses: true, falls_through: false });
        self.tree.scopes.len() - 1
    }

    fn identifier(&mut self, item: Item) -> NodeId {
        let id = match item.mode {
            Mode::Label => self.add(item, Kind::Label),
            Mode::Store | Mode::Declare => self.add(item, Kind::Name(Access::Write)),
            _ => self.add(item, Kind::Name(Access::Read)),
        };
        if item.mode == Mode::Declare {
            self.tree.declarations.push((item.scope, id));
        }
        id
    }

    fn import<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let parent = self.add(item, Kind::Import);
        if let [("name", alias), (_, target)] = *children {
            let bound = self.identifier(Item { raw: alias, parent, role: Role::Name, mode: Mode::Declare, ..item });
            let module = self.text[target.byte_range()].replace(char::is_whitespace, "");
            self.tree.imports.push(Import { module, bound, takes: Takes::Module });
        }
        Vec::new()
    }

    fn bare_block<'t>(&mut self, item: Item<'t>, statements: &[Raw<'t>]) -> Vec<Item<'t>> {
        let Some((first, last)) = statements.first().zip(statements.last()) else { return Vec::new() };
        let parent = self.add(item, Kind::Block);
        self.tree.nodes[parent].span = first.start_byte()..last.end_byte();
        self.tree.manners.insert((parent, Manner::Bare));
        let scope = self.open_scope(None, item.scope);
        statements.iter().map(|&raw| Item { raw, parent, role: Role::Part, scope, mode: Mode::Load }).collect()
    }

    /// A block that returns the expression.
    fn expression_body<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let block = self.add(item, Kind::Block);
        self.tree.manners.insert((block, Manner::Bare));
        let parent = self.add(Item { parent: block, role: Role::Part, ..item }, Kind::Return);
        children.iter().map(|&(_, raw)| Item { raw, parent, role: Role::Value, mode: Mode::Load, ..item }).collect()
    }

    fn rest_parameter<'t>(&mut self, item: Item<'t>) -> Vec<Item<'t>> {
        let parent = self.add(item, Kind::Parameter(Passing::Rest));
        let name = std::iter::successors(Some(item.raw), Raw::next_named_sibling).skip(1).find(|it| !it.is_extra());
        self.tree.nodes[parent].span.end = name.unwrap_or(item.raw).end_byte();
        let name = name.map(|raw| Item { raw, parent, role: Role::Name, mode: Mode::Declare, ..item });
        [Item { parent, role: Role::Annotation, mode: Mode::Load, ..item }].into_iter().chain(name).collect()
    }

    fn plain<'t>(&mut self, item: Item<'t>, children: Vec<Child<'t>>) -> Vec<Item<'t>> {
        let (raw, mut children) = self.core(item.raw, children);
        let kind = match (raw.kind(), item.mode) {
            ("parameter" | "implicit_parameter", _) => Kind::Parameter(Passing::Either),
            ("assignment_expression", Mode::Initialiser) => Kind::Keyword,
            ("variable_declarator", Mode::Counter) => Kind::Alias,
            _ => kind_of(raw, self.text),
        };
        let parent = self.add(item, kind);
        if matches!(kind, Kind::Number | Kind::Text | Kind::Operator | Kind::Flag | Kind::Import) {
            return Vec::new();
        }
        self.tree.manners.extend(manners_of(item.raw, kind, self.text).into_iter().map(|manner| (parent, manner)));
        if raw.kind() == "implicit_parameter" {
            self.identifier(Item { parent, role: Role::Name, mode: Mode::Declare, ..item });
        }
        if raw.kind() == "if_statement" {
            children.retain(|(field, _)| *field != "alternative");
            if item.mode == Mode::Arm {
                self.tree.nodes[parent].span.end = children.last().map_or(raw, |it| it.1).end_byte();
            } else {
                let next = |it: &Raw<'t>| it.child_by_field_name("alternative");
                children.extend(std::iter::successors(next(&raw), next).map(|arm| ("alternative", arm)));
            }
        }
        let list = raw.child_by_field_name("parameters").filter(|_| kind == Kind::Function);
        self.tree.brackets.extend(list.map(|list| (parent, list.byte_range())));
        let is_body = item.role == Role::Body && self.tree.scopes[item.scope].node == item.parent;
        let scope = match kind {
            Kind::Class | Kind::Function | Kind::Lambda | Kind::Comprehension => {
                self.open_scope(Some(parent), item.scope)
            }
            Kind::Block if is_body => item.scope,
            Kind::ForEach if raw.kind() == "from_clause" => item.scope,
            Kind::Block | Kind::ForEach | Kind::While | Kind::With | Kind::Handler | Kind::Case => {
                self.open_scope(None, item.scope)
            }
            _ => item.scope,
        };
        let part = |(index, &(field, part)): (usize, &Child<'t>)| {
            let role = match (kind, field) {
                (Kind::Keyword, "left") => Role::Name,
                (Kind::Keyword, "right") => Role::Value,
                (Kind::Function, "operator") | (Kind::Function, "") if !part.is_named() => Role::Name,
                (Kind::List, _) if item.role == Role::Target => Role::Target,
                _ => role_of(raw.kind(), kind, field, index, part),
            };
            let is_outside = matches!(role, Role::Name | Role::Base | Role::Decorator) && !matches!(kind, Kind::Case);
            let mode = mode_of(raw, kind, (field, part), role, item.mode);
            Item { raw: part, parent, role, scope: if is_outside { item.scope } else { scope }, mode }
        };
        let is_kept = |it: &Item| match raw.kind() {
            "switch_section" => !is_statement(it.raw),
            _ => it.raw.is_named() || kind != Kind::Keyword || it.role == Role::Value,
        };
        let section = Item { parent, role: Role::Body, scope, mode: Mode::Section, raw };
        let parts = children.iter().enumerate().map(part).filter(is_kept);
        parts.chain((raw.kind() == "switch_section").then_some(section)).collect()
    }

    /// For a statement that only assigns or declares one variable, that assignment with all its parts.
    fn core<'t>(&self, raw: Raw<'t>, mut parts: Vec<Child<'t>>) -> (Raw<'t>, Vec<Child<'t>>) {
        let Some(&(_, last)) = parts.last().filter(|_| kind_of(raw, self.text) == Kind::Statement) else {
            return (raw, parts);
        };
        match (kind_of(last, self.text), &children(last)[..]) {
            (Kind::Assign | Kind::Update, own) => (last, own.to_vec()),
            (_, &[annotation @ ("type", _), (_, only)]) if only.kind() == "variable_declarator" => {
                parts.pop();
                parts.extend([annotation].into_iter().chain(children(only)));
                (only, parts)
            }
            _ => (raw, parts),
        }
    }
}

fn mode_of(parent: Raw, kind: Kind, (field, part): Child, role: Role, inherited: Mode) -> Mode {
    let is_named_by_sign = || part.next_sibling().is_some_and(|next| matches!(next.kind(), "=" | ":"));
    match (parent.kind(), field) {
        ("if_statement", "alternative") if part.kind() == "if_statement" => Mode::Arm,
        (whole, _) if whole.ends_with("_statement") && kind != Kind::Function && kind != Kind::Switch => {
            match (role, field) {
                (Role::Body | Role::Otherwise, _) => Mode::Branch,
                (Role::Target, _) => Mode::Declare,
                (_, "initializer") => Mode::Counter,
                _ if kind == Kind::Goto && part.kind() == "identifier" && !has(parent, "case") => Mode::Label,
                _ => Mode::Load,
            }
        }
        ("constructor_declaration" | "destructor_declaration" | "tuple_element" | "type_parameter", "name") => {
            Mode::Label
        }
        ("anonymous_object_creation_expression" | "subpattern", _) if is_named_by_sign() => Mode::Label,
        ("assignment_expression", "right") if kind == Kind::Keyword => Mode::Load,
        _ if role == Role::Name && (matches!(kind, Kind::Member | Kind::Keyword) || !part.is_named()) => Mode::Label,
        (_, "name") if kind != Kind::Call => Mode::Declare,
        _ if kind == Kind::List && role == Role::Target => inherited,
        _ if role == Role::Target => Mode::Store,
        _ => Mode::Load,
    }
}

fn is_statement(raw: Raw) -> bool {
    raw.kind() == "block" || raw.kind().ends_with("_statement")
}

/// The named children, the operators, and the keywords that stand for objects or name a member.
fn children(raw: Raw<'_>) -> Vec<Child<'_>> {
    let (mut cursor, mut children) = (raw.walk(), Vec::new());
    let mut more = cursor.goto_first_child();
    while more {
        let (field, child) = (cursor.field_name().unwrap_or_default(), cursor.node());
        let is_kept = match child.kind() {
            "modifier" => false,
            "this" | "base" => true,
            "operator" => raw.kind() == "conversion_operator_declaration",
            "is" => true,
            _ if raw.kind().ends_with("fix_unary_expression") => child.kind() != "!",
            _ => {
                child.is_named()
                    || field == "operator" && !(child.kind() == "=" && raw.kind() == "assignment_expression")
            }
        };
        let is_directive = child.kind() == "#" || child.kind().starts_with("preproc_");
        if is_kept && !child.is_extra() && !is_directive {
            children.push((field, child));
        }
        more = cursor.goto_next_sibling();
    }
    children
}
