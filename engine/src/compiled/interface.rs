//! Feathers' Extract Interface, for the members that one variable's object is asked for.

use refactor_languages::compiler::{Code, Collaborator, Question};
use refactor_schemas::code::Remark;

use super::member::Layout;
use super::{Compiled, hazards};
use crate::batch::Plan;
use crate::file::File;
use crate::rename::capture;

/// The interface goes above its class, since a new file would also have to be added to a project's list.
pub fn plan(compiled: Compiled, file: &File, at: usize, name: &str) -> Result<Plan, Remark> {
    capture::usable(file.node_at(at), name)?;
    let facts: Collaborator = compiled.ask(&Question::Collaborator { path: &file.path, at, name })?;
    hazards::none(&facts.findings)?;
    let home = compiled.project.file(&facts.path)?;
    let class = home.node_at(facts.class.start);
    let layout = Layout::new(compiled, class, &facts.class);
    let (indent, inner) = (layout.indent, layout.deeper(layout.indent));
    let members =
        if facts.members.is_empty() { String::new() } else { inner.clone() + &layout.lines(&inner, &facts.members) };
    let head = layout.write(Code::Interface { access: &facts.access, name });
    let first = (1..home.line_of(facts.class.start)).rev().take_while(|line| home.is_comment(*line)).last();
    let above = first.map_or(facts.class.start, |line| home.line_span(line).start + home.indentation(line).len());
    let mut plan = Plan::default();
    plan.rewrite(&file.path, facts.declared, name.into());
    plan.rewrite(
        &home.path,
        above..above,
        [&head, &layout.block(indent, &members), layout.ending, layout.ending, indent].concat(),
    );
    plan.also(
        &home.path,
        facts.bases_end..facts.bases_end,
        layout.write(Code::Base { name, is_first: !facts.has_bases }),
    );
    Ok(plan)
}
