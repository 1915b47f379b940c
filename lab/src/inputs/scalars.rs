//! Numbers, texts and moments for a shape.

use refactor_languages::probing::{Format, Kind, Value};

use super::shape::Shape;
use super::{Inputs, Making};

/// Around the moment at which probes stop the clock, then weekends, nights and the ends of months and years.
const MOMENTS: &[&str] = &[
    "2024-03-15T10:30:00",
    "2024-03-14T10:30:00",
    "2024-03-16T09:00:00",
    "2024-03-17T18:45:00",
    "2024-03-18T07:15:00",
    "2024-03-15T10:31:00",
    "2024-03-15T12:30:00",
    "2024-03-15T23:10:00",
    "2024-03-08T10:30:00",
    "2024-03-01T03:00:00",
    "2024-02-29T12:00:00",
    "2024-01-31T16:00:00",
    "2024-04-20T14:00:00",
    "2024-07-04T20:00:00",
    "2024-12-24T08:00:00",
    "2023-12-31T23:59:00",
    "2023-03-15T10:30:00",
    "2025-10-01T00:00:00",
    "2021-01-01T09:00:00",
];
const SECONDS: &[i64] = &[86_400, 0, 1, 59, 60, 3_600, 5_400, 604_800, 2_678_400, -3_600, -86_400];
const ODD_TEXTS: &[&str] = &["", "", " ", " Two  words ", "Mixed", "a\nb", "a\r\nb", "ÉCOLE é", "12", "x,y", "nan"];

impl Inputs<'_> {
    pub(super) fn int(&self, shape: &Shape, making: &mut Making) -> i64 {
        let numbers = |values: &[Value]| -> Vec<i64> {
            let whole = |value: &Value| match value {
                Value::Int(number) => Some(*number),
                Value::Float(number) => Some(*number as i64),
                _ => None,
            };
            values.iter().filter_map(whole).collect()
        };
        if let Some((least, most)) = shape.range.filter(|_| making.sometimes(4)) {
            // Where sums, doubles and squares overflow.
            let extremes = [most, least, most - 1, most / 2 + 1, most.isqrt() + 1];
            return *making.pick(&extremes).unwrap_or(&most);
        }
        for (values, percent) in [(&shape.literals, 50), (&shape.far_literals, 35), (&self.description.literals, 10)] {
            if let Some(number) = making.chance.choice(numbers(values)).filter(|_| making.sometimes(percent)) {
                return number.saturating_add(making.chance.choice([0, 0, 0, 0, 1, 1, -1, -1, 2, -2]).unwrap_or(0));
            }
        }
        let chance = &mut *making.chance;
        match chance.u32(..100) {
            _ if making.plain => 2,
            0..60 => chance.i64(1..=6),
            60..69 => 0,
            69..76 => -chance.i64(1..=9),
            76..92 => chance.i64(7..=120),
            92..95 => chance.i64(100..=2500),
            95..98 => (0..chance.u32(3..=9)).fold(0, |number, _| number * 10 + chance.i64(-9..=9).max(0)),
            _ => chance.i64(1..=25) * 10_i64.pow(chance.u32(2..=6)),
        }
    }

    pub(super) fn float(&self, shape: &Shape, making: &mut Making) -> f64 {
        let known: Vec<_> =
            shape.literals.iter().chain(&shape.far_literals).filter(|value| value.kind() == Kind::Float).collect();
        match making.pick(&known) {
            Some(Value::Float(number)) if making.sometimes(30) => *number,
            _ if shape.is_typed && making.sometimes(20) => {
                let thousandths = making.pick(&[990, 100, 10, 5, 125, 333, -10]).unwrap_or(&0);
                (self.int(shape, making) as f64 * 1000.0 + f64::from(*thousandths)) / 1000.0
            }
            _ => self.int(shape, making) as f64 + making.pick(&[0.5, 0.0, 0.0, 0.25, -0.25, 0.75]).unwrap_or(&0.0),
        }
    }

    pub(super) fn text(&self, shape: &Shape, making: &mut Making) -> String {
        let literal = |values: &[Value], making: &mut Making| {
            making.chance.choice(values.iter().filter_map(Value::text).collect::<Vec<_>>()).map(String::from)
        };
        if let Some(text) = literal(&shape.literals, making).filter(|_| making.sometimes(65)) {
            return text;
        }
        if let Some((format, _)) = making.pick(&shape.decoded).filter(|_| making.depth < 6)
            && !making.sometimes(if shape.is_structured() { 10 } else { 40 })
        {
            let inner = self.shapes.of(&shape.decoded_as(format));
            return making.inside(|making| self.encoded(format, &inner, making));
        }
        if shape.is_parsed() && making.sometimes(65) {
            let count = if making.sometimes(70) { making.chance.usize(1..=4) } else { making.chance.usize(4..=12) };
            return (0..count).map(|_| self.token(shape, making)).collect();
        }
        for (values, percent) in [(&shape.far_literals, 45), (&self.description.literals, 5)] {
            if let Some(text) = literal(values, making).filter(|_| making.sometimes(percent)) {
                return text;
            }
        }
        if !shape.lengths.is_empty() && making.sometimes(30) {
            return "abcdefghij".chars().cycle().take(self.length(shape, making).min(300)).collect();
        }
        if making.sometimes(14) {
            return making.pick(ODD_TEXTS).map_or_else(String::new, |text| (*text).to_owned());
        }
        making.pick(&shape.words).cloned().unwrap_or_default()
    }

    /// A piece of a text that the code takes apart.
    pub(super) fn token(&self, shape: &Shape, making: &mut Making) -> String {
        match shape.token(making.chance.usize(..)).filter(|_| !making.sometimes(30)) {
            Some(token) => token,
            None => making
                .pick(&["a", "b", "ab", "Z", "1", "42", " ", " ", "\n"])
                .map_or_else(String::new, |text| (*text).into()),
        }
    }

    /// A length near one that the code looks for.
    pub(super) fn length(&self, shape: &Shape, making: &mut Making) -> usize {
        usize::try_from(self.int(&self.shapes.of(&shape.lengths), making)).unwrap_or(0)
    }

    /// A text that decodes to a value of `shape`.
    fn encoded(&self, format: &Format, shape: &Shape, making: &mut Making) -> String {
        match format {
            Format::Same | Format::Awaited => self.text(shape, making),
            Format::Number if making.sometimes(2) => "nan".to_owned(),
            Format::Number if shape.top() == Kind::Int => self.int(shape, making).to_string(),
            Format::Number => self.float(shape, making).to_string(),
            Format::Json => json(&self.value(shape, making)).to_string(),
            Format::Split(separator) => self.joined(shape, separator, making),
            Format::Rows | Format::Table => {
                let row = self.shapes.of(&shape.element(0, 1));
                let headings: Vec<_> = row.fields.iter().filter_map(|field| field.key.text()).collect();
                let mut lines = Vec::from_iter((*format == Format::Table).then(|| headings.join(",")));
                for _ in 0..*making.pick(&[1, 2, 3, 0]).unwrap_or(&1) {
                    let cells = row.fields.iter().map(|field| self.text(&self.shapes.of(&field.nodes), making));
                    lines.push(if headings.is_empty() {
                        self.joined(&row, ",", making)
                    } else {
                        cells.collect::<Vec<_>>().join(",")
                    });
                }
                lines.iter().map(|line| format!("{line}\n")).collect()
            }
        }
    }

    fn joined(&self, shape: &Shape, separator: &str, making: &mut Making) -> String {
        let length = self.sequence_length(shape, making);
        let parts = (0..length).map(|index| self.text(&self.shapes.of(&shape.element(index, length)), making));
        parts.collect::<Vec<_>>().join(separator)
    }

    /// The plain value that a special kind is made from.
    pub(super) fn special(&self, kind: Kind, shape: &Shape, making: &mut Making) -> Value {
        let moment = |making: &mut Making| *making.pick(MOMENTS).unwrap_or(&MOMENTS[0]);
        let inner = match kind {
            Kind::Date => Value::Text(moment(making)[..10].to_owned()),
            Kind::DateTime => Value::Text(moment(making).to_owned()),
            Kind::Duration => Value::Int(*making.pick(SECONDS).unwrap_or(&0)),
            Kind::Decimal => Value::Text(self.float(shape, making).to_string()),
            Kind::Awaitable => self.value_for(&shape.decoded_as(&Format::Awaited), making),
            Kind::Stream if !shape.elements.is_empty() => Value::Text(self.joined(shape, "\n", making)),
            _ => Value::Text(self.text(shape, making)),
        };
        Value::Special(kind, Box::new(inner))
    }
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => items.iter().map(json).collect(),
        Value::Map(entries) => {
            let key = |key: &Value| key.text().map_or_else(|| json(key).to_string(), String::from);
            entries.iter().map(|(name, item)| (key(name), json(item))).collect::<serde_json::Map<_, _>>().into()
        }
        Value::Special(_, inner) => json(inner),
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        _ => serde_json::Value::Null,
    }
}
