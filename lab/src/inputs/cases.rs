//! Calls, scripts for seams, and whole cases.

use fastrand::Rng;
use refactor_languages::probing::{
    Argument, Call, Case, Entry, Kind, Parameter, Pass, Patch, Seam, SeamKind, Style, Value,
};

use super::{Inputs, Making, weighted};

impl<'a> Inputs<'a> {
    /// Steps that lead up to a call of `entry`.
    pub fn steps_to(&self, entry: &'a Entry, chance: &mut Rng) -> Vec<Call> {
        let making = &mut Making::new(chance);
        let mut steps = Vec::new();
        let maker = match entry.style {
            Style::Function => None,
            Style::Constructor => Some(entry),
            _ => entry.owner.as_deref().and_then(|class| self.maker(class, making)),
        };
        steps.extend(maker.map(|make| self.call(make, making)));
        let injections = self.companions(entry).into_iter().filter(|other| other.injects && maker.is_some());
        steps.extend(injections.map(|injection| self.call(injection, making)));
        let lengths: &[usize] = match entry.style {
            Style::Function => &[0, 0, 0, 0, 0, 0, 0, 1, 1, 3],
            _ => &[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 9, 14, 24],
        };
        // Each case favours its own few entries, which reaches deeper states than an even mix does.
        let mut mix: Vec<_> =
            self.companions(entry).into_iter().map(|other| (other, making.chance.f32().powi(3))).collect();
        if entry.style == Style::Function {
            mix.push((entry, 1.0));
        }
        for _ in 0..*making.pick(lengths).unwrap_or(&0) {
            steps.extend(
                weighted(making.chance, &mix, |(_, weight)| *weight).map(|(other, _)| self.call(other, making)),
            );
        }
        if entry.style != Style::Constructor {
            steps.push(self.call(entry, making));
        }
        steps
    }

    /// A recorded case with its calls as the search would write them. Nothing if one is to an unknown entry.
    pub fn adopted(&self, recorded: &Case) -> Option<Case> {
        let adopt = |call: &Call| {
            let is_usable = |entry: &&Entry| entry.public && (entry.in_subject || entry.style == Style::Set);
            let entry = self.entry(&call.entry).filter(is_usable)?;
            let mut call = Call { style: entry.style, ..call.clone() };
            // A recorder that knows no parameter's name gives the arguments in order.
            for (argument, parameter) in call.args.iter_mut().zip(&entry.params).filter(|it| it.0.name.is_empty()) {
                argument.name.clone_from(&parameter.name);
                if parameter.pass == Pass::Spread {
                    argument.value = Value::List(vec![argument.value.clone()]);
                }
            }
            settle_passing(&mut call, entry);
            Some(call)
        };
        adopt(recorded.steps.first()?)?;
        Some(Case { patches: Vec::new(), steps: recorded.steps.iter().filter_map(adopt).collect() })
    }

    /// What can be called in one case with `entry`: the members of its class, or the other functions.
    pub(super) fn companions(&self, entry: &Entry) -> Vec<&'a Entry> {
        let members = self.members.get(entry.owner.as_deref().unwrap_or_default()).map_or(&[][..], Vec::as_slice);
        let fits = |other: &&&Entry| {
            let is_static = other.style == Style::Function;
            other.in_subject && other.style != Style::Constructor && is_static == (entry.style == Style::Function)
        };
        members.iter().filter(fits).copied().collect()
    }

    pub(super) fn call(&self, entry: &Entry, making: &mut Making) -> Call {
        let optional = entry.params.iter().filter(|parameter| parameter.optional).count();
        let eagerness = *making.pick(if optional > 2 { &[25, 25, 100] } else { &[60, 60, 60] }).unwrap_or(&0);
        let mut args = Vec::new();
        for parameter in &entry.params {
            if !parameter.optional || making.sometimes(eagerness) {
                args.push(self.argument(parameter, making));
            }
        }
        let mut call = Call { entry: entry.id.clone(), style: entry.style, args };
        settle_passing(&mut call, entry);
        call
    }

    pub(super) fn argument(&self, parameter: &Parameter, making: &mut Making) -> Argument {
        let shape = self.shapes.of(&parameter.nodes);
        let value = match parameter.pass {
            Pass::Spread => self.value_of_kind(Kind::List, &shape, making),
            Pass::SpreadKeywords if shape.fields.is_empty() => Value::Map(Vec::new()),
            Pass::SpreadKeywords => self.value_of_kind(Kind::Map, &shape, making),
            _ => self.value(&shape, making),
        };
        Argument { name: parameter.name.clone(), pass: parameter.pass, value }
    }

    pub fn patch(&self, seam: &Seam, chance: &mut Rng, plain: bool) -> Patch {
        let making = &mut Making { plain, ..Making::new(chance) };
        let answers = match seam.kind {
            SeamKind::Answers | SeamKind::Function | SeamKind::Clock => {
                let answers = self.answers(&seam.nodes, making);
                let can_fail = seam.kind != SeamKind::Clock;
                answers.into_iter().filter(|answer| can_fail || !matches!(answer, Value::Raise(_))).collect()
            }
            SeamKind::Effect => making.pick(&self.description.errors).cloned().map(Value::Raise).into_iter().collect(),
            SeamKind::Value | SeamKind::Global => vec![self.value_for(&seam.nodes, making)],
        };
        Patch { seam: seam.name.clone(), kind: seam.kind, answers }
    }
}

/// Optional arguments go by name where they can, as people write them. One that cannot needs all before it.
pub(super) fn settle_passing(call: &mut Call, entry: &Entry) {
    let is_empty = |value: &Value| *value == Value::List(Vec::new()) || *value == Value::Map(Vec::new());
    call.args.retain(|argument| {
        !(matches!(argument.pass, Pass::Spread | Pass::SpreadKeywords) && is_empty(&argument.value))
    });
    let spreads = call.args.iter().any(|argument| argument.pass == Pass::Spread);
    let mut has_gap = false;
    let mut settled = Vec::new();
    for parameter in &entry.params {
        let Some(index) = call.args.iter().position(|argument| argument.name == parameter.name) else {
            has_gap = true;
            continue;
        };
        let by_name =
            parameter.pass == Pass::Position && parameter.optional && !parameter.nameless && (has_gap || !spreads);
        let pass = if by_name { Pass::Keyword } else { parameter.pass };
        if !has_gap || matches!(pass, Pass::Keyword | Pass::SpreadKeywords) {
            settled.push(Argument { pass, ..call.args.swap_remove(index) });
        }
    }
    call.args = settled;
}
