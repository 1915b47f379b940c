//! The single rewrites of a conditional.

use std::ops::RangeInclusive;

use refactor_languages::phrase::{Operator, Phrase, binds_tightly};
use refactor_languages::tree::{Kind, Role};

use super::negation::{equality_has_opposite, negated, operator, outer_text};
use super::{depth, is_conditional};
use crate::batch::Edit;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;

/// A longer branch is the work itself, and no guard.
const LONGEST_GUARD: u32 = 4;

#[derive(Clone, Copy)]
pub struct Rewriter {
    /// Whether `a` around `b` becomes `a and b` even where guards are possible.
    pub joins_first: bool,
    pub flips_equality: bool,
    pub width: usize,
}

/// The statements under one head, with their comments.
#[derive(Clone)]
struct Branch<'p> {
    block: Node<'p>,
    /// The last line of its head.
    head: u32,
    lines: RangeInclusive<u32>,
    /// That of its head.
    indent: &'p str,
}

impl Rewriter {
    pub fn for_file(project: &Project, file: &File) -> Self {
        Self { joins_first: false, flips_equality: equality_has_opposite(project, file), width: file.width() }
    }

    /// `arm` is a conditional or a further arm of one. One that `is_asked_for` need have no other inside it.
    pub fn rewrite(self, arm: Node, is_asked_for: bool) -> Option<Edit> {
        let whole = arm.statement();
        let body = Branch::of(arm, arm.child(Role::Body)?).filter(|_| whole.starts_line())?;
        let next = if arm == whole { arm.child(Role::Otherwise) } else { arm.next_sibling() };
        let otherwise = next.filter(|it| it.kind() == Kind::Block).map(|block| Branch::of(arm, block));
        match (next, otherwise) {
            (_, Some(otherwise)) if arm == whole => self.of_two(arm, &body, &otherwise?),
            (_, Some(otherwise)) => otherwise?.as_further_arm(),
            (Some(further), None) if arm == whole && leaves(body.block) => {
                let is_worth_it = leaves(whole) || whole.all(Role::Otherwise).any(|it| depth(it) > 0);
                let span = further.span().start..further.child(Role::Condition)?.outer_span().start;
                let keyword = arm.file.write(Phrase::If("\0"));
                is_worth_it.then(|| (span, keyword.split('\0').next().unwrap_or_default().to_owned()))
            }
            (None, None) if arm == whole => {
                let joined = self.joined(arm, &body);
                let guarded = || self.guarded(arm, &body, is_asked_for);
                if self.joins_first { joined.or_else(guarded) } else { guarded().or(joined) }
            }
            _ => None,
        }
    }

    fn of_two(self, conditional: Node, body: &Branch, otherwise: &Branch) -> Option<Edit> {
        let (file, indent) = (conditional.file, body.indent);
        let span = file.span_of(&(conditional.line()..=*otherwise.lines.end()));
        let head = &file.text()[span.start..file.line_end(*body.lines.end())];
        let is_lighter = (depth(otherwise.block), otherwise.length()) < (depth(body.block), body.length());
        let is_idle = body.block.children().all(|it| it.kind() == Kind::Pass) && !body.has_comments();
        let exit = |below: &Branch| {
            Exit::after(conditional).filter(|it| it.is_plain).map(|it| below.inner_indent() + &it.text)
        };
        let lines = if leaves(body.block) && !(leaves(otherwise.block) && is_lighter) {
            vec![head.into(), otherwise.text_at(indent)]
        } else if is_idle || leaves(otherwise.block) {
            let rest = (!is_idle).then(|| body.text_at(indent));
            [self.guard(conditional)?, otherwise.text_at(&otherwise.inner_indent())].into_iter().chain(rest).collect()
        } else if let Some(edit) = otherwise.as_further_arm() {
            return Some(edit);
        } else if otherwise.is_guard() && depth(body.block) > 0 {
            vec![
                self.guard(conditional)?,
                otherwise.text_at(&otherwise.inner_indent()),
                exit(otherwise)?,
                body.text_at(indent),
            ]
        } else if body.is_guard() && depth(otherwise.block) > 0 && !body.is_inline() {
            vec![head.into(), exit(body)?, otherwise.text_at(indent)]
        } else {
            return None;
        };
        Some((span, lines.join(file.ending(conditional.line()))))
    }

    /// A conditional with one branch, after which the code only leaves.
    fn guarded(self, conditional: Node, body: &Branch, is_asked_for: bool) -> Option<Edit> {
        let (file, exit) = (conditional.file, Exit::after(conditional)?);
        let is_long = body.length() > LONGEST_GUARD;
        // Below guards, a last way out that is a copy of theirs becomes one more.
        let ends_chain = leaves(body.block) && exit.is_next && previous(conditional).is_some_and(|it| exit.ends(it));
        if depth(body.block) == 0 && !ends_chain && !(is_asked_for && is_long) {
            return None;
        }
        let mut last = *body.lines.end();
        let spent = conditional.next_sibling().filter(|_| exit.is_next && leaves(body.block));
        let mut guard = vec![self.guard(conditional)?];
        match spent {
            Some(spent) => {
                let first = (last + 1..).find(|line| !file.is_blank(*line))?;
                last = spent.last_line();
                guard.push(file.shifted(
                    file.span_of(&(first..=last)),
                    [body.indent, &body.inner_indent()],
                    Vec::new(),
                ));
            }
            None if exit.is_plain => guard.push(body.inner_indent() + &exit.text),
            None => return None,
        }
        guard.push(body.text_at(body.indent));
        Some((file.span_of(&(conditional.line()..=last)), guard.join(file.ending(conditional.line()))))
    }

    /// A conditional whose whole work is another.
    fn joined(self, outer: Node, body: &Branch) -> Option<Edit> {
        let (file, inner) = (outer.file, body.only_conditional().filter(|it| it.child(Role::Otherwise).is_none())?);
        let work = Branch::of(inner, inner.child(Role::Body)?)?;
        let operand = |conditional: Node| {
            let condition = conditional.child(Role::Condition)?;
            let is_plain = binds_tightly(condition.kind()) || operator(condition) == Some(Operator::And);
            let is_bare = is_plain || outer_text(condition) != condition.text();
            Some(if is_bare { outer_text(condition).into() } else { format!("({})", condition.text()) })
        };
        let head = body.indent.to_owned()
            + &file.write(Phrase::If(&file.write(Phrase::And(&operand(outer)?, &operand(inner)?))));
        let is_bare = inner.line() == body.head + 1
            && file.comment_on(body.head).is_none()
            && work.lines.end() == body.lines.end();
        let text = [head.as_str(), &work.text_at(&body.inner_indent())].join(file.ending(outer.line()));
        let fits = head.chars().count() <= self.width && !head.contains(['\n', '\r']);
        (is_bare && fits).then(|| (file.span_of(&(outer.line()..=*body.lines.end())), text))
    }

    /// The head of a conditional with the opposite condition.
    fn guard(self, conditional: Node) -> Option<String> {
        let (file, condition) = (conditional.file, conditional.child(Role::Condition)?);
        // The head is written anew, and only a comment at its end moves with its branch.
        let has_comment = |span: std::ops::Range<usize>| file.tree.comments.iter().any(|it| span.contains(&it.start));
        let opposite = negated(condition, self.flips_equality);
        let is_whole = !has_comment(conditional.span().start..condition.outer_span().start);
        is_whole.then(|| conditional.indentation().to_owned() + &file.write(Phrase::If(&opposite)))
    }
}

impl<'p> Branch<'p> {
    /// `block` is the body of `arm`, or the last branch of its conditional.
    fn of(arm: Node<'p>, block: Node<'p>) -> Option<Self> {
        let (file, first, indent) = (arm.file, block.children().next()?, arm.indentation());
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
        (is_even && is_plain).then_some(Self { block, head, lines: top..=last, indent })
    }

    fn is_inline(&self) -> bool {
        self.block.children().next().is_some_and(|first| !first.starts_line())
    }

    fn length(&self) -> u32 {
        (self.block.last_line() - self.head).max(1)
    }

    fn is_guard(&self) -> bool {
        depth(self.block) == 0 && self.length() < LONGEST_GUARD
    }

    fn has_comments(&self) -> bool {
        self.lines.clone().any(|line| self.block.file.comment_on(line).is_some())
    }

    fn inner_indent(&self) -> String {
        let own = self.block.children().next().filter(|first| first.starts_line()).map(Node::indentation);
        own.map_or_else(|| [self.indent, self.block.file.level(self.block)].concat(), str::to_owned)
    }

    /// Its lines without its head. Comments above that head, or at its end, come first.
    fn text_at(&self, indent: &str) -> String {
        let file = self.block.file;
        let heading = (*self.lines.start()..=self.head).filter(|line| !self.is_inline() || *line < self.head);
        let mut lines: Vec<String> = heading
            .filter_map(|line| file.comment_span(line))
            .map(|span| indent.to_owned() + &file.text()[span])
            .collect();
        if let Some(first) = self.block.children().next().filter(|_| self.is_inline()) {
            lines.push(indent.to_owned() + &file.text()[first.span().start..file.line_end(self.head)]);
        }
        let below = self.head + 1..=*self.lines.end();
        if !below.is_empty() {
            lines.push(file.shifted(file.span_of(&below), [&self.inner_indent(), indent], Vec::new()));
        }
        lines.join(file.ending(self.head))
    }

    fn only_conditional(&self) -> Option<Node<'p>> {
        self.block.children().next().filter(|it| is_conditional(*it) && it.next_sibling().is_none())
    }

    /// A last branch whose whole work is a conditional, as further arms.
    fn as_further_arm(&self) -> Option<Edit> {
        let (file, inner) = (self.block.file, self.only_conditional()?);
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

/// One line that does all that is left to do after a conditional.
struct Exit {
    text: String,
    /// Whether it works nothing out, so that a second copy does no harm.
    is_plain: bool,
    /// Whether it is the statement straight after it.
    is_next: bool,
}

impl Exit {
    fn after(conditional: Node) -> Option<Self> {
        let (file, mut current) = (conditional.file, conditional);
        loop {
            let (block, is_next) = (current.parent(), current == conditional);
            let text = match (current.next_sibling(), block.parent().kind(), block.role()) {
                (Some(next), ..) => {
                    let is_single = next.line() == next.last_line() && next.next_sibling().is_none();
                    let is_plain = next
                        .descendants()
                        .skip(1)
                        .all(|it| it.is_leaf() || matches!(it.kind(), Kind::Flag | Kind::List | Kind::Member));
                    return (is_jump(next) && is_single).then(|| Self { text: next.text().into(), is_plain, is_next });
                }
                (None, Kind::If, _) => {
                    current = block.parent().statement();
                    continue;
                }
                (None, Kind::ForEach | Kind::While, Role::Body) => file.write(Phrase::Continue),
                (None, Kind::Function, _) => {
                    let gives = |it: Node| {
                        it.kind() == Kind::Return
                            && it.function() == current.function()
                            && it.child(Role::Value).is_some()
                    };
                    let nothing = block.descendants().any(gives).then(|| file.write(Phrase::Nothing));
                    file.write(Phrase::Return(nothing.as_deref().as_slice()))
                }
                _ => return None,
            };
            return Some(Self { text, is_plain: true, is_next: false });
        }
    }

    /// Whether that statement is a guard that ends in the same way.
    fn ends(&self, statement: Node) -> bool {
        let last = statement.child(Role::Body).and_then(|body| body.children().last());
        is_conditional(statement) && last.is_some_and(|last| last.text() == self.text)
    }
}

fn previous(statement: Node<'_>) -> Option<Node<'_>> {
    statement.parent().children().take_while(|it| *it != statement).last()
}

fn is_jump(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Return | Kind::Raise | Kind::Break | Kind::Continue)
}

/// Whether a block or conditional never goes on to what follows it.
fn leaves(code: Node) -> bool {
    match code.kind() {
        Kind::Block => code.children().last().is_some_and(leaves),
        Kind::If if code.is_statement() => {
            let has_else = code.all(Role::Otherwise).any(|it| it.kind() == Kind::Block);
            let branch = |arm: Node| {
                if arm.kind() == Kind::Block { leaves(arm) } else { arm.child(Role::Body).is_some_and(leaves) }
            };
            has_else && [code].into_iter().chain(code.all(Role::Otherwise)).all(branch)
        }
        _ => is_jump(code),
    }
}
