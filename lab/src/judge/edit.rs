//! What a change changed, in terms of sites and mutants: all that inputs must run and notice for `same`.

use std::collections::{BTreeSet, HashMap};

use refactor_languages::probing::{Description, Mutant, Site, SiteKind};
use similar::{Algorithm, DiffTag};

use super::compare::Evidence;

pub struct Edit {
    /// The new version's sites, then the old one's.
    pub sites: Vec<Site>,
    pub first_old: usize,
    pub mutants: Vec<Mutant>,
    /// Statements that were added, changed or deleted, and their conditions.
    pub changed: BTreeSet<usize>,
    /// Unchanged statements that read a changed constant or call a changed private function.
    pub affected: BTreeSet<usize>,
    /// The mutants of changed statements, each with whether it alters something that the edit brought in.
    pub to_notice: Vec<(usize, bool)>,
    /// Names whose meaning changed in a way that only their users can show.
    indirect: BTreeSet<String>,
}

impl Edit {
    pub fn between(old: &Description, new: &Description) -> Self {
        let first_old = new.sites.len();
        let shifted = old.sites.iter().map(|site| Site { statement: site.statement + first_old, ..site.clone() });
        let sites: Vec<_> = new.sites.iter().cloned().chain(shifted).collect();
        let statements = changed_statements(&sites, first_old);
        let counts = |site: &Site| matches!(site.kind, SiteKind::Statement | SiteKind::Function | SiteKind::Condition);
        let changed =
            (0..sites.len()).filter(|site| counts(&sites[*site]) && statements.contains(&sites[*site].statement));
        let indirect = indirect_names(&sites, &statements, first_old, old);
        let reads_one =
            |site: &usize| !statements.contains(site) && sites[*site].reads.iter().any(|name| indirect.contains(name));
        let affected = (0..first_old).filter(|site| !sites[*site].in_main).filter(reads_one).collect();

        let mut carried: HashMap<&String, usize> = HashMap::new();
        for mutant in old.mutants.iter().filter(|mutant| statements.contains(&(mutant.statement + first_old))) {
            mutant.token.iter().for_each(|token| *carried.entry(token).or_default() += 1);
        }
        let mut is_introduced = |mutant: &Mutant| {
            let Some(token) = &mutant.token else { return false };
            carried.get_mut(token).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        };
        let own = new.mutants.iter().enumerate().filter(|(_, mutant)| statements.contains(&mutant.statement));
        let to_notice = own.map(|(index, mutant)| (index, is_introduced(mutant))).collect();
        Self {
            changed: changed.collect(),
            affected,
            to_notice,
            indirect,
            mutants: new.mutants.clone(),
            first_old,
            sites,
        }
    }

    pub fn goals(&self) -> BTreeSet<usize> {
        &self.changed | &self.affected
    }

    /// The names that other files should be driven for: the indirect ones, and functions with changes not yet run.
    pub fn unsettled_names(&self, evidence: &Evidence) -> BTreeSet<String> {
        let unreached = self.changed.iter().filter(|site| evidence.runs(**site, self) == 0);
        let functions =
            unreached.flat_map(|site| self.sites[*site].function.split('.')).filter(|name| !name.is_empty());
        functions.map(String::from).chain(self.indirect.iter().cloned()).collect()
    }
}

fn changed_statements(sites: &[Site], first_old: usize) -> BTreeSet<usize> {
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
    let mut changed = BTreeSet::new();
    for [old, new] in groups.values() {
        let keys = |side: &[usize]| -> Vec<_> {
            side.iter().map(|site| (&sites[*site].function, &sites[*site].key)).collect()
        };
        for op in similar::capture_diff_slices(Algorithm::Myers, &keys(old), &keys(new))
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
        {
            changed.extend(old[op.old_range()].iter().chain(&new[op.new_range()]));
        }
    }
    changed
}

/// A public function that behaves the same is the same to all its callers. No input shows that of a constant or a
/// private function.
fn indirect_names(sites: &[Site], changed: &BTreeSet<usize>, first_old: usize, old: &Description) -> BTreeSet<String> {
    let is_public = |site: &Site| {
        let defined = Some((site.path.clone(), site.function.clone()));
        old.entries.iter().any(|entry| entry.public && entry.defined == defined)
    };
    let names = |index: &usize| match &sites[*index] {
        site if site.in_main => Vec::new(),
        site if site.at_import => site.binds.clone(),
        site if is_public(site) && (*index < first_old || site.kind != SiteKind::Function) => Vec::new(),
        site => site.function.rsplit('.').take(1).map(String::from).collect(),
    };
    changed.iter().flat_map(names).collect()
}
