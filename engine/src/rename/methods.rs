//! Renaming a method, with those that it overrides and that override it.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::{Rename, reflection};
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;

/// The methods of one name that one call may reach, and the places that use them.
pub struct Family<'p> {
    /// Every class that can be part of an object that has the method.
    pub relatives: Vec<Node<'p>>,
    pub methods: Vec<Binding<'p>>,
    pub uses: Vec<Node<'p>>,
    /// Members of that name on objects that may or may not be of the family.
    pub doubtful: Vec<Node<'p>>,
}

impl<'p> Family<'p> {
    pub fn of(project: &'p Project, method: Binding<'p>) -> Result<Self, Remark> {
        let name = method.name();
        let named: Vec<Node> = project.all_mentioning(name)?.into_iter().flat_map(|file| file.named(name)).collect();
        let class_of = |node: Node<'p>| match node.expression().child(Role::Object) {
            Some(object) => project.value(object).class(),
            None => node.binding().map(Binding::owner).filter(|owner| owner.kind() == Kind::Class),
        };
        let classed: Vec<(Node, Option<Node>)> = named.iter().map(|node| (*node, class_of(*node))).collect();

        // A class joins when it uses or defines the name, and shares an object with one that has joined.
        let (mut classes, mut next, mut relatives) = (vec![method.owner()], 0, Vec::new());
        while let Some(&class) = classes.get(next) {
            next += 1;
            let new: Vec<Node> = project.relatives(class)?.into_iter().filter(|it| !relatives.contains(it)).collect();
            relatives.extend(new);
            for other in classed.iter().filter_map(|(_, class)| *class) {
                if !classes.contains(&other)
                    && (relatives.contains(&other) || project.ancestors(other).contains(&class))
                {
                    classes.push(other);
                }
            }
        }
        let methods = classes.iter().filter_map(|class| class.holds(name)).collect();
        let mut family = Self { relatives, methods, uses: Vec::new(), doubtful: Vec::new() };
        let is_ours = |class: &Option<Node>| class.is_some_and(|class| classes.contains(&class));
        // Only if nothing else goes by the name can an object of unknown class be taken for one of ours.
        let is_namesake = |(node, class): &(Node, Option<Node>)| {
            let is_global = node.is_write() && node.binding().is_some_and(|it| it.owner().kind() == Kind::File);
            let is_member = node.is_write() && class.is_some()
                || node.kind() == Kind::Label && node.expression().role() == Role::Target;
            is_global || is_member && !is_ours(class)
        };
        let is_unique = !method.first().is_in(Table::CommonMembers) && !classed.iter().any(is_namesake);
        for (node, class) in &classed {
            let object = node.expression().child(Role::Object);
            match object.map(|object| (object, project.value(object))) {
                _ if is_ours(class) => family.uses.push(*node),
                Some((object, Meaning::Unknown)) if is_unique && family.explains(object) => family.uses.push(*node),
                Some((_, Meaning::Unknown | Meaning::Made(_))) => family.doubtful.push(*node),
                _ if class.is_some_and(|class| may_stand_in(project, class, *node)) => family.doubtful.push(*node),
                None if is_set_by_name(project, *node) => family.doubtful.push(*node),
                _ => {}
            }
        }
        Ok(family)
    }

    /// Whether the family has every member that the code asks of this object.
    fn explains(&self, object: Node<'p>) -> bool {
        let alike = object.file.named(object.name()).map(Node::expression);
        let same = alike.filter(|other| other.binding() == object.binding() && other.text() == object.text());
        let mut members =
            same.filter(|it| it.role() == Role::Object && it.parent().kind() == Kind::Member).map(Node::parent);
        members.all(|member| {
            self.relatives.iter().any(|class| class.file.named(member.name()).any(|it| class.contains(it)))
        })
    }

    /// A base from outside the project may define or call any method.
    pub fn is_all_in_sight(&self, project: &'p Project) -> Result<(), Remark> {
        let method = self.methods[0].first();
        let is_outside = |base: &Node<'p>| matches!(project.base(*base), Meaning::Outside(_));
        let has_members =
            |base: &Node| !base.file.syntax.lists(Table::EmptyBases, base.topic()) && base.kind() != Kind::Keyword;
        for &class in &self.relatives {
            let plain = class
                .all(Role::Base)
                .filter(is_outside)
                .filter(has_members)
                .filter(|_| method.is_in(Table::CommonMembers));
            if let Some(base) = project.foreign_bases(class).chain(plain).next() {
                return Err(base.remark(format!(
                    "`{}` is out of sight, and may define or call `{}`",
                    base.text(),
                    method.text()
                )));
            }
            reflection::plainly_decorated(project, class)?;
        }
        if method.is_in(Table::ProtocolMembers) {
            return Err(
                method.remark(format!("library code may call `{}` on objects that it is handed", method.text()))
            );
        }
        Ok(())
    }
}

/// Whether an unrelated class passes the member on from elsewhere, or has a base that may be one of ours.
fn may_stand_in<'p>(project: &'p Project, class: Node<'p>, mention: Node<'p>) -> bool {
    let ancestors = project.ancestors(class);
    let sets = |it: Node| it.is_write() || it.expression().role() == Role::Target;
    let has_own =
        ancestors.iter().any(|class| class.file.named(mention.text()).any(|it| class.contains(it) && sets(it)));
    let bases: Vec<Meaning> =
        ancestors.iter().flat_map(|it| project.foreign_bases(*it)).map(|it| project.base(it)).collect();
    bases.iter().any(|base| !matches!(base, Meaning::Outside(_))) || !has_own && bases.is_empty()
}

/// A member named in a pattern, or given to an outside constructor of stand-ins.
fn is_set_by_name(project: &Project, label: Node) -> bool {
    let parent = label.parent();
    let is_outside_keyword = parent.kind() == Kind::Keyword && project.callee(parent.parent()).is_none();
    label.kind() == Kind::Label && (parent.kind() == Kind::Pattern || is_outside_keyword)
}

impl<'p> Rename<'p, '_> {
    pub(super) fn method(&mut self, method: Binding<'p>) -> Result<(), Remark> {
        let (project, old, new) = (self.project, self.old, self.new);
        if method.definitions().next().is_none() {
            return Err(method.first().remark(format!("`{old}` is a field, and fields cannot be renamed")));
        }
        let family = Family::of(project, method)?;
        family.is_all_in_sight(project)?;
        if let Some(doubt) = family.doubtful.first() {
            return Err(doubt.remark(format!("cannot tell whether this `{old}` is the method renamed")));
        }
        let concerns = |object: &Meaning<'p>| match object.class() {
            Some(class) => family.relatives.contains(&class),
            None => *object == Meaning::Unknown,
        };
        self.member_is_free(&family, concerns)?;
        reflection::not_in_strings(project, method.file, old)?;
        reflection::no_computed_member(project, reflection::reflective(project, method.file), [old, new], concerns)?;
        for &method in &family.methods {
            self.function_name_is_unseen(method, &family.uses)?;
            self.variable(method)?;
            method.definitions().for_each(|definition| self.announce(definition));
        }
        family.uses.iter().try_for_each(|node| self.plan.replace(*node, new))
    }

    fn member_is_free(&self, family: &Family<'p>, concerns: impl Fn(&Meaning<'p>) -> bool) -> Result<(), Remark> {
        let (project, new, at) = (self.project, self.new, family.methods[0].first());
        let syntax = at.file.syntax;
        let mut bases = family.relatives.iter().flat_map(|class| class.all(Role::Base));
        let inherits =
            bases.any(|it| project.base(it).as_class().is_none() && !syntax.lists(Table::EmptyBases, it.topic()));
        if syntax.lists(Table::ProtocolMembers, new) || inherits && syntax.lists(Table::CommonMembers, new) {
            return Err(at.remark(format!("library code may call a method named `{new}`")));
        }
        let is_taken = |node: &Node<'p>| match node.expression().child(Role::Object).map(|object| project.value(object))
        {
            Some(Meaning::Unknown) => node.expression().role() == Role::Target,
            Some(object) => concerns(&object),
            None => node.binding().is_some_and(|binding| family.relatives.contains(&binding.owner())),
        };
        for file in project.all_mentioning(new)? {
            let probe =
                file.strings().find(|it| it.content() == new && project.calls(it.parent(), Table::MemberByName));
            if let Some(taken) = file.named(new).find(is_taken).or(probe) {
                return Err(taken.remark(format!("objects of this class may already have a member `{new}`")));
            }
        }
        Ok(())
    }
}
