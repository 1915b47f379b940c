//! Whether a new name would change what any name in a file means.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Access, FILE_SCOPE, Kind, ScopeId};
use refactor_schemas::code::Remark;

use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::stars;
use crate::node::Node;

pub fn usable(at: Node, name: &str) -> Result<(), Remark> {
    at.file.syntax.objection_to(name).map_or(Ok(()), |objection| Err(at.remark(format!("`{name}` {objection}"))))
}

pub fn none(binding: Binding, new: &str) -> Result<(), Remark> {
    let (file, old) = (binding.file, binding.name());
    binding.mentions().try_for_each(|mention| unhidden(mention, new))?;
    let redirects = binding.mentions().filter(|it| matches!(it.kind(), Kind::Name(Access::Global | Access::Outer)));
    unused(file, &redirects.map(Node::scope).chain([binding.scope()]).collect::<Vec<_>>(), new)?;
    // At the top of a file or class, one name can be now this variable and now a namesake further out.
    let is_global = binding.scope() == FILE_SCOPE;
    let has_namesake = file.syntax.lists(Table::Builtins, old)
        || stars(file).next().is_some()
        || !is_global && file.global(old).is_some();
    let is_conditional = is_global && binding.first().parent().parent().kind() != Kind::File;
    let unsure = binding.early_read().or(is_conditional.then(|| binding.first())).filter(|_| has_namesake);
    let from_class = file.named(old).filter(|_| is_global).find_map(early_in_class);
    unsure.or(from_class).map_or(Ok(()), |read| Err(read.remark(format!("`{old}` may mean either of two things here"))))
}

/// Under the new name, the mention must not find something nearer.
pub fn unhidden(mention: Node, new: &str) -> Result<(), Remark> {
    let file = mention.file;
    let Some(scope) = file.searched(mention.scope(), mention.text()).into_iter().find(|it| file.claims(*it, new))
    else {
        return Ok(());
    };
    let taken = file.binding_in(scope, new).map_or(mention, Binding::first);
    Err(taken.remark(format!("`{new}` is already a name here")))
}

/// No look-up of the name may pass through one of these scopes.
pub fn unused(file: &File, scopes: &[ScopeId], name: &str) -> Result<(), Remark> {
    let passes = |node: &Node| {
        let falls_through = scopes.contains(&FILE_SCOPE) && early_in_class(*node).is_some();
        falls_through || file.searched(node.scope(), name).iter().any(|scope| scopes.contains(scope))
    };
    let captured = file.named(name).filter(|node| node.kind() != Kind::Label).find(passes);
    captured.map_or(Ok(()), |node| Err(node.remark(format!("`{name}` is already used here for something else"))))
}

fn early_in_class(node: Node<'_>) -> Option<Node<'_>> {
    node.binding().filter(|binding| binding.owner().kind() == Kind::Class)?.early_read()
}
