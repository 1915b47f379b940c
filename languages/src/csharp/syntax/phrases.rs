//! How C# spells what refactorings write.

use crate::phrase::{Operator, Phrase, opposite};

const OPPOSITES: [(&str, &str, Operator); 3] =
    [("==", "!=", Operator::Equality), ("<", ">=", Operator::Order), (">", "<=", Operator::Order)];

pub fn write(phrase: Phrase<'_>) -> String {
    let tuple =
        |parts: &[&str]| if let [only] = parts { (*only).to_owned() } else { format!("({})", parts.join(", ")) };
    match phrase {
        Phrase::Class(members) => format!("class Any {{\n{members}\n}}"),
        Phrase::Function { name, is_async } => {
            format!("private {} {name}", if is_async { "async Task" } else { "void" })
        }
        // A type comes before the name, and every variable in sight can be set.
        Phrase::Returning { .. } | Phrase::Declare(..) | Phrase::Delegating => String::new(),
        Phrase::Parameter { name, annotation } => format!("{} {name}", annotation.unwrap_or("object")),
        Phrase::Optional { name, class } => format!("{} {name} = null", class.unwrap_or("object")),
        Phrase::OnClass => "static".into(),
        Phrase::Member { object, name } => format!("{object}.{name}"),
        Phrase::Awaiting => "await ".into(),
        Phrase::Assign { targets, value } => format!("{} = {value};", tuple(targets)),
        Phrase::Return([]) => "return;".into(),
        Phrase::Return(values) => format!("return {};", tuple(values)),
        Phrase::EndOfSequence => "yield break;".into(),
        Phrase::Break => "break;".into(),
        Phrase::Continue => "continue;".into(),
        Phrase::If(condition) => format!("if ({condition})"),
        Phrase::ElseIf(condition) => format!("else if ({condition})"),
        Phrase::Truth(truth) => truth.to_string(),
        Phrase::Nothing => "null".into(),
        Phrase::IsNothing(name) => format!("{name} == null"),
        Phrase::IsSomething(name) => format!("{name} != null"),
        Phrase::OrElse { name, fallback } => format!("{name} ?? {fallback}"),
        Phrase::Not(operand) => format!("!{operand}"),
        Phrase::And(left, right) => format!("{left} && {right}"),
        Phrase::Or(left, right) => format!("{left} || {right}"),
        Phrase::Opposite(operator) => opposite(&OPPOSITES, operator).map_or("", |(opposite, _)| opposite).into(),
    }
}

pub fn operator(spelt: &str) -> Option<Operator> {
    match spelt {
        "&&" => Some(Operator::And),
        "||" => Some(Operator::Or),
        _ => opposite(&OPPOSITES, spelt).map(|(_, operator)| operator),
    }
}
