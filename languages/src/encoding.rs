//! The `encoding` setting. It holds for the whole process, since every reader of source files has to agree on it.

use std::sync::{PoisonError, RwLock};

use encoding_rs::{Encoding, UTF_8};

use crate::syntax::Charset;

static CHOSEN: RwLock<Option<&'static Encoding>> = RwLock::new(None);

/// An empty label chooses none.
pub fn choose(label: &str) {
    *CHOSEN.write().unwrap_or_else(PoisonError::into_inner) = Encoding::for_label(label.as_bytes());
}

/// That of the files which are not in UTF-8, in a language whose files do not declare their own.
pub fn chosen() -> Option<&'static Encoding> {
    *CHOSEN.read().unwrap_or_else(PoisonError::into_inner)
}

/// UTF-8, and the chosen code page only for what is no UTF-8.
pub(crate) fn undeclared(bytes: &[u8]) -> Result<Charset, String> {
    if Encoding::for_bom(bytes).is_some_and(|(marked, _)| marked != UTF_8) {
        return Err("it is in UTF-16, and has to be saved as UTF-8 first".into());
    }
    let encoding = if str::from_utf8(bytes).is_ok() { Some(UTF_8) } else { chosen() };
    let unknown = "it is not in UTF-8, so name its code page with the `encoding` setting, as in \
        encoding = \"windows-1252\" in refactor.toml";
    Ok(Charset { encoding: encoding.ok_or(unknown)?, highest: char::MAX })
}
