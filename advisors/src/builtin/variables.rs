//! Evidence for the name of a local, a parameter or a function.

use std::collections::BTreeSet;

use refactor_engine::{
    Binding, File, Kind, Manner, Node, Project, Purpose, Role, Table, says_nothing, spelt_out, words_of,
};
use refactor_schemas::advice::Subject;

use super::english::{has, noun_phrase, plural, product, singular, telling};
use super::{Idea, idea};

/// The best first.
pub fn ideas<'p>(project: &'p Project, variable: Binding<'p>) -> Vec<Idea> {
    // A first value such as zero or an empty list says nothing against the others.
    let is_start = |write: &Node| {
        write.assigned().is_some_and(|it| it.is_literal() || it.children().next().is_none() && !it.is_identifier())
    };
    let writes = || variable.writes().filter(|write| !is_start(write) && write.parent().kind() != Kind::Update);
    let reads = || variable.mentions().filter(|it| !it.is_write());
    // A variable that is put to several uses is named after none of them.
    let is_one_thing = writes().filter(|it| !is_derived(*it, variable)).count() <= 1;
    // One use among many says little about a local, unless its letter agrees.
    let fits = |idea: &Idea| {
        let agrees = idea.words.split(' ').any(|word| word.chars().next() == variable.name().chars().next());
        is_one_thing && (agrees || reads().count() == 1 || variable.parameter().is_some())
    };
    let ideas = [
        respelt(variable.first()),
        spelt_out(variable.name())
            .and_then(|word| idea(word, format!("`{}` is the usual short form", variable.name()))),
        agreed(writes().filter(|it| !is_derived(*it, variable)).map(|write| source(project, write))),
        agreed(reads().filter_map(stored).map(Some)).filter(fits),
        variable.parameter().and_then(|parameter| passed_by_callers(project, parameter)),
        agreed(reads().filter_map(|read| passed_on(project, read)).map(Some)).filter(fits),
        returned(variable),
        summed(variable),
        instance(project, variable),
        commented(variable.first()).filter(|_| is_one_thing),
        agreed(reads().filter_map(collected)),
        character(variable),
    ];
    ideas.into_iter().flatten().collect()
}

pub fn function_ideas(function: Node) -> Vec<Idea> {
    let body = function.child(Role::Body).and_then(|body| body.children().next());
    let summary = body.filter(|it| it.kind() == Kind::Doc).and_then(|doc| doc.content().trim().lines().next());
    let documented = summary.and_then(|line| {
        let words = product(line).filter(|_| line.to_lowercase().starts_with("return")).or(noun_phrase(line))?;
        idea(words, format!("its documentation says \"{line}\""))
    });
    let results = function.descendants().filter(|it| it.kind() == Kind::Return && it.function() == Some(function));
    let result = agreed(results.map(|it| it.child(Role::Value)).map(|value| {
        let value = value.filter(|it| !has("result results value out output self", it.name()))?;
        let is_own = value.binding().is_some_and(|it| it.parameter().is_none());
        let verb = if value.kind() == Kind::Member { "get" } else { Some("compute").filter(|_| is_own)? };
        idea(format!("{verb} {}", telling(value.name())?), format!("it returns `{}`", value.text()))
    }));
    [respelt(function), documented, result].into_iter().flatten().collect()
}

/// The idea that all have, if all have one.
fn agreed(mut ideas: impl Iterator<Item = Option<Idea>>) -> Option<Idea> {
    ideas.next()?.filter(|first| ideas.all(|other| other.is_some_and(|other| other.words == first.words)))
}

fn respelt(named: Node) -> Option<Idea> {
    let name = named.name();
    let subject = if named.is_definition() { Subject::Function } else { Subject::Parameter };
    let words = telling(name).filter(|_| !named.file.syntax.follows_convention(subject, name))?;
    idea(words, "the same words, spelt by the convention")
}

/// Whether it is spelt as what varies is, and not as a constant or a class.
fn is_ordinary(near: Node, name: &str) -> bool {
    [Subject::Function, Subject::Parameter].into_iter().any(|it| near.file.syntax.follows_convention(it, name))
}

/// Whether the new value is made from the old one.
fn is_derived(write: Node, variable: Binding) -> bool {
    write.assigned().is_some_and(|value| variable.mentions().any(|it| value.contains(it)))
}

/// Where the value comes from.
fn source<'p>(project: &'p Project, write: Node<'p>) -> Option<Idea> {
    let Some(value) = write.assigned() else { return element(project, write) };
    let shown = value.child(Role::Callee).map_or(value.text(), Node::text);
    let words = match value.kind() {
        Kind::Member if write.binding()?.mentions().any(|it| it.call().is_some()) => None,
        _ if project.counted_by(value).is_some() && write.binding()?.writes().count() > 1 => None,
        Kind::Member if let Some(counted) = project.counted_by(value) => size(counted),
        Kind::Member => telling(value.name()).filter(|_| is_ordinary(value, value.name())),
        Kind::Index => match value.child(Role::Key).filter(|key| key.kind() != Kind::Slice)? {
            key if key.kind() == Kind::Text => noun_phrase(key.content()),
            key if key.kind() == Kind::Number => None,
            _ => singular(value.topic()),
        },
        Kind::Call => {
            let is_short_for = |called: &&str| {
                write.text().len() > 2
                    && !write.is_in(Table::Builtins)
                    && called.len() > write.text().len()
                    && called.starts_with(write.text())
            };
            let words = result(project, value).or(Some(value.topic()).filter(is_short_for).and_then(noun_phrase))?;
            return idea(words, format!("it holds the result of `{shown}`"));
        }
        _ => None,
    };
    idea(words?, format!("it is read from `{shown}`"))
}

fn result<'p>(project: &'p Project, call: Node<'p>) -> Option<String> {
    let (called, first) = (call.child(Role::Callee)?.name(), call.positional().next());
    let bare = called.trim_start_matches('_');
    let looks_like_class = bare.starts_with(char::is_uppercase) && bare.contains(char::is_lowercase);
    let is_class = call.is(Manner::Builds) || looks_like_class && !is_ordinary(call, bare);
    match first {
        _ if let Some(counted) = project.counted_by(call) => size(counted),
        Some(key) if has("get pop", called) && key.kind() == Kind::Text => noun_phrase(key.content()),
        _ if is_class => telling(called).filter(|_| !call.file.syntax.lists(Table::GeneralClasses, called)),
        _ => product(called),
    }
}

fn size(counted: Node) -> Option<String> {
    let count = singular(counted.topic()).map(|one| format!("{one} count"));
    count.or(telling(counted.name()).map(|whole| format!("{whole} length")))
}

/// The variable of a loop, alone or as one of several.
fn element<'p>(project: &'p Project, write: Node<'p>) -> Option<Idea> {
    let target = if write.parent().kind() == Kind::List { write.parent() } else { write };
    let mut collection = target.parent().child(Role::Value).filter(|_| target.parent().kind() == Kind::ForEach)?;
    if target != write {
        let index = target.children().position(|it| it == write)?;
        if project.calls(collection, Table::Enumerate) && index == 0 {
            return counter(collection.positional().next()?).filter(|_| collection.all(Role::Argument).count() == 1);
        }
        let argument = project.calls(collection, Table::Zip).then_some(index);
        collection =
            collection.positional().nth(argument.or(project.calls(collection, Table::Enumerate).then_some(0))?)?;
    }
    while project.calls(collection, Table::SameElements) {
        collection = collection.positional().next()?;
    }
    let first = collection.positional().next();
    if project.calls(collection, Table::Range) {
        let length = first.filter(|it| project.calls(*it, Table::Length) && collection.positional().count() == 1)?;
        return counter(length.positional().next().filter(|it| it.kind() != Kind::Index)?);
    }
    let called = collection.child(Role::Callee);
    let whole = called.and_then(|callee| callee.child(Role::Object)).and_then(|object| telling(object.topic()));
    let is_lines = called.is_some_and(|it| {
        it.name().to_lowercase().ends_with("lines") && (it.name().ends_with("lines") || is_ordinary(it, it.name()))
            || it.name() == "split" && first.is_some_and(|it| it.content() == "\\n")
    });
    let is_part = collection.kind() == Kind::Index
        && collection.child(Role::Key).is_some_and(|it| !matches!(it.kind(), Kind::Slice | Kind::Text));
    let words = match called.map(Node::name) {
        _ if is_lines && write.sees("line").is_some() => format!("{} line", whole?),
        _ if is_lines => "line".into(),
        Some("values") => singular(&whole?)?,
        Some(called) if called.contains('_') || called.starts_with("iter") => singular(&product(called)?)?,
        _ => singular(collection.topic()).filter(|_| !is_part)?,
    };
    idea(words, format!("it is each element of `{}`", collection.text().lines().next()?))
}

fn counter(collection: Node) -> Option<Idea> {
    idea(format!("{} index", singular(collection.topic())?), format!("it counts through `{}`", collection.topic()))
}

/// The field or key that this read is stored to.
fn stored(read: Node) -> Option<Idea> {
    let Purpose::Stored(target) = read.purpose() else { return None };
    let is_named = target.kind() == Kind::Member || target.child(Role::Key).unwrap_or(target).kind() == Kind::Text;
    idea(
        noun_phrase(target.topic()).filter(|_| is_named && read.role() == Role::Value)?,
        format!("it is stored as `{}`", target.text()),
    )
}

fn passed_on<'p>(project: &'p Project, read: Node<'p>) -> Option<Idea> {
    let call = read.receiving_call()?;
    let name =
        if read.parent().kind() == Kind::Keyword { read.parent().name() } else { project.parameter_for(read)?.name() };
    let is_general = has("key default value iterable other target file text", name);
    idea(noun_phrase(name).filter(|_| !is_general)?, format!("it is passed to `{}` as `{name}`", call.topic()))
}

fn passed_by_callers<'p>(project: &'p Project, parameter: Node<'p>) -> Option<Idea> {
    let function = parameter.parent();
    let name = function.class().filter(|_| function.is_constructor()).unwrap_or(function).name();
    let callees = project.mentioning(name).into_iter().filter(|file| !file.is_test).flat_map(|file| file.named(name));
    let arguments = callees.filter_map(|it| it.expression().call()).flat_map(|call| call.all(Role::Argument));
    let values = arguments.map(|it| it.child(Role::Value).filter(|_| it.kind() == Kind::Keyword).unwrap_or(it));
    let passed = values.filter(|it| !it.is_literal() && project.parameter_for(*it) == Some(parameter));
    let named = |it: Node| {
        let is_keyed = it.child(Role::Key).is_some_and(|key| key.kind() == Kind::Text);
        let name = if is_keyed { it.topic() } else { it.name() };
        let is_receiver = it
            .binding()
            .and_then(Binding::parameter)
            .is_some_and(|it| it.parent().class().is_some() && it.parent().parameters().next() == Some(it))
            && !it.file.syntax.is_all_in_classes();
        idea(
            noun_phrase(name).filter(|_| !is_receiver && is_ordinary(it, name))?,
            format!("callers pass `{}`", it.text()),
        )
    };
    agreed(passed.map(named))
}

/// The one result of a function whose name says what it produces.
fn returned(variable: Binding) -> Option<Idea> {
    let function = variable.owner();
    let results = function.descendants().filter(|it| it.kind() == Kind::Return && it.function() == Some(function));
    let words = product(function.name()).filter(|_| variable.parameter().is_none())?;
    let values = results.filter_map(|it| it.child(Role::Value)).filter(|it| it.kind() != Kind::Flag);
    agreed(values.map(|it| {
        idea(words.clone(), format!("`{}` returns it", function.name())).filter(|_| it.binding() == Some(variable))
    }))
}

/// A variable that starts at zero and only has one named thing added to it.
fn summed(variable: Binding) -> Option<Idea> {
    variable.first().assigned()?.number().filter(|start| *start == 0.0)?;
    agreed(variable.writes().skip(1).map(|write| {
        let own = write
            .assigned()
            .map_or(Some(write), |sum| sum.children().next())
            .filter(|it| it.binding() == Some(variable))?;
        let Purpose::Operand { with, operator: "+" | "+=" } = own.purpose() else { return None };
        idea(format!("total {}", noun_phrase(with.name())?), format!("it adds up `{}`", with.text()))
    }))
}

/// The class that it is declared as, or the only class that has all the members asked of it.
fn instance<'p>(project: &'p Project, variable: Binding<'p>) -> Option<Idea> {
    let declared = variable.first().parent().child(Role::Annotation).and_then(|it| project.meaning(it).as_class());
    let inferred = || project.value(variable.first()).class().filter(|_| variable.file.syntax.is_all_in_classes());
    if let Some(class) = declared.or_else(inferred) {
        return idea(telling(class.name())?, format!("it is declared as `{}`", class.name()));
    }
    let accesses = variable.mentions().filter(|it| it.role() == Role::Object && it.parent().kind() == Kind::Member);
    let members: BTreeSet<&str> = accesses.map(|it| it.parent().name()).collect();
    let defines = |class: Node, member| {
        let is_field =
            |it: Node| class.contains(it) && it.expression().role() == Role::Target && it.kind() == Kind::Label;
        class.holds(member).is_some() || class.file.named(member).any(is_field)
    };
    let files = project.mentioning(members.first()?).into_iter().filter(|file| !file.is_test);
    let mut classes = files
        .flat_map(File::definitions)
        .filter(|it| it.kind() == Kind::Class && members.iter().all(|member| defines(*it, member)));
    let is_telling = members.iter().filter(|it| !variable.file.syntax.lists(Table::CommonMembers, it)).count() > 1;
    let class = classes.next().filter(|_| is_telling && classes.next().is_none())?;
    idea(telling(class.name())?, format!("only `{}` has the members that are used", class.name()))
}

/// A comment such as "compute the total", above the one statement that it can be about.
fn commented(first: Node) -> Option<Idea> {
    let (file, statement) = (first.file, first.assigned()?.parent());
    let starts_anew = |line| file.line(line).trim().is_empty() || file.is_comment(line);
    let above = statement.line().checked_sub(1).filter(|line| *line > 0)?;
    let stands_alone = file.is_comment(above) && starts_anew(statement.last_line() + 1);
    let comment = file.comment_on(above).filter(|_| stands_alone)?;
    idea(product(comment)?, format!("the comment above says \"{comment}\""))
}

/// For each thing added to a collection, the plural of its name, if it has one.
fn collected(read: Node) -> Option<Option<Idea>> {
    let call = read.parent().call().filter(|_| read.role() == Role::Object && read.parent().is_in(Table::Adders))?;
    let added = call.positional().last()?;
    let name =
        if added.child(Role::Key).is_some_and(|key| key.kind() == Kind::Text) { added.topic() } else { added.name() };
    Some(plural(name).and_then(|words| idea(words, format!("it collects each `{}`", added.text()))))
}

/// A variable that is compared with single characters and nothing longer.
fn character(variable: Binding) -> Option<Idea> {
    let compared = variable.mentions().filter_map(|it| match it.purpose() {
        Purpose::Compared { with, operator: "==" | "!=" } if with.kind() == Kind::Text => Some(with.content()),
        _ => None,
    });
    let is_sign = |text: &str| {
        text.len() == 2 && text.starts_with('\\') || text.len() == 1 && !text.contains(char::is_alphanumeric)
    };
    let name = variable.name();
    let words = if says_nothing(name) { "char".into() } else { format!("{} char", words_of(name).join(" ")) };
    agreed(compared.map(|text| idea(words.clone(), "it is compared with single characters").filter(|_| is_sign(text))))
}
