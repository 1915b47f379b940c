//! A model's patch is a list of replacements, since models miscount the lines of a diff.

use std::ops::Range;
use std::path::Path;

use refactor_schemas::change::FileChange;
use serde::Deserialize;

use crate::answer::one_line;
use crate::fragment::Fragment;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    path: String,
    old: String,
    new: String,
}

/// Only what was shown can be edited.
pub fn changes(root: &Path, fragments: &[Fragment], edits: &[Edit]) -> Result<Vec<FileChange>, String> {
    if let Some(edit) = edits.iter().find(|edit| fragments.iter().all(|shown| shown.path != edit.path)) {
        return Err(format!("{} is not one of the files shown", one_line(&edit.path)));
    }
    let mut changes = Vec::new();
    for shown in fragments.chunk_by(|one, next| one.path == next.path) {
        let (path, old) = (&shown[0].path, shown[0].file(root).map_err(|failure| failure.cause)?);
        let here = edits.iter().filter(|edit| edit.path == *path);
        let mut splices = here.map(|edit| splice(&old, shown, edit)).collect::<Result<Vec<_>, _>>()?;
        splices.sort_by_key(|(place, _)| place.start);
        if splices.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
            return Err(format!("two edits to {path} overlap"));
        }
        let mut new = old.clone();
        for (place, text) in splices.into_iter().rev() {
            new.splice(place, text.into_bytes());
        }
        changes.extend((new != old).then(|| FileChange::between(path, Some(&old), &new)));
    }
    Ok(changes)
}

/// The bytes to replace, and their replacement with the line ending that the file has there.
fn splice(file: &[u8], shown: &[Fragment], edit: &Edit) -> Result<(Range<usize>, String), String> {
    let (old, new, path) = (edit.old.replace("\r\n", "\n"), edit.new.replace("\r\n", "\n"), &edit.path);
    if str::from_utf8(file).is_err() && !(old.is_ascii() && new.is_ascii()) {
        return Err(format!("{path} is not UTF-8, so an edit to it can only have ASCII characters"));
    }
    let is_shown = |at: usize| {
        let line = 1 + file[..at].iter().filter(|byte| **byte == b'\n').count() as u32;
        shown.iter().any(|fragment| fragment.lines.contains(&line))
    };
    // Where each byte is that the model saw: it saw no carriage return before a line feed.
    let places: Vec<usize> = (0..file.len()).filter(|at| !file[*at..].starts_with(b"\r\n")).collect();
    let seen: Vec<u8> = places.iter().map(|at| file[*at]).collect();
    let found = (0..seen.len()).filter(|at| !old.is_empty() && seen[*at..].starts_with(old.as_bytes()));
    let begin = |at: usize| at.checked_sub(1).map_or(0, |before| places[before] + 1);
    let mut found = found.filter(|at| is_shown(places[*at]) && is_shown(places[at + old.len() - 1]));
    let place = match (found.next(), found.next()) {
        (Some(at), None) => begin(at)..begin(at + old.len()),
        (None, _) => return Err(format!("`{}` is not in the code shown of {path}", one_line(&old))),
        _ => return Err(format!("`{}` occurs more than once in {path}", one_line(&old))),
    };
    let end_of_line = (place.start..file.len()).chain((0..place.start).rev()).find(|at| file[*at] == b'\n');
    let is_crlf = end_of_line.is_some_and(|at| file[..at].ends_with(b"\r"));
    Ok((place, if is_crlf { new.replace('\n', "\r\n") } else { new }))
}
