use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use refactor_examples::python_with_pytest;
use refactor_lab::sandbox::{self, Finished};
use refactor_lab::{Permits, Scratch};
use refactor_languages::toolchain::Launch;
use refactor_schemas::Exit;

use crate::{project, read};

const AMPLE: Duration = Duration::from_secs(120);
const IMPORTS: &str = "import asyncio, mmap, os, pathlib, shutil, socket, subprocess, sys, tempfile, time\n";
/// Prints the id of a grandchild, then lingers along with it.
const FAMILY: &str = "print(subprocess.Popen(['sleep', '300']).pid, flush=True); time.sleep(300)";

fn launch(code: &str) -> Launch {
    Launch { program: python_with_pytest(), args: vec!["-c".into(), format!("{IMPORTS}{code}")], env: Vec::new() }
}

fn scratch() -> Scratch {
    Scratch::copy_of(project(&[("a.txt", "a")]).path(), &[]).unwrap()
}

fn run(code: &str) -> Finished {
    sandbox::run(&scratch(), &launch(code), Permits::default(), AMPLE).unwrap()
}

/// Tries each statement in turn, and says of each "ok" or the name of its exception.
fn attempts(scratch: &Scratch, permits: Permits, statements: &[String]) -> Vec<String> {
    let attempt = |line| format!("try:\n {line}\n print('ok')\nexcept Exception as e:\n print(type(e).__name__)\n");
    let code: String = statements.iter().map(attempt).collect();
    let finished = sandbox::run(scratch, &launch(&code), permits, AMPLE).unwrap();
    assert_eq!(finished.code, Some(0), "{}", String::from_utf8_lossy(&finished.stderr));
    String::from_utf8(finished.stdout).unwrap().lines().map(String::from).collect()
}

fn attempt(statement: &str) -> String {
    attempts(&scratch(), Permits::default(), &[statement.into()]).concat()
}

fn first_number(output: impl Read) -> u32 {
    BufReader::new(output).lines().find_map(|line| line.unwrap().rsplit(' ').next()?.parse().ok()).unwrap()
}

fn ends(process: u32) -> bool {
    (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        fs::read_to_string(format!("/proc/{process}/stat")).map_or(true, |stat| stat.contains(") Z "))
    })
}

#[test]
fn files_outside_the_scratch_cannot_be_changed() {
    let root = project(&[("a.py", "kept"), ("env/pyvenv.cfg", "kept")]);
    let (folder, file) = (root.path().display(), root.path().join("a.py"));
    let stamp = |file: &Path| file.metadata().map(|it| (it.mode(), it.uid(), it.mtime(), it.ctime_nsec())).unwrap();
    let (before, scratch) = (stamp(&file), Scratch::copy_of(root.path(), &[]).unwrap());
    let refused = [
        format!("os.remove('{folder}/a.py')"),
        format!("shutil.rmtree('{folder}')"),
        format!("open('{folder}/a.py', 'a')"),
        format!("open('{folder}/new', 'w')"),
        format!("os.truncate('{folder}/a.py', 0)"),
        format!("os.open('{folder}/a.py', os.O_RDONLY | os.O_TRUNC)"),
        format!("os.rename('{folder}/a.py', 'moved')"),
        format!("os.link('{folder}/a.py', 'linked')"),
        format!("os.utime('{folder}/a.py')"),
        "open('env/pyvenv.cfg', 'w')".into(),
    ];
    let outcomes = attempts(&scratch, Permits::default(), &refused);
    assert!(!outcomes.contains(&"ok".into()), "{outcomes:?}");
    let ignored = [
        format!("os.chmod('{folder}/a.py', 0)"),
        format!("os.fchmod(os.open('{folder}/a.py', os.O_RDONLY), 0)"),
        format!("os.chown('{folder}/a.py', 1, 1)"),
        format!("os.utime('{folder}/a.py', (1, 1))"),
    ];
    assert_eq!(attempts(&scratch, Permits::default(), &ignored), ["ok"; 4]);
    assert_eq!([read(root.path(), "a.py"), read(root.path(), "env/pyvenv.cfg")], ["kept"; 2]);
    assert_eq!(stamp(&file), before);
}

#[test]
fn ordinary_work_succeeds() {
    let work = [
        "shutil.copy2('a.txt', 'b.txt'); shutil.move('b.txt', tempfile.mkdtemp()); os.truncate('a.txt', 0)",
        "pathlib.Path('new').touch(); os.remove('new')",
        "assert os.environ['HOME'].startswith(os.path.abspath('../..')); (pathlib.Path.home() / 'rc').write_text('é')",
        "subprocess.run(['ls'], stdout=subprocess.DEVNULL, check=True)",
        "asyncio.run(asyncio.sleep(0))",
    ];
    assert_eq!(attempts(&scratch(), Permits::default(), &work.map(String::from)), ["ok"; 5]);
}

#[test]
fn a_scratch_is_removed_whatever_was_made_in_it() {
    let scratch = scratch();
    assert_eq!(attempts(&scratch, Permits::default(), &["os.mkdir('closed', 0)".into()]), ["ok"]);
    let tools = scratch.tools().to_owned();
    drop(scratch);
    assert!(!tools.parent().unwrap().exists());
}

#[test]
fn sockets_need_a_permit() {
    let (folder, tcp) = (project(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let (stream, datagram) = (folder.path().join("s"), folder.path().join("d"));
    let _listeners = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    let statements = [
        format!("socket.socket().connect(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
        "socket.socket(type=socket.SOCK_DGRAM)".into(),
        format!("socket.socket(socket.AF_UNIX).connect('{}')", stream.display()),
        format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{}')", datagram.display()),
    ];
    assert_eq!(attempts(&scratch(), Permits::default(), &statements), ["PermissionError"; 4]);
    assert_eq!(attempts(&scratch(), Permits { allow_network: true, unconfined: false }, &statements), ["ok"; 4]);
}

#[test]
fn unconfined_code_can_write_outside() {
    let outside = project(&[]);
    let write = format!("pathlib.Path('{}/a').write_text('a')", outside.path().display());
    attempts(&scratch(), Permits { allow_network: false, unconfined: true }, &[write]);
    assert_eq!(read(outside.path(), "a"), "a");
}

#[test]
fn other_processes_cannot_be_signalled() {
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    assert_eq!(attempt(&format!("os.kill({}, 9)", bystander.id())), "PermissionError");
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn children_cannot_leave_the_group() {
    assert_eq!([attempt("os.setsid()"), attempt("os.setpgid(0, 0)")], ["PermissionError"; 2]);
}

#[test]
fn the_environment_is_fixed_and_holds_nothing_of_ours() {
    assert!(env::var_os("CARGO_MANIFEST_DIR").is_some());
    let finished = run("print('CARGO_MANIFEST_DIR' in os.environ, time.tzname[0], sys.stdout.encoding)");
    assert_eq!(finished.stdout, b"False UTC utf-8\n");
}

#[test]
fn root_keeps_no_power_but_access_to_files() {
    assert_eq!(attempt("assert int(open('/proc/self/status').read().split('CapPrm:')[1].split()[0], 16) <= 2"), "ok");
}

#[test]
fn memory_and_file_sizes_are_capped() {
    assert_eq!(attempt("bytes(3 << 30)"), "MemoryError");
    assert_eq!(attempt("open('big', 'w').truncate(1 << 30)"), "OSError");
}

#[test]
fn a_crowd_of_processes_is_killed() {
    let finished = run("crowd = [subprocess.Popen(['sleep', '300']) for _ in range(150)]; time.sleep(300)");
    assert_eq!((finished.code, finished.timed_out), (None, false));
}

#[test]
fn a_flood_of_output_keeps_its_end() {
    let finished = run("print('x' * (9 << 20) + 'end')");
    assert!(finished.stdout.len() == 8 << 20 && finished.stdout.ends_with(b"xend\n"));
}

#[test]
fn a_deadline_ends_the_run() {
    let finished = sandbox::run(&scratch(), &launch("while True: pass"), Permits::default(), Duration::from_millis(50));
    assert!(finished.unwrap().timed_out);
}

#[test]
fn children_left_behind_end_with_the_run() {
    assert!(ends(first_number(&*run("print(subprocess.Popen(['sleep', '300']).pid)").stdout)));
}

#[test]
fn a_program_outlives_the_thread_that_started_it_and_can_be_talked_to() {
    let (scratch, echo) = (scratch(), launch("print(int(input()) + 1); sys.exit('bye')"));
    let start = || sandbox::spawn(&scratch, &echo, Permits::default()).unwrap();
    let mut confined = thread::scope(|scope| scope.spawn(start).join().unwrap());
    let (mut input, output) = confined.take_pipes();
    writeln!(input, "41").unwrap();
    assert_eq!(std::io::read_to_string(output).unwrap(), "42\n");
    assert_eq!(confined.stderr_tail(), "bye");
}

#[test]
fn dropping_a_program_ends_its_children() {
    let scratch = scratch();
    let mut confined = sandbox::spawn(&scratch, &launch(FAMILY), Permits::default()).unwrap();
    let grandchild = first_number(confined.take_pipes().1);
    drop(confined);
    assert!(ends(grandchild));
}

/// Starts itself again, to play the tool that is killed.
#[test]
fn nothing_outlives_a_killed_tool() {
    if env::var_os("PLAY_THE_TOOL").is_some() {
        let scratch = scratch();
        let mut confined = sandbox::spawn(&scratch, &launch(FAMILY), Permits::default()).unwrap();
        println!(" {}", first_number(confined.take_pipes().1));
        return thread::sleep(AMPLE);
    }
    let temporary = project(&[]);
    let mut tool = Command::new(env::current_exe().unwrap());
    tool.args(["--nocapture", "nothing_outlives_a_killed_tool"]).stdout(Stdio::piped());
    let mut tool = tool.env("PLAY_THE_TOOL", "1").env("TMPDIR", temporary.path()).spawn().unwrap();
    let grandchild = first_number(tool.stdout.as_mut().unwrap());
    tool.kill().unwrap();
    tool.wait().unwrap();
    assert!(ends(grandchild));
}

#[test]
fn a_missing_program_is_unavailable() {
    let missing = Launch { program: "/no/such/program".into(), ..Launch::default() };
    assert_eq!(sandbox::run(&scratch(), &missing, Permits::default(), AMPLE).unwrap_err().exit, Exit::Unavailable);
}

#[test]
fn without_landlock_only_unconfined_code_runs() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let (scratch, nothing) = (scratch(), launch("pass"));
    let on_an_old_kernel = move || {
        let (calls, missing) =
            ([(libc::SYS_landlock_create_ruleset, vec![])], SeccompAction::Errno(libc::ENOSYS as u32));
        let filter =
            SeccompFilter::new(calls.into(), SeccompAction::Allow, missing, env::consts::ARCH.try_into().unwrap());
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        [false, true].map(|unconfined| {
            let finished = sandbox::run(&scratch, &nothing, Permits { allow_network: false, unconfined }, AMPLE);
            finished.map(|finished| finished.code).map_err(|failure| failure.exit)
        })
    };
    assert_eq!(thread::spawn(on_an_old_kernel).join().unwrap(), [Err(Exit::Unavailable), Ok(Some(0))]);
}
