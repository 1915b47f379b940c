//! Code that lies in a project, and that nobody there writes.

use crate::source::line_starts;

const FOLDERS: &str = "vendor vendors vendored _vendor third_party third-party thirdparty dist jspm_packages";
/// Libraries that are usually copied in, by the first word of their files' names.
const LIBRARIES: &str = "backbone bootstrap jquery knockout lodash modernizr moment underscore";

/// People's lines are far shorter on average.
const MINIFIED_LINE: usize = 250;

/// Only the way from `named` counts, since whoever names a folder or file means it.
pub fn is_vendored(path: &str, named: &str) -> bool {
    let path = path.strip_prefix(named).unwrap_or(path);
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let words: Vec<&str> = name.split(['.', '-']).collect();
    let is_copy = is_in(LIBRARIES, words[0]) && words[1..].iter().any(|it| it.parse::<u32>().is_ok());
    let is_built = words.len() > 2 && is_in("min bundle d designer", words[words.len() - 2]);
    is_copy || is_built || name == "jquery.js" || folders.split('/').any(|it| is_in(FOLDERS, it))
}

pub fn is_minified(text: &str) -> bool {
    text.len() > 4 * MINIFIED_LINE && text.len() > MINIFIED_LINE * line_starts(text).len()
}
