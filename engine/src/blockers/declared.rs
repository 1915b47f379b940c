//! What code does itself, where classes declare their members and the types of those.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::BlockerKind::{self, Files, GlobalState};

use super::{Direct, OUTSIDE_KINDS, is_changed, outside_kind};
use crate::bindings::Binding;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::words::words_of;

const SINGLETON_WORDS: [&str; 3] = ["current", "instance", "singleton"];

/// `whole` is a class, a function, or the declaration of a field.
pub(super) fn scan<'p>(project: &'p Project, whole: Node<'p>) -> Direct<'p> {
    let is_type =
        |it: Node| matches!(it.role(), Role::Annotation | Role::TypeParameters | Role::Base | Role::Decorator);
    let runs = |node: &Node| !node.ancestors().chain([*node]).any(|it| is_type(it) || it.kind() == Kind::Echo);
    let is_use = |node: &Node| {
        matches!(node.kind(), Kind::Name(_) | Kind::Member) && node.binding().is_none_or(|it| it.first() != *node)
    };
    let mut direct = Direct::default();
    for node in whole.descendants().filter(is_use).filter(runs) {
        match node.call().filter(|call| call.is(Manner::Builds)) {
            Some(call) => built(project, call, &mut direct),
            None => used(project, node, &mut direct),
        }
    }
    direct
}

fn built<'p>(project: &'p Project, call: Node<'p>, direct: &mut Direct<'p>) {
    match project.meaning(call) {
        Meaning::Made(maker) => direct.found.extend(outside(project, call, &maker).map(|kind| (call, kind))),
        Meaning::Instance(class) => {
            direct.found.extend(inherited_kind(project, class).map(|kind| (call, kind)));
            let members =
                project.parts(class).into_iter().filter_map(|it| it.child(Role::Body)).flat_map(Node::children);
            direct.callees.extend(members.filter(|it| !it.is_definition() && !it.is(Manner::Static)));
            direct.callees.extend(project.constructors(class));
            direct.built.extend((call.parent().kind() != Kind::Raise).then_some((call, class)));
        }
        _ => {}
    }
}

fn used<'p>(project: &'p Project, node: Node<'p>, direct: &mut Direct<'p>) {
    let shown = node.call().unwrap_or(node);
    let kind = match project.meaning(node) {
        Meaning::Outside(name) => outside(project, shown, &name),
        Meaning::Symbol(member) if member.owner().kind() == Kind::Class => {
            let declaration = member.first().declaration();
            let code: Vec<Node> = match node.call().and_then(|call| project.callee(call)) {
                Some(method) => vec![method],
                None if declaration.is_definition() => member.definitions().collect(),
                None => vec![declaration],
            };
            direct.callees.extend(code.iter().filter(|it| it.kind() != Kind::Class));
            let is_shared = is_shared_state(project, member);
            let is_foreign = |it: &&Node| it.kind() == Kind::Function && !member.owner().contains(node) && !is_shared;
            direct
                .statics
                .extend(code.iter().filter(is_foreign).filter(|it| it.is(Manner::Static)).map(|it| (shown, *it)));
            is_shared.then_some(GlobalState)
        }
        _ => None,
    };
    direct.found.extend(kind.or_else(|| by_object(project, node)).map(|kind| (shown, kind)));
}

fn outside<'p>(project: &'p Project, at: Node<'p>, name: &str) -> Option<BlockerKind> {
    let syntax = at.file.syntax;
    let is_text = |it: Node<'p>| {
        let text_maker = syntax.type_of("\"\"").map(|class| Meaning::Made(format!("{class}.new")));
        matches!(it.kind(), Kind::Text | Kind::Template | Kind::Arithmetic) || Some(project.value(it)) == text_maker
    };
    let opens = syntax.lists(Table::OpensPath, name) && at.positional().next().is_some_and(is_text);
    outside_kind(at.child(Role::Callee).unwrap_or(at), name).or(opens.then_some(Files))
}

/// A member of an object that the code was given or keeps. Where the function made it, the making is the blocker.
fn by_object<'p>(project: &'p Project, access: Node<'p>) -> Option<BlockerKind> {
    let object = access.child(Role::Object)?;
    let is_local = object.binding().is_some_and(|it| it.owner().kind() != Kind::Class && it.parameter().is_none());
    let by_type = match project.value(object) {
        _ if is_local || object.kind() == Kind::Call => None,
        Meaning::Made(maker) => access.call().and_then(|_| listed(access, &maker)),
        Meaning::Instance(class) => inherited_kind(project, class),
        _ => None,
    };
    by_type.or_else(|| {
        OUTSIDE_KINDS.into_iter().find(|it| access.call().is_some() && access.is_in(Table::BlockerMember(*it)))
    })
}

/// Such as that of a class which derives from a database's context.
fn inherited_kind<'p>(project: &'p Project, class: Node<'p>) -> Option<BlockerKind> {
    project.ancestors(class).into_iter().flat_map(|it| it.all(Role::Base)).find_map(|base| match project.base(base) {
        Meaning::Outside(name) => listed(base, &format!("{name}.new")),
        _ => None,
    })
}

fn listed(near: Node, maker: &str) -> Option<BlockerKind> {
    OUTSIDE_KINDS.into_iter().find(|kind| near.file.syntax.lists(Table::Blocker(*kind), maker))
}

/// A static field that can be changed, or the one object of a class.
fn is_shared_state<'p>(project: &'p Project, member: Binding<'p>) -> bool {
    let (declaration, class) = (member.first().declaration(), member.owner());
    if !declaration.is(Manner::Static) || declaration.is(Manner::Constant) || declaration.kind() == Kind::Class {
        return false;
    }
    let is_own_type = |name: Node| name.declared_type().is_some_and(|it| it.name() == class.name());
    let fields = class.child(Role::Body).into_iter().flat_map(Node::children).filter(|it| it.is(Manner::Static));
    let objects = fields.filter_map(|it| it.child(Role::Target)).filter(|it| is_own_type(*it)).count();
    let constructors = project.constructors(class);
    let is_only = objects == 1 && !constructors.is_empty() && constructors.iter().all(|it| it.is_private());
    let is_said = words_of(member.name()).iter().any(|word| SINGLETON_WORDS.contains(&word.as_str()));
    let is_singleton = (is_only || is_said) && is_own_type(member.first()) && declaration.parameters().next().is_none();
    let is_changed_later = |mention: Node<'p>| {
        let is_later = mention.function().is_some_and(|it| !(it.is_constructor() && it.is(Manner::Static)));
        is_later && is_changed(mention.expression()) && project.meaning(mention.expression()) == Meaning::Symbol(member)
    };
    let files = || if declaration.is_private() { vec![member.file] } else { project.mentioning_once(member.name()) };
    is_singleton
        || !declaration.is_definition()
            && files().into_iter().flat_map(|it| it.named(member.name())).any(is_changed_later)
}
