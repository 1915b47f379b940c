//! The last screen of a session.

use refactor_stages::count;

use super::Page;
use crate::evidence;
use crate::summary::Summary;

pub fn summary(summary: &Summary) -> Page {
    let mut page = Page::default();
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            page.heading(title);
            lines.iter().for_each(|line| page.line(&format!("  {line}")));
        }
    };
    let nets = summary.nets.iter().map(|net| {
        let figures = evidence::figures(net.cases, net.branches, net.mutants);
        format!("{} in {}: {figures}", net.target, net.tests.join(", "))
    });
    let changes = summary.changes.iter().map(|change| {
        let (size, verdict) = (count(change.items.len(), "change"), evidence::word(change.verdict));
        let intended: String = change.intended.iter().map(|it| format!("\n    Intended: {it}")).collect();
        format!("{}: {size} in {}; verdict: {verdict}{intended}", change.unit, change.files.join(", "))
    });
    section("Pinned", nets.collect());
    section("Changed", changes.collect());
    section("Suspected bugs, pinned as they are", summary.suspected_bugs.iter().map(ToString::to_string).collect());
    section("Left open", summary.open.clone());
    // The lists can fill a screen, so the totals come last.
    page.heading(&summary.totals());
    page
}
