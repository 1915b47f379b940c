//! Giving a function one more parameter.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Passing, Role};
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;
use crate::rename::reflection;

pub fn takes_another_parameter<'p>(project: &'p Project, function: Node<'p>, name: &str) -> Result<(), Remark> {
    let (file, own) = (function.file, function.name());
    reflection::scope_is_unread(project, function)?;
    reflection::plainly_decorated(project, function)?;
    let is_accessor =
        |it: Node<'p>| project.is(it, Table::Accessors) || it.child(Role::Object).is_some_and(|it| it.text() == own);
    let fault = if function.parameters().any(|it| it.passing() == Some(Passing::RestKeywords)) {
        format!("takes any keyword, so callers may already pass `{name}`")
    } else if function.all(Role::Decorator).any(is_accessor) {
        "is used like a field, so nothing can be passed to it".into()
    } else if own.ends_with("__") && file.syntax.objection_to(own).is_some() && !function.is_in(Table::Constructor) {
        "is called by the language itself, which passes nothing more".into()
    } else if function.child(Role::Name).and_then(Node::binding).is_some_and(|it| it.writes().count() > 1) {
        "has several definitions".into()
    } else {
        return nothing_notices(project, function, name);
    };
    Err(function.remark(format!("`{own}` {fault}")))
}

/// A call that fails today must not begin to fill the new parameter, and nothing may count the parameters.
fn nothing_notices<'p>(project: &'p Project, function: Node<'p>, name: &str) -> Result<(), Remark> {
    let named = |word| project.mentioning(word).into_iter().flat_map(move |file| file.named(word));
    let called = function.class().filter(|_| function.is_in(Table::Constructor)).unwrap_or(function).name();
    let has_rest = function.parameters().any(|it| matches!(it.passing(), Some(Passing::Rest | Passing::Keyword)));
    for call in named(called).filter_map(|it| it.expression().call()) {
        let is_ours = project.callee(call).is_none_or(|callee| callee == function);
        let is_surplus = |it: &Node<'p>| match it.kind() {
            Kind::Keyword => it.name() == name,
            Kind::Spread => !has_rest,
            Kind::SpreadKeywords => false,
            _ => !has_rest && project.callee(call).is_some() && project.parameter_for(*it).is_none(),
        };
        if let Some(argument) = call.all(Role::Argument).find(is_surplus).filter(|_| is_ours) {
            return Err(argument.remark(format!("`{}` may end up in the new parameter", argument.text())));
        }
    }
    let reads = |it: &Node<'p>| match it.expression().child(Role::Object) {
        Some(object) => !matches!(project.value(object), Meaning::Instance(_)),
        None => matches!(project.meaning(*it), Meaning::Outside(_)),
    };
    let reader = last_words(function.file, Table::Signatures).flat_map(named).find(reads);
    reader.map_or(Ok(()), |it| Err(it.remark(format!("`{}` may notice a new parameter", it.text()))))
}

/// Last, and on a line of its own where the last one has that.
pub fn add_parameter(plan: &mut Plan, function: Node, parameter: &str) {
    let (file, list) = (function.file, function.outer_span());
    let mut code = file.text()[..list.end - 1].trim_end();
    while let Some(comment) = file.comment_span(file.line_of(code.len() - 1)).filter(|it| it.start < code.len()) {
        code = code[..comment.start].trim_end();
    }
    let (end, has_comma) = (code.len(), code.ends_with(','));
    let (line, last) = (file.line_of(end - 1), function.parameters().last());
    let is_apart = last.is_some_and(|it| it.line() > file.line_of(list.start) && it.starts_line());
    if is_apart && file.line_of(list.end - 1) > line {
        let (after, comma) = (file.line_end(line), if has_comma { "," } else { "" });
        let text = [file.ending(line), last.map_or("", Node::indentation), parameter, comma].concat();
        plan.also(&file.path, end..after, [if has_comma { "" } else { "," }, &file.text()[end..after], &text].concat());
    } else {
        let lead = if end == list.start + 1 {
            ""
        } else if has_comma {
            " "
        } else {
            ", "
        };
        plan.also(&file.path, end..end, [lead, parameter].concat());
    }
}
