//! Moving statements, or one call, into a function of their own.

mod hazards;
mod home;
mod passing;
mod region;
mod search;
mod sharing;
mod writing;

use std::ops::RangeInclusive;

use home::Home;
use passing::Passing;
use refactor_languages::phrase::Phrase;
use refactor_languages::tree::Kind;
use refactor_schemas::code::Remark;
pub use region::Region;
pub use search::{Lines, Traffic, good_ranges};

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::file::File;
use crate::flow::Flow;
use crate::node::Node;
use crate::project::Project;

pub fn plan<'p>(project: &'p Project, file: &'p File, lines: RangeInclusive<u32>, name: &str) -> Result<Plan, Remark> {
    let region = Region::on(file, lines)?;
    hazards::none(project, region.owner, &region.statements)?;
    let passing = Passing::of(project, &Flow::of(project, region.owner), &region)?;
    let home = Home::choose(project, region.owner, &region.statements, name)?;
    Ok(writing::plan(project, &region, &passing, &home))
}

/// Feathers' Extract and Override Call: the call gets a method of its own, which takes the variables that it needs.
pub fn plan_override<'p>(project: &'p Project, at: Node<'p>, name: &str) -> Result<Plan, Remark> {
    let (call, file) = (crate::inject::dependency_at(at)?, at.file);
    let method = call.owners().next().filter(|owner| owner.kind() == Kind::Function);
    let method = method.ok_or_else(|| call.remark("this is not directly inside a method"))?;
    let is_straight = |node: &Node| {
        use Kind::*;
        !matches!(node.kind(), Assign | Yield | Await | Lambda | Comprehension | Logic | If | Compare)
    };
    if let Some(part) = call.descendants().find(|node| !is_straight(node)) {
        return Err(part.remark(format!("`{}` does more than pass values; give it a variable first", part.text())));
    }
    hazards::none(project, method, &[call])?;
    let home = Home::method(project, method, name)?;
    let mut variables: Vec<Binding> = Vec::new();
    for variable in call.descendants().filter_map(Node::binding).filter(|it| it.owner() == method) {
        if let Some(write) = variable.writes().find(|write| write.function() != Some(method)) {
            return Err(write.remark(format!("an inner function changes `{}`", write.text())));
        }
        variables.extend(Some(variable).filter(|it| !variables.contains(it) && Some(*it) != home.receiver));
    }
    let indent = home.body_indentation();
    let value = file.shifted(call.span(), [call.statement().indentation(), &indent], Vec::new());
    let mut plan = Plan::default();
    let arguments: Vec<String> = variables.iter().map(|it| it.name().to_owned()).collect();
    plan.replace(call, format!("{}({})", home.callee(), arguments.join(", ")))?;
    let body = indent.clone() + &file.write(Phrase::Return(&[&value]));
    home.define(&mut plan, &variables, None, false, &body);
    Ok(plan)
}
