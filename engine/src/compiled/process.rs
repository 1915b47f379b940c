//! The running compilers: one for each language, kept warm for as long as this program runs.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use refactor_languages::Language;
use refactor_languages::compiler::{Compiler, Question, Request};
use refactor_schemas::Failure;

use crate::source::Source;

/// Only a backstop: binding all of a large project takes a minute or so.
const DEADLINE: Duration = Duration::from_secs(600);

static RUNNING: Mutex<BTreeMap<&str, Process>> = Mutex::new(BTreeMap::new());

/// It ends when its input does, and so with this program.
pub struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    support: &'static str,
    root: String,
    told: HashMap<String, Arc<Source>>,
    /// For the texts that it has now. A stage asks the same again whenever it is replayed.
    answers: HashMap<String, String>,
}

/// Starts the compiler if need be. One that fails is ended, so that the next question gets a new one.
pub fn with<T>(
    language: &dyn Language,
    compiler: &dyn Compiler,
    work: impl FnOnce(&mut Process) -> io::Result<T>,
) -> Result<T, Failure> {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut process = running.remove(language.name()).map_or_else(|| Process::start(language, compiler), Ok)?;
    let result = work(&mut process).map_err(|error| Failure::io("ask", "the compiler".as_ref(), &error))?;
    running.insert(language.name(), process);
    Ok(result)
}

impl Process {
    fn start(language: &dyn Language, compiler: &dyn Compiler) -> Result<Self, Failure> {
        let launch = compiler.launch()?;
        let failure = |error| Failure::io("start", &launch.program, &error);
        let mut command = Command::new(&launch.program);
        command.args(&launch.args).envs(launch.env.iter().cloned());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(failure)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(|| failure(io::ErrorKind::BrokenPipe.into()))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        let support = language.probing().support_file().0;
        Ok(Self { child, input, lines, support, root: String::new(), told: HashMap::new(), answers: HashMap::new() })
    }

    pub fn ask(&mut self, root: &str, sources: &[(&str, &Arc<Source>)], question: &Question) -> io::Result<String> {
        let afresh = self.root != root
            || self.told.len() != sources.len()
            || sources.iter().any(|(path, _)| !self.told.contains_key(*path));
        if afresh {
            (self.root, self.told) = (root.into(), HashMap::new());
        }
        let mut texts = BTreeMap::new();
        for &(path, source) in sources {
            let known = self.told.insert(path.into(), source.clone());
            if known.is_none_or(|known| !Arc::ptr_eq(&known, source) && known.text != source.text) {
                texts.insert(path, source.text.as_str());
                self.answers.clear();
            }
        }
        let key = serde_json::to_string(question)?;
        if let Some(answer) = self.answers.get(&key) {
            return Ok(answer.clone());
        }
        writeln!(
            self.input,
            "{}",
            serde_json::to_string(&Request { root, afresh, texts, support: self.support, question })?
        )?;
        let answer = self.lines.recv_timeout(DEADLINE).map_err(|_| io::Error::other("it gave no answer"))?;
        self.answers.insert(key, answer.clone());
        Ok(answer)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
