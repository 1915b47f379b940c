//! Trust in a project's settings file. It is recorded outside the project, so that no project can bring it along.

use std::env;
use std::path::{Path, PathBuf};

use refactor_schemas::{Digest, Exit, Failure};
use refactor_sessions::{FORMAT, digest_of, read, save};
use serde_json::json;

use super::Output;
use crate::config::{self, PROJECT_FILE};
use crate::screens::Page;

pub fn trust(root: &Path) -> Result<Output, Failure> {
    let bytes = read(&root.join(PROJECT_FILE))?.ok_or_else(|| {
        Failure::new(Exit::BadInput, format!("{} has no {PROJECT_FILE}.", root.display()), "Write one first.")
    })?;
    config::vocabulary().read_file(PROJECT_FILE, &bytes)?;
    let path = record_path(root).ok_or_else(|| {
        Failure::new(Exit::Unavailable, "There is no home folder to record trust in.", "Set XDG_STATE_HOME or HOME.")
    })?;
    let digest = Digest::of(bytes);
    save(&path, record(root, &digest).as_bytes())?;
    let page =
        Page::of(&format!("{PROJECT_FILE} is trusted until it changes. To withdraw that, delete {}.", path.display()));
    Ok(Output::done(json!({"trusted": digest, "record": path.to_string_lossy()}), page))
}

pub fn is_trusted(root: &Path) -> Result<bool, Failure> {
    let (Some(path), Some(digest)) = (record_path(root), digest_of(&root.join(PROJECT_FILE))?) else {
        return Ok(false);
    };
    Ok(read(&path).ok().flatten().is_some_and(|stored| stored == record(root, &digest).as_bytes()))
}

fn record(root: &Path, digest: &Digest) -> String {
    format!("{:#}\n", json!({"format": FORMAT, "project": root.to_string_lossy(), "digest": digest}))
}

fn record_path(root: &Path) -> Option<PathBuf> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(state.join(format!("refactor/trusted/{}.json", Digest::of(root.as_os_str().as_encoded_bytes()))))
}
