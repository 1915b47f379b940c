//! The part of a change that bears on some of the project's files.

use std::collections::BTreeSet;
use std::path::Path;

use refactor_languages::language_of;

use super::altered::{Change, files_in, text, text_in};
use super::role::file_name;
use crate::neighbours::has_word;

impl Change {
    /// Keeps the targets, whatever they may use however indirectly, and changed files that use any of that.
    pub fn narrow(&mut self, root: &Path, is_target: impl Fn(&str) -> bool) {
        let texts = |path: &str| {
            let sides = |file: &super::Altered| text(&file.before) + "\n" + &text(&file.after);
            self.files.iter().find(|file| file.path == path).map_or_else(|| text_in(root, path), sides)
        };
        let code = files_in(root).filter(|path| language_of(path).is_some());
        let all: BTreeSet<String> = code.chain(self.paths().cloned()).collect();
        let (mut waiting, mut rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|path| is_target(path));
        while let Some(text) = waiting.pop().map(|path| texts(&path)) {
            waiting.extend(rest.extract_if(.., |path| mentions(&text, path)));
        }
        let kept: Vec<_> = self.paths().filter(|path| !rest.contains(path)).collect();
        let changed: BTreeSet<_> = self.paths().collect();
        rest.retain(|path| changed.contains(path) && !kept.iter().any(|used| mentions(&texts(path), used)));
        self.files.retain(|file| !rest.contains(&file.path));
        self.opaque.retain(|path| !rest.contains(path));
    }
}

fn mentions(text: &str, path: &str) -> bool {
    match language_of(path).map(|language| language.probing().import_word(path)) {
        Some(word) => text.contains(word) && has_word(text, word),
        None => text.contains(file_name(path)),
    }
}
