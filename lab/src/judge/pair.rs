//! The old and the new version of one file, seen as one: cases are made in the old names and run on both.

use std::collections::HashMap;
use std::thread;

use refactor_languages::probing::{Call, Case, Description, Entry, Pass, Ran, SeamKind, Style, Value};
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::Counterexample;

use super::{overloads, renames};
use crate::bench::Bench;
use crate::probe::Trial;

pub struct Pair<'p> {
    pub old: Bench,
    pub new: Bench,
    pub renamed: &'p [Renamed],
    /// The members that only the new version has.
    added: Vec<String>,
    /// The new id and parameter names of each old entry that is still there.
    counterparts: HashMap<String, (String, Vec<(String, String)>)>,
}

impl<'p> Pair<'p> {
    pub fn new(old: Bench, new: Bench, renamed: &'p [Renamed]) -> Self {
        let members = new
            .description
            .names
            .iter()
            .filter(|(name, it)| it.is_member && !old.description.names.contains_key(*name));
        let is_added = |name: &&str| renamed.iter().all(|it| last_name(&it.new) != *name);
        let added = members.map(|(name, _)| last_name(name)).filter(is_added).map(String::from).collect();
        let mut pair = Self { old, new, renamed, added, counterparts: HashMap::new() };
        let counterpart = |entry: &Entry| Some((entry.id.clone(), (pair.new_id(entry)?, pair.new_parameters(entry))));
        pair.counterparts = pair.old.description.entries.iter().filter_map(counterpart).collect();
        pair
    }

    /// The new last name of `dotted`. A rename given without a file may leave out the owners.
    fn new_name<'n>(&'n self, path: Option<&str>, dotted: &'n str) -> &'n str {
        let applies = |renamed: &&Renamed| match &renamed.path {
            Some(own) => path.is_none_or(|path| path == own) && renamed.old == dotted,
            None => dotted.strip_suffix(&renamed.old).is_some_and(|owners| owners.is_empty() || owners.ends_with('.')),
        };
        last_name(self.renamed.iter().find(applies).map_or(dotted, |renamed| &renamed.new))
    }

    fn new_dotted(&self, dotted: &str) -> String {
        let ends = dotted.match_indices('.').map(|(end, _)| end).chain([dotted.len()]);
        ends.map(|end| self.new_name(None, &dotted[..end])).collect::<Vec<_>>().join(".")
    }

    fn new_reference(&self, id: &str) -> String {
        let (module, dotted) = id.split_once(':').unwrap_or(("", id));
        let name = dotted.trim_end_matches('=');
        format!("{module}:{}{}", self.new_dotted(name), &dotted[name.len()..])
    }

    fn new_id(&self, entry: &Entry) -> Option<String> {
        let direct = self.new_reference(entry.name());
        let inherited = entry.owner.as_ref().zip(entry.defined.as_ref());
        let inherited = inherited
            .map(|(owner, (path, name))| format!("{}.{}", self.new_reference(owner), self.new_name(Some(path), name)));
        let new = &self.new.description;
        let is_imported = |id: &String| {
            id.split_once(':').is_some_and(|(_, name)| {
                new.names.get(name.split('.').next().unwrap_or(name)).is_some_and(|name| name.imported)
            })
        };
        if !entry.types.is_empty() {
            let names = [Some(direct), inherited, Some(entry.name().to_owned())].into_iter().flatten();
            return names
                .filter_map(|name| overloads::heir(entry, &name, &self.old.description, new))
                .map(|it| it.id.clone())
                .next();
        }
        let exists = |id: &String| new.entries.iter().any(|entry| entry.id == *id) || is_imported(id);
        [Some(direct), inherited.filter(|_| entry.style != Style::Constructor), Some(entry.id.clone())]
            .into_iter()
            .flatten()
            .find(exists)
    }

    fn new_parameters(&self, entry: &Entry) -> Vec<(String, String)> {
        let new_name = |name: &String| match &entry.defined {
            Some((path, function)) => self.new_name(Some(path), &format!("{function}.{name}")).to_owned(),
            None => self
                .new_name(None, &format!("{}.{name}", entry.name().rsplit(':').next().unwrap_or_default()))
                .to_owned(),
        };
        entry.params.iter().map(|parameter| (parameter.name.clone(), new_name(&parameter.name))).collect()
    }

    fn counterpart(&self, entry: &Entry) -> Option<&Entry> {
        let (id, _) = self.counterparts.get(&entry.id)?;
        self.new.description.entries.iter().find(|other| other.id == *id)
    }

    /// A public name that is gone or has another value, or a call that could be written before and cannot now.
    /// Those whose code is among `set_aside` are passed over.
    pub fn broken_interface(&self, set_aside: &[String], import_changed: bool) -> Option<Counterexample> {
        let (old, new) = (&self.old.description, &self.new.description);
        let turned: Vec<_> = self.constants_of_one().collect();
        let is_turned = |code: &str| turned.iter().any(|name| code == *name || code.ends_with(&format!(":{name}()")));
        let is_open = |code: &str| !set_aside.contains(&shown(code)) && !is_turned(code);
        let broken = |code: &str, before: String, after: String| Counterexample {
            path: String::new(),
            code: shown(code),
            before,
            after,
        };
        for entry in old.entries.iter().filter(|entry| entry.is_offered() && !entry.is_internal && is_open(&entry.id)) {
            let Some((_, names)) = self.counterparts.get(&entry.id) else {
                return Some(broken(&entry.id, "exists".into(), "is gone".into()));
            };
            if let Some(other) =
                self.counterpart(entry).filter(|it| !it.takes_any && !accepts_the_same(entry, it, names))
            {
                return Some(broken(&entry.id, signature(entry), signature(other)));
            }
        }
        let is_own = |name: &&String| {
            let is_entry = old.entries.iter().any(|entry| entry.in_subject && entry.id.ends_with(&format!(":{name}")));
            old.names.get(*name).map_or(is_entry, |name| !name.incidental)
        };
        let is_lost = |name: &&String| !new.exports.contains(&self.new_dotted(name)) && !new.exports.contains(name);
        if let Some(name) = old.exports.iter().filter(is_own).filter(|name| is_open(name)).find(is_lost) {
            return Some(broken(name, "is exported".into(), "is gone".into()));
        }
        old.names.iter().filter(|(code, name)| !name.incidental && is_open(code)).find_map(|(name, before)| {
            let new_name = self.new_dotted(name);
            let is_callable = || new.entries.iter().any(|entry| entry.id.ends_with(&format!(":{new_name}")));
            let has_moved =
                new.names.get(new_name.split('.').next().unwrap_or_default()).is_some_and(|owner| owner.imported);
            match new.names.get(&new_name) {
                // Otherwise it is a value that no two imports agree on.
                Some(_) if !import_changed => None,
                Some(after) if after.value == before.value || (new_name != *name && before.value.starts_with('<')) => {
                    None
                }
                // A signature names types.
                Some(after)
                    if before.value.starts_with('<')
                        && renames::is_respelling(self.renamed, &before.value, &after.value) =>
                {
                    None
                }
                Some(after) => Some(broken(name, format!("is {}", before.value), format!("is {}", after.value))),
                None if is_callable() || has_moved => None,
                None => Some(broken(name, format!("is {}", before.value), "is gone".into())),
            }
        })
    }

    /// Public names that are members in one version, and have a value when compiled in the other.
    pub fn constants_of_one(&self) -> impl Iterator<Item = &String> {
        let (old, new) = (&self.old.description.names, &self.new.description.names);
        let own = old.iter().filter(|(_, before)| !before.incidental);
        own.filter(|(name, before)| new.get(*name).is_some_and(|it| it.is_member != before.is_member)).map(|it| it.0)
    }

    /// An entry whose declared types changed, which no run shows but a caller's compiler may.
    pub fn retyped(&self) -> Option<(&Entry, &Entry)> {
        let own = self.old.description.entries.iter().filter(|entry| entry.in_subject);
        own.filter_map(|entry| Some((entry, self.counterpart(entry)?))).find(|(old, new)| {
            let is_same = |(old, new): (&String, &String)| renames::is_respelling(self.renamed, old, new);
            !old.types.iter().zip(&new.types).all(is_same)
        })
    }

    /// One description with the uses and literals of both versions, and the entries that both have.
    pub fn merged(&self) -> Description {
        let (mut merged, new) = (self.old.description.clone(), &self.new.description);
        let offset = merged.nodes.len();
        let shifted = |nodes: &[usize]| nodes.iter().map(|node| node + offset).collect::<Vec<_>>();
        merged.nodes.extend(new.nodes.iter().cloned());
        merged.nodes[offset..].iter_mut().flatten().flat_map(|used| used.nodes_mut()).for_each(|node| *node += offset);
        merged.entries.retain(|entry| self.counterparts.contains_key(&entry.id));
        for entry in &mut merged.entries {
            let others = self.counterpart(entry).map_or(&[][..], |other| &other.params);
            entry
                .params
                .iter_mut()
                .zip(others)
                .for_each(|(parameter, other)| parameter.nodes.extend(shifted(&other.nodes)));
        }
        let is_own = |kind: SeamKind| matches!(kind, SeamKind::Function | SeamKind::Global);
        merged.seams.retain(|seam| !is_own(seam.kind) || new.seams.iter().any(|other| other.name == seam.name));
        for seam in &new.seams {
            match merged.seams.iter_mut().find(|other| other.name == seam.name) {
                Some(same) => same.nodes.extend(shifted(&seam.nodes)),
                None if is_own(seam.kind) => {}
                None => {
                    merged.seams.push(refactor_languages::probing::Seam { nodes: shifted(&seam.nodes), ..seam.clone() })
                }
            }
        }
        merged.errors.extend(new.errors.iter().filter(|error| !self.old.description.errors.contains(error)).cloned());
        merged
            .literals
            .extend(new.literals.iter().filter(|value| !self.old.description.literals.contains(value)).cloned());
        merged
    }

    /// The case in the new version's names.
    pub fn translated(&self, case: &Case) -> Case {
        let mut case = case.clone();
        case.patches.iter_mut().flat_map(|patch| &mut patch.answers).for_each(|value| self.translate_value(value));
        case.steps.iter_mut().for_each(|call| self.translate_call(call));
        case
    }

    fn translate_call(&self, call: &mut Call) {
        let Some((id, names)) = self.counterparts.get(&call.entry) else { return };
        call.entry.clone_from(id);
        for argument in &mut call.args {
            argument.name =
                names.iter().find(|(old, _)| *old == argument.name).map_or(&argument.name, |(_, new)| new).clone();
            self.translate_value(&mut argument.value);
        }
    }

    fn translate_value(&self, value: &mut Value) {
        let parts: Vec<&mut Value> = match value {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Returns(items) => {
                items.iter_mut().collect()
            }
            Value::Map(entries) => entries.iter_mut().flat_map(|(key, item)| [key, item]).collect(),
            Value::Stub { rows, members, .. } => {
                renames::add_new_members(self.renamed, &self.old.description, members);
                rows.iter_mut().chain(members.iter_mut().map(|(_, member)| member)).collect()
            }
            Value::Special(_, inner) => vec![inner],
            Value::New { make, then } => {
                return [make].into_iter().chain(then).for_each(|call| self.translate_call(call));
            }
            Value::Named(id) | Value::Raise(id) => return *id = self.new_reference(id),
            _ => return,
        };
        parts.into_iter().for_each(|part| self.translate_value(part));
    }

    /// Each trial's run on the old version and on the new one.
    pub fn run_all(&self, trials: &[Trial]) -> Vec<(Ran, Ran)> {
        let cases: Vec<_> = trials.iter().map(|trial| self.translated(trial.case)).collect();
        let translated: Vec<_> = trials.iter().zip(&cases).map(|(trial, case)| Trial { case, ..*trial }).collect();
        thread::scope(|scope| {
            let old = scope.spawn(|| self.old.run_all(trials));
            let new = self.new.run_all(&translated);
            let runs = old.join().expect("running cases does not panic").into_iter().zip(new);
            runs.map(|(old, new)| renames::reconciled(self.renamed, &self.added, old, new)).collect()
        })
    }
}

/// An id as code. Its module may be empty.
pub fn shown(id: &str) -> String {
    id.trim_start_matches(':').replacen(':', ".", 1)
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// Whether each old parameter is still there, at its position and under its name, and no less optional.
fn accepts_the_same(old: &Entry, new: &Entry, names: &[(String, String)]) -> bool {
    old.params.iter().zip(names).enumerate().all(|(position, (parameter, (_, name)))| {
        let found = match parameter.pass {
            Pass::Position => new.params.get(position).filter(|other| other.pass == Pass::Position),
            Pass::Keyword => new.params.iter().find(|other| other.name == *name),
            Pass::Spread => new.params.get(position).filter(|other| other.pass == Pass::Spread),
            Pass::SpreadKeywords => new.params.iter().find(|other| other.pass == Pass::SpreadKeywords),
        };
        found.is_some_and(|other| {
            (parameter.nameless || (other.name == *name && !other.nameless)) && other.optional >= parameter.optional
        })
    })
}

fn signature(entry: &Entry) -> String {
    let names = entry
        .params
        .iter()
        .map(|parameter| if parameter.optional { format!("[{}]", parameter.name) } else { parameter.name.clone() });
    format!("takes ({})", names.collect::<Vec<_>>().join(", "))
}
