//! The phases of a session. The journal stores one after each message.

use std::fmt::{self, Display};

use refactor_schemas::session::Gate;
use refactor_schemas::settings::typed;
use refactor_stages::LAST_STAGE;
use serde::{Deserialize, Serialize};

/// `need` is the id of the message that is waiting for its reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "phase", rename_all = "snake_case", deny_unknown_fields)]
pub enum Phase {
    Opening {},
    Surveying {},
    Configuring {},
    Entering { at: Spot },
    Briefing { at: Spot },
    Working { at: Spot },
    Leaving { at: Spot },
    Asking { at: Spot, need: u64 },
    Advising { at: Spot, need: u64 },
    Drafting { at: Spot, need: u64 },
    Delegating { at: Spot, need: u64 },
    Consenting { at: Spot, need: u64 },
    Running { at: Spot, need: u64 },
    Reviewing { at: Spot, need: u64, writes: bool, goes_on: bool },
    Writing { at: Spot, need: u64, goes_on: bool },
    Done {},
    Aborted {},
}

/// A place in a stage. Iteration 0 draws up the agenda, and the one after the last is the exit gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spot {
    pub stage: u8,
    pub iteration: usize,
    pub of: usize,
}

impl Spot {
    pub(super) fn start_of(stage: u8) -> Self {
        Self { stage, iteration: 0, of: 0 }
    }

    pub(super) fn entrance(self) -> Phase {
        Phase::Entering { at: Self::start_of(self.stage) }
    }

    /// Where control goes back to when a need has been met.
    pub(super) fn home(self) -> Phase {
        match self {
            Self { stage: 0, .. } => Phase::Configuring {},
            at if at.iteration > at.of => Phase::Leaving { at },
            at => Phase::Working { at },
        }
    }

    pub(super) fn through(self, gate: &Gate) -> Phase {
        if gate.is_last { Phase::Done {} } else { Phase::after_stage(self.stage) }
    }

    pub(super) fn next(self) -> Phase {
        let at = Self { iteration: self.iteration + 1, ..self };
        if at.iteration > at.of { Phase::Leaving { at } } else { Phase::Briefing { at } }
    }
}

impl Phase {
    pub(super) fn after_stage(stage: u8) -> Self {
        if stage < LAST_STAGE { Spot::start_of(stage + 1).entrance() } else { Self::Done {} }
    }

    /// As the journal spells it.
    pub fn name(self) -> String {
        typed(&serde_json::json!(self)["phase"])
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Done {} | Self::Aborted {})
    }

    pub fn spot(self) -> Option<Spot> {
        match self {
            Self::Entering { at } | Self::Briefing { at } | Self::Working { at } | Self::Leaving { at } => Some(at),
            _ => self.suspension().map(|(at, _)| at),
        }
    }

    pub fn need(self) -> Option<u64> {
        self.suspension().map(|(_, need)| need)
    }

    fn suspension(self) -> Option<(Spot, u64)> {
        match self {
            Self::Asking { at, need }
            | Self::Advising { at, need }
            | Self::Drafting { at, need }
            | Self::Delegating { at, need }
            | Self::Consenting { at, need }
            | Self::Running { at, need }
            | Self::Reviewing { at, need, .. }
            | Self::Writing { at, need, .. } => Some((at, need)),
            _ => None,
        }
    }
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stage {}", self.stage)?;
        if (1..=self.of).contains(&self.iteration) { write!(f, ", {} of {}", self.iteration, self.of) } else { Ok(()) }
    }
}

impl Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spot().map_or(Ok(()), |at| write!(f, "{at}: "))?;
        f.write_str(match self {
            Self::Opening {} | Self::Surveying {} => "opening",
            Self::Configuring {} => "configuring",
            Self::Entering { .. } => "at the entry gate",
            Self::Briefing { .. } | Self::Working { .. } => "analysing",
            Self::Leaving { .. } => "at the exit gate",
            Self::Asking { .. } => "waiting for answers",
            Self::Advising { .. } => "waiting for advice",
            Self::Drafting { .. } => "waiting for a patch",
            Self::Delegating { .. } => "waiting for stage 1 to edit tests",
            Self::Consenting { .. } => "waiting for consent to run code",
            Self::Running { .. } => "running code",
            Self::Reviewing { .. } => "waiting for an approval",
            Self::Writing { .. } => "writing",
            Self::Done {} => "done",
            Self::Aborted {} => "aborted",
        })
    }
}
