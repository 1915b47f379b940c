//! Holding what came of each step to what the scenario expects.

use std::panic::resume_unwind;
use std::thread;

use refactor_schemas::jobs::Tally;
use refactor_schemas::message::{Message, Party};
use refactor_schemas::scenario::{Files, Scenario, Step};
use refactor_schemas::settings::typed;
use refactor_schemas::{Exit, Failure};
use serde::Serialize;
use serde_json::{Value, json};

use super::play::{Played, Player};
use super::project_files;

#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub name: String,
    pub about: String,
    pub transitions: Tally,
    pub messages: Tally,
    pub outcome: Tally,
    /// The first expectation that was not met.
    pub divergence: Option<Divergence>,
}

#[derive(Debug, Serialize)]
pub struct Divergence {
    /// Counted from 1.
    pub step: usize,
    pub command: String,
    pub expected: String,
    pub found: String,
}

struct Check {
    met: bool,
    expected: String,
    found: String,
}

/// Scenarios mostly wait for the disk, so this many run at once whatever the number of cores.
const AT_ONCE: usize = 32;

pub fn score_all(scenarios: &[(String, Scenario)]) -> Result<Vec<Score>, Failure> {
    let score_some = |some: &[(String, Scenario)]| -> Vec<_> {
        thread::scope(|scope| {
            let threads: Vec<_> = some.iter().map(|(name, scenario)| scope.spawn(|| score(name, scenario))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| resume_unwind(cause))).collect()
        })
    };
    scenarios.chunks(AT_ONCE).flat_map(score_some).collect()
}

fn score(name: &str, scenario: &Scenario) -> Result<Score, Failure> {
    let mut score = Score { name: name.into(), about: scenario.about.clone(), ..Score::default() };
    let (mut player, at_first) = (Player::new(scenario)?, project_files(scenario));
    for (index, step) in scenario.step.iter().enumerate() {
        let played = player.play(step)?;
        for (tally, checks) in [
            (&mut score.transitions, transitions(step, &played)),
            (&mut score.messages, messages(step, &played)),
            (&mut score.outcome, outcome(step, &played).into_iter().chain(files(step, &player, &at_first)).collect()),
        ] {
            for Check { met, expected, found } in checks {
                (tally.hit, tally.total) = (tally.hit + u32::from(met), tally.total + 1);
                if !met && score.divergence.is_none() {
                    let found = format!("{found}{}", error_of(&played));
                    score.divergence =
                        Some(Divergence { step: index + 1, command: step.command.clone(), expected, found });
                }
            }
        }
    }
    if score.transitions.total + score.messages.total + score.outcome.total == 0 {
        let next = "Give it a [[step]] with a command and what must follow, such as `exit = 4`.";
        return Err(Failure::new(Exit::BadInput, format!("{name} expects nothing, so it cannot be scored."), next));
    }
    Ok(score)
}

fn error_of(played: &Played) -> String {
    played.json["error"]["cause"].as_str().map(|cause| format!(" (the command failed: {cause})")).unwrap_or_default()
}

fn transitions(step: &Step, played: &Played) -> Vec<Check> {
    let seen: Vec<_> = played.moves.iter().map(|one| format!("{} -> {}", one.from.name(), one.to.name())).collect();
    in_order("transition", &step.transitions, &seen)
}

fn messages(step: &Step, played: &Played) -> Vec<Check> {
    let seen: Vec<_> = played.moves.iter().map(|one| label(&one.message)).collect();
    let absent = |unwanted: &String| Check {
        met: !seen.iter().any(|label| fits(label, unwanted)),
        expected: format!("no message `{unwanted}`"),
        found: seen.join(", "),
    };
    in_order("message", &step.messages, &seen).into_iter().chain(step.never.iter().map(absent)).collect()
}

fn label(message: &Message) -> String {
    match message.from {
        Party::Stage(number) => format!("{} from stage {number}", message.body.kind()),
        other => format!("{} from {}", message.body.kind(), typed(&json!(other))),
    }
}

/// The sender of a message may be left out.
fn fits(seen: &str, wanted: &str) -> bool {
    seen == wanted || seen.split_once(" from ").is_some_and(|(kind, _)| kind == wanted)
}

fn in_order(noun: &str, wanted: &[String], mut rest: &[String]) -> Vec<Check> {
    let check = |wanted: &String| {
        let position = rest.iter().position(|seen| fits(seen, wanted));
        let found = if rest.is_empty() { format!("no further {noun}") } else { rest.join(", ") };
        rest = &rest[position.map_or(0, |position| position + 1)..];
        Check { met: position.is_some(), expected: format!("the {noun} `{wanted}`"), found }
    };
    wanted.iter().map(check).collect()
}

fn outcome(step: &Step, played: &Played) -> Vec<Check> {
    let ending = played.exit.map_or("the process died".into(), |exit| format!("exit {}", exit as u8));
    let state = format!("the state {}", played.json["state"]);
    let title = played.json["pending"]["summary"].as_str();
    let said = played.told.iter().map(String::as_str).chain(texts(&played.json)).collect::<Vec<_>>().join("\n");
    let equal = |expected: String, found: &String| Check { met: expected == *found, expected, found: found.clone() };
    let mut checks = Vec::new();
    checks.extend(step.dies_while.as_ref().map(|phase| Check {
        met: played.exit.is_none(),
        expected: format!("the process to die while {phase}"),
        found: ending.clone(),
    }));
    checks.extend(step.exit.map(|exit| equal(format!("exit {exit}"), &ending)));
    checks.extend(step.state.map(|wanted| equal(format!("the state {}", json!(wanted)), &state)));
    checks.extend(step.pending.iter().map(|wanted| Check {
        met: title.is_some_and(|title| title.starts_with(wanted)),
        expected: format!("the request `{wanted}`"),
        found: title.unwrap_or("no request").into(),
    }));
    checks.extend(step.says.iter().map(|words| Check {
        met: said.contains(words),
        expected: format!("the words `{words}`"),
        found: format!("{} {}", played.told.join(" "), played.json),
    }));
    checks
}

fn texts(json: &Value) -> Vec<&str> {
    match json {
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

fn files(step: &Step, player: &Player, at_first: &Files) -> Vec<Check> {
    let shown = |text: Option<&String>| text.map_or("absent".into(), |text| format!("{text:?}"));
    let check = |(path, wanted): (&String, Option<&String>)| {
        let text = std::fs::read_to_string(player.root().join(path)).ok();
        let expected = format!("{path} to be {}", shown(wanted));
        Check { met: text.as_ref() == wanted, expected, found: shown(text.as_ref()) }
    };
    let unchanged = step.unchanged.iter().map(|path| (path, at_first.get(path)));
    step.files.iter().map(|(path, text)| (path, Some(text))).chain(unchanged).map(check).collect()
}
