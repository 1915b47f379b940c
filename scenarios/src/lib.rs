//! The scenarios that `refactor mock` comes with.

use include_dir::{Dir, include_dir};

static BUNDLED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/bundled");

/// The name and the text of each, in the order of their names.
pub fn bundled() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    BUNDLED.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents())))
}
