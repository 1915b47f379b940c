//! From tree-sitter's Python tree to the common one, with Python's rules of scope.

use std::ops::Range;

use tree_sitter::Node as Raw;

use crate::tree::{Access, FILE_SCOPE, Import, Kind, Manner, Node, NodeId, Passing, Role, Scope, ScopeId, Takes, Tree};

pub fn lower(root: Raw, text: &str) -> Tree {
    let mut lowering = Lowering { text, tree: Tree::default() };
    lowering.tree.scopes.push(Scope { node: 0, parent: None, encloses: true, falls_through: true });
    let mut pending = vec![Item { raw: root, parent: 0, role: Role::Part, scope: FILE_SCOPE, mode: Mode::Load }];
    while let Some(item) = pending.pop() {
        pending.extend(lowering.visit(item).into_iter().rev());
    }
    lowering.tree.close_subtrees();
    lowering.tree.comments.sort_by_key(|comment| comment.start);
    lowering.mark_exports();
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
    /// A name here makes a variable of that scope.
    Store(ScopeId),
    Declare(Access),
    Label,
    Pattern,
    /// With the function's scope.
    Parameter(Passing, ScopeId),
    /// The first `for` of a comprehension, whose iterable belongs to that scope.
    FirstClause(ScopeId),
}

type Child<'t> = (&'t str, Raw<'t>);

impl Lowering<'_> {
    /// Adds the node, and returns what is left to lower inside it.
    fn visit<'t>(&mut self, item: Item<'t>) -> Vec<Item<'t>> {
        let children = self.children(item.raw);
        if let Mode::Parameter(passing, inner) = item.mode {
            return self.parameter(item, &children, passing, inner);
        }
        let only = |kind: &[&str]| matches!(children.as_slice(), [(_, only)] if kind.contains(&only.kind()));
        let unwrapped = || children.iter().map(|&(_, raw)| Item { raw, ..item }).collect();
        match item.raw.kind() {
            "identifier" => _ = self.identifier(item),
            "dotted_name" => self.dotted_pattern(item, &children),
            "import_statement" | "import_from_statement" | "future_import_statement" => self.import(item, &children),
            "function_definition" | "class_definition" | "decorated_definition" | "lambda" => {
                return self.definition(item, children);
            }
            "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
                return self.comprehension(item, &children);
            }
            "expression_statement" if only(&["string"]) && self.kind_of(children[0].1) == Kind::Text => {
                self.add(item, Kind::Doc);
            }
            "expression_statement" if only(&["assignment", "augmented_assignment"]) => return unwrapped(),
            // The grammar binds the star of `*a.b` to `a`.
            "list_splat" if matches!(item.role, Role::Object | Role::Callee) => return unwrapped(),
            "parenthesized_expression" => {
                self.tree.brackets.entry(self.tree.nodes.len()).or_insert(item.raw.byte_range());
                return unwrapped();
            }
            "finally_clause" => {
                return children.iter().map(|&(_, raw)| Item { raw, role: Role::Finally, ..item }).collect();
            }
            "argument_list" | "decorator" | "type" | "else_clause" | "with_clause" | "with_item"
            | "as_pattern_target" | "format_specifier" => return unwrapped(),
            "string_start" | "string_end" => {}
            _ => return self.plain(item, &children),
        }
        Vec::new()
    }

    /// The named children and the operators. Comments are set aside.
    fn children<'t>(&mut self, raw: Raw<'t>) -> Vec<Child<'t>> {
        if raw.child_count() == 0 {
            return Vec::new();
        }
        let (mut cursor, mut children) = (raw.walk(), Vec::new());
        let mut more = cursor.goto_first_child();
        while more {
            let (field, child) = (cursor.field_name().unwrap_or_default(), cursor.node());
            if child.is_extra() && child.kind() == "comment" {
                self.tree.comments.push(child.byte_range());
            } else if child.is_named() && !child.is_extra() || field.starts_with("operator") {
                children.push((field, child));
            }
            more = cursor.goto_next_sibling();
        }
        children
    }

    fn add(&mut self, item: Item, kind: Kind) -> NodeId {
        let id = self.tree.nodes.len();
        let Item { parent, role, scope, .. } = item;
        self.tree.nodes.push(Node { kind, role, span: item.raw.byte_range(), parent, after: id + 1, scope });
        id
    }

    fn open_scope(&mut self, node: NodeId, parent: ScopeId) -> ScopeId {
        let is_class = self.tree.nodes[node].kind == Kind::Class;
        self.tree.scopes.push(Scope { node, parent: Some(parent), encloses: !is_class, falls_through: is_class });
        self.tree.scopes.len() - 1
    }

    fn note_manner(&mut self, node: NodeId, raw: Raw) {
        let has = |index, token| raw.child(index).is_some_and(|child| child.kind() == token);
        let manner = match self.tree.nodes[node].kind {
            Kind::Function | Kind::ForEach | Kind::With if has(0, "async") => Manner::Async,
            Kind::Comprehension if has(0, "(") => Manner::Lazy,
            Kind::Handler if has(1, "*") => Manner::Partial,
            _ => return,
        };
        self.tree.manners.insert((node, manner));
    }

    fn source(&self, raw: Raw) -> &str {
        &self.text[raw.byte_range()]
    }

    fn scope_kind(&self, scope: ScopeId) -> Kind {
        self.tree.nodes[self.tree.scopes[scope].node].kind
    }

    fn identifier(&mut self, item: Item) -> NodeId {
        let home = match item.mode {
            Mode::Label => return self.add(item, Kind::Label),
            Mode::Declare(access) => return self.add(item, Kind::Name(access)),
            Mode::Store(home) => home,
            Mode::Pattern => item.scope,
            _ => return self.add(item, Kind::Name(Access::Read)),
        };
        let id = self.add(item, Kind::Name(Access::Write));
        self.tree.declarations.push((home, id));
        id
    }

    /// In a pattern one name captures, and a dotted one is a value.
    fn dotted_pattern(&mut self, mut item: Item, parts: &[Child]) {
        let Some((&(_, first), labels)) = parts.split_first() else { return };
        let mut members = Vec::new();
        for &(_, label) in labels.iter().rev() {
            let member = self.add(item, Kind::Member);
            self.tree.nodes[member].span.end = label.end_byte();
            members.push((member, label));
            item = Item { parent: member, role: Role::Object, mode: Mode::Load, ..item };
        }
        self.identifier(Item { raw: first, ..item });
        for (parent, raw) in members.into_iter().rev() {
            self.add(Item { raw, parent, role: Role::Name, ..item }, Kind::Label);
        }
    }

    fn import(&mut self, item: Item, children: &[Child]) {
        let parent = self.add(item, Kind::Import);
        let part = |raw| Item { raw, parent, role: Role::Name, mode: Mode::Store(item.scope), ..item };
        let spelt = |raw: Raw| self.text[raw.byte_range()].replace(|c: char| c.is_whitespace() || c == '\\', "");
        let from = match item.raw.kind() {
            "future_import_statement" => Some("__future__".to_owned()),
            _ => item.raw.child_by_field_name("module_name").map(spelt),
        };
        for &(_, raw) in children.iter().filter(|(field, _)| *field != "module_name") {
            let (name, alias) = (raw.child_by_field_name("name").unwrap_or(raw), raw.child_by_field_name("alias"));
            let first = name.named_child(0).unwrap_or(name);
            let module = from.clone().unwrap_or_else(|| spelt(if alias.is_some() { name } else { first }));
            let (bound, takes) = if raw.kind() == "wildcard_import" {
                (self.add(part(raw), Kind::Other), Takes::Everything)
            } else if from.is_none() {
                (self.identifier(part(alias.unwrap_or(first))), Takes::Module)
            } else {
                let label = alias.map(|_| self.add(part(first), Kind::Label));
                let bound = self.identifier(part(alias.unwrap_or(first)));
                (bound, Takes::Member(label.unwrap_or(bound)))
            };
            self.tree.imports.push(Import { module, bound, takes });
        }
    }

    /// Only the body and the names of the parameters belong to the new scope.
    fn definition<'t>(&mut self, item: Item<'t>, mut children: Vec<Child<'t>>) -> Vec<Item<'t>> {
        let definition = item.raw.child_by_field_name("definition");
        if let Some(definition) = definition {
            children.retain(|(field, _)| *field != "definition");
            children.extend(self.children(definition));
        }
        let kind = self.kind_of(definition.unwrap_or(item.raw));
        let parent = self.add(item, kind);
        self.note_manner(parent, definition.unwrap_or(item.raw));
        let list = children.iter().find(|(field, _)| *field == "parameters" && kind == Kind::Function);
        self.tree.brackets.extend(list.map(|(_, raw)| (parent, raw.byte_range())));
        let inner = self.open_scope(parent, item.scope);
        let decorated =
            |name| children.iter().any(|(_, raw)| raw.kind() == "decorator" && self.source(*raw).contains(name));
        let is_new = children.iter().any(|(field, raw)| *field == "name" && self.source(*raw) == "__new__");
        let receiver = match (kind, self.scope_kind(item.scope)) {
            (Kind::Function, Kind::Class) if decorated("classmethod") || is_new => Some(Passing::ClassReceiver),
            (Kind::Function, Kind::Class) if !decorated("staticmethod") => Some(Passing::Receiver),
            _ => None,
        };
        let mut items = Vec::new();
        for (field, raw) in children {
            let part = |role| Item { raw, parent, role, mode: Mode::Load, ..item };
            match field {
                "name" => items.push(Item { mode: Mode::Store(item.scope), ..part(Role::Name) }),
                "body" => items.push(Item { scope: inner, ..part(Role::Body) }),
                "superclasses" => items.push(part(Role::Base)),
                "return_type" => items.push(part(Role::Annotation)),
                "type_parameters" => items.push(part(Role::TypeParameters)),
                "parameters" => items.extend(self.passings(raw, receiver).into_iter().map(|(raw, passing)| Item {
                    raw,
                    mode: Mode::Parameter(passing, inner),
                    ..part(Role::Part)
                })),
                _ => items.push(part(Role::Decorator)),
            }
        }
        items
    }

    fn passings<'t>(&mut self, list: Raw<'t>, receiver: Option<Passing>) -> Vec<(Raw<'t>, Passing)> {
        let parameters = self.children(list);
        let slash = parameters.iter().position(|(_, raw)| raw.kind() == "positional_separator").unwrap_or(0);
        let (mut passings, mut after_star) = (Vec::new(), false);
        for (index, (_, raw)) in parameters.into_iter().enumerate() {
            let source = self.source(raw);
            let passing = match receiver {
                _ if source.starts_with("**") => Passing::RestKeywords,
                _ if source.starts_with('*') => Passing::Rest,
                Some(receiver) if index == 0 => receiver,
                _ if after_star => Passing::Keyword,
                _ if index < slash => Passing::Position,
                _ => Passing::Either,
            };
            after_star |= passing == Passing::Rest;
            if !raw.kind().ends_with("_separator") {
                passings.push((raw, passing));
            }
        }
        passings
    }

    fn parameter<'t>(&mut self, item: Item<'t>, parts: &[Child<'t>], how: Passing, inner: ScopeId) -> Vec<Item<'t>> {
        let parent = self.add(item, Kind::Parameter(how));
        let mut name = item.raw;
        while let Some(first) = name.named_child(0) {
            name = first;
        }
        self.identifier(Item { raw: name, parent, role: Role::Name, scope: inner, mode: Mode::Store(inner) });
        let outer = |&(field, raw): &Child<'t>| {
            let role = [("type", Role::Annotation), ("value", Role::Value)].into_iter().find(|it| it.0 == field)?.1;
            Some(Item { raw, parent, role, mode: Mode::Load, ..item })
        };
        parts.iter().filter_map(outer).collect()
    }

    fn comprehension<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let parent = self.add(item, Kind::Comprehension);
        self.note_manner(parent, item.raw);
        let scope = self.open_scope(parent, item.scope);
        let part = |(index, &(_, raw)): (usize, &Child<'t>)| {
            let mode = if index == 1 { Mode::FirstClause(item.scope) } else { Mode::Load };
            Item { raw, parent, role: if index == 0 { Role::Body } else { Role::Part }, scope, mode }
        };
        children.iter().enumerate().map(part).collect()
    }

    fn plain<'t>(&mut self, item: Item<'t>, children: &[Child<'t>]) -> Vec<Item<'t>> {
        let raw_kind = item.raw.kind();
        let in_pattern = item.mode == Mode::Pattern || raw_kind == "case_pattern";
        let kind = match self.kind_of(item.raw) {
            kind @ (Kind::Number | Kind::Text) => kind,
            _ if in_pattern => Kind::Pattern,
            kind => kind,
        };
        let parent = self.add(item, kind);
        self.note_manner(parent, item.raw);
        if matches!(kind, Kind::Number | Kind::Text | Kind::Operator) {
            return Vec::new();
        }
        let store = Mode::Store(item.scope);
        let part = |(index, &(field, raw)): (usize, &Child<'t>)| {
            let (role, mode) = match (raw_kind, field) {
                ("class_pattern", _) if index == 0 => (Role::Object, Mode::Load),
                ("keyword_pattern", _) if index == 0 => (Role::Name, Mode::Label),
                _ if in_pattern => (Role::Part, Mode::Pattern),
                ("global_statement", _) => (Role::Name, Mode::Declare(Access::Global)),
                ("nonlocal_statement", _) => (Role::Name, Mode::Declare(Access::Outer)),
                ("named_expression", "name") => (Role::Target, Mode::Store(self.outside_comprehensions(item.scope))),
                ("assignment" | "augmented_assignment" | "for_statement" | "for_in_clause", "left")
                | ("type_alias_statement", "left")
                | ("delete_statement", _)
                | (_, "alias") => (Role::Target, store),
                ("attribute", "attribute") | ("keyword_argument", "name") => (Role::Name, Mode::Label),
                ("member_type", _) if index > 0 => (Role::Name, Mode::Label),
                ("attribute" | "member_type", _) | ("subscript", "value") => (Role::Object, Mode::Load),
                _ if matches!(item.mode, Mode::Store(_)) && matches!(kind, Kind::List | Kind::Spread) => {
                    (Role::Target, item.mode)
                }
                _ => (self.role_of(item.raw, kind, field, index), Mode::Load),
            };
            let scope = match item.mode {
                Mode::FirstClause(outer) if field == "right" => outer,
                _ => item.scope,
            };
            Item { raw, parent, role, scope, mode }
        };
        children.iter().enumerate().map(part).collect()
    }

    /// The scope in which `:=` binds.
    fn outside_comprehensions(&self, scope: ScopeId) -> ScopeId {
        let mut outwards = std::iter::successors(Some(scope), |scope| self.tree.scopes[*scope].parent);
        outwards.find(|scope| self.scope_kind(*scope) != Kind::Comprehension).unwrap_or(FILE_SCOPE)
    }

    fn role_of(&self, parent: Raw, kind: Kind, field: &str, index: usize) -> Role {
        let is_main_test = |test: Raw| {
            let words = self.source(test).replace([' ', '"', '\'', '(', ')'], "");
            matches!(words.as_str(), "__name__==__main__" | "__main__==__name__")
        };
        match (kind, field) {
            (Kind::If, "consequence") if parent.child_by_field_name("condition").is_some_and(is_main_test) => {
                Role::MainBody
            }
            (Kind::If, "") if parent.kind() == "if_clause" || index == 1 => Role::Condition,
            (Kind::If, "") if index == 0 => Role::Body,
            (Kind::If, "") => Role::Otherwise,
            (_, "alternative") if kind != Kind::Block => Role::Otherwise,
            (_, "body" | "consequence") => Role::Body,
            (_, "condition") => Role::Condition,
            (_, "function") => Role::Callee,
            (_, "arguments") => Role::Argument,
            (_, "type") => Role::Annotation,
            (_, "key" | "subscript") => Role::Key,
            (Kind::Assign | Kind::Update | Kind::ForEach, "right") | (_, "value" | "subject") => Role::Value,
            (Kind::Return | Kind::Raise | Kind::Yield | Kind::Alias | Kind::Spread | Kind::SpreadKeywords, _) => {
                Role::Value
            }
            _ => Role::Part,
        }
    }

    fn kind_of(&self, raw: Raw) -> Kind {
        let has = |kind| raw.children(&mut raw.walk()).any(|child| child.kind() == kind);
        match raw.kind() {
            _ if !raw.is_named() => Kind::Operator,
            "module" => Kind::File,
            "class_definition" => Kind::Class,
            "function_definition" => Kind::Function,
            "lambda" => Kind::Lambda,
            "block" => Kind::Block,
            "expression_statement" => Kind::Statement,
            "assignment" | "named_expression" => Kind::Assign,
            "augmented_assignment" => Kind::Update,
            "if_statement" | "elif_clause" | "conditional_expression" | "if_clause" => Kind::If,
            "for_statement" | "for_in_clause" => Kind::ForEach,
            "while_statement" => Kind::While,
            "try_statement" => Kind::Try,
            "except_clause" => Kind::Handler,
            "with_statement" => Kind::With,
            "as_pattern" => Kind::Alias,
            "match_statement" => Kind::Switch,
            "case_clause" => Kind::Case,
            "return_statement" => Kind::Return,
            "raise_statement" => Kind::Raise,
            "break_statement" => Kind::Break,
            "continue_statement" => Kind::Continue,
            "pass_statement" => Kind::Pass,
            "delete_statement" => Kind::Delete,
            "global_statement" | "nonlocal_statement" => Kind::Declare,
            "yield" => Kind::Yield,
            "await" => Kind::Await,
            "call" => Kind::Call,
            "keyword_argument" => Kind::Keyword,
            "list_splat" | "list_splat_pattern" => Kind::Spread,
            "dictionary_splat" => Kind::SpreadKeywords,
            "attribute" | "member_type" => Kind::Member,
            "subscript" => Kind::Index,
            "slice" => Kind::Slice,
            "comparison_operator" => Kind::Compare,
            "boolean_operator" => Kind::Logic,
            "not_operator" => Kind::Not,
            "unary_operator" if has("-") && (has("integer") || has("float")) => Kind::Number,
            "binary_operator" | "unary_operator" => Kind::Arithmetic,
            "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
                Kind::List
            }
            "dictionary" => Kind::Map,
            "pair" => Kind::Pair,
            "integer" | "float" => Kind::Number,
            "string" if !has("interpolation") => Kind::Text,
            "string" | "concatenated_string" => Kind::Template,
            "string_content" => Kind::Text,
            "interpolation" | "format_expression" if has("=") => Kind::Echo,
            "true" | "false" | "none" => Kind::Flag,
            _ => Kind::Other,
        }
    }

    /// Takes `__all__` at its word only where it is one plain list that nothing else touches.
    fn mark_exports(&mut self) {
        let nodes = &mut self.tree.nodes;
        let source = |span: &Range<usize>| &self.text[span.clone()];
        let mut mentions = nodes.iter().filter(|it| matches!(it.kind, Kind::Name(_)) && source(&it.span) == "__all__");
        let (Some(name), None) = (mentions.next(), mentions.next()) else { return };
        let statement = name.parent..nodes[name.parent].after;
        let Some(list) = statement.clone().find(|id| nodes[*id].role == Role::Value) else { return };
        let entries = list + 1..statement.end;
        let is_plain = nodes[list].kind == Kind::List && entries.clone().all(|id| nodes[id].kind == Kind::Text);
        if is_plain && name.role == Role::Target && nodes[statement.start].parent == 0 {
            let names =
                entries.clone().map(|id| source(&nodes[id].span).trim_start_matches('u').trim_matches(['"', '\'']));
            self.tree.exports = Some(names.map(str::to_owned).collect());
            entries.for_each(|id| nodes[id].role = Role::Export);
        }
    }
}
