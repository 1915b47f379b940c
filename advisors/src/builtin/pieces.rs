//! Names for a new parameter, and for lines that become a function.

use refactor_engine::{Kind, Node, Project, Role, Table, check, dependency_at, words_of};
use refactor_schemas::advice::{NameQuestion, Subject, Suggestion};
use refactor_schemas::code::Refactoring;

use super::{Idea, english, idea};

/// Verbs with which a comment tells what the lines below it do.
const DOING: &str =
    "add apply build calculate check collect compute convert count create determine draw fill find format
    generate handle load parse prepare print read remove render save send sort update validate work write";

pub fn suggest<'p>(project: &'p Project, question: &NameQuestion, node: Node<'p>) -> Option<Suggestion> {
    let (at, syntax, name) = (&question.at, node.file.syntax, String::new());
    let (ideas, like, unnamed) = if question.subject == Subject::Dependency {
        (for_dependency(project, dependency_at(node).ok()?), "", Refactoring::Inject { at: at.clone(), name })
    } else {
        let last_line = at.line + question.code.lines().count() as u32 - 1;
        let extract = Refactoring::Extract { path: at.path.clone(), first_line: at.line, last_line, name };
        (for_lines(node, last_line).into_iter().collect(), "_", extract)
    };
    ideas.into_iter().find_map(|Idea { words, evidence }| {
        let name =
            Some(syntax.spell(question.subject, &words, like)).filter(|it| !syntax.lists(Table::Builtins, it))?;
        check(project, &unnamed.clone().named(&name)).ok().map(|()| Suggestion {
            id: question.id.clone(),
            name,
            evidence,
        })
    })
}

fn for_dependency<'p>(project: &'p Project, call: Node<'p>) -> Vec<Idea> {
    let callee = call.child(Role::Callee).unwrap_or(call);
    let is_class = project.value(callee).as_class().is_some();
    let is_repeated = call.ancestors().any(|it| matches!(it.kind(), Kind::ForEach | Kind::While | Kind::Comprehension));
    let is_value = !is_repeated && (is_class || call.child(Role::Argument).is_none());
    let store = call.parent().child(Role::Target).filter(|it| is_value && it.assigned() == Some(call));
    let kept = store.and_then(|it| idea(english::telling(it.topic())?, format!("it is kept as `{}`", it.text())));
    let called = english::telling(callee.name())
        .map(|words| if is_class && !is_value { format!("make {words}") } else { words });
    let whole = callee.child(Role::Object).and_then(|it| english::telling(&format!("{} {}", it.name(), callee.name())));
    let is_doubled = |words: &String| words.split_once(' ').is_some_and(|(first, second)| first == second);
    let said = [called, whole.filter(|it| !is_doubled(it))].into_iter().flatten();
    kept.into_iter().chain(said.filter_map(|words| idea(words, format!("it stands for `{}`", callee.text())))).collect()
}

/// Only a comment on the whole paragraph is about these lines.
fn for_lines(first: Node, last_line: u32) -> Option<Idea> {
    let (file, above) = (first.file, first.line().checked_sub(1)?);
    let next = std::iter::successors(Some(first), |it| it.next_sibling()).find(|it| it.line() > last_line);
    let is_whole = next.is_none_or(|next| next.line() > last_line + 1);
    let comment =
        file.comment_on(above).filter(|_| is_whole && file.is_comment(above) && !file.is_comment(above - 1))?;
    let words: Vec<String> =
        words_of(comment).into_iter().filter(|word| !english::has(english::ARTICLES, word)).collect();
    let is_plain = comment.trim_end_matches('.').chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_order = is_plain && (2..=4).contains(&words.len()) && english::has(DOING, &words[0]);
    idea(is_order.then(|| words.join(" "))?, format!("the comment above says \"{comment}\""))
}
