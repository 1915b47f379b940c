//! What the person can do about code that could not be pinned, or only in part.

use refactor_schemas::code::{NewPath, Target};
use refactor_schemas::jobs::Net;
use refactor_schemas::needs::{Choice, Done, Question, Questions};
use refactor_schemas::{Exit, Failure};

use super::edits::{self, named, offer};
use crate::count;
use crate::desk::{Desk, Stop};

/// A function is too large to pin whole if it is this complex, and a net misses this many of its branches.
const LARGE: u32 = 15;
const MISSED: usize = 5;

const WAYS: [(&str, &str); 6] = [
    ("seam", "make seams for its dependencies, then try again"),
    ("extract", "move parts of its large functions into their own, then try again"),
    ("stop", "stop, with that reason"),
    ("leave", "leave it as it is, and list the decision as mine"),
    ("wrap", "put it behind a switch, with the old path untouched and the default"),
    ("ask", "the same, and ask me what the new path is for"),
];

/// Returns only if nothing is to be written.
pub(super) fn without_net(desk: &mut Desk<'_>, target: &Target, failure: Failure) -> Result<Done, Stop> {
    let mut details = vec![failure.to_string()];
    let failure = loop {
        let (seams, pieces) = (edits::seams(desk, target)?, edits::pieces(desk, target)?);
        let mut ways = WAYS.to_vec();
        ways.retain(|(way, _)| !(*way == "seam" && seams.is_empty() || *way == "extract" && pieces.is_empty()));
        let (subject, edits, goes_on) =
            match choose(desk, format!("No net for {target}"), &details, "way", &ways, "stop")? {
                "seam" => ("seams in", named(desk, seams)?, true),
                "extract" => ("pieces of", named(desk, pieces)?, true),
                "wrap" => ("wrap", edits::wraps(desk, target, NewPath::Undecided)?, false),
                "ask" => {
                    let new_path = ask_new_path(desk, target)?;
                    ("wrap", edits::wraps(desk, target, new_path)?, false)
                }
                "leave" => {
                    let next = format!(
                        "The decision is yours: wrap it, change it without a net, or mend this. {}",
                        failure.next
                    );
                    break Failure { exit: Exit::Waiting, next, ..failure };
                }
                _ => break failure,
            };
        let why_not = offer(desk, &format!("{subject} {target}"), edits, goes_on)?;
        details = vec![failure.to_string(), format!("Nothing was written: {why_not}")];
    };
    Ok(Done { open: Vec::new(), failure: Some(failure) })
}

/// Returns unless a function is split first.
pub(super) fn offer_to_split(desk: &mut Desk<'_>, target: &Target, net: &Net) -> Result<(), Stop> {
    for function in refactor_engine::functions(desk.project, target)?.iter().filter(|it| it.complexity >= LARGE) {
        let (part, lines) = (&function.target, function.first_line..=function.last_line);
        let missed = net.unreached.iter().filter(|it| it.path == part.path && lines.contains(&it.line)).count();
        let pieces = if missed < MISSED { Vec::new() } else { edits::pieces(desk, part)? };
        let lead =
            format!("Its complexity is {}, and the tests miss {} in it.", function.complexity, count(missed, "place"));
        let ways = [
            ("keep", "go on with these tests"),
            ("extract", "move parts into functions that are pinned by themselves"),
        ];
        if !pieces.is_empty()
            && choose(desk, format!("Too large to pin whole: {part}"), &[lead], "way", &ways, "keep")? == "extract"
        {
            let pieces = named(desk, pieces)?;
            offer(desk, &format!("pieces of {part}"), pieces, true)?;
        }
    }
    Ok(())
}

fn ask_new_path(desk: &mut Desk<'_>, target: &Target) -> Result<NewPath, Stop> {
    let aims = [
        ("rewrite", "the same behaviour in better code; it begins as a copy"),
        ("new", "new behaviour; it begins as a call to the old path"),
    ];
    Ok(match choose(desk, format!("The new path of {target}"), &[], "aim", &aims, "")? {
        "rewrite" => NewPath::Rewrite,
        "new" => NewPath::NewBehaviour,
        _ => NewPath::Undecided,
    })
}

fn choose<'a>(
    desk: &mut Desk<'a>,
    title: String,
    details: &[String],
    id: &str,
    choices: &[(&str, &str)],
    default: &'a str,
) -> Result<&'a str, Stop> {
    let question = Question {
        id: id.into(),
        prompt: "Which is it to be?".into(),
        choices: Choice::list(choices),
        default: Some(default.into()),
        ..Question::default()
    };
    Ok(desk.ask(Questions { title, details: details.to_vec(), list: vec![question] })?.get(id).unwrap_or(default))
}
