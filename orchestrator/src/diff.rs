//! Changes as unified diffs.

use std::path::Path;
use std::time::Duration;

use refactor_engine::text_of;
use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use similar::TextDiff;

/// After this long a coarser diff will do, so that a huge change cannot stall a review.
const PATIENCE: Duration = Duration::from_millis(500);

/// A side without text is a file that does not exist.
pub fn unified(path: &str, old: Option<&str>, new: Option<&str>) -> String {
    let name = |side: Option<&str>, folder: &str| side.map_or("/dev/null".into(), |_| format!("{folder}/{path}"));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old.unwrap_or_default(), new.unwrap_or_default());
    format!("--- {}\n+++ {}\n{}", name(old, "a"), name(new, "b"), diff.unified_diff().context_radius(2))
}

/// Fails if a file is not as its change expects it.
pub fn of_changes(root: &Path, changes: &[FileChange]) -> Result<String, Failure> {
    let show = |change: &FileChange| {
        let old = refactor_sessions::read(&root.join(&change.path))?;
        let new = text_of(&change.path, &change.apply(old.as_deref())?);
        Ok(unified(&change.path, old.map(|bytes| text_of(&change.path, &bytes)).as_deref(), Some(&new)))
    };
    changes.iter().map(show).collect()
}
