//! The complexity of functions before a session's first write to their file, and after its last.

use std::collections::BTreeMap;

use refactor_schemas::code::Target;
use refactor_schemas::{Digest, Failure};
use serde::Serialize;

use crate::Session;
use crate::ledger::{End, Ledger};

/// A function is new if it has no `before`, and gone if it has no `after`.
#[derive(Serialize)]
pub struct Change {
    pub path: String,
    pub name: String,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

/// Each function of the source files that were written, under today's name. The highest come first.
pub fn changes(session: &Session) -> Result<Vec<Change>, Failure> {
    let (ledger, mut ends, mut changes) = (Ledger(session.entries()), BTreeMap::new(), Vec::new());
    let earlier = ledger.earlier();
    for iteration in ledger.iterations() {
        let End::Written { write, .. } = iteration.end else { continue };
        for file in write.files.iter().filter(|file| !earlier.is_test(&file.path)) {
            ends.entry(&file.path).or_insert((&file.old, &file.new)).1 = &file.new;
        }
    }
    for (path, (old, new)) in ends {
        let measured = |digest: &Option<Digest>| -> Result<_, Failure> {
            let bytes = digest.as_ref().map(|digest| session.kept(digest)).transpose()?;
            Ok(refactor_engine::complexities(path, bytes.unwrap_or_default()))
        };
        let mut after = measured(new)?;
        for (name, before) in measured(old)? {
            let name = earlier.follow(&Target { path: path.clone(), symbol: Some(name) }).symbol.unwrap_or_default();
            let now = after.iter().position(|(other, _)| *other == name).map(|index| after.remove(index).1);
            changes.push(Change { path: path.clone(), name, before: Some(before), after: now });
        }
        let added =
            after.into_iter().map(|(name, now)| Change { path: path.clone(), name, before: None, after: Some(now) });
        changes.extend(added);
    }
    changes.sort_by_key(|change| std::cmp::Reverse((change.before != change.after, change.before.max(change.after))));
    Ok(changes)
}
