//! All of a project's files, to compare and to go back to.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::support::Project;

/// A folder has no contents.
#[derive(Debug, PartialEq)]
pub struct Files(BTreeMap<PathBuf, Option<Vec<u8>>>);

impl Files {
    /// Without the sessions.
    pub fn own(&self) -> Self {
        Self(self.0.clone().into_iter().filter(|(path, _)| !path.starts_with(".refactor")).collect())
    }
}

impl Project {
    pub fn files(&self) -> Files {
        let (root, mut files) = (self.path(""), BTreeMap::new());
        let mut folders = vec![root.clone()];
        while let Some(folder) = folders.pop() {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                files.insert(path.strip_prefix(&root).unwrap().into(), fs::read(&path).ok());
                folders.extend(path.is_dir().then_some(path));
            }
        }
        Files(files)
    }

    /// Touches only what differs, so that the project does not become a copy of itself.
    pub fn restore(&self, wanted: &Files) {
        let (root, now) = (self.path(""), self.files());
        for (path, contents) in now.0.iter().rev().filter(|(path, _)| !wanted.0.contains_key(*path)) {
            if contents.is_some() { fs::remove_file(root.join(path)) } else { fs::remove_dir(root.join(path)) }
                .unwrap();
        }
        for (path, contents) in wanted.0.iter().filter(|(path, contents)| now.0.get(*path) != Some(contents)) {
            match contents {
                Some(bytes) => fs::write(root.join(path), bytes).unwrap(),
                None => fs::create_dir(root.join(path)).unwrap(),
            }
        }
    }
}
