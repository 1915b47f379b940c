//! A unified diff in colour, with the words that changed marked within each line.

use console::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Page;

/// A new file is cut off after `new_lines`.
pub fn coloured(diff: &str, new_lines: usize) -> Page {
    let (lines, mut page): (Vec<&str>, _) = (diff.lines().collect(), Page::default().paged());
    for file in lines.chunk_by(|_, next| !next.starts_with("--- a/") && *next != "--- /dev/null") {
        let shown = if file[0] == "--- /dev/null" { file.len().min(new_lines) } else { file.len() };
        let (header, body) = file[..shown].split_at(shown.min(2));
        header.iter().for_each(|line| page.spans([(Style::new().bold(), *line)].into_iter()));
        body.chunk_by(|a, b| a.starts_with(['-', '+']) && b.starts_with(['-', '+']))
            .for_each(|run| show(&mut page, run));
        page.more(file.len() - shown, "line");
    }
    page
}

/// Where as many lines come as go, each is compared with its counterpart.
fn show(page: &mut Page, run: &[&str]) {
    let removed = run.iter().filter(|line| line.starts_with('-')).count();
    for (index, line) in run.iter().enumerate() {
        let style = match line.chars().next() {
            Some('+') => Style::new().green(),
            Some('-') => Style::new().red(),
            Some('@') => Style::new().cyan(),
            _ => Style::new(),
        };
        let counterpart = if removed * 2 == run.len() { run[(index + removed) % run.len()] } else { line };
        if counterpart == *line || !console::colors_enabled() {
            page.spans([(style, *line)].into_iter());
            continue;
        }
        let mark = |(word, changed)| (if changed { style.clone().reverse() } else { style.clone() }, word);
        page.spans(compare(line, counterpart).into_iter().map(mark));
    }
}

/// The words of a line, each with whether the other line lacks it. The sign in front does not count.
fn compare<'a>(line: &'a str, other: &str) -> Vec<(&'a str, bool)> {
    let (ours, theirs) = (words(line), words(other));
    let ops = capture_diff_slices(Algorithm::Myers, &ours, &theirs);
    let marked = ops.iter().flat_map(|op| op.old_range().map(|at| (ours[at], at > 0 && op.tag() != DiffTag::Equal)));
    marked.collect()
}

fn words(line: &str) -> Vec<&str> {
    let parts = line.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').flat_map(|part| {
        let word = part.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        [word, &part[word.len()..]]
    });
    parts.filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_changed_are_marked() {
        let marked = compare("+net_é = f(net_é, t)", "-n = f(n, t)");
        assert_eq!(marked.iter().map(|(word, _)| *word).collect::<String>(), "+net_é = f(net_é, t)");
        assert_eq!(marked.iter().filter(|(_, changed)| *changed).collect::<Vec<_>>(), [&("net_é", true); 2]);
    }

    #[test]
    fn only_a_new_file_is_cut_short() {
        let edit = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n";
        let page = coloured(&format!("--- /dev/null\n+++ b/t\n@@ -0,0 +1,2 @@\n+1\n+2\n{edit}"), 4);
        assert!(console::strip_ansi_codes(&page.text(None)).ends_with(&format!("+1\n  ... and 1 more line\n{edit}")));
    }
}
