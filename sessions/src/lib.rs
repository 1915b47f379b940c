//! The journal, its lock, stored contents and undo.

mod disk;
mod journal;
mod session;
mod store;
mod write;

pub use disk::{digest_of, read, remove, save};
pub use journal::Entry;
pub use session::Session;
pub use store::{Lock, Store};

/// The version of everything that is stored under `.refactor`.
pub const FORMAT: u32 = 1;
