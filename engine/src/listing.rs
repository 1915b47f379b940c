//! Which files under a folder are the project's own.

use std::path::Path;

use refactor_languages::{LANGUAGES, language_of};
use refactor_schemas::code::Remark;

/// Files beside the source that are larger than this are data.
const LARGEST_COMPANION: u64 = 1 << 20;

#[derive(Default)]
pub struct Found {
    pub sources: Vec<String>,
    pub companions: Vec<String>,
    /// Folders that cannot be entered, and source files that cannot be named.
    pub unread: Vec<Remark>,
}

pub fn under(root: &Path) -> Found {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.require_git(false).parents(false).git_global(false);
    walk.filter_entry(|entry| !(entry.file_type().is_some_and(|it| it.is_dir()) && is_foreign(entry.path())));
    let relative = |path: &Path| refactor_system::relative(root, path);
    let mut found = Found::default();
    for entry in walk.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|it| it.is_file()) => found.add(relative(entry.path()), &entry),
            Err(ignore::Error::WithPath { path, err }) => {
                let why = err.io_error().map_or(err.to_string(), |error| error.kind().to_string());
                found.unread.push(Remark {
                    path: relative(&path),
                    line: 1,
                    reason: format!("it cannot be read: {why}"),
                })
            }
            _ => {}
        }
    }
    found
}

impl Found {
    fn add(&mut self, path: String, entry: &ignore::DirEntry) {
        let is_spelt = entry.path().ends_with(&path);
        if language_of(&path).is_some() {
            match is_spelt {
                true => self.sources.push(path),
                false => self.unread.push(Remark { path, line: 1, reason: "its name is not UTF-8".into() }),
            }
        } else if is_spelt
            && LANGUAGES.iter().any(|language| language.syntax().companion(&path).is_some())
            && entry.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_COMPANION)
        {
            self.companions.push(path);
        }
    }
}

fn is_foreign(folder: &Path) -> bool {
    ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"].iter().any(|marker| folder.join(marker).exists())
        || ["node_modules", "bower_components", "site-packages", "__pycache__"]
            .iter()
            .any(|name| folder.ends_with(name))
}
