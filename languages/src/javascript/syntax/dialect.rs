//! How a file uses the language: as a module or a script, and in which style.

use tree_sitter::Node as Raw;

use super::kinds::is_function;
use crate::lexical::Dialect;

pub fn of(root: Raw, text: &str, extension: &str) -> Dialect {
    let statements: Vec<Raw> = root.named_children(&mut root.walk()).filter(|it| !it.is_extra()).collect();
    let is_standard = matches!(extension, "mjs" | "mts")
        || statements.iter().any(|it| matches!(it.kind(), "import_statement" | "export_statement"));
    // Once `exports` is given another object, it exports nothing.
    let replaces = |it: &Raw| text[it.byte_range()].split('=').next().is_some_and(|it| it.trim() == "exports");
    let signs = &["require", "module", "exports"][..if statements.iter().any(replaces) { 2 } else { 3 }];
    let is_common = matches!(extension, "cjs" | "cts") || statements.iter().any(|it| needs_node(*it, text, signs));
    let is_typed = extension.contains("ts");
    Dialect {
        shares_globals: !is_standard && !is_common,
        is_strict: is_standard
            || statements
                .first()
                .is_some_and(|it| text[it.byte_range()].contains("use strict") && it.byte_range().len() < 14),
        is_modern: is_standard || is_typed,
        is_typed,
        omits_semicolons: false,
    }
}

/// Whether the statement always uses CommonJS. A script that first asks whether it may is a browser's too.
fn needs_node(statement: Raw, text: &str, signs: &[&str]) -> bool {
    let mut pending = vec![statement];
    while let Some(raw) = pending.pop() {
        match raw.kind() {
            "identifier" if signs.contains(&&text[raw.byte_range()]) => return true,
            "if_statement" | "try_statement" | "ternary_expression" | "binary_expression" | "class_body" => {}
            kind if is_function(kind) => {}
            _ => pending.extend(raw.named_children(&mut raw.walk())),
        }
    }
    false
}
