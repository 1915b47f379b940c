//! Systems other than Linux, where code runs only with `--unconfined`.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

use refactor_system::Group;

use crate::Permits;

pub fn spawn(_: &mut Command, _: &Path, _: &Group, _: Permits) -> Result<io::Result<Child>, String> {
    Err(format!("there is none for {}", std::env::consts::OS))
}

pub struct Warden;

impl Warden {
    pub fn over(_: &Group) -> Self {
        Self
    }
}
