//! The user's files, read and parsed when first needed, and never written.

mod mentions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fs, io};

use foldhash::HashMap;
use mentions::{Mentions, Words};
use rayon::prelude::*;
use refactor_languages::syntax::{Companion, Found, Syntax, Table};
use refactor_languages::tree::NodeId;
use refactor_languages::{LANGUAGES, Language, language_of};
use refactor_schemas::code::{Remark, Target};
use refactor_schemas::{Digest, Exit, Failure};

use crate::file::File;
use crate::listing;
use crate::node::Node;
use crate::source::Source;
use crate::vendored::{is_minified, is_vendored};

pub struct Project {
    root: PathBuf,
    listing: OnceLock<Listing>,
    /// By importing file and module.
    modules: Arc<Mutex<HashMap<String, HashMap<String, Found>>>>,
    mentions: Mentions,
    /// By the file, namespace and words that name a class, where it is.
    pub(crate) classes_in_sight: Mutex<HashMap<String, Option<(String, NodeId)>>>,
}

#[derive(Clone, Default)]
struct Listing {
    paths: BTreeSet<String>,
    sources: BTreeMap<String, Arc<Slot>>,
    companions: BTreeMap<String, Arc<Slot>>,
}

impl Listing {
    fn of(paths: BTreeSet<String>, companions: Vec<String>) -> Self {
        let slot = |path: String| (path, Arc::default());
        let sources = paths.iter().cloned().map(slot).collect();
        Self { paths, sources, companions: companions.into_iter().map(slot).collect() }
    }
}

#[derive(Default)]
struct Slot {
    source: OnceLock<io::Result<Arc<Source>>>,
    file: OnceLock<Result<File, Remark>>,
    words: Words,
}

impl Project {
    pub fn open(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            listing: OnceLock::new(),
            modules: Arc::default(),
            mentions: Mentions::default(),
            classes_in_sight: Mutex::default(),
        }
    }

    /// A project that has only these source files.
    pub(crate) fn of(root: &Path, paths: BTreeSet<String>) -> Self {
        Self { listing: Listing::of(paths, Vec::new()).into(), ..Self::open(root) }
    }

    /// The file itself, or a folder's source files without its tests.
    pub fn files_of(&self, target: &Target) -> Result<Vec<String>, Failure> {
        Ok(self.nodes_of(target)?.iter().map(|node| node.file.path.clone()).collect())
    }

    /// The target's class or function, or else the root of each of its files.
    pub fn nodes_of(&self, target: &Target) -> Result<Vec<Node<'_>>, Failure> {
        let path = target.path.trim_start_matches("./").trim_end_matches('/');
        let path = if path == "." { "" } else { path };
        let place = self.root.join(path);
        let is_folder = fs::metadata(&place).map_err(|error| Failure::io("read", Path::new(path), &error))?.is_dir();
        let paths = if is_folder { self.sources_under(path)? } else { vec![self.listed(path)?] };
        let parsed: Vec<_> = paths.par_iter().map(|path| self.file(path)).collect();
        let unusable = |remark| bad_input(format!("{remark}."), "Mend the file, or name another target.");
        let files = parsed.into_iter().collect::<Result<Vec<_>, _>>().map_err(unusable)?;
        match &target.symbol {
            None => Ok(files.into_iter().map(File::root).collect()),
            Some(_) if is_folder => Err(bad_input(format!("{path} is a folder."), "Name a symbol as FILE::Symbol.")),
            Some(symbol) => files.into_iter().map(|file| find_symbol(file, symbol)).collect(),
        }
    }

    /// Every source file that an answer so far has depended on.
    pub fn files_read(&self) -> BTreeMap<String, Digest> {
        let slots = self.listing.get().into_iter().flat_map(|listing| &listing.sources);
        let read = slots.filter_map(|(path, slot)| Some((path, slot.source.get()?.as_ref().ok()?)));
        read.map(|(path, source)| (path.clone(), Digest::of(&source.bytes))).collect()
    }

    pub fn file(&self, path: &str) -> Result<&File, Remark> {
        let remark = |reason: String| Remark { path: path.into(), line: 1, reason };
        let listing = self.listing();
        if let Some(Ok(file)) = listing.sources.get(path).and_then(|slot| slot.file.get()) {
            return Ok(file);
        }
        let source = self.declared_by(path);
        let slot = if source.is_some() { listing.companions.get(path) } else { listing.sources.get(path) };
        let (Some(slot), Some(language)) = (slot, language_of(source.unwrap_or(path))) else {
            return Err(remark("this is not one of the project's source files".into()));
        };
        let parse = || match self.source(path, slot) {
            Ok(source) => File::parse(path, language, source.clone()),
            Err(error) => Err(remark(format!("the file cannot be read: {error}"))),
        };
        slot.file.get_or_init(parse).as_ref().map_err(Remark::clone)
    }

    pub(crate) fn text_of(&self, path: &str) -> Option<&str> {
        Some(&self.source(path, self.listing().sources.get(path)?).as_ref().ok()?.text)
    }

    /// For a file of declarations, the source file beside it.
    pub(crate) fn declared_by(&self, path: &str) -> Option<&str> {
        let (stem, extension) = path.rsplit_once('.').filter(|_| language_of(path).is_none())?;
        let start = format!("{stem}.");
        let beside = self.paths().range(start.clone()..).next().filter(|it| it.starts_with(&start))?;
        language_of(beside)?.syntax().lists(Table::DeclarationFiles, extension).then_some(beside.as_str())
    }

    /// The files of lexical languages that parse, without tests and what is vendored.
    pub(crate) fn own_scripts(&self) -> impl Iterator<Item = &File> {
        let is_own = |path: &&String| {
            let is_script = language_of(path).is_some_and(|it| it.syntax().lexical().is_some() && !it.is_test(path));
            is_script
                && !is_test_support(path)
                && !is_vendored(path, "")
                && !self.text_of(path).is_some_and(|text| is_minified(path, text))
        };
        let parsed = self.paths().par_iter().filter(is_own).filter_map(|path| self.file(path).ok());
        parsed.collect::<Vec<_>>().into_iter()
    }

    /// Files that are not source, with their text.
    pub(crate) fn companions(&self, syntax: &dyn Syntax) -> Vec<(&str, Companion, &str)> {
        let readable = self.listing().companions.iter().filter_map(|(path, slot)| {
            Some((path.as_str(), syntax.companion(path)?, self.source(path, slot).as_ref().ok()?.text.as_str()))
        });
        readable.collect()
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Every readable source file of one language. None of them is parsed.
    pub(crate) fn sources_in(&self, language: &dyn Language) -> Vec<(&str, &Arc<Source>)> {
        let is_its = |path: &str| language_of(path).is_some_and(|it| it.name() == language.name());
        let slots = self.listing().sources.iter().filter(|(path, _)| is_its(path));
        slots.filter_map(|(path, slot)| Some((path.as_str(), self.source(path, slot).as_ref().ok()?))).collect()
    }

    pub(crate) fn paths(&self) -> &BTreeSet<String> {
        &self.listing().paths
    }

    pub(crate) fn find_module(&self, importer: &File, module: &str) -> Found {
        let paths = self.paths();
        let modules = || self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        let known = modules().get(&importer.path).and_then(|found| found.get(module)).cloned();
        known.unwrap_or_else(|| {
            let found = importer.syntax.find_module(&importer.path, module, paths);
            modules().entry(importer.path.clone()).or_default().insert(module.into(), found.clone());
            found
        })
    }

    /// A copy in which some files have other contents, parsed.
    pub(crate) fn with(&self, contents: Vec<(&str, Vec<u8>)>) -> Self {
        let mut listing = self.listing().clone();
        let paths: Vec<&str> = contents.iter().map(|(path, _)| *path).collect();
        for (path, bytes) in contents {
            let source = OnceLock::from(Ok(Arc::new(Source::decode(path, bytes))));
            let slots = if language_of(path).is_some() { &mut listing.sources } else { &mut listing.companions };
            slots.insert(path.into(), Arc::new(Slot { source, ..Slot::default() }));
        }
        let copy = Self { listing: listing.into(), modules: self.modules.clone(), ..Self::open(&self.root) };
        paths.par_iter().for_each(|path| drop(copy.file(path)));
        copy
    }

    fn source<'a>(&self, path: &str, slot: &'a Slot) -> &'a io::Result<Arc<Source>> {
        slot.source.get_or_init(|| Source::read(&self.root, path).map(Arc::new))
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            let found = listing::under(&self.root);
            Listing::of(found.sources.into_iter().collect(), found.companions)
        })
    }

    fn listed(&self, path: &str) -> Result<&str, Failure> {
        if language_of(path).is_none() {
            return Err(bad_input(format!("{path} is not in a supported language."), supported()));
        }
        self.paths().get(path).map(String::as_str).ok_or_else(|| {
            let cause = format!("{path} is a link, is hidden or ignored, or lies in a virtual environment.");
            bad_input(cause, "Name one of the project's own source files.")
        })
    }

    /// A folder's source files without its tests, and without what is vendored inside it. None of them is read.
    pub fn sources_under(&self, folder: &str) -> Result<Vec<&str>, Failure> {
        let is_source = |path: &&str| language_of(path).is_some_and(|language| !language.is_test(path));
        let inside = self.paths().iter().map(String::as_str).filter(|path| Path::new(path).starts_with(folder));
        let paths: Vec<&str> = inside.filter(is_source).filter(|path| !is_vendored(path, folder)).collect();
        if paths.is_empty() { Err(no_sources(folder)) } else { Ok(paths) }
    }
}

pub(crate) fn no_sources(folder: &str) -> Failure {
    let folder = if folder.is_empty() { "The project" } else { folder };
    bad_input(format!("{folder} has no source files in a supported language, tests aside."), supported())
}

/// The helpers beside written tests know no name of the project but those that the tests hand them.
pub(crate) fn is_test_support(path: &str) -> bool {
    language_of(path).is_some_and(|language| Path::new(path).ends_with(language.probing().support_file().0))
}

fn find_symbol<'p>(file: &'p File, symbol: &str) -> Result<Node<'p>, Failure> {
    file.definitions().find(|node| node.dotted_name() == symbol).ok_or_else(|| {
        let distance = |node: &Node| {
            strsim::levenshtein(&node.dotted_name(), symbol).min(strsim::levenshtein(node.name(), symbol))
        };
        let next = match file.definitions().min_by_key(distance) {
            Some(nearest) => format!("Did you mean {}::{}?", file.path, nearest.dotted_name()),
            None => "It defines none, so name the whole file.".into(),
        };
        bad_input(format!("{} has no class or function `{symbol}`.", file.path), next)
    })
}

fn supported() -> String {
    let names: Vec<&str> = LANGUAGES.iter().map(|language| language.name()).collect();
    format!("Name a source file in one of these: {}.", names.join(", "))
}

fn bad_input(cause: String, next: impl Into<String>) -> Failure {
    Failure::new(Exit::BadInput, cause, next)
}
