//! Renaming a variable, parameter, function or method, with everything that refers to it.

pub mod capture;
pub mod globals;
mod methods;
mod parameters;
pub mod reflection;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role, Takes};
use refactor_schemas::code::{Remark, Renamed};

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::{Project, is_test_support};

pub fn plan<'p>(project: &'p Project, at: Node<'p>, new: &str) -> Result<Plan, Remark> {
    let binding = subject(project, at)?;
    let (first, old) = (binding.first(), binding.name());
    capture::usable(at, new)?;
    capture::usable(first, old)?;
    if old == new {
        return Err(at.remark(format!("it is already called `{new}`")));
    }
    if binding.definitions().any(|definition| definition.kind() == Kind::Class) {
        return Err(first.remark(format!("`{old}` is a class, and classes cannot be renamed")));
    }
    if is_test_support(&first.file.path) {
        return Err(first.remark(format!("`{old}` belongs to the helpers of the written tests")));
    }
    let mut rename = Rename { project, old, new, plan: Plan::default() };
    match (binding.owner().kind(), binding.parameter()) {
        (Kind::File, _) => rename.global(binding)?,
        (Kind::Class, _) => rename.method(binding)?,
        (_, Some(parameter)) => rename.parameter(parameter)?,
        _ => {
            rename.function_name_is_unseen(binding, &binding.mentions().collect::<Vec<_>>())?;
            rename.variable(binding)?;
        }
    }
    Ok(rename.plan)
}

/// The definition that the identifier leads to.
fn subject<'p>(project: &'p Project, at: Node<'p>) -> Result<Binding<'p>, Remark> {
    let by_keyword = || project.parameter_for(at.parent().child(Role::Value)?)?.child(Role::Name)?.binding();
    let binding = match project.meaning(at.expression()) {
        _ if at.binding().is_some_and(|binding| binding.writes().all(is_aliased)) => at.binding(),
        Meaning::Symbol(binding) => Some(binding),
        _ if at.kind() == Kind::Label && at.parent().kind() == Kind::Keyword => by_keyword(),
        _ => None,
    };
    binding.ok_or_else(|| {
        at.remark(format!("`{}` is not a variable, parameter or function that the project defines", at.text()))
    })
}

struct Rename<'p, 'n> {
    project: &'p Project,
    old: &'p str,
    new: &'n str,
    plan: Plan,
}

impl<'p> Rename<'p, '_> {
    /// Renames the mentions of one binding in its own file.
    fn variable(&mut self, binding: Binding<'p>) -> Result<(), Remark> {
        capture::none(binding, self.new)?;
        reflection::scope_is_unread(self.project, binding.owner())?;
        binding.mentions().try_for_each(|mention| self.plan.replace(mention, self.new))
    }

    /// Tells callers about the new name of a function, variable or parameter.
    fn announce(&mut self, named: Node<'p>) {
        let old = named.dotted_name();
        let new = format!("{}{}", old.strip_suffix(self.old).unwrap_or_default(), self.new);
        let renamed = Renamed { path: Some(named.file.path.clone()), old, new };
        self.plan.renamed.extend(Some(renamed).filter(|it| !self.plan.renamed.contains(it)));
    }

    /// A function knows its own name, and so does whatever it is handed to.
    fn function_name_is_unseen(&self, binding: Binding<'p>, references: &[Node<'p>]) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        if let Some(import) = binding.writes().find(|it| it.import().is_some() && !is_aliased(*it)) {
            return Err(import.remark(format!("`{old}` is also the name of something imported")));
        }
        for function in binding.definitions() {
            reflection::plainly_decorated(project, function)?;
            let is_test = |name| function.file.syntax.lists(Table::TestNames, name);
            if let Some(test) = references.iter().find(|it| it.file.is_test && (is_test(old) || is_test(self.new))) {
                return Err(test.remark("test runners find tests by their names"));
            }
            let mut values = references.iter().map(|it| it.expression()).filter(|it| reflection::escapes(project, *it));
            if let Some(value) = values.clone().find(|it| it.role() == Role::Object) {
                return Err(value.remark(format!("`{}` may show the name", value.parent().text())));
            }
            if values.next().is_some() {
                reflection::no_name_is_read(project, function.file)?;
            }
        }
        Ok(())
    }
}

/// Whether an import binds this name with `as`.
fn is_aliased(name: Node) -> bool {
    name.import().is_some_and(|import| match import.takes {
        Takes::Member(member) => member != name.id,
        _ => import.module != name.text(),
    })
}
