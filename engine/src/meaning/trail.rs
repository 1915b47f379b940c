//! Following one expression through imports, assignments and members, for a bounded number of steps.

use super::{Meaning, exports, handed_back, stars};
use crate::bindings::Binding;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use refactor_languages::syntax::{Found, Table};
use refactor_languages::tree::{Import, Kind, Manner, Passing, Role, Takes};
use std::cell::Cell;
use std::rc::Rc;

/// How many imports, assignments and members are followed in a row, and in all. Both end cycles.
const LONGEST_TRAIL: u32 = 32;
const MOST_STEPS: u32 = 2000;

pub struct Trail<'p> {
    project: &'p Project,
    left: u32,
    steps: Rc<Cell<u32>>,
}

impl<'p> Trail<'p> {
    pub fn of(project: &'p Project) -> Self {
        Self { project, left: LONGEST_TRAIL, steps: Rc::new(Cell::new(MOST_STEPS)) }
    }

    fn further(&self) -> Option<Self> {
        self.steps.set(self.steps.get().checked_sub(1)?);
        Some(Self { project: self.project, left: self.left.checked_sub(1)?, steps: self.steps.clone() })
    }

    pub fn meaning(&self, node: Node<'p>) -> Meaning<'p> {
        let Some(trail) = self.further() else { return Meaning::Unknown };
        match (node.kind(), node.binding()) {
            (Kind::Name(_), Some(binding)) => trail.bound(binding),
            (Kind::Name(_), None) if node.file.syntax.is_all_in_classes() || node.is_in(Table::Receiver) => {
                trail.in_sight(node)
            }
            (Kind::Name(_), None) => trail.free(node.file, node.text()),
            (Kind::Label, _) => node.import().map_or(Meaning::Unknown, |import| trail.imported(node.file, import)),
            (Kind::Member, _) => {
                node.child(Role::Object).map_or(Meaning::Unknown, |object| trail.member(trail.value(object), node))
            }
            (Kind::Call, _) => trail.result(node).unwrap_or(Meaning::Unknown),
            (Kind::Number | Kind::Text | Kind::Template | Kind::List | Kind::Map | Kind::Comprehension, _) => {
                Meaning::Plain
            }
            _ => Meaning::Unknown,
        }
    }

    pub fn value(&self, node: Node<'p>) -> Meaning<'p> {
        let meaning = self.meaning(node);
        let (Meaning::Symbol(binding), Some(trail)) = (&meaning, self.further()) else { return meaning };
        if binding.definitions().any(|it| !it.is(Manner::Property)) {
            return meaning;
        }
        if binding.file.syntax.is_all_in_classes() {
            return trail.declared(binding.first());
        }
        let held = |write: Node<'p>| match (write.parent().passing(), write.parent().parent().class()) {
            (Some(Passing::Receiver), Some(class)) => Meaning::Instance(class),
            (Some(Passing::ClassReceiver), Some(class)) => Meaning::SomeClass(class),
            _ => write.assigned().map_or(Meaning::Unknown, |value| trail.value(value)),
        };
        // A class's variable may be set on each object.
        if binding.owner().kind() == Kind::Class {
            return Meaning::Unknown;
        }
        // So may a module's, from another file.
        let is_replaced = || {
            let mut named =
                self.project.mentioning_once(binding.name()).into_iter().flat_map(|it| it.named(binding.name()));
            named.any(|it| {
                it.kind() == Kind::Label
                    && it.expression().role() == Role::Target
                    && trail.meaning(it.expression()) == meaning
            })
        };
        match agreed(binding.writes().map(held)) {
            Meaning::Instance(_) if binding.owner().kind() == Kind::File && is_replaced() => Meaning::Unknown,
            held => held,
        }
    }

    /// What a variable holds, by its type or else by its first value.
    fn declared(&self, name: Node<'p>) -> Meaning<'p> {
        match name.declared_type().map(|declared| self.class_or_outside(declared)) {
            Some(Meaning::Outside(class)) => Meaning::Made(format!("{class}.new")),
            Some(class) => class.as_class().map_or(Meaning::Unknown, Meaning::Instance),
            None => name.assigned().map_or(Meaning::Unknown, |value| self.value(value)),
        }
    }

    /// A member may have the name of its own type.
    fn class_or_outside(&self, name: Node<'p>) -> Meaning<'p> {
        match self.meaning(name) {
            hidden @ Meaning::Symbol(_) if hidden.as_class().is_none() => self.class_named(name, ""),
            meaning => meaning,
        }
    }

    /// A name that no scope of its file has: the current object, an inherited member, or another file's class.
    fn in_sight(&self, name: Node<'p>) -> Meaning<'p> {
        let mut classes = name.owners().filter(|owner| owner.kind() == Kind::Class);
        if name.is_in(Table::Receiver) || name.is_in(Table::Super) {
            let object = if name.is_in(Table::Super) { Meaning::Super } else { Meaning::Instance };
            return classes.next().map_or(Meaning::Unknown, object);
        }
        let inherited = classes.flat_map(|class| self.ancestors(class)).find_map(|class| class.holds(name.text()));
        inherited.map_or_else(|| self.class_named(name, ""), Meaning::Symbol)
    }

    fn class_named(&self, at: Node<'p>, qualifier: &str) -> Meaning<'p> {
        let class = self.project.class_in_sight(at, qualifier, at.name());
        let outside = || Meaning::Outside([qualifier, at.name()].join(".").trim_start_matches('.').into());
        class.and_then(|class| class.child(Role::Name)?.binding()).map_or_else(outside, Meaning::Symbol)
    }

    fn bound(&self, binding: Binding<'p>) -> Meaning<'p> {
        // A wrapper takes well-known globals as parameters of the same names.
        if binding.owner().is(Manner::Immediate) && binding.parameter().is_some_and(|it| it.is_in(Table::Builtins)) {
            return Meaning::Outside(binding.name().into());
        }
        let mut imports = binding.writes().filter_map(Node::import).peekable();
        if imports.peek().is_none() || binding.definitions().next().is_some() {
            return Meaning::Symbol(binding);
        }
        // Of alternatives from outside, such as a fallback for an older version, the first speaks for all.
        let meanings: Vec<Meaning> = imports.map(|import| self.imported(binding.file, import)).collect();
        if meanings.iter().all(|meaning| matches!(meaning, Meaning::Outside(_))) {
            return meanings[0].clone();
        }
        if meanings.len() < binding.writes().count() { Meaning::Unknown } else { agreed(meanings.into_iter()) }
    }

    fn free(&self, file: &'p File, name: &str) -> Meaning<'p> {
        let starred = self.starred(file, name);
        if !starred.is_empty() {
            return agreed(starred.into_iter());
        }
        let outside = stars(file).filter(|star| self.project.find_module(file, &star.module) == Found::Outside).last();
        match outside {
            Some(star) if !file.syntax.lists(Table::Builtins, name) => {
                Meaning::Outside(format!("{}.{name}", star.module))
            }
            _ => Meaning::Outside(name.into()),
        }
    }

    pub fn starred(&self, file: &'p File, name: &str) -> Vec<Meaning<'p>> {
        let (mut seen, mut next, mut found) = (vec![file], 0, Vec::new());
        while let Some(&importer) = seen.get(next) {
            next += 1;
            for star in stars(importer) {
                let Found::Path(path) = self.project.find_module(importer, &star.module) else { continue };
                let Ok(module) = self.project.file(&path) else { continue };
                if exports(module, name) && seen.iter().all(|file| file.path != path) {
                    match module.global(name) {
                        Some(binding) => found.push(self.bound(binding)),
                        None => seen.push(module),
                    }
                }
            }
        }
        found
    }

    pub fn imported(&self, file: &'p File, import: &Import) -> Meaning<'p> {
        let Some(trail) = self.further() else { return Meaning::Unknown };
        let module = match self.project.find_module(file, &import.module) {
            Found::Path(path) => match file.syntax.lexical().and_then(|_| self.project.file(&path).ok()?.main_export())
            {
                Some(main) if import.takes == Takes::Module => trail.meaning(main),
                _ => Meaning::Module(path),
            },
            Found::Outside => Meaning::Outside(import.module.clone()),
            Found::Unclear => Meaning::Unknown,
        };
        if let Takes::Member(name) = import.takes { trail.member(module, file.node(name)) } else { module }
    }

    fn member(&self, object: Meaning<'p>, access: Node<'p>) -> Meaning<'p> {
        let (name, syntax) = (access.name(), access.file.syntax);
        match object {
            Meaning::Outside(outside) if syntax.is_all_in_classes() => self.class_named(access, &outside),
            Meaning::Outside(outside) => Meaning::Outside(format!("{outside}.{name}")),
            Meaning::Module(path) => self.module_member(&path, access),
            Meaning::Instance(class) if syntax.lists(Table::ClassOf, name) && syntax.is_private(name) => {
                Meaning::SomeClass(class)
            }
            _ => {
                let classes = object.class().map(|class| self.ancestors(class)).unwrap_or_default();
                let mut searched = classes.into_iter().skip(usize::from(matches!(object, Meaning::Super(_))));
                searched.find_map(|class| class.holds(name)).map_or(Meaning::Unknown, Meaning::Symbol)
            }
        }
    }

    fn module_member(&self, path: &str, access: Node<'p>) -> Meaning<'p> {
        let (file, name) = (self.project.file(path).ok(), access.name());
        let submodule = access.file.syntax.submodule(path, name, self.project.paths()).map(Meaning::Module);
        // A package may import its own submodule, which is no cycle.
        let is_itself = |binding: &Binding| binding.file.path == access.file.path && access.import().is_some();
        let own = file.and_then(|file| file.global(name)).filter(|binding| !is_itself(binding));
        let starred = || {
            file.and_then(|file| Some(self.starred(file, name)).filter(|it| !it.is_empty()))
                .map(|it| agreed(it.into_iter()))
        };
        own.map(|binding| self.bound(binding)).or_else(starred).or(submodule).unwrap_or(Meaning::Unknown)
    }

    fn result(&self, call: Node<'p>) -> Option<Meaning<'p>> {
        let (callee, syntax) = (call.child(Role::Callee)?, call.file.syntax);
        let names_a_type = call.is(Manner::Builds) && syntax.is_all_in_classes();
        let callee = if names_a_type { self.class_or_outside(callee) } else { self.value(callee) };
        if let Meaning::Symbol(method) = callee
            && syntax.is_all_in_classes()
            && !call.is(Manner::Builds)
        {
            return Some(self.declared(method.first()));
        }
        let Meaning::Outside(name) = callee else {
            // Where any function can build an object, it stands for the class.
            if let (Meaning::Symbol(maker), true) = (&callee, call.is(Manner::Builds) && syntax.lexical().is_some()) {
                return maker.definitions().next().map(Meaning::Instance);
            }
            return callee.as_class().filter(|class| self.builds_itself(*class)).map(Meaning::Instance);
        };
        let first = || call.positional().next().map(|argument| self.value(argument));
        if syntax.lists(Table::Super, &name) {
            let own = || call.owners().find(|owner| owner.kind() == Kind::Class);
            first().map_or_else(own, |class| class.as_class()).map(Meaning::Super)
        } else if syntax.lists(Table::ClassOf, &name) {
            first()?.class().map(Meaning::SomeClass)
        } else if call.is(Manner::Builds) {
            Some(Meaning::Made(format!("{name}.new")))
        } else {
            Some(Meaning::Made(name))
        }
    }

    /// Whether calling the class is sure to give an object of it.
    fn builds_itself(&self, class: Node<'p>) -> bool {
        let name = class.file.syntax.table(Table::Allocator);
        let is_fresh = |value: Node<'p>| {
            let class = value.positional().next().and_then(Node::binding).and_then(Binding::parameter);
            value.topic() == name && class.is_some_and(|it| it.passing() == Some(Passing::ClassReceiver))
        };
        let gives_fresh = |value: Node<'p>| match value.binding() {
            Some(variable) => variable.writes().all(|write| write.assigned().is_some_and(is_fresh)),
            None => is_fresh(value),
        };
        let mut allocators =
            self.ancestors(class).into_iter().filter_map(|it| it.holds(name)).flat_map(Binding::writes);
        allocators.all(|it| it.parent().is_definition() && handed_back(it.parent(), Kind::Return).all(gives_fresh))
    }

    /// The class and its bases within the project, in the order in which members are searched.
    pub fn ancestors(&self, class: Node<'p>) -> Vec<Node<'p>> {
        let (mut order, mut pending) = (Vec::new(), vec![class]);
        while let Some((class, trail)) = pending.pop().zip(self.further()) {
            // A shared base comes after all that derive from it.
            let parts = self.project.parts(class);
            order.retain(|earlier| !parts.contains(earlier));
            order.extend(&parts);
            let bases =
                parts.iter().flat_map(|part| part.all(Role::Base)).filter_map(|base| trail.base(base).as_class());
            pending.extend(bases.filter(|base| *base != class).collect::<Vec<_>>().into_iter().rev());
        }
        order
    }

    /// Without type arguments. For a keyword among the bases, its value.
    pub fn base(&self, base: Node<'p>) -> Meaning<'p> {
        match base.kind() {
            Kind::Index => base.child(Role::Object).map_or(Meaning::Unknown, |generic| self.value(generic)),
            Kind::Keyword => match base.child(Role::Value).map(|value| self.value(value)) {
                Some(outside @ Meaning::Outside(_)) => outside,
                _ => Meaning::Unknown,
            },
            _ => self.value(base),
        }
    }
}

fn agreed<'p>(mut meanings: impl Iterator<Item = Meaning<'p>>) -> Meaning<'p> {
    let first = meanings.next().filter(|first| *first != Meaning::Unknown && meanings.all(|other| other == *first));
    first.unwrap_or(Meaning::Unknown)
}
