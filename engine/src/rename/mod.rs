//! Renaming a variable, parameter, function, class or member, with everything that refers to it.

pub mod capture;
mod declarations;
mod destinations;
pub mod family;
mod fields;
pub mod globals;
mod members;
mod narrowing;
mod origins;
mod parameters;
mod records;
pub mod reflection;
mod shown;
mod stores;
pub mod strings;

use refactor_languages::tree::{Kind, Role, Takes};
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::{Project, is_test_support};

enum Subject<'p> {
    Variable(Binding<'p>),
    /// A class, and an identifier that names the member of its objects.
    Member(Node<'p>, Node<'p>),
}

pub fn plan<'p>(project: &'p Project, at: Node<'p>, new: &str) -> Result<Plan, Remark> {
    let subject = subject(project, at)?;
    let first = match subject {
        Subject::Variable(binding) => binding.first(),
        Subject::Member(_, named) => named,
    };
    let old = first.text();
    // A mangled member stays within its class, so it may be renamed, also to another such name.
    let may_mangle = matches!(subject, Subject::Member(..)) && family::is_mangled(first);
    for (node, name) in [(at, new), (first, old)] {
        let is_mangled = may_mangle && node.file.syntax.mangled("", name).is_some();
        capture::usable(node, if is_mangled { name.trim_start_matches('_') } else { name })?;
    }
    if old == new {
        return Err(at.remark(format!("it is already called `{new}`")));
    }
    if is_test_support(&first.file.path) {
        return Err(first.remark(format!("`{old}` belongs to the helpers of the written tests")));
    }
    let mut rename = Rename { project, old, new, plan: Plan::default() };
    match subject {
        Subject::Member(class, named) => rename.member(class, named)?,
        Subject::Variable(binding) if binding.owner().kind() == Kind::File => rename.global(binding)?,
        Subject::Variable(binding) => match binding.parameter() {
            Some(parameter) => rename.parameter(parameter)?,
            None => {
                rename.definition_name_is_unseen(binding, &binding.mentions().collect::<Vec<_>>())?;
                rename.variable(binding)?;
            }
        },
    }
    if !rename.plan.renamed.is_empty() {
        rename.declarations(first.file, first.parent().passing().is_some())?;
    }
    Ok(rename.plan)
}

/// The definition that the identifier leads to.
fn subject<'p>(project: &'p Project, at: Node<'p>) -> Result<Subject<'p>, Remark> {
    let by_keyword = || {
        let parameter = project.parameter_for(at.parent().child(Role::Value)?);
        let built = || project.value(at.parent().parent().child(Role::Callee)?).as_class();
        let field = || project.ancestors(built()?).into_iter().find_map(|class| class.holds(at.text()));
        parameter.map_or_else(field, |it| it.child(Role::Name)?.binding())
    };
    let binding = match project.meaning(at.expression()) {
        _ if at.binding().is_some_and(|binding| binding.writes().all(is_aliased)) => at.binding(),
        Meaning::Symbol(binding) => Some(binding),
        _ if at.kind() == Kind::Label && at.parent().kind() == Kind::Keyword => by_keyword(),
        _ => None,
    };
    let holder = || {
        let object = at.expression().child(Role::Object)?;
        let traced = || origins::Tracer::new(project).origins(object).objects.iter().find_map(Meaning::class);
        if family::is_mangled(at) { family::enclosing_class(at) } else { traced() }
    };
    let subject = match binding {
        Some(binding) if binding.owner().kind() == Kind::Class => {
            Some(Subject::Member(binding.owner(), binding.first()))
        }
        Some(binding) => Some(Subject::Variable(binding)),
        None => holder().map(|class| Subject::Member(class, at)),
    };
    subject.ok_or_else(|| at.remark(format!("`{}` cannot be traced to anything that the project defines", at.text())))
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
        if binding.owner().kind() == Kind::File || binding.definitions().any(|it| it.kind() == Kind::Class) {
            self.quoted_types(binding)?;
        }
        binding.mentions().try_for_each(|mention| self.plan.replace(mention, self.new))
    }

    /// Renames the word in a string that is known to mean it.
    fn requote(&mut self, string: Node<'p>) -> Result<(), Remark> {
        self.plan.replace(string, strings::reworded(string, self.old, self.new))
    }

    /// Tells callers about the new name. `owner` is the dotted name of its class or function, or empty.
    fn announce(&mut self, file: &File, owner: &str) {
        self.plan.announce(&file.path, owner, [self.old, self.new]);
    }
}

/// Whether an import binds this name with `as`.
fn is_aliased(name: Node) -> bool {
    name.import().is_some_and(|import| match import.takes {
        Takes::Member(member) => member != name.id,
        _ => import.module != name.text(),
    })
}
