//! The graph of a function. It is built backwards, so that each piece knows what follows it.

use std::collections::HashMap;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, NodeId, Role};

use super::{Event, Jumps, Passage, Point, PointId};
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::source::is_word_part;

type Passages = HashMap<NodeId, Vec<Passage>>;

pub fn graph<'p>(project: &'p Project, owner: Node<'p>) -> (Vec<Point<'p>>, PointId, Passages) {
    let mut graph = Graph { project, owner, points: Vec::new(), passages: HashMap::new(), beyond: HashMap::new() };
    let (end, failure) = (graph.fork(owner, &[]), graph.fork(owner, &[]));
    let jumps = Jumps { on_return: end, on_break: end, on_continue: end, on_error: failure };
    let entry = graph.block(owner.child(Role::Body).or(Some(owner)), end, jumps);
    (graph.points, entry, graph.passages)
}

struct Graph<'p> {
    project: &'p Project,
    owner: Node<'p>,
    points: Vec<Point<'p>>,
    passages: Passages,
    /// What follows the end of each statement, past the ends of those around it.
    beyond: HashMap<PointId, PointId>,
}

/// Each method adds the points of some code that goes on to `next`, and returns the first.
impl<'p> Graph<'p> {
    fn fork(&mut self, at: Node<'p>, next: &[PointId]) -> PointId {
        self.points.push(Point { at, event: None, next: next.into() });
        self.points.len() - 1
    }

    fn event(&mut self, event: Event, name: Node<'p>, next: PointId) -> PointId {
        let Some(variable) = self.variable(name) else { return next };
        self.points.push(Point { at: name, event: Some((event, variable)), next: vec![next] });
        self.points.len() - 1
    }

    fn variable(&self, name: Node<'p>) -> Option<Binding<'p>> {
        name.binding().filter(|binding| binding.owner() == self.owner)
    }

    fn block(&mut self, block: Option<Node<'p>>, mut next: PointId, jumps: Jumps) -> PointId {
        for statement in Vec::from_iter(block.into_iter().flat_map(Node::children)).into_iter().rev() {
            let (end, beyond) = (self.fork(statement, &[next]), self.beyond.get(&next).copied().unwrap_or(next));
            self.beyond.insert(end, beyond);
            let first = self.statement(statement, end, jumps);
            let start = self.fork(statement, &[first]);
            self.passages.entry(statement.id).or_default().push(Passage { start, end, next: beyond, jumps });
            next = start;
        }
        next
    }

    fn statement(&mut self, node: Node<'p>, next: PointId, jumps: Jumps) -> PointId {
        match node.kind() {
            Kind::If => self.conditional(node, next, jumps),
            Kind::While | Kind::ForEach => self.repetition(node, next, jumps),
            Kind::Try => self.attempt(node, next, jumps),
            Kind::With => self.guarded(node, next, jumps),
            Kind::Switch => self.switch(node, next, jumps),
            Kind::Return => self.run(Some(node), jumps.on_return, jumps),
            Kind::Raise => self.run(Some(node), jumps.on_error, jumps),
            Kind::Break => jumps.on_break,
            Kind::Continue => jumps.on_continue,
            Kind::Declare => next,
            _ => self.run(Some(node), next, jumps),
        }
    }

    fn conditional(&mut self, node: Node<'p>, next: PointId, jumps: Jumps) -> PointId {
        let arms: Vec<Node> = std::iter::once(node).chain(node.all(Role::Otherwise)).collect();
        arms.into_iter().rev().fold(next, |otherwise, arm| {
            if arm.kind() == Kind::Block {
                return self.block(Some(arm), next, jumps);
            }
            let body = self.block(arm.child(Role::Body).or(arm.child(Role::MainBody)), next, jumps);
            let choice = self.fork(arm, &[body, otherwise, jumps.on_error]);
            self.run(arm.child(Role::Condition), choice, jumps)
        })
    }

    fn repetition(&mut self, node: Node<'p>, next: PointId, jumps: Jumps) -> PointId {
        let (head, condition) = (self.fork(node, &[]), node.child(Role::Condition));
        let body = self.block(node.child(Role::Body), head, Jumps { on_break: next, on_continue: head, ..jumps });
        let round = self.run(node.child(Role::Target), body, jumps);
        let done = self.block(node.child(Role::Otherwise), next, jumps);
        let is_endless = condition.is_some_and(|it| it.file.syntax.lists(Table::AlwaysTrue, it.text()));
        let choice = self.fork(node, &[round, if is_endless { round } else { done }, jumps.on_error]);
        self.points[head].next = vec![self.run(condition, choice, jumps)];
        self.run(node.child(Role::Value), head, jumps)
    }

    /// The ways out of code that is followed by `last`, whichever way it is left.
    fn through(&mut self, jumps: Jumps, mut last: impl FnMut(&mut Self, PointId) -> PointId) -> Jumps {
        let targets = [jumps.on_return, jumps.on_break, jumps.on_continue, jumps.on_error];
        let [on_return, on_break, on_continue, on_error] = targets.map(|target| last(self, target));
        Jumps { on_return, on_break, on_continue, on_error }
    }

    fn attempt(&mut self, node: Node<'p>, next: PointId, outer: Jumps) -> PointId {
        let finish = |graph: &mut Self, target| graph.block(node.child(Role::Finally), target, outer);
        let (next, jumps) = (finish(self, next), self.through(outer, finish));
        let mut on_error = jumps.on_error;
        for handler in Vec::from_iter(node.children().filter(|it| it.kind() == Kind::Handler)).into_iter().rev() {
            on_error = self.handler(handler, [next, on_error], jumps);
        }
        let otherwise = self.block(node.all(Role::Part).find(|it| it.kind() == Kind::Block), next, jumps);
        let body = self.block(node.child(Role::Body), otherwise, Jumps { on_error, ..jumps });
        // An error may come at any time, such as an interrupt.
        self.fork(node, &[body, on_error])
    }

    /// The name of the error is unset afterwards.
    fn handler(&mut self, handler: Node<'p>, [next, unmatched]: [PointId; 2], outer: Jumps) -> PointId {
        let (body, head): (Vec<Node>, Vec<Node>) = handler.children().partition(|it| it.kind() == Kind::Block);
        let alias = head.iter().flat_map(|it| it.descendants()).find(|it| it.is_write());
        let forget = |graph: &mut Self, target| alias.map_or(target, |name| graph.event(Event::Delete, name, target));
        let next = if handler.is(Manner::Partial) { self.fork(handler, &[next, unmatched]) } else { next };
        let (next, jumps) = (forget(self, next), self.through(outer, forget));
        let body = self.block(body.first().copied(), next, jumps);
        let matched = head.into_iter().rev().fold(body, |next, part| self.run(Some(part), next, outer));
        self.fork(handler, &[matched, unmatched])
    }

    fn guarded(&mut self, node: Node<'p>, next: PointId, outer: Jumps) -> PointId {
        let guards: Vec<Node> = node.children().filter(|it| it.kind() != Kind::Block).collect();
        let may_swallow = !guards.iter().all(|guard| lets_errors_out(self.project, *guard));
        let leave = |graph: &mut Self, target| graph.fork(node, &[target, outer.on_error]);
        let (done, mut jumps) = (leave(self, next), self.through(outer, leave));
        if may_swallow {
            jumps.on_error = done;
        }
        let body = self.block(node.child(Role::Body), done, jumps);
        let jumps_of = |index| if index == 0 { outer } else { jumps };
        guards.into_iter().enumerate().rev().fold(body, |next, (index, it)| self.run(Some(it), next, jumps_of(index)))
    }

    fn switch(&mut self, node: Node<'p>, next: PointId, jumps: Jumps) -> PointId {
        let mut otherwise = next;
        for case in Vec::from_iter(node.child(Role::Body).into_iter().flat_map(Node::children)).into_iter().rev() {
            let (patterns, guard): (Vec<Node>, Vec<Node>) =
                case.children().filter(|it| it.kind() != Kind::Block).partition(|it| it.kind() == Kind::Pattern);
            let mut first = self.block(case.child(Role::Body), next, jumps);
            for guard in guard {
                let choice = self.fork(case, &[first, otherwise]);
                first = self.run(Some(guard), choice, jumps);
            }
            let is_name =
                |it: Node| it.text().chars().all(is_word_part) && it.descendants().skip(1).all(Node::is_write);
            let takes_all = matches!(patterns[..], [only] if is_name(only) && !only.file.text()[only.span().end..].trim_start().starts_with(','));
            first = patterns.into_iter().fold(first, |next, pattern| self.run(Some(pattern), next, jumps));
            otherwise = if takes_all { first } else { self.fork(case, &[first, otherwise]) };
        }
        node.all(Role::Value).fold(otherwise, |next, subject| self.run(Some(subject), next, jumps))
    }

    /// An expression, a target or a simple statement. What is defined in it reads at once all that it may read later.
    fn run(&mut self, code: Option<Node<'p>>, mut next: PointId, jumps: Jumps) -> PointId {
        let Some(code) = code else { return next };
        let mut events = Vec::new();
        for name in code.descendants().filter(|name| self.variable(*name).is_some()) {
            let setter = name.ancestors().find(|it| !matches!(it.kind(), Kind::List | Kind::Spread)).unwrap_or(code);
            let is_own = name.is_write() && name.function() == code.function();
            if !is_own || matches!(setter.kind(), Kind::Update | Kind::Delete) {
                events.push((name.span().start, Event::Read, name));
            }
            match setter.kind() {
                _ if !is_own => {}
                Kind::Delete => events.push((name.span().end, Event::Delete, name)),
                Kind::Assign if setter.child(Role::Value).is_none() => {}
                _ => events.push((setter.span().end, Event::Write, name)),
            }
        }
        events.sort_by_key(|(at, ..)| *at);
        // Only a store into plain names is over once the first of them is set.
        let is_chain = code.child(Role::Value).is_some_and(|value| value.kind() == Kind::Assign);
        let is_plain_target =
            |it: Node| it.is_identifier() || it.kind() == Kind::List && it.children().all(Node::is_write) && !is_chain;
        let mut targets = code.descendants().filter(|it| it.role() == Role::Target);
        let is_inside_expression = |name: Node| {
            name.parent().kind() == Kind::Assign
                && name.ancestors().any(|it| code.contains(it) && it.kind() != Kind::Assign)
        };
        if code.kind() == Kind::Import || targets.any(|it| !is_plain_target(it) || is_inside_expression(it)) {
            next = self.fork(code, &[next, jumps.on_error]);
        }
        for (_, event, name) in events.into_iter().rev() {
            let done = self.event(event, name, next);
            let may_be_skipped =
                event == Event::Write && name.parent().kind() == Kind::Assign && name.is_conditional_in(code);
            next = if may_be_skipped { self.fork(name, &[done, next]) } else { done };
        }
        let is_harmless = |it: Node| {
            let is_given = it.binding().is_some_and(|it| it.parameter().is_some() && it.writes().count() == 1);
            let is_inert = matches!(it.kind(), Kind::Assign | Kind::Flag | Kind::Pass | Kind::Doc | Kind::Return);
            it.is_literal() || it.is_write() || is_given || is_inert
        };
        if code.descendants().all(is_harmless) { next } else { self.fork(code, &[next, jumps.on_error]) }
    }
}

/// A field counts as what the project always puts in it.
pub fn lets_errors_out<'p>(project: &'p Project, guard: Node<'p>) -> bool {
    let (file, value) = (guard.file, guard.child(Role::Value).filter(|_| guard.kind() == Kind::Alias).unwrap_or(guard));
    let is_plain = |it| matches!(project.value(it), Meaning::Made(by) if file.syntax.lists(Table::PlainGuards, &by));
    let is_field = value.child(Role::Object).is_some_and(|it| matches!(project.value(it), Meaning::Instance(_)));
    let files = if is_field && value.kind() == Kind::Member { project.mentioning(value.name()) } else { Vec::new() };
    let named = files.into_iter().flat_map(|file| file.named(value.name()));
    let mut stores = named.map(Node::expression).filter(|it| it.role() == Role::Target || it.is_write()).peekable();
    is_plain(value) || stores.peek().is_some() && stores.all(|it| it.assigned().is_some_and(is_plain))
}
