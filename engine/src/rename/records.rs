//! Renaming a field of a record, whose constructor and text form are made from its fields.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::family::Family;
use super::origins::Tracer;
use super::{Rename, destinations, fields, reflection, strings};
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;

impl<'p> Rename<'p, '_> {
    /// Adds the keywords that set the field to the family's uses.
    pub(super) fn record_keywords(&self, family: &mut Family<'p>) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        let declared = family.methods.iter().filter(|it| {
            it.writes().any(|it| it.parent().child(Role::Annotation).is_some() && !it.parent().is_definition())
        });
        let mut records = Vec::new();
        for class in declared.map(|it| it.owner()).filter(|it| project.record_mark(*it).is_some()) {
            records.extend(project.descendants(class)?);
        }
        if records.is_empty() {
            return Ok(());
        }
        self.record_is_in_sight(&records, &family.relatives)?;
        let tracer = Tracer::new(project);
        let is_ours = |it: &Meaning<'p>| it.class().is_some_and(|class| records.contains(&class));
        let mut files = project.mentioning(old);
        files.extend(last_words(records[0].file, Table::Replacers).flat_map(|word| project.mentioning(word)));
        files.extend(family.relatives.iter().flat_map(|class| project.mentioning(class.name())));
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        let is_named = |it: &Node| it.kind() == Kind::SpreadKeywords || it.kind() == Kind::Keyword && it.name() == old;
        for argument in files.into_iter().flat_map(|file| file.root().descendants()).filter(is_named) {
            let Some(callee) = argument.parent().child(Role::Callee) else { continue };
            let copied = if project.is(callee, Table::Copiers) {
                argument.parent().positional().next()
            } else {
                callee
                    .child(Role::Object)
                    .filter(|_| callee.is_in(Table::Replacers) && project.callee(argument.parent()).is_none())
            };
            let made = tracer.origins(copied.unwrap_or(callee)).objects;
            // A record is not passed around as a class, so only its objects can lead a call of unknown target to it.
            let is_indirect = copied.is_some()
                || callee.file.syntax.lists(Table::ClassOf, callee.topic())
                || callee.is_in(Table::Constructor);
            let is_unsure = is_indirect && made.iter().any(|it| family.may_be(it));
            match argument.child(Role::Name) {
                Some(label) if !made.is_empty() && made.iter().all(is_ours) => {
                    family.doubtful.retain(|it| *it != label);
                    family.uses.push(label);
                }
                _ if is_unsure || made.iter().any(|it| it.class().is_some() && family.may_be(it)) => {
                    return Err(argument.remark(format!("`{}` may set the field `{old}` by name", argument.text())));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn record_is_in_sight(&self, records: &[Node<'p>], relatives: &[Node<'p>]) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        if let Some(own) = Project::hook(relatives, Table::Constructor).or(Project::hook(relatives, Table::Allocator)) {
            return Err(own.remark(format!("cannot tell which calls pass `{old}` to the generated constructor")));
        }
        let mut themselves = destinations::sources(project, records, false).into_iter();
        if let Some(value) =
            themselves.find(|it| reflection::escapes(project, *it) && !reflection::is_only_a_type(project, *it))
        {
            return Err(
                value.remark(format!("`{}` is used as a value, so it may be called with `{old}=`", value.text()))
            );
        }
        if let Some(listing) = fields::record_listing(project, records[0]) {
            return Err(listing.remark(format!("`{}` may list `{old}`", listing.topic())));
        }
        if let Some(string) = strings::holding(project, old)
            .find(|it| it.content().contains(&format!("{old}=")) && it.parent().kind() != Kind::Template)
        {
            return Err(strings::refusal(string, old));
        }
        let mut generated = records.to_vec();
        generated.retain(|it| it.holds(it.file.syntax.table(Table::Representation)).is_none());
        objects_are_unshown(project, &generated, old)
    }
}

/// For classes whose objects have `name` in their text form.
pub fn objects_are_unshown<'p>(project: &'p Project, classes: &[Node<'p>], name: &str) -> Result<(), Remark> {
    let mut objects = destinations::of(project, destinations::sources(project, classes, true));
    let shown = objects.find(|it| destinations::is_shown(*it) && !is_diagnostic(*it));
    shown.map_or(Ok(()), |it| Err(it.remark(format!("the text of `{}` may show the name `{name}`", it.text()))))
}

/// Whether it is part of an error's message, which is meant to follow the code.
pub fn is_diagnostic(node: Node) -> bool {
    node.ancestors().any(|it| it.kind() == Kind::Raise)
}
