//! What holds on to a variable, or to its object, beyond the statement that mentions it.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Access, Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::passing::Analysis;
use crate::bindings::Binding;
use crate::flow::{Event, Point};
use crate::meaning::Meaning;
use crate::node::Node;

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
            let call = node.receiving_call().filter(|call| self.project.callee(*call).is_none());
            call.filter(|call| node.file.syntax.lists(table, call.topic()))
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

    /// Whether anything can tell when the object in the variable is let go of.
    pub fn has_lifetime(&self, variable: Binding<'p>) -> bool {
        let (project, syntax) = (self.project, variable.file.syntax);
        let ends = |class: Node<'p>| class.holds(syntax.table(Table::Destructor)).is_some();
        let is_resource = |value: Node<'p>| match project.value(value) {
            Meaning::Made(maker) => syntax.lists(Table::Lifetimes, &maker),
            Meaning::Instance(class) => value.kind() == Kind::Call && project.ancestors(class).into_iter().any(ends),
            _ => false,
        };
        let is_watched = |it: Node<'p>| it.receiving_call().is_some_and(|call| project.calls(call, Table::Watchers));
        variable.writes().filter_map(Node::assigned).any(is_resource) || variable.mentions().any(is_watched)
    }
}
