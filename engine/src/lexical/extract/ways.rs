//! How the lines are left, and whether they are suspended on the way.

use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use crate::extract::Region;
use crate::flatten::leaves;
use crate::node::Node;

#[derive(Clone, Copy, PartialEq)]
pub enum Way<'p> {
    /// The caller goes on.
    Onward,
    /// The caller returns what the new function does.
    Returns,
    /// The caller takes this jump if the result is true.
    Flag(Node<'p>),
    /// What is to be returned is never nothing, so nothing means to go on.
    Value,
}

impl<'p> Way<'p> {
    pub fn of(region: &Region<'p>) -> Result<Self, Remark> {
        let jumps: Vec<Node> = region.jumps().collect();
        let Some(&jump) = jumps.first() else {
            // The compiler would not know that the call never comes back.
            let is_end = region.owner.child(Role::Annotation).is_some() && leaves(region.last()) && !region.yields();
            return Ok(if is_end { Self::Returns } else { Self::Onward });
        };
        if jumps.iter().any(|it| it.kind() != jump.kind()) {
            return Err(jump.remark("these lines are left in several ways, which one result cannot tell apart"));
        }
        let values: Vec<Node> = jumps.iter().filter_map(|it| it.child(Role::Value)).collect();
        let is_guarded =
            region.first().ancestors().take_while(|it| *it != region.owner).any(|it| it.kind() == Kind::Try);
        if region.waits() && is_guarded && !values.is_empty() {
            return Err(jump.remark("if this is a promise, the handler around these lines would now see it fail"));
        }
        match jump.kind() {
            Kind::Return if is_never_passed(region) => Ok(Self::Returns),
            _ if values.is_empty() => Ok(Self::Flag(jump)),
            _ if values.len() == jumps.len() && has_nothing(jump) && values.iter().all(|it| is_plain(*it)) => {
                Ok(Self::Value)
            }
            _ => Err(jump.remark("these lines return on only some of their ways, and the value could be any")),
        }
    }
}

/// Whether the lines end their function or always jump away, so that no statement runs straight after them.
fn is_never_passed(region: &Region) -> bool {
    let last = region.last();
    leaves(last) || last.next_sibling().is_none() && last.parent().is_body()
}

/// Whether the word for nothing still means that here.
fn has_nothing(place: Node) -> bool {
    let word = place.file.write(refactor_languages::phrase::Phrase::Nothing);
    place.sees(&word).is_none_or(|it| it.writes().all(|it| it.assigned().is_none()))
}

/// Whether the value is neither nothing nor a promise.
pub fn is_plain(value: Node) -> bool {
    match value.kind() {
        Kind::Number | Kind::Text | Kind::Template | Kind::List | Kind::Map | Kind::Compare | Kind::Not => true,
        Kind::Arithmetic => value.children().count() == 3,
        Kind::Flag => value.text() != value.file.write(refactor_languages::phrase::Phrase::Nothing),
        _ => false,
    }
}

pub fn waits(region: &Region) -> Result<bool, Remark> {
    let is_wait = |it: &Node| it.kind() == Kind::Await || it.kind() == Kind::ForEach && it.is(Manner::Async);
    let all: Vec<Node> = region.nodes().filter(|it| is_wait(it) && it.function() == Some(region.owner)).collect();
    let is_optional = |it: &Node| {
        region
            .statements
            .iter()
            .any(|whole| whole.contains(*it) && it.is_conditional_in(*whole) && whole.kind() != Kind::Try)
    };
    match all.first() {
        _ if region.owner.is(Manner::Async) && region.yields() => {
            Err(region.first().remark("these lines yield in a function that waits, which cannot be handed on"))
        }
        Some(first) if all.iter().all(is_optional) => {
            Err(first.remark("these lines wait only at times, and a call of them would always wait"))
        }
        first => match all.last().and_then(|last| store_after(region, *last)) {
            Some(store) => {
                Err(store.remark("other code could run between this and the next line, and see it half done"))
            }
            None => Ok(first.is_some()),
        },
    }
}

/// A change to a member or an outer variable after the last wait, where the function goes on.
/// Coming back from a call is one more wait.
fn store_after<'p>(region: &Region<'p>, wait: Node<'p>) -> Option<Node<'p>> {
    let ends = is_never_passed(region);
    let is_store = |it: &Node| {
        let is_outer = it.is_write() && it.binding().is_none_or(|it| !region.owner.contains(it.owner()));
        is_outer || it.role() == Role::Target && matches!(it.kind(), Kind::Member | Kind::Index)
    };
    region.nodes().filter(|it| !ends && is_store(it)).find(|it| it.parent().span().end >= wait.span().end)
}
