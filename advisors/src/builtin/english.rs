//! The little English that names need.

use refactor_engine::{says_nothing, words_of};

/// Verbs after which the rest of a name or comment is the thing obtained.
const PRODUCING: &str =
    "build calc calculate compute create determine fetch find generate get load lookup make new parse
    read return returns";
pub const ARTICLES: &str = "a an the its our";
/// Words that make a phrase a sentence or a note, and no name.
const PROSE: &str = "add again all also and any are as at be because but by can check convert do else fixme for from
    hack here if in into is it just may must no noqa not now on only or out pragma pylint remove see set should skip so
    subtract than that then this to todo up use wait we when which will with without xxx";
const NOT_PLURAL: &str = "alias always args bias canvas kwargs news series species this";
const IRREGULAR: [(&str, &str); 9] = [
    ("children", "child"),
    ("people", "person"),
    ("indices", "index"),
    ("vertices", "vertex"),
    ("matrices", "matrix"),
    ("leaves", "leaf"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("caches", "cache"),
];

pub fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|it| it == word)
}

/// The name as words, if it is one that says something.
pub fn telling(name: &str) -> Option<String> {
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    (is_name && !says_nothing(name)).then(|| words_of(name).join(" "))
}

/// What one element of a collection so named is called.
pub fn singular(name: &str) -> Option<String> {
    let words = telling(name)?;
    if let Some(element) = [" list", " set", " queue"].iter().find_map(|ending| words.strip_suffix(ending)) {
        return singular(element).or(telling(element));
    }
    let words = words.trim_start_matches("all ").trim_start_matches("get ").trim_start_matches("iter ");
    let (start, last) = words.split_at(words.rfind(' ').map_or(0, |space| space + 1));
    let ends = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    let one = match IRREGULAR.iter().find(|(plural, _)| *plural == last) {
        Some((_, one)) => (*one).to_owned(),
        None if last.len() < 4 || ends(&["ss", "us", "is"]) || has(NOT_PLURAL, last) => return None,
        None if ends(&["ies"]) && !ends(&["ookies", "ovies"]) => format!("{}y", last.strip_suffix("ies")?),
        None if ends(&["sses", "xes", "ches", "shes"]) => last.strip_suffix("es")?.to_owned(),
        None => last.strip_suffix('s')?.to_owned(),
    };
    telling(&format!("{start}{one}"))
}

pub fn plural(name: &str) -> Option<String> {
    let words = telling(name).filter(|words| !words.ends_with('s') && !words.ends_with("ed"))?;
    let before_y = words.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    let hisses = ["x", "ch", "sh"].iter().any(|ending| words.ends_with(ending));
    Some(before_y.map_or_else(|| format!("{words}{}", if hisses { "es" } else { "s" }), |stem| format!("{stem}ies")))
}

/// `total` for `get_total`, and for the comment "compute the total".
pub fn product(phrase: &str) -> Option<String> {
    let words = words_of(phrase);
    let (verb, rest) = words.split_first()?;
    noun_phrase(&rest.join(" ")).filter(|it| has(PRODUCING, verb) && !it.ends_with("lly"))
}

/// A few words that could be a name as they stand.
pub fn noun_phrase(phrase: &str) -> Option<String> {
    let words: Vec<String> = words_of(phrase).into_iter().filter(|word| !has(ARTICLES, word)).collect();
    let is_plain = phrase.trim_end_matches('.').chars().all(|c| c.is_alphabetic() || " _-".contains(c));
    telling(&words.join(" ")).filter(|_| is_plain && words.len() <= 3 && !words.iter().any(|word| has(PROSE, word)))
}
