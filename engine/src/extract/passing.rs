//! What has to go into a region and come out of it, and the ways in which it is left.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Access, Kind, Role};
use refactor_schemas::code::Remark;

use super::region::Region;
use crate::bindings::Binding;
use crate::flow::{Event, Flow, Marks, Passage, Point, PointId, lets_errors_out};
use crate::meaning::stars;
use crate::node::Node;
use crate::project::Project;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Return,
    Break,
    Continue,
    /// On to the next statement.
    Onward,
}

pub struct Exit<'p> {
    /// None for the region's end.
    pub jump: Option<Node<'p>>,
    pub way: Way,
    /// The results that have a value here. The others are not needed where it leads.
    pub known: Vec<Binding<'p>>,
    /// The points at which it is taken, and those that it leads to.
    points: Vec<PointId>,
    targets: Vec<PointId>,
}

#[derive(Default)]
pub struct Passing<'p> {
    pub parameters: Vec<Binding<'p>>,
    pub results: Vec<Binding<'p>>,
    /// Names of outer scopes that the new function has to declare.
    pub declared: Vec<(Access, &'p str)>,
    pub exits: Vec<Exit<'p>>,
    /// Those of the exits, in order.
    pub ways: Vec<Way>,
    /// Whether its end is the end of the function.
    pub is_tail: bool,
}

pub struct Analysis<'a, 'p> {
    pub project: &'p Project,
    pub flow: &'a Flow<'p>,
    pub region: &'a Region<'p>,
    pub entries: Vec<Passage>,
    /// What can run once the region has been left.
    pub later: Marks,
    passing: Passing<'p>,
}

impl<'p> Passing<'p> {
    pub fn of(project: &'p Project, flow: &Flow<'p>, region: &Region<'p>) -> Result<Self, Remark> {
        let reachable = flow.reachable();
        let entries: Vec<Passage> =
            flow.passages(region.first()).iter().filter(|it| reachable[it.start]).copied().collect();
        if entries.is_empty() {
            return Err(region.first().remark("these lines can never run"));
        }
        let mut analysis = Analysis { project, flow, region, entries, later: Vec::new(), passing: Self::default() };
        analysis.exits(&reachable)?;
        let mut seen = Vec::new();
        for name in region.nodes().filter(|node| matches!(node.kind(), Kind::Name(_))) {
            match name.binding().filter(|it| it.owner() == region.owner && is_local(*it)) {
                Some(variable) if seen.contains(&variable) => {}
                Some(variable) => {
                    seen.push(variable);
                    analysis.variable(variable, name)?;
                }
                None => analysis.outer_name(name)?,
            }
        }
        let mut passing = analysis.passing;
        // As the function itself has them, and then as they are first used.
        passing.parameters.sort_by_key(|it| it.parameter().map_or(usize::MAX, |parameter| parameter.id));
        passing.results.sort_by_key(|it| it.writes().find(|write| region.contains(*write)).map(|write| write.id));
        let in_finally = |jump: &Node| {
            jump.ancestors().take_while(|it| region.contains(*it)).any(|it| it.child(Role::Finally).is_some())
        };
        match region.jumps().find(in_finally).filter(|_| !passing.results.is_empty()) {
            Some(jump) => Err(jump.remark("a `finally` block runs after this, and may change what is handed back")),
            None => Ok(passing),
        }
    }
}

/// At the top of a file, only what the main program keeps to itself.
fn is_local(variable: Binding) -> bool {
    let is_private = || variable.mentions().all(|it| it.is_in_main() && it.owners().all(|by| !by.is_definition()));
    let has_namesake = || variable.first().is_in(Table::Builtins) || stars(variable.file).next().is_some();
    variable.owner().kind() != Kind::File || is_private() && !has_namesake()
}

impl<'p> Analysis<'_, 'p> {
    fn exits(&mut self, reachable: &Marks) -> Result<(), Remark> {
        let (flow, region, entries) = (self.flow, self.region, &self.entries);
        let ends = flow.passages(region.last());
        let is_like = |target: fn(&Passage) -> PointId| ends.iter().all(|end| end.next == target(end));
        let in_loop = region.jumps().any(|jump| jump.kind() == Kind::Continue);
        let (is_tail, ends_round) = (is_like(|it| it.jumps.on_return), in_loop && is_like(|it| it.jumps.on_continue));
        let exit = |jump, way, points: Vec<PointId>, targets| Exit {
            jump,
            way,
            known: Vec::new(),
            points: points.into_iter().filter(|it| reachable[*it]).collect(),
            targets,
        };
        let mut exits = Vec::new();
        for jump in region.jumps() {
            let (way, target): (Way, fn(&Passage) -> PointId) = match jump.kind() {
                Kind::Return => (Way::Return, |it| it.jumps.on_return),
                Kind::Break => (Way::Break, |it| it.jumps.on_break),
                _ => (if ends_round { Way::Onward } else { Way::Continue }, |it| it.jumps.on_continue),
            };
            let points = flow.passages(jump).iter().map(|it| it.start).collect();
            exits.push(exit(Some(jump), way, points, entries.iter().map(target).collect()));
        }
        let way = if is_tail && exits.iter().any(|it| it.way == Way::Return) { Way::Return } else { Way::Onward };
        let end = exit(None, way, ends.iter().map(|it| it.end).collect(), ends.iter().map(|it| it.next).collect());
        exits.extend(Some(end).filter(|end| !end.points.is_empty()));

        let targets = exits.iter().flat_map(|exit| exit.targets.clone());
        self.later = flow.reach(targets.chain(entries.iter().map(|it| it.jumps.on_error)), |_| false);
        let mut ways: Vec<Way> = exits.iter().map(|exit| exit.way).collect();
        ways.sort();
        ways.dedup();
        if ways.len() > 2 {
            return Err(region.first().remark("these lines are left in three different ways; take fewer of them"));
        }
        self.passing = Passing { exits, ways, is_tail, ..Passing::default() };
        Ok(())
    }

    /// The points inside the region that are reached from `starts`, and the first ones outside it.
    fn reach_inside(&self, starts: Vec<PointId>, stops: impl Fn(&Point<'p>) -> bool) -> Marks {
        self.flow.reach(starts, |point| !self.region.contains(point.at) || stops(point))
    }

    /// `first` is its first mention in the region.
    fn variable(&mut self, variable: Binding<'p>, first: Node<'p>) -> Result<(), Remark> {
        let (flow, region, name) = (self.flow, self.region, variable.name());
        let refuse = |at: Node, reason: &str| Err(at.remark(format!("`{name}` {reason}")));
        self.closures(variable)?;
        let states = flow.states(variable);
        let at_entry = |marks: &Marks| self.entries.iter().any(|entry| marks[entry.start]);
        let inside = |point: &Point| region.contains(point.at);
        let untouched = self.reach_inside(self.entries.iter().map(|it| it.start).collect(), |it| it.changes(variable));
        let read = flow.find(&untouched, |point| inside(point) && point.does(Event::Read, variable));
        let write = variable.writes().find(|write| region.contains(*write));
        let own_writes = || variable.writes().filter(|it| it.function() == region.first().function());
        let has_lifetime = self.has_lifetime(variable);

        let mut is_needed = read.is_some();
        if let Some(write) = write {
            let changed = self.reach_inside(flow.after(|point| inside(point) && point.changes(variable)), |_| false);
            let mut failures = self.entries.iter().map(|entry| entry.jumps.on_error);
            if failures.any(|failure| changed[failure] && states.live[failure]) {
                return refuse(write, "is set here, and code outside these lines reads it after an error in them");
            }
            let is_deleted = |it: Node| it.ancestors().any(|it| it.kind() == Kind::Delete);
            let is_released = has_lifetime || variable.writes().any(|it| region.contains(it) && is_deleted(it));
            if is_released && at_entry(&states.set) && (!has_lifetime || !self.later[self.entries[0].start]) {
                return refuse(write, "lets go of its object here, which the caller would still hold");
            }
            let is_live = |exit: &Exit| !exit.points.is_empty() && exit.targets.iter().any(|it| states.live[*it]);
            let is_known = |exit: &Exit| !exit.points.iter().any(|point| states.unset[*point]);
            let is_kept = |exit: &Exit| exit.points.iter().any(|point| untouched[*point]);
            let exits = &mut self.passing.exits;
            let is_result = exits.iter().any(|exit| is_live(exit) || has_lifetime && exit.way != Way::Return);
            if exits.iter().any(|exit| is_live(exit) && !is_known(exit)) {
                let guards = write.ancestors().filter(|it| it.kind() == Kind::With && region.contains(*it));
                let mut guards = guards.filter_map(|it| it.children().next());
                let aside = match guards.find(|guard| !lets_errors_out(self.project, *guard)) {
                    Some(guard) => format!(" (`{}` may swallow an error)", guard.text()),
                    None => String::new(),
                };
                let reason = format!("is set only on some ways through these lines{aside}, and is read after them");
                return refuse(write, &reason);
            }
            if exits.iter().any(|exit| is_live(exit) && exit.way == Way::Return) {
                return refuse(write, "is set here, and is read while the function returns");
            }
            if has_lifetime && exits.iter().any(|exit| exit.way != Way::Return && (is_kept(exit) || !is_known(exit))) {
                return refuse(write, "may keep an object alive, and is set only on some ways through these lines");
            }
            is_needed |= exits.iter().any(|exit| is_live(exit) && is_kept(exit));
            if is_result {
                let has_value = |exit: &&mut Exit| is_known(exit) && (is_needed || !is_kept(exit));
                exits.iter_mut().filter(has_value).for_each(|exit| exit.known.push(variable));
                self.passing.results.push(variable);
            } else if let Some(stray) = variable.mentions().find(|it| !region.contains(*it))
                && own_writes().all(|it| region.contains(it))
            {
                return refuse(stray, "would no longer be a variable of this function");
            }
        }
        let is_given = is_needed && at_entry(&states.set);
        // To pass it is to read it, so that must fail no sooner than it does now.
        if is_given
            && at_entry(&states.unset)
            && !read.is_some_and(|it| it.comes_first_in(region.first()) && region.first().contains(it))
        {
            return refuse(read.unwrap_or(first), "may have no value yet when these lines start");
        }
        if !is_given && !own_writes().any(|it| region.contains(it)) {
            return refuse(first, "never has a value here");
        }
        self.passing.parameters.extend(is_given.then_some(variable));
        Ok(())
    }

    /// A name that belongs to no variable of the function itself.
    fn outer_name(&mut self, mention: Node<'p>) -> Result<(), Remark> {
        let (region, name) = (self.region, mention.text());
        let is_own = |it: &Node| it.scope() == region.first().scope();
        let declares = |it: &Node| is_own(it) && it.parent().kind() == Kind::Declare;
        let is_here = |it: &Node| region.owner.contains(*it) && it.kind() != Kind::Label;
        let others = || mention.file.named(name).filter(is_here);
        if declares(&mention) {
            let outside = others().find(|it| !region.contains(*it));
            return outside
                .map_or(Ok(()), |it| Err(it.remark(format!("this `{name}` needs a declaration that would move"))));
        }
        let is_set = mention.is_write() && mention.binding().is_some_and(|it| !region.contains(it.owner()));
        let access = match others().find(declares).map(|it| (region.contains(it), it.kind())) {
            Some((false, Kind::Name(access))) if is_set || region.owner.function().is_some() => access,
            None if is_set && region.owner.kind() == Kind::File => Access::Global,
            _ => return Ok(()),
        };
        if is_set && mention.parent().child(Role::Annotation).is_some() && mention.role() == Role::Target {
            return Err(mention.remark(format!("a function cannot give the file's `{name}` a type")));
        }
        let declared = &mut self.passing.declared;
        declared.extend(Some((access, name)).filter(|it| !declared.contains(it)));
        Ok(())
    }
}
