//! The person at a terminal.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use console::Style;
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, Input, MultiSelect, Select};
use refactor_schemas::needs::{Answers, Decision, Item, Question, Ruling, parts};
use refactor_schemas::{Exit, Failure};

use super::{Extent, Page, inert, request};
use crate::edges::{Offer, Person, Response};
use crate::pending::{Kind, Pending};

/// Typed in place of a name, it leaves the remaining questions open.
const LEAVE_THE_REST: &str = "-";

pub struct Terminal {
    pub is_present: bool,
}

impl Person for Terminal {
    fn is_present(&self) -> bool {
        self.is_present
    }

    fn respond(&mut self, pending: &Pending) -> Result<Response, Failure> {
        super::bar::clear();
        if !pending.begun {
            request(pending, Extent::Brief).say();
            Page::of("").say();
        }
        let response = match pending.kind {
            Kind::Approval => review(pending),
            Kind::Question => ask(pending),
            Kind::Advice => advice(pending),
            Kind::Run => {
                let options = [("Run it", Response::Allow), ("Do not run it", Response::Decline)];
                menu("Run this code?", options.into_iter().chain(ways_out()).collect())
            }
        };
        Ok(settled(response)?.unwrap_or(Response::Pause))
    }

    fn tell(&mut self, news: &str) {
        Page::of(news).say();
    }
}

/// What a prompt comes to. There is nothing if the person backed out with Esc.
type Prompted<T> = dialoguer::Result<Option<T>>;

/// Ctrl-C is backing out too.
pub fn settled<T>(prompted: Prompted<T>) -> Result<Option<T>, Failure> {
    prompted.or_else(|dialoguer::Error::IO(error)| match error.kind() {
        ErrorKind::Interrupted => Ok(None),
        _ => Err(Failure::new(Exit::Unavailable, format!("The terminal failed: {error}."), "Try `refactor resume`.")),
    })
}

pub fn menu<T>(prompt: &str, mut options: Vec<(&str, T)>) -> Prompted<T> {
    let labels: Vec<String> = options.iter().map(|(label, _)| (*label).into()).collect();
    Ok(select(prompt, &labels, 0)?.map(|index| options.swap_remove(index).1))
}

fn select(prompt: &str, labels: &[String], default: usize) -> Prompted<usize> {
    let (theme, labels) = (ColorfulTheme::default(), each_on_one_line(labels));
    Select::with_theme(&theme).with_prompt(inert(prompt)).items(labels).default(default).interact_opt()
}

fn tick(prompt: &str, labels: impl Iterator<Item = (String, bool)>) -> Prompted<Vec<usize>> {
    let (labels, ticks): (Vec<_>, Vec<_>) = labels.unzip();
    let (theme, labels) = (ColorfulTheme::default(), each_on_one_line(&labels).into_iter().zip(ticks));
    let prompt = format!("{} (Space ticks, Enter goes on)", inert(prompt));
    MultiSelect::with_theme(&theme).with_prompt(prompt).items_checked(labels).report(false).interact_opt()
}

/// A menu is redrawn by its number of lines, so an entry must not wrap. One that is cut is first shown whole.
fn each_on_one_line(labels: &[String]) -> Vec<String> {
    const MARKS: usize = 5;
    let width = super::width(&console::Term::stderr()).unwrap_or(usize::MAX);
    let fitted = |label: &String| {
        let whole = inert(label);
        let cut = console::truncate_str(&whole, width.saturating_sub(MARKS).max(1), "…");
        if cut != whole {
            Page::of(&format!("- {label}")).say();
        }
        cut.into()
    };
    labels.iter().map(fitted).collect()
}

fn input(prompt: &str, initial: &str) -> dialoguer::Result<String> {
    let theme = ColorfulTheme::default();
    let input = Input::<String>::with_theme(&theme).with_prompt(inert(prompt)).with_initial_text(inert(initial));
    Ok(input.allow_empty(true).interact_text()?.trim().into())
}

fn ways_out() -> [(&'static str, Response); 2] {
    [("Pause", Response::Pause), ("Abort the session", Response::Abort)]
}

#[derive(Clone)]
enum Action {
    Respond(Response),
    Drop,
    Rename,
    Reject,
    Show,
}

fn review(pending: &Pending) -> Prompted<Response> {
    let rule = |ruling| Action::Respond(Response::Decide(Decision::plain(ruling)));
    let mut options =
        vec![(if pending.diff.is_some() { "Approve and write" } else { "Approve" }, rule(Ruling::Approve))];
    options.extend((!pending.items.is_empty()).then_some(("Drop items", Action::Drop)));
    options.extend(pending.items.iter().any(|item| item.takes_name).then_some(("Type other names", Action::Rename)));
    options.extend([
        ("Reject with a note", Action::Reject),
        ("Skip", rule(Ruling::Skip)),
        ("Show it in full", Action::Show),
    ]);
    options.extend(ways_out().map(|(label, response)| (label, Action::Respond(response))));
    let verdict = pending.verdict.map(|verdict| format!(", verdict {}", crate::evidence::word(verdict)));
    let prompt = format!("{}{}. Your decision", pending.summary, verdict.unwrap_or_default());
    loop {
        let mut decision = Decision::plain(Ruling::Reject);
        match menu(&prompt, options.clone())? {
            None => return Ok(None),
            Some(Action::Respond(Response::Abort)) if !confirm_abort()? => {}
            Some(Action::Respond(response)) => return Ok(Some(response)),
            Some(Action::Show) => request(pending, Extent::Whole).say(),
            Some(Action::Reject) => {
                decision.note = Some(input("Your note", "")?).filter(|note| !note.is_empty());
                return Ok(Some(Response::Decide(decision)));
            }
            Some(Action::Drop) => {
                let chosen = pick("Drop which?", pending, |item| item.left_out.is_none())?;
                decision.drop = chosen.iter().map(|item| item.id.clone()).collect();
            }
            Some(Action::Rename) => {
                for item in pick("Name which?", pending, |item| item.takes_name)? {
                    let name = Some(input(&item.what, "")?).filter(|name| !name.is_empty());
                    decision.names.extend(name.map(|name| (item.id.clone(), name)));
                }
            }
        }
        if decision.amends() {
            return Ok(Some(Response::Decide(decision)));
        }
    }
}

fn advice(pending: &Pending) -> Prompted<Response> {
    super::request::where_to_edit(pending).say();
    let edited = ("I have edited the copies", Some(Response::Advise(Offer::Drafts)));
    let (prompt, mut options) = match pending.patch {
        Some(_) => ("Your patch", vec![edited, ("I have a diff in a file", None)]),
        None => ("Your advice", vec![("I have it in a JSON file", None)]),
    };
    options.extend([("Skip", Some(Response::Decline)), ("Pause", Some(Response::Pause))]);
    match menu(prompt, options)? {
        Some(None) => Ok(Some(Response::Advise(Offer::File(input("Its path, from the project's root", "")?.into())))),
        chosen => Ok(chosen.flatten()),
    }
}

fn confirm_abort() -> dialoguer::Result<bool> {
    let prompt = "End this session for good? What was written stays";
    Confirm::with_theme(&ColorfulTheme::default()).with_prompt(prompt).default(false).interact()
}

fn pick<'a>(prompt: &str, pending: &'a Pending, fits: fn(&&Item) -> bool) -> dialoguer::Result<Vec<&'a Item>> {
    let items: Vec<&Item> = pending.items.iter().filter(fits).collect();
    let ticked = tick(prompt, items.iter().map(|item| (item.what.clone(), false)))?;
    Ok(ticked.unwrap_or_default().into_iter().map(|index| items[index]).collect())
}

/// Asks one question at a time, so that each answer is in the journal before the next is asked.
fn ask(pending: &Pending) -> Prompted<Response> {
    let leave_open = Response::Answer(Answers::default());
    let Some(question) = pending.questions.first() else { return Ok(Some(leave_open)) };
    let wants_name = question.choices.is_empty() && question.default.is_none();
    if wants_name && !pending.begun && pending.questions.len() > 1 {
        let options = [("Name them one by one", None), ("Leave them open", Some(leave_open.clone()))];
        let options = options.into_iter().chain([("Pause", Some(Response::Pause))]);
        match menu("What about these?", options.collect())? {
            Some(None) => Page::of(&format!("Enter leaves one open, and {LEAVE_THE_REST} leaves the rest open.")).say(),
            chosen => return Ok(chosen.flatten()),
        }
    }
    let mut context = Page::default();
    question.context.iter().for_each(|line| context.styled(&Style::new().dim(), line));
    context.say();
    loop {
        let Some(text) = answer(question)? else { return Ok(None) };
        if wants_name && text == LEAVE_THE_REST {
            return Ok(Some(leave_open));
        }
        if let Err(failure) = pending.check_answer(question, &text) {
            Page::of(&failure.cause).say();
            continue;
        }
        let value = (!wants_name || !text.is_empty()).then_some(text);
        let values = BTreeMap::from([(question.id.clone(), value)]);
        return Ok(Some(Response::Answer(Answers { values, more: pending.questions.len() > 1 })));
    }
}

fn answer(question: &Question) -> Prompted<String> {
    let (choices, default) = (&question.choices, question.default.as_deref().unwrap_or_default());
    if choices.is_empty() {
        return input(&question.prompt, default).map(Some);
    }
    let labels: Vec<String> = choices.iter().map(ToString::to_string).collect();
    let mut offered = choices.iter().map(|choice| parts(default).any(|part| part == choice.value));
    let chosen = if question.several {
        tick(&question.prompt, labels.into_iter().zip(offered))?
    } else {
        select(&question.prompt, &labels, offered.position(|is_offered| is_offered).unwrap_or(0))?
            .map(|index| vec![index])
    };
    let values = |chosen: Vec<usize>| chosen.into_iter().map(|index| choices[index].value.as_str()).collect::<Vec<_>>();
    let text = chosen.map(|chosen| values(chosen).join(","));
    text.iter()
        .filter(|_| question.several)
        .for_each(|text| Page::of(&format!("✔ {} · {text}", question.prompt)).say());
    Ok(text)
}
