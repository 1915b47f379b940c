//! Cases from the calls that a real run makes.

use std::fs;

use refactor_languages::probing::Case;
use refactor_schemas::{Exit, Failure};

use crate::bench::write_probe;
use crate::sandbox::{self, last_lines};
use crate::suite::COMMAND_DEADLINE;
use crate::{Lab, Scratch, neighbours};

#[derive(Debug, Default)]
pub struct Recording {
    pub(crate) cases: Vec<Case>,
    /// How the command ended, if it failed.
    pub trouble: Option<String>,
}

impl Recording {
    pub fn calls(&self) -> usize {
        self.cases.len()
    }
}

impl Lab {
    /// Runs `command` in `folder` of a scratch copy, and notes its calls into `paths`, which are of one language.
    pub fn record(&self, paths: &[String], folder: &str, command: &str) -> Result<Recording, Failure> {
        let Some(first) = paths.first() else { return Ok(Recording::default()) };
        let (language, scratch) = (neighbours::language(first)?, Scratch::copy_of(&self.root, &[])?);
        write_probe(&scratch, language)?;
        let (mut launch, log) = (self.shell(&scratch, command)?, scratch.tools().join("recorded.jsonl"));
        launch.env.extend(language.probing().recorder(scratch.project(), scratch.tools(), paths, &log).ok_or_else(
            || {
                let cause = format!("Calls into {} cannot be recorded.", language.name());
                Failure::new(Exit::BadInput, cause, "Pin it without a recording.")
            },
        )?);
        let started = sandbox::spawn_in(&scratch.project().join(folder), &scratch, &launch, self.permits)?;
        let finished = started.finish(COMMAND_DEADLINE)?;
        let trouble = (finished.code != Some(0)).then(|| {
            let said = [finished.stdout, finished.stderr].concat();
            format!("The command failed or was stopped:\n{}", last_lines(&String::from_utf8_lossy(&said)))
        });
        let lines = fs::read_to_string(&log).unwrap_or_default();
        let cases: Vec<_> = lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if cases.is_empty() {
            let trouble = trouble.unwrap_or_default();
            let cause = format!("`{command}` made no call into the target that could be recorded. {trouble}");
            let next =
                "Give a command that uses the target. It runs confined, so add --allow-network if it needs that.";
            return Err(Failure::new(Exit::BadInput, cause.trim_end(), next));
        }
        Ok(Recording { cases, trouble })
    }
}
