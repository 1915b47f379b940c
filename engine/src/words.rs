//! Whether a name tells a reader anything.

use heck::ToSnakeCase;

const VAGUE: &str = "aa arg arr array aux bar baz buf data dic dict do doit dostuff elem flag foo func helper info it
    klass list lst my num obj object proc qux res ret retval rv stuff temp thing tmp val var xx xxx";
const SHORT_WORDS: &str =
    "at by db dx dy fd fp go hi id io ip is lo ms ns of ok on op os pi sql to tz ui up cls csv css dst ftp
    gcd jpg pdf png rgb src ssl tcp xml";

const ABBREVIATIONS: [(&str, &str); 14] = [
    ("amt", "amount"),
    ("avg", "average"),
    ("cfg", "config"),
    ("cmd", "command"),
    ("cnt", "count"),
    ("ctx", "context"),
    ("hdr", "header"),
    ("idx", "index"),
    ("msg", "message"),
    ("pct", "percent"),
    ("pkg", "package"),
    ("qty", "quantity"),
    ("tbl", "table"),
    ("txt", "text"),
];

/// The word that a usual abbreviation stands for.
pub fn spelt_out(name: &str) -> Option<&'static str> {
    ABBREVIATIONS.iter().find(|(short, _)| *short == name).map(|(_, word)| *word)
}

/// The lower-case words of a name or phrase.
pub fn words_of(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// True of a letter, a clipped or placeholder word, and of names made only of those.
pub fn says_nothing(name: &str) -> bool {
    let has = |list: &str, word: &str| list.split_ascii_whitespace().any(|it| it == word);
    words_of(name).iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).all(|word| {
        let is_clipped = word.len() <= 2 || word.len() == 3 && !word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        word.is_ascii() && (has(VAGUE, word) || spelt_out(word).is_some() || is_clipped && !has(SHORT_WORDS, word))
    })
}
