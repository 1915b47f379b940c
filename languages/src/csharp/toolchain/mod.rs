//! The .NET SDK, and how tests are run with it.
#![allow(unused_variables)]

use std::path::{Path, PathBuf};

use refactor_schemas::Failure;
use refactor_schemas::jobs::TestRun;

use super::CSharp;
use crate::toolchain::{Launch, Runtime, TestHabits, Toolchain};

impl Toolchain for CSharp {
    fn interpreter(&self, root: &Path, setting: &str) -> Result<PathBuf, Failure> {
        todo!()
    }

    fn inquiry(&self, interpreter: &Path) -> Launch {
        todo!()
    }

    fn runtime(&self, interpreter: &Path, stdout: &str, stderr: &str) -> Result<Runtime, Failure> {
        todo!()
    }

    fn environment(&self, copy: &Path) -> Vec<(String, String)> {
        todo!()
    }

    fn is_environment(&self, folder: &Path) -> bool {
        todo!()
    }

    fn caches(&self) -> &'static [&'static str] {
        todo!()
    }

    fn test_frameworks(&self) -> &'static [&'static str] {
        todo!()
    }

    fn test_habits(&self, root: &Path, tests: &[String]) -> TestHabits {
        todo!()
    }

    fn test_launch(&self, interpreter: &Path, framework: &str, paths: &[String]) -> Result<Launch, Failure> {
        todo!()
    }

    fn aliases(&self) -> &'static [(&'static str, &'static [&'static str])] {
        todo!()
    }

    fn read_test_output(&self, output: &str) -> Result<TestRun, Failure> {
        todo!()
    }
}
