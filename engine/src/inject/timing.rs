//! When a dependency is evaluated, how often, and how much sooner it could be.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};

use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

/// What may run it more than once in one call of its function, innermost first.
pub fn repetitions(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    code.ancestors().take_while(|it| !it.is_definition()).filter(move |it| match it.kind() {
        Kind::ForEach => !it.child(Role::Value).is_some_and(|value| value.contains(code)),
        kind => matches!(kind, Kind::While | Kind::Comprehension | Kind::Lambda),
    })
}

/// The statement above which a value, or a callee, can be worked out with nothing noticing.
pub fn earliest_statement<'p>(project: &'p Project, function: Node<'p>, code: Node<'p>) -> Option<Node<'p>> {
    let statement = code.statement();
    if code.role() == Role::Callee && is_fixed(project, function, code) {
        return function.child(Role::Body)?.children().find(|it| !matches!(it.kind(), Kind::Doc | Kind::Declare));
    }
    let is_once = repetitions(code).next().is_none();
    (is_once && code.comes_first_in(statement) && reads_are_steady(statement, code)).then_some(statement)
}

/// Whether the local can become the parameter: one plain statement sets it, and everything that reads it comes after.
pub fn is_only_set_to(local: Binding, value: Node) -> bool {
    let statement = value.statement();
    let in_loop = statement
        .ancestors()
        .take_while(|it| *it != local.owner())
        .any(|it| matches!(it.kind(), Kind::ForEach | Kind::While));
    let follows =
        |it: Node| it == local.first() || statement.parent().contains(it) && it.span().start > statement.span().end;
    local.writes().count() == 1
        && local.first().parent() == statement
        && statement.child(Role::Value) == Some(value)
        && statement.children().count() == 2
        && statement.starts_line()
        && statement.next_sibling().is_none_or(Node::starts_line)
        && !in_loop
        && local.mentions().all(follows)
}

/// Whether the variables that are read before the call have a value, which the call cannot change.
fn reads_are_steady(statement: Node, call: Node) -> bool {
    let is_steady = |variable: Binding| {
        let (first, function) = (variable.first(), statement.function());
        let is_set = variable.parameter().is_some()
            || first.parent().parent().contains(statement)
                && first.parent().kind() == Kind::Assign
                && first.id < statement.id
                && first.assigned().is_some();
        let is_own = variable.writes().all(|it| it.function() == function && it.parent().kind() != Kind::Delete);
        if Some(variable.owner()) == function {
            is_set && is_own
        } else {
            variable.writes().all(|it| it.function().is_none())
        }
    };
    let reads = statement.descendants().filter(|it| it.span().end <= call.span().start && it.assigned().is_none());
    let mut names = reads.filter(|it| matches!(it.kind(), Kind::Name(_)));
    names.all(|name| name.binding().map_or(name.is_in(Table::Builtins), is_steady))
}

/// Whether the callee is there from the start of the function, and the same all through it.
fn is_fixed<'p>(project: &'p Project, function: Node<'p>, callee: Node<'p>) -> bool {
    let syntax = callee.file.syntax;
    let is_set_above = |binding: Binding| {
        let statement = binding.first().statement();
        binding.writes().count() == 1
            && statement.parent().kind() == Kind::File
            && statement.id < function.id
            && !statement.contains(function)
    };
    let is_defined = match project.meaning(callee) {
        Meaning::Symbol(binding) => callee.is_identifier() && binding.definitions().next().is_some(),
        Meaning::Outside(name) => syntax.lists(Table::AlwaysThere, &name),
        _ => false,
    };
    // While it is suspended, or where tests patch, anything may be replaced.
    let may_see_a_patch = function.file.is_test
        || function.descendants().any(|it| matches!(it.kind(), Kind::Yield | Kind::Await | Kind::Lambda | Kind::With));
    is_defined && !may_see_a_patch && callee.descendants().filter_map(Node::binding).all(is_set_above)
}
