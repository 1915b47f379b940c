//! What a test of its class has shown about a variable.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};

use crate::node::Node;
use crate::project::Project;

/// The project's classes of which the variable must hold one here.
pub fn tested_classes<'p>(project: &'p Project, variable: Node<'p>) -> Option<Vec<Node<'p>>> {
    let binding = variable.binding().filter(|it| Some(it.owner()) == variable.function())?;
    let function = binding.owner();
    let is_test = |test: &Node<'p>| {
        test.positional().next().and_then(Node::binding) == Some(binding) && project.calls(*test, Table::TypeTests)
    };
    let mut around = [variable].into_iter().chain(variable.ancestors()).take_while(|it| *it != function);
    let test = around.find_map(|part| {
        let test = holding_before(part).into_iter().flat_map(conjuncts).find(is_test)?;
        let between = test.span().start..part.span().end;
        let is_kept = |write: Node| write.function() == Some(function) && !between.contains(&write.span().start);
        binding.writes().all(is_kept).then_some(test)
    })?;
    let tested = test.positional().nth(1)?;
    let names: Vec<Node> = if tested.kind() == Kind::List { tested.children().collect() } else { vec![tested] };
    // A base from outside may let strangers pass the test.
    let is_strict = |class: &Node<'p>| {
        project.ancestors(*class).iter().all(|it| it.all(Role::Base).all(|base| is_own(project, base)))
    };
    names.into_iter().map(|name| project.value(name).as_class().filter(is_strict)).collect()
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
