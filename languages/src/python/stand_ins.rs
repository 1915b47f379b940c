//! Has written tests pass a stand-in as an argument, where they told their `World` to patch it in.

use std::ops::Range;

use super::Python;
use crate::probing::Injected;
use crate::syntax::Syntax;
use crate::tree::{Kind, NodeId, Role, Tree};

const SUPPORT: &str = "from characterisation_support import";
const WORLD: &str = "world";
/// Each reading of the clock that a scripted moment can stand for, and what makes it of that moment.
const READINGS: [(&str, &str); 4] = [
    ("datetime.datetime.now", ""),
    ("datetime.datetime.utcnow", ""),
    ("datetime.datetime.today", ""),
    ("datetime.date.today", ".date()"),
];

type Edit = (Range<usize>, String);

struct Tests<'a> {
    text: &'a str,
    tree: Tree,
}

pub fn pass(text: &str, injected: &Injected) -> Option<String> {
    let tests = Tests { text, tree: Python.parse(text).ok()? };
    let mut edits: Vec<_> =
        tests.under(0, Kind::Function).filter_map(|test| tests.pass(test, injected)).flatten().collect();
    if !edits.is_empty() && !injected.is_value {
        let import = tests.under(0, Kind::Import).find(|import| tests.text(*import).starts_with(SUPPORT))?;
        let names = || tests.all_under(import).filter(|node| matches!(tests.tree.nodes[*node].kind, Kind::Name(_)));
        let end = tests.span(names().max()?).end;
        edits.extend(names().all(|name| tests.text(name) != "returns").then(|| (end..end, ", returns".into())));
    }
    Some(edited(text, edits))
}

pub fn strip(text: &str, parameters: &[&str]) -> Option<String> {
    let tests = Tests { text, tree: Python.parse(text).ok()? };
    let is_parameter = |node: Option<NodeId>| node.is_some_and(|node| parameters.contains(&tests.text(node)));
    let part = |node: NodeId| match tests.tree.nodes[node].kind {
        Kind::Import if tests.text(node).starts_with(SUPPORT) => Some(tests.span(node)),
        Kind::Call if tests.is_script(node) => Some(tests.span(node)),
        Kind::Assign if is_parameter(tests.with_role(node, Role::Target).next()) => Some(tests.span(node)),
        Kind::Keyword if is_parameter(tests.with_role(node, Role::Name).next()) => {
            let before =
                tests.with_role(tests.tree.nodes[node].parent, Role::Argument).take_while(|it| *it != node).last();
            Some(before.map_or(tests.span(node).start, |it| tests.span(it).end)..tests.span(node).end)
        }
        Kind::Parameter(_) if tests.text(node) == WORLD => Some(tests.with_comma(node)),
        _ => None,
    };
    Some(edited(text, tests.all_under(0).filter_map(part).map(|span| (span, String::new())).collect()))
}

impl Tests<'_> {
    /// Only where the test scripts the dependency once, and then calls the callee once.
    fn pass(&self, test: NodeId, injected: &Injected) -> Option<Vec<Edit>> {
        let Injected { callee, parameter, dependency, is_value } = injected;
        let reading = READINGS.iter().find(|(name, _)| name == dependency).map(|(_, suffix)| *suffix);
        let seam = format!("\"{}\"", if reading.is_some() { "clock" } else { dependency });
        let arguments = |call| self.with_role(call, Role::Argument).collect::<Vec<_>>();
        let is_it =
            |call: &NodeId| self.is_script(*call) && arguments(*call).first().is_some_and(|it| self.text(*it) == seam);
        let script = only(self.under(test, Kind::Call).filter(is_it))?;
        let call =
            only(self.under(test, Kind::Call).filter(|call| self.callee(*call).rsplit('.').next() == Some(callee)))?;
        let names = |name: &str| self.all_under(test).filter(|it| self.is_variable(*it, name)).count();
        if names(parameter) > 0 || call < script || self.under(call, Kind::SpreadKeywords).next().is_some() {
            return None;
        }
        let answers: Vec<_> = arguments(script)[1..].iter().map(|answer| self.text(*answer)).collect();
        let value = match (reading, answers.as_slice()) {
            (Some(suffix), [moment]) if *is_value => format!("{moment}{suffix}"),
            (None, [_, ..]) if !is_value => {
                self.laid_out(script, "returns", &[&answers[..], &[&format!("name={seam}")]].concat())
            }
            _ => return None,
        };
        let (end, comma) =
            arguments(call).last().map_or((self.span(call).end - 1, ""), |last| (self.span(*last).end, ", "));
        let mut edits = vec![
            (self.span(script), format!("{parameter} = {value}")),
            (end..end, format!("{comma}{parameter}={parameter}")),
        ];
        // The fixture is still set up, though the test no longer asks for it.
        let fixture = self.all_under(test).find(|it| self.is_variable(*it, WORLD)).filter(|_| names(WORLD) == 2);
        edits.extend(fixture.map(|name| (self.with_comma(name), String::new())));
        Some(edits)
    }

    /// On as many lines as the call that it replaces.
    fn laid_out(&self, replaced: NodeId, callee: &str, arguments: &[&str]) -> String {
        let Some((_, last)) = self.text(replaced).rsplit_once('\n') else {
            return format!("{callee}({})", arguments.join(", "));
        };
        let indent = last.trim_end_matches(')');
        let lines: String = arguments.iter().map(|argument| format!("{indent}    {argument},\n")).collect();
        format!("{callee}(\n{lines}{indent})")
    }

    fn is_script(&self, call: NodeId) -> bool {
        self.callee(call).trim_start_matches("self.") == "world.script"
    }

    fn is_variable(&self, node: NodeId, name: &str) -> bool {
        matches!(self.tree.nodes[node].kind, Kind::Name(_)) && self.text(node) == name
    }

    fn callee(&self, call: NodeId) -> &str {
        self.with_role(call, Role::Callee).next().map_or("", |callee| self.text(callee))
    }

    fn with_comma(&self, node: NodeId) -> Range<usize> {
        let span = self.span(node);
        span.start..span.end + if self.text[span.end..].starts_with(", ") { 2 } else { 0 }
    }

    fn span(&self, node: NodeId) -> Range<usize> {
        self.tree.nodes[node].span.clone()
    }

    fn text(&self, node: NodeId) -> &str {
        &self.text[self.span(node)]
    }

    fn all_under(&self, node: NodeId) -> Range<NodeId> {
        node + 1..self.tree.nodes[node].after
    }

    fn under(&self, node: NodeId, kind: Kind) -> impl Iterator<Item = NodeId> {
        self.all_under(node).filter(move |it| self.tree.nodes[*it].kind == kind)
    }

    fn with_role(&self, parent: NodeId, role: Role) -> impl Iterator<Item = NodeId> {
        self.all_under(parent)
            .filter(move |it| self.tree.nodes[*it].parent == parent && self.tree.nodes[*it].role == role)
    }
}

fn only(mut nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    nodes.next().filter(|_| nodes.next().is_none())
}

/// An edit inside another is part of it.
fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut new, mut kept_from) = (String::new(), 0);
    for (span, with) in edits {
        if let Some(kept) = text.get(kept_from..span.start) {
            new.extend([kept, &with]);
            kept_from = span.end;
        }
    }
    new + &text[kept_from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "from characterisation_support import Stub, World
def test_one(world):
    world.script(\"requests.get\", Stub(\"reply\"))
    assert rate(\"EUR\") == 2
def test_twice(world):
    world.script(\"requests.get\", Stub(\"reply\"))
    assert rate(\"EUR\") == rate(\"USD\")
";

    #[test]
    fn a_scripted_service_is_passed_in_and_nothing_else_changes() {
        let injected = Injected {
            callee: "rate".into(),
            parameter: "get".into(),
            dependency: "requests.get".into(),
            is_value: false,
        };
        let new = pass(OLD, &injected).unwrap();
        let start = "from characterisation_support import Stub, World, returns
def test_one():
    get = returns(Stub(\"reply\"), name=\"requests.get\")
    assert rate(\"EUR\", get=get) == 2
";
        assert_eq!(new, format!("{start}{}", &OLD[OLD.find("def test_twice").unwrap()..]));
        assert_eq!(strip(&new, &["get"]), strip(OLD, &["get"]));
        assert_ne!(strip(&new.replace("== 2", "== 3"), &["get"]), strip(OLD, &["get"]));
    }
}
