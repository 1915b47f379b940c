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
    let has_environment =
        |node: &Node| node.call().and_then(|it| it.positional().nth(1)).is_some_and(|it| it.kind() != Kind::Flag);
    let any = project.uses_of(file, Table::ReadsAnyScope).into_iter().filter(|it| !has_environment(it));
    let global = if is_file { project.uses_of(file, Table::ReadsFileScope) } else { Vec::new() };
    // What one function reads from the stack are the variables of those that call it.
    let is_called_inside = |reader: &Node<'p>| {
        let callers = reader.function().filter(|_| reader.kind() == Kind::Member).map(|it| file.named(it.name()));
        callers.into_iter().flatten().any(|it| owner.contains(it))
    };
    let reader = own.chain(any).chain(global).find(|node| owner.contains(*node) || is_called_inside(node));
    reader.map_or(Ok(()), |node| Err(node.remark(format!("`{}` can reach variables by their names", node.text()))))
}

/// No string, example, script or setting may hold the name of something that `home` defines.
pub fn not_in_strings(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    let (syntax, module) = (home.syntax, home.syntax.module_name(&home.path));
    for file in project.mentioning(name) {
        if let Some(string) = file.strings().find(|it| syntax.string_reaches(it.content(), name)) {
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

/// No member of an object that `concerns` us may be listed, or picked by a computed name that could be one of `names`.
pub fn no_computed_member<'p>(
    project: &'p Project,
    files: impl Iterator<Item = &'p File>,
    names: [&str; 2],
    concerns: impl Fn(&Meaning<'p>) -> bool,
) -> Result<(), Remark> {
    for (file, table) in files.flat_map(|file| [(file, Table::MemberByName), (file, Table::ListsMembers)]) {
        for call in project.uses_of(file, table).into_iter().filter_map(Node::call) {
            let Some(object) = call.positional().next().map(|object| project.value(object)) else { continue };
            let may_pick = match call.positional().nth(1).filter(|_| table == Table::MemberByName) {
                Some(name) => name.kind() != Kind::Text && names.iter().any(|it| may_spell(name, it)),
                None => object != Meaning::Unknown,
            };
            if may_pick && concerns(&object) {
                return Err(call.remark(format!("`{}` may reach `{}` by a computed name", call.topic(), names[0])));
            }
        }
    }
    Ok(())
}

/// The files that may pick or list members of any object.
pub fn reflective<'p>(project: &'p Project, home: &'p File) -> impl Iterator<Item = &'p File> {
    let calls = last_words(home, Table::MemberByName).chain(last_words(home, Table::ListsMembers));
    calls.flat_map(|word| project.mentioning(&format!("{word}(")))
}

/// False only if the expression starts with fixed text that the name does not start with.
fn may_spell(expression: Node, name: &str) -> bool {
    let held = expression.binding().filter(|it| it.writes().count() == 1).and_then(|it| it.first().assigned());
    let expression = held.unwrap_or(expression);
    let joins = |node: &Node| matches!(node.kind(), Kind::Arithmetic | Kind::Template) || node.role() == Role::Callee;
    let is_format = |node: &Node| node.kind() == Kind::Call && node.text().contains('{');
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
