//! What goes between a wrapped method's head and its body: the choice of a path, the new path, and the old one's head.

use refactor_schemas::code::NewPath;

use crate::wrap::Wrap;

/// Those that say who may call a method, and how it relates to others.
const OUTWARD_MODIFIERS: &str = "public protected internal private virtual override sealed new partial";

pub fn write(wrap: &Wrap<'_>) -> String {
    let Wrap { head: [before, after], indentation: [inner, level], old, new, switch, ending, opening, .. } = *wrap;
    let outer = inner.strip_suffix(level).unwrap_or_default();
    let is_inward = |word: &&str| !OUTWARD_MODIFIERS.split(' ').any(|it| it == *word);
    let kept: Vec<&str> = before.split_whitespace().filter(is_inward).collect();
    let head = |name: &str| format!("{ending}{ending}{outer}private {} {name}{after}", kept.join(" "));
    let block = |lines: &[String], indent: &str| {
        let lines: String = lines.iter().map(|line| format!("{ending}{indent}{level}{line}")).collect();
        let gap = if opening { format!("{ending}{indent}") } else { " ".into() };
        format!("{gap}{{{lines}{ending}{indent}}}")
    };

    let result = kept.last().and_then(|it| it.rsplit('.').next()).unwrap_or_default();
    let gives = result != "void" && !(wrap.is_async && matches!(result, "Task" | "ValueTask"));
    let waits = if wrap.is_async && result != "void" { "await " } else { "" };
    let types = after.split('(').next().unwrap_or_default().trim();
    let arguments: Vec<String> =
        wrap.parameters.iter().zip(&wrap.declarations).map(|(it, as_)| argument(it.1, as_)).collect();
    let hand_to = |callee: &str| {
        format!("{}{waits}{callee}{types}({});", if gives { "return " } else { "" }, arguments.join(", "))
    };

    let to_new = [Some(hand_to(new)), (!gives).then(|| "return;".into())].into_iter().flatten().collect::<Vec<_>>();
    let choice = block(&[format!("if ({switch}){}", block(&to_new, inner)), hand_to(old)], outer);
    let new_path = match wrap.new_path {
        NewPath::Undecided => {
            let reason = format!("{switch} is on, and {new} is not written yet");
            head(new) + &block(&[format!("throw new System.NotImplementedException(\"{reason}\");")], outer)
        }
        NewPath::Rewrite => {
            let note = format!("{ending}{ending}{outer}// A rewrite: it must do just what {old} does.");
            [&note, &head(new)[ending.len()..], wrap.body].concat()
        }
        NewPath::NewBehaviour => {
            let note = "// New behaviour goes around this call, or takes its place.";
            head(new) + &block(&[note.into(), hand_to(old)], outer)
        }
    };
    [choice, new_path, head(old)].concat()
}

fn argument(name: &str, declaration: &str) -> String {
    let mut words = declaration.split(|c: char| c.is_whitespace() || c == ']').take_while(|word| *word != name);
    let passing = words.find(|word| matches!(*word, "ref" | "out" | "in"));
    let passing = if declaration.contains("ref readonly ") { Some("in") } else { passing };
    passing.map_or(name.into(), |passing| format!("{passing} {name}"))
}
