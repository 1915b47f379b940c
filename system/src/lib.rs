//! What differs between Unix and Windows. Both modules offer the same names.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod this;

/// Without the `\\?\` that Windows puts in front, which its shell and many programs cannot read.
pub use dunce::canonicalize as real_path;
pub use this::*;

/// The way from `root` to a path under it, as every system's paths are stored: with forward slashes.
pub fn relative(root: &std::path::Path, path: &std::path::Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
