//! The members of one name that one access may reach, and the places that use them.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::origins::Tracer;
use super::{reflection, strings};
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::source::has_word;

pub struct Family<'p> {
    /// Every class that can be part of an object that has the member.
    pub relatives: Vec<Node<'p>>,
    /// The methods and class variables.
    pub methods: Vec<Binding<'p>>,
    pub uses: Vec<Node<'p>>,
    /// Members of that name on objects that may or may not be of the family.
    pub doubtful: Vec<Node<'p>>,
    /// Strings that stand for the member.
    pub quoted: Vec<Node<'p>>,
    /// Strings that stand for a member of something else.
    pub quoted_others: Vec<Node<'p>>,
    named: Node<'p>,
}

/// An identifier or string that names a member, and the objects that it may be asked of.
struct Mention<'p> {
    at: Node<'p>,
    object: Option<Node<'p>>,
    holders: Vec<Meaning<'p>>,
}

impl<'p> Family<'p> {
    pub fn of(project: &'p Project, method: Binding<'p>) -> Result<Self, Remark> {
        Self::in_class(project, method.owner(), method.first())
    }

    /// The family of the member that the objects of `class` have under the name `named`.
    pub fn in_class(project: &'p Project, class: Node<'p>, named: Node<'p>) -> Result<Self, Remark> {
        let (name, tracer) = (named.text(), Tracer::new(project));
        let identifiers: Vec<Node> = project.all_mentioning(name)?.into_iter().flat_map(|it| it.named(name)).collect();
        let quoted = strings::holding(project, name).filter(|it| it.content() == name);
        let all = identifiers.iter().copied().chain(quoted);
        let mentions: Vec<Mention> = all.filter_map(|at| Mention::of(project, &tracer, at)).collect();
        let (classes, relatives) = if is_mangled(named) {
            (vec![class], project.relatives(class)?)
        } else {
            joined(project, class, &mentions)?
        };
        let methods = classes.iter().filter_map(|class| class.holds(name)).collect();
        let [uses, doubtful, quoted, quoted_others] = Default::default();
        let mut family = Self { relatives, methods, uses, doubtful, quoted, quoted_others, named };
        if is_mangled(named) {
            family.take_mangled(project, class, &mentions)?;
        } else {
            family.sort(project, &classes, &mentions, &identifiers);
        }
        Ok(family)
    }

    fn sort(&mut self, project: &'p Project, classes: &[Node<'p>], mentions: &[Mention<'p>], named: &[Node<'p>]) {
        let syntax = self.named.file.syntax;
        let is_common = self.named.is_in(Table::CommonMembers);
        let is_ours = |holder: &Meaning<'p>| holder.class().is_some_and(|class| classes.contains(&class));
        let is_stranger =
            |it: &Meaning<'p>| !is_ours(it) && *it != Meaning::Unknown && (is_common || *it != Meaning::Plain);
        let is_namesake = |it: &Mention<'p>| it.defines() && !it.holders.iter().any(is_ours);
        let is_loose = |it: &Node| {
            is_loose_keyword(project, *it)
                || it.is_write() && it.binding().is_some_and(|it| it.owner().kind() == Kind::File)
        };
        let is_unique = !is_common && !mentions.iter().any(is_namesake) && !named.iter().any(is_loose);
        for Mention { at, object, holders } in mentions {
            let (has_ours, is_open) = (holders.iter().any(is_ours), holders.contains(&Meaning::Unknown));
            // What cannot be traced in full is ours only if nothing else goes by the name,
            // and either ours are seen to get there or the name is private to the project.
            let is_sure = !holders.iter().any(is_stranger)
                && if is_open {
                    (has_ours || syntax.is_private(self.named.text()))
                        && is_unique
                        && object.is_some_and(|it| self.explains(it))
                } else {
                    has_ours
                };
            let may_hide_ours = |holder: &Meaning<'p>| match (holder, holder.class()) {
                (Meaning::Made(maker), _) => !syntax.lists(Table::PlainMakers, maker),
                (_, class) => class.is_some_and(|class| may_stand_in(project, class, self.named.text())),
            };
            let is_other = !has_ours && !is_open && !holders.is_empty() && !holders.iter().any(may_hide_ours);
            match (at.is_identifier(), is_sure, is_other) {
                (true, true, _) => self.uses.push(*at),
                (true, false, false) => self.doubtful.push(*at),
                (false, true, _) => self.quoted.push(*at),
                (false, false, true) => self.quoted_others.push(*at),
                _ => {}
            }
        }
        // Such a call may set the member, as that of a stand-in does.
        let is_about_ours = |label: &&Node<'p>| {
            let call = label.parent().parent();
            let parts = call.all(Role::Argument).map(|it| it.child(Role::Value).unwrap_or(it));
            let maker = call.receiving_call().filter(|it| project.calls(*it, Table::ClassOf));
            let around = maker.into_iter().flat_map(Node::descendants);
            parts.chain(around).any(|it| project.value(it).class().is_some_and(|it| self.relatives.contains(&it)))
        };
        let keywords: Vec<Node> =
            named.iter().filter(|it| is_loose_keyword(project, **it)).filter(is_about_ours).copied().collect();
        self.doubtful.extend(keywords);
    }

    /// The text of its class alone can spell a mangled name, whatever the object.
    fn take_mangled(&mut self, project: &'p Project, class: Node<'p>, mentions: &[Mention<'p>]) -> Result<(), Remark> {
        let name = self.named.text();
        let real = |class: Node| class.file.syntax.mangled(class.name(), name);
        strings::nowhere(project, &real(class).unwrap_or_default())?;
        for at in mentions.iter().map(|it| it.at) {
            match enclosing_class(at) {
                Some(own) if own == class && at.is_identifier() => self.uses.push(at),
                Some(own) if own == class && strings::is_slot(at) => self.quoted.push(at),
                Some(other) if real(other) == real(class) => self.doubtful.push(at),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the family has every member that the code asks of this object.
    fn explains(&self, object: Node<'p>) -> bool {
        let alike = object.file.named(object.name()).map(Node::expression);
        let same = alike.filter(|other| other.binding() == object.binding() && other.text() == object.text());
        let mut members =
            same.filter(|it| it.role() == Role::Object && it.parent().kind() == Kind::Member).map(Node::parent);
        members.all(|member| self.relatives.iter().any(|class| defines(*class, member.name())))
    }

    /// Whether the object may be one of the family's.
    pub fn may_be(&self, object: &Meaning<'p>) -> bool {
        may_be(&self.relatives, object)
    }

    /// A base from outside the project may define or use any member.
    pub fn is_all_in_sight(&self, project: &'p Project) -> Result<(), Remark> {
        let (member, name) = (self.named, self.named.text());
        for &class in self.relatives.iter().filter(|_| !is_mangled(member)) {
            let plain =
                class.all(Role::Base).filter(|it| has_members(project, *it) && member.is_in(Table::CommonMembers));
            if let Some(base) = project.unseen_bases(class).chain(plain).next() {
                return Err(base.remark(format!("`{}` is out of sight, and may define or use `{name}`", base.text())));
            }
            reflection::plainly_decorated(project, class)?;
        }
        if member.is_in(Table::ProtocolMembers) {
            return Err(member.remark(format!("library code may use `{name}` on objects that it is handed")));
        }
        Ok(())
    }
}

impl<'p> Mention<'p> {
    fn of(project: &'p Project, tracer: &Tracer<'p>, at: Node<'p>) -> Option<Self> {
        let object =
            if at.is_identifier() { at.expression().child(Role::Object) } else { strings::object_of(project, at) };
        let holders = if let Some(object) = object {
            tracer.origins(object).objects
        } else if at.kind() == Kind::Label && at.parent().kind() == Kind::Pattern {
            let class =
                at.ancestors().find_map(|it| it.child(Role::Object)).and_then(|it| project.value(it).as_class());
            vec![class.map_or(Meaning::Unknown, Meaning::Instance)]
        } else {
            let owner = at.binding().map(Binding::owner).filter(|owner| owner.kind() == Kind::Class);
            vec![Meaning::SomeClass(owner.or(at.class().filter(|_| strings::is_slot(at)))?)]
        };
        Some(Self { at, object, holders })
    }

    fn defines(&self) -> bool {
        self.at.is_write() || self.at.expression().role() == Role::Target || strings::is_slot(self.at)
    }
}

/// The classes that share the member, and their relatives.
fn joined<'p>(
    project: &'p Project,
    first: Node<'p>,
    mentions: &[Mention<'p>],
) -> Result<(Vec<Node<'p>>, Vec<Node<'p>>), Remark> {
    let mut others: Vec<(Node, Vec<Node>)> = Vec::new();
    for class in mentions.iter().flat_map(|it| &it.holders).filter_map(Meaning::class) {
        if others.iter().all(|(known, _)| *known != class) {
            others.push((class, project.ancestors(class)));
        }
    }
    // A class joins when it uses or defines the name, and shares an object with one that has joined.
    let (mut classes, mut next, mut relatives) = (vec![first], 0, Vec::new());
    while let Some(&class) = classes.get(next) {
        next += 1;
        let new: Vec<Node> = project.relatives(class)?.into_iter().filter(|it| !relatives.contains(it)).collect();
        relatives.extend(new);
        for (other, ancestors) in &others {
            if !classes.contains(other) && (relatives.contains(other) || ancestors.contains(&class)) {
                classes.push(*other);
            }
        }
    }
    Ok((classes, relatives))
}

/// Whether the object may be of one of these classes.
pub fn may_be<'p>(classes: &[Node<'p>], object: &Meaning<'p>) -> bool {
    match (object, object.class()) {
        (_, Some(class)) => classes.contains(&class),
        (Meaning::Made(maker), _) => classes.iter().any(|it| !it.file.syntax.lists(Table::PlainMakers, maker)),
        _ => *object == Meaning::Unknown,
    }
}

pub fn is_mangled(name: Node) -> bool {
    name.file.syntax.mangled("", name.text()).is_some()
}

pub fn enclosing_class(node: Node<'_>) -> Option<Node<'_>> {
    node.owners().find(|owner| owner.kind() == Kind::Class)
}

/// Whether this is a base from outside that brings members.
pub fn has_members<'p>(project: &'p Project, base: Node<'p>) -> bool {
    matches!(project.base(base), Meaning::Outside(_))
        && base.kind() != Kind::Keyword
        && !base.file.syntax.lists(Table::EmptyBases, base.topic())
        && !project.is(base, Table::Records)
}

/// Whether the class's own text gives its objects such a member.
fn defines(class: Node, name: &str) -> bool {
    let sets = |it: Node| it.kind() == Kind::Label && it.expression().role() == Role::Target && class.contains(it);
    let slots = class.holds(class.file.syntax.table(Table::Slots)).and_then(|it| it.first().assigned());
    class.holds(name).is_some()
        || class.file.named(name).any(sets)
        || slots.is_some_and(|it| has_word(it.text(), name))
        || class.file.syntax.lists(Table::ClassOf, name)
}

/// Whether an unrelated class passes the member on from elsewhere, or has a base that may be one of ours.
fn may_stand_in<'p>(project: &'p Project, class: Node<'p>, name: &str) -> bool {
    let ancestors = project.ancestors(class);
    let bases: Vec<Meaning> =
        ancestors.iter().flat_map(|it| project.foreign_bases(*it)).map(|it| project.base(it)).collect();
    let forwards = bases.is_empty() || Project::hook(&ancestors, Table::Fallback).is_some();
    bases.iter().any(|base| !matches!(base, Meaning::Outside(_)))
        || forwards && !ancestors.iter().any(|class| defines(*class, name))
}

/// A keyword that is no parameter or record field of the project's, and so may become a member of anything.
fn is_loose_keyword(project: &Project, label: Node) -> bool {
    let (call, name) = (label.parent().parent(), label.text());
    let is_parameter =
        || project.callee(call).is_some_and(|function| function.parameters().any(|it| it.name() == name));
    let is_field = || {
        let built = call.child(Role::Callee).and_then(|it| project.value(it).as_class());
        built.into_iter().flat_map(|it| project.ancestors(it)).any(|it| project.record_mark(it).is_some())
    };
    label.role() == Role::Name && label.parent().kind() == Kind::Keyword && !is_parameter() && !is_field()
}
