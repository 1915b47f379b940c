//! Renaming whatever the compiler binds to one symbol.

use refactor_languages::compiler::{Question, Reach, Symbol};
use refactor_schemas::code::Remark;

use super::{Compiled, hazards};
use crate::batch::Plan;
use crate::node::Node;
use crate::project::is_test_support;
use crate::rename::{capture, strings};

pub fn plan(compiled: Compiled, at: Node, new: &str) -> Result<Plan, Remark> {
    let (project, file) = (compiled.project, at.file);
    capture::usable(at, new)?;
    let symbol: Symbol = compiled.ask(&Question::Symbol { path: &file.path, at: at.span().start, name: new })?;
    let old = symbol.name.as_str();
    if old == new {
        return Err(at.remark(format!("it is already called `{new}`")));
    }
    if symbol.mentions.iter().any(|(path, _)| is_test_support(path)) {
        return Err(at.remark(format!("`{old}` belongs to the helpers of the written tests")));
    }
    hazards::none(&symbol.findings)?;
    match symbol.reach {
        Reach::Inside => {}
        Reach::Callers => strings::not_in_companions(project, file, old, |_, text, at| {
            text[..at].trim_end().ends_with(['(', ',']) && text[at + old.len()..].trim_start().starts_with(':')
        })?,
        Reach::Anywhere => strings::not_beside_source(project, file, old)?,
    }
    let mut plan = Plan::default();
    for (path, span) in symbol.mentions {
        project.file(&path)?;
        plan.rewrite(&path, span, new.into());
    }
    symbol.owners.iter().for_each(|(path, owner)| plan.announce(path, owner, [old, new]));
    Ok(plan)
}
