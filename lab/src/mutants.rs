//! Finds, for each mutant, a case that notices it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use refactor_languages::probing::{Case, End, Fact, Mutant, Ran, Seam, View};

use crate::bench::Bench;
use crate::probe::{Probe, Trial};
use crate::progress;
use crate::search::{MOST_FUEL, Search, unscripted, work_of};

const LONGEST_FACT: usize = 6_000;
const LONGEST_RUN: usize = 240;
const CASES_A_BATCH: usize = 6;
const FRESH_CASES_A_ROUND: usize = 160;
/// Runs are shared among the mutants that are alive, but each gets a few.
const RUNS_ON_KNOWN_CASES: usize = 1500;
const RUNS_A_ROUND: usize = 500;
const FEWEST_RUNS: usize = 18;
/// What a round costs beside its runs.
const WORK_A_ROUND: u64 = 125_000;

/// A case, and what the code does with it.
#[derive(Debug, Clone)]
pub struct Observed {
    pub case: Case,
    pub end: End,
    pub sites: BTreeSet<usize>,
    pub facts: Vec<Fact>,
    pub asked: Vec<String>,
    view: View,
    ticks: u32,
    work: u64,
}

impl Observed {
    /// Nothing if the run shows a flaw of the case rather than behaviour of the code.
    pub fn new(case: &Case, ran: Ran, view: View, seams: &[Seam]) -> Option<Self> {
        let is_behaviour = matches!(ran.end, End::Finished | End::PassedOn | End::Crash { .. });
        (is_behaviour && unscripted(seams, case, &ran).is_empty()).then(|| Self {
            case: Case { patches: case.patches.clone(), steps: case.steps[..ran.steps.min(case.steps.len())].to_vec() },
            sites: ran.hits.iter().map(|(site, _)| *site).collect(),
            view,
            ticks: ran.ticks,
            work: work_of(&ran),
            end: ran.end,
            asked: ran.asked,
            facts: ran.facts,
        })
    }

    /// Whether a person could bear to read what it expects.
    pub fn is_readable(&self) -> bool {
        self.facts.iter().all(|fact| {
            fact.value.len() < LONGEST_FACT && fact.value.split([',', '\\']).all(|part| part.len() < LONGEST_RUN)
        })
    }

    pub fn reaches(&self, mutant: &Mutant) -> bool {
        mutant.is_reached_by(&self.sites)
    }

    fn trial(&self, mutant: usize) -> Trial<'_> {
        Trial { mutant: Some(mutant), ..Trial::of(&self.case, 4 * self.ticks + 500, Some(self.view)) }
    }

    /// The facts that a mutant's run does not repeat. Nothing if it goes unnoticed.
    fn notices(&self, ran: &Ran) -> Option<Vec<Fact>> {
        let is_seen = |fact: &&Fact| fact.notable || self.view == View::Tested;
        let repeats =
            |fact: &Fact| ran.facts.iter().any(|other| other.label == fact.label && other.value == fact.value);
        let changed: Vec<_> = self.facts.iter().filter(is_seen).filter(|fact| !repeats(fact)).cloned().collect();
        // A test notices a crash without asserting anything.
        let breaks = ran.end != self.end;
        let changed: Vec<_> =
            changed.into_iter().map(|fact| Fact { notable: fact.notable || breaks, ..fact }).collect();
        (!changed.is_empty()).then_some(changed)
    }

    /// What it notices of each of these mutants.
    pub fn meet(&self, probe: &mut Probe, mutants: &[usize]) -> Vec<Option<Vec<Fact>>> {
        let trials: Vec<_> = mutants.iter().map(|mutant| self.trial(*mutant)).collect();
        probe.run_all(&trials).iter().map(|ran| self.notices(ran)).collect()
    }
}

impl Bench {
    pub fn observe<'c>(&self, cases: impl IntoIterator<Item = &'c Case>, fuel: u32, view: View) -> Vec<Observed> {
        let trials: Vec<_> = cases.into_iter().map(|case| Trial::of(case, fuel, Some(view))).collect();
        let runs = trials.iter().zip(self.run_all(&trials));
        runs.filter_map(|(trial, ran)| Observed::new(trial.case, ran, view, &self.description.seams)).collect()
    }

    /// For each mutant, the first of at most `most` cases that notices it; and the work that it took.
    pub fn first_to_notice(&self, mutants: &[usize], cases: &[&Observed], most: usize) -> (Vec<Option<usize>>, u64) {
        let begun = AtomicUsize::new(0);
        let results = self.map(mutants, |probe, &mutant| {
            progress::show("Mutants tried", begun.fetch_add(1, Ordering::Relaxed) + 1, mutants.len());
            let described = &self.description.mutants[mutant];
            let reaching = (0..cases.len()).filter(|index| cases[*index].reaches(described));
            let (close, far) =
                reaching.partition(|index| self.description.is_close_call(described, &cases[*index].sites));
            // An even spread, since neighbours in the list tend to be alike.
            let spread = |cases: Vec<usize>| cases.clone().into_iter().step_by(cases.len().div_ceil(most).max(1));
            let tried: Vec<_> = spread(close).chain(spread(far)).take(most).collect();
            let (first, rest) = tried.split_at(tried.len().min(1));
            let mut work = 0;
            let found = [first].into_iter().chain(rest.chunks(CASES_A_BATCH)).find_map(|batch| {
                if self.is_overdue() {
                    return None;
                }
                let runs = probe.run_all(&batch.iter().map(|index| cases[*index].trial(mutant)).collect::<Vec<_>>());
                work += runs.iter().map(work_of).sum::<u64>();
                batch
                    .iter()
                    .zip(runs)
                    .find(|(index, ran)| cases[**index].notices(ran).is_some())
                    .map(|(index, _)| *index)
            });
            (found, work)
        });
        let work = results.iter().map(|(_, work)| work).sum();
        (results.into_iter().map(|(found, _)| found).collect(), work)
    }
}

/// A search for cases that notice mutants, which starts from known cases and varies them.
pub struct Hunt<'h> {
    pub bench: &'h Bench,
    pub view: View,
    /// In the units of `work_of`.
    pub most_work: u64,
    /// The work without fruit that ends it.
    pub patience: u64,
    /// A round bears fruit if it kills one in so many of all the mutants.
    pub one_in: usize,
}

impl Hunt<'_> {
    /// `adapt` turns a case of the search into one for this bench.
    pub fn run(
        &self,
        mut alive: Vec<usize>,
        known: &[Observed],
        search: &mut Search,
        adapt: &dyn Fn(&Case) -> Case,
    ) -> BTreeMap<usize, Observed> {
        let mut killers = BTreeMap::new();
        let mut meet = |alive: &mut Vec<usize>, cases: &[Observed], runs: usize| {
            let most = FEWEST_RUNS.max(runs / alive.len().max(1));
            let (found, work) = self.bench.first_to_notice(alive, &cases.iter().collect::<Vec<_>>(), most);
            killers
                .extend(alive.iter().zip(found).filter_map(|(mutant, index)| Some((*mutant, cases[index?].clone()))));
            alive.retain(|mutant| !killers.contains_key(mutant));
            work
        };
        let mut work = meet(&mut alive, known, RUNS_ON_KNOWN_CASES);
        let mut work_at_last_fruit = work;
        while !alive.is_empty()
            && work < self.most_work.min(work_at_last_fruit + self.patience)
            && !self.bench.is_overdue()
        {
            let mutants = &self.bench.description.mutants;
            let quarry: Vec<_> = alive.iter().map(|mutant| &mutants[*mutant]).collect();
            let cases: Vec<_> = search.variants_reaching(&quarry, FRESH_CASES_A_ROUND).iter().map(adapt).collect();
            let mut fresh = self.bench.observe(&cases, MOST_FUEL / 50, self.view);
            fresh.retain(|observed| {
                observed.end == End::Finished && (self.view == View::Strict || observed.is_readable())
            });
            let before = alive.len();
            work += WORK_A_ROUND + fresh.iter().map(|observed| observed.work).sum::<u64>();
            work += meet(&mut alive, &fresh, RUNS_A_ROUND);
            if (before - alive.len()) * self.one_in >= mutants.len() {
                work_at_last_fruit = work;
            }
        }
        killers
    }
}
