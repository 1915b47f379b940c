//! Which .NET SDK is used, and where its parts are.

use std::path::{Path, PathBuf};
use std::{env, fs};

use refactor_schemas::{Exit, Failure};

const OLDEST: u32 = 8;

pub struct Sdk {
    pub dotnet: PathBuf,
    /// The folder of the compiler and its libraries.
    pub compiler: PathBuf,
    /// The folder of the standard library's reference assemblies.
    pub references: PathBuf,
    pub major: u32,
}

/// The `dotnet` that the setting names, else the one in `DOTNET_ROOT`, else the one on PATH.
pub fn find(root: &Path, setting: &str) -> Result<Sdk, Failure> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = || env::split_paths(&path).filter(|folder| folder.is_absolute());
    if setting.is_empty() {
        let home = env::var_os("DOTNET_ROOT").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let found = home.into_iter().chain(on_path()).find_map(|folder| Sdk::at(&folder));
        return found.ok_or_else(|| unusable("C# needs the .NET SDK, and none was found in DOTNET_ROOT or on PATH."));
    }
    let named = match setting.strip_prefix("~/").zip(env::home_dir()) {
        Some((in_home, home)) => home.join(in_home),
        None => root.join(setting),
    };
    let commands = on_path().filter(|_| !setting.contains(std::path::is_separator)).map(|folder| folder.join(setting));
    commands.chain([named]).find_map(|path| Sdk::at(&path)).ok_or_else(|| not_an_sdk(Path::new(setting)))
}

impl Sdk {
    pub fn of(dotnet: &Path) -> Result<Self, Failure> {
        Self::at(dotnet).ok_or_else(|| not_an_sdk(dotnet))
    }

    /// The newest SDK of the program at `path`, or of the one in that folder.
    fn at(path: &Path) -> Option<Self> {
        let program = if path.is_dir() { path.join(format!("dotnet{}", env::consts::EXE_SUFFIX)) } else { path.into() };
        let dotnet = refactor_system::real_path(program).ok()?;
        let home = dotnet.parent()?;
        let packs = versions(&home.join("packs/Microsoft.NETCore.App.Ref"));
        versions(&home.join("sdk")).into_iter().find_map(|(version, folder)| {
            let major = *version.first().filter(|major| **major >= OLDEST)?;
            let (_, pack) = packs.iter().find(|(version, _)| version.first() == Some(&major))?;
            let (compiler, references) = (folder.join("Roslyn/bincore"), pack.join(format!("ref/net{major}.0")));
            compiler.join("csc.dll").is_file().then(|| Self { dotnet: dotnet.clone(), compiler, references, major })
        })
    }

    /// Without the ICU library, .NET only starts if it is told to treat all cultures alike.
    pub fn knows_cultures(&self) -> bool {
        refactor_system::has_icu()
    }
}

/// The folders that are named for versions, newest first.
fn versions(parent: &Path) -> Vec<(Vec<u32>, PathBuf)> {
    let numbers = |name: &str| name.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|it| (numbers(&it.file_name().to_string_lossy()), it.path())).collect();
    found.sort_by(|one, other| other.cmp(one));
    found
}

fn not_an_sdk(path: &Path) -> Failure {
    unusable(&format!("The interpreter {} is not the `dotnet` of an SDK, version {OLDEST} or later.", path.display()))
}

pub fn unusable(cause: &str) -> Failure {
    let next = format!(
        "Install the .NET SDK {OLDEST} or later (https://dot.net), and put `dotnet` on PATH or its folder in DOTNET_ROOT."
    );
    Failure::new(Exit::Unavailable, cause, next)
}
