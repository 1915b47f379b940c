//! The .NET SDK, and how tests are run with it.

mod frameworks;
mod projects;
mod sdk;
pub(super) mod tool;

use std::path::{Path, PathBuf};

use refactor_schemas::Failure;
use refactor_schemas::change::FileChange;
use refactor_schemas::jobs::TestRun;

use super::CSharp;
use crate::toolchain::{Launch, NewTests, Runtime, TestHabits, TestHome, Toolchain};
use sdk::Sdk;

impl Toolchain for CSharp {
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure> {
        Ok(sdk::find(root, setting)?.dotnet)
    }

    fn inquiry(&self, interpreter: &Path) -> Launch {
        Launch { program: interpreter.into(), args: vec!["--list-runtimes".into()], env: tool::environment() }
    }

    fn runtime(&self, interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure> {
        if !stdout.contains(&format!("Microsoft.NETCore.App {}.", Sdk::of(interpreter)?.major)) {
            let cause = format!("{} has no runtime for its SDK. {stderr}", interpreter.display());
            return Err(sdk::unusable(cause.trim_end()));
        }
        Ok(Runtime { executable: interpreter.into(), frameworks: frameworks::NAMES.map(String::from).into() })
    }

    fn prepare(
        &self,
        interpreter: &Path,
        folder: &Path,
        run: &dyn Fn(&Launch) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        tool::build(&Sdk::of(interpreter)?, folder, run)
    }

    fn environment(&self, _copy: &Path) -> Vec<(String, String)> {
        tool::environment()
    }

    fn is_environment(&self, folder: &Path) -> bool {
        let holds_a_package = |entry: std::fs::DirEntry| {
            entry.path().join(format!("{}.nupkg", entry.file_name().to_string_lossy())).exists()
        };
        folder.ends_with("packages")
            && (folder.join("repositories.config").exists()
                || folder.read_dir().into_iter().flatten().flatten().any(holds_a_package))
    }

    fn caches(&self) -> &'static [&'static str] {
        &[]
    }

    fn test_frameworks(&self) -> &'static [&'static str] {
        &frameworks::NAMES
    }

    /// `dotnet test` needs sockets and packages, which the sandbox does not give unasked, so no command is offered.
    fn test_habits(&self, _root: &Path, _tests: &[String]) -> TestHabits {
        TestHabits { frameworks: Vec::new(), command: String::new() }
    }

    fn test_home(&self, root: &Path, subject: &str) -> Option<TestHome> {
        projects::test_home(root, subject)
    }

    fn enlist(&self, root: &Path, tests: &NewTests) -> Vec<FileChange> {
        projects::enlist(root, tests)
    }

    fn is_test_project(&self, path: &str) -> bool {
        path.strip_suffix(".csproj").is_some_and(|name| name.ends_with("Tests") || name.ends_with("Test"))
    }

    fn listed_source(&self, project: &str, line: &str) -> Option<String> {
        let name = line.trim().strip_prefix("<Compile Include=\"")?.strip_suffix("/>")?.trim_end().strip_suffix('"')?;
        let folder = &project[..project.rfind('/').map_or(0, |slash| slash + 1)];
        project.ends_with(".csproj").then(|| format!("{folder}{}", name.replace('\\', "/")))
    }

    /// The runner tells the framework from the files.
    fn test_launch(&self, interpreter: &Path, _framework: &str, paths: &[String]) -> Result<Launch, Failure> {
        let mut launch = tool::launch(interpreter, "test");
        launch.args.extend_from_slice(paths);
        Ok(launch)
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("dotnet", &[])]
    }

    fn read_test_output(&self, output: &str) -> Result<TestRun, Failure> {
        Ok(frameworks::read_output(output).unwrap_or_default())
    }
}
