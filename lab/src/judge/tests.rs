//! What the pinned tests and the project's own say of a change.

use refactor_schemas::Failure;
use refactor_schemas::jobs::{JudgeJob, TestRun};

use crate::Lab;

pub struct TestOutcome {
    /// After the change.
    pub run: TestRun,
    pub are_newly_red: bool,
    pub doubt: Option<String>,
}

impl Lab {
    pub(super) fn test_outcome(&self, job: &JudgeJob) -> Result<TestOutcome, Failure> {
        let run = self.run_tests(&job.changes, &job.pinned)?;
        if run.green {
            return Ok(TestOutcome { run, are_newly_red: false, doubt: None });
        }
        let before = self.run_tests(&[], &job.pinned)?;
        let are_newly_red =
            before.green || (!before.failed.is_empty() && run.failed.iter().any(|name| !before.failed.contains(name)));
        Ok(TestOutcome {
            run,
            are_newly_red,
            doubt: (!before.green).then(|| "The tests were red before the change.".to_owned()),
        })
    }
}
