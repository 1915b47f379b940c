//! The cases worth varying: for each thing that a run has shown, the cheapest case that shows it.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use refactor_languages::probing::{Case, End, Ran, Style};

pub struct Found {
    pub case: Case,
    pub end: End,
    pub sites: BTreeSet<usize>,
    pub cost: u32,
}

/// A case of one standing never stands in for a case of a better one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Standing {
    /// It finished and ran a goal, so all that it reaches afterwards may show what that goal did.
    OnGoal,
    OffGoal,
    Crashed,
    /// It misuses the code, but a variation on it may do better.
    Flawed,
    /// It does not end, after this site that nothing has got past yet.
    Stuck(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Feature {
    site: usize,
    /// How often it ran, on a rough scale.
    times: u32,
    standing: Standing,
}

#[derive(Default)]
pub struct Corpus {
    pub found: Vec<Found>,
    holders: HashMap<Feature, usize>,
    /// In the order found.
    features: Vec<Feature>,
    frequency: HashMap<usize, u32>,
}

impl Corpus {
    /// Whether a case that finishes has run this goal.
    pub fn has_reached(&self, site: usize) -> bool {
        self.holders.contains_key(&Feature { site, times: 0, standing: Standing::OnGoal })
    }

    pub fn has_met(&self, site: usize) -> bool {
        self.frequency.contains_key(&site)
    }

    /// A case that runs this site. The later ones are the cheaper, or go further.
    pub fn through(&self, site: usize, chance: &mut Rng) -> Option<&Case> {
        let holders: Vec<_> = self.found.iter().filter(|found| found.sites.contains(&site)).collect();
        let index = chance.choice(0..holders.len()).max(chance.choice(0..holders.len()))?;
        Some(&holders[index].case)
    }

    /// The holder of a rare feature, of good standing if one comes up.
    pub fn parent(&self, chance: &mut Rng) -> Option<&Case> {
        let drawn: Vec<_> = (0..4).filter_map(|_| chance.choice(&self.features)).collect();
        let rank = |feature: &&Feature| {
            let handicap = match feature.standing {
                Standing::OnGoal => 1,
                Standing::Crashed | Standing::Flawed => 4,
                Standing::Stuck(site) => {
                    if self.has_reached(site) {
                        64
                    } else {
                        1
                    }
                }
                Standing::OffGoal => 8,
            };
            u64::from(self.frequency[&feature.site]) * handicap
        };
        drawn.into_iter().min_by_key(rank).map(|feature| &self.found[self.holders[feature]].case)
    }

    /// Keeps the case if it shows something new, or something known more cheaply. Tells whether it is progress.
    pub fn offer(&mut self, case: &Case, cost: u32, ran: &Ran, is_on_goal: bool) -> bool {
        let standing = match ran.end {
            End::Finished if is_on_goal => Standing::OnGoal,
            End::Finished => Standing::OffGoal,
            End::Crash { .. } | End::PassedOn => Standing::Crashed,
            End::Endless => ran
                .hits
                .iter()
                .find(|(site, _)| !self.has_reached(*site))
                .map_or(Standing::Flawed, |(site, _)| Standing::Stuck(*site)),
            _ => Standing::Flawed,
        };
        // Calling functions more often is no progress, though it may be for an object, which has state.
        let is_sequence_of_functions =
            case.steps.len() > 1 && case.steps.iter().all(|call| call.style == Style::Function);
        let counts_matter = ran.end == End::Finished && !is_sequence_of_functions;
        let (mut is_progress, mut is_kept) = (false, false);
        for &(site, count) in &ran.hits {
            *self.frequency.entry(site).or_default() += 1;
            let often = Some(count.ilog2().min(4)).filter(|times| *times > 0 && counts_matter);
            for times in [0].into_iter().chain(often) {
                let feature = Feature { site, times, standing };
                let holder = self.holders.get(&feature);
                if holder.is_none()
                    && (matches!(standing, Standing::OnGoal | Standing::Stuck(_)) || !self.has_reached(site))
                {
                    self.features.push(feature);
                    is_progress |= times == 0;
                }
                if holder.is_none_or(|holder| self.found.get(*holder).is_some_and(|held| cost * 5 < held.cost * 4)) {
                    self.holders.insert(feature, self.found.len());
                    is_kept = true;
                }
            }
        }
        if is_kept {
            let sites = ran.hits.iter().map(|(site, _)| *site).collect();
            self.found.push(Found { case: case.clone(), end: ran.end.clone(), sites, cost });
        }
        is_progress
    }
}
