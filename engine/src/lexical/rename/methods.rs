//! Renaming a member. Objects are open and untyped, so each use has to be traced, and data keeps its names.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::Rename;
use crate::lexical::reach::{class_of, definer, nothing_dispatches, stays_inside};
use crate::meaning::last_words;
use crate::node::Node;
use crate::rename::{capture, strings};

impl<'p> Rename<'p, '_> {
    pub(super) fn method(&mut self, at: Node<'p>) -> Result<(), Remark> {
        let (project, old, new, syntax) = (self.project, self.old, self.new, at.file.syntax);
        if syntax.mangled("", old).is_some() {
            return self.private(at);
        }
        for name in [old, new] {
            capture::usable(at, name)?;
            if syntax.lists(Table::CommonMembers, name) {
                return Err(at.remark(format!("`{name}` is a name that the language or a library may call by itself")));
            }
        }
        let members = |name: &str| -> Result<Vec<Node<'p>>, Remark> {
            let named = project.scripts_mentioning(name)?.into_iter().flat_map(|file| file.named(name));
            Ok(named.filter(|it| !it.is_variable() || it.is(Manner::Shorthand)).collect())
        };
        if let Some(taken) = members(new)?.first() {
            return Err(taken.remark(format!("`{new}` is already the name of a member")));
        }
        let all = members(old)?;
        let no_method =
            || at.remark(format!("`{old}` is no method of a class, and data may be printed or saved by its names"));
        let class = all.iter().find_map(|it| definer(project, *it)).ok_or_else(no_method)?;
        let family = if class.kind() == Kind::Class { self.family(class)? } else { vec![class] };
        if let Some(base) = family.iter().flat_map(|it| project.foreign_bases(*it)).next() {
            return Err(base.remark(format!("`{}` comes from outside the project, and may call `{old}`", base.text())));
        }
        let is_ours = |object: Option<Node<'p>>| {
            object.and_then(|it| class_of(project, it)).is_some_and(|it| family.contains(&it))
        };
        for node in &all {
            let is_used = node.parent().kind() == Kind::Member && is_ours(node.parent().child(Role::Object));
            if !is_used && definer(project, *node).is_none_or(|it| !family.contains(&it)) {
                return Err(node.remark(format!("this `{old}` cannot be traced to `{}`", class.name())));
            }
        }
        self.is_never_picked(class, &is_ours)?;
        nothing_dispatches(project, old)?;
        stays_inside(project, &family, old)?;
        all.iter().try_for_each(|node| self.plan.replace(*node, new))?;
        family.iter().for_each(|it| self.plan.announce(&it.file.path, it.name(), [old, new]));
        Ok(())
    }

    /// Only the text of its class can name it.
    fn private(&mut self, at: Node<'p>) -> Result<(), Remark> {
        let (old, new) = (self.old, self.new);
        let new = if at.file.syntax.mangled("", new).is_some() { new.to_owned() } else { [&old[..1], new].concat() };
        capture::usable(at, &format!("_{}", &new[1..]))?;
        let holder = |node: Node<'p>| node.ancestors().find(|it| it.kind() == Kind::Class && it.holds(old).is_some());
        let class = holder(at).ok_or_else(|| at.remark(format!("no class here declares `{old}`")))?;
        if let Some(taken) = at.file.named(&new).find(|it| class.contains(*it)) {
            return Err(taken.remark(format!("`{new}` is already a name here")));
        }
        at.file.named(old).filter(|it| holder(*it) == Some(class)).try_for_each(|it| self.plan.replace(it, &new))
    }

    /// The class and all that share an ancestor with it.
    fn family(&self, class: Node<'p>) -> Result<Vec<Node<'p>>, Remark> {
        let (project, mut next) = (self.project, 0);
        let mut family = project.ancestors(class);
        while let Some(&known) = family.get(next) {
            next += 1;
            let classes = project.scripts_mentioning(known.name())?.into_iter().flat_map(|it| it.root().descendants());
            let heirs: Vec<Node> = classes
                .filter(|it| {
                    it.kind() == Kind::Class && !family.contains(it) && project.ancestors(*it).contains(&known)
                })
                .collect();
            family.extend(heirs);
        }
        Ok(family)
    }

    fn is_never_picked(&self, class: Node<'p>, is_ours: &dyn Fn(Option<Node<'p>>) -> bool) -> Result<(), Remark> {
        let (project, old, syntax) = (self.project, self.old, class.file.syntax);
        strings::not_beside_source(project, class.file, old)?;
        let files = [project.scripts_mentioning(old)?, project.scripts_mentioning(class.name())?].concat();
        let nodes = || files.iter().flat_map(|file| file.root().descendants());
        let is_part = |it: &Node| {
            let is_joined = matches!(it.parent().kind(), Kind::Arithmetic | Kind::Template) && it.content().len() > 1;
            is_joined
                && [old, self.new].iter().any(|name| name.starts_with(it.content()) || name.ends_with(it.content()))
        };
        let reaches = |it: &Node| syntax.string_reaches(it.content(), old) || it.content() == self.new || is_part(it);
        if let Some(string) = nodes().filter(|it| it.kind() == Kind::Text && it.role() != Role::Export).find(reaches) {
            return Err(strings::refusal(string, old));
        }
        let picks = |it: &Node<'p>| match it.kind() {
            // The search for calls by computed names leaves tests out.
            Kind::Index => {
                it.child(Role::Key).is_some_and(|key| !key.is_literal())
                    && (it.file.is_test && it.call().is_some() || is_ours(it.child(Role::Object)))
            }
            Kind::ForEach => is_ours(it.child(Role::Value)),
            Kind::Member if it.is_in(Table::Prototype) => it.role() == Role::Argument && is_ours(Some(*it)),
            _ => it.is_identifier() && last_words(it.file, Table::ListsMembers).any(|word| word == it.text()),
        };
        nodes().find(picks).map_or(Ok(()), |it| Err(it.remark(format!("this may pick `{old}` by its name"))))
    }
}
