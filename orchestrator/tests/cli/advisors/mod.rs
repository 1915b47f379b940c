//! Models as advisors, against scripted servers.

mod claude;
mod consent;
mod failures;
mod server;
mod topics;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Reply};

const KEY: &str = "a-dummy-key-for-tests";
const NAMING: &str = "start shop.py --set stages=2 --set steps=naming";

/// With a key in the environment. The progress is put in the JSON, as `told`.
#[track_caller]
fn run(project: &Project, line: &str, exit: i32) -> Reply {
    finish(project.command(line).envs(["OPENAI_API_KEY", "ANTHROPIC_API_KEY"].map(|name| (name, KEY))), exit)
}

#[track_caller]
fn finish(command: &mut Command, exit: i32) -> Reply {
    let output = command.arg("--json").output().unwrap();
    let mut json: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    json["told"] = json!(String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(exit), "{json:#}");
    Reply { exit, json }
}

fn flags(advisor: &str, server: &server::Server) -> String {
    format!("--set advisor={advisor} --set advice.url={}", server.url)
}

/// For `f` in the shop.
fn named(name: &str) -> Value {
    json!({"names": [{"id": "n1", "name": name, "evidence": "it adds tax"}]})
}

fn any_file_has(folder: &Path, text: &str) -> bool {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).any(|path| match fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).contains(text),
        Err(_) => any_file_has(&path, text),
    })
}
