//! Following a new name into the files that import it.

use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{Kind, Manner, Role, Takes};
use refactor_schemas::code::Remark;

use super::Rename;
use crate::file::File;
use crate::node::Node;
use crate::rename::strings;
use crate::source::has_word;

impl<'p> Rename<'p, '_> {
    pub(super) fn in_importers(&mut self, home: &'p File) -> Result<(), Remark> {
        let (project, word) = (self.project, home.syntax.module_name(&home.path));
        strings::not_beside_source(project, home, self.old)?;
        let mut files = [project.scripts_mentioning(word)?, project.scripts_mentioning(self.old)?].concat();
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        for path in files.into_iter().flat_map(|file| file.root().descendants()).filter(|it| is_path(*it)) {
            let is_named = || {
                has_word(path.file.text(), self.old) && (path.kind() != Kind::Text || has_word(path.content(), word))
            };
            match (path.kind() == Kind::Text).then(|| project.find_module(path.file, path.content())) {
                Some(Found::Path(found)) if found == home.path => self.in_import(path)?,
                Some(Found::Path(_)) => {}
                _ if is_named() => {
                    return Err(path.remark(format!("`{}` may lead to the file that has `{}`", path.text(), self.old)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn in_import(&mut self, path: Node<'p>) -> Result<(), Remark> {
        let (file, old) = (path.file, self.old);
        let loaded =
            path.receiving_call().map(|call| if call.parent().kind() == Kind::Await { call.parent() } else { call });
        let import = loaded.unwrap_or(path).parent();
        if import.kind() != Kind::Import {
            return loaded.map_or(Ok(()), |whole| self.in_module_object(whole));
        }
        let hands_on = import.children().all(|it| it.import().is_none_or(|own| !import.contains(file.node(own.bound))));
        if hands_on && (import.text().contains('*') || has_word(import.text(), old)) {
            return Err(import.remark(format!("this hands `{old}` on to other files")));
        }
        for own in file.tree.imports.iter().filter(|it| import.contains(file.node(it.bound))) {
            let bound = file.node(own.bound);
            match (own.takes, bound.binding()) {
                (Takes::Member(key), _) if file.node(key).text() != old => {}
                (Takes::Member(key), Some(binding)) if key == own.bound => self.variable(binding, Some(bound))?,
                (Takes::Member(key), _) => self.plan.replace(file.node(key), self.new)?,
                (_, Some(binding)) if !bound.is(Manner::Listed) => {
                    binding.mentions().filter(|it| *it != bound).try_for_each(|it| self.in_module_object(it))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn in_module_object(&mut self, module: Node<'p>) -> Result<(), Remark> {
        match (module.parent().kind(), module.parent().child(Role::Name)) {
            (Kind::Member, Some(label)) if label.text() == self.old => self.plan.replace(label, self.new),
            (Kind::Member, _) if module.kind() != Kind::Call || module.parent().name() != "then" => Ok(()),
            (Kind::Statement, _) => Ok(()),
            _ => Err(module.remark(format!(
                "`{}` is used as a whole here, so `{}` cannot be followed",
                module.text(),
                self.old
            ))),
        }
    }
}

/// Whether it says which module to load.
fn is_path(node: Node) -> bool {
    let is_loaded = |call: Node| {
        call.positional().next() == Some(node)
            && call.child(Role::Callee).is_some_and(|it| it.file.syntax.lists(Table::ImportsByName, it.text()))
    };
    node.role() == Role::Export && node.parent().kind() == Kind::Import || node.receiving_call().is_some_and(is_loaded)
}
