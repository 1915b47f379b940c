//! Text that stays text in Markdown, and a plan or result in full.

use refactor_sessions::FORMAT;

use super::inert;
use crate::pending::Pending;

pub fn plan(pending: &Pending) -> String {
    let mut page =
        format!("<!-- format {FORMAT} -->\n# {}\n\nDigest: `{}`\n\n", text(&pending.summary), pending.digest);
    for line in &pending.details {
        page += &bullet(line);
    }
    for (title, left_out) in [("Items", false), ("Left as they are", true)] {
        let mut items = pending.items.iter().filter(|item| item.left_out.is_some() == left_out).peekable();
        if items.peek().is_some() {
            page += &format!("\n## {title}\n\n");
        }
        for item in items {
            page += &format!("- **{}** {}\n", text(&item.id), text(&item.what));
            item.why.iter().chain(&item.left_out).for_each(|why| page += &format!("  - {}\n", text(why)));
        }
    }
    if let Some(diff) = &pending.diff {
        page += &format!("\n## Diff\n\n{}", fenced("diff", diff));
    }
    page
}

/// An indented line goes a level deeper.
pub fn bullet(line: &str) -> String {
    format!("{}- {}\n", if line.starts_with(' ') { "  " } else { "" }, text(line.trim()))
}

pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: String = code.lines().map(|line| inert(line) + "\n").collect();
    format!("{fence}{language}\n{lines}{fence}\n")
}

/// Keeps code spans, and escapes whatever else Markdown would act on.
pub fn text(line: &str) -> String {
    let prose = |part: &str| -> String {
        let escape = |(at, c): (usize, char)| {
            // Inside a word, an underscore or an at sign means nothing.
            let is_inside =
                || part[..at].ends_with(char::is_alphanumeric) && part[at + 1..].starts_with(char::is_alphanumeric);
            match c {
                // No backslash stops GitHub from taking a decorator for a person to notify.
                '@' if !is_inside() => "@<!-- -->".into(),
                '_' if is_inside() => c.into(),
                '\\' | '*' | '[' | ']' | '<' | '&' | '~' | '#' | '$' | '_' => format!("\\{c}"),
                _ => c.into(),
            }
        };
        part.char_indices().map(escape).collect()
    };
    let line = inert(line);
    if line.contains("``") || line.matches('`').count() % 2 == 1 {
        return prose(&line).replace('`', "\\`");
    }
    let parts = line.split('`').enumerate().map(|(n, part)| if n % 2 == 0 { prose(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_in_the_users_text_stays_text() {
        assert_eq!(super::text("a/test_it.py: _b_"), "a/test_it.py: \\_b\\_");
        assert_eq!(super::text("<b>_a_.py `'<i>'`"), "\\<b>\\_a\\_.py `'<i>'`");
        assert_eq!(super::text("@cached `@cached` a@b"), "@<!-- -->cached `@cached` a@b");
        assert_eq!(super::text("`'`<i>'`"), "\\`'\\`\\<i>'\\`");
    }
}
