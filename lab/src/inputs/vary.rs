//! Small random changes to a case, and changes that the operands of its comparisons suggest.

use fastrand::Rng;
use refactor_languages::probing::{Call, Case, Style, Value};

use super::cases::settle_passing;
use super::walk::Spot;
use super::{Inputs, Making};

pub(super) const MOST_STEPS: usize = 60;
const MOST_ITEMS: usize = 14;
const LONGEST_TEXT: usize = 200;
const MOST_PLACES: usize = 3;

impl Inputs<'_> {
    pub fn vary(&self, case: &Case, chance: &mut Rng) -> Case {
        let making = &mut Making::new(chance);
        let mut varied = case.clone();
        for _ in 0..*making.pick(&[1, 1, 1, 2, 2, 3]).unwrap_or(&1) {
            let (leaves, count) = self.leaves(&varied);
            let is_sequence = varied.steps.iter().any(|call| call.style != Style::Function);
            if count == 0 || making.sometimes(if is_sequence { 35 } else { 12 }) {
                self.vary_steps(&mut varied.steps, making);
            } else {
                let index = making.chance.usize(..count);
                let changed =
                    self.changed_at(&varied, index, |value, spot| self.vary_value(value, spot, &leaves, making));
                varied = changed.unwrap_or(varied);
            }
        }
        varied.steps.truncate(MOST_STEPS);
        varied
    }

    fn vary_steps(&self, steps: &mut Vec<Call>, making: &mut Making) {
        let Some(index) = making.chance.choice(0..steps.len()) else { return };
        let Some(entry) = self.entry(&steps[index].entry) else { return };
        let is_first = entry.style == Style::Constructor;
        match making.chance.u32(..10) {
            0..4 => {
                let at = if making.sometimes(50) { steps.len() } else { index + usize::from(is_first) };
                steps.splice(at..at, making.pick(&self.companions(entry)).map(|other| self.call(other, making)));
            }
            4 | 5 if !is_first => {
                let run = steps[index..steps.len().min(index + making.chance.usize(1..=3))].to_vec();
                let times = *making.pick(&[1, 1, 2, 3, 5, 8]).unwrap_or(&1);
                steps.splice(index..index, (0..times).flat_map(|_| run.clone()));
            }
            6 if !is_first && steps.len() > 1 => drop(steps.remove(index)),
            _ => {
                let Some(parameter) = making.pick(&entry.params) else { return };
                let call = &mut steps[index];
                call.args.retain(|argument| argument.name != parameter.name);
                if !(parameter.optional && making.sometimes(25)) {
                    call.args.push(self.argument(parameter, making));
                }
                settle_passing(call, entry);
            }
        }
    }

    fn vary_value(&self, value: &mut Value, spot: &Spot, leaves: &[(usize, Value)], making: &mut Making) {
        let alike: Vec<_> = leaves.iter().filter(|(_, other)| other.kind() == value.kind() && other != value).collect();
        if let Some((_, other)) = making.pick(&alike).filter(|_| making.sometimes(15)) {
            *value = other.clone();
            return;
        }
        let is_parsed = spot.shape.is_parsed();
        match value {
            Value::Int(number) if making.sometimes(50) => {
                let step = *making.pick(&[1, 1, 1, 2, 3, 10]).unwrap_or(&1);
                *number = number.saturating_add(if making.chance.bool() { step } else { -step });
            }
            Value::Int(number) if making.sometimes(12) => {
                let (scale, digits) =
                    (*making.pick(&[10, 100, 1000]).unwrap_or(&10), making.chance.i64(-9..=22).max(0));
                *number = (*number % 1_000_000_000) * scale + digits;
            }
            Value::Text(text) if making.sometimes(if is_parsed && !spot.shape.is_structured() { 80 } else { 15 }) => {
                self.edit_text(text, spot, making)
            }
            Value::List(items) | Value::Set(items) | Value::Returns(items) | Value::Stub { rows: items, .. }
                if !items.is_empty() && making.sometimes(75) =>
            {
                let index = making.chance.usize(..items.len());
                match making.chance.u32(..5) {
                    0 if items.len() > 1 => drop(items.remove(index)),
                    1 => items.swap(0, index),
                    _ if items.len() < MOST_ITEMS => items.push(items[index].clone()),
                    _ => {}
                }
            }
            Value::Map(entries) if entries.len() > 1 && making.sometimes(8) => {
                entries.retain(|(key, _)| spot.shape.fields.iter().any(|field| field.key == *key && !field.optional));
            }
            _ if spot.is_fixed => *value = self.value_of_kind(value.kind(), spot.shape, making),
            _ => *value = making.inside(|making| self.value(spot.shape, making)),
        }
    }

    fn edit_text(&self, text: &mut String, spot: &Spot, making: &mut Making) {
        let borders: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let start = if making.sometimes(25) { borders.len() - 1 } else { making.chance.usize(..borders.len()) };
        let end = (start + making.pick(&[0, 0, 0, 1, 1, 3]).unwrap_or(&0)).min(borders.len() - 1);
        let count = if text.len() > LONGEST_TEXT { 0 } else { *making.pick(&[1, 1, 1, 2, 3, 0]).unwrap_or(&1) };
        let piece: String = (0..count).map(|_| self.token(spot.shape, making)).collect();
        text.replace_range(borders[start]..borders[end], &piece);
    }

    /// Cases in which a value that looks like `seen` is changed so that the comparison meets `wanted`.
    pub fn steered(&self, case: &Case, seen: &Value, wanted: &Value, chance: &mut Rng) -> Vec<Case> {
        let mut leaves = self.leaves(case).0;
        chance.shuffle(&mut leaves);
        leaves.sort_by_key(|(_, value)| value != seen);
        let replacements = leaves.iter().filter_map(|(index, value)| {
            let replacement = match (value, seen, wanted) {
                _ if value == seen && value.kind() == wanted.kind() => wanted.clone(),
                (Value::Int(number), Value::Int(seen), Value::Int(wanted)) => {
                    Value::Int(number.checked_add(wanted.checked_sub(*seen)?)?)
                }
                (Value::Int(_) | Value::Float(_), _, Value::Int(_) | Value::Float(_)) if value == seen => {
                    wanted.clone()
                }
                (Value::Text(text), Value::Text(seen), Value::Text(wanted))
                    if !seen.is_empty() && text.contains(seen) =>
                {
                    Value::Text(text.replacen(seen, wanted, 1))
                }
                (Value::Text(text), Value::Int(seen), Value::Int(wanted)) if text.contains(&seen.to_string()) => {
                    Value::Text(text.replacen(&seen.to_string(), &wanted.to_string(), 1))
                }
                _ => return None,
            };
            self.changed_at(case, *index, |value, spot| {
                if let Value::Text(wanted) = wanted
                    && value != seen
                    && seen.text().is_some_and(|seen| seen.chars().count() <= wanted.chars().count())
                {
                    spot.shape.learn_token(wanted);
                }
                *value = replacement.clone();
            })
        });
        replacements.take(MOST_PLACES).collect()
    }
}
