//! The real Claude Code, as `.ci/run` installs it, against a scripted server on loopback.

mod advisor;
mod harness;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, thread};

use serde_json::{Value, json};

/// The folder that has `claude`. Without one the test is skipped, unless `REQUIRE_CLAUDE_CODE` is set.
pub fn installed() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("claude-code/node_modules/.bin");
    if folder.join("claude").is_file() {
        return Some(folder);
    }
    assert!(env::var_os("REQUIRE_CLAUDE_CODE").is_none(), "Claude Code is not in {}", folder.display());
    // Unlike `eprintln!`, this shows in a run that passes.
    io::stderr().write_all(b"skipped: a test that needs Claude Code, which .ci/run installs\n").unwrap();
    None
}

pub struct Server {
    port: u16,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    /// Each request gets the next block, `{"text": …}` or `{"name": …, "input": …}`. The last one repeats.
    pub fn start(script: Vec<Value>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (requests, script) = (server.requests.clone(), Arc::new(script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, script) = (requests.clone(), script.clone());
                thread::spawn(move || serve(&stream, &script, &requests));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    /// Points a command of [`crate::support::Project`] here, with a dummy key, and `folder` first on its PATH.
    pub fn connect(&self, command: &mut Command, folder: &Path) {
        let path = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path).unwrap();
        let path = env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(path))).unwrap();
        command.env("PATH", path).env("ANTHROPIC_BASE_URL", format!("http://127.0.0.1:{}", self.port)).envs([
            ("ANTHROPIC_API_KEY", "dummy"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("CLAUDE_CODE_MAX_RETRIES", "0"),
            ("DISABLE_AUTOUPDATER", "1"),
        ]);
    }
}

fn serve(mut stream: &TcpStream, script: &[Value], requests: &Mutex<Vec<Value>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let request: Value = serde_json::from_slice(&body).unwrap_or_default();
    if request["stream"] != true {
        return stream.write_all(b"HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\n");
    }
    let mut requests = requests.lock().unwrap();
    let events = events(&script[requests.len().min(script.len() - 1)], requests.len(), &request["model"]);
    requests.push(request);
    stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")?;
    events.iter().try_for_each(|it| write!(stream, "event: {}\ndata: {it}\n\n", it["type"].as_str().unwrap()))
}

/// A reply that takes 100 tokens in and gives 20 out.
fn events(block: &Value, number: usize, model: &Value) -> [Value; 6] {
    let (start, delta, reason) = match block.get("name") {
        Some(name) => (
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}),
            "tool_use",
        ),
        None => (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": block["text"]}), "end_turn"),
    };
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model, "content": [],
        "usage": {"input_tokens": 100, "output_tokens": 1},
    });
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": start}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 20}}),
        json!({"type": "message_stop"}),
    ]
}
