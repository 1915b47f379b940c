//! Changes to a case that the code around one site suggests.

use fastrand::Rng;
use refactor_languages::probing::{Case, Kind, Value};

use super::vary::MOST_STEPS;
use super::walk::Spot;
use super::{Inputs, Making};

impl Inputs<'_> {
    /// The case with a call of one of these methods somewhere before its last step. Lists that go together are of one length.
    pub fn prepared(&self, case: &Case, methods: &[&str], chance: &mut Rng) -> Option<Case> {
        let making = &mut Making::new(chance);
        let mut setters = self.companions(self.entry(&case.steps.last()?.entry)?);
        setters.retain(|entry| entry.defined.as_ref().is_some_and(|(_, name)| methods.contains(&name.as_str())));
        let mut call = self.call(making.pick(&setters).filter(|_| case.steps.len() > 1)?, making);
        let arguments = case.steps.iter().flat_map(|call| &call.args);
        let length = |value: &Value| match value {
            Value::List(items) | Value::Tuple(items) => items.len(),
            Value::Text(text) => text.chars().count(),
            Value::Special(Kind::Bytes, inner) => inner.text().map_or(0, str::len),
            _ => 0,
        };
        let lengths: Vec<usize> = arguments.map(|it| length(&it.value)).filter(|length| *length > 0).collect();
        for argument in &mut call.args {
            if let (Value::List(items), Some(length)) = (&mut argument.value, making.pick(&lengths)) {
                *items = items.iter().cycle().take(*length).cloned().collect();
            }
        }
        let mut prepared = case.clone();
        prepared.steps.insert(if making.chance.bool() { 1 } else { case.steps.len() - 1 }, call);
        Some(prepared).filter(|it| it.steps.len() <= MOST_STEPS)
    }

    /// The case with one of its values made from these literals: texts put in, or a number on either side.
    pub fn seasoned(&self, case: &Case, literals: &[&Value], chance: &mut Rng) -> Option<Case> {
        let literal = *chance.choice(literals)?;
        let mut leaves = self.leaves(case).0;
        leaves.retain(
            |(_, leaf)| if literal.text().is_some() { leaf.text().is_some() } else { !matches!(leaf, Value::Named(_)) },
        );
        let (index, _) = chance.choice(leaves)?;
        let (factor, step) = chance.choice([(1, 0), (1, 1), (1, -1), (2, 1), (-2, 0)])?;
        self.changed_at(case, index, |value, _| match (value, literal) {
            (Value::Text(text), Value::Text(first)) => {
                let more = (0..chance.usize(..3)).filter_map(|_| chance.choice(literals)?.text());
                let piece: String = [first.as_str()].into_iter().chain(more).collect();
                let borders: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len(); 2]).collect();
                match chance.choice(borders).filter(|_| chance.u32(..100) < 80) {
                    Some(at) => text.insert_str(at, &piece),
                    None => *text = piece,
                }
            }
            (value, Value::Int(number)) => *value = Value::Int(number * factor + step),
            (value, Value::Float(number)) => *value = Value::Float(number * factor as f64 + step as f64),
            _ => {}
        })
    }

    /// The case with NaN in place of each number in turn that may be one. That is neither less, equal nor more than anything.
    pub fn with_nan(&self, case: &Case) -> Vec<Case> {
        self.changed_in_turn(case, |value, spot| {
            if spot.shape.may_be_nan && matches!(value, Value::Int(_) | Value::Float(_)) {
                *value = Value::Special(Kind::Float, Box::new(Value::Text("nan".into())));
            }
        })
    }

    /// The case with each whole number in turn moved by this much, which keeps its remainder and changes its size.
    pub fn shifted(&self, case: &Case, by: i64) -> Vec<Case> {
        self.changed_in_turn(case, |value, _| {
            if let Value::Int(number) = value {
                *number = number.saturating_add(by);
            }
        })
    }

    /// One case for each value that the change alters.
    fn changed_in_turn(&self, case: &Case, change: impl Fn(&mut Value, &Spot)) -> Vec<Case> {
        (0..).map_while(|index| self.changed_at(case, index, &change)).filter(|changed| changed != case).collect()
    }

    /// The case with most of its numbers at zero, where values that are built in different ways come out equal.
    pub fn levelled(&self, case: &Case, chance: &mut Rng) -> Case {
        let mut levelled = case.clone();
        self.walk(&mut levelled, &mut |value, _| {
            let number = if let Value::Special(_, inner) = value { &mut **inner } else { value };
            if matches!(number, Value::Int(_) | Value::Float(_)) && chance.u32(..100) < 90 {
                *number = Value::Int(0);
            }
        });
        levelled
    }
}
