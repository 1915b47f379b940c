//! Class hierarchies, and the functions and parameters that a call reaches.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Passing, Role};
use refactor_schemas::code::Remark;

use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

impl Project {
    /// The class and all that derive from it.
    pub(crate) fn descendants<'p>(&'p self, class: Node<'p>) -> Result<Vec<Node<'p>>, Remark> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(&class) = found.get(next) {
            next += 1;
            for reference in self.class_references(class)? {
                let base = reference.ancestors().chain([reference]).find(|node| node.role() == Role::Base);
                found.extend(base.map(Node::parent).filter(|derived| !found.contains(derived)));
            }
        }
        Ok(found)
    }

    pub(crate) fn class_references<'p>(&'p self, class: Node<'p>) -> Result<Vec<Node<'p>>, Remark> {
        class.child(Role::Name).and_then(Node::binding).map_or(Ok(Vec::new()), |binding| self.references(binding))
    }

    /// The classes that can be part of one object with this one.
    pub(crate) fn relatives<'p>(&'p self, class: Node<'p>) -> Result<Vec<Node<'p>>, Remark> {
        let mut relatives = Vec::new();
        for relative in self.descendants(class)?.into_iter().flat_map(|derived| self.ancestors(derived)) {
            if !relatives.contains(&relative) {
                relatives.push(relative);
            }
        }
        Ok(relatives)
    }

    /// The bases of the class itself that are not the project's, and may have any member.
    pub(crate) fn foreign_bases<'p>(&'p self, class: Node<'p>) -> impl Iterator<Item = Node<'p>> {
        class.all(Role::Base).filter(move |base| match self.base(*base) {
            Meaning::Outside(name) => !class.file.syntax.lists(Table::PlainBases, &name),
            meaning => meaning.as_class().is_none_or(|base| base == class),
        })
    }

    /// The decorator or base that makes the class's constructor and text form from its fields.
    pub(crate) fn record_mark<'p>(&'p self, class: Node<'p>) -> Option<Node<'p>> {
        let mut marks = class.all(Role::Decorator).chain(class.all(Role::Base));
        marks.find(|it| self.is(it.child(Role::Callee).unwrap_or(*it), Table::Records))
    }

    /// The foreign bases of the class itself whose doings are not known.
    pub(crate) fn unseen_bases<'p>(&'p self, class: Node<'p>) -> impl Iterator<Item = Node<'p>> {
        self.foreign_bases(class).filter(move |base| !self.is(*base, Table::Records))
    }

    /// A method of that table that one of the classes defines.
    pub(crate) fn hook<'p>(classes: &[Node<'p>], table: Table) -> Option<Node<'p>> {
        let own = |class: &Node<'p>| class.file.syntax.table(table).split(' ').find_map(|name| class.holds(name));
        classes.iter().find_map(own).map(Binding::first)
    }

    pub(crate) fn constructor<'p>(&'p self, class: Node<'p>) -> Option<Binding<'p>> {
        let name = class.file.syntax.table(Table::Constructor);
        self.ancestors(class).into_iter().find_map(|class| class.holds(name))
    }

    /// The functions that building an object of the class may run.
    pub(crate) fn constructors<'p>(&'p self, class: Node<'p>) -> Vec<Node<'p>> {
        let members = self.ancestors(class).into_iter().filter_map(|it| it.child(Role::Body)).flat_map(Node::children);
        let named = self.constructor(class).into_iter().flat_map(Binding::definitions);
        named.chain(members.filter(|it| it.is(Manner::Constructor) && !it.is(Manner::Static))).collect()
    }

    /// The project's function that a call runs.
    pub fn callee<'p>(&'p self, call: Node<'p>) -> Option<Node<'p>> {
        let called = self.value(call.child(Role::Callee)?);
        match (called.as_class(), called) {
            (Some(class), _) => fitting(call, self.constructors(class)),
            (None, Meaning::Symbol(binding)) => fitting(call, binding.definitions().collect()),
            _ => None,
        }
    }

    /// The parameter of the project's function that an argument is passed to.
    pub fn parameter_for<'p>(&'p self, argument: Node<'p>) -> Option<Node<'p>> {
        let call = argument.receiving_call()?;
        let function = self.callee(call)?;
        if argument.parent().kind() == Kind::Keyword {
            return function.parameters().find(|parameter| parameter.name() == argument.parent().name());
        }
        let index = call.positional().take_while(|it| it.kind() != Kind::Spread).position(|it| it == argument)?;
        let object = call.child(Role::Callee)?.child(Role::Object);
        let is_unbound = object.is_some_and(|it| self.value(it).as_class().is_some()) && function.class().is_some();
        let is_given = |parameter: &Node| match parameter.passing() {
            Some(Passing::Receiver) => is_unbound,
            passing => matches!(passing, Some(Passing::Position | Passing::Either)),
        };
        function.parameters().filter(is_given).nth(index)
    }
}

/// Of overloads, the only one that takes so many arguments. Elsewhere the first definition speaks for all.
fn fitting<'p>(call: Node, mut functions: Vec<Node<'p>>) -> Option<Node<'p>> {
    if call.file.syntax.is_all_in_classes() && functions.len() > 1 {
        functions.retain(|it| it.parameters().count() == call.all(Role::Argument).count());
        functions.truncate(usize::from(functions.len() == 1));
    }
    functions.first().copied()
}
