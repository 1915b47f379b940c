//! The files of a project that may use a given one.

use std::fs;
use std::path::Path;

use refactor_languages::{Language, language_of};
use refactor_schemas::{Exit, Failure};

const MOST_EXAMPLE_FILES: usize = 6;

pub fn language(path: &str) -> Result<&'static dyn Language, Failure> {
    let unsupported =
        || Failure::new(Exit::BadInput, format!("{path} is in no language that can be run."), "Choose another file.");
    language_of(path).ok_or_else(unsupported)
}

/// The files of the same language that have the word which imports `path`, with their text.
pub fn mentioning(root: &Path, path: &str) -> Vec<(String, String)> {
    mentioning_or(root, path, &[])
}

/// The same, and those that have one of the `others`.
pub fn mentioning_or(root: &Path, path: &str, others: &[String]) -> Vec<(String, String)> {
    let Some(language) = language_of(path) else { return Vec::new() };
    let word = language.probing().import_word(path);
    let files = ignore::WalkBuilder::new(root).require_git(false).sort_by_file_name(Ord::cmp).build().flatten();
    let with_text = files.filter_map(|file| {
        let other = file.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/");
        language_of(&other).filter(|same| same.name() == language.name() && other != path)?;
        Some((other, String::from_utf8_lossy(&fs::read(file.path()).ok()?).into_owned()))
    });
    with_text.filter(|(_, text)| has_word(text, word) || others.iter().any(|word| has_word(text, word))).collect()
}

pub fn tests_of(root: &Path, path: &str) -> Vec<String> {
    let is_test = |other: &String| language_of(other).is_some_and(|language| language.is_test(other));
    mentioning(root, path).into_iter().map(|(other, _)| other).filter(is_test).take(MOST_EXAMPLE_FILES).collect()
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|other| other == word)
}
