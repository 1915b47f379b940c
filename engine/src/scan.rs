//! The facts about every function of a code base, in time that grows with its size and memory that does not.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use refactor_languages::is_test;
use refactor_languages::tree::Kind;
use refactor_schemas::Failure;
use refactor_schemas::code::{Blocker, Remark};
use serde::Serialize;

use crate::blockers::Blockers;
use crate::file::File;
use crate::fragments::{complexity, has_code, names_in_a_test};
use crate::listing;
use crate::project::{Project, no_sources};
use crate::source::{Source, word_hashes};
use crate::vendored::{is_minified, is_vendored};

/// So much source is parsed at a time. Calls are followed within such a part.
const PART_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Scan {
    pub files: usize,
    pub functions: Vec<Scanned>,
    pub unread: Vec<Remark>,
    /// Vendored and minified files.
    pub skipped: Vec<String>,
}

#[derive(Serialize)]
pub struct Scanned {
    pub path: String,
    pub name: String,
    pub line: u32,
    pub last_line: u32,
    pub complexity: u32,
    pub blockers: Vec<Blocker>,
    /// Whether one test file mentions both it and its module.
    pub tested: bool,
    #[serde(skip)]
    pub is_private: bool,
    /// Whether it has a blocker that no test can stand in for.
    #[serde(skip)]
    pub needs_an_edit: bool,
    #[serde(skip)]
    mention: Mention,
}

/// The hashes of the words that a test of a function has, its module's first.
type Mention = Vec<u64>;

/// `named` is a folder or file under the root. `progress` gets the number of files done, and of all.
pub fn scan(root: &Path, named: &str, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Scan, Failure> {
    let is_named = |path: &str| Path::new(path).starts_with(named);
    let mut found = listing::under(root);
    found.sources.sort();
    found.unread.retain(|remark| is_named(&remark.path));
    let (tests, sources): (Vec<_>, Vec<_>) = found.sources.into_iter().partition(|path| is_test(path));
    let (mut skipped, own): (Vec<_>, Vec<_>) = sources.into_iter().partition(|path| is_vendored(path, named));
    skipped.retain(|path| is_named(path));
    let (done, total) = (AtomicUsize::new(0), own.iter().filter(|path| is_named(path)).count());
    if total + skipped.len() + found.unread.len() == 0 {
        return Err(no_sources(named));
    }
    let mut scan = Scan { unread: found.unread, skipped, ..Scan::default() };
    for part in parts(root, own) {
        let wanted: Vec<String> = part.iter().filter(|path| is_named(path)).cloned().collect();
        scan.add(&Project::of(root, part), &wanted, &|| progress(done.fetch_add(1, Relaxed) + 1, total));
    }
    mark_tested(root, &tests, &mut scan.functions);
    scan.functions.sort_by(|a, b| a.path.cmp(&b.path));
    scan.unread.sort();
    scan.skipped.sort();
    Ok(scan)
}

fn parts(root: &Path, paths: Vec<String>) -> Vec<BTreeSet<String>> {
    let (mut parts, mut bytes) = (Vec::<BTreeSet<String>>::new(), 0);
    for path in paths {
        let size = root.join(&path).metadata().map_or(0, |about| about.len());
        match parts.last_mut().filter(|_| bytes + size <= PART_BYTES) {
            Some(part) => {
                part.insert(path);
                bytes += size;
            }
            None => {
                parts.push([path].into());
                bytes = size;
            }
        }
    }
    parts
}

impl Scan {
    fn add(&mut self, project: &Project, wanted: &[String], one_done: &(dyn Fn() + Sync)) {
        let parse = |path: &String| {
            (!project.text_of(path).is_some_and(|text| is_minified(path, text))).then(|| project.file(path))
        };
        let parsed: Vec<_> = wanted.par_iter().with_max_len(1).map(parse).inspect(|_| one_done()).collect();
        let mut files = Vec::new();
        for (path, parsed) in wanted.iter().zip(parsed) {
            match parsed {
                Some(Ok(file)) => files.push(file),
                Some(Err(remark)) => self.unread.push(remark),
                None => self.skipped.push(path.clone()),
            }
        }
        self.files += files.len();
        // One share a thread, since each learns anew what the functions that it calls do.
        let next = AtomicUsize::new(0);
        let shares = rayon::broadcast(|_| {
            let mut blockers = Blockers::new(project);
            let taken = std::iter::from_fn(|| files.get(next.fetch_add(1, Relaxed)));
            taken.flat_map(|file| functions_of(file, &mut blockers)).collect::<Vec<_>>()
        });
        self.functions.extend(shares.into_iter().flatten());
    }
}

fn functions_of<'p>(file: &'p File, blockers: &mut Blockers<'p>) -> Vec<Scanned> {
    let at_import = blockers.at_import(file).next();
    let functions = file.definitions().filter(|node| node.kind() == Kind::Function && has_code(*node));
    let scanned = functions.map(|node| {
        let words = [file.syntax.module_name(&file.path), &names_in_a_test(node).join(" ")].join(" ");
        Scanned {
            path: file.path.clone(),
            name: node.dotted_name(),
            line: node.line(),
            last_line: node.last_line(),
            complexity: complexity(node),
            blockers: blockers.nearest(node).into_iter().chain(at_import.clone()).collect(),
            tested: false,
            is_private: node.is_private(),
            needs_an_edit: blockers.needs_an_edit(node),
            mention: word_hashes(&words).collect(),
        }
    });
    scanned.collect()
}

/// Each test file is read once, and meets only the functions of the modules that it mentions.
fn mark_tested(root: &Path, tests: &[String], functions: &mut [Scanned]) {
    let mut sought: HashMap<u64, HashMap<Mention, AtomicBool>> = HashMap::default();
    let module = |function: &Scanned| function.mention.first().copied().unwrap_or_default();
    for function in functions.iter() {
        sought.entry(module(function)).or_default().entry(function.mention.clone()).or_default();
    }
    tests.par_iter().filter_map(|path| Source::read(root, path).ok()).for_each(|test| {
        let words: HashSet<u64> = word_hashes(&test.text).collect();
        for (mention, is_found) in words.iter().filter_map(|word| sought.get(word)).flatten() {
            if !is_found.load(Relaxed) && mention.iter().all(|word| words.contains(word)) {
                is_found.store(true, Relaxed);
            }
        }
    });
    for function in functions {
        function.tested = sought[&module(function)][&function.mention].load(Relaxed);
    }
}
