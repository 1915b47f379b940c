//! The ways in which a name can be reached without being written as a name.

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use super::origins::Tracer;
use super::strings;
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;
use crate::source::has_word;

/// Nothing may list or evaluate the variables of this file, class or function.
pub fn scope_is_unread<'p>(project: &'p Project, owner: Node<'p>) -> Result<(), Remark> {
    let (file, is_file) = (owner.file, owner.kind() == Kind::File);
    let arguments = |node: &Node| node.call().map(|call| call.positional().count());
    let in_sight = |node: &Node<'p>| !is_file && owner.kind() != Kind::Class || node.owners().next() == Some(owner);
    let own =
        project.uses_of(file, Table::ReadsOwnScope).into_iter().filter(|it| arguments(it) == Some(0)).filter(in_sight);
    let frames = last_words(file, Table::FrameVariables)
        .flat_map(|word| project.mentioning(word).into_iter().flat_map(|it| it.named(word)).map(Node::expression));
    let any = evaluators(project, file).chain(frames);
    let global = if is_file { project.uses_of(file, Table::ReadsFileScope) } else { Vec::new() };
    // What one function reads from the stack are the variables of those that call it.
    let is_called_inside = |reader: &Node<'p>| {
        let callers = reader.function().filter(|_| reader.kind() == Kind::Member).map(|it| file.named(it.name()));
        callers.into_iter().flatten().any(|it| owner.contains(it))
    };
    let reader = own.chain(any).chain(global).find(|node| owner.contains(*node) || is_called_inside(node));
    let reader = reader.or_else(|| reader_in_disguise(project, owner));
    reader.map_or(Ok(()), |node| Err(node.remark(format!("`{}` can reach variables by their names", node.text()))))
}

/// A reader of variables that is passed around in the file, or that the scope calls under another name.
fn reader_in_disguise<'p>(project: &'p Project, owner: Node<'p>) -> Option<Node<'p>> {
    let (file, is_file) = (owner.file, owner.kind() == Kind::File);
    let tables =
        [Table::ReadsOwnScope, Table::ReadsAnyScope].into_iter().chain(is_file.then_some(Table::ReadsFileScope));
    let is_loose = |it: &Node| it.is_identifier() && !matches!(it.role(), Role::Callee | Role::Object);
    // As an argument, `vars` and its like are applied to objects.
    let is_applied = |it: &Node| it.receiving_call().is_some() && it.is_in(Table::ListsMembers);
    let mut loose =
        tables.clone().flat_map(|table| project.uses_of(file, table)).filter(|it| is_loose(it) && !is_applied(it));
    let is_alias = |callee: &Node<'p>| {
        let is_reader = |name: &str| tables.clone().any(|table| file.syntax.lists(table, name));
        matches!(project.meaning(*callee), Meaning::Symbol(_))
            && matches!(project.value(*callee), Meaning::Outside(name) if is_reader(&name))
    };
    let mut callees = owner.descendants().filter(|it| it.call().is_some_and(|call| call.positional().nth(1).is_none()));
    loose.next().or_else(|| callees.find(is_alias))
}

/// What may read any variable in sight of it.
pub fn evaluators<'p>(project: &'p Project, file: &'p File) -> impl Iterator<Item = Node<'p>> {
    let has_environment =
        |node: &Node| node.call().and_then(|it| it.positional().nth(1)).is_some_and(|it| it.kind() != Kind::Flag);
    project.uses_of(file, Table::ReadsAnyScope).into_iter().filter(move |it| !has_environment(it))
}

/// No string, example, script or setting may hold the name of something that `home` defines.
pub fn not_in_strings(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    match strings::holding(project, name).find(|it| strings::reaches(*it, name)) {
        Some(string) => Err(strings::refusal(string, name)),
        None => strings::not_in_other_text(project, home, name),
    }
}

/// A place where code picks a member of an object by its name, or lists them all.
pub struct Pick<'p> {
    pub at: Node<'p>,
    pub object: Meaning<'p>,
    /// None where all members are listed.
    pub name: Option<Node<'p>>,
    of: Option<Node<'p>>,
}

impl<'p> Pick<'p> {
    pub(super) fn objects(&self, tracer: &Tracer<'p>) -> Vec<Meaning<'p>> {
        self.of.map_or(vec![Meaning::Unknown], |object| tracer.origins(object).objects)
    }

    pub(super) fn may_store(&self) -> bool {
        let (at, parent) = (self.at, self.at.parent());
        let is_read = match parent.kind() {
            Kind::Member => parent.is_in(Table::Views),
            Kind::Index => parent.role() != Role::Target,
            Kind::Call | Kind::ForEach | Kind::Compare | Kind::SpreadKeywords | Kind::Arithmetic => self.name.is_none(),
            _ => false,
        };
        let lists = |table| at.file.syntax.lists(table, at.topic());
        !(lists(Table::MemberReaders) || is_read && !lists(Table::MemberByName))
    }

    /// An object's own table holds its fields, so a look at it shows no method.
    fn sees_only_fields(&self, object: &Meaning) -> bool {
        self.name.is_none()
            && self.at.file.syntax.lists(Table::FieldTables, self.at.topic())
            && object.as_class().is_none()
            && self.of.is_some_and(|it| !it.file.syntax.lists(Table::ClassOf, it.topic()))
            && !matches!(object, Meaning::Module(_))
            && !self.may_store()
    }
}

pub fn picks<'p>(project: &'p Project, file: &'p File) -> Vec<Pick<'p>> {
    let pick = |at, of: Option<Node<'p>>, name| Pick {
        at,
        object: of.map_or(Meaning::Unknown, |it| project.value(it)),
        name,
        of,
    };
    let mut found = Vec::new();
    for table in [Table::MemberByName, Table::ListsMembers, Table::MemberLater] {
        for used in project.uses_of(file, table) {
            // Passed around, it may be applied to anything.
            let Some(call) = used.call() else {
                found.push(pick(used, None, None));
                continue;
            };
            let first = call.positional().next();
            match table {
                Table::MemberLater => found.extend(call.positional().map(|name| pick(call, None, Some(name)))),
                Table::MemberByName => found.push(pick(call, first, call.positional().nth(1))),
                _ => found.extend(first.map(|_| pick(call, first, None))),
            }
        }
    }
    let own = last_words(file, Table::OwnMembers).chain(last_words(file, Table::Interceptors));
    for at in own.flat_map(|word| file.named(word)).map(Node::expression) {
        let Some(object) = at.child(Role::Object) else { continue };
        match at.call() {
            // Taken from a class, the method is passed its object first.
            Some(call)
                if matches!(project.value(object), Meaning::Outside(_))
                    || project.value(object).as_class().is_some() =>
            {
                found.push(pick(at, call.positional().next(), call.positional().nth(1)));
            }
            Some(call) => found.push(pick(at, Some(object), call.positional().next())),
            None => {
                found.push(pick(at, Some(object), at.parent().child(Role::Key).filter(|_| at.role() == Role::Object)))
            }
        }
    }
    found
}

/// No member of an object that `concerns` us may be listed, or picked by a computed name that could be one of `names`.
pub fn no_computed_member<'p>(
    project: &'p Project,
    files: impl Iterator<Item = &'p File>,
    names: [&str; 2],
    concerns: impl Fn(&Meaning<'p>) -> bool,
) -> Result<(), Remark> {
    computed_members(project, files, names, concerns)
        .next()
        .map_or(Ok(()), |at| Err(at.remark(format!("`{}` may reach `{}` by a computed name", at.topic(), names[0]))))
}

pub(super) fn computed_members<'p>(
    project: &'p Project,
    files: impl Iterator<Item = &'p File>,
    names: [&str; 2],
    concerns: impl Fn(&Meaning<'p>) -> bool,
) -> impl Iterator<Item = Node<'p>> {
    let (quick, thorough) = (Tracer::without_callers(project), Tracer::new(project));
    let may_pick = move |pick: &Pick<'p>| {
        let may_name = match pick.name {
            Some(path) if path.kind() == Kind::Text => {
                let is_path = path.content().contains('.') || strings::object_of(project, path).is_none();
                is_path && names.iter().any(|it| has_word(path.content(), it))
            }
            Some(name) if is_forwarded(name) => false,
            Some(name) => {
                let origins = quick.origins(name);
                origins.is_open || origins.ends.iter().any(|end| names.iter().any(|it| may_spell(*end, it)))
            }
            None => true,
        };
        // A listing shows methods only if it is of a class, which the callers may tell.
        let tracer = if pick.name.is_none() { &thorough } else { &quick };
        may_name && pick.objects(tracer).iter().any(|it| concerns(it) && !pick.sees_only_fields(it))
    };
    files.flat_map(|file| picks(project, file)).filter(may_pick).map(|pick| pick.at)
}

/// Whether this is the name that an access to a stand-in spelt, which is judged where it stands.
fn is_forwarded(name: Node) -> bool {
    let parameter = name.binding().filter(|it| it.writes().count() == 1).and_then(Binding::parameter);
    parameter.is_some_and(|it| it.parent().is_in(Table::Fallback) && it.parent().class().is_some())
}

/// The files that may pick or list members of any object.
pub fn reflective<'p>(project: &'p Project, home: &'p File) -> impl Iterator<Item = &'p File> {
    let tables = [Table::MemberByName, Table::ListsMembers, Table::MemberLater];
    let calls = tables.into_iter().flat_map(|table| last_words(home, table));
    let used = calls.flat_map(|word| {
        assigned(word).into_iter().chain([format!("{word}("), format!("({word},"), format!("{word} as")])
    });
    let members = [Table::OwnMembers, Table::Interceptors].into_iter().flat_map(|table| last_words(home, table));
    project.mentioning_any(&used.chain(members.map(|word| format!(".{word}"))).collect::<Vec<_>>())
}

/// How the word is spelt where it is given another name.
fn assigned(word: &str) -> [String; 2] {
    [format!("={word}"), format!("= {word}")]
}

/// False only if the expression is other fixed text, or starts with fixed text that the name does not start with.
pub fn may_spell(expression: Node, name: &str) -> bool {
    if expression.kind() == Kind::Text && !expression.content().contains('\\') {
        return has_word(expression.content(), name);
    }
    let joins = |node: &Node| matches!(node.kind(), Kind::Arithmetic | Kind::Template) || node.role() == Role::Callee;
    let is_format = |node: &Node| {
        let pattern = node.child(Role::Callee).and_then(|callee| callee.child(Role::Object));
        pattern.is_some_and(|it| it.kind() == Kind::Text && it.content().contains('{'))
    };
    let mut leftmost =
        std::iter::successors(Some(expression), |it| it.children().next().filter(|_| joins(it) || is_format(it)));
    let start = leftmost.find(|node| node.kind() == Kind::Text).map_or("", Node::content);
    name.starts_with(start.split(['%', '{', '\\']).next().unwrap_or_default())
}

/// Whether a function or class is used as a value, so that who calls it, and how, is out of sight.
pub fn escapes(project: &Project, reference: Node) -> bool {
    let forwards_positions = |call: Node| {
        let forwards = call.file.syntax.lists(Table::Forwarders, call.topic());
        forwards && call.positional().count() == call.all(Role::Argument).count()
    };
    let is_harmless =
        reference.receiving_call().is_some_and(|it| project.calls(it, Table::PlainCallers) || forwards_positions(it));
    match reference.role() {
        Role::Object => reference.parent().is_in(Table::Introspection),
        role => !is_harmless && !matches!(role, Role::Callee | Role::Name | Role::Decorator | Role::Condition),
    }
}

/// Whether a class is named here only to be derived from, tested for or raised.
pub(super) fn is_only_a_type(project: &Project, reference: Node) -> bool {
    let parent = reference.parent();
    reference.ancestors().chain([reference]).any(|it| matches!(it.role(), Role::Base | Role::Annotation))
        || matches!(parent.kind(), Kind::Handler | Kind::Alias | Kind::Raise | Kind::Compare | Kind::Pattern)
        || parent.kind() == Kind::List && !escapes(project, parent)
}

pub fn plainly_decorated(project: &Project, definition: Node) -> Result<(), Remark> {
    let is_plain = |decorator: &Node| {
        let is_accessor = decorator.child(Role::Object).is_some_and(|object| object.text() == definition.name());
        is_accessor || project.is(decorator.child(Role::Callee).unwrap_or(*decorator), Table::PlainDecorators)
    };
    let other = definition.all(Role::Decorator).find(|decorator| !is_plain(decorator));
    other.map_or(Ok(()), |it| Err(it.remark(format!("the decorator `{}` may depend on names", it.topic()))))
}
