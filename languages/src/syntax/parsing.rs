//! Running tree-sitter, and the faults that are the same in every language.

use super::SyntaxError;

pub(crate) fn parse_with(grammar: &tree_sitter::Language, text: &str) -> Result<tree_sitter::Tree, SyntaxError> {
    // A lone carriage return ends a line, but not to tree-sitter.
    let mut bytes = text.as_bytes().to_vec();
    for (at, _) in text.match_indices('\r').filter(|(at, _)| !text[*at..].starts_with("\r\n")) {
        bytes[at] = b'\n';
    }
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(grammar).expect("the grammar fits the parser");
    let tree = parser.parse(&bytes, None).expect("nothing cancels the parser");
    is_shallow(tree.root_node()).map(|()| tree)
}

/// The limit bounds the recursion of every analysis. Only a part with more nodes than levels are left can pass it.
fn is_shallow(root: tree_sitter::Node) -> Result<(), SyntaxError> {
    let (mut cursor, mut pending) = (root.walk(), vec![(root, 5000)]);
    while let Some((node, left)) = pending.pop() {
        if left == 0 {
            return Err(SyntaxError {
                offset: node.start_byte(),
                reason: "it is nested beyond the limit of 5000 levels",
            });
        }
        pending.extend(node.children(&mut cursor).filter(|it| it.descendant_count() >= left).map(|it| (it, left - 1)));
    }
    Ok(())
}

/// Where the first fault in a tree is.
pub(crate) fn without_faults(root: tree_sitter::Node) -> Result<(), SyntaxError> {
    let faults = std::iter::successors(Some(root), |it| it.children(&mut it.walk()).find(|it| it.has_error()));
    let fault = || SyntaxError { offset: faults.last().unwrap_or(root).start_byte(), reason: "invalid syntax" };
    if root.has_error() { Err(fault()) } else { Ok(()) }
}
