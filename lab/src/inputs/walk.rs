//! Visits each value of a case together with its shape.

use refactor_languages::probing::{Call, Case, Format, Kind, Node, Pass, SeamKind, Value};

use super::Inputs;
use super::shape::Shape;

/// Where a value stands.
pub struct Spot<'s> {
    pub shape: &'s Shape,
    /// Whether a value of another kind would not fit here at all.
    pub is_fixed: bool,
}

type Visit<'v> = dyn FnMut(&mut Value, &Spot) + 'v;

impl Inputs<'_> {
    /// A value comes before its parts.
    pub(super) fn walk(&self, case: &mut Case, visit: &mut Visit) {
        for patch in case.patches.iter_mut().filter(|patch| patch.kind != SeamKind::Effect) {
            let seam = self.description.seams.iter().find(|seam| seam.name == patch.seam);
            for answer in &mut patch.answers {
                self.walk_value(answer, seam.map_or(&[], |seam| &seam.nodes), false, visit);
            }
        }
        for call in &mut case.steps {
            self.walk_call(call, visit);
        }
    }

    /// The case with its n-th value changed, or nothing if it has no such value.
    pub(super) fn changed_at(
        &self,
        case: &Case,
        index: usize,
        mut change: impl FnMut(&mut Value, &Spot),
    ) -> Option<Case> {
        let (mut changed, mut seen) = (case.clone(), 0);
        self.walk(&mut changed, &mut |value, spot| {
            if seen == index {
                change(value, spot);
            }
            seen += 1;
        });
        (index < seen).then_some(changed)
    }

    /// The values without parts, each with its number in a walk, and the number of values in all.
    pub(super) fn leaves(&self, case: &Case) -> (Vec<(usize, Value)>, usize) {
        let (mut leaves, mut count) = (Vec::new(), 0);
        self.walk(&mut case.clone(), &mut |value, _| {
            let is_moment = matches!(value, Value::Special(Kind::DateTime, _));
            if is_moment || matches!(value, Value::Int(_) | Value::Float(_) | Value::Text(_) | Value::Named(_)) {
                leaves.push((count, value.clone()));
            }
            count += 1;
        });
        (leaves, count)
    }

    fn walk_call(&self, call: &mut Call, visit: &mut Visit) {
        let parameters = self.entry(&call.entry).map_or(&[][..], |entry| &entry.params);
        for argument in &mut call.args {
            let nodes = parameters
                .iter()
                .find(|parameter| parameter.name == argument.name)
                .map_or(&[][..], |found| &found.nodes);
            let is_spread = matches!(argument.pass, Pass::Spread | Pass::SpreadKeywords);
            self.walk_value(&mut argument.value, nodes, is_spread, visit);
        }
    }

    fn walk_value(&self, value: &mut Value, nodes: &[Node], is_fixed: bool, visit: &mut Visit) {
        let shape = self.shapes.of(nodes);
        visit(value, &Spot { shape: &shape, is_fixed });
        let mut part = |part: &mut Value, nodes: &[Node]| self.walk_value(part, nodes, false, visit);
        match value {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                let length = items.len();
                items.iter_mut().enumerate().for_each(|(index, item)| part(item, &shape.element(index, length)));
            }
            Value::Map(entries) => {
                for (key, item) in entries {
                    let nodes = shape.entry(key);
                    if shape.field(key).is_empty() {
                        self.walk_value(key, &shape.keys, true, visit);
                    }
                    self.walk_value(item, &nodes, false, visit);
                }
            }
            Value::Stub { rows, members, .. } => {
                rows.iter_mut().for_each(|row| part(row, &shape.elements));
                members.iter_mut().for_each(|(name, member)| part(member, shape.member(name)));
            }
            Value::Returns(answers) => answers.iter_mut().for_each(|answer| part(answer, &shape.results)),
            Value::Special(Kind::Awaitable, inner) => part(inner, &shape.decoded_as(&Format::Awaited)),
            Value::Special(Kind::Stream | Kind::Bytes, inner) => self.walk_value(inner, nodes, true, visit),
            Value::New { make, then } => [make].into_iter().chain(then).for_each(|call| self.walk_call(call, visit)),
            _ => {}
        }
    }
}
