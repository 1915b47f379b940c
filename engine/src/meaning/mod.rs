//! What an expression stands for, through imports, aliases and members, across the project.

mod trail;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Import, Kind, Role, Takes};
use refactor_schemas::code::Remark;

use self::trail::Trail;
use crate::bindings::Binding;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;

#[derive(Clone, PartialEq)]
pub enum Meaning<'p> {
    /// Where the project defines it.
    Symbol(Binding<'p>),
    /// A file or package folder of the project.
    Module(String),
    /// A qualified name from outside the project.
    Outside(String),
    /// The result of calling such a name.
    Made(String),
    /// An object of this class or of a subclass.
    Instance(Node<'p>),
    /// This class or a subclass.
    SomeClass(Node<'p>),
    /// The current object, as the bases of this class see it.
    Super(Node<'p>),
    /// Data written on the spot.
    Plain,
    Unknown,
}

impl<'p> Meaning<'p> {
    /// The class that it is itself.
    pub fn as_class(&self) -> Option<Node<'p>> {
        match self {
            Self::Symbol(binding) => binding.definitions().find(|node| node.kind() == Kind::Class),
            Self::SomeClass(class) => Some(*class),
            _ => None,
        }
    }

    /// The class whose members it has.
    pub fn class(&self) -> Option<Node<'p>> {
        if let Self::Instance(class) | Self::Super(class) = self { Some(*class) } else { self.as_class() }
    }
}

impl Project {
    /// What a name or member refers to. A variable is its own meaning.
    pub fn meaning<'p>(&'p self, node: Node<'p>) -> Meaning<'p> {
        self.trail().meaning(node)
    }

    /// Like `meaning`, but a variable stands for what it always holds.
    pub fn value<'p>(&'p self, node: Node<'p>) -> Meaning<'p> {
        self.trail().value(node)
    }

    /// Whether the expression is an outside name of that table.
    pub fn is(&self, node: Node, table: Table) -> bool {
        matches!(self.meaning(node), Meaning::Outside(name) if node.file.syntax.lists(table, &name))
    }

    /// Whether the node is a call of an outside name of that table.
    pub fn calls(&self, node: Node, table: Table) -> bool {
        node.child(Role::Callee).is_some_and(|callee| self.is(callee, table))
    }

    /// The collection whose number of elements the expression is.
    pub fn counted_by<'p>(&'p self, count: Node<'p>) -> Option<Node<'p>> {
        let member = count.child(Role::Callee).filter(|_| count.child(Role::Argument).is_none()).unwrap_or(count);
        let object = member.child(Role::Object).filter(|_| member.is_in(Table::LengthMembers));
        object.or_else(|| count.positional().next().filter(|_| self.calls(count, Table::Length)))
    }

    /// The expressions of a file that are outside names of that table.
    pub(crate) fn uses_of<'p>(&'p self, file: &'p File, table: Table) -> Vec<Node<'p>> {
        let named = last_words(file, table).flat_map(|word| file.named(word));
        let aliases = |node: Node<'p>| node.import().and_then(|import| file.node(import.bound).binding());
        let spelt =
            named.flat_map(|node| aliases(node).into_iter().flat_map(Binding::mentions).chain([node.expression()]));
        spelt.filter(|node| node.import().is_none() && self.is(*node, table)).collect()
    }

    /// Every identifier that means the binding, also under an alias.
    pub fn references<'p>(&'p self, binding: Binding<'p>) -> Result<Vec<Node<'p>>, Remark> {
        if !matches!(binding.owner().kind(), Kind::File | Kind::Class) {
            return Ok(binding.mentions().collect());
        }
        let (mut names, mut next, mut found) = (vec![binding.name()], 0, Vec::new());
        while let Some(&name) = names.get(next) {
            next += 1;
            let named = self.all_mentioning(name)?.into_iter().flat_map(|file| file.named(name));
            for node in named.filter(|node| self.meaning(node.expression()) == Meaning::Symbol(binding)) {
                let alias = node.import().map(|import| node.file.node(import.bound).text());
                names.extend(alias.filter(|alias| !names.contains(alias)));
                found.push(node);
            }
        }
        Ok(found)
    }

    pub(crate) fn imported<'p>(&'p self, file: &'p File, import: &Import) -> Meaning<'p> {
        self.trail().imported(file, import)
    }

    /// What each of the file's imports of everything brings under this name, where the project shows it.
    pub(crate) fn starred<'p>(&'p self, file: &'p File, name: &str) -> Vec<Meaning<'p>> {
        self.trail().starred(file, name)
    }

    pub(crate) fn ancestors<'p>(&'p self, class: Node<'p>) -> Vec<Node<'p>> {
        self.trail().ancestors(class)
    }

    pub(crate) fn base<'p>(&'p self, base: Node<'p>) -> Meaning<'p> {
        self.trail().base(base)
    }

    fn trail(&self) -> Trail<'_> {
        Trail::of(self)
    }
}

/// The unqualified names of a table.
pub fn last_words(file: &File, table: Table) -> impl Iterator<Item = &str> {
    file.syntax.table(table).split_ascii_whitespace().filter_map(|name| name.rsplit('.').next())
}

/// What the function's own statements of that kind return or yield.
pub fn handed_back(function: Node<'_>, kind: Kind) -> impl Iterator<Item = Node<'_>> {
    let own = function.descendants().filter(move |it| it.kind() == kind && it.function() == Some(function));
    own.filter_map(|it| it.child(Role::Value))
}

pub fn stars(file: &File) -> impl Iterator<Item = &Import> {
    file.tree.imports.iter().filter(|import| import.takes == Takes::Everything)
}

/// Whether importing everything from the file would bring a name that it has.
pub fn exports(file: &File, name: &str) -> bool {
    file.tree.exports.as_ref().map_or(!file.syntax.is_private(name), |names| names.iter().any(|it| it == name))
}
