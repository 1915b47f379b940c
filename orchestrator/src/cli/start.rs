//! `refactor start`. Whatever can be wrong with the input is found before anything is stored.

use refactor_engine::Project;
use refactor_lab::Lab;
use refactor_languages::{Language, is_test, language_of};
use refactor_schemas::code::Target;
use refactor_schemas::session::{Opening, State};
use refactor_schemas::settings::{Given, typed};
use refactor_schemas::{Digest, Exit, Failure};
use refactor_sessions::Lock;
use serde_json::json;

use super::args::Start;
use super::session::go_on;
use super::{Context, Output, overrides, scan, trust};
use crate::config::{self, PROJECT_FILE};
use crate::driver::Driver;
use crate::ledger::Ledger;
use crate::pending::Pending;
use crate::screens::prompts::{menu, settled};
use crate::{Session, survey};

pub fn start(context: &Context, args: &Start) -> Result<Output, Failure> {
    let flags = overrides(context, &args.set)?;
    let targets = if args.targets.is_empty() { vec![scan::offer(context)?] } else { targets(context, &args.targets)? };
    let (opening, project_file) = open(context, targets, &flags)?;
    let lock = context.store.lock()?;
    let earlier = if args.new { None } else { survey::latest(&context.store, context.is_mock())? };
    if let Some(session) = earlier.filter(|session| !Ledger(session.entries()).phase().is_over()) {
        if continues(context, &session, &opening, &flags)? {
            return go_on(context, &mut Driver::new(session, lock, context.edges()), |_| Ok(()));
        }
        context.tell(&format!("Session {} is kept, and a new one starts.", session.id));
    }
    begin(context, lock, opening, project_file.as_deref())
}

/// Starts a new session on the targets of an expired one.
pub fn again(context: &Context, expired: Driver) -> Result<Output, Failure> {
    let earlier = expired.ledger().earlier();
    let (opening, project_file) =
        open(context, earlier.targets.iter().map(|it| earlier.follow(it)).collect(), &Given::new())?;
    drop(expired);
    begin(context, context.store.lock()?, opening, project_file.as_deref())
}

fn begin(context: &Context, lock: Lock, opening: Opening, project_file: Option<&[u8]>) -> Result<Output, Failure> {
    go_on(context, &mut Driver::begin(&context.store, lock, context.edges(), opening, project_file)?, |_| Ok(()))
}

/// Whether to continue an unfinished session. Without a terminal, the same command line means yes.
fn continues(context: &Context, session: &Session, opening: &Opening, flags: &Given) -> Result<bool, Failure> {
    let ledger = Ledger(session.entries());
    if !session.is_local() || survey::state(session, context.now())? == State::Expired {
        return Ok(false);
    }
    let open = format!("Session {} is open ({}).", session.id, ledger.phase());
    let refusal = Failure::new(Exit::Refused, &open, "Continue it with `refactor resume`, or add --new.");
    if context.interactive {
        return settled(menu(&open, vec![("Continue it", true), ("Start a new one", false)]))?.ok_or(refusal);
    }
    if ledger.frozen().is_none() {
        return Ok(false);
    }
    let settings = config::as_frozen(session)?.given();
    let same_targets = ledger.opening().is_some_and(|earlier| earlier.targets == opening.targets);
    if same_targets && flags.iter().all(|(key, value)| settings.get(key) == Some(value)) {
        return Ok(true);
    }
    if Pending::of(session)?.is_some() { Err(refusal) } else { Ok(false) }
}

/// The opening message, and the text of the project's settings file.
fn open(context: &Context, targets: Vec<Target>, flags: &Given) -> Result<(Opening, Option<Vec<u8>>), Failure> {
    let root = &context.store.root;
    let project_file = refactor_sessions::read(&root.join(PROJECT_FILE))?;
    let mut given = config::vocabulary().read_file(PROJECT_FILE, project_file.as_deref().unwrap_or_default())?;
    if !trust::is_trusted(root)?
        && let Some(notice) = config::withhold_untrusted(&mut given, flags)
    {
        context.tell(&notice);
    }
    given.extend(flags.clone());
    if targets.is_empty() {
        return Err(Failure::new(
            Exit::BadInput,
            "The targets hold no function or class.",
            "Name a file that has some.",
        ));
    }
    let (offered, frameworks) = match targets.iter().find_map(|it| Some((&it.path, language_of(&it.path)?))) {
        Some((subject, language)) => detect(context, subject, language, &mut given)?,
        None => {
            // Nothing is written for a framework or pinned in parts, so neither is asked about.
            given.entry("test_framework".into()).or_insert(json!(config::vocabulary().frameworks.first()));
            given.entry("granularity".into()).or_insert(json!("auto"));
            Default::default()
        }
    };
    let other = targets.iter().find(|target| language_of(&target.path).is_none());
    if let Some(target) = other {
        context.tell(&format!("{target} is in no supported language: its steps are patches, and at best unproven."));
    }
    let nets = other.map(|_| Lab::program_nets(root)).unwrap_or_default();
    let (mock, digest) = (context.is_mock(), project_file.as_ref().map(Digest::of));
    Ok((Opening { targets, mock, given, offered, frameworks, project_file: digest, nets }, project_file))
}

/// Settles in `given` what is beyond doubt. Returns the settings to offer, and the test frameworks to choose from.
fn detect(
    context: &Context,
    subject: &str,
    language: &dyn Language,
    given: &mut Given,
) -> Result<(Given, Vec<String>), Failure> {
    let interpreter = given.get("interpreter").map(typed).unwrap_or_default();
    let detected = context.edges().lab.detect(language, &interpreter)?.for_subject(&context.store.root, subject);
    let mut offered = Given::from([
        ("test_dir".into(), json!(detected.test_dir)),
        ("test_command".into(), json!(detected.test_command)),
    ]);
    if let Some(best) = detected.frameworks.first() {
        let settings = if detected.framework_is_clear { &mut *given } else { &mut offered };
        settings.entry("test_framework".into()).or_insert(json!(best));
    }
    context.tell(&format!("{} runs with {}.", language.name(), detected.interpreter.display()));
    for key in ["test_framework", "test_command"] {
        let value = given.get(key).or(offered.get(key)).map(typed).unwrap_or_default();
        if let Some(name) = detected.missing.iter().find(|name| value.split_whitespace().any(|word| word == *name)) {
            context.tell(&format!("It does not have {name}, which `{key}` needs. Install it, or change that setting."));
        }
    }
    Ok((offered, detected.frameworks))
}

/// The words of the command line as files and symbols of the project.
fn targets(context: &Context, words: &[String]) -> Result<Vec<Target>, Failure> {
    let (project, mut all) = (Project::open(&context.store.root), Vec::new());
    for word in words {
        let named = target(context, word)?;
        for path in files_of(context, &project, &named)? {
            let (is_named, file) = (path == named.path, Target { path, symbol: named.symbol.clone() });
            refuse_test(&file.path)?;
            if !all.contains(&file)
                && (is_named
                    || language_of(&file.path).is_none()
                    || !refactor_engine::fragments(&project, &file)?.is_empty())
            {
                all.push(file);
            }
        }
    }
    Ok(all)
}

/// Files in other languages count where they are named, or in a folder that has none in a supported one.
fn files_of(context: &Context, project: &Project, named: &Target) -> Result<Vec<String>, Failure> {
    let (root, is_other) = (&context.store.root, named.symbol.is_none() && language_of(&named.path).is_none());
    if is_other && root.join(&named.path).is_file() {
        return Ok(vec![named.path.clone()]);
    }
    if is_other && project.sources_under(&named.path).is_err() {
        let mut others = Lab::other_sources(root, &named.path);
        others.retain(|path| path != PROJECT_FILE);
        if !others.is_empty() {
            return Ok(others);
        }
    }
    project.files_of(named)
}

pub fn refuse_test(path: &str) -> Result<(), Failure> {
    if is_test(path) {
        let next = "Name the code that it tests. Tests are never pinned or refactored.";
        return Err(Failure::new(Exit::BadInput, format!("{path} is part of a test suite."), next));
    }
    Ok(())
}

pub fn target(context: &Context, word: &str) -> Result<Target, Failure> {
    let (file, symbol) = word.split_once("::").map_or((word, None), |(file, symbol)| (file, Some(symbol.into())));
    let real = refactor_system::real_path(context.folder.join(file))
        .map_err(|error| Failure::io("find", file.as_ref(), &error))?;
    let root = &context.store.root;
    let path = real.strip_prefix(root).map_err(|_| {
        let cause = format!("{file} is outside this project, whose root is {}.", root.display());
        Failure::new(Exit::BadInput, cause, "Start in its own project, or name that with -C FOLDER.")
    })?;
    Ok(Target { path: path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"), symbol })
}
