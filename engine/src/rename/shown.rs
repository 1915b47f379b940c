//! A function or class knows its own name, and so does whatever it is handed to.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::origins::Tracer;
use super::records::{is_diagnostic, objects_are_unshown};
use super::{Rename, destinations, family, fields, is_aliased, reflection, strings};
use crate::bindings::Binding;
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;

impl<'p> Rename<'p, '_> {
    pub(super) fn definition_name_is_unseen(
        &self,
        binding: Binding<'p>,
        references: &[Node<'p>],
    ) -> Result<(), Remark> {
        let (project, old) = (self.project, self.old);
        if let Some(import) = binding.writes().find(|it| it.import().is_some() && !is_aliased(*it)) {
            return Err(import.remark(format!("`{old}` is also the name of something imported")));
        }
        for definition in binding.definitions() {
            reflection::plainly_decorated(project, definition)?;
            let is_test = |name| definition.file.syntax.lists(Table::TestNames, name);
            if let Some(test) = references.iter().find(|it| it.file.is_test && (is_test(old) || is_test(self.new))) {
                return Err(test.remark("test runners find tests by their names"));
            }
            let references = references.iter().map(|it| it.expression());
            let values =
                references.filter(|it| reflection::escapes(project, *it) && !reflection::is_only_a_type(project, *it));
            let makes_property = |it: Node| {
                project.is(it, Table::Properties) || it.child(Role::Object).is_some_and(|it| it.text() == old)
            };
            if definition.kind() == Kind::Class {
                self.class_name_is_unseen(definition, values.count() > 0)?;
            } else if !definition.all(Role::Decorator).any(makes_property) {
                self.function_name_is_unseen(definition, values.collect())?;
            }
        }
        Ok(())
    }

    fn function_name_is_unseen(&self, function: Node<'p>, values: Vec<Node<'p>>) -> Result<(), Remark> {
        let (project, tracer, is_passed) = (self.project, Tracer::new(self.project), !values.is_empty());
        for value in destinations::of(project, values) {
            self.is_kept_inside(&tracer, value)?;
            if tells_name(value) || value.function().is_some_and(|it| it.is_in(Table::SavingHooks)) {
                return Err(self.shown_by(value));
            }
        }
        let read = is_passed.then(|| name_reads(project, function).find(|it| !is_some_class(project, *it))).flatten();
        read.map_or(Ok(()), |read| Err(self.shown_by(read)))
    }

    /// The name may show in an error's message or an object's description, as long as the project reads neither.
    fn class_name_is_unseen(&self, class: Node<'p>, is_passed: bool) -> Result<(), Remark> {
        let (project, old, tracer) = (self.project, self.old, Tracer::new(self.project));
        let ancestors = project.ancestors(class);
        if let Some(base) = ancestors.iter().flat_map(|it| project.unseen_bases(*it)).next() {
            return Err(base.remark(format!("`{}` is out of sight, and may depend on the name `{old}`", base.text())));
        }
        let is_text = |it: &Node<'p>| !it.ancestors().chain([*it]).any(|it| it.role() == Role::Annotation);
        if let Some(string) = strings::holding(project, old).find(is_text) {
            return Err(strings::refusal(string, old));
        }
        fields::are_unsaved(project, &ancestors, old)?;
        self.mangled_names_are_unseen(class)?;

        let mut is_described = project.record_mark(class).is_some();
        let mut judge = |value: Node<'p>| {
            let describes = value.function().is_some_and(|it| it.is_in(Table::Representation));
            is_described |= describes;
            if describes || is_diagnostic(value) { Ok(()) } else { Err(self.shown_by(value)) }
        };
        let mut follow = |sources| {
            destinations::of(project, sources).try_for_each(|value| {
                self.is_kept_inside(&tracer, value)?;
                if tells_name(value) { judge(value) } else { Ok(()) }
            })
        };
        follow(giving_class(project, class))?;
        giving_any_class(project, &ancestors).try_for_each(|source| follow(vec![source]))?;
        if is_passed {
            name_reads(project, class).filter(|it| !is_some_class(project, *it)).try_for_each(judge)?;
        }
        if is_described { objects_are_unshown(project, &ancestors, old) } else { Ok(()) }
    }

    /// The real name of a mangled member has its class's in it.
    fn mangled_names_are_unseen(&self, class: Node<'p>) -> Result<(), Remark> {
        let (project, syntax) = (self.project, class.file.syntax);
        let mut mangled: Vec<&str> =
            class.descendants().filter(|it| it.is_identifier() && family::is_mangled(*it)).map(Node::text).collect();
        mangled.sort_unstable();
        mangled.dedup();
        for member in &mangled {
            let real = [self.old, self.new].map(|class| syntax.mangled(class, member));
            real.iter().flatten().try_for_each(|real| strings::nowhere(project, real))?;
            let owners = project
                .mentioning(member)
                .into_iter()
                .flat_map(|it| it.named(member))
                .filter_map(family::enclosing_class);
            if let Some(twin) =
                owners.into_iter().find(|it| *it != class && real.contains(&syntax.mangled(it.name(), member)))
            {
                return Err(twin.remark(format!("this class would share `{member}` under one of the two names only")));
            }
        }
        mangled.first().map_or(Ok(()), |member| fields::are_unlisted(project, &project.relatives(class)?, member))
    }

    fn is_kept_inside(&self, tracer: &Tracer<'p>, value: Node<'p>) -> Result<(), Remark> {
        destinations::handed_out(self.project, tracer, value).map_or(Ok(()), |call| {
            Err(call.remark(format!("`{}` is out of sight, and may depend on the name `{}`", call.topic(), self.old)))
        })
    }

    fn shown_by(&self, value: Node) -> Remark {
        let shown = if value.role() == Role::Object { value.parent() } else { value };
        shown.remark(format!("`{}` may show the name `{}`", shown.text(), self.old))
    }
}

/// Whether the name of the function or class that this expression gives is read or printed.
fn tells_name(value: Node) -> bool {
    let picked = value.receiving_call().and_then(|call| call.positional().nth(1)).map(Node::content);
    let member = if value.role() == Role::Object { Some(value.parent().name()) } else { picked };
    member.is_some_and(|it| value.file.syntax.lists(Table::Introspection, it)) || destinations::is_shown(value)
}

/// The expressions of the project that are asked for their name.
fn name_reads<'p>(project: &'p Project, near: Node<'p>) -> impl Iterator<Item = Node<'p>> {
    let words =
        last_words(near.file, Table::Introspection).filter(move |it| !near.file.syntax.lists(Table::OwnMembers, it));
    let labels =
        words.flat_map(|word| project.mentioning(&format!(".{word}")).into_iter().flat_map(|it| it.named(word)));
    labels.map(Node::expression).filter(|it| it.role() != Role::Target).filter_map(|it| it.child(Role::Object))
}

fn is_some_class<'p>(project: &'p Project, object: Node<'p>) -> bool {
    object.file.syntax.lists(Table::ClassOf, object.topic()) || project.value(object).class().is_some()
}

/// The expressions in which the class's own hierarchy may give it.
fn giving_class<'p>(project: &'p Project, class: Node<'p>) -> Vec<Node<'p>> {
    let ancestors = project.ancestors(class);
    let mut found = destinations::sources(project, &ancestors, false);
    found.retain(|it| {
        matches!(project.value(*it), Meaning::SomeClass(_)) || project.value(*it).as_class() == Some(class)
    });
    // A base is told of each new subclass, as if that were its object.
    let objects = destinations::sources(project, &ancestors, true).into_iter();
    found.extend(objects.filter(|it| it.function().is_some_and(|it| it.is_in(Table::SubclassHooks))));
    found
}

/// Where an object that may be of one of the classes is asked for its class, or any class for its relatives.
fn giving_any_class<'p>(project: &'p Project, classes: &[Node<'p>]) -> impl Iterator<Item = Node<'p>> {
    let (home, tracer) = (classes[0].file, Tracer::without_callers(project));
    let words: Vec<&str> = last_words(home, Table::ClassOf).chain(last_words(home, Table::ClassLists)).collect();
    let spelt = |word: &&str| if home.syntax.is_private(word) { format!(".{word}") } else { format!("{word}(") };
    let files = project.mentioning_any(&words.iter().map(spelt).collect::<Vec<_>>());
    let named = files.flat_map(move |file| words.iter().flat_map(|word| file.named(word)).collect::<Vec<_>>());
    named.map(Node::expression).filter_map(move |asked| {
        if asked.is_in(Table::ClassLists) {
            return Some(asked.call().unwrap_or(asked));
        }
        let call = asked.call().filter(|_| project.is(asked, Table::ClassOf));
        let own = asked.child(Role::Object).filter(|_| home.syntax.is_private(asked.name()));
        let object = call.map_or(own, |it| it.positional().next())?;
        tracer.origins(object).objects.iter().any(|it| family::may_be(classes, it)).then(|| call.unwrap_or(asked))
    })
}
