//! The only two ways in which the user's code and tests change: an approved write, and its undo.

use refactor_schemas::Failure;
use refactor_schemas::message::{Body, Party};
use refactor_schemas::session::{Undone, Write};

use super::{Draft, Driver, breach};
use crate::config;
use crate::machine::Spot;
use crate::pending::reads_of;

impl Driver {
    pub(super) fn write(&mut self, at: Spot, need: u64) -> Result<(), Failure> {
        if self.void(self.newly_relevant(at)?)? {
            return Ok(());
        }
        let approved = self.ledger().approved(need).ok_or_else(|| breach("That write has no approval.".into()))?;
        let write = self.session.prepare(&approved.changes())?;
        config::refuse_drift(&self.session)?;
        self.commit(&write, Draft::new(Party::Orchestrator, &Body::Written(write.clone())).answering(need))?;
        self.tell_finished(&format!("Wrote {}.", write.paths().join(", ")));
        Ok(())
    }

    /// Files that the analysis would read now and did not read then, such as a new caller of a renamed function.
    fn newly_relevant(&self, at: Spot) -> Result<Vec<String>, Failure> {
        let Some(need) = self.ledger().open_need() else { return Ok(Vec::new()) };
        let (settings, then) = (config::as_frozen(&self.session)?, reads_of(&self.session, need)?);
        let mut call = self.call(at, &settings);
        call.exchanges.retain(|exchange| exchange.id != need.id);
        Ok(self.edges.stages.reads(&call)?.into_keys().filter(|path| !then.contains_key(path)).collect())
    }

    /// Takes back the last write that still stands, and returns its files.
    pub fn undo(&mut self) -> Result<Vec<String>, Failure> {
        let Some((id, write, was_net)) = self.ledger().last_write() else { return Ok(Vec::new()) };
        let back = write.reversed();
        let undone = Undone { write: back.clone(), was_net };
        self.commit(&back, Draft::new(Party::Person, &Body::Undone(undone)).answering(id))?;
        Ok(back.paths())
    }

    fn commit(&mut self, write: &Write, draft: Draft) -> Result<(), Failure> {
        let entry = self.admit(draft)?;
        self.session.write(write, entry).map(|()| self.signpost())
    }
}
