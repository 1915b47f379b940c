//! The report as the text of a pull request.

use refactor_schemas::message::Party;

use super::complexity::Change;
use super::items::Status;
use super::{Report, Step};
use crate::evidence;
use crate::screens::markdown::{bullet, fenced, text};

/// A longer list is folded away.
const LONGEST_OPEN_LIST: usize = 8;

pub fn markdown(report: &Report) -> String {
    let mut page = format!("# {}\n\n{}\n", text(&report.title), report.totals);
    page.extend(report.warnings.iter().map(|warning| format!("\n**{}**\n", text(warning))));
    let nets = report.nets.iter().map(|net| format!("{} in {}: {}", net.target, net.tests.join(", "), net.figures));
    page += &section("Tests of what the code did before", nets.map(|line| text(&line)).collect());
    if !report.steps.is_empty() {
        page += &format!("\n## Changes\n\n{}", report.steps.iter().map(step).collect::<String>());
    }
    let changed = report.complexity.iter().filter(|change| change.before != change.after);
    page += &section("Complexity", changed.map(complexity).collect());
    page += &section("Suspected bugs, pinned as they are", report.suspected_bugs.iter().map(|it| text(it)).collect());
    for (title, status) in [("Fixed", Status::Fixed), ("Deferred", Status::Deferred), ("Rejected", Status::Rejected)] {
        page += &section(
            title,
            report.items.iter().filter(|it| it.status == status).map(|it| text(&it.in_words())).collect(),
        );
    }
    if !report.commit_message.is_empty() {
        page += &format!("\n## Suggested commit message\n\n{}", fenced("text", &report.commit_message));
    }
    page
}

fn section(title: &str, entries: Vec<String>) -> String {
    let list: String = entries.iter().map(|entry| format!("- {entry}\n")).collect();
    match entries.len() {
        0 => String::new(),
        1..=LONGEST_OPEN_LIST => format!("\n## {title}\n\n{list}"),
        all => format!("\n## {title}\n\n<details><summary>{all} entries</summary>\n\n{list}\n</details>\n"),
    }
}

fn step(step: &Step) -> String {
    let by = if step.approved_by == Some(Party::Rule) { "rule" } else { "a person" };
    let (title, verdict) = (text(&step.title), evidence::word(step.verdict));
    let intended = step.intended.iter().map(|it| format!("Intended: {it}"));
    let notes = step.evidence.iter().cloned().chain(intended).map(|line| format!("  {}", bullet(&line)));
    format!("- {title}: {}, **{verdict}**, approved by {by}\n{}", step.size, notes.collect::<String>())
}

fn complexity(change: &Change) -> String {
    let figures = match (change.before, change.after) {
        (Some(before), Some(after)) => format!("{before} → {after}"),
        (Some(before), None) => format!("{before}, removed"),
        (None, after) => format!("{}, new", after.unwrap_or_default()),
    };
    text(&format!("`{}` in {}: {figures}", change.name, change.path))
}
