//! The pieces of code that a question is about. An advisor is shown these, and nothing else of the project.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use refactor_engine::{Kind, Project, text_of};
use refactor_schemas::Failure;
use refactor_schemas::advice::{NameQuestion, PatchQuestion};
use refactor_schemas::code::Target;
use refactor_schemas::needs::AdviceRequest;

#[derive(PartialEq, Eq)]
pub struct Fragment {
    pub path: String,
    pub lines: RangeInclusive<u32>,
}

pub fn of_advice(project: &Project, request: &AdviceRequest) -> Result<Vec<Fragment>, Failure> {
    let mut all = of_targets(project, &request.fragments)?;
    all.extend(request.names.iter().map(|question| around(project, question)));
    Ok(distinct(all))
}

pub fn of_patch(project: &Project, question: &PatchQuestion) -> Result<Vec<Fragment>, Failure> {
    of_targets(project, &question.fragments).map(distinct)
}

fn of_targets(project: &Project, targets: &[Target]) -> Result<Vec<Fragment>, Failure> {
    let mut all = Vec::new();
    for target in targets {
        let fragment = |lines| Fragment { path: target.path.clone(), lines };
        match target.symbol {
            Some(_) => all.extend(project.nodes_of(target)?.iter().map(|it| fragment(it.line()..=it.last_line()))),
            None => all.push(fragment(1..=u32::MAX)),
        }
    }
    Ok(all)
}

/// The function that the item is in, or else its own line.
fn around(project: &Project, question: &NameQuestion) -> Fragment {
    let (path, line) = (question.at.path.clone(), question.at.line);
    let functions = project.file(&path).into_iter().flat_map(|it| it.definitions());
    let mut spans = functions.filter(|it| it.kind() == Kind::Function).map(|it| it.line()..=it.last_line());
    Fragment { lines: spans.find(|lines| lines.contains(&line)).unwrap_or(line..=line), path }
}

/// In order, and without those that lie inside another.
fn distinct(mut all: Vec<Fragment>) -> Vec<Fragment> {
    all.sort_by_key(|it| (it.path.clone(), *it.lines.start(), u32::MAX - it.lines.end()));
    all.dedup_by(|later, earlier| later.path == earlier.path && later.lines.end() <= earlier.lines.end());
    all
}

impl Fragment {
    pub fn file(&self, root: &Path) -> Result<Vec<u8>, Failure> {
        fs::read(root.join(&self.path)).map_err(|error| Failure::io("read", self.path.as_ref(), &error))
    }

    pub fn shown(&self, root: &Path, is_numbered: bool) -> Result<String, Failure> {
        let text = text_of(&self.path, &self.file(root)?);
        let lines = text.lines().zip(1..).filter(|(_, at)| self.lines.contains(at));
        let show = |(line, at)| if is_numbered { format!("{at:>4} | {line}\n") } else { format!("{line}\n") };
        Ok(format!("<code path=\"{}\">\n{}</code>", self.path, lines.map(show).collect::<String>()))
    }
}
