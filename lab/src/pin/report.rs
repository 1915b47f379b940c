//! The figures of a net, and what it leaves out.

use std::collections::BTreeSet;

use refactor_languages::probing::{Description, End, Entry, Site, SiteKind};
use refactor_schemas::code::Remark;
use refactor_schemas::jobs::{Net, Tally};

use super::choose::Kept;
use crate::search::Search;

pub const NOT_REACHED: &str = "it is not public, and no call to a public function reached it";

pub fn fill(
    net: &mut Net,
    description: &Description,
    search: &Search,
    kept: &[Kept],
    goals: &BTreeSet<usize>,
    mutants: &[usize],
) {
    let is_reached = |site: &usize| kept.iter().any(|kept| kept.observed.sites.contains(site));
    let of_kind = |kind: SiteKind| goals.iter().copied().filter(move |site| description.sites[*site].kind == kind);
    let missed = |kind: SiteKind| of_kind(kind).filter(|site| !is_reached(site)).map(|site| &description.sites[site]);
    let tally = |missed: usize, total: usize| Tally { hit: (total - missed) as u32, total: total as u32 };

    net.cases = kept.len() as u32;
    net.branches = tally(missed(SiteKind::Branch).count(), of_kind(SiteKind::Branch).count());
    net.unreached = missed(SiteKind::Branch)
        .chain(missed(SiteKind::Clause))
        .map(|site| remark(site, format!("no test in which {}", site.text)))
        .collect();
    net.unreached.sort();
    let lines = |are_run: bool| {
        let sites = of_kind(SiteKind::Statement).chain(of_kind(SiteKind::Function));
        let lines = sites.filter(|site| is_reached(site) == are_run).map(|site| description.sites[site].line);
        lines.collect::<BTreeSet<_>>().into_iter().collect()
    };
    (net.lines_run, net.lines_missed) = (lines(true), lines(false));
    net.unprotected =
        missed(SiteKind::Function).map(|site| remark(site, why_unprotected(site, description, search))).collect();

    let survivors = mutants.iter().filter(|mutant| kept.iter().all(|kept| !kept.kills.contains_key(mutant)));
    let survivor = |index: &usize| {
        let mutant = &description.mutants[*index];
        Remark { line: mutant.line, ..remark(&description.sites[mutant.statement], mutant.change.clone()) }
    };
    net.survivors = survivors.map(survivor).collect();
    net.mutants = tally(net.survivors.len(), mutants.len());

    let bugs = kept.iter().filter_map(|kept| match &kept.observed.end {
        End::Crash { path, line, error, .. } => {
            Some(Remark { path: path.clone(), line: *line, reason: format!("raises {error} on plausible input") })
        }
        _ => None,
    });
    net.suspected_bugs = bugs.collect::<BTreeSet<_>>().into_iter().collect();
}

fn remark(site: &Site, reason: String) -> Remark {
    Remark { path: site.path.clone(), line: site.line, reason }
}

fn why_unprotected(site: &Site, description: &Description, search: &Search) -> String {
    let defined = Some((site.path.clone(), site.function.clone()));
    let entries: Vec<_> = description.entries.iter().filter(|entry| entry.defined == defined && entry.public).collect();
    let obstacle = |entry: &Entry| search.obstacles.get(&entry.id);
    let of_maker = |entry: &Entry| search.inputs.makers(entry.owner.as_ref()?).into_iter().find_map(obstacle);
    let why = match entries.iter().find_map(|entry| obstacle(entry).or_else(|| of_maker(entry))) {
        Some(obstacle) => format!("no call to it gave a usable result ({obstacle})"),
        None if entries.is_empty() => NOT_REACHED.to_owned(),
        None => "no call to it gave anything that a test can assert".to_owned(),
    };
    format!("{}: {why}", site.function)
}
