//! Facts about code, and the refactorings: text in, byte edits or a refusal out.

mod batch;
mod bindings;
mod blockers;
mod classes;
mod constant;
mod file;
mod fragments;
mod literals;
mod meaning;
mod names_only;
mod node;
mod project;
mod rename;
mod source;
mod words;

pub use batch::{Batch, add_rename, apply_all, check};
pub use bindings::Binding;
pub use constant::{Constant, constants};
pub use file::File;
pub use fragments::{fragments, functions};
pub use literals::Purpose;
pub use meaning::Meaning;
pub use names_only::only_names_changed;
pub use node::Node;
pub use project::Project;
pub use refactor_languages::syntax::Table;
pub use refactor_languages::tree::{Kind, Passing, Role};
pub use source::text_of;
pub use words::{says_nothing, spelt_out, words_of};
