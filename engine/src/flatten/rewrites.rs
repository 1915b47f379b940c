//! The single rewrites of a conditional.

use refactor_languages::phrase::{Operator, Phrase, binds_tightly};
use refactor_languages::tree::{Kind, Role};

use super::braces::{self, Style};
use super::branch::{Branch, LONGEST_GUARD};
use super::depth;
use super::exit::{Exit, leaves, previous};
use super::negation::{Opposites, operator, outer_text};
use crate::batch::Edit;
use crate::node::Node;

#[derive(Clone, Copy)]
pub struct Rewriter<'a> {
    /// Whether `a` around `b` becomes `a and b` even where guards are possible.
    pub joins_first: bool,
    pub opposites: &'a Opposites,
    pub width: usize,
    /// None where blocks have no braces.
    pub style: Option<Style>,
}

impl Rewriter<'_> {
    /// `arm` is a conditional or a further arm of one. One that `is_asked_for` need have no other inside it.
    pub fn rewrite(self, arm: Node, is_asked_for: bool) -> Option<Edit> {
        let whole = arm.statement();
        let body = Branch::of(arm, arm.child(Role::Body)?).filter(|_| whole.starts_line())?;
        let next = if arm == whole { arm.child(Role::Otherwise) } else { arm.next_sibling() };
        let otherwise = next.filter(|it| it.kind() == Kind::Block).map(|block| Branch::of(arm, block));
        match (next, otherwise) {
            (Some(_), _) if !braces::has_room(whole) => None,
            (_, Some(otherwise)) if arm == whole => self.of_two(arm, &body, &otherwise?),
            (_, Some(otherwise)) => otherwise?.as_further_arm(),
            (Some(further), None) if arm == whole && leaves(body.block) => {
                let is_worth_it = leaves(whole) || whole.all(Role::Otherwise).any(|it| depth(it) > 0);
                self.apart(&body, further).filter(|_| is_worth_it)
            }
            (None, None) if arm == whole => {
                let joined = self.joined(arm, &body);
                let guarded = || self.guarded(arm, &body, is_asked_for);
                if self.joins_first { joined.or_else(guarded) } else { guarded().or(joined) }
            }
            _ => None,
        }
    }

    /// A further arm, as a conditional of its own.
    fn apart(self, body: &Branch, further: Node) -> Option<Edit> {
        if self.style.is_some() {
            return braces::apart(body, further);
        }
        let span = further.span().start..further.child(Role::Condition)?.outer_span().start;
        Some((span, further.file.write(Phrase::If("\0")).split('\0').next()?.to_owned()))
    }

    fn of_two(self, conditional: Node, body: &Branch, otherwise: &Branch) -> Option<Edit> {
        let file = conditional.file;
        let span = file.line_span(conditional.line()).start..otherwise.end;
        let kept = &file.text()[span.start..body.end];
        let is_lighter = (depth(otherwise.block), otherwise.length()) < (depth(body.block), body.length());
        let is_idle = body.block.children().all(|it| it.kind() == Kind::Pass) && !body.has_comments();
        let exit = |below: &Branch| {
            let exit = Exit::after(conditional).filter(|it| it.is_plain && braces::can_end_with(below, &it.text));
            exit.map(|it| below.inner_indent() + &it.text)
        };
        let inside = otherwise.text_at(&otherwise.inner_indent());
        let lines = if leaves(body.block) && !(leaves(otherwise.block) && is_lighter) {
            vec![kept.into(), lifted(otherwise)?]
        } else if is_idle || leaves(otherwise.block) {
            let guard = self.under(self.guard(conditional)?, otherwise, vec![inside]);
            if is_idle { vec![guard] } else { vec![guard, lifted(body)?] }
        } else if let Some(edit) = otherwise.as_further_arm() {
            return Some(edit);
        } else if otherwise.is_guard() && depth(body.block) > 0 {
            vec![self.under(self.guard(conditional)?, otherwise, vec![inside, exit(otherwise)?]), lifted(body)?]
        } else if body.is_guard() && depth(otherwise.block) > 0 && self.style.is_some() {
            let head =
                body.indent.to_owned() + &file.write(Phrase::If(outer_text(conditional.child(Role::Condition)?)));
            vec![self.under(head, body, vec![body.text_at(&body.inner_indent()), exit(body)?]), lifted(otherwise)?]
        } else if body.is_guard() && depth(otherwise.block) > 0 && !body.is_inline() {
            vec![kept.into(), exit(body)?, lifted(otherwise)?]
        } else {
            return None;
        };
        Some((span, lines.join(file.ending(conditional.line()))))
    }

    /// A conditional with one branch, after which the code only leaves.
    fn guarded(self, conditional: Node, body: &Branch, is_asked_for: bool) -> Option<Edit> {
        let (file, exit) = (conditional.file, Exit::after(conditional).filter(|_| braces::has_room(conditional))?);
        let is_long = body.length() > LONGEST_GUARD;
        // Below guards, a last way out that is a copy of theirs becomes one more.
        let ends_chain = leaves(body.block) && exit.is_next && previous(conditional).is_some_and(|it| exit.ends(it));
        if depth(body.block) == 0 && !ends_chain && !(is_asked_for && is_long) {
            return None;
        }
        let (end, way_out) = match conditional.next_sibling().filter(|_| exit.is_next && leaves(body.block)) {
            Some(spent) if self.style.is_some() && !file.ends_line(spent.span().end) => return None,
            Some(spent) => {
                let first = (file.line_of(body.end) + 1..).find(|line| !file.is_blank(*line))?;
                let span = file.span_of(&(first..=spent.last_line()));
                (span.end, file.shifted(span, [body.indent, &body.inner_indent()], Vec::new()))
            }
            None if exit.is_plain => (body.end, body.inner_indent() + &exit.text),
            None => return None,
        };
        let (head, ending) = (self.guard(conditional)?, file.ending(conditional.line()));
        let guard = match self.style {
            Some(style) if !style.guards_bare => style.enclose(&head, &way_out, body.indent, ending),
            _ => [head, way_out].join(ending),
        };
        Some((file.line_span(conditional.line()).start..end, [guard, lifted(body)?].join(ending)))
    }

    /// A conditional whose whole work is another.
    fn joined(self, outer: Node, body: &Branch) -> Option<Edit> {
        let (file, inner) = (outer.file, body.only_conditional().filter(|it| it.child(Role::Otherwise).is_none())?);
        let work = Branch::of(inner, inner.child(Role::Body)?).filter(|_| braces::can_lift(body.block, outer))?;
        let operand = |conditional: Node| {
            let condition = conditional.child(Role::Condition).filter(|it| self.opposites.is_truth(*it))?;
            let is_plain = binds_tightly(condition.kind()) || operator(condition) == Some(Operator::And);
            let is_bare = is_plain || outer_text(condition) != condition.text();
            Some(if is_bare { outer_text(condition).into() } else { format!("({})", condition.text()) })
        };
        let head = body.indent.to_owned()
            + &file.write(Phrase::If(&file.write(Phrase::And(&operand(outer)?, &operand(inner)?))));
        let is_bare = inner.line() == body.head + 1
            && file.comment_on(body.head).is_none()
            && file.line_of(work.end) == *body.lines.end();
        let fits = head.chars().count() <= self.width && !head.contains(['\n', '\r']);
        let like = Branch { indent: body.indent, ..work.clone() };
        let text = self.under(head, &like, vec![work.text_at(&body.inner_indent())]);
        (is_bare && fits).then(|| (file.line_span(outer.line()).start..body.end, text))
    }

    /// The head of a conditional with the opposite condition.
    fn guard(self, conditional: Node) -> Option<String> {
        let (file, condition) = (conditional.file, conditional.child(Role::Condition)?);
        // The head is written anew, and only a comment at its end moves with its branch.
        let has_comment = |span: std::ops::Range<usize>| file.tree.comments.iter().any(|it| span.contains(&it.start));
        let opposite = self.opposites.of(condition)?;
        let is_whole = !has_comment(conditional.span().start..condition.outer_span().start);
        is_whole.then(|| conditional.indentation().to_owned() + &file.write(Phrase::If(&opposite)))
    }

    /// The parts below the head. The first is the text of `branch`, and they get braces if it had any or they need them.
    fn under(self, head: String, branch: &Branch, parts: Vec<String>) -> String {
        let ending = branch.block.file.ending(branch.head);
        match self.style.filter(|_| branch.has_braces() || parts.len() > 1) {
            Some(style) => style.enclose(&head, &parts.join(ending), branch.indent, ending),
            None => [head, parts.join(ending)].join(ending),
        }
    }
}

/// The branch's lines, as part of the block around its conditional.
fn lifted(branch: &Branch) -> Option<String> {
    braces::can_lift(branch.block, branch.block.parent()).then(|| branch.text_at(branch.indent))
}
