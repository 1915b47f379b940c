//! What earlier runs pinned. Each target has a file of its own, so that shards can share a checkout.

use refactor_lab::Lab;
use refactor_schemas::code::Target;
use refactor_schemas::{Digest, Failure};
use refactor_sessions::{FORMAT, Store, digest_of};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::report::Pinned;

pub struct Progress<'a> {
    pub store: &'a Store,
    pub lab: &'a Lab,
    pub record: Option<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    format: u32,
    source: Option<Digest>,
    pinned: Pinned,
}

impl Progress<'_> {
    /// The earlier result, if it is for the same source and its tests are still there. A damaged one is none.
    pub fn done(&self, target: &Target) -> Option<Pinned> {
        let entry: Entry = serde_json::from_slice(&self.store.recall(&self.name(target)).ok()??).ok()?;
        let is_whole = entry.pinned.tests.iter().all(|path| self.lab.root.join(path).is_file());
        (entry.format == FORMAT && is_whole && entry.source == self.source(target).ok()?).then_some(entry.pinned)
    }

    pub fn note(&self, target: &Target, pinned: &Pinned) -> Result<(), Failure> {
        let entry = Entry { format: FORMAT, source: self.source(target)?, pinned: pinned.clone() };
        self.store.remember(&self.name(target), json!(entry).to_string().as_bytes())
    }

    fn source(&self, target: &Target) -> Result<Option<Digest>, Failure> {
        digest_of(&self.lab.root.join(&target.path))
    }

    /// Whoever changes one of these asks for other tests.
    fn name(&self, target: &Target) -> String {
        let request = json!([target, self.lab.test_dir, self.lab.test_framework, self.lab.seed, self.record]);
        format!("pins/{}.json", Digest::of(request.to_string()))
    }
}
