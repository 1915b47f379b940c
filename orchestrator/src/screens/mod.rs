//! What people see. All text passes through [`Page`], so that none of it can steer a terminal.

pub mod bar;
mod diff;
pub mod log;
pub mod markdown;
mod pager;
pub mod prompts;
pub mod ranking;
mod request;
mod summary;

use std::io::{self, Write};

use console::{Style, Term};
pub use diff::coloured;
use refactor_stages::count;
pub use request::{Extent, commands_for, request};
pub use summary::summary;
use textwrap::WordSplitter::NoHyphenation;

#[derive(Default)]
pub struct Page {
    lines: Vec<Line>,
    is_paged: bool,
}

struct Line {
    text: String,
    /// Code, commands and tables are never broken between words, so that they can be copied.
    is_prose: bool,
}

impl Page {
    pub fn of(text: &str) -> Self {
        let mut page = Self::default();
        page.line(text);
        page
    }

    pub fn verbatim(text: &str) -> Self {
        let mut page = Self::default();
        text.lines().for_each(|line| page.spans([(Style::new(), line)].into_iter()));
        page
    }

    /// Goes through the pager, if it is taller than the terminal.
    pub fn paged(self) -> Self {
        Self { is_paged: true, ..self }
    }

    pub fn line(&mut self, text: &str) {
        self.styled(&Style::new(), text);
    }

    pub fn heading(&mut self, text: &str) {
        self.line("");
        self.styled(&Style::new().bold(), text);
    }

    pub fn styled(&mut self, style: &Style, text: &str) {
        for line in text.split('\n') {
            let text = style.apply_to(inert(line.strip_suffix('\r').unwrap_or(line))).to_string();
            self.lines.push(Line { text, is_prose: !line.starts_with(' ') });
        }
    }

    /// One line, of parts that each have their own style.
    fn spans<'a>(&mut self, spans: impl Iterator<Item = (Style, &'a str)>) {
        let text = spans.map(|(style, text)| style.apply_to(inert(text)).to_string()).collect();
        self.lines.push(Line { text, is_prose: false });
    }

    /// Says how much was left off, if anything was.
    fn more(&mut self, hidden: usize, noun: &str) {
        if hidden > 0 {
            self.styled(&Style::new().dim(), &format!("  ... and {}", count(hidden, &format!("more {noun}"))));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
        self.is_paged |= other.is_paged;
    }

    pub fn print(&self) -> io::Result<()> {
        self.show(&Term::stdout(), console::colors_enabled())
    }

    /// The same, on the stream for progress and prompts.
    pub fn say(&self) {
        self.show(&Term::stderr(), console::colors_enabled_stderr()).ok();
    }

    fn show(&self, mut stream: &Term, has_colours: bool) -> io::Result<()> {
        bar::clear();
        let text = self.text(width(stream));
        let text = if has_colours { text.as_str().into() } else { console::strip_ansi_codes(&text) };
        if self.is_paged && pager::shows(&text, stream) { Ok(()) } else { stream.write_all(text.as_bytes()) }
    }

    fn text(&self, width: Option<usize>) -> String {
        let laid_out = |line: &Line| match width.filter(|_| line.is_prose) {
            Some(width) => {
                let options = textwrap::Options::new(width).break_words(false).word_splitter(NoHyphenation);
                textwrap::fill(&line.text, options) + "\n"
            }
            None => format!("{}\n", line.text),
        };
        self.lines.iter().map(laid_out).collect()
    }
}

/// None if the stream is no terminal.
pub fn width(stream: &Term) -> Option<usize> {
    stream.size_checked().filter(|_| stream.is_term()).map(|(_, columns)| columns.into())
}

/// Spells out control characters, and those that reorder text.
pub fn inert(text: &str) -> String {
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
        assert_eq!(Page::of("é\x1b[2J\ra\u{202e}\r\n\tb").text(None), "é\\u{1b}[2J\\ra\\u{202e}\n\tb\n");
    }

    #[test]
    fn prose_is_broken_between_words_and_commands_stay_whole() {
        let page = Page::of("one two a/long-path\n  refactor approve 3f9a");
        assert_eq!(page.text(Some(8)), "one two\na/long-path\n  refactor approve 3f9a\n");
    }
}
