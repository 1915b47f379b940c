//! The `encoding` setting. It holds for the whole process, since every reader of source files has to agree on it.

use std::sync::{PoisonError, RwLock};

use encoding_rs::Encoding;

static CHOSEN: RwLock<Option<&'static Encoding>> = RwLock::new(None);

/// An empty label chooses none.
pub fn choose(label: &str) {
    *CHOSEN.write().unwrap_or_else(PoisonError::into_inner) = Encoding::for_label(label.as_bytes());
}

/// That of the files which are not in UTF-8, in a language whose files do not declare their own.
pub fn chosen() -> Option<&'static Encoding> {
    *CHOSEN.read().unwrap_or_else(PoisonError::into_inner)
}
