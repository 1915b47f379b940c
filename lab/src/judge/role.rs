//! What each changed file is to the program.

use std::cell::LazyCell;
use std::path::Path;

use refactor_languages::{LANGUAGES, language_of};

use super::altered::{Altered, Change, files_in, text, text_in};
use crate::Lab;
use crate::detect::{TEST_FOLDERS, own_files};
use crate::neighbours::has_word;
use crate::program::is_program_net;

const PROSE: [&str; 5] = ["md", "markdown", "rst", "adoc", "txt"];
/// How the files start that describe a project. Its manifests name them, and do not run them.
const FRONT_MATTER: [&str; 7] = ["readme", "license", "licence", "copying", "changelog", "contributing", "authors"];
/// Words in the paths of text files that tools read without being told to.
const READ_BY_TOOLS: [&str; 5] = ["requirements", "constraints", "cmakelists", "runtime.txt", "entry_points"];
/// No larger file is searched for the names of others.
const LARGEST_CODE: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    /// With whatever lies beside tests, such as expected output.
    Test,
    Document,
    /// Anything else. It may matter, and cannot be run.
    Data,
}

impl Change {
    pub fn is_only_documentation(&self, root: &Path) -> bool {
        self.opaque.is_empty() && of_each(root, &self.files, &[]).iter().all(|role| *role == Role::Document)
    }
}

impl Lab {
    /// The files under a folder that may be code in a language that has no probe.
    pub fn other_sources(root: &Path, folder: &str) -> Vec<String> {
        let is_text = |path: &String| std::fs::read(root.join(path)).is_ok_and(|bytes| !bytes.contains(&0));
        let inside = own_files(root).filter(|path| Path::new(path).starts_with(folder) && !is_prose(path));
        inside
            .filter(|path| language_of(path).is_none() && !refactor_languages::is_test(path))
            .filter(is_text)
            .collect()
    }
}

pub fn of_each(root: &Path, files: &[Altered], pinned: &[String]) -> Vec<Role> {
    let is_source = |path: &str| language_of(path).is_some() && !is_test(path);
    let readers = LazyCell::new(|| {
        let is_small =
            |path: &String| root.join(path).metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_CODE);
        let paths = files_in(root).filter(|path| !is_prose(path) && !path.starts_with('.')).filter(is_small);
        paths.map(|path| (language_of(&path).is_some(), text_in(root, &path))).collect::<Vec<_>>()
    });
    let role = |file: &Altered| match language_of(&file.path) {
        _ if pinned.contains(&file.path) => Role::Test,
        Some(_) if is_source(&file.path) => Role::Source,
        // Code may move into a new file that is only named like a test.
        Some(language) if file.before.is_none() => {
            let word = language.probing().import_word(&file.path);
            let starts_to_use =
                |other: &Altered| has_word(&text(&other.after), word) && !has_word(&text(&other.before), word);
            let is_used = files.iter().filter(|other| is_source(&other.path)).any(starts_to_use);
            if is_used { Role::Source } else { Role::Test }
        }
        _ if is_test(&file.path) => Role::Test,
        _ if only_lists_sources(file, files) => Role::Document,
        _ if is_prose(&file.path) && !readers.iter().any(|(is_code, text)| may_read(*is_code, text, &file.path)) => {
            Role::Document
        }
        _ => Role::Data,
    };
    files.iter().map(role).collect()
}

/// Whether all that changed in a project file is that it names the sources that came, and not those that went.
fn only_lists_sources(project: &Altered, files: &[Altered]) -> bool {
    let rest = |side: &Option<Vec<u8>>, is_only_here: fn(&Altered) -> bool| -> Vec<String> {
        let lists = |line: &str| LANGUAGES.iter().find_map(|it| it.toolchain().listed_source(&project.path, line));
        let is_due = |path: String| files.iter().any(|file| file.path == path && is_only_here(file));
        text(side).split('\n').filter(|line| !lists(line).is_some_and(is_due)).map(String::from).collect()
    };
    text(&project.before) != text(&project.after)
        && rest(&project.before, |file| file.after.is_none()) == rest(&project.after, |file| file.before.is_none())
}

pub fn is_test(path: &str) -> bool {
    let holds_tests = |folder: &str| TEST_FOLDERS.contains(&folder) || is_program_net(&format!("{folder}.sh"));
    match language_of(path) {
        Some(language) => language.is_test(path),
        None if LANGUAGES.iter().any(|language| language.toolchain().is_test_project(path)) => true,
        None => is_program_net(path) || path.rsplit('/').skip(1).any(holds_tests),
    }
}

/// Whether `pin` wrote this file, and it can be run by itself.
pub fn is_pinned(path: &str) -> bool {
    let name = file_name(path);
    let is_named_so = language_of(path).is_some_and(|language| {
        let probing = language.probing();
        language.is_test(path) && name != probing.support_file().0 && name.to_lowercase().contains("characterisation")
    });
    is_named_so || is_program_net(path)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_front_matter(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default().to_lowercase();
    FRONT_MATTER.contains(&&*stem)
}

fn is_prose(path: &str) -> bool {
    let lower = path.to_lowercase();
    match file_name(&lower).rsplit_once('.') {
        Some((_, extension)) => PROSE.contains(&extension) && !READ_BY_TOOLS.iter().any(|word| lower.contains(word)),
        None => is_front_matter(path),
    }
}

/// Whether `text` names the file, or could put its name together from its extension or its folder.
fn may_read(is_code: bool, text: &str, path: &str) -> bool {
    let name = file_name(path);
    let ends_a_string = |word: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{word}{quote}")));
    if is_front_matter(path) {
        return is_code && ends_a_string(name);
    }
    let extension = name.rfind('.').map_or(name, |dot| &name[dot..]);
    let is_pattern = ["*", "}", "%s", "\"", "'"].iter().any(|before| text.contains(&format!("{before}{extension}")));
    let names_folder = |folder: &str| ends_a_string(folder) || text.contains(&format!("{folder}/"));
    text.contains(name) || is_code && (is_pattern || path.rsplit('/').skip(1).any(names_folder))
}
