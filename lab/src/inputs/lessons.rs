//! What runs have taught of a shape, beyond what the code shows. Only the search writes here, between rounds.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use refactor_languages::probing::{Case, Kind};

use super::Inputs;
use super::shape::{Shape, remember};

/// Tried when every kind that the code suggests turns out to be wrong.
const LAST_RESORTS: &[Kind] = &[Kind::Int, Kind::Text, Kind::List, Kind::Map, Kind::Stream];
const ENOUGH_RUNS: u32 = 24;

#[derive(Debug, Default)]
pub struct Lessons(Mutex<Learnt>);

#[derive(Debug, Default)]
struct Learnt {
    tokens: Vec<String>,
    /// For each kind, the runs that it worked in, and all its runs.
    runs: BTreeMap<Kind, (u32, u32)>,
}

impl Lessons {
    fn get(&self) -> MutexGuard<'_, Learnt> {
        self.0.lock().expect("no worker has panicked")
    }
}

impl Shape {
    /// The kinds to try, each with a weight, the likeliest first. There is always one.
    pub fn kinds(&self) -> Vec<(Kind, f32)> {
        if self.is_typed {
            return self.suggested.clone();
        }
        let learnt = self.lessons.get();
        let success = |kind: Kind| match learnt.runs.get(&kind) {
            Some(&(worked, all)) if all >= ENOUGH_RUNS => (worked as f32 + 0.2) / all as f32,
            _ => 0.5,
        };
        // Only a kind that almost never works is held against, since the other values of a case share the blame.
        let weight = |&(kind, weight): &(Kind, f32)| (kind, weight * (success(kind) * 4.0).min(1.0));
        let mut kinds: Vec<_> = self.suggested.iter().map(weight).collect();
        if self.suggested.iter().all(|(kind, _)| success(*kind) < 0.03 || matches!(kind, Kind::Null | Kind::Any)) {
            let others = if self.members.is_empty() { LAST_RESORTS } else { &[Kind::Stub] };
            let others = others.iter().filter(|kind| self.suggested.iter().all(|(other, _)| other != *kind));
            kinds.extend(others.map(|kind| weight(&(*kind, 0.1))));
        }
        kinds.sort_by(|one, other| other.1.total_cmp(&one.1));
        let top = kinds[0].1;
        kinds.into_iter().map(|(kind, weight)| (kind, weight / top)).collect()
    }

    pub fn top(&self) -> Kind {
        self.kinds()[0].0
    }

    pub fn is_parsed(&self) -> bool {
        !self.lessons.get().tokens.is_empty()
    }

    /// One of the texts that matter inside it, by its number modulo their count.
    pub fn token(&self, number: usize) -> Option<String> {
        let tokens = &self.lessons.get().tokens;
        tokens.get(number % tokens.len().max(1)).cloned()
    }

    pub fn learn_token(&self, token: &String) {
        if !token.is_empty() && token.len() < 24 {
            remember(&mut self.lessons.get().tokens, token);
        }
    }
}

impl Inputs<'_> {
    /// Notes whether the kinds of the values in a case's last step worked.
    pub fn learn_kinds(&self, case: &Case, worked: bool) {
        let steps = if worked { &case.steps[..] } else { &case.steps[case.steps.len().saturating_sub(1)..] };
        let mut blamed = Case { patches: case.patches.clone(), steps: steps.iter().take(4).cloned().collect() };
        self.walk(&mut blamed, &mut |value, spot| {
            if !spot.is_fixed {
                let mut learnt = spot.shape.lessons.get();
                let (good, all) = learnt.runs.entry(value.kind()).or_default();
                (*good, *all) = (*good + u32::from(worked), *all + 1);
            }
        });
    }
}
