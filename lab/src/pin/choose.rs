//! From all that the search found to a few, small cases that reach as much and kill as many mutants.

use std::collections::{BTreeMap, BTreeSet};

use refactor_languages::probing::{Case, End, Fact, View};

use crate::bench::Bench;
use crate::inputs::Inputs;
use crate::mutants::{Hunt, Observed};
use crate::probe::{Probe, Trial};
use crate::search::{Found, MOST_FUEL, Search};

const WORK_ON_MUTANTS: u64 = 25_000_000;

/// A case that will be a test, and what it is there for.
pub struct Kept {
    pub observed: Observed,
    pub goals: BTreeSet<usize>,
    /// Each mutant, with the facts that it changes.
    pub kills: BTreeMap<usize, Vec<Fact>>,
}

pub struct Choice<'c> {
    pub bench: &'c Bench,
    pub inputs: &'c Inputs<'c>,
}

impl Choice<'_> {
    /// The flag says whether there was time to try the cases on every mutant.
    pub fn choose(&self, search: &mut Search, goals: &BTreeSet<usize>, mutants: &[usize]) -> (Vec<Kept>, bool) {
        let mut kept = self.shrink_all(self.for_coverage(search, goals));
        let alive = self.assign(&mut kept, mutants);
        let has_tried_all = alive.is_empty() || !self.bench.is_overdue();
        let mut finished: Vec<_> = search.corpus.found.iter().filter(|found| found.end == End::Finished).collect();
        let mutants = &self.bench.description.mutants;
        finished.retain(|found| alive.iter().any(|index| mutants[*index].is_reached_by(&found.sites)));
        finished.sort_by_key(|found| found.cost);
        let mut known = self.bench.observe(finished.iter().map(|found| &found.case), MOST_FUEL, View::Tested);
        known.retain(Observed::is_readable);
        let hunt = Hunt {
            bench: self.bench,
            view: View::Tested,
            most_work: WORK_ON_MUTANTS,
            patience: 2_500_000,
            one_in: 250,
        };
        let killers = hunt.run(alive, &known, search, &Case::clone);
        kept.extend(self.shrink_all(self.for_mutants(killers)));
        self.drop_needless(&mut kept);
        (kept, has_tried_all)
    }

    /// Cases that finish come first. One that crashes is kept for what only it reaches, or as the one sign of its bug.
    fn for_coverage(&self, search: &Search, goals: &BTreeSet<usize>) -> Vec<Kept> {
        let (found, mut chosen) = (&search.corpus.found, Vec::new());
        let mut open = goals.clone();
        let is_crash = |found: &&Found| matches!(found.end, End::Crash { .. });
        for is_eligible in [
            &(|found: &&Found| found.end == End::Finished) as &dyn Fn(&&Found) -> bool,
            &|found| found.end == End::PassedOn,
            &is_crash,
        ] {
            let eligible: Vec<_> = found.iter().filter(is_eligible).collect();
            let offers: Vec<_> = eligible.iter().map(|found| (&found.sites, found.cost)).collect();
            chosen.extend(cover(&mut open, &offers).into_iter().map(|(index, goals)| (eligible[index], goals)));
        }
        let mut crashes: Vec<_> =
            found.iter().filter(is_crash).filter(|found| !found.sites.is_disjoint(goals)).collect();
        crashes.sort_by_key(|found| found.cost);
        for crash in crashes {
            if self.inputs.is_plausible(&crash.case)
                && !search.ends_aside(&crash.case)
                && chosen.iter().all(|(other, _)| !is_same_bug(&other.end, &crash.end))
            {
                chosen.push((crash, BTreeSet::new()));
            }
        }
        let observed = self.bench.map(&chosen, |probe, (found, _)| self.observe(probe, &found.case));
        let kept = observed
            .into_iter()
            .zip(chosen)
            .map(|(observed, (_, goals))| Some(Kept { observed: observed?, goals, kills: BTreeMap::new() }));
        kept.flatten().collect()
    }

    fn for_mutants(&self, killers: BTreeMap<usize, Observed>) -> Vec<Kept> {
        let mut open: BTreeSet<_> = killers.keys().copied().collect();
        let mut distinct: Vec<Observed> = Vec::new();
        for killer in killers.into_values() {
            if distinct.iter().all(|other| other.case != killer.case) {
                distinct.push(killer);
            }
        }
        let mut kills = self.bench.map(&distinct, |probe, observed| self.kills(probe, observed, open.iter().copied()));
        let sets: Vec<BTreeSet<_>> = kills.iter().map(|kills| kills.keys().copied().collect()).collect();
        let offers: Vec<_> =
            sets.iter().zip(&distinct).map(|(set, observed)| (set, self.inputs.cost(&observed.case))).collect();
        let keep = |(index, mutants): (usize, BTreeSet<usize>)| {
            kills[index].retain(|mutant, _| mutants.contains(mutant));
            Kept { observed: distinct[index].clone(), goals: BTreeSet::new(), kills: std::mem::take(&mut kills[index]) }
        };
        cover(&mut open, &offers).into_iter().map(keep).collect()
    }

    /// Gives each mutant to the first case that kills it, and returns the others.
    fn assign(&self, kept: &mut [Kept], mutants: &[usize]) -> Vec<usize> {
        let cases: Vec<_> = kept.iter().map(|kept| &kept.observed).collect();
        let (killers, _) = self.bench.first_to_notice(mutants, &cases, usize::MAX);
        let indices: Vec<_> = (0..kept.len()).collect();
        let kills = self.bench.map(&indices, |probe, index| {
            let own = mutants.iter().zip(&killers).filter(|(_, killer)| **killer == Some(*index));
            self.kills(probe, cases[*index], own.map(|(mutant, _)| *mutant))
        });
        let alive =
            mutants.iter().copied().filter(|mutant| kills.iter().all(|kills| !kills.contains_key(mutant))).collect();
        kept.iter_mut().zip(kills).for_each(|(kept, kills)| kept.kills.extend(kills));
        alive
    }

    /// Drops each case whose goals and mutants the others can take over, the hardest to read first.
    fn drop_needless(&self, kept: &mut Vec<Kept>) {
        kept.sort_by_cached_key(|kept| self.inputs.cost(&kept.observed.case));
        for index in (0..kept.len()).rev() {
            if self.bench.is_overdue() {
                break;
            }
            let candidate = kept.remove(index);
            let heirs: Vec<_> = candidate
                .goals
                .iter()
                .map_while(|goal| {
                    kept.iter().position(|other| {
                        other.observed.sites.contains(goal)
                            && (other.observed.end == End::Finished || candidate.observed.end != End::Finished)
                    })
                })
                .collect();
            let mutants: Vec<_> = candidate.kills.keys().copied().collect();
            let others: Vec<_> = kept.iter().map(|kept| &kept.observed).collect();
            let all_die = |mutants: &[usize]| {
                self.bench.first_to_notice(mutants, &others, usize::MAX).0.iter().all(Option::is_some)
            };
            let shows_a_bug = matches!(candidate.observed.end, End::Crash { .. })
                && others.iter().all(|other| !is_same_bug(&other.end, &candidate.observed.end));
            if shows_a_bug || heirs.len() < candidate.goals.len() || !mutants.rchunks(4).all(all_die) {
                kept.insert(index, candidate);
                continue;
            }
            heirs.into_iter().zip(candidate.goals).for_each(|(heir, goal)| kept[heir].goals.extend([goal]));
            self.assign(kept, &mutants);
        }
    }

    fn shrink_all(&self, kept: Vec<Kept>) -> Vec<Kept> {
        let shrunk = self.bench.map(&kept, |probe, kept| {
            let mut best = None;
            self.inputs.shrink(&kept.observed.case, |case| {
                let better = Some(case)
                    .filter(|_| !self.bench.is_overdue())
                    .and_then(|case| self.doing_as_much(probe, case, kept));
                better.map(|better| best = Some(better)).is_some()
            });
            best
        });
        shrunk.into_iter().zip(kept).map(|(shrunk, kept)| shrunk.unwrap_or(kept)).collect()
    }

    fn doing_as_much(&self, probe: &mut Probe, case: &Case, kept: &Kept) -> Option<Kept> {
        let observed = self.observe(probe, case)?;
        let asks_more = observed.asked.iter().any(|name| name.starts_with('.') && !kept.observed.asked.contains(name));
        if observed.end != kept.observed.end || !kept.goals.is_subset(&observed.sites) || asks_more {
            return None;
        }
        let kills = self.kills(probe, &observed, kept.kills.keys().copied());
        (kills.len() == kept.kills.len()).then(|| Kept { observed, goals: kept.goals.clone(), kills })
    }

    fn observe(&self, probe: &mut Probe, case: &Case) -> Option<Observed> {
        let ran = probe.run(Trial::of(case, MOST_FUEL / 10, Some(View::Tested)));
        Observed::new(case, ran, View::Tested, &self.bench.description.seams)
    }

    fn kills(
        &self,
        probe: &mut Probe,
        observed: &Observed,
        mutants: impl Iterator<Item = usize>,
    ) -> BTreeMap<usize, Vec<Fact>> {
        let reached: Vec<_> =
            mutants.filter(|mutant| observed.reaches(&self.bench.description.mutants[*mutant])).collect();
        reached
            .iter()
            .zip(observed.meet(probe, &reached))
            .filter_map(|(mutant, facts)| Some((*mutant, facts?)))
            .collect()
    }
}

fn is_same_bug(one: &End, other: &End) -> bool {
    let bug = |end: &'_ End| {
        if let End::Crash { function, error, .. } = end { Some((function.clone(), error.clone())) } else { None }
    };
    bug(one) == bug(other)
}

/// Takes offers, each a set and its cost, best value first, until none adds anything. Gives what each was taken for.
fn cover(open: &mut BTreeSet<usize>, offers: &[(&BTreeSet<usize>, u32)]) -> Vec<(usize, BTreeSet<usize>)> {
    let mut taken = Vec::new();
    loop {
        let worth = |index: &usize| {
            offers[*index].0.intersection(open).count() as u64 * 1_000_000 / u64::from(offers[*index].1 + 20)
        };
        let Some(best) = (0..offers.len()).rev().max_by_key(worth).filter(|best| worth(best) > 0) else { return taken };
        let gained: BTreeSet<_> = offers[best].0.intersection(open).copied().collect();
        open.retain(|item| !gained.contains(item));
        taken.push((best, gained));
    }
}
