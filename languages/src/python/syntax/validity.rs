//! Syntax errors, with those that tree-sitter lets pass: bad indentation and Python 2.

use tree_sitter::Node;

use crate::syntax::SyntaxError;

pub fn check(root: Node, text: &str) -> Result<(), SyntaxError> {
    let (mut cursor, mut pending, mut children) = (root.walk(), vec![root], Vec::new());
    while let Some(node) = pending.pop() {
        children.clear();
        if node.child_count() > 0 {
            children.extend(node.children(&mut cursor).filter(|c| c.is_error() || !c.is_extra()));
        }
        if let Some((offset, reason)) = fault(node, &children, text) {
            return Err(SyntaxError { offset, reason });
        }
        pending.extend(children.iter().rev());
    }
    if root.has_error() {
        return Err(SyntaxError { offset: innermost_error(root), reason: "invalid syntax" });
    }
    Ok(())
}

fn fault(node: Node, children: &[Node], text: &str) -> Option<(usize, &'static str)> {
    let has = |kind| children.iter().any(|child| child.kind() == kind);
    let source = || &text[node.byte_range()];
    if node.is_error() || node.is_missing() {
        return Some((innermost_error(node), "invalid syntax"));
    }
    let is_python_2 = match node.kind() {
        "print_statement" => !has("chevron"),
        "exec_statement" | "<>" => true,
        "except_clause" if has(",") => true,
        "raise_statement" => has("expression_list"),
        "parameters" | "lambda_parameters" => has("tuple_pattern"),
        "string_start" => source().ends_with('`') || source().to_lowercase().starts_with("ur"),
        "integer" => {
            let is_octal = source().starts_with('0') && source().parse::<u128>().is_ok_and(|value| value > 0);
            is_octal || source().ends_with(['l', 'L'])
        }
        "block" if children.is_empty() => return Some((node.start_byte(), "an indented block is missing")),
        "module" | "block" | "if_statement" | "try_statement" | "for_statement" | "while_statement" => {
            return misaligned(node, children, text).map(|offset| (offset, "the indentation does not match"));
        }
        _ => false,
    };
    is_python_2.then_some((node.start_byte(), "this is Python 2"))
}

/// The first statement or clause that does not start its line where its siblings do.
fn misaligned(node: Node, children: &[Node], text: &str) -> Option<usize> {
    let holds_statements = matches!(node.kind(), "module" | "block");
    let expected = if node.kind() == "module" { "" } else { indentation(*children.first()?, text)? };
    let mut aligned = children.iter().filter(|child| holds_statements || child.kind().ends_with("_clause"));
    let stray = aligned.find(|child| !child.has_error() && indentation(**child, text).is_some_and(|it| it != expected));
    stray.map(Node::start_byte)
}

/// None if the node does not start a logical line.
fn indentation<'a>(node: Node, text: &'a str) -> Option<&'a str> {
    let before = &text[..node.start_byte()];
    let earlier = before.trim_end_matches([' ', '\t']);
    let starts_line = earlier.is_empty() || earlier.ends_with(['\n', '\r', '\x0c']);
    (starts_line && !earlier.trim_end().ends_with('\\')).then(|| &before[earlier.len()..])
}

fn innermost_error(mut node: Node) -> usize {
    let mut cursor = node.walk();
    loop {
        let children: Vec<Node> = node.children(&mut cursor).collect();
        match children.iter().find(|child| child.has_error()) {
            Some(child) => node = *child,
            // An error may begin with whole statements that are sound.
            None => {
                let is_whole = |child: &&Node| child.kind().ends_with("_statement") || child.kind().ends_with("ition");
                return children.iter().find(|c| !is_whole(c) && !c.is_extra()).unwrap_or(&node).start_byte();
            }
        }
    }
}
