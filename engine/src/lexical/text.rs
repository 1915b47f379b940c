//! Where a program reads the text of its own functions, to parse it or to run it elsewhere.

use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use crate::bindings::Binding;
use crate::node::Node;

/// No function around this place may be turned into its text.
pub fn is_unread(place: Node) -> Result<(), Remark> {
    let mut mentions = place.ancestors().filter_map(variable_of).flat_map(Binding::mentions);
    let printed = mentions.find(|it| is_printed(*it)).map(Node::parent);
    printed.map_or(Ok(()), |it| Err(it.remark(format!("`{}` may show the text of this function", it.text()))))
}

pub fn is_code(node: Node) -> bool {
    matches!(node.kind(), Kind::Class | Kind::Function | Kind::Lambda)
}

/// The variable that holds this function or class.
fn variable_of(code: Node<'_>) -> Option<Binding<'_>> {
    let stored = code.parent().child(Role::Target).filter(|_| code.role() == Role::Value);
    code.child(Role::Name).or(stored).filter(|_| is_code(code))?.binding()
}

/// Whether a function is turned into its text.
fn is_printed(function: Node) -> bool {
    let whole = function.parent();
    let is_converted =
        function.receiving_call().is_some_and(|it| it.topic() == "String" || it.text().contains("toString.call("));
    is_converted
        || matches!(whole.kind(), Kind::Template)
        || whole.kind() == Kind::Member && whole.name() == "toString"
        || whole.kind() == Kind::Arithmetic && whole.children().count() == 3
}
