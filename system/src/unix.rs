//! Processes, files and the shell on Linux, macOS and any other Unix.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, getrlimit, kill_process_group, setrlimit, wait};

pub const COMMAND_NOT_FOUND: i32 = 127;
pub const NULL_DEVICE: &str = "/dev/null";
const SHELL: &str = "/bin/sh";

/// The cap is on data, not address space, of which many runtimes reserve far more than they use.
const LIMITS: [(Resource, u64); 3] = [(Resource::Data, 2 << 30), (Resource::Fsize, 256 << 20), (Resource::Core, 0)];

/// A process group that ends when this is dropped or this process dies.
///
/// Its leader is a shell that reads a pipe from this process. The pipe closes even on SIGKILL, and the shell then
/// kills the group. Until the shell is reaped, no other group can get its number.
pub struct Group {
    leader: Child,
}

impl Group {
    /// Makes a group that `command` will start in, under the resource limits.
    pub fn around(command: &mut Command) -> io::Result<Self> {
        let leader = Command::new(SHELL)
            .args(["-c", "trap '' HUP INT QUIT TERM TSTP TTIN TTOU; read line; kill -s KILL 0"])
            .env_clear()
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Self { leader };
        command.process_group(group.id().as_raw_pid());
        // SAFETY: between fork and exec this makes system calls only; it neither allocates nor locks.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(limit_resources)
        };
        Ok(group)
    }

    /// The child has joined by itself.
    pub fn started(&mut self, _child: &Child) {}

    pub fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.id(), Signal::KILL);
        let _ = self.leader.wait();
    }
}

fn limit_resources() -> io::Result<()> {
    for (resource, most) in LIMITS {
        let most = Some(getrlimit(resource).current.map_or(most, |current| current.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    symlink(target, path)
}

/// A folder becomes its owner's alone. A file keeps its other bits.
pub fn open_to_owner(path: &Path, is_folder: bool) -> io::Result<()> {
    let mode = if is_folder { 0o700 } else { path.metadata()?.permissions().mode() & 0o777 | 0o600 };
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn is_program(about: &Metadata) -> bool {
    about.mode() & 0o100 != 0
}

pub fn make_program(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Anybody may keep a group of theirs, but only an administrator another owner.
pub fn keep_owner(file: &File, like: &Metadata) {
    fchown(file, None, Some(like.gid())).and_then(|()| fchown(file, Some(like.uid()), None)).ok();
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// A time of the file that a move keeps, and that no archive or checkout can set.
pub fn stamp(about: &Metadata) -> Option<String> {
    Some(format!("{:?}", (about.ctime(), about.ctime_nsec())))
}

/// Becomes that program, which inherits the children. Returns only if it cannot.
pub fn replace_process(command: &mut Command) {
    let _ = command.exec();
}

pub fn wait_for_children() {
    while wait(WaitOptions::empty()).is_ok() {}
}

/// The program that runs a command line, and its flag for one.
pub const SHELL_LINE: [&str; 2] = [SHELL, "-c"];

/// Gives a program's arguments, of which one may be a line for the shell.
pub fn add_arguments(command: &mut Command, arguments: &[impl AsRef<OsStr>]) {
    command.args(arguments);
}

/// Makes `path` a command that runs `words`, followed by its own arguments.
pub fn write_alias(path: &Path, words: &[&str]) -> io::Result<()> {
    let words = shlex::try_join(words.iter().copied()).map_err(io::Error::other)?;
    fs::write(path, format!("#!{SHELL}\nexec {words} \"$@\"\n"))?;
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// Whether the library of Unicode's locales is there. Only Linux may lack it.
pub fn has_icu() -> bool {
    let multiarch = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [&multiarch, "/usr/lib64", "/usr/lib"];
    let mut files = folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    !cfg!(target_os = "linux") || files.any(|file| file.file_name().to_string_lossy().starts_with("libicuuc.so"))
}
