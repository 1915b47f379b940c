//! Finding the files that have a word, without parsing the others.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use refactor_languages::language_of;
use refactor_schemas::code::Remark;

use super::{Project, Slot, is_test_support};
use crate::file::File;
use crate::source::{Source, has_word, word_hashes};

const SEARCHES_WITHOUT_INDEX: usize = 50;

/// What is known of one file's words.
#[derive(Default)]
pub(super) struct Words {
    hashes: OnceLock<HashSet<u64>>,
    /// The answers so far for phrases whose words are all there.
    phrases: Mutex<HashMap<String, bool>>,
}

#[derive(Default)]
pub(super) struct Mentions {
    /// By phrase, the paths of the files that have it.
    known: Mutex<HashMap<String, Arc<[String]>>>,
    searches: AtomicUsize,
    index: OnceLock<Index>,
}

/// Files go by their position in `paths`.
#[derive(Default)]
struct Index {
    paths: Vec<String>,
    by_word: HashMap<u64, Vec<u32>>,
    /// These may have any word.
    unread: Vec<u32>,
}

impl Words {
    fn has(&self, text: &str, phrase: &str) -> bool {
        let hashes = self.hashes.get_or_init(|| word_hashes(text).collect());
        let search = || has_word(text, phrase);
        word_hashes(phrase).all(|hash| hashes.contains(&hash))
            && *self.phrases.lock().unwrap_or_else(PoisonError::into_inner).entry(phrase.into()).or_insert_with(search)
    }
}

impl Project {
    /// The paths of the files that have one of the words, or may have it.
    ///
    /// Scripts are left out: they share many words with the code that serves them, and no names.
    fn paths_mentioning(&self, words: &[&str]) -> Vec<&str> {
        self.paths_among(words, false)
    }

    fn paths_among(&self, words: &[&str], are_scripts: bool) -> Vec<&str> {
        let is_script = |path: &str| language_of(path).is_some_and(|it| it.syntax().lexical().is_some());
        let mentions = |(path, slot): &(&String, &Arc<Slot>)| {
            let has = |source: &Arc<Source>| words.iter().any(|word| slot.words.has(&source.text, word));
            is_script(path) == are_scripts
                && !is_test_support(path)
                && self.source(path, slot).as_ref().map_or(true, has)
        };
        let sources = &self.listing().sources;
        match self.candidates(words) {
            Some(paths) => {
                let slots = paths.into_iter().filter_map(|path| sources.get_key_value(path));
                slots.filter(mentions).map(|(path, _)| path.as_str()).collect()
            }
            None => sources.par_iter().filter(mentions).map(|(path, _)| path.as_str()).collect(),
        }
    }

    /// The files that may have one of the phrases, once searches have been so many that an index pays.
    fn candidates(&self, phrases: &[&str]) -> Option<BTreeSet<&str>> {
        if self.mentions.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_INDEX {
            return None;
        }
        let index = self.mentions.index.get_or_init(|| self.index());
        let with_word = |hash| index.by_word.get(&hash).map_or(&[][..], Vec::as_slice);
        let rarest = phrases.iter().map(|phrase| word_hashes(phrase).map(with_word).min_by_key(|files| files.len()));
        let files = rarest.collect::<Option<Vec<_>>>()?.into_iter().flatten().chain(&index.unread);
        Some(files.map(|file| index.paths[*file as usize].as_str()).collect())
    }

    /// On one thread, since others of the pool may be waiting for it. It reads no file that no search has read.
    fn index(&self) -> Index {
        let mut index = Index::default();
        for ((path, slot), file) in self.listing().sources.iter().zip(0..) {
            index.paths.push(path.clone());
            match slot.words.hashes.get() {
                Some(hashes) => hashes.iter().for_each(|hash| index.by_word.entry(*hash).or_default().push(file)),
                None => index.unread.push(file),
            }
        }
        index
    }

    /// No other files are parsed.
    fn parse_mentioning(&self, word: &str) -> Vec<Result<&File, Remark>> {
        self.paths_mentioning(&[word]).par_iter().map(|path| self.file(path)).collect()
    }

    /// The files that have one of the words and parse. They are parsed a few at a time, for a search that may end early.
    pub(crate) fn mentioning_any(&self, words: &[String]) -> impl Iterator<Item = &File> + use<'_> {
        let paths = self.paths_mentioning(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let batches: Vec<Vec<&str>> = paths.chunks(4 * rayon::current_num_threads()).map(<[_]>::to_vec).collect();
        batches
            .into_iter()
            .flat_map(|paths| paths.par_iter().filter_map(|path| self.file(path).ok()).collect::<Vec<_>>())
    }

    /// The files that have the word, with their text. None of them is parsed.
    pub(crate) fn texts_mentioning(&self, word: &str) -> Vec<(&str, &str)> {
        self.paths_mentioning(&[word]).into_iter().filter_map(|path| Some((path, self.text_of(path)?))).collect()
    }

    /// The files that have the word and parse.
    pub fn mentioning(&self, word: &str) -> Vec<&File> {
        self.parse_mentioning(word).into_iter().flatten().collect()
    }

    /// The same, for a phrase that is asked for again and again.
    pub(crate) fn mentioning_once(&self, phrase: &str) -> Vec<&File> {
        let known = || self.mentions.known.lock().unwrap_or_else(PoisonError::into_inner);
        let paths = known().get(phrase).cloned();
        let paths = paths.unwrap_or_else(|| {
            let paths: Arc<[String]> = self.paths_mentioning(&[phrase]).into_iter().map(Into::into).collect();
            known().insert(phrase.into(), paths.clone());
            paths
        });
        paths.iter().filter_map(|path| self.file(path).ok()).collect()
    }

    /// The files that have the word, provided that all of them parse.
    pub(crate) fn all_mentioning(&self, word: &str) -> Result<Vec<&File>, Remark> {
        self.parse_mentioning(word).into_iter().map(|file| file.map_err(|it| unreadable(word, it))).collect()
    }

    /// The same among the files of lexical languages.
    pub(crate) fn scripts_mentioning(&self, word: &str) -> Result<Vec<&File>, Remark> {
        let files: Vec<_> = self.paths_among(&[word], true).par_iter().map(|path| self.file(path)).collect();
        files.into_iter().map(|file| file.map_err(|it| unreadable(word, it))).collect()
    }

    /// The test files that have the word, with their text.
    pub(crate) fn tests_mentioning(&self, word: &str) -> Vec<(&str, &str)> {
        let tests =
            self.listing().sources.iter().filter(|(path, _)| language_of(path).is_some_and(|it| it.is_test(path)));
        let read = tests
            .filter_map(|(path, slot)| Some((path.as_str(), self.source(path, slot).as_ref().ok()?.text.as_str())));
        read.filter(|(_, text)| has_word(text, word)).collect()
    }
}

fn unreadable(word: &str, remark: Remark) -> Remark {
    Remark { reason: format!("`{word}` may be used here, but {}", remark.reason), ..remark }
}
