//! Names in text: strings, examples, templates and files that are not source.

use refactor_languages::syntax::{Companion, Table};
use refactor_languages::tree::{Kind, Role};
use refactor_schemas::code::Remark;

use crate::file::File;
use crate::meaning::last_words;
use crate::node::Node;
use crate::project::Project;
use crate::source::{find_word, has_word, line_at};

/// The project's strings that have the word.
pub fn holding<'p>(project: &'p Project, word: &str) -> impl Iterator<Item = Node<'p>> {
    project.mentioning(word).into_iter().flat_map(File::strings).filter(move |it| has_word(it.content(), word))
}

pub fn refusal(string: Node, name: &str) -> Remark {
    string.remark(format!("`{name}` may be reached through this string"))
}

pub fn reaches(string: Node, name: &str) -> bool {
    let is_split = string.role() == Role::Object && string.parent().is_in(Table::Splitters);
    let makes_record = string.receiving_call().is_some_and(|it| it.file.syntax.lists(Table::RecordMakers, it.topic()));
    is_split || makes_record || is_annotation(string) || string.file.syntax.string_reaches(string.content(), name)
}

/// A key of plain data reaches no member, unless code picks members by computed names, which is a refusal of its own.
pub fn reaches_member(string: Node, name: &str) -> bool {
    let (parent, content, syntax) = (string.parent(), string.content(), string.file.syntax);
    let makes_object = |map: Node| {
        map.parent().kind() == Kind::SpreadKeywords
            || map.receiving_call().is_some_and(|it| syntax.lists(Table::ClassOf, it.topic()))
    };
    let is_key = string.role() == Role::Key && !(parent.kind() == Kind::Pair && makes_object(parent.parent()))
        || string.receiving_call().is_some_and(|it| syntax.lists(Table::Getters, it.topic()));
    let is_in_message = string.file.is_test && content.contains(&format!("'{name}'"));
    let in_placeholder = find_word(content, name).any(|at| is_in_placeholder(&content[..at]));
    in_placeholder || is_in_message || reaches(string, name) && !(is_key && content == name)
}

/// Whether a word after this text is a member inside braces, as in `{0.x}` and `{{ row.x }}`.
fn is_in_placeholder(before: &str) -> bool {
    before.ends_with('.') && before.rfind('{') > before.rfind('}')
}

/// The object whose member the string names, as the argument after it.
pub fn object_of<'p>(project: &'p Project, string: Node<'p>) -> Option<Node<'p>> {
    let call = string.parent();
    let picks = project.calls(call, Table::MemberByName) || project.calls(call, Table::Patchers);
    call.positional().next().filter(|_| picks && call.positional().nth(1) == Some(string))
}

pub fn is_slot(string: Node) -> bool {
    let value = if string.parent().kind() == Kind::List { string.parent() } else { string };
    string.kind() == Kind::Text && value.parent().child(Role::Target).is_some_and(|it| it.is_in(Table::Slots))
}

/// Whether the string is a type in quotes.
pub fn is_annotation(string: Node) -> bool {
    let mut around = [string].into_iter().chain(string.ancestors());
    let holds_values = |it: Node| {
        let generic = it.children().next().filter(|first| !first.contains(string));
        it.kind() == Kind::Call || generic.is_some_and(|it| it.is_in(Table::ValueTypes))
    };
    around.find(|it| it.role() == Role::Annotation || holds_values(*it)).is_some_and(|it| !holds_values(it))
}

/// Whether the string stands where it is a name and no data, as far as its own file shows.
pub fn is_name(string: Node) -> bool {
    let call = string.parent();
    let mut pickers = [Table::MemberByName, Table::Patchers].into_iter().flat_map(|it| last_words(string.file, it));
    let is_picked = call.positional().nth(1) == Some(string) && pickers.any(|it| it == call.topic());
    string.kind() == Kind::Text
        && (is_picked || string.role() == Role::Export || is_slot(string) || is_annotation(string))
}

/// The string as it is written, with another word in the place of `old`.
pub fn reworded(string: Node, old: &str, new: &str) -> String {
    let mut text = string.text().to_owned();
    let start = string.content().as_ptr().addr() - string.text().as_ptr().addr();
    let places: Vec<usize> = find_word(string.content(), old).collect();
    places.into_iter().rev().for_each(|at| text.replace_range(start + at..start + at + old.len(), new));
    text
}

/// No source file may spell the word at all.
pub fn nowhere(project: &Project, word: &str) -> Result<(), Remark> {
    let Some(file) = project.all_mentioning(word)?.into_iter().next() else { return Ok(()) };
    let line = line_at(file.text(), find_word(file.text(), word).next().unwrap_or(0));
    Err(Remark { path: file.path.clone(), line, reason: format!("`{word}` is spelt out here, and would not follow") })
}

/// No example, script or setting may hold the name of something that `home` defines.
pub fn not_in_other_text(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    not_in_examples(project, home, name, |line| has_word(line, name))?;
    not_in_scripts(project, home, name)
}

pub fn not_in_scripts(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    let module = home.syntax.module_name(&home.path);
    not_in_companions(project, home, name, |kind, text, at| match kind {
        Companion::Code => true,
        Companion::Script(program) => {
            text.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains(program))
        }
        Companion::Settings => text[..at].ends_with([':', '.']) && has_word(text, module),
        Companion::Documentation | Companion::Template => false,
    })
}

/// No template may read a member of this name.
pub fn not_in_templates(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    not_in_companions(project, home, name, |_, text, at| {
        is_in_placeholder(text[..at].rsplit('\n').next().unwrap_or_default())
    })
}

/// No view, setting or other file that the program may read has the word at all.
pub fn not_beside_source(project: &Project, home: &File, name: &str) -> Result<(), Remark> {
    not_in_companions(project, home, name, |kind, _, _| kind != Companion::Documentation)
}

/// Files of declarations are left out, since they are edited with their source.
pub fn not_in_companions(
    project: &Project,
    home: &File,
    name: &str,
    refers: impl Fn(Companion, &str, usize) -> bool,
) -> Result<(), Remark> {
    for (path, kind, text) in project.companions(home.syntax) {
        if let Some(at) =
            find_word(text, name).find(|at| refers(kind, text, *at) && project.declared_by(path).is_none())
        {
            let reason = format!("`{name}` is used in this file, which cannot be edited with the rest");
            return Err(Remark { path: path.into(), line: line_at(text, at), reason });
        }
    }
    Ok(())
}

/// No line of documentation that tools run may have the word in the way that `uses` tells.
pub fn not_in_examples(project: &Project, home: &File, word: &str, uses: impl Fn(&str) -> bool) -> Result<(), Remark> {
    let sources = project.texts_mentioning(word).into_iter();
    let documents =
        project.companions(home.syntax).into_iter().filter(|(_, kind, _)| !matches!(kind, Companion::Script(_)));
    let others = documents.map(|(path, _, text)| (path, text));
    for (path, text) in sources.chain(others.filter(|(_, text)| text.contains(word))) {
        if let Some(index) = text.lines().position(|line| home.syntax.is_example(line) && uses(line)) {
            let reason = format!("this example uses `{word}`, and may be run as a test");
            return Err(Remark { path: path.into(), line: index as u32 + 1, reason });
        }
    }
    Ok(())
}
