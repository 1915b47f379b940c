//! Conditionals whose branches have braces, or may have, and variables of their own.

use std::ops::Range;

use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::branch::Branch;
use super::exit::leaves;
use super::is_conditional;
use crate::batch::Edit;
use crate::file::File;
use crate::node::Node;
use crate::source::has_word;

#[derive(Clone, Copy)]
pub struct Style {
    opens_on_own_line: bool,
    /// Whether most branches that only leave, or else most of one statement, have no braces.
    pub guards_bare: bool,
}

impl Style {
    pub fn of(file: &File) -> Self {
        let bodies = file.root().descendants().filter(|it| it.kind() == Kind::If).filter_map(|it| it.child(Role::Body));
        let single: Vec<Node> = bodies.filter(|it| it.kind() == Kind::Block && it.children().count() == 1).collect();
        let vote = |body: &Node| if body.is(Manner::Bare) { 1 } else { -1 };
        let votes: (i32, i32) =
            (single.iter().filter(|it| leaves(**it)).map(vote).sum(), single.iter().map(vote).sum());
        Self { opens_on_own_line: file.opens_on_own_line(), guards_bare: votes > (0, 0) }
    }

    pub fn enclose(self, head: &str, inside: &str, indent: &str, ending: &str) -> String {
        let gap = if self.opens_on_own_line { [ending, indent].concat() } else { " ".into() };
        format!("{head}{gap}{{{ending}{inside}{ending}{indent}}}")
    }
}

/// None where its statements, braces and comments share lines in a way that cannot be taken apart.
pub fn branch<'p>(arm: Node<'p>, block: Node<'p>) -> Option<Branch<'p>> {
    let (file, first, last) = (arm.file, block.children().next()?, block.children().last()?);
    let (is_otherwise, is_bare) = (block.role() == Role::Otherwise, block.is(Manner::Bare));
    let before = arm.child(if is_otherwise { Role::Body } else { Role::Condition })?.span().end;
    let (after, closing) = (block.span().end, file.line_of(block.span().end));
    let head = file.line_of(code_end(file, before..first.span().start) - 1);
    let is_inline = first.line() == head;
    let shares_first_line = is_otherwise && file.ends_line(before);
    let top = (file.line_of(before) + u32::from(shares_first_line)).min(head);
    let lines = top..=if is_inline || is_bare { closing } else { closing - 1 };

    let is_whole = |line: u32| file.comment_span(line).is_none_or(|it| file.ends_line(it.start));
    let is_laid_out = match (is_inline, is_bare) {
        (true, _) => closing == head,
        (false, true) => first.starts_line() && file.ends_line(after),
        (false, false) => {
            first.starts_line() && last.last_line() < closing && file.line(closing).trim_start().starts_with('}')
        }
    };
    let is_last = is_otherwise && arm.statement().span().end == after || arm.span().end == after && arm.is_statement();
    let ends_line = file.ends_line(after);
    let end = if ends_line { file.line_end(closing) } else { after };
    (is_laid_out && (top..=head).all(is_whole) && (ends_line || !is_last)).then(|| Branch {
        block,
        head,
        lines,
        indent: arm.statement().indentation(),
        end,
    })
}

/// Where the last thing in the span ends that is no comment.
fn code_end(file: &File, span: Range<usize>) -> usize {
    let mut end = file.text()[..span.end].trim_end().len();
    while let Some(comment) = file.tree.comments.iter().find(|it| it.end == end && it.start >= span.start) {
        end = file.text()[..comment.start].trim_end().len();
    }
    end
}

/// Lines can move only if they show the order in which `function` runs.
pub fn reads_as_it_runs(conditional: Node, function: Node) -> Result<(), Remark> {
    let file = function.file;
    if let Some(label) = function.descendants().find(|it| it.kind() == Kind::Goto) {
        return Err(label.remark("with labels in the function, its lines do not show the order in which they run"));
    }
    let is_hoisted = |it: &Node| it.kind() == Kind::Function && it.is_statement() && file.syntax.lexical().is_some();
    if let Some(inner) = conditional.descendants().filter(is_hoisted).find(|it| it.function() == conditional.function())
    {
        return Err(inner.remark("a function that is declared in a branch would be defined sooner outside it"));
    }
    if let Some(directive) =
        file.tree.directives.iter().find(|it| it.selects && function.span().contains(&it.span.start))
    {
        let reason = "parts of this function are compiled only at times".into();
        return Err(Remark { path: file.path.clone(), line: file.line_of(directive.span.start), reason });
    }
    misleading_else(conditional).map_or(Ok(()), |branch| {
        let line = branch.parent().line();
        Err(branch.remark(format!("this branch belongs to the test on line {line}, but is indented as if it did not")))
    })
}

/// An `else` that is indented as if it belonged to a conditional further out.
fn misleading_else(code: Node<'_>) -> Option<Node<'_>> {
    code.descendants().filter(|it| it.role() == Role::Otherwise && is_conditional(it.parent())).find(|branch| {
        let (file, whole) = (branch.file, branch.parent());
        let keyword = file.line_of(code_end(file, whole.span().start..branch.span().start) - 1);
        !has_room(whole) && file.indentation(keyword).len() < whole.indentation().len()
    })
}

/// Whether further statements can stand beside it. Else they, or a later `else`, would belong elsewhere.
pub fn has_room(conditional: Node) -> bool {
    !conditional.parent().is(Manner::Bare) || conditional.parent().parent().kind() == Kind::Case
}

/// Whether what the block declares can be declared in the block around the conditional instead.
pub fn can_lift(block: Node, conditional: Node) -> bool {
    let names = block.children().next().map(|first| declared(block, first)).unwrap_or_default();
    !block.children().any(|it| it.is(Manner::Scoped)) && are_unique(&names, block.span(), conditional)
}

/// Whether the statement means the same at the end of the branch as after it.
pub fn can_end_with(branch: &Branch, statement: &str) -> bool {
    let names = branch.block.children().next().map(|first| declared(branch.block, first)).unwrap_or_default();
    !branch.block.children().any(|it| it.is(Manner::Scoped)) && !names.iter().any(|name| has_word(statement, name))
}

/// The names that `code` declares in the scope of `beside`, if blocks have scopes.
fn declared<'p>(code: Node<'p>, beside: Node) -> Vec<&'p str> {
    let all = code.file.tree.declarations.iter().filter(|_| code.file.syntax.has_braces());
    let own = all.filter(|(scope, _)| *scope == beside.scope()).map(|(_, id)| code.file.node(*id));
    own.filter(|name| code.contains(*name)).map(Node::text).collect()
}

/// Whether the block around the conditional has none of the names outside `span`.
fn are_unique(names: &[&str], span: Range<usize>, conditional: Node) -> bool {
    let around = conditional.ancestors().find(|it| it.kind() == Kind::Block && !it.is(Manner::Bare));
    // The variables of a function, loop or handler may not be declared again in its body.
    let around = around.map(|it| {
        if it.role() == Role::Body && it.parent().kind() != Kind::If && it.file.syntax.lexical().is_some() {
            it.parent()
        } else {
            it
        }
    });
    let clashes = |it: Node| {
        it.kind() != Kind::Label && around.is_none_or(|block| block.contains(it)) && !span.contains(&it.span().start)
    };
    !names.iter().flat_map(|name| conditional.file.named(name)).any(clashes)
}

/// The `else` goes, and the further arm starts a line.
pub fn apart(body: &Branch, further: Node) -> Option<Edit> {
    let (file, whole) = (further.file, further.parent());
    let names = declared(further.child(Role::Condition)?, further);
    let gap = body.end..further.span().start;
    let comments = file.tree.comments.iter().filter(|it| gap.contains(&it.start)).map(|it| &file.text()[it.clone()]);
    let new_line = [file.ending(whole.line()), body.indent].concat();
    let text = comments.chain([""]).flat_map(|line| [new_line.as_str(), line]).collect();
    let is_aligned = further.indentation() == body.indent;
    (is_aligned && are_unique(&names, gap.end..whole.span().end, whole)).then_some((gap.clone(), text))
}

/// A last branch whose whole work is `inner`, as further arms.
pub fn further_arm(branch: &Branch, inner: Node) -> Option<Edit> {
    let (file, arms) = (inner.file, branch.block.parent());
    let previous = arms.children().take_while(|it| *it != branch.block).last()?;
    let keyword = file.write(Phrase::ElseIf("\0")).split(' ').next()?.to_owned();
    let start = previous.span().end + file.text()[previous.span().end..inner.span().start].rfind(&keyword)?;
    let end = if inner.last_line() == *branch.lines.end() { file.line_end(inner.last_line()) } else { return None };
    let text = file.shifted(inner.span().start..end, [inner.indentation(), branch.indent], Vec::new());
    inner.starts_line().then(|| (start..branch.end, format!("{keyword} {text}")))
}

/// Whether the rewrite kept each comment and directive, and moved no directive.
pub fn keeps_remarks(old: &File, new: &File, edited: &Range<usize>) -> bool {
    let words = |file: &File| {
        let comments = file.tree.comments.iter().map(|it| file.text()[it.clone()].split_whitespace().collect());
        let mut comments: Vec<String> = comments.collect();
        comments.sort();
        comments
    };
    words(old) == words(new) && !old.tree.directives.iter().any(|it| edited.contains(&it.span.start))
}
