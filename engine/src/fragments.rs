//! Splitting a target into pieces, with the facts about each.

use refactor_languages::language_of;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::Failure;
use refactor_schemas::code::{Fragment, Target};

use crate::blockers::Blockers;
use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use crate::source::{Source, has_word};

/// The target's class or function, or else the classes and functions at the top of its files.
pub fn fragments(project: &Project, target: &Target) -> Result<Vec<Fragment>, Failure> {
    describe(project, target, |node, whole| node == whole || whole.kind() == Kind::File && node.class().is_none())
}

/// The target's functions and methods. A function inside another counts towards that one.
pub fn functions(project: &Project, target: &Target) -> Result<Vec<Fragment>, Failure> {
    describe(project, target, |node, _| node.kind() == Kind::Function)
}

fn describe(project: &Project, target: &Target, wanted: fn(Node, Node) -> bool) -> Result<Vec<Fragment>, Failure> {
    let (mut fragments, mut blockers) = (Vec::<Fragment>::new(), Blockers::new(project));
    for whole in project.nodes_of(target)? {
        let (file, first) = (whole.file, fragments.len());
        let at_import: Vec<_> = blockers.at_import(file).collect();
        let tests: Vec<_> = project.tests_mentioning(file.syntax.module_name(&file.path));
        let has_code = |node: &Node| has_code(*node) || *node == whole && !node.is_in_main();
        for node in file.definitions().filter(|node| whole.contains(*node) && wanted(*node, whole)).filter(has_code) {
            let target = Target { path: file.path.clone(), symbol: Some(node.dotted_name()) };
            let names = names_in_a_test(node);
            let mentions = |text: &str| names.iter().all(|name| has_word(text, name));
            let mut fragment = Fragment {
                target,
                first_line: node.line(),
                last_line: node.last_line(),
                complexity: complexity(node),
                blockers: [blockers.of(node), at_import.clone()].concat(),
                tested_by: tests
                    .iter()
                    .filter(|(_, text)| mentions(text))
                    .map(|(path, _)| (*path).to_owned())
                    .collect(),
            };
            // One name may have several definitions, such as a fallback, or the two halves of a property.
            match fragments[first..].iter_mut().find(|earlier| earlier.target == fragment.target) {
                Some(earlier) => {
                    earlier.last_line = fragment.last_line;
                    earlier.complexity = earlier.complexity.max(fragment.complexity);
                    fragment.blockers.retain(|blocker| !earlier.blockers.contains(blocker));
                    earlier.blockers.append(&mut fragment.blockers);
                }
                None => fragments.push(fragment),
            }
        }
    }
    Ok(fragments)
}

pub(crate) fn has_code(definition: Node) -> bool {
    !definition.is_in_main() && !definition.is(Manner::Abstract)
}

/// A test runs a constructor, or another method of the language's protocols, without naming it.
pub(crate) fn names_in_a_test(node: Node) -> Vec<String> {
    let is_implied =
        |name: &&str| node.class().is_some() && node.name() == *name && node.file.syntax.objection_to(name).is_some();
    node.dotted_name().split('.').filter(|name| !is_implied(name)).map(String::from).collect()
}

/// One more than the decisions of a function; for a class, that of its worst method.
pub fn complexity(node: Node) -> u32 {
    let bodies = node.descendants().filter(|it| it.kind() == Kind::Function).filter_map(|it| it.child(Role::Body));
    1 + bodies.map(decisions).max().unwrap_or(0)
}

/// Each function of these contents by its dotted name. There are none if they do not parse.
pub fn complexities(path: &str, bytes: Vec<u8>) -> Vec<(String, u32)> {
    let file = language_of(path).map(|language| File::parse(path, language, Source::decode(path, bytes).into()));
    file.and_then(Result::ok).as_ref().map(measured).unwrap_or_default()
}

fn measured(file: &File) -> Vec<(String, u32)> {
    let functions = file.definitions().filter(|it| it.kind() == Kind::Function);
    functions.map(|it| (it.dotted_name(), complexity(it))).collect()
}

/// The functions of `new` whose complexity is another in `old`, or that it lacks.
pub fn compare(old: &File, new: &File) -> Vec<String> {
    let before = measured(old);
    let show = |(name, now): (String, u32)| match before.iter().find(|(other, _)| *other == name) {
        Some((_, was)) => format!("`{name}` {was} -> {now}"),
        None => format!("`{name}` {now} (new)"),
    };
    measured(new).into_iter().filter(|now| !before.contains(now)).map(show).collect()
}

pub fn decisions(code: Node) -> u32 {
    let is_decision = |node: &Node| {
        matches!(node.kind(), Kind::If | Kind::ForEach | Kind::While | Kind::Handler | Kind::Case | Kind::Logic)
    };
    code.descendants().filter(is_decision).count() as u32
}
