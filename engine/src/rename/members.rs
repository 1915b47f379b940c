//! Renaming a method or a field, with all that share its objects.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::family::{self, Family};
use super::origins::Tracer;
use super::{Rename, destinations, fields, reflection, strings};
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

impl<'p> Rename<'p, '_> {
    pub(super) fn member(&mut self, class: Node<'p>, named: Node<'p>) -> Result<(), Remark> {
        let (project, old, new) = (self.project, self.old, self.new);
        let mut family = Family::in_class(project, class, named)?;
        let stores: Vec<Node> =
            family.uses.iter().copied().filter(|it| it.expression().role() == Role::Target).collect();
        if family.methods.is_empty() && stores.is_empty() {
            return Err(named.remark(format!("`{old}` is not a member that the project defines")));
        }
        family.is_all_in_sight(project)?;
        self.record_keywords(&mut family)?;
        if let Some(doubt) = family.doubtful.first() {
            return Err(doubt.remark(format!("cannot tell whether this `{old}` is the member renamed")));
        }
        self.member_is_free(&family, named)?;
        let mut decorators =
            family.methods.iter().flat_map(|it| it.definitions()).flat_map(|it| it.all(Role::Decorator));
        let is_field = !stores.is_empty() || decorators.any(|it| project.is(it, Table::StoringDecorators));
        if is_field {
            fields::are_unlisted(project, &family.relatives, old)?;
            stores.iter().try_for_each(|store| fields::is_not_told_its_name(project, *store))?;
        }
        self.member_is_unsought(&family, named, is_field)?;
        for &method in &family.methods {
            self.definition_name_is_unseen(method, &family.uses)?;
            self.variable(method)?;
            self.announce(method.owner().file, &method.owner().dotted_name());
        }
        for object in stores.iter().filter_map(|it| it.expression().child(Role::Object)) {
            project.value(object).class().into_iter().for_each(|class| self.announce(class.file, &class.dotted_name()));
        }
        family.quoted.iter().try_for_each(|string| self.requote(*string))?;
        family.uses.iter().try_for_each(|node| self.plan.replace(*node, new))
    }

    /// Nothing may come by the member other than by spelling it.
    fn member_is_unsought(&self, family: &Family<'p>, named: Node<'p>, is_field: bool) -> Result<(), Remark> {
        let (project, old, home) = (self.project, self.old, named.file);
        let is_settled = |it: &Node<'p>| family.quoted.contains(it) || family.quoted_others.contains(it);
        if let Some(string) =
            strings::holding(project, old).find(|it| !is_settled(it) && strings::reaches_member(*it, old))
        {
            return Err(strings::refusal(string, old));
        }
        strings::not_in_other_text(project, home, old)?;
        strings::not_in_templates(project, home, old)?;
        let files = reflection::reflective(project, home);
        reflection::no_computed_member(project, files, [old, self.new], |object| family.may_be(object))?;

        let is_public = !home.syntax.is_private(old);
        let fallback = Project::hook(&family.relatives, Table::Fallback).filter(|_| is_public || is_field);
        if let Some(hook) = Project::hook(&family.relatives, Table::Interceptors).or(fallback) {
            return Err(hook.remark(format!("`{}` may be asked for `{old}` by name", hook.text())));
        }
        if !is_public {
            return Ok(());
        }
        let tracer = Tracer::new(project);
        let sources =
            [true, false].map(|wants_objects| destinations::sources(project, &family.relatives, wants_objects));
        let call =
            destinations::of(project, sources.concat()).find_map(|it| destinations::handed_out(project, &tracer, it));
        call.map_or(Ok(()), |call| {
            Err(call.remark(format!("`{}` is out of sight, and may use `{old}` on what it is handed", call.topic())))
        })
    }

    fn member_is_free(&self, family: &Family<'p>, named: Node<'p>) -> Result<(), Remark> {
        let (project, new, syntax) = (self.project, self.new, named.file.syntax);
        let mut bases = family.relatives.iter().flat_map(|class| class.all(Role::Base));
        let inherits = bases.any(|it| family::has_members(project, it));
        if syntax.lists(Table::ProtocolMembers, new) || inherits && syntax.lists(Table::CommonMembers, new) {
            return Err(named.remark(format!("library code may use a member named `{new}`")));
        }
        let unseen = family.relatives.iter().flat_map(|it| project.unseen_bases(*it)).next();
        if let Some(base) = unseen.filter(|_| syntax.mangled("", new).is_none()) {
            return Err(base.remark(format!("`{}` is out of sight, and may define or use `{new}`", base.text())));
        }
        if let Some(real) = family::enclosing_class(named).and_then(|class| syntax.mangled(class.name(), new)) {
            strings::nowhere(project, &real)?;
        }
        let tracer = Tracer::new(project);
        let is_taken = |node: &Node<'p>| match node.expression().child(Role::Object) {
            Some(object) => tracer.origins(object).objects.iter().any(|holder| {
                let is_seen = !matches!(holder, Meaning::Unknown | Meaning::Made(_));
                family.may_be(holder) && (is_seen || node.expression().role() == Role::Target)
            }),
            None if node.kind() == Kind::Label => node.parent().kind() == Kind::Pattern,
            None => node.binding().is_some_and(|binding| family.relatives.contains(&binding.owner())),
        };
        let identifiers = project.all_mentioning(new)?.into_iter().flat_map(|file| file.named(new));
        let is_probe = |it: &Node<'p>| {
            let is_own_slot = strings::is_slot(*it) && it.class().is_some_and(|it| family.relatives.contains(&it));
            it.content() == new && (is_own_slot || strings::object_of(project, *it).is_some())
        };
        let taken = identifiers.filter(is_taken).chain(strings::holding(project, new).filter(is_probe)).next();
        taken.map_or(Ok(()), |it| Err(it.remark(format!("objects of this class may already have a member `{new}`"))))
    }
}
