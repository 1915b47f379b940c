//! Evidence for the name of a constant.

use refactor_engine::{Kind, Node, Project, Purpose, Role, Table, constants, words_of};

use super::english::{has, noun_phrase, singular, telling};
use super::{Idea, idea};

/// A factor, words for the smaller unit and for the larger one, and the factor's name. Some factors need no words.
const UNITS: &[(f64, &str, &str, &str)] = &[
    (60.0, "second sec", "minute min", "seconds per minute"),
    (60.0, "minute", "hour", "minutes per hour"),
    (24.0, "hour", "day", "hours per day"),
    (3600.0, "", "", "seconds per hour"),
    (86400.0, "", "", "seconds per day"),
    (7.0, "day", "week", "days per week"),
    (12.0, "month", "year annual yearly", "months per year"),
    (365.0, "day", "year", "days per year"),
    (1e3, "ms milli millisecond", "second sec", "milliseconds per second"),
    (1e6, "microsecond usec", "second sec", "microseconds per second"),
    (1e3, "gram", "kg kilo kilogram", "grams per kilogram"),
    (1e3, "meter metre", "km kilometer kilometre", "metres per kilometre"),
    (1024.0, "byte", "kb kib kilobyte", "bytes per kilobyte"),
    (8.0, "bit", "byte", "bits per byte"),
    (100.0, "percent percentage pct", "", "percent scale"),
    (2.54, "", "", "centimetres per inch"),
];

const HTTP_STATUSES: &[(f64, &str)] = &[
    (200.0, "ok"),
    (201.0, "created"),
    (204.0, "no content"),
    (301.0, "moved permanently"),
    (304.0, "not modified"),
    (400.0, "bad request"),
    (401.0, "unauthorized"),
    (403.0, "forbidden"),
    (404.0, "not found"),
    (429.0, "too many requests"),
    (500.0, "internal server error"),
    (503.0, "service unavailable"),
];

/// Characters as they are spelt in a string, the operators that give them this sense, and its name.
const CHARACTERS: &[(&[&str], &[&str], &str)] = &[
    (&["!"], &["<", ">="], "first visible ascii"),
    (&[" "], &["<", ">="], "first printable ascii"),
    (&["~"], &[">", "<="], "last printable ascii"),
    (&["\\r\\n", "\\n\\r"], &["in", "not in"], "line break chars"),
    (&["+-", "-+"], &["in", "not in"], "sign chars"),
    (&[" \\t", "\\t "], &["in", "not in"], "blank chars"),
    (&[" \\t\\r\\n", " \\t\\n\\r", " \\t\\n"], &["in", "not in"], "whitespace chars"),
    (&["'\\\"", "\\\"'", "\"\\'", "\\'\""], &["in", "not in"], "quote chars"),
    (&["aeiou", "aeiouy"], &["in", "not in"], "vowels"),
];

/// The best first.
pub fn ideas<'p>(project: &'p Project, literal: Node<'p>) -> Vec<Idea> {
    let ideas = match literal.kind() {
        Kind::Text => vec![characters(literal), code(literal)],
        _ => vec![unit(literal), status(literal), commented(literal), by_purpose(project, literal)],
    };
    ideas.into_iter().flatten().collect()
}

/// The file's constant of this value whose name is about the same thing, with the evidence.
pub fn existing(literal: Node, words: &str) -> Option<(String, String)> {
    let is_topical = |word: &String| !has("default limit max min per rate threshold", word) && has(words, word);
    let mut equal = constants(literal.file).filter(|constant| constant.value.equals(literal));
    let name = equal.find(|constant| words_of(constant.name.text()).iter().any(is_topical))?.name;
    Some((name.text().into(), format!("line {} already names this value", name.line())))
}

fn statement(node: Node<'_>) -> Node<'_> {
    let is_whole = |it: &Node| it.parent().kind() == Kind::Block || it.role() == Role::Condition;
    node.ancestors().find(is_whole).filter(|it| it.kind() != Kind::Case || node.parent() != *it).unwrap_or(node)
}

fn unit(literal: Node) -> Option<Idea> {
    let (amount, divides) = match literal.purpose() {
        Purpose::Operand { with, operator } if operator.starts_with(['*', '/', '%']) => {
            (with, !operator.starts_with('*'))
        }
        Purpose::Argument { call } if call.topic() == "divmod" => (call.positional().next()?, true),
        _ => return None,
    };
    // After an earlier factor, the amount is no longer in the unit that its name says.
    let is_scaled = amount.descendants().any(|it| it.kind() == Kind::Operator && it.text().starts_with(['*', '/']));
    let own = words_of(if is_scaled { "" } else { amount.text() });
    let near = [statement(literal).text(), literal.function().map_or("", Node::name)].map(words_of).concat();
    let names = |words: &[String], unit: &str| {
        unit.is_empty() || words.iter().any(|it| has(unit, it) || has(unit, it.trim_end_matches('s')))
    };
    let mut fitting = UNITS.iter().filter(|(value, small, large, _)| {
        literal.number() == Some(*value)
            && if divides { names(&own, small) } else { names(&own, large) && names(&near, small) }
    });
    let (.., name) = fitting.next().filter(|_| fitting.next().is_none())?;
    idea(*name, "it is the factor between these units")
}

fn status(literal: Node) -> Option<Idea> {
    let (Purpose::Compared { with, operator: "==" | "!=" } | Purpose::Among(with)) = literal.purpose() else {
        return None;
    };
    let (_, name) = HTTP_STATUSES.iter().find(|(code, _)| literal.number() == Some(*code))?;
    let is_status = words_of(with.text()).iter().any(|word| has("status http response", word));
    idea(format!("http {name}"), format!("it is an HTTP status, compared with `{}`", with.text())).filter(|_| is_status)
}

/// A comment of a few words, on a line with no other literal.
fn commented(literal: Node) -> Option<Idea> {
    let comment = literal.file.comment_on(literal.line())?;
    let words =
        noun_phrase(comment).filter(|_| statement(literal).descendants().filter(|it| it.is_literal()).count() == 1)?;
    let words = match literal.purpose() {
        Purpose::Compared { with, operator: "==" | "!=" } => format!("{} {words}", subject(with)?),
        Purpose::Operand { .. } | Purpose::Argument { .. } if words.contains(' ') => words,
        _ => return None,
    };
    idea(words, format!("the comment says \"{comment}\""))
}

/// What an expression is called, where that says something.
fn subject(node: Node) -> Option<String> {
    let is_keyed = node.child(Role::Key).is_some_and(|key| key.kind() == Kind::Text);
    let words = noun_phrase(if is_keyed { node.topic() } else { node.name() })?;
    let owner = node.child(Role::Object).and_then(|it| telling(it.topic())).filter(|it| !has("self cls this", it));
    match owner {
        Some(owner) if has("name type kind code value", &words) => {
            Some(format!("{} {words}", singular(&owner).unwrap_or(owner)))
        }
        _ => Some(words).filter(|words| !has("value result other number", words)),
    }
}

fn by_purpose<'p>(project: &'p Project, literal: Node<'p>) -> Option<Idea> {
    match literal.purpose() {
        Purpose::Compared { with, operator } => compared(project, literal, with, operator),
        Purpose::Default(parameter) => {
            idea(format!("default {}", subject(parameter)?), format!("it is the default of `{}`", parameter.name()))
        }
        Purpose::Stored(field) if literal.function()?.is_constructor() => {
            idea(format!("default {}", subject(field)?), format!("`{}` starts with it", field.text()))
        }
        Purpose::Argument { call } if project.calls(call, Table::Round) => {
            idea("decimal places", "a result is rounded to it")
        }
        Purpose::Argument { call } => {
            let parameter = project.parameter_for(literal)?;
            let words = subject(parameter).filter(|words| words.contains(' '))?;
            idea(words, format!("it is passed to `{}` as `{}`", call.topic(), parameter.name()))
        }
        Purpose::Operand { with, operator: "*" } if literal.number().is_some_and(|it| 0.0 < it && it < 1.0) => {
            let outer = |it: &Node<'p>| it.receiving_call().filter(|call| project.calls(*call, Table::Round));
            let product = std::iter::successors(Some(literal.parent()), outer).last()?;
            let Purpose::Stored(target) = product.purpose() else { return None };
            let words = subject(target).filter(|_| target.text() != with.text())?;
            idea(format!("{words} rate"), format!("`{}` is this share of `{}`", target.text(), with.text()))
        }
        _ => None,
    }
}

/// What the branch then does tells a bound from a threshold, and what a code stands for.
fn compared<'p>(project: &'p Project, literal: Node<'p>, with: Node<'p>, operator: &str) -> Option<Idea> {
    let counted = project.counted_by(with);
    let size = |whole: Node| {
        singular(whole.name()).map(|one| format!("{one} count")).or(subject(whole).map(|it| format!("{it} length")))
    };
    let topic = counted.map_or_else(|| subject(with), size)?;
    let is_either = |it: &Node| it.kind() == Kind::Logic && it.children().any(|it| has("or ||", it.text()));
    let alternatives = std::iter::successors(Some(literal.parent()), |it| Some(it.parent()).filter(is_either));
    let test = alternatives.last().filter(|it| it.role() == Role::Condition);
    let is_range = literal.parent().kind() == Kind::Compare && literal.parent().children().count() > 3;
    let is_input = with.binding().is_none_or(|it| {
        it.parameter().is_some() || it.first().assigned().is_some_and(|it| it.kind() != Kind::Arithmetic)
    });
    let arm = test.map(Node::parent).or(Some(literal.parent()).filter(|it| it.kind() == Kind::Case));
    let then = arm.and_then(|arm| arm.child(Role::Body)?.children().next());
    let raises = then.is_some_and(|it| it.kind() == Kind::Raise);
    let changes = then.filter(|it| it.child(Role::Target).is_some_and(|target| target.text() == with.text()));
    let clamps = changes.and_then(|it| it.child(Role::Value)).is_some_and(|value| value.equals(literal));
    let steps = |sign| {
        changes.is_some_and(|it| {
            it.descendants().any(|it| it.kind() == Kind::Operator && it.text().starts_with(sign))
                && it.text().ends_with(" 1")
        })
    };
    let words = match operator {
        "<=" if is_range => format!("max {topic}"),
        ">=" if is_range => format!("min {topic}"),
        ">" if raises || clamps => format!("max {topic}"),
        "<" if raises || clamps => format!("min {topic}"),
        "<" if steps('+') => format!("max {topic}"),
        ">" if steps('-') => format!("min {topic}"),
        "!=" if raises => format!("expected {topic}"),
        "==" => {
            let label = then?.child(Role::Value).filter(|it| it.kind() == Kind::Text && counted.is_none())?;
            format!("{topic} {}", noun_phrase(label.content()).filter(|label| *label != topic)?)
        }
        "<" | "<=" | ">" | ">=" if counted.is_none() && is_input && test == Some(literal.parent()) && !is_range => {
            format!("{topic} threshold")
        }
        _ => return None,
    };
    idea(words, format!("it is compared with `{}`", with.text()))
}

fn characters(literal: Node) -> Option<Idea> {
    let Purpose::Compared { operator, .. } = literal.purpose() else { return None };
    let (.., name) = CHARACTERS
        .iter()
        .find(|(texts, operators, _)| texts.contains(&literal.content()) && operators.contains(&operator))?;
    idea(*name, format!("characters are tested with `{operator} {}`", literal.text()))
}

/// One of the values that something takes: its name, and the word that the code stands for.
fn code(literal: Node) -> Option<Idea> {
    let (Purpose::Compared { with, operator: "==" | "!=" } | Purpose::Among(with)) = literal.purpose() else {
        return None;
    };
    // The name of a key or a word could only repeat it.
    let topic = subject(with).filter(|it| !has("attr entry field key keyword line meth name text word", it))?;
    if let Some((word, line)) = legend(literal, &topic) {
        return idea(
            format!("{topic} {word}"),
            format!("it is compared with `{}`, and explained as {line}", with.text()),
        );
    }
    let code = literal.content().to_lowercase();
    let comment =
        (literal.line()..=literal.line() + 1).find_map(|line| literal.file.comment_on(line)).unwrap_or_default();
    let is_full = |word: &String| code.len() > 1 && word.len() > code.len() + 2 && word.starts_with(&code);
    if let Some(word) = words_of(comment).into_iter().find(is_full) {
        return idea(format!("{topic} {word}"), format!("the comment says \"{comment}\""));
    }
    // A phrase is known by its start.
    let value = literal.content().split([',', ':', '(']).next()?.split(" to ").next()?;
    let value = noun_phrase(value).filter(|value| !topic.contains(value))?;
    idea(format!("{topic} {value}"), format!("it is a value that `{}` is compared with", with.text()))
}

/// The word that a short code abbreviates, on a line that explains it, in the documentation of that topic.
fn legend<'p>(literal: Node<'p>, topic: &str) -> Option<(String, &'p str)> {
    let (file, code) = (literal.file, literal.content().to_lowercase());
    let is_about =
        |doc: &Node| words_of(doc.parent().parent().name()).join(" ").contains(topic) || doc.parent().contains(literal);
    let docs = file.root().descendants().filter(|it| it.kind() == Kind::Doc).filter(is_about);
    docs.flat_map(|doc| doc.content().lines()).find_map(|line| {
        let line = line.trim_start_matches([' ', '\t', '*', '-']);
        let explanation =
            line.strip_prefix(['"', '\'', '`'])?.strip_prefix(literal.content())?.strip_prefix(['"', '\'', '`'])?;
        let word = words_of(explanation)
            .into_iter()
            .rfind(|word| word.starts_with(&code) && word.len() > 2 && noun_phrase(word).is_some())?;
        Some((word, line))
    })
}
