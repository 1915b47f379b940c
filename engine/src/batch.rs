//! Several refactorings in a row, as one change to the files on disk.

use std::collections::BTreeMap;
use std::ops::Range;

use refactor_languages::language_of;
use refactor_languages::tree::Kind;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::{Place, Refactoring, Remark, Renamed};

use crate::fragments::compare;
use crate::node::Node;
use crate::project::Project;
use crate::{compiled, constant, extract, flatten, inject, lexical, rename};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    pub changes: Vec<FileChange>,
    pub renamed: Vec<Renamed>,
    /// For each refactoring, the places that it reached or why it was left out.
    pub outcomes: Vec<Result<Vec<Place>, Remark>>,
    /// Such as "`quote` 11 -> 4", for each function whose complexity is not what it was.
    pub complexities: Vec<String>,
}

/// Every place, given or returned, refers to the files as they are on disk.
pub fn apply_all(project: &Project, refactorings: &[Refactoring]) -> Batch {
    let mut draft = Draft::of(project);
    let outcomes = refactorings.iter().map(|refactoring| draft.apply(refactoring)).collect();
    let change = |path: &String| {
        let (old, new) = (&project.file(path).ok()?.source.bytes, &draft.now().file(path).ok()?.source.bytes);
        (old != new).then(|| FileChange::between(path, Some(old), new))
    };
    let sides = draft.history.keys().filter_map(|path| project.file(path).ok().zip(draft.now().file(path).ok()));
    let complexities = sides.filter(|_| draft.renamed.is_empty()).flat_map(|(old, new)| compare(old, new)).collect();
    let changes = draft.history.keys().filter_map(change).collect();
    Batch { changes, renamed: draft.renamed, outcomes, complexities }
}

/// Whether the preconditions of one refactoring hold.
pub fn check(project: &Project, refactoring: &Refactoring) -> Result<(), Remark> {
    let draft = Draft::of(project);
    draft.compiles(&draft.plan(refactoring)?)
}

/// What one refactoring does to the project that it was planned on.
#[derive(Default)]
pub struct Plan {
    edits: BTreeMap<String, Vec<Edit>>,
    /// Where a person would look for the edits.
    reached: Vec<(String, usize)>,
    pub renamed: Vec<Renamed>,
}

pub type Edit = (Range<usize>, String);

impl Plan {
    pub fn replace(&mut self, node: Node, with: impl Into<String>) -> Result<(), Remark> {
        if let Some(echo) = node.ancestors().find(|it| it.kind() == Kind::Echo) {
            return Err(echo.remark(format!("`{}` prints its own spelling", echo.text())));
        }
        self.rewrite(&node.file.path, node.span(), with.into());
        Ok(())
    }

    pub fn rewrite(&mut self, path: &str, span: Range<usize>, text: String) {
        self.reached.push((path.into(), span.start));
        self.also(path, span, text);
    }

    /// Tells callers about a new name. `owner` is the dotted name of its class or function, or empty.
    pub fn announce(&mut self, path: &str, owner: &str, names: [&str; 2]) {
        let [old, new] = names.map(|name| format!("{owner}.{name}").trim_start_matches('.').to_owned());
        let renamed = Renamed { path: Some(path.into()), old, new };
        self.renamed.extend(Some(renamed).filter(|it| !self.renamed.contains(it)));
    }

    /// An edit that goes with the others, and is not listed as a place reached.
    pub fn also(&mut self, path: &str, span: Range<usize>, text: String) {
        self.edits.entry(path.into()).or_default().push((span, text));
    }
}

struct Draft<'p> {
    disk: &'p Project,
    edited: Option<Project>,
    /// By file, the edits of each refactoring so far.
    history: BTreeMap<String, Vec<Vec<Edit>>>,
    renamed: Vec<Renamed>,
}

impl<'p> Draft<'p> {
    fn of(disk: &'p Project) -> Self {
        Self { disk, edited: None, history: BTreeMap::new(), renamed: Vec::new() }
    }

    fn now(&self) -> &Project {
        self.edited.as_ref().unwrap_or(self.disk)
    }

    fn apply(&mut self, refactoring: &Refactoring) -> Result<Vec<Place>, Remark> {
        let plan = self.plan(refactoring)?;
        self.compiles(&plan)?;
        let next = self.edit(&plan.edits)?;
        let mut places: Vec<Place> = plan.reached.iter().filter_map(|(path, at)| self.on_disk(path, *at)).collect();
        places.sort();
        places.dedup();
        self.edited = Some(next);
        plan.edits.into_iter().for_each(|(path, edits)| self.history.entry(path).or_default().push(edits));
        plan.renamed.into_iter().for_each(|renamed| add_rename(&mut self.renamed, renamed));
        Ok(places)
    }

    fn edit(&self, edits: &BTreeMap<String, Vec<Edit>>) -> Result<Project, Remark> {
        let refusal = |path: &str, reason| {
            let line = self.on_disk(path, edits[path][0].0.start).map_or(1, |place| place.line);
            Remark { path: path.into(), line, reason }
        };
        let mut contents = Vec::new();
        for (path, edits) in edits {
            let bytes = self.now().file(path)?.source.edited(edits).map_err(|reason| refusal(path, reason))?;
            contents.push((path.as_str(), bytes));
        }
        let next = self.now().with(contents);
        for path in edits.keys() {
            next.file(path).map_err(|broken| refusal(path, format!("after this edit {}", broken.reason)))?;
        }
        Ok(next)
    }

    fn plan(&self, refactoring: &Refactoring) -> Result<Plan, Remark> {
        let is_lexical = |path: &str| language_of(path).is_some_and(|it| it.syntax().lexical().is_some());
        let planned = match refactoring {
            Refactoring::Rename { at, name } if is_lexical(&at.path) => {
                lexical::rename(self.now(), self.leaf(at)?, name)
            }
            Refactoring::Extract { path, first_line, last_line, name } if is_lexical(path) => {
                let lines = self.line(path, *first_line)?..=self.line(path, *last_line)?;
                lexical::extract(self.now(), self.now().file(path)?, lines, name)
            }
            Refactoring::Inject { at, name } if is_lexical(&at.path) => {
                lexical::inject(self.now(), self.now().file(&at.path)?.node_at(self.offset(at)?), name)
            }
            Refactoring::Override { at, .. } | Refactoring::Interface { at, .. } if is_lexical(&at.path) => {
                Err(self.leaf(at)?.remark("a test can replace any member in this language, so this needs no edit"))
            }
            Refactoring::Wrap { at, new_path } if is_lexical(&at.path) => {
                lexical::wrap(self.now(), self.leaf(at)?, *new_path)
            }
            Refactoring::Rename { at, name } => match self.now().compiled(&at.path) {
                Some(compiled) => compiled::rename::plan(compiled, self.leaf(at)?, name),
                None => rename::plan(self.now(), self.leaf(at)?, name),
            },
            Refactoring::Constant { at, name } => {
                let literals = at.iter().map(|at| self.leaf(at)).collect::<Result<Vec<_>, _>>()?;
                constant::plan(self.now(), &literals, name)
            }
            Refactoring::Extract { path, first_line, last_line, name } => {
                let lines = self.line(path, *first_line)?..=self.line(path, *last_line)?;
                match self.now().compiled(path) {
                    Some(compiled) => compiled::extract::plan(compiled, self.now().file(path)?, lines, name),
                    None => extract::plan(self.now(), self.now().file(path)?, lines, name),
                }
            }
            Refactoring::Inject { at, name } => match self.now().compiled(&at.path) {
                Some(compiled) => compiled::inject::plan(compiled, self.now().file(&at.path)?, self.offset(at)?, name),
                None => inject::plan(self.now(), self.leaf(at)?, name),
            },
            Refactoring::Override { at, name } => match self.now().compiled(&at.path) {
                Some(compiled) => {
                    compiled::inject::plan_override(compiled, self.now().file(&at.path)?, self.offset(at)?, name)
                }
                None => extract::plan_override(self.now(), self.leaf(at)?, name),
            },
            Refactoring::Interface { at, name } => match self.now().compiled(&at.path) {
                Some(compiled) => {
                    compiled::interface::plan(compiled, self.now().file(&at.path)?, self.offset(at)?, name)
                }
                None => Err(self.leaf(at)?.remark("this language declares no types, so a stand-in needs no interface")),
            },
            Refactoring::Wrap { at, new_path } => crate::wrap::plan(self.now(), self.leaf(at)?, *new_path),
            Refactoring::Flatten { path, line } => {
                flatten::plan(self.now(), self.now().file(path)?, self.line(path, *line)?)
            }
        };
        let mut plan = planned.map_err(|remark| self.as_on_disk(remark))?;
        for edits in plan.edits.values_mut() {
            edits.sort_by_key(|(span, _)| (span.start, span.end));
            edits.dedup();
        }
        Ok(plan)
    }

    /// Where a language has a compiler, that has the last word on every plan.
    fn compiles(&self, plan: &Plan) -> Result<(), Remark> {
        let compiled = plan.edits.keys().find_map(|path| self.now().compiled(path));
        compiled.map_or(Ok(()), |it| it.accepts(&plan.edits).map_err(|remark| self.as_on_disk(remark)))
    }

    fn as_on_disk(&self, remark: Remark) -> Remark {
        let start = self.now().file(&remark.path).ok().map(|file| file.line_span(remark.line).start);
        let place = start.and_then(|start| self.on_disk(&remark.path, start));
        Remark { line: place.map_or(remark.line, |place| place.line), ..remark }
    }

    /// What now stands where that place on disk was.
    fn leaf(&self, place: &Place) -> Result<Node<'_>, Remark> {
        let reason = format!("there is no name or literal at column {}", place.column);
        let nothing = || Remark { path: place.path.clone(), line: place.line, reason: reason.clone() };
        let start = self.disk.file(&place.path)?.leaf_at(place).ok_or_else(nothing)?.span().start;
        let file = self.now().file(&place.path)?;
        file.leaf_at(&file.place_of(self.moved(&place.path, start, place.line)?)).ok_or_else(nothing)
    }

    /// Where that place on disk is now.
    fn offset(&self, place: &Place) -> Result<usize, Remark> {
        let reason = format!("there is nothing at column {}", place.column);
        let offset = self.disk.file(&place.path)?.offset_of(place);
        self.moved(
            &place.path,
            offset.ok_or(Remark { path: place.path.clone(), line: place.line, reason })?,
            place.line,
        )
    }

    /// Where that line on disk is now.
    fn line(&self, path: &str, line: u32) -> Result<u32, Remark> {
        let span = self.disk.file(path)?.line_span(line);
        if span.is_empty() {
            return Err(Remark { path: path.into(), line, reason: "the file has no such line".into() });
        }
        Ok(self.now().file(path)?.line_of(self.moved(path, span.start, line)?))
    }

    fn moved(&self, path: &str, offset: usize, line: u32) -> Result<usize, Remark> {
        self.history.get(path).into_iter().flatten().try_fold(offset, |offset, edits| {
            if edits.iter().any(|(span, _)| span.start < offset && offset < span.end) {
                return Err(Remark { path: path.into(), line, reason: "an earlier edit has moved this code".into() });
            }
            let earlier = edits.iter().filter(|(span, _)| span.end <= offset);
            Ok(earlier.fold(offset, |offset, (span, with)| offset + with.len() - span.len()))
        })
    }

    fn on_disk(&self, path: &str, offset: usize) -> Option<Place> {
        let undo = |offset: usize, (span, with): &Edit| match offset.checked_sub(span.start + with.len()) {
            Some(beyond) => span.end + beyond,
            None => offset.min(span.start),
        };
        let rounds = self.history.get(path).into_iter().flatten().rev();
        Some(self.disk.file(path).ok()?.place_of(rounds.fold(offset, |offset, edits| edits.iter().fold(offset, undo))))
    }
}

/// Keeps each `old` as before the first step and each `new` as after the last.
pub fn add_rename(renamed: &mut Vec<Renamed>, mut step: Renamed) {
    let moved = |name: &str, from: &str, to: &str| {
        let rest = name.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        Some(format!("{to}{rest}"))
    };
    let owners = renamed.iter().filter(|it| it.path == step.path);
    let on_disk = owners.filter_map(|it| Some((it.new.len(), moved(&step.old, &it.new, &it.old)?))).max();
    for earlier in renamed.iter_mut().filter(|it| it.path == step.path) {
        earlier.new = moved(&earlier.new, &step.old, &step.new).unwrap_or_else(|| earlier.new.clone());
    }
    step.old = on_disk.map_or(step.old, |(_, old)| old);
    if !renamed.contains(&step) {
        renamed.push(step);
    }
    renamed.retain(|it| it.old != it.new);
}
