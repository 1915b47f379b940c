use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const SHOP: &str = "def f(price):\n    t = price * 17\n    return t + price\n";
pub const SETTINGS: &str = "run = 'sandbox'\ntest_framework = 'unittest'\n";

pub struct Project {
    home: TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

#[derive(Debug)]
pub struct Reply {
    pub exit: i32,
    pub json: Value,
}

impl Project {
    pub fn empty() -> Self {
        let project = Self { home: TempDir::new().unwrap(), variables: Vec::new() };
        fs::create_dir(project.path("")).unwrap();
        project
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        let project = Self::empty();
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// None where there is no .NET.
    pub fn with_dotnet(files: &[(&str, &str)]) -> Option<Self> {
        Some(Self { variables: refactor_examples::dotnet_variables()?.into(), ..Self::of(files) })
    }

    /// None where there is no Node.js.
    pub fn with_node(files: &[(&str, &str)]) -> Option<Self> {
        let path = std::env::join_paths([refactor_examples::node_folder()?, "/usr/bin".into(), "/bin".into()]).unwrap();
        Some(Self { variables: vec![("PATH", path.into())], ..Self::of(files) })
    }

    /// The same for whatever runs this source file.
    pub fn able_to_run(path: &str, files: &[(&str, &str)]) -> Option<Self> {
        match refactor_languages::language_of(path)?.name() {
            "C#" => Self::with_dotnet(files),
            "JavaScript" => Self::with_node(files),
            _ => Some(Self::of(files)),
        }
    }

    /// Starts the demo, approves all that it offers, and leaves its questions open.
    pub fn walk_demo(&self, arguments: &str) -> Reply {
        let step = |line: String| {
            let output = self.command(&line).arg("--json").output().unwrap();
            let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}: {output:?}"));
            Reply { exit: output.status.code().unwrap(), json }
        };
        let mut reply = step(format!("start --set run=sandbox {arguments}"));
        while reply.exit == 4 {
            let is_question = reply.json["pending"]["questions"].as_array().is_some_and(|all| !all.is_empty());
            let command = if is_question { "answer --skip" } else { "approve" };
            reply = step(format!("-C refactor-demo {command} {}", reply.digest()));
        }
        assert_eq!(reply.exit, 0, "{:#}", reply.json);
        reply
    }

    pub fn shop() -> Self {
        let project = Self::empty();
        project.write("shop.py", SHOP);
        project.write("refactor.toml", SETTINGS);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("my café").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_refactor"), line)
    }

    /// Any program, in the project's folder and with its scratch home.
    pub fn program(&self, program: &str, line: &str) -> Command {
        let python = refactor_examples::python_with_pytest();
        let path = std::env::join_paths([python.parent().unwrap(), "/usr/bin".as_ref(), "/bin".as_ref()]).unwrap();
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(self.path(""));
        command.env_clear().env("HOME", self.home.path()).env("TMPDIR", self.home.path()).env("PATH", path);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs with `--json`, and checks the exit code.
    #[track_caller]
    pub fn run(&self, line: &str, exit: i32) -> Reply {
        let output = self.command(line).arg("--json").output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}: {output:?}"));
        let reply = Reply { exit: output.status.code().unwrap(), json };
        assert_eq!(reply.exit, exit, "{line}: {:#}", reply.json);
        reply
    }

    pub fn text(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// Starts at stage 2, leaves the questions open but for `f`, and stops at the plan.
    pub fn plan_rename(&self) -> Reply {
        let asked = self.run("start shop.py --set stages=2 --set steps=naming", 4);
        self.run(&format!("answer {} {}=gross", asked.digest(), asked.id_of("`f`")), 4)
    }

    #[track_caller]
    pub fn approve(&self, reply: &Reply, exit: i32) -> Reply {
        self.run(&format!("approve {}", reply.digest()), exit)
    }

    #[track_caller]
    pub fn answer(&self, reply: &Reply, words: &str, exit: i32) -> Reply {
        self.run(&format!("answer {} {words}", reply.digest()), exit)
    }

    /// Approves stage 1's plan and its net.
    #[track_caller]
    pub fn start_pinned(&self, line: &str) -> Reply {
        self.approve(&self.approve(&self.run(&format!("start {line}"), 4), 4), 4)
    }
}

impl Reply {
    pub fn at(&self, pointer: &str) -> &str {
        self.json.pointer(pointer).and_then(Value::as_str).unwrap_or_else(|| panic!("{pointer}: {:#}", self.json))
    }

    pub fn digest(&self) -> &str {
        &self.at("/pending/digest")[..8]
    }

    pub fn summary(&self) -> &str {
        self.at("/pending/summary")
    }

    /// The id of the question or item that mentions `word`.
    pub fn id_of(&self, word: &str) -> &str {
        let list = |name: &str| self.json["pending"][name].as_array().unwrap();
        let mentions = |one: &&Value| one.get("prompt").unwrap_or(&one["what"]).as_str().unwrap().contains(word);
        let found = list("questions").iter().chain(list("items")).find(mentions);
        found.unwrap_or_else(|| panic!("{word}: {:#}", self.json))["id"].as_str().unwrap()
    }

    /// Edits the copy of a file that a request for a patch has laid out.
    pub fn edit_draft(&self, path: &str, old: &str, new: &str) {
        let draft = PathBuf::from(self.at("/pending/drafts")).join(path);
        let text = fs::read_to_string(&draft).unwrap();
        assert!(text.contains(old), "{old}: {text}");
        fs::write(draft, text.replace(old, new)).unwrap();
    }

    #[track_caller]
    pub fn says(&self, words: &str) {
        assert!(self.json.to_string().contains(words), "{words}: {:#}", self.json);
    }
}
