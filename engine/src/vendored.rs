//! Code that lies in a project, and that nobody there writes.

const FOLDERS: &str = "vendor vendors vendored _vendor third_party third-party thirdparty dist jspm_packages";
/// Libraries that are usually copied in, by the first word of their files' names.
const LIBRARIES: &str = "backbone bootstrap jquery knockout lodash modernizr moment underscore";

pub fn is_vendored(path: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let words: Vec<&str> = name.split(['.', '-']).collect();
    let is_copy = is_in(LIBRARIES, words[0]) && words[1..].iter().any(|it| it.parse::<u32>().is_ok());
    let is_built = words.len() > 2 && is_in("min bundle d", words[words.len() - 2]);
    is_copy || is_built || name == "jquery.js" || folders.split('/').any(|it| is_in(FOLDERS, it))
}
