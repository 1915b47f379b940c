//! What holds on to a variable, or to its object, beyond the statement that mentions it.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Access, Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::passing::Analysis;
use crate::bindings::Binding;
use crate::flow::{Event, Point};
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

/// How many variables, parts and functions are followed in looking for an object with an end.
const LONGEST_TRAIL: u32 = 5;

impl<'p> Analysis<'_, 'p> {
    /// An inner function sees the variable itself, and one side would now see a copy.
    pub fn closures(&self, variable: Binding<'p>) -> Result<(), Remark> {
        let (flow, region, name) = (self.flow, self.region, variable.name());
        let changes = |point: &Point<'p>| point.changes(variable);
        let is_set_inside = variable.writes().any(|write| region.contains(write));
        for mention in variable.mentions().filter(|it| self.is_deferred(*it)) {
            let shares = if region.contains(mention) {
                let is_use = |point: &Point<'p>| changes(point) || point.does(Event::Read, variable);
                flow.find(&self.later, |point| {
                    let sets_later = point.at.is_write() || point.at.kind() != Kind::Name(Access::Read);
                    is_use(point) && (changes(point) || sets_later || mention.is_write())
                })
            } else {
                let since = flow.reach(flow.after(|point| point.at == mention), |_| false);
                let is_earlier = self.entries.iter().any(|entry| since[entry.start]);
                (is_earlier && (is_set_inside || mention.is_write())).then_some(mention)
            };
            if let Some(other) = shares {
                let (one, other) = (mention.line(), other.line());
                let place = if one == other { "these lines".into() } else { format!("line {other}") };
                return Err(mention
                    .remark(format!("an inner function shares `{name}` with {place}, and would lose sight of it")));
            }
        }
        Ok(())
    }

    /// Whether it stands in a function or lazy sequence that may be used at some later time.
    fn is_deferred(&self, mention: Node<'p>) -> bool {
        let passed_to = |node: Node<'p>, table| {
            let is_own = |name| self.project.mentioning(name).iter().flat_map(|it| it.named(name)).any(Node::is_write);
            let call = node.receiving_call().filter(|call| node.file.syntax.lists(table, call.topic()));
            let is_kept = node.parent().kind() == Kind::Keyword && !node.parent().is_in(Table::EagerCallers);
            let callee = call.and_then(|call| call.child(Role::Callee)).filter(|_| !is_kept)?;
            let is_foreign = matches!(self.project.meaning(callee), Meaning::Outside(_))
                || callee.child(Role::Object).is_some_and(|it| self.project.value(it) == Meaning::Plain)
                || callee.kind() == Kind::Member && !is_own(callee.name());
            call.filter(|_| is_foreign)
        };
        let is_used_up = |sequence: Node<'p>| {
            let outermost = std::iter::successors(Some(sequence), |it| passed_to(*it, Table::LazyWrappers)).last();
            outermost.is_some_and(|it| it.role() == Role::Argument && passed_to(it, Table::EagerConsumers).is_some())
        };
        mention.owners().take_while(|owner| *owner != self.region.owner).any(|owner| match owner.kind() {
            Kind::Comprehension => owner.is(Manner::Lazy) && !is_used_up(owner),
            Kind::Lambda => {
                passed_to(owner, Table::EagerCallers).is_none()
                    && !passed_to(owner, Table::LazyWrappers).is_some_and(is_used_up)
            }
            _ => true,
        })
    }

    /// Whether anything can tell when the object in the variable, or one in that, is let go of.
    pub fn has_lifetime(&self, variable: Binding<'p>) -> bool {
        let is_watched = |it: Node<'p>| {
            it.receiving_call().is_some_and(|call| self.project.calls(call, Table::Watchers))
                || it.role() == Role::Object && it.parent().is_in(Table::Watchers)
        };
        variable.mentions().any(is_watched) || holds_resource(self.project, variable, LONGEST_TRAIL)
    }
}

fn holds_resource<'p>(project: &'p Project, variable: Binding<'p>, trail: u32) -> bool {
    let added = variable.mentions().filter(|it| it.role() == Role::Object && it.parent().is_in(Table::Adders));
    let added = added.filter_map(|it| it.parent().call()?.positional().last());
    let stored = |it: Node<'p>| {
        let whole = std::iter::successors(Some(it), |it| Some(it.parent()).filter(|it| it.role() == Role::Target));
        whole.last()?.assigned()
    };
    variable.mentions().filter_map(stored).chain(added).any(|value| is_resource(project, value, trail))
}

fn is_resource<'p>(project: &'p Project, value: Node<'p>, trail: u32) -> bool {
    let (syntax, Some(trail)) = (value.file.syntax, trail.checked_sub(1)) else { return false };
    let ends = |class: Node<'p>| class.holds(syntax.table(Table::Destructor)).is_some();
    // A generator that was started runs its clean-up when it is let go of.
    let makes_one = |function: Node<'p>| {
        let own = || function.descendants().filter(|it| it.function() == Some(function));
        let cleans_up = |stop: Node| stop.ancestors().any(|it| matches!(it.kind(), Kind::Try | Kind::With));
        let mut returned = own().filter(|it| it.kind() == Kind::Return).filter_map(|it| it.child(Role::Value));
        own().filter(|it| it.kind() == Kind::Yield).any(cleans_up) || returned.any(|it| is_resource(project, it, trail))
    };
    match (value.kind(), project.meaning(value)) {
        (Kind::Call, Meaning::Made(maker)) if syntax.lists(Table::Lifetimes, &maker) => true,
        (Kind::Call, Meaning::Instance(class)) => project.ancestors(class).into_iter().any(ends),
        (Kind::Call, _) => {
            syntax.lists(Table::Lifetimes, value.topic()) || project.callee(value).is_some_and(makes_one)
        }
        (Kind::Name(_), _) => {
            value.binding().is_some_and(|it| it.owner().kind() == Kind::Function && holds_resource(project, it, trail))
        }
        (Kind::If | Kind::Logic | Kind::List | Kind::Map | Kind::Pair | Kind::Comprehension, _) => {
            let mut parts = value.children().filter(|it| it.role() != Role::Condition && it.kind() != Kind::ForEach);
            parts.any(|part| is_resource(project, part, trail))
        }
        _ => false,
    }
}
