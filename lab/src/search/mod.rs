//! The coverage-guided search. It proposes cases in fixed rounds and learns from them in order, so a seed always
//! gives the same result. Its caller runs them.

mod aim;
mod corpus;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use corpus::Corpus;
pub use corpus::Found;
use fastrand::Rng;
use refactor_languages::probing::{Case, Description, End, Entry, Mutant, Patch, Ran, Seam, SeamKind, Style};

use crate::inputs::{Inputs, weighted};
use crate::probe::Trial;

const CASES_A_ROUND: usize = 192;
/// Loop turns and calls that a case may take. Code that always needs more gets the second figure.
const FUEL: u32 = 3_000;
pub const MOST_FUEL: u32 = 200_000;

/// Amounts of work, in the units of `work_of`.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// How long to go on without finding anything, once every goal is reached, and before that.
    pub patience_when_done: u64,
    pub patience: u64,
    pub patience_a_goal: u64,
    /// Caps on the work in all, and on that after every goal is reached.
    pub most: u64,
    pub most_when_done: u64,
}

/// About a fifth of a microsecond each.
pub fn work_of(ran: &Ran) -> u64 {
    let statements: u64 = ran.hits.iter().map(|(_, count)| u64::from(*count) + 2).sum();
    let stall = if matches!(ran.end, End::Unusable(_)) { 100_000 } else { 0 };
    let observing: usize = ran.facts.iter().map(|fact| 60 + fact.value.len()).sum();
    let case = (400 + 60 * ran.steps + observing) as u64;
    case + statements + stall + 4 * u64::from(ran.ticks) + 1_200 * u64::from(ran.imports)
}

pub struct Proposal {
    pub case: Case,
    fuel: u32,
    for_operands: bool,
}

impl Proposal {
    pub fn of(case: Case) -> Self {
        Self { case, fuel: 2 * FUEL, for_operands: false }
    }

    pub fn trial(&self) -> Trial<'_> {
        Trial { operands: self.for_operands, ..Trial::of(&self.case, self.fuel, None) }
    }
}

/// What the cases that end in one entry have shown.
#[derive(Default)]
struct Record {
    runs: u32,
    on_goal: u32,
    endless: u32,
    ended_on_more_fuel: bool,
    seams: BTreeSet<String>,
}

pub struct Search<'a> {
    pub corpus: Corpus,
    /// Why cases were of no use, by their last entry, with the first reason met.
    pub obstacles: HashMap<String, String>,
    pub inputs: &'a Inputs<'a>,
    entries: Vec<&'a Entry>,
    goals: BTreeSet<usize>,
    /// Sites that deserve more inputs though they have been reached.
    pub suspects: BTreeSet<usize>,
    base: &'a [Patch],
    chance: Rng,
    records: BTreeMap<String, Record>,
    waiting: VecDeque<(Case, bool)>,
    steered: HashSet<String>,
    work: u64,
    work_at_last_find: u64,
    work_at_last_goal: u64,
}

impl<'a> Search<'a> {
    /// `base` is what the subject needs to be imported.
    pub fn new(
        inputs: &'a Inputs<'a>,
        entries: Vec<&'a Entry>,
        goals: BTreeSet<usize>,
        base: &'a [Patch],
        seed: u64,
    ) -> Self {
        Self {
            corpus: Corpus::default(),
            obstacles: HashMap::new(),
            inputs,
            entries,
            goals,
            suspects: BTreeSet::new(),
            base,
            chance: Rng::with_seed(seed),
            records: BTreeMap::new(),
            waiting: VecDeque::new(),
            steered: HashSet::new(),
            work: 0,
            work_at_last_find: 0,
            work_at_last_goal: 0,
        }
    }

    pub fn start_from(&mut self, cases: impl Iterator<Item = Case>) {
        self.waiting.extend(cases.map(|case| (Case { patches: self.base.to_vec(), ..case }, false)));
    }

    fn is_done(&self) -> bool {
        self.suspects.is_empty() && self.goals.iter().all(|site| self.corpus.has_reached(*site))
    }

    pub fn is_over(&self, effort: Effort) -> bool {
        let for_size = effort.patience + effort.patience_a_goal * self.goals.len() as u64;
        let patience = if self.is_done() { effort.patience_when_done } else { for_size.max(self.work_at_last_find) };
        let most =
            if self.is_done() { effort.most.min(self.work_at_last_goal + effort.most_when_done) } else { effort.most };
        let is_dry = self.waiting.is_empty() && self.work - self.work_at_last_find > patience;
        self.entries.is_empty() || self.work > most || is_dry
    }

    /// Whether the case ends in a call of public code that this search is not about.
    pub fn ends_aside(&self, case: &Case) -> bool {
        let is_last = |entry: &&Entry| case.steps.last().is_some_and(|call| call.entry == entry.id);
        !self.entries.iter().any(is_last) && entries_of(self.inputs.description).iter().any(is_last)
    }

    pub fn show_progress(&self, what: &'static str) {
        let reached = self.goals.iter().filter(|goal| self.corpus.has_reached(**goal));
        crate::progress::show(what, reached.count(), self.goals.len());
    }

    pub fn propose(&mut self) -> Vec<Proposal> {
        if !self.is_done() {
            self.work_at_last_goal = self.work;
        }
        let from_waiting = self.waiting.len().min(CASES_A_ROUND / 2);
        let mut cases: Vec<_> = self.waiting.drain(..from_waiting).collect();
        let open = self.goals.iter().filter(|site| !self.corpus.has_reached(**site));
        let open: Vec<usize> = open.chain(&self.suspects).copied().collect();
        let aimed: Vec<_> = (0..(CASES_A_ROUND - cases.len()) * 2 / 5).filter_map(|_| self.aimed(&open)).collect();
        cases.extend(aimed.into_iter().map(|case| (case, false)));
        while cases.len() < CASES_A_ROUND {
            let parent = self.corpus.parent(&mut self.chance).cloned().filter(|_| self.chance.u32(..100) < 70);
            let case = match parent {
                Some(parent) => self.variant(&parent),
                None => self.fresh(),
            };
            cases.push((case, false));
        }
        cases.into_iter().map(|(case, for_operands)| Proposal { fuel: self.fuel(&case), case, for_operands }).collect()
    }

    fn fuel(&self, case: &Case) -> u32 {
        let starves =
            |record: &Record| record.endless >= 12 && record.endless * 10 > record.runs * 9 && record.endless < 60;
        let has_needed_more = |record: &Record| starves(record) || record.ended_on_more_fuel;
        if case.steps.iter().filter_map(|call| self.records.get(&call.entry)).any(has_needed_more) {
            MOST_FUEL
        } else {
            FUEL
        }
    }

    fn fresh(&mut self) -> Case {
        let promise = |entry: &&Entry| {
            self.records
                .get(&entry.id)
                .map_or(1.0, |record| 0.03 + (record.on_goal + 1) as f32 / (record.runs + 1) as f32)
        };
        let entry = weighted(&mut self.chance, &self.entries, promise);
        let steps = entry.map(|entry| self.inputs.steps_to(entry, &mut self.chance)).unwrap_or_default();
        let mut case = Case { patches: self.base.to_vec(), steps };
        for seam in self.seams_for(&case) {
            let percent = match seam.kind {
                SeamKind::Answers if self.base.iter().any(|patch| patch.seam == seam.name) => 60,
                SeamKind::Answers => 100,
                SeamKind::Function => 70,
                SeamKind::Effect => 4,
                SeamKind::Clock | SeamKind::Value | SeamKind::Global => 30,
            };
            if self.chance.u32(..100) < percent {
                self.script(&mut case, seam);
            }
        }
        case
    }

    /// Variations on cases that run these mutants' statements.
    pub fn variants_reaching(&mut self, mutants: &[&Mutant], count: usize) -> Vec<Case> {
        let parents = |mutant: &&Mutant| -> Vec<usize> {
            let reaches = |found: &Found| found.end == End::Finished && mutant.is_reached_by(&found.sites);
            let reaching: Vec<_> =
                (0..self.corpus.found.len()).filter(|index| reaches(&self.corpus.found[*index])).collect();
            let is_close =
                |index: &usize| self.inputs.description.is_close_call(mutant, &self.corpus.found[*index].sites);
            // Those at a boundary of the statement get half the variations.
            let close: Vec<_> = reaching.iter().copied().filter(is_close).cycle().take(reaching.len()).collect();
            [reaching, close].concat()
        };
        let families = mutants.iter().map(|mutant| (mutant.statement, parents(mutant)));
        let families: Vec<_> = families.filter(|(_, family)| !family.is_empty()).collect();
        let mut variant = |(statement, family): &(usize, Vec<usize>)| {
            let parent = self.corpus.found[family[self.chance.usize(..family.len())]].case.clone();
            self.variant_for(*statement, &parent)
        };
        families.iter().cycle().take(count.max(families.len()).min(60 * families.len())).map(&mut variant).collect()
    }

    fn variant(&mut self, parent: &Case) -> Case {
        let seam = self.chance.choice(self.seams_for(parent)).filter(|_| self.chance.u32(..100) < 15);
        let Some(seam) = seam else { return self.inputs.vary(parent, &mut self.chance) };
        let mut case = parent.clone();
        self.script(&mut case, seam);
        case
    }

    /// The seams that may matter to a case: those that its entries have called, and those that nothing calls.
    fn seams_for(&self, case: &Case) -> Vec<&'a Seam> {
        let records: Vec<_> = case.steps.iter().filter_map(|call| self.records.get(&call.entry)).collect();
        let matters = |seam: &&Seam| {
            matches!(seam.kind, SeamKind::Value | SeamKind::Global | SeamKind::Function)
                || records.iter().any(|record| record.seams.contains(&seam.name))
        };
        self.inputs.description.seams.iter().filter(matters).collect()
    }

    fn script(&mut self, case: &mut Case, seam: &Seam) {
        let patch = self.inputs.patch(seam, &mut self.chance, false);
        if !patch.answers.is_empty() {
            case.patches.retain(|other| other.seam != seam.name);
            case.patches.push(patch);
        }
    }

    /// Whether the run shows behaviour of the code, as opposed to a flaw of the case.
    pub fn learn(&mut self, proposal: &Proposal, ran: &Ran) -> bool {
        self.work += work_of(ran);
        let mut case = proposal.case.clone();
        case.steps.truncate(ran.steps.max(1));
        let is_on_goal = ran.hits.iter().any(|(site, _)| self.goals.contains(site));
        self.keep_records(&case, ran, is_on_goal);
        let unscripted = unscripted(&self.inputs.description.seams, &case, ran);
        if !unscripted.is_empty() {
            case.steps.clone_from(&proposal.case.steps);
            unscripted.into_iter().for_each(|seam| self.script(&mut case, seam));
            self.waiting.push_back((case, false));
            return false;
        }
        self.steer(&case, ran);
        self.inputs.learn_kinds(&case, !matches!(ran.end, End::Misuse(_) | End::Unusable(_)));
        let obstacle = match &ran.end {
            End::Endless => Some("it does not end".to_owned()),
            End::Misuse(why) | End::Unusable(why) => Some(why.clone()),
            _ => None,
        };
        if let (Some(why), Some(last)) = (&obstacle, case.steps.last()) {
            self.obstacles.entry(last.entry.clone()).or_insert_with(|| why.clone());
        }
        if !matches!(ran.end, End::Unusable(_)) && self.corpus.offer(&case, self.inputs.cost(&case), ran, is_on_goal) {
            // Once the goals are reached, what lies elsewhere is no reason to go on.
            if is_on_goal || !self.is_done() {
                self.work_at_last_find = self.work;
                self.waiting.push_back((case, true));
            }
        }
        obstacle.is_none()
    }

    fn keep_records(&mut self, case: &Case, ran: &Ran, is_on_goal: bool) {
        if let Some(last) = case.steps.last() {
            let record = self.records.entry(last.entry.clone()).or_default();
            record.runs += 1;
            record.on_goal += u32::from(is_on_goal);
            record.endless += u32::from(ran.end == End::Endless);
            record.seams.extend(ran.asked.iter().cloned());
            record.ended_on_more_fuel |= ran.ticks > FUEL && ran.end != End::Endless && case.steps.len() <= 2;
        }
    }

    fn steer(&mut self, case: &Case, ran: &Ran) {
        let last = case.steps.last().map(|call| &call.entry);
        for (left, right) in ran.operands.iter().filter(|(left, right)| left != right) {
            if self.waiting.len() < 4 * CASES_A_ROUND && self.steered.insert(format!("{last:?} {left:?} {right:?}")) {
                for (seen, wanted) in [(left, right), (right, left)] {
                    let steered = self.inputs.steered(case, seen, wanted, &mut self.chance);
                    self.waiting.extend(steered.into_iter().map(|case| (case, false)));
                }
            }
        }
    }
}

/// The seams that a run needed an answer from, and that its case has none for.
pub fn unscripted<'s>(seams: &'s [Seam], case: &Case, ran: &Ran) -> Vec<&'s Seam> {
    let is_missing =
        |seam: &&Seam| ran.asked.contains(&seam.name) && case.patches.iter().all(|patch| patch.seam != seam.name);
    seams.iter().filter(|seam| seam.kind == SeamKind::Answers).filter(is_missing).collect()
}

/// The entries that cases start from: public ones of the subject that have code of their own and can be reached.
pub fn entries_of(description: &Description) -> Vec<&Entry> {
    let can_be_built = |class: &String| {
        description.entries.iter().any(|entry| entry.style == Style::Constructor && entry.owner.as_ref() == Some(class))
    };
    let is_reachable = |entry: &Entry| entry.style == Style::Function || entry.owner.as_ref().is_some_and(can_be_built);
    description.entries.iter().filter(|entry| entry.is_offered() && is_reachable(entry)).collect()
}
