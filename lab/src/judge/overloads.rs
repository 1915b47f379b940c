//! Which entry of the new version takes the calls to one of the old, where entries are told apart by declared types.

use refactor_languages::probing::{Description, Entry};

/// The overload with the same types, else one that only adds parameters, else one that no old entry lays claim to.
pub fn heir<'d>(entry: &Entry, name: &str, old: &Description, new: &'d Description) -> Option<&'d Entry> {
    let taken = |entry: &Entry| entry.types.get(1..).unwrap_or_default().to_vec();
    let is_alike = |other: &&Entry| other.name() == name && other.style == entry.style;
    let overloads: Vec<_> = new.entries.iter().filter(is_alike).collect();
    let is_free =
        |other: &&&Entry| !old.entries.iter().any(|it| it.name() == entry.name() && taken(it) == taken(other));
    let adds_nothing_needed = |other: &&&Entry| other.params.iter().skip(entry.params.len()).all(|it| it.optional);
    let free = || overloads.iter().filter(is_free).filter(adds_nothing_needed);
    let same = || overloads.iter().filter(|other| taken(other) == taken(entry));
    same()
        .find(|other| other.types == entry.types)
        .or_else(|| same().next())
        .or_else(|| overloads.iter().filter(adds_nothing_needed).find(|it| taken(it).starts_with(&taken(entry))))
        .or_else(|| free().find(|other| other.params.len() == entry.params.len()))
        .or_else(|| free().next())
        .copied()
}
