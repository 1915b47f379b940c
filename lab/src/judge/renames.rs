//! Observations and stand-ins name classes and members, so a rename shows in them without being a difference.

use refactor_languages::probing::{Description, Ran, Value};
use refactor_schemas::code::Renamed;

/// The two runs, with each new fact that differs only by the renames put in the old words. The same
/// goes for one that only shows the `added` members as well.
pub fn reconciled(renamed: &[Renamed], added: &[String], old: Ran, mut new: Ran) -> (Ran, Ran) {
    for fact in new.facts.iter_mut().filter(|_| !renamed.is_empty() || !added.is_empty()) {
        let Some(before) = old.facts.iter().find(|it| it.label == fact.label && it.value != fact.value) else {
            continue;
        };
        let is_unknown = |name: &&String| !before.value.contains(&format!("{name}="));
        let after = without(&fact.value, &Vec::from_iter(added.iter().filter(is_unknown)));
        if is_respelling(renamed, &before.value, &after) {
            fact.value.clone_from(&before.value);
        }
    }
    (old, new)
}

/// Whether two texts differ by the renames at most.
pub fn is_respelling(renamed: &[Renamed], before: &str, after: &str) -> bool {
    let forward: Vec<(&str, &str)> = renamed.iter().map(|it| (split(&it.old).1, split(&it.new).1)).collect();
    let backward: Vec<(&str, &str)> = forward.iter().map(|(old, new)| (*new, *old)).collect();
    // An unrelated member may have either name, and then only one direction leaves it alone.
    before == after || spelt(before, &forward) == spelt(after, &[]) || spelt(before, &[]) == spelt(after, &backward)
}

/// The value without these fields of its objects.
fn without(value: &str, fields: &[&String]) -> String {
    let (mut kept, mut tokens) = (String::new(), tokens(value).peekable());
    while let Some(token) = tokens.next() {
        if !fields.iter().any(|field| *field == token) || tokens.peek() != Some(&"=") {
            kept += token;
            continue;
        }
        let mut depth = 0;
        while let Some(part) = tokens.next_if(|next| depth > 0 || !matches!(*next, "," | ")" | "]")) {
            depth += i32::from(matches!(part, "(" | "[" | "{")) - i32::from(matches!(part, ")" | "]" | "}"));
        }
        match kept.strip_suffix(", ") {
            Some(shorter) => kept.truncate(shorter.len()),
            None => drop(tokens.next_if_eq(&",").and_then(|_| tokens.next())),
        }
    }
    kept
}

/// Gives a stand-in its renamed members under their new names too.
pub fn add_new_members(renamed: &[Renamed], old: &Description, members: &mut Vec<(String, Value)>) {
    let is_function = |name: &str| old.entries.iter().filter_map(|it| it.defined.as_ref()).any(|(_, it)| it == name);
    let is_member = |it: &&Renamed| match split(&it.old).0 {
        "" => it.path.is_none(),
        owner => !is_function(owner),
    };
    let moved = |it: &Renamed| {
        let (_, value) = members.iter().find(|(name, _)| name == split(&it.old).1)?;
        Some((split(&it.new).1.to_owned(), value.clone()))
    };
    let added: Vec<(String, Value)> = renamed.iter().filter(is_member).filter_map(moved).collect();
    members.retain(|(name, _)| added.iter().all(|(new, _)| new != name));
    members.extend(added);
}

/// The owners and the last name.
fn split(dotted: &str) -> (&str, &str) {
    dotted.rsplit_once('.').unwrap_or(("", dotted))
}

/// The value with other names outside its strings, and with each object's fields in the order of those names.
fn spelt(value: &str, names: &[(&str, &str)]) -> String {
    let (mut outer, mut parts, mut part) = (Vec::new(), Vec::<String>::new(), String::new());
    for token in tokens(value) {
        match token {
            "(" | "[" | "{" => outer.push((std::mem::take(&mut parts), std::mem::take(&mut part) + token)),
            "," if !outer.is_empty() => parts.push(std::mem::take(&mut part).trim_start().to_owned()),
            ")" | "]" | "}" if !outer.is_empty() => {
                parts.push(part.trim_start().to_owned());
                let fields = parts.iter().rposition(|it| tokens(it).nth(1) != Some("=")).map_or(0, |last| last + 1);
                parts[fields..].sort();
                let inside = parts.join(",");
                (parts, part) = outer.pop().unwrap_or_default();
                part += &(inside + token);
            }
            word => part += names.iter().find(|(from, _)| *from == word).map_or(word, |(_, to)| to),
        }
    }
    outer.into_iter().chain([(parts, part)]).map(|(parts, part)| parts.join(",") + &part).collect()
}

/// Words, whole strings and single signs.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let mut is_escaped = false;
        let closes = |c: char| {
            let is_plain = !is_escaped;
            is_escaped = is_plain && c == '\\';
            is_plain && c == first
        };
        let end = match first {
            '\'' | '"' => text[1..].find(closes).map(|at| at + 2),
            _ if is_word(first) => text.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}
