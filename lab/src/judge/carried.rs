//! Tells the literals and operators that an edit brought in from those that it only carried over.

use std::collections::{BTreeSet, HashMap};

use refactor_languages::probing::{Description, Site};

/// The mutants of the new version's changed statements, each with whether it alters something that the edit brought
/// in. The old version's statements are numbered after the new one's.
pub fn to_notice(old: &Description, new: &Description, changed: &BTreeSet<usize>) -> Vec<(usize, bool)> {
    let mut origins: HashMap<&String, Vec<&Site>> = HashMap::new();
    for mutant in old.mutants.iter().filter(|mutant| changed.contains(&(mutant.statement + new.sites.len()))) {
        mutant.token.iter().for_each(|token| origins.entry(token).or_default().push(&old.sites[mutant.statement]));
    }
    let mut is_carried = |token: &String, to: &Site| {
        origins.get_mut(token).is_some_and(|origins| {
            let origin = origins.iter().position(|from| !is_rewired(old, from, to));
            origin.map(|at| origins.remove(at)).is_some()
        })
    };
    let own = new.mutants.iter().enumerate().filter(|(_, mutant)| changed.contains(&mutant.statement));
    own.map(|(index, it)| (index, it.token.as_ref().is_some_and(|token| !is_carried(token, &new.sites[it.statement]))))
        .collect()
}

/// Whether a statement reads other variables than it did, and not just under new names. Its literals and operators then
/// work on other values.
fn is_rewired(old: &Description, from: &Site, to: &Site) -> bool {
    let is_known = |name: &&String| {
        let mut beside = old.sites.iter().filter(|it| it.path == from.path && it.function == from.function);
        beside.any(|it| it.binds.contains(name) || it.reads.contains(name))
    };
    let (known, fresh): (Vec<_>, Vec<_>) = to.reads.iter().partition(is_known);
    known.iter().any(|name| !from.reads.contains(name)) || fresh.is_empty() && known.len() < from.reads.len()
}
