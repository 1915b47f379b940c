//! Searches both versions for an input that tells them apart.

use std::cell::RefCell;
use std::collections::BTreeSet;

use refactor_languages::probing::{Case, Description, End, Fact, Ran, Request, Seam, Style, Value, View};
use refactor_schemas::Failure;
use refactor_schemas::jobs::Counterexample;

use super::edit::Edit;
use super::evidence::Evidence;
use super::pair::{Pair, shown};
use crate::inputs::Inputs;
use crate::mutants::Hunt;
use crate::probe::Trial;
use crate::search::{Effort, Found, MOST_FUEL, Proposal, Search, entries_of};

const EFFORT: Effort = Effort {
    patience_when_done: 1_800_000,
    patience: 14_000_000,
    patience_a_goal: 100_000,
    most: 48_000_000,
    most_when_done: 4_000_000,
};
const WORK_ON_MUTANTS: u64 = 8_000_000;
const MOST_REPLAYS: usize = 12;
const MOST_DOUBLED: usize = 24;
const MOST_WITH_NAN: usize = 300;
const MOST_SHIFTED: usize = 300;

impl Pair<'_> {
    pub fn compare(&self, edit: &Edit, evidence: &mut Evidence, seed: u64) -> Result<(), Failure> {
        evidence.count(&self.old.import_hits, &self.new.import_hits);
        let runs_at_import = |site: &usize| edit.sites[*site].at_import || evidence.runs(*site, edit) > 0;
        let import_changed = edit.changed.is_empty() || edit.changed.iter().any(runs_at_import);
        evidence.counterexample = self.broken_interface(&evidence.impossible, import_changed);
        for (site, spot) in edit.blind_spots(self.renamed) {
            evidence.doubt(&format!("Only one version has {spot}"), || {
                format!(", at {}:{}. No run here would show that.", site.path, site.line)
            });
        }
        if let Some((old, new)) = self.retyped() {
            evidence.doubt("A declared type changed, which may matter to callers", || {
                format!(": {} had ({}) and has ({}).", shown(old.name()), old.types.join(", "), new.types.join(", "))
            });
        }
        if let Some(name) = self.constants_of_one().next() {
            evidence.doubt("A name is a constant in only one version, which may matter to callers", || {
                format!(": {name}.")
            });
        }
        let description = Description { sites: edit.sites.clone(), ..self.merged() };
        let inputs = Inputs::new(&description);
        let goals: BTreeSet<_> = edit
            .goals()
            .into_iter()
            .filter(|site| evidence.runs(*site, edit) == 0 || !edit.sites[*site].at_import)
            .collect();
        let mut search = Search::new(&inputs, entries_of(&description), goals, &self.old.recipe.patches, seed);
        if let Some(index) = edit.reordered() {
            let site = &edit.sites[index];
            search.suspects.insert(index);
            evidence.doubt("Statements that use the same variable have changed places", || {
                format!(", as at {}:{}.", site.path, site.line)
            });
        }
        while !edit.changed.is_empty() && evidence.counterexample.is_none() && !search.is_over(EFFORT) {
            if self.new.is_overdue() {
                evidence.doubt("The time cap cut the search short.", String::new);
                break;
            }
            search.show_progress("Changed places reached");
            self.try_on_both(&search.propose(), edit, &mut search, evidence)?;
        }
        if evidence.counterexample.is_none() {
            // The inputs that notice mutants are the likeliest to notice a real slip, so both versions meet them too.
            let mut cases = [self.try_mutants(edit, &mut search, evidence), twice_over(&search)].concat();
            cases.extend(search.corpus.found.iter().flat_map(|found| inputs.with_nan(&found.case)).take(MOST_WITH_NAN));
            cases.extend(shifted(&search, edit));
            let proposals: Vec<_> = cases.into_iter().map(Proposal::of).collect();
            self.try_on_both(&proposals, edit, &mut search, evidence)?;
        }
        Ok(())
    }

    fn try_on_both(
        &self,
        proposals: &[Proposal],
        edit: &Edit,
        search: &mut Search,
        evidence: &mut Evidence,
    ) -> Result<(), Failure> {
        let trials: Vec<_> =
            proposals.iter().map(|proposal| Trial { view: Some(View::Strict), ..proposal.trial() }).collect();
        for (proposal, runs) in proposals.iter().zip(self.run_all(&trials)) {
            if evidence.counterexample.is_none() {
                self.weigh(proposal, runs, edit, search, evidence)?;
            }
        }
        Ok(())
    }

    fn weigh(
        &self,
        proposal: &Proposal,
        (old, new): (Ran, Ran),
        edit: &Edit,
        search: &mut Search,
        evidence: &mut Evidence,
    ) -> Result<(), Failure> {
        let shifted = old.hits.iter().map(|(site, count)| (site + edit.first_old, *count));
        let both = Ran {
            hits: new.hits.iter().copied().chain(shifted).collect(),
            asked: [old.asked.as_slice(), &new.asked].concat(),
            operands: [old.operands.as_slice(), &new.operands].concat(),
            facts: old.facts.clone(),
            end: old.end.clone(),
            ..old
        };
        let shows_behaviour = search.learn(proposal, &both);
        let spelt = || self.spelt(&proposal.case).unwrap_or_default();
        match difference(&old, &new) {
            None if shows_behaviour => {
                evidence.inputs += 1;
                evidence.count(&old.hits, &new.hits);
                if let Some(parting) = edit.parting(&old.hits, &new.hits) {
                    let site = &edit.sites[parting];
                    search.suspects.insert(parting);
                    evidence.doubt("The versions take different paths, though no input showed it outside", || {
                        format!(": only one runs {}:{} for\n{}", site.path, site.line, spelt())
                    });
                }
                if (old.imports > 0) != (new.imports > 0) {
                    evidence.doubt("Only one version keeps something in its module from call to call", || {
                        format!(":\n{}", spelt())
                    });
                }
                if hidden_difference(&old, &new).is_some() {
                    evidence.doubt("The versions differ in a way that a caller may or may not notice", || {
                        self.hidden_example(&proposal.case, search.inputs).unwrap_or_default()
                    });
                }
                if unhidden(&old).ne(unhidden(&new)) {
                    evidence.doubt(
                        "A result, an argument or a module holds other values than before, which no input could look into",
                        || format!(":\n{}", spelt()),
                    );
                }
            }
            Some((_, before, after)) if is_only_an_address(&proposal.case, &before, &after) => {}
            Some(_) if shows_behaviour && edit.is_set_aside(&old.hits, &new.hits, evidence) => {
                if evidence.are_intended {
                    evidence.count(&old.hits, &new.hits);
                } else {
                    evidence.doubt(
                        "The versions differ on inputs like those that were ruled out as impossible.",
                        String::new,
                    );
                }
            }
            Some((label, before, after))
                if shows_behaviour && is_respelt(&old, &new, label, &search.inputs.description.seams) =>
            {
                evidence.doubt(
                    "The versions make their outside calls in other ways, which may or may not come to the same",
                    || format!(":\n{}\nBefore: {before}\nAfter:  {after}", spelt()),
                );
            }
            Some(_) if shows_behaviour && evidence.replays < MOST_REPLAYS => {
                evidence.replays += 1;
                self.confirm(&proposal.case, search.inputs, edit, evidence)?;
            }
            Some(_) if shows_behaviour => {
                evidence.doubt("Some inputs gave results that could not be repeated", || ".".into())
            }
            Some(_) if matches!(old.end, End::Misuse(_)) && old.steps > 0 && new.end == End::Finished => {
                evidence.doubt("An input that the old code failed on for its types is now accepted", || {
                    format!(":\n{}", spelt())
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// A difference counts once it is shrunk, and fresh processes of each version repeat it.
    fn confirm(&self, case: &Case, inputs: &Inputs, edit: &Edit, evidence: &mut Evidence) -> Result<(), Failure> {
        let seams = &inputs.description.seams;
        let run = |case: &Case, fuel: u32| self.run_all(&[Trial::of(case, fuel, Some(View::Strict))]).remove(0);
        let differs = |case: &Case, (old, new): &(Ran, Ran)| {
            let is_behaviour = matches!(old.end, End::Finished | End::PassedOn | End::Crash { .. });
            is_behaviour
                && crate::search::unscripted(seams, case, old).is_empty()
                && difference(old, new).is_some_and(|(label, ..)| !is_respelt(old, new, label, seams))
        };
        let first = run(case, 10 * MOST_FUEL);
        if let End::Unusable(why) = &first.1.end {
            evidence.doubt("The new code could not be run on some inputs", || format!(": {why}."));
            return Ok(());
        }
        if !differs(case, &first) {
            evidence.replays -= usize::from(difference(&first.0, &first.1).is_none());
            return Ok(());
        }
        let fuel = 20 * first.0.ticks + 1000;
        let small = inputs.shrink(case, |case| {
            let runs = run(case, fuel);
            differs(case, &runs)
                && !edit.is_set_aside(&runs.0.hits, &runs.1.hits, evidence)
                && (runs.1.end == End::Endless) == (first.1.end == End::Endless)
                && !matches!(runs.1.end, End::Unusable(_))
        });
        let (old, new) = run(&small, 10 * MOST_FUEL);
        let translated = self.translated(&small);
        let again = |bench: &crate::bench::Bench, case: &Case| {
            bench.fresh_probe(&[]).run(Trial::of(case, 10 * MOST_FUEL, Some(View::Strict)))
        };
        let (old_again, new_again) = std::thread::scope(|scope| {
            let old = scope.spawn(|| again(&self.old, &small));
            let new = again(&self.new, &translated);
            (old.join().expect("running a case does not panic"), new)
        });
        let is_steady = |label: &str| {
            let value = |ran: &Ran| ran.facts.iter().find(|fact| fact.label == label).map(|fact| fact.value.clone());
            value(&old) == value(&old_again) && value(&new) == value(&new_again)
        };
        match difference(&old, &new) {
            Some((label, before, after)) if is_steady(label) => {
                let shown = |value: String| {
                    if label.starts_with("call") && small.steps.len() == 1 {
                        value
                    } else {
                        format!("{label}: {value}")
                    }
                };
                let (code, path) = (self.spelt(&small)?, edit.path(&old.hits, &new.hits));
                evidence.counterexample =
                    Some(Counterexample { code, before: shown(before), after: shown(after), path });
            }
            _ => {
                evidence.replays += MOST_REPLAYS / 4;
                evidence.doubt("Some inputs gave results that could not be repeated", || {
                    format!(", such as:\n{}", self.spelt(&small).unwrap_or_default())
                });
            }
        }
        Ok(())
    }

    fn hidden_example(&self, case: &Case, inputs: &Inputs) -> Option<String> {
        let shown = |case: &Case| {
            let (old, new) = self.run_all(&[Trial::of(case, MOST_FUEL, Some(View::Strict))]).remove(0);
            let is_behaviour = matches!(old.end, End::Finished | End::PassedOn | End::Crash { .. });
            hidden_difference(&old, &new).filter(|_| is_behaviour && difference(&old, &new).is_none())
        };
        let small = inputs.shrink(case, |case| shown(case).is_some());
        Some(format!(":\n{}\n{}", self.spelt(&small).ok()?, shown(&small)?))
    }

    fn spelt(&self, case: &Case) -> Result<String, Failure> {
        self.old.with_probe(|probe| probe.ask(&Request::Spell { case }))
    }

    fn try_mutants(&self, edit: &Edit, search: &mut Search, evidence: &mut Evidence) -> Vec<Case> {
        let open = edit.to_notice.iter().filter(|(mutant, _)| !evidence.noticed.contains(mutant));
        let (introduced, carried): (Vec<_>, Vec<_>) = open.partition(|(_, is_introduced)| *is_introduced);
        let is_of_use =
            |found: &&Found| edit.to_notice.iter().any(|(mutant, _)| edit.mutants[*mutant].is_reached_by(&found.sites));
        let cases: Vec<_> =
            search.corpus.found.iter().filter(is_of_use).map(|found| self.translated(&found.case)).collect();
        let known = self.new.observe(&cases, MOST_FUEL, View::Strict);
        let tried = RefCell::new(Vec::new());
        let adapt = |case: &Case| {
            tried.borrow_mut().push(case.clone());
            self.translated(case)
        };
        let mut hunt = |mutants: Vec<(usize, bool)>, most_work| {
            let hunt = Hunt { bench: &self.new, view: View::Strict, most_work, patience: most_work, one_in: 100_000 };
            hunt.run(mutants.into_iter().map(|(mutant, _)| mutant).collect(), &known, search, &adapt).into_keys()
        };
        evidence.noticed.extend(hunt(introduced, WORK_ON_MUTANTS).chain(hunt(carried.clone(), 0)));
        // What the edit only carried over needs more work just where nothing has shown what its statement does.
        let seen: BTreeSet<_> = evidence.noticed.iter().map(|mutant| edit.mutants[*mutant].statement).collect();
        let is_unseen = |(mutant, _): &(usize, bool)| {
            let statement = edit.mutants[*mutant].statement;
            !seen.contains(&statement) && evidence.runs(statement, edit) > 0 && !edit.sites[statement].at_import
        };
        let unseen = carried.into_iter().filter(is_unseen).collect();
        evidence.noticed.extend(hunt(unseen, WORK_ON_MUTANTS));
        tried.into_inner()
    }
}

/// Cases that build a second object after the first, which shows whatever the two share.
fn twice_over(search: &Search) -> Vec<Case> {
    let cases = search.corpus.found.iter().rev().filter(|found| found.end == End::Finished).map(|found| &found.case);
    let with_object =
        cases.filter(|case| case.steps.len() < 8 && case.steps.iter().any(|it| it.style == Style::Constructor));
    with_object.take(MOST_DOUBLED).map(|case| Case { steps: [&case.steps[..]; 2].concat(), ..case.clone() }).collect()
}

/// Cases that run the change, with a number moved by one of the code's own. The largest come first, as likely divisors.
fn shifted(search: &Search, edit: &Edit) -> Vec<Case> {
    let through = || search.corpus.found.iter().filter(|found| !found.sites.is_disjoint(&edit.changed));
    let moved_by = |by: i64| through().flat_map(move |found| search.inputs.shifted(&found.case, by));
    edit.numbers().into_iter().rev().flat_map(moved_by).take(MOST_SHIFTED).collect()
}

/// Code that wraps or cuts the text of an object leaves pieces of its address that no probe recognises. Such an input
/// is evidence of nothing.
fn is_only_an_address(case: &Case, before: &str, after: &str) -> bool {
    fn holds_object(value: &Value) -> bool {
        match value {
            Value::List(items) | Value::Tuple(items) | Value::Stub { rows: items, .. } => {
                items.iter().any(holds_object)
            }
            other => matches!(other, Value::New { .. } | Value::Same(_)),
        }
    }
    let rest = |text: &str| text.replace(|c: char| c.is_ascii_hexdigit(), "");
    let mut arguments = case.steps.iter().flat_map(|call| &call.args);
    before.contains('<')
        && before.contains("0x")
        && rest(before) == rest(after)
        && arguments.any(|it| holds_object(&it.value))
}

/// Whether the versions only go about their outside calls in other ways, which the stubs cannot reconcile.
fn is_respelt(old: &Ran, new: &Ran, label: &str, seams: &[Seam]) -> bool {
    let gist = |ran: &Ran| {
        ran.facts.iter().find(|it| it.label.strip_prefix("gist of ") == Some(label)).map(|it| it.value.clone())
    };
    let subjects = |one: &Ran, other: &Ran| -> BTreeSet<&String> {
        let own = seams.iter().filter(|seam| one.asked.contains(&seam.name) && !other.asked.contains(&seam.name));
        own.map(|seam| &seam.subject).filter(|subject| !subject.is_empty()).collect()
    };
    gist(old).is_some() && gist(old) == gist(new) || !subjects(old, new).is_disjoint(&subjects(new, old))
}

fn unhidden(ran: &Ran) -> impl Iterator<Item = &Fact> {
    ran.facts.iter().filter(|fact| !fact.label.starts_with(Fact::HIDDEN))
}

/// A private member may come, go or change its name, so a fact that only one version has is no difference.
fn hidden_difference(old: &Ran, new: &Ran) -> Option<String> {
    old.facts.iter().filter(|fact| fact.label.starts_with(Fact::HIDDEN)).find_map(|Fact { label, value, .. }| {
        let after = new.facts.iter().find(|fact| fact.label == *label && fact.value != *value)?;
        Some(format!("Before: {label}: {value:.300}\nAfter:  {label}: {:.300}", after.value))
    })
}

/// The first fact that a caller could see and that differs: its label, and its old and new value.
fn difference<'r>(old: &'r Ran, new: &'r Ran) -> Option<(&'r str, String, String)> {
    let missing = || match &new.end {
        End::Endless => "does not end".to_owned(),
        End::Misuse(why) | End::Unusable(why) => format!("fails: {why}"),
        _ => "is not reached".to_owned(),
    };
    old.facts.iter().filter(|fact| fact.notable).find_map(|Fact { label, value, .. }| {
        let after = new.facts.iter().find(|fact| fact.label == *label).map_or_else(missing, |fact| fact.value.clone());
        (after != *value).then(|| (label.as_str(), value.clone(), after))
    })
}
