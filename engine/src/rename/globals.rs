//! Renaming what a file defines at its top, with the imports of it.

use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{FILE_SCOPE, Kind, Role, Takes};
use refactor_schemas::code::Remark;

use super::{Rename, capture, is_aliased, reflection, strings};
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::{Meaning, exports, last_words, stars};
use crate::node::Node;
use crate::project::Project;

impl<'p> Rename<'p, '_> {
    pub(super) fn global(&mut self, binding: Binding<'p>) -> Result<(), Remark> {
        let (project, home, old, new) = (self.project, binding.file, self.old, self.new);
        let named: Vec<Node> = project.all_mentioning(old)?.into_iter().flat_map(|file| file.named(old)).collect();
        if is_aliased(binding.first()) && named.iter().any(|it| it.file.path != home.path) {
            return Err(binding.first().remark(format!("other files may take the alias `{old}` from this one")));
        }
        if !project.starred(home, old).is_empty() {
            return Err(binding.first().remark(format!("an import of everything supplies `{old}` too")));
        }
        let is_ours = |node: &Node<'p>| {
            node.binding() == Some(binding) || project.meaning(node.expression()) == Meaning::Symbol(binding)
        };
        let (ours, others): (Vec<Node>, Vec<Node>) = named.into_iter().partition(is_ours);
        others.iter().try_for_each(|other| self.is_something_else(binding, *other))?;
        self.definition_name_is_unseen(binding, &project.references(binding)?)?;
        // A quoted type is renamed with the variable that it sees.
        let is_type = |it: &Node<'p>| {
            strings::is_annotation(*it) && it.sees(old).is_some() && !it.content().contains(&format!(".{old}"))
        };
        if let Some(string) = strings::holding(project, old).find(|it| strings::reaches(*it, old) && !is_type(it)) {
            return Err(strings::refusal(string, old));
        }
        strings::not_in_other_text(project, home, old)?;

        let holders = self.references(ours)?;
        for file in project.all_mentioning(old)? {
            self.exported(file, binding)?;
        }
        for holder in &holders {
            free_in(project, holder, new, binding.first())?;
            free_in_star_importers(project, holder, new, Some(old))?;
            self.module_is_unsearched(holder)?;
        }
        let is_holder = |object: &Meaning| match object {
            Meaning::Module(path) => holders.iter().any(|holder| holder.path == *path),
            Meaning::Made(maker) => home.syntax.lists(Table::ImportsByName, maker),
            _ => false,
        };
        let loaders = last_words(home, Table::ImportsByName).map(|word| format!("{word}("));
        let words = holders.iter().map(|it| it.syntax.module_name(&it.path).to_owned()).chain(loaders);
        let pickers = words.flat_map(|word| project.mentioning(&word));
        reflection::no_computed_member(project, pickers, [old, new], is_holder)?;
        self.announce(home, "");
        Ok(())
    }

    /// Renames them, and gives the files that have the name at their top.
    fn references(&mut self, nodes: Vec<Node<'p>>) -> Result<Vec<&'p File>, Remark> {
        let mut holders: Vec<&File> = Vec::new();
        for node in nodes {
            match node.binding() {
                Some(local) if node == local.first() => self.variable(local)?,
                None if node.kind() != Kind::Label => self.starred(node)?,
                None => self.plan.replace(node, self.new)?,
                Some(_) => {}
            }
            let holds = node.kind() != Kind::Label && node.binding().is_none_or(|it| it.scope() == FILE_SCOPE);
            holders.extend(Some(node.file).filter(|file| holds && holders.iter().all(|it| it.path != file.path)));
        }
        Ok(holders)
    }

    /// A mention that an import of everything supplies.
    fn starred(&mut self, mention: Node<'p>) -> Result<(), Remark> {
        let (file, old, new) = (mention.file, self.old, self.new);
        if let Some(star) = unknown_stars(self.project, file).next() {
            return Err(star.remark(format!("this import may supply `{old}` or `{new}` too")));
        }
        if file.syntax.is_private(new) && !file.syntax.is_private(old) {
            return Err(mention.remark(format!("this file imports everything, which would leave out `{new}`")));
        }
        capture::unhidden(mention, new)?;
        reflection::scope_is_unread(self.project, file.root())?;
        self.plan.replace(mention, new)
    }

    /// Follows the rename in the file's list of public names.
    fn exported(&mut self, file: &'p File, binding: Binding<'p>) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        let is_ours = match file.global(old) {
            Some(own) => own == binding || project.meaning(own.first()) == Meaning::Symbol(binding),
            None => project.starred(file, old).contains(&Meaning::Symbol(binding)),
        };
        let mut entries =
            file.root().descendants().filter(|it| is_ours && it.role() == Role::Export && it.content() == old);
        entries.try_for_each(|entry| self.requote(entry))
    }

    /// A namesake is left alone only if it cannot be the thing renamed.
    pub(super) fn is_something_else(&self, binding: Binding<'p>, node: Node<'p>) -> Result<(), Remark> {
        let (project, file, ours) = (self.project, node.file, Meaning::Symbol(binding));
        let is_unsure = if let Some(import) = node.import().filter(|import| import.takes == Takes::Member(node.id)) {
            let imported = project.imported(file, import);
            imported == ours || imported == Meaning::Unknown
        } else if let Some(object) = node.expression().child(Role::Object) {
            let is_imported =
                object.descendants().filter_map(Node::binding).take(1).any(|it| it.first().import().is_some());
            let loads = !project.uses_of(file, Table::ImportsByName).is_empty();
            match project.value(object) {
                Meaning::Module(_) => project.meaning(node.expression()) == Meaning::Unknown,
                Meaning::Unknown => {
                    loads || is_imported && project.meaning(object) == Meaning::Unknown && object.is_identifier()
                }
                Meaning::Made(_) => loads,
                _ => false,
            }
        } else {
            let is_global = node.kind() != Kind::Label && node.binding().is_none_or(|it| it.scope() == FILE_SCOPE);
            let is_lost = || stars(file).any(|star| project.find_module(file, &star.module) == Found::Unclear);
            is_global && (project.starred(file, node.text()).contains(&ours) || node.binding().is_none() && is_lost())
        };
        if is_unsure {
            Err(node.remark(format!("cannot tell whether this `{}` is the one meant", node.text())))
        } else {
            Ok(())
        }
    }

    /// Whoever is handed the module itself can reach all its names.
    fn module_is_unsearched(&self, module: &'p File) -> Result<(), Remark> {
        let (project, itself) = (self.project, Meaning::Module(module.path.clone()));
        let word = module.syntax.module_name(&module.path);
        for file in project.mentioning(word) {
            if takes_all(project, file, module) {
                reflection::scope_is_unread(project, file.root())?;
            }
            let holds_it = || file.tree.imports.iter().any(|import| project.imported(file, import) == itself);
            if let Some(reader) = reflection::evaluators(project, file).find(|it| it.is_identifier() && holds_it()) {
                return Err(reader.remark(format!("`{}` can reach any name of the module `{word}`", reader.text())));
            }
            let aliases = file.tree.imports.iter().filter_map(|import| file.node(import.bound).binding());
            let uses = aliases.flat_map(Binding::mentions).chain(file.named(word).map(Node::expression));
            let is_by_fixed_name = |node: &Node| {
                node.receiving_call()
                    .and_then(|call| call.positional().nth(1))
                    .is_some_and(|it| it.kind() == Kind::Text)
                    || node.receiving_call().is_some_and(|call| project.calls(call, Table::MemberByName))
            };
            let mut loose = uses.filter(|it| reflection::escapes(project, *it) && !is_by_fixed_name(it));
            if let Some(node) = loose.find(|it| project.meaning(*it) == itself) {
                return Err(
                    node.remark(format!("the module `{word}` is used as a value, so any of its names may be reached"))
                );
            }
        }
        Ok(())
    }
}

fn takes_all(project: &Project, importer: &File, module: &File) -> bool {
    stars(importer).any(|it| project.find_module(importer, &it.module) == Found::Path(module.path.clone()))
}

/// Where code picks or lists the module's members by name.
pub fn picks_from<'p>(project: &'p Project, module: &'p File) -> impl Iterator<Item = reflection::Pick<'p>> {
    let files = project.mentioning(module.syntax.module_name(&module.path)).into_iter();
    let picks = files.flat_map(|file| reflection::picks(project, file));
    picks.filter(|pick| matches!(&pick.object, Meaning::Module(path) if *path == module.path))
}

/// The imports of everything from modules whose names cannot be seen.
pub fn unknown_stars<'p>(project: &Project, file: &'p File) -> impl Iterator<Item = Node<'p>> {
    let unknown = stars(file).filter(|star| !matches!(project.find_module(file, &star.module), Found::Path(_)));
    unknown.map(|star| file.node(star.bound))
}

/// The top of the file must have no use for the name yet. It gets its value after `set`.
pub fn free_in<'p>(project: &'p Project, file: &'p File, name: &str, set: Node<'p>) -> Result<(), Remark> {
    capture::unused(file, &[FILE_SCOPE], name)?;
    let is_later =
        |star: &Node| star.file.path == set.file.path && star.id > set.id && (set.id == 0 || !set.contains(*star));
    let supplier =
        stars(file).map(|star| file.node(star.bound)).next().filter(|_| !project.starred(file, name).is_empty());
    if let Some(star) = supplier.or(unknown_stars(project, file).find(is_later)) {
        return Err(star.remark(format!("an import of everything may already supply `{name}`")));
    }
    if let Some(path) = file.syntax.submodule(&file.path, name, project.paths()) {
        return Err(Remark { path, line: 1, reason: format!("`{name}` is already the name of this module") });
    }
    let mut members = project.mentioning(name).into_iter().flat_map(|other| other.named(name));
    let on_module = |label: &Node<'p>| {
        let object = label.expression().child(Role::Object).map(|object| project.value(object));
        let from = label.import().map(|import| project.find_module(label.file, &import.module));
        object == Some(Meaning::Module(file.path.clone())) || from == Some(Found::Path(file.path.clone()))
    };
    let probe =
        || picks_from(project, file).filter_map(|pick| pick.name).find(|it| it.is_literal() && it.content() == name);
    members
        .find(on_module)
        .or_else(probe)
        .map_or(Ok(()), |it| Err(it.remark(format!("`{name}` is already expected of that module"))))
}

/// Files that import everything from `module` would get the new name too, which `replaces` an old one or is added.
pub fn free_in_star_importers(
    project: &Project,
    module: &File,
    name: &str,
    replaces: Option<&str>,
) -> Result<(), Remark> {
    let is_listed = module.tree.exports.is_some() && replaces.is_some_and(|old| exports(module, old));
    if !is_listed && !exports(module, name) {
        return Ok(());
    }
    let (mut modules, mut next) = (vec![module], 0);
    while let Some(&module) = modules.get(next) {
        next += 1;
        for file in project.mentioning(module.syntax.module_name(&module.path)) {
            if takes_all(project, file, module) && modules.iter().all(|it| it.path != file.path) {
                free_in(project, file, name, module.root())?;
                modules.push(file);
            }
        }
    }
    Ok(())
}
