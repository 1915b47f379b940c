//! Finding the lines that are most worth a function of their own.

use std::cell::OnceCell;

use refactor_languages::tree::{Kind, Passing as Passed, Role};

use super::hazards;
use super::passing::Passing;
use super::region::Region;
use crate::flow::Flow;
use crate::fragments::{complexity, decisions};
use crate::node::Node;
use crate::project::Project;
use crate::{compiled, lexical};

/// A function of this complexity is left as it is.
const PLAIN_ENOUGH: u32 = 5;
const MOST_PARAMETERS: usize = 4;
const MOST_RESULTS: usize = 2;
const MOST_STATEMENTS: usize = 12;
const FEWEST_LINES: u32 = 3;

pub struct Lines<'p> {
    pub first: Node<'p>,
    pub last_line: u32,
    pub decisions: u32,
    pub traffic: Traffic,
}

/// What goes into some lines and comes out of them.
pub struct Traffic {
    pub parameters: Vec<String>,
    pub results: Vec<String>,
    /// Whether they have to tell their caller which way to go.
    pub forks: bool,
}

/// Ranges that do not overlap, in source order: the best ones, until what remains is plain enough.
pub fn good_ranges<'p>(project: &'p Project, function: Node<'p>) -> Vec<Lines<'p>> {
    let total = complexity(function);
    if total <= PLAIN_ENOUGH {
        return Vec::new();
    }
    let (compiled, flow, mut scored) = (project.compiled(&function.file.path), OnceCell::new(), Vec::new());
    let is_lexical = function.file.syntax.lexical().is_some();
    let traffic = |region: &Region<'p>| match compiled {
        Some(compiled) => compiled::extract::traffic(compiled, region),
        None if is_lexical => lexical::traffic(region),
        None => traffic(project, flow.get_or_init(|| Flow::of(project, function)), region),
    };
    let blocks = function.descendants().filter(|it| it.kind() == Kind::Block && it.owners().next() == Some(function));
    for block in blocks.filter(|block| decisions(*block) > 0) {
        let all: Vec<Node> = block.children().filter(|it| it.is_statement()).collect();
        let runs = (1..=MOST_STATEMENTS).flat_map(|length| all.windows(length));
        scored.extend(runs.filter_map(|statements| rate(statements, total, traffic)));
    }
    scored.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
    let (mut chosen, mut left) = (Vec::<Lines>::new(), total);
    for (_, statements, lines) in scored {
        let overlaps = |other: &Lines| other.first.line() <= lines.last_line && lines.first.line() <= other.last_line;
        let is_safe = || compiled.is_some() || is_lexical || hazards::none(project, function, &statements).is_ok();
        if left > PLAIN_ENOUGH && !chosen.iter().any(overlaps) && is_safe() {
            left -= lines.decisions;
            chosen.push(lines);
        }
    }
    chosen.sort_by_key(|lines| lines.first.id);
    chosen
}

fn traffic<'p>(project: &'p Project, flow: &Flow<'p>, region: &Region<'p>) -> Option<Traffic> {
    let passing = Passing::of(project, flow, region).ok().filter(|it| it.parameters.len() <= MOST_PARAMETERS)?;
    let is_object =
        |it: Option<Node>| matches!(it.and_then(Node::passing), Some(Passed::Receiver | Passed::ClassReceiver));
    let given = passing.parameters.iter().filter(|it| !is_object(it.parameter()));
    Some(Traffic {
        parameters: given.map(|it| it.name().into()).collect(),
        results: passing.results.iter().map(|it| it.name().into()).collect(),
        forks: passing.ways.len() > 1,
    })
}

fn rate<'p>(
    run: &[Node<'p>],
    total: u32,
    traffic_of: impl Fn(&Region<'p>) -> Option<Traffic>,
) -> Option<(f32, Vec<Node<'p>>, Lines<'p>)> {
    let (first, last) = (run[0], run[run.len() - 1]);
    let moved: u32 = run.iter().map(|statement| decisions(*statement)).sum();
    let is_whole_lines = last.next_sibling().is_none_or(Node::starts_line);
    let is_movable = !run.iter().any(|it| it.is_definition() || matches!(it.kind(), Kind::Doc | Kind::Declare));
    if moved == 0
        || moved + 1 >= total
        || last.last_line() + 1 - first.line() < FEWEST_LINES
        || !is_whole_lines
        || !is_movable
    {
        return None;
    }
    let region = Region::of(run.into(), first.line()).ok()?;
    let traffic = traffic_of(&region)?;
    let Traffic { parameters, results, forks } = &traffic;
    // Lines that have to tell their caller which way to go read worse than before, unless they only find a reason.
    let is_check = results.is_empty() && region.jumps().all(|it| it.child(Role::Value).is_some_and(Node::is_literal));
    if parameters.len() > MOST_PARAMETERS || results.len() > MOST_RESULTS || *forks && !is_check {
        return None;
    }

    // What counts is how far the worse of the two functions comes down.
    let gain =
        if moved < PLAIN_ENOUGH { moved as f32 } else { moved.min(total - moved).max(PLAIN_ENOUGH - 1) as f32 - 1.5 };
    let cost = 0.3 * parameters.len() as f32 + 0.5 * results.len().pow(2) as f32 + if *forks { 1.5 } else { 0.0 };
    let lines = Lines { first, last_line: last.last_line(), decisions: moved, traffic };
    let score = gain - cost + cohesion(run);
    (score > -1.0).then_some((score, region.statements, lines))
}

/// High for a short, whole paragraph whose statements work on the same things.
fn cohesion(run: &[Node]) -> f32 {
    let starts_paragraph =
        |it: Node| it.id == it.parent().id + 1 || it.file.is_blank(it.line() - 1) || it.file.is_comment(it.line() - 1);
    let edges =
        [Some(run[0]), run[run.len() - 1].next_sibling()].into_iter().filter(|it| it.is_none_or(starts_paragraph));
    let breaks = run[1..].iter().filter(|it| it.file.is_blank(it.first_line_with_comments() - 1));
    let strangers = (1..run.len()).filter(|index| !shares_work(run[index - 1], &run[*index..]));
    0.3 * edges.count() as f32 - breaks.count() as f32 - 0.8 * strangers.count() as f32 - 0.05 * run.len() as f32
}

/// Whether a statement sets a variable or field that one of those after it uses.
fn shares_work(statement: Node, later: &[Node]) -> bool {
    let mut set = statement.descendants().filter(|it| it.role() == Role::Target);
    set.any(|target| later.iter().flat_map(|it| it.descendants()).any(|it| it.text() == target.text()))
}
