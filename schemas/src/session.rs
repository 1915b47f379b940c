//! What the orchestrator records about a session itself.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::code::Target;
use crate::settings::Given;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    /// Folders are expanded to their files.
    pub targets: Vec<Target>,
    pub mock: bool,
    /// Settings from `refactor.toml` and `--set`, and those that were detected beyond doubt.
    pub given: Given,
    /// Detected settings, to be offered as answers.
    pub offered: Given,
    /// The test frameworks to choose from.
    pub frameworks: Vec<String>,
    /// The contents of `refactor.toml`, if there is one.
    pub project_file: Option<Digest>,
    /// The nets around whole programs that the project has, if a target is in a language that cannot be probed.
    #[serde(default)]
    pub nets: Vec<String>,
}

/// Stage 0's report.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    pub sessions: Vec<EarlierSession>,
    /// Sessions whose journal cannot be read, each with the reason.
    pub damaged: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EarlierSession {
    pub id: String,
    pub mock: bool,
    pub state: State,
    pub stopped_at: String,
    pub last_activity: DateTime<Utc>,
    pub open_request: Option<String>,
    /// Files that are not as the session last read or wrote them.
    pub changed_since: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Waiting,
    Done,
    Aborted,
    Expired,
    None,
}

/// The digests that drift is measured against.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frozen {
    pub config: Digest,
    pub project_file: Option<Digest>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// Whether the `stages` setting leaves this stage out.
    pub skipped: bool,
    /// Whether the goal has no stage after this one.
    #[serde(default)]
    pub is_last: bool,
}

/// A finished write. The session stores the contents of both sides.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub files: Vec<Replacement>,
    /// Folders that only one of the two sides has, innermost first.
    pub folders: Vec<String>,
}

/// A write that takes another back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undone {
    pub write: Write,
    /// Whether that other wrote a net, a seam or a wrap. An open session then goes back to stage 1.
    pub was_net: bool,
}

/// A side without a digest is a file that does not exist.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    pub path: String,
    pub old: Option<Digest>,
    pub new: Option<Digest>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Voided {
    pub changed: Vec<String>,
}

/// The body of a message whose kind says everything.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

impl Write {
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn reversed(&self) -> Self {
        let swap = |file: &Replacement| Replacement { old: file.new.clone(), new: file.old.clone(), ..file.clone() };
        Self { files: self.files.iter().map(swap).collect(), folders: self.folders.clone() }
    }
}
