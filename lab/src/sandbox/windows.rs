//! Process trees, links and the shell on Windows.

use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::Path;
use std::process::{Child, Command};
use std::{fs, io};

use refactor_languages::toolchain::Launch;

pub const COMMAND_NOT_FOUND: i32 = 9009;

/// A process and its descendants, ended when this is dropped.
pub struct Group {
    first: Option<u32>,
}

impl Group {
    pub fn around(_command: &mut Command) -> io::Result<Self> {
        Ok(Self { first: None })
    }

    pub fn started(&mut self, child: &Child) {
        self.first = Some(child.id());
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(first) = self.first {
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &first.to_string()]).output();
        }
    }
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    if target.is_dir() { symlink_dir(target, path) } else { symlink_file(target, path) }
}

pub fn open_to_owner(path: &Path, _is_folder: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[allow(clippy::permissions_set_readonly_false, reason = "the lint is about Unix")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

pub fn shell(line: &str) -> Launch {
    Launch { program: "cmd".into(), args: vec!["/C".into(), line.into()], env: Vec::new() }
}

/// Makes `path` a command that runs `words`, followed by its own arguments.
pub fn write_alias(path: &Path, words: &[&str]) -> io::Result<()> {
    fs::write(path.with_added_extension("cmd"), format!("@\"{}\" %*\r\n", words.join("\" \"")))
}
