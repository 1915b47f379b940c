//! A step's candidates, each with its name or the reason why it is left alone.

use refactor_engine::Batch;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{Refactoring, Remark};
use refactor_schemas::needs::{AdviceRequest, Item, Question, Questions, Unit};

use crate::count;
use crate::desk::{Desk, Stop};
use crate::objections::Objections;
use crate::steps::{Candidate, STEPS};

pub(super) struct Plan {
    title: String,
    entries: Vec<Entry>,
    goes_on: bool,
}

struct Entry {
    candidate: Candidate,
    state: State,
}

#[derive(Clone)]
enum State {
    Unnamed,
    /// A name that the person typed has no evidence.
    Named {
        name: String,
        evidence: Option<String>,
        places: usize,
    },
    Refused {
        name: String,
        refusal: Remark,
    },
    /// Refused whatever the name.
    Impossible(Remark),
    Dropped,
}

impl Plan {
    /// Takes the advisor's names, and asks the person about the rest. What the person settled in a plan that they then
    /// `rejected` holds for this one.
    pub fn draft(
        desk: &mut Desk<'_>,
        unit: &Unit,
        mut candidates: Vec<Candidate>,
        objections: &Objections,
        rejected: Option<&Self>,
    ) -> Result<Self, Stop> {
        let settled = |candidate: &Candidate| rejected?.settled(candidate);
        let most = STEPS.iter().find(|it| Some(it.name()) == unit.step.as_deref()).and_then(|it| it.most_at_once());
        candidates.truncate(most.unwrap_or(usize::MAX));
        let possible = candidates.iter().filter(|candidate| candidate.refusal.is_none() && candidate.takes_name());
        let names = possible.filter(|it| settled(it).is_none()).map(|it| it.question.clone()).collect();
        let request = AdviceRequest { names, objections: objections.lines(), ..AdviceRequest::default() };
        let suggestions = if request.names.is_empty() { Vec::new() } else { desk.advise(request)?.suggestions };
        let entry = |candidate: Candidate| {
            let state = match (&candidate.refusal, suggestions.iter().find(|it| it.id == candidate.question.id)) {
                (Some(refusal), _) => State::Impossible(refusal.clone()),
                (None, Some(found)) => {
                    State::Named { name: found.name.clone(), evidence: Some(found.evidence.clone()), places: 0 }
                }
                (None, None) if candidate.takes_name() => State::Unnamed,
                (None, None) => State::Named { name: String::new(), evidence: Some(String::new()), places: 0 },
            };
            Entry { state: settled(&candidate).unwrap_or(state), candidate }
        };
        let entries = candidates.into_iter().map(entry).collect();
        let mut plan = Self { title: format!("Questions: {unit}"), entries, goes_on: most.is_some() };
        let unnamed = plan.entries.iter().filter(|entry| matches!(entry.state, State::Unnamed));
        let is_new = |entry: &&Entry| rejected.is_none_or(|plan| plan.state_of(&entry.candidate).is_none());
        let list: Vec<Question> = unnamed.filter(is_new).map(Entry::question).collect();
        let lead = format!("The code does not show a good name for {}.", count(list.len(), "item"));
        plan.ask(desk, lead, list)?;
        Ok(plan)
    }

    /// Ids may have shifted.
    fn state_of(&self, candidate: &Candidate) -> Option<&State> {
        let is_same = |entry: &&Entry| entry.candidate.refactoring("") == candidate.refactoring("");
        self.entries.iter().find(is_same).map(|entry| &entry.state)
    }

    fn settled(&self, candidate: &Candidate) -> Option<State> {
        self.state_of(candidate)
            .filter(|it| matches!(it, State::Dropped | State::Named { evidence: None, .. }))
            .cloned()
    }

    fn ask(&mut self, desk: &mut Desk<'_>, lead: String, list: Vec<Question>) -> Result<(), Stop> {
        if !list.is_empty() {
            let details = vec![lead, "What you leave open stays as it is, and is listed at the end.".into()];
            let answers = desk.ask(Questions { title: self.title.clone(), details, list })?;
            answers.values.iter().for_each(|(id, name)| name.iter().for_each(|name| self.name(id, name)));
        }
        Ok(())
    }

    pub fn name(&mut self, id: &str, name: &str) {
        if let Some(entry) = self.entry(id).filter(|it| it.candidate.takes_name() && !name.is_empty()) {
            let unchanged = name == entry.candidate.question.current;
            entry.state =
                if unchanged { State::Dropped } else { State::Named { name: name.into(), evidence: None, places: 0 } };
        }
    }

    /// Whether anything was dropped.
    pub fn drop<'a>(&mut self, ids: impl Iterator<Item = &'a str>) -> bool {
        ids.filter_map(|id| self.entry(id).map(|entry| entry.state = State::Dropped)).count() > 0
    }

    fn entry(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.candidate.question.id == id)
    }

    pub fn refactorings(&self) -> Vec<Refactoring> {
        let refactoring = |entry: &Entry| match &entry.state {
            State::Named { name, .. } => Some(entry.candidate.refactoring(name)),
            _ => None,
        };
        self.entries.iter().filter_map(refactoring).collect()
    }

    /// The edits for all that the engine accepts. A refused name that the person typed is asked for again.
    pub fn settle(&mut self, desk: &mut Desk<'_>) -> Result<Batch, Stop> {
        loop {
            let batch = refactor_engine::apply_all(desk.project, &self.refactorings());
            let named = self.entries.iter_mut().filter(|entry| matches!(entry.state, State::Named { .. }));
            let mut again = Vec::new();
            for (entry, outcome) in named.zip(&batch.outcomes) {
                let State::Named { name, evidence, places } = &mut entry.state else { continue };
                match outcome {
                    Ok(reached) => *places = reached.len(),
                    Err(refusal) => {
                        let typed = evidence.is_none();
                        entry.state = State::Refused { name: name.clone(), refusal: refusal.clone() };
                        again.extend(typed.then(|| entry.question()));
                    }
                }
            }
            if again.is_empty() {
                return Ok(batch);
            }
            self.ask(desk, format!("{} cannot be used.", count(again.len(), "name")), again)?;
        }
    }

    /// Whether the step has more to offer after this batch. Those of `items` that are left out are not offered again.
    pub fn goes_on(&self) -> bool {
        self.goes_on
    }

    pub fn items(&self) -> Vec<Item> {
        self.entries.iter().map(Entry::item).collect()
    }
}

impl Entry {
    fn subject(&self) -> String {
        let question = &self.candidate.question;
        let kind = match question.subject {
            Subject::Local => "local",
            Subject::Parameter => "parameter",
            Subject::Function => "function",
            Subject::Constant => "literal",
            Subject::Dependency => "parameter that replaces",
            Subject::Lines => return format!("function made of {}", count(question.code.lines().count(), "line")),
            Subject::Conditional => "conditional",
        };
        format!("{kind} `{}`", question.current)
    }

    fn place(&self) -> String {
        format!("{}:{}", self.candidate.question.at.path, self.candidate.question.at.line)
    }

    fn left_out(&self) -> Option<String> {
        match &self.state {
            State::Named { .. } => None,
            State::Unnamed => Some("the code does not show a name for it".into()),
            State::Refused { name, refusal } => Some(format!("`{name}` was refused at {refusal}")),
            State::Impossible(refusal) => Some(format!("refused at {refusal}")),
            State::Dropped => Some(crate::DROPPED.into()),
        }
    }

    fn question(&self) -> Question {
        let question = &self.candidate.question;
        let mut context = vec![format!("{}  {}", self.place(), question.code.trim())];
        if question.subject == Subject::Lines {
            let head = format!("{}  {}", self.place(), self.candidate.why);
            context = [head].into_iter().chain(question.code.lines().map(|line| format!("  {line}"))).collect();
        }
        context.extend(self.left_out().filter(|_| matches!(self.state, State::Refused { .. })));
        Question {
            id: question.id.clone(),
            prompt: format!("A name for the {}", self.subject()),
            context,
            ..Question::default()
        }
    }

    fn item(&self) -> Item {
        let (mut what, mut why) = (format!("{} {}", self.place(), self.subject()), Vec::new());
        let (subject, takes_name) = (self.candidate.question.subject, self.candidate.takes_name());
        match &self.state {
            State::Named { name, evidence, places } if takes_name => {
                what += &format!(" -> `{name}`");
                if !matches!(subject, Subject::Dependency | Subject::Lines) {
                    what += &format!(" ({})", count(*places, "place"));
                }
                why.push(format!("{}; {}", self.candidate.why, evidence.as_deref().unwrap_or("you named it")));
            }
            State::Named { .. } => why.push(self.candidate.why.clone()),
            _ => {}
        }
        Item { id: self.candidate.question.id.clone(), what, why, takes_name, left_out: self.left_out() }
    }
}
