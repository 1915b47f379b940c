//! The JavaScript probe, embedded, and the names of the files that it writes.

use std::path::Path;

use heck::ToKebabCase;
use include_dir::{Dir, include_dir};

use super::JavaScript;
use crate::probing::{Injected, Probing, Revising};
use crate::toolchain::Launch;

static PROBE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/javascript/probe");
const FOLDER: &str = "refactor-probe";
pub const SUPPORT: &str = "characterisation-support.cjs";

fn start(interpreter: &Path, tools: &Path, file: &str) -> Launch {
    // The first flag opens the parser that Node.js has built in. The second makes a greedy case end quickly.
    let flags = ["--expose-internals", "--max-old-space-size=400", "--no-warnings"].map(String::from);
    let script = tools.join(FOLDER).join(file).display().to_string();
    Launch { program: interpreter.into(), args: flags.into_iter().chain([script]).collect(), env: Vec::new() }
}

impl Probing for JavaScript {
    fn files(&self) -> Vec<(String, &'static [u8])> {
        PROBE.files().map(|file| (format!("{FOLDER}/{}", file.path().display()), file.contents())).collect()
    }

    fn launch(&self, interpreter: &Path, tools: &Path) -> Launch {
        start(interpreter, tools, "server.cjs")
    }

    fn recorder(&self, copy: &Path, tools: &Path, paths: &[String], log: &Path) -> Option<Vec<(String, String)>> {
        let what = serde_json::json!([copy.to_string_lossy(), paths, log.to_string_lossy()]);
        let script = serde_json::json!(tools.join(FOLDER).join("record.cjs").to_string_lossy());
        Some(vec![("NODE_OPTIONS".into(), format!("--require {script}")), ("REFACTOR_RECORD".into(), what.to_string())])
    }

    fn reviser(&self, interpreter: &Path, tools: &Path, step: Revising) -> Launch {
        let mut launch = start(interpreter, tools, "revise.cjs");
        let step = if step == Revising::Watch { "watch" } else { "revise" };
        launch.args.extend([tools.display().to_string(), step.into()]);
        launch
    }

    fn disturbances(&self) -> [Vec<(String, String)>; 2] {
        ["Asia/Tokyo", "America/Los_Angeles"].map(|zone| vec![("TZ".into(), zone.into())])
    }

    fn test_file_name(&self, path: &str, symbol: Option<&str>, copy: u32) -> String {
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let stem = stem.strip_suffix("/index").unwrap_or(stem);
        let subject = format!("{} {}", stem.rsplit('/').next().unwrap_or(stem), symbol.unwrap_or_default());
        let number = if copy > 1 { format!("-{copy}") } else { String::new() };
        let extension = if matches!(extension, "mjs" | "cjs") { extension } else { "js" };
        format!("{}.characterisation{number}.test.{extension}", subject.to_kebab_case())
    }

    fn support_file(&self) -> (&'static str, &'static [u8]) {
        (SUPPORT, include_bytes!("probe/support.cjs"))
    }

    /// What a test replaces stays replaced behind a new parameter, so the test needs no edit.
    fn pass_stand_ins(&self, _tests: &str, _injected: &[Injected]) -> Option<String> {
        None
    }

    fn without_stand_ins(&self, tests: &str, _parameters: &[&str]) -> Option<String> {
        Some(tests.to_owned())
    }

    fn import_word<'a>(&self, path: &'a str) -> &'a str {
        super::import_word(path)
    }
}
