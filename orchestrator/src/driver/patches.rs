//! Getting a patch, from the advisor or from the person. Whoever gives it, it is read and checked in the same way.

use std::fs;

use refactor_schemas::advice::{Patch, PatchQuestion};
use refactor_schemas::change::FileChange;
use refactor_schemas::message::Body;
use refactor_schemas::session::Nothing;
use refactor_schemas::{Exit, Failure};

use super::{Driver, breach};
use crate::edges::Offer;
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

    pub(super) fn persons_patch(&self, offer: &Offer) -> Result<Patch, Failure> {
        let Some(Body::WantPatch(question)) = self.ledger().open_need().map(|need| &need.body) else {
            return Err(breach("No patch was asked for.".into()));
        };
        let root = &self.session.store.root;
        let changes = match offer {
            Offer::File(file) => {
                unified::read(root, &fs::read(root.join(file)).map_err(|error| Failure::io("read", file, &error))?)
            }
            Offer::Drafts => drafts::changes(&self.session, question),
        };
        self.checked(question, changes)
    }

    fn checked(&self, question: &PatchQuestion, changes: Result<Vec<FileChange>, String>) -> Result<Patch, Failure> {
        let (root, earlier) = (&self.session.store.root, self.ledger().earlier());
        let patch =
            changes.and_then(|changes| patch::check(root, &earlier, question, &changes).map(|()| Patch { changes }));
        patch.map_err(|problem| {
            let next = "Nothing was judged or written. Correct the patch and give it again, or skip it.";
            Failure::new(Exit::BadInput, format!("The patch cannot be used: {problem}."), next)
        })
    }
}
