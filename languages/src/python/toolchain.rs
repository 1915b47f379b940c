//! Finding the interpreter and running test suites.

use std::path::{Path, PathBuf};

use refactor_schemas::Failure;

use super::Python;
use crate::toolchain::Toolchain;

impl Toolchain for Python {
    fn interpreter(&self, _root: &Path, setting: &str) -> Result<PathBuf, Failure> {
        Ok(if setting.is_empty() { "python3" } else { setting }.into())
    }
}
