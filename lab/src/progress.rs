//! How far long work has come, for whoever watches.

use std::sync::OnceLock;

/// Gets what is being done, and how many of how many. Work that cannot be counted has a total of 0.
pub type Watcher = fn(&'static str, usize, usize);

static WATCHER: OnceLock<Watcher> = OnceLock::new();

/// A process has one watcher, the first.
pub fn watch(watcher: Watcher) {
    WATCHER.get_or_init(|| watcher);
}

pub(crate) fn show(what: &'static str, done: usize, total: usize) {
    WATCHER.get().into_iter().for_each(|watcher| watcher(what, done, total));
}
