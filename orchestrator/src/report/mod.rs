//! What happened in a session, for people who were not there.

mod complexity;
mod html;
mod items;
mod markdown;
mod protection;

pub use html::{GENERATOR, html};
pub use markdown::markdown;
use refactor_engine::text_of;
use refactor_schemas::jobs::Verdict;
use refactor_schemas::message::Party;
use refactor_schemas::session::{Replacement, Write};
use refactor_schemas::{Digest, Failure};
use refactor_stages::count;
use serde::Serialize;

use crate::ledger::{End, Ledger, Proposal};
use crate::machine::Phase;
use crate::screens::log;
use crate::summary::{Changed, Summary};
use crate::{Session, config, diff, evidence, pending};

/// Git's usual limit for a subject, and for the lines below it.
const COMMIT_WIDTH: usize = 72;

#[derive(Serialize)]
pub struct Report {
    session: String,
    /// Where the session stands.
    phase: String,
    title: String,
    totals: String,
    /// Why the report may not tell the whole truth about the project as it is.
    warnings: Vec<String>,
    commit_message: String,
    timeline: Vec<log::Line>,
    nets: Vec<NetFigures>,
    steps: Vec<Step>,
    sources: Vec<protection::Source>,
    complexity: Vec<complexity::Change>,
    suspected_bugs: Vec<String>,
    items: Vec<items::Item>,
}

#[derive(Serialize)]
struct NetFigures {
    target: String,
    tests: Vec<String>,
    figures: String,
    survivors: Vec<String>,
    notes: Vec<String>,
}

/// A change that was written, and still stands.
#[derive(Serialize)]
struct Step {
    title: String,
    size: String,
    verdict: Verdict,
    approved_by: Option<Party>,
    evidence: Vec<String>,
    intended: Vec<String>,
    diff: String,
}

impl Report {
    pub fn of(session: &Session) -> Result<Self, Failure> {
        let ledger = Ledger(session.entries());
        let summary = Summary::of(ledger);
        let (mut nets, mut steps) = (Vec::new(), Vec::new());
        for iteration in ledger.iterations() {
            let End::Written { write, review, proposal, .. } = iteration.end else { continue };
            match proposal {
                Proposal::Net(net) => nets.push(NetFigures {
                    target: iteration.unit.to_string(),
                    tests: write.paths(),
                    figures: evidence::figures(net.cases, net.branches, net.mutants),
                    survivors: net.survivors.iter().map(ToString::to_string).collect(),
                    notes: net.notes.clone(),
                }),
                Proposal::Change(job, judgement) => {
                    let change = Changed::of(ledger, iteration.unit, write, review, (job, judgement));
                    steps.push(Step {
                        title: change.unit.to_string(),
                        size: count(change.items.len(), "change"),
                        verdict: change.verdict,
                        approved_by: iteration.decided_by,
                        evidence: evidence::lines(proposal, &config::as_frozen(session)?),
                        intended: change.intended,
                        diff: diff_of(session, write)?,
                    });
                }
            }
        }
        let title = title(ledger, &summary);
        Ok(Self {
            session: session.id.clone(),
            phase: ledger.phase().to_string(),
            totals: summary.totals(),
            warnings: warnings(session),
            commit_message: commit_message(&title, &nets, &summary.changes),
            title,
            timeline: log::lines(ledger),
            nets,
            steps,
            sources: protection::sources(session)?,
            complexity: complexity::changes(session)?,
            suspected_bugs: summary.suspected_bugs.iter().map(ToString::to_string).collect(),
            items: items::of(ledger),
        })
    }
}

fn warnings(session: &Session) -> Vec<String> {
    let (ledger, mut written) = (Ledger(session.entries()), Vec::new());
    for iteration in ledger.iterations() {
        if let End::Written { write, .. } = iteration.end {
            written.extend(write.files.iter().map(|file| (file.path.clone(), file.new.clone())));
        }
    }
    let edited = pending::changed(session, written.into_iter()).join(", ");
    let all = [
        (
            ledger.opening().is_some_and(|it| it.mock),
            "This is a mock session: no code ran, and its figures are scripted.".into(),
        ),
        (ledger.phase() != Phase::Done {}, "The session has not run to its end.".into()),
        (
            !edited.is_empty(),
            format!("Changed since the session wrote them, so no verdict holds for them as they are: {edited}."),
        ),
    ];
    all.into_iter().filter_map(|(holds, warning)| holds.then_some(warning)).collect()
}

fn diff_of(session: &Session, write: &Write) -> Result<String, Failure> {
    let of_file = |Replacement { path, old, new }: &Replacement| {
        let text = |digest: &Digest| session.kept(digest).map(|bytes| text_of(path, &bytes));
        let (old, new) = (old.as_ref().map(text).transpose()?, new.as_ref().map(text).transpose()?);
        Ok(diff::unified(path, old.as_deref(), new.as_deref()))
    };
    write.files.iter().map(of_file).collect()
}

fn changes_behaviour(change: &Changed) -> bool {
    change.unit.step.as_deref() == Some(refactor_schemas::settings::CHANGE)
}

fn title(ledger: Ledger<'_>, summary: &Summary) -> String {
    let (start, end) = match (summary.changes.is_empty(), summary.nets.is_empty()) {
        _ if summary.changes.iter().any(changes_behaviour) => ("Change the behaviour of", ""),
        (true, true) => ("Nothing was written for", ""),
        (true, false) => ("Add characterisation tests for", ""),
        (false, true) => ("Refactor", ""),
        (false, false) => ("Refactor", " under new tests"),
    };
    let written: Vec<_> = ledger.iterations().into_iter().filter(|it| matches!(it.end, End::Written { .. })).collect();
    let mut targets = ledger.opening().map(|opening| opening.targets.clone()).unwrap_or_default();
    targets.retain(|target| written.is_empty() || written.iter().any(|it| it.unit.target.path == target.path));
    let named = format!("{start} {}{end}", targets.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
    match &targets[..] {
        _ if named.chars().count() <= COMMIT_WIDTH => named,
        [only] => {
            format!("{start} {}{end}", only.symbol.as_deref().or(only.path.rsplit('/').next()).unwrap_or_default())
        }
        _ => format!("{start} {}{end}", count(targets.len(), "target")),
    }
}

/// Empty if there is nothing to commit.
fn commit_message(title: &str, nets: &[NetFigures], changes: &[Changed]) -> String {
    let pinned = nets.iter().map(|net| format!("Pin {}: {}.", net.target, net.figures));
    let changed = changes.chunk_by(|a, b| a.unit == b.unit && a.verdict == b.verdict).map(|rounds| {
        if changes_behaviour(&rounds[0]) {
            return rounds.iter().flat_map(|round| round.items.clone()).collect::<Vec<_>>().join(" ");
        }
        let size = count(rounds.iter().map(|round| round.items.len()).sum(), "change");
        format!("{}: {size}, verdict {}.", rounds[0].unit, evidence::word(rounds[0].verdict))
    });
    let bullet = textwrap::Options::new(COMMIT_WIDTH).initial_indent("- ").subsequent_indent("  ").break_words(false);
    let bullet = bullet.word_splitter(textwrap::WordSplitter::NoHyphenation);
    let body: String = pinned.chain(changed).map(|line| textwrap::fill(&line, &bullet) + "\n").collect();
    if body.is_empty() { body } else { format!("{title}\n\n{body}") }
}
