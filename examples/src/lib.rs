//! The legacy programs that `refactor start --demo` works on.

#[cfg(feature = "test-support")]
mod test_support;

use include_dir::{Dir, include_dir};

#[cfg(feature = "test-support")]
pub use test_support::{chromium, dotnet_variables, node_folder, node_packages, python_with_pytest};

pub struct Demo {
    pub name: &'static str,
    /// The file to work on, among `files`.
    pub target: &'static str,
    pub files: Dir<'static>,
}

/// The first is the default.
pub const DEMOS: &[Demo] = &[
    Demo { name: "python", target: "rentals.py", files: include_dir!("$CARGO_MANIFEST_DIR/python") },
    Demo {
        name: "csharp",
        target: "Parking/Controllers/PermitController.cs",
        files: include_dir!("$CARGO_MANIFEST_DIR/csharp"),
    },
    Demo { name: "javascript", target: "booking.js", files: include_dir!("$CARGO_MANIFEST_DIR/javascript") },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_demo_holds_its_target() {
        for demo in DEMOS {
            assert!(demo.files.get_file(demo.target).is_some(), "{}", demo.name);
        }
    }
}
