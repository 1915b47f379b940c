//! Asking for the settings, freezing them, and the two ways out of drift.

use refactor_schemas::message::{Body, Party};
use refactor_schemas::needs::Answers;
use refactor_schemas::session::{Frozen, Opening};
use refactor_schemas::settings::{Given, Settings};
use refactor_schemas::{Digest, Exit, Failure};

use super::{Draft, Driver, breach};
use crate::config::{self, FROZEN_FILE, PROJECT_FILE};

impl Driver {
    fn opening(&self) -> Result<&Opening, Failure> {
        self.ledger().opening().ok_or_else(|| breach("The session was never opened.".into()))
    }

    pub(super) fn configure(&mut self) -> Result<(), Failure> {
        let opening = self.opening()?;
        let questions = config::questions(opening);
        let must_ask = questions.list.iter().any(|question| question.required || self.edges.person.is_present());
        let answers = match self.ledger().exchanges().pop().map(|exchange| exchange.reply) {
            Some(Body::Answers(answers)) => answers,
            _ if must_ask => return self.post(Draft::new(Party::Orchestrator, &Body::Ask(questions))),
            _ => Answers::default(),
        };
        self.freeze(Party::Orchestrator, &config::answered(opening, &answers)?, opening.project_file.clone())
    }

    fn freeze(&mut self, by: Party, settings: &Settings, project_file: Option<Digest>) -> Result<(), Failure> {
        let frozen = Frozen { config: config::freeze(&self.session, settings)?, project_file };
        let entry = self.admit(Draft::new(by, &Body::Configured(frozen.clone())))?;
        let text = self.session.kept(&frozen.config)?;
        self.session.save_with(FROZEN_FILE, &text, entry).map(|()| self.signpost())
    }

    /// A session that came with the project may have been written by anybody. Its open work is done again, so that
    /// no approval or verdict in it is relied on.
    pub(super) fn take_over(&mut self) -> Result<(), Failure> {
        if self.session.is_local() || self.ledger().phase().is_over() {
            return Ok(());
        }
        if self.ledger().frozen().is_none() {
            let cause = "This session came with a copy of the project, and has done no work yet.";
            return Err(Failure::new(Exit::Refused, cause, "`refactor start TARGET` begins your own."));
        }
        config::refuse_drift(&self.session)?;
        self.reconfigure(Given::new(), false)
    }

    /// Puts the settings files back as they were frozen, and keeps what they held instead.
    pub fn restore_config(&mut self) -> Result<(), Failure> {
        for drift in config::drift(&self.session)? {
            let root = &self.session.store.root;
            refactor_sessions::inside(root, &drift.path.strip_prefix(root).unwrap_or(&drift.path).to_string_lossy())?;
            let kept = drift.now.map(|bytes| self.session.keep(&bytes)).transpose()?;
            match drift.then {
                Some(bytes) => refactor_sessions::save(&drift.path, &bytes)?,
                None => refactor_sessions::remove(&drift.path)?,
            }
            let copy = kept.map(|digest| format!(" The edited text is in the session's contents/{digest}."));
            self.edges.person.tell(&format!("Restored {}.{}", drift.path.display(), copy.unwrap_or_default()));
        }
        Ok(())
    }

    /// Adopts the edits to the settings files and then `overrides`. What was pending is void.
    pub fn reconfigure(&mut self, overrides: Given, project_file_is_trusted: bool) -> Result<(), Failure> {
        if self.ledger().frozen().is_none() {
            let next = "Answer its questions with `refactor resume`, or begin again with `refactor start --new`.";
            return Err(Failure::new(Exit::Refused, "This session has no configuration yet.", next));
        }
        let mut all = config::as_frozen(&self.session)?.given();
        let project_file = refactor_sessions::read(&self.session.store.root.join(PROJECT_FILE))?;
        if !self.session.is_local() {
            config::withhold_foreign(&mut all, project_file.as_deref())?;
            self.edges.person.tell(
                "This session came with a copy of the project, so its open work is done again, and its `approval`, \
                 outside `advisor` and `interpreter` are not used. \
                 `refactor resume --reconfigure --set KEY=VALUE` sets them.",
            );
        }
        for drift in config::drift(&self.session)? {
            let mut changes = drift.changes(self.opening()?)?;
            let is_trusted = project_file_is_trusted && drift.path.ends_with(PROJECT_FILE);
            if !is_trusted && let Some(notice) = config::withhold_untrusted(&mut changes, &overrides) {
                self.edges.person.tell(&notice);
            }
            all.extend(changes);
        }
        all.extend(overrides);
        let project_file = project_file.map(|bytes| self.session.keep(&bytes)).transpose()?;
        self.freeze(Party::Person, &config::complete(&all)?, project_file)?;
        self.session.mark_local()
    }
}
