//! Confinement on Linux: Landlock for paths and signals, seccomp for what Landlock does not cover.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fs, io, panic};

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use libc::c_long;
use rustix::process::{Pid, Signal, kill_process_group};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use crate::Permits;
use refactor_system::Group;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A system call, and the tests on its arguments that must all hold: index, comparison and value.
type Call = (c_long, Vec<(u8, SeccompCmpOp, u64)>);

const WRITABLE_DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The outer error says why nothing can be confined here.
///
/// Every restriction holds for one thread and what it starts, so a short-lived thread takes them on.
pub fn spawn(
    command: &mut Command,
    writable: &Path,
    group: &Group,
    permits: Permits,
) -> Result<io::Result<Child>, String> {
    let confine = || -> Outcome {
        restrict_paths(writable)?;
        drop_capabilities()?;
        filter(metadata_calls(), 0)?;
        // Where both filters match, the later one decides.
        filter(refused_calls(group.id(), permits), libc::EPERM)
    };
    thread::scope(|scope| {
        let confined = scope.spawn(|| confine().map(|()| command.spawn()).map_err(|error| error.to_string()));
        confined.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

fn restrict_paths(writable: &Path) -> Outcome {
    let writes = AccessFs::from_write(ABI::V6);
    required()
        .handle_access(AccessFs::from_write(ABI::V1))
        .map_err(|_| "the kernel has no Landlock")?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(writes)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules([writable], writes))?
        .add_rules(path_beneath_rules(WRITABLE_DEVICES, writes))?
        .restrict_self()?;
    Ok(())
}

/// Root could otherwise set the clock, load a module or raise its limits. It keeps access to other users' files,
/// which Landlock holds to reading.
fn drop_capabilities() -> Outcome {
    let kept = capabilities(None)?.effective & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    Ok(set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })?)
}

/// Landlock does not guard modes, owners, times or attributes, and seccomp cannot see paths. Refusing these calls
/// would break every file copy, so they succeed and do nothing.
fn metadata_calls() -> Vec<Call> {
    use libc::*;
    // fchmodat2, setxattrat, removexattrat and file_setattr have one number on all architectures.
    let mut calls = vec![452, 463, 466, 469, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];
    calls.extend([SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr]);
    #[cfg(target_arch = "x86_64")]
    calls.extend([SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]);
    calls.into_iter().map(always).collect()
}

fn refused_calls(group: Pid, permits: Permits) -> Vec<Call> {
    use libc::*;
    const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;
    const SOCKET_KIND: u64 = 0xf;
    let mut calls = vec![
        always(SYS_setsid),
        (SYS_setpgid, vec![(1, Ne, group.as_raw_pid() as u64)]),
        // Limits of another process.
        (SYS_prlimit64, vec![(0, Ne, 0)]),
        // Touching by path. Callers take success to mean that the file exists, and create it otherwise.
        (SYS_utimensat, vec![(1, Ne, 0), (2, Eq, 0)]),
    ];
    // A ring makes calls that no filter sees. Keys and System V objects are shared, and outlive their maker.
    calls.extend([SYS_io_uring_setup, SYS_add_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink].map(always));
    calls.extend([SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semctl, SYS_msgget, SYS_msgctl].map(always));
    #[allow(clippy::unnecessary_cast, reason = "the type of a request differs between C libraries")]
    let requests = [TIOCSTI as u64, FS_IOC_SETFLAGS as u64, FS_IOC_FSSETXATTR];
    calls.extend(requests.map(|request| (SYS_ioctl, vec![(1, Eq, request)])));
    if !permits.allow_network {
        calls.push(always(SYS_socket));
        // A pair of stream sockets reaches nobody, but a datagram socket can send to any address.
        calls
            .extend([SOCK_DGRAM, SOCK_RAW].map(|kind| (SYS_socketpair, vec![(1, MaskedEq(SOCKET_KIND), kind as u64)])));
    }
    // What an older Landlock cannot hold to the scratch is refused everywhere.
    if required().scope(Scope::Signal).is_err() {
        calls.extend([SYS_kill, SYS_rt_sigqueueinfo, SYS_pidfd_send_signal].map(always));
    }
    if required().handle_access(AccessFs::Truncate).is_err() {
        let truncates_unwritable = (2, MaskedEq((O_ACCMODE | O_TRUNC) as u64), (O_RDONLY | O_TRUNC) as u64);
        calls.extend([always(SYS_truncate), (SYS_openat, vec![truncates_unwritable])]);
    }
    calls
}

fn always(number: c_long) -> Call {
    (number, Vec::new())
}

/// From now on these calls do nothing but return `errno`, where 0 is success.
fn filter(calls: Vec<Call>, errno: i32) -> Outcome {
    const X32_BIT: c_long = 0x4000_0000;
    let mut rules = BTreeMap::<_, Vec<SeccompRule>>::new();
    for (number, tests) in calls {
        // Only the low half of an `int` counts, whatever the caller left in the rest of the register.
        let width = if number == libc::SYS_utimensat { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
        let tests = tests.into_iter().map(|(index, op, value)| SeccompCondition::new(index, width.clone(), op, value));
        let tests = tests.collect::<Result<Vec<_>, _>>()?;
        let rule = (!tests.is_empty()).then(|| SeccompRule::new(tests)).transpose()?;
        for number in [number, number | X32_BIT] {
            rules.entry(number).or_default().extend(rule.clone());
        }
    }
    let (matched, architecture) = (SeccompAction::Errno(errno as u32), std::env::consts::ARCH.try_into()?);
    let program: BpfProgram = SeccompFilter::new(rules, SeccompAction::Allow, matched, architecture)?.try_into()?;
    Ok(seccompiler::apply_filter(&program)?)
}

/// Kills a group that has too many processes, or too much memory between them. Resource limits can do neither: they
/// count memory by the process, and processes by the user, root excepted.
pub struct Warden {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Warden {
    const ROUND: Duration = Duration::from_millis(50);
    const MOST_PROCESSES: usize = 128;
    const MOST_MEMORY: usize = 4 << 30;

    pub fn over(group: &Group) -> Self {
        let (group, (stop, stopped)) = (group.id(), mpsc::channel());
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(Self::ROUND) == Err(RecvTimeoutError::Timeout) {
                let members = members(group);
                if members.len() > Self::MOST_PROCESSES || members.iter().sum::<usize>() > Self::MOST_MEMORY {
                    let _ = kill_process_group(group, Signal::KILL);
                }
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The resident bytes of each process in the group.
fn members(group: Pid) -> Vec<usize> {
    let member = |process: i32| {
        // SAFETY: it takes and returns a number. Kernel threads are in group 0, which rustix's wrapper cannot return.
        #[allow(unsafe_code)]
        let belongs = unsafe { libc::getpgid(process) } == group.as_raw_pid();
        let pages = belongs.then(|| fs::read_to_string(format!("/proc/{process}/statm")))?.ok()?;
        Some(pages.split(' ').nth(1)?.parse::<usize>().ok()? * rustix::param::page_size())
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| member(entry.file_name().to_str()?.parse().ok()?)).collect()
}
