//! What a name suggests of its value, so that a customer is "Ann" and a quantity a small number.

use heck::ToSnakeCase;
use refactor_languages::probing::Kind;

const TEXTS: &[(&str, &[&str])] = &[
    ("name user username customer player owner author person member client friend guest", &["Ann", "Bob", "Cho"]),
    ("email mail recipient sender address", &["ann@example.com", "bob@example.com"]),
    ("path file filename open", &["data.txt", "notes.csv"]),
    ("dir directory folder", &["reports", "archive"]),
    ("url uri link endpoint", &["https://example.com/a", "https://example.com/b"]),
    ("host server domain", &["example.com", "example.org"]),
    ("id key code sku token ref", &["A1", "B2", "C3"]),
    ("text line message msg body content comment note description subject title", &["hello", "good day", "See You"]),
    ("currency", &["EUR", "USD"]),
    ("country", &["DE", "US"]),
    ("char ch letter sep separator", &["a", "-", "Z"]),
    ("word tag label kind type category status unit", &["alpha", "beta", "gamma"]),
];
const ANY_TEXT: &[&str] = &["alpha", "beta", "gamma"];
const NUMBERS: &str = "n num number count quantity qty amount price cost total sum size length width height index age \
                       year years month months day days hours minutes seconds score points limit rate percent weight \
                       cents level balance x y z i j k";
const FLAGS: &str = "is has should can use allow enable enabled";

fn words(name: &str) -> Vec<String> {
    let letters: String = name.to_snake_case().chars().filter(|letter| !letter.is_ascii_digit()).collect();
    letters.split('_').filter(|word| !word.is_empty()).map(String::from).collect()
}

fn listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

fn texts_for(word: &str) -> Option<&'static [&'static str]> {
    TEXTS.iter().find(|(names, _)| listed(names, word)).map(|(_, texts)| *texts)
}

pub fn kind(name: &str) -> Option<Kind> {
    let words = words(name);
    let (first, last) = (words.first()?, words.last()?);
    match last.as_str() {
        _ if listed(FLAGS, first) => Some(Kind::Bool),
        "date" | "today" => Some(Kind::Date),
        "now" | "when" => Some(Kind::DateTime),
        last if listed(NUMBERS, last) => Some(Kind::Int),
        last if texts_for(last).is_some() => Some(Kind::Text),
        last => (last.len() > 3 && last.ends_with('s') && !last.ends_with("ss")).then_some(Kind::List),
    }
}

/// Texts that suit the first of these names that says anything. Numbered names start with different ones.
pub fn texts(names: &[String]) -> Vec<String> {
    let fitting = names.iter().flat_map(|name| words(name).into_iter().rev());
    let found = fitting.filter_map(|word| texts_for(&word).or_else(|| texts_for(word.strip_suffix('s')?))).next();
    let mut texts: Vec<String> = found.unwrap_or(ANY_TEXT).iter().map(|text| (*text).to_owned()).collect();
    let number = names.first().and_then(|name| name.chars().find_map(|letter| letter.to_digit(10))).unwrap_or(1);
    let turn = number.saturating_sub(1) as usize % texts.len();
    texts.rotate_left(turn);
    texts
}
