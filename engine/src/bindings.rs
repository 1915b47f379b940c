//! Which variable each name in a file means.

use foldhash::HashMap;
use refactor_languages::tree::{Access, FILE_SCOPE, Import, Kind, NodeId, Role, ScopeId, Tree};

use crate::file::File;
use crate::node::Node;

pub struct Bindings {
    /// By scope.
    names: Vec<HashMap<String, Entry>>,
    variables: Vec<Variable>,
    /// By node.
    resolved: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
enum Entry {
    Variable(usize),
    Global,
    Outer,
}

struct Variable {
    scope: ScopeId,
    mentions: Vec<NodeId>,
    writes: Vec<NodeId>,
}

impl Bindings {
    pub fn of(tree: &Tree, text: &str) -> Self {
        let name = |id: NodeId| &text[tree.nodes[id].span.clone()];
        let names = vec![HashMap::default(); tree.scopes.len()];
        let mut this = Self { names, variables: Vec::new(), resolved: vec![None; tree.nodes.len()] };
        for (id, node) in tree.nodes.iter().enumerate().filter(|(_, node)| node.scope != FILE_SCOPE) {
            match node.kind {
                Kind::Name(Access::Global) => this.names[node.scope].insert(name(id).into(), Entry::Global),
                Kind::Name(Access::Outer) => this.names[node.scope].insert(name(id).into(), Entry::Outer),
                _ => None,
            };
        }
        for &(scope, id) in &tree.declarations {
            let scope = if matches!(this.names[scope].get(name(id)), Some(Entry::Global)) { FILE_SCOPE } else { scope };
            if !this.names[scope].contains_key(name(id)) {
                this.names[scope].insert(name(id).into(), Entry::Variable(this.variables.len()));
                this.variables.push(Variable { scope, mentions: Vec::new(), writes: Vec::new() });
            }
        }
        for (id, node) in tree.nodes.iter().enumerate().filter(|(_, node)| matches!(node.kind, Kind::Name(_))) {
            let Some(index) = this.look_up(tree, node.scope, name(id)) else { continue };
            this.resolved[id] = Some(index);
            this.variables[index].mentions.push(id);
            if node.kind == Kind::Name(Access::Write) {
                this.variables[index].writes.push(id);
            }
        }
        this
    }

    fn look_up(&self, tree: &Tree, from: ScopeId, name: &str) -> Option<usize> {
        self.variable(*self.searched(tree, from, name).last()?, name)
    }

    fn variable(&self, scope: ScopeId, name: &str) -> Option<usize> {
        if let Some(Entry::Variable(index)) = self.names[scope].get(name) { Some(*index) } else { None }
    }

    /// The scopes that a look-up visits, up to the one that has the name, or else the file's.
    fn searched(&self, tree: &Tree, from: ScopeId, name: &str) -> Vec<ScopeId> {
        let (mut visited, mut next) = (Vec::new(), Some(from));
        while let Some(scope) = next {
            next = tree.scopes[scope].parent;
            if scope == from || tree.scopes[scope].encloses {
                visited.push(scope);
                match self.names[scope].get(name) {
                    Some(Entry::Variable(_)) => break,
                    Some(Entry::Global) => next = Some(FILE_SCOPE),
                    Some(Entry::Outer) | None => {}
                }
            }
        }
        visited
    }
}

/// A variable, function, class or import of one scope.
#[derive(Clone, Copy)]
pub struct Binding<'p> {
    pub file: &'p File,
    index: usize,
}

impl<'p> Binding<'p> {
    fn data(self) -> &'p Variable {
        &self.file.bindings.variables[self.index]
    }

    pub fn mentions(self) -> impl Iterator<Item = Node<'p>> {
        self.data().mentions.iter().map(move |id| self.file.node(*id))
    }

    pub fn writes(self) -> impl Iterator<Item = Node<'p>> {
        self.data().writes.iter().map(move |id| self.file.node(*id))
    }

    /// The first place that gives it a value.
    pub fn first(self) -> Node<'p> {
        self.file.node(*self.data().writes.first().unwrap_or(&0))
    }

    pub fn name(self) -> &'p str {
        self.first().text()
    }

    pub(crate) fn scope(self) -> ScopeId {
        self.data().scope
    }

    /// The file, class, function or comprehension that holds it.
    pub fn owner(self) -> Node<'p> {
        self.file.node(self.file.tree.scopes[self.scope()].node)
    }

    /// The classes and functions that are defined under this name.
    pub fn definitions(self) -> impl Iterator<Item = Node<'p>> {
        let defined = |name: Node<'p>| if name.role() == Role::Name { Some(name.parent()) } else { name.assigned() };
        self.writes().filter_map(defined).filter(|node| node.is_definition())
    }

    pub fn parameter(self) -> Option<Node<'p>> {
        Some(self.first().parent()).filter(|node| node.passing().is_some())
    }

    /// A read that may come before the name is set, and then finds a namesake further out.
    pub(crate) fn early_read(self) -> Option<Node<'p>> {
        let statement = self.first().parent();
        let block = self.first().ancestors().find(|node| matches!(node.kind(), Kind::Block | Kind::File))?;
        let is_early = |read: &Node| {
            let (at, set) = (read.span().start, statement.span());
            !block.contains(*read) || at < set.start || at < set.end && statement.kind() != Kind::ForEach
        };
        let mut reads = self.mentions().filter(|node| !node.is_write() && node.scope() == self.scope());
        reads.find(is_early).filter(|_| self.file.tree.scopes[self.scope()].falls_through)
    }
}

impl PartialEq for Binding<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl File {
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        (0..self.bindings.variables.len()).map(|index| Binding { file: self, index })
    }

    pub(crate) fn binding_in(&self, scope: ScopeId, name: &str) -> Option<Binding<'_>> {
        self.bindings.variable(scope, name).map(|index| Binding { file: self, index })
    }

    pub fn global(&self, name: &str) -> Option<Binding<'_>> {
        self.binding_in(FILE_SCOPE, name)
    }

    pub(crate) fn searched(&self, from: ScopeId, name: &str) -> Vec<ScopeId> {
        self.bindings.searched(&self.tree, from, name)
    }

    /// Whether the scope has a variable of this name, or says where that name belongs.
    pub(crate) fn claims(&self, scope: ScopeId, name: &str) -> bool {
        self.bindings.names[scope].contains_key(name)
    }
}

impl<'p> Node<'p> {
    /// None for a name that comes from outside the file.
    pub fn binding(self) -> Option<Binding<'p>> {
        self.file.bindings.resolved[self.id].map(|index| Binding { file: self.file, index })
    }

    /// What `name` would mean in this node's place.
    pub fn sees(self, name: &str) -> Option<Binding<'p>> {
        let index = self.file.bindings.look_up(&self.file.tree, self.scope(), name)?;
        Some(Binding { file: self.file, index })
    }

    /// The binding that the body of this class or function has for `name`.
    pub fn holds(self, name: &str) -> Option<Binding<'p>> {
        self.file.binding_in(self.child(Role::Body)?.scope(), name)
    }

    /// The import that binds this name, or that takes it from its module.
    pub(crate) fn import(self) -> Option<&'p Import> {
        let imports = &self.file.tree.imports;
        imports.get(imports.partition_point(|it| it.bound < self.id)).filter(|_| self.parent().kind() == Kind::Import)
    }
}
