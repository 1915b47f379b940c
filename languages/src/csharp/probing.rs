//! The C# probe, embedded, and the names of the files that it writes.
#![allow(unused_variables)]

use std::path::Path;

use super::CSharp;
use crate::probing::{Injected, Probing, Revising};
use crate::toolchain::Launch;

impl Probing for CSharp {
    fn files(&self) -> Vec<(String, &'static [u8])> {
        todo!()
    }

    fn launch(&self, interpreter: &Path, tools: &Path) -> Launch {
        todo!()
    }

    fn recorder(&self, copy: &Path, tools: &Path, paths: &[String], log: &Path) -> Vec<(String, String)> {
        todo!()
    }

    fn reviser(&self, interpreter: &Path, tools: &Path, step: Revising) -> Launch {
        todo!()
    }

    fn disturbances(&self) -> [Vec<(String, String)>; 2] {
        todo!()
    }

    fn test_file_name(&self, path: &str, symbol: Option<&str>, copy: u32) -> String {
        todo!()
    }

    fn support_file(&self) -> (&'static str, &'static [u8]) {
        ("RefactorSupport.cs", b"")
    }

    fn pass_stand_ins(&self, tests: &str, injected: &[Injected]) -> Option<String> {
        todo!()
    }

    fn without_stand_ins(&self, tests: &str, parameters: &[&str]) -> Option<String> {
        todo!()
    }

    fn import_word<'a>(&self, path: &'a str) -> &'a str {
        todo!()
    }
}
