//! A patch is untrusted: what it may touch. Each error completes the words "The patch cannot be used:".

pub mod drafts;
pub mod unified;

use std::ops::Range;
use std::path::Path;

use refactor_engine::Project;
use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Target;
use refactor_schemas::jobs::Difference;
use refactor_stages::Earlier;

use crate::config::PROJECT_FILE;

type Lines<'a> = Vec<&'a [u8]>;

pub fn check(root: &Path, earlier: &Earlier, question: &PatchQuestion, changes: &[FileChange]) -> Result<(), String> {
    if changes.is_empty() {
        return Err("it changes nothing".into());
    }
    for change in changes {
        let path = &change.path;
        if [PROJECT_FILE, ".refactor"].iter().any(|own| Path::new(&path.to_lowercase()).starts_with(own)) {
            return Err(format!("{path} is one of this tool's own files"));
        } else if !question.tests.is_empty() {
            only_these_tests(root, earlier, &question.tests, change)?;
        } else if earlier.is_test(path) {
            return Err(format!("{path} is a test, and only stage 1 edits those"));
        }
        for bound in question.out_of_bounds.iter().filter(|bound| Path::new(path).starts_with(&bound.path)) {
            let (old, new) = sides(root, change)?;
            if !span_of(root, bound).is_some_and(|span| stands_whole(&lines(&old)[span], &lines(&new))) {
                return Err(format!("{bound} is out of bounds"));
            }
        }
    }
    Ok(())
}

/// Everything around the failing tests must be as it was. A failure with no known file opens every test file.
pub fn only_these_tests(
    root: &Path,
    earlier: &Earlier,
    tests: &[Difference],
    change: &FileChange,
) -> Result<(), String> {
    let path = &change.path;
    if !earlier.is_test(path) {
        return Err(format!("{path} is not a test"));
    }
    // A net around a program keeps what it expects in a folder of its own name.
    let holds =
        |test: &&Target| test.path == *path || Path::new(path).starts_with(Path::new(&test.path).with_extension(""));
    let here = tests.iter().filter_map(|it| it.test.as_ref()).filter(holds);
    let spans: Option<Vec<_>> = here.map(|test| span_of(root, test)).collect();
    let Some(mut spans) = spans.filter(|_| tests.iter().all(|it| it.test.is_some())) else { return Ok(()) };
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    let (old, new) = sides(root, change)?;
    if keeps_the_rest(&lines(&old), &spans, &lines(&new)) {
        return Ok(());
    }
    Err(format!("{path} changes outside the tests that were ruled to fail as intended"))
}

/// The contents of a file of the project. A new one has none.
fn contents(root: &Path, path: &str) -> Result<Option<Vec<u8>>, String> {
    let read = refactor_sessions::inside(root, path).and_then(|place| refactor_sessions::read(&place));
    read.map_err(|failure| failure.cause.trim_end_matches('.').into())
}

fn sides(root: &Path, change: &FileChange) -> Result<(Vec<u8>, Vec<u8>), String> {
    let old = contents(root, &change.path)?;
    let new = change.apply(old.as_deref()).map_err(|_| format!("{} has changed meanwhile", change.path))?;
    Ok((old.unwrap_or_default(), new))
}

/// The lines of a class or function, from 0. A whole file has none.
fn span_of(root: &Path, target: &Target) -> Option<Range<usize>> {
    target.symbol.as_ref()?;
    let project = Project::open(root);
    let node = *project.nodes_of(target).ok()?.first()?;
    Some(node.line() as usize - 1..node.last_line() as usize)
}

fn lines(bytes: &[u8]) -> Lines<'_> {
    bytes.split_inclusive(|byte| matches!(byte, b'\n')).collect()
}

fn filled<'a>(lines: &[&'a [u8]]) -> Lines<'a> {
    lines.iter().map(|line| line.trim_ascii_end()).filter(|line| !line.is_empty()).collect()
}

/// Whether a definition is still there, with nothing added to its end.
fn stands_whole(definition: &[&[u8]], new: &[&[u8]]) -> bool {
    let (definition, new) = (filled(definition), filled(new));
    let depth = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let ends_there = |at: usize| new.get(at + definition.len()).is_none_or(|next| depth(next) <= depth(definition[0]));
    (0..new.len()).any(|at| new[at..].starts_with(&definition) && ends_there(at))
}

fn keeps_the_rest(old: &[&[u8]], spans: &[Range<usize>], new: &[&[u8]]) -> bool {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let ends = spans.iter().map(|span| span.start).chain([old.len()]);
    let kept: Vec<_> = starts.zip(ends).map(|(start, end)| filled(old.get(start..end).unwrap_or_default())).collect();
    let [first, between @ .., last] = kept.as_slice() else { return false };
    let new = filled(new);
    let inside = new.strip_prefix(first.as_slice()).and_then(|rest| rest.strip_suffix(last.as_slice()));
    let after = |rest: &'_ [&'_ [u8]], part: &Lines<'_>| (0..=rest.len()).find(|at| rest[*at..].starts_with(part));
    inside.is_some_and(|inside| {
        between.iter().try_fold(0, |at, part| Some(at + after(&inside[at..], part)? + part.len())).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "import a\n\ndef one():\n    x\n\ndef two():\n    x\n\ndef three():\n    x\n";

    #[test]
    fn only_the_named_tests_may_change() {
        let keeps = |new: String| keeps_the_rest(&lines(OLD.as_bytes()), &[2..4, 8..10], &lines(new.as_bytes()));
        assert!(keeps(OLD.replace("one():\n    x", "one():\n    y\n\ndef one_more():\n    x")));
        assert!(keeps(OLD.replace("def three():\n    x\n", "")));
        assert!(!keeps(OLD.replace("two():\n    x", "two():\n    y")));
        assert!(!keeps(OLD.replace("import a", "import b")));
    }

    #[test]
    fn a_definition_that_is_out_of_bounds_may_move_but_not_grow() {
        let stands = |new: String| stands_whole(&lines(OLD.as_bytes())[5..7], &lines(new.as_bytes()));
        assert!(stands(OLD.replace("import a\n", "").replace("three", "four")));
        assert!(!stands(OLD.replace("\ndef three", "    y\n\ndef three")));
        assert!(!stands(OLD.replace("two()", "two(y)")));
    }
}
