//! What each language supplies: syntax, spelling, a probe and test templates.

pub mod compiler;
mod csharp;
pub mod encoding;
mod javascript;
pub mod lexical;
mod other;
pub mod phrase;
pub mod probing;
mod python;
pub mod seam;
pub mod syntax;
pub mod toolchain;
pub mod tree;
pub mod wrap;

use std::path::Path;

use compiler::Compiler;
use probing::Probing;
use syntax::Syntax;
use toolchain::Toolchain;

pub const LANGUAGES: &[&dyn Language] = &[&python::Python, &csharp::CSharp, &javascript::JavaScript];

pub trait Language: Sync {
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];
    /// Whether the language's conventions make this path part of a test suite.
    fn is_test(&self, path: &str) -> bool;
    fn syntax(&self) -> &'static dyn Syntax;
    fn toolchain(&self) -> &'static dyn Toolchain;
    fn probing(&self) -> &'static dyn Probing;
    /// Without one, bindings come from the tree.
    fn compiler(&self) -> Option<&'static dyn Compiler> {
        None
    }
}

pub fn language_of(path: &str) -> Option<&'static dyn Language> {
    let extension = Path::new(path).extension()?.to_str()?;
    LANGUAGES.iter().copied().find(|language| language.extensions().contains(&extension))
}

/// Whether a path is part of a test suite, in a supported language or in any other.
pub fn is_test(path: &str) -> bool {
    language_of(path).map_or_else(|| other::is_test(path), |language| language.is_test(path))
}
