//! Code that would notice running in a function of its own, whatever it is passed.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role, Takes};
use refactor_schemas::code::Remark;

use crate::meaning::last_words;
use crate::node::Node;
use crate::project::Project;
use crate::rename::reflection;

pub fn none<'p>(project: &'p Project, owner: Node<'p>, code: &[Node<'p>]) -> Result<(), Remark> {
    let (file, nodes) = (owner.file, || code.iter().flat_map(|part| part.descendants()));
    reflection::scope_is_unread(project, owner)?;
    let mut decorators = owner.ancestors().chain([owner]).flat_map(|it| it.all(Role::Decorator));
    if let Some(compiler) = decorators.find(|it| project.is(it.child(Role::Callee).unwrap_or(*it), Table::Compilers)) {
        return Err(
            compiler.remark(format!("code that `{}` transforms cannot call a plain function", compiler.topic()))
        );
    }
    let generics = owner.ancestors().chain([owner]).flat_map(|it| it.all(Role::TypeParameters));
    let generics: Vec<&str> = generics.flat_map(Node::descendants).map(Node::name).collect();
    let is_mentioned = |table| last_words(file, table).any(|word| !project.mentioning(word).is_empty());
    let is_odd =
        |it: &Node| it.is_identifier() && !it.text().is_ascii() && file.syntax.objection_to(it.text()).is_some();
    if let Some(name) = owner.descendants().find(is_odd) {
        return Err(name.remark(format!("`{}` may be another spelling of some other name", name.text())));
    }
    for node in nodes() {
        let fault = match node.kind() {
            Kind::Label | Kind::Name(_) if node.is_in(Table::CountsFrames) => "depends on how deep the calls are",
            Kind::Name(_) if generics.contains(&node.text()) => "is a type parameter, which would be out of sight",
            Kind::Label if node.is_in(Table::LogCalls) && is_mentioned(Table::CallerFields) => {
                "may log the name of the function that it is called in"
            }
            Kind::Class => "would show another function's name when it is printed",
            Kind::Function if is_mentioned(Table::QualifiedName) => {
                "would get another qualified name, and code reads those"
            }
            _ if node.import().is_some_and(|it| it.takes == Takes::Everything || it.module.starts_with("__")) => {
                return Err(node.remark("this import works only at the top of a file"));
            }
            _ => continue,
        };
        return Err(node.remark(format!("`{}` {fault}", node.name())));
    }
    suspension(owner, code)
}

/// The edge of a function that can be suspended changes what some errors do.
fn suspension<'p>(owner: Node<'p>, code: &[Node<'p>]) -> Result<(), Remark> {
    let own = || code.iter().flat_map(|part| part.descendants()).filter(|node| node.function() == Some(owner));
    let suspends = |node: &Node| matches!(node.kind(), Kind::Yield | Kind::Await) || node.is(Manner::Async);
    if let Some(stop) = own().find(|node| node.kind() == Kind::Yield && owner.is(Manner::Async)) {
        return Err(stop.remark("an asynchronous generator cannot hand its work on"));
    }
    if !own().any(|node| suspends(&node)) {
        return Ok(());
    }
    let head = |handler: Node<'p>| handler.children().filter(|it| it.kind() != Kind::Block).flat_map(Node::descendants);
    let handlers = |attempt: Node<'p>| attempt.children().filter(|it| it.kind() == Kind::Handler);
    let around = code[0].ancestors().take_while(|it| *it != owner).filter(|it| it.role() == Role::Body);
    let mut outer = around.map(Node::parent).flat_map(|it| handlers(it).chain((it.kind() == Kind::With).then_some(it)));
    if let Some(signal) = outer.find_map(|handler| head(handler).find(|it| it.is_in(Table::Signals))) {
        return Err(signal.remark(format!("`{}` changes its kind on leaving a suspended function", signal.text())));
    }
    let stops_closing = |attempt: &Node<'p>| {
        let takes_it = |handler: Node<'p>| {
            head(handler).next().is_none() || head(handler).any(|it| it.is_in(Table::ClosingSignals))
        };
        let passes_it_on = |handler: Node| handler.descendants().last().is_some_and(|it| it.kind() == Kind::Raise);
        let jumps = |block: Node| block.descendants().any(|it| it.jump_target().is_some());
        attempt.child(Role::Body).is_some_and(|body| body.descendants().any(|it| it.kind() == Kind::Yield))
            && (handlers(*attempt).any(|it| takes_it(it) && !passes_it_on(it)) || attempt.all(Role::Finally).any(jumps))
    };
    let swallows =
        |guard: &Node<'p>| guard.kind() == Kind::With && head(*guard).any(|it| it.is_in(Table::ClosingSignals));
    let attempt = own().find(|node| node.kind() == Kind::Try && stops_closing(node) || swallows(node));
    attempt.map_or(Ok(()), |it| Err(it.remark("this may catch the signal that closes the generator")))
}
