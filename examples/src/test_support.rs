//! What the workspace's tests need beyond Rust and Python.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The application example imports `requests`.
const PACKAGES: [&str; 2] = ["pytest==8.3.5", "requests==2.34.2"];

/// The interpreter of a virtual environment under `target/`, which the first caller makes while others wait.
pub fn python_with_pytest() -> PathBuf {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let environment = target.join(PACKAGES.join("-").replace("==", "-"));
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let complete = environment.join("complete");

    fs::create_dir_all(&target).expect("target/ can be made");
    let lock = File::create(target.join("pytest.lock")).expect("target/ is writable");
    lock.lock().expect("target/ supports locks");
    if !complete.exists() || !python.exists() {
        run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&environment));
        run(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).args(PACKAGES));
        File::create(complete).expect("the environment is writable");
    }
    python
}

/// The variables with which the product finds .NET, and keeps what it builds for it under `target/`. Without .NET the
/// test is to be skipped, unless `REQUIRE_DOTNET` is set.
pub fn dotnet_variables() -> Option<[(&'static str, PathBuf); 2]> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::var_os("DOTNET_ROOT").map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let mut homes = folders.filter_map(|folder| Some(folder.join("dotnet").canonicalize().ok()?.parent()?.to_owned()));
    let Some(home) = homes.find(|home| home.join("sdk").is_dir()) else {
        assert!(env::var_os("REQUIRE_DOTNET").is_none(), "no .NET SDK is in DOTNET_ROOT or on PATH");
        // Unlike `eprintln!`, this shows in a run that passes.
        let _ = io::stderr().write_all(b"skipped: a test that needs the .NET SDK, which .ci/run installs\n");
        return None;
    };
    let cache = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("cache");
    Some([("DOTNET_ROOT", home), ("XDG_CACHE_HOME", cache)])
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&said));
}
