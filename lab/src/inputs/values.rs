//! A value for a shape: containers, objects and stubs.

use refactor_languages::probing::{Call, Kind, Node, Style, Value};

use super::shape::Shape;
use super::{Inputs, Making, weighted};

const DEEPEST: u32 = 7;
const UNEXPECTED: &[Kind] = &[Kind::Int, Kind::Text, Kind::Float, Kind::List, Kind::Null];

impl Inputs<'_> {
    pub(super) fn value_for(&self, nodes: &[Node], making: &mut Making) -> Value {
        making.inside(|making| self.value(&self.shapes.of(nodes), making))
    }

    pub(super) fn value(&self, shape: &Shape, making: &mut Making) -> Value {
        let kind = match weighted(making.chance, &shape.kinds(), |(_, weight)| *weight) {
            Some((Kind::Any, _)) if !making.plain => *making.pick(UNEXPECTED).unwrap_or(&Kind::Null),
            Some((kind, _)) if !making.plain => *kind,
            _ => shape.top(),
        };
        self.value_of_kind(kind, shape, making)
    }

    pub(super) fn value_of_kind(&self, kind: Kind, shape: &Shape, making: &mut Making) -> Value {
        let is_scalar = matches!(kind, Kind::Int | Kind::Float | Kind::Text | Kind::Bool);
        let examples: Vec<_> =
            shape.literals.iter().chain(&shape.far_literals).filter(|value| value.kind() == kind).collect();
        if let Some(example) =
            making.pick(&examples).filter(|_| !is_scalar && (kind == Kind::Named || making.sometimes(30)))
        {
            return (*example).clone();
        }
        let is_likely = || shape.kinds().iter().any(|(other, weight)| *other == kind && *weight > 0.4);
        match kind {
            Kind::Int => Value::Int(self.int(shape, making)),
            Kind::Float => Value::Float(self.float(shape, making)),
            Kind::Text => Value::Text(self.text(shape, making)),
            Kind::Bool => Value::Bool(!making.sometimes(50)),
            _ if making.depth > DEEPEST => Value::Null,
            Kind::List => Value::List(self.sequence(shape, making)),
            Kind::Tuple => Value::Tuple(self.sequence(shape, making)),
            Kind::Set => Value::Set(self.sequence(shape, making)),
            Kind::Map => Value::Map(self.map(shape, making)),
            Kind::Object | Kind::Stub if making.depth > 0 && is_likely() && making.sometimes(6) => {
                Value::Same(making.chance.usize(..3))
            }
            Kind::Object => self.object(shape, making).unwrap_or_else(|| self.stub(shape, making)),
            Kind::Stub => self.stub(shape, making),
            Kind::Function => Value::Returns(self.answers(&shape.results, making)),
            Kind::Null | Kind::Any | Kind::Named => Value::Null,
            special => self.special(special, shape, making),
        }
    }

    pub(super) fn sequence_length(&self, shape: &Shape, making: &mut Making) -> usize {
        let needed = |key: &Value| if let Value::Int(index) = key { (index + 1).max(-index) as usize } else { 0 };
        let least = shape.fields.iter().map(|field| needed(&field.key)).max().unwrap_or(0).min(24);
        let is_record = least > 0 && shape.elements.is_empty() && shape.items.is_empty();
        let depth = making.depth;
        match depth {
            _ if !shape.lengths.is_empty() && making.sometimes(20) => self.length(shape, making).min(12),
            _ if is_record && !making.sometimes(8) => least,
            _ if making.sometimes(10) => 0,
            0..=3 => least.max(*making.pick(&[1, 1, 1, 2, 2, 3, 3, 4, 5, 6]).unwrap_or(&1)),
            _ => least.max(1 + usize::from(making.sometimes(30))),
        }
    }

    fn sequence(&self, shape: &Shape, making: &mut Making) -> Vec<Value> {
        let (length, mut items) = (self.sequence_length(shape, making), Vec::<Value>::new());
        for index in 0..length {
            let nodes = shape.element(index, length);
            let part = self.shapes.of(&nodes);
            let like = items.first().filter(|_| nodes == shape.element(0, length));
            let item = match like {
                Some(first) if making.sometimes(12) => first.clone(),
                // Lists of one kind are what people write.
                Some(first) if first.kind() != Kind::Null && !making.sometimes(10) => {
                    making.inside(|making| self.value_of_kind(first.kind(), &part, making))
                }
                _ if nodes.is_empty() => self.nameless(shape, making),
                _ => self.value_for(&nodes, making),
            };
            items.push(item);
        }
        items
    }

    /// A part that the code never looks at.
    fn nameless(&self, container: &Shape, making: &mut Making) -> Value {
        match making.pick(&container.words) {
            Some(word) if !making.sometimes(40) => Value::Text(word.clone()),
            _ => Value::Int(making.chance.i64(1..=9)),
        }
    }

    fn map(&self, shape: &Shape, making: &mut Making) -> Vec<(Value, Value)> {
        let present = shape.fields.iter().filter(|field| field.key.kind() == Kind::Text || shape.top() == Kind::Map);
        let mut entries = Vec::new();
        for field in present {
            if !(field.optional && making.sometimes(35)) {
                entries.push((field.key.clone(), self.value_for(&field.nodes, making)));
            }
        }
        let is_open = entries.is_empty() && !shape.is_typed;
        let open = if shape.keys.is_empty() { usize::from(is_open && !making.sometimes(30)) } else { 3 };
        for _ in 0..open.min(*making.pick(&[1, 2, 3, 3, 3, 0]).unwrap_or(&1)) {
            let key = self.value_for(&[shape.keys.as_slice(), &shape.elements].concat(), making);
            if matches!(key, Value::Text(_) | Value::Int(_) | Value::Named(_))
                && entries.iter().all(|(other, _)| *other != key)
            {
                entries.push((key, self.value_for(&shape.items, making)));
            }
        }
        entries
    }

    fn object(&self, shape: &Shape, making: &mut Making) -> Option<Value> {
        let id = making.pick(&shape.classes)?;
        let class = self.description.classes.iter().find(|class| class.id == *id)?;
        if let Some(constant) = making.pick(&class.constants) {
            return Some(constant.clone());
        }
        let make =
            making.inside(|making| Some(self.call(self.maker(id, making).filter(|entry| entry.public)?, making)))?;
        let mut then: Vec<Call> = Vec::new();
        let members = self
            .members
            .get(id.as_str())
            .filter(|_| making.depth < 4 + u32::from(shape.is_typed))
            .map_or(&[][..], Vec::as_slice);
        for entry in members.iter().filter(|entry| entry.style == Style::Set) {
            let name = entry.id.trim_end_matches('=').rsplit('.').next().unwrap_or_default();
            let is_needed =
                shape.setters.contains(&entry.id) && !making.sometimes(if make.args.is_empty() { 8 } else { 85 });
            if is_needed || shape.members.contains_key(name) && making.sometimes(55) {
                then.push(making.inside(|making| self.call(entry, making)));
            }
        }
        let changers: Vec<_> =
            members.iter().filter(|entry| entry.style == Style::Method && !entry.params.is_empty()).collect();
        while let Some(entry) = making.pick(&changers).filter(|_| then.len() < 6 && making.sometimes(40)) {
            then.push(making.inside(|making| making.inside(|making| self.call(entry, making))));
        }
        Some(Value::New { make, then })
    }

    fn stub(&self, shape: &Shape, making: &mut Making) -> Value {
        let mut members = Vec::new();
        for (name, nodes) in shape.members.iter().filter(|(name, _)| !name.starts_with('_')).take(16) {
            let member = self.shapes.of(nodes);
            // A method whose result nothing uses needs no script, unless it is to fail.
            let is_silent = !member.results.is_empty() && !self.shapes.of(&member.results).is_used;
            if !is_silent {
                members.push((name.clone(), self.value_for(nodes, making)));
            } else if let Some(error) = self.error(making) {
                members.push((name.clone(), Value::Returns(vec![error])));
            }
        }
        let rows = if shape.elements.is_empty() { Vec::new() } else { self.sequence(shape, making) };
        let name = shape.names.iter().find(|name| name.len() > 1).map_or("result", |name| name.trim_start_matches('_'));
        Value::Stub { name: name.to_owned(), rows, members }
    }

    /// Answers for a function that is asked at these places. Each place may expect its own shape.
    pub(super) fn answers(&self, places: &[Node], making: &mut Making) -> Vec<Value> {
        let count = *making.pick(&[1, 1, 1, 1, 2, 2, 3]).unwrap_or(&1);
        let first = making.chance.usize(..places.len().max(1));
        let in_turn = places.len() > 1 && making.sometimes(55);
        let answer = |turn: usize| {
            let nodes = if in_turn { std::slice::from_ref(&places[(first + turn) % places.len()]) } else { places };
            self.error(making).unwrap_or_else(|| self.value_for(nodes, making))
        };
        (0..count).map(answer).collect()
    }

    pub(super) fn error(&self, making: &mut Making) -> Option<Value> {
        making.pick(&self.description.errors).filter(|_| making.sometimes(5)).cloned().map(Value::Raise)
    }
}
