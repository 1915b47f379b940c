//! Numbers, and strings used as codes, that stand in the code without a name.

use refactor_engine::{Kind, Node, Project, Purpose, Role, Table, says_nothing};
use refactor_schemas::Failure;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{Refactoring, Target};

use super::{Candidate, Step, screened};

pub struct MagicNumbers;

impl Step for MagicNumbers {
    fn name(&self) -> &'static str {
        "magic-numbers"
    }

    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure> {
        let mut candidates = Vec::new();
        for whole in project.nodes_of(target)? {
            let mut groups: Vec<(Sense, Vec<Node>)> = Vec::new();
            for literal in whole.descendants().filter(|node| node.is_literal() && is_in_logic(*node)) {
                let sense = sense(project, literal);
                match groups.iter_mut().find(|(other, group)| *other == sense && group[0].equals(literal)) {
                    Some((_, group)) => group.push(literal),
                    None => groups.push((sense, vec![literal])),
                }
            }
            for (_, mut group) in groups {
                // The advisor sees the first, and a comparison says most.
                group.sort_by_key(|literal| {
                    (!is_magic(*literal), !matches!(literal.purpose(), Purpose::Compared { .. }))
                });
                let all =
                    Refactoring::Constant { at: group.iter().map(|it| it.place()).collect(), name: String::new() };
                candidates
                    .extend(is_magic(group[0]).then(|| Candidate::new(Subject::Constant, group[0], all, why(&group))));
            }
        }
        Ok(screened(project, candidates, 'c'))
    }
}

fn why(group: &[Node]) -> String {
    let what =
        if group[0].kind() == Kind::Number { "is a number without a name" } else { "is a string used as a code" };
    let mut lines: Vec<u32> = group.iter().map(|literal| literal.line()).collect();
    lines.sort_unstable();
    lines.dedup();
    let lines: Vec<String> = lines.iter().map(u32::to_string).collect();
    let places =
        if lines.len() > 1 { format!(", with one meaning on lines {}", lines.join(", ")) } else { String::new() };
    format!("`{}` {what}{places}", group[0].text())
}

/// Inside a function, and not an index, a key, a type, or a case of a pattern.
fn is_in_logic(literal: Node) -> bool {
    let operands = std::iter::successors(Some(literal), |it| {
        Some(it.parent()).filter(|parent| matches!(parent.kind(), Kind::Arithmetic | Kind::Slice))
    });
    let is_fixed = |node: Node| {
        matches!(node.kind(), Kind::Pattern | Kind::Echo) || matches!(node.role(), Role::Annotation | Role::Export)
    };
    let is_run = literal.function().is_some() || literal.parent().passing().is_some();
    is_run
        && !literal.is_in_main()
        && !{ operands }.any(|it| it.role() == Role::Key)
        && !literal.ancestors().chain([literal]).any(is_fixed)
}

fn is_magic(literal: Node) -> bool {
    if literal.kind() == Kind::Text {
        let content = literal.content();
        return match literal.purpose() {
            // A sign that is compared with stands for itself, and text that is searched for is no code.
            Purpose::Compared { operator: "==" | "!=", .. } | Purpose::Among(_) => {
                content.contains(char::is_alphanumeric) && !content.contains('\\')
            }
            Purpose::Compared { operator, .. } => operator != "holds" && !content.is_empty(),
            _ => false,
        };
    }
    let Some(value) = literal.number().map(f64::abs).filter(|value| ![0.0, 1.0].contains(value)) else { return false };
    match literal.purpose() {
        // Halves, doubles, squares and parity.
        Purpose::Operand { operator, .. } => value != 2.0 || operator.starts_with(['+', '-']),
        Purpose::Stored(target) => {
            target.kind() != Kind::Text && target.binding().is_none_or(|it| it.writes().count() > 1)
        }
        Purpose::Argument { .. } => literal.parent().kind() != Kind::Keyword,
        Purpose::Other => literal.parent().kind() != Kind::List,
        _ => true,
    }
}

/// Equal literals are one constant only if this is equal too.
#[derive(PartialEq)]
enum Sense<'p> {
    /// A value of the thing so named, in the whole file or in one function.
    Of(String, Option<Node<'p>>),
    /// A range or set of characters, whatever is tested against it.
    Characters,
    Only(Node<'p>),
}

fn sense<'p>(project: &'p Project, literal: Node<'p>) -> Sense<'p> {
    let of = |prefix: &str, thing: Node<'p>| {
        let measured = thing.positional().next().filter(|_| project.calls(thing, Table::Length));
        let topic = measured.unwrap_or(thing).topic().trim_start_matches('_');
        let is_unclear = says_nothing(topic) || thing.kind() == Kind::Call && measured.is_none();
        let name = if is_unclear || measured.is_some() { thing.text() } else { topic };
        Sense::Of(format!("{prefix}{name}"), literal.function().filter(|_| is_unclear))
    };
    match literal.purpose() {
        Purpose::Compared { operator, .. }
            if literal.kind() == Kind::Text && !["==", "!=", "holds"].contains(&operator) =>
        {
            Sense::Characters
        }
        Purpose::Compared { with, .. } | Purpose::Among(with) | Purpose::Stored(with) | Purpose::Default(with) => {
            of("", with)
        }
        // In `x // 8 * 8` the one undoes the other.
        Purpose::Operand { with, operator: "*" } if let Some(inner) = divisor_in(with, literal) => {
            sense(project, inner)
        }
        Purpose::Operand { with, .. } if with.kind() == Kind::Number => Sense::Only(literal),
        // How far something is past the bound that it was compared with.
        Purpose::Operand { with, operator: "-" } if is_tested_before(with, literal) => of("", with),
        Purpose::Operand { with, operator } if operator.starts_with(['/', '%']) => of("/", with),
        Purpose::Operand { with, operator } => of(operator.trim_end_matches('='), with),
        Purpose::Argument { call } => match project.parameter_for(literal) {
            Some(parameter) if literal.kind() == Kind::Text => of("", parameter),
            Some(parameter) => Sense::Only(parameter),
            None if project.calls(call, Table::Round) => Sense::Of(call.topic().into(), None),
            None => Sense::Only(literal),
        },
        Purpose::Other => Sense::Only(literal),
    }
}

fn divisor_in<'p>(expression: Node<'p>, literal: Node<'p>) -> Option<Node<'p>> {
    let divides = |it: &Node| matches!(it.purpose(), Purpose::Operand { operator, .. } if operator.starts_with('/'));
    expression.descendants().filter(|it| it.equals(literal)).find(divides)
}

fn is_tested_before(thing: Node, literal: Node) -> bool {
    let conditions = literal.ancestors().filter_map(|branch| branch.child(Role::Condition)).flat_map(Node::descendants);
    let mut equal = conditions.filter(|it| it.equals(literal));
    equal.any(|it| matches!(it.purpose(), Purpose::Compared { with, .. } if with.text() == thing.text()))
}
