//! Has a new scenario file embedded without a clean build.

fn main() {
    println!("cargo::rerun-if-changed=bundled");
}
