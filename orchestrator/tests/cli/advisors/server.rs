//! A model's server on loopback, which follows a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Turn {
    /// A status, a header line or none, and a body.
    Reply(u16, &'static str, Value),
    Silence,
    HangUp,
}

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// The last turn repeats.
    pub fn of(script: &[Turn]) -> Self {
        let (listener, script) = (TcpListener::bind("127.0.0.1:0").unwrap(), script.to_vec());
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            let mut kept_waiting = Vec::new();
            for (index, mut stream) in listener.incoming().flatten().enumerate() {
                let Some(request) = read(&stream) else { continue };
                requests.lock().unwrap().push(request);
                match &script[index.min(script.len() - 1)] {
                    Turn::Reply(status, header, body) => {
                        let (body, end) = (body.to_string(), if header.is_empty() { "" } else { "\r\n" });
                        let head = format!("HTTP/1.1 {status} X\r\n{header}{end}content-length: {}", body.len());
                        write!(stream, "{head}\r\nconnection: close\r\n\r\n{body}").ok();
                    }
                    Turn::Silence => kept_waiting.push(stream),
                    Turn::HangUp => {}
                }
            }
        });
        server
    }

    pub fn answering(answers: &[Value]) -> Self {
        Self::of(&answers.iter().map(|answer| openai(&answer.to_string(), "stop")).collect::<Vec<_>>())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn prompts(&self) -> Vec<String> {
        let last = |request: &Request| request.body["messages"].as_array().unwrap().last().unwrap()["content"].clone();
        self.requests().iter().map(|request| last(request).as_str().unwrap().into()).collect()
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let mut body = vec![0; head.lines().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Request { head, body: serde_json::from_slice(&body).ok()? })
}

pub fn openai(text: &str, finish: &str) -> Turn {
    let choice = json!({"message": {"content": text, "refusal": null}, "finish_reason": finish});
    Turn::Reply(200, "", json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}))
}

pub fn anthropic(text: &str, stop: &str) -> Turn {
    let content = json!([{"type": "thinking", "thinking": "Let me see."}, {"type": "text", "text": text}]);
    let usage = json!({"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 20});
    Turn::Reply(200, "", json!({"content": content, "stop_reason": stop, "usage": usage}))
}

pub fn error(status: u16, header: &'static str, message: &str) -> Turn {
    Turn::Reply(status, header, json!({"error": {"message": message}}))
}
