//! Following a rename in quoted types and in files of declarations.

use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::{Rename, capture, strings};
use crate::bindings::Binding;
use crate::file::File;
use crate::node::Node;
use crate::source::{find_word, has_word};

impl<'p> Rename<'p, '_> {
    /// Renames the quoted types of its own file that mean the binding.
    pub(super) fn quoted_types(&mut self, binding: Binding<'p>) -> Result<(), Remark> {
        let (old, new) = (self.old, self.new);
        let is_quoted = |it: &Node| has_word(it.content(), old) && strings::is_annotation(*it);
        for string in binding.file.strings().filter(is_quoted).filter(|it| it.sees(old) == Some(binding)) {
            let content = string.content();
            let is_plain = find_word(content, old).all(|at| !content[..at].ends_with(['.', '\'', '"']));
            if !is_plain || string.sees(new).is_some() {
                return Err(strings::refusal(string, old));
            }
            self.requote(string)?;
        }
        Ok(())
    }

    /// Renames what was announced wherever it is declared again.
    pub(super) fn declarations(&mut self, near: &'p File, is_parameter: bool) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        for (path, _, text) in project.companions(near.syntax) {
            let Some(source) = project.declared_by(path).filter(|_| has_word(text, old)) else { continue };
            let (file, source) = (project.file(path)?, project.file(source)?);
            for node in file.named(old) {
                let binding = node.binding().filter(|it| it.first().import().is_none());
                let dotted = binding.map(|it| dotted_name(it.first()));
                let mut renamed = self.plan.renamed.iter().filter(|it| it.path.as_ref() == Some(&source.path));
                if let Some(binding) = binding.filter(|_| renamed.any(|it| Some(&it.old) == dotted.as_ref())) {
                    capture::none(binding, self.new)?;
                    self.plan.replace(node, self.new)?;
                    self.quoted_types(binding)?;
                    let exports =
                        file.root().descendants().filter(|it| it.role() == Role::Export && it.content() == old);
                    exports.filter(|_| binding.owner().kind() == Kind::File).try_for_each(|it| self.requote(it))?;
                } else if !is_parameter && !source.named(old).any(|it| it.is_write() && Some(dotted_name(it)) == dotted)
                {
                    return Err(node.remark(format!("cannot tell whether this declares the `{old}` renamed")));
                }
            }
        }
        Ok(())
    }
}

fn dotted_name(name: Node) -> String {
    if name.role() == Role::Name { name.parent().dotted_name() } else { name.dotted_name() }
}
