//! After an injection, the written tests pass their stand-ins through the new parameters.

use refactor_engine::{Meaning, Node, Project, Role, Table, apply_all, dependencies, dependency_at, text_of};
use refactor_languages::language_of;
use refactor_languages::probing::Injected;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Refactoring;

use crate::desk::Desk;

pub(super) fn pass(desk: &Desk<'_>, refactorings: &[Refactoring]) -> Vec<FileChange> {
    let injected: Vec<_> = refactorings.iter().filter_map(|it| injected(desk.project, it)).collect();
    let change = |path: &String| {
        let old = desk.project.file(path).ok()?.text();
        let new = language_of(path)?.probing().pass_stand_ins(old, &injected).filter(|new| new != old)?;
        // A file that was saved again in another form is no longer one that this stage wrote.
        let is_as_written = std::fs::read(desk.call.root.join(path)).is_ok_and(|bytes| bytes == old.as_bytes());
        is_as_written.then(|| FileChange::between(path, Some(old.as_bytes()), new.as_bytes()))
    };
    desk.call.earlier.pinned.iter().filter(|_| !injected.is_empty()).filter_map(change).collect()
}

/// Nothing if the class or function reaches outside in that way at another place too, which still needs the patch.
fn injected(project: &Project, refactoring: &Refactoring) -> Option<Injected> {
    let Refactoring::Inject { at, name } = refactoring else { return None };
    let file = project.file(&at.path).ok()?;
    let call = dependency_at(file.leaf_at(at)?).ok()?;
    let (callee, function) = (call.child(Role::Callee)?, call.function()?);
    let Meaning::Outside(dependency) = project.meaning(callee) else { return None };
    let nearby = dependencies(project, function.class().unwrap_or(function));
    let (_, kind) = nearby.iter().find(|(other, _)| *other == call)?;
    if nearby.iter().any(|(other, its)| its == kind && *other != call) {
        return None;
    }
    let change = apply_all(project, std::slice::from_ref(refactoring)).changes.pop()?;
    let after = text_of(&at.path, &change.apply(Some(file.text().as_bytes())).ok()?);
    let calls = |text: &str| text.matches(&format!("{}(", callee.text())).count();
    let called = function.class().filter(|_| function.is_in(Table::Constructor)).map_or(function.name(), Node::name);
    Some(Injected {
        callee: called.into(),
        parameter: name.clone(),
        dependency,
        is_value: calls(&after) == calls(file.text()),
    })
}
