//! How code leaves, and what is left to do after a conditional.

use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Kind, Manner, Role};

use super::is_conditional;
use crate::node::Node;

/// One line that does all that is left to do after a conditional.
pub struct Exit {
    pub text: String,
    /// Whether it works nothing out, so that a second copy does no harm.
    pub is_plain: bool,
    /// Whether it is the statement straight after it.
    pub is_next: bool,
}

impl Exit {
    pub fn after(conditional: Node) -> Option<Self> {
        let (file, mut current) = (conditional.file, conditional);
        loop {
            let (block, is_next) = (current.parent(), current == conditional);
            let text = match (current.next_sibling(), block.parent().kind(), block.role()) {
                (Some(next), ..) => {
                    let is_single = next.line() == next.last_line() && next.next_sibling().is_none();
                    let is_plain = next
                        .descendants()
                        .skip(1)
                        .all(|it| it.is_leaf() || matches!(it.kind(), Kind::Flag | Kind::List | Kind::Member));
                    return (is_jump(next) && is_single).then(|| Self { text: next.text().into(), is_plain, is_next });
                }
                (None, Kind::If, _) => {
                    current = block.parent().statement();
                    continue;
                }
                (None, Kind::ForEach | Kind::While, Role::Body) => file.write(Phrase::Continue),
                (None, Kind::Function | Kind::Lambda, Role::Body) => last_words(block)?,
                (None, Kind::Block, _) if block.parent().parent().is(Manner::Property) => last_words(block)?,
                _ => return None,
            };
            return Some(Self { text, is_plain: true, is_next: false });
        }
    }

    /// Whether that statement is a guard that ends in the same way.
    pub fn ends(&self, statement: Node) -> bool {
        let last = statement.child(Role::Body).and_then(|body| body.children().last());
        is_conditional(statement) && last.is_some_and(|last| last.text() == self.text)
    }
}

/// The statement that does what coming to the end of a function's body does.
fn last_words(body: Node) -> Option<String> {
    let (file, function) = (body.file, body.function());
    let own = || body.descendants().filter(|it| it.function() == function);
    let gives = own().any(|it| it.kind() == Kind::Return && it.child(Role::Value).is_some());
    if !file.syntax.is_all_in_classes() {
        return Some(file.write(Phrase::Return(gives.then(|| file.write(Phrase::Nothing)).as_deref().as_slice())));
    }
    // Where results are declared, a function that has one never comes to its end.
    let spelt = own().find(|it| it.kind() == Kind::Return).map(|it| it.text().to_owned());
    let usual = if own().any(|it| it.kind() == Kind::Yield) { Phrase::EndOfSequence } else { Phrase::Return(&[]) };
    (!gives).then(|| spelt.unwrap_or_else(|| file.write(usual)))
}

pub fn previous(statement: Node<'_>) -> Option<Node<'_>> {
    statement.parent().children().take_while(|it| *it != statement).last()
}

fn is_jump(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Return | Kind::Raise | Kind::Break | Kind::Continue)
}

/// Whether a block or conditional never goes on to what follows it.
pub fn leaves(code: Node) -> bool {
    match code.kind() {
        Kind::Block => code.children().last().is_some_and(leaves),
        Kind::If if code.is_statement() => {
            let has_else = code.all(Role::Otherwise).any(|it| it.kind() == Kind::Block);
            let branch = |arm: Node| {
                if arm.kind() == Kind::Block { leaves(arm) } else { arm.child(Role::Body).is_some_and(leaves) }
            };
            has_else && [code].into_iter().chain(code.all(Role::Otherwise)).all(branch)
        }
        _ => is_jump(code),
    }
}
