//! Reads a unified diff as changes to the project's files. Each file keeps its line endings and byte order mark.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::{Component, Path};

use refactor_schemas::change::FileChange;

use super::{contents, lines};

const BOM: &[u8] = b"\xef\xbb\xbf";
const NOWHERE: &str = "/dev/null";
/// Git's headers for what a change of contents cannot say.
const UNSUPPORTED: [&str; 6] =
    ["rename from ", "copy from ", "deleted file ", "old mode ", "Binary files ", "GIT binary"];

struct Hunk<'a> {
    /// Where its old lines begin, from 0.
    start: usize,
    /// Each line's sign and its text, which has no ending.
    lines: Vec<(u8, &'a [u8])>,
    ends_bare: bool,
}

pub fn read(root: &Path, diff: &[u8]) -> Result<Vec<FileChange>, String> {
    let mut rest = lines(unmarked(diff)).into_iter().map(bare).peekable();
    let mut files = BTreeMap::<String, (Option<Vec<u8>>, Vec<u8>)>::new();
    while let Some(line) = rest.next() {
        if UNSUPPORTED.iter().any(|header| line.starts_with(header.as_bytes())) {
            return Err(
                "it deletes, moves or changes the mode of a file, or is binary; a patch edits and adds text".into()
            );
        }
        if line.starts_with(b"@@ -") {
            return Err("a hunk has no `---` and `+++` lines above it, or the one before is longer than it says".into());
        }
        let Some(old) = line.strip_prefix(b"--- ") else { continue };
        let Some(new) = rest.next_if(|line| line.starts_with(b"+++ ")) else { continue };
        let path = path_of(root, &name(old), &name(&new[4..]))?;
        let hunks = hunks(&mut rest).ok_or_else(|| format!("a hunk of {path} does not have the lines that it says"))?;
        let on_disk = contents(root, &path)?;
        let (_, text) = files.entry(path.clone()).or_insert((on_disk.clone(), on_disk.unwrap_or_default()));
        *text = apply(text, &hunks).map_err(|line| format!("the hunk at line {line} does not fit {path} as it is"))?;
    }
    if files.is_empty() {
        return Err("it is not a unified diff, as `git diff` or `diff -u` write them".into());
    }
    files.retain(|_, (old, new)| old.as_ref() != Some(new));
    Ok(files.iter().map(|(path, (old, new))| FileChange::between(path, old.as_deref(), new)).collect())
}

fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM).unwrap_or(bytes)
}

fn bare(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// Without the time that `diff` adds, and without git's quoting.
fn name(header: &[u8]) -> String {
    let text = String::from_utf8_lossy(header);
    let text = text.split('\t').next().unwrap_or_default().trim_end();
    let Some(quoted) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else { return text.into() };
    let mut parts = quoted.split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let octal = part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(octal.into_iter().chain(part.bytes().skip(if octal.is_some() { 3 } else { 0 })));
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Tools put a folder such as `a/` in front, and one of the two names may be that of a copy.
fn path_of(root: &Path, old: &str, new: &str) -> Result<String, String> {
    let plain = |name: &str| {
        let parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
        let part = |part| if let Component::Normal(name) = part { name.to_str() } else { None };
        Some(parts.map(part).collect::<Option<Vec<_>>>()?.join("/"))
    };
    let outside = |name: &str| format!("{name} is not a path inside the project");
    if new == NOWHERE {
        return Err(format!("it deletes {old}, and a patch only edits and adds files"));
    }
    if old == NOWHERE {
        let path = plain(new.strip_prefix("b/").unwrap_or(new)).ok_or_else(|| outside(new))?;
        return if root.join(&path).exists() { Err(format!("it adds {path}, which exists")) } else { Ok(path) };
    }
    let whole: Vec<_> = [old, new].into_iter().filter_map(plain).collect();
    let shortened = whole.iter().filter_map(|path| Some(path.split_once('/')?.1.to_owned()));
    let mut paths: Vec<_> = whole.iter().cloned().chain(shortened).collect();
    if old.starts_with("a/") && new.starts_with("b/") {
        paths.reverse();
    }
    let found = paths.into_iter().find(|path| root.join(path).is_file());
    found.ok_or_else(|| if whole.is_empty() { outside(old) } else { format!("the project has no file {old}") })
}

fn hunks<'a>(rest: &mut Peekable<impl Iterator<Item = &'a [u8]>>) -> Option<Vec<Hunk<'a>>> {
    let range = |text: &str| {
        let (first, length) = text.get(1..)?.split_once(',').unwrap_or((text.get(1..)?, "1"));
        Some((first.parse::<usize>().ok()?, length.parse::<usize>().ok()?))
    };
    let mut hunks = Vec::new();
    while let Some(header) = rest.next_if(|line| line.starts_with(b"@@ ")) {
        let header = String::from_utf8_lossy(header);
        let mut ranges = header.split(' ').skip(1).map(range);
        let ((first, mut old), (_, mut new)) = (ranges.next()??, ranges.next()??);
        let mut hunk = Hunk { start: first.saturating_sub(usize::from(old > 0)), lines: Vec::new(), ends_bare: false };
        while old > 0 || new > 0 {
            // Editors strip the space from an empty line of context.
            let (sign, text) = rest.next()?.split_first().unwrap_or((&b' ', &[]));
            b" +-".contains(sign).then_some(())?;
            (old, new) = (old.checked_sub(usize::from(*sign != b'+'))?, new.checked_sub(usize::from(*sign != b'-'))?);
            hunk.lines.push((*sign, unmarked(text)));
            hunk.ends_bare |= rest.next_if(|line| line.starts_with(b"\\")).is_some() && *sign != b'-';
        }
        hunks.push(hunk);
    }
    // An edit past the counted lines would be lost without a word.
    let is_edit = |line: &&[u8]| matches!(line, [b'+' | b'-', ..]) && !line.starts_with(b"--");
    (!hunks.is_empty() && !rest.peek().is_some_and(is_edit)).then_some(hunks)
}

/// A hunk may have moved, as long as all its old lines are there. The error is the line of one that does not fit.
fn apply(text: &[u8], hunks: &[Hunk<'_>]) -> Result<Vec<u8>, usize> {
    let old = lines(unmarked(text));
    let ending: &[u8] = if old.first().is_some_and(|line| line.ends_with(b"\r\n")) { b"\r\n" } else { b"\n" };
    let (mut new, mut next) = (text[..text.len() - unmarked(text).len()].to_vec(), 0);
    for hunk in hunks {
        let wanted: Vec<_> = hunk.lines.iter().filter(|(sign, _)| *sign != b'+').map(|(_, text)| *text).collect();
        let fits = |at: &usize| old[*at..].iter().take(wanted.len()).map(|line| bare(line)).eq(wanted.iter().copied());
        let at = (next..=old.len()).filter(fits).min_by_key(|at| at.abs_diff(hunk.start)).ok_or(hunk.start + 1)?;
        new.extend(old[next..at].concat());
        next = at;
        for (sign, text) in &hunk.lines {
            match sign {
                b'+' if unmarked(&new).last().is_some_and(|last| *last != b'\n') => {
                    new.extend([ending, text, ending].concat())
                }
                b'+' => new.extend([text, ending].concat()),
                b' ' => new.extend(old[next]),
                _ => {}
            }
            next += usize::from(*sign != b'+');
        }
        if hunk.ends_bare && next == old.len() {
            new.truncate(bare(&new).len());
        }
    }
    new.extend(old[next..].concat());
    Ok(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patched(old: &str, diff: &str) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("é.sh"), old).unwrap();
        let change = read(folder.path(), diff.as_bytes())?.remove(0);
        let new = change.apply(change.base.as_ref().map(|_| old.as_bytes())).unwrap();
        Ok(format!("{}: {}", change.path, String::from_utf8(new).unwrap()))
    }

    #[test]
    fn a_diff_applies_however_it_was_made_and_saved() {
        let hunk = "@@ -1,3 +1,3 @@\n a\n\n-b\n+c\n";
        for names in [
            "--- a/é.sh\n+++ b/é.sh\n",
            "diff --git x y\n--- \"a/\\303\\251.sh\"\n+++ \"b/\\303\\251.sh\"\n",
            "--- ./é.sh\t2026-01-01\n+++ /elsewhere/copy.sh\t2026-01-02\n",
        ] {
            let diff = format!("{names}{hunk}");
            assert_eq!(patched("a\n\nb\n", &diff).unwrap(), "é.sh: a\n\nc\n");
            assert_eq!(
                patched("top\na\n\nb\n", &format!("\u{feff}{}", diff.replace('\n', "\r\n"))).unwrap(),
                "é.sh: top\na\n\nc\n"
            );
            assert_eq!(patched("\u{feff}a\r\n\r\nb\r\n", &diff).unwrap(), "é.sh: \u{feff}a\r\n\r\nc\r\n");
        }
        let bare = "--- é.sh\n+++ é.sh\n@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file\n";
        assert_eq!(patched("a", bare).unwrap(), "é.sh: a\nb");
        assert_eq!(patched("", "--- /dev/null\n+++ b/lib/n.sh\n@@ -0,0 +1 @@\n+n\n").unwrap(), "lib/n.sh: n\n");
    }

    #[test]
    fn a_bad_diff_is_refused_with_the_reason() {
        for (diff, wanted) in [
            ("echo c\n", "it is not a unified diff"),
            ("--- é.sh\n+++ é.sh\n@@ -1 +1 @@\n-x\n+c\n", "the hunk at line 1 does not fit"),
            ("--- é.sh\n+++ é.sh\n@@ -1,2 +1,2 @@\n-a\n+c\n", "a hunk of é.sh does not have"),
            ("--- é.sh\n+++ é.sh\n@@ -1 +1 @@\n-a\n+c\n+d\n", "a hunk of é.sh does not have"),
            ("--- é.sh\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "it deletes é.sh"),
            ("--- /dev/null\n+++ b/../n.sh\n@@ -0,0 +1 @@\n+n\n", "b/../n.sh is not a path inside"),
            ("--- /dev/null\n+++ b/é.sh\n@@ -0,0 +1 @@\n+n\n", "it adds é.sh, which exists"),
            ("--- a/x.sh\n+++ b/x.sh\n@@ -1 +1 @@\n-a\n+c\n", "the project has no file a/x.sh"),
        ] {
            let problem = patched("a\n", diff).unwrap_err();
            assert!(problem.starts_with(wanted), "{problem}");
        }
    }
}
