//! Makes cases, varies them and simplifies them, from a probe's description alone.

mod aimed;
mod cases;
mod lessons;
mod scalars;
mod shape;
mod simplify;
mod values;
mod vary;
mod walk;
mod words;

use std::collections::HashMap;

use fastrand::Rng;
use refactor_languages::probing::{Description, Entry, Style};
use shape::Shapes;

pub struct Inputs<'a> {
    pub description: &'a Description,
    shapes: Shapes<'a>,
    entries: HashMap<&'a str, &'a Entry>,
    /// The public entries of each class.
    members: HashMap<&'a str, Vec<&'a Entry>>,
}

impl<'a> Inputs<'a> {
    pub fn new(description: &'a Description) -> Self {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for entry in description.entries.iter().filter(|entry| entry.public) {
            members.entry(entry.owner.as_deref().unwrap_or_default()).or_default().push(entry);
        }
        let entries = description.entries.iter().map(|entry| (entry.id.as_str(), entry)).collect();
        Self { description, shapes: Shapes::new(description), entries, members }
    }

    pub fn entry(&self, id: &str) -> Option<&'a Entry> {
        self.entries.get(id).copied()
    }

    /// The constructors of a class.
    pub fn makers(&self, class: &str) -> Vec<&'a Entry> {
        let overloads = self.members.get(class).into_iter().flatten().filter(|entry| entry.style == Style::Constructor);
        self.entry(class).map_or_else(|| overloads.copied().collect(), |only| vec![only])
    }

    fn maker(&self, class: &str, making: &mut Making) -> Option<&'a Entry> {
        match self.makers(class)[..] {
            [only] => Some(only),
            ref several => making.pick(several).copied(),
        }
    }
}

/// How a value is being made.
struct Making<'r> {
    chance: &'r mut Rng,
    depth: u32,
    /// Whether to make the most ordinary value rather than a random one.
    plain: bool,
}

impl<'r> Making<'r> {
    fn new(chance: &'r mut Rng) -> Self {
        Self { chance, depth: 0, plain: false }
    }

    fn inside<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        made
    }

    /// True in `percent` of a hundred, and never for a plain value.
    fn sometimes(&mut self, percent: u32) -> bool {
        !self.plain && self.chance.u32(..100) < percent
    }

    fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        if self.plain { items.first() } else { self.chance.choice(items) }
    }
}

pub fn weighted<'i, T>(chance: &mut Rng, items: &'i [T], weight: impl Fn(&T) -> f32) -> Option<&'i T> {
    let mut left = chance.f32() * items.iter().map(&weight).sum::<f32>();
    let found = items.iter().find(|item| {
        left -= weight(item);
        left < 0.0
    });
    found.or(items.last())
}
