//! In which orders a function can read and set its variables.

mod build;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use build::lets_errors_out;
use refactor_languages::tree::NodeId;

use crate::bindings::Binding;
use crate::node::Node;
use crate::project::Project;

pub type PointId = usize;
/// By point.
pub type Marks = Vec<bool>;

pub struct Flow<'p> {
    points: Vec<Point<'p>>,
    entry: PointId,
    /// By statement. One in a `finally` block has a passage for each way into that block.
    passages: HashMap<NodeId, Vec<Passage>>,
    earlier: Vec<Vec<PointId>>,
    /// By the first write of each variable.
    states: RefCell<HashMap<NodeId, Rc<States>>>,
}

pub struct Point<'p> {
    pub at: Node<'p>,
    event: Option<(Event, Binding<'p>)>,
    next: Vec<PointId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Read,
    Write,
    Delete,
}

/// One run through a statement.
#[derive(Clone, Copy)]
pub struct Passage {
    pub start: PointId,
    /// Reached only by going on to the next statement.
    pub end: PointId,
    pub next: PointId,
    pub jumps: Jumps,
}

/// Where each way of leaving a statement early leads.
#[derive(Clone, Copy)]
pub struct Jumps {
    pub on_return: PointId,
    pub on_break: PointId,
    pub on_continue: PointId,
    pub on_error: PointId,
}

/// What may hold of one variable just before each point.
pub struct States {
    /// Its value may still be read.
    pub live: Marks,
    pub unset: Marks,
    pub set: Marks,
}

impl<'p> Point<'p> {
    pub fn does(&self, event: Event, variable: Binding<'p>) -> bool {
        self.event == Some((event, variable))
    }

    pub fn changes(&self, variable: Binding<'p>) -> bool {
        self.does(Event::Write, variable) || self.does(Event::Delete, variable)
    }
}

impl<'p> Flow<'p> {
    /// `owner` is a function, or the top of a file.
    pub fn of(project: &'p Project, owner: Node<'p>) -> Self {
        let (points, entry, passages) = build::graph(project, owner);
        let mut earlier = vec![Vec::new(); points.len()];
        for (id, point) in points.iter().enumerate() {
            point.next.iter().for_each(|next| earlier[*next].push(id));
        }
        Self { points, entry, passages, earlier, states: RefCell::default() }
    }

    pub fn passages(&self, statement: Node) -> &[Passage] {
        self.passages.get(&statement.id).map_or(&[], Vec::as_slice)
    }

    /// The points that can be arrived at, without going on from one that `stops`.
    pub fn reach(&self, starts: impl IntoIterator<Item = PointId>, stops: impl Fn(&Point<'p>) -> bool) -> Marks {
        self.spread(starts, |id| if stops(&self.points[id]) { &[] } else { &self.points[id].next }, |_| true)
    }

    pub fn reachable(&self) -> Marks {
        self.reach([self.entry], |_| false)
    }

    /// The points that come straight after those that `fit`.
    pub fn after(&self, fits: impl Fn(&Point<'p>) -> bool) -> Vec<PointId> {
        self.points.iter().filter(|point| fits(point)).flat_map(|point| point.next.clone()).collect()
    }

    /// The first marked point in the source that `fits`.
    pub fn find(&self, marks: &Marks, fits: impl Fn(&Point<'p>) -> bool) -> Option<Node<'p>> {
        let found = self.points.iter().zip(marks).filter(|(point, marked)| **marked && fits(point));
        found.map(|(point, _)| point.at).min_by_key(|at| at.id)
    }

    pub fn states(&self, variable: Binding<'p>) -> Rc<States> {
        let work_out = || {
            let reads = (0..self.points.len()).filter(|id| self.points[*id].does(Event::Read, variable));
            let live = self.spread(reads, |id| &self.earlier[id], |id| !self.points[id].changes(variable));
            let since = |event, is_initial: bool| {
                let starts = self.after(|point| point.does(event, variable)).into_iter();
                self.reach(starts.chain(is_initial.then_some(self.entry)), |point| point.changes(variable))
            };
            let is_given = variable.parameter().is_some();
            Rc::new(States { live, unset: since(Event::Delete, !is_given), set: since(Event::Write, is_given) })
        };
        self.states.borrow_mut().entry(variable.first().id).or_insert_with(work_out).clone()
    }

    fn spread<'a>(
        &'a self,
        starts: impl IntoIterator<Item = PointId>,
        neighbours: impl Fn(PointId) -> &'a [PointId],
        admits: impl Fn(PointId) -> bool,
    ) -> Marks {
        let (mut marks, mut pending) = (vec![false; self.points.len()], Vec::from_iter(starts));
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut marks[id], true) {
                pending.extend(neighbours(id).iter().filter(|other| admits(**other)));
            }
        }
        marks
    }
}
