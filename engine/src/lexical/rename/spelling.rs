//! Where a program can see how a variable is spelt: a function knows its name, and its own text.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use crate::bindings::Binding;
use crate::lexical::text::{is_code, is_unread};
use crate::meaning::{Meaning, handed_back, last_words};
use crate::node::Node;
use crate::project::Project;

pub fn is_unseen<'p>(project: &'p Project, binding: Binding<'p>) -> Result<(), Remark> {
    let (file, name) = (binding.file, binding.name());
    let seen = |at: Node| Err(at.remark(format!("`{}` may show the name `{name}`", at.text())));
    let framework = last_words(file, Table::ReadsParameterNames).find_map(|word| file.named(word).next());
    if let Some(sign) = framework.filter(|_| binding.parameter().is_some()) {
        return Err(sign.remark(format!("`{}` belongs to a framework that reads the names of parameters", sign.text())));
    }
    is_unread(binding.first())?;
    let code = binding.definitions().chain(binding.writes().filter_map(Node::assigned)).find(|it| is_code(*it));
    let Some(code) = code else { return Ok(()) };
    let files = project.scripts_mentioning(name)?;
    let uses: Vec<Node> = files
        .iter()
        .flat_map(|it| it.named(name))
        .map(Node::expression)
        .filter(|it| it.binding() == Some(binding) || project.meaning(*it) == Meaning::Symbol(binding))
        .collect();
    if let Some(asked) = uses.iter().find(|it| is_asked_its_name(**it) || is_shown(project, **it)) {
        return seen(asked.parent());
    }
    let builds = code.kind() == Kind::Class || uses.iter().any(|it| it.call().is_some_and(|it| it.is(Manner::Builds)));
    let escapes = uses.iter().any(|it| !it.is_write() && it.call().is_none() && it.role() != Role::Object);
    let asks_name = |member: &Node| {
        member.child(Role::Object).is_some_and(|object| {
            builds && object.is_in(Table::ClassOf)
                || escapes && object.binding().is_some_and(may_hold_a_function)
                || object.is_in(Table::Introspection) && object.name() != "name"
                || object.is_in(Table::PerFunction)
        })
    };
    let mut names =
        project.scripts_mentioning("name")?.into_iter().flat_map(|it| it.named("name")).map(Node::expression);
    if let Some(asked) = names.find(asks_name) {
        return seen(asked);
    }
    let is_object = |it: &Node<'p>| {
        let made = it
            .child(Role::Callee)
            .and_then(|_| project.callee(*it))
            .into_iter()
            .flat_map(|it| handed_back(it, Kind::Return));
        [*it].into_iter().chain(made).any(|it| project.value(it) == Meaning::Instance(code))
    };
    let printed =
        files.iter().filter(|_| builds).flat_map(|it| it.root().descendants()).filter(|it| is_shown(project, *it));
    { printed }.find(is_object).map_or(Ok(()), |it| seen(it.parent()))
}

fn is_asked_its_name(code: Node) -> bool {
    let pattern = code.parent().child(Role::Target).filter(|it| code.role() == Role::Value && it.kind() == Kind::Map);
    code.role() == Role::Object && code.parent().name() == "name"
        || pattern.is_some_and(|it| it.descendants().any(|it| it.text() == "name"))
}

/// It is called, or else nothing shows it to be data: it is asked for no member but those of a function.
fn may_hold_a_function(variable: Binding) -> bool {
    let members = || variable.mentions().filter(|it| it.role() == Role::Object).map(Node::parent);
    let is_called =
        variable.mentions().any(|it| it.call().is_some()) || members().any(|it| it.is_in(Table::CallsIndirectly));
    let is_data = members().any(|it| !it.is_in(Table::Introspection) && !it.is_in(Table::Prototype))
        || variable.writes().filter_map(Node::assigned).any(|it| it.kind() == Kind::Map || it.is(Manner::Builds));
    variable.definitions().next().is_none() && (is_called || !is_data)
}

/// Whether it is printed, by itself or in a collection.
fn is_shown(project: &Project, value: Node) -> bool {
    value.outermost_holder().receiving_call().is_some_and(|call| project.calls(call, Table::Output))
}
