//! The embedded C# program. It is compiled once for each SDK, into the user's cache.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, io};

use include_dir::{Dir, File, include_dir};
use refactor_schemas::{Digest, Exit, Failure};
use serde_json::json;

use super::sdk::{self, Sdk};
use crate::toolchain::Launch;

static TOOL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/csharp/tool");
static SOURCES: LazyLock<Vec<&File>> = LazyLock::new(|| files_in(&TOOL));
static DIGEST: LazyLock<Digest> = LazyLock::new(|| {
    Digest::of_json(&SOURCES.iter().map(|file| (file.path(), Digest::of(file.contents()))).collect::<Vec<_>>())
});

const ASSEMBLY: &str = "refactor-csharp.dll";
const CONFIGURATION: &str = "refactor-csharp.runtimeconfig.json";
/// Files with this ending are texts that the program reads, by their file name.
const RESOURCE: &str = "txt";

/// Starts a subcommand of the program, which the lab has built by the time it names `dotnet`.
pub fn launch(dotnet: &Path, subcommand: &str) -> Launch {
    let folder = Sdk::of(dotnet).and_then(|sdk| cached(&sdk)).unwrap_or_default();
    let args = vec![folder.join(ASSEMBLY).display().to_string(), subcommand.into()];
    Launch { program: dotnet.into(), args, env: environment() }
}

/// For a subcommand that runs none of the user's code, and so needs no sandbox. Since a project's file can give the
/// `interpreter` setting, only the machine's own SDK will do.
pub fn launch_installed(subcommand: &str) -> Result<Launch, Failure> {
    let sdk = sdk::find(Path::new(""), "")?;
    let folder = tempfile::tempdir().map_err(|error| Failure::io("write to", &env::temp_dir(), &error))?;
    build(&sdk, folder.path(), &|launch| {
        let output = Command::new(&launch.program).args(&launch.args).envs(launch.env.iter().cloned()).output();
        let output = output.map_err(|error| Failure::io("start", &launch.program, &error))?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    })?;
    Ok(launch(&sdk.dotnet, subcommand))
}

/// Fills the cache if need be. `run` may write in `folder`, and returns what its program said.
pub fn build(sdk: &Sdk, folder: &Path, run: &dyn Fn(&Launch) -> Result<String, Failure>) -> Result<(), Failure> {
    let cache = cached(sdk)?;
    let assembly = cache.join(ASSEMBLY);
    if assembly.exists() {
        return Ok(());
    }
    let unwritable = |error: io::Error| {
        let cause = format!("Cannot write to {}: {error}.", cache.display());
        Failure::new(Exit::Unavailable, cause, "Set XDG_CACHE_HOME to a writable folder.")
    };
    let lock = fs::create_dir_all(&cache).and_then(|()| fs::File::create(cache.join("lock"))).map_err(unwritable)?;
    lock.lock().map_err(unwritable)?;
    if assembly.exists() {
        return Ok(());
    }
    let said = run(&compilation(sdk, folder).map_err(|error| Failure::io("write to", folder, &error))?)?;
    let Ok(built) = fs::read(folder.join(ASSEMBLY)) else {
        let cause = format!("{} could not compile the support for C#. {said}", sdk.dotnet.display());
        return Err(sdk::unusable(cause.trim_end()));
    };
    // The assembly comes last and whole, since it marks the cache as complete.
    let partial = assembly.with_extension("partial");
    fs::write(cache.join(CONFIGURATION), configuration(sdk))
        .and_then(|()| fs::write(&partial, built))
        .and_then(|()| fs::rename(&partial, &assembly))
        .map_err(unwritable)
}

/// The sandbox allows neither the debugger's socket nor the huge file behind double-mapped code.
pub fn environment() -> Vec<(String, String)> {
    [
        ("DOTNET_EnableDiagnostics", "0"),
        ("DOTNET_EnableWriteXorExecute", "0"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_NOLOGO", "1"),
        ("REFACTOR_ENCODING", crate::encoding::chosen().map_or("", |encoding| encoding.name())),
    ]
    .map(|(name, value)| (name.into(), value.into()))
    .into()
}

fn cached(sdk: &Sdk) -> Result<PathBuf, Failure> {
    let given = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = given.or_else(|| Some(env::home_dir()?.join(".cache"))).ok_or_else(|| {
        Failure::new(Exit::Unavailable, "There is no home folder for a cache.", "Set XDG_CACHE_HOME or HOME.")
    })?;
    let key = Digest::of(format!("{} {} {}", *DIGEST, sdk.dotnet.display(), configuration(sdk)));
    Ok(cache.join("refactor/csharp").join(&key.as_str()[..32]))
}

fn configuration(sdk: &Sdk) -> String {
    let properties = json!({
        "Refactor.Compiler": sdk.compiler.to_string_lossy(),
        "Refactor.References": sdk.references.to_string_lossy(),
        "System.GC.Concurrent": false,
        "System.Globalization.Invariant": !sdk.knows_cultures(),
        "System.Globalization.PredefinedCulturesOnly": false,
        "System.Runtime.TieredPGO": false,
    });
    let framework = json!({ "name": "Microsoft.NETCore.App", "version": format!("{}.0.0", sdk.major) });
    json!({ "runtimeOptions": { "framework": framework, "configProperties": properties } }).to_string()
}

/// Writes the sources to `folder`, and returns the compiler's command.
fn compilation(sdk: &Sdk, folder: &Path) -> io::Result<Launch> {
    let quoted = |option: &str, path: &Path| format!("{option}\"{}\"", path.display());
    let mut options =
        vec!["-nologo -optimize -nullable:enable -warn:0".into(), quoted("-out:", &folder.join(ASSEMBLY))];
    let roslyn = ["Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"].map(|it| sdk.compiler.join(it));
    let standard = fs::read_dir(&sdk.references)?.flatten().map(|entry| entry.path());
    let libraries = standard.filter(|path| path.extension().is_some_and(|it| it == "dll")).chain(roslyn);
    options.extend(libraries.map(|path| quoted("-reference:", &path)));
    for file in SOURCES.iter() {
        let path = folder.join("csharp").join(file.path());
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, file.contents())?;
        match path.extension().and_then(|it| it.to_str()) {
            Some("cs") => options.push(quoted("", &path)),
            Some(RESOURCE) => options.push(quoted("-resource:", &path)),
            _ => {}
        }
    }
    let response = folder.join("csharp.rsp");
    fs::write(&response, options.join("\n"))?;
    let mut env = environment();
    let quick = [("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"), ("DOTNET_gcServer", "0"), ("DOTNET_TieredPGO", "0")];
    env.extend(quick.map(|(name, value)| (name.into(), value.into())));
    let args = vec![sdk.compiler.join("csc.dll").display().to_string(), format!("@{}", response.display())];
    Ok(Launch { program: sdk.dotnet.clone(), args, env })
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}
