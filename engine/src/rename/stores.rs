//! Where the project gives a member or a parameter its values.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};

use super::{reflection, strings};
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::handed_back;
use crate::node::Node;
use crate::project::Project;

/// What is known of one member of a class's objects.
#[derive(Default)]
pub struct Stores<'p> {
    /// Its definitions, and the targets that may set it.
    pub writes: Vec<Node<'p>>,
    pub accesses: Vec<Node<'p>>,
    /// Whether nothing else can set it.
    pub is_complete: bool,
}

pub fn of_member<'p>(project: &'p Project, class: Node<'p>, name: &str) -> Stores<'p> {
    let Ok(relatives) = project.relatives(class) else { return Stores::default() };
    let class_of = |it: &Node<'p>| project.value(it.child(Role::Object)?).class();
    let mut accesses = accesses(project, name);
    accesses.retain(|it| class_of(it).is_none_or(|class| relatives.contains(&class)));
    let own = relatives.iter().filter_map(|class| class.holds(name)).flat_map(Binding::writes);
    let writes: Vec<Node> = own.chain(accesses.iter().copied().filter(|it| it.role() == Role::Target)).collect();
    Stores { is_complete: !writes.is_empty() && !has_unseen_stores(project, &relatives, name), writes, accesses }
}

fn has_unseen_stores<'p>(project: &'p Project, classes: &[Node<'p>], name: &str) -> bool {
    let is_unusual = |class: &Node<'p>| {
        reflection::plainly_decorated(project, *class).is_err()
            || project.unseen_bases(*class).next().is_some()
            || project.record_mark(*class).and(class.holds(name)).is_some_and(|it| it.definitions().next().is_none())
            || reflection::picks(project, class.file).iter().any(|it| class.contains(it.at) && it.may_store())
    };
    classes.iter().any(is_unusual)
        || Project::hook(classes, Table::Fallback).or(Project::hook(classes, Table::Interceptors)).is_some()
        || strings::holding(project, name).any(|it| ends_in(it, name))
}

/// Whether a test may put a stand-in under this name.
pub fn may_be_patched(project: &Project, name: &str) -> bool {
    let tests = project.mentioning(name).into_iter().filter(|file| file.is_test);
    tests.flat_map(File::strings).any(|it| ends_in(it, name))
}

fn ends_in(string: Node, name: &str) -> bool {
    string.content().rsplit('.').next() == Some(name)
}

/// Every member of this name, on whatever object.
pub fn accesses<'p>(project: &'p Project, name: &str) -> Vec<Node<'p>> {
    let named = project.mentioning(name).into_iter().flat_map(|file| file.named(name));
    named.map(Node::expression).filter(|it| it.kind() == Kind::Member).collect()
}

/// What the calls that can be found pass for a parameter.
pub fn arguments<'p>(project: &'p Project, parameter: Node<'p>) -> Vec<Node<'p>> {
    let function = parameter.parent();
    let called = function.class().filter(|_| function.is_in(Table::Constructor)).unwrap_or(function).name();
    let files = if called.is_empty() { Vec::new() } else { project.mentioning(called) };
    let calls = files.into_iter().flat_map(|file| file.named(called)).filter_map(|it| it.expression().call());
    let value = |it: Node<'p>| it.child(Role::Value).filter(|_| it.kind() == Kind::Keyword).unwrap_or(it);
    let passed = calls.flat_map(|call| call.all(Role::Argument)).map(value);
    // A test is handed the fixture that its parameter names.
    let tests = if function.file.is_test { project.mentioning(parameter.name()) } else { Vec::new() };
    let named = tests.into_iter().filter(|it| it.is_test).filter_map(|it| it.global(parameter.name()));
    let fixtures = named.flat_map(Binding::definitions).filter(|it| it.child(Role::Decorator).is_some());
    let supplied = fixtures.flat_map(|it| handed_back(it, Kind::Return).chain(handed_back(it, Kind::Yield)));
    passed.filter(|it| project.parameter_for(*it) == Some(parameter)).chain(supplied).collect()
}

/// Where members are taken from the class itself, as in `Shape.area`.
pub fn borrowed<'p>(project: &'p Project, class: Node<'p>) -> Vec<Node<'p>> {
    let classes = project.descendants(class).unwrap_or_default().into_iter();
    let references = classes.flat_map(|it| project.class_references(it).unwrap_or_default());
    references.map(Node::expression).filter(|it| it.role() == Role::Object).map(Node::parent).collect()
}
