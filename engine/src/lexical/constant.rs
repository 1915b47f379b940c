//! A constant at the top of a file, or of the function that wraps it. Functions are hoisted, so it precedes any call.

use refactor_languages::lexical::{Lasting, Piece};
use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::is_free;
use crate::batch::Plan;
use crate::constant::last_header_line;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;

pub fn stays_literal(literal: Node) -> bool {
    let is_key = literal.role() == Role::Key && literal.parent().kind() == Kind::Pair;
    let is_path =
        literal.receiving_call().is_some_and(|call| literal.file.syntax.lists(Table::ImportsByName, call.topic()));
    is_key || is_path || literal.role() == Role::Name || literal.role() == Role::Target
}

pub fn define_constant<'p>(
    project: &'p Project,
    literals: &[Node<'p>],
    name: &str,
    plan: &mut Plan,
) -> Result<(), Remark> {
    let (first, file) = (literals[0], literals[0].file);
    literals.iter().copied().try_for_each(super::text::is_unread)?;
    let holds_all = |it: &Node| it.is_body() && literals.iter().all(|literal| it.contains(*literal));
    let body = first.ancestors().filter(holds_all).find(|it| it.parent().is(Manner::Immediate)).unwrap_or(file.root());
    let is_heading = |it: &Node| {
        it.kind() == Kind::Doc || it.kind() == Kind::Import && it.child(Role::Value).is_none() || is_constant(*it)
    };
    let is_before = |it: &Node| !literals.iter().any(|literal| it.contains(*literal));
    // A file that this one loads may load it in turn, and call its functions.
    let is_safe_import =
        |it: &Node| it.kind() == Kind::Import && body.kind() == Kind::File && !is_in_cycle(project, file);
    let head: Vec<Node> =
        body.children().take_while(|it| (is_heading(it) || is_safe_import(it)) && is_before(it)).collect();
    if let Some(existing) = first.sees(name) {
        let is_same = existing.writes().count() == 1 && existing.first().assigned().is_some_and(|it| it.equals(first));
        let is_seen = literals.iter().all(|it| it.sees(name) == Some(existing));
        let is_fixed = existing.first().parent().is(Manner::Fixed)
            || existing.owner().kind() != Kind::File
            || !file.tree.dialect.shares_globals;
        return match is_same && is_seen && is_fixed && head.contains(&existing.first().parent()) {
            true => Ok(()),
            false => {
                Err(existing.first().remark(format!("`{name}` is taken, and is no constant of this value at the top")))
            }
        };
    }
    is_free(project, body, name)?;
    if head.iter().any(|it| it.kind() == Kind::Import && it.child(Role::Value).is_none()) && is_in_cycle(project, file)
    {
        return Err(
            first.remark("this file is in a cycle of imports, so its functions may run before a constant is set")
        );
    }
    let next = body.children().nth(head.len()).unwrap_or(first);
    let opening = if body.kind() == Kind::File { last_header_line(next) } else { body.line() };
    let above = head.last().map_or(opening, |it| it.last_line());
    if above >= next.line() || head.last().is_some_and(|it| !file.ends_line(it.span().end)) {
        return Err(next.remark("this statement shares its line, so no constant can go before it"));
    }
    let at = file.line_span(above + 1).start;
    let at = file
        .tree
        .comments
        .iter()
        .find(|it| it.start < at && at < it.end)
        .map_or(at, |it| file.line_span(file.line_of(it.end) + 1).start);
    let (ending, joins) = (file.ending(next.line()), head.last().is_some_and(|it| is_constant(*it)));
    let line = file.piece(Piece::Declare { lasting: Lasting::Fixed, target: name, value: first.text() });
    let gap = |holds: bool| if holds { ending } else { "" };
    let is_first = above == 0 || head.is_empty() && body.kind() != Kind::File;
    let text =
        [gap(!joins && !is_first), next.indentation(), &line, ending, gap(!joins && !file.is_blank(file.line_of(at)))];
    plan.also(&file.path, at..at, text.concat());
    Ok(())
}

fn is_constant(statement: Node) -> bool {
    let is_named_so = |it: Node| it.is_write() && it.text().chars().all(|c| !c.is_lowercase());
    let is_plain = |it: Node| it.is_literal() || it.kind() == Kind::Flag;
    statement.kind() == Kind::Assign
        && statement.child(Role::Target).is_some_and(is_named_so)
        && statement.child(Role::Value).is_some_and(is_plain)
}

fn is_in_cycle(project: &Project, home: &File) -> bool {
    let (mut files, mut next) = (vec![home], 0);
    while let Some(&file) = files.get(next) {
        next += 1;
        for import in &file.tree.imports {
            let Found::Path(path) = project.find_module(file, &import.module) else { continue };
            if path == home.path {
                return true;
            }
            files.extend(project.file(&path).ok().filter(|_| files.iter().all(|it| it.path != path)));
        }
    }
    false
}
