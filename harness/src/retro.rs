//! Counts what happened in an agent's transcripts, and puts each block to today's guard again.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use refactor_schemas::{Exit, Failure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::guard::{Guard, IN_SESSION, Ruling};
use crate::{Host, Report, git};

const INPUT_KINDS: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

#[derive(Default, Serialize)]
struct Tally {
    transcripts: u64,
    prompts: u64,
    tool_calls: BTreeMap<String, u64>,
    input_tokens: u64,
    output_tokens: u64,
    /// The input of the first request of each transcript, subagents aside.
    starting_context: Vec<u64>,
    compactions: u64,
    unreadable_lines: u64,
    blocks: Vec<Block>,
}

/// A tool call that a hook stopped, in the form of a guard case.
#[derive(Serialize)]
struct Block {
    /// The reason that was given then.
    name: String,
    cwd: PathBuf,
    tool: String,
    input: Value,
    /// What today's guard says. `allow` means that the block was false.
    expect: &'static str,
}

pub(crate) fn folder_of(home: &Path, root: &Path) -> PathBuf {
    home.join(".claude/projects").join(root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}

/// `places` are files or folders. With none, the project's own transcripts are read.
pub fn run(
    host: &dyn Host,
    root: &Path,
    home: Option<PathBuf>,
    places: &[PathBuf],
    export: Option<&Path>,
) -> Result<Report, Failure> {
    let own = Vec::from_iter(home.map(|home| folder_of(&home, root)));
    let (places, mut tally) = (if places.is_empty() { &own } else { places }, Tally::default());
    for place in places {
        let found =
            ignore::WalkBuilder::new(place).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
        for file in found.filter(|it| {
            it.path().is_file() && (it.depth() == 0 || it.path().extension().is_some_and(|it| it == "jsonl"))
        }) {
            tally.read(host, file.path()).map_err(|error| Failure::io("read", file.path(), &error))?;
        }
    }
    if tally.transcripts == 0 {
        let searched: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
        return Err(Failure::new(
            Exit::BadInput,
            format!("There is no transcript in {}.", searched.join(", ")),
            "Name a .jsonl file, or a folder of them.",
        ));
    }
    if let Some(file) = export {
        let cases = toml::to_string(&BTreeMap::from([("guard", &tally.blocks)])).unwrap_or_default();
        refactor_sessions::create(file, cases.as_bytes())?;
    }
    Ok(tally.report())
}

impl Tally {
    fn read(&mut self, host: &dyn Host, file: &Path) -> std::io::Result<()> {
        // A message has a line for each of its blocks, and each repeats its usage so far.
        let (mut usage, mut calls) = (HashMap::<String, [u64; 2]>::new(), HashMap::new());
        self.transcripts += 1;
        for line in BufReader::new(File::open(file)?).split(b'\n') {
            let Ok(line) = serde_json::from_slice::<Value>(&line?) else {
                self.unreadable_lines += 1;
                continue;
            };
            let (message, is_main) = (&line["message"], line["isSidechain"] != true);
            let blocks = || message["content"].as_array().into_iter().flatten();
            match line["type"].as_str() {
                Some("assistant") => {
                    let count = |kind: &str| message["usage"][kind].as_u64().unwrap_or(0);
                    let input = INPUT_KINDS.into_iter().map(count).sum();
                    self.starting_context.extend((usage.is_empty() && is_main).then_some(input));
                    usage.insert(message["id"].to_string(), [input, count("output_tokens")]);
                    for call in blocks().filter(|block| block["type"] == "tool_use") {
                        *self.tool_calls.entry(call["name"].as_str().unwrap_or_default().into()).or_default() += 1;
                        calls.insert(call["id"].to_string(), call.clone());
                    }
                }
                Some("user") => {
                    for result in blocks().filter(|block| block["type"] == "tool_result") {
                        let call = calls.remove(&result["tool_use_id"].to_string());
                        self.blocks.extend(call.and_then(|call| replayed(host, &line, &call, result)));
                    }
                    let text =
                        message["content"].as_str().or_else(|| blocks().find_map(|block| block["text"].as_str()));
                    let is_typed = |text: &str| {
                        !["<task-notification>", "<local-command", "[Request interrupted"]
                            .iter()
                            .any(|it| text.starts_with(it))
                    };
                    let is_own = is_main && line["isMeta"] != true && line["isCompactSummary"] != true;
                    self.prompts += u64::from(is_own && text.is_some_and(is_typed));
                }
                Some("system") => self.compactions += u64::from(line["subtype"] == "compact_boundary"),
                _ => {}
            }
        }
        self.input_tokens += usage.values().map(|[input, _]| input).sum::<u64>();
        self.output_tokens += usage.values().map(|[_, output]| output).sum::<u64>();
        Ok(())
    }

    fn report(mut self) -> Report {
        self.starting_context.sort_unstable();
        let false_blocks: Vec<&Block> = self.blocks.iter().filter(|block| block.expect == "allow").collect();
        let (wrong, all) = (false_blocks.len(), self.blocks.len());
        let tools: Vec<String> = self.tool_calls.iter().map(|(tool, count)| format!("{tool} {count}")).collect();
        let mut lines = vec![
            format!("Transcripts:       {} ({} unreadable lines)", self.transcripts, self.unreadable_lines),
            format!("Prompts:           {}", self.prompts),
            format!("Tool calls:        {} ({})", self.tool_calls.values().sum::<u64>(), tools.join(", ")),
            format!("Tokens:            {} in, {} out", self.input_tokens, self.output_tokens),
            format!(
                "Starting context:  {} tokens (median)",
                self.starting_context.get(self.starting_context.len() / 2).unwrap_or(&0)
            ),
            format!("Compactions:       {}", self.compactions),
            format!("Blocks:            {all}, of which today's guard allows {wrong} ({}%)", wrong * 100 / all.max(1)),
        ];
        let shown = |block: &&Block| {
            format!("  false: {} {}", block.tool, block.input.get("command").unwrap_or(&block.input["file_path"]))
        };
        lines.extend(false_blocks.iter().take(10).map(shown));
        let mut json = json!(self);
        json["false_blocks"] = json!(wrong);
        Report { exit: Exit::Done, json, lines }
    }
}

/// The branch is taken as it was then, and so is an open session where the reason tells of one.
fn replayed(host: &dyn Host, line: &Value, call: &Value, result: &Value) -> Option<Block> {
    let reason = result["content"].as_str().or(result["content"][0]["text"].as_str())?;
    let by_hook = line["permissionDecision"]["source"] == "hook" || reason.starts_with("PreToolUse:");
    let (cwd, tool) = (
        git::real(line["cwd"].as_str()?.as_ref()),
        call["name"].as_str().filter(|_| by_hook && result["is_error"] == true)?,
    );
    let (mut guard, top) = (Guard::new(host), git::top_of(&cwd).unwrap_or(&cwd).to_owned());
    guard.branches.extend(
        line["gitBranch"].as_str().filter(|it| !it.is_empty()).map(|branch| (top.clone(), Some(branch.into()))),
    );
    guard.assumed_open = (reason.contains(IN_SESSION) || reason.contains("gives consent")).then_some(top);
    let expect = match guard.rule(&cwd, tool, &call["input"]) {
        Ruling::Pass => "allow",
        Ruling::Ask(_) => "ask",
        Ruling::Deny(_) => "deny",
    };
    // Only these say where a call writes, and the rest may be whole files.
    let kept = ["command", "file_path", "notebook_path"]
        .into_iter()
        .filter_map(|key| Some((key, call["input"][key].as_str()?)));
    Some(Block {
        name: reason.lines().next()?.into(),
        cwd,
        tool: tool.into(),
        input: json!(BTreeMap::from_iter(kept)),
        expect,
    })
}
