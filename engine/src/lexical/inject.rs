//! Making a dependency an optional parameter. A function takes any number of arguments, so every call has to be seen.

use refactor_languages::lexical::Piece;
use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{Kind, Manner, Passing, Role, Takes};
use refactor_schemas::code::Remark;

use super::is_static;
use super::reach::{nothing_dispatches, owner_of, stays_inside};
use crate::batch::Plan;
use crate::inject::dependency_at;
use crate::node::Node;
use crate::project::Project;
use crate::rename::{capture, strings};

pub fn inject<'p>(project: &'p Project, at: Node<'p>, name: &str) -> Result<Plan, Remark> {
    let start = at.descendants().find(|it| it.is_identifier()).filter(|_| at.is_identifier() || at.is(Manner::Builds));
    let dependency = dependency_at(start.ok_or_else(|| at.remark("no call or value starts here"))?)?;
    let (file, origin) = (at.file, origin_of(dependency));
    let function = dependency.owners().find(|it| it.is_definition()).filter(|it| it.kind() == Kind::Function);
    let function = function.filter(|it| it.child(Role::Body).is_some_and(|body| body.contains(dependency)));
    let function =
        function.ok_or_else(|| dependency.remark("this is not inside a named function, so nothing can pass it in"))?;
    capture::usable(at, name)?;
    let is_own = origin.binding().is_some_and(|it| function.contains(it.owner()));
    if !origin.is_identifier()
        || is_own
        || [Table::Receiver, Table::PerFunction, Table::ImportsByName].into_iter().any(|it| origin.is_in(it))
    {
        return Err(
            origin.remark(format!("`{}` is passed in or made here, so it is no hidden dependency", origin.text()))
        );
    }
    is_static(function)?;
    if let Some(taken) = file.named(name).find(|it| it.is_variable() && function.contains(*it)) {
        return Err(taken.remark(format!("`{name}` is already a name here")));
    }
    takes_another_parameter(project, function)?;

    // One value cannot stand for several calls, nor for one that depends on its arguments or is made for its effect.
    let is_repeated = dependency
        .ancestors()
        .take_while(|it| *it != function)
        .any(|it| matches!(it.kind(), Kind::ForEach | Kind::While | Kind::Lambda));
    let builds = dependency.is(Manner::Builds);
    let is_value = dependency.kind() == Kind::Call
        && !is_repeated
        && dependency.parent().kind() != Kind::Statement
        && (builds || dependency.child(Role::Argument).is_none());
    let replaced = if is_value { dependency } else { origin };
    if replaced.is(Manner::Shorthand)
        || replaced.parent().kind() == Kind::Arithmetic
            && replaced.parent().children().count() == 2
            && replaced == origin
    {
        return Err(replaced.remark(format!("`{}` has to stay a plain name here", replaced.text())));
    }
    let code = file.piece(Piece::OrElse {
        name,
        fallback: replaced.text(),
        is_object: builds || !is_value && dependency != origin,
    });
    let stands_apart = matches!(replaced.role(), Role::Argument | Role::Value)
        && replaced.parent().kind() != Kind::Spread
        || replaced.outer_span() != replaced.span();
    let (code, statement) = (if stands_apart { code } else { format!("({code})") }, replaced.statement());
    let mut plan = Plan::default();
    plan.replace(
        replaced,
        if statement.span().start == replaced.span().start { statement.opening(code) } else { code },
    )?;
    add_parameter(&mut plan, function, &file.piece(Piece::Optional(name)));
    Ok(plan)
}

fn origin_of(dependency: Node<'_>) -> Node<'_> {
    std::iter::successors(Some(dependency), |it| it.child(Role::Callee).or(it.child(Role::Object)))
        .last()
        .unwrap_or(dependency)
}

fn add_parameter(plan: &mut Plan, function: Node, parameter: &str) {
    let (file, list) = (function.file, function.outer_span());
    match function.parameters().last() {
        Some(only)
            if file.text().as_bytes()[list.end - 1] != b')'
                || list.end > function.child(Role::Body).map_or(0, |it| it.span().start) =>
        {
            plan.also(&file.path, only.span(), format!("({}, {parameter})", only.text()));
        }
        Some(last) => {
            let gap =
                if last.starts_line() { [file.ending(last.line()), last.indentation()].concat() } else { " ".into() };
            plan.also(&file.path, last.span().end..last.span().end, format!(",{gap}{parameter}"));
        }
        None => plan.also(&file.path, list.start + 1..list.start + 1, parameter.into()),
    }
}

fn takes_another_parameter<'p>(project: &'p Project, function: Node<'p>) -> Result<(), Remark> {
    let (file, count) = (function.file, function.parameters().count());
    let sees_all = |it: &Node| {
        it.passing() == Some(Passing::Rest) && it.parent() == function
            || it.text() == "arguments" && it.context() == Some(function)
    };
    if let Some(all) = function.descendants().find(sees_all) {
        return Err(all.remark(format!("`{}` would take in the new argument", all.text())));
    }
    let called = function.class().filter(|_| function.is_constructor()).unwrap_or(function);
    let is_passed =
        called.role() == Role::Argument || called.child(Role::Decorator).or(function.child(Role::Decorator)).is_some();
    let is_member = called.class().is_some()
        || called.parent().kind() != Kind::File
            && called.parent().child(Role::Target).is_none_or(|it| !it.is_identifier())
            && !called.is_statement();
    let is_hook = is_member && (called.is_in(Table::CommonMembers) || called.is_in(Table::ProtocolMembers));
    let foreign = called
        .class()
        .and_then(|class| project.ancestors(class).into_iter().flat_map(|it| project.foreign_bases(it)).next());
    let is_option = called
        .ancestors()
        .find(|it| !matches!(it.kind(), Kind::Pair | Kind::Map))
        .is_some_and(|it| it.kind() == Kind::Call);
    if is_passed || is_hook || is_option || foreign.is_some() || function.is(Manner::Property) {
        return Err(function.remark(format!("`{}` is called by something that decides its arguments", called.name())));
    }
    if is_member {
        nothing_dispatches(project, called.name())?;
        stays_inside(project, owner_of(project, called).as_slice(), called.name())?;
        let holder = called.outermost_holder().parent().child(Role::Target).and_then(Node::binding);
        if let Some(passed) = holder.and_then(|it| it.mentions().find(|it| it.role() == Role::Argument)) {
            return Err(
                passed.remark(format!("this hands `{}` to something that decides its arguments", called.name()))
            );
        }
    }
    let mut names = vec![called.name()];
    for importer in project.scripts_mentioning(file.syntax.module_name(&file.path))? {
        let own = importer
            .tree
            .imports
            .iter()
            .filter(|it| project.find_module(importer, &it.module) == Found::Path(file.path.clone()));
        let takes_it = |takes| {
            if let Takes::Member(key) = takes {
                importer.node(key).text() == called.name()
            } else {
                !is_member || called.name() == "default"
            }
        };
        names.extend(own.filter(|it| takes_it(it.takes)).map(|it| importer.node(it.bound).text()));
    }
    for name in names {
        let files = project.scripts_mentioning(name)?;
        if let Some(string) =
            files.iter().filter(|it| !it.is_test).flat_map(|it| it.strings()).find(|it| it.content() == name)
        {
            return Err(strings::refusal(string, name));
        }
        if let Some(odd) = files.iter().flat_map(|it| it.named(name)).find(|it| !leaves_room(*it, count)) {
            return Err(odd.remark(format!(
                "`{name}` may get more arguments through this, and one would land in the new parameter"
            )));
        }
    }
    Ok(())
}

/// Whether this mention cannot lead to a call with more than `count` arguments.
fn leaves_room(name: Node, count: usize) -> bool {
    let (whole, around) = (name.expression(), name.expression().parent());
    if let Some(call) = whole.call() {
        // As a tag, it gets an argument for each gap in the text.
        let is_tag = !call.is(Manner::Builds) && !call.text().ends_with(')');
        return !is_tag && call.positional().count() <= count && call.positional().all(|it| it.kind() != Kind::Spread);
    }
    let store =
        whole.ancestors().find(|it| !matches!(it.kind(), Kind::Map | Kind::Pair)).and_then(|it| it.child(Role::Target));
    let is_exported = name.is(Manner::Listed) && (name.is(Manner::Shorthand) || name.is_write())
        || name.file.main_export() == Some(name)
        || store.is_some_and(|it| {
            crate::source::has_word(it.text(), "exports")
                && (name.is(Manner::Shorthand)
                    || it.name() == name.text()
                    || around.child(Role::Key).is_some_and(|it| it.text() == name.text()))
        });
    let is_type = name.ancestors().chain([name]).any(|it| it.role() == Role::Annotation);
    let is_overload = around.is(Manner::Abstract);
    let is_defined =
        matches!(whole.role(), Role::Target | Role::Name | Role::Key) && around.kind() != Kind::Index && !is_overload;
    let is_holder = whole.role() == Role::Object
        && around.kind() == Kind::Member
        && !around.is_in(Table::CallsIndirectly)
        && !around.is_in(Table::LengthMembers);
    is_exported || is_type || is_defined || is_holder || matches!(around.kind(), Kind::Compare | Kind::Import)
}
