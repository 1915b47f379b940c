//! Example inputs from the advisor, for the branches that the search missed.

use refactor_schemas::code::{Fragment, Remark, Target};
use refactor_schemas::jobs::{Net, PinJob};
use refactor_schemas::needs::AdviceRequest;

use crate::desk::{Desk, Ran, Stop};
use crate::objections::Objections;

/// So that one question stays small.
const MOST_PLACES: usize = 30;

/// The net of a second search that starts from the examples, if that one misses less.
pub(super) fn better_net<'a>(
    desk: &mut Desk<'a>,
    kept: &[&Fragment],
    job: &PinJob,
    net: &Net,
    objections: &Objections,
) -> Result<Option<(u64, &'a Net)>, Stop> {
    let holds = |fragment: &Fragment, place: &Remark| {
        place.path == fragment.target.path && (fragment.first_line..=fragment.last_line).contains(&place.line)
    };
    let places = net.unreached.iter().filter(|place| kept.iter().any(|fragment| holds(fragment, place)));
    let missed: Vec<Remark> = places.take(MOST_PLACES).cloned().collect();
    if missed.is_empty() || !objections.are_heard(desk) {
        return Ok(None);
    }
    let around = kept.iter().filter(|fragment| missed.iter().any(|place| holds(fragment, place)));
    let fragments: Vec<Target> = around.map(|fragment| fragment.target.clone()).collect();
    let request = AdviceRequest { fragments, missed, objections: objections.lines(), ..AdviceRequest::default() };
    let examples = desk.advise(request)?.examples;
    if examples.is_empty() {
        return Ok(None);
    }
    Ok(match desk.pin(PinJob { examples, ..job.clone() })? {
        Ran::Finished(job, new) if new.green_twice && new.unreached.len() < net.unreached.len() => Some((job, new)),
        _ => None,
    })
}
