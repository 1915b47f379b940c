//! What an expression may hold, traced back through variables, fields, collections and calls.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Passing, Role};

use super::stores::{self, Stores};
use super::{narrowing, reflection};
use crate::bindings::Binding;

use crate::meaning::{Meaning, handed_back};
use crate::node::Node;
use crate::project::Project;

/// How many expressions one question may visit, and how many questions may wait for one another.
const MOST_STEPS: u32 = 400;
const MOST_NESTED: usize = 32;
const FEWEST_STEPS: u32 = 25;
/// How many collections inside one another are looked into.
const MOST_DEPTH: u32 = 3;

#[derive(Clone, Default)]
pub struct Origins<'p> {
    /// With `Unknown` among them, the others are only what it has been seen to hold.
    pub objects: Vec<Meaning<'p>>,
    /// The expressions that the trail ends in.
    pub ends: Vec<Node<'p>>,
    /// Whether values may also come from elsewhere than those.
    pub is_open: bool,
}

pub struct Tracer<'p> {
    project: &'p Project,
    members: Memo<(Node<'p>, &'p str), Stores<'p>>,
    arguments: Memo<Node<'p>, Vec<Node<'p>>>,
    borrowed: Memo<Node<'p>, Vec<Node<'p>>>,
    steps_left: Cell<u32>,
    /// What each question gets.
    allowance: Cell<u32>,
    asks_callers: bool,
    /// The questions that wait for an answer.
    asked: RefCell<Vec<Node<'p>>>,
}

impl<'p> Tracer<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self {
            project,
            members: RefCell::default(),
            arguments: RefCell::default(),
            borrowed: RefCell::default(),
            steps_left: Cell::new(0),
            allowance: Cell::new(MOST_STEPS),
            asks_callers: true,
            asked: RefCell::default(),
        }
    }

    /// Quicker, for those who treat an unknown origin as the worst: callers never make a parameter's origins known.
    pub fn without_callers(project: &'p Project) -> Self {
        Self { asks_callers: false, ..Self::new(project) }
    }

    pub fn origins(&self, expression: Node<'p>) -> Origins<'p> {
        self.steps_left.set(self.allowance.get());
        let found = self.search(expression);
        // Once a trail has been cut short a refusal is likely, and the others are not worth as much.
        if self.steps_left.get() == 0 {
            self.allowance.set((self.allowance.get() / 2).max(FEWEST_STEPS));
        }
        found
    }

    fn search(&self, expression: Node<'p>) -> Origins<'p> {
        let mut search =
            Search { tracer: self, project: self.project, seen: HashSet::new(), found: Origins::default() };
        if self.asked.borrow().contains(&expression) || self.asked.borrow().len() > MOST_NESTED {
            search.open();
        } else {
            self.asked.borrow_mut().push(expression);
            search.follow(expression, 0);
            self.asked.borrow_mut().pop();
        }
        search.found
    }
}

type Memo<Key, Value> = RefCell<HashMap<Key, Rc<Value>>>;

fn recall<Key: Hash + Eq, Value>(memo: &Memo<Key, Value>, key: Key, find: impl FnOnce() -> Value) -> Rc<Value> {
    memo.borrow_mut().entry(key).or_insert_with(|| Rc::new(find())).clone()
}

/// Throughout, `depth` is how many collections deep the value in question lies.
struct Search<'t, 'p> {
    tracer: &'t Tracer<'p>,
    project: &'p Project,

    seen: HashSet<(Node<'p>, u32)>,
    found: Origins<'p>,
}

impl<'p> Search<'_, 'p> {
    fn follow(&mut self, node: Node<'p>, depth: u32) {
        if !self.seen.insert((node, depth)) {
            return;
        }
        if depth > MOST_DEPTH {
            return self.open();
        }
        // A trail that is cut short may hide a stranger, so it counts as one.
        let Some(left) = self.tracer.steps_left.get().checked_sub(1) else {
            self.open();
            return self.add(Meaning::Made(String::new()));
        };
        self.tracer.steps_left.set(left);
        let parts = node.children().filter(|it| it.kind() != Kind::Operator && it.role() != Role::Condition);
        match node.kind() {
            Kind::Name(_) | Kind::Member => self.named(node, depth),
            Kind::Call => self.call(node, depth),
            Kind::If | Kind::Logic | Kind::Await | Kind::Pair => parts.for_each(|part| self.follow(part, depth)),
            Kind::Spread | Kind::SpreadKeywords => self.maybe(node.child(Role::Value), depth + 1),
            Kind::Index if node.all(Role::Key).all(|key| key.kind() != Kind::Slice) => {
                self.maybe(node.child(Role::Object), depth + 1)
            }
            Kind::Index if depth > 0 => self.maybe(node.child(Role::Object), depth),
            Kind::List | Kind::Map if depth > 0 => parts.for_each(|part| self.follow(part, depth - 1)),
            Kind::Comprehension if depth > 0 => self.maybe(node.child(Role::Body), depth - 1),
            Kind::Flag => {}
            _ => self.end(node, self.project.value(node), depth),
        }
    }

    fn maybe(&mut self, node: Option<Node<'p>>, depth: u32) {
        match node {
            Some(node) => self.follow(node, depth),
            None => self.open(),
        }
    }

    fn add(&mut self, object: Meaning<'p>) {
        if !self.found.objects.contains(&object) {
            self.found.objects.push(object);
        }
    }

    fn open(&mut self) {
        self.found.is_open = true;
        self.add(Meaning::Unknown);
    }

    fn end(&mut self, node: Node<'p>, object: Meaning<'p>, depth: u32) {
        if depth > 0 {
            return self.open();
        }
        self.found.ends.push(node);
        self.add(object);
    }

    fn objects(&self, expression: Option<Node<'p>>) -> Vec<Meaning<'p>> {
        expression.map_or(vec![Meaning::Unknown], |it| self.tracer.search(it).objects)
    }

    fn named(&mut self, node: Node<'p>, depth: u32) {
        if let Some(classes) = narrowing::tested_classes(self.project, node) {
            return classes.into_iter().for_each(|class| self.end(node, Meaning::Instance(class), depth));
        }
        let meaning = self.project.meaning(node);
        let is_shared = match &meaning {
            Meaning::Symbol(binding) if node.kind() != Kind::Member || binding.owner().kind() == Kind::File => {
                match narrowing::last_write(node) {
                    Some(write) => self.written(write, depth),
                    None => binding.writes().for_each(|write| self.written(write, depth)),
                }
                if depth > 0 {
                    self.filled(self.project.references(*binding).ok().as_deref(), depth);
                }
                binding.owner().kind() == Kind::File
            }
            Meaning::Symbol(_) | Meaning::Unknown if node.kind() == Kind::Member => return self.member(node, depth),
            _ => {
                self.end(node, meaning.clone(), depth);
                node.kind() == Kind::Member
            }
        };
        if is_shared && stores::may_be_patched(self.project, node.name()) {
            self.open();
        }
        // Any file can set a variable of a module.
        let accesses = if is_shared { stores::accesses(self.project, node.name()) } else { Vec::new() };
        for store in accesses.into_iter().filter(|it| it.role() == Role::Target) {
            if self.project.meaning(store) == meaning {
                self.written(store, depth);
            }
        }
    }

    /// Follows what a definition, parameter or target is given.
    fn written(&mut self, write: Node<'p>, depth: u32) {
        let parent = write.parent();
        match parent.kind() {
            Kind::Function | Kind::Class => match write.binding() {
                Some(binding) if reflection::plainly_decorated(self.project, parent).is_ok() => {
                    self.end(write, Meaning::Symbol(binding), depth);
                }
                _ => self.open(),
            },
            Kind::Parameter(passing) => self.parameter(parent, passing, depth),
            Kind::Assign => {
                self.annotated(parent);
                self.maybe(write.assigned(), depth);
            }
            Kind::ForEach => self.maybe(parent.child(Role::Value), depth + 1),
            Kind::Alias => {
                let value = parent.child(Role::Value);
                match value.and_then(|it| self.project.value(it).as_class()) {
                    Some(caught) => self.end(write, Meaning::Instance(caught), depth),
                    None => {
                        self.open();
                        self.maybe(value.filter(|_| parent.parent().kind() == Kind::With), depth);
                    }
                }
            }
            Kind::List if parent.parent().kind() == Kind::ForEach && parent.children().last() == Some(write) => {
                let is_paired = |it: &Node| it.file.syntax.lists(Table::Views, it.topic());
                let pairs = parent.parent().child(Role::Value);
                let counted = pairs.filter(|it| self.project.calls(*it, Table::Enumerate));
                self.open();
                self.maybe(pairs.filter(is_paired).or(counted.and_then(|it| it.positional().next())), depth + 1);
            }
            _ => self.open(),
        }
    }

    /// Follows what is put into a collection where it is used.
    fn filled(&mut self, uses: Option<&[Node<'p>]>, depth: u32) {
        let Some(uses) = uses else { return self.open() };
        for used in uses.iter().map(|it| it.expression()).filter(|it| !it.is_write() && it.role() != Role::Target) {
            let parent = used.parent();
            match parent.kind() {
                Kind::Index if parent.role() == Role::Target => {
                    self.open();
                    self.written(parent, depth - 1);
                }
                Kind::Member if parent.is_in(Table::Adders) => {
                    self.maybe(parent.call().and_then(|call| call.positional().last()), depth - 1);
                }
                Kind::ForEach | Kind::Index | Kind::Compare if depth == 1 => {}
                _ => self.open(),
            }
        }
    }

    /// Nothing enforces an annotation, so it only adds to what has been seen.
    fn annotated(&mut self, declaration: Node<'p>) {
        for part in declaration.child(Role::Annotation).into_iter().flat_map(Node::descendants) {
            let quoted = || part.sees(part.content()).filter(|_| part.kind() == Kind::Text).map(Binding::first);
            if let Some(class) = self.project.meaning(quoted().unwrap_or(part)).as_class() {
                self.open();
                self.add(Meaning::Instance(class));
            }
        }
    }

    fn parameter(&mut self, parameter: Node<'p>, passing: Passing, depth: u32) {
        let function = parameter.parent();
        match (passing, function.class()) {
            (Passing::Receiver, Some(class)) => return self.receiver(function, class, depth),
            (Passing::ClassReceiver, Some(class)) => return self.end(parameter, Meaning::SomeClass(class), depth),
            (_, Some(class)) if function.is_in(Table::Operators) => self.add(Meaning::Instance(class)),
            _ => {}
        }
        // Not every caller can be found.
        self.open();
        self.annotated(parameter);
        self.maybe(parameter.child(Role::Value), depth);
        if self.tracer.asks_callers {
            let arguments = recall(&self.tracer.arguments, parameter, || stores::arguments(self.project, parameter));
            arguments.iter().for_each(|argument| self.follow(*argument, depth));
        }
    }

    /// A method also runs on the objects of any class that borrows it.
    fn receiver(&mut self, method: Node<'p>, class: Node<'p>, depth: u32) {
        let project = self.project;
        self.end(method, Meaning::Instance(class), depth);
        let borrowed = recall(&self.tracer.borrowed, class, || stores::borrowed(project, class));
        for taken in borrowed.iter().filter(|it| it.name() == method.name()) {
            let target = taken.parent().child(Role::Target).and_then(|it| it.child(Role::Object));
            let other = taken.call().and_then(|call| call.positional().next()).or(target);
            let borrower = other.map_or(taken.class(), |it| project.value(it).class());
            if let Some(borrower) = borrower.filter(|it| !project.ancestors(*it).contains(&class)) {
                self.add(Meaning::Instance(borrower));
            }
        }
    }

    fn member(&mut self, access: Node<'p>, depth: u32) {
        let (project, name) = (self.project, access.name());
        for holder in self.objects(access.child(Role::Object)) {
            let Some(class) = holder.class() else {
                self.open();
                continue;
            };
            let stores = recall(&self.tracer.members, (class, name), || stores::of_member(project, class, name));
            if !stores.is_complete {
                self.open();
            }
            for &write in &stores.writes {
                if write.parent().all(Role::Decorator).any(|it| project.is(it, Table::Properties)) {
                    self.returned(write.parent(), depth);
                } else if write.parent().all(Role::Decorator).all(|it| it.kind() != Kind::Member) {
                    self.written(write, depth);
                } else {
                    self.open();
                }
            }
            if depth > 0 {
                self.open();
                self.filled(Some(&stores.accesses), depth);
            }
        }
    }

    fn call(&mut self, call: Node<'p>, depth: u32) {
        let (project, callee, first) = (self.project, call.child(Role::Callee), call.positional().next());
        let (object, lists) =
            (callee.and_then(|it| it.child(Role::Object)), |it| call.file.syntax.lists(it, call.topic()));
        if project.calls(call, Table::Copiers) || depth > 0 && project.calls(call, Table::SameElements) {
            return self.maybe(first, depth);
        }
        if lists(Table::Replacers) && call.file.syntax.is_private(call.topic()) && project.callee(call).is_none() {
            return self.maybe(object, depth);
        }
        let is_own =
            || project.mentioning(call.topic()).into_iter().flat_map(|it| it.named(call.topic())).any(Node::is_write);
        if lists(Table::OptionParsers) && call.all(Role::Argument).count() <= usize::from(first.is_some()) && !is_own()
        {
            return self.end(call, Meaning::Made(call.topic().into()), depth);
        }
        if lists(Table::Allocator) {
            let class = first.and_then(|it| project.value(it).as_class());
            return self.end(call, class.map_or(Meaning::Unknown, Meaning::Instance), depth);
        }
        for called in self.objects(callee) {
            match (called.as_class(), called) {
                (Some(class), _) => {
                    self.end(call, Meaning::Instance(class), depth);
                    let ancestors = project.ancestors(class);
                    let has_metaclass =
                        ancestors.iter().flat_map(|it| project.foreign_bases(*it)).any(|it| it.kind() == Kind::Keyword);
                    let allocator =
                        Project::hook(&ancestors, Table::Allocator).filter(|_| project.value(call) == Meaning::Unknown);
                    if let Some(allocator) = allocator {
                        self.returned(allocator.parent(), depth);
                    }
                    if has_metaclass || allocator.is_some() {
                        self.open();
                    }
                }
                (_, Meaning::Symbol(function)) => function.definitions().for_each(|it| self.returned(it, depth)),
                (_, Meaning::Outside(_)) if !lists(Table::Getters) => self.end(call, project.value(call), depth),
                (_, called) if lists(Table::Getters) => {
                    self.open();
                    self.maybe(if called == Meaning::Unknown { object } else { first }, depth + 1);
                }
                _ if lists(Table::Views) && depth > 0 => {
                    self.open();
                    self.maybe(object, depth);
                }
                _ => self.end(call, Meaning::Unknown, depth),
            }
        }
    }

    fn returned(&mut self, function: Node<'p>, depth: u32) {
        self.annotated(function);
        if function.descendants().any(|it| it.kind() == Kind::Yield) {
            self.open();
            handed_back(function, Kind::Yield).for_each(|value| self.follow(value, depth.saturating_sub(1)));
        }
        // A body that gives nothing stands for what others put in its place.
        if handed_back(function, Kind::Return).next().is_none() {
            self.open();
        }
        handed_back(function, Kind::Return).for_each(|value| self.follow(value, depth));
    }
}
