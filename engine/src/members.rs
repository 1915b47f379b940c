//! Where everything belongs to a class: which class a name means, its parts, and what its members are declared as.

use std::sync::PoisonError;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};

use crate::node::Node;
use crate::project::Project;
use crate::source::has_word;

impl Project {
    /// The classes of that name that lie in no other, in any file.
    fn classes_named<'p>(&'p self, near: Node<'p>, name: &str) -> Vec<Node<'p>> {
        let words = near.file.syntax.table(Table::ClassWords).split_ascii_whitespace();
        let files = words.flat_map(|word| self.mentioning_once(&format!("{word} {name}")));
        let mut classes = Vec::new();
        for class in files.filter_map(|file| file.global(name)).flat_map(|it| it.definitions()) {
            classes.extend(Some(class).filter(|it| it.kind() == Kind::Class && !classes.contains(it)));
        }
        classes
    }

    /// The class that `name` means at that place, after `qualifier`, which may be empty.
    pub(crate) fn class_in_sight<'p>(&'p self, at: Node<'p>, qualifier: &str, name: &str) -> Option<Node<'p>> {
        let key = [at.file.path.as_str(), &at.namespace(), qualifier, name].join("\n");
        let known = || self.classes_in_sight.lock().unwrap_or_else(PoisonError::into_inner);
        let place = known().get(&key).cloned();
        let (path, id) = place.unwrap_or_else(|| {
            let place = self.nearest_class(at, qualifier, name).map(|class| (class.file.path.clone(), class.id));
            known().insert(key, place.clone());
            place
        })?;
        Some(self.file(&path).ok()?.node(id))
    }

    fn nearest_class<'p>(&'p self, at: Node<'p>, qualifier: &str, name: &str) -> Option<Node<'p>> {
        let (mut classes, here) = (self.classes_named(at, name), at.namespace());
        let is_around = |space: &str| space.is_empty() || format!("{here}.").starts_with(&format!("{space}."));
        classes.retain(|class| match class.namespace() {
            space if !qualifier.is_empty() => format!(".{space}").ends_with(&format!(".{qualifier}")),
            space => {
                is_around(&space)
                    || at.file.root().children().any(|it| it.kind() == Kind::Import && has_word(it.text(), &space))
            }
        });
        let shared =
            |class: &Node| class.file.path.bytes().zip(at.file.path.bytes()).take_while(|(a, b)| a == b).count();
        classes.into_iter().rev().max_by_key(|it| (is_around(&it.namespace()), it.namespace().len(), shared(it)))
    }

    /// The class first, and then its further parts.
    pub(crate) fn parts<'p>(&'p self, class: Node<'p>) -> Vec<Node<'p>> {
        if !class.is(Manner::Split) {
            return vec![class];
        }
        let words = class.file.syntax.table(Table::ClassWords).split_ascii_whitespace();
        let files = words.flat_map(|word| self.mentioning_once(&format!("{word} {}", class.name())));
        let named = files.flat_map(|file| file.named(class.name())).map(Node::parent);
        let is_part = |it: &Node| {
            it.is(Manner::Split) && it.dotted_name() == class.dotted_name() && it.namespace() == class.namespace()
        };
        [class].into_iter().chain(named.filter(|it| *it != class && it.kind() == Kind::Class).filter(is_part)).collect()
    }

    /// Whether the compiler tells the called function about the call, by its name or a parameter's mark in that table.
    pub(crate) fn tells_callee(&self, call: Node, table: Table) -> bool {
        let marks = call.file.syntax.table(table).split_ascii_whitespace().filter(|it| !it.ends_with('*'));
        let mut marked =
            marks.flat_map(|mark| self.mentioning_once(mark).into_iter().flat_map(move |it| it.named(mark)));
        let is_callee =
            |mark: Node| mark.ancestors().any(|it| it.kind() == Kind::Function && it.name() == call.topic());
        call.file.syntax.lists(table, call.topic()) || marked.any(is_callee)
    }
}

impl<'p> Node<'p> {
    /// Dotted, and empty outside any.
    pub(crate) fn namespace(self) -> String {
        let around = self.file.tree.namespaces.iter().filter(|(span, _)| span.contains(&self.span().start));
        around.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(".")
    }

    /// For the name in a declaration, the whole declaration, which may have several.
    pub(crate) fn declaration(self) -> Self {
        let own = self.parent();
        let shares = own.kind() == Kind::Assign && own.child(Role::Annotation).is_none();
        if shares && own.parent().child(Role::Annotation).is_some() { own.parent() } else { own }
    }

    /// For the name in a declaration, its type, unless that is left to the compiler.
    pub(crate) fn declared_type(self) -> Option<Self> {
        self.declaration().child(Role::Annotation).filter(|it| it.is_identifier() || it.kind() == Kind::Member)
    }

    /// Whether a directive inside its class decides if it is compiled.
    pub(crate) fn is_optional(self) -> bool {
        let start = self.ancestors().find(|it| it.kind() == Kind::Class).map_or(0, |class| class.span().start);
        self.file.tree.directives.iter().any(|it| it.selects && (start..self.span().start).contains(&it.span.start))
    }
}
