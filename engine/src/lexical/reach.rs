//! Whose a method is, and the ways in which it can be called without its name being written.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

/// The class or constructor that gets a method under this name.
pub fn definer<'p>(project: &'p Project, name: Node<'p>) -> Option<Node<'p>> {
    if name.kind() != Kind::Label {
        return name.class().filter(|_| name.parent().kind() == Kind::Function);
    }
    let object = name.parent().child(Role::Object).filter(|it| it.is_in(Table::Prototype))?;
    name.parent().assigned().filter(|it| it.kind() == Kind::Function).and(class_of(project, object))
}

/// For a class, its prototype, or one of its objects.
pub fn class_of<'p>(project: &'p Project, object: Node<'p>) -> Option<Node<'p>> {
    if object.kind() == Kind::Member && object.is_in(Table::Prototype) {
        return class_of(project, object.child(Role::Object)?);
    }
    if object.is_identifier() && (object.is_in(Table::Receiver) || object.is_in(Table::Super)) {
        let function = object.context()?;
        return owner_of(project, function).or(Some(function).filter(|it| it.kind() != Kind::Lambda));
    }
    let declared = object.binding().and_then(|it| it.first().declared_type());
    match project.value(declared.unwrap_or(object)) {
        Meaning::Symbol(binding) => binding.definitions().next(),
        other => other.class(),
    }
}

/// The class or constructor whose method the function is.
pub fn owner_of<'p>(project: &'p Project, function: Node<'p>) -> Option<Node<'p>> {
    let stored = function.parent().child(Role::Target).and_then(|it| it.child(Role::Name));
    function.class().or_else(|| definer(project, stored?))
}

/// Any object may end up where a member is called by a computed name, so the project must have no such place.
pub fn nothing_dispatches(project: &Project, method: &str) -> Result<(), Remark> {
    let is_called = |value: Node| {
        value.call().is_some() || value.role() == Role::Object && value.parent().is_in(Table::CallsIndirectly)
    };
    let dispatches = |pick: &Node| {
        let kept = pick.parent().child(Role::Target).filter(|_| pick.role() == Role::Value).and_then(Node::binding);
        let is_computed = pick.child(Role::Key).is_some_and(|key| !key.is_literal() && !is_counter(key));
        is_computed && (is_called(*pick) || kept.is_some_and(|it| it.mentions().any(is_called)))
    };
    let nodes = project.own_scripts().flat_map(|file| file.root().descendants());
    let found = nodes.filter(|it| it.kind() == Kind::Index).find(dispatches);
    found.map_or(Ok(()), |it| Err(it.remark(format!("`{}` may pick `{method}` by its name", it.text()))))
}

/// A variable that starts as a number, and is otherwise only counted up or down.
fn is_counter(key: Node) -> bool {
    let counts = |it: Node| it.assigned().map_or(it.parent().kind() == Kind::Update, |it| it.kind() == Kind::Number);
    key.binding().is_some_and(|it| it.writes().all(counts))
}

/// Code outside the project may call any method of an object that it is given, or whose base it is.
pub fn stays_inside<'p>(project: &'p Project, family: &[Node<'p>], method: &str) -> Result<(), Remark> {
    let is_ours = |it: Node<'p>| class_of(project, it).is_some_and(|class| family.contains(&class));
    let is_handed_out = |value: Node<'p>| {
        value.outermost_holder().receiving_call().is_some_and(|call| {
            let callee = call.child(Role::Callee).unwrap_or(call);
            let is_tame = callee.is_in(Table::CallsIndirectly) || callee.is_in(Table::Mutators);
            let only_prints = || !call.is(Manner::Builds) && project.calls(call, Table::Output);
            !is_tame && is_ours(value) && !only_prints() && project.callee(call).is_none()
        })
    };
    let gets_a_base = |target: Node<'p>| {
        target.is_in(Table::Prototype) && target.assigned().is_some_and(|it| it.kind() != Kind::Map) && is_ours(target)
    };
    let nodes = project.own_scripts().flat_map(|file| file.root().descendants());
    let mut values = nodes.filter(|it| matches!(it.kind(), Kind::Name(_) | Kind::Member | Kind::Call));
    match values.find(|it| is_handed_out(*it) || gets_a_base(*it)) {
        Some(it) => Err(it.remark(format!("through `{}`, code that is out of sight may call `{method}`", it.text()))),
        None => Ok(()),
    }
}

impl Node<'_> {
    /// The list or object that is written around it, at any depth, or else itself.
    pub(super) fn outermost_holder(self) -> Self {
        let is_held = |it: &Self| matches!(it.parent().kind(), Kind::List | Kind::Map | Kind::Pair);
        std::iter::successors(Some(self), |it| is_held(it).then(|| it.parent())).last().unwrap_or(self)
    }
}
