//! The check that an edit did nothing but follow renames.

use std::sync::Arc;

use refactor_languages::language_of;
use refactor_schemas::code::{Remark, Renamed};

use crate::file::File;
use crate::node::Node;
use crate::rename::strings;
use crate::source::{Source, is_word_part, line_at};

/// Every byte must be as it was, except for names that went from an old name to its new one.
pub fn only_names_changed(path: &str, old: &[u8], new: &[u8], renamed: &[Renamed]) -> Result<(), Remark> {
    let remark = |line, reason: &str| Remark { path: path.into(), line, reason: reason.into() };
    let language = language_of(path).ok_or_else(|| remark(1, "this is not a source file"))?;
    let parse = |bytes: &[u8]| File::parse(path, language, Arc::new(Source::decode(path, bytes.to_vec())));
    let (before, after) = (parse(old)?, parse(new)?);
    let last = |dotted: &str| dotted.rsplit('.').next().unwrap_or_default().to_owned();
    let pairs: Vec<(String, String)> = renamed.iter().map(|it| (last(&it.old), last(&it.new))).collect();
    let follows = |(old, new): &(Node, Node)| {
        if old.is_identifier() {
            return pairs.iter().any(|pair| pair.0 == old.text() && pair.1 == new.text());
        }
        let (before, after) = (old.text().split(|c| !is_word_part(c)), new.text().split(|c| !is_word_part(c)));
        let is_kept = |(old, new)| old == new || pairs.iter().any(|pair| pair.0 == old && pair.1 == new);
        old.text().replace(is_word_part, "") == new.text().replace(is_word_part, "") && before.zip(after).all(is_kept)
    };
    let allowed: Vec<_> = names(&before)
        .zip(names(&after))
        .filter(follows)
        .map(|(old, new)| (old.span(), new.text().to_owned()))
        .collect();
    let expected = before.source.edited(&allowed).map_err(|reason| remark(1, &reason))?;
    if expected == new {
        return Ok(());
    }
    let expected = Source::decode(path, expected).text;
    let alike = expected.bytes().zip(after.text().bytes()).take_while(|(a, b)| a == b).count();
    Err(remark(line_at(after.text(), alike), "the edit changes more than the renamed names"))
}

/// Identifiers, and strings that stand for names.
fn names(file: &File) -> impl Iterator<Item = Node<'_>> {
    file.root().descendants().filter(|node| node.is_identifier() || strings::is_name(*node))
}
