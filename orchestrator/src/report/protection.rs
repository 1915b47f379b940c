//! The source as it was pinned, with what the net protects line by line.

use std::collections::BTreeMap;

use refactor_schemas::code::Remark;
use refactor_schemas::jobs::Net;
use refactor_schemas::{Digest, Failure};
use serde::Serialize;

use crate::Session;
use crate::ledger::{End, Ledger, Proposal};
use crate::pending::reads_of;

#[derive(Serialize)]
pub struct Source {
    pub path: String,
    /// None if the file has been edited outside the session since.
    lines: Option<Vec<Line>>,
}

#[derive(Serialize)]
struct Line {
    text: String,
    /// None where no statement of the pinned code starts.
    mark: Option<Mark>,
    /// What the tests do not reach there, or would not notice.
    gaps: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Protected,
    Partly,
    Unprotected,
}

pub fn sources(session: &Session) -> Result<Vec<Source>, Failure> {
    let ledger = Ledger(session.entries());
    let mut versions: BTreeMap<(&str, String), (Digest, Vec<&Net>)> = BTreeMap::new();
    for iteration in ledger.iterations() {
        let End::Written { review, proposal: Proposal::Net(net), .. } = iteration.end else { continue };
        // A net around a whole program knows no lines.
        let job = review.result_of.and_then(|id| ledger.message(id)).filter(|_| !net.lines_run.is_empty());
        let (path, reads) = (&iteration.unit.target.path, job.map(|job| reads_of(session, job)).transpose()?);
        if let Some(digest) = reads.and_then(|mut reads| reads.remove(path)) {
            versions.entry((path, digest.to_string())).or_insert((digest, Vec::new())).1.push(net);
        }
    }
    let source = |((path, _), (digest, nets)): ((&str, _), (Digest, Vec<&Net>))| {
        let on_disk = || std::fs::read(session.store.root.join(path)).ok().filter(|bytes| Digest::of(bytes) == digest);
        let text = session.kept(&digest).ok().or_else(on_disk).map(|bytes| refactor_engine::text_of(path, &bytes));
        Source { path: path.into(), lines: text.map(|text| lines(&text, &nets)) }
    };
    Ok(versions.into_iter().map(source).collect())
}

fn lines(text: &str, nets: &[&Net]) -> Vec<Line> {
    let line = |(text, number): (&str, u32)| {
        let at = |remarks: &[Remark], lead: &str| -> Vec<String> {
            remarks.iter().filter(|it| it.line == number).map(|it| format!("{lead}{}", it.reason)).collect()
        };
        let of_net =
            |net: &&Net| [at(&net.unprotected, ""), at(&net.unreached, ""), at(&net.survivors, "would miss: ")];
        let gaps: Vec<String> = nets.iter().flat_map(of_net).flatten().collect();
        let running = nets.iter().find(|net| net.lines_run.binary_search(&number).is_ok());
        let is_missed = nets.iter().any(|net| net.lines_missed.binary_search(&number).is_ok());
        // A net that ran out of time lists no survivors, so any line may have one.
        let lists_all = |net: &Net| net.survivors.len() as u32 + net.mutants.hit == net.mutants.total;
        let mark = match running {
            Some(net) if lists_all(net) && gaps.is_empty() && !is_missed => Some(Mark::Protected),
            None if is_missed => Some(Mark::Unprotected),
            _ => (running.is_some() || !gaps.is_empty()).then_some(Mark::Partly),
        };
        Line { text: text.into(), mark, gaps }
    };
    text.replace("\r\n", "\n").split_terminator(['\n', '\r']).zip(1..).map(line).collect()
}
