//! How a language's programs and tests are started. Nothing here starts them: the lab does, confined.

use std::path::{Path, PathBuf};

use refactor_schemas::Failure;

/// A program to start in the scratch copy.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

pub trait Toolchain: Sync {
    /// The `interpreter` setting, else the project's own environment, else the one on PATH.
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure>;
}
