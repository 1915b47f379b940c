//! The envelope of every message, and the list of its kinds.

use chrono::{DateTime, Utc};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::advice::{Patch, PatchQuestion};
use crate::jobs::{JudgeJob, Judgement, Net, PinJob, TestRun};
use crate::needs::{
    Advice, AdviceRequest, Agenda, Answers, Decision, Done, Questions, Request, Review, Task, TestEdits, TestJob,
};
use crate::session::{Frozen, Gate, Nothing, Opening, Survey, Undone, Voided, Write};
use crate::{Digest, Failure};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Message")]
pub struct Message<B = Body> {
    /// Its line in the journal.
    pub id: u64,
    pub answers: Option<u64>,
    pub from: Party,
    pub to: Party,
    pub at: DateTime<Utc>,
    /// Every need has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<Ticket>,
    pub body: B,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    Orchestrator,
    Stage(u8),
    Lab,
    Advisor,
    Person,
    /// A setting that decides in the person's place.
    Rule,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ticket {
    /// What a decision names. It covers the need, its edits, the configuration and the files read.
    pub digest: Digest,
    /// The stored list of the files that were read, each with its digest.
    pub reads: Digest,
}

/// One variant of [`Body`], so that each kind has a schema of its own and an error can name the field.
#[derive(JsonSchema)]
#[schemars(rename = "Body", deny_unknown_fields, description = "The kind of the message, and what it says.")]
#[expect(dead_code, reason = "only its schema is used")]
struct Tagged<T> {
    kind: String,
    data: T,
}

/// What the schemas of all kinds have in common.
pub(crate) fn envelope() -> Schema {
    schemars::schema_for!(Message<Tagged<serde_json::Value>>)
}

fn schema_of<T: JsonSchema>(kind: &str) -> Schema {
    let mut schema = schemars::schema_for!(Message<Tagged<T>>);
    schema.insert("title".into(), kind.into());
    if let Some(tag) = schema.pointer_mut("/$defs/Body/properties/kind") {
        tag["const"] = kind.into();
    }
    schema
}

pub struct Kind {
    pub name: &'static str,
    /// Of the whole message.
    pub schema: fn() -> Schema,
    /// Of its `data` alone.
    pub(crate) data: fn() -> Schema,
}

macro_rules! kinds {
    ($($name:literal $variant:ident($data:ty),)*) => {
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "kind", content = "data")]
        pub enum Body {
            $(#[serde(rename = $name)] $variant($data),)*
        }

        pub const KINDS: &[Kind] = &[$(Kind {
            name: $name,
            schema: || schema_of::<$data>($name),
            data: || schemars::schema_for!($data),
        },)*];

        impl Body {
            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }
        }
    };
}

kinds! {
    // The course of a session.
    "opened" Opened(Opening),
    "survey" Survey(Survey),
    "configured" Configured(Frozen),
    "gate" Gate(Gate),
    "request" Request(Request),
    "agenda" Agenda(Agenda),
    "done" Done(Done),
    "written" Written(Write),
    // Each need, followed by its reply.
    "ask" Ask(Questions),
    "answers" Answers(Answers),
    "advise" Advise(AdviceRequest),
    "advice" Advice(Advice),
    "want_patch" WantPatch(PatchQuestion),
    "patch" Patch(Patch),
    "review" Review(Review),
    "decision" Decision(Decision),
    "task" Task(Task),
    "test_edits" TestEdits(TestEdits),
    "pin" Pin(PinJob),
    "net" Net(Net),
    "judge" Judge(JudgeJob),
    "judgement" Judgement(Judgement),
    "test" Test(TestJob),
    "test_run" TestRun(TestRun),
    // Any job may be allowed, declined or fail. So may a patch, but for the first.
    "consent" Consent(Nothing),
    "declined" Declined(Nothing),
    "failed" Failed(Failure),
    // Interruptions.
    "voided" Voided(Voided),
    "halted" Halted(Failure),
    "undone" Undone(Undone),
    "paused" Paused(Nothing),
    "resumed" Resumed(Nothing),
    "aborted" Aborted(Nothing),
}

impl Body {
    pub fn is_job(&self) -> bool {
        matches!(self, Self::Pin(_) | Self::Judge(_) | Self::Test(_))
    }

    pub fn is_need(&self) -> bool {
        self.is_job()
            || matches!(self, Self::Ask(_) | Self::Advise(_) | Self::WantPatch(_) | Self::Review(_) | Self::Task(_))
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
