//! What keeps code from being tested repeatably, and the smallest seam for each.

mod declared;

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use refactor_languages::seam::Obstacle;
use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{Kind, Manner, Passing, Role};
use refactor_schemas::code::Blocker;
use refactor_schemas::code::BlockerKind::{self, *};

use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

const OUTSIDE_KINDS: [BlockerKind; 7] = [Clock, Randomness, Environment, Files, Network, Database, Process];
const LONGEST_QUOTE: usize = 60;
/// How many of a kind are listed from other files, where static calls lead from each class to most others.
const MOST_ELSEWHERE: usize = 3;

pub struct Blockers<'p> {
    project: &'p Project,
    known: HashMap<Node<'p>, Direct<'p>>,
    /// By the root of a file, its own effects at import, and the files that it imports then.
    loading: HashMap<Node<'p>, (Vec<Node<'p>>, Vec<&'p File>)>,
}

/// What a piece of code does itself, and the project's code that it calls.
#[derive(Default)]
struct Direct<'p> {
    found: Vec<(Node<'p>, BlockerKind)>,
    callees: Vec<Node<'p>>,
    /// Each call that builds an object, with its class.
    built: Vec<(Node<'p>, Node<'p>)>,
    /// Each call of another class's static method, with that method.
    statics: Vec<(Node<'p>, Node<'p>)>,
}

impl<'p> Blockers<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, known: HashMap::default(), loading: HashMap::default() }
    }

    /// Those of a class or function and of all that it calls, its own first.
    pub fn of(&mut self, node: Node<'p>) -> Vec<Blocker> {
        let mut found = self.reached(node);
        found.extend(self.collaborators(node));
        found.sort_by_key(|(at, _)| (!node.contains(*at), &at.file.path, at.span().start));
        let mut blockers: Vec<Blocker> = Vec::new();
        for blocker in found.into_iter().map(|(at, kind)| blocker(at, kind)) {
            let is_repeat = |it: &Blocker| {
                let is_same_spot =
                    if it.kind == GlobalState { it.what == blocker.what } else { it.line == blocker.line };
                it.path == blocker.path && it.kind == blocker.kind && is_same_spot
            };
            let is_far = |it: &&Blocker| it.path != node.file.path && it.kind == blocker.kind;
            let is_one_too_many = node.file.syntax.is_all_in_classes()
                && is_far(&&blocker)
                && blockers.iter().filter(is_far).count() >= MOST_ELSEWHERE;
            if !is_one_too_many && !blockers.iter().any(is_repeat) {
                blockers.push(blocker);
            }
        }
        blockers
    }

    /// Its own, and of each other kind the one that the fewest calls lead to.
    pub fn nearest(&mut self, node: Node<'p>) -> Vec<Blocker> {
        let mut found = self.direct(node).found.clone();
        found.extend(self.collaborators(node));
        found.sort_by_key(|(at, _)| at.id);
        found.dedup_by_key(|(at, kind)| (at.line(), *kind));
        for (at, kind) in self.reached(node) {
            if found.iter().all(|(_, known)| *known != kind) {
                found.push((at, kind));
            }
        }
        found.into_iter().map(|(at, kind)| blocker(at, kind)).collect()
    }

    /// In compiled code a test can script a whole method, but no connection that the method itself opens.
    pub fn needs_an_edit(&mut self, node: Node<'p>) -> bool {
        let is_fixed = |(at, kind): &(Node, _)| matches!(kind, Network | Database | Process) && !is_passed(*at);
        node.file.syntax.is_all_in_classes() && self.direct(node).found.iter().any(is_fixed)
    }

    /// What importing the file does to the world, also through the project's files that it imports. Nearest first.
    pub fn at_import(&mut self, file: &'p File) -> impl Iterator<Item = Blocker> {
        let (mut seen, mut pending) = (HashSet::from_iter([&file.path]), VecDeque::new());
        pending.extend((!file.syntax.is_all_in_classes()).then_some(file));
        let next_file = move || {
            let file = pending.pop_front()?;
            if !self.loading.contains_key(&file.root()) {
                let loading = (self.effects_of_loading(file), loaded_by(self.project, file).collect());
                self.loading.insert(file.root(), loading);
            }
            let (effects, loaded) = &self.loading[&file.root()];
            pending.extend(loaded.iter().copied().filter(|it| seen.insert(&it.path)));
            Some(effects.clone())
        };
        std::iter::from_fn(next_file).flatten().map(|at| blocker(at, ImportEffect))
    }

    fn effects_of_loading(&mut self, file: &'p File) -> Vec<Node<'p>> {
        let mut effects: Vec<_> = self.direct(file.root()).found.iter().map(|(at, _)| *at).collect();
        for call in file.root().descendants().filter(|node| node.kind() == Kind::Call && runs_on_loading(*node)) {
            let reached = self.project.callee(call).map(|callee| self.reached(callee)).unwrap_or_default();
            effects.extend(reached.iter().any(|(_, kind)| *kind != GlobalState).then_some(call));
        }
        effects
    }

    fn collaborators(&mut self, node: Node<'p>) -> Vec<(Node<'p>, BlockerKind)> {
        let mut built = self.direct(node).built.clone();
        built.retain(|&(call, class)| {
            // An object that touches nothing outside is data, unless it is kept to do work later.
            let is_work = |it: Node| it.kind() == Kind::Function && !it.is_constructor() && !it.is(Manner::Property);
            let works = class.descendants().any(|it| is_work(it) && it.file.syntax.objection_to(it.name()).is_none());
            !class.contains(call) && (is_kept(call) && works || !self.reached(class).is_empty())
        });
        let mut statics = self.direct(node).statics.clone();
        statics.retain(|(_, method)| !self.reached(*method).is_empty());
        built.into_iter().chain(statics).map(|(call, _)| (call, HiddenCollaborator)).collect()
    }

    /// Nearest first.
    fn reached(&mut self, start: Node<'p>) -> Vec<(Node<'p>, BlockerKind)> {
        let (mut seen, mut pending, mut found) = (HashSet::from_iter([start]), VecDeque::from([start]), Vec::new());
        while let Some(node) = pending.pop_front() {
            let direct = self.direct(node);
            found.extend(&direct.found);
            pending.extend(direct.callees.iter().filter(|callee| seen.insert(**callee)));
        }
        found
    }

    fn direct(&mut self, node: Node<'p>) -> &Direct<'p> {
        self.known.entry(node).or_insert_with(|| scan(self.project, node))
    }
}

fn runs_on_loading(node: Node) -> bool {
    node.runs_at_import() && !node.is_in_main()
}

fn loaded_by<'p>(project: &'p Project, file: &'p File) -> impl Iterator<Item = &'p File> {
    let imports = file.tree.imports.iter().filter(|import| runs_on_loading(file.node(import.bound)));
    let paths = imports.flat_map(|import| {
        let module = if let Found::Path(path) = project.find_module(file, &import.module) { Some(path) } else { None };
        let member = if let Meaning::Module(path) = project.imported(file, import) { Some(path) } else { None };
        module.into_iter().chain(member)
    });
    paths.filter_map(|path| project.file(&path).ok())
}

/// The calls in a class or function that could come from a parameter instead, in source order.
pub fn dependencies<'p>(project: &'p Project, node: Node<'p>) -> Vec<(Node<'p>, BlockerKind)> {
    let mut blockers = Blockers::new(project);
    let mut found = blockers.direct(node).found.clone();
    // A call on an object that the code holds has its seam where that object comes from.
    let is_static = |call: Node<'p>| {
        let property = Some(call).filter(|it| it.file.syntax.is_all_in_classes());
        call.child(Role::Callee).or(property).is_some_and(|it| matches!(project.meaning(it), Meaning::Outside(_)))
    };
    found.retain(|(at, kind)| matches!(kind, Clock | Randomness | Network | Database) && is_static(*at));
    found.extend(blockers.collaborators(node));
    found.sort_by_key(|(at, _)| at.id);
    found
}

/// Of a file, only what runs at import. Of a definition, only what runs when it is called.
fn scan<'p>(project: &'p Project, whole: Node<'p>) -> Direct<'p> {
    if whole.file.syntax.is_all_in_classes() {
        return declared::scan(project, whole);
    }
    let at_import = whole.kind() == Kind::File;
    let runs = |node: &Node| node.runs_at_import() == at_import && !(at_import && node.is_in_main());
    let is_use = |node: &Node| matches!(node.kind(), Kind::Name(_) | Kind::Member) && node.role() != Role::Name;
    let mut direct = Direct::default();
    for node in whole.descendants().filter(is_use).filter(runs) {
        let (meaning, shown) = (project.meaning(node), node.call().unwrap_or(node));
        // The whole of `os.environ.get` is judged, and not each part again.
        let is_part = node.role() == Role::Object && node.parent().kind() == Kind::Member;
        match &meaning {
            Meaning::Outside(name) if !is_part => {
                let complains = || node.ancestors().any(|it| it.kind() == Kind::Handler);
                let prints = at_import && node.file.syntax.lists(Table::Output, name) && !complains();
                direct
                    .found
                    .extend(outside_kind(node, name).or(prints.then_some(ImportEffect)).map(|kind| (shown, kind)));
            }
            Meaning::Symbol(binding) if !at_import && is_shared_state(project, *binding, node) => {
                direct.found.push((node, GlobalState));
            }
            Meaning::Symbol(binding) if meaning.as_class().is_none() => direct.callees.extend(binding.definitions()),
            Meaning::Unknown if node.kind() == Kind::Member => member(project, node, &mut direct),
            _ => {}
        }
        if let Some((call, class)) = node.call().zip(meaning.as_class()) {
            direct.callees.extend(project.constructors(class));
            direct.built.extend((call.parent().kind() != Kind::Raise).then_some((call, class)));
        }
    }
    direct
}

fn outside_kind(node: Node, name: &str) -> Option<BlockerKind> {
    let arguments = node.call().map(|call| call.all(Role::Argument).count());
    let counted = arguments.map(|count| format!("{name}({})", vec!["_"; count].join(",")));
    let lists =
        |table| [Some(name), counted.as_deref()].into_iter().flatten().any(|it| node.file.syntax.lists(table, it));
    let is_type = node.ancestors().chain([node]).any(|it| it.role() == Role::Annotation);
    OUTSIDE_KINDS.into_iter().find(|kind| lists(Table::Blocker(*kind))).filter(|_| !lists(Table::Harmless) && !is_type)
}

/// A member of an object whose class only the constructor shows, or only the member's name.
fn member<'p>(project: &'p Project, access: Node<'p>, direct: &mut Direct<'p>) {
    let Some((call, object)) = access.call().zip(access.child(Role::Object)) else { return };
    let is_field = object.child(Role::Object).is_some_and(|owner| matches!(project.value(owner), Meaning::Instance(_)));
    let stores = access.file.named(object.name()).filter(|_| is_field).filter_map(|it| it.expression().assigned());
    let class = access.owners().find(|owner| owner.kind() == Kind::Class);
    let stored =
        stores.filter(|value| class.is_some_and(|class| class.contains(*value))).map(|value| project.value(value));
    let held = stored.chain([project.value(object)]).find(|meaning| *meaning != Meaning::Unknown);
    let kind = match held {
        Some(Meaning::Instance(class)) => {
            let method = project.ancestors(class).into_iter().find_map(|class| class.holds(access.name()));
            direct.callees.extend(method.into_iter().flat_map(Binding::definitions));
            None
        }
        // In the function that made it, the making is the blocker.
        Some(Meaning::Made(maker))
            if is_field || object.binding().is_some_and(|it| it.owner().kind() == Kind::File) =>
        {
            OUTSIDE_KINDS.into_iter().find(|kind| access.file.syntax.lists(Table::Blocker(*kind), &maker))
        }
        _ => None,
    };
    let by_name = || OUTSIDE_KINDS.into_iter().find(|kind| access.is_in(Table::BlockerMember(*kind)));
    direct.found.extend(kind.or_else(by_name).map(|kind| (call, kind)));
}

/// A variable of a file or class that some function changes, or a single object that has state.
fn is_shared_state<'p>(project: &'p Project, binding: Binding<'p>, node: Node<'p>) -> bool {
    let owner = binding.owner();
    if !matches!(owner.kind(), Kind::File | Kind::Class) && !owner.is(Manner::Immediate)
        || binding.definitions().next().is_some()
    {
        return false;
    }
    // Assigning through an object gives that object a field of its own.
    let is_own_field = |use_: Node<'p>| {
        use_.role() == Role::Target
            && use_.child(Role::Object).is_some_and(|it| matches!(project.value(it), Meaning::Instance(_)))
    };
    let uses =
        || binding.file.named(binding.name()).map(Node::expression).chain([node]).filter(|it| !it.runs_at_import());
    let same = |use_: &Node<'p>| project.meaning(*use_) == Meaning::Symbol(binding);
    let is_stateful = |class: Node<'p>| {
        let later = |it: &Node| it.function().is_some_and(|function| !function.is_in(Table::Constructor));
        class.descendants().filter(|it| it.kind() == Kind::Member).filter(later).any(is_changed)
    };
    let is_singleton = matches!(project.value(node), Meaning::Instance(class) if is_stateful(class));
    is_singleton || uses().filter(|it| is_changed(*it)).any(|it| same(&it)) && !uses().any(is_own_field)
}

/// Whether this use sets the variable, or changes the object in it.
fn is_changed(node: Node) -> bool {
    let mut outwards = std::iter::successors(Some(node), |it| (it.role() == Role::Object).then(|| it.parent()));
    outwards.any(|it| it.role() == Role::Target || it != node && it.call().is_some() && it.is_in(Table::Mutators))
}

fn blocker(at: Node, kind: BlockerKind) -> Blocker {
    let is_short = |node: &Node| node.text().len() <= LONGEST_QUOTE && !node.text().contains(['\n', '\r']);
    let what = match at.child(Role::Callee) {
        _ if is_short(&at) => at.text().into(),
        Some(callee) if is_short(&callee) => format!("{}(…)", callee.text()),
        _ => format!("….{}", at.topic()),
    };
    Blocker { path: at.file.path.clone(), line: at.line(), kind, what, seam: seam(at, kind).into() }
}

fn is_kept(at: Node) -> bool {
    let is_field = |it: Node| {
        it.file.syntax.is_all_in_classes() && it.binding().is_some_and(|it| it.owner().kind() == Kind::Class)
    };
    at.parent().child(Role::Target).is_some_and(|target| target.kind() == Kind::Member || is_field(target))
}

fn is_passed(at: Node) -> bool {
    let origin = std::iter::successors(Some(at), |it| it.child(Role::Callee).or(it.child(Role::Object))).last();
    let passing = origin.and_then(Node::binding).and_then(Binding::parameter).and_then(Node::passing);
    passing.is_some_and(|it| !matches!(it, Passing::Receiver | Passing::ClassReceiver))
}

fn seam(at: Node, kind: BlockerKind) -> &'static str {
    let is_declared = at.file.syntax.is_all_in_classes();
    // A lambda there is part of its member, and a field gets its first value as the object is built.
    let member = at.ancestors().find(|it| it.is_statement() && it.class().is_some()).filter(|_| is_declared);
    let function = member.or(at.function()).filter(|it| !it.is(Manner::Static));
    at.file.syntax.seam(Obstacle {
        kind,
        in_constructor: function.is_some_and(|it| it.is_constructor() || is_declared && !it.is_definition()),
        in_method: function.and_then(Node::class).is_some(),
        is_kept: is_kept(at),
        is_passed: is_passed(at),
        builds: at.is(Manner::Builds),
    })
}
