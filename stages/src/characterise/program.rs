//! The net for a file in a language that cannot be probed: the project's own tests, or what a command does.

use refactor_languages::language_of;
use refactor_schemas::code::Target;
use refactor_schemas::jobs::PinJob;
use refactor_schemas::needs::{Done, Question, Questions, Ruling};
use refactor_schemas::{Exit, Failure};

use crate::desk::{Desk, Ran, Stop};

const COMMAND: &str = "command";

pub(super) fn pin(desk: &mut Desk<'_>, target: &Target) -> Result<Done, Stop> {
    let call = desk.call;
    let has_net = call.earlier.pinned.iter().any(|path| language_of(path).is_none());
    if has_net || !call.settings.test_command.trim().is_empty() {
        return Ok(Done::default());
    }
    desk.rely_on([&target.path]);
    let mut lead = format!("No inputs can be generated for {target}, and the project has no `test_command`.");
    while let Some(command) = desk.ask(which_command(target, lead))?.get(COMMAND).filter(|it| !it.trim().is_empty()) {
        let job = PinJob { path: target.path.clone(), command: Some(command.into()), ..PinJob::default() };
        lead = match desk.pin(job)? {
            Ran::Finished(job, net) if net.green_twice && !net.tests.is_empty() => {
                if desk.review(super::result(target, Vec::new(), job))?.ruling == Ruling::Skip {
                    return Ok(super::skipped(target));
                }
                format!("The net of `{command}` was rejected.")
            }
            Ran::Finished(..) => format!("`{command}` gave no net."),
            Ran::Failed(failure) => failure.to_string(),
            Ran::Declined => return Ok(super::skipped(target)),
        };
    }
    let next = "Give it one with `refactor resume --reconfigure --set test_command=COMMAND`, or name a command to pin.";
    Ok(Done { open: Vec::new(), failure: Some(Failure::new(Exit::Unproven, format!("{target} has no net."), next)) })
}

fn which_command(target: &Target, lead: String) -> Questions {
    let question = Question {
        id: COMMAND.into(),
        prompt: "Which command runs it, from the project's root?".into(),
        default: Some(String::new()),
        ..Question::default()
    };
    let next = "The output, the status and the files that a command writes can be pinned. It runs in a scratch copy.";
    Questions { title: format!("How to pin {target}"), details: vec![lead, next.into()], list: vec![question] }
}
