//! Sources that got another name, in languages where no code names a file.

use std::collections::BTreeMap;
use std::path::Path;

use refactor_languages::language_of;
use refactor_languages::probing::Description;
use similar::TextDiff;

use super::altered::{Altered, text};

/// The share of their lines that two files must have in common.
const ALIKE: f32 = 0.6;

/// New paths by old ones. Another folder may be built in another way, so a file has to stay in its own.
pub fn among(sources: &[&Altered]) -> BTreeMap<String, String> {
    let is_free = |file: &Altered| language_of(&file.path).is_some_and(|it| it.syntax().is_all_in_classes());
    let mut moved = BTreeMap::new();
    for old in sources.iter().filter(|file| file.after.is_none() && is_free(file)) {
        let is_heir = |new: &&&Altered| {
            new.before.is_none()
                && Path::new(&new.path).parent() == Path::new(&old.path).parent()
                && moved.values().all(|taken| *taken != new.path)
        };
        let likeness = |new: &Altered| TextDiff::from_lines(text(&old.before), text(&new.after)).ratio();
        let best = sources.iter().filter(is_heir).map(|new| (likeness(new), new)).max_by(|a, b| a.0.total_cmp(&b.0));
        moved.extend(best.filter(|(ratio, _)| *ratio >= ALIKE).map(|(_, new)| (old.path.clone(), new.path.clone())));
    }
    moved
}

/// Puts the old version in the new paths, so that its statements find their twins.
pub fn follow(moved: &BTreeMap<String, String>, old: &mut Description) {
    let defined = old.entries.iter_mut().filter_map(|entry| entry.defined.as_mut().map(|(path, _)| path));
    for path in old.sites.iter_mut().map(|site| &mut site.path).chain(defined) {
        if let Some(new) = moved.get(path) {
            path.clone_from(new);
        }
    }
}
