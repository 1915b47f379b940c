//! The ways in which a name can be reached without being written as a name.

use refactor_languages::syntax::{Companion, Table};
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use crate::file::File;
use crate::meaning::{Meaning, last_words};
use crate::node::Node;
use crate::project::Project;
use crate::source::{find_word, has_word, line_at};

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
    reader.map_or(Ok(()), |node| Err(node.remark(format!("`{}` can reach variables by their names", node.text()))))
}

/// What may read any variable in sight of it.
pub fn evaluators<'p>(project: &'p Project, file: &'p File) -> impl Iterator<Item = Node<'p>> {
    let has_environment =
        |node: &Node| node.call().and_then(|it| it.positional().nth(1)).is_some_and(|it| it.kind() != Kind::Flag);
    project.uses_of(file, Table::ReadsAnyScope).into_iter().filter(move |it| !has_environment(it))
}

/// No string, example, script or setting may hold the name of something that `home` defines.
pub fn not_in_strings(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    let (syntax, module) = (home.syntax, home.syntax.module_name(&home.path));
    let is_list = |it: &Node| it.role() == Role::Object && it.parent().is_in(Table::Splitters);
    let reaches = |it: &Node| syntax.string_reaches(it.content(), name) || is_list(it) && has_word(it.content(), name);
    for file in project.mentioning(name) {
        if let Some(string) = file.strings().find(reaches) {
            return Err(string.remark(format!("`{name}` may be reached through this string")));
        }
    }
    not_in_examples(project, home, name, |line| has_word(line, name))?;
    for (path, kind, text) in project.companions(syntax) {
        let refers = |at: &usize| match kind {
            Companion::Code => true,
            Companion::Script(program) => {
                text.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains(program))
            }
            Companion::Settings => text[..*at].ends_with([':', '.']) && has_word(text, module),
            Companion::Documentation => false,
        };
        if let Some(at) = find_word(text, name).find(refers) {
            let reason = format!("`{name}` is used in this file, which cannot be edited with the rest");
            return Err(Remark { path: path.into(), line: line_at(text, at), reason });
        }
    }
    Ok(())
}

/// No line of documentation that tools run may have the word in the way that `uses` tells.
pub fn not_in_examples(project: &Project, home: &File, word: &str, uses: impl Fn(&str) -> bool) -> Result<(), Remark> {
    let sources = project.mentioning(word).into_iter().map(|file| (file.path.as_str(), file.text()));
    let others = project.companions(home.syntax).into_iter().map(|(path, _, text)| (path, text));
    for (path, text) in sources.chain(others.filter(|(_, text)| text.contains(word))) {
        if let Some(index) = text.lines().position(|line| home.syntax.is_example(line) && uses(line)) {
            let reason = format!("this example uses `{word}`, and may be run as a test");
            return Err(Remark { path: path.into(), line: index as u32 + 1, reason });
        }
    }
    Ok(())
}

/// A place where code picks a member of an object by its name, or lists them all.
pub struct Pick<'p> {
    pub at: Node<'p>,
    pub object: Meaning<'p>,
    /// None where all members are listed.
    pub name: Option<Node<'p>>,
}

pub fn picks<'p>(project: &'p Project, file: &'p File) -> Vec<Pick<'p>> {
    let calls = |table| project.uses_of(file, table).into_iter().filter_map(Node::call);
    let on_first = |at: Node<'p>, name| Some(Pick { at, object: project.value(at.positional().next()?), name });
    let by_name = calls(Table::MemberByName).filter_map(|at| on_first(at, at.positional().nth(1)));
    let listed = calls(Table::ListsMembers).filter_map(|at| on_first(at, None));
    let later = calls(Table::MemberLater).map(|at| Pick { at, object: Meaning::Unknown, name: at.positional().next() });
    let own = last_words(file, Table::OwnMembers).flat_map(|word| file.named(word)).filter_map(|label| {
        let at = label.expression();
        let object = project.value(at.child(Role::Object)?);
        match at.call() {
            Some(call) => Some(Pick { at, object, name: call.positional().last() }),
            // An object's own table holds its fields; only its class's holds methods.
            None => object.as_class().map(|_| Pick { at, object, name: at.parent().child(Role::Key) }),
        }
    });
    by_name.chain(listed).chain(later).chain(own).collect()
}

/// No member of an object that `concerns` us may be listed, or picked by a computed name that could be one of `names`.
pub fn no_computed_member<'p>(
    project: &'p Project,
    files: impl Iterator<Item = &'p File>,
    names: [&str; 2],
    concerns: impl Fn(&Meaning<'p>) -> bool,
) -> Result<(), Remark> {
    let may_pick = |pick: &Pick| match pick.name {
        Some(path) if path.kind() == Kind::Text => path.content().contains('.') && has_word(path.content(), names[0]),
        Some(name) => names.iter().any(|it| may_spell(name, it)),
        None => pick.object != Meaning::Unknown,
    };
    let found = files.flat_map(|file| picks(project, file)).find(|pick| may_pick(pick) && concerns(&pick.object));
    found.map_or(Ok(()), |Pick { at, .. }| {
        Err(at.remark(format!("`{}` may reach `{}` by a computed name", at.topic(), names[0])))
    })
}

/// The files that may pick or list members of any object.
pub fn reflective<'p>(project: &'p Project, home: &'p File) -> impl Iterator<Item = &'p File> {
    let tables = [Table::MemberByName, Table::ListsMembers, Table::MemberLater];
    let calls = tables.into_iter().flat_map(|table| last_words(home, table)).map(|word| format!("{word}("));
    let members = last_words(home, Table::OwnMembers).map(|word| format!(".{word}"));
    calls.chain(members).flat_map(|word| project.mentioning(&word))
}

/// False only if the expression starts with fixed text that the name does not start with.
fn may_spell(expression: Node, name: &str) -> bool {
    let held = expression.binding().filter(|it| it.writes().count() == 1).and_then(|it| it.first().assigned());
    let expression = held.unwrap_or(expression);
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

/// Nothing in the project may ask a function that it was handed for its name.
pub fn no_name_is_read(project: &Project, home: &File) -> Result<(), Remark> {
    let labels = last_words(home, Table::Introspection)
        .flat_map(|word| project.mentioning(&format!(".{word}")).into_iter().flat_map(|it| it.named(word)));
    let is_class =
        |object: Node| home.syntax.lists(Table::ClassOf, object.topic()) || project.value(object).class().is_some();
    let mut reads =
        labels.map(Node::expression).filter(|it| it.child(Role::Object).is_some_and(|object| !is_class(object)));
    reads.next().map_or(Ok(()), |read| {
        Err(read.remark(format!("the function is passed as a value, and `{}` may show its name", read.text())))
    })
}

pub fn plainly_decorated(project: &Project, definition: Node) -> Result<(), Remark> {
    let is_plain = |decorator: &Node| {
        let is_accessor = decorator.child(Role::Object).is_some_and(|object| object.text() == definition.name());
        is_accessor || project.is(decorator.child(Role::Callee).unwrap_or(*decorator), Table::PlainDecorators)
    };
    let other = definition.all(Role::Decorator).find(|decorator| !is_plain(decorator));
    other.map_or(Ok(()), |it| Err(it.remark(format!("the decorator `{}` may depend on names", it.topic()))))
}
