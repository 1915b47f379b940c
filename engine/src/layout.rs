//! How a file lays out its lines, and moving lines to another depth.

use std::ops::{Range, RangeInclusive};

use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Kind, Manner};

use crate::batch::Edit;
use crate::file::File;
use crate::node::Node;
use crate::source::spliced;

const WIDTHS: RangeInclusive<usize> = 79..=120;

impl File {
    pub(crate) fn write(&self, phrase: Phrase<'_>) -> String {
        self.syntax.write(phrase)
    }

    /// That of the line, or of the first where it has none.
    pub(crate) fn ending(&self, line: u32) -> &str {
        let of = |line| Some(&self.text()[self.line_span(line)][self.line(line).len()..]).filter(|it| !it.is_empty());
        of(line).or(of(1)).unwrap_or("\n")
    }

    pub(crate) fn indentation(&self, line: u32) -> &str {
        let text = self.line(line);
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    pub(crate) fn is_blank(&self, line: u32) -> bool {
        self.line(line).trim().is_empty()
    }

    /// The comment on that line, with its marker.
    pub(crate) fn comment_span(&self, line: u32) -> Option<Range<usize>> {
        let (span, comments) = (self.line_span(line), &self.tree.comments);
        let comment = comments.get(comments.partition_point(|comment| comment.start < span.start))?;
        (comment.start < span.end).then(|| comment.start..self.line_end(line))
    }

    pub fn is_comment(&self, line: u32) -> bool {
        self.comment_span(line).is_some_and(|it| it.start == self.line_span(line).start + self.indentation(line).len())
    }

    /// The last of the comments after `line` that are indented by more than `depth`, or else `line`.
    pub(crate) fn last_comment_below(&self, line: u32, depth: usize) -> u32 {
        let is_deeper = |line: u32| self.is_comment(line) && self.indentation(line).len() > depth;
        let below = (line + 1..).take_while(|it| is_deeper(*it) || self.is_blank(*it) && self.has_line(*it));
        below.filter(|it| is_deeper(*it)).last().unwrap_or(line)
    }

    /// The first two lines may tell the system how to run the file, and must stay where they are.
    pub(crate) fn first_movable_line(&self) -> u32 {
        let is_directive =
            |line: &u32| self.comment_on(*line).is_some_and(|it| it.starts_with('!') || it.contains("coding"));
        (1..=2).rfind(is_directive).map_or(1, |line| line + 1)
    }

    /// Whether nothing but a comment, which ends there too, follows that offset on its line.
    pub(crate) fn ends_line(&self, offset: usize) -> bool {
        let end = self.line_end(self.line_of(offset));
        let rest = self.text()[offset..end.max(offset)].trim_start();
        let span = end - rest.len()..end - rest.len() + rest.trim_end().len();
        rest.is_empty() || self.tree.comments.contains(&span)
    }

    /// Whether most opening braces of branches, or else of any blocks, have a line of their own.
    pub(crate) fn opens_on_own_line(&self) -> bool {
        let is_braced = |it: &Node| it.kind() == Kind::Block && !it.is(Manner::Bare) && it.line() < it.last_line();
        let (branches, others): (Vec<_>, Vec<_>) =
            self.root().descendants().filter(is_braced).partition(|it| it.parent().kind() == Kind::If);
        let blocks = if branches.is_empty() { others } else { branches };
        2 * blocks.iter().filter(|it| it.starts_line()).count() >= blocks.len()
    }

    /// Before its ending.
    pub(crate) fn line_end(&self, line: u32) -> usize {
        self.line_span(line).start + self.line(line).len()
    }

    /// Without the last one's ending.
    pub(crate) fn span_of(&self, lines: &RangeInclusive<u32>) -> Range<usize> {
        self.line_span(*lines.start()).start..self.line_end(*lines.end())
    }

    /// How long a line may be, to judge by the longest.
    pub(crate) fn width(&self) -> usize {
        let longest = self.text().lines().map(|line| line.chars().count()).max().unwrap_or(0);
        longest.clamp(*WIDTHS.start(), *WIDTHS.end())
    }

    /// One level of indentation: that of the first block around or inside the node.
    pub(crate) fn level<'p>(&'p self, near: Node<'p>) -> &'p str {
        let level_of = |block: Node<'p>| {
            let inner = self.indentation(block.children().next()?.line());
            inner.strip_prefix(self.indentation(block.parent().line())).filter(|level| !level.is_empty())
        };
        let blocks = near.descendants().chain(near.ancestors()).chain(self.root().descendants());
        blocks.filter(|node| node.kind() == Kind::Block).find_map(level_of).unwrap_or("    ")
    }

    /// `head(items)tail` at that indentation: on one line if it fits, else with the items on lines of their own.
    pub(crate) fn bracketed(&self, near: Node, indent: &str, [head, tail]: [&str; 2], items: &[String]) -> String {
        let (width, ending, level) = (self.width(), self.ending(near.line()), self.level(near));
        let fits = |line: &str| indent.len() + line.chars().count() <= width;
        let (joined, apart) = (items.join(", "), format!(",{ending}{indent}{level}"));
        let line = format!("{head}({joined}){tail}");
        if items.is_empty() || fits(&line) {
            return line;
        }
        let inside = if fits(&format!("{level}{joined}")) { joined } else { items.join(&apart) + "," };
        format!("{head}({ending}{indent}{level}{inside}{ending}{indent}){tail}")
    }

    /// The text of `span` after `edits`, with the indentation `from` changed to `to` on each line that starts in it.
    pub(crate) fn shifted(&self, span: Range<usize>, [from, to]: [&str; 2], mut edits: Vec<Edit>) -> String {
        let strings: Vec<Range<usize>> = self.strings_in(&span).collect();
        for line in self.line_of(span.start)..=self.line_of(span.end) {
            let start = self.line_span(line).start;
            let covers = |other: &Range<usize>| other.start < start && start < other.end;
            let is_fixed = strings.iter().any(covers) || edits.iter().any(|(edited, _)| covers(edited));
            if span.contains(&start) && !is_fixed && !self.is_blank(line) && self.line(line).starts_with(from) {
                edits.push((start..start + from.len(), to.into()));
            }
        }
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        spliced(self.text(), span, &edits)
    }

    /// Between the parts of a string that is written in several, white space means nothing.
    fn strings_in(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let is_whole = |node: &Node| match node.kind() {
            Kind::Template => node.children().next().is_none_or(|part| part.span().start > node.span().start),
            kind => matches!(kind, Kind::Text | Kind::Doc),
        };
        let statements = self.root().children().filter(|it| it.span().start < span.end && span.start < it.span().end);
        statements.flat_map(Node::descendants).filter(is_whole).map(Node::span)
    }
}

impl<'p> Node<'p> {
    pub(crate) fn indentation(self) -> &'p str {
        self.file.indentation(self.line())
    }

    /// Whether only indentation comes before it on its line, and that line continues no other.
    pub(crate) fn starts_line(self) -> bool {
        let (file, line) = (self.file, self.line());
        let is_continued = line > 1 && file.comment_on(line - 1).is_none() && file.line(line - 1).ends_with('\\');
        file.line_span(line).start + self.indentation().len() == self.span().start && !is_continued
    }

    /// With the comments directly above it.
    pub(crate) fn first_line_with_comments(self) -> u32 {
        let is_its = |line: &u32| self.file.is_comment(*line) && self.file.indentation(*line) == self.indentation();
        (1..self.line()).rev().take_while(is_its).last().unwrap_or(self.line())
    }

    /// With the comments below it that are indented as parts of it.
    pub(crate) fn last_line_with_comments(self) -> u32 {
        self.file.last_comment_below(self.last_line(), self.indentation().len())
    }
}
