//! Starts programs so that they can harm nothing outside a scratch folder. docs/sandbox.md has the guarantees.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "no_confinement.rs")]
mod confinement;
mod tail;

use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, io};

use refactor_languages::toolchain::Launch;
use refactor_schemas::{Exit, Failure};
use refactor_system::Group;
use wait_timeout::ChildExt;

use crate::{Permits, Scratch};
use confinement::Warden;
use tail::Tail;

/// All that a program sees of this process's environment, which may hold keys.
const INHERITED: &[&str] = &["PATH", "LD_LIBRARY_PATH", "USER", "LOGNAME", "SYSTEMROOT", "PATHEXT"];
const FIXED: &[(&str, &str)] = &[("TZ", "UTC"), ("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8"), ("NO_COLOR", "1")];

/// A running program. Dropping it ends the program and all that it started.
pub struct Confined {
    child: Child,
    stderr: Tail,
    /// None once killed. The warden comes first, since it must stop before the group's number is given up.
    processes: Option<(Warden, Group)>,
}

#[derive(Debug, Clone)]
pub struct Finished {
    /// None when a signal or the deadline ended it.
    pub code: Option<i32>,
    /// Each stream's last `tail::KEPT_BYTES`.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub timed_out: bool,
}

impl Permits {
    /// For generated inputs and pinned tests, which never get the network.
    pub fn offline(self) -> Self {
        Self { allow_network: false, ..self }
    }
}

/// Starts a program in the copy, to be talked to over its standard input and output.
pub fn spawn(scratch: &Scratch, launch: &Launch, permits: Permits) -> Result<Confined, Failure> {
    spawn_in(scratch.project(), scratch, launch, permits)
}

/// Runs a program in the copy, with no input, until it ends or the deadline passes.
pub fn run(scratch: &Scratch, launch: &Launch, permits: Permits, deadline: Duration) -> Result<Finished, Failure> {
    spawn(scratch, launch, permits)?.finish(deadline)
}

/// Whatever `folder` is, only the scratch can be written to.
pub(crate) fn spawn_in(
    folder: &Path,
    scratch: &Scratch,
    launch: &Launch,
    permits: Permits,
) -> Result<Confined, Failure> {
    let mut command = Command::new(&launch.program);
    refactor_system::add_arguments(command.current_dir(folder), &launch.args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command.envs(FIXED.iter().copied());
    command.envs(["HOME", "USERPROFILE"].map(|name| (name, scratch.home())));
    command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, scratch.temporary())));
    command.envs(launch.env.iter().cloned());

    let cannot_start = |error: io::Error| {
        let cause = format!("Cannot start {}: {error}.", launch.program.display());
        Failure::new(Exit::Unavailable, cause, "Check that it is installed and may be run.")
    };
    let mut group = Group::around(&mut command).map_err(cannot_start)?;
    let started = if permits.unconfined {
        command.spawn()
    } else {
        confinement::spawn(&mut command, &scratch.writable(), &group, permits).map_err(|reason| {
            let next = "Use Linux 5.13 or later with Landlock on, or pass --unconfined if you trust this code.";
            Failure::new(Exit::Unavailable, format!("This system offers no sandbox: {reason}."), next)
        })?
    };
    let mut child = started.map_err(cannot_start)?;
    group.started(&child);
    let stderr = Tail::of(child.stderr.take());
    Ok(Confined { child, stderr, processes: Some((Warden::over(&group), group)) })
}

impl Confined {
    /// # Panics
    /// When called a second time.
    pub fn take_pipes(&mut self) -> (ChildStdin, ChildStdout) {
        self.child.stdin.take().zip(self.child.stdout.take()).expect("the pipes are taken once")
    }

    /// The last lines of its standard error, to say why it died.
    pub fn stderr_tail(&self) -> String {
        last_lines(&String::from_utf8_lossy(&self.stderr.bytes()))
    }

    pub fn kill(&mut self) {
        self.processes = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub(crate) fn finish(mut self, deadline: Duration) -> Result<Finished, Failure> {
        let (input, output) = self.take_pipes();
        drop(input);
        let stdout = Tail::of(Some(output));
        let status = self.child.wait_timeout(deadline).map_err(|error| {
            Failure::new(Exit::Unavailable, format!("Cannot wait for a program: {error}."), "Try again.")
        })?;
        // Its children may still run, and hold the pipes open.
        self.kill();
        let code = status.and_then(|status| status.code());
        Ok(Finished { code, stdout: stdout.bytes(), stderr: self.stderr.bytes(), timed_out: status.is_none() })
    }
}

impl Drop for Confined {
    fn drop(&mut self) {
        self.kill();
    }
}

/// As much of the end of some output as suits a message.
pub(crate) fn last_lines(output: &str) -> String {
    const LINES: usize = 40;
    const BYTES: usize = 4000;
    let output = output.trim_end();
    let by_lines = output.rmatch_indices('\n').nth(LINES - 1).map_or(0, |(index, _)| index + 1);
    output[by_lines.max(output.ceil_char_boundary(output.len().saturating_sub(BYTES)))..].to_owned()
}
