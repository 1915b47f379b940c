//! The opposite of a condition, as plainly as it can be said without assuming anything about its values.

use refactor_languages::phrase::{Operator, Phrase, binds_tightly};
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};

use crate::file::File;
use crate::node::Node;
use crate::project::Project;

/// Whether no class of the project can make "unequal" something else than "not equal".
pub fn equality_has_opposite(project: &Project, file: &File) -> bool {
    let defined = |table| {
        let name = file.syntax.table(table);
        project.mentioning(name).into_iter().flat_map(|it| it.named(name)).filter(|it| it.is_write())
    };
    let has_base = |method: Node| {
        let mut bases = method.class().into_iter().flat_map(|class| class.all(Role::Base));
        bases.any(|base| !file.syntax.lists(Table::EmptyBases, base.topic()))
    };
    defined(Table::Inequality).next().is_none() && !defined(Table::Equality).any(has_base)
}

pub fn negated(condition: Node, flips_equality: bool) -> String {
    let (file, outer) = (condition.file, outer_text(condition));
    let is_one_line = condition.file.line_of(condition.outer_span().start) == file.line_of(condition.outer_span().end);
    match opposite(condition, flips_equality).filter(|_| is_one_line) {
        Some(opposite) => opposite,
        None if binds_tightly(condition.kind()) || outer != condition.text() => file.write(Phrase::Not(outer)),
        None => file.write(Phrase::Not(&format!("({outer})"))),
    }
}

pub fn outer_text(node: Node<'_>) -> &str {
    &node.file.text()[node.outer_span()]
}

pub fn operator(node: Node) -> Option<Operator> {
    node.file.syntax.operator(node.children().nth(1)?.text())
}

/// None where that takes a `not`.
fn opposite(condition: Node, flips_equality: bool) -> Option<String> {
    let (file, parts) = (condition.file, condition.children().collect::<Vec<_>>());
    let (left, sign, right) = match (condition.kind(), &parts[..]) {
        (Kind::Not, &[operand]) if !matches!(operand.kind(), Kind::Assign | Kind::Yield) => {
            return Some(operand.text().into());
        }
        (Kind::Not, &[operand]) => return Some(outer_text(operand).into()),
        (Kind::Compare | Kind::Logic, &[left, sign, right]) => (left, sign, right),
        _ => return None,
    };
    let operand = |part: Node| {
        let core = if part.kind() == Kind::Not { part.children().next()? } else { part };
        let is_alike = core == part && operator(part) == operator(condition);
        opposite(part, flips_equality).filter(|_| binds_tightly(core.kind()) || is_alike)
    };
    let is_whole_number = |part: Node| {
        let is_length = part
            .child(Role::Callee)
            .is_some_and(|it| it.is_in(Table::Length) && it.kind() != Kind::Member && it.binding().is_none());
        is_length || part.kind() == Kind::Number && part.text().bytes().all(|byte| byte.is_ascii_digit())
    };
    let flips = match operator(condition)? {
        Operator::And => return Some(file.write(Phrase::Or(&operand(left)?, &operand(right)?))),
        Operator::Or => return Some(file.write(Phrase::And(&operand(left)?, &operand(right)?))),
        Operator::Exact => true,
        Operator::Equality => flips_equality,
        Operator::Order => is_whole_number(left) && is_whole_number(right),
    };
    flips.then(|| format!("{} {} {}", outer_text(left), file.write(Phrase::Opposite(sign.text())), outer_text(right)))
}
