//! The whole statements that some lines stand for.

use std::ops::RangeInclusive;

use refactor_languages::tree::{Kind, Manner};
use refactor_schemas::code::Remark;

use crate::file::File;
use crate::node::Node;

pub struct Region<'p> {
    /// The function that they are in, or the file.
    pub owner: Node<'p>,
    /// Neighbours in one block, and at least one.
    pub statements: Vec<Node<'p>>,
    /// With the comments that go with them.
    pub lines: RangeInclusive<u32>,
}

impl<'p> Region<'p> {
    pub fn on(file: &'p File, lines: RangeInclusive<u32>) -> Result<Self, Remark> {
        let refusal = |line, reason: &str| Remark { path: file.path.clone(), line, reason: reason.into() };
        let mut code = lines.clone().filter(|line| !file.is_blank(*line) && !file.is_comment(*line));
        let first_line = code.next().ok_or_else(|| refusal(*lines.start(), "there is no code on these lines"))?;
        let last_line = code.next_back().unwrap_or(first_line);
        let mut all = file.root().descendants().filter(|node| node.is_statement());
        let first = all.find(|it| it.line() == first_line && it.starts_line());
        let first = first.ok_or_else(|| refusal(first_line, "no statement starts on this line"))?;
        let followers = std::iter::successors(Some(first), |it| it.next_sibling());
        let statements: Vec<Node> = followers.take_while(|it| it.line() <= last_line).collect();
        let last = statements[statements.len() - 1];
        if last.last_line() > last_line || last.next_sibling().is_some_and(|next| !next.starts_line()) {
            let end = last.last_line();
            return Err(last.remark(format!("the lines end inside this statement, which goes on to line {end}")));
        }
        if last.last_line() < last_line {
            return Err(refusal(last.last_line(), "the block that the lines start in ends here, and they go on"));
        }
        Self::of(statements, *lines.start())
    }

    /// Comments from the line `top` on go with the statements.
    pub fn of(mut statements: Vec<Node<'p>>, mut top: u32) -> Result<Self, Remark> {
        let (first, file) = (statements[0], statements[0].file);
        let owner = first.owners().next().unwrap_or(first);
        if owner.kind() == Kind::Class {
            return Err(first.remark("these lines define members of a class, which only its own body can do"));
        }
        // These speak of the function that they stand in.
        let is_heading =
            |it: &&Node| it.kind() == Kind::Declare || it.kind() == Kind::Doc && it.id == it.parent().id + 1;
        let headings = statements.iter().take_while(is_heading).count();
        if let Some(heading) = statements.drain(..headings).next_back() {
            top = heading.last_line() + 1;
        }
        let (Some(&first), Some(&last)) = (statements.first(), statements.last()) else {
            return Err(first.remark("there is nothing to run on these lines"));
        };
        if !first.starts_line() {
            return Err(first.remark("this statement shares its line"));
        }
        // A comment above a paragraph is about all of it.
        let bottom = last.last_line_with_comments();
        if last.next_sibling().is_none_or(|next| next.line() > bottom + 1) {
            top = top.min(first.first_line_with_comments());
        }
        let is_kept = |line: &u32| file.is_blank(*line) || !file.indentation(*line).starts_with(first.indentation());
        let top = (top..first.line()).find(|line| !is_kept(line)).unwrap_or(first.line());
        let region = Self { owner, statements, lines: top..=bottom };
        let is_stray = |it: &Node| it.is_statement() && !it.indentation().starts_with(first.indentation());
        let stray = region.nodes().filter(|it| is_stray(it)).find(|it| it.starts_line());
        stray.map_or(Ok(region), |it| Err(it.remark("this line is indented with other characters than its block")))
    }

    pub fn first(&self) -> Node<'p> {
        self.statements[0]
    }

    pub fn last(&self) -> Node<'p> {
        self.statements[self.statements.len() - 1]
    }

    pub fn contains(&self, node: Node) -> bool {
        node.id >= self.first().id && (node.id <= self.last().id || self.last().contains(node))
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'p>> {
        self.statements.iter().flat_map(|statement| statement.descendants())
    }

    /// Without what is inside the functions that it defines.
    fn own_nodes(&self) -> impl Iterator<Item = Node<'p>> {
        let function = self.first().function();
        self.nodes().filter(move |node| node.function() == function)
    }

    /// The statements that leave it for somewhere else than its end.
    pub fn jumps(&self) -> impl Iterator<Item = Node<'p>> {
        self.own_nodes().filter(|node| node.jump_target().is_some_and(|target| !self.contains(target)))
    }

    pub fn yields(&self) -> bool {
        self.own_nodes().any(|node| node.kind() == Kind::Yield)
    }

    pub fn waits(&self) -> bool {
        let waits = |node: Node| node.kind() == Kind::Await || node.is(Manner::Async) && node.kind() != Kind::Function;
        self.owner.is(Manner::Async) && self.own_nodes().any(waits)
    }
}
