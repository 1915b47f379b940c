//! The advisor that needs no model. It suggests a name only where the code gives evidence for it.

mod constants;
mod english;
mod pieces;
mod variables;

use refactor_engine::{Node, Project, Table, check, constant_style, says_nothing};
use refactor_schemas::advice::{NameQuestion, Subject, Suggestion};
use refactor_schemas::code::Refactoring;

/// They say how a value is stored, and not what it is.
const TYPE_WORDS: &str = "byte double integer long short string";

/// Words for a name, and what in the code shows that they fit.
struct Idea {
    words: String,
    evidence: String,
}

fn idea(words: impl Into<String>, evidence: impl Into<String>) -> Option<Idea> {
    Some(Idea { words: words.into(), evidence: evidence.into() })
}

/// Questions that the code does not answer get no suggestion.
pub fn suggest_names(project: &Project, questions: &[NameQuestion]) -> Vec<Suggestion> {
    let answer = |question| {
        let node = node_of(project, question)?;
        Some((question, node, suggest(project, question, node)?))
    };
    let all: Vec<(&NameQuestion, Node, Suggestion)> = questions.iter().filter_map(answer).collect();
    // A name that fits two different things tells neither apart.
    let is_unique = |(question, node, suggestion): &&(&NameQuestion, Node, Suggestion)| {
        let is_renamed = !matches!(question.subject, Subject::Dependency | Subject::Lines);
        let competes = |other: Node| match (node.binding().filter(|_| is_renamed), other.binding()) {
            (Some(one), Some(other)) => one.owner().contains(other.first()) || other.owner().contains(one.first()),
            _ if question.subject == Subject::Dependency => other.function() == node.function(),
            _ if question.subject == Subject::Lines => true,
            _ => other.file.path == node.file.path && !other.equals(*node),
        };
        !all.iter().any(|it| it.0.id != question.id && it.2.name == suggestion.name && competes(it.1))
    };
    all.iter().filter(is_unique).map(|(.., suggestion)| suggestion.clone()).collect()
}

fn node_of<'p>(project: &'p Project, question: &NameQuestion) -> Option<Node<'p>> {
    let file = project.file(&question.at.path).ok()?;
    match question.subject {
        Subject::Lines => file.root().descendants().find(|it| it.is_statement() && it.line() == question.at.line),
        _ => file.leaf_at(&question.at),
    }
}

fn suggest<'p>(project: &'p Project, question: &NameQuestion, node: Node<'p>) -> Option<Suggestion> {
    let (subject, at, syntax) = (question.subject, &question.at, node.file.syntax);
    let (ideas, like) = match subject {
        Subject::Dependency | Subject::Lines => return pieces::suggest(project, question, node),
        Subject::Constant => (constants::ideas(project, node), constant_style(project, node.file)),
        Subject::Function => (variables::function_ideas(node.parent()), node.text()),
        _ => (variables::ideas(project, node.binding()?), ""),
    };
    ideas.into_iter().find_map(|Idea { words, evidence }| {
        let spelt = syntax.spell(subject, &words, like);
        let (name, evidence, refactoring) = if subject == Subject::Constant {
            let (name, evidence) = constants::existing(node, &words).unwrap_or((spelt, evidence));
            (name.clone(), evidence, Refactoring::Constant { at: vec![at.clone()], name })
        } else {
            // Hiding a name is safe where nothing needs it, but no reader likes it.
            let hides = syntax.lists(Table::Builtins, &spelt) || node.sees(&spelt).is_some();
            let name = Some(spelt).filter(|name| !hides && !says_nothing(name) && !english::has(TYPE_WORDS, name))?;
            (name.clone(), evidence, Refactoring::Rename { at: at.clone(), name })
        };
        check(project, &refactoring).ok().map(|()| Suggestion { id: question.id.clone(), name, evidence })
    })
}
