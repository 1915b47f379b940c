//! Mock mode: the real commands, driver, machine and journal, with the edges scripted by a scenario.

mod edges;
mod load;
mod play;
#[cfg(test)]
mod properties;
mod score;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use edges::{Cues, script};
pub use load::{is_plain, load, project_files};
use refactor_schemas::Failure;
use refactor_schemas::scenario::Files;
pub use score::{Score, score_all};

/// Where, in a project, a walk through a scenario has its own project. Sessions are mock there and nowhere else, so
/// no file that comes with a project can script a verdict on its code.
pub const FOLDER: &str = ".refactor/mock";

pub fn save_files(root: &Path, files: &Files) -> Result<(), Failure> {
    files.iter().try_for_each(|(path, text)| refactor_sessions::save(&root.join(path), text.as_bytes()))
}
