//! Views of the journal, which is the only truth about a session.

use chrono::{DateTime, Utc};
use refactor_schemas::change::FileChange;
use refactor_schemas::consulting::Consultation;
use refactor_schemas::jobs::{JudgeJob, Judgement, Net, Verdict};
use refactor_schemas::message::{Body, Message, Party};
use refactor_schemas::needs::{Answers, Done, Review, Unit};
use refactor_schemas::session::{Frozen, Opening, Survey, Write};
use refactor_sessions::Entry;
use refactor_stages::{Earlier, Exchange};

use crate::machine::Phase;

#[derive(Clone, Copy)]
pub struct Ledger<'a>(pub &'a [Entry<Phase>]);

/// Files to write, with the lab's evidence for them.
#[derive(Clone, Copy)]
pub enum Proposal<'a> {
    Net(&'a Net),
    Change(&'a JudgeJob, &'a Judgement),
}

/// A proposal that was accepted exactly as it was shown. Only a journalled decision makes one.
pub struct Approved<'a>(Proposal<'a>);

/// A finished iteration.
pub struct Iteration<'a> {
    pub stage: u8,
    pub unit: &'a Unit,
    pub end: End<'a>,
    /// Who made its last decision, if there was one.
    pub decided_by: Option<Party>,
}

pub enum End<'a> {
    Done(&'a Done),
    Written { id: u64, write: &'a Write, review: &'a Review, proposal: Proposal<'a> },
    Undone { was_net: bool, goes_on: bool },
}

/// The data of the latest message of one kind.
macro_rules! latest {
    ($ledger:expr, $kind:path) => {
        $ledger.messages().rev().find_map(|message| match &message.body {
            $kind(data) => Some(data),
            _ => None,
        })
    };
}

impl<'a> Ledger<'a> {
    pub fn messages(self) -> impl DoubleEndedIterator<Item = &'a Message> {
        self.0.iter().map(|entry| &entry.message)
    }

    pub fn phase(self) -> Phase {
        self.0.last().map_or(Phase::Opening {}, |entry| entry.phase)
    }

    pub fn stage(self) -> u8 {
        self.0.iter().rev().find_map(|entry| entry.phase.spot()).map_or(0, |at| at.stage)
    }

    pub fn last_activity(self) -> DateTime<Utc> {
        self.0.last().map(|entry| entry.message.at).unwrap_or_default()
    }

    pub fn message(self, id: u64) -> Option<&'a Message> {
        self.0.get(usize::try_from(id).ok()?.checked_sub(1)?).map(|entry| &entry.message)
    }

    fn after(self, id: u64) -> Self {
        Self(self.0.get(id as usize..).unwrap_or_default())
    }

    pub fn opening(self) -> Option<&'a Opening> {
        latest!(Self(self.0.get(..1)?), Body::Opened)
    }

    pub fn survey(self) -> Option<&'a Survey> {
        latest!(self, Body::Survey)
    }

    pub fn frozen(self) -> Option<&'a Frozen> {
        latest!(self, Body::Configured)
    }

    pub fn unit(self, iteration: usize) -> Option<&'a Unit> {
        latest!(self, Body::Agenda)?.units.get(iteration.checked_sub(1)?)
    }

    /// The id of the request that the stage is working on.
    pub fn request(self) -> Option<u64> {
        self.messages().rev().find(|message| matches!(message.body, Body::Request(_))).map(|message| message.id)
    }

    pub fn open_need(self) -> Option<&'a Message> {
        self.message(self.phase().need()?)
    }

    /// The reply that settled a need. Consent, a model's call, answers with more to come and an advisor that passes the
    /// question on only lead up to one.
    fn reply(self, need: u64) -> Option<&'a Body> {
        let settles = |message: &&Message| match message.body {
            Body::Consent(_) | Body::Consulted(_) | Body::Answers(Answers { more: true, .. }) => false,
            Body::Declined(_) | Body::Failed(_) if message.from == Party::Advisor => false,
            _ => message.answers == Some(need),
        };
        let mut replies = self.after(need).messages().take_while(|message| !message.body.is_need());
        replies.find(settles).map(|message| &message.body)
    }

    pub fn consultations(self) -> impl Iterator<Item = &'a Consultation> {
        self.messages().filter_map(|message| match &message.body {
            Body::Consulted(call) => Some(call),
            _ => None,
        })
    }

    /// The answers so far to one list of questions.
    pub fn answers(self, need: u64) -> Answers {
        let mut all = Answers::default();
        for message in self.after(need).messages().filter(|message| message.answers == Some(need)) {
            if let Body::Answers(answers) = &message.body {
                all.values.extend(answers.values.clone());
            }
        }
        all
    }

    /// The met needs of the current iteration or gate. An interruption leaves only the person's answers standing.
    pub fn exchanges(self) -> Vec<Exchange> {
        let (mut met, mut interrupted) = (Vec::new(), false);
        for message in self.messages().rev() {
            match (&message.body, &message.ticket) {
                (Body::Request(_) | Body::Agenda(_) | Body::Done(_) | Body::Written(_) | Body::Gate(_), _) => break,
                (Body::Voided(_) | Body::Halted(_) | Body::Undone(_), _) => interrupted = true,
                (need, Some(ticket)) => {
                    let reply = match self.reply(message.id) {
                        Some(Body::Answers(_)) => Body::Answers(self.answers(message.id)),
                        Some(reply) if !interrupted => reply.clone(),
                        _ => continue,
                    };
                    met.push(Exchange { id: message.id, need: need.clone(), reads: ticket.reads.clone(), reply });
                }
                _ => {}
            }
        }
        met.reverse();
        met
    }

    pub fn proposal(self, review: &Review) -> Option<Proposal<'a>> {
        let job = self.message(review.result_of?)?;
        match (&job.body, self.reply(job.id)?) {
            (Body::Pin(_), Body::Net(net)) => Some(Proposal::Net(net)),
            (Body::Judge(job), Body::Judgement(judgement)) => Some(Proposal::Change(job, judgement)),
            _ => None,
        }
    }

    pub fn approved(self, need: u64) -> Option<Approved<'a>> {
        match (&self.message(need)?.body, self.reply(need)?) {
            (Body::Review(review), Body::Decision(decision)) if decision.accepts() => {
                self.proposal(review).map(Approved)
            }
            _ => None,
        }
    }

    /// Oldest first. Of a unit that was tried again, only the last try and the changes that were written count.
    pub fn iterations(self) -> Vec<Iteration<'a>> {
        let (mut all, mut current, mut decided_by) = (Vec::<Iteration<'a>>::new(), None, None);
        for message in self.messages() {
            let end = match &message.body {
                Body::Request(request) => {
                    (current, decided_by) = (request.unit.as_ref().map(|unit| (message.to, unit)), None);
                    None
                }
                Body::Decision(_) | Body::Declined(_) => {
                    decided_by = Some(message.from);
                    None
                }
                Body::Done(done) => Some(End::Done(done)),
                Body::Written(write) => self.written(message, write),
                Body::Undone(_) => {
                    all.iter_mut().for_each(|iteration| iteration.end.undo(message.answers));
                    None
                }
                _ => None,
            };
            if let (Some((Party::Stage(stage), unit)), Some(end)) = (current, end) {
                let is_retried = |end: &End<'_>| matches!(end, End::Done(_) | End::Undone { was_net: true, .. });
                all.retain(|earlier| earlier.unit != unit || !is_retried(&earlier.end));
                all.push(Iteration { stage, unit, end, decided_by });
            }
        }
        all
    }

    /// The last write that has not been undone, with the id of its message and whether stage 1 made it.
    pub fn last_write(self) -> Option<(u64, &'a Write, bool)> {
        self.iterations().into_iter().rev().find_map(|iteration| match iteration.end {
            End::Written { id, write, .. } => Some((id, write, iteration.unit.step.is_none())),
            _ => None,
        })
    }

    fn written(self, message: &Message, write: &'a Write) -> Option<End<'a>> {
        let Body::Review(review) = &self.message(message.answers?)?.body else { return None };
        Some(End::Written { id: message.id, write, review, proposal: self.proposal(review)? })
    }

    pub fn earlier(self) -> Earlier {
        let (targets, pinned) = self.opening().map(|it| (it.targets.clone(), it.nets.clone())).unwrap_or_default();
        let (mut earlier, mut netted) = (Earlier { targets, pinned, ..Earlier::default() }, Vec::new());
        for Iteration { unit, end, .. } in self.iterations() {
            match end {
                End::Done(Done { failure: Some(_), .. }) => {
                    earlier.unpinnable.insert(unit.target.path.clone());
                    continue;
                }
                End::Written { proposal: Proposal::Net(net), .. } => {
                    netted.push(&unit.target.path);
                    earlier.pinned.extend(net.tests.iter().map(|test| test.path.clone()));
                }
                End::Written { proposal: Proposal::Change(job, _), review, .. } => {
                    earlier.renamed.push(job.renamed.clone());
                    if review.goes_on {
                        earlier.rounds.push((unit.clone(), review.carried_over.clone()));
                        continue;
                    }
                    // The only change that ends a unit of stage 1 is a wrap, and the old path is to stay untouched.
                    if unit.step.is_none() {
                        earlier.unpinnable.insert(unit.target.path.clone());
                        earlier.wrapped.push(unit.target.path.clone());
                    }
                }
                // What was undone in stage 1 is still to be done.
                End::Undone { .. } if unit.step.is_none() => continue,
                End::Undone { goes_on: true, .. } => earlier.called_off.push(unit.clone()),
                End::Done(_) | End::Undone { .. } => {}
            }
            earlier.finished.push(unit.clone());
        }
        earlier.unpinnable.retain(|path| !netted.contains(&path));
        earlier
    }
}

impl End<'_> {
    fn undo(&mut self, write: Option<u64>) {
        if let Self::Written { id, review, proposal, .. } = *self
            && write == Some(id)
        {
            *self = Self::Undone { was_net: matches!(proposal, Proposal::Net(_)), goes_on: review.goes_on };
        }
    }
}

impl Proposal<'_> {
    pub fn changes(self) -> Vec<FileChange> {
        match self {
            Self::Net(net) => [&net.tests[..], &net.project_files].concat(),
            Self::Change(job, _) => job.changes.clone(),
        }
    }

    pub fn may_be_offered(self) -> bool {
        match self {
            Self::Net(net) => net.green_twice && net.tests.iter().all(|test| test.base.is_none()),
            Self::Change(_, judgement) => refactor_stages::stops(judgement).is_none(),
        }
    }

    pub fn passes_by_rule(self) -> bool {
        match self {
            Self::Net(net) => net.green_twice,
            Self::Change(_, judgement) => judgement.verdict == Verdict::Same,
        }
    }
}

impl Approved<'_> {
    pub fn changes(&self) -> Vec<FileChange> {
        self.0.changes()
    }
}
