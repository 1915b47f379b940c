//! What a plan says about each fragment: whether it is testable, what blocks it, and the smallest seam.

use refactor_schemas::code::{Blocker, Fragment};
use refactor_schemas::needs::Item;

use crate::count;

/// An item for each fragment, and the fragments that were not dropped.
pub(super) fn items<'a>(fragments: &'a [Fragment], dropped: &[&String]) -> (Vec<Item>, Vec<&'a Fragment>) {
    let items: Vec<Item> = fragments.iter().map(|fragment| item(fragment, dropped)).collect();
    let kept = fragments.iter().zip(&items).filter(|(_, item)| item.left_out.is_none());
    let kept = kept.map(|(fragment, _)| fragment).collect();
    (items, kept)
}

fn item(fragment: &Fragment, dropped: &[&String]) -> Item {
    let Fragment { target, first_line, last_line, complexity, blockers, tested_by } = fragment;
    let id = target.symbol.clone().unwrap_or_else(|| target.path.clone());
    let state = if blockers.is_empty() { "testable as it is".into() } else { count(blockers.len(), "blocker") };
    let tests = (!tested_by.is_empty()).then(|| format!("mentioned by {}", tested_by.join(", ")));
    Item {
        what: format!("{}:{first_line}-{last_line} {id}, complexity {complexity}, {state}", target.path),
        why: by_seam(blockers).into_iter().chain(tests).collect(),
        takes_name: false,
        left_out: dropped.contains(&&id).then(|| crate::DROPPED_FROM_NET.into()),
        id,
    }
}

/// A line for each blocker, and after those that share a seam, one for the seam.
fn by_seam(blockers: &[Blocker]) -> Vec<String> {
    let mut sorted: Vec<&Blocker> = blockers.iter().collect();
    sorted.sort_by_key(|blocker| blockers.iter().position(|first| first.seam == blocker.seam));
    let mut lines = Vec::new();
    for group in sorted.chunk_by(|a, b| a.seam == b.seam) {
        lines.extend(group.iter().map(ToString::to_string));
        lines.push(format!("  seam: {}", group[0].seam));
    }
    lines
}

pub(super) fn summary(fragments: &[&Fragment]) -> Vec<String> {
    let testable = fragments.iter().filter(|fragment| fragment.blockers.is_empty()).count();
    let tested = fragments.iter().filter(|fragment| !fragment.tested_by.is_empty()).count();
    let all = count(fragments.len(), "fragment");
    vec![
        format!("{all}: {testable} testable without a seam, {tested} mentioned by existing tests."),
        "Next, the code runs in a scratch copy on generated inputs. Nothing is written yet.".into(),
    ]
}
