//! Code that lies in a project, and that nobody there writes.

use refactor_languages::language_of;

use crate::source::line_starts;

const FOLDERS: &str = "vendor vendors vendored _vendor third_party third-party thirdparty dist jspm_packages";
/// Libraries that are usually copied in, by the first word of a file's name that also has a version.
const LIBRARIES: &str = "angular backbone bootstrap jquery knockout lodash modernizr moment underscore";
/// And by the whole name of a script, where that is unlikely to be the project's own.
const SCRIPTS: &str = "angular jquery jquery-ui jquery.unobtrusive-ajax jquery.validate \
    jquery.validate.unobtrusive MicrosoftAjax MicrosoftMvcAjax MicrosoftMvcValidation";

/// People's lines are far shorter on average.
const MINIFIED_LINE: usize = 250;

/// Only the way from `named` counts, since whoever names a folder or file means it.
pub fn is_vendored(path: &str, named: &str) -> bool {
    let path = path.strip_prefix(named).unwrap_or(path);
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let words: Vec<&str> = name.split(['.', '-']).collect();
    let is_copy = is_in(LIBRARIES, words[0]) && words[1..].iter().any(|it| it.parse::<u32>().is_ok());
    let script = name.strip_suffix(".js").map(|stem| stem.trim_end_matches(".debug"));
    let is_built = words.len() > 2 && is_in("min pack bundle vsdoc d designer", words[words.len() - 2]);
    is_copy
        || is_built
        || script.is_some_and(|it| is_in(SCRIPTS, it))
        || folders.split('/').any(|it| is_in(FOLDERS, it))
}

pub fn is_minified(path: &str, text: &str) -> bool {
    language_of(path).is_some_and(|it| it.syntax().lexical().is_some())
        && text.len() > 4 * MINIFIED_LINE
        && text.len() > MINIFIED_LINE * line_starts(text).len()
}
