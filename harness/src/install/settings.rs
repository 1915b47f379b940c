//! The harness's entries in Claude Code's settings. Every other byte of that file stays.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use refactor_schemas::{Exit, Failure};
use serde_json::{Value, json};

use super::Item;

pub const PATH: &str = ".claude/settings.json";
pub const PROGRAM: &str = "refactor";
pub const ARGUMENTS: [&str; 2] = ["harness", "hook"];

/// The event, what it is limited to, and its time in seconds.
const HOOKS: [(&str, &str, u32); 4] = [
    ("SessionStart", "", 10),
    ("PreToolUse", "Bash|Monitor|Edit|MultiEdit|Write|NotebookEdit", 5),
    ("PostToolUse", "Edit|MultiEdit|Write", 30),
    ("Stop", "", 20),
];
/// None of these can approve, merge or push.
const ALLOWED: [&str; 6] = [
    "Bash(refactor status)",
    "Bash(refactor status --json)",
    "Bash(refactor log)",
    "Bash(refactor resume --json)",
    "Bash(refactor harness gate --status)",
    "Bash(refactor harness doctor)",
];

/// A value for the list `list` of the object `table`.
struct Entry {
    table: &'static str,
    list: &'static str,
    value: Value,
}

pub fn item(now: Option<String>, has_permissions: bool) -> Result<Item, Failure> {
    let hooks = HOOKS.map(|(list, matcher, timeout)| {
        let hook = json!({"type": "command", "command": PROGRAM, "args": ARGUMENTS, "timeout": timeout});
        Entry { table: "hooks", list, value: json!({"matcher": matcher, "hooks": [hook]}) }
    });
    let rules = ALLOWED.map(|rule| Entry { table: "permissions", list: "allow", value: json!(rule) });
    let entries: Vec<Entry> = hooks.into_iter().chain(rules.into_iter().filter(|_| has_permissions)).collect();
    let unusable = |why: String| {
        Failure::new(Exit::BadInput, format!("{PATH}: {why}."), "Nothing was changed. Mend it, and try again.")
    };
    let text = now.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("{}\n");
    let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
    let parse = || CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| unusable(error.to_string()));
    let (with, without, mut parts) = (parse()?, parse()?, Vec::new());
    for entry in &entries {
        let list = with
            .object_value()
            .and_then(|it| it.object_value_or_create(entry.table)?.array_value_or_create(entry.list));
        let list = list.ok_or_else(|| unusable(format!("`{}.{}` cannot hold a list", entry.table, entry.list)))?;
        let is_there = entry.found_in(&list).next().is_some();
        parts.push((
            entry.value.as_str().map_or(format!("the {} hook", entry.list), |rule| format!("the rule {rule}")),
            is_there,
        ));
        if is_there {
            without.object_value().into_iter().for_each(|all| entry.take_from(&all));
        } else {
            list.append(input(&entry.value));
            list.ensure_multiline();
        }
    }
    let was_all = parts.iter().any(|(_, is_there)| *is_there) && without.to_serde_value() == Some(json!({}));
    let uninstalled =
        if parts.iter().any(|it| it.1) { (!was_all).then(|| format!("{mark}{without}")) } else { now.clone() };
    Ok(Item { path: PATH, installed: format!("{mark}{with}"), uninstalled, now, parts })
}

impl Entry {
    /// A hook is still the harness's own after a person has given it more time, or the program's whole path.
    fn found_in(&self, list: &CstArray) -> impl Iterator<Item = jsonc_parser::cst::CstNode> {
        let is_it = |other: Value| match other["hooks"].as_array().map(Vec::as_slice) {
            Some([only]) => {
                only["args"] == json!(ARGUMENTS) && only["command"].as_str().is_some_and(|it| it.ends_with(PROGRAM))
            }
            _ => other == self.value,
        };
        list.elements().into_iter().filter(move |element| element.to_serde_value().is_some_and(is_it))
    }

    /// With the list and the table, if that empties them.
    fn take_from(&self, all: &CstObject) {
        let Some(table) = all.object_value(self.table) else { return };
        let Some(list) = table.array_value(self.list) else { return };
        self.found_in(&list).for_each(|element| element.remove());
        table.get(self.list).filter(|_| list.elements().is_empty()).into_iter().for_each(|it| it.remove());
        all.get(self.table).filter(|_| table.properties().is_empty()).into_iter().for_each(|it| it.remove());
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Object(members) => {
            CstInputValue::Object(members.iter().rev().map(|(key, it)| (key.clone(), input(it))).collect())
        }
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::String(text) => CstInputValue::String(text.clone()),
        number => CstInputValue::Number(number.to_string()),
    }
}
