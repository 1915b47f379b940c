//! What the inputs have run and shown so far, and the judgement that it comes to.

use super::edit::Edit;
use refactor_languages::probing::Hits;
use refactor_schemas::code::Remark;
use refactor_schemas::jobs::{Counterexample, Judgement, TestRun, Verdict};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Evidence {
    pub doubts: Vec<String>,
    pub counterexample: Option<Counterexample>,
    /// Paths through the change that the person has ruled out.
    pub impossible: Vec<String>,
    /// Whether those paths are ones on which behaviour is meant to differ.
    pub are_intended: bool,
    pub inputs: u32,
    /// How many inputs ran each site, by whether it is of the old version and its number there.
    runs: HashMap<(bool, usize), u32>,
    pub noticed: BTreeSet<usize>,
    pub replays: usize,
}

impl Evidence {
    pub fn differ(&mut self, code: String, before: String, after: String) {
        self.counterexample = Some(Counterexample { code, before, after, path: String::new() });
    }

    pub fn runs(&self, index: usize, edit: &Edit) -> u32 {
        let key = index.checked_sub(edit.first_old).map_or((false, index), |old| (true, old));
        self.runs.get(&key).copied().unwrap_or(0)
    }

    pub fn count(&mut self, old: &Hits, new: &Hits) {
        let sites = old.iter().map(|(site, _)| (true, *site)).chain(new.iter().map(|(site, _)| (false, *site)));
        sites.for_each(|key| *self.runs.entry(key).or_default() += 1);
    }

    pub fn doubt(&mut self, kind: &str, detail: impl FnOnce() -> String) {
        if !self.doubts.iter().any(|doubt| doubt.starts_with(kind)) {
            self.doubts.push(format!("{kind}{}", detail()));
        }
    }

    /// The verdict itself is left to the caller, who also knows of the tests.
    pub fn into_judgement(mut self, edit: Option<&Edit>) -> Judgement {
        let (mut reached, mut unreached, mut unnoticed) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(edit) = edit.filter(|_| self.counterexample.is_none()) {
            for index in edit.goals() {
                let (site, runs) = (&edit.sites[index], self.runs(index, edit));
                let remark = |reason: String| Remark { path: site.path.clone(), line: site.line, reason };
                let version = if index < edit.first_old { "" } else { " (a line of the old version)" };
                match (site.statement == index, runs) {
                    (true, 0) if edit.affected.contains(&index) => {
                        unreached.push(remark(format!("no input ran `{}`, which uses what changed", site.text)))
                    }
                    (true, 0) => unreached.push(remark(format!("no input ran `{}`{version}", site.text))),
                    (false, 0) if self.runs(site.statement, edit) > 0 => {
                        unreached.push(remark(format!("no input for which {}{version}", site.text)))
                    }
                    (true, _) if index < edit.first_old && edit.changed.contains(&index) => {
                        let by = if site.at_import { "the import".to_owned() } else { format!("{runs} inputs") };
                        reached.push(remark(format!("`{}` was run by {by}", site.text)));
                    }
                    _ => {}
                }
            }
            let noticed = std::mem::take(&mut self.noticed);
            let is_seen = |statement: usize| noticed.iter().any(|index| edit.mutants[*index].statement == statement);
            for &(index, is_introduced) in edit.to_notice.iter().filter(|(index, _)| !noticed.contains(index)) {
                let (mutant, statement) = (&edit.mutants[index], edit.mutants[index].statement);
                let remark = Remark {
                    path: edit.sites[statement].path.clone(),
                    line: mutant.line,
                    reason: mutant.change.clone(),
                };
                if self.runs(statement, edit) > 0 {
                    if !is_seen(statement) && !edit.sites[statement].at_import {
                        self.doubt("No input showed what a changed statement does", || {
                            format!(", as at {}:{}.", remark.path, remark.line)
                        });
                    } else if is_introduced {
                        self.doubt(
                            "No input would notice a slip in a literal or operator that the edit brought in",
                            || format!(", as at {}:{}.", remark.path, remark.line),
                        );
                    }
                    unnoticed.push(remark);
                }
            }
        }
        let (inputs, doubts, counterexample) = (self.inputs, self.doubts, self.counterexample);
        Judgement {
            verdict: Verdict::Unproven,
            inputs,
            reached,
            unreached,
            unnoticed,
            doubts,
            counterexample,
            tests: TestRun::default(),
            differences: Vec::new(),
            revised: Vec::new(),
        }
    }
}
