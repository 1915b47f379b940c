//! The settings of a session.

mod vocabulary;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use vocabulary::flatten;
pub use vocabulary::{Vocabulary, typed};

use crate::consulting::{AdviceSettings, Advisor};

pub const PROJECT_FILE: &str = "refactor.toml";

/// The nearest folder upwards that has the project's file, or is a repository.
pub fn project_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(PROJECT_FILE).is_file() || above.join(".git").exists())
}

/// Some settings, each already checked. A key inside a table is dotted.
pub type Given = BTreeMap<String, Value>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub goal: Goal,
    pub run: Run,
    pub approval: Approval,
    pub granularity: Granularity,
    pub stages: Vec<u8>,
    pub steps: Vec<String>,
    pub test_framework: String,
    pub test_dir: String,
    pub interpreter: String,
    pub test_command: String,
    /// The code page of source files that are not in UTF-8 and cannot declare their own.
    pub encoding: String,
    pub advisor: Advisor,
    pub resume_window: String,
    pub seed: u32,
    pub advice: AdviceSettings,
    pub harness: Harness,
    /// The guidelines of each of the project's own steps, by its name.
    pub own_steps: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Refactor,
    Change,
    Both,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Run {
    Sandbox,
    Ask,
    Manual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    Each,
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Granularity {
    Auto,
    Function,
    Class,
    Module,
    Ask,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Harness {
    pub protect: Vec<String>,
    /// The gate's commands, besides `test_command`.
    pub types: String,
    pub build: String,
    /// The gate's preconditions: ports that nothing may listen on, and commands that must succeed.
    pub free_ports: Vec<u16>,
    pub requires: Vec<String>,
    /// Runs after each edit, with its path in `$FILE`.
    pub quick_check: String,
    /// The file in which commits are to have an entry.
    pub log: String,
    pub instruction_lines: u32,
    /// For a new worktree: paths that are linked to the main checkout's, and commands.
    pub links: Vec<String>,
    pub setup: Vec<String>,
}

impl Default for Harness {
    fn default() -> Self {
        Self {
            protect: vec!["main".into()],
            types: String::new(),
            build: String::new(),
            free_ports: Vec::new(),
            requires: Vec::new(),
            quick_check: String::new(),
            log: String::new(),
            instruction_lines: 200,
            links: Vec::new(),
            setup: Vec::new(),
        }
    }
}

impl Default for Settings {
    /// A session always asks for `run`, and fills in `steps` and `test_framework` from what there is.
    fn default() -> Self {
        Self {
            goal: Goal::Refactor,
            run: Run::Manual,
            approval: Approval::Each,
            granularity: Granularity::Auto,
            stages: vec![1, 2],
            steps: Vec::new(),
            test_framework: String::new(),
            test_dir: "tests".into(),
            interpreter: String::new(),
            test_command: String::new(),
            encoding: String::new(),
            advisor: Advisor::Builtin,
            resume_window: "1h".into(),
            seed: 0,
            advice: AdviceSettings::default(),
            harness: Harness::default(),
            own_steps: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The defaults, with `given` laid over them.
    pub fn with(given: &Given) -> Result<Self, String> {
        let mut all = json!(Self::default());
        for (key, value) in given {
            if let Some(name) = key.strip_prefix(OWN_STEP) {
                all["own_steps"][name] = value.clone();
                continue;
            }
            let slot = all.pointer_mut(&format!("/{}", key.replace('.', "/")));
            *slot.ok_or_else(|| format!("`{key}` is not a setting"))? = value.clone();
        }
        serde_json::from_value(all).map_err(|error| error.to_string())
    }

    pub fn given(&self) -> Given {
        flatten(json!(self))
    }

    pub fn window(&self) -> Duration {
        humantime::parse_duration(&self.resume_window).unwrap_or_default()
    }
}

/// How the key of one of the project's own steps begins.
const OWN_STEP: &str = "own_steps.";
/// The step that a change of behaviour goes by.
pub const CHANGE: &str = "change";
