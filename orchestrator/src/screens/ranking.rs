//! The top of a scan, as a table or, where that is too wide, as a list.

use console::{Alignment, Style, measure_text_width, pad_str};

use super::{Page, inert};
use crate::ranking::{Pin, Ranked};

const HEADINGS: [&str; 7] = ["Score", "Complexity", "Commits", "Tests", "Function", "Pin", "Blockers"];
const NUMBER_COLUMNS: usize = 3;
/// The last column may be cut to this.
const NARROWEST_BLOCKERS: usize = 14;

/// `place` gives a function's file as the person would type it.
pub fn table(top: &[Ranked], place: impl Fn(&Ranked) -> String, width: Option<usize>) -> Page {
    let rows: Vec<_> =
        [HEADINGS.map(String::from)].into_iter().chain(top.iter().map(|it| row(it, &place(it)))).collect();
    let widest = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..HEADINGS.len() - 1).map(widest).collect();
    let mut page = Page::default();
    if width.is_some_and(|width| widths.iter().map(|it| it + 2).sum::<usize>() + NARROWEST_BLOCKERS > width) {
        for ranked in top {
            page.spans([(Style::new().bold(), &*format!("{}::{}", place(ranked), ranked.function.name))].into_iter());
            let indented =
                textwrap::Options::new(width.unwrap_or_default()).initial_indent("  ").subsequent_indent("  ");
            page.styled(
                &Style::new().dim(),
                &textwrap::fill(&format!("score {}, {}", ranked.score.ceil(), in_words(ranked)), indented),
            );
        }
        return page;
    }
    for (index, row) in rows.iter().enumerate() {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let side = if column < NUMBER_COLUMNS { Alignment::Right } else { Alignment::Left };
            pad_str(cell, widths.get(column).copied().unwrap_or(0), side, None)
        });
        let line = cells.collect::<Vec<_>>().join("  ");
        let line = console::truncate_str(line.trim_end(), width.unwrap_or(usize::MAX), "…");
        page.spans([(if index == 0 { Style::new().bold() } else { Style::new() }, &*line)].into_iter());
    }
    page
}

fn row(ranked: &Ranked, place: &str) -> [String; 7] {
    let function = &ranked.function;
    [
        ranked.score.ceil().to_string(),
        function.complexity.to_string(),
        ranked.churn.to_string(),
        if function.tested { "some" } else { "none" }.into(),
        inert(&format!("{place}::{}", function.name)),
        pin(ranked).into(),
        blockers(ranked),
    ]
}

pub fn in_words(ranked: &Ranked) -> String {
    let function = &ranked.function;
    let commits = (ranked.churn > 0).then(|| refactor_stages::count(ranked.churn as usize, "commit") + ", ");
    let tests = if function.tested { "some tests" } else { "no tests" };
    let blockers = if function.blockers.is_empty() { String::new() } else { format!(" ({})", blockers(ranked)) };
    format!("complexity {}, {}{tests}; pin {}{blockers}", function.complexity, commits.unwrap_or_default(), pin(ranked))
}

fn pin(ranked: &Ranked) -> &'static str {
    match ranked.pin {
        Pin::AsItIs => "as it is",
        Pin::WithStandIns => "with stand-ins",
        Pin::ThroughCallers => "through callers",
        Pin::AfterASeam => "after a seam",
    }
}

fn blockers(ranked: &Ranked) -> String {
    let kinds: std::collections::BTreeSet<_> = ranked.function.blockers.iter().map(|blocker| blocker.kind).collect();
    kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
