//! What differs between Unix and Windows. Both modules offer the same names.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod this;

/// Without the `\\?\` that Windows puts in front, which its shell and many programs cannot read.
pub use dunce::canonicalize as real_path;
pub use this::*;
