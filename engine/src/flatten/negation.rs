//! The opposite of a condition, as plainly as it can be said without assuming anything about its values.

use refactor_languages::compiler::{Conditions, Question};
use refactor_languages::phrase::{Operator, Phrase, binds_tightly};
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use crate::file::File;
use crate::node::Node;
use crate::project::Project;

/// What is known of a file's conditions. They go by their text, which stays as lines move.
pub struct Opposites {
    flips_equality: bool,
    typed: Conditions,
}

impl Opposites {
    pub fn new(project: &Project, code: Node) -> Result<Self, Remark> {
        let (path, span) = (code.file.path.as_str(), code.span());
        Ok(match project.compiled(path) {
            Some(compiled) => {
                Self { flips_equality: false, typed: compiled.ask(&Question::Conditions { path, span })? }
            }
            None => Self { flips_equality: equality_has_opposite(project, code.file), typed: Conditions::default() },
        })
    }

    pub fn is_truth(&self, condition: Node) -> bool {
        !condition.descendants().any(|part| self.typed.odd.iter().any(|it| it == part.text()))
    }

    pub fn of(&self, condition: Node) -> Option<String> {
        let (file, outer) = (condition.file, outer_text(condition));
        let is_one_line = file.line_of(condition.outer_span().start) == file.line_of(condition.outer_span().end);
        self.is_truth(condition).then(|| match opposite(condition, self).filter(|_| is_one_line) {
            Some(opposite) => opposite,
            None if file.syntax.negates_bare(condition.kind()) || outer != condition.text() => {
                file.write(Phrase::Not(outer))
            }
            None => file.write(Phrase::Not(&format!("({outer})"))),
        })
    }
}

/// Whether no class of the project can make "unequal" something else than "not equal".
fn equality_has_opposite(project: &Project, file: &File) -> bool {
    let defined = |table| {
        let name = file.syntax.table(table);
        let files = if name.is_empty() { Vec::new() } else { project.mentioning(name) };
        files.into_iter().flat_map(|it| it.named(name)).filter(|it| it.is_write())
    };
    let has_base = |method: Node| {
        let mut bases = method.class().into_iter().flat_map(|class| class.all(Role::Base));
        bases.any(|base| !file.syntax.lists(Table::EmptyBases, base.topic()))
    };
    defined(Table::Inequality).next().is_none() && !defined(Table::Equality).any(has_base)
}

pub fn outer_text(node: Node<'_>) -> &str {
    &node.file.text()[node.outer_span()]
}

pub fn operator(node: Node) -> Option<Operator> {
    node.file.syntax.operator(node.children().nth(1)?.text())
}

/// None where that takes a `not`.
fn opposite(condition: Node, known: &Opposites) -> Option<String> {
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
        opposite(part, known).filter(|_| binds_tightly(core.kind()) || is_alike)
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
        _ if known.typed.flipping.iter().any(|it| it == condition.text()) => true,
        Operator::Equality => known.flips_equality,
        Operator::Order => is_whole_number(left) && is_whole_number(right),
    };
    flips.then(|| format!("{} {} {}", outer_text(left), file.write(Phrase::Opposite(sign.text())), outer_text(right)))
}
