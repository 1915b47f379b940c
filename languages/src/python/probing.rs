//! The Python probe, embedded, and the names of the files that it writes.

use std::path::Path;

use heck::ToSnakeCase;
use include_dir::{Dir, include_dir};

use super::{Python, stand_ins};
use crate::probing::{Injected, Probing, Revising};
use crate::toolchain::Launch;

static PROBE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/python/probe");

// The probe's own imports must not find a project file that has the name of a standard module. Its own bytecode is
// kept, for the next probe in the same copy.
const START: &str = "import sys
sys.path[0], sys.dont_write_bytecode = sys.argv[1], False
from refactor_probe.server import main
sys.dont_write_bytecode = True
del sys.path[0]
main()";

impl Probing for Python {
    fn files(&self) -> Vec<(String, &'static [u8])> {
        let files = PROBE.files().map(|file| (format!("refactor_probe/{}", file.path().display()), file.contents()));
        // Python imports this at start-up, if it finds it.
        files.chain([("sitecustomize.py".into(), &b"from refactor_probe.record import start\nstart()\n"[..])]).collect()
    }

    fn launch(&self, interpreter: &Path, tools: &Path) -> Launch {
        let args = vec!["-c".into(), START.into(), tools.display().to_string()];
        Launch { program: interpreter.into(), args, env: vec![("PYTHONPATH".into(), String::new())] }
    }

    fn recorder(&self, copy: &Path, tools: &Path, paths: &[String], log: &Path) -> Option<Vec<(String, String)>> {
        let search_path = std::env::join_paths([tools, copy, &copy.join("src")]).unwrap_or_default();
        let what = serde_json::json!([copy.to_string_lossy(), paths, log.to_string_lossy()]);
        Some(vec![
            ("PYTHONPATH".into(), search_path.to_string_lossy().into()),
            ("REFACTOR_RECORD".into(), what.to_string()),
        ])
    }

    fn reviser(&self, interpreter: &Path, tools: &Path, step: Revising) -> Launch {
        let mut launch = self.launch(interpreter, tools);
        launch.args[1] = START.replace(".server", ".revise");
        launch.args.push(if step == Revising::Watch { "watch" } else { "revise" }.into());
        launch
    }

    fn disturbances(&self) -> [Vec<(String, String)>; 2] {
        [("JST-9", "1"), ("PST8", "2")].map(|(zone, seed)| {
            [("TZ", zone), ("PYTHONHASHSEED", seed), ("PYTHONPATH", "")]
                .map(|(name, value)| (name.into(), value.into()))
                .into()
        })
    }

    fn test_file_name(&self, path: &str, symbol: Option<&str>, copy: u32) -> String {
        let module = module_path(path).strip_prefix("src/").unwrap_or(module_path(path));
        let subject = format!("{module} {}", symbol.unwrap_or_default()).to_snake_case();
        let number = if copy > 1 { format!("_{copy}") } else { String::new() };
        format!("test_{subject}_characterisation{number}.py")
    }

    fn support_file(&self) -> (&'static str, &'static [u8]) {
        ("characterisation_support.py", include_bytes!("probe/support.py"))
    }

    fn pass_stand_ins(&self, tests: &str, injected: &[Injected]) -> Option<String> {
        injected.iter().try_fold(tests.to_owned(), |tests, injected| stand_ins::pass(&tests, injected))
    }

    fn without_stand_ins(&self, tests: &str, parameters: &[&str]) -> Option<String> {
        stand_ins::strip(tests, parameters)
    }

    fn import_word<'a>(&self, path: &'a str) -> &'a str {
        module_path(path).rsplit('/').next().unwrap_or(path)
    }
}

fn module_path(path: &str) -> &str {
    path.strip_suffix("/__init__.py").or(path.strip_suffix(".py")).unwrap_or(path)
}
