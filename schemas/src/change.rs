//! A change to one file, as byte ranges on known contents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use crate::{Digest, Exit, Failure};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileChange {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// The contents that the edits are for. A new file has none.
    pub base: Option<Digest>,
    edits: Vec<ByteEdit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ByteEdit {
    start: usize,
    end: usize,
    with: Bytes,
}

/// Text where it can be, so that journals stay readable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Bytes {
    Text(String),
    Raw(Vec<u8>),
}

impl FileChange {
    pub fn between(path: impl Into<String>, old: Option<&[u8]>, new: &[u8]) -> Self {
        let lines = |bytes| <[u8]>::split_inclusive(bytes, |byte| *byte == b'\n').collect::<Vec<_>>();
        let (old_lines, new_lines) = (lines(old.unwrap_or_default()), lines(new));
        let (mut edits, mut start) = (Vec::new(), 0);
        for op in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            let end = start + old_lines[op.old_range()].iter().map(|line| line.len()).sum::<usize>();
            if op.tag() != DiffTag::Equal {
                let text = String::from_utf8(new_lines[op.new_range()].concat());
                let with = text.map_or_else(|error| Bytes::Raw(error.into_bytes()), Bytes::Text);
                edits.push(ByteEdit { start, end, with });
            }
            start = end;
        }
        Self { path: path.into(), base: old.map(Digest::of), edits }
    }

    /// The new contents, provided that `old` is what the change was made for.
    pub fn apply(&self, old: Option<&[u8]>) -> Result<Vec<u8>, Failure> {
        let stale = || {
            let cause = format!("{} is not as it was when this change was planned.", self.path);
            Failure::new(Exit::Refused, cause, "Plan the change again.")
        };
        if old.map(Digest::of) != self.base {
            return Err(stale());
        }
        let (old, mut new, mut kept_from) = (old.unwrap_or_default(), Vec::new(), 0);
        for edit in &self.edits {
            new.extend_from_slice(old.get(kept_from..edit.start).ok_or_else(stale)?);
            new.extend_from_slice(match &edit.with {
                Bytes::Text(text) => text.as_bytes(),
                Bytes::Raw(bytes) => bytes,
            });
            kept_from = edit.end;
        }
        new.extend_from_slice(old.get(kept_from..).ok_or_else(stale)?);
        Ok(new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_utf8_survive_json() {
        let (old, new): (&[u8], &[u8]) = (b"a\r\n\xb3 = 1\nlast", b"top\na\r\n\xb3 = 2\nlast");
        let json = serde_json::to_string(&FileChange::between("f", Some(old), new)).unwrap();
        assert_eq!(serde_json::from_str::<FileChange>(&json).unwrap().apply(Some(old)).unwrap(), new);
    }

    #[test]
    fn other_contents_are_refused() {
        let change = FileChange::between("f", None, b"new\n");
        assert_eq!(change.apply(Some(b"")).unwrap_err().exit, Exit::Refused);
    }
}
