//! Renaming a parameter, with the callers that pass it by keyword.

use std::cell::LazyCell;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Passing, Role};
use refactor_schemas::code::Remark;

use super::family::{self, Family};
use super::origins::Tracer;
use super::{Rename, reflection, stores, strings};
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::source::{find_word, has_word};

/// The functions that share a signature, and the expressions that stand for them.
#[derive(Default)]
struct Callable<'p> {
    functions: Vec<Node<'p>>,
    uses: Vec<Node<'p>>,
    doubtful: Vec<Node<'p>>,
}

impl<'p> Rename<'p, '_> {
    pub(super) fn parameter(&mut self, parameter: Node<'p>) -> Result<(), Remark> {
        let (project, function, old) = (self.project, parameter.parent(), self.old);
        if matches!(parameter.passing(), Some(Passing::Receiver | Passing::ClassReceiver)) {
            self.receiver_is_unnamed(function)?;
        }
        if !matches!(parameter.passing(), Some(Passing::Either | Passing::Keyword)) {
            return function.holds(old).map_or(Ok(()), |binding| self.variable(binding));
        }
        let callable = self.callable(function)?;
        for &function in &callable.functions {
            reflection::plainly_decorated(project, function)?;
            let runner_calls = function.file.is_test && function.is_in(Table::TestNames);
            if runner_calls || function.is_in(Table::IndirectlyCalled) {
                return Err(function
                    .remark(format!("`{}` gets its arguments in ways that cannot be followed", function.name())));
            }
        }
        let mut is_passed_by_name = false;
        for &reference in &callable.uses {
            let alias = reference.import().map(|import| project.meaning(reference.file.node(import.bound)));
            if reflection::escapes(project, reference) || alias.is_some_and(|it| it != project.meaning(reference)) {
                return Err(reference
                    .remark(format!("`{}` is used as a value, so it may be called with `{old}=`", reference.text())));
            }
            is_passed_by_name |= reference.call().map_or(Ok(false), |call| self.keyword_in(call, parameter))?;
        }
        let may_name = |doubt: &&Node<'p>| {
            doubt.call().map_or(doubt.role() != Role::Target, |call| self.may_name(call, &callable.functions))
        };
        if let Some(doubt) = callable.doubtful.iter().find(may_name) {
            return Err(doubt.remark(format!("cannot tell whether `{}` is passed `{old}` by name", doubt.text())));
        }
        let passes = |line: &str| find_word(line, old).any(|at| line[at + old.len()..].trim_start().starts_with('='));
        strings::not_in_examples(project, function.file, old, |line| line.contains('(') && passes(line))?;
        for function in callable.functions {
            match function.holds(old).filter(|binding| binding.parameter().is_some()) {
                Some(binding) => {
                    self.variable(binding)?;
                    self.document(function);
                    if function.kind() == Kind::Function && function.function().is_none() {
                        self.announce(function.file, &function.dotted_name());
                    }
                }
                None if is_passed_by_name => {
                    return Err(function
                        .remark(format!("this `{}` has no parameter `{old}`, which callers name", function.name())));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// A method taken from its class can be passed its object by keyword, and may take any other keyword.
    fn receiver_is_unnamed(&self, method: Node<'p>) -> Result<(), Remark> {
        let project = self.project;
        let takes_any = method.parameters().any(|it| it.passing() == Some(Passing::RestKeywords));
        for name in [self.old].into_iter().chain(takes_any.then_some(self.new)) {
            let spellings = [format!("{name}="), format!("{name} ="), format!("{name}\":"), format!("{name}':")];
            for file in spellings.iter().flat_map(|it| project.mentioning(it)) {
                let is_for_another = |call| {
                    project.callee(call).is_some_and(|it| it.name() != method.name() && it.holds(name).is_some())
                };
                let is_keyword = |it: &Node<'p>| {
                    it.role() == Role::Name
                        && it.parent().kind() == Kind::Keyword
                        && !is_for_another(it.parent().parent())
                };
                let is_key =
                    |it: &Node| it.content() == name && it.parent().parent().parent().kind() == Kind::SpreadKeywords;
                if let Some(named) = file.named(name).find(is_keyword).or(file.strings().find(is_key)) {
                    return Err(named.remark(format!("this call may pass `{name}` to `{}` by name", method.name())));
                }
            }
        }
        Ok(())
    }

    /// Follows the rename where the function's documentation plainly means the parameter.
    fn document(&mut self, function: Node<'p>) {
        let first = function.child(Role::Body).and_then(|body| body.children().next());
        let Some(doc) = first.filter(|it| it.kind() == Kind::Doc && !function.file.is_test) else { return };
        for at in find_word(doc.text(), self.old) {
            let (before, after) = (&doc.text()[..at], &doc.text()[at + self.old.len()..]);
            let (before, after) = (before.rsplit('\n').next().unwrap_or(before), after.lines().next().unwrap_or(after));
            if doc.file.syntax.documents_parameter(before, after) {
                let start = doc.span().start + at;
                self.plan.also(&doc.file.path, start..start + self.old.len(), self.new.into());
            }
        }
    }

    /// Renames the keyword in a call of the function, and tells whether there was one.
    fn keyword_in(&mut self, call: Node<'p>, parameter: Node<'p>) -> Result<bool, Remark> {
        let (old, new) = (self.old, self.new);
        let keyword = |name| call.all(Role::Argument).find(|it| it.kind() == Kind::Keyword && it.name() == name);
        if let Some(taken) = keyword(new) {
            return Err(taken.remark(format!("this call already passes `{new}`")));
        }
        let own = keyword(old).and_then(|keyword| keyword.child(Role::Name));
        let is_filled = own.is_some() || call.positional().any(|it| self.project.parameter_for(it) == Some(parameter));
        let takes_any = parameter.parent().parameters().any(|it| it.passing() == Some(Passing::RestKeywords));
        let spread = call.all(Role::Argument).find(|it| it.kind() == Kind::SpreadKeywords);
        if let Some(spread) = spread.filter(|_| !is_filled || takes_any) {
            return Err(spread.remark(format!("`{}` may pass `{old}` or `{new}` by name", spread.text())));
        }
        own.map_or(Ok(false), |label| self.plan.replace(label, new).map(|()| true))
    }

    /// Whether a call that may be of these functions could pass the parameter by name, before or after.
    fn may_name(&self, call: Node<'p>, functions: &[Node]) -> bool {
        // A method that is taken from its class is passed its receiver too.
        let holder = call.child(Role::Callee).and_then(|it| it.child(Role::Object).or(it.positional().next()));
        let is_object =
            |it| Tracer::without_callers(self.project).origins(it).objects.iter().all(|it| it.as_class().is_none());
        let is_bound = LazyCell::new(|| holder.is_some_and(is_object));
        let given = call.positional().take_while(|it| it.kind() != Kind::Spread).count();
        let is_filled = |function: &Node| {
            let counts =
                |it: &Node| !*is_bound || !matches!(it.passing(), Some(Passing::Receiver | Passing::ClassReceiver));
            let mut filled = function.parameters().filter(counts).take(given);
            filled.any(|it| it.name() == self.old && it.passing() == Some(Passing::Either))
                && function.parameters().all(|it| it.passing() != Some(Passing::RestKeywords))
        };
        let has_it = |function: &&Node| function.parameters().any(|it| it.name() == self.old);
        call.all(Role::Argument).any(|it| match it.kind() {
            Kind::SpreadKeywords => !functions.iter().filter(has_it).all(is_filled),
            kind => kind == Kind::Keyword && [self.old, self.new].contains(&it.name()),
        })
    }

    fn callable(&self, function: Node<'p>) -> Result<Callable<'p>, Remark> {
        let project = self.project;
        let expressions = |nodes: Vec<Node<'p>>| nodes.into_iter().map(Node::expression).collect();
        let Some(binding) = function.child(Role::Name).and_then(Node::binding) else {
            // A function without a name is followed as far as the local variable that holds it.
            let holder =
                function.parent().child(Role::Target).and_then(Node::binding).filter(|it| it.writes().count() == 1);
            let holder =
                holder.filter(|it| it.owner().kind() != Kind::Class && it.first().assigned() == Some(function));
            let uses = holder.map_or(Ok(vec![function]), |holder| project.references(holder))?;
            let uses = uses.into_iter().filter(|it| !it.is_write()).collect();
            return Ok(Callable { functions: vec![function], uses: expressions(uses), doubtful: Vec::new() });
        };
        if let Some(class) = function.class().filter(|_| function.is_in(Table::Constructor)) {
            return self.constructor(class, binding);
        }
        let (mut bindings, mut relatives, mut callable) = (vec![binding], Vec::new(), Callable::default());
        if function.class().is_some() {
            let family = Family::of(project, binding)?;
            family.is_all_in_sight(project)?;
            (callable.uses, callable.doubtful) = (expressions(family.uses), expressions(family.doubtful));
            (bindings, relatives) = (family.methods, family.relatives);
        } else {
            callable.uses = expressions(project.references(binding)?);
            let named = project.mentioning(binding.name()).into_iter().flat_map(|file| file.named(binding.name()));
            let others: Vec<Node> = named
                .filter(|it| binding.owner().kind() == Kind::File && !callable.uses.contains(&it.expression()))
                .collect();
            others.iter().try_for_each(|other| self.is_something_else(binding, *other))?;
            let is_blind = |it: &Node<'p>| it.call().is_some() && project.meaning(*it) == Meaning::Unknown;
            callable.doubtful = others.into_iter().map(Node::expression).filter(is_blind).collect();
        }
        if let Some(other) = bindings.iter().flat_map(|it| it.writes()).find(|it| !it.parent().is_definition()) {
            return Err(other.remark(format!("`{}` may also be something else, with other parameters", other.text())));
        }
        callable.functions = bindings.into_iter().flat_map(Binding::definitions).collect();
        if function.function().is_none() {
            self.is_not_called_by_name(binding, &relatives, &callable.functions)?;
        }
        Ok(callable)
    }

    /// A function that is picked by a string matters only if some call of what is picked could name the parameter.
    fn is_not_called_by_name(
        &self,
        named: Binding<'p>,
        classes: &[Node<'p>],
        functions: &[Node<'p>],
    ) -> Result<(), Remark> {
        let (project, home, name, old) = (self.project, named.file, named.name(), self.old);
        let concerns = |object: &Meaning<'p>| match object {
            Meaning::Module(path) => *path == home.path,
            _ => !classes.is_empty() && family::may_be(classes, object),
        };
        let pickers: Vec<&File> = match classes {
            [] => project.mentioning(home.syntax.module_name(&home.path)),
            _ => reflection::reflective(project, home).collect(),
        };
        let keyword = format!("{old}=");
        let names_it = LazyCell::new(|| {
            self.has_blind_call(functions)
                || strings::holding(project, old)
                    .any(|it| it.content().contains(&keyword) && has_word(it.content(), name))
        });
        if let Some(string) = strings::holding(project, name).find(|it| strings::reaches(*it, name) && *names_it) {
            return Err(strings::refusal(string, name));
        }
        let mut picks = reflection::computed_members(project, pickers.into_iter(), [name, name], concerns);
        if let Some(pick) = picks.find(|it| it.call().map_or_else(|| *names_it, |call| self.may_name(call, functions)))
        {
            return Err(
                pick.remark(format!("`{}` may reach `{name}` by a computed name, and pass `{old}`", pick.topic()))
            );
        }
        if classes.is_empty() {
            reflection::scope_is_unread(project, home.root())
                .or_else(|read| if *names_it { Err(read) } else { Ok(()) })?;
        }
        let mut companions = project.companions(home.syntax).into_iter();
        let is_named_outside = companions.any(|(_, _, text)| has_word(text, name) && text.contains(&keyword));
        if is_named_outside { strings::not_in_scripts(project, home, name) } else { Ok(()) }
    }

    /// Whether some call of a function that is not known by name could name the parameter. What is picked in one file
    /// may be called in any.
    fn has_blind_call(&self, functions: &[Node<'p>]) -> bool {
        let (project, tracer) = (self.project, Tracer::without_callers(self.project));
        let is_blind = |callee: Node<'p>| {
            let is_stored = || stores::accesses(project, callee.name()).iter().any(|it| it.role() == Role::Target);
            tracer.origins(callee).objects.iter().any(|it| matches!(it, Meaning::Unknown | Meaning::Made(_)))
                && (callee.kind() != Kind::Member || is_stored())
        };
        let passes_on = |call: Node<'p>| project.calls(call, Table::Binders);
        let files = project.mentioning_any(
            &[functions[0].file.syntax.table(Table::KeywordSpread), self.old, self.new].map(String::from),
        );
        let mut calls = files.flat_map(|file| file.root().descendants()).filter(|it| it.kind() == Kind::Call);
        calls.any(|call| {
            self.may_name(call, functions) && (passes_on(call) || call.child(Role::Callee).is_some_and(is_blind))
        })
    }

    /// A constructor is called through its class, through those that inherit it, and by those that extend it.
    fn constructor(&self, class: Node<'p>, constructor: Binding<'p>) -> Result<Callable<'p>, Remark> {
        let project = self.project;
        let mut callable = Callable { functions: constructor.definitions().collect(), ..Callable::default() };
        let descendants = project.descendants(class)?;
        let inherits = |class: &Node<'p>| project.constructor(*class) == Some(constructor);
        for &derived in descendants.iter().filter(|it| inherits(it)) {
            reflection::plainly_decorated(project, derived)?;
            let ancestors = project.ancestors(derived);
            let allocator = Project::hook(&ancestors, Table::Allocator);
            if let Some(other) = ancestors.iter().flat_map(|it| project.foreign_bases(*it)).next().or(allocator) {
                return Err(other.remark(format!("`{}` may also be handed the constructor's arguments", other.name())));
            }
            let references = project.class_references(derived)?.into_iter().map(Node::expression);
            callable
                .uses
                .extend(references.filter(|it| it.call().is_some() || !reflection::is_only_a_type(project, *it)));
        }
        // With several bases, which constructor comes next depends on the object.
        let is_linear = descendants.iter().all(|it| it.all(Role::Base).nth(1).is_none());
        for call in project.relatives(class)?.into_iter().flat_map(Node::descendants) {
            let Some(callee) = call.child(Role::Callee) else { continue };
            let on_super = callee.child(Role::Object).is_some_and(|it| matches!(project.value(it), Meaning::Super(_)));
            match project.value(callee) {
                Meaning::SomeClass(some) if project.descendants(some)?.iter().all(inherits) => {
                    callable.uses.push(callee)
                }
                Meaning::SomeClass(_) => callable.doubtful.push(callee),
                _ if on_super && !is_linear && callee.is_in(Table::Constructor) => callable.doubtful.push(callee),
                Meaning::Symbol(binding) if binding == constructor => callable.uses.push(callee),
                _ => {}
            }
        }
        let is_blind = |callee: &Node<'p>| {
            let builds = callee.is_in(Table::Constructor) || callee.file.syntax.lists(Table::ClassOf, callee.topic());
            callee.role() == Role::Callee
                && (builds || callee.name() == class.name())
                && !callable.uses.contains(callee)
                && [Meaning::Unknown, Meaning::Symbol(constructor)].contains(&project.value(*callee))
        };
        let files = [class.name(), self.old].into_iter().flat_map(|word| project.mentioning(word));
        let nearby = files.flat_map(|file| file.root().descendants());
        let blind: Vec<Node> = nearby.filter(is_blind).collect();
        callable.doubtful.extend(blind);
        class
            .child(Role::Name)
            .and_then(Node::binding)
            .map_or(Ok(()), |it| self.is_not_called_by_name(it, &[], &callable.functions))?;
        Ok(callable)
    }
}
