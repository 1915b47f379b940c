//! How Python spells what refactorings write.

use crate::phrase::{Operator, Phrase, opposite};
use crate::tree::Access;

const OPPOSITES: [(&str, &str, Operator); 5] = [
    ("is", "is not", Operator::Exact),
    ("in", "not in", Operator::Exact),
    ("==", "!=", Operator::Equality),
    ("<", ">=", Operator::Order),
    (">", "<=", Operator::Order),
];

pub fn write(phrase: Phrase<'_>) -> String {
    match phrase {
        Phrase::Class(members) => format!("class Any:\n{members}"),
        Phrase::Function { name, is_async } => format!("{}def {name}", if is_async { "async " } else { "" }),
        Phrase::Returning { annotation } => annotation.map_or(":".into(), |annotation| format!(" -> {annotation}:")),
        Phrase::Parameter { name, annotation } => annotation.map_or(name.into(), |it| format!("{name}: {it}")),
        Phrase::Optional { name, class: None } => format!("{name}=None"),
        // In quotes, it needs neither a recent Python nor a class that is already defined.
        Phrase::Optional { name, class: Some(class) } => format!("{name}: \"{class} | None\" = None"),
        Phrase::OnClass => "@classmethod".into(),
        Phrase::Declare(Access::Outer, names) => format!("nonlocal {}", names.join(", ")),
        Phrase::Declare(_, names) => format!("global {}", names.join(", ")),
        Phrase::Member { object, name } => format!("{object}.{name}"),
        Phrase::Awaiting => "await ".into(),
        Phrase::Delegating => "yield from ".into(),
        Phrase::Assign { targets, value } => format!("{} = {value}", targets.join(", ")),
        Phrase::Return([]) | Phrase::EndOfSequence => "return".into(),
        Phrase::Return(values) => format!("return {}", values.join(", ")),
        Phrase::Break => "break".into(),
        Phrase::Continue => "continue".into(),
        Phrase::If(condition) => format!("if {condition}:"),
        Phrase::ElseIf(condition) => format!("elif {condition}:"),
        Phrase::Truth(truth) => if truth { "True" } else { "False" }.into(),
        Phrase::Nothing => "None".into(),
        Phrase::IsNothing(name) => format!("{name} is None"),
        Phrase::IsSomething(name) => format!("{name} is not None"),
        Phrase::OrElse { name, fallback } => format!("{fallback} if {name} is None else {name}"),
        Phrase::Not(operand) => format!("not {operand}"),
        Phrase::And(left, right) => format!("{left} and {right}"),
        Phrase::Or(left, right) => format!("{left} or {right}"),
        Phrase::Opposite(operator) => opposite(&OPPOSITES, operator).map_or("", |(opposite, _)| opposite).into(),
    }
}

pub fn operator(spelt: &str) -> Option<Operator> {
    match spelt {
        "and" => Some(Operator::And),
        "or" => Some(Operator::Or),
        _ => opposite(&OPPOSITES, spelt).map(|(_, operator)| operator),
    }
}
