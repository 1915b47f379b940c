//! One branch of a conditional, as lines that can move.

use std::ops::RangeInclusive;

use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Manner, Role};

use super::{braces, depth, is_conditional};
use crate::batch::Edit;
use crate::node::Node;

/// A longer branch is the work itself, and no guard.
pub const LONGEST_GUARD: u32 = 4;

/// The statements under one head, with their comments.
#[derive(Clone)]
pub struct Branch<'p> {
    pub block: Node<'p>,
    /// The last line of its head.
    pub head: u32,
    pub lines: RangeInclusive<u32>,
    /// That of its head.
    pub indent: &'p str,
    /// Where it ends, with its closing brace and a comment after that.
    pub end: usize,
}

impl<'p> Branch<'p> {
    /// `block` is the body of `arm`, or the last branch of its conditional.
    pub fn of(arm: Node<'p>, block: Node<'p>) -> Option<Self> {
        let (file, first, indent) = (arm.file, block.children().next()?, arm.indentation());
        if file.syntax.has_braces() {
            return braces::branch(arm, block);
        }
        let is_code = |line: &u32| !file.is_blank(*line) && !file.is_comment(*line);
        let head = if first.starts_line() { (1..first.line()).rev().find(is_code)? } else { first.line() };
        let last = file.last_comment_below(block.last_line(), indent.len());
        // Comments above the head of the last branch are about that branch.
        let above = (1..head).rev().find(is_code).map(|line| file.last_comment_below(line, indent.len()) + 1);
        let top = above.filter(|_| block.role() == Role::Otherwise).unwrap_or(head);
        let is_even = block
            .descendants()
            .filter(|it| it.is_statement() && it.starts_line())
            .all(|it| it.indentation().starts_with(first.indentation()));
        let is_plain = first.starts_line() || first.line() == block.last_line();
        (is_even && is_plain).then_some(Self { block, head, lines: top..=last, indent, end: file.line_end(last) })
    }

    pub fn has_braces(&self) -> bool {
        self.block.file.syntax.has_braces() && !self.block.is(Manner::Bare)
    }

    pub fn is_inline(&self) -> bool {
        self.block.children().next().is_some_and(|first| !first.starts_line())
    }

    pub fn length(&self) -> u32 {
        (self.block.children().last().map_or(self.head, Node::last_line) - self.head).max(1)
    }

    pub fn is_guard(&self) -> bool {
        depth(self.block) == 0 && self.length() < LONGEST_GUARD
    }

    pub fn has_comments(&self) -> bool {
        self.lines.clone().any(|line| self.block.file.comment_on(line).is_some())
    }

    pub fn inner_indent(&self) -> String {
        let own = self.block.children().next().filter(|first| first.starts_line()).map(Node::indentation);
        own.map_or_else(|| [self.indent, self.block.file.level(self.block)].concat(), str::to_owned)
    }

    /// Its lines without its head. Comments above that head, or at its end, come first.
    pub fn text_at(&self, indent: &str) -> String {
        let file = self.block.file;
        let heading = (*self.lines.start()..=self.head).filter(|line| !self.is_inline() || *line < self.head);
        let mut lines: Vec<String> = heading
            .filter_map(|line| file.comment_span(line))
            .map(|span| indent.to_owned() + &file.text()[span])
            .collect();
        if let Some(first) = self.block.children().next().filter(|_| self.is_inline()) {
            let last = self.block.children().last().unwrap_or(first).span().end;
            let closing = if self.has_braces() { self.block.span().end } else { last };
            lines.push([indent, &file.text()[first.span().start..last], &file.text()[closing..self.end]].concat());
        }
        let below = self.head + 1..=*self.lines.end();
        if !below.is_empty() {
            lines.push(file.shifted(file.span_of(&below), [&self.inner_indent(), indent], Vec::new()));
        }
        lines.join(file.ending(self.head))
    }

    pub fn only_conditional(&self) -> Option<Node<'p>> {
        self.block.children().next().filter(|it| is_conditional(*it) && it.next_sibling().is_none())
    }

    /// A last branch whose whole work is a conditional, as further arms.
    pub fn as_further_arm(&self) -> Option<Edit> {
        let (file, inner) = (self.block.file, self.only_conditional()?);
        if file.syntax.has_braces() {
            return braces::further_arm(self, inner);
        }
        let keyword = file.write(Phrase::ElseIf("\0")).split('\0').next()?.to_owned();
        let head = inner.span().start..inner.child(Role::Condition)?.outer_span().start;
        let below = file.shifted(
            file.span_of(&(self.head + 1..=*self.lines.end())),
            [&self.inner_indent(), self.indent],
            vec![(head, keyword)],
        );
        let comment =
            file.comment_span(self.head).map(|span| [self.indent, &file.text()[span], file.ending(self.head)].concat());
        Some((file.span_of(&(self.head..=*self.lines.end())), comment.unwrap_or_default() + &below))
    }
}
