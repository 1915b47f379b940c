//! Random sequences of commands, edits, delays and deaths, with the files watched from outside.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use refactor_schemas::message::{Body, Party};
use refactor_schemas::scenario::Step;

use super::play::{Played, Player};
use super::*;
use crate::diff;

const SEEDS: u64 = 6;
const STEPS: usize = 40;
const TEST: &str = "tests/test_shop.py";
const OTHER_COMMANDS: [&str; 8] = [
    "approve EARLIER",
    "reject DIGEST --note no",
    "approve DIGEST --name n1=with_tax",
    "reject DIGEST --skip",
    "undo",
    "resume --stale --reconfigure",
    "start shop.py --new",
    "status",
];

/// Every file of the project.
fn snapshot(root: &Path, folder: &Path) -> Files {
    let mut files = Files::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_file() {
            let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            files.insert(name, fs::read_to_string(path).unwrap());
        } else if !path.ends_with(".refactor") {
            files.extend(snapshot(root, &path));
        }
    }
    files
}

/// Mostly the move that gets on, so that sequences reach the writes of stage 2.
fn random_step(random: &mut Rng, last: &Played, files: &Files) -> Step {
    let onward = match (last.json["pending"]["kind"].as_str(), last.json["state"].as_str()) {
        (_, Some("done" | "none")) => "start shop.py",
        _ if last.json["error"].is_object() => "resume --stale --restore-config",
        (Some("question"), _) => "answer DIGEST --skip",
        (Some(_), _) => "approve DIGEST",
        _ => "resume",
    };
    let mut step = Step { command: onward.into(), ..Step::default() };
    match random.u8(..20) {
        0..3 => step.command = random.choice(OTHER_COMMANDS).unwrap().into(),
        3..5 => {
            let (path, text) = random.choice(files).unwrap();
            step.edit.insert(path.clone(), format!("{text}# edited\n"));
        }
        5..7 => step.dies_while = random.choice(["writing", "running", "working", "delegating"]).map(Into::into),
        7 => step.minutes = random.i32(-90..90),
        _ => {}
    }
    step
}

/// One step, and the project on each side of its command.
struct Watched {
    step: Step,
    before: Files,
    played: Played,
    after: Files,
}

fn random_run(scenario: &str, seed: u64) -> Vec<Watched> {
    let (mut random, mut run) = (Rng::with_seed(seed), Vec::<Watched>::new());
    let mut player = Player::new(&load(Path::new(""), scenario).unwrap()).unwrap();
    for _ in 0..STEPS {
        let mut before = snapshot(player.root(), player.root());
        let first = || Step { command: "start shop.py".into(), ..Step::default() };
        let step = run.last().map_or_else(first, |last| random_step(&mut random, &last.played, &before));
        before.extend(step.edit.clone());
        let played = player.play(&step).unwrap();
        run.push(Watched { step, before, played, after: snapshot(player.root(), player.root()) });
    }
    run
}

impl Watched {
    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.played.moves.iter().map(|one| &one.message.body)
    }

    /// What the command did to the files. The person may ask for the settings to be put back.
    fn diff(&self) -> String {
        let restores = |path: &str| path == "refactor.toml" && self.step.command.contains("--restore-config");
        let paths: BTreeSet<_> = self.before.keys().chain(self.after.keys()).filter(|path| !restores(path)).collect();
        let sides = paths.into_iter().map(|path| (path, self.before.get(path), self.after.get(path)));
        let changed = sides.filter(|(_, old, new)| old != new);
        changed.map(|(path, old, new)| diff::unified(path, old.map(String::as_str), new.map(String::as_str))).collect()
    }
}

#[test]
fn files_change_only_by_the_diff_that_was_approved_for_them_as_they_are() {
    let mut writes = 0;
    for seed in 0..SEEDS {
        let run = random_run("straight", seed);
        let (mut offers, mut shown, mut approved, mut written) = (BTreeMap::new(), None, None, Vec::new());
        for (index, one) in run.iter().enumerate() {
            let place = format!("seed {seed}, step {index}: {:?}", one.step);
            if one.step.command == "approve DIGEST" && one.bodies().any(|body| matches!(body, Body::Decision(_))) {
                approved = shown;
            }
            if one.diff().is_empty() {
                assert!(!one.bodies().any(|body| matches!(body, Body::Written(_) | Body::Undone(_))), "{place}");
            } else if one.step.command == "undo" {
                let write: &Watched = written.pop().expect(&place);
                for path in write.after.keys().filter(|path| write.before.get(*path) != write.after.get(*path)) {
                    assert_eq!(one.before.get(path), write.after.get(path), "an edit was lost at {place}");
                    assert_eq!(one.after.get(path), write.before.get(path), "{place}");
                }
            } else {
                let offer: &Watched = approved.take().expect(&place);
                assert_eq!(offer.played.json["pending"]["diff"], one.diff(), "{place}");
                assert_eq!(offer.after["shop.py"], one.before["shop.py"], "{place}");
                assert_eq!(offer.after["refactor.toml"], one.after["refactor.toml"], "{place}");
                written.push(one);
                writes += 1;
            }
            if let Some(digest) =
                one.played.json["pending"]["digest"].as_str().filter(|_| !one.played.json["error"].is_object())
            {
                shown = Some(*offers.entry(digest).or_insert(one));
            }
        }
    }
    assert!(writes > 2 * SEEDS, "only {writes} writes were tried");
}

#[test]
fn tests_change_only_as_stage_one_said_and_keep_their_expectations() {
    for (scenario, is_honest) in [("straight", true), ("stage-2-touches-test", false), ("task-exceeds-scope", false)] {
        let (mut tasks, mut renames) = (0, 0);
        for seed in SEEDS..SEEDS + SEEDS / 2 {
            let mut from_stage_one = Vec::new();
            for one in random_run(scenario, seed) {
                for message in one.played.moves.iter().map(|one| &one.message) {
                    match (message.from, &message.body) {
                        (Party::Lab, Body::Net(net)) => from_stage_one.clone_from(&net.tests),
                        (Party::Stage(1), Body::TestEdits(edits)) => from_stage_one.clone_from(&edits.changes),
                        (_, Body::Task(_)) => tasks += 1,
                        _ => {}
                    }
                }
                let (old, new) = (one.before.get(TEST), one.after.get(TEST));
                if old != new && one.step.command != "undo" {
                    let wanted = from_stage_one[0].apply(old.map(String::as_bytes)).unwrap();
                    assert_eq!(new.unwrap().as_bytes(), wanted, "{scenario}, seed {seed}");
                    assert!(new.unwrap().contains("([1]) == 17\n"), "{scenario}, seed {seed}");
                    assert_eq!(old.is_some(), one.before["shop.py"] != one.after["shop.py"], "{scenario}, seed {seed}");
                    renames += usize::from(old.is_some());
                }
            }
        }
        assert!(tasks > 0 && (renames > 0) == is_honest, "{scenario}: {tasks} tasks, {renames} renames");
    }
}
