//! The ways in which the names of an object's fields become data.

use refactor_languages::syntax::Table;
use refactor_languages::tree::Kind;
use refactor_schemas::code::Remark;

use super::origins::Tracer;
use super::{family, reflection};
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;

/// Nothing may list or save the fields of objects of these classes.
pub fn are_unlisted<'p>(project: &'p Project, classes: &[Node<'p>], name: &str) -> Result<(), Remark> {
    are_unsaved(project, classes, name)?;
    let tracer = Tracer::without_callers(project);
    let mut picks = reflection::reflective(project, classes[0].file).flat_map(|file| reflection::picks(project, file));
    let is_listing = |pick: &reflection::Pick<'p>| {
        pick.name.is_none() && pick.objects(&tracer).iter().any(|object| family::may_be(classes, object))
    };
    picks.find(is_listing).map_or(Ok(()), |it| Err(it.at.remark(format!("`{}` may list `{name}`", it.at.topic()))))
}

/// Saved objects outlive the code, and hold the names of their classes and fields.
pub fn are_unsaved<'p>(project: &'p Project, classes: &[Node<'p>], name: &str) -> Result<(), Remark> {
    let home = classes[0].file;
    let mut modules: Vec<&str> =
        home.syntax.table(Table::Serialisers).split_ascii_whitespace().filter_map(|it| it.rsplit('.').nth(1)).collect();
    modules.dedup();
    let files = modules.into_iter().flat_map(|module| project.mentioning(module)).filter(|file| !file.is_test);
    let mut calls = files.flat_map(|file| file.root().descendants()).filter(|it| it.kind() == Kind::Call);
    let saver =
        Project::hook(classes, Table::SavingHooks).or_else(|| calls.find(|it| project.calls(*it, Table::Serialisers)));
    saver.map_or(Ok(()), |it| {
        Err(it.remark(format!("`{}` may deal with saved objects, which hold the name `{name}`", it.topic())))
    })
}

/// What a class variable holds may learn its name, as a column of a table does.
pub fn is_not_told_its_name<'p>(project: &'p Project, target: Node<'p>) -> Result<(), Remark> {
    let Some(value) = target.assigned().filter(|_| target.is_write()) else { return Ok(()) };
    let listens = |object: &Meaning<'p>| match object {
        Meaning::Made(maker) => !target.file.syntax.lists(Table::PlainMakers, maker),
        Meaning::Instance(class) => {
            let ancestors = project.ancestors(*class);
            Project::hook(&ancestors, Table::NameHooks).is_some()
                || ancestors.iter().any(|it| project.unseen_bases(*it).next().is_some())
        }
        _ => false,
    };
    if Tracer::new(project).origins(value).objects.iter().any(listens) {
        return Err(value.remark(format!("`{}` may be told the name `{}`", value.topic(), target.text())));
    }
    Ok(())
}

/// Where the project lists the fields of records. One record may lie inside another, so any listing counts.
pub fn record_listing<'p>(project: &'p Project, record: Node<'p>) -> Option<Node<'p>> {
    let files = last_words(record.file, Table::RecordListers).flat_map(|word| project.mentioning(word));
    let calls = files.flat_map(|file| project.uses_of(file, Table::RecordListers));
    let labels = last_words(record.file, Table::RecordMembers)
        .flat_map(|word| project.mentioning(word).into_iter().flat_map(move |file| file.named(word)));
    calls.chain(labels.filter(|it| it.kind() == Kind::Label)).next()
}
