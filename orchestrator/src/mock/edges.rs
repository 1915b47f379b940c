//! The scripted edges. A reply depends on its request alone, so a session can go on in another process.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chrono::{DateTime, Utc};
use refactor_lab::Detected;
use refactor_languages::Language;
use refactor_schemas::advice::{NameQuestion, PatchQuestion, Suggestion};
use refactor_schemas::change::FileChange;
use refactor_schemas::code::Remark;
use refactor_schemas::jobs::{JudgeJob, Judgement, Net, PinJob, TestRun, Verdict};
use refactor_schemas::needs::{Advice, AdviceRequest, Answers, Decision, Ruling, TestJob};
use refactor_schemas::scenario::{Job, LabReply, Scenario, StageReply};
use refactor_schemas::settings::Settings;
use refactor_schemas::{Exit, Failure};
use refactor_sessions::Store;
use refactor_stages::{Call, Reads};
use serde_json::{Value, json};

use crate::edges::{Advisor, Edges, Offer, Person, Response, Runner, Stages};
use crate::ledger::Ledger;
use crate::pending::{Kind, Pending};
use crate::survey;

const SCRIPTED: &str = "This is a mock: the evidence is scripted, and no code ran.";

/// What stands in for time, fate and the person while a scenario is scored.
#[derive(Default)]
pub struct Cues {
    pub(super) now: Cell<DateTime<Utc>>,
    pub(super) dies_while: RefCell<Option<String>>,
    pub(super) prompts: RefCell<VecDeque<String>>,
    pub(super) told: RefCell<Vec<String>>,
}

/// Unwinds a command, so that none of its error handling runs.
pub(super) struct Death;

/// Without cues, the clock and the person stay real.
pub fn script(edges: &mut Edges, scenario: &Rc<Scenario>, cues: Option<&Rc<Cues>>, store: &Store) {
    edges.stages = Box::new(Rc::clone(scenario));
    edges.lab = Box::new(ScriptedLab { scenario: Rc::clone(scenario), root: store.root.clone() });
    edges.advisor = Box::new(Rc::clone(scenario));
    if let Some(cues) = cues {
        edges.person = Box::new(Rc::clone(cues));
        let (cues, store) = (Rc::clone(cues), store.clone());
        edges.clock = Box::new(move || cues.read_clock(&store));
    }
}

impl Cues {
    /// Every message is stamped just before it is journalled, which makes this the place to die.
    fn read_clock(&self, store: &Store) -> DateTime<Utc> {
        if let Some(phase) = &*self.dies_while.borrow()
            && let Ok(Some(session)) = survey::newest_that(store, |_| true)
            && Ledger(session.entries()).phase().name() == *phase
        {
            std::panic::resume_unwind(Box::new(Death));
        }
        self.now.get()
    }
}

impl Person for Rc<Cues> {
    fn is_present(&self) -> bool {
        !self.prompts.borrow().is_empty()
    }

    fn respond(&mut self, pending: &Pending) -> Result<Response, Failure> {
        let word = self.prompts.borrow_mut().pop_front();
        Ok(word.and_then(|word| response_to(&word, Some(pending))).unwrap_or(Response::Pause))
    }

    fn tell(&mut self, news: &str) {
        self.told.borrow_mut().push(news.into());
    }
}

/// What a word among a step's `prompts` means.
pub(super) fn response_to(word: &str, pending: Option<&Pending>) -> Option<Response> {
    Some(match (word, pending.map(|pending| pending.kind)) {
        ("approve", Some(Kind::Run)) => Response::Allow,
        ("approve", _) => Response::Decide(Decision::plain(Ruling::Approve)),
        ("skip", Some(Kind::Run | Kind::Advice)) => Response::Decline,
        ("skip", Some(Kind::Question)) => Response::Answer(Answers::default()),
        ("skip", _) => Response::Decide(Decision::plain(Ruling::Skip)),
        ("pause", _) => Response::Pause,
        ("abort", _) => Response::Abort,
        (_, Some(Kind::Advice)) => Response::Patch(Offer::File(
            word.strip_prefix("patch=").filter(|path| super::is_plain(path.as_ref()))?.into(),
        )),
        _ => {
            let (id, value) = word.split_once('=')?;
            let more = pending.is_some_and(|pending| pending.questions.len() > 1);
            Response::Answer(Answers { values: [(id.into(), Some(value.into()))].into(), more })
        }
    })
}

impl Stages for Rc<Scenario> {
    fn reply_to(&self, call: &Call<'_>) -> Result<(Value, Reads), Failure> {
        let (body, reads) = refactor_stages::reply_to(call)?;
        let mut json = body.to_json();
        let text = json.to_string();
        for reply in self.stage.iter().filter(|reply| reply.instead_of == body.kind() && text.contains(&reply.when)) {
            rewrite(&mut json, reply, call.root)?;
        }
        Ok((json, reads))
    }
}

fn rewrite(body: &mut Value, reply: &StageReply, root: &Path) -> Result<(), Failure> {
    if let Some(kind) = &reply.kind {
        *body = json!({"kind": kind, "data": {}});
    }
    reply.data.iter().for_each(|(field, value)| body["data"][field] = value.clone());
    for (path, text) in &reply.edits {
        let mut changes = body["data"]["changes"].as_array().cloned().unwrap_or_default();
        changes.retain(|change| change["path"] != **path);
        let old = refactor_sessions::read(&root.join(path))?;
        changes.push(json!(FileChange::between(path, old.as_deref(), text.as_bytes())));
        body["data"]["changes"] = changes.into();
    }
    Ok(())
}

impl Advisor for Rc<Scenario> {
    fn advise(&self, _: &Path, request: &AdviceRequest) -> Result<Advice, Failure> {
        let suggest = |question: &NameQuestion| {
            let name = self.names.get(&question.current)?.clone();
            Some(Suggestion { id: question.id.clone(), name, evidence: "the scenario suggests it".into() })
        };
        Ok(Advice { suggestions: request.names.iter().filter_map(suggest).collect() })
    }

    fn patch(&self, _: &Path, question: &PatchQuestion) -> Result<Option<String>, Failure> {
        Ok(self.patches.iter().find(|(words, _)| question.title.contains(*words)).map(|(_, diff)| diff.clone()))
    }
}

struct ScriptedLab {
    scenario: Rc<Scenario>,
    root: PathBuf,
}

impl Runner for ScriptedLab {
    fn detect(&self, language: &dyn Language, _: &str) -> Result<Detected, Failure> {
        Ok(Detected {
            interpreter: "a scripted lab".into(),
            frameworks: language.toolchain().test_frameworks().iter().map(ToString::to_string).collect(),
            framework_is_clear: true,
            missing: Vec::new(),
            test_dir: Settings::default().test_dir,
            test_command: String::new(),
        })
    }

    fn pin(&self, _: &Settings, job: &PinJob) -> Result<Net, Failure> {
        let reply = lab_reply(&self.scenario, Job::Pin, &json!(job))?;
        let files = reply.iter().flat_map(|reply| &reply.tests);
        let tests: Vec<_> = files.map(|(path, text)| FileChange::between(path, None, text.as_bytes())).collect();
        let remark = |line: &u32| Remark { path: job.path.clone(), line: *line, reason: "as scripted".into() };
        let unreached = reply.iter().flat_map(|reply| &reply.unreached).map(remark).collect();
        Ok(Net { tests, unreached, green_twice: test_run(reply).green, notes: vec![SCRIPTED.into()], ..Net::default() })
    }

    fn judge(&self, _: &Settings, job: &JudgeJob) -> Result<Judgement, Failure> {
        let reply = lab_reply(&self.scenario, Job::Judge, &json!(job))?;
        let revise = |(path, text): (&String, &String)| {
            Ok(FileChange::between(path, refactor_sessions::read(&self.root.join(path))?.as_deref(), text.as_bytes()))
        };
        Ok(Judgement {
            verdict: reply.and_then(|reply| reply.verdict).unwrap_or(Verdict::Same),
            inputs: 0,
            reached: Vec::new(),
            unreached: Vec::new(),
            unnoticed: Vec::new(),
            doubts: vec![SCRIPTED.into()],
            counterexample: reply.and_then(|reply| reply.counterexample.clone()),
            tests: test_run(reply),
            differences: reply.map(|reply| reply.differences.clone()).unwrap_or_default(),
            revised: reply.iter().flat_map(|reply| &reply.tests).map(revise).collect::<Result<_, Failure>>()?,
        })
    }

    fn test(&self, _: &Settings, job: &TestJob) -> Result<TestRun, Failure> {
        lab_reply(&self.scenario, Job::Test, &json!(job)).map(test_run)
    }
}

fn lab_reply<'a>(scenario: &'a Scenario, to: Job, job: &Value) -> Result<Option<&'a LabReply>, Failure> {
    let reply = scenario.lab.iter().find(|reply| reply.to == to && job.to_string().contains(&reply.when));
    match reply.and_then(|reply| reply.fails.as_ref()) {
        Some(cause) => Err(Failure::new(Exit::Unproven, cause, SCRIPTED)),
        None => Ok(reply),
    }
}

fn test_run(reply: Option<&LabReply>) -> TestRun {
    let failed = reply.map(|reply| reply.red.clone()).unwrap_or_default();
    TestRun { green: failed.is_empty(), failed, ..TestRun::default() }
}
