//! What a change changed, in terms of sites and mutants: all that inputs must run and notice for `same`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use refactor_languages::probing::{Description, Hits, Mutant, Site, SiteKind, Value};
use refactor_schemas::code::Renamed;
use similar::{Algorithm, DiffTag};

use super::carried;
use super::evidence::Evidence;
use super::renames::is_respelling;

pub struct Edit {
    /// The new version's sites, then the old one's.
    pub sites: Vec<Site>,
    pub first_old: usize,
    pub mutants: Vec<Mutant>,
    /// Statements that were added, changed or deleted, and their conditions.
    pub changed: BTreeSet<usize>,
    /// Unchanged statements that read a changed constant, call a changed private function, or read a name that
    /// is now bound elsewhere.
    pub affected: BTreeSet<usize>,
    /// The mutants of changed statements, each with whether it alters something that the edit brought in.
    pub to_notice: Vec<(usize, bool)>,
    /// Words by which other files can use the changed ones.
    pub words: Vec<String>,
    /// Names whose meaning changed in a way that only their users can show.
    indirect: BTreeSet<String>,
    /// Each unchanged statement, by its number in the old version and in the new.
    twins: Vec<(usize, usize)>,
    /// The same for statements that only stand somewhere else in their function.
    moved: Vec<(usize, usize)>,
}

impl Edit {
    pub fn between(old: &Description, new: &Description) -> Self {
        let first_old = new.sites.len();
        let shifted = old.sites.iter().map(|site| Site { statement: site.statement + first_old, ..site.clone() });
        let sites: Vec<_> = new.sites.iter().cloned().chain(shifted).collect();
        let (statements, twins) = match_statements(&sites, first_old);
        let counts = |site: &Site| matches!(site.kind, SiteKind::Statement | SiteKind::Function | SiteKind::Condition);
        let changed = (0..sites.len()).filter(|site| {
            counts(&sites[*site])
                && !is_for_new_callers(&sites[*site], old, new)
                && statements.contains(&sites[*site].statement)
        });
        // A function inside another is seen only there.
        let outer_of = |site: &Site| {
            let (outer, own) = site.function.rsplit_once('.').filter(|_| !site.at_import)?;
            let is_function = sites.iter().any(|it| it.kind == SiteKind::Function && it.function == outer);
            is_function.then(|| (outer.to_owned(), own.to_owned()))
        };
        let inner: BTreeSet<_> = statements.iter().filter_map(|site| outer_of(&sites[*site])).collect();
        let exposed = statements.iter().copied().filter(|site| outer_of(&sites[*site]).is_none()).collect();
        let mut indirect = indirect_names(&sites, &exposed, old);
        indirect.extend(statements.iter().filter_map(|site| {
            let (outer, _) = outer_of(&sites[*site]).filter(|(outer, _)| !is_public(old, &sites[*site].path, outer))?;
            outer.rsplit('.').next().map(String::from)
        }));
        let (members, variables): (Vec<_>, Vec<_>) =
            rebound(&sites, &statements, first_old).into_iter().partition(|(_, name)| name.starts_with('.'));
        indirect.extend(members.into_iter().map(|(_, name)| name[1..].to_owned()));
        let is_affected = |site: &Site| {
            let is_rebound = |name: &String| {
                variables.iter().any(|(function, other)| *other == name && site.function.starts_with(function.as_str()))
            };
            let is_inner =
                |name: &String| inner.iter().any(|(outer, own)| own == name && site.function.starts_with(outer));
            let is_used =
                |name: &String| indirect.contains(name.trim_start_matches('.')) || is_rebound(name) || is_inner(name);
            !site.in_main && site.reads.iter().any(is_used)
        };
        let affected = (0..first_old).filter(|site| !statements.contains(site) && is_affected(&sites[*site])).collect();

        Self {
            changed: changed.collect(),
            affected,
            to_notice: carried::to_notice(old, new, &statements),
            words: [old.words.as_slice(), &new.words].concat(),
            indirect,
            twins,
            moved: moved(&sites, &statements, first_old),
            mutants: new.mutants.clone(),
            first_old,
            sites,
        }
    }

    pub fn goals(&self) -> BTreeSet<usize> {
        &self.changed | &self.affected
    }

    /// The whole numbers in the functions that changed.
    pub fn numbers(&self) -> BTreeSet<i64> {
        let functions: BTreeSet<_> = self.changed.iter().map(|site| &self.sites[*site].function).collect();
        let literals = self.sites.iter().filter(|site| functions.contains(&site.function)).flat_map(|it| &it.literals);
        literals.filter_map(|it| if let Value::Int(number) = it { Some(*number) } else { None }).collect()
    }

    /// Names the way that an input took through the change, in both versions.
    pub fn path(&self, old: &Hits, new: &Hits) -> String {
        format!("{:?}", Vec::from_iter(self.taken(old, new)))
    }

    /// Whether the person has ruled on the way that an input took. Intended differences also stand for inputs that
    /// combine them with each other, or with parts of the change in which other inputs saw no difference.
    pub fn is_set_aside(&self, old: &Hits, new: &Hits, evidence: &Evidence) -> bool {
        if !evidence.are_intended {
            return evidence.impossible.contains(&self.path(old, new));
        }
        let ruled: Vec<BTreeSet<usize>> =
            evidence.impossible.iter().filter_map(|path| serde_json::from_str(path).ok()).collect();
        let is_known = |site: &usize| ruled.iter().any(|way| way.contains(site)) || evidence.runs(*site, self) > 0;
        let taken = self.taken(old, new);
        ruled.iter().any(|way| way.is_subset(&taken)) && taken.iter().all(is_known)
    }

    fn taken(&self, old: &Hits, new: &Hits) -> BTreeSet<usize> {
        let sites = new.iter().map(|(site, _)| *site).chain(old.iter().map(|(site, _)| site + self.first_old));
        sites.filter(|site| self.changed.contains(site) || self.affected.contains(site)).collect()
    }

    /// An unchanged statement that one input ran in only one version, though both entered its function. In a function
    /// that changed, it also has to run as often.
    pub fn parting(&self, old: &Hits, new: &Hits) -> Option<usize> {
        let shifted = old.iter().map(|(site, count)| (site + self.first_old, *count));
        let hits: HashMap<usize, u32> = new.iter().copied().chain(shifted).collect();
        let runs =
            |(before, after): &(usize, usize)| [before + self.first_old, *after].map(|site| hits.get(&site).copied());
        let is_in = |site: &usize, function: &String| self.sites[*site].function == *function;
        let is_entered = |function: &String, in_old: bool| {
            hits.keys().any(|site| (*site >= self.first_old) == in_old && is_in(site, function))
        };
        let has_other_rounds = |function: &String| {
            let is_head =
                |(_, site): &&(usize, usize)| self.sites[*site].kind == SiteKind::Function && is_in(site, function);
            let is_called_alike = self.twins.iter().find(is_head).map(runs).is_some_and(|[old, new]| old == new);
            is_called_alike && self.changed.iter().any(|site| is_in(site, function))
        };
        let parted = self.twins.iter().filter(|twin| match runs(twin) {
            [Some(old), Some(new)] => old != new && has_other_rounds(&self.sites[twin.1].function),
            [old, new] => old != new,
        });
        let skipped = self.moved.iter().filter(|pair| matches!(runs(pair), [Some(_), None]));
        let mut sites = parted.chain(skipped).map(|(_, after)| *after);
        sites.find(|site| [true, false].into_iter().all(|in_old| is_entered(&self.sites[*site].function, in_old)))
    }

    /// An assignment that has changed places with an unchanged statement which uses the same variable.
    pub fn reordered(&self) -> Option<usize> {
        let crosses = |(old, new): &&(usize, usize)| {
            let (before, after) = (&self.sites[old + self.first_old], &self.sites[*new]);
            let sets = |one: &Site, other: &Site| {
                one.binds.iter().any(|it| other.binds.contains(it) || other.reads.contains(it))
            };
            let mut crossed =
                self.twins.iter().filter(|(was, is)| (was < old) != (is < new)).map(|(_, is)| &self.sites[*is]);
            before.key == after.key
                && crossed.any(|it| {
                    it.function == after.function && it.path == after.path && (sets(after, it) || sets(it, after))
                })
        };
        self.moved.iter().find(crosses).map(|(_, new)| *new)
    }

    /// Each blind spot that only one version of the changed statements has, with its site.
    pub fn blind_spots(&self, renamed: &[Renamed]) -> Vec<(&Site, &String)> {
        let spots =
            self.changed.iter().flat_map(|site| self.sites[*site].blind_spots.iter().map(move |spot| (*site, spot)));
        let (new, old): (Vec<_>, Vec<_>) = spots.partition(|(site, _)| *site < self.first_old);
        let is_same = |old: &str, new: &str| old == new || !renamed.is_empty() && is_respelling(renamed, old, new);
        let added = new.iter().filter(|(_, spot)| !old.iter().any(|(_, old)| is_same(old, spot)));
        let odd = added.chain(old.iter().filter(|(_, spot)| !new.iter().any(|(_, new)| is_same(spot, new))));
        odd.map(|(site, spot)| (&self.sites[*site], *spot)).filter(|(site, _)| !site.in_main).collect()
    }

    /// The names that other files should be driven for: the indirect ones, and functions with changes not yet run.
    pub fn unsettled_names(&self, evidence: &Evidence) -> BTreeSet<String> {
        let unreached = self.changed.iter().filter(|site| evidence.runs(**site, self) == 0);
        let functions =
            unreached.flat_map(|site| self.sites[*site].function.split('.')).filter(|name| !name.is_empty());
        functions.map(String::from).chain(self.indirect.iter().cloned()).collect()
    }
}

/// The statements of either version that the other lacks, and the pairs that both have.
fn match_statements(sites: &[Site], first_old: usize) -> (BTreeSet<usize>, Vec<(usize, usize)>) {
    let statements = |range: std::ops::Range<usize>| -> Vec<usize> {
        range.filter(|site| sites[*site].statement == *site).collect()
    };
    let (new, old) = (statements(0..first_old), statements(first_old..sites.len()));
    // Functions may change places freely, but what runs at import may not.
    let group =
        |site: usize| (&sites[site].path, if sites[site].at_import { "" } else { sites[site].function.as_str() });
    let mut groups: HashMap<_, [Vec<usize>; 2]> = HashMap::new();
    for (side, statements) in [old, new].into_iter().enumerate() {
        statements.into_iter().for_each(|site| groups.entry(group(site)).or_default()[side].push(site));
    }
    let (mut changed, mut twins) = (BTreeSet::new(), Vec::new());
    for [old, new] in groups.values() {
        let keys = |side: &[usize]| -> Vec<_> {
            side.iter().map(|site| (&sites[*site].function, &sites[*site].key)).collect()
        };
        for op in similar::capture_diff_slices(Algorithm::Myers, &keys(old), &keys(new)) {
            let (old, new) = (&old[op.old_range()], &new[op.new_range()]);
            match op.tag() {
                DiffTag::Equal => twins.extend(old.iter().map(|site| site - first_old).zip(new.iter().copied())),
                _ => changed.extend(old.iter().chain(new)),
            }
        }
    }
    twins.sort_unstable();
    (changed, twins)
}

/// Whether only a call that passes an added parameter gets there. No caller of the old version does.
fn is_for_new_callers(site: &Site, old: &Description, new: &Description) -> bool {
    let parameters = |version: &Description| {
        let mut heads = version.sites.iter().filter(|it| it.kind == SiteKind::Function && it.path == site.path);
        heads.find(|it| it.function == site.function).map(|head| head.binds.clone())
    };
    site.needs_argument.as_ref().is_some_and(|name| {
        let both = parameters(old).zip(parameters(new));
        both.is_some_and(|(old, new)| !old.contains(name) && old.iter().all(|it| new.contains(it)))
    })
}

/// The statements that set something, and that each version has once among its changed ones.
fn moved(sites: &[Site], changed: &BTreeSet<usize>, first_old: usize) -> Vec<(usize, usize)> {
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &index in changed.iter().filter(|site| !sites[**site].binds.is_empty() && !sites[**site].at_import) {
        let site = &sites[index];
        alike
            .entry((&site.path, &site.function, site.key.split_once(' ').map(|(_, code)| code)))
            .or_default()
            .push(index);
    }
    let pair = |found: &Vec<usize>| match found[..] {
        [new, old] if new < first_old && old >= first_old => Some((old - first_old, new)),
        _ => None,
    };
    alike.values().filter_map(pair).collect()
}

/// Each function and name that it binds more or less often than before. A half-done rename is one.
fn rebound<'s>(sites: &'s [Site], changed: &BTreeSet<usize>, first_old: usize) -> Vec<(&'s String, &'s String)> {
    let mut balance: BTreeMap<_, i32> = BTreeMap::new();
    for &index in changed.iter().filter(|site| !sites[**site].at_import) {
        for name in &sites[index].binds {
            // A member may be set in any function.
            let scope = Some(&sites[index].function).filter(|_| !name.starts_with('.'));
            *balance.entry((scope, name)).or_default() += if index < first_old { 1 } else { -1 };
        }
    }
    balance
        .into_iter()
        .filter(|(_, gained)| *gained != 0)
        .map(|((scope, name), _)| (scope.unwrap_or(name), name))
        .collect()
}

/// A public function that behaves the same is the same to all its callers. No input shows that of a constant or a
/// private function.
fn indirect_names(sites: &[Site], changed: &BTreeSet<usize>, old: &Description) -> BTreeSet<String> {
    let is_public = |site: &Site| is_public(old, &site.path, &site.function);
    let names = |index: &usize| match &sites[*index] {
        site if site.in_main => Vec::new(),
        site if site.at_import => site.binds.iter().map(|name| name.trim_start_matches('.').to_owned()).collect(),
        // A new heading may be an overload, which takes over calls from elsewhere.
        site if is_public(site) && site.kind != SiteKind::Function => Vec::new(),
        site => site.function.rsplit('.').take(1).map(String::from).collect(),
    };
    changed.iter().flat_map(names).collect()
}

fn is_public(version: &Description, path: &str, function: &str) -> bool {
    let defined = Some((path.to_owned(), function.to_owned()));
    version.entries.iter().any(|entry| entry.public && entry.defined == defined)
}
