//! Turning nested conditionals into guard clauses, by small rewrites that each keep the order of evaluation.

mod braces;
mod branch;
mod exit;
mod negation;
mod rewrites;

use std::ops::Range;
use std::sync::Arc;

pub use exit::leaves;
use refactor_languages::language_of;
use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;
use rewrites::Rewriter;

use self::braces::Style;
use self::negation::Opposites;
use crate::batch::{Edit, Plan};
use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use crate::source::{Source, spliced};

/// Far more than any conditional needs. It only keeps a fault from hanging the tool.
const MOST_REWRITES: usize = 200;
/// The work grows with the cube of the depth.
const DEEPEST: usize = 64;

pub struct Flattening<'p> {
    pub conditional: Node<'p>,
    pub last_line: u32,
    /// How deep the conditionals nest, before and after.
    pub depths: [usize; 2],
    edit: Edit,
}

pub fn plan(project: &Project, file: &File, line: u32) -> Result<Plan, Remark> {
    let around =
        file.root().descendants().filter(|it| is_conditional(*it) && (it.line()..=it.last_line()).contains(&line));
    let none = || Remark { path: file.path.clone(), line, reason: "there is no conditional on this line".into() };
    let Flattening { edit: (span, text), .. } = flatten(project, around.last().ok_or_else(none)?)?;
    let mut plan = Plan::default();
    plan.rewrite(&file.path, span, text);
    Ok(plan)
}

/// The nested conditionals in a class, function or file that would come out less deep. None overlaps another.
pub fn flattenings<'p>(project: &'p Project, whole: Node<'p>) -> Vec<Flattening<'p>> {
    let mut found: Vec<Flattening> = Vec::new();
    for node in whole.descendants().filter(|it| is_conditional(*it) && it.function().is_some() && depth(*it) > 1) {
        if found.last().is_none_or(|last| last.edit.0.end <= node.span().start) {
            found.extend(flatten(project, node).ok());
        }
    }
    found
}

fn is_conditional(node: Node) -> bool {
    node.kind() == Kind::If && node.is_statement()
}

/// How many conditionals lie inside each other in it, at most.
fn depth(code: Node) -> usize {
    let around =
        |inner: Node| inner.ancestors().take_while(|it| code.contains(*it)).filter(|it| is_conditional(*it)).count();
    code.descendants().filter(|it| is_conditional(*it)).map(|inner| 1 + around(inner)).max().unwrap_or(0)
}

/// Guards where they take indentation away, and else joined conditions.
fn flatten<'p>(project: &'p Project, conditional: Node<'p>) -> Result<Flattening<'p>, Remark> {
    if let Some(declaration) = conditional.descendants().find(|it| it.kind() == Kind::Declare) {
        return Err(declaration.remark("a declaration has to stay above the code that it is about"));
    }
    let before = depth(conditional);
    if before > DEEPEST {
        return Err(conditional.remark(format!("conditionals nest more than {DEEPEST} deep here, which is the limit")));
    }
    let (file, has_braces) = (conditional.file, conditional.file.syntax.has_braces());
    let member = conditional.ancestors().find(|it| has_braces && it.is_statement() && it.class().is_some());
    let top = member.unwrap_or(conditional.top_statement());
    if has_braces {
        braces::reads_as_it_runs(conditional, member.unwrap_or(file.root()))?;
    }
    // Only the member is read again after each rewrite, inside a class of its own.
    let frame = member.map(|_| file.write(Phrase::Class("\0"))).unwrap_or_default();
    let frame: [&str; 2] = frame.split_once('\0').unwrap_or_default().into();
    let part = match member {
        None if has_braces => 0..file.text().len(),
        _ => file.line_span(top.line()).start..file.line_span(top.last_line_with_comments()).end,
    };
    let old = &[frame[0], &file.text()[part.clone()], frame[1]].concat();
    let lines = file.span_of(&(conditional.line()..=conditional.last_line_with_comments()));
    let zone = lines.start - part.start + frame[0].len()..lines.end - part.start + frame[0].len();
    let (opposites, style) = (
        Opposites::new(project, if member.is_some() || !has_braces { top } else { file.root() })?,
        has_braces.then(|| Style::of(file)),
    );
    let rewriter = Rewriter { joins_first: false, opposites: &opposites, width: file.width(), style };
    let attempt = |joins_first| rewritten(file, old, zone.clone(), Rewriter { joins_first, ..rewriter });
    let indentation = |text: &str| text.lines().map(|line| line.len() - line.trim_start().len()).sum::<usize>();
    let attempts: Vec<_> = [false, true].into_iter().filter_map(attempt).collect();
    // Where a guard needs lines for braces, less depth alone does not make up for them.
    let flatter = attempts.iter().find(|(new, _)| indentation(new) < indentation(old));
    let Some((new, after)) = flatter.or(attempts.iter().find(|(_, after)| *after < before && !has_braces)) else {
        return Err(conditional.remark(match before {
            1 => "no guard clause would make this flatter: nothing is nested in it",
            _ if has_braces => {
                "no guard clause would make this flatter: its branches are too short, work follows them, or its \
                 variables, comments or kinds of condition stand in the way"
            }
            _ => "no guard clause would make this flatter: work follows its branches, or comments stand in the way",
        }));
    };
    let kept = old[zone.end..].bytes().rev().zip(new[zone.start..].bytes().rev()).take_while(|(a, b)| a == b).count();
    let kept = (0..=kept).rev().find(|kept| old.is_char_boundary(old.len() - kept)).unwrap_or(0);
    let edit = (lines.start..part.end + frame[1].len() - kept, new[zone.start..new.len() - kept].to_owned());
    Ok(Flattening { conditional, last_line: conditional.last_line(), depths: [before, *after], edit })
}

/// The text once no rewrite fits any conditional in the zone, outermost first, and the depth of the zone then.
fn rewritten(like: &File, text: &str, mut zone: Range<usize>, rewriter: Rewriter) -> Option<(String, usize)> {
    let language = language_of(&like.path)?;
    let parse = |text: String| File::parse(&like.path, language, Arc::new(Source::of_text(text))).ok();
    let mut file = parse(text.into())?;
    for round in 0..MOST_REWRITES {
        let inside = || file.root().descendants().filter(|it| is_conditional(*it) && zone.contains(&it.span().start));
        let function = inside().next()?.function();
        let arms = inside()
            .filter(|it| it.function() == function)
            .flat_map(|it| [it].into_iter().chain(it.all(Role::Otherwise)));
        let first = inside().next().filter(|_| round == 0);
        let tried = |arm| {
            let edit = rewriter.rewrite(arm, Some(arm) == first)?;
            let next = parse(spliced(file.text(), 0..file.text().len(), std::slice::from_ref(&edit)));
            let is_whole = |next: &File| rewriter.style.is_none() || braces::keeps_remarks(&file, next, &edit.0);
            let is_whole = |next: &File| is_whole(next) && next.open_starts() >= file.open_starts();
            next.as_ref().is_none_or(is_whole).then_some((edit, next))
        };
        let Some(((span, with), next)) = arms.filter(|it| it.kind() == Kind::If).find_map(tried) else {
            return Some((file.text().into(), inside().map(depth).max().unwrap_or(0)));
        };
        zone.end = zone.end.max(span.end) + with.len() - span.len();
        file = next?;
    }
    None
}
