//! Shrinking: towards the case that a person would have written, short and with ordinary values.

use fastrand::Rng;
use refactor_languages::probing::{Call, Case, Kind, Style, Value};

use super::cases::settle_passing;
use super::walk::Spot;
use super::{Inputs, Making};

const MOST_TRIES: usize = 500;

impl Inputs<'_> {
    /// How hard a case is to read.
    pub fn cost(&self, case: &Case) -> u32 {
        // A test that calls several functions is about several things.
        let functions = case.steps.iter().filter(|call| call.style == Style::Function).count();
        let mut cost = (40 * (case.steps.len() + case.patches.len()) + 250 * functions.saturating_sub(1)) as u32;
        self.walk(&mut case.clone(), &mut |value, spot| cost += oddness(value, spot));
        cost
    }

    /// Whether every value is of the likeliest kind for its place, or is an outside answer of nothing.
    pub fn is_plausible(&self, case: &Case) -> bool {
        let mut is_plausible = true;
        self.walk(&mut case.clone(), &mut |value, spot| {
            let is_extreme = |number: i64| {
                spot.shape.range.is_some_and(|(_, most)| number.saturating_abs() > most.isqrt().max(1000))
            };
            is_plausible &= !matches!(value, Value::Int(number) if is_extreme(*number));
            is_plausible &= spot.is_fixed
                || spot.shape.top() == value.kind()
                || (*value == Value::Null && !case.patches.is_empty());
        });
        is_plausible
    }

    /// The cheapest case found for which `holds` is true. It must be true of `case`.
    pub fn shrink(&self, case: &Case, mut holds: impl FnMut(&Case) -> bool) -> Case {
        let (mut best, mut cost, mut tries) = (case.clone(), self.cost(case), 0);
        for _pass in 0..3 {
            let (mut place, cost_before) = (0, cost);
            while let Some(options) = self.simpler(&best, place).filter(|_| tries < MOST_TRIES) {
                let better =
                    options.into_iter().map(|option| (self.cost(&option), option)).find(|(cheaper, option)| {
                        tries += usize::from(*cheaper < cost);
                        *cheaper < cost && holds(option)
                    });
                match better {
                    Some(found) => (cost, best) = found,
                    None => place += 1,
                }
            }
            if cost == cost_before {
                break;
            }
        }
        best
    }

    /// The ways to simplify one place of a case: a step, then a patch, then a value.
    fn simpler(&self, case: &Case, place: usize) -> Option<Vec<Case>> {
        let with = |change: &dyn Fn(&mut Case)| {
            let mut changed = case.clone();
            change(&mut changed);
            changed
        };
        if let Some(call) = case.steps.get(place) {
            let runs =
                [16, 4, 2, 1].into_iter().filter(|run| place + run <= case.steps.len() && *run < case.steps.len());
            let runs = runs.filter(|_| call.style != Style::Constructor);
            let shorter = runs.map(|run| with(&|case| drop(case.steps.drain(place..place + run))));
            let barer =
                self.with_fewer_arguments(call).into_iter().map(|call| with(&|case| case.steps[place] = call.clone()));
            return Some(shorter.chain(barer).collect());
        }
        let place = place - case.steps.len();
        if let Some(patch) = case.patches.get(place) {
            let fewer = (0..patch.answers.len()).filter(|_| patch.answers.len() > 1);
            let fewer = fewer.map(|index| with(&|case| drop(case.patches[place].answers.remove(index))));
            let none = with(&|case| drop(case.patches.remove(place)));
            return Some([none].into_iter().chain(fewer).collect());
        }
        let (place, mut values) = (place - case.patches.len(), Vec::new());
        self.changed_at(case, place, |value, spot| values = self.simpler_values(value, spot))?;
        Some(
            values
                .iter()
                .filter_map(|simple| self.changed_at(case, place, |value, _| *value = simple.clone()))
                .collect(),
        )
    }

    fn with_fewer_arguments(&self, call: &Call) -> Vec<Call> {
        let Some(entry) = self.entry(&call.entry) else { return Vec::new() };
        let without = |name: &String| {
            let mut barer = call.clone();
            barer.args.retain(|argument| argument.name != *name);
            settle_passing(&mut barer, entry);
            barer
        };
        entry.params.iter().filter(|parameter| parameter.optional).map(|parameter| without(&parameter.name)).collect()
    }

    fn simpler_values(&self, value: &Value, spot: &Spot) -> Vec<Value> {
        let mut chance = Rng::with_seed(0);
        let making = &mut Making { plain: true, ..Making::new(&mut chance) };
        let kind = if spot.is_fixed { value.kind() } else { spot.shape.top() };
        let mut options = vec![self.value_of_kind(kind, spot.shape, making)];
        match value {
            Value::Int(number) => {
                let round = number - number % 10_i64.pow(number.unsigned_abs().max(1).ilog10());
                let smaller =
                    [3, 1, 5, 0, 10, number.saturating_abs(), number / 10, number / 2, round, number - number.signum()];
                options.extend(smaller.map(Value::Int));
            }
            Value::Float(number) => {
                options.extend([1.0, 2.5, number.round(), (number / 10.0).round()].map(Value::Float))
            }
            Value::Text(text) => {
                let known = spot.shape.literals.iter().filter(|literal| literal.kind() == Kind::Text).take(4).cloned();
                options.extend(spot.shape.words.iter().cloned().map(Value::Text).chain(known));
                let letters: Vec<char> = text.chars().filter(|_| !spot.shape.is_structured()).collect();
                options.extend(shorter(&letters).into_iter().map(|letters| Value::Text(letters.into_iter().collect())));
            }
            Value::List(items) if kind == Kind::Tuple => options.insert(0, Value::Tuple(items.clone())),
            Value::Tuple(items) if kind == Kind::List => options.insert(0, Value::List(items.clone())),
            Value::List(items) => options.extend(shorter(items).into_iter().map(Value::List)),
            Value::Tuple(items) => options.extend(shorter(items).into_iter().map(Value::Tuple)),
            Value::Set(items) => options.extend(shorter(items).into_iter().map(Value::Set)),
            Value::Returns(items) => {
                options.extend(shorter(items).into_iter().filter(|left| !left.is_empty()).map(Value::Returns))
            }
            Value::Map(entries) => {
                let needed = |key: &Value| spot.shape.fields.iter().any(|field| field.key == *key && !field.optional);
                let kept = |left: &Vec<(Value, Value)>| left.iter().filter(|(key, _)| needed(key)).count();
                options.extend(shorter(entries).into_iter().filter(|left| kept(left) == kept(entries)).map(Value::Map));
            }
            Value::New { make, then } => {
                options.extend(shorter(then).into_iter().map(|then| Value::New { make: make.clone(), then }));
                options.extend(
                    self.with_fewer_arguments(make).into_iter().map(|make| Value::New { make, then: then.clone() }),
                );
            }
            Value::Stub { name, rows, members } => {
                let stub = |rows: &[Value], members: &[(String, Value)]| Value::Stub {
                    name: name.clone(),
                    rows: rows.into(),
                    members: members.into(),
                };
                options.extend(shorter(rows).iter().map(|rows| stub(rows, members)));
                options.extend(shorter(members).iter().map(|members| stub(rows, members)));
            }
            _ => {}
        }
        options
    }
}

/// The items without a half, then without a quarter, then without one.
fn shorter<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut runs = vec![items.len() / 2, items.len() / 4, 1];
    runs.dedup();
    let cuts =
        runs.into_iter().filter(|run| *run > 0).flat_map(|run| (0..items.len()).step_by(run).map(move |at| (at, run)));
    cuts.take(48).map(|(at, run)| [&items[..at], &items[items.len().min(at + run)..]].concat()).collect()
}

fn oddness(value: &Value, spot: &Spot) -> u32 {
    let shape = spot.shape;
    let likelihood = shape.kinds().iter().find(|(kind, _)| *kind == value.kind()).map_or(0.0, |(_, weight)| *weight);
    let unlikely = if spot.is_fixed { 0 } else { ((1.0 - likelihood) * 40.0) as u32 };
    let digits = |number: i64| {
        let text = number.unsigned_abs().to_string();
        3 * text.len() as u32 + text.trim_end_matches('0').len() as u32 + if number < 0 { 12 } else { 0 }
    };
    let own = match value {
        Value::Int(1..=9) => 0,
        Value::Int(number) => digits(*number),
        Value::Float(number) => digits(*number as i64) + u32::from(number.fract() != 0.0),
        Value::Text(text) if shape.words.first() == Some(text) => 0,
        Value::Text(text) if shape.words.contains(text) => 1,
        Value::Text(text) if !text.is_empty() && shape.literals.contains(value) => 2,
        Value::Text(text) => {
            8 + text.chars().map(|letter| if letter.is_ascii_alphanumeric() { 1 } else { 2 }).sum::<u32>()
        }
        Value::New { then, .. } => 20 * then.len() as u32,
        Value::Raise(_) | Value::Same(_) => 15,
        _ => 0,
    };
    10 + unlikely + own
}
