//! Locals, parameters and functions whose names say nothing or break the convention.

use refactor_engine::{Binding, Kind, Manner, Node, Passing, Project, Role, Table, says_nothing, words_of};
use refactor_schemas::Failure;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{Refactoring, Target};

use super::{Candidate, Step, screened};

/// Within this many lines, a reader keeps a counter or a caught error in mind.
const SHORT_BLOCK: u32 = 15;

/// What a function that works on anything of a sort usually calls it. No better name exists.
const GENERAL_PARAMETERS: [&str; 7] = ["array", "buf", "data", "fn", "func", "klass", "obj"];

pub struct Naming;

impl Step for Naming {
    fn name(&self) -> &'static str {
        "naming"
    }

    fn candidates(&self, project: &Project, target: &Target) -> Result<Vec<Candidate>, Failure> {
        let mut candidates = Vec::new();
        for whole in project.nodes_of(target)? {
            for binding in whole.file.bindings().filter(|it| whole.contains(it.first()) && !is_idiom(*it)) {
                let Some(subject) = subject(binding) else { continue };
                let why = fault(project, binding, subject).map(|fault| format!("`{}` {fault}", binding.name()));
                let rename = Refactoring::Rename { at: binding.first().place(), name: String::new() };
                candidates.extend(why.map(|why| Candidate::new(subject, binding.first(), rename, why)));
            }
        }
        Ok(screened(project, candidates, 'n'))
    }
}

fn subject(binding: Binding) -> Option<Subject> {
    match binding.first().parent().kind() {
        Kind::Function => Some(Subject::Function),
        Kind::Class | Kind::Import => None,
        _ if binding.first().parent().is(Manner::Constant) => None,
        _ if binding.owner().kind() != Kind::Function => None,
        Kind::Parameter(Passing::Position | Passing::Either | Passing::Keyword) => Some(Subject::Parameter),
        Kind::Parameter(_) => None,
        _ => Some(Subject::Local),
    }
}

fn fault(project: &Project, binding: Binding, subject: Subject) -> Option<String> {
    let name = binding.name();
    if says_nothing(name) {
        Some("does not say what it is".into())
    } else if !binding.file.syntax.follows_convention(subject, name) {
        Some("breaks the naming convention".into())
    } else if subject == Subject::Local && binding.first().is_in(Table::Builtins) {
        Some("hides a built-in name".into())
    } else {
        let sources = binding.writes().filter_map(Node::assigned).map(Node::topic);
        let passed_as = binding.mentions().filter_map(|it| project.parameter_for(it)).map(Node::name);
        let full = sources.filter(|_| name.len() == 3).chain(passed_as).find(|full| clips(name, full));
        full.filter(|_| subject == Subject::Local).map(|full| format!("is short for `{full}`"))
    }
}

/// Whether a short name breaks off in the middle of the full one's first word.
fn clips(name: &str, full: &str) -> bool {
    name.len() <= 4
        && words_of(full)
            .first()
            .is_some_and(|word| word.starts_with(name) && word.len() > name.len() + 3 && !word.ends_with("ing"))
}

fn is_idiom(binding: Binding) -> bool {
    let name = binding.name();
    let is_brief = |write: Node| {
        let block =
            write.ancestors().find(|it| matches!(it.kind(), Kind::ForEach | Kind::With | Kind::Handler | Kind::Assign));
        let is_usual = |block: &Node| match block.kind() {
            Kind::ForEach => ["i", "j", "k", "v"].contains(&name),
            kind => kind != Kind::Assign,
        };
        block.filter(is_usual).is_some_and(|block| block.last_line() - block.line() < SHORT_BLOCK)
    };
    let is_counter = ["i", "j", "k"].contains(&name) && binding.parameter().is_none() && {
        let lines = || binding.mentions().map(Node::line);
        binding.mentions().any(|it| it.role() == Role::Key)
            && lines().max() < lines().min().map(|first| first + SHORT_BLOCK)
    };
    let is_coordinate =
        ["x", "y", "z"].contains(&name) && ["x", "y"].iter().all(|it| binding.owner().holds(it).is_some());
    let is_unused =
        binding.mentions().count() == 1 && binding.parameter().is_none() && binding.definitions().next().is_none();
    let is_general = binding.parameter().is_some() && GENERAL_PARAMETERS.contains(&name);
    let declared = binding.parameter().and_then(|it| it.child(Role::Annotation)).map_or("", Node::name);
    let is_event =
        name == "e" && binding.file.syntax.table(Table::Events).split_whitespace().any(|it| declared.ends_with(it));
    let is_reserved = binding.file.syntax.objection_to(name).is_some();
    is_reserved || is_event || is_general || is_counter || is_coordinate || is_unused || binding.writes().all(is_brief)
}
