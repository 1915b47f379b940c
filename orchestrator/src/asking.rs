//! What an advisor is sent for a need, and what the person is told about that.

use refactor_advisors::prompt::Prompt;
use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::consulting::{AdviceSettings, Consultation};
use refactor_schemas::message::Body;
use refactor_schemas::settings::Settings;
use refactor_schemas::{Exit, Failure};
use refactor_sessions::{inside, read};

use crate::ledger::Ledger;
use crate::{Session, diff};

/// Nothing for a patch that is the person's to give: there is no code to show, or the advisor has had its tries.
pub fn prompt(session: &Session, settings: &Settings, need: &Body) -> Result<Option<Prompt>, Failure> {
    let (root, rules) = (&session.store.root, rules(session, settings)?.unwrap_or_default());
    match need {
        Body::Advise(request) => Prompt::for_advice(root, request, &rules).map(Some),
        Body::WantPatch(question) => {
            let (tries, history) = earlier_tries(session, question)?;
            let is_in_project = question.fragments.iter().all(|it| inside(root, &it.path).is_ok());
            let has_tries = tries < settings.advice.tries || !settings.advisor.is_outside();
            let is_asked = has_tries && is_in_project && !question.fragments.is_empty();
            Ok(is_asked.then(|| Prompt::for_patch(root, question, &history, &rules).ok()).flatten())
        }
        _ => Ok(None),
    }
}

/// How many patches this question has had, and each of them with what was said against it.
fn earlier_tries(session: &Session, question: &PatchQuestion) -> Result<(u32, Vec<String>), Failure> {
    let (mut tries, mut history) = (0, Vec::new());
    for exchange in Ledger(session.entries()).exchanges() {
        if let (Body::WantPatch(earlier), Body::Patch(patch)) = (exchange.need, exchange.reply)
            && earlier.title == question.title
        {
            tries += 1;
            history.extend(earlier.objections);
            history.push(format!("Patch {tries}:"));
            // Lines of context may lie outside the fragment, and the person's own patch may go anywhere.
            let shown = patch.changes.into_iter().filter(|change| question.files.contains(&change.path));
            let diff = diff::of_changes(&session.store.root, &shown.collect::<Vec<_>>())?;
            history.extend(diff.lines().filter(|line| line.starts_with(['+', '-'])).map(String::from));
        }
    }
    history.extend(question.objections.iter().cloned());
    Ok((tries, history))
}

/// A project need not have the file of the default name.
fn rules(session: &Session, settings: &Settings) -> Result<Option<String>, Failure> {
    let path = &settings.advice.rules;
    if path.is_empty() {
        return Ok(None);
    }
    match read(&inside(&session.store.root, path)?)? {
        Some(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())),
        None if *path == AdviceSettings::default().rules => Ok(None),
        None => Err(Failure::new(Exit::BadInput, format!("There is no rules file {path}."), "Check `advice.rules`.")),
    }
}

pub fn disclosure(session: &Session, settings: &Settings, destination: &str) -> Result<String, Failure> {
    let rules = rules(session, settings)?.map(|_| format!("the rules in {}; ", settings.advice.rules));
    Ok(format!(
        "Advice comes from {destination}. It is sent: the functions or classes in question, or for a patch the target, \
         with their paths; {}your notes and descriptions; and after a failed try the counterexample and the failed \
         tests' output. It gets no tools and no other file.",
        rules.unwrap_or_default()
    ))
}

pub fn outcome(call: &Consultation) -> String {
    let who = if call.model.is_empty() { "The advisor".into() } else { format!("The advisor ({})", call.model) };
    match &call.problem {
        None => format!("{who} was asked for {}, and answered ({}).", call.topic, call.tokens),
        Some(problem) => format!("{who} was asked for {}, in vain ({}): {problem}.", call.topic, call.tokens),
    }
}
