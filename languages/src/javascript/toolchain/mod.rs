//! Finding Node.js and running test suites.

mod habits;
mod test_output;

use std::path::{Path, PathBuf};

use refactor_schemas::jobs::TestRun;
use refactor_schemas::{Exit, Failure};

use super::JavaScript;
use crate::toolchain::{Launch, Runtime, TestHabits, Toolchain, on_path, variables_starting_with};

const NODE_TEST: &str = "node:test";
const JEST: &str = "jest";
const MOCHA: &str = "mocha";
const OLDEST: u32 = 20;
/// How the variables start by which a version manager's wrapper chooses the real program.
const WRAPPER_VARIABLES: &[&str] = &["HOME", "XDG_", "NODENV_", "VOLTA_", "ASDF_", "MISE_"];
const INQUIRY: &str = r#"const has = (name) => require("fs").existsSync(`node_modules/${name}/package.json`);
console.log([process.versions.node, process.execPath, ...["jest", "mocha"].filter(has)].join("\n"));"#;

impl Toolchain for JavaScript {
    /// In a project of several languages, the setting may well be for another.
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure> {
        if setting.rsplit(['/', '\\']).next().is_some_and(|name| name.starts_with("node")) {
            let named = Some(root.join(setting)).filter(|path| path.is_file()).or_else(|| on_path(setting));
            return named.ok_or_else(|| unusable(&format!("The interpreter {setting} was not found.")));
        }
        on_path("node").ok_or_else(|| unusable("JavaScript and TypeScript need Node.js, and none was found on PATH."))
    }

    fn inquiry(&self, interpreter: &Path) -> Launch {
        let args = ["--input-type=commonjs", "-e", INQUIRY].map(String::from).into();
        Launch { program: interpreter.into(), args, env: variables_starting_with(WRAPPER_VARIABLES) }
    }

    fn runtime(&self, interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure> {
        let (interpreter, mut lines) = (interpreter.display(), stdout.lines());
        let major = lines.next().and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        match major.zip(lines.next()) {
            None => Err(unusable(format!("{interpreter} does not start as Node.js. {stderr}").trim_end())),
            Some((major, _)) if major < OLDEST => {
                Err(unusable(&format!("{interpreter} is Node.js {major}, which is too old.")))
            }
            Some((_, executable)) => Ok(Runtime {
                executable: executable.into(),
                frameworks: lines.chain([NODE_TEST]).map(String::from).collect(),
            }),
        }
    }

    fn environment(&self, _copy: &Path) -> Vec<(String, String)> {
        [("npm_config_update_notifier", "false"), ("FORCE_COLOR", "0")]
            .map(|(name, value)| (name.into(), value.into()))
            .into()
    }

    fn is_environment(&self, folder: &Path) -> bool {
        folder.ends_with("node_modules") || folder.ends_with("bower_components")
    }

    fn caches(&self) -> &'static [&'static str] {
        &[".nyc_output", "*.tsbuildinfo"]
    }

    fn test_frameworks(&self) -> &'static [&'static str] {
        &[JEST, MOCHA, NODE_TEST]
    }

    fn test_habits(&self, root: &Path, tests: &[String]) -> TestHabits {
        habits::of(root, tests)
    }

    fn test_launch(&self, interpreter: &Path, framework: &str, paths: &[String]) -> Result<Launch, Failure> {
        if !self.test_frameworks().contains(&framework) {
            let cause = format!("{framework:?} is no test framework for JavaScript.");
            return Err(Failure::new(
                Exit::BadInput,
                cause,
                "Set test_framework to \"node:test\", \"jest\" or \"mocha\".",
            ));
        }
        let runner = ["--input-type=commonjs", "-e", include_str!("run.cjs"), framework].map(String::from);
        let paths = paths.iter().map(|path| format!("./{path}"));
        Ok(Launch { program: interpreter.into(), args: runner.into_iter().chain(paths).collect(), env: Vec::new() })
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        &[("node", &[])]
    }

    fn read_test_output(&self, output: &str) -> Result<TestRun, Failure> {
        if let Some(name) = output.lines().find_map(|line| line.strip_prefix("Not installed in this project: ")) {
            let next = format!("Run `npm install --save-dev {name}`, or set test_framework to \"node:test\".");
            return Err(Failure::new(Exit::Unavailable, format!("The project has no {name} in node_modules."), next));
        }
        Ok(test_output::read(output).unwrap_or_default())
    }
}

fn unusable(cause: &str) -> Failure {
    let next = format!("Install Node.js {OLDEST} or later, or name it with --set interpreter=PATH.");
    Failure::new(Exit::Unavailable, cause, next)
}
