//! Python 3.8 and later.

mod probing;
mod stand_ins;
mod syntax;
mod toolchain;

use crate::Language;
use crate::probing::Probing;
use crate::syntax::Syntax;
use crate::toolchain::Toolchain;

pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn is_test(&self, path: &str) -> bool {
        let mut parts = path.strip_suffix(".py").unwrap_or(path).rsplit('/');
        let stem = parts.next().unwrap_or_default();
        matches!(stem, "test" | "tests" | "conftest" | "characterisation_support")
            || stem.starts_with("test_")
            || stem.ends_with("_test")
            || stem.ends_with("_tests")
            || parts.any(|folder| matches!(folder, "test" | "tests"))
    }

    fn syntax(&self) -> &'static dyn Syntax {
        &Python
    }

    fn probing(&self) -> &'static dyn Probing {
        &Python
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &Python
    }
}
