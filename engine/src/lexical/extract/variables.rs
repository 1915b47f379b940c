//! Which variables go into the new function and come out of it. It gets copies, so none may be shared with a closure.

use refactor_languages::lexical::Lasting;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use crate::bindings::Binding;
use crate::extract::Region;
use crate::node::Node;

#[derive(Default)]
pub struct Variables<'p> {
    pub parameters: Vec<Binding<'p>>,
    pub results: Vec<Binding<'p>>,
    /// Those that the new function has to declare for itself.
    pub doubled: Vec<Binding<'p>>,
}

impl<'p> Variables<'p> {
    /// `home` is where the new function looks names up. After lines that `end` their function, nothing is needed.
    pub fn of(region: &Region<'p>, home: Node<'p>, end: bool) -> Result<Self, Remark> {
        let (mut variables, mut seen) = (Self::default(), Vec::new());
        for (node, binding) in region.nodes().filter_map(|it| Some((it, it.binding()?))) {
            let usage = Usage { region, binding };
            let is_shared = home.sees(binding.name()) == Some(binding) && usage.declaration().is_none();
            if !seen.contains(&binding) && !is_shared && !region.contains(binding.owner()) {
                seen.push(binding);
                variables.add(&usage, end).map_err(|fault| node.remark(format!("`{}` {fault}", binding.name())))?;
            }
        }
        variables.parameters.sort_by_key(|it| it.first().id);
        Ok(variables)
    }

    fn add(&mut self, usage: &Usage<'p, '_>, end: bool) -> Result<(), &'static str> {
        let (region, binding, declaration) = (usage.region, usage.binding, usage.declaration());
        let is_written = usage.inside().any(Node::is_write);
        let is_carried = usage.is_in_loop() && (usage.flows_in() || usage.inside().any(|it| usage.is_captured(it)));
        if declaration.is_some() && usage.outside().next().is_none() && !is_carried {
            return Ok(());
        }
        usage.can_be_copied(is_written)?;
        let is_last_declaration = declaration.is_some() && !usage.outside().any(is_declaration);
        let is_later = |it: Node| !is_plain_store(it) && (it.id > region.last().id || usage.is_in_loop());
        let is_result = is_written
            && (is_last_declaration || !end && (is_carried || usage.is_aliased() || usage.outside().any(is_later)));
        let is_input = usage.flows_in() || is_result && !usage.is_set_before(None);
        let is_parameter = is_input && !usage.is_still_unset() && declaration.is_none_or(|it| it.is(Manner::Hoisted));
        self.parameters.extend(is_parameter.then_some(binding));
        self.results.extend(is_result.then_some(binding));
        self.doubled.extend((!is_parameter && declaration.is_none()).then_some(binding));
        Ok(())
    }
}

/// How the caller has to declare a result, if the lines did.
pub fn lasting(region: &Region, binding: Binding) -> Option<Lasting> {
    let usage = Usage { region, binding };
    Some(match usage.declaration()? {
        name if name.is(Manner::Hoisted) => Lasting::Function,
        _ if usage.outside().any(Node::is_write) => Lasting::Block,
        _ => Lasting::Fixed,
    })
}

struct Usage<'p, 'r> {
    region: &'r Region<'p>,
    binding: Binding<'p>,
}

impl<'p> Usage<'p, '_> {
    fn inside(&self) -> impl Iterator<Item = Node<'p>> {
        self.binding.mentions().filter(|it| self.region.contains(*it))
    }

    fn outside(&self) -> impl Iterator<Item = Node<'p>> {
        self.binding.mentions().filter(|it| !self.region.contains(*it))
    }

    fn declaration(&self) -> Option<Node<'p>> {
        self.inside().find(|it| is_declaration(*it))
    }

    /// By a function, or by a class, whose fields get their values each time that it builds an object.
    fn is_captured(&self, mention: Node) -> bool {
        let is_inner = |it: Node| it != self.region.owner && self.region.owner.contains(it);
        let is_in_class =
            mention.role() != Role::Name && mention.ancestors().any(|it| it.kind() == Kind::Class && is_inner(it));
        is_in_class || mention.function().is_some_and(is_inner)
    }

    /// Whether the lines may run again while the same variable lasts.
    fn is_in_loop(&self) -> bool {
        let (first, owner) = (self.binding.first(), self.region.owner);
        let is_fresh = |body: Node| body.contains(first) && !first.is(Manner::Hoisted);
        let mut around = self.region.first().ancestors().take_while(|it| *it != owner);
        around.any(|it| {
            it.role() == Role::Body && matches!(it.parent().kind(), Kind::ForEach | Kind::While) && !is_fresh(it)
        })
    }

    /// Where it is not strict, a function sees its parameters among its arguments too.
    fn is_aliased(&self) -> bool {
        self.binding.parameter().is_some()
            && self.region.owner.descendants().any(|it| it.is_identifier() && it.is_in(Table::PerFunction))
    }

    /// A compiler that checks types lets no such variable be passed.
    fn is_still_unset(&self) -> bool {
        let (first, start) = (self.binding.first(), self.region.first().id);
        let is_bare =
            first.role() == Role::Target && first.parent().kind() == Kind::Assign && first.assigned().is_none();
        first.file.tree.dialect.is_typed
            && is_bare
            && self.binding.owner() == self.region.owner
            && !self.is_in_loop()
            && self.binding.writes().all(|it| it == first || it.id >= start)
    }

    fn flows_in(&self) -> bool {
        let is_read = |it: &Node| !(is_plain_store(*it) || is_declaration(*it) && it.parent().kind() != Kind::Update);
        self.inside().filter(is_read).any(|read| !self.is_set_before(Some(read)))
    }

    /// Whether the lines always set it before they get to that place, or else to their end.
    fn is_set_before(&self, place: Option<Node>) -> bool {
        self.inside().filter(|it| is_plain_store(*it)).any(|write| {
            let (store, statement) = (write.parent(), write.statement());
            let is_direct = |it: Node| {
                it == statement
                    || it.parent() == statement && it.kind() == Kind::Assign && statement.kind() == Kind::Statement
            };
            // The first part of a counting loop, or the variable of one over a collection.
            let opens_loop = statement.kind() == Kind::ForEach
                && statement.children().next().is_some_and(|it| {
                    it.contains(write) && it.span().end < statement.span().end && it.role() != Role::Condition
                });
            let is_in_head =
                opens_loop && statement.text()[..write.span().start - statement.span().start].find(';').is_none();
            match place {
                _ if !is_direct(store) && !is_in_head => false,
                Some(place) if store.kind() == Kind::ForEach => {
                    store.child(Role::Body).is_some_and(|it| it.contains(place))
                }
                Some(place) => {
                    statement.parent().contains(place)
                        && place.span().start >= store.span().end
                        && !self.is_captured(place)
                }
                None => store.kind() != Kind::ForEach && self.region.statements.contains(&statement),
            }
        })
    }

    fn can_be_copied(&self, is_written: bool) -> Result<(), &'static str> {
        let (region, binding, first) = (self.region, self.binding, self.binding.first());
        let is_type = |it: Node| {
            it.ancestors().chain([it]).any(|it| matches!(it.role(), Role::Annotation | Role::TypeParameters))
        };
        let is_set_once = binding.writes().count() == 1 && !self.is_in_loop();
        let is_later = |it: Node| it.id > region.last().id && !region.contains(it);
        let is_hoisted = |it: Node| {
            it.ancestors().take_while(|it| *it != region.owner).any(|it| it.is_definition() && it.is_statement())
        };
        let is_guarded = region.first().ancestors().take_while(|it| *it != region.owner).any(|it| {
            it.kind() == Kind::Try && !it.contains(first) || it.kind() == Kind::Try && first.is(Manner::Hoisted)
        });
        if self.inside().any(is_type) {
            Err("is a type that only this function knows")
        } else if binding.owner() != region.owner && (is_written || binding.writes().count() > 1) {
            Err("belongs to a block further out, and may change while these lines run")
        } else if self.declaration().is_some_and(|it| {
            it.role() == Role::Name || !it.is(Manner::Hoisted) && self.outside().any(|it| !is_later(it))
        }) {
            Err("is declared in these lines, and may be needed before they run")
        } else if binding.owner() == region.owner
            && is_later(first)
            && !first.is(Manner::Hoisted)
            && first.role() != Role::Name
        {
            Err("is declared below these lines")
        } else if binding.writes().any(|it| self.is_captured(it)) {
            Err("is changed by an inner function")
        } else if is_written
            && self.outside().any(|it| self.is_captured(it) && !(is_set_once && is_later(it) && !is_hoisted(it)))
        {
            Err("is set in these lines, and an inner function may read it meanwhile")
        } else if self.inside().any(|it| self.is_captured(it))
            && (binding.writes().any(is_later) && first.role() != Role::Name
                || self.is_aliased()
                || self.is_in_loop()
                    && !first.statement().is(Manner::Fixed)
                    && binding.writes().count() + usize::from(first.is(Manner::Hoisted)) > 1)
        {
            Err("is kept by an inner function, which would no longer see it change")
        } else if is_written && is_guarded && self.outside().any(|it| !is_declaration(it)) {
            Err("would keep its old value if these lines failed halfway")
        } else {
            Ok(())
        }
    }
}

fn is_declaration(name: Node) -> bool {
    name.file.tree.declarations.binary_search_by_key(&name.id, |(_, id)| *id).is_ok()
}

/// Whether it gets a value that does not depend on its old one.
fn is_plain_store(name: Node) -> bool {
    let store = name.parent();
    name.is_write()
        && name.role() == Role::Target
        && matches!(store.kind(), Kind::Assign | Kind::ForEach)
        && store.child(Role::Value).is_some()
}
