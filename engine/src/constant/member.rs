//! A constant that is a private member of the class in which it is used.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::Constant;
use crate::batch::Plan;
use crate::bindings::Binding;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use crate::source::has_word;

pub fn constants(file: &File) -> impl Iterator<Item = Constant<'_>> {
    let classes = file.definitions().filter(|it| it.kind() == Kind::Class && !it.is(Manner::Abstract));
    let declarations = classes.flat_map(members).filter(|it| it.is(Manner::Constant));
    let names = declarations.flat_map(Node::descendants).filter(|it| it.is_write());
    names.filter_map(|name| Some(Constant { name, value: name.assigned()? }))
}

fn members(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.child(Role::Body).into_iter().flat_map(Node::children)
}

/// The class that would hold the constant.
pub fn home<'p>(literal: Node<'p>, name: &str) -> Result<Node<'p>, Remark> {
    let refusal = |objection: &str| Err(literal.remark(format!("`{}` {objection}", literal.text())));
    let body = literal.ancestors().find(|it| it.role() == Role::Body && it.parent().kind() == Kind::Class);
    let Some(class) = body.map(Node::parent).filter(|it| !it.is(Manner::Abstract)) else {
        return refusal("is not in the body of a class, which a constant needs");
    };
    let is_signed = literal.parent().kind() == Kind::Arithmetic && literal.parent().children().count() == 2;
    match (literal.file.syntax.type_of(literal.text()), literal.sees(name)) {
        (None, _) => refusal("has a type that no constant can have"),
        // The lowest number of a type is written as the opposite of one that does not fit it.
        _ if is_signed && literal.number().is_some_and(|it| it >= f64::from(i32::MAX)) => {
            refusal("may get its type from the sign before it")
        }
        (_, Some(taken)) if !stands_for(taken, literal) => {
            Err(taken.first().remark(format!("`{name}` is taken, and is no constant of this value and type")))
        }
        _ => Ok(class),
    }
}

fn stands_for(variable: Binding, literal: Node) -> bool {
    let (file, name) = (variable.file, variable.first());
    let is_same = |it: Constant| it.name == name && it.value != literal && it.value.equals(literal);
    let declared = name.declared_type().map(Node::text);
    constants(file).any(is_same) && declared == file.syntax.type_of(literal.text()) && !name.is_optional()
}

pub fn define<'p>(project: &'p Project, literals: &[Node<'p>], name: &str, plan: &mut Plan) -> Result<(), Remark> {
    let mut served = Vec::new();
    for &literal in literals {
        let class = home(literal, name)?;
        let quotes = |call: &Node<'p>| call.kind() == Kind::Call && project.tells_callee(*call, Table::ToldSpelling);
        if let Some(call) = literal.ancestors().find(quotes) {
            return Err(call.remark(format!("`{}` is told how its argument is spelt", call.topic())));
        }
        let existing = literal.sees(name).map(Binding::owner);
        let searched = literal.owners().filter(|it| it.kind() == Kind::Class).take_while(|it| Some(*it) != existing);
        for relative in
            searched.take(if existing.is_some() { usize::MAX } else { 1 }).flat_map(|it| project.ancestors(it))
        {
            if let Some(member) = relative.holds(name) {
                return Err(member.first().remark(format!("`{name}` is already a member of `{}`", relative.name())));
            }
        }
        if existing.is_none() && !served.contains(&class) {
            served.push(class);
            unnoticed(project, class, name)?;
            let (at, definition) = definition(class, literal, name);
            plan.also(&class.file.path, at..at, definition);
        }
    }
    Ok(())
}

/// Nothing may mean something else, or see one more member, for the new name in the class.
fn unnoticed<'p>(project: &'p Project, class: Node<'p>, name: &str) -> Result<(), Remark> {
    if class.name() == name || class.file.syntax.lists(Table::ProtocolMembers, name) {
        return Err(class.remark(format!("`{name}` already means something in `{}`", class.name())));
    }
    project.all_mentioning(name)?;
    for part in project.parts(class) {
        let (file, span) = (part.file, part.span());
        let is_own = |it: &Node| it.binding().is_some_and(|it| it.owner() != part && part.contains(it.owner()));
        let is_captured = |it: &Node| it.parent().kind() != Kind::Member || it.role() != Role::Name;
        let mut mentions = file.named(name).filter(|it| part.contains(*it) && !is_own(it) && is_captured(it));
        if let Some(mention) = mentions.find(|it| it.parent().kind() != Kind::Keyword || it.role() != Role::Name) {
            return Err(mention.remark(format!("`{name}` means something else here, which the constant would hide")));
        }
        let mut unread = file.tree.directives.iter().filter(|it| it.selects && span.contains(&it.span.start));
        if let Some(directive) = unread.find(|it| has_word(&file.text()[it.span.clone()], name)) {
            let (path, line) = (file.path.clone(), file.line_of(directive.span.start));
            return Err(Remark {
                path,
                line,
                reason: format!("`{name}` is used in code that is compiled only at times"),
            });
        }
    }
    let listers = class.file.syntax.table(Table::ListsMembers).split_ascii_whitespace();
    let mut listings = listers.flat_map(|word| project.mentioning(word).into_iter().flat_map(move |it| it.named(word)));
    let lists_it = |lister: &Node| {
        let call = lister.expression().call().map_or("", Node::text);
        let sees_private = class.file.syntax.table(Table::PrivateAccess).split(' ').all(|word| has_word(call, word));
        sees_private && (class.contains(*lister) || has_word(lister.file.text(), class.name()))
    };
    listings.find(lists_it).map_or(Ok(()), |it| Err(it.remark(format!("`{}` may list the new name", it.text()))))
}

/// Where the definition goes, and its text: below the constants that come before any method, else first in the class.
fn definition(class: Node, literal: Node, name: &str) -> (usize, String) {
    let (file, body) = (class.file, class.child(Role::Body).unwrap_or(class));
    let head = members(class).take_while(|it| !it.is_definition() && !it.contains(literal));
    let is_usable = |it: &Node| it.is(Manner::Constant) && !it.is_optional() && it.starts_line();
    let neighbour = head.filter(is_usable).filter(|it| file.ends_line(it.span().end)).last();
    let line = file.syntax.define_constant(name, literal.text(), neighbour.map_or("", Node::text));
    let first = members(class).next().unwrap_or(literal);
    let (above, ending) = (neighbour.map_or(body.line(), Node::last_line), file.ending(body.line()));
    if neighbour.is_none() && !file.ends_line(body.span().start + 1) {
        return (body.span().start + 1, format!(" {line}"));
    }
    let gap = if neighbour.is_some() || file.is_blank(above + 1) { "" } else { ending };
    (file.line_span(above + 1).start, [neighbour.unwrap_or(first).indentation(), &line, ending, gap].concat())
}
