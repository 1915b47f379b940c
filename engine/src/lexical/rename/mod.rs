//! Renaming a variable, with the files that import or share it, or a method.

mod importers;
mod methods;
mod spelling;

use refactor_languages::lexical::Piece;
use refactor_languages::tree::{Kind, Manner, Role, Takes};
use refactor_schemas::code::Remark;

use super::{is_free_everywhere, is_global, is_on_global_object, is_static};
use crate::batch::Plan;
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::{Project, is_test_support};
use crate::rename::{capture, strings};
use crate::source::find_word;

pub fn rename<'p>(project: &'p Project, at: Node<'p>, new: &str) -> Result<Plan, Remark> {
    let old = at.text();
    if !at.is_identifier() || is_test_support(&at.file.path) {
        return Err(at.remark(format!("`{old}` is not one of the project's names")));
    }
    if old == new {
        return Err(at.remark(format!("it is already called `{new}`")));
    }
    let mut rename = Rename { project, old, new, plan: Plan::default() };
    let is_taken = at.import().is_some_and(|it| it.takes == Takes::Member(at.id));
    match (project.meaning(at.expression()), at.binding().filter(|_| at.is_variable())) {
        (Meaning::Symbol(origin), _) if origin.first().is(Manner::Exported) && (is_taken || origin.name() == old) => {
            rename.whole(origin)?
        }
        (_, Some(binding)) => rename.whole(binding)?,
        _ if at.is_variable() => return Err(at.remark(format!("`{old}` is declared nowhere in this file"))),
        _ => rename.method(at)?,
    }
    Ok(rename.plan)
}

struct Rename<'p, 'n> {
    project: &'p Project,
    old: &'p str,
    new: &'n str,
    plan: Plan,
}

impl<'p> Rename<'p, '_> {
    fn whole(&mut self, binding: Binding<'p>) -> Result<(), Remark> {
        let (file, first, is_top) = (binding.file, binding.first(), binding.owner().kind() == Kind::File);
        capture::usable(first, self.new)?;
        capture::usable(first, self.old)?;
        let is_exported = binding.writes().any(|it| it.is(Manner::Exported));
        if is_exported && !is_top {
            return Err(first.remark(format!("`{}` is also the name of a member", self.old)));
        }
        spelling::is_unseen(self.project, binding)?;
        self.variable(binding, None)?;
        let is_shared = is_top && file.tree.dialect.shares_globals;
        if is_shared {
            self.in_other_scripts(first)?;
        }
        if is_exported || is_shared {
            self.in_importers(file)?;
        }
        if first.runs_at_import() && (is_exported || is_shared || binding.definitions().next().is_some()) {
            self.plan.announce(&file.path, "", [self.old, self.new]);
        }
        if binding.parameter().is_some() {
            self.in_documentation(binding.owner());
        }
        Ok(())
    }

    /// Renames the mentions in its own file. Where one is also a key, the key stays, except at `whole`.
    fn variable(&mut self, binding: Binding<'p>, whole: Option<Node<'p>>) -> Result<(), Remark> {
        let (file, old, new) = (binding.file, self.old, self.new);
        is_static(binding.owner())?;
        binding.mentions().try_for_each(|mention| capture::unhidden(mention, new))?;
        capture::unused(file, &[binding.scope()], new)?;
        // A `var` inside the handler of that name, or one that a parameter's default does not see.
        let declared = file.tree.declarations.iter().map(|(scope, id)| (*scope, file.node(*id)));
        let stray = declared
            .filter(|(scope, it)| it.text() == old && it.binding().is_some_and(|it| it.scope() != *scope))
            .map(|it| it.1);
        let is_early = |it: &Node| {
            let own = it.binding().filter(|it| !it.first().ancestors().any(|it| it.passing().is_some()));
            own.is_some_and(|own| {
                own.owner().parameters().any(|parameter| parameter.contains(*it)) && own.first().role() != Role::Part
            })
        };
        // Inside an enumeration, its own members are in sight.
        let meets_a_member = |it: &Node| {
            let members = it.ancestors().filter(|it| it.role() == Role::Annotation).flat_map(Node::descendants);
            it.role() != Role::Annotation && { members }
                .any(|it| it.kind() == Kind::Label && [old, new].contains(&it.text()))
        };
        if let Some(odd) =
            stray.chain(file.named(old).filter(is_early)).chain(binding.mentions().filter(meets_a_member)).next()
        {
            return Err(odd.remark(format!("`{old}` may mean either of two things here")));
        }
        binding.mentions().try_for_each(|mention| {
            if Some(mention) == whole { self.plan.replace(mention, new) } else { self.mention(mention) }
        })
    }

    fn mention(&mut self, mention: Node<'p>) -> Result<(), Remark> {
        let (file, old, new) = (mention.file, self.old, self.new);
        if mention.role() == Role::Export && new.starts_with(char::is_lowercase) {
            return Err(mention.remark(format!("as a tag, `{new}` would be no variable")));
        }
        let text = match (mention.is(Manner::Shorthand), mention.is(Manner::Listed)) {
            (false, _) => new.into(),
            (true, false) => file.piece(Piece::Keyed { key: old, name: new }),
            (true, true) if mention.is_write() => file.piece(Piece::Listed { from: old, to: new }),
            (true, true) => file.piece(Piece::Listed { from: new, to: old }),
        };
        self.plan.replace(mention, text)
    }

    fn in_other_scripts(&mut self, first: Node<'p>) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        is_free_everywhere(project, first, self.new)?;
        strings::not_beside_source(project, first.file, old)?;
        let files = project.scripts_mentioning(old)?;
        // A server may write scripts too.
        let mut texts = files.iter().flat_map(|file| file.strings()).chain(strings::holding(project, old));
        let picks_globals = files
            .iter()
            .flat_map(|file| file.root().descendants())
            .any(|it| it.role() == Role::Key && is_on_global_object(it));
        let reaches = |it: &Node| {
            first.file.syntax.string_reaches(it.content(), old)
                && (picks_globals || it.content().contains('('))
                && !it.file.is_test
        };
        if let Some(string) = texts.find(reaches) {
            return Err(strings::refusal(string, old));
        }
        let is_computed = |it: &Node| it.role() == Role::Key && !it.is_literal() && is_on_global_object(*it);
        if let Some(pick) = files.iter().flat_map(|file| file.root().descendants()).find(is_computed) {
            return Err(pick.remark(format!("`{}` may pick `{old}` by its name", pick.parent().text())));
        }
        for node in files.into_iter().flat_map(|file| file.named(old)) {
            if node.kind() == Kind::Label && is_on_global_object(node) {
                self.plan.replace(node, self.new)?;
                if node.parent().child(Role::Object).is_some_and(|it| it.binding().is_some()) {
                    return Err(node.remark(format!("`{}` may or may not be the same `{old}`", node.parent().text())));
                }
            } else if is_global(node)
                && node.file.path != first.file.path
                && node.binding().is_none_or(|it| it.first().import().is_none())
            {
                if node.binding().is_some() {
                    return Err(node.remark(format!("this script declares `{old}` too")));
                }
                capture::unhidden(node, self.new)?;
                self.mention(node)?;
            }
        }
        Ok(())
    }

    fn in_documentation(&mut self, function: Node) {
        let (file, start) = (function.file, function.statement().span().start);
        let above = file
            .tree
            .comments
            .iter()
            .rfind(|it| it.end <= start)
            .filter(|it| file.text()[it.end..start].trim().is_empty());
        let Some(span) = above.filter(|_| function.line() == function.statement().line()) else { return };
        let text = &file.text()[span.clone()];
        for at in find_word(text, self.old) {
            if file.syntax.documents_parameter(text[..at].rsplit('\n').next().unwrap_or_default(), "") {
                self.plan.also(&file.path, span.start + at..span.start + at + self.old.len(), self.new.into());
            }
        }
    }
}
