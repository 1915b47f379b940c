//! Moving statements into a function beside the one that has them, or into a method if they use their object.

mod variables;
mod ways;
mod writing;

use std::ops::RangeInclusive;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;
use variables::Variables;
use ways::Way;

use super::{is_free, is_static};
use crate::batch::Plan;
use crate::extract::{Region, Traffic};
use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use crate::rename::capture;

/// All that is known of the lines before anything is written.
struct Move<'p, 'r> {
    region: &'r Region<'p>,
    /// The statement or member that the new function goes below.
    anchor: Node<'p>,
    uses_object: bool,
    waits: bool,
    way: Way<'p>,
    variables: Variables<'p>,
}

pub fn extract<'p>(
    project: &'p Project,
    file: &'p File,
    lines: RangeInclusive<u32>,
    name: &str,
) -> Result<Plan, Remark> {
    let region = Region::on(file, lines)?;
    capture::usable(region.first(), name)?;
    let planned = Move::of(&region)?;
    if planned.anchor.class().is_none() {
        is_free(project, planned.anchor.parent(), name)?;
    } else if file.syntax.lists(Table::CommonMembers, name) {
        return Err(region
            .first()
            .remark(format!("`{name}` is a name that the language or a library may call by itself")));
    } else if let Some(taken) =
        project.scripts_mentioning(name)?.into_iter().flat_map(|it| it.named(name)).find(|it| !it.is_variable())
    {
        return Err(taken.remark(format!("`{name}` is already the name of a member")));
    }
    planned.is_never_borrowed(project)?;
    planned.plan(name)
}

/// What would go in and out, for the search for good lines.
pub fn traffic(region: &Region) -> Option<Traffic> {
    let Move { variables, way, .. } = Move::of(region).ok()?;
    let names = |all: &[crate::Binding]| all.iter().map(|it| it.name().to_owned()).collect();
    let forks = matches!(way, Way::Flag(_) | Way::Value);
    Some(Traffic { parameters: names(&variables.parameters), results: names(&variables.results), forks })
}

impl<'p, 'r> Move<'p, 'r> {
    fn of(region: &'r Region<'p>) -> Result<Self, Remark> {
        let (first, owner) = (region.first(), region.owner);
        if owner.kind() == Kind::File {
            return Err(first.remark("these lines are in no function"));
        }
        is_static(owner)?;
        super::text::is_unread(first)?;
        let is_own = |it: &Node| it.context().is_none_or(|context| !region.contains(context));
        let names = || region.nodes().filter(|it| it.is_identifier());
        let uses_object = names().filter(is_own).any(|it| it.is_in(Table::Receiver) && it.kind() != Kind::Label);
        let member = first
            .context()
            .filter(|it| uses_object && it.kind() == Kind::Function && it.is_statement() && it.class().is_some());
        let is_tied = |it: &Node| {
            let is_per_function = it.kind() != Kind::Label && it.is_in(Table::PerFunction) && is_own(it);
            is_per_function || member.is_none() && it.file.syntax.mangled("", it.text()).is_some()
        };
        if let Some(tied) = names().find(is_tied) {
            return Err(tied.remark(format!("`{}` would mean something else in another function", tied.text())));
        }
        let builds_base = |it: &Node| it.is_in(Table::Super) && it.call().is_some() && it.id > first.id;
        if let Some(late) = owner.descendants().filter(|_| uses_object).find(builds_base) {
            return Err(late.remark("there is no object to call a method on before this"));
        }
        let is_held = |it: &Node| {
            it.kind() == Kind::Goto
                || it.is(Manner::Exported)
                || it.is(Manner::Scoped) && region.statements.contains(it)
        };
        if let Some(held) = region.nodes().find(is_held) {
            return Err(held.remark("a label, an export or a resource ties this line to its place"));
        }
        let sets_field =
            |it: Node| it.role() == Role::Target && it.child(Role::Object).is_some_and(|it| it.is_in(Table::Receiver));
        if first.file.tree.dialect.is_typed && owner.is_constructor() && region.nodes().any(sets_field) {
            return Err(first.remark("the compiler wants these fields to be set in the constructor itself"));
        }
        let start = if owner.is(Manner::Immediate) { first } else { owner };
        let beside = [start].into_iter().chain(start.ancestors()).find(|it| it.is_statement() && it.parent().is_body());
        let anchor = member.or(beside).map(|it| if region.contains(it) { region.last() } else { it }).unwrap_or(owner);
        let (waits, way) = (ways::waits(region)?, Way::of(region)?);
        let variables = Variables::of(region, anchor.class().unwrap_or(anchor), way == Way::Returns)?;
        if let Some(result) = variables.results.first().filter(|_| way != Way::Onward) {
            return Err(first.remark(format!("these lines may jump away, and also set `{}` for later", result.name())));
        }
        let planned = Self { region, anchor, uses_object, waits, way, variables };
        planned.keeps_types().map(|()| planned)
    }

    /// An object that borrows the method would lack the new one.
    fn is_never_borrowed(&self, project: &Project) -> Result<(), Remark> {
        let name = self.anchor.name();
        let files = if self.anchor.class().is_some() { project.scripts_mentioning(name)? } else { Vec::new() };
        let mut uses = files.into_iter().flat_map(|file| file.named(name)).map(Node::expression);
        let borrowed = uses.find(|it| it.child(Role::Object).is_some_and(|it| it.is_in(Table::Prototype)));
        borrowed.map_or(Ok(()), |it| Err(it.remark(format!("`{name}` may run on an object of another class"))))
    }
}
