//! What the code on the way to a local variable has shown about it.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};

use crate::bindings::Binding;
use crate::node::Node;
use crate::project::Project;

/// The project's classes of which the variable must hold one here.
pub fn tested_classes<'p>(project: &'p Project, variable: Node<'p>) -> Option<Vec<Node<'p>>> {
    let binding = local(variable)?;
    let function = binding.owner();
    let is_test = |test: &Node<'p>| {
        test.positional().next().and_then(Node::binding) == Some(binding) && project.calls(*test, Table::TypeTests)
    };
    let mut around = [variable].into_iter().chain(variable.ancestors()).take_while(|it| *it != function);
    let test = around.find_map(|part| {
        holding_before(part).into_iter().flat_map(conjuncts).find(is_test).filter(|test| is_kept(binding, *test, part))
    })?;
    let tested = test.positional().nth(1)?;
    let names: Vec<Node> = if tested.kind() == Kind::List { tested.children().collect() } else { vec![tested] };
    // A base from outside may let strangers pass the test.
    let is_strict = |class: &Node<'p>| {
        project.ancestors(*class).iter().all(|it| it.all(Role::Base).all(|base| is_own(project, base)))
    };
    names.into_iter().map(|name| project.value(name).as_class().filter(is_strict)).collect()
}

/// The one assignment that must have given the variable its value here.
pub fn last_write(variable: Node<'_>) -> Option<Node<'_>> {
    let binding = local(variable)?;
    let mut around =
        variable.ancestors().take_while(|it| *it != binding.owner()).filter(|it| it.parent().kind() == Kind::Block);
    around.find_map(|part| {
        let is_before =
            |write: &Node| write.assigned().is_some() && write.parent().parent() == part.parent() && write.id < part.id;
        binding.writes().filter(is_before).last().filter(|write| is_kept(binding, *write, part))
    })
}

/// The variable of a function, where that function reads it itself. An inner scope may run at any time.
fn local(variable: Node<'_>) -> Option<Binding<'_>> {
    variable.binding().filter(|it| it.scope() == variable.scope() && Some(it.owner()) == variable.function())
}

/// Whether nothing can set the variable again from `since` to the end of `part`.
fn is_kept(variable: Binding, since: Node, part: Node) -> bool {
    let between = since.span().end..part.span().end;
    variable.writes().all(|it| it.function() == Some(variable.owner()) && !between.contains(&it.span().start))
}

fn is_own<'p>(project: &'p Project, base: Node<'p>) -> bool {
    project.base(base).as_class().is_some() || base.is_in(Table::Builtins)
}

/// The conditions that its parent has found true by the time that this part runs.
fn holding_before(part: Node<'_>) -> Vec<Node<'_>> {
    let parent = part.parent();
    let earlier = parent.children().take_while(|it| *it != part);
    match parent.kind() {
        Kind::If if part.role() == Role::Body => parent.all(Role::Condition).collect(),
        Kind::Logic if is_conjunction(parent) => earlier.collect(),
        Kind::Block => earlier.filter_map(guarded).collect(),
        _ => Vec::new(),
    }
}

/// For a statement that leaves unless a condition holds, that condition.
fn guarded(statement: Node<'_>) -> Option<Node<'_>> {
    let last = statement.child(Role::Body).filter(|_| statement.kind() == Kind::If)?.children().last()?;
    let leaves = matches!(last.kind(), Kind::Return | Kind::Raise | Kind::Continue | Kind::Break);
    statement.child(Role::Condition).filter(|it| leaves && it.kind() == Kind::Not)?.children().last()
}

fn conjuncts(condition: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![condition]);
    while let Some(part) = pending.pop() {
        if is_conjunction(part) { pending.extend(part.children()) } else { found.push(part) }
    }
    found
}

fn is_conjunction(node: Node) -> bool {
    node.kind() == Kind::Logic && node.children().any(|it| it.file.syntax.lists(Table::Conjunction, it.text()))
}
