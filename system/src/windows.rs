//! Processes, files and the shell on Windows.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

pub const COMMAND_NOT_FOUND: i32 = 9009;
pub const NULL_DEVICE: &str = "NUL";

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

/// Symbolic links need Developer Mode. Without it, a folder gets a junction and a file a copy.
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    if target.is_dir() {
        symlink_dir(target, path).or_else(|_| junction::create(target, path))
    } else {
        symlink_file(target, path).or_else(|_| fs::copy(target, path).map(drop))
    }
}

pub fn open_to_owner(path: &Path, _is_folder: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[allow(clippy::permissions_set_readonly_false, reason = "the lint is about Unix")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// A file's extension says so here, and not its mode.
pub fn is_program(_about: &Metadata) -> bool {
    false
}

pub fn make_program(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// A new file takes its rights from its folder.
pub fn keep_owner(_file: &File, _like: &Metadata) {}

/// A folder cannot be synced, and NTFS journals its entries.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub fn stamp(about: &Metadata) -> Option<String> {
    Some(format!("{:?}", about.created().ok()?))
}

/// A process cannot be replaced. Ctrl-C has reached its children through the console.
pub fn replace_process(_command: &mut Command) {}

pub fn wait_for_children() {}

pub const SHELL_LINE: [&str; 2] = ["cmd", "/C"];

/// The shell reads its line by rules of its own, so that line must not be quoted as an argument.
pub fn add_arguments(command: &mut Command, arguments: &[impl AsRef<OsStr>]) {
    match arguments {
        [flag, line] if command.get_program() == SHELL_LINE[0] && flag.as_ref() == SHELL_LINE[1] => {
            command.raw_arg(format!("/S /C \"{}\"", line.as_ref().display()))
        }
        _ => command.args(arguments),
    };
}

/// Makes `path` a command that runs `words`, followed by its own arguments.
pub fn write_alias(path: &Path, words: &[&str]) -> io::Result<()> {
    fs::write(path.with_added_extension("cmd"), format!("@\"{}\" %*\r\n", words.join("\" \"")))
}

pub fn has_icu() -> bool {
    true
}
