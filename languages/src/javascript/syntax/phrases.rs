//! How JavaScript and TypeScript spell what refactorings write.

use crate::javascript::JavaScript;
use crate::lexical::{Dialect, Lasting, Lexical, Piece};
use crate::phrase::{Operator, Phrase, opposite};

const OPPOSITES: [(&str, &str, Operator); 4] = [
    ("===", "!==", Operator::Exact),
    ("==", "!=", Operator::Exact),
    ("<", ">=", Operator::Order),
    (">", "<=", Operator::Order),
];

pub fn write(phrase: Phrase<'_>) -> String {
    match phrase {
        Phrase::Class(members) => format!("class Any {{\n{members}\n}}"),
        Phrase::Member { object, name } => format!("{object}.{name}"),
        Phrase::Awaiting => "await ".into(),
        Phrase::Delegating => "yield* ".into(),
        Phrase::Assign { targets, value } => format!("{} = {value};", targets.join(" = ")),
        Phrase::Return([] | ["undefined"]) | Phrase::EndOfSequence => "return;".into(),
        Phrase::Return(values) => format!("return {};", values.join(", ")),
        Phrase::Break => "break;".into(),
        Phrase::Continue => "continue;".into(),
        Phrase::If(condition) => format!("if ({condition})"),
        Phrase::ElseIf(condition) => format!("else if ({condition})"),
        Phrase::Truth(truth) => truth.to_string(),
        Phrase::Nothing => "undefined".into(),
        Phrase::IsNothing(name) => format!("{name} === undefined"),
        Phrase::IsSomething(name) => format!("{name} !== undefined"),
        Phrase::Not(operand) => format!("!{operand}"),
        Phrase::And(left, right) => format!("{left} && {right}"),
        Phrase::Or(left, right) => format!("{left} || {right}"),
        Phrase::Opposite(operator) => opposite(&OPPOSITES, operator).map_or("", |(opposite, _)| opposite).into(),
        // These depend on the dialect, and so are pieces.
        _ => String::new(),
    }
}

pub fn operator(spelt: &str) -> Option<Operator> {
    match spelt {
        "&&" => Some(Operator::And),
        "||" => Some(Operator::Or),
        _ => opposite(&OPPOSITES, spelt).map(|(_, operator)| operator),
    }
}

impl Lexical for JavaScript {
    fn write(&self, piece: Piece<'_>, dialect: Dialect) -> String {
        let when = |holds, word| if holds { word } else { "" };
        let end = when(!dialect.omits_semicolons, ";");
        match piece {
            Piece::Head { name, is_method: true, is_static, is_async, yields } => [
                when(dialect.is_typed, "private "),
                when(is_static, "static "),
                when(is_async, "async "),
                when(yields, "*"),
                name,
            ]
            .concat(),
            Piece::Head { name, is_async, yields, .. } => {
                [when(is_async, "async "), "function", when(yields, "*"), " ", name].concat()
            }
            Piece::Parameter { name, r#type } if dialect.is_typed => {
                // What the caller has narrowed, the new function would have to test again.
                format!("{name}: {}", r#type.filter(|it| !it.contains('|') && *it != "unknown").unwrap_or("any"))
            }
            Piece::Parameter { name, .. } => name.into(),
            Piece::Result { r#type, is_async } => {
                // A type guard speaks of the parameters of the function that it stands on.
                let plain = r#type.filter(|it| !it.contains(" is ") && !it.starts_with("asserts ") && *it != "this");
                format!(": {}", plain.unwrap_or(if is_async { "Promise<any>" } else { "any" }))
            }
            Piece::Receiver => when(dialect.is_typed, "this: any").into(),
            Piece::Optional(name) => [name, when(dialect.is_typed, "?: any")].concat(),
            Piece::Strict => format!("\"use strict\"{end}"),
            Piece::Statement(code) => format!("{}{end}", code.trim_end_matches(';')),
            Piece::Declare { lasting, target, value } => {
                let word = match lasting {
                    Lasting::Fixed if dialect.is_modern => "const",
                    Lasting::Block if dialect.is_modern => "let",
                    _ => "var",
                };
                [word, " ", target, when(!value.is_empty(), " = "), value, end].concat()
            }
            Piece::Record(names) => {
                let entry = |name: &&str| if dialect.is_modern { (*name).into() } else { format!("{name}: {name}") };
                format!("{{ {} }}", names.iter().map(entry).collect::<Vec<String>>().join(", "))
            }
            Piece::Keyed { key, name } if key == name => name.into(),
            Piece::Keyed { key, name } => format!("{key}: {name}"),
            Piece::Listed { from, to } => format!("{from} as {to}"),
            Piece::CallOn(name) => format!("{name}.call"),
            Piece::HandOn(name) => format!("{name}.apply(this, arguments{})", when(dialect.is_typed, " as any")),
            Piece::OrElse { name, fallback, is_object: true } => format!("{name} || {fallback}"),
            Piece::OrElse { name, fallback, .. } => format!("{name} === undefined ? {fallback} : {name}"),
            Piece::Fail(reason) => format!("throw new Error(\"{reason}\"){end}"),
            Piece::Comment(text) => format!("// {text}"),
        }
    }

    fn continues(&self, line: &str) -> bool {
        line.starts_with(['(', '[', '`', '+', '-', '/', '<', '*'])
    }
}
