//! The real driver, machine, journal and stages, with a scripted lab and with stages that are made to misbehave.

use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use chrono::{DateTime, TimeDelta};
use refactor_lab::Permits;
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Target;
use refactor_schemas::jobs::{JudgeJob, Judgement, Net, PinJob, TestRun, Verdict};
use refactor_schemas::needs::{Answers, Decision, Ruling, TestJob};
use refactor_schemas::settings::Settings;
use refactor_stages::Call;
use tempfile::TempDir;

use super::*;
use crate::edges::{Person, Response, Runner, Stages};
use crate::pending::{Kind, Pending};
use crate::summary::Summary;

const SOURCE: &str = "def f(prices):\n    return prices[0] * 17\n";
const TEST: &str = "from shop import f\n\n\ndef test_one():\n    assert f([1]) == 17\n";

struct ScriptedLab {
    verdict: Verdict,
    green: bool,
    jobs: Rc<Cell<u32>>,
}

impl Runner for ScriptedLab {
    fn pin(&self, _: &Settings, _: &PinJob) -> Result<Net, Failure> {
        self.jobs.set(self.jobs.get() + 1);
        let tests = vec![FileChange::between("tests/test_shop.py", None, TEST.as_bytes())];
        Ok(Net { tests, green_twice: true, ..Net::default() })
    }

    fn judge(&self, _: &Settings, _: &JudgeJob) -> Result<Judgement, Failure> {
        let tests = TestRun { green: self.green, ..TestRun::default() };
        let json = json!({"verdict": self.verdict, "inputs": 1, "reached": [], "unreached": [], "unnoticed": [],
            "doubts": [], "tests": tests});
        Ok(serde_json::from_value(json).unwrap())
    }

    fn test(&self, _: &Settings, _: &TestJob) -> Result<TestRun, Failure> {
        Ok(TestRun { green: true, ..TestRun::default() })
    }
}

struct Nobody;

impl Person for Nobody {
    fn is_present(&self) -> bool {
        false
    }

    fn respond(&mut self, _: &Pending) -> Result<Response, Failure> {
        Ok(Response::Pause)
    }

    fn tell(&mut self, _: &str) {}
}

/// The real stages, but for what is done to each reply of one kind.
struct Tampered(&'static str, fn(&mut Value));

impl Stages for Tampered {
    fn reply_to(&self, call: &Call<'_>) -> Result<(Value, Reads), Failure> {
        let (body, reads) = refactor_stages::reply_to(call)?;
        let mut body = body.to_json();
        if body["kind"] == self.0 {
            self.1(&mut body);
        }
        Ok((body, reads))
    }
}

struct Bench {
    folder: TempDir,
    driver: Driver,
    jobs: Rc<Cell<u32>>,
}

impl Bench {
    fn new(symbol: Option<&str>, verdict: Verdict, green: bool) -> Self {
        let (folder, jobs) = (TempDir::new().unwrap(), Rc::new(Cell::new(0)));
        fs::write(folder.path().join("shop.py"), SOURCE).unwrap();
        let store = Store { root: folder.path().into() };
        let mut edges = Edges::real(&store.root, Permits::default(), Box::new(Nobody));
        edges.lab = Box::new(ScriptedLab { verdict, green, jobs: jobs.clone() });
        edges.clock = Box::new(|| DateTime::UNIX_EPOCH);
        let opening = Opening {
            targets: vec![Target { path: "shop.py".into(), symbol: symbol.map(Into::into) }],
            mock: false,
            given: [("run".into(), json!("sandbox")), ("test_framework".into(), json!("pytest"))].into(),
            offered: [].into(),
            frameworks: Vec::new(),
            project_file: None,
        };
        let driver = Driver::begin(&store, store.lock().unwrap(), edges, opening, None).unwrap();
        Self { folder, driver, jobs }
    }

    fn usual() -> Self {
        Self::new(None, Verdict::Same, true)
    }

    /// Approves and names everything, until a request whose summary starts with `stop`, or the end.
    fn play_to(&mut self, stop: &str) -> Result<Option<Pending>, Failure> {
        loop {
            self.driver.run()?;
            match Pending::of(&self.driver.session)? {
                Some(pending) if !pending.summary.starts_with(stop) => self.driver.respond("", go_along)?,
                pending => return Ok(pending),
            }
        }
    }

    fn play(&mut self) -> Result<Summary, Failure> {
        self.play_to("the end").map(|_| Summary::of(self.driver.ledger()))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }
}

fn go_along(pending: &Pending) -> Response {
    if pending.kind == Kind::Approval {
        return Response::Decide(Decision::plain(Ruling::Approve));
    }
    let name = |prompt: &str| [("`f`", "gross"), ("`17`", "MARKUP")].into_iter().find(|(old, _)| prompt.contains(old));
    let values = pending.questions.iter().map(|one| (one.id.clone(), name(&one.prompt).map(|(_, new)| new.into())));
    Response::Answer(Answers { values: values.collect(), more: false })
}

fn failure_when(kind: &'static str, tamper: fn(&mut Value)) -> Failure {
    let mut bench = Bench::usual();
    bench.driver.edges.stages = Box::new(Tampered(kind, tamper));
    let failure = bench.play().err().unwrap();
    assert_eq!(bench.read("shop.py"), SOURCE);
    failure
}

fn other_expectation() -> Value {
    json!(FileChange::between("tests/test_shop.py", Some(TEST.as_bytes()), TEST.replace("17", "18").as_bytes()))
}

#[test]
fn a_rename_and_its_test_edits_are_one_write_and_one_undo() {
    let mut bench = Bench::usual();
    bench.play_to("Plan: magic-numbers").unwrap();
    assert_eq!(bench.read("tests/test_shop.py"), TEST.replace(" f", " gross"));
    assert_eq!(bench.driver.undo().unwrap(), ["shop.py", "tests/test_shop.py"]);
    assert_eq!((bench.read("shop.py"), bench.read("tests/test_shop.py")), (SOURCE.into(), TEST.into()));
}

#[test]
fn a_symbol_that_one_step_renames_is_found_by_the_next() {
    let mut bench = Bench::new(Some("f"), Verdict::Same, true);
    assert_eq!(bench.play().unwrap().changes.len(), 2);
    assert!(bench.read("shop.py").contains("def gross(prices):\n    return prices[0] * MARKUP"));
    assert_eq!(bench.jobs.get(), 1, "replaying a stage runs no job again");
}

#[test]
fn a_batch_that_differs_or_turns_tests_red_is_never_offered() {
    for (verdict, green, reason) in
        [(Verdict::Differs, true, "behaviour differs"), (Verdict::Unproven, false, "tests fail")]
    {
        let mut bench = Bench::new(None, verdict, green);
        assert_eq!(bench.play_to("Stopped").unwrap().unwrap().kind, Kind::Question);
        assert!(bench.play().unwrap().open.contains(&format!("naming in shop.py: stopped, because {reason}")));
        assert_eq!(bench.read("shop.py"), SOURCE);
    }
}

#[test]
fn a_stage_that_offers_a_stopped_batch_is_refused() {
    let mut bench = Bench::new(None, Verdict::Differs, true);
    bench.play_to("Stopped").unwrap();
    let job = bench.driver.ledger().messages().rfind(|message| message.body.is_job()).unwrap().id;
    let review = serde_json::from_value(json!({"title": "", "details": [], "items": [], "result_of": job})).unwrap();
    let (at, settings) = (bench.driver.ledger().phase().spot().unwrap(), Settings::default());
    assert_eq!(bench.driver.check_result(&bench.driver.call(at, &settings), &review).unwrap_err().exit, Exit::Refused);
}

#[test]
fn stage_two_cannot_touch_a_test() {
    let failure = failure_when("judge", |body| body["data"]["changes"][1] = other_expectation());
    assert!(failure.cause.contains("not those of stage 1"), "{failure}");
}

#[test]
fn a_task_cannot_exceed_its_scope() {
    let failure = failure_when("test_edits", |body| body["data"]["changes"][0] = other_expectation());
    assert!(failure.cause.contains("exceeded the scope"), "{failure}");
}

#[test]
fn an_invalid_reply_stops_the_run_and_names_the_field() {
    let failure = failure_when("pin", |body| body["data"]["attempt"] = json!(-1));
    assert!(failure.cause.contains("/body/data/attempt"), "{failure}");
}

#[test]
fn a_stage_cannot_reply_with_an_approval() {
    let failure = failure_when("review", |body| *body = Body::Decision(Decision::plain(Ruling::Approve)).to_json());
    assert!(failure.cause.contains("is not expected"), "{failure}");
}

#[test]
fn a_caller_that_appears_during_a_review_voids_the_approval() {
    let mut bench = Bench::usual();
    bench.play_to("Result: naming").unwrap();
    fs::write(bench.folder.path().join("till.py"), "from shop import f\n").unwrap();
    bench.driver.respond("", go_along).unwrap();
    bench.driver.run().unwrap();
    assert_eq!(bench.read("shop.py"), SOURCE);
    bench.play().unwrap();
    assert_eq!(bench.read("till.py"), "from shop import gross\n");
}

#[test]
fn the_window_counts_from_the_last_activity() {
    let mut bench = Bench::usual();
    bench.driver.run().unwrap();
    for (minutes, expired) in [(59, false), (61, true)] {
        bench.driver.edges.clock = Box::new(move || DateTime::UNIX_EPOCH + TimeDelta::minutes(minutes));
        assert_eq!(bench.driver.has_expired().unwrap(), expired);
    }
    bench.driver.revive().unwrap();
    assert!(!bench.driver.has_expired().unwrap());
}
