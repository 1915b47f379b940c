//! Making a dependency an optional parameter. Without it, the same code runs at the same time, and as often.

use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Passing, Role};
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;
use crate::rename::{capture, reflection};

/// The first call in the chain that the identifier is part of, or the whole chain if it calls nothing.
pub fn dependency_at(at: Node<'_>) -> Result<Node<'_>, Remark> {
    let outwards =
        |it: &Node<'_>| it.kind() != Kind::Call && (it.role() == Role::Callee || it.parent().kind() == Kind::Member);
    let whole = std::iter::successors(Some(at), |it| outwards(it).then(|| it.parent())).last().unwrap_or(at);
    let is_read =
        matches!(whole.kind(), Kind::Call | Kind::Member) || whole.is_identifier() && whole.kind() != Kind::Label;
    let mut around = whole.ancestors().chain([whole]);
    let is_special = around.any(|it| it.kind() == Kind::Pattern || matches!(it.role(), Role::Annotation | Role::Name));
    if !is_read || is_special || whole.role() == Role::Target || whole.is_write() {
        return Err(at.remark(format!("`{}` is no call, and no value that the code reads", at.text())));
    }
    Ok(whole)
}

pub fn plan<'p>(project: &'p Project, at: Node<'p>, name: &str) -> Result<Plan, Remark> {
    let (dependency, file) = (dependency_at(at)?, at.file);
    let function = dependency.owners().find(|it| it.is_definition()).filter(|it| it.kind() == Kind::Function);
    let function =
        function.ok_or_else(|| dependency.remark("this is not inside a function, so nothing can pass it in"))?;
    capture::usable(at, name)?;
    takes_another_parameter(project, function, name)?;

    // One value cannot stand for several calls, nor for one that depends on its arguments or is made for its effect.
    let around = || dependency.ancestors().take_while(|it| *it != function);
    let repeats = |it: &Node| match it.kind() {
        Kind::ForEach => !it.child(Role::Value).is_some_and(|value| value.contains(dependency)),
        kind => matches!(kind, Kind::While | Kind::Comprehension | Kind::Lambda),
    };
    let repetition = around().filter(repeats).last();
    let class = dependency.child(Role::Callee).and_then(|callee| project.value(callee).as_class());
    let is_value = repetition.is_none()
        && dependency.parent().kind() != Kind::Statement
        && (class.is_some() || dependency.child(Role::Argument).is_none());
    let replaced = dependency.child(Role::Callee).filter(|_| !is_value).unwrap_or(dependency);
    comes_from_outside(function, dependency)?;

    let (mut plan, statement) = (Plan::default(), dependency.statement());
    let ending = file.ending(statement.line());
    let default = |near: Node<'p>| {
        let (indent, inner) = (near.indentation(), [near.indentation(), file.level(function)].concat());
        let value = file.shifted(replaced.span(), [statement.indentation(), &inner], Vec::new());
        let test = file.write(Phrase::If(&file.write(Phrase::IsNothing(name))));
        [indent, &test, ending, &inner, &file.write(Phrase::Assign { targets: &[name], value: &value })].concat()
    };
    if function.holds(name).is_some_and(|local| is_only_set_to(local, replaced)) {
        let lines = file.span_of(&(statement.line()..=statement.last_line()));
        plan.rewrite(&file.path, lines.start..statement.span().end, default(statement));
    } else {
        capture::unused(file, &[function.child(Role::Body).unwrap_or(function).scope()], name)?;
        if let Some(taken) = dependency.sees(name).filter(|it| function.contains(it.owner())) {
            return Err(taken.first().remark(format!("`{name}` is already a name here")));
        }
        let first = repetition.map_or(statement, Node::statement);
        let is_whole_value =
            replaced.role() == Role::Value && replaced.parent() == statement && statement.kind() == Kind::Assign
                || replaced.parent().kind() == Kind::Return;
        let inline = file.write(Phrase::OrElse { name, fallback: replaced.text() });
        let fits = file.line(replaced.line()).len() + inline.len() - replaced.text().len() <= file.width()
            && replaced.line() == replaced.last_line();
        let may_come_before = if replaced == dependency {
            repetition.is_none() && replaced.comes_first_in(statement) && reads_are_steady(statement, replaced)
        } else {
            is_fixed(project, replaced) && (repetition.is_some() || !replaced.is_conditional_in(statement))
        };
        if may_come_before && first.starts_line() && !(is_whole_value && fits) {
            let start = file.line_span(first.first_line_with_comments()).start;
            plan.also(&file.path, start..start, default(first) + ending);
            plan.replace(replaced, name)?;
        } else {
            plan.replace(replaced, if is_whole_value { inline } else { format!("({inline})") })?;
        }
    }
    let is_typed = function.descendants().any(|it| it.role() == Role::Annotation && it.scope() == function.scope());
    let class = dependency.child(Role::Callee).filter(|_| is_value && is_typed && class.is_some()).map(Node::text);
    add_parameter(&mut plan, function, &file.write(Phrase::Optional { name, class }));
    Ok(plan)
}

fn comes_from_outside(function: Node, dependency: Node) -> Result<(), Remark> {
    let origin = std::iter::successors(Some(dependency), |it| it.child(Role::Callee).or(it.child(Role::Object))).last();
    let origin = origin.unwrap_or(dependency);
    let is_own = |binding: Binding| function.contains(binding.owner()) && binding.first().import().is_none();
    if !origin.is_identifier() || origin.binding().is_some_and(is_own) {
        return Err(origin.remark(format!("`{}` is the function's own; inject what it is made from", origin.text())));
    }
    if origin.is_in(Table::Super) || origin.is_in(Table::ReadsOwnScope) {
        return Err(origin.remark(format!("`{}` depends on where it is called", origin.text())));
    }
    let mut parts = dependency.descendants();
    let effect = parts.find(|it| matches!(it.kind(), Kind::Yield | Kind::Assign));
    effect.map_or(Ok(()), |it| Err(it.remark(format!("`{}` would be skipped along with the call", it.text()))))
}

/// Whether the local can become the parameter: one plain statement sets it, and everything that reads it comes after.
fn is_only_set_to(local: Binding, value: Node) -> bool {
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
    reads.filter_map(Node::binding).all(is_steady)
}

/// Whether looking the callee up a little sooner finds the same thing.
fn is_fixed<'p>(project: &'p Project, callee: Node<'p>) -> bool {
    let is_set_at_top = |binding: Binding| binding.writes().count() == 1 && binding.first().function().is_none();
    let is_defined = match project.meaning(callee) {
        Meaning::Symbol(binding) => is_set_at_top(binding) && binding.definitions().next().is_some(),
        meaning => matches!(meaning, Meaning::Outside(_)),
    };
    let is_at_top = |binding: Binding| is_set_at_top(binding) && binding.first().parent().parent().kind() == Kind::File;
    is_defined && callee.descendants().filter_map(Node::binding).all(is_at_top)
}

fn takes_another_parameter<'p>(project: &'p Project, function: Node<'p>, name: &str) -> Result<(), Remark> {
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
        let called = function.class().filter(|_| function.is_in(Table::Constructor)).map_or(own, Node::name);
        let uses = || project.mentioning(called).into_iter().flat_map(|it| it.named(called)).map(Node::expression);
        let mut keywords = uses().filter_map(Node::call).flat_map(|call| call.all(Role::Argument));
        if let Some(keyword) = keywords.find(|it| it.kind() == Kind::Keyword && it.name() == name) {
            return Err(keyword.remark(format!("this call already passes `{name}`")));
        }
        let is_reader = |it: &Node<'p>| {
            it.text().starts_with("__")
                || it.kind() == Kind::Label
                || matches!(project.meaning(*it), Meaning::Outside(_))
        };
        let mut readers = last_words(file, Table::Signatures)
            .flat_map(|word| project.mentioning(word).into_iter().flat_map(|it| it.named(word)));
        let may_read = |it: &Node<'p>| {
            is_reader(it)
                && !matches!(
                    it.expression().child(Role::Object).map(|it| project.value(it)),
                    Some(Meaning::Instance(_))
                )
        };
        return readers
            .find(may_read)
            .map_or(Ok(()), |it| Err(it.remark(format!("`{}` may notice a new parameter", it.text()))));
    };
    Err(function.remark(format!("`{own}` {fault}")))
}

/// Last, and on a line of its own where the last one has that.
fn add_parameter(plan: &mut Plan, function: Node, parameter: &str) {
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

impl Node<'_> {
    /// Whether it only stands in for a parameter of its function that was left out.
    pub fn is_default_of_parameter(self) -> bool {
        let is_missing = |condition: Node| {
            let subject = condition.descendants().find_map(Node::binding).filter(|it| it.parameter().is_some());
            subject.is_some_and(|it| {
                let tests = [Phrase::IsNothing(it.name()), Phrase::IsSomething(it.name()), Phrase::Not(it.name())];
                condition.text() == it.name() || tests.into_iter().any(|test| self.file.write(test) == condition.text())
            })
        };
        let statement = self.statement();
        let is_all = statement.kind() == Kind::Assign && statement.parent().children().count() == 1;
        let around = self
            .ancestors()
            .take_while(|it| statement.contains(*it))
            .chain(is_all.then(|| statement.parent().parent()));
        let mut conditions = around.filter_map(|it| match it.kind() {
            Kind::If => it.child(Role::Condition),
            Kind::Logic => it.children().next(),
            _ => None,
        });
        conditions.any(is_missing)
    }
}
