//! Seams for a dependency that has a type. Without a stand-in, the same code runs at the same time, and as often.

use std::ops::Range;

use refactor_languages::compiler::{Code, Dependency, Field, Mode, Question};
use refactor_languages::phrase::Phrase;
use refactor_schemas::code::Remark;

use super::member::{Layout, Method};
use super::{Compiled, hazards};
use crate::batch::Plan;
use crate::file::File;
use crate::node::Node;
use crate::rename::{capture, strings};

/// Makes what starts at the offset an optional, last parameter.
pub fn plan(compiled: Compiled, file: &File, at: usize, name: &str) -> Result<Plan, Remark> {
    let (node, facts) = facts(compiled, file, at, name)?;
    let (receiver, layout) = (&facts.receiver, Layout::new(compiled, node, &facts.home.member));
    hazards::none(&facts.against_parameter)?;
    // Views and settings use a method in ways that cannot be seen, and have classes built for them.
    let outside =
        if receiver.is_private { Ok(()) } else { strings::not_beside_source(compiled.project, file, &receiver.name) };
    let is_bare = receiver.last.as_ref().is_none_or(Range::is_empty);
    let keeps_bare = receiver.is_constructor && is_bare && (receiver.is_sought || outside.is_err());
    if !keeps_bare {
        outside?;
    }

    let (r#type, replaced, with) = substitute(&layout, &facts, name);
    let parameter = file.write(Phrase::Optional { name, class: Some(r#type) });
    let head = layout.write(Code::Constructor { modifiers: &receiver.modifiers, class: &receiver.name });
    let handing_over = [
        &layout.write(Code::HandingOver { name }),
        &layout.block(layout.indent, ""),
        layout.ending,
        layout.ending,
        layout.indent,
    ]
    .concat();
    let bare = if keeps_bare { format!("){handing_over}{head}(") } else { String::new() };
    let mut plan = Plan::default();
    match (&receiver.field, &facts.own_local) {
        (Some(field), _) => {
            plan.rewrite(&file.path, field.initialiser.clone(), String::new());
            let constructor = receiver.last.is_none().then(|| format!("{head}({bare}{parameter})"));
            let value =
                [&file.text()[facts.span.start..replaced.start], &with, &file.text()[replaced.end..facts.span.end]];
            store(&mut plan, &layout, field, &value.concat(), constructor);
        }
        (None, Some(declaration)) if Some(r#type) == facts.optional.as_deref() => {
            plan.rewrite(
                &file.path,
                declaration.clone(),
                file.write(Phrase::Assign { targets: &[name], value: &with }),
            );
        }
        _ => plan.rewrite(&file.path, replaced, with),
    }
    if let Some(last) = &receiver.last {
        let line = file.line_of(last.start);
        let is_apart = file.line_span(line).start + file.indentation(line).len() == last.start;
        let lead = match (is_bare, is_apart) {
            (true, _) => bare,
            (false, true) => [",", layout.ending, file.indentation(line)].concat(),
            (false, false) => ", ".into(),
        };
        plan.also(&file.path, last.end..last.end, lead + &parameter);
    }
    Ok(plan)
}

/// Feathers' Extract and Override Call.
pub fn plan_override(compiled: Compiled, file: &File, at: usize, name: &str) -> Result<Plan, Remark> {
    let (node, facts) = facts(compiled, file, at, name)?;
    hazards::none(&facts.against_method)?;
    let intricate = || node.remark("this does more than pass values of known types; give it a variable first");
    let (variables, layout) =
        (facts.variables.as_ref().ok_or_else(intricate)?, Layout::new(compiled, node, &facts.home.member));
    let typed = |(name, r#type): &(String, String)| {
        layout.write(Code::Passed { mode: Mode::Value, r#type: Some(r#type), name })
    };
    let (parameters, arguments): (Vec<_>, Vec<_>) = variables.iter().map(|it| (typed(it), it.0.as_str())).unzip();
    let indent = layout.deeper(layout.indent);
    let value = file.shifted(facts.span.clone(), [node.statement().indentation(), &indent], Vec::new());
    let body = if facts.gives.is_some() {
        file.write(Phrase::Return(&[&value]))
    } else {
        layout.write(Code::Statement(&value))
    };
    let mut plan = Plan::default();
    plan.rewrite(
        &file.path,
        facts.span.clone(),
        format!("{}({})", layout.callee(&facts.home, name, &parameters), arguments.join(", ")),
    );
    let method = Method { name, is_overridable: true, is_async: false, gives: facts.gives.as_deref(), parameters };
    layout.define(&mut plan, &facts.home, &method, &(indent + &body));
    Ok(plan)
}

fn facts<'p>(compiled: Compiled, file: &'p File, at: usize, name: &str) -> Result<(Node<'p>, Dependency), Remark> {
    let node = file.node_at(at);
    capture::usable(node, name)?;
    let facts: Dependency = compiled.ask(&Question::Dependency { path: &file.path, at, name })?;
    hazards::none(&facts.findings)?;
    Ok((node, facts))
}

/// The type of the parameter, the code that it stands in for, and what goes there.
fn substitute<'a>(layout: &Layout, facts: &'a Dependency, name: &str) -> (&'a str, Range<usize>, String) {
    let text = |span: &Range<usize>| &layout.file.text()[span.clone()];
    let or_else = |span| layout.file.write(Phrase::OrElse { name, fallback: text(span) });
    let placed = |code: String| if facts.stands_apart { code } else { format!("({code})") };
    // One value cannot stand for several calls, nor for one that depends on its arguments or is made for its effect.
    let value = facts.optional.as_deref().filter(|_| !facts.is_repeated && facts.takes.is_empty());
    match (value, &facts.callee) {
        (Some(r#type), _) => (r#type, facts.span.clone(), placed(or_else(&facts.span))),
        (None, Some(callee)) => (&facts.function, callee.clone(), format!("({})", or_else(callee))),
        (None, None) => {
            let made = layout.write(Code::CallOrElse { name, fallback: text(&facts.span) });
            (&facts.function, facts.span.clone(), placed(made))
        }
    }
}

/// Sets the field first thing in the constructor, which is written if its header is given.
fn store(plan: &mut Plan, layout: &Layout, field: &Field, value: &str, constructor: Option<String>) {
    let statement = layout.file.write(Phrase::Assign { targets: &[&field.name], value });
    let line = layout.deeper(layout.indent) + &statement;
    match constructor {
        Some(header) => layout.add_after(plan, field.at, &(header + &layout.block(layout.indent, &line))),
        None => {
            let at = layout.past_comment(field.at);
            let is_apart = at == layout.file.line_end(layout.file.line_of(at));
            plan.also(
                &layout.file.path,
                at..at,
                if is_apart { [layout.ending, &line].concat() } else { format!(" {statement}") },
            );
        }
    }
}
