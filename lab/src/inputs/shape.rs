//! What a value must look like, going by all that the code does with it and with whatever it flows into.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use refactor_languages::probing::{DECLARED, Description, Format, Kind, Node, Use, Value};

use super::lessons::Lessons;
use super::words;

const MOST_NODES: usize = 2000;
const MOST_LITERALS: usize = 120;
/// Evidence counts for less with each assignment or call between it and the value.
const FADING: f32 = 0.95;

#[derive(Debug, Default)]
pub struct Shape {
    /// The kinds that the code suggests, with a weight each, the likeliest first. There is always one.
    pub suggested: Vec<(Kind, f32)>,
    pub names: Vec<String>,
    pub words: Vec<String>,
    /// Values that it is compared with, and those of its neighbours.
    pub literals: Vec<Value>,
    pub far_literals: Vec<Value>,
    pub lessons: Lessons,
    pub classes: Vec<String>,
    pub is_tested: bool,
    /// Whether a compiler allows no kinds but the suggested ones.
    pub is_typed: bool,
    /// Whether a probe says so, or its type is declared as a float though no compiler holds callers to that.
    pub may_be_nan: bool,
    pub range: Option<(i64, i64)>,
    /// The entries that set it up.
    pub setters: Vec<String>,
    /// Whether anything at all is done with it.
    pub is_used: bool,
    pub elements: Vec<Node>,
    pub lengths: Vec<Node>,
    pub keys: Vec<Node>,
    pub items: Vec<Node>,
    pub fields: Vec<Field>,
    pub members: BTreeMap<String, Vec<Node>>,
    pub results: Vec<Node>,
    pub decoded: Vec<(Format, Node)>,
}

#[derive(Debug)]
pub struct Field {
    pub key: Value,
    pub optional: bool,
    pub nodes: Vec<Node>,
}

pub struct Shapes<'a> {
    description: &'a Description,
    origins: Vec<Vec<Node>>,
    known: Mutex<HashMap<Vec<Node>, Arc<Shape>>>,
}

#[derive(Default)]
struct Evidence {
    weights: BTreeMap<Kind, f32>,
    declared: Vec<(u32, Kind)>,
    /// Whether it is used where only a whole number will do.
    is_whole: bool,
}

impl Evidence {
    fn add(&mut self, kind: Kind, weight: f32) {
        let best = self.weights.entry(kind).or_default();
        *best = best.max(weight);
    }

    fn ranked(self) -> Vec<(Kind, f32)> {
        let tier = self.declared.iter().map(|(weight, _)| *weight).max();
        let weights = match tier {
            Some(tier) => {
                self.declared.iter().filter(|(weight, _)| *weight == tier).map(|(_, kind)| (*kind, 6.0)).collect()
            }
            None => self.weights,
        };
        let is_rare = |kind: Kind| matches!(kind, Kind::Null | Kind::Any);
        let top = weights.iter().filter(|(kind, _)| !is_rare(**kind)).map(|(_, weight)| *weight).fold(0.0, f32::max);
        let share = |(kind, weight): (Kind, f32)| (kind, if is_rare(kind) { 0.12 } else { (weight / top).powi(3) });
        let mut kinds: Vec<_> = weights.into_iter().map(share).filter(|(_, share)| *share > 0.1).collect();
        let is_number = kinds.iter().any(|(kind, share)| *kind == Kind::Int && *share > 0.9);
        if is_number && !self.is_whole && kinds.iter().all(|(kind, _)| *kind != Kind::Float) {
            kinds.push((Kind::Float, 0.08));
        }
        kinds.sort_by(|one, other| other.1.total_cmp(&one.1));
        kinds
    }
}

impl<'a> Shapes<'a> {
    pub fn new(description: &'a Description) -> Self {
        let mut origins = vec![Vec::new(); description.nodes.len()];
        for (node, uses) in description.nodes.iter().enumerate() {
            for used in uses {
                if let Use::Flows(destination) = used {
                    origins[*destination].push(node);
                }
            }
        }
        Self { description, origins, known: Mutex::default() }
    }

    /// The shape of a value that goes to all these nodes.
    pub fn of(&self, nodes: &[Node]) -> Arc<Shape> {
        let known = || self.known.lock().expect("no worker has panicked");
        if let Some(shape) = known().get(nodes) {
            return shape.clone();
        }
        let shape = Arc::new(self.infer(nodes, true));
        known().insert(nodes.to_vec(), shape.clone());
        shape
    }

    fn uses(&self, node: Node) -> &'a [Use] {
        &self.description.nodes[node]
    }

    /// The nodes within `reach` steps of `roots`, nearest first, each with its distance.
    fn spread(&self, roots: &[Node], reach: i32, next: impl Fn(Node) -> Vec<Node>) -> Vec<(Node, i32)> {
        let mut seen = HashSet::new();
        let mut found: Vec<_> = roots.iter().filter(|node| seen.insert(**node)).map(|node| (*node, 0)).collect();
        let mut index = 0;
        while let Some(&(node, distance)) = found.get(index).filter(|(_, far)| *far < reach && found.len() < MOST_NODES)
        {
            found.extend(next(node).into_iter().filter(|node| seen.insert(*node)).map(|node| (node, distance + 1)));
            index += 1;
        }
        found
    }

    /// Where a value goes next. One that is stored comes out wherever its container, `nesting` deep at most, is read.
    fn onward(&self, node: Node, nesting: u32) -> Vec<Node> {
        let mut next = Vec::new();
        for used in self.uses(node) {
            let (container, position) = match used {
                Use::Flows(destination) => {
                    next.push(*destination);
                    continue;
                }
                Use::StoredIn(container) if nesting > 0 => (*container, None),
                Use::StoredAt(position, container) if nesting > 0 => (*container, Some(*position)),
                _ => continue,
            };
            let holders = self.spread(&[container], 8, |node| self.onward(node, nesting - 1));
            next.extend(holders.iter().flat_map(|(holder, _)| self.uses(*holder)).filter_map(|read| match read {
                Use::Element(part) | Use::Item(_, part) if position.is_none() => Some(*part),
                Use::Field(Value::Int(index), _, part) if position.is_none_or(|position| position == *index) => {
                    Some(*part)
                }
                _ => None,
            }));
        }
        next
    }

    /// With `deep`, the kinds of its parts are evidence too.
    fn infer(&self, roots: &[Node], deep: bool) -> Shape {
        let reached = self.spread(roots, 24, |node| self.onward(node, 2));
        let (mut shape, mut evidence) = (Shape::default(), Evidence::default());
        let (mut alike, mut added, mut built_in) = (Vec::new(), Vec::new(), Vec::new());
        for &(node, distance) in &reached {
            for used in self.uses(node) {
                evidence.is_whole |= matches!(used, Use::Is(Kind::Int, 6..));
                shape.is_used |= !matches!(used, Use::Name(_));
                match used {
                    Use::Is(kind, weight) if *weight >= DECLARED && distance <= 1 => {
                        evidence.declared.push((*weight, *kind))
                    }
                    Use::Like(other) => alike.push(*other),
                    Use::AddedTo(other) => added.push(*other),
                    Use::MemberOf(name, _) => built_in.push(name),
                    _ => shape.note(used),
                }
                for (kind, weight) in evidence_in(used) {
                    evidence.add(kind, weight * FADING.powi(distance));
                }
            }
        }
        let is_hinted = shape.far_literals.iter().any(|it| matches!(it, Value::Special(Kind::Float, _)));
        shape.may_be_nan = is_hinted || evidence.declared.contains(&(DECLARED, Kind::Float));
        let own_classes = shape.classes.len();
        self.consult_neighbours(&mut shape, &mut evidence, roots, &alike, &added);
        if shape.is_typed {
            shape.classes.truncate(own_classes);
        } else {
            self.match_classes(&mut shape, &mut evidence, &built_in);
        }
        if deep {
            self.consult_parts(&mut shape, &mut evidence, roots);
        }
        shape.words = words::texts(&shape.names);
        if shape.is_typed {
            shape.suggested.sort_by(|one, other| other.1.total_cmp(&one.1));
        } else {
            shape.suggested = guess_if_unknown(&shape, evidence).ranked();
        }
        shape
    }

    /// What it is compared with, added to or assigned from is likely of the same kind.
    fn consult_neighbours(
        &self,
        shape: &mut Shape,
        evidence: &mut Evidence,
        roots: &[Node],
        alike: &[Node],
        added: &[Node],
    ) {
        let back = |node: Node| {
            let sums = self
                .uses(node)
                .iter()
                .filter_map(|used| if let Use::AddedTo(other) = used { Some(*other) } else { None });
            self.origins[node].iter().copied().chain(sums).collect()
        };
        let mut peers = self.spread(&[roots, alike].concat(), 4, back);
        peers.extend(self.spread(alike, 3, |node| self.onward(node, 0)));
        let with_literals = peers.len();
        peers.extend(self.spread(added, 3, back));
        for (index, (node, distance)) in peers.into_iter().enumerate() {
            for used in self.uses(node) {
                match used {
                    Use::Is(kind, weight) => evidence.add(*kind, (*weight).min(4) as f32 * 0.9_f32.powi(distance + 1)),
                    Use::Literal(Value::Named(_)) if shape.is_typed => {}
                    Use::Literal(value) | Use::Hint(value) if index < with_literals => {
                        remember(&mut shape.far_literals, value)
                    }
                    Use::Class(class) if index < with_literals => remember(&mut shape.classes, class),
                    _ => {}
                }
            }
        }
    }

    fn match_classes(&self, shape: &mut Shape, evidence: &mut Evidence, built_in: &[&String]) {
        let classes = &self.description.classes;
        let fit = |members: &[String]| shape.members.keys().filter(|name| members.contains(name)).count();
        let best = classes.iter().map(|class| fit(&class.members)).max().unwrap_or(0);
        let is_own = shape.members.keys().any(|name| !built_in.contains(&name));
        let fits = best > 0 && if is_own { best * 3 > shape.members.len() * 2 } else { best == shape.members.len() };
        let named = |bases: &[String]| shape.classes.iter().any(|class| bases.contains(class));
        let declared = evidence.declared.iter().any(|(_, kind)| *kind == Kind::Object);
        let chosen: Vec<_> = classes
            .iter()
            .filter(|class| named(&class.bases) || (fits && !declared && fit(&class.members) == best))
            .collect();
        shape.literals.extend(chosen.iter().flat_map(|class| class.constants.clone()));
        shape.classes = chosen.iter().map(|class| class.id.clone()).collect();
        if shape.classes.is_empty() {
            evidence.weights.remove(&Kind::Object);
        } else if fits {
            evidence.add(Kind::Object, if is_own { 8.0 } else { 5.0 });
        }
        if is_own && !fits {
            evidence.add(Kind::Stub, 7.0);
        }
    }

    fn consult_parts(&self, shape: &mut Shape, evidence: &mut Evidence, roots: &[Node]) {
        if !shape.keys.is_empty() {
            let by_number = self.infer(&shape.keys, false).suggested[0].0 == Kind::Int;
            evidence.add(Kind::List, if by_number { 4.5 } else { 2.0 });
            evidence.add(Kind::Map, if by_number { 2.5 } else { 4.5 });
        }
        let positions =
            shape.fields.iter().filter(|field| field.key.kind() == Kind::Int).flat_map(|field| &field.nodes);
        let parts: Vec<_> = shape.elements.iter().chain(&shape.items).chain(positions).copied().collect();
        let compared = self.infer(&parts, false).literals;
        if !compared.is_empty()
            && compared.iter().all(|value| value.text().is_some_and(|text| text.chars().count() <= 1))
        {
            evidence.add(Kind::Text, 5.5);
        }
        let inside = |node: Node| {
            let parts = self.uses(node).iter().filter_map(|used| match used {
                Use::Decoded(_, part)
                | Use::Element(part)
                | Use::Item(_, part)
                | Use::Field(Value::Int(_), _, part) => Some(*part),
                _ => None,
            });
            parts.chain(self.onward(node, 1)).collect()
        };
        for used in self.spread(roots, 30, inside).into_iter().flat_map(|(node, _)| self.uses(node)) {
            match used {
                Use::Piece(text) => shape.learn_token(text),
                Use::Literal(value @ Value::Text(text))
                    if !text.is_empty() && (text.len() < 3 || !shape.literals.contains(value)) =>
                {
                    shape.learn_token(text);
                }
                _ => {}
            }
        }
    }
}

impl Shape {
    pub fn field(&self, key: &Value) -> &[Node] {
        self.fields.iter().find(|field| field.key == *key).map_or(&[], |field| &field.nodes)
    }

    pub fn member(&self, name: &str) -> &[Node] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    /// The nodes of the element at `index`, in a sequence of `length`.
    pub fn element(&self, index: usize, length: usize) -> Vec<Node> {
        let [from_start, from_end] = [index as i64, index as i64 - length as i64].map(|at| self.field(&Value::Int(at)));
        [from_start, from_end, &self.elements, &self.items].concat()
    }

    /// The nodes of the value at `key`, in a map.
    pub fn entry(&self, key: &Value) -> Vec<Node> {
        if self.field(key).is_empty() { self.items.clone() } else { self.field(key).to_vec() }
    }

    /// Whether it is a text in a format that a careless edit would break.
    pub fn is_structured(&self) -> bool {
        self.decoded.iter().any(|(format, _)| matches!(format, Format::Json | Format::Rows | Format::Table))
    }

    pub fn decoded_as(&self, format: &Format) -> Vec<Node> {
        self.decoded.iter().filter(|(other, _)| other == format).map(|(_, node)| *node).collect()
    }

    fn note(&mut self, used: &Use) {
        match used {
            Use::Name(name) if !name.is_empty() && self.names.len() < 3 => self.names.push(name.clone()),
            Use::Class(class) => remember(&mut self.classes, class),
            Use::Only(kind, percent) => {
                self.is_typed = true;
                remember(&mut self.suggested, &(*kind, *percent as f32 / 100.0));
            }
            Use::Range(least, most) => self.range = Some((*least, *most)),
            Use::Sets(entry) => remember(&mut self.setters, entry),
            Use::Hint(value) => remember(&mut self.far_literals, value),
            Use::Tested => self.is_tested = true,
            Use::Literal(value) => remember(&mut self.literals, value),
            Use::Element(node) => self.elements.push(*node),
            Use::Length(node) => self.lengths.push(*node),
            Use::Item(key, node) => {
                self.keys.push(*key);
                self.items.push(*node);
            }
            Use::Field(key, optional, node) => match self.fields.iter_mut().find(|field| field.key == *key) {
                Some(field) => {
                    field.optional |= *optional;
                    field.nodes.push(*node);
                }
                None => self.fields.push(Field { key: key.clone(), optional: *optional, nodes: vec![*node] }),
            },
            Use::Member(name, node) => self.members.entry(name.clone()).or_default().push(*node),
            Use::Call(node) => self.results.push(*node),
            Use::Decoded(format, node) => self.decoded.push((format.clone(), *node)),
            _ => {}
        }
    }
}

fn evidence_in(used: &Use) -> Vec<(Kind, f32)> {
    match used {
        Use::Is(kind, weight) => vec![(*kind, (*weight).min(7) as f32)],
        Use::MemberOf(_, kind) => vec![(*kind, 6.0)],
        Use::Class(_) => vec![(Kind::Object, 7.0)],
        Use::Literal(value) => vec![(value.kind(), 5.5)],
        Use::Element(_) => vec![(Kind::List, 4.0)],
        Use::Length(_) => vec![(Kind::List, 2.4), (Kind::Text, 2.4)],
        Use::Field(Value::Int(_), ..) => vec![(Kind::List, 4.0), (Kind::Text, 2.0)],
        Use::Field(_, optional, _) => vec![(Kind::Map, if *optional { 2.5 } else { 6.5 })],
        Use::Call(_) => vec![(Kind::Function, 7.0)],
        Use::Decoded(Format::Awaited, _) => vec![(Kind::Awaitable, 9.0)],
        _ => Vec::new(),
    }
}

/// A name decides between kinds that the code leaves open.
fn guess_if_unknown(shape: &Shape, mut evidence: Evidence) -> Evidence {
    let is_known = evidence.weights.keys().any(|kind| !matches!(kind, Kind::Null | Kind::Any));
    match shape.names.iter().take(2).find_map(|name| words::kind(name)) {
        Some(kind) => *evidence.weights.entry(kind).or_default() += 1.1,
        None if !is_known && shape.is_tested => evidence.add(Kind::Bool, 1.5),
        None => {}
    }
    if !is_known {
        evidence.add(Kind::Text, 0.8);
        evidence.add(Kind::Int, 0.7);
    }
    if evidence.declared.iter().all(|(_, kind)| *kind == Kind::Null) {
        evidence.declared.clear();
    }
    if shape.is_tested && !matches!(evidence.weights.keys().next(), Some(Kind::Int | Kind::Bool)) {
        evidence.add(Kind::Null, 1.0);
    }
    evidence
}

pub fn remember<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) {
    if list.len() < MOST_LITERALS && !list.contains(item) {
        list.push(item.clone());
    }
}
