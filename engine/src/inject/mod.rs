//! Making a dependency an optional parameter. Without it, the same code runs at the same time, and as often.

mod signature;
mod timing;

use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::node::Node;
use crate::project::Project;
use crate::rename::capture;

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
    comes_from_outside(function, dependency)?;
    signature::takes_another_parameter(project, function, name)?;

    // One value cannot stand for several calls, nor for one that depends on its arguments or is made for its effect.
    let callee = dependency.child(Role::Callee);
    let class = callee.filter(|callee| project.value(*callee).as_class().is_some());
    let is_its_local = function.holds(name).is_some_and(|local| timing::is_only_set_to(local, dependency));
    let is_value = timing::repetitions(dependency).next().is_none()
        && dependency.parent().kind() != Kind::Statement
        && (is_its_local || class.is_some() || dependency.child(Role::Argument).is_none());
    let replaced = callee.filter(|_| !is_value).unwrap_or(dependency);

    let mut plan = Plan::default();
    if is_its_local {
        let statement = dependency.statement();
        let span = file.line_span(statement.line()).start..statement.span().end;
        plan.rewrite(&file.path, span, default_above(statement, replaced, name));
    } else {
        capture::unused(file, &[function.child(Role::Body).unwrap_or(function).scope()], name)?;
        if let Some(taken) = dependency.sees(name).filter(|it| function.contains(it.owner())) {
            return Err(taken.first().remark(format!("`{name}` is already a name here")));
        }
        substitute(&mut plan, replaced, timing::earliest_statement(project, function, replaced), name)?;
    }
    let is_typed = function.descendants().any(|it| it.role() == Role::Annotation && it.scope() == function.scope());
    let class = class.filter(|_| is_value && is_typed).map(Node::text);
    signature::add_parameter(&mut plan, function, &file.write(Phrase::Optional { name, class }));
    Ok(plan)
}

/// The default is worked out above the statement `first` where that reads better, and else on the spot.
fn substitute(plan: &mut Plan, replaced: Node, first: Option<Node>, name: &str) -> Result<(), Remark> {
    let (file, whole) = (replaced.file, replaced.parent());
    let is_whole_value =
        whole.is_statement() && matches!(whole.kind(), Kind::Assign | Kind::Return) && replaced.role() == Role::Value;
    let stands_apart =
        replaced.role() == Role::Argument || whole.kind() == Kind::Keyword || replaced.outer_span() != replaced.span();
    let inline = file.write(Phrase::OrElse { name, fallback: replaced.text() });
    let fits = file.line(replaced.line()).len() + inline.len() - replaced.text().len() <= file.width()
        && replaced.line() == replaced.last_line();
    match first.filter(|first| first.starts_line() && !(is_whole_value && fits)) {
        Some(first) => {
            let start = file.line_span(first.first_line_with_comments()).start;
            plan.also(&file.path, start..start, default_above(first, replaced, name) + file.ending(first.line()));
            plan.replace(replaced, name)
        }
        None => plan.replace(replaced, if is_whole_value || stands_apart { inline } else { format!("({inline})") }),
    }
}

/// The lines that give the parameter its default, at the depth of that statement.
fn default_above(statement: Node, default: Node, name: &str) -> String {
    let (file, indent) = (statement.file, statement.indentation());
    let inner = [indent, file.level(statement.parent())].concat();
    let value = file.shifted(default.span(), [default.statement().indentation(), &inner], Vec::new());
    let value = if default.outer_span() != default.span() && value.contains(['\n', '\r']) {
        format!("({value})")
    } else {
        value
    };
    let test = file.write(Phrase::If(&file.write(Phrase::IsNothing(name))));
    let store = file.write(Phrase::Assign { targets: &[name], value: &value });
    [indent, &test, file.ending(statement.line()), &inner, &store].concat()
}

fn comes_from_outside(function: Node, dependency: Node) -> Result<(), Remark> {
    let origin = std::iter::successors(Some(dependency), |it| it.child(Role::Callee).or(it.child(Role::Object))).last();
    let origin = origin.unwrap_or(dependency);
    let is_own = |binding: Binding| function.contains(binding.owner()) && binding.first().import().is_none();
    if !origin.is_identifier() || origin.binding().is_some_and(is_own) {
        return Err(
            origin.remark(format!("`{}` is passed in or made here, so it is no hidden dependency", origin.text()))
        );
    }
    if origin.is_in(Table::Super) || origin.is_in(Table::ReadsOwnScope) {
        return Err(origin.remark(format!("`{}` depends on where it is called", origin.text())));
    }
    let mut parts = dependency.descendants();
    let effect = parts.find(|it| matches!(it.kind(), Kind::Yield | Kind::Assign));
    effect.map_or(Ok(()), |it| Err(it.remark(format!("`{}` would be skipped along with the call", it.text()))))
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
