//! Where a value may go, traced forward through variables, fields, collections and calls.

use std::collections::{HashSet, VecDeque};

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Passing, Role};

use super::origins::Tracer;
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

/// These expressions and those that may hold what they give, nearest first.
pub fn of<'p>(project: &'p Project, sources: Vec<Node<'p>>) -> impl Iterator<Item = Node<'p>> {
    let (mut seen, mut pending) = (sources.iter().copied().collect::<HashSet<_>>(), VecDeque::from(sources));
    std::iter::from_fn(move || {
        let node = pending.pop_front()?;
        pending.extend(onward(project, node).into_iter().filter(|it| seen.insert(*it)));
        Some(node)
    })
}

/// The expressions that give the classes themselves, or else their objects.
pub fn sources<'p>(project: &'p Project, classes: &[Node<'p>], wants_objects: bool) -> Vec<Node<'p>> {
    let receivers = |passing| {
        let methods = classes.iter().flat_map(|class| class.descendants().filter(|it| it.class() == Some(*class)));
        let receivers = methods.filter(move |it| it.passing() == Some(passing));
        receivers.filter_map(|it| it.child(Role::Name)).flat_map(|name| reads(project, name))
    };
    let references = classes.iter().flat_map(|class| project.class_references(*class).unwrap_or_default());
    let themselves = references.map(Node::expression).chain(receivers(Passing::ClassReceiver));
    if wants_objects {
        themselves.filter_map(Node::call).chain(receivers(Passing::Receiver)).collect()
    } else {
        themselves.collect()
    }
}

/// Whether the value is turned into text here.
pub fn is_shown(value: Node) -> bool {
    let parent = value.parent();
    let is_text = |it: Node| matches!(it.kind(), Kind::Text | Kind::Template);
    let is_format = parent.kind() == Kind::Arithmetic && parent.children().next().is_some_and(is_text);
    let is_filled_in = parent.parent().kind() == Kind::Template && parent.children().next() == Some(value);
    let shows = |name: &str| value.file.syntax.lists(Table::Shows, name);
    let is_argument =
        |call: Node| shows(call.topic()) || call.positional().next().is_some_and(|it| it != value && shows(it.name()));
    is_format || is_filled_in && parent.kind() != Kind::Template || value.receiving_call().is_some_and(is_argument)
}

/// The call of code outside the project that the value is passed to, unless that is known to ask for no name.
pub fn handed_out<'p>(project: &'p Project, tracer: &Tracer<'p>, value: Node<'p>) -> Option<Node<'p>> {
    let (call, syntax) = (value.receiving_call()?, value.file.syntax);
    let callee = call.child(Role::Callee).filter(|it| !it.is_in(Table::Adders))?;
    let is_curious = |object: &Meaning| match object {
        Meaning::Outside(name) | Meaning::Made(name) => {
            let root = name.split('.').next().unwrap_or_default();
            !syntax.lists(Table::Builtins, root)
                && !syntax.lists(Table::PlainCallers, name)
                && !syntax.lists(Table::Incurious, name)
        }
        // The call goes to what the class inherits, which for a test is its framework's checks.
        Meaning::Instance(class) | Meaning::Super(class) if !class.file.is_test => {
            project.ancestors(*class).iter().any(|it| project.unseen_bases(*it).next().is_some())
        }
        _ => false,
    };
    let by_object = || callee.child(Role::Object).is_some_and(|it| tracer.origins(it).objects.iter().any(is_curious));
    match project.value(callee) {
        Meaning::Unknown => by_object().then_some(call),
        called @ Meaning::Outside(_) => is_curious(&called).then_some(call),
        _ => None,
    }
}

fn onward<'p>(project: &'p Project, value: Node<'p>) -> Vec<Node<'p>> {
    let parent = value.parent();
    if let Some(call) = value.receiving_call() {
        return passed(project, value, call);
    }
    match (parent.kind(), value.role()) {
        (_, Role::Condition | Role::Target | Role::Annotation) => Vec::new(),
        (Kind::Alias, _) if parent.parent().kind() == Kind::Handler => Vec::new(),
        (Kind::List | Kind::Map | Kind::Pair | Kind::If | Kind::Logic | Kind::Await, _)
        | (Kind::Index, Role::Object)
        | (Kind::Comprehension, Role::Body) => vec![parent],
        (Kind::Member, _) if parent.is_in(Table::Views) || parent.is_in(Table::Getters) => {
            Vec::from_iter(parent.call())
        }
        (Kind::Assign | Kind::Update | Kind::ForEach | Kind::Alias, Role::Value) => {
            let targets = parent.all(Role::Target).flat_map(Node::descendants).filter(|it| it.role() == Role::Target);
            targets.flat_map(|target| reads(project, target)).chain([parent]).collect()
        }
        (Kind::Parameter(_), Role::Value) => parent.all(Role::Name).flat_map(|name| reads(project, name)).collect(),
        (Kind::Return | Kind::Yield, _) => {
            let name = value.function().and_then(|function| function.child(Role::Name));
            let is_property = |it: Node| it.parent().all(Role::Decorator).any(|it| project.is(it, Table::Properties));
            let uses = name.map(|name| reads(project, name)).unwrap_or_default().into_iter();
            uses.filter_map(|it| if name.is_some_and(is_property) { Some(it) } else { it.call() }).collect()
        }
        _ => Vec::new(),
    }
}

fn passed<'p>(project: &'p Project, value: Node<'p>, call: Node<'p>) -> Vec<Node<'p>> {
    let callee = call.child(Role::Callee).unwrap_or(call);
    if let Some(parameter) = project.parameter_for(value) {
        return parameter.all(Role::Name).flat_map(|name| reads(project, name)).collect();
    }
    if callee.is_in(Table::Mutators) {
        return callee.all(Role::Object).flat_map(|collection| reads(project, collection)).collect();
    }
    let keeps =
        [Table::SameElements, Table::Copiers, Table::Enumerate, Table::Zip].iter().any(|it| project.calls(call, *it));
    let is_data = value.role() == Role::Argument && (keeps || callee.is_in(Table::Getters));
    Vec::from_iter(is_data.then_some(call))
}

/// The expressions that may read what this name, member or element holds.
fn reads<'p>(project: &'p Project, place: Node<'p>) -> Vec<Node<'p>> {
    let place = std::iter::successors(Some(place), |it| it.child(Role::Object).filter(|_| it.kind() == Kind::Index))
        .last()
        .unwrap_or(place);
    let class_of = |it: Node<'p>| it.child(Role::Object).map_or(it.class(), |object| project.value(object).class());
    let mut found = match place.binding() {
        Some(binding) if binding.owner().kind() != Kind::Class => project.references(binding).unwrap_or_default(),
        binding if binding.is_some() || place.kind() == Kind::Member => {
            let relatives = class_of(place).and_then(|class| project.relatives(class).ok());
            let may_be = |it: &Node<'p>| {
                let class = class_of(it.expression());
                it.expression().kind() == Kind::Member
                    && relatives.as_ref().zip(class).is_none_or(|(all, class)| all.contains(&class))
            };
            let named = project.mentioning(place.name()).into_iter().flat_map(|file| file.named(place.name()));
            named.filter(may_be).chain(binding.into_iter().flat_map(Binding::mentions)).collect()
        }
        _ => Vec::new(),
    };
    found.retain(|it| !it.is_write());
    found.into_iter().map(Node::expression).collect()
}
