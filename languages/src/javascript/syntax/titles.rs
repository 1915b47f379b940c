//! What a function or class without a name is called. The probe's `names.cjs` follows the same rules.

use tree_sitter::Node as Raw;

use super::kinds::is_function;

/// They say where something is kept, and are no part of its name.
const HOLDERS: [&str; 6] = ["prototype", "this", "window", "globalThis", "module", "exports"];
/// What is passed to these runs once the page or the module is loaded.
const STARTERS: [&str; 4] = ["$", "jQuery", "ready", "define"];

/// The node around it, past any parentheses and casts.
fn holder(raw: Raw<'_>) -> Option<(Raw<'_>, Raw<'_>)> {
    let is_wrapping =
        |it: &Raw| matches!(it.kind(), "parenthesized_expression" | "as_expression" | "satisfies_expression");
    let whole = std::iter::successors(Some(raw), |it| it.parent().filter(is_wrapping)).last()?;
    Some((whole.parent()?, whole))
}

/// Dotted, and empty for what a file exports as a whole.
fn place(raw: Raw, text: &str) -> Option<String> {
    let (parent, whole) = holder(raw)?;
    let spelt = |field| parent.child_by_field_name(field).filter(|it| *it != whole).map(|it| &text[it.byte_range()]);
    let path = match parent.kind() {
        "variable_declarator" | "public_field_definition" => spelt("name")?,
        "field_definition" => spelt("property")?,
        "assignment_expression" => spelt("left")?,
        "pair" => return member(parent, spelt("key")?, text),
        "export_statement" => "",
        _ => return None,
    };
    let is_path = path.chars().all(|c| c.is_alphanumeric() || "_$#.".contains(c));
    is_path.then(|| path.split('.').filter(|it| !HOLDERS.contains(it)).collect::<Vec<_>>().join("."))
}

/// For an entry of an object.
pub fn member(entry: Raw, key: &str, text: &str) -> Option<String> {
    let owner = place(entry.parent()?, text).unwrap_or_default();
    Some(format!("{owner}.{}", key.trim_matches(['"', '\''])).trim_start_matches('.').into())
}

/// The last name of the function that it is passed to.
fn receiver<'t>(raw: Raw, text: &'t str) -> Option<&'t str> {
    let (arguments, _) = holder(raw).filter(|(it, _)| it.kind() == "arguments")?;
    let callee = arguments.parent()?.child_by_field_name("function")?;
    let name = callee.child_by_field_name("property").unwrap_or(callee);
    name.kind().ends_with("identifier").then(|| &text[name.byte_range()])
}

pub fn is_immediate(raw: Raw, text: &str) -> bool {
    let Some((parent, _)) = holder(raw) else { return false };
    let is_called = |it: Raw| {
        it.child_by_field_name("property").is_some_and(|it| matches!(&text[it.byte_range()], "call" | "apply"))
    };
    // A universal module hands its body to a function that is written on the spot.
    let is_factory = || {
        let callee = parent.parent().and_then(|call| call.child_by_field_name("function"));
        parent.kind() == "arguments"
            && callee.is_some_and(|it| it.kind() == "parenthesized_expression" || is_function(it.kind()))
    };
    parent.kind() == "call_expression"
        || is_called(parent)
        || is_factory()
        || receiver(raw, text).is_some_and(|it| STARTERS.contains(&it))
}

/// A callback has a title only where no named function is around it.
pub fn of(raw: Raw, text: &str, is_top: bool) -> Option<String> {
    let own = raw.child_by_field_name("name").map(|it| text[it.byte_range()].to_owned());
    match place(raw, text) {
        Some(path) if path.is_empty() => own.or(Some("default".into())),
        Some(path) => Some(path),
        None => own.or(receiver(raw, text).filter(|_| is_top).map(String::from)),
    }
}
