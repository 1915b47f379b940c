//! The lab of a command that needs no session.

use std::num::NonZero;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use clap::Args;
use refactor_lab::Lab;
use refactor_languages::language_of;
use refactor_schemas::Failure;
use refactor_schemas::settings::Given;
use refactor_sessions::read;
use serde_json::json;

use super::args::pair;
use super::{Context, overrides};
use crate::config::{self, PROJECT_FILE};
use crate::edges;

#[derive(Args)]
pub struct LabFlags {
    /// Cap the time for each search
    #[arg(long, value_name = "SECONDS")]
    budget: Option<NonZero<u32>>,
    /// Search other inputs. The same seed gives the same result
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Use this many cores. The result does not depend on it
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<u8>>,
    /// Give a setting, overriding refactor.toml
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
}

impl LabFlags {
    pub(super) fn given(&self, context: &Context) -> Result<Given, Failure> {
        let file = read(&context.store.root.join(PROJECT_FILE))?.unwrap_or_default();
        let mut given = config::vocabulary().read_file(PROJECT_FILE, &file)?;
        given.extend(overrides(context, &self.set)?);
        Ok(given)
    }

    /// It has to be known before any source file is read.
    pub(super) fn adopt_encoding(&self, context: &Context) -> Result<(), Failure> {
        overrides(context, &self.set).map(drop)
    }

    /// Flags come first, then the project's file, then what is detected for the source at `subject`.
    pub(super) fn lab(&self, context: &Context, subject: Option<&str>) -> Result<Lab, Failure> {
        let root = &context.store.root;
        let mut given = self.given(context)?;
        if let Some((subject, language)) = subject.zip(subject.and_then(language_of)) {
            let detected =
                refactor_lab::detect(root, language, &config::complete(&given)?.interpreter, context.permits)?;
            let detected = detected.for_subject(root, subject);
            given.entry("test_framework".into()).or_insert(json!(detected.usable_framework()));
            given.entry("test_dir".into()).or_insert(json!(detected.test_dir));
        }
        let usual = edges::lab(root, &config::complete(&given)?, context.permits);
        Ok(Lab {
            seed: self.seed.map_or(usual.seed, u64::from),
            jobs: self.jobs.map_or(usual.jobs, |jobs| jobs.get().into()),
            budget: self.budget.map_or(usual.budget, |seconds| Duration::from_secs(seconds.get().into())),
            ..usual
        })
    }
}

/// The real path, which need not exist: relative if it is in the project, else absolute.
pub(super) fn real_path(context: &Context, typed: &Path) -> String {
    let mut real = PathBuf::new();
    for part in context.folder.join(typed).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = refactor_system::real_path(&real).unwrap_or(real);
        }
    }
    let path = real.strip_prefix(&context.store.root).unwrap_or(&real).to_string_lossy();
    if path.is_empty() { ".".into() } else { path.into() }
}
