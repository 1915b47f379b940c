//! A file's bytes as text, and edited text as bytes again.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use encoding_rs::UTF_8;
use refactor_languages::language_of;
use refactor_languages::syntax::Charset;

const BOM: &[u8] = b"\xef\xbb\xbf";
const LARGEST_MIB: u64 = 16;

/// The text of any file, for showing. It has no byte order mark.
pub fn text_of(path: &str, bytes: &[u8]) -> String {
    Source::decode(path, bytes.to_vec()).text
}

pub struct Source {
    pub bytes: Vec<u8>,
    pub text: String,
    charset: Charset,
    /// Where and why the text is not what the language would read.
    pub fault: Option<(usize, String)>,
}

impl Source {
    pub fn read(root: &Path, path: &str) -> io::Result<Self> {
        let place = root.join(path);
        if place.metadata()?.len() > LARGEST_MIB << 20 {
            return Err(io::Error::other(format!("it is larger than the limit of {LARGEST_MIB} MiB")));
        }
        Ok(Self::decode(path, fs::read(place)?))
    }

    pub fn decode(path: &str, bytes: Vec<u8>) -> Self {
        let utf8 = Charset { encoding: UTF_8, highest: char::MAX };
        let declared = language_of(path).filter(|_| !bytes.starts_with(BOM)).map(|it| it.syntax().charset(&bytes));
        let declared = declared.unwrap_or(Ok(utf8));
        let charset = declared.clone().unwrap_or(utf8);
        let (text, found, malformed) = charset.encoding.decode(&bytes);
        let text = text.into_owned();
        let fault = declared.err().map(|reason| (text.find('\u{fffd}').unwrap_or(0), reason)).or_else(|| {
            let reason = format!("it is not in {}, and declares no other encoding", charset.encoding.name());
            (malformed || found != charset.encoding).then(|| (text.find('\u{fffd}').unwrap_or(0), reason))
        });
        Self { bytes, text, charset, fault }
    }

    /// Text that is only looked at, and never saved.
    pub fn of_text(text: String) -> Self {
        Self { bytes: Vec::new(), text, charset: Charset { encoding: UTF_8, highest: char::MAX }, fault: None }
    }

    /// `edits` are in order and apart. The error says why they cannot be saved.
    pub fn edited(&self, edits: &[(Range<usize>, String)]) -> Result<Vec<u8>, String> {
        let mut bytes = if self.bytes.starts_with(BOM) { BOM.to_vec() } else { Vec::new() };
        if self.encode(&self.text).as_deref() != Some(&self.bytes[bytes.len()..]) {
            return Err("the file would not survive being saved in its encoding".into());
        }
        let text = spliced(&self.text, 0..self.text.len(), edits);
        let is_held = |c: char| c <= self.charset.highest || self.text.contains(c) && !c.is_alphabetic();
        let fits = edits.iter().all(|(_, with)| with.chars().all(is_held));
        bytes.extend(self.encode(&text).filter(|_| fits).ok_or("the file's encoding cannot hold that name")?);
        Ok(bytes)
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let (bytes, _, unmappable) = self.charset.encoding.encode(text);
        (!unmappable).then(|| bytes.into_owned())
    }
}

/// A part of the text after `edits`, which lie inside it, in order and apart.
pub fn spliced(text: &str, part: Range<usize>, edits: &[(Range<usize>, String)]) -> String {
    let (mut result, mut kept_from) = (String::new(), part.start);
    for (span, with) in edits {
        result.extend([&text[kept_from..span.start], with]);
        kept_from = span.end;
    }
    result + &text[kept_from..part.end]
}

/// The offset of each line, whichever way lines end.
pub fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
}

pub fn line_at(text: &str, offset: usize) -> u32 {
    line_starts(text).partition_point(|start| *start <= offset) as u32
}

pub fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// By FNV-1a, which is quick on short words.
pub fn word_hashes(text: &str) -> impl Iterator<Item = u64> {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let words = text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty());
    words.map(move |word| word.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}

/// The offsets at which `word` stands whole.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |a: &str, b: &str| a.ends_with(is_word_part) && b.starts_with(is_word_part);
    let is_whole = move |at: &usize| !joins(&text[..*at], word) && !joins(word, &text[at + word.len()..]);
    text.match_indices(word).map(|(at, _)| at).filter(is_whole)
}

pub fn has_word(text: &str, word: &str) -> bool {
    find_word(text, word).next().is_some()
}
