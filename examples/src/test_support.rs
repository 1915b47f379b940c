//! What the workspace's tests need beyond Rust and Python.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The application example imports `requests`.
const PACKAGES: [&str; 2] = ["pytest==8.3.5", "requests==2.34.2"];

const NODE_PACKAGES: [&str; 3] = ["jest@30.5.2", "mocha@12.0.3", "typescript@5.9.3"];

/// The interpreter of a virtual environment under `target/`, which the first caller makes while others wait.
pub fn python_with_pytest() -> PathBuf {
    let python = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    installed(&PACKAGES, python, |environment| {
        run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(environment));
        run(Command::new(environment.join(python)).args(["-m", "pip", "install", "--quiet"]).args(PACKAGES));
    })
}

/// A `node_modules` under `target/`, with the test frameworks and TypeScript.
pub fn node_packages() -> PathBuf {
    installed(&NODE_PACKAGES, "node_modules", |folder| {
        let quietly = ["install", "--silent", "--no-package-lock", "--no-audit", "--no-fund", "--prefix"];
        run(Command::new("npm").args(quietly).arg(folder).args(NODE_PACKAGES));
    })
}

/// The path of `part` in a folder that `install` fills once.
fn installed(packages: &[&str], part: &str, install: impl FnOnce(&Path)) -> PathBuf {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let name = packages.join("-").replace("==", "-");
    let (folder, complete) = (target.join(&name), target.join(&name).join("complete"));
    fs::create_dir_all(&folder).expect("target/ can be made");
    let lock = File::create(target.join(name + ".lock")).expect("target/ is writable");
    lock.lock().expect("target/ supports locks");
    if !complete.exists() || !folder.join(part).exists() {
        install(&folder);
        File::create(complete).expect("the folder is writable");
    }
    folder.join(part)
}

/// The folder on PATH that has Node.js. Without one the test is to be skipped, unless `REQUIRE_NODE` is set.
pub fn node_folder() -> Option<PathBuf> {
    folder_with("node").or_else(|| skip("REQUIRE_NODE", "Node.js"))
}

/// The browser. Without one the test is to be skipped, unless `REQUIRE_CHROMIUM` is set.
pub fn chromium() -> Option<PathBuf> {
    folder_with("chromium").map(|folder| folder.join("chromium")).or_else(|| skip("REQUIRE_CHROMIUM", "Chromium"))
}

fn folder_with(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).find(|folder| folder.join(program).is_file())
}

fn skip<T>(variable: &str, missing: &str) -> Option<T> {
    assert!(env::var_os(variable).is_none(), "{missing} was not found");
    // Unlike `eprintln!`, this shows in a run that passes.
    let _ = writeln!(io::stderr(), "skipped: a test that needs {missing}");
    None
}

/// The variables with which the product finds .NET, and keeps what it builds for it under `target/`. Without .NET the
/// test is to be skipped, unless `REQUIRE_DOTNET` is set.
pub fn dotnet_variables() -> Option<[(&'static str, PathBuf); 2]> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::var_os("DOTNET_ROOT").map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let mut homes = folders.filter_map(|folder| Some(folder.join("dotnet").canonicalize().ok()?.parent()?.to_owned()));
    let home = homes.find(|home| home.join("sdk").is_dir()).or_else(|| skip("REQUIRE_DOTNET", "the .NET SDK"))?;
    let cache = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("cache");
    Some([("DOTNET_ROOT", home), ("XDG_CACHE_HOME", cache)])
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&said));
}
