//! C#, through the .NET SDK.

mod analysis;
mod probing;
mod syntax;
mod toolchain;

use crate::Language;
use crate::compiler::Compiler;
use crate::probing::Probing;
use crate::syntax::Syntax;
use crate::toolchain::Toolchain;

pub struct CSharp;

impl Language for CSharp {
    fn name(&self) -> &'static str {
        "C#"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cs"]
    }

    fn is_test(&self, path: &str) -> bool {
        let names_tests =
            |name: &str| name.ends_with("Test") || name.ends_with("Tests") || matches!(name, "test" | "tests");
        path.strip_suffix(".cs").unwrap_or(path).split('/').any(names_tests)
    }

    fn syntax(&self) -> &'static dyn Syntax {
        &CSharp
    }

    fn probing(&self) -> &'static dyn Probing {
        &CSharp
    }

    fn compiler(&self) -> Option<&'static dyn Compiler> {
        Some(&CSharp)
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &CSharp
    }
}
