//! Variations that aim at one site: they start from a case that comes close, and set what its function reads.

use fastrand::Rng;
use refactor_languages::probing::{Case, Description, Site, Value};

use super::Search;

/// How many callers up a function that nothing has entered is followed.
const MOST_CALLERS: usize = 3;
const SITES_NEARBY: usize = 48;

impl Search<'_> {
    /// A variation on a case that comes close to one of the goals that are still open.
    pub(super) fn aimed(&mut self, open: &[usize]) -> Option<Case> {
        let (sites, goal) = (&self.inputs.description.sites, *self.chance.choice(open)?);
        let mut near = goal;
        for _ in 0..=MOST_CALLERS {
            let is_beside = |site: &usize| sites[*site].function == sites[near].function && !sites[*site].at_import;
            let statements = (0..=near).rev().take_while(is_beside).filter(|site| sites[*site].statement == *site);
            let closest: Vec<usize> = statements.filter(|site| self.corpus.has_met(*site)).take(2).collect();
            if let Some(site) = self.chance.choice(closest) {
                let parent = self.corpus.through(site, &mut self.chance)?.clone();
                let site = if self.chance.bool() { goal } else { near };
                return Some(self.variant_for(site, &parent));
            }
            near = caller(self.inputs.description, &sites[near], &mut self.chance)?;
        }
        None
    }

    /// Often a call that sets a field which the site's function reads, or the literals of the code that leads there.
    pub(super) fn variant_for(&mut self, site: usize, parent: &Case) -> Case {
        let (inputs, sites) = (self.inputs, &self.inputs.description.sites);
        let is_own = |it: &&Site| it.function == sites[site].function;
        let setters = || {
            let reads = sites.iter().filter(is_own).flat_map(|it| &it.reads);
            let fields: Vec<&String> = reads.filter(|name| name.starts_with('.')).collect();
            sites.iter().filter(move |it| it.binds.iter().any(|name| fields.contains(&name)))
        };
        let varied = match self.chance.u32(..100) {
            0..30 => inputs.prepared(parent, &Vec::from_iter(setters().map(|it| &*it.function)), &mut self.chance),
            30..55 => {
                let near = &sites[site.saturating_sub(SITES_NEARBY)..sites.len().min(site + SITES_NEARBY / 4)];
                let literals: Vec<&Value> =
                    near.iter().filter(is_own).chain(setters()).flat_map(|it| &it.literals).collect();
                inputs.seasoned(parent, &literals, &mut self.chance)
            }
            55..59 => Some(inputs.levelled(parent, &mut self.chance)),
            _ => None,
        };
        varied.unwrap_or_else(|| self.variant(parent))
    }
}

fn caller(description: &Description, inside: &Site, chance: &mut Rng) -> Option<usize> {
    let name = inside.function.rsplit('.').next()?;
    let calls = |site: &Site| !site.at_import && site.reads.iter().any(|read| read.trim_start_matches('.') == name);
    chance.choice(Vec::from_iter((0..description.sites.len()).filter(|site| calls(&description.sites[*site]))))
}
