//! Runs the Python probe's own tests.

use std::path::Path;
use std::process::Command;

#[test]
fn the_python_probe_passes_its_own_tests() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/python");
    let mut unittest = Command::new("python3");
    let run =
        unittest.args(["-B", "-m", "unittest", "discover", "-s", "probe_tests"]).current_dir(folder).output().unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !said.contains("Ran 0 tests"), "{said}");
}
