//! The bundled scenarios, the scoring and the reading of scenario files.

use std::collections::BTreeSet;
use std::fs;

use refactor_scenarios::bundled;
use refactor_schemas::Exit;
use refactor_schemas::message::{Body, KINDS};
use refactor_schemas::scenario::Scenario;
use serde_json::{Value, json};

use super::play::Player;
use super::*;
use crate::machine::chart;

fn all_bundled() -> Vec<(String, Scenario)> {
    bundled().map(|(name, _)| (name.into(), load(Path::new(""), name).unwrap())).collect()
}

fn loaded(text: &str) -> Result<Scenario, Failure> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f"), text).unwrap();
    load(folder.path(), "f")
}

fn scored(text: &str) -> Result<Score, Failure> {
    Ok(score_all(&[("f".into(), loaded(text)?)])?.remove(0))
}

/// A body as it is, and with each of its flags turned over or each of its lists emptied.
fn variants(body: &Body) -> Vec<Body> {
    let json = body.to_json();
    let vary = |(field, value): (&String, &Value)| {
        let mut varied = json.clone();
        varied["data"][field] = value.as_bool().map(|flag| json!(!flag)).or(value.is_array().then(|| json!([])))?;
        serde_json::from_value(varied).ok()
    };
    json["data"].as_object().unwrap().iter().filter_map(vary).chain([body.clone()]).collect()
}

#[test]
fn every_bundled_scenario_passes() {
    let mut scores = score_all(&all_bundled()).unwrap();
    scores.retain(|score| score.divergence.is_some());
    assert!(scores.is_empty(), "{scores:#?}");
}

#[test]
fn every_transition_of_the_machine_is_in_some_scenario() {
    let (mut taken, mut bodies) = (BTreeSet::new(), Vec::new());
    for (_, scenario) in all_bundled() {
        let mut player = Player::new(&scenario).unwrap();
        for one in scenario.step.iter().flat_map(|step| player.play(step).unwrap().moves) {
            taken.insert(chart::transition(one.from, &one.message).unwrap().0);
            if !bodies.contains(&one.message.body) {
                bodies.extend(variants(&one.message.body));
            }
        }
    }
    for kind in KINDS {
        assert!(bodies.iter().any(|body| body.kind() == kind.name), "no scenario has a `{}`", kind.name);
    }
    let all = chart::transitions(&bodies);
    assert_eq!(all.difference(&taken).collect::<Vec<_>>(), [""; 0], "these are in no scenario");
    assert_eq!(taken.difference(&all).collect::<Vec<_>>(), [""; 0], "the search missed these");
}

#[test]
fn a_wrong_expectation_of_any_kind_is_a_miss() {
    for (wrong, expected) in [
        ("transitions = ['reviewing -> writing']", "the transition `reviewing -> writing`"),
        ("messages = ['survey', 'opened']", "the message `opened`"),
        ("messages = ['review from stage 2']", "the message `review from stage 2`"),
        ("never = ['review']", "no message `review`"),
        ("exit = 0", "exit 0"),
        ("state = 'done'", "the state \"done\""),
        ("pending = 'Result'", "the request `Result`"),
        ("says = ['Wrote']", "the words `Wrote`"),
        ("files.'shop.py' = ''", "shop.py to be \"\""),
        ("edit.'a.py' = ''\nunchanged = ['a.py']", "a.py to be absent"),
        ("dies_while = 'writing'", "the process to die while writing"),
    ] {
        let steps = format!("[[step]]\ncommand = 'status'\nexit = 0\n[[step]]\ncommand = 'start shop.py'\n{wrong}");
        let score = scored(&format!("extends = 'straight'\n{steps}")).unwrap();
        let missed: u32 = [score.transitions, score.messages, score.outcome].iter().map(|it| it.total - it.hit).sum();
        let divergence = score.divergence.unwrap();
        assert_eq!((missed, divergence.step, divergence.expected.as_str()), (1, 2, expected));
    }
}

#[test]
fn a_scenario_that_expects_nothing_does_not_pass() {
    assert_eq!(scored("[[step]]\ncommand = 'status'").unwrap_err().exit, Exit::BadInput);
}

#[test]
fn a_mistake_is_named_with_its_line_and_field() {
    for (text, wanted) in [
        ("about = 'é'\nabout = ", "f:2: "),
        ("\nextends = 'nothing'", "f:2: `extends`: there is no such bundled"),
        ("[[step]]\n[[step]]\nexti = 4", "f:3: `step.1.exti`: there is no such field"),
        ("\u{feff}[[step]]\r\n\r\nexit = 'four'\r\n", "f:3: `step.0.exit`: \"four\" is not of type"),
        ("[[lab]]\nto = 'judge'\nverdict = 'fine'", "f:3: `lab.0.verdict`: \"fine\" is not one of"),
        ("\n[[lab]]\nwhen = ''", "f:2: `lab.0`: \"to\" is a required"),
        ("[settings]\nrun = 'sandbx'", "f:2: `settings.run`: `sandbx` is not a value"),
        ("[files]\n'../a.py' = ''", "f:2: `files.../a.py`: this is not a plain path"),
        ("[[step]]\ncommand = 'status'\nedit.'/a' = ''", "f:3: `step.0.edit./a`: this is not a plain path"),
        ("[[step]]\ncommand = 'aprove'", "f:2: `step.0.command`: unrecognized subcommand 'aprove'"),
        ("[[step]]\ncommand = 'trust'", "f:2: `step.0.command`: a scenario has only"),
        ("[[step]]\ncommand = '-C .. undo'", "f:2: `step.0.command`: a scenario has only"),
        ("[[step]]\ncommand = 'status'\nnever = ['writen']", "f:3: `step.0.never`: `writen` is not a kind"),
        ("[[step]]\ncommand = 'status'\nprompts = ['yes']", "f:3: `step.0.prompts`: `yes` is not"),
    ] {
        let cause = loaded(text).unwrap_err().cause;
        assert!(cause.starts_with(wanted), "{cause}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = str::from_utf8(bundled().find(|(name, _)| *name == "straight").unwrap().1).unwrap();
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(json!(loaded(&saved).unwrap()), json!(loaded(text).unwrap()));
}
