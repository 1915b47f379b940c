//! JavaScript and TypeScript, through Node.js. They are one language here, since their files use each other.

mod probing;
mod syntax;
mod toolchain;

use crate::Language;
use crate::probing::Probing;
use crate::syntax::Syntax;
use crate::toolchain::Toolchain;

const EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"];

pub struct JavaScript;

impl Language for JavaScript {
    fn name(&self) -> &'static str {
        "JavaScript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        EXTENSIONS
    }

    fn is_test(&self, path: &str) -> bool {
        let mut parts = path.rsplit_once('.').map_or(path, |(stem, _)| stem).rsplit('/');
        let stem = parts.next().unwrap_or_default();
        matches!(stem.rsplit(['.', '-', '_']).next(), Some("test" | "tests" | "spec"))
            || stem.starts_with("test-")
            || stem.starts_with("test_")
            || stem == "characterisation-support"
            || parts.any(|folder| matches!(folder, "test" | "tests" | "spec" | "__tests__" | "__mocks__"))
    }

    fn syntax(&self) -> &'static dyn Syntax {
        &JavaScript
    }

    fn probing(&self) -> &'static dyn Probing {
        &JavaScript
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &JavaScript
    }
}

/// The word that any import of the file has: the last of its name, or of its folder's for an index.
fn import_word(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let stem = stem.strip_suffix("/index").unwrap_or(stem);
    stem.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty()).unwrap_or(stem)
}
