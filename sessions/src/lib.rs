//! The journal, its lock, stored contents and undo.

mod disk;
#[cfg(debug_assertions)]
mod fault;
mod journal;
mod session;
mod store;
mod write;

pub use disk::{create, digest_of, inside, read, remove, save};
pub use journal::Entry;
pub use session::Session;
pub use store::{Lock, Store};
pub use write::hold_writes;

/// The version of everything that is stored under `.refactor`.
pub const FORMAT: u32 = 1;
