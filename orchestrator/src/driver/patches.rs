//! Getting a patch, from the advisor or from the person. Whoever gives it, it is read and checked in the same way.

use refactor_schemas::Failure;
use refactor_schemas::advice::{Patch, PatchQuestion};
use refactor_schemas::change::FileChange;
use refactor_schemas::message::Body;
use refactor_schemas::session::Nothing;

use super::Driver;
use crate::patch::{self, drafts, unified};

impl Driver {
    /// A patch that was sent back goes to the person, who would otherwise never get a turn.
    pub(super) fn advisors_patch(&self, question: &PatchQuestion) -> Result<Body, Failure> {
        let root = &self.session.store.root;
        let diff = if question.objections.is_empty() { self.edges.advisor.patch(root, question)? } else { None };
        Ok(match diff.map(|diff| self.checked(question, unified::read(root, diff.as_bytes()))) {
            Some(Ok(patch)) => Body::Patch(patch),
            Some(Err(failure)) => Body::Failed(failure),
            None => Body::Declined(Nothing {}),
        })
    }

    /// Without a diff, it is in the copies.
    pub(super) fn persons_patch(&self, question: &PatchQuestion, diff: Option<&[u8]>) -> Result<Patch, Failure> {
        let changes = match diff {
            Some(diff) => unified::read(&self.session.store.root, diff),
            None => drafts::changes(&self.session, question),
        };
        self.checked(question, changes)
    }

    fn checked(&self, question: &PatchQuestion, changes: Result<Vec<FileChange>, String>) -> Result<Patch, Failure> {
        let (root, earlier) = (&self.session.store.root, self.ledger().earlier());
        let patch =
            changes.and_then(|changes| patch::check(root, &earlier, question, &changes).map(|()| Patch { changes }));
        patch.map_err(|problem| patch::unusable(&problem))
    }
}
