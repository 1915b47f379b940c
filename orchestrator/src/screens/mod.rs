//! What people see. All text passes through [`Page`], so that none of it can steer a terminal.

mod diff;
pub mod log;
pub mod markdown;
pub mod prompts;
mod request;
mod summary;

use std::io::{self, Write};

use console::Style;
pub use diff::coloured;
use refactor_stages::count;
pub use request::{Extent, commands_for, request};
pub use summary::summary;

#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn of(text: &str) -> Self {
        let mut page = Self::default();
        page.line(text);
        page
    }

    pub fn line(&mut self, text: &str) {
        self.styled(&Style::new(), text);
    }

    pub fn heading(&mut self, text: &str) {
        self.0.push('\n');
        self.styled(&Style::new().bold(), text);
    }

    pub fn styled(&mut self, style: &Style, text: &str) {
        for line in text.split('\n') {
            self.spans([(style.clone(), line.strip_suffix('\r').unwrap_or(line))].into_iter());
        }
    }

    /// One line, of parts that each have their own style.
    fn spans<'a>(&mut self, spans: impl Iterator<Item = (Style, &'a str)>) {
        self.0.extend(spans.map(|(style, text)| style.apply_to(inert(text)).to_string()));
        self.0.push('\n');
    }

    /// Says how much was left off, if anything was.
    fn more(&mut self, hidden: usize, noun: &str) {
        if hidden > 0 {
            self.styled(&Style::new().dim(), &format!("  ... and {}", count(hidden, &format!("more {noun}"))));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.0 += &other.0;
    }

    /// A reader that has gone away, such as `head`, is no error.
    pub fn print(&self) {
        io::stdout().write_all(self.0.as_bytes()).ok();
    }

    /// The same, on the stream for progress and prompts.
    pub fn say(&self) {
        io::stderr().write_all(self.0.as_bytes()).ok();
    }
}

/// Spells out control characters, and those that reorder text.
fn inert(text: &str) -> String {
    let steers =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) });
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_the_terminal() {
        assert_eq!(Page::of("é\x1b[2J\ra\u{202e}\r\n\tb").0, "é\\u{1b}[2J\\ra\\u{202e}\n\tb\n");
    }
}
