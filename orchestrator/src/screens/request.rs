//! A pending request: a short summary, then the items, then a coloured diff.

use console::Style;
use refactor_schemas::needs::{Item, Question};

use super::Page;
use super::diff::coloured;
use crate::pending::{Kind, Pending};

const BRIEF_LEFT_OUT: usize = 6;
/// Only new files are cut short. Every edit to an existing file is shown.
const BRIEF_NEW_LINES: usize = 40;
const DIGEST_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Brief,
    Whole,
}

pub fn request(pending: &Pending, extent: Extent) -> Page {
    let limit = |brief| if extent == Extent::Brief { brief } else { usize::MAX };
    let mut page = Page::default();
    page.heading(&format!("{} ({})", pending.summary, pending.at));
    pending.details.iter().for_each(|line| page.line(line));
    let (included, left_out): (Vec<_>, Vec<_>) = pending.items.iter().partition(|item| item.left_out.is_none());
    // A result's diff shows what its items come to.
    if !included.is_empty() && (pending.diff.is_none() || extent == Extent::Whole) {
        page.line("");
        for item in included {
            page.line(&format!("  {}", labelled(item, &item.what)));
            item.why.iter().for_each(|why| page.styled(&Style::new().dim(), &format!("      {why}")));
        }
    }
    if !left_out.is_empty() && (pending.diff.is_none() || extent == Extent::Whole) {
        page.heading("Left as they are");
        for item in left_out.iter().take(limit(BRIEF_LEFT_OUT)) {
            page.line(&format!("  {}", labelled(item, &item.as_open().unwrap_or_default())));
        }
        page.more(left_out.len().saturating_sub(limit(BRIEF_LEFT_OUT)), "item");
    }
    if let Some(diff) = &pending.diff {
        page.line("");
        page.append(coloured(diff, limit(BRIEF_NEW_LINES)));
    }
    page
}

fn labelled(item: &Item, text: &str) -> String {
    if item.takes_name { format!("[{}] {text}", item.id) } else { text.into() }
}

/// The open questions, and what to type, for somebody who is not at a prompt.
pub fn commands_for(pending: &Pending, program: &str) -> Page {
    let mut page = Page::default();
    pending.questions.iter().for_each(|question| show_question(&mut page, question));
    if let Some(plan) = &pending.plan {
        page.line(&format!("\nIn full: {}", plan.display()));
    }
    page.append(where_to_edit(pending));
    page.heading("Next");
    let digest = pending.digest.as_str().get(..DIGEST_SHOWN).unwrap_or_default();
    let mut command = |words: String| page.line(&format!("  {program} {words}"));
    match pending.kind {
        Kind::Approval => {
            command(format!("approve {digest} [--drop ID] [--name ID=NAME]"));
            command(format!("reject {digest} [--note TEXT | --skip]"));
        }
        Kind::Question => {
            command(format!("answer {digest} ID=VALUE..."));
            if pending.questions.iter().all(|question| !question.required) {
                command(format!("answer {digest} --skip"));
            }
        }
        Kind::Advice => {
            ["--edited", "--file PATCH", "--skip"].iter().for_each(|flag| command(format!("answer {digest} {flag}")));
        }
        Kind::Run => {
            command("run".into());
            command(format!("reject {digest}"));
        }
    }
    page
}

pub fn where_to_edit(pending: &Pending) -> Page {
    let mut page = Page::default();
    if let (Some(folder), Some(question)) = (&pending.drafts, &pending.patch) {
        page.line("\nGive a unified diff, or edit these copies. Leave the project itself as it is.");
        question.files.iter().for_each(|path| page.line(&format!("  {}", folder.join(path).display())));
        page.line(&format!("Other files go under {}, by their paths in the project.", folder.display()));
    }
    page
}

fn show_question(page: &mut Page, question: &Question) {
    let default = match (&question.default, question.required) {
        (_, true) => " (needs an answer)".into(),
        (Some(default), _) if !default.is_empty() => format!(" (default: {default})"),
        _ => String::new(),
    };
    page.line(&format!("  [{}] {}{default}", question.id, question.prompt));
    let choices = question.choices.iter().map(ToString::to_string);
    for line in question.context.iter().cloned().chain(choices) {
        page.styled(&Style::new().dim(), &format!("      {line}"));
    }
}
