//! The names that were changed on purpose.

use refactor_lab::Change;
use refactor_schemas::Failure;
use refactor_schemas::code::Renamed;

use crate::Session;
use crate::cli::args::pair;
use crate::cli::{Context, apply};
use crate::ledger::Ledger;

pub fn given(text: &str) -> Result<Renamed, &'static str> {
    let (old, new) = pair(text)?;
    if old.is_empty() || new.is_empty() { Err("a name is missing") } else { Ok(Renamed { path: None, old, new }) }
}

/// What the project's sessions and `apply` renamed as part of this change, from the first name to the last.
pub fn journalled(context: &Context, change: &Change) -> Vec<Renamed> {
    let passed_over = |failure: &Failure| context.tell(&format!("A session's renames are unknown. {}", failure.cause));
    let mut writes = apply::renames(context).inspect_err(passed_over).unwrap_or_default();
    for id in context.store.ids().inspect_err(passed_over).unwrap_or_default().iter().rev() {
        let Ok(session) = Session::open(&context.store, id).inspect_err(passed_over) else { continue };
        let ledger = Ledger(session.entries());
        writes.push((ledger.last_activity(), ledger.earlier().renamed.concat()));
    }
    writes.sort_by_key(|(at, _)| *at);
    let (mut renamed, steps) = (Vec::new(), writes.into_iter().flat_map(|(_, steps)| steps));
    steps.filter(|step| shows(change, step)).for_each(|step| refactor_engine::add_rename(&mut renamed, step));
    renamed
}

/// A rename from before the old version must not be mapped, since its old name may have a new use.
fn shows(change: &Change, step: &Renamed) -> bool {
    let uses = |side: &Option<Vec<u8>>, dotted: &str| {
        let (text, name) = (String::from_utf8_lossy(side.as_deref().unwrap_or_default()), dotted.rsplit('.').next());
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| Some(*word) == name).count()
    };
    change.files.iter().filter(|file| step.path.as_ref() == Some(&file.path)).any(|file| {
        uses(&file.after, &step.old) < uses(&file.before, &step.old)
            || uses(&file.before, &step.new) == 0 && uses(&file.after, &step.new) > 0
    })
}
