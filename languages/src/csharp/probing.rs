//! How the C# probe is started, and the names of the files that it writes.

use std::path::Path;

use heck::ToUpperCamelCase;

use super::CSharp;
use super::toolchain::tool;
use crate::probing::{Injected, Probing, Revising};
use crate::toolchain::Launch;

/// In hexadecimal bytes. An input that asks for a huge array then fails at once.
const HEAP_LIMIT: &str = "30000000";

impl Probing for CSharp {
    /// The probe is part of the tool, which is compiled into the cache.
    fn files(&self) -> Vec<(String, &'static [u8])> {
        Vec::new()
    }

    fn launch(&self, interpreter: &Path, _tools: &Path) -> Launch {
        let mut launch = tool::launch(interpreter, "probe");
        launch.env.push(("DOTNET_GCHeapHardLimit".into(), HEAP_LIMIT.into()));
        launch
    }

    fn recorder(&self, _copy: &Path, _tools: &Path, _paths: &[String], _log: &Path) -> Option<Vec<(String, String)>> {
        None
    }

    fn reviser(&self, interpreter: &Path, tools: &Path, step: Revising) -> Launch {
        let mut launch = tool::launch(interpreter, "revise");
        launch
            .args
            .extend([tools.display().to_string(), if step == Revising::Watch { "watch" } else { "revise" }.into()]);
        launch
    }

    /// Hash order differs from process to process by itself.
    fn disturbances(&self) -> [Vec<(String, String)>; 2] {
        ["Asia/Tokyo", "America/Los_Angeles"].map(|zone| vec![("TZ".into(), zone.into())])
    }

    fn test_file_name(&self, path: &str, symbol: Option<&str>, copy: u32) -> String {
        let class = self.import_word(path);
        let member = symbol.map(|symbol| symbol.strip_prefix(class).unwrap_or(symbol)).unwrap_or_default();
        let number = if copy > 1 { copy.to_string() } else { String::new() };
        format!("{}Characterisation{number}Tests.cs", format!("{class} {member}").to_upper_camel_case())
    }

    fn support_file(&self) -> (&'static str, &'static [u8]) {
        ("CharacterisationSupport.cs", include_bytes!("tool/Probe/Support/Outside.cs"))
    }

    /// What a test replaces stays replaced behind a new seam, so the test needs no edit.
    fn pass_stand_ins(&self, _tests: &str, _injected: &[Injected]) -> Option<String> {
        None
    }

    fn without_stand_ins(&self, tests: &str, _parameters: &[&str]) -> Option<String> {
        Some(tests.to_owned())
    }

    /// By convention a file has the name of its class.
    fn import_word<'a>(&self, path: &'a str) -> &'a str {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.split('.').next().unwrap_or(name)
    }
}
